//! Finds the characters and people that a command names, among those that its speaker can see.

use triad_rules::fight::{FighterId, Need};
use triad_rules::name::Name;
use triad_rules::words::Words;

use crate::act::Act;
use crate::reply::{Done, refuse, require};
use crate::state::{MemberId, Seat};

const LONGEST_NAME: usize = 60;

/// A name that commands can use to refer to its bearer.
pub fn usable_name(text: &str) -> Done<String> {
    let name = triad_rules::text::printable(text).split_whitespace().collect::<Vec<_>>().join(" ");
    require!(!name.is_empty(), "that needs a name");
    require!(name.chars().count() <= LONGEST_NAME, "a name is over the limit of {LONGEST_NAME} characters");
    let mut words = Words::new(&name);
    let is_typable =
        words.exactly([(&Name::new(&name), ())]).is_some() && words.is_empty() && !name.contains(['=', '/']);
    require!(is_typable, "commands could not name `{name}`; use a short name with no =, / or +");
    Ok(name)
}

impl Act<'_> {
    pub fn visible(&self) -> impl Iterator<Item = (&Name, FighterId)> {
        let seen = self.table.seats().map(|(id, _)| id).filter(|id| self.table.sees(self.reader, *id));
        seen.map(|id| (&self.table.cast.names[id], id))
    }

    pub fn next_fighter(&self, words: &mut Words) -> Done<FighterId> {
        Ok(words.need("character", self.visible())?)
    }

    /// The one character that the whole of `text` names.
    pub fn fighter(&self, text: &str) -> Done<FighterId> {
        let mut words = Words::new(text);
        let id = self.next_fighter(&mut words)?;
        words.finish()?;
        Ok(id)
    }

    /// Names for several at once: "all", each side, and each numbered group in the plural.
    pub fn crowds(&self) -> Vec<(Name, Vec<FighterId>)> {
        let mut crowds: Vec<(String, Vec<FighterId>)> = Vec::new();
        for (_, id) in self.visible() {
            let seat = self.table.seat(id);
            for name in
                ["all".to_owned(), seat.side.clone()].into_iter().chain(seat.group.as_ref().map(|it| format!("{it}s")))
            {
                match crowds.iter_mut().find(|(known, _)| *known == name) {
                    Some((_, ids)) => ids.push(id),
                    None => crowds.push((name, vec![id])),
                }
            }
        }
        crowds.into_iter().map(|(name, ids)| (Name::new(&name), ids)).collect()
    }

    /// Every character that a list of names and crowds takes in, once each.
    pub fn fighters(&self, text: &str) -> Done<Vec<FighterId>> {
        if let Some((_, id)) = self.visible().find(|(name, _)| name.as_str() == text) {
            return Ok(vec![id]);
        }
        let (mut words, mut ids, crowds) = (Words::new(text), Vec::new(), self.crowds());
        loop {
            let singles = self.visible().map(|(name, id)| (name, vec![id]));
            let named = match words.exactly(singles.chain(crowds.iter().map(|(name, ids)| (name, ids.clone())))) {
                Some(named) => named,
                None => vec![self.next_fighter(&mut words)?],
            };
            for id in named {
                if !ids.contains(&id) {
                    ids.push(id);
                }
            }
            words.keyword("and");
            if words.is_empty() {
                return Ok(ids);
            }
        }
    }

    /// Splits "Aiko, Rin=2 days" into the names and the rest. The `=` may be left out, and then so may the names.
    pub fn names_and_rest<'t>(&self, args: &'t str) -> (&'t str, &'t str) {
        if let Some((names, rest)) = args.split_once('=') {
            return (names.trim(), rest.trim());
        }
        let crowds = self.crowds();
        let known = || self.visible().map(|(name, _)| name).chain(crowds.iter().map(|(name, _)| name));
        let (mut words, mut rest) = (Words::new(args), args.trim());
        while words.exactly(known().map(|name| (name, ()))).is_some() {
            rest = words.rest();
            words.keyword("and");
        }
        (args.trim().strip_suffix(rest).unwrap_or_default().trim_end_matches([' ', ',']), rest)
    }

    /// As [`names_and_rest`](Self::names_and_rest), for a command that needs both.
    pub fn both_sides<'t>(&self, args: &'t str, example: &str) -> Done<(&'t str, &'t str)> {
        let (names, rest) = self.names_and_rest(args);
        require!(!names.is_empty() && !rest.is_empty(), "write it like `{example}`");
        Ok((names, rest))
    }

    pub fn controls(&self, id: FighterId) -> bool {
        self.is_gm() || self.table.seat(id).player == Some(self.who)
    }

    pub fn own(&self, id: FighterId) -> Done<FighterId> {
        require!(self.controls(id), "{} is not yours to play", self.name(id));
        Ok(id)
    }

    /// The speaker's characters that `text` names. With no text, the one that the speaker is playing.
    pub fn own_fighters(&self, text: &str) -> Done<Vec<FighterId>> {
        if text.is_empty() {
            Ok(vec![self.actor()?])
        } else {
            self.fighters(text)?.into_iter().map(|id| self.own(id)).collect()
        }
    }

    pub fn own_fighter(&self, text: &str) -> Done<FighterId> {
        if text.is_empty() { self.actor() } else { self.own(self.fighter(text)?) }
    }

    /// Who acts when a command names nobody: whoever is to move, or else the speaker's own character.
    pub fn actor(&self) -> Done<FighterId> {
        let to_move = match self.table.fight().need(self.table.scene()) {
            Need::Choice { who, .. } | Need::Turn(Some(who)) => Some(who).filter(|who| self.controls(*who)),
            _ => None,
        };
        let own = || self.table.seats().filter(|(id, _)| self.controls(*id)).map(|(id, _)| id);
        let waiting = || own().find(|id| self.table.condition(*id).waiting).filter(|_| !self.is_gm());
        let main = || own().min_by_key(|id| (!self.table.is_approved(*id), self.table.seat(*id).held_in.is_some()));
        match self
            .acting_as
            .or(to_move)
            .or_else(waiting)
            .or_else(|| main().filter(|_| !self.is_gm() || own().count() == 1))
        {
            Some(id) => Ok(id),
            None if self.is_gm() => match own().next() {
                Some(id) => refuse!("say who acts, by starting with `as {}`", self.name(id)),
                None => refuse!("nobody is at the table; try `add aiko`"),
            },
            None => refuse!("you have no character; make one with `new NAME`"),
        }
    }

    /// Whose sheet a command means when it names nobody: a player's newest draft, or else the usual actor.
    pub fn builder(&self) -> Done<FighterId> {
        let is_own_draft =
            |(id, seat): &(FighterId, &Seat)| seat.player == Some(self.who) && !self.table.is_approved(*id);
        let draft = self.table.seats().filter(is_own_draft).map(|(id, _)| id).last();
        self.acting_as.or(draft).map_or_else(|| self.actor(), Ok)
    }

    /// The character in whose name someone speaks. The GM speaks as the GM, unless `as` says otherwise.
    pub fn speaker(&self) -> Option<FighterId> {
        let own = self.table.seats().filter(|(_, seat)| seat.player == Some(self.who) && seat.held_in.is_none());
        let main = own.map(|(id, _)| id).min_by_key(|id| !self.table.is_approved(*id));
        self.acting_as.or(main.filter(|_| !self.is_gm()))
    }

    /// Splits who acts from the rest, in "Aiko=body" or "Aiko body". With neither, it is the usual actor.
    pub fn actor_and<'t>(&self, args: &'t str) -> Done<(FighterId, Words<'t>)> {
        let mut words = Words::new(args);
        let on_the_left =
            args.split_once('=').and_then(|(left, right)| Some((self.fighter(left).ok()?, Words::new(right))));
        let leading = || words.exactly(self.visible()).map(|id| (id, words));
        match on_the_left.or_else(leading).filter(|_| self.acting_as.is_none()) {
            Some((id, words)) => Ok((self.own(id)?, words)),
            None => Ok((self.actor()?, Words::new(args))),
        }
    }

    /// Splits who acts from whom they act on. "Thug" is a target; "Aiko=Thug" and "Aiko Thug" name both.
    pub fn actor_and_target<'t>(&self, args: &'t str) -> Done<(FighterId, FighterId, Words<'t>)> {
        let mut words = Words::new(args);
        let first = self.next_fighter(&mut words)?;
        let usual = self.actor();
        let is_left = args[..args.len() - words.rest().len()].contains('=');
        let mut ahead = words;
        let second = if is_left { ahead.name(self.visible())? } else { ahead.exactly(self.visible()) };
        match (second, usual) {
            (Some(second), usual)
                if self.acting_as.is_none()
                    && (is_left || usual.as_ref().is_ok_and(|it| *it == first) || usual.is_err()) =>
            {
                Ok((self.own(first)?, second, ahead))
            }
            (None, Err(_)) if !words.is_empty() && self.is_gm() => Ok((first, self.next_fighter(&mut words)?, words)),
            (_, usual) => Ok((usual?, first, words)),
        }
    }

    pub fn member(&self, text: &str) -> Done<MemberId> {
        let names: Vec<(Name, MemberId)> =
            self.table.members().map(|(id, member)| (Name::new(&member.name), id)).collect();
        let mut words = Words::new(text);
        let id = words.need("person", names.iter().map(|(name, id)| (name, *id)))?;
        words.finish()?;
        Ok(id)
    }
}
