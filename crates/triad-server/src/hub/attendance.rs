//! Who is at a table just now, through any front end.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use triad_store::TableId;
use triad_table::MemberId;

use super::seat::Seat;

/// Discord keeps no connection for a person, so a recent command counts as being there.
const LINGERING: Duration = Duration::from_secs(15 * 60);

#[derive(Default)]
pub(super) struct Attendance(Mutex<HashMap<(TableId, MemberId), Signs>>);

#[derive(Default)]
struct Signs {
    feeds: usize,
    last_command: Option<Instant>,
}

/// Someone who follows a table, or has lately given it a command.
pub struct Attendee {
    pub name: String,
    pub is_following: bool,
}

/// Counts a member as following for as long as it is kept.
pub(super) struct Following(Seat);

impl Signs {
    fn show_presence(&self) -> bool {
        self.feeds > 0 || self.last_command.is_some_and(|at| at.elapsed() < LINGERING)
    }
}

impl Attendance {
    fn all(&self) -> MutexGuard<'_, HashMap<(TableId, MemberId), Signs>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn forget_absent(&self) {
        self.all().retain(|_, signs| signs.show_presence());
    }
}

impl Seat {
    fn note(&self, change: impl FnOnce(&mut Signs)) {
        change(self.hub.0.attendance.all().entry((self.id, self.member)).or_default());
    }

    pub(super) fn note_command(&self) {
        self.note(|signs| signs.last_command = Some(Instant::now()));
    }

    pub(super) fn following(&self) -> Following {
        self.note(|signs| signs.feeds += 1);
        Following(self.clone())
    }

    /// It gives no times, which would date secret commands.
    pub fn attendees(&self) -> Vec<Attendee> {
        let (table, all) = (self.table(), self.hub.0.attendance.all());
        let present = table.members().filter_map(|(id, member)| {
            let signs = all.get(&(self.id, id)).filter(|signs| signs.show_presence())?;
            Some(Attendee { name: member.name.clone(), is_following: signs.feeds > 0 })
        });
        present.collect()
    }
}

impl Drop for Following {
    fn drop(&mut self) {
        self.0.note(|signs| signs.feeds -= 1);
    }
}
