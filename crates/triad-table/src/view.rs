//! What one person may know of the table. Every secret is kept by [`Table::sees`] and [`Table::knows`].

use serde::Serialize;
use triad_rules::fight::narration::Lens;
use triad_rules::fight::{Effect, Entrant, FighterId, Need, Question, Stance, State};
use triad_rules::name::{count, list};
use triad_rules::text::Grid;

use crate::entry::Reader;
use crate::state::{MemberId, Review, Role};
use crate::table::Table;

pub(crate) const WAITING_FOR_GM: &str = "Waiting for the GM.";

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct View {
    pub role: Role,
    pub rules: String,
    pub scene: Option<String>,
    /// `None` outside a fight.
    pub round: Option<u32>,
    pub order: Vec<OrderView>,
    /// Everyone at the table, in a fight or not.
    pub fighters: Vec<FighterView>,
    pub question: Option<QuestionView>,
    /// Someone whose numbers are secret has been asked a question. What it is would tell what they can do.
    pub waits_for_gm: bool,
    /// The check that the GM is waiting for, and from whom.
    pub call: Option<(String, Vec<String>)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct OrderView {
    pub name: String,
    pub initiative: Option<i64>,
    pub is_turn: bool,
    pub pinned: bool,
}

/// Each number is `None` for an NPC whose numbers the viewer does not know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct FighterView {
    pub name: String,
    pub side: String,
    pub player: Option<String>,
    pub is_npc: bool,
    pub is_vehicle: bool,
    /// The viewer may act for it.
    pub is_yours: bool,
    pub state: State,
    /// How hurt it looks.
    pub looks: String,
    pub health: Option<i64>,
    pub full_health: Option<i64>,
    pub energy: Option<i64>,
    pub full_energy: Option<i64>,
    /// Stances, holds, effects and the like.
    pub tags: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct QuestionView {
    pub fighter: String,
    pub text: String,
    pub is_yours: bool,
    /// The commands that answer it.
    pub answers: [&'static str; 2],
}

pub(crate) struct TableLens<'a>(&'a Table, Reader);

impl Lens for TableLens<'_> {
    fn sees(&self, who: FighterId) -> bool {
        self.0.sees(self.1, who)
    }

    fn knows(&self, who: FighterId) -> bool {
        self.0.knows(self.1, who)
    }
}

fn answers(question: Question) -> [&'static str; 2] {
    match question {
        Question::Defend { .. } => ["defend", "decline"],
        Question::Reroll { .. } => ["reroll", "keep"],
    }
}

impl Table {
    pub(crate) fn keeps(&self, reader: Reader, id: FighterId) -> bool {
        reader.is_gm || self.seat(id).player.is_some_and(|player| Some(player) == reader.member)
    }

    /// Whether the reader knows that a character is there.
    pub(crate) fn sees(&self, reader: Reader, id: FighterId) -> bool {
        self.state.seats.get(&id).is_some_and(|seat| !seat.hidden || self.keeps(reader, id))
    }

    /// Whether the reader knows its numbers.
    pub(crate) fn knows(&self, reader: Reader, id: FighterId) -> bool {
        self.sees(reader, id) && (!self.seat(id).is_npc || self.seat(id).revealed || self.keeps(reader, id))
    }

    pub(crate) fn lens(&self, reader: Reader) -> TableLens<'_> {
        TableLens(self, reader)
    }

    pub(crate) fn question_text(&self, who: FighterId, question: Question) -> String {
        let (name, [yes, no]) = (&self.seat(who).name, answers(question));
        match question {
            Question::Defend { .. } => format!("Does {name} defend? Answer `{yes}` or `{no}`."),
            Question::Reroll { .. } => {
                let left = count(self.condition(who).rerolls_left(self.character(who)), "re-roll");
                format!("{name} has {left}. Answer `{yes}` or `{no}`.")
            }
        }
    }

    /// Whether the reader has seen an action stop for a question that is not theirs to hear.
    pub(crate) fn waits_for_gm(&self, reader: Reader) -> bool {
        let Need::Choice { who, .. } = self.fight().need(self.scene()) else { return false };
        let sees_actor = self.fight().under_way().is_some_and(|(actor, _)| self.sees(reader, actor));
        !self.knows(reader, who) && (self.sees(reader, who) || sees_actor)
    }

    pub fn view(&self, member: MemberId) -> View {
        self.view_for(self.reader(member), self.role_of(member))
    }

    /// What anyone may know.
    pub fn public_view(&self) -> View {
        self.view_for(Reader::ANYONE, Role::Spectator)
    }

    fn view_for(&self, reader: Reader, role: Role) -> View {
        let round = &self.fight().round;
        let name = |id: &FighterId| self.sees(reader, *id).then(|| self.seat(*id).name.clone());
        let mut slots: Vec<_> = round.order.iter().enumerate().collect();
        // Those who have acted keep their places when their numbers change.
        slots[..round.turn().unwrap_or(0)].sort_by_key(|(_, slot)| std::cmp::Reverse(slot.rank(self.scene())));
        let order = slots.into_iter().filter_map(|(at, slot)| {
            let (name, is_known) = match &slot.who {
                Entrant::Marker(name) => (name.to_string(), true),
                Entrant::Fighter(id) => (name(id)?, self.knows(reader, *id)),
            };
            let (initiative, is_turn) = (slot.initiative.filter(|_| is_known), round.turn() == Some(at));
            Some(OrderView { name, initiative, is_turn, pinned: slot.pinned && is_known })
        });
        let question = match self.fight().need(self.scene()) {
            Need::Choice { who, question } if self.knows(reader, who) => Some(QuestionView {
                fighter: self.seat(who).name.clone(),
                text: self.question_text(who, question),
                is_yours: self.keeps(reader, who),
                answers: answers(question),
            }),
            _ => None,
        };
        let call =
            self.state.settings.call.as_ref().filter(|it| it.waiting_for.iter().any(|id| self.sees(reader, *id)));
        let seen = self.seats().filter(|(id, _)| self.sees(reader, *id));
        View {
            role,
            rules: self.rules().name.clone(),
            scene: self.state.scenes.values().last().map(|title| title.to_string()),
            round: round.is_on().then_some(round.number),
            order: order.collect(),
            fighters: seen.map(|(id, _)| self.fighter_view(reader, id)).collect(),
            question,
            waits_for_gm: self.waits_for_gm(reader),
            call: call.map(|call| (call.check.clone(), call.waiting_for.iter().filter_map(name).collect())),
        }
    }

    fn fighter_view(&self, reader: Reader, id: FighterId) -> FighterView {
        let (seat, character, condition) = (self.seat(id), self.character(id), self.condition(id));
        let (state, health) = (condition.state(self.rules(), character), condition.health(character));
        let number = |number: i64| self.knows(reader, id).then_some(number);
        FighterView {
            name: seat.name.clone(),
            side: seat.side.clone(),
            player: seat.player.map(|player| self.member_name(player).to_owned()),
            is_npc: seat.is_npc,
            is_vehicle: character.is_vehicle(),
            is_yours: self.keeps(reader, id),
            state,
            looks: self.rules().health_word(character, health, state).to_owned(),
            health: number(health.0),
            full_health: number(character.health().0),
            energy: number(condition.energy(character).0),
            full_energy: number(character.energy().0),
            tags: self.tags(reader, id),
        }
    }

    fn tags(&self, reader: Reader, id: FighterId) -> Vec<String> {
        let (seat, condition, is_known) = (self.seat(id), self.condition(id), self.knows(reader, id));
        let papers = self.state.papers.get(&id).filter(|_| self.keeps(reader, id));
        let flags = [
            (condition.stance == Some(Stance::TotalAttack), "Total Attack"),
            (condition.stance == Some(Stance::TotalDefense), "Total Defense"),
            (condition.waiting && condition.attacks_left > 0, "holding an action"),
            (condition.aiming, "aiming"),
            (condition.pledged > 0 && self.keeps(reader, id), "Energy pledged"),
            (condition.prone, "prone"),
            (condition.stunned, "stunned"),
            (condition.off_balance, "off balance"),
            (condition.defenceless, "cannot defend"),
            (condition.burning.is_some(), "burning"),
            (!condition.dropped.is_empty(), "disarmed"),
            (condition.tire_blown, "tire blown"),
            (seat.hidden, "hidden"),
            (seat.automatic && reader.is_gm, "automatic"),
            (seat.revealed && reader.is_gm, "numbers revealed"),
            (!self.is_approved(id), "not approved"),
            (papers.is_some_and(|papers| papers.review == Review::Submitted), "submitted"),
            (papers.is_some_and(|papers| matches!(papers.review, Review::Returned(_))), "sent back"),
        ];
        let mut tags: Vec<String> = flags.iter().filter(|(holds, _)| *holds).map(|(_, tag)| tag.to_string()).collect();
        let links = [
            ("held by", condition.held_by),
            ("holding", condition.holding),
            ("in contact with", condition.intruder),
            ("aboard", condition.aboard),
            ("driven by", condition.driver),
        ];
        for (link, other) in links.into_iter().filter_map(|(link, other)| Some((link, other?))) {
            match self.sees(reader, other) {
                true => tags.push(format!("{link} {}", self.seat(other).name)),
                false => tags.extend((link == "held by").then(|| "held".to_owned())),
            }
        }
        tags.extend(seat.form.as_ref().map(|_| format!("as {}", self.character(id).name)));
        tags.extend(condition.effects.iter().map(|it| if is_known { describe_effect(it) } else { it.name.clone() }));
        if is_known {
            tags.extend(seat.invoked.iter().map(|(power, _)| power.to_string()));
            tags.extend((condition.pending.0 != 0).then(|| format!("{:+} Health pending", -condition.pending.0)));
            tags.extend((condition.defences_made > 0).then(|| count(condition.defences_made, "defence")));
            // A machine's shots are counted for the pilot who fires them.
            let weapons = self.character(id).weapons.iter().filter(|_| !self.character(id).is_vehicle());
            let shots = weapons.filter_map(|it| Some((&it.name, condition.shots_left(it)?)));
            tags.extend(shots.map(|(weapon, left)| format!("{weapon}: {}", count(left, "shot"))));
        }
        tags
    }
}

/// "Poison (hurt 2, 3 rounds)".
pub(crate) fn describe_effect(effect: &Effect) -> String {
    let changes = effect.changes.iter().map(|(kind, amount)| crate::verbs::effects::describe_change(*kind, *amount));
    let parts: Vec<String> = changes.chain(effect.rounds.map(|rounds| count(rounds, "round"))).collect();
    if parts.is_empty() { effect.name.clone() } else { format!("{} ({})", effect.name, parts.join(", ")) }
}

impl View {
    /// What the table is waiting for, besides the turn.
    pub fn waiting(&self) -> Vec<String> {
        let question = self.question.iter().map(|question| question.text.clone());
        let call = self.call.iter().map(|(check, who)| format!("The GM wants {check} from {}.", list(who, "and")));
        question.chain(self.waits_for_gm.then(|| WAITING_FOR_GM.to_owned())).chain(call).collect()
    }

    /// The tracker as text: those in the order first, and then everyone else.
    pub fn grids(&self) -> Vec<Grid> {
        let ratio = |label: &str, left: Option<i64>, full: Option<i64>| match left.zip(full) {
            Some((left, full)) if full > 0 => format!("{label} {left}/{full}"),
            _ => String::new(),
        };
        let cells = |fighter: &FighterView| {
            let health = ratio("Health", fighter.health, fighter.full_health);
            let looks = (fighter.state != State::Up && !health.is_empty()).then_some(&fighter.looks);
            let tags: Vec<&str> = looks.into_iter().chain(&fighter.tags).map(String::as_str).collect();
            let health = if health.is_empty() { fighter.looks.clone() } else { health };
            vec![
                fighter.name.clone(),
                fighter.side.clone(),
                health,
                ratio("Energy", fighter.energy, fighter.full_energy),
                tags.join(", "),
            ]
        };
        let mut others: std::collections::BTreeMap<&str, usize> =
            self.fighters.iter().map(|it| it.name.as_str()).zip(0..).collect();
        let order = self.order.iter().map(|entry| {
            let mark = if entry.is_turn { ">" } else { " " };
            let lead = [mark.to_owned(), entry.initiative.map_or(String::new(), |number| number.to_string())];
            let rest =
                others.remove(entry.name.as_str()).map_or(vec![entry.name.clone()], |at| cells(&self.fighters[at]));
            lead.into_iter().chain(rest).collect::<Vec<_>>()
        });
        let order = Grid::new(self.round.map_or("Ready to fight".to_owned(), |round| format!("Round {round}")), order);
        let rest = self.fighters.iter().filter(|fighter| others.contains_key(fighter.name.as_str())).map(cells);
        let rest = Grid::new(if order.rows.is_empty() { "At the table" } else { "Not in the order" }, rest);
        [order, rest].into_iter().filter(|grid| !grid.rows.is_empty()).collect()
    }
}
