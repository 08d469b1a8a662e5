//! The command language. Each topic's file lists its verbs, with their help, above the code that carries them out.

mod actions;
mod answers;
mod approval;
mod catalogue;
mod checks;
mod companions;
mod contests;
pub(crate) mod effects;
mod foresight;
mod gear;
mod health;
mod help;
mod initiative;
pub(crate) mod ledger;
mod library;
pub(crate) mod members;
mod powers;
mod record;
mod roster;
mod setting;
pub(crate) mod sheets;
mod staging;
mod talk;
mod tracker;
mod undo;

use triad_rules::fight::{Action, FighterId, Need};
use triad_rules::name::{Name, key_of, list, nearest, pick, suggest};
use triad_rules::text::printable;

use crate::act::Act;
use crate::command::{Command, LONGEST_COMMAND};
use crate::entry::Kind;
use crate::reply::{Done, refuse, require};
use crate::state::{Role, Secrecy};

const TOPICS: [(&str, &[&[Verb]]); 8] = [
    ("Looking", &[help::VERBS, catalogue::VERBS, foresight::VERBS]),
    ("Rolling", &[checks::VERBS, contests::VERBS]),
    ("Fighting", &[actions::VERBS, answers::VERBS, powers::VERBS, companions::VERBS]),
    ("The tracker", &[tracker::VERBS, initiative::VERBS, staging::VERBS, effects::VERBS, health::VERBS]),
    ("Characters", &[roster::VERBS, library::VERBS, sheets::VERBS, approval::VERBS, ledger::VERBS, gear::VERBS]),
    ("Talking", &[talk::VERBS]),
    ("The log", &[record::VERBS, undo::VERBS]),
    ("The table", &[setting::VERBS, members::VERBS]),
];

/// Two words that stand for another command than the first of them does.
const PHRASES: [(&str, &str, &str); 6] = [
    ("end", "turn", "next"),
    ("break", "free", "escape"),
    ("get", "up", "stand"),
    ("stand", "up", "stand"),
    ("pick", "up", "pickup"),
    ("let", "go", "release"),
];

type Handler = fn(&mut Act, &Command) -> Done;
type Planner = fn(&mut Act, &Command) -> Done<(FighterId, Action)>;

#[derive(Clone, Copy)]
enum Does {
    /// Looks, or changes something that undo skips.
    Plain(Handler),
    Post(Handler),
    Deed(Handler),
    /// A deed that may take real dice.
    Roll(Handler),
    /// Names an action for the engine, which `odds` can weigh in place of taking it.
    Plan(Planner),
}

pub(crate) struct Verb {
    pub name: &'static str,
    pub least_role: Role,
    aliases: &'static [&'static str],
    switches: &'static [&'static str],
    does: Does,
    usage: &'static str,
    about: &'static str,
    example: &'static str,
}

impl Verb {
    const fn new(name: &'static str, least_role: Role, does: Does) -> Self {
        Self { name, least_role, aliases: &[], switches: &[], does, usage: "", about: "", example: "" }
    }

    const fn help(self, usage: &'static str, about: &'static str, example: &'static str) -> Self {
        Self { usage, about, example, ..self }
    }

    const fn also(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    const fn switches(self, switches: &'static [&'static str]) -> Self {
        Self { switches, ..self }
    }

    pub fn all_switches(&self) -> impl Iterator<Item = &'static str> + use<> {
        let can_be_forced = !matches!(self.does, Does::Plain(_) | Does::Post(_));
        self.switches.iter().copied().chain(can_be_forced.then_some("force"))
    }

    pub fn takes_a_command(&self) -> bool {
        matches!(self.name, "as" | "odds" | "help")
    }
}

pub(crate) fn all() -> impl Iterator<Item = &'static Verb> + Clone {
    TOPICS.iter().flat_map(|(_, files)| files.iter()).flat_map(|verbs| verbs.iter())
}

/// A verb by any of its names, or by a start that only one of this role's has.
pub(crate) fn find(typed: &str, role: Role) -> Done<&'static Verb> {
    let key = typed.to_lowercase();
    if let Some(verb) = all().find(|verb| verb.name == key || verb.aliases.contains(&key.as_str())) {
        let who = if verb.least_role == Role::Gm { "the GM" } else { "players" };
        require!(verb.least_role <= role, "`{}` is for {who}", verb.name);
        return Ok(verb);
    }
    let allowed = || all().filter(|verb| verb.least_role <= role);
    match allowed().filter(|verb| !key.is_empty() && verb.name.starts_with(&key)).collect::<Vec<_>>().as_slice() {
        [verb] => Ok(verb),
        [] => match nearest(typed, allowed().map(|verb| verb.name)) {
            Some(meant) => refuse!("there is no command `{typed}`; did you mean `{meant}`?"),
            None => refuse!("there is no command `{typed}`; `help` lists them"),
        },
        several => refuse!("`{typed}` could be {}", list(several.iter().map(|verb| verb.name), "or")),
    }
}

pub(crate) fn run(act: &mut Act, line: &str) -> Done {
    require!(line.chars().count() <= LONGEST_COMMAND, "a command is over the limit of {LONGEST_COMMAND} characters");
    act.typed = printable(line).trim().to_owned();
    run_part(act, &act.typed.clone())
}

/// Reads a command's verb and switches.
fn look_up<'a>(act: &mut Act, line: &'a str) -> Done<Option<(&'static Verb, Command<'a>)>> {
    let Some(mut command) = Command::parse(line) else { return Ok(None) };
    for (first, second, meant) in PHRASES {
        let mut words = command.words();
        if command.verb.eq_ignore_ascii_case(first) && words.keyword(second) {
            (command.verb, command.args) = (meant, words.rest());
        }
    }
    let verb = find(command.verb, act.table.role_of(act.who))?;
    for typed in &mut command.switches {
        let switches: Vec<Name> = verb.all_switches().map(Name::new).collect();
        let Some(at) = pick(&Name::new(typed), &switches) else {
            let fix = suggest(typed, &switches).map_or(String::new(), |fix| format!("; {fix}"));
            refuse!("`{}` has no switch /{typed}{fix}", verb.name);
        };
        *typed = key_of(switches[at].as_str());
    }
    act.is_forced = command.has("force");
    require!(!act.is_forced || act.is_gm(), "only the GM can force a command");
    Ok(Some((verb, command)))
}

fn run_part(act: &mut Act, line: &str) -> Done {
    let Some((verb, mut command)) = look_up(act, line)? else { return Ok(()) };
    // Text that is pasted may have other spaces. People's own words keep theirs.
    let is_odd_space = |c: char| c.is_whitespace() && c != ' ';
    if line.contains(is_odd_space) && !matches!(verb.does, Does::Post(_)) && !matches!(verb.name, "as" | "note") {
        return run_part(act, &line.replace(is_odd_space, " "));
    }
    if let Does::Roll(_) | Does::Plan(_) = verb.does {
        prepare_to_roll(act, verb, &mut command)?;
    }
    let finish = act.table.fight().finish(act.table.scene()).filter(|_| act.table.fight().round.is_on());
    let deed = Kind::Deed { command: act.typed.clone(), rolled: false, below: None };
    match verb.does {
        Does::Plain(handler) => return handler(act, &command),
        Does::Post(handler) => {
            act.kind = Kind::Post;
            return handler(act, &command);
        }
        Does::Deed(handler) | Does::Roll(handler) => {
            act.kind = deed;
            handler(act, &command)?;
        }
        Does::Plan(planner) => {
            act.kind = deed;
            let (actor, action) = planner(act, &command)?;
            take(act, actor, action)?;
        }
    }
    act.point_out_finish(finish);
    Ok(())
}

fn prepare_to_roll(act: &mut Act, verb: &Verb, command: &mut Command) -> Done {
    act.secrecy = match (command.has("blind"), command.has("gm")) {
        (true, _) => Secrecy::Blind,
        (_, true) => Secrecy::ToGm,
        _ => Secrecy::Public,
    };
    let Some(faces) = command.take_dice()? else { return Ok(()) };
    require!(act.is_gm() || act.table.state.members[&act.who].trusted, "real dice need the GM's leave");
    let sides = act.rules().dice.sides;
    // Notation names its own dice.
    if let Some(face) = faces.iter().find(|face| !(1..=sides).contains(*face)).filter(|_| verb.name != "roll") {
        refuse!("a d{sides} cannot show {face}");
    }
    act.faces = faces;
    Ok(())
}

fn take(act: &mut Act, actor: FighterId, action: Action) -> Done {
    let passes_turn = action == Action::Wait;
    act.perform(actor, action)?;
    if passes_turn && act.table.fight().need(act.table.scene()) == Need::Turn(Some(actor)) {
        let (fight, scene, log) = act.engine();
        fight.postpone_turn(scene, log);
    }
    act.play_on()
}
