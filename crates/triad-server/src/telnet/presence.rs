//! Who is connected by telnet, for `WHO` and for pages between tables.

use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use tokio::sync::mpsc;
use triad_rules::name::{Name, count};
use triad_rules::text::Grid;
use triad_store::{Account, AccountId};

use crate::network::Network;

/// One more closes the account's oldest, which has most likely dropped already.
const MOST_CONNECTIONS_EACH: usize = 8;
const MOST_UNREAD_PAGES: usize = 16;

#[derive(Default)]
pub struct Presence(Mutex<Lists>);

#[derive(Default)]
struct Lists {
    /// How many connections from each address have yet to log in.
    guests: HashMap<Network, usize>,
    /// In order of arrival.
    visitors: BTreeMap<u64, Visitor>,
    arrivals: u64,
}

struct Visitor {
    account: AccountId,
    name: Name,
    activity: Arc<Activity>,
    pages: mpsc::Sender<Arc<str>>,
}

struct Activity {
    arrived: Instant,
    /// In seconds since arriving.
    last_command: AtomicU64,
}

/// Counts against its address for as long as it is kept.
pub struct Guest<'a> {
    presence: &'a Presence,
    address: Network,
}

/// Is listed for as long as it is kept.
pub struct Badge<'a> {
    presence: &'a Presence,
    number: u64,
    activity: Arc<Activity>,
    /// It closes when newer connections have taken this one's place.
    pub pages: mpsc::Receiver<Arc<str>>,
}

impl Presence {
    fn lists(&self) -> MutexGuard<'_, Lists> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn knock(&self, address: IpAddr, most: usize) -> Option<Guest<'_>> {
        let address = Network::from(address);
        let waiting = *self.lists().guests.entry(address).and_modify(|count| *count += 1).or_insert(1);
        Some(Guest { presence: self, address }).filter(|_| waiting <= most)
    }

    pub fn enter(&self, account: &Account) -> Badge<'_> {
        let (sender, pages) = mpsc::channel(MOST_UNREAD_PAGES);
        let activity = Arc::new(Activity { arrived: Instant::now(), last_command: 0.into() });
        let name = Name::new(&account.name);
        let visitor = Visitor { account: account.id, name, activity: Arc::clone(&activity), pages: sender };
        let mut lists = self.lists();
        let own = lists.visitors.iter().rev().filter(|(_, other)| other.account == account.id);
        if let Some(oldest) = own.map(|(number, _)| *number).nth(MOST_CONNECTIONS_EACH - 1) {
            lists.visitors.remove(&oldest);
        }
        lists.arrivals += 1;
        let number = lists.arrivals;
        lists.visitors.insert(number, visitor);
        Badge { presence: self, number, activity, pages }
    }

    /// It says nothing of tables, which may be private.
    pub fn who(&self) -> Grid {
        let row = |visitor: &Visitor| {
            let connected = visitor.activity.arrived.elapsed().as_secs();
            let idle = connected.saturating_sub(visitor.activity.last_command.load(Relaxed));
            [visitor.name.to_string(), format!("on for {}", span(connected)), format!("idle {}", span(idle))]
        };
        let rows: Vec<_> = self.lists().visitors.values().map(row).collect();
        Grid::new(self.headcount(), rows)
    }

    /// All that someone who has not logged in is told, since a name is half of a login.
    pub fn headcount(&self) -> String {
        format!("{} by telnet", count(self.lists().visitors.len(), "connection"))
    }

    /// The name, as its owner spells it, if they are connected.
    pub fn find(&self, name: &Name) -> Option<Name> {
        self.lists().visitors.values().find(|visitor| visitor.name == *name).map(|visitor| visitor.name.clone())
    }

    /// Returns whether any of their connections took it.
    pub fn page(&self, name: &Name, text: &Arc<str>) -> bool {
        let lists = self.lists();
        let theirs = lists.visitors.values().filter(|visitor| visitor.name == *name);
        theirs.filter(|visitor| visitor.pages.try_send(Arc::clone(text)).is_ok()).count() > 0
    }
}

fn span(seconds: u64) -> String {
    match seconds / 60 {
        minutes @ ..60 => format!("{minutes} min"),
        minutes => format!("{} h {} min", minutes / 60, minutes % 60),
    }
}

impl Badge<'_> {
    pub fn note_command(&self) {
        self.activity.last_command.store(self.activity.arrived.elapsed().as_secs(), Relaxed);
    }
}

impl Drop for Badge<'_> {
    fn drop(&mut self) {
        self.presence.lists().visitors.remove(&self.number);
    }
}

impl Drop for Guest<'_> {
    fn drop(&mut self) {
        let guests = &mut self.presence.lists().guests;
        if *guests.entry(self.address).and_modify(|count| *count -= 1).or_default() == 0 {
            guests.remove(&self.address);
        }
    }
}
