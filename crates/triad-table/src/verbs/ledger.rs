//! Points awarded and spent after creation (N1).

use triad_rules::document::Expr;
use triad_rules::fight::FighterId;
use triad_rules::fight::narration::Tone;
use triad_rules::name::Name;
use triad_rules::quantity::Points;
use triad_rules::rules::{Pool, Rules};
use triad_rules::sheet::{Character, edit};
use triad_rules::text::Grid;
use triad_rules::words::Words;

use super::Does::{Deed, Plain};
use super::{Verb, approval, sheets};
use crate::act::Act;
use crate::cast;
use crate::command::Command;
use crate::reply::{Done, refuse, require};
use crate::state::LedgerLine;
use crate::state::Role::{Gm, Player};

pub(super) const VERBS: &[Verb] = &[
    Verb::new("award", Gm, Deed(award)).help(
        "[NAMES=]N [POOL] [for REASON]",
        "Awards the party, or those named, Character Points, or points of another pool.",
        "award party=2 skill for the harbour job",
    ),
    Verb::new("buy", Player, Deed(buy))
        .help(
            "[NAME/]STAT|ATTRIBUTE|SKILL[=LEVEL]",
            "Spends points on one more level, or on a specialisation such as `Driving (Boat)`. A player's purchase goes to the GM for approval.",
            "buy body",
        )
        .also(&["spend"]),
    Verb::new("ledger", Player, Plain(ledger)).help("[NAME]", "Lists the points awarded and spent.", "ledger Aiko"),
];

fn award(act: &mut Act, command: &Command) -> Done {
    let ((names, typed), table) = (act.names_and_rest(command.args), &act.table);
    let party = || {
        table.seats().filter(|(id, seat)| !seat.is_npc && table.is_approved(*id) && !table.character(*id).is_vehicle())
    };
    let mut ids = if names.is_empty() { party().map(|(id, _)| id).collect() } else { act.fighters(names)? };
    require!(!ids.is_empty(), "nobody is in the party");
    let mut words = Words::new(typed);
    let Some(points) = words.signed()?.map_or_else(|| words.number(), |signed| Ok(Some(signed)))?.map(Points) else {
        refuse!("say how many points, as in `award Aiko=2 for the harbour job`");
    };
    let pool =
        words.exactly(act.rules().points.keys().map(|pool| (pool, pool.clone()))).unwrap_or(Pool::CHARACTER.into());
    _ = ["points", "point", "xp", "cp"].iter().any(|word| words.keyword(word));
    require!(words.is_empty() || words.keyword("for"), "`{}` is not a pool; put `for` before a reason", words.rest());
    sheets::papers(act, ids[0])?;
    ids.retain(|id| act.table.state.papers.contains_key(id));
    let (date, note) = (act.now.date(), words.rest().to_owned());
    let reason = if note.is_empty() { String::new() } else { format!(" for {note}") };
    for id in ids {
        act.papers_mut(id).ledger.push(LedgerLine {
            date,
            pool: pool.clone(),
            points,
            budget: points,
            note: note.clone(),
        });
        let what = triad_rules::name::count(points, &format!("{} Point", pool.title_case()));
        act.tell_numbers(id, format!("{} is awarded {what}{reason}.", act.name(id)));
    }
    Ok(())
}

/// What raising stats costs now, over what the same steps cost at creation.
fn surcharge(rules: &Rules, before: &Character, after: &Character) -> Done<Points> {
    let Some(step_later) = &rules.creation.stat_step_later else { return Ok(Points::ZERO) };
    let at = |formula: &Expr, level: i64| {
        formula.value(&|name| if Name::new(name).is("level") { Some(level) } else { rules.constant(&name.into()) })
    };
    let mut extra = 0;
    for (name, _) in rules.stats.iter().filter(|(name, stat)| stat.pool.is_none() && rules.whole_of(name).is_none()) {
        let level = |character: &Character| character.traits.get(name).map_or(0, |stat| stat.bought);
        for step in level(before) + 1..=level(after) {
            extra += at(step_later, step)?
                - (at(&rules.creation.stat_cost, step)? - at(&rules.creation.stat_cost, step - 1)?);
        }
    }
    Ok(Points(extra))
}

/// What a draft would come to once it is paid for, and the ledger's lines for it. Creation is not on the ledger.
pub(crate) fn price(act: &Act, id: FighterId, draft: &str) -> Done<(Character, Vec<LedgerLine>)> {
    let (mut papers, after) = (sheets::papers(act, id)?.clone(), sheets::build(act, id, draft)?);
    let Some(approved) = papers.approved.clone() else { return Ok((after, Vec::new())) };
    let before = sheets::build(act, id, &approved)?;
    let mut lines = Vec::new();
    for (pool, spending) in &after.points {
        let extra = if pool.is(Pool::CHARACTER) { surcharge(act.rules(), &before, &after)? } else { Points::ZERO };
        let cost = Points(spending.spent.total() - before.points.get(pool).map_or(0, |it| it.spent.total())) + extra;
        if cost != Points::ZERO {
            let note = gains(&before, &after, pool).join(", ");
            lines.push(LedgerLine { date: act.now.date(), pool: pool.clone(), points: -cost, budget: -extra, note });
        }
    }
    papers.ledger.extend(lines.iter().cloned());
    Ok((cast::build(act.rules(), &act.name(id), draft, &papers, Vec::new())?, lines))
}

fn levels(character: &Character, is_skills: bool) -> Vec<(String, i64)> {
    if is_skills {
        return character.skills.iter().map(|skill| (skill.name.to_string(), skill.level.0)).collect();
    }
    let features = character.attributes.iter().chain(&character.defects).map(|it| (it.name.to_string(), it.level.0));
    character.traits.values().map(|stat| (stat.label.clone(), stat.bought)).chain(features).collect()
}

/// "Body 6 to 7", for each level that changed, and each new specialisation.
fn gains(before: &Character, after: &Character, pool: &Name) -> Vec<String> {
    let [old, new] = [before, after].map(|character| levels(character, pool.is(Pool::SKILL)));
    let level = |levels: &[(String, i64)], name: &str| levels.iter().find(|it| it.0 == name).map_or(0, |it| it.1);
    let names = new.iter().chain(old.iter().filter(|(name, _)| level(&new, name) == 0)).map(|(name, _)| name);
    let changed = names.filter(|name| level(&old, name) != level(&new, name));
    let raised = changed.map(|name| format!("{name} {} to {}", level(&old, name), level(&new, name)));
    let [old_specs, specs] = [before, after].map(|character| {
        let skills = character.skills.iter().filter(|_| pool.is(Pool::SKILL));
        skills.flat_map(|it| it.specs.iter().map(|spec| format!("{} ({spec})", it.name))).collect::<Vec<_>>()
    });
    raised.chain(specs.into_iter().filter(|spec| !old_specs.contains(spec))).collect()
}

fn buy(act: &mut Act, command: &Command) -> Done {
    let (id, typed) = sheets::own_field(act, command.args)?;
    let purchases = sheets::assignments(typed);
    let [(field, level)] = purchases[..] else { refuse!("buy one thing at a time") };
    let (rules, papers) = (act.table.rules().clone(), sheets::papers(act, id)?.clone());
    let text = if act.is_gm() { papers.played() } else { papers.latest() };
    let sheet = cast::parse("the sheet", text)?;
    let path = edit::locate(&sheet, &rules, field)?;
    let [section, name, ..] = path.as_slice() else { refuse!("`{field}` is not bought with points") };
    require!(
        ["stats", "attributes", "skills", "defects"].iter().any(|it| Name::new(section).is(it)),
        "`{field}` is not bought with points"
    );
    let now = sheets::build(act, id, text)?;
    let (is_skill, written) = (Name::new(section).is("skills"), Name::new(name));
    let bought = if is_skill { written.split_subject().0 } else { written.clone() };
    let held = levels(&now, is_skill).into_iter().find(|(other, _)| bought.is(other)).map(|(_, level)| level);
    // "Driving (Boat)" buys a specialisation, for one who can drive already.
    let is_specialising = is_skill && !sheet.skills.contains_key(&written);
    let next = held.map_or(1, |level| level + i64::from(!is_specialising));
    let level = level.map_or(next.to_string(), str::to_owned);
    let change = |text: &str| sheets::assigned(&rules, text, field, &level);
    if papers.approved.is_none() {
        return sheets::revise(act, id, &format!("{name} = {level}"), change);
    }

    let ((before, _), (after, costs)) = (price(act, id, text)?, price(act, id, &change(text)?)?);
    let shortfall = after.points.iter().find_map(|(pool, after)| {
        let unspent = before.points.get(pool).map(|it| it.budget.total() - it.spent.total())?;
        let cost = unspent - (after.budget.total() - after.spent.total());
        let price = triad_rules::name::count(cost, &format!("{} Point", pool.title_case()));
        (cost > unspent.max(0)).then(|| format!("that costs {price}, and {} has {unspent} to spend", act.name(id)))
    });
    let is_new = |problem: &&triad_rules::diagnostic::Diagnostic| {
        !before.problems.iter().any(|it| it.message == problem.message)
    };
    let broken = after.problems.iter().find(is_new).map(|it| format!("that would break a rule: {}", it.message));
    if let Some(reason) = shortfall.or(broken) {
        act.forbid(&reason)?;
    }
    if !act.is_gm() {
        sheets::revise(act, id, &format!("{name} = {level}"), change)?;
        act.reply.grids = vec![after.balance()];
        approval::mark_submitted(act, id);
        return Ok(());
    }
    for cost in &costs {
        let what = triad_rules::name::count(-cost.points, &format!("{} Point", cost.pool.title_case()));
        act.tell_numbers(id, format!("{} spends {what}: {}.", act.name(id), cost.note));
    }
    act.papers_mut(id).ledger.extend(costs);
    sheets::amend(act, id, &change)?;
    act.reply.grids.push(after.balance());
    Ok(())
}

fn ledger(act: &mut Act, command: &Command) -> Done {
    let id = act.own_fighter(command.args)?;
    let papers = sheets::papers(act, id)?.clone();
    let row = |line: &LedgerLine| {
        [line.date.to_string(), format!("{:+}", line.points.0), line.pool.title_case(), line.note.clone()]
    };
    match papers.ledger.is_empty() {
        true => act.answer(Tone::Aside, format!("{} has been awarded nothing yet.", act.name(id))),
        false => act.reply.grids.push(Grid::new(format!("{}'s ledger", act.name(id)), papers.ledger.iter().map(row))),
    }
    act.reply.grids.push(sheets::build(act, id, papers.played())?.balance());
    act.attach(serde_json::json!({ "ledger": papers.ledger }));
    Ok(())
}
