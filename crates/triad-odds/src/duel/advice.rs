//! What a fighter should do now, in a fight that is under way.

use serde::Serialize;
use triad_rules::fight::{Action, Condition, EffectKind, Fight, FighterId, Log, Need, Scene, Side, Slot};
use triad_rules::quantity::{Energy, Health};
use triad_rules::text::{Grid, percent};

use super::graph::START;
use super::moves::{Move, Repertoire};
use super::sample::{self, Player};
use super::{Best, DuelError, Method, PAIR, position};
use crate::Budget;

/// For each option of a duel that cannot be solved.
const MOST_FIGHTS: u64 = 2_000;
const MOST_MOVES_IN_ALL: u64 = 5_000_000;
const MOST_SHOWN: usize = 8;

/// A fighter's present options against one foe.
#[derive(Clone, Debug, Serialize)]
pub struct Advice {
    pub fighter: String,
    pub foe: String,
    /// If it is exact, each option is followed by the best tactics. If it is simulated, by plain attacks.
    pub method: Method,
    /// From the best.
    pub options: Vec<Rated>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Rated {
    /// Ready for the fight that was asked about.
    pub action: Action,
    /// Such as "attack with Katana (vital, Total Attack)".
    pub description: String,
    /// It is what the fighter would do if left to itself.
    pub is_plain: bool,
    /// The fighter's chance to win.
    pub chance: f64,
    /// If `chance` was simulated, then with 95% confidence it is within this of the truth.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub margin: Option<f64>,
}

impl Advice {
    /// The best few options, and the plain attack wherever it ranks.
    pub fn grid(&self) -> Grid {
        let Self { fighter, foe, .. } = self;
        let afterwards = match self.method {
            Method::Exact => "with the best tactics afterwards",
            Method::Simulated => "simulated, with plain attacks afterwards",
        };
        let row = |(at, option): (usize, &Rated)| {
            let margin = option.margin.map(|margin| format!("give or take {:.1}", margin * 100.0));
            [format!("{}.", at + 1), option.description.clone(), percent(option.chance), margin.unwrap_or_default()]
        };
        let shown = self.options.iter().enumerate().filter(|(at, option)| *at < MOST_SHOWN || option.is_plain);
        Grid::new(format!("{fighter}'s chance to beat {foe} alone, {afterwards}"), shown.map(row))
    }
}

/// Ranks what `who` may do, as if it and `foe` were alone and `foe` made only plain attacks.
///
/// Out of its turn, `who` is advised as if it were about to open a round. The chances give away the foe's sheet and
/// condition, so for an asker who may not know those, put a stand-in in the scene.
pub fn advise(
    scene: &Scene,
    fight: &Fight,
    who: FighterId,
    foe: FighterId,
    most_energy_a_roll: Energy,
    budget: &Budget,
) -> Result<Advice, DuelError> {
    for id in [who, foe] {
        let is_vehicle = scene.character(id).is_vehicle();
        let faults =
            [(who == foe, "cannot fight itself"), (is_vehicle, "is a vehicle"), (!fight.is_up(scene, id), "is down")];
        if let Some((_, fault)) = faults.into_iter().find(|(holds, _)| *holds) {
            return Err(DuelError::NoDuel(format!("{} {fault}", scene.fighters[id].name)));
        }
    }
    let cast = Cast::new(fight, who, foe);
    let (scene, fight) = cast.alone(scene, fight);
    let fits_a_grid = fight.conditions.iter().all(only_loses_health);
    let solved = fits_a_grid.then(|| Best::from(&scene, fight.clone(), most_energy_a_roll, &budget.first_half()));
    let (method, ranked) = match solved {
        Some(Ok(best)) => (Method::Exact, exact(&best)),
        _ => (Method::Simulated, simulated(&scene, &fight, most_energy_a_roll, budget)?),
    };
    let plain = Repertoire::full(&scene, Energy::ZERO)?.moves(&scene, &fight).remove(0);
    let rate = |(next_move, chance, margin): Ranked| {
        let (description, is_plain) = (next_move.describe(&scene), next_move == plain);
        let Move::Act(_, mut action) = next_move else { return None };
        if let Action::Attack(attack) = &mut action {
            attack.targets.iter_mut().for_each(|target| *target = cast.ids[target.index()]);
        }
        Some(Rated { action, description, is_plain, chance, margin })
    };
    let mut options: Vec<Rated> = ranked.into_iter().filter_map(rate).collect();
    let [fighter, foe] = PAIR.map(|id| scene.fighters[id].name.clone());
    if options.is_empty() {
        return Err(DuelError::NoDuel(format!("{fighter} can do nothing more in this turn")));
    }
    // Rounding must not put a complicated way of doing something before the simple one.
    options.sort_by_key(|option| std::cmp::Reverse((option.chance * 1e10).round() as u64));
    Ok(Advice { fighter, foe, method, options })
}

type Ranked = (Move, f64, Option<f64>);

/// The solver's own choice is first, since a move that only wastes time can be worth as much against a harmless foe.
fn exact(Best { space, values, policy, .. }: &Best) -> Vec<Ranked> {
    let (falls, cell) = (space.falls(), space.cells() - 1);
    let rank = |choice| (space.graph.move_of(choice).clone(), space.worth(&falls, values, cell, choice), None);
    let mut ranked: Vec<Ranked> = space.graph.nodes[START].choices.clone().map(rank).collect();
    ranked[..=policy[space.start()].into()].rotate_right(1);
    ranked
}

/// The options take turns, so that all have had as many fights when time runs out.
fn simulated(scene: &Scene, fight: &Fight, most_energy: Energy, budget: &Budget) -> Result<Vec<Ranked>, DuelError> {
    let moves = Repertoire::full(scene, most_energy)?.moves(scene, fight);
    let (mut player, mut fights, mut wins) = (Player::new(scene, 0), 0, vec![0; moves.len()]);
    while fights < MOST_FIGHTS && player.moves_made < MOST_MOVES_IN_ALL {
        let play = |(next_move, wins): (&Move, &u64)| {
            let mut fight = fight.clone();
            next_move.make(scene, &mut fight);
            let finish = player.finish(&mut fight, budget)?;
            Ok(wins + u64::from(player.is_won_by_first(finish)))
        };
        match moves.iter().zip(&wins).map(play).collect() {
            Ok(more) => (fights, wins) = (fights + 1, more),
            Err(error) if fights == 0 => return Err(error),
            Err(_) => break,
        }
    }
    let rank = |(next_move, wins)| (next_move, wins as f64 / fights as f64, Some(sample::margin(wins, fights)));
    Ok(moves.into_iter().zip(wins).map(rank).collect())
}

/// The grid has no room for healing, or for a vehicle's Health.
fn only_loses_health(condition: &Condition) -> bool {
    let mut changes = condition.effects.iter().flat_map(|effect| &effect.changes);
    let heals = changes.any(|(kind, amount)| *kind == EffectKind::Hurt && *amount < 0);
    !heals && condition.pending >= Health::ZERO && condition.aboard.is_none()
}

/// The two who fight, and then whoever they hold, are held by or ride in.
struct Cast {
    ids: Vec<FighterId>,
}

impl Cast {
    fn new(fight: &Fight, who: FighterId, foe: FighterId) -> Self {
        let mut ids = vec![who, foe];
        for own in [who, foe].map(|id| &fight.conditions[id]) {
            for id in [own.holding, own.held_by, own.aboard].into_iter().flatten() {
                ids.extend((!ids.contains(&id)).then_some(id));
            }
        }
        Self { ids }
    }

    fn renumber(&self, id: FighterId) -> Option<FighterId> {
        self.ids.iter().position(|known| *known == id).map(|at| FighterId(at as u32))
    }

    /// A duel of the two, at the first one's turn.
    fn alone(&self, scene: &Scene, fight: &Fight) -> (Scene, Fight) {
        let mut fighters: Vec<_> = self.ids.iter().map(|id| scene.fighters[*id].clone()).collect();
        fighters.iter_mut().zip(0..).for_each(|(fighter, side)| fighter.side = Side(side));
        let scene = position::unattended(&Scene { rules: scene.rules.clone(), fighters });

        let [we, they] = PAIR;
        let has_turn = fight.conditions[self.ids[0]].attacks_left > 0;
        let foe_place = fight.round.place_of(self.ids[1]);
        let has_used_held = |place: usize| fight.round.order[place].held && !fight.conditions[self.ids[1]].waiting;
        let foe_has_acted = has_turn
            && foe_place.zip(fight.round.turn()).is_some_and(|(place, turn)| place < turn || has_used_held(place));
        let mut duel = position::in_order(&scene, if foe_has_acted { [they, we] } else { [we, they] });
        if duel.need(&scene) != Need::Turn(Some(we)) {
            duel.end_turn(&scene, &mut Log::off());
        }
        for slot in &mut duel.round.order {
            let place = slot.fighter().and_then(|id| fight.round.place_of(self.ids[id.index()]));
            if let Some(real) = place.map(|at| &fight.round.order[at]).filter(|real| real.pinned) {
                *slot = Slot { who: slot.who.clone(), held: false, ..real.clone() };
            }
        }

        let fresh_turn = duel.conditions[we].clone();
        duel.conditions = self.ids.iter().map(|id| self.renumbered(&fight.conditions[*id])).collect();
        let foe = &mut duel.conditions[they];
        (foe.attacks_left, foe.has_acted) = (0, false);
        if !has_turn {
            duel.conditions.iter_mut().for_each(position::forget_attackers);
            duel.conditions[we].start_turn();
            let own = &mut duel.conditions[we];
            (own.attacks_left, own.has_acted) = (fresh_turn.attacks_left, fresh_turn.has_acted);
        }
        (scene, duel)
    }

    fn renumbered(&self, condition: &Condition) -> Condition {
        let mut condition = Condition { waiting: false, ..condition.clone() };
        let Condition { holding, held_by, intruder, aboard, driver, attackers, .. } = &mut condition;
        for link in [holding, held_by, intruder, aboard, driver] {
            *link = link.and_then(|id| self.renumber(id));
        }
        // Earlier attackers are only counted, so any number past the cast will do for those outside it.
        let outsider = |id: FighterId| FighterId(id.0 + self.ids.len() as u32);
        attackers.iter_mut().for_each(|id| *id = self.renumber(*id).unwrap_or(outsider(*id)));
        attackers.sort_unstable();
        condition
    }
}
