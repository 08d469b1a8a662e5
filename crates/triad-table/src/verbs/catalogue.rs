//! Browsing what the table's rules offer, so that a character can be built with no book at hand.

use triad_rules::fight::narration::Tone;
use triad_rules::name::{Name, NameMap, count, key_of, list};
use triad_rules::rules::{Attribute, Rules};
use triad_rules::sheet::examples;
use triad_rules::text::Grid;

use super::Does::Plain;
use super::Verb;
use crate::act::Act;
use crate::command::Command;
use crate::reply::{Done, require};
use crate::state::Role::Spectator;

pub(super) const VERBS: &[Verb] = &[Verb::new("list", Spectator, Plain(browse))
    .help(
        "[KIND] [WORD]",
        "Lists what the rules offer, with prices, or searches it for a word. Alone, it names the kinds.",
        "list attributes gun",
    )
    .also(&["catalogue", "catalog"])];

/// A name, a figure and a description, and then a row for each of its options.
type Item = Vec<[String; 3]>;

/// A kind of thing, how to use one, and those that there are in a genre.
type Kind = (&'static str, &'static str, fn(&Rules, &Name) -> Vec<Item>);

const KINDS: [Kind; 10] = [
    ("stats", "`set body=5` sets one.", stats),
    ("attributes", "`set Kensei=2` takes one, and `set Kensei.options=Lightning Draw` picks options.", |rules, _| {
        features(&rules.attributes, |it| format!("{} a level", list(it.cost.iter().map(ToString::to_string), "or")))
    }),
    ("defects", "`set Phobia (heights)=1` takes one, and gives its level back in points.", |rules, _| {
        let levels = |it: &Attribute| match it.levels.as_slice() {
            [] => format!("up to {}", it.max_level.unwrap_or(rules.creation.defect_max)),
            levels => list(levels.iter().map(ToString::to_string), "or"),
        };
        features(&rules.defects, levels)
    }),
    ("skills", "`set Driving=2` takes one, and `set Driving.specs=Car` specialises.", skills),
    ("genres", "`set genre=NAME` picks the one that prices your skills.", |rules, _| names(rules.genres.keys())),
    ("weapons", "`set Dagger` carries one.", weapons),
    ("qualities", "`set Dagger.qualities=Accurate` gives a weapon one.", |rules, _| {
        rules.qualities.iter().map(|(name, it)| item(name, count(it.slots, "slot"), &it.about)).collect()
    }),
    ("modifiers", "`attack NAME vital` names one.", modifiers),
    ("difficulties", "`check body easy` names one.", |rules, _| names(rules.difficulties.keys())),
    ("examples", "`new NAME=EXAMPLE` copies one.", |rules, _| names(examples::names_for(rules))),
];

fn item(name: impl ToString, figure: String, about: &str) -> Item {
    vec![[name.to_string(), figure, about.to_owned()]]
}

fn names(names: impl IntoIterator<Item = impl ToString>) -> Vec<Item> {
    names.into_iter().map(|name| item(name, String::new(), "")).collect()
}

fn stats(rules: &Rules, _: &Name) -> Vec<Item> {
    let parts = |parts: &[Name]| (!parts.is_empty()).then(|| format!("The average of {}.", list(parts, "and")));
    rules.stats.iter().map(|(name, it)| item(name, String::new(), &parts(&it.parts).unwrap_or_default())).collect()
}

fn features(features: &NameMap<Attribute>, figure: impl Fn(&Attribute) -> String) -> Vec<Item> {
    let rows = |(name, it): (&Name, &Attribute)| {
        let about = format!("{}{}", it.about, if it.vehicles_only { " For vehicles." } else { "" });
        let options = it.options.iter().flat_map(|(name, it)| item(format!("  {name}"), String::new(), &it.about));
        item(name, figure(it), &about).into_iter().chain(options).collect()
    };
    features.iter().filter(|(_, it)| !it.barred).map(rows).collect()
}

fn skills(rules: &Rules, genre: &Name) -> Vec<Item> {
    let rows = |name: &Name| {
        let price = rules.skill_price(name, genre).map_or("no price".to_owned(), |price| format!("{price} a level"));
        item(name, price, &rules.stat_of_skill(name).map(Name::title_case).unwrap_or_default())
    };
    rules.skills.iter().filter(|(_, it)| !it.barred).map(|(name, _)| rows(name)).collect()
}

fn weapons(rules: &Rules, _: &Name) -> Vec<Item> {
    let rows = rules.armoury.iter().map(|(name, it)| {
        let kind = it.kind.iter().map(ToString::to_string).chain(it.qualities.iter().map(ToString::to_string));
        item(name, it.damage.map_or(String::new(), |it| format!("damage {it}")), &kind.collect::<Vec<_>>().join(", "))
    });
    rows.collect()
}

fn modifiers(rules: &Rules, _: &Name) -> Vec<Item> {
    let rows = rules.modifiers.iter().map(|(name, it)| {
        let figure = match (it.up_to, rules.scaled(it.harder), it.ranged_harder) {
            (Some(most), ..) => format!("1 to {most}"),
            (_, harder, Some(ranged)) => format!("{harder} harder, {} if ranged", rules.scaled(ranged)),
            (_, 0, _) => String::new(),
            (_, harder, _) => format!("{harder} harder"),
        };
        item(name, figure, &it.about)
    });
    rows.collect()
}

pub(super) fn browse(act: &mut Act, command: &Command) -> Done {
    let (rules, mut words) = (act.table.rules().clone(), command.words());
    if words.is_empty() {
        let kinds = list(KINDS.map(|kind| kind.0), "and");
        act.answer(Tone::Plain, format!("There are lists of {kinds}. `list WORD` searches them all."));
        return Ok(());
    }
    let kinds = KINDS.map(|kind| (Name::new(kind.0), kind));
    let chosen = words.name(kinds.iter().map(|(name, kind)| (name, *kind))).ok().flatten();
    let own_genre = act.builder().ok().map(|id| act.table.character(id).genre.clone());
    let genre = own_genre.filter(|genre| rules.genres.contains_key(genre)).unwrap_or(rules.creation.genre.clone());
    let wanted = key_of(words.rest());
    for (kind, how, items) in chosen.as_ref().map_or(KINDS.as_slice(), std::slice::from_ref) {
        let mentions = |item: &Item| item.iter().flatten().any(|cell| key_of(cell).contains(&wanted));
        let rows: Vec<_> = items(&rules, &genre).into_iter().filter(mentions).flatten().collect();
        if !rows.is_empty() {
            let prices = if *kind == "skills" { format!(", at {genre} prices") } else { String::new() };
            act.reply.grids.push(Grid::new(format!("{}{prices}", Name::new(kind).title_case()), rows));
            act.reply.grids.extend(chosen.map(|_| Grid::new("", [[(*how).to_owned()]])));
        }
    }
    require!(!act.reply.grids.is_empty(), "nothing there mentions `{}`; `list` names the kinds", words.rest());
    Ok(())
}
