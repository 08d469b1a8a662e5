//! A character's sheet, on which a tap rolls a stat or a skill.

use maud::{Markup, html};
use triad_rules::name::Name;
use triad_rules::text::Grid;
use triad_table::{Papers, Review, SheetView};

use super::{Focus, Sight, attack, board, rolls};
use crate::web::controls::{button, choice, choice_of, fixed, form, main_button, text};
use crate::web::parts;

pub(super) fn review(sight: &Sight, sheet: &SheetView, papers: &Papers) -> Markup {
    html! {
        @match (&papers.review, papers.draft.is_some()) {
            (Review::Submitted, _) => p.hint { "Submitted, and waiting for the GM." },
            (Review::Returned(note), _) => p.problem { "The GM sent this back: " (note) },
            (_, true) => div.buttons {
                p.hint { @if sheet.is_approved() { "There are changes that the GM has not seen." } @else { "A draft." } }
                @if !sight.is_gm() { (main_button("Submit to the GM", format!("submit {}", sheet.name))) }
            },
            _ => {}
        }
    }
}

pub(super) fn panel(sight: &Sight, focus: &Focus) -> Markup {
    let Some(sheet) = sight.table.sheet(sight.member, &focus.name) else {
        return html! { p.empty { "You play no character of that name. " a href={ (sight.path) "/characters" } { "See your characters" } "." } };
    };
    let (character, rules) = (sheet.character, sight.rules());
    let difficulty = rules.difficulties.keys().find(|name| name.is(&focus.difficulty));
    let seen = sight.fighter(sheet.name);
    let grids = character.summary(rules);
    let is_shown_above = |grid: &&Grid| !character.is_vehicle() && ["Stats", "Skills"].contains(&grid.title.as_str());
    html! {
        div.heading-row {
            h2.title { (sheet.name) }
            @if sheet.papers.is_some() {
                form.buttons action={ (sight.path) "/print" } data-downloads {
                    a.button href=(sight.builder_link(Some(sheet.name))) { "Edit" }
                    (fixed("name", sheet.name)) (fixed("format", "pdf")) button { "Print" }
                }
            }
        }
        p.lead { (character.about) }
        @if let Some(papers) = sheet.papers { (review(sight, &sheet, papers)) }
        (parts::diagnostics("problem", &character.problems))
        @if let Some(seen) = seen {
            div.vitals {
                div { small { "Health" } (board::gauge("health", "Health", seen.health, seen.full_health)) }
                @if rules.energy.is_some() { div { small { "Energy" } (board::gauge("energy", "Energy", seen.energy, seen.full_energy)) } }
            }
            div.tags { @for tag in &seen.tags { span.tag { (tag) } } }
        }
        @if !character.is_vehicle() {
            div.heading-row {
                h3 { "Tap to roll" }
                label.actor { span { "Difficulty" } select #difficulty data-focus="difficulty" {
                    @for (name, label) in rolls::difficulties(sight) { option value=(name) selected[name == difficulty.unwrap_or(&rules.checks.difficulty)] { (label) } }
                } }
            }
            div.stats { (rolls::stat_rollers(&sheet, difficulty)) }
            div.skills { (rolls::skill_rollers(&sheet, difficulty, |_| true)) }
            (weapons(sight, &sheet))
        }
        @for grid in grids.iter().filter(|grid| !is_shown_above(grid)) { (parts::grid(grid)) }
        @if !sheet.items.is_empty() { (parts::grid(&Grid::new("Items", sheet.items.iter().map(|item| [item.clone()])))) }
        @if let Some(papers) = sheet.papers.filter(|_| sheet.is_approved()) { (campaign(sight, &sheet, papers)) }
    }
}

fn weapons(sight: &Sight, sheet: &SheetView) -> Markup {
    let attack = attack::form(sight, sheet, false).filter(|_| sheet.is_approved());
    html! {
        h3 { "Attack" }
        @match attack {
            Some(attack) => (attack),
            None => p.hint { "Weapons can be rolled when it is " (sheet.name) "'s turn, and there is someone to attack." },
        }
    }
}

fn campaign(sight: &Sight, sheet: &SheetView, papers: &Papers) -> Markup {
    let (own, name) = (sheet.own_self, sheet.name);
    let stats = own.traits.keys().map(|stat| format!("stats.{stat}"));
    let attributes = own.attributes.iter().map(|it| format!("attributes.{}", it.name));
    let raisable = stats.chain(attributes).chain(own.skills.iter().map(|it| format!("skills.{}", it.name)));
    let raisable =
        raisable.map(|path| (path.clone(), Name::new(path.split_once('.').map_or("", |it| it.1)).title_case()));
    let rows = papers
        .ledger
        .iter()
        .map(|it| [it.date.to_string(), format!("{:+}", it.points.0), it.pool.title_case(), it.note.clone()]);
    let others: Vec<_> = sheet.others().map(|(name, _)| name).collect();
    html! {
        h3 { "Awards" }
        @if papers.ledger.is_empty() { p.hint { "Points that the GM awards will be listed here, to spend." } } @else {
            (parts::grid(&Grid::new("", rows)))
            (form("buy", "buy", html! { (fixed(" ", name)) (choice("Raise by one", " /", raisable)) }, "Spend points"))
            p.hint { "To buy something new, " a href=(sight.builder_link(Some(name))) { "edit the sheet" } "." }
        }
        @if papers.draft.is_some() { div.buttons { (button("Show my changes", format!("diff {name}"))) (button("Drop my changes", format!("discard {name}"))) } }
        @if !others.is_empty() {
            h3 { "Hand something over" }
            (form("hand-over", format!("as {name} give"), html! { (choice_of("To", " ", others)) (text("Weapon, armour or item", "=", "", true)) }, "Give"))
        }
    }
}
