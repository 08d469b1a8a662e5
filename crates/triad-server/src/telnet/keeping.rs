//! Keeps what someone chose with `screen` for their next visit.

use triad_store::{AccountId, Link};

use super::preferences::Preferences;
use crate::error::Result;
use crate::hub::Hub;

impl Link for Preferences {
    const KIND: &str = "telnet-screen";
}

impl Preferences {
    pub async fn load(hub: &Hub, account: AccountId) -> Result<Self> {
        hub.keep(move |keeper| Ok(keeper.store.link(&account.0.to_string())?.unwrap_or_default())).await
    }

    pub async fn save(self, hub: &Hub, account: AccountId) -> Result {
        hub.keep(move |keeper| Ok(keeper.store.set_link(&account.0.to_string(), Some(&self))?)).await
    }
}
