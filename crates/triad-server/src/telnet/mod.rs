//! The table in a MUD client.
//!
//! A connection is one task. Its `wire` turns bytes into lines, and its `screen` turns lines into bytes. It starts at
//! the `door`, and once logged in is a `visit`, which passes every command that is not its own to the table.

mod decoder;
mod door;
mod help;
mod keeping;
mod lobby;
mod negotiation;
mod preferences;
mod presence;
mod screen;
mod visit;
mod wire;

use std::sync::Arc;
use std::time::Duration;

pub use decoder::{Decoder, Input};

use self::presence::Presence;
use self::visit::Visit;
use self::wire::{Ending, Wire};
use crate::hub::Hub;
use crate::listener::{Connection, Listener};

#[derive(clap::Args, Clone, Copy, Debug)]
#[command(next_help_heading = "Limits")]
pub struct TelnetLimits {
    /// How long a telnet connection has to log in
    #[arg(long, value_name = "SECONDS", default_value = "120")]
    telnet_login_seconds: u32,
    /// How long a telnet player may send nothing
    #[arg(long, value_name = "SECONDS", default_value = "21600")]
    telnet_idle_seconds: u32,
    /// Telnet connections from one address that have not logged in
    #[arg(long, value_name = "N", default_value = "250")]
    telnet_guests: usize,
}

pub fn serve(listener: Listener, hub: &Hub, limits: TelnetLimits) {
    let (own_hub, presence) = (hub.clone(), Arc::new(Presence::default()));
    listener.serve(hub, move |Connection { stream, peer, permit }| {
        let (hub, presence) = (own_hub.clone(), Arc::clone(&presence));
        async move {
            let mut wire = Wire::new(stream, peer.ip(), hub.limits().commands_a_second);
            // A token of its own, so that connections do not contend for one lock each time that they wake.
            let stopping = hub.stopping().child_token();
            let ending = match stopping.run_until_cancelled(converse(&mut wire, &hub, &presence, limits)).await {
                Some(Err(ending)) => ending,
                None => Ending::Told("The server is stopping. Everything is saved."),
            };
            wire.close(ending).await;
            drop(permit);
        }
    });
}

async fn converse(
    wire: &mut Wire,
    hub: &Hub,
    presence: &Arc<Presence>,
    limits: TelnetLimits,
) -> Result<std::convert::Infallible, Ending> {
    let seconds = |seconds: u32| Duration::from_secs(seconds.into());
    let guest = presence.knock(wire.address, limits.telnet_guests);
    let guest = guest.ok_or(Ending::Told("Too many connections from your address are waiting to log in."))?;
    let login = tokio::time::timeout(seconds(limits.telnet_login_seconds), door::admit(wire, hub, presence));
    let arrival = Box::pin(login).await.map_err(|_| Ending::Told("The time to log in is up."))??;
    drop(guest);
    let mut visit = Visit::new(wire, hub, presence, arrival.account);
    Box::pin(visit.begin(arrival.invitation)).await;
    visit.run(seconds(limits.telnet_idle_seconds)).await
}
