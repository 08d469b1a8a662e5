//! Gear that changes hands. Weapons and armour go on the sheet, and anything else on a list of items.

use serde_json::Value;
use triad_rules::fight::FighterId;
use triad_rules::fight::narration::{Line, Tone};
use triad_rules::name::{Name, key_of};
use triad_rules::sheet::edit;

use super::Does::Deed;
use super::{Verb, sheets};
use crate::act::Act;
use crate::cast;
use crate::command::{Command, integer};
use crate::names::usable_name;
use crate::reply::{Done, refuse, require};
use crate::state::Role::Player;

const MOST_ITEMS: usize = 200;

pub(super) const VERBS: &[Verb] = &[
    Verb::new("give", Player, Deed(give))
        .help(
            "NAME=THING",
            "Hands over something that you have. The GM can give anything: a weapon of the armoury, an item, \
             `give/armour Aiko=Vest 3` or `give/weapon Aiko=Naginata melee 12`.",
            "give Aiko=Heavy Pistol",
        )
        .switches(&["weapon", "armour"]),
    Verb::new("drop", Player, Deed(drop_gear))
        .help("[NAME=]THING", "Gets rid of a weapon, armour or an item.", "drop Aiko=Heavy Pistol")
        .also(&["take"]),
];

enum Gear {
    /// With the fields of its entry.
    Weapon(String, Vec<(String, String)>),
    Armour(String, i64),
    Item(String),
}

impl Gear {
    fn name(&self) -> &str {
        let (Self::Weapon(name, _) | Self::Armour(name, _) | Self::Item(name)) = self;
        name
    }
}

fn conjure(act: &Act, command: &Command, typed: &str) -> Done<Gear> {
    let split_last = |text: &str| text.rsplit_once(' ').map(|(rest, last)| (rest.trim().to_owned(), last.to_owned()));
    if command.has("armour") {
        let (name, amount) = split_last(typed).ok_or("write it like `give/armour Aiko=Vest 3`")?;
        Ok(Gear::Armour(usable_name(&name)?, integer(&amount)?))
    } else if let Some((name, _)) = act.rules().armoury.get_key_value(&Name::new(typed)) {
        Ok(Gear::Weapon(name.to_string(), Vec::new()))
    } else if command.has("weapon") {
        let parts = split_last(typed).and_then(|(rest, damage)| Some((split_last(&rest)?, damage)));
        let ((name, kind), damage) = parts.ok_or("write it like `give/weapon Aiko=Naginata melee 12`")?;
        Ok(Gear::Weapon(
            usable_name(&name)?,
            vec![("kind".into(), kind), ("damage".into(), integer(&damage)?.to_string())],
        ))
    } else {
        Ok(Gear::Item(usable_name(typed)?))
    }
}

fn part_with(act: &mut Act, id: FighterId, typed: &str) -> Done<Gear> {
    if let Some(at) = act.table.seat(id).items.iter().position(|item| key_of(item) == key_of(typed)) {
        return Ok(Gear::Item(act.seat_mut(id).items.remove(at)));
    }
    require!(act.table.is_approved(id), "{}'s sheet has not been approved", act.name(id));
    let (sheet, wanted) = (cast::parse(&act.name(id), sheets::papers(act, id)?.played())?, Name::new(typed));
    let (section, gear) = if let Some((name, entry)) = sheet.weapons.get_key_value(&wanted) {
        let Ok(Value::Object(fields)) = serde_json::to_value(entry) else { refuse!("{name} cannot be handed over") };
        let is_set =
            |value: &Value| !value.is_null() && value != "" && value.as_array().is_none_or(|it| !it.is_empty());
        let fields =
            fields.into_iter().filter(|(_, value)| is_set(value)).map(|(field, value)| (field, value.to_string()));
        ("weapons", Gear::Weapon(name.to_string(), fields.collect()))
    } else if let Some((name, amount)) = sheet.armour.get_key_value(&wanted) {
        ("armour", Gear::Armour(name.to_string(), *amount))
    } else {
        let gear = sheet.weapons.keys().chain(sheet.armour.keys()).map(Name::as_str);
        let fix = triad_rules::name::suggest(typed, gear.chain(act.table.seat(id).items.iter().map(String::as_str)));
        refuse!("{} has no {typed}{}", act.name(id), fix.map_or(String::new(), |fix| format!("; {fix}")));
    };
    sheets::amend(act, id, &|text| Ok(edit::remove(text, &[section, gear.name()])?))?;
    Ok(gear)
}

fn receive(act: &mut Act, id: FighterId, gear: &Gear) -> Done {
    let (section, value, fields) = match gear {
        Gear::Item(name) => {
            let items = &mut act.seat_mut(id).items;
            require!(items.len() < MOST_ITEMS, "nobody can carry over {MOST_ITEMS} items");
            items.push(name.clone());
            return Ok(());
        }
        Gear::Weapon(_, fields) => ("weapons", "{}".to_owned(), fields.as_slice()),
        Gear::Armour(_, amount) => ("armour", amount.to_string(), [].as_slice()),
    };
    sheets::amend(act, id, &|text| {
        // A second of the same name is numbered, so that neither is lost.
        let sheet = cast::parse("the sheet", text)?;
        let is_free = |name: &String| {
            !sheet.weapons.contains_key(&Name::new(name)) && !sheet.armour.contains_key(&Name::new(name))
        };
        let numbered = (2..).map(|number| format!("{} ({number})", gear.name()));
        let name = std::iter::once(gear.name().to_owned()).chain(numbered).find(is_free).unwrap_or_default();
        let text = edit::set(text, &[section, &name], &value)?;
        Ok(fields.iter().try_fold(text, |text, (field, value)| edit::set(&text, &[section, &name, field], value))?)
    })
}

fn give(act: &mut Act, command: &Command) -> Done {
    let gift_first = command.args.rsplit_once(" to ").filter(|(_, name)| act.fighter(name).is_ok());
    let (name, typed) = match gift_first.filter(|_| !command.args.contains('=')) {
        Some((gift, name)) => (name, gift.trim()),
        None => act.both_sides(command.args, "give Aiko=Rope")?,
    };
    let taker = act.fighter(name)?;
    let giver = if act.is_gm() { act.acting_as } else { Some(act.actor()?) };
    require!(giver != Some(taker), "`give` hands things to others; `set {typed}` puts a weapon on your own sheet");
    let gear = match giver {
        Some(giver) => part_with(act, giver, typed)?,
        None => conjure(act, command, typed)?,
    };
    receive(act, taker, &gear)?;
    if matches!(&gear, Gear::Item(name) if giver.is_none() && name.ends_with(|c: char| c.is_ascii_digit())) {
        act.answer(Tone::Aside, "That is an item, whose number changes nothing. /armour and /weapon give what does.");
    }
    act.tell(|table, reader| {
        let seen = |id: FighterId| table.sees(reader, id).then(|| table.seat(id).name.as_str());
        let text = match (giver.and_then(seen), seen(taker)) {
            (Some(giver), Some(taker)) => format!("{giver} gives {} to {taker}.", gear.name()),
            (Some(giver), None) => format!("{giver} parts with {}.", gear.name()),
            (None, Some(name)) if table.knows(reader, taker) => format!("{name} gets {}.", gear.name()),
            (None, _) => return None,
        };
        Some(Line::new(Tone::Plain, text))
    });
    Ok(())
}

fn drop_gear(act: &mut Act, command: &Command) -> Done {
    let (name, typed) = match act.names_and_rest(command.args) {
        // A player's "Thug mask" is a thing, and no order to Thug.
        (name, thing) if command.args.contains('=') || (act.is_gm() && act.acting_as.is_none()) => (name, thing),
        _ => ("", command.args),
    };
    let id = act.own_fighter(name)?;
    let gear = part_with(act, id, typed)?;
    act.tell_numbers(id, format!("{} no longer has {}.", act.name(id), gear.name()));
    Ok(())
}
