//! The rules that the table plays.

use triad_rules::fight::narration::Tone;
use triad_rules::name::{Name, count};
use triad_rules::rules::Rules;
use triad_rules::sheet::Character;
use triad_rules::text::Grid;

use super::Does::Deed;
use super::Verb;
use crate::act::Act;
use crate::cast;
use crate::command::Command;
use crate::reply::{Done, refuse, require};
use crate::rulebook::Rulebook;
use crate::state::Role::{Gm, Spectator};
use crate::state::Untrained;

pub(super) const VERBS: &[Verb] = &[
    Verb::new("rules", Spectator, Deed(rules))
        .help(
            "[RULES|+OVERLAY|-OVERLAY]",
            "Names the table's rules. For the GM, shows whom other rules would affect; /apply then changes to them.",
            "rules/apply besm2+shock",
        )
        .switches(&["apply"]),
    Verb::new("untrained", Gm, Deed(untrained)).help(
        "free|forbidden|N harder",
        "Sets what it costs to try a skill with no level of it.",
        "untrained 2 harder",
    ),
];

fn rules(act: &mut Act, command: &Command) -> Done {
    if command.args.is_empty() {
        let name = act.rules().name.clone();
        act.answer(Tone::Plain, format!("The table plays {name}."));
        act.attach(serde_json::json!({ "rules": name }));
        return Ok(());
    }
    require!(act.is_gm(), "only the GM can change the rules");
    let loaded = Rules::load(&Name::new(&in_full(act.rules(), command.args)?), act.files)?;
    loaded.warnings.iter().for_each(|warning| act.answer(Tone::Aside, warning.to_string()));
    let rulebook = Rulebook::of(&loaded)?;
    let (rows, unplayable) = effects_of(act, rulebook.rules());
    let summary = format!("{} affects {}.", loaded.name, count(rows.len(), "sheet"));
    act.reply.grids.extend((!rows.is_empty()).then(|| Grid::new("", rows)));
    if !command.has("apply") && act.table.has_characters() {
        act.answer(Tone::Plain, format!("{summary} `rules/apply {}` changes to it.", command.args));
        return Ok(());
    }
    if let Some(reason) = unplayable {
        refuse!("{reason}; mend or remove that sheet first");
    }
    act.require_no_question()?;
    if rulebook == act.table.state.rulebook && act.table.state.settings.rules_chosen {
        act.answer(Tone::Plain, format!("The table plays {} already.", loaded.name));
        return Ok(());
    }
    (act.table.state.rulebook, act.table.state.settings.rules_chosen) = (rulebook, true);
    act.tell_all(Tone::Heading, format!("The table now plays {}.", loaded.name));
    act.recast()
}

/// "+shock" adds an overlay to the rules that are played, and "-shock" takes it away.
fn in_full(played: &Rules, typed: &str) -> Done<String> {
    let Some(unwanted) = typed.strip_prefix('-') else {
        return Ok(if typed.starts_with('+') { format!("{}{typed}", played.name) } else { typed.to_owned() });
    };
    let (gone, kept): (Vec<_>, Vec<_>) = played.name.split('+').partition(|part| Name::new(part).is(unwanted));
    require!(!gone.is_empty(), "the table plays {}, which has no `{unwanted}`", played.name);
    Ok(kept.join("+"))
}

/// A row for each character that other rules would change, and why one could not be played under them.
fn effects_of(act: &Act, rules: &Rules) -> (Vec<[String; 2]>, Option<String>) {
    let (mut rows, mut unplayable) = (Vec::new(), None);
    let everyone: Vec<_> = act.table.state.papers.iter().collect();
    // Members of a numbered group sit side by side, and share one sheet.
    for group in everyone.chunk_by(|(_, one), (_, other)| one == other) {
        let (name, papers) = (act.name(*group[0].0), group[0].1);
        let build = |rules| cast::build(rules, &name, papers.played(), papers, Vec::new());
        let changes = match (build(act.rules()), build(rules)) {
            (Ok(before), Ok(after)) => changes(&before, &after).join("; "),
            (Err(mistakes), _) | (_, Err(mistakes)) => {
                unplayable = Some(format!("{name} could not be played: {mistakes}"));
                format!("could not be played: {mistakes}")
            }
        };
        rows.extend(group.iter().filter(|_| !changes.is_empty()).map(|(id, _)| [act.name(**id), changes.clone()]));
    }
    (rows, unplayable)
}

fn changes(before: &Character, after: &Character) -> Vec<String> {
    let shown = after.derived.iter().filter(|(_, value)| value.is_shown);
    let values = shown.filter_map(|(name, value)| {
        let (old, new) = (before.value(name)?, value.working.total());
        (old != new).then(|| format!("{} {old} to {new}", value.label))
    });
    let broken = after.problems.iter().filter(|new| !before.problems.iter().any(|old| old.message == new.message));
    let mended = (after.is_legal() && !before.is_legal()).then(|| "becomes legal".to_owned());
    values.chain(broken.map(|problem| problem.message.clone())).chain(mended).collect()
}

fn untrained(act: &mut Act, command: &Command) -> Done {
    let mut words = command.words();
    let (setting, text) = if words.keyword("free") {
        (Untrained::Free, "may be tried at no penalty".to_owned())
    } else if words.keyword("forbidden") || words.keyword("forbid") {
        (Untrained::Forbidden, "may not be tried".to_owned())
    } else {
        words.keyword("harder");
        let Some(by) = words.number()? else { refuse!("choose `free`, `forbidden` or a penalty such as `2 harder`") };
        words.keyword("harder");
        (Untrained::Harder(by), format!("are {by} harder"))
    };
    words.finish()?;
    act.table.state.settings.untrained = setting;
    act.tell_all(Tone::Plain, format!("Untrained skills {text}."));
    Ok(())
}
