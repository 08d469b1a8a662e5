//! A table: its state, the characters that follow from it, and its place in the log.

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::Zoned;
use serde::{Deserialize, Deserializer, Serialize};
use triad_rules::dice::Dice;
use triad_rules::document::Resolver;
use triad_rules::fight::{Condition, Fight, FighterId, Scene};
use triad_rules::name::key_of;
use triad_rules::rules::Rules;
use triad_rules::sheet::Character;

use crate::act::Act;
use crate::cast::Cast;
use crate::change::Change;
use crate::entry::{Entry, History, Kind, Reader, Seq, Stacks};
use crate::names::usable_name;
use crate::reply::{Done, Reply, require};
use crate::rulebook::Rulebook;
use crate::state::{Member, MemberId, Role, Seat, State};
use crate::verbs;

/// It serializes as a snapshot, from which later entries can be replayed.
#[derive(Clone, Debug, Serialize)]
pub struct Table {
    pub(crate) state: State,
    /// The latest entry.
    pub(crate) seq: Seq,
    pub(crate) stacks: Stacks,
    #[serde(skip)]
    pub(crate) cast: Arc<Cast>,
}

/// What a command needs from outside.
pub struct Context<'a> {
    pub dice: &'a mut dyn Dice,
    /// Finds the sheets and rules that commands name. A server's must know no paths.
    pub files: &'a dyn Resolver,
    pub history: &'a dyn History,
    pub now: &'a Zoned,
}

/// What a command would do. Store its entry, and then [`Table::accept`] it.
#[derive(Debug)]
pub struct Decision {
    pub(crate) reply: Reply,
    pub(crate) outcome: Option<(Entry, Table)>,
}

impl Decision {
    /// `None` for a command that only asks.
    pub fn entry(&self) -> Option<&Entry> {
        self.outcome.as_ref().map(|(entry, _)| entry)
    }

    /// The table as it would be afterwards.
    pub fn table(&self) -> Option<&Table> {
        self.outcome.as_ref().map(|(_, table)| table)
    }
}

impl Default for Table {
    fn default() -> Self {
        Self::new("GM", None).expect("an empty table has no sheets to fail")
    }
}

impl<'de> Deserialize<'de> for Table {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Snapshot {
            state: State,
            seq: Seq,
            stacks: Stacks,
        }
        let Snapshot { state, seq, stacks } = Snapshot::deserialize(deserializer)?;
        Self::restore(state, seq, stacks).map_err(serde::de::Error::custom)
    }
}

impl Table {
    /// An empty table. With no rules, the first sheet brings its own.
    pub fn new(gm: &str, rules: Option<&Rules>) -> Done<Self> {
        let state = State::new(usable_name(gm)?, rules.map(Rulebook::of).transpose()?);
        Self::restore(state, Seq::default(), Stacks::default())
    }

    fn restore(mut state: State, seq: Seq, stacks: Stacks) -> Done<Self> {
        let cast = Cast::of(&mut state, None)?.into();
        Ok(Self { state, seq, stacks, cast })
    }

    /// Works out what a typed command does, and changes nothing.
    pub fn decide(&self, who: MemberId, command: &str, context: &mut Context) -> Done<Decision> {
        let mut act = Act::new(self, who, context)?;
        verbs::run(&mut act, command)?;
        act.conclude(self)
    }

    /// Seats a newcomer, whom a front end has let in. Returns their id too.
    pub fn admit(&self, name: &str, role: Role, context: &mut Context) -> Done<(MemberId, Decision)> {
        let mut act = Act::new(self, MemberId::HOST, context)?;
        act.kind = Kind::Notice;
        let id = verbs::members::admit(&mut act, name, role)?;
        Ok((id, act.conclude(self)?))
    }

    /// Moves on to what was decided, which must have been decided for this table as it is now.
    pub fn accept(&mut self, mut decision: Decision) -> (Reply, Option<Entry>) {
        decision.reply.is_told_to_all =
            decision.entry().is_some_and(|it| it.told.to(Reader::ANYONE) == decision.reply.told);
        let entry = decision.outcome.map(|(entry, next)| {
            assert_eq!(entry.seq, self.seq.next(), "a decision is for the table that made it");
            *self = next;
            entry
        });
        (decision.reply, entry)
    }

    /// Replays the entries that follow the table's latest.
    pub fn apply<'e>(&mut self, entries: impl IntoIterator<Item = &'e Entry>) -> Done {
        let mut needs_recasting = false;
        for entry in entries {
            require!(entry.seq == self.seq.next(), "the log goes from {} to {}", self.seq, entry.seq);
            entry.changes.iter().for_each(|change| change.apply(&mut self.state));
            needs_recasting |= entry.changes.iter().any(Change::affects_cast);
            (self.seq, self.stacks) = (entry.seq, entry.stacks);
        }
        if needs_recasting { self.recast() } else { Ok(()) }
    }

    pub(crate) fn recast(&mut self) -> Done {
        self.cast = Cast::of(&mut self.state, Some(&self.cast))?.into();
        Ok(())
    }

    /// All that it remembers, secrets included. Show people a [`view`](Self::view).
    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn seq(&self) -> Seq {
        self.seq
    }

    pub fn rules(&self) -> &Arc<Rules> {
        self.state.rulebook.rules()
    }

    /// Whether anyone has a character here.
    pub fn has_characters(&self) -> bool {
        !self.state.seats.is_empty()
    }

    /// Those who are at the table.
    pub fn members(&self) -> impl Iterator<Item = (MemberId, &Member)> {
        self.state
            .members
            .iter()
            .map(|(id, member)| (*id, &**member))
            .filter(|(_, member)| member.role != Role::Departed)
    }

    /// Those whom `seat` would let back in: the latest to have had each name that nobody here has now.
    pub fn departed(&self) -> impl Iterator<Item = (MemberId, &Member)> {
        let mut names: BTreeSet<String> = self.members().map(|(_, member)| key_of(&member.name)).collect();
        let latest_first = self.state.members.iter().rev().map(|(id, member)| (*id, &**member));
        latest_first.filter(move |(_, member)| names.insert(key_of(&member.name)))
    }

    pub fn role_of(&self, member: MemberId) -> Role {
        self.state.members.get(&member).map_or(Role::Departed, |member| member.role)
    }

    pub fn reader(&self, member: MemberId) -> Reader {
        Reader { member: Some(member), is_gm: self.role_of(member) == Role::Gm }
    }

    pub(crate) fn member_name(&self, member: MemberId) -> &str {
        self.state.members.get(&member).map_or("", |member| &member.name)
    }

    pub(crate) fn scene(&self) -> &Scene {
        &self.cast.scene
    }

    pub(crate) fn fight(&self) -> &Fight {
        &self.state.fight
    }

    pub(crate) fn seats(&self) -> impl Iterator<Item = (FighterId, &Seat)> + Clone {
        self.state.seats.iter().map(|(id, seat)| (*id, &**seat))
    }

    pub(crate) fn seat(&self, id: FighterId) -> &Seat {
        &self.state.seats[&id]
    }

    pub(crate) fn character(&self, id: FighterId) -> &Character {
        self.scene().character(id)
    }

    pub(crate) fn condition(&self, id: FighterId) -> &Condition {
        &self.state.fight.conditions[id]
    }

    /// A mecha or a companion is approved along with the sheet that holds it.
    pub(crate) fn is_approved(&self, id: FighterId) -> bool {
        self.state.papers.get(&id).is_none_or(|papers| papers.approved.is_some())
    }
}
