//! A character laid out for reading.

use super::{Character, Feature, Price, Training, Weapon};
use crate::name::{count, list};
use crate::rules::{Bands, Rating, Role, Rules};
use crate::text::Grid;
use crate::working::{TermKind, Working};

impl Character {
    /// Its sections, and then those of the sheets that it holds. An empty section is left out.
    pub fn summary(&self, rules: &Rules) -> Vec<Grid> {
        let has_stats = !matches!(self.role(), Some(Role::Item | Role::Powers | Role::Vehicle));
        let is_lent = matches!(self.role(), Some(Role::Item | Role::Powers));
        let traits = self.traits.iter().filter(|_| has_stats).map(|(name, each)| {
            let label = format!("{}{}", if rules.whole_of(name).is_some() { "  " } else { "" }, each.label);
            [label, each.value.to_string(), word(&rules.ratings.stats, each.value), explanation(&each.working)]
        });
        let mut traits: Vec<[String; 4]> = traits.collect();
        let order = |name| rules.stats.get_index_of(rules.whole_of(name).unwrap_or(name));
        let mut places = self.traits.keys().map(order);
        traits.sort_by_cached_key(|_| places.next());

        let derived = self.derived.values().filter(|value| value.is_shown && !is_lent);
        let derived =
            derived.map(|value| [value.label.clone(), value.working.total().to_string(), value.working.sum()]);
        let mut grids = vec![
            Grid::new("Stats", traits),
            Grid::new("Derived", derived),
            Grid::new("Attributes", self.attributes.iter().map(feature_row)),
            Grid::new("Defects", self.defects.iter().map(feature_row)),
            Grid::new("Skills", self.skills.iter().map(|skill| skill_row(rules, skill))),
            Grid::new("Attacks", self.weapons.iter().map(|weapon| self.weapon_row(weapon, has_stats))),
            self.balance(),
        ];
        grids.retain(|grid| !grid.rows.is_empty());
        let prices =
            self.attributes.iter().chain(&self.defects).map(|it| it.price).chain(self.skills.iter().map(|it| it.price));
        let lender =
            rules.creation.prices_borrowed_from.as_ref().filter(|_| prices.into_iter().any(|it| it == Price::Borrowed));
        grids.extend(lender.map(|lender| Grid::new("", [[format!("* borrowed from the prices of {lender}")]])));
        for held in self.attributes.iter().filter_map(|feature| feature.holds.as_ref()) {
            let inner = held.summary(rules).into_iter().filter(|grid| !grid.title.is_empty());
            grids.extend(inner.map(|grid| Grid { title: format!("{}: {}", held.name, grid.title), ..grid }));
        }
        grids
    }

    /// Each pool's spending against its budget.
    pub fn balance(&self) -> Grid {
        let points = self.points.values().map(|pool| {
            let working = if pool.spent.is_one_term() { String::new() } else { pool.spent.sum() };
            let budget =
                if explanation(&pool.budget).is_empty() { String::new() } else { format!("of {}", pool.budget.sum()) };
            let working = [working, budget].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; ");
            [pool.label.clone(), format!("{}/{}", pool.spent.total(), pool.budget.total()), working]
        });
        Grid::new("Points", points)
    }

    fn weapon_row(&self, weapon: &Weapon, has_stats: bool) -> [String; 5] {
        let mut damage = weapon.rating.clone();
        damage.include(&self.prowess.damage_base.only(|_| has_stats));
        let score = if has_stats { format!("score {}", weapon.score.total()) } else { String::new() };
        let damage =
            if weapon.effects.no_damage { "no damage".to_owned() } else { format!("damage {}", damage.total()) };
        [weapon.name.to_string(), weapon.kind.to_string(), score, damage, weapon.notes()]
    }
}

fn word(ratings: &Bands<Rating>, value: i64) -> String {
    ratings.get(value).map_or(String::new(), |rating| rating.word.clone())
}

/// Nothing, for a value that is just what was written.
fn explanation(working: &Working) -> String {
    let is_plain = |term: &crate::working::Term| term.kind != TermKind::Formula || term.label == term.value.to_string();
    if working.is_one_term() && working.terms().iter().all(is_plain) { String::new() } else { working.sum() }
}

fn cost(points: crate::quantity::Points, price: Price) -> String {
    count(points, "point") + if price == Price::Borrowed { "*" } else { "" }
}

fn feature_row(feature: &Feature) -> [String; 4] {
    let options = feature.options.iter().filter(|option| feature.subject.as_ref() != Some(option));
    let mut about =
        [list(options, "and"), feature.about.clone()].map(|part| part.trim_end_matches('.').to_owned()).to_vec();
    about.extend((!feature.working.is_one_term()).then(|| format!("Costs {}", feature.working.sum())));
    about.extend((!feature.applied).then(|| "The GM's call".to_owned()));
    about.retain(|part| !part.is_empty());
    [feature.name.to_string(), feature.level.to_string(), cost(feature.points, feature.price), about.join(". ")]
}

fn skill_row(rules: &Rules, skill: &Training) -> [String; 5] {
    let specs = skill.specs.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    let name = if specs.is_empty() { skill.name.to_string() } else { format!("{} ({specs})", skill.name) };
    let rating = word(&rules.ratings.skills, skill.level.0);
    [name, skill.level.to_string(), cost(skill.points, skill.price), rating, skill.note.clone()]
}
