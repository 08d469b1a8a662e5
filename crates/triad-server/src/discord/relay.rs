//! Keeps a channel up with its table: the story, and the tracker. It reads only what anyone may know.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use triad_table::{Kind, Reader, Seq, View};

use super::api::{BLOCKED_BY_AUTOMOD, Failure, TOO_MANY_EDITS, UNKNOWN_CHANNEL, UNKNOWN_MESSAGE};
use super::buttons::{self, Button};
use super::channels::Channel;
use super::message::{Backlog, Message, Piece, content_of};
use super::{Bot, MessageId, text, tracker};
use crate::error::Result;
use crate::hub::Tap;

/// A purge reaches this far back.
const MESSAGES_REMEMBERED: usize = 200;
/// Discord bans an address that is refused too often.
const PAUSE_AFTER_REFUSAL: Duration = Duration::from_secs(2);

struct Posted {
    id: MessageId,
    pieces: Vec<Piece>,
}

/// What has happened since the channel was last told.
struct News {
    backlog: Backlog,
    purged: Vec<Seq>,
    up_to: Seq,
}

struct Relay {
    bot: Arc<Bot>,
    channel: Arc<Channel>,
    tracker: Option<MessageId>,
    /// What the tracker says, if that is known.
    shown: Option<Message>,
    posted: VecDeque<Posted>,
    /// The tracker scrolls out of sight, so the story offers its buttons too, on one message.
    offer: Option<(MessageId, Vec<Button>)>,
}

pub(super) async fn run(bot: Arc<Bot>, channel: Arc<Channel>, tracker: Option<MessageId>, mut tap: Tap) -> Result {
    let mut relay = Relay { bot, channel, tracker, shown: None, posted: VecDeque::new(), offer: None };
    let (mut table, mut backlog, mut purged) = (tap.table(), Backlog::default(), Vec::new());
    let (mut moves_tracker, mut was_refused) = (false, false);
    loop {
        if !tap.is_behind() {
            let news =
                News { backlog: std::mem::take(&mut backlog), purged: std::mem::take(&mut purged), up_to: tap.seen() };
            match relay.catch_up(news, &table.public_view(), std::mem::take(&mut moves_tracker)).await {
                Ok(()) => was_refused = false,
                Err(Failure::Refused { code: UNKNOWN_CHANNEL, .. }) => {
                    tracing::info!(channel = %relay.channel.id, "a Discord channel is gone, so it is unlinked");
                    return relay.bot.unlink(&relay.channel).await;
                }
                Err(failure) => {
                    if !std::mem::replace(&mut was_refused, true) {
                        tracing::warn!(channel = %relay.channel.id, "cannot post to a channel: {failure}");
                    }
                    tokio::time::sleep(PAUSE_AFTER_REFUSAL).await;
                }
            }
        }
        let entries;
        tokio::select! {
            next = tap.next() => (table, entries) = next?,
            () = relay.channel.tracker_wanted.notified() => (moves_tracker, entries) = (true, Vec::new()),
        }
        for entry in entries {
            if let Kind::Purge(seq) = entry.kind {
                backlog.forget(seq);
                purged.push(seq);
            }
            backlog.add(entry.seq, text::story(entry.told.to(Reader::ANYONE)));
        }
    }
}

type Sent = std::result::Result<(), Failure>;

/// Someone may have deleted a message, or it may be too old to change.
fn unless_out_of_reach(outcome: Sent) -> std::result::Result<bool, Failure> {
    match outcome {
        Err(Failure::Refused { code: UNKNOWN_MESSAGE | TOO_MANY_EDITS, .. }) => Ok(false),
        outcome => outcome.map(|()| true),
    }
}

impl Relay {
    async fn catch_up(&mut self, news: News, view: &View, moves_tracker: bool) -> Sent {
        let News { backlog, purged, up_to } = news;
        self.erase(&purged).await?;
        let buttons = buttons::of(view);
        let stale_offer = self.offer.take_if(|(_, offered)| *offered != buttons);
        if !backlog.is_empty() {
            self.tell(backlog, buttons).await?;
            // If this is not kept, a restart posts these lines again.
            _ = self.bot.remember(&self.channel, move |link| link.told = Some(up_to)).await;
        }
        self.track(tracker::message(&self.channel.table_name, view), moves_tracker).await?;
        if let Some(posted) = stale_offer.and_then(|(id, _)| self.posted.iter().find(|posted| posted.id == id)) {
            let message = content_of(&posted.pieces).into();
            unless_out_of_reach(self.bot.api.edit(self.channel.id, posted.id, &message).await)?;
        }
        Ok(())
    }

    async fn tell(&mut self, backlog: Backlog, buttons: Vec<Button>) -> Sent {
        let mut messages = backlog.into_messages(Vec::new()).into_iter();
        while let Some(pieces) = messages.next() {
            let offers = messages.len() == 0 && self.offer.is_none() && !buttons.is_empty();
            let buttons = if offers { buttons.clone() } else { Vec::new() };
            let message = Message { content: content_of(&pieces), buttons };
            let id = match self.bot.api.post(self.channel.id, &message).await {
                Err(Failure::Refused { code: BLOCKED_BY_AUTOMOD, .. }) => {
                    let notice = "*This server's moderation blocked some lines. `/triad log` has them.*".to_owned();
                    self.bot.api.post(self.channel.id, &notice.into()).await?;
                    continue;
                }
                outcome => outcome?,
            };
            if offers {
                self.offer = Some((id, message.buttons));
            }
            self.posted.push_back(Posted { id, pieces });
            self.posted.drain(..self.posted.len().saturating_sub(MESSAGES_REMEMBERED));
        }
        Ok(())
    }

    async fn erase(&mut self, purged: &[Seq]) -> Sent {
        let (api, channel) = (&self.bot.api, self.channel.id);
        for Posted { id, pieces } in &mut self.posted {
            if pieces.extract_if(.., |piece| piece.of.is_some_and(|seq| purged.contains(&seq))).count() == 0 {
                continue;
            }
            self.offer.take_if(|(offered_on, _)| offered_on == id);
            let is_edited =
                !pieces.is_empty() && unless_out_of_reach(api.edit(channel, *id, &content_of(pieces).into()).await)?;
            if !is_edited {
                unless_out_of_reach(api.delete(channel, *id).await)?;
            }
        }
        Ok(())
    }

    /// An edit that changed nothing would still show that something secret had happened, so none is sent.
    async fn track(&mut self, message: Message, moves: bool) -> Sent {
        let (api, channel) = (&self.bot.api, self.channel.id);
        let stays = match self.tracker.filter(|_| !moves) {
            Some(_) if self.shown.as_ref() == Some(&message) => true,
            Some(id) => unless_out_of_reach(api.edit(channel, id, &message).await)?,
            None => false,
        };
        if !stays {
            let id = api.post(channel, &message).await?;
            // If this is not kept, a restart leaves one stale tracker behind.
            _ = self.bot.remember(&self.channel, move |link| link.tracker = Some(id)).await;
            if let Some(old) = self.tracker.replace(id) {
                unless_out_of_reach(api.delete(channel, old).await)?;
            }
        }
        self.shown = Some(message);
        Ok(())
    }
}
