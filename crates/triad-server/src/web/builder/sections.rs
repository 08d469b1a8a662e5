//! The builder's form. A mecha or any other sheet that a sheet holds is drawn the same way, inside its attribute.

use maud::{Markup, html};
use triad_rules::name::{Name, count};
use triad_rules::rules::{Role, Rules, WeaponKind};
use triad_rules::sheet::{Character, Feature, FeatureEntry, Price, Sheet};

use super::catalogue::{Search, Section};
use super::draft::Reading;
use super::fields::Path;
use super::totals;
use crate::web::controls::fold;
use crate::web::parts;

type Searching<'a> = Option<&'a (Vec<String>, String)>;

pub(super) fn form(reading: &Reading, picks_rules: bool, search: Searching) -> Markup {
    let Some(sheet) = &reading.sheet else {
        return html! { p.empty { "This text is not a sheet yet. Mend it below, or start again." } };
    };
    let top = Path::default();
    html! {
        section.card {
            div.fields {
                (top.and("name").text("Name", sheet.name.clone().unwrap_or_default()))
                (top.and("about").text("In a line", &sheet.about))
                @if let Some(rules) = &reading.rules {
                    (top.and("genre").choice("Genre", sheet.genre.as_ref(), &format!("Usual: {}", rules.creation.genre), rules.genres.keys()))
                    (top.and("points").number("Budget", sheet.points.as_ref().map(|points| points.0), "usual"))
                }
            }
            @if picks_rules { div #rules .stack { (parts::rules_picker("game", "overlay", sheet.rules_named().as_str())) } }
        }
        @if let Some(rules) = &reading.rules {
            @let genre = sheet.genre.as_ref().unwrap_or(&rules.creation.genre);
            @let role = sheet.build.as_ref().and_then(|build| rules.builds.get(build)).map(|build| build.role);
            (Part { rules, sheet, character: reading.character.as_ref(), path: top.clone(), role, genre, search }.render())
        }
        section.card { div.fields { (top.and("notes").long_text("Background and notes", &sheet.notes)) } }
    }
}

/// One sheet, or one that is held in another.
struct Part<'a> {
    rules: &'a Rules,
    sheet: &'a Sheet,
    character: Option<&'a Character>,
    path: Path,
    role: Option<Role>,
    genre: &'a Name,
    search: Searching<'a>,
}

fn cost(points: triad_rules::quantity::Points, price: Price) -> String {
    count(points, "point") + if price == Price::Borrowed { ", borrowed price" } else { "" }
}

fn entry(path: &Path, name: &Name, summary: String, level: Markup, details: Markup) -> Markup {
    html! { li.entry id=(path.id("entry")) { details id=(path.id("details")) { summary { b { (name) } " " small { (summary) } } div.fields { (details) (path.name(name)) } } div.knobs { (level) (path.remover(name)) } } }
}

impl Part<'_> {
    fn render(&self) -> Markup {
        let (sheet, has_stats) = (self.sheet, !matches!(self.role, Some(Role::Vehicle | Role::Item | Role::Powers)));
        html! {
            @if has_stats { section.card { h2 { "Stats" } (self.stats()) } }
            (self.section(Section::Attributes, sheet.attributes.keys().collect(), self.features(Section::Attributes)))
            (self.section(Section::Defects, sheet.defects.keys().collect(), self.features(Section::Defects)))
            @if has_stats { (self.section(Section::Skills, sheet.skills.keys().collect(), self.skills())) }
            @if self.path.0.is_empty() || has_stats {
                (self.section(Section::Weapons, sheet.weapons.keys().collect(), self.weapons()))
                (self.section(Section::Armour, sheet.armour.keys().collect(), self.armour()))
            }
        }
    }

    fn section(&self, section: Section, taken: Vec<&Name>, entries: Markup) -> Markup {
        let path = &self.path.and(section.words().0);
        let typed = self.search.filter(|(searched, _)| *searched == path.0).map(|(_, typed)| typed.as_str());
        let search = Search {
            rules: self.rules,
            section,
            path,
            genre: self.genre,
            is_vehicle: self.role == Some(Role::Vehicle),
            typed,
            taken,
        };
        html! { section.card id=(path.id("section")) { h2 { (section.words().1) } ul.entries { (entries) } (search.render()) } }
    }

    fn stats(&self) -> Markup {
        html! {
            div.stat-fields {
                @for (name, _) in self.rules.stats.iter().filter(|(name, stat)| stat.parts.is_empty() || self.sheet.stats.contains_key(*name)) {
                    @let known = self.character.and_then(|character| character.traits.get(name));
                    @let label = known.map_or(name.title_case(), |known| known.label.clone());
                    (self.path.and("stats").and(name).stat(&label, self.sheet.stats.get(name).copied(), known.map_or(String::new(), |it| it.bought.to_string())))
                }
            }
        }
    }

    fn features(&self, section: Section) -> Markup {
        let is_attributes = section == Section::Attributes;
        let entries = if is_attributes { &self.sheet.attributes } else { &self.sheet.defects };
        let built =
            self.character.map(|character| if is_attributes { &character.attributes } else { &character.defects });
        html! {
            @for (at, (name, written)) in entries.iter().enumerate() {
                @let (path, feature) = (self.path.and(section.words().0).and(name), built.and_then(|built| built.get(at)));
                @let summary = feature.map_or(String::new(), |it| if is_attributes { cost(it.points, it.price) } else { format!("gives back {}", it.points) });
                (entry(&path, name, summary, path.level(name, "level", written.level.0), self.feature(&path, name, written, feature, is_attributes)))
            }
        }
    }

    fn feature(
        &self,
        path: &Path,
        name: &Name,
        written: &FeatureEntry,
        feature: Option<&Feature>,
        is_attribute: bool,
    ) -> Markup {
        let rules = self.rules;
        let listed = rules.feature(&feature.map_or_else(|| name.split_subject().0, |feature| feature.base.clone()));
        let prices =
            listed.map_or(String::new(), |it| it.cost.iter().map(ToString::to_string).collect::<Vec<_>>().join("/"));
        html! {
            @if let Some(listed) = listed { p.hint.full { (listed.about) @if !listed.is_applied() { " Its effect is the GM's call." } } }
            @if let Some(listed) = listed {
                @if !listed.options.is_empty() { (path.and("options").list("Options", &written.options, listed.options.keys())) }
                @if listed.designs_weapon {
                    (path.and("qualities").list("Qualities", &written.qualities, rules.qualities.keys()))
                    (path.and("skill").choice("Skill", written.skill.as_ref(), "Usual", self.combat_skills()))
                }
            }
            @if is_attribute { (path.and("cost").number("Cost a level", written.cost.map(|cost| cost.0), prices)) }
            (path.and("note").text("Note", &written.note))
            @for pmv in rules.creation.pmvs.keys().filter(|_| is_attribute) { (path.and("pmvs").and(pmv).number(pmv.title_case(), written.pmvs.get(pmv).map(|rank| rank.0), "0")) }
            @if let Some(role) = listed.and_then(|listed| rules.role_held_by(listed)) {
                @let (blank, held) = (Sheet::default(), feature.and_then(|feature| feature.holds.as_deref()));
                @let inner = Part { sheet: written.sheet.as_deref().unwrap_or(&blank), character: held, path: path.and("sheet"), role: Some(role), ..*self };
                div.held.full { (fold(path.id("held"), "What its points buy", html! { @if let Some(held) = held { (totals::pools(held)) } (inner.render()) })) }
            }
        }
    }

    fn combat_skills(&self) -> impl Iterator<Item = &Name> {
        self.rules.skills.iter().filter(|(_, skill)| skill.combat).map(|(name, _)| name)
    }

    fn skills(&self) -> Markup {
        html! {
            @for (at, (name, written)) in self.sheet.skills.iter().enumerate() {
                @let (path, built) = (self.path.and("skills").and(name), self.character.and_then(|character| character.skills.get(at)));
                @let summary: Vec<String> = written.specs.iter().map(Name::to_string).chain(built.map(|it| cost(it.points, it.price))).collect();
                @let details = html! {
                    (path.and("specs").list("Specialisations", &written.specs, []))
                    (path.and("cost").number("Cost a level", written.cost.map(|cost| cost.0), "usual"))
                    (path.and("note").text("Note", &written.note))
                };
                (entry(&path, name, summary.join(" · "), path.level(name, "level", written.level.0), details))
            }
        }
    }

    fn weapons(&self) -> Markup {
        html! {
            @for (name, written) in &self.sheet.weapons {
                @let (path, built) = (self.path.and("weapons").and(name), self.character.and_then(|character| character.weapon_named(name).ok()));
                @let details = html! {
                    (path.and("damage").number("Damage", written.damage, built.map_or(0, |it| it.damage)))
                    (path.and("kind").choice("Kind", written.kind, "Usual", WeaponKind::ALL))
                    (path.and("skill").choice("Skill", written.skill.as_ref(), "Usual", self.combat_skills()))
                    (path.and("spec").text("Specialisation that helps", written.spec.clone().unwrap_or_default()))
                    (path.and("qualities").list("Qualities", &written.qualities, self.rules.qualities.keys()))
                };
                (entry(&path, name, built.map_or(String::new(), |it| format!("{} · damage {} · score {}", it.kind, it.damage, it.score.total())), html! {}, details))
            }
        }
    }

    fn armour(&self) -> Markup {
        html! {
            @for (name, amount) in &self.sheet.armour {
                @let path = self.path.and("armour").and(name);
                (entry(&path, name, String::new(), path.level(name, "armour", *amount), html! {}))
            }
        }
    }
}
