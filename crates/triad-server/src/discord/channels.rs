//! Which table a channel plays at.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tokio::sync::{Mutex, Notify};
use tokio_util::sync::CancellationToken;
use triad_rules::name::key_of;
use triad_store::{Account, Link, TableId};
use triad_table::{Role, Seq};

use super::{Bot, ChannelId, MessageId, relay, secrets};
use crate::error::{Error, Result};
use crate::hub::TableSummary;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct ChannelLink {
    table: TableId,
    pub tracker: Option<MessageId>,
    /// The channel has been told everything up to this entry.
    #[serde(default)]
    pub told: Option<Seq>,
}

impl Link for ChannelLink {
    const KIND: &str = "discord-channel";
}

pub(super) struct Channel {
    pub id: ChannelId,
    pub table: TableId,
    pub table_name: String,
    /// Asks for the tracker to move to the foot of the channel.
    pub tracker_wanted: Notify,
    /// Held from checking that a button is current until its command is done.
    pub pressing: Mutex<()>,
    unlinked: CancellationToken,
}

/// The table that a channel is to be linked to.
pub(super) enum Wanted<'a> {
    New {
        name: &'a str,
        rules: &'a str,
    },
    /// By name, or by `#` and its number.
    Existing(&'a str),
}

impl Bot {
    pub async fn channel(&self, id: ChannelId) -> Result<Arc<Channel>> {
        let channel = self.channels.lock().await.get(&id).cloned();
        channel.ok_or_else(|| "this channel has no table; a GM gives it one with /table create or /table link".into())
    }

    pub async fn reopen_channels(self: &Arc<Self>) -> Result {
        for (id, link) in self.hub.keep(|keeper| Ok(keeper.store.links::<ChannelLink>()?)).await? {
            // The hub has logged why a table does not load, and the other channels can do without it.
            if let Ok(id) = id.parse()
                && let Ok(channel) = self.open(id, link).await
            {
                self.channels.lock().await.insert(id, channel);
            }
        }
        Ok(())
    }

    async fn open(self: &Arc<Self>, id: ChannelId, link: ChannelLink) -> Result<Arc<Channel>> {
        let (table, tap) = (link.table, self.hub.tap(link.table).await?);
        let table_name = self.hub.keep(move |keeper| Ok(keeper.campaign(table)?.name.clone())).await?;
        let (tracker_wanted, pressing, unlinked) = Default::default();
        let channel = Arc::new(Channel { id, table, table_name, tracker_wanted, pressing, unlinked });
        if link.told.is_none() {
            let now = tap.seen();
            self.remember(&channel, move |link| link.told = Some(now)).await?;
        }
        let untold = tap.rewound_to(link.told.unwrap_or(Seq::END));
        self.attend(&channel, secrets::run(Arc::clone(self), Arc::clone(&channel), tap));
        self.attend(&channel, relay::run(Arc::clone(self), Arc::clone(&channel), link.tracker, untold));
        Ok(channel)
    }

    fn attend(&self, channel: &Channel, task: impl Future<Output = Result> + Send + 'static) {
        let (id, task) = (channel.id, channel.unlinked.clone().run_until_cancelled_owned(task));
        self.spawn(async move {
            if let Some(Err(error)) = task.await {
                tracing::error!(channel = %id, "a Discord channel has lost its table: {error}");
            }
        });
    }

    pub async fn tables_run_by(&self, account: &Account) -> Result<Vec<TableSummary>> {
        Ok(self.hub.tables_of(account).await?.into_iter().filter(|table| table.role == Role::Gm).collect())
    }

    /// A table has one channel, so this takes it from any other. Returns the table's name.
    pub async fn link(self: &Arc<Self>, id: ChannelId, gm: &Account, wanted: Wanted<'_>) -> Result<String> {
        let mut channels = self.channels.lock().await;
        if let Some(channel) = channels.get(&id) {
            return Err(format!("this channel plays at {}; /table unlink frees it", channel.table_name).into());
        }
        let table = match wanted {
            Wanted::New { name, rules } => self.hub.create_table(gm, name, rules, &[]).await?,
            Wanted::Existing(name) => {
                let is_it = |it: &&TableSummary| format!("#{}", it.id.0) == name || key_of(&it.name) == key_of(name);
                match self.tables_run_by(gm).await?.iter().filter(is_it).collect::<Vec<_>>()[..] {
                    [table] => table.id,
                    [] => return Err(format!("you are not the GM of a table called {name}").into()),
                    _ => return Err(format!("you have several tables called {name}; pick one from the list").into()),
                }
            }
        };
        let old = channels.values().find(|channel| channel.table == table).map(|channel| channel.id);
        let link = ChannelLink { table, tracker: None, told: None };
        let relink = self.hub.keep(move |keeper| {
            old.map(|old| keeper.store.set_link::<ChannelLink>(&old.to_string(), None)).transpose()?;
            Ok(keeper.store.set_link(&id.to_string(), Some(&link))?)
        });
        relink.await?;
        old.and_then(|old| channels.remove(&old)).inspect(|old| old.unlinked.cancel());
        let channel = self.open(id, link).await?;
        tracing::info!(channel = %id, table = table.0, "a Discord channel was linked");
        Ok(channels.entry(id).or_insert(channel).table_name.clone())
    }

    pub async fn unlink(&self, channel: &Channel) -> Result {
        let (id, mut channels) = (channel.id, self.channels.lock().await);
        if !channel.unlinked.is_cancelled() {
            self.hub.keep(move |keeper| Ok(keeper.store.set_link::<ChannelLink>(&id.to_string(), None)?)).await?;
            channels.remove(&id);
            channel.unlinked.cancel();
        }
        Ok(())
    }

    /// Changes what is kept of a channel for the next start.
    pub async fn remember(&self, channel: &Channel, change: impl FnOnce(&mut ChannelLink) + Send + 'static) -> Result {
        let (id, table) = (channel.id.to_string(), channel.table);
        self.hub
            .keep(move |keeper| match keeper.store.link::<ChannelLink>(&id)? {
                Some(mut link) if link.table == table => {
                    change(&mut link);
                    Ok(keeper.store.set_link(&id, Some(&link))?)
                }
                _ => Err(Error::NotAtTable),
            })
            .await
    }
}
