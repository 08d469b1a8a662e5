//! A message as Discord takes it, and those that are waiting to be sent.

use std::collections::VecDeque;

use serde_json::{Value, json};
use triad_rules::name::count;
use triad_table::Seq;
use twilight_model::channel::message::MessageFlags;
use twilight_model::id::marker::MessageMarker;

use super::api::{Api, Failure, Request};
use super::buttons::{self, Button};
use super::text::{self, LONGEST_MESSAGE, length};
use super::{ChannelId, Identified, MessageId};

/// After an outage a channel gets this much of what it missed, which is room for the longest pose.
const LONGEST_BACKLOG: usize = 10 * LONGEST_MESSAGE;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Message {
    pub content: String,
    pub buttons: Vec<Button>,
}

impl From<String> for Message {
    fn from(content: String) -> Self {
        Self { content, buttons: Vec::new() }
    }
}

impl Message {
    /// An edit is read for mentions afresh, so it too has to forbid them.
    pub fn body(&self) -> Value {
        json!({
            "content": self.content,
            "components": buttons::rows(&self.buttons),
            "allowed_mentions": { "parse": [] },
            "flags": MessageFlags::SUPPRESS_EMBEDS,
        })
    }
}

impl Api {
    pub async fn post(&self, channel: ChannelId, message: &Message) -> Result<MessageId, Failure> {
        let mut body = message.body();
        // With these, a message whose answer was lost is not posted twice.
        body["nonce"] = format!("{:x}", rand::random::<u64>()).into();
        body["enforce_nonce"] = true.into();
        let request = Request::post(format!("channels/{channel}/messages"), &body);
        Ok(self.insist::<Identified<MessageMarker>>(&request).await?.id)
    }

    pub async fn edit(&self, channel: ChannelId, id: MessageId, message: &Message) -> Result<(), Failure> {
        self.deliver(&Request::patch(format!("channels/{channel}/messages/{id}"), &message.body())).await
    }

    pub async fn delete(&self, channel: ChannelId, id: MessageId) -> Result<(), Failure> {
        self.deliver(&Request::delete(format!("channels/{channel}/messages/{id}"))).await
    }
}

/// A line of Markdown, and the entry of the log that it tells of.
pub(super) struct Piece {
    pub of: Option<Seq>,
    pub text: String,
}

pub(super) fn content_of(pieces: &[Piece]) -> String {
    pieces.iter().map(|piece| piece.text.as_str()).collect::<Vec<_>>().join("\n")
}

/// The latest of what one reader has yet to be sent.
#[derive(Default)]
pub(super) struct Backlog {
    pieces: VecDeque<Piece>,
    length: usize,
    left_out: u64,
}

impl Backlog {
    pub fn add(&mut self, of: Seq, lines: Vec<String>) {
        self.length += lines.iter().map(|line| length(line)).sum::<usize>();
        self.pieces.extend(lines.into_iter().map(|text| Piece { of: Some(of), text }));
        while let Some(oldest) = self.pieces.pop_front_if(|_| self.length > LONGEST_BACKLOG) {
            self.length -= length(&oldest.text);
            self.left_out += 1;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty() && self.left_out == 0
    }

    pub fn forget(&mut self, seq: Seq) {
        self.pieces.retain(|piece| piece.of != Some(seq));
        self.length = self.pieces.iter().map(|piece| length(&piece.text)).sum();
    }

    /// The pieces of each message.
    pub fn into_messages(self, heading: Vec<String>) -> Vec<Vec<Piece>> {
        let gap = (self.left_out > 0)
            .then(|| format!("*Left out: {}. `/triad export` has everything.*", count(self.left_out, "earlier line")));
        let opening = heading.into_iter().chain(gap).map(|text| Piece { of: None, text });
        text::group(opening.chain(self.pieces), LONGEST_MESSAGE, |piece| &piece.text)
    }
}
