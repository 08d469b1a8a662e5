//! Checks, contests and plain dice, and the fields that any roll may carry.

use maud::{Markup, html};
use triad_rules::dice::Reading;
use triad_rules::name::Name;
use triad_rules::rules::DiceRules;
use triad_rules::score::CheckRequest;
use triad_table::{Role, SheetView};

use super::Sight;
use crate::web::controls::{SWITCH, choice, choice_of, fold, form, form_with_odds, number, optional};
use crate::web::layout::sentence;

const MOST_LOTS_OFFERED: i64 = 6;

pub(super) fn energy(sight: &Sight, sheet: &SheetView) -> Markup {
    let Some(price) = sight.rules().energy.as_ref().and_then(|energy| energy.bonus_cost).filter(|price| price.0 > 0)
    else {
        return html! {};
    };
    let lots = (sheet.condition().energy(sheet.character).0 / price.0).min(MOST_LOTS_OFFERED);
    let offers = (1..=lots).map(|lots| ((price * lots).to_string(), format!("{} for +{lots}", price * lots)));
    choice("Energy", " energy ", [(String::new(), "None".to_owned())].into_iter().chain(offers))
}

/// A name from a rules file as a label: `fast-draw` is "Fast draw".
pub(super) fn in_words(name: &Name) -> String {
    sentence(name.as_str().replace('-', " ")).trim_end_matches('.').to_owned()
}

/// Energy for +1 to a stat, which may count for more than a bonus does.
fn raise(sight: &Sight, sheet: &SheetView) -> Markup {
    let price = sight.rules().energy.as_ref().and_then(|energy| energy.stat_cost);
    let Some(price) = price.filter(|price| *price <= sheet.condition().energy(sheet.character)) else {
        return html! {};
    };
    let offers = sheet
        .character
        .traits
        .iter()
        .map(|(name, stat)| (format!("{name} 1"), format!("{} +1 for {price}", stat.label)));
    choice("Raise a stat", " raise ", [(String::new(), "None".to_owned())].into_iter().chain(offers))
}

pub(super) fn extras(sight: &Sight, sheet: &SheetView) -> Markup {
    html! { (energy(sight, sheet)) (raise(sight, sheet)) (number("Easier by", " easier ", Some(1), false)) (number("Harder by", " harder ", Some(1), false)) }
}

pub(super) fn real_dice(sight: &Sight) -> Markup {
    html! {
        @if sight.is_gm() || sight.own().is_some_and(|member| member.trusted) {
            label.short { span { "Real dice" } input name=" dice " placeholder="3,4" pattern="[0-9, ]*" autocomplete="off" data-not-for-odds; }
        }
    }
}

fn secrecy() -> Markup {
    choice("Seen by", SWITCH, [("", "Everyone"), ("gm", "Me and the GM"), ("blind", "Only the GM")])
}

/// Each difficulty, with a label that gives its number in the game's own way.
pub(super) fn difficulties<'a>(sight: &'a Sight) -> impl Iterator<Item = (&'a Name, String)> {
    let is_a_target = sight.rules().dice.reading != Reading::Sum;
    sight.rules().difficulties.iter().map(move |(name, number)| {
        let size = match number {
            _ if is_a_target => format!(" ({number})"),
            0 => String::new(),
            1.. => format!(" ({number} harder)"),
            _ => format!(" ({} easier)", -number),
        };
        (name, in_words(name) + &size)
    })
}

pub(super) fn difficulty(sight: &Sight) -> Markup {
    let usual = &sight.rules().checks.difficulty;
    html! {
        label { span { "Difficulty" } select name=" difficulty " {
            @for (name, label) in difficulties(sight) { option value=(if name == usual { "" } else { name.as_str() }) selected[name == usual] { (label) } }
        } }
    }
}

/// A button that rolls a check, with its chance on it.
fn roller(sheet: &SheetView, difficulty: Option<&Name>, label: Markup, name: &Name, spec: Option<&Name>) -> Markup {
    let request = CheckRequest {
        traits: vec![name.clone()],
        spec: spec.cloned(),
        difficulty: difficulty.cloned(),
        ..CheckRequest::default()
    };
    let words =
        [Some(name.to_string()), spec.map(Name::to_string), difficulty.map(|name| format!("difficulty {name}"))];
    let command = format!("as {} check {}", sheet.name, words.into_iter().flatten().collect::<Vec<_>>().join(", "));
    let chance = sheet.chance(request).filter(|_| sheet.is_approved());
    html! { button.roller type="button" data-command=(command) disabled[chance.is_none()] { (label) @if let Some(chance) = chance { span.chance { (chance.percent()) } } } }
}

pub(super) fn stat_rollers(sheet: &SheetView, difficulty: Option<&Name>) -> Markup {
    html! { @for (name, stat) in &sheet.character.traits { (roller(sheet, difficulty, html! { span { (stat.label) } b { (stat.value) } }, name, None)) } }
}

pub(super) fn skill_rollers(sheet: &SheetView, difficulty: Option<&Name>, is_wanted: impl Fn(&Name) -> bool) -> Markup {
    html! {
        @for skill in sheet.character.skills.iter().filter(|skill| is_wanted(&skill.name)) {
            (roller(sheet, difficulty, html! { span { (skill.name) " " b { (skill.level) } } }, &skill.name, None))
            @for spec in &skill.specs { (roller(sheet, difficulty, html! { span { (skill.name) " (" (spec) ")" } }, &skill.name, Some(spec))) }
        }
    }
}

/// The checks that are a tap away between fights.
pub(super) fn quick(sight: &Sight, sheet: &SheetView) -> Markup {
    let is_peaceful = |skill: &Name| sight.rules().skills.get(skill).is_none_or(|skill| !skill.combat);
    html! { div.quick role="group" aria-label="Tap to roll" { (stat_rollers(sheet, None)) (skill_rollers(sheet, None, is_peaceful)) } }
}

/// What a check seldom has: a second stat, and an attribute or a defect that bears on it.
fn refinements(sight: &Sight, sheet: &SheetView) -> Markup {
    let features = sheet.character.features();
    let bears = |base: &Name| sight.rules().feature(base).is_some_and(|listed| listed.check_bonus.is_some());
    let bearing: Vec<_> = features.iter().filter(|feature| bears(&feature.base)).map(|feature| &feature.base).collect();
    let stats = sheet.character.traits.iter().map(|(name, stat)| (name.as_str(), stat.label.as_str()));
    html! {
        (choice("Averaged with", ", ", [("", "Nothing")].into_iter().chain(stats)))
        @if !bearing.is_empty() { (optional("Attribute or defect", ", ", "None", bearing)) }
    }
}

/// It follows a choice of stat, which the page moves to the usual one for the skill. Each offer is a skill, its words in
/// a command, and its label.
pub(super) fn skill_choice<'a>(sight: &Sight, offers: impl Iterator<Item = (&'a Name, String, String)>) -> Markup {
    html! {
        label { span { "Skill" } select name=", " {
            option value="" { "None" }
            @for (skill, words, label) in offers { option value=(words) data-stat=[sight.rules().stat_of_skill(skill)] { (label) } }
        } }
    }
}

pub(super) fn open_skills<'a>(sight: &'a Sight) -> impl Iterator<Item = (&'a Name, String, String)> {
    let open = sight.rules().skills.iter().filter(|(_, skill)| !skill.barred);
    open.map(|(name, _)| (name, name.to_string(), name.to_string()))
}

fn check_fields(sight: &Sight, sheet: &SheetView) -> Markup {
    let character = sheet.character;
    let trained = character.skills.iter().flat_map(|skill| {
        let name = &skill.name;
        let specs = skill.specs.iter().map(move |spec| (name, format!("{name}, {spec}"), format!("{name} ({spec})")));
        [(name, name.to_string(), format!("{name} {}", skill.level))].into_iter().chain(specs)
    });
    let untrained = open_skills(sight).filter(|(name, ..)| character.skill_level(name).0 == 0);
    html! {
        (choice("Stat", " ", character.traits.iter().map(|(name, stat)| (name, format!("{} {}", stat.label, stat.value)))))
        (skill_choice(sight, trained.chain(untrained)))
    }
}

/// The game's own roll, in dice notation.
fn usual_dice(sight: &Sight) -> String {
    let DiceRules { reading, count, sides, .. } = *sight.rules().dice;
    if reading == Reading::Sum { format!("{count}d{sides}") } else { format!("d{sides}-d{sides}") }
}

pub(super) fn panel(sight: &Sight, actor: Option<&SheetView>) -> Markup {
    let dice = html! { label.short { span { "Dice" } input name=" " value=(usual_dice(sight)) required autocomplete="off"; } (secrecy()) (real_dice(sight)) };
    html! {
        @if let Some(sheet) = actor.filter(|sheet| sheet.is_approved() && !sheet.character.is_vehicle()) {
            @let (key, fields) = (sheet.key(), check_fields(sight, sheet));
            @let more = html! { (refinements(sight, sheet)) (extras(sight, sheet)) (real_dice(sight)) };
            @let check = html! { (fields) (difficulty(sight)) (secrecy()) (fold(format!("check-{key}-more"), "Modifiers", more)) };
            (fold("checks", "Make a check", form_with_odds(format!("check-{key}"), format!("as {} check", sheet.name), check, "Roll")))
            @if sheet.others().next().is_some() {
                @let stats = sight.rules().stats.keys().chain(sight.rules().skills.keys());
                @let contest = html! { (choice_of("Rival", " ", sheet.others().map(|it| it.0))) (fields) (energy(sight, sheet)) (optional("Rival rolls", " vs ", "The same", stats)) };
                (fold("contests", "Start a contest", form_with_odds(format!("contest-{key}"), format!("as {} contest", sheet.name), contest, "Roll")))
            }
        }
        @if sight.view.role >= Role::Player { div.dice { (form("dice", "roll", dice, "Roll dice")) } }
    }
}
