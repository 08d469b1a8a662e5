//! `triad odds`.

use anyhow::{Context, Result};
use serde_json::json;
use triad_rules::chance::Distribution;
use triad_rules::chart::{self, fraction_and_percent};
use triad_rules::fight::narration::{describe_check, describe_contestant};
use triad_rules::fight::{Action, Fight, FighterId, Log, Need, Purpose, Scene, odds};
use triad_rules::rules::DefenceRule;

use super::{action, attack, check, contest, roll};

use crate::options::SeedOption;
use crate::output::{BOLD, DIM, Output};
use crate::progress;

#[derive(clap::Subcommand)]
pub enum Args {
    /// The chance of each total
    Roll(Unrolled<roll::Notation>),
    /// The chance of success, and of each degree
    Check(Unrolled<check::Asked>),
    /// The chance to win, tie and lose
    Contest(Unrolled<contest::Asked>),
    /// The chance to hit, and of each amount of damage
    Attack(Unrolled<attack::Asked>),
}

/// Odds roll nothing, but take a seed so that `odds` can be put in front of any command that plays.
#[derive(clap::Args)]
pub struct Unrolled<T: clap::Args> {
    #[command(flatten)]
    asked: T,
    #[command(flatten)]
    _seed: SeedOption,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<()> {
        match self {
            Self::Roll(args) => of_roll(&args.asked, out),
            Self::Check(args) => of_check(&args.asked, out),
            Self::Contest(args) => of_contest(&args.asked, out),
            Self::Attack(args) => of_attack(&args.asked, out),
        }
    }
}

fn of_roll(notation: &roll::Notation, out: &mut Output) -> Result<()> {
    let expression = notation.parse()?;
    let odds = progress::of("Counting", || expression.odds())?;
    if out.is_json() {
        out.json(&odds);
        return Ok(());
    }
    out.grid(&chart::of_numbers(&format!("{expression}: mean {:.2}", odds.outcomes.mean()), &odds.outcomes));
    odds.notes.iter().for_each(|note| out.styled(DIM, note));
    Ok(())
}

fn of_check(asked: &check::Asked, out: &mut Output) -> Result<()> {
    let (scene, asked) = asked.load()?;
    let (rules, mut fight) = (&*scene.rules, action::ready_for(&scene, &asked)?);
    fight.begin(&scene, FighterId::FIRST, asked, &mut Log::off());
    let check = fight.next_check(&scene).context("there is nothing to roll")?;
    let (odds, working) = (check.odds(rules), describe_check(rules, &check));
    let success = odds.chance(|verdict| verdict.succeeds());
    // From the worst failure to the best success.
    let degrees = odds.map(|verdict| {
        let degree = verdict.degree(rules);
        let (rank, result) =
            if verdict.succeeds() { (degree as i8, "success") } else { (-1 - degree as i8, "failure") };
        (rank, format!("{degree} {result}"))
    });
    let degrees: Vec<_> = degrees.iter().map(|((_, label), chance)| (label.clone(), chance)).collect();
    let named: Distribution<String> = degrees.iter().cloned().collect();
    out.json(&json!({ "success": success, "degrees": named, "margin": odds.map(|it| it.margin), "working": working }));
    out.styled(BOLD, &format!("{} succeeds: {}", scene.fighters[0].name, fraction_and_percent(&success)));
    out.styled(DIM, &working);
    out.grid(&chart::of_rows("", degrees));
    Ok(())
}

fn of_contest(asked: &contest::Asked, out: &mut Output) -> Result<()> {
    let contest = asked.load()?;
    let ([first, tie, second], contest::Contest { scene, checks, .. }) = (contest.chances(), contest);
    out.json(&json!({ "success": first, "first": first, "tie": tie, "second": second }));
    for (fighter, check) in scene.fighters.iter().zip(&checks) {
        out.styled(DIM, &format!("{}: {}", fighter.name, describe_contestant(&scene.rules, check)));
    }
    let wins = |at: usize| format!("{} wins", scene.fighters[at].name);
    out.grid(&chart::of_rows("", vec![(wins(0), first), ("a tie".to_owned(), tie), (wins(1), second)]));
    Ok(())
}

fn of_attack(asked: &attack::Asked, out: &mut Output) -> Result<()> {
    let (scene, fight, attack) = asked.load()?;
    let odds = odds::of_action(&scene, &fight, FighterId::FIRST, &attack)?;
    let (hit, critical) = (odds.chance(|it| it.success), odds.chance(|it| it.critical));
    let damage = odds.map(|outcome| outcome.damage.0);
    out.json(&json!({ "damage": damage, "hit": hit, "critical": critical, "mean_damage": damage.mean() }));
    if out.is_json() {
        return Ok(());
    }
    let (attacker, target) = (&scene.fighters[0].name, &scene.fighters[1].name);
    out.styled(BOLD, &format!("{attacker} hits {target}: {}", fraction_and_percent(&hit)));
    workings(&scene, fight, attack).iter().for_each(|working| out.styled(DIM, working));
    out.text(&format!("A critical hit: {}", fraction_and_percent(&critical)));
    if damage.mean() > 0.0 {
        out.grid(&chart::of_numbers(&format!("Damage: mean {:.2}", damage.mean()), &damage));
    } else {
        out.text("It can deal no damage.");
    }
    Ok(())
}

/// The attack's working, and that of the defence against its weakest hit.
fn workings(scene: &Scene, mut fight: Fight, attack: Action) -> Vec<String> {
    let rules = &*scene.rules;
    fight.begin(scene, FighterId::FIRST, attack, &mut Log::off());
    let Some(check) = fight.next_check(scene) else { return Vec::new() };
    let mut workings = vec![format!("Attack: {}", describe_check(rules, &check))];
    let hits = rules.dice.throw().naturals().filter(|roll| check.judge(rules, *roll).succeeds());
    if let Some(weakest) = hits.min_by_key(|roll| check.judge(rules, *roll).plain_margin) {
        fight.roll(scene, weakest, &[], false, &mut Log::off());
    }
    if let (Need::Roll { purpose: Purpose::Defence, .. }, Some(defence)) = (fight.need(scene), fight.next_check(scene))
    {
        let label =
            if rules.combat.defence == DefenceRule::Match { "Defence against the weakest hit" } else { "Defence" };
        workings.push(format!("{label}: {}", describe_check(rules, &defence)));
    }
    workings
}
