//! The form for an attack, with only the targets, weapons and modifiers that the rules allow now.

use maud::{Markup, html};
use triad_rules::fight::{Attack, Called, FighterId, State, Style};
use triad_rules::rules::ShotEffect;
use triad_rules::sheet::Weapon;
use triad_table::SheetView;

use super::{Sight, rolls};
use crate::web::controls::{self, explained_tick, fold, number, optional};

struct Options<'a> {
    sheet: &'a SheetView<'a>,
    /// The GM overrules whatever can be.
    is_forced: bool,
}

impl Options<'_> {
    fn allows(&self, attack: Attack) -> bool {
        self.sheet.refusal(&attack.into()).is_none_or(|refusal| self.is_forced && refusal.can_be_forced)
    }
}

/// Enemies who are up come first, since the first is chosen unless someone says otherwise.
fn targets<'a>(sight: &Sight, options: &Options<'a>) -> Vec<(&'a str, FighterId)> {
    let seen = |name: &str| sight.fighter(name);
    let own_side = seen(options.sheet.name).map(|own| &own.side);
    let can_be_hit = |(name, id): &(&str, FighterId)| {
        seen(name).is_some_and(|it| it.state != State::Dead) && options.allows(Attack::on(*id))
    };
    let mut targets: Vec<_> = options.sheet.others().filter(can_be_hit).collect();
    targets.sort_by_cached_key(|(name, _)| {
        seen(name).map(|it| (Some(&it.side) == own_side, it.state, it.tags.iter().any(|tag| tag == "hidden")))
    });
    targets
}

fn modifiers(sight: &Sight, options: &Options, targets: &[(&str, FighterId)], weapons: &[&Weapon]) -> Markup {
    let is_vehicle = |name: &str| sight.fighter(name).is_some_and(|fighter| fighter.is_vehicle);
    let samples =
        [false, true].map(|wanted| targets.iter().find(|(name, _)| is_vehicle(name) == wanted).map(|(_, id)| *id));
    let offered = sight.rules().modifiers.iter().enumerate().filter_map(|(at, (name, modifier))| {
        let takes_number = modifier.up_to.is_some() || modifier.effect == Some(ShotEffect::Wound);
        let tried = |target: FighterId, weapon: &Weapon| {
            let mut attack = Attack {
                weapon: Some(weapon.id),
                called: vec![Called { modifier: at, amount: takes_number.then_some(1) }],
                ..Attack::on(target)
            };
            let second = targets
                .iter()
                .find(|(_, id)| *id != target)
                .filter(|_| modifier.effect == Some(ShotEffect::TwoTargets));
            attack.targets.extend(second.map(|(_, id)| *id));
            options.allows(attack)
        };
        samples.iter().flatten().any(|target| weapons.iter().any(|weapon| tried(*target, weapon))).then_some((
            name,
            &modifier.about,
            takes_number,
        ))
    });
    let (numbered, plain): (Vec<_>, Vec<_>) = offered.partition(|(.., takes_number)| *takes_number);
    let label = rolls::in_words;
    html! {
        div.ticks {
            @if options.allows(Attack { total: true, ..Attack::on(targets[0].1) }) { (explained_tick("Total Attack", "Easier, and no defence until the next turn.", ", ", "total")) }
            @for (name, about, _) in plain { (explained_tick(label(name), about, ", ", name)) }
        }
        @for (name, ..) in numbered { (number(label(name), &format!(", {name} "), Some(1), false)) }
    }
}

/// Nothing, if the character can attack nobody now.
pub(super) fn form(sight: &Sight, sheet: &SheetView, is_forced: bool) -> Option<Markup> {
    let options = Options { sheet, is_forced };
    let targets = targets(sight, &options);
    let first = targets.first()?.1;
    let usable = |weapon: &&Weapon| options.allows(Attack { weapon: Some(weapon.id), ..Attack::on(first) });
    let weapons: Vec<&Weapon> = sheet.character.weapons.iter().filter(usable).collect();
    let held = sheet.condition().holding.unwrap_or(first);
    let styles = [
        ("grapple", "Grapple", Style::Grapple),
        ("strangle", "Strangle", Style::Strangle),
        ("throw", "Throw", Style::Throw),
    ];
    let styles = styles.into_iter().filter(|(.., style)| options.allows(Attack { style: *style, ..Attack::on(held) }));
    let names = || targets.iter().map(|(name, _)| name);
    let further = weapons
        .iter()
        .map(|weapon| weapon.effects.further_targets)
        .max()
        .unwrap_or(0)
        .max(1)
        .min(targets.len() as i64 - 1);

    let id = format!("attack-{}{}", sheet.key(), if is_forced { "-forced" } else { "" });
    let more = html! {
        (rolls::extras(sight, sheet))
        (modifiers(sight, &options, &targets, &weapons))
        @if sight.is_gm() { (number("Extra damage", ", extra ", Some(1), false)) }
        // The command names every target before anything else.
        div.contents data-leads { @for at in 0..further.min(6) { (optional(&format!("Target {}", at + 2), " and ", "None", names())) } }
        (rolls::real_dice(sight))
    };
    let fields = html! {
        @if is_forced { (controls::fixed(controls::SWITCH, "force")) }
        label data-leads { span { "Target" } select name=" " {
            @for seen in names().filter_map(|name| sight.fighter(name)) {
                option value=(seen.name) data-lasts[seen.state == State::Up] { (seen.name) @if seen.state != State::Up || seen.health.is_none() { ", " (seen.looks) } }
            }
        } }
        label { span { "With" } select name=", " {
            @for weapon in &weapons { option value={ "with " (weapon.name) } data-lasts { (weapon.name) } }
            @for (word, label, _) in styles { option value=(word) { (label) } }
        } }
        (fold(format!("{id}-more"), "Modifiers and called shots", more))
    };
    Some(controls::form_with_odds(id, format!("as {} attack", sheet.name), fields, "Attack"))
}
