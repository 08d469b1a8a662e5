//! Files that come with a command.

use std::sync::Arc;

use triad_formats::Import;
use triad_rules::diagnostic::Source;
use twilight_model::channel::Attachment;

use super::Bot;
use crate::error::Result;
use crate::hub::Seat;

/// Each is a command of its own, and a line in the channel.
const MOST_CHARACTERS: usize = 100;

impl Bot {
    pub async fn read(&self, file: &Attachment) -> Result<Arc<Source>> {
        let (name, limits) = (&file.filename, self.hub.limits());
        if file.size > limits.upload_bytes() as u64 {
            return Err(format!("{name} is over the limit of {} KiB", limits.upload_size).into());
        }
        let bytes = self.api.download(&file.url, limits.upload_bytes()).await;
        let bytes = bytes.map_err(|failure| format!("cannot fetch {name}: {failure}"))?;
        Ok(Source::new(name, triad_formats::decode(&bytes).map_err(|why| format!("{name} {why}"))?))
    }

    /// The characters in a file of any format, under the table's rules.
    pub async fn import(&self, seat: &Seat, file: &Attachment) -> Result<Import> {
        let (source, rules) = (self.read(file).await?, Arc::clone(seat.table().rules()));
        let limits = triad_formats::Limits { characters: MOST_CHARACTERS, ..triad_formats::Limits::UPLOAD };
        let import = move |_: &_| Ok(triad_formats::import_within(&source.text, &source.name, Some(&rules), limits)?);
        self.hub.in_lab(seat.account, import).await
    }
}
