//! One command being carried out, on a copy of the table that is thrown away if it is refused.

use jiff::Zoned;
use serde::Serialize;
use triad_rules::check::Verdict;
use triad_rules::dice::{Dice, Face};
use triad_rules::document::Resolver;
use triad_rules::fight::narration::{Line, Tone, narrate};
use triad_rules::fight::{Condition, Fight, FighterId, Log, Need, Report, Scene};
use triad_rules::name::list;
use triad_rules::rules::Rules;

use crate::change::Change;
use crate::entry::{Entry, History, Kind, Reader, Seq, Telling};
use crate::reply::{Done, Reply, require};
use crate::state::{self, MemberId, Papers, Role, Seat, Secrecy};
use crate::table::{Context, Decision, Table};

pub(crate) struct Act<'a> {
    pub table: Table,
    pub who: MemberId,
    pub reader: Reader,
    pub dice: &'a mut dyn Dice,
    pub files: &'a dyn Resolver,
    pub history: &'a dyn History,
    pub now: &'a Zoned,

    /// The whole command.
    pub typed: String,
    /// The character named by `as`.
    pub acting_as: Option<FighterId>,
    /// The GM overrules the rules.
    pub is_forced: bool,
    /// Who is told the engine's reports.
    pub secrecy: Secrecy,
    /// Real dice that are yet to be used.
    pub faces: Vec<Face>,
    pub has_rolled: bool,
    /// A fight of automatic NPCs waits between rounds, until someone asks for the next.
    pub may_begin_round: bool,

    pub kind: Kind,
    pub marks: Vec<(Seq, bool)>,
    pub reply: Reply,
    log: Log,
    /// What is being told to any GM, to anyone else, and to each member who has been singled out.
    tellings: Vec<(Reader, Vec<Line>)>,
}

impl<'a> Act<'a> {
    pub fn new(table: &Table, who: MemberId, context: &'a mut Context) -> Done<Self> {
        require!(table.role_of(who) != Role::Departed, "you are not at this table");
        let mut act = Self {
            table: table.clone(),
            who,
            reader: table.reader(who),
            dice: context.dice,
            files: context.files,
            history: context.history,
            now: context.now,
            typed: String::new(),
            acting_as: None,
            is_forced: false,
            secrecy: Secrecy::Public,
            faces: Vec::new(),
            has_rolled: false,
            may_begin_round: table.fight().need(table.scene()) != Need::NextRound,
            kind: Kind::Notice,
            marks: Vec::new(),
            reply: Reply::default(),
            log: Log::on(),
            tellings: vec![(Reader::ANY_GM, Vec::new()), (Reader::ANYONE, Vec::new())],
        };
        // A hidden character's player sees what others do not.
        table
            .seats()
            .filter(|(_, seat)| seat.hidden)
            .filter_map(|(_, seat)| seat.player)
            .for_each(|it| act.single_out(it));
        Ok(act)
    }

    pub fn is_gm(&self) -> bool {
        self.reader.is_gm
    }

    pub fn rules(&self) -> &Rules {
        self.table.rules()
    }

    pub fn own_name(&self) -> String {
        self.table.member_name(self.who).to_owned()
    }

    pub fn name(&self, id: FighterId) -> String {
        self.table.seat(id).name.clone()
    }

    /// The engine, and what it needs.
    pub fn engine(&mut self) -> (&mut Fight, &Scene, &mut Log) {
        (&mut self.table.state.fight, &self.table.cast.scene, &mut self.log)
    }

    pub fn condition_mut(&mut self, id: FighterId) -> &mut Condition {
        &mut self.table.state.fight.conditions[id]
    }

    /// Reports so far are told first, under the names and secrets of the time.
    pub fn seat_mut(&mut self, id: FighterId) -> &mut Seat {
        self.tell_reports();
        state::edit(&mut self.table.state.seats, id)
    }

    pub fn papers_mut(&mut self, id: FighterId) -> &mut Papers {
        state::edit(&mut self.table.state.papers, id)
    }

    pub fn recast(&mut self) -> Done {
        self.tell_reports();
        self.table.recast()
    }

    /// From now on this member may be told something else than others in their role.
    pub fn single_out(&mut self, member: MemberId) {
        let reader = self.table.reader(member);
        if !self.tellings.iter().any(|(other, _)| other.member == reader.member) {
            self.tellings.push((reader, self.tellings[usize::from(!reader.is_gm)].1.clone()));
        }
    }

    /// Tells each reader whatever `lines` gives for them.
    pub fn tell<L: IntoIterator<Item = Line>>(&mut self, mut lines: impl FnMut(&Table, Reader) -> L) {
        self.tell_reports();
        self.tellings.iter_mut().for_each(|(reader, told)| told.extend(lines(&self.table, *reader)));
    }

    pub fn tell_reports(&mut self) {
        let reports = self.log.take();
        if reports.is_empty() {
            return;
        }
        for (reader, told) in &mut self.tellings {
            if self.secrecy.shows(*reader, self.who) {
                told.extend(narrate(self.table.scene(), &self.table.lens(*reader), &reports));
            }
        }
    }

    /// How the latest check that has not been told yet came out.
    pub fn last_verdict(&self) -> Option<Verdict> {
        let verdict = |report: &Report| if let Report::Check { verdict, .. } = report { Some(*verdict) } else { None };
        self.log.reports().iter().rev().find_map(verdict)
    }

    pub fn tell_all(&mut self, tone: Tone, text: String) {
        self.tell(|_, _| [Line::new(tone, &text)]);
    }

    pub fn tell_gm(&mut self, text: String) {
        self.tell(|_, reader| reader.is_gm.then(|| Line::new(Tone::Aside, &text)));
    }

    /// Tells these members and nobody else, the GM included.
    pub fn tell_only(&mut self, members: &[MemberId], line: Line) {
        members.iter().for_each(|member| self.single_out(*member));
        self.tell(|_, reader| reader.member.filter(|member| members.contains(member)).map(|_| line.clone()));
    }

    /// Tells those who can see a character.
    pub fn tell_seen(&mut self, id: FighterId, tone: Tone, text: String) {
        self.tell(|table, reader| table.sees(reader, id).then(|| Line::new(tone, &text)));
    }

    pub fn tell_keepers_plain(&mut self, id: FighterId, text: String) {
        self.tell_keepers(id, Line::new(Tone::Plain, text));
    }

    pub fn tell_keepers_aside(&mut self, id: FighterId, text: String) {
        self.tell_keepers(id, Line::new(Tone::Aside, text));
    }

    /// Tells the GM and a character's player.
    fn tell_keepers(&mut self, id: FighterId, line: Line) {
        let player = self.table.seat(id).player;
        player.into_iter().for_each(|player| self.single_out(player));
        self.tell(|_, reader| (reader.is_gm || (player.is_some() && reader.member == player)).then(|| line.clone()));
    }

    /// Tells each reader about those of `ids` that they can see, given as a list of names.
    pub fn tell_of(&mut self, ids: &[FighterId], text: impl Fn(&str) -> String) {
        self.tell(|table, reader| {
            let seen = ids.iter().filter(|id| table.sees(reader, **id)).map(|id| &table.seat(*id).name);
            Some(list(seen, "and")).filter(|names| !names.is_empty()).map(|names| Line::new(Tone::Plain, text(&names)))
        });
    }

    /// Tells those who know a character's numbers.
    pub fn tell_numbers(&mut self, id: FighterId, text: String) {
        self.tell(|table, reader| table.knows(reader, id).then(|| Line::new(Tone::Plain, &text)));
    }

    /// Answers the one who asked, without logging it.
    pub fn answer(&mut self, tone: Tone, text: impl Into<String>) {
        self.reply.answer.push(Line::new(tone, text));
    }

    pub fn attach(&mut self, data: impl Serialize) {
        self.reply.attach(data);
    }

    /// Does something only to learn its result. What it changed or told is forgotten.
    pub fn rehearse<T>(&mut self, deed: impl FnOnce(&mut Self) -> T) -> T {
        let (table, tellings) = (self.table.clone(), self.tellings.clone());
        let result = deed(self);
        (self.table, self.tellings) = (table, tellings);
        result
    }

    pub fn conclude(mut self, before: &Table) -> Done<Decision> {
        self.tell_reports();
        self.table.state.fight.forget_outcome();
        let changes = Change::between(&before.state, &self.table.state);
        if changes.is_empty() && self.marks.is_empty() && self.tellings.iter().all(|(_, lines)| lines.is_empty()) {
            return Ok(Decision { reply: self.reply, outcome: None });
        }
        if changes.iter().any(Change::affects_cast) {
            self.table.recast()?;
        }
        let seq = before.seq.next();
        if let Kind::Deed { rolled, below, .. } = &mut self.kind {
            let stacks = &mut self.table.stacks;
            (*rolled, *below, stacks.redo) = (self.has_rolled, stacks.undo.replace(seq), None);
            if let Some(undone) = stacks.undone_roll.filter(|_| self.has_rolled) {
                self.mark_fresh_try(undone)?;
            }
        }
        let told = telling(self.tellings);
        self.reply.told = told.to(self.table.reader(self.who)).to_vec();
        self.table.seq = seq;
        let (at, stacks) = (jiff::Timestamp::from_second(self.now.timestamp().as_second()), self.table.stacks);
        let Self { who: by, kind, marks, .. } = self;
        let entry = Entry { seq, at: at.unwrap_or_default(), by, kind, told, changes, marks, stacks, is_undone: false };
        Ok(Decision { reply: self.reply, outcome: Some((entry, self.table)) })
    }

    /// Only those who saw both rolls learn that the second is a fresh try. The others are told of the next that they see.
    fn mark_fresh_try(&mut self, undone: Seq) -> Done {
        let undone = self.history.entry(undone)?;
        undone.told.private.iter().for_each(|(member, _)| self.single_out(*member));
        for (reader, lines) in &mut self.tellings {
            if !lines.is_empty() && !undone.told.to(*reader).is_empty() {
                lines.insert(0, Line::new(Tone::Aside, "A fresh try: an earlier roll was undone."));
            }
        }
        if telling(self.tellings.clone()).covers(&undone.told) {
            self.table.stacks.undone_roll = None;
        }
        Ok(())
    }
}

/// Stores once whatever several readers were told alike.
fn telling(tellings: Vec<(Reader, Vec<Line>)>) -> Telling {
    let mut told = Telling::default();
    for (reader, lines) in tellings {
        match reader.member {
            None if reader.is_gm => told.gm = lines,
            _ if lines == told.to(reader) => {}
            None => told.public = Some(lines),
            Some(member) => told.private.push((member, lines)),
        }
    }
    told
}
