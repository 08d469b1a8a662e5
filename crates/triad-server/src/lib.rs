//! One [`Hub`] of running tables, and the front ends that people reach it through. A front end turns what someone does
//! into a table command, and renders what the table tells that person.
//!
//! ```
//! use triad_server::hub::Newcomer;
//! use triad_server::{Hub, Limits};
//! use triad_store::Store;
//!
//! # #[tokio::main]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let folder = tempfile::tempdir()?;
//! let hub = Hub::start(Store::open(folder.path())?, Limits::default());
//! let sam = Newcomer { name: "Sam", password: None, address: [127, 0, 0, 1].into(), invitation: None };
//! let (sam, _) = hub.sign_up(sam).await?;
//! let table = hub.create_table(&sam, "Harbour nights", "besm2", &["add aiko"]).await?;
//!
//! let seat = hub.sit(sam.id, table).await?;
//! seat.play("damage Aiko=12".into()).await?;
//! assert_eq!(seat.view().fighters[0].health, Some(63));
//! hub.stop().await;
//! # Ok(())
//! # }
//! ```
//!
//! [`web::serve`], [`telnet::serve`] and [`discord::serve`] each put a front end on a hub.

pub mod discord;
mod error;
pub mod hub;
mod listener;
mod network;
mod settings;
pub mod telnet;
pub mod web;

pub use error::{Error, Result};
pub use hub::Hub;
pub use listener::{Connection, Listener, Stream, Tls};
pub use settings::{Limits, Signup};
