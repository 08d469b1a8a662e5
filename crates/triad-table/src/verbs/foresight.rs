//! Odds and advice, from only what the asker knows.

use std::sync::Arc;

use serde_json::json;
use triad_rules::chart::fraction_and_percent;
use triad_rules::dice::Expression;
use triad_rules::fight::narration::{Line, Tone, describe_check};
use triad_rules::fight::{Action, Answer, Condition, Fight, FighterId, Log, Rerolls, Scene};
use triad_rules::quantity::{Energy, Health};
use triad_rules::sheet::Character;

use super::Does::{Plain, Plan};
use super::{Verb, answers, checks, contests, help, look_up};
use crate::act::Act;
use crate::command::Command;
use crate::reply::{Done, Job, refuse, require};
use crate::state::Role::{Gm, Player};
use crate::wager::Wager;

const SECRET_NUMBERS: &str = "those odds depend on numbers that you do not know";

pub(super) const VERBS: &[Verb] = &[
    Verb::new("odds", Player, Plain(odds_of)).help(
        "COMMAND",
        "Gives the exact odds of a roll, check, attack or defence as things stand, and rolls nothing.",
        "odds attack Thug vital",
    ),
    Verb::new("advise", Player, Plain(advise)).help(
        "[[WHO=]FOE] [energy N]",
        "Ranks what you can do now by your chance to beat one foe, spending up to N Energy a roll.",
        "advise Thug energy 10",
    ),
    Verb::new("duel", Player, Plain(duel)).help(
        "[WHO=]FOE",
        "Gives each side's chance in a duel of plain attacks, with both starting unhurt.",
        "duel Aiko=Thug",
    ),
    Verb::new("simulate", Gm, Plain(simulate)).help(
        "[FIGHTS] [first|weakest|random]",
        "Plays the fight out many times from where it stands, and says who wins.",
        "simulate 20000 weakest",
    ),
];

/// The fight as the asker knows it. In place of each fighter whose numbers are secret stands a twin of `actor`.
fn as_known(act: &Act, actor: FighterId, are_helpless: bool) -> (Scene, Fight) {
    let (mut scene, mut fight) = (act.table.scene().clone(), act.table.fight().clone());
    let mut plain_twin = None;
    for (id, _) in act.table.seats().filter(|(id, _)| !act.table.knows(act.reader, *id)) {
        let Condition { stance, prone, stunned, holding, held_by, aboard, driver, .. } = fight.conditions[id];
        let condition = Condition { stance, prone, stunned, holding, held_by, aboard, driver, ..Condition::default() };
        let build = &act.table.character(id).build;
        let make_twin = || {
            let mut twin = Character { build: build.clone(), ..act.table.character(actor).clone() };
            if are_helpless {
                strip_protection(&mut twin);
            }
            Arc::new(twin)
        };
        scene.fighters[id].character =
            if build.is_some() { make_twin() } else { Arc::clone(plain_twin.get_or_insert_with(make_twin)) };
        fight.conditions[id] =
            if are_helpless { Condition { defenceless: true, driver: None, ..condition } } else { condition };
    }
    scene.fighters.iter_mut().for_each(|fighter| fighter.asks = false);
    for fighter in scene.fighters.iter_mut().filter(|fighter| fighter.rerolls != Rerolls::OnFailure) {
        fighter.rerolls = Rerolls::Never;
    }
    (scene, fight)
}

fn strip_protection(twin: &mut Character) {
    let prowess = &mut twin.prowess;
    (prowess.armour, prowess.force_field, prowess.shield) = (Health::ZERO, Health::ZERO, Health::ZERO);
    (prowess.damage_resisted, prowess.rerolls) = (Default::default(), 0);
}

fn odds_of(act: &mut Act, command: &Command) -> Done {
    if command.args.starts_with(|c: char| c.is_ascii_digit()) || command.args.parse::<Expression>().is_ok() {
        return odds_of_dice(act, command.args);
    }
    let Some((verb, asked)) = look_up(act, command.args)? else { refuse!("odds of what? Try `odds attack NAME`") };
    let planner = match verb.does {
        Plan(planner) => planner,
        _ if verb.name == "contest" => contests::plan,
        _ if verb.name == "roll" && checks::is_check(asked.args) => {
            return odds_of(act, &Command { args: &format!("check {}", asked.args), ..asked });
        }
        _ if verb.name == "roll" => return odds_of_dice(act, asked.args),
        _ if verb.name == "defend" => return odds_of_defence(act, &asked),
        _ if verb.name == "as" => {
            let args = help::take_actor(act, &asked)?;
            return odds_of(act, &Command { args, ..asked });
        }
        _ => refuse!("`{}` has no odds", verb.name),
    };
    let (actor, action) = act.rehearse(|act| planner(act, &asked))?;
    if let Some(refusal) = act.table.refusal(actor, &action) {
        require!(refusal.can_be_forced, "{refusal}");
        act.answer(Tone::Aside, format!("Not allowed now: {refusal}."));
        act.reply.forbidden = Some(refusal);
    }
    odds_of_action(act, actor, action)
}

fn odds_of_dice(act: &mut Act, notation: &str) -> Done {
    let expression: Expression = notation.parse()?;
    act.reply.job = Some(Job::Dice(expression).into());
    Ok(())
}

fn odds_of_action(act: &mut Act, actor: FighterId, action: Action) -> Done {
    let is_secret = |id: &FighterId| !act.table.knows(act.reader, *id);
    let (rival, deed) = match &action {
        Action::Attack(_) => (None, "hits"),
        Action::Check { .. } => (None, "succeeds"),
        Action::Accident { .. } => (None, "is hurt"),
        Action::Contest { rival, .. } => (Some(*rival), "wins"),
        Action::MindAttack { target, .. } => (Some(*target), "breaks in"),
        Action::Escape { .. } => (act.table.condition(actor).held_by, "breaks free"),
        Action::BreakContact { .. } => (act.table.condition(actor).intruder, "breaks the contact"),
        _ => refuse!("that rolls nothing"),
    };
    require!(!rival.as_ref().is_some_and(is_secret), "{SECRET_NUMBERS}");
    let is_guarded =
        |id: &&FighterId| is_secret(id) || act.table.condition(**id).driver.as_ref().is_some_and(is_secret);
    let targets = if let Action::Attack(attack) = &action { attack.targets.as_slice() } else { &[] };
    let concealed: Vec<String> = targets.iter().filter(is_guarded).map(|id| act.name(*id)).collect();

    let (scene, fight) = as_known(act, actor, true);
    let wager = Wager { scene, fight, actor, action, deed, concealed };
    if wager.is_slow() {
        act.reply.job = Some(Job::Action(wager).into());
        return Ok(());
    }
    wager.weigh(&mut act.reply)
}

/// The chance of the defence that the asker is being asked for.
fn odds_of_defence(act: &mut Act, command: &Command) -> Done {
    let (who, defence) = answers::read_defence(act, command)?;
    let (scene, mut fight) = (act.table.scene(), act.table.fight().clone());
    fight.choose(scene, Answer::Defend(defence), &mut Log::off());
    let check = fight.next_check(scene).ok_or("that rolls nothing")?;
    let mut terms = check.score.terms().iter().chain(check.difficulty.terms());
    require!(terms.all(|term| term.reveals.is_none_or(|id| act.table.knows(act.reader, id))), "{SECRET_NUMBERS}");
    let (success, working) = (check.chance(&scene.rules), describe_check(&scene.rules, &check));
    let headline = format!("{} defends: {}", act.name(who), fraction_and_percent(&success));
    act.reply.answer.push(Line::new(Tone::Action, headline).with(&working));
    act.attach(json!({ "success": success, "percent": success.percent(), "working": working }));
    Ok(())
}

fn advise(act: &mut Act, command: &Command) -> Done {
    act.require_no_question()?;
    let (who, foe, mut words) = if command.words().is_empty() || command.words().keyword("energy") {
        let (who, table) = (act.actor()?, &act.table);
        let looks_up = |id| table.fight().is_up(table.scene(), id) && !table.character(id).is_vehicle();
        let foe =
            act.visible().map(|(_, id)| id).find(|id| table.seat(*id).side != table.seat(who).side && looks_up(*id));
        (who, foe.ok_or("name a foe, as in `advise Thug`")?, command.words())
    } else {
        act.actor_and_target(command.args)?
    };
    let most_energy = Energy(if words.keyword("energy") { words.number_after("energy")? } else { 0 });
    words.finish()?;
    require!(act.table.fight().is_up(act.table.scene(), foe), "{} is down", act.name(foe));
    if !act.table.knows(act.reader, foe) {
        let (foe, who) = (act.name(foe), act.name(who));
        act.answer(Tone::Aside, format!("You do not know {foe}'s numbers, so this takes them to be {who}'s, unhurt."));
    }
    let (scene, fight) = as_known(act, who, false);
    act.reply.job = Some(Job::Advise { scene, fight, who, foe, most_energy }.into());
    Ok(())
}

fn duel(act: &mut Act, command: &Command) -> Done {
    let (who, foe, words) = act.actor_and_target(command.args)?;
    words.finish()?;
    require!(act.table.knows(act.reader, foe), "{SECRET_NUMBERS}");
    let [first, second] = [who, foe].map(|id| Character { name: act.name(id), ..act.table.character(id).clone() });
    act.reply.job = Some(Job::Duel(Scene::duel(act.table.rules().clone(), first, second)).into());
    Ok(())
}

fn simulate(act: &mut Act, command: &Command) -> Done {
    act.require_no_question()?;
    let mut words = command.words();
    let fights = words.number()?.map(i64::unsigned_abs);
    let targeting = words.word().map(str::parse).transpose()?.unwrap_or_default();
    words.finish()?;
    let (scene, mut fight) = as_known(act, FighterId::FIRST, false);
    if !fight.round.is_on() {
        fight.start(&scene, super::tracker::ready_to_join(&act.table));
    }
    let sides = act.table.cast.sides.iter().map(ToString::to_string).collect();
    act.reply.job = Some(Job::Simulate { scene, fight, sides, fights, targeting }.into());
    Ok(())
}
