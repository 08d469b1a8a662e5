//! The table in a Discord channel.
//!
//! Text leaves by three routes. `relay` posts what everyone may know to the channel, whichever front end it came
//! from. `interaction` answers a command, to its sender alone. `secrets` sends direct messages.

mod answer;
mod api;
mod attachment;
mod buttons;
mod channels;
mod completion;
mod gateway;
mod interaction;
mod message;
mod options;
mod pace;
mod people;
mod relay;
mod secrets;
mod slash;
mod text;
mod tracker;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use serde::Deserialize;
use twilight_model::id::{Id, marker};
use url::Url;

pub use options::{Access, Options};

use self::api::{Api, Failure, Request};
use self::channels::Channel;
use crate::hub::Hub;

type ChannelId = Id<marker::ChannelMarker>;
type MessageId = Id<marker::MessageMarker>;
type UserId = Id<marker::UserMarker>;

/// Anything of Discord's of which only the id matters.
#[derive(Deserialize)]
#[serde(bound = "")]
struct Identified<T> {
    id: Id<T>,
}

#[derive(Deserialize)]
struct Application {
    id: Id<marker::ApplicationMarker>,
    /// Anyone may add the bot to a server of their own.
    bot_public: bool,
    owner: Option<Identified<marker::UserMarker>>,
}

struct Bot {
    hub: Hub,
    api: Api,
    /// Where browsers find this server.
    site: Url,
    channels: tokio::sync::Mutex<HashMap<ChannelId, Arc<Channel>>>,
    /// Those who were sent a direct message that Discord refused, and have not been told so yet.
    unreached: Mutex<HashSet<UserId>>,
}

/// Runs the bot until the hub stops. Nothing waits for it, so Discord may be down.
pub fn serve(access: Access, hub: &Hub, site: Url) {
    let (channels, unreached) = Default::default();
    let bot = Arc::new(Bot { hub: hub.clone(), api: Api::new(&access), site, channels, unreached });
    hub.spawn(async move {
        if let Err(failure) = bot.run(&access).await {
            tracing::error!("the Discord bot has stopped: {failure}");
        }
    });
}

impl Bot {
    async fn run(self: &Arc<Self>, access: &Access) -> Result<(), Failure> {
        let prepare = async {
            self.reopen_channels().await.map_err(|error| Failure::Unusable(error.to_string()))?;
            let application: Application = self.api.insist(&Request::get("applications/@me")).await?;
            let commands = Request::put(format!("applications/{}/commands", application.id), &slash::definitions());
            self.api.deliver(&commands).await?;
            Ok((application, gateway::shard(&self.api, access).await?))
        };
        let Some(prepared) = self.hub.stopping().run_until_cancelled(prepare).await else { return Ok(()) };
        let (application, shard) = prepared?;
        gateway::listen(self, shard, application.into()).await
    }

    /// Runs a task that is dropped when the hub stops.
    fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        let task = self.hub.stopping().clone().run_until_cancelled_owned(task);
        self.hub.spawn(async { _ = task.await });
    }
}
