//! What the server's owner can set. Each is an option of `triad serve`.

use std::net::IpAddr;
use std::num::NonZero;

use clap::{Args, FromArgMatches, ValueEnum};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// Who may make an account with no invitation
    #[arg(long, value_name = "WHO", default_value = "local")]
    pub signup: Signup,
    /// Accounts on the server
    #[arg(long, value_name = "N", default_value = "2000")]
    pub most_accounts: u32,
    /// Tables that one account may make. The owner has no limit
    #[arg(long, value_name = "N", default_value = "10")]
    pub most_tables_each: usize,
    /// The size of one table's log, in MiB
    #[arg(long, value_name = "MIB", default_value = "200")]
    pub table_storage: u32,
    /// The size of a sheet or other upload, in KiB
    #[arg(long, value_name = "KIB", default_value = "256")]
    pub upload_size: u16,
    /// Open connections to one port
    #[arg(long, value_name = "N", default_value = "10000")]
    pub most_connections: u32,
    /// Commands from one account. Faster ones wait
    #[arg(long, value_name = "N", default_value = "100")]
    pub commands_a_second: NonZero<u32>,
    /// Web requests from one address
    #[arg(long, value_name = "N", default_value = "100")]
    pub requests_a_second: NonZero<u32>,
    /// Tries at one account's password from one address. An address gets 50 times as many at all accounts together
    #[arg(long, value_name = "N", default_value = "10")]
    pub logins_a_minute: NonZero<u32>,
    /// Passwords hashed at once, each in 19 MiB
    #[arg(long, value_name = "N", default_value = "1")]
    pub hashes_at_once: NonZero<u16>,
    /// How long one job in the lab may run
    #[arg(long, value_name = "SECONDS", default_value = "10")]
    pub lab_seconds: u64,
    /// Jobs that may wait for the lab
    #[arg(long, value_name = "N", default_value = "8")]
    pub lab_queue: usize,
}

impl Default for Limits {
    fn default() -> Self {
        let none_given = Self::augment_args(clap::Command::new("")).get_matches_from([""]);
        Self::from_arg_matches(&none_given).expect("every limit has a default")
    }
}

impl Limits {
    pub fn upload_bytes(&self) -> usize {
        usize::from(self.upload_size) << 10
    }

    pub fn check_upload(&self, bytes: usize) -> Result<(), String> {
        match bytes <= self.upload_bytes() {
            true => Ok(()),
            false => Err(format!("that is over the limit of {} KiB", self.upload_size)),
        }
    }
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signup {
    /// Nobody
    Invited,
    /// Those whose MUD client connects from this machine
    Local,
    Anyone,
}

impl Signup {
    pub fn admits(self, address: IpAddr) -> bool {
        self == Self::Anyone || (self == Self::Local && address.to_canonical().is_loopback())
    }
}
