//! What a fighter does on its turn.

use triad_rules::fight::narration::{Line, Tone};
use triad_rules::fight::{Action, Attack, Extras, FighterId, Stance, Style};
use triad_rules::quantity::{Energy, Health};
use triad_rules::rules::WeaponKind;
use triad_rules::words::Words;

use super::Does::{Deed, Plan};
use super::Verb;
use crate::act::Act;
use crate::command::Command;
use crate::reply::{Done, refuse, require};
use crate::state::Role::{Gm, Player};

type Planned = Done<(FighterId, Action)>;

pub(super) const VERBS: &[Verb] = &[
    Verb::new("attack", Player, Plan(|act, command| attack(act, command, Style::Strike)))
        .help(
            "[WHO=]TARGET [and TARGET] [with WEAPON] [MODIFIERS] [total] [energy N] [harder N]",
            "Attacks. The target defends by itself, unless it has chosen to be asked.",
            "attack Thug with Katana, vital, energy 10",
        )
        .also(&["hit", "strike"]),
    Verb::new("punch", Player, Plan(|act, it| attack_with(act, it, WeaponKind::Unarmed))).help("[WHO=]TARGET [MODIFIERS]", "Attacks unarmed.", "punch Thug"),
    Verb::new("shoot", Player, Plan(|act, it| attack_with(act, it, WeaponKind::Ranged)))
        .help("[WHO=]TARGET [MODIFIERS]", "Attacks with your first ranged weapon.", "shoot Thug cover 2")
        .also(&["fire"]),
    Verb::new("grapple", Player, Plan(|act, command| attack(act, command, Style::Grapple)))
        .help("[WHO=]TARGET", "Tries to get a hold, which does no damage.", "grapple Thug")
        .also(&["grab"]),
    Verb::new("strangle", Player, Plan(|act, command| attack(act, command, Style::Strangle)))
        .help("[TARGET]", "Hurts the fighter that you hold, with no attack roll.", "strangle")
        .also(&["crush", "choke"]),
    Verb::new("throw", Player, Plan(|act, command| attack(act, command, Style::Throw))).help(
        "[TARGET] [extra N]",
        "Throws the fighter that you hold. The GM may add damage for the scenery.",
        "throw Thug extra 5",
    ),
    Verb::new("escape", Player, Plan(escape)).help("[WHO] [energy N]", "Tries to break a hold.", "escape energy 10"),
    Verb::new("release", Player, Plan(release)).help("[WHO]", "Lets go of the fighter that you hold.", "release"),
    Verb::new("total", Player, Plan(total))
        .help(
            "[WHO=]attack|defense",
            "Gives up defending to attack more easily, or the other way round, until your next turn.",
            "total defense",
        )
        .also(&["stance"]),
    Verb::new("aim", Player, Plan(aim)).help(
        "[WHO | at TARGET]",
        "Spends the turn aiming. A defence roll spoils it.",
        "aim",
    ),
    Verb::new("hold", Player, Plan(|act, it| simply(act, it, Action::Wait)))
        .help("[WHO]", "Passes the turn on, and keeps your action. Take it at any time in the round, or when the turn comes back at its end.", "hold")
        .also(&["wait"]),
    Verb::new("move", Player, Plan(|act, it| simply(act, it, Action::Move))).help(
        "[WHO]",
        "Spends the turn moving.",
        "move",
    ),
    Verb::new("stand", Player, Plan(|act, it| simply(act, it, Action::StandUp))).help(
        "[WHO]",
        "Spends the turn getting up.",
        "stand",
    ),
    Verb::new("pickup", Player, Plan(|act, it| simply(act, it, Action::PickUp))).help(
        "[WHO]",
        "Spends the turn picking up a dropped weapon.",
        "pickup",
    ),
    Verb::new("do", Player, Deed(deed)).help("TEXT", "Spends the turn on anything else.", "do bars the door"),
    Verb::new("brace", Player, Plan(brace)).help(
        "[WHO=]HEALTH",
        "Buys Health with Energy. It takes damage first, and lapses at your next turn.",
        "brace 6",
    ),
    Verb::new("mind", Player, Plan(mind)).help("[WHO=]TARGET [energy N]", "Attacks a mind.", "mind Thug"),
    Verb::new("break", Player, Plan(break_contact)).help(
        "[WHO] [energy N]",
        "Tries to put an intruder out of your mind.",
        "break",
    ),
    Verb::new("accident", Gm, Plan(accident)).help(
        "NAME=RATING",
        "A fall, a crash or the like, which armour can soften.",
        "accident Aiko=20",
    ),
];

fn simply(act: &mut Act, command: &Command, action: Action) -> Planned {
    let actor = act.own_fighter(command.args)?;
    require!(act.acting_as.is_none_or(|id| id == actor), "a command is for one character");
    Ok((actor, action))
}

/// Aim helps the next attack on anyone (N15), so a target is only checked.
fn aim(act: &mut Act, command: &Command) -> Planned {
    let mut words = command.words();
    let is_at = words.keyword("at");
    let named = (!words.is_empty()).then(|| act.fighter(words.rest())).transpose()?;
    let actor = named.filter(|id| !is_at && act.acting_as.is_none() && act.controls(*id));
    Ok((actor.map_or_else(|| act.actor(), Ok)?, Action::Aim))
}

/// It may name either side of the hold.
fn release(act: &mut Act, command: &Command) -> Planned {
    let held = act.fighter(command.args).ok().filter(|id| act.table.condition(*id).holding.is_none());
    let holder = held.and_then(|id| act.table.condition(id).held_by).filter(|id| act.controls(*id));
    holder.map_or_else(|| simply(act, command, Action::Release), |holder| Ok((holder, Action::Release)))
}

fn attack_with(act: &mut Act, command: &Command, kind: WeaponKind) -> Planned {
    let (actor, mut action) = attack(act, command, Style::Strike)?;
    if let Action::Attack(Attack { weapon: weapon @ None, .. }) = &mut action {
        let first = act.table.character(actor).weapons.iter().find(|it| it.kind == kind);
        *weapon = Some(first.ok_or_else(|| format!("{} has no {kind} weapon", act.name(actor)))?.id);
    }
    Ok((actor, action))
}

fn attack(act: &mut Act, command: &Command, style: Style) -> Planned {
    read_attack(act, command, style).or_else(|why| {
        let args = spell_crowd_out(act, command).ok_or(why)?;
        read_attack(act, &Command { args: &args, ..command.clone() }, style)
    })
}

/// "Aiko=Thug 1 and Thug 2 vital", for "Aiko=Thugs vital".
pub(super) fn spell_crowd_out(act: &Act, command: &Command) -> Option<String> {
    let (actor, rest) = command.args.split_at(command.args.find('=').map_or(0, |at| at + 1));
    let (mut words, crowds) = (Words::new(rest), act.crowds());
    let ids = words.exactly(crowds.iter().map(|(name, ids)| (name, ids)))?;
    Some(format!("{actor}{}, {}", ids.iter().map(|id| act.name(*id)).collect::<Vec<_>>().join(" and "), words.rest()))
}

fn read_attack(act: &Act, command: &Command, style: Style) -> Planned {
    let held = || {
        let actor = act.actor().ok().filter(|_| matches!(style, Style::Strangle | Style::Throw))?;
        let held = act.table.condition(actor).holding.filter(|held| act.table.sees(act.reader, *held))?;
        act.next_fighter(&mut command.words()).is_err().then(|| (actor, held, command.words()))
    };
    let (actor, first, mut words) = held().map_or_else(|| act.actor_and_target(command.args), Ok)?;
    let targets = with_further_targets(act, first, &mut words);
    let mut attack = Attack::read(act.rules(), act.table.character(actor), &mut words)?;
    require!(attack.extra_damage == 0 || act.is_gm(), "extra damage is the GM's to add");
    attack.targets = targets.into();
    if style != Style::Strike {
        attack.style = style;
    }
    Ok((actor, attack.into()))
}

pub(super) fn with_further_targets(act: &Act, first: FighterId, words: &mut Words) -> Vec<FighterId> {
    let further = || {
        let mut ahead = *words;
        ahead.keyword("and");
        let target = ahead.exactly(act.visible())?;
        *words = ahead;
        Some(target)
    };
    std::iter::once(first).chain(std::iter::from_fn(further)).collect()
}

fn escape(act: &mut Act, command: &Command) -> Planned {
    let (actor, mut words) = act.actor_and(command.args)?;
    let Extras { easier, spend } = Extras::read(act.rules(), &mut words)?;
    act.tell_seen(actor, Tone::Action, format!("{} tries to break free.", act.name(actor)));
    Ok((actor, Action::Escape { easier, spend }))
}

fn break_contact(act: &mut Act, command: &Command) -> Planned {
    let (actor, mut words) = act.actor_and(command.args)?;
    let Extras { easier, spend } = Extras::read(act.rules(), &mut words)?;
    act.tell_seen(actor, Tone::Action, format!("{} fights the intruding mind.", act.name(actor)));
    Ok((actor, Action::BreakContact { easier, spend }))
}

fn mind(act: &mut Act, command: &Command) -> Planned {
    let mut words = command.words();
    words.keyword("attack");
    let (actor, target, mut words) = act.actor_and_target(words.rest())?;
    let Extras { easier, spend } = Extras::read(act.rules(), &mut words)?;
    act.tell(|table, reader| {
        let seen = |id: FighterId| table.sees(reader, id).then(|| table.seat(id).name.as_str());
        let (attacker, target) = (seen(actor), seen(target));
        let text = format!(
            "{} attacks the mind of {}.",
            attacker.unwrap_or("Someone unseen"),
            target.unwrap_or("someone unseen")
        );
        attacker.or(target).map(|_| Line::new(Tone::Action, text))
    });
    Ok((actor, Action::MindAttack { target, easier, spend }))
}

fn total(act: &mut Act, command: &Command) -> Planned {
    let (actor, mut words) = act.actor_and(command.args)?;
    let stances = [("attack".into(), Stance::TotalAttack), ("defense".into(), Stance::TotalDefense)];
    words.keyword("total");
    let stance = words.need("stance", stances.iter().map(|(name, stance)| (name, *stance)))?;
    words.finish()?;
    Ok((actor, Action::Stance(stance)))
}

fn brace(act: &mut Act, command: &Command) -> Planned {
    let (actor, mut words) = act.actor_and(command.args)?;
    let health = words.number_after("brace")?;
    words.finish()?;
    require!(health > 0, "that buys nothing");
    let extras = Extras::read(act.rules(), &mut Words::new(&format!("health {health}")))?;
    Ok((actor, Action::Brace(extras.spend)))
}

fn accident(act: &mut Act, command: &Command) -> Planned {
    let (victim, mut words) = act.actor_and(command.args)?;
    let Some(rating) = words.number()? else { refuse!("give its damage rating, as in `accident NAME=20`") };
    words.finish()?;
    let text = format!("{} has an accident.", act.name(victim));
    act.tell_seen(victim, Tone::Action, text);
    Ok((victim, Action::Accident { rating: Health(rating) }))
}

fn deed(act: &mut Act, command: &Command) -> Done {
    require!(!command.args.is_empty(), "say what is done, as in `do bars the door`");
    let actor = act.actor()?;
    act.tell_seen(actor, Tone::Action, format!("{} takes an action: {}", act.name(actor), command.args));
    act.perform(actor, Action::Deed { energy: Energy::ZERO })
}
