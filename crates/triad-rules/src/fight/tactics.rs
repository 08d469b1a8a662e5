//! Fighters left to themselves: plain attacks on the enemy that their targeting picks, to the finish.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use super::stalemate::Lookahead;
use super::{Action, Attack, Fight, FighterId, Log, Need, Scene, Side};
use crate::diagnostic::Diagnostic;
use crate::dice::{Dice, DiceError};
use crate::name::Name;

/// A fight that is played out stops after this many rounds.
pub const MOST_ROUNDS: u32 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    Won(Side),
    /// Nobody is left standing.
    AllDown,
    /// Nobody can harm anybody.
    Endless,
    /// It could end, but has not by [`MOST_ROUNDS`].
    TooLong,
}

/// Which of the enemies that are still up a fighter attacks. It chooses again for each attack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Targeting {
    /// The first in the scene's order.
    #[default]
    First,
    /// The one with the least Health left, or the first of those that tie.
    Weakest,
    Random,
}

impl Targeting {
    pub const ALL: [Self; 3] = [Self::First, Self::Weakest, Self::Random];
}

impl fmt::Display for Targeting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Targeting {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let name = Name::new(text);
        let found = Self::ALL.into_iter().find(|each| name.is(&each.to_string()));
        found.ok_or_else(|| Diagnostic::unknown("targeting", &name, Self::ALL.map(|each| each.to_string())))
    }
}

impl Fight {
    /// Those in the order who are still up.
    #[inline]
    pub fn standing(&self, scene: &Scene) -> impl Iterator<Item = FighterId> {
        self.round.order.iter().filter_map(|slot| slot.fighter()).filter(|id| self.is_up(scene, *id))
    }

    /// How the fight has ended, if at most one side is still up.
    #[inline]
    pub fn finish(&self, scene: &Scene) -> Option<Finish> {
        let mut sides = self.standing(scene).map(|id| scene.fighters[id].side);
        match sides.next() {
            None => Some(Finish::AllDown),
            Some(first) => sides.all(|side| side == first).then_some(Finish::Won(first)),
        }
    }

    /// The first enemy still up, in the scene's order.
    #[inline]
    pub fn first_enemy(&self, scene: &Scene, of: FighterId) -> Option<FighterId> {
        self.enemies(scene, of).min()
    }

    /// The enemies that are still up, in the round's order.
    #[inline]
    pub fn enemies(&self, scene: &Scene, of: FighterId) -> impl Iterator<Item = FighterId> {
        let own = scene.fighters[of].side;
        let listed = self.round.order.iter().filter_map(|slot| slot.fighter());
        listed.filter(move |id| scene.fighters[*id].side != own && self.is_up(scene, *id))
    }

    /// Damage that waits for the resolution step does not count yet.
    #[inline]
    pub fn weakest_enemy(&self, scene: &Scene, of: FighterId) -> Option<FighterId> {
        self.enemies(scene, of).min_by_key(|id| (self.conditions[*id].health(scene.character(*id)), *id))
    }

    /// A plain attack on `enemy`, or on the machine that encloses it. Whoever is prone stands up instead.
    #[inline]
    pub fn plain_action(&self, scene: &Scene, who: FighterId, enemy: FighterId) -> Action {
        if self.conditions[who].prone && !self.conditions[who].has_acted {
            return Action::StandUp;
        }
        let encloses = |vehicle: &FighterId| scene.character(*vehicle).build.as_ref().is_some_and(|it| it.encloses);
        let shell = self.conditions[enemy].aboard.filter(|vehicle| encloses(vehicle) && self.is_up(scene, *vehicle));
        Attack::on(shell.unwrap_or(enemy)).into()
    }

    /// Plays one round of plain attacks, or as much of it as it takes to end the fight.
    pub fn play_round(
        &mut self,
        scene: &Scene,
        dice: &mut impl Dice,
        log: &mut Log,
    ) -> Result<Option<Finish>, DiceError> {
        self.next_round(scene, log);
        self.play_rest_of_round(scene, dice, log, |fight, who, _| Ok(fight.first_enemy(scene, who)))
    }

    /// Plays on from any point of a round, with plain attacks on the enemies that `target` picks.
    pub fn play_rest_of_round<D: Dice>(
        &mut self,
        scene: &Scene,
        dice: &mut D,
        log: &mut Log,
        mut target: impl FnMut(&Self, FighterId, &mut D) -> Result<Option<FighterId>, DiceError>,
    ) -> Result<Option<Finish>, DiceError> {
        // While the two of the latest attack are up, the fight goes on, and nobody else need be looked at.
        let mut opponents: Option<(FighterId, FighterId)> = None;
        loop {
            match self.roll_on(scene, dice, log)? {
                Need::Choice { question, .. } => self.choose(scene, question.usual_answer(), log),
                Need::Turn(who) => {
                    let goes_on =
                        opponents.is_some_and(|(one, other)| self.is_up(scene, one) && self.is_up(scene, other));
                    if !goes_on && let Some(finish) = self.finish(scene) {
                        return Ok(Some(finish));
                    }
                    let ready = who.filter(|who| self.conditions[*who].attacks_left > 0);
                    match ready.zip(ready.map_or(Ok(None), |who| target(self, who, dice))?) {
                        Some((who, enemy)) => {
                            opponents = Some((who, enemy));
                            self.begin(scene, who, self.plain_action(scene, who, enemy), log);
                        }
                        None => self.end_turn(scene, log),
                    }
                }
                _ => return Ok(self.finish(scene)),
            }
        }
    }

    /// Plays a started fight to its finish, passing the log to `after_round` as each round ends.
    pub fn play_out(
        &mut self,
        scene: &Scene,
        dice: &mut impl Dice,
        log: &mut Log,
        mut after_round: impl FnMut(&mut Log),
    ) -> Result<Finish, DiceError> {
        let (mut lookahead, mut known_to_move_on) = (Lookahead::new(scene), Vec::new());
        loop {
            if self.conditions != known_to_move_on {
                if lookahead.is_stalemate(self, |_| Targeting::First) {
                    return Ok(Finish::Endless);
                }
                known_to_move_on.clone_from(&self.conditions);
            }
            if self.round.number >= MOST_ROUNDS {
                return Ok(Finish::TooLong);
            }
            let finish = self.play_round(scene, dice, log)?;
            after_round(log);
            if let Some(finish) = finish {
                return Ok(finish);
            }
        }
    }

    /// Whether, between rounds, no plain action can ever change anything that lasts.
    pub fn is_stalemate(&self, scene: &Scene) -> bool {
        Lookahead::new(scene).is_stalemate(self, |_| Targeting::First)
    }
}
