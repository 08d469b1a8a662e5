//! What a printed sheet says about a character, whichever format lays it out.

use triad_rules::name::Name;
use triad_rules::rules::{Needed, Role, Rules, WeaponKind};
use triad_rules::score::CheckRequest;
use triad_rules::sheet::{Character, Feature, Price, Sheet, Training, Trait, Weapon};
use triad_rules::working::Working;

use super::reference;
use super::table::{Table, joined};

pub struct Portrait {
    pub name: String,
    /// The rules and the genre, or whose it is.
    pub subtitle: String,
    pub about: String,
    pub stats: Vec<Figure>,
    pub derived: Vec<Figure>,
    /// Health and Energy, which get crossed off in play.
    pub tracks: Vec<Figure>,
    pub attacks: Table,
    /// Each attack's name, and its numbers in a line.
    pub attack_briefs: Vec<(String, String)>,
    /// All the others, in order.
    pub tables: Vec<Table>,
    /// The same in a line each, for a card.
    pub briefs: Vec<(&'static str, String)>,
    pub problems: Vec<String>,
    pub notes: String,
    /// Mecha, servants, items and the like.
    pub held: Vec<Portrait>,
    /// It only lends its attributes to an owner, whose briefs have them.
    pub is_lent: bool,
}

pub struct Figure {
    pub label: String,
    pub value: i64,
    /// A word for the value, or its parts.
    pub remark: String,
    pub has_parts: bool,
}

impl Figure {
    pub fn bare(label: &str, value: i64) -> Self {
        Self { label: label.to_owned(), value, remark: String::new(), has_parts: false }
    }
}

impl Portrait {
    pub fn of(sheet: &Sheet, character: &Character, rules: &Rules) -> Self {
        let genre = character.genre.as_str().replace('-', " ");
        Self::under(joined([rules.name.clone(), genre], ", "), sheet, character, None, rules)
    }

    fn under(subtitle: String, sheet: &Sheet, character: &Character, owner: Option<&Character>, rules: &Rules) -> Self {
        let is_lent = matches!(character.role(), Some(Role::Item | Role::Powers));
        let has_stats = !is_lent && !character.is_vehicle();
        let is_track = |name: &Name| *name == Needed::Health.name() || *name == Needed::Energy.name();
        // ACV is the Combat Value on nearly every sheet, so the step between earns no box.
        let is_step =
            |name: &Name| rules.derived.get(&Needed::Acv.name()).is_some_and(|acv| name.is(&acv.formula.to_string()));
        let shown = || character.derived.iter().filter(|(name, value)| value.is_shown && !is_lent && !is_step(name));
        let figures = |tracks: bool| {
            let values = shown().filter(|(name, _)| is_track(name) == tracks).map(|(_, value)| value);
            values.map(|it| Figure::bare(&it.label, it.working.total())).collect()
        };
        // A mecha's weapons are fired by its pilot, and an item's are on its owner's own sheet.
        let piloted = owner.filter(|_| character.is_vehicle()).map(|pilot| pilot.piloting(character, rules));
        let user = piloted.as_ref().or(has_stats.then_some(character));
        let weapons = piloted.as_ref().map_or(&character.weapons[..], |it| &it.weapons[..character.weapons.len()]);
        let weapons = if is_lent && owner.is_some() { &[] } else { weapons };
        let attacks = weapons.iter().map(|weapon| attack_row(weapon, user, sheet));
        let attacks = Table::new("Attacks", ["Attack", "Kind", "Score", "Damage", "Notes"], attacks);

        let features = |all: &[Feature]| all.iter().map(feature_row).collect::<Vec<_>>();
        let skills = character.skills.iter().map(|skill| skill_row(skill, character, rules));
        let mut tables = vec![
            Table::new(
                "Defences",
                ["Against", "Score", "Working"],
                defences(character).into_iter().filter(|_| has_stats),
            ),
            Table::new("Attributes", ["Attribute", "Level", "Points", "Notes"], features(&character.attributes)),
            Table::new("Defects", ["Defect", "Level", "Points", "Notes"], features(&character.defects)),
            Table::new("Skills", ["Skill", "Level", "Points", "Score", "Notes"], skills),
            Table::new(
                "Armour",
                ["Armour", "Stops"],
                sheet.armour.iter().map(|(name, it)| [name.to_string(), it.to_string()]),
            ),
            points(character, rules),
        ];
        tables.retain(|table| !table.rows.is_empty());
        let held = character.attributes.iter().zip(sheet.attributes.values()).filter_map(|(feature, entry)| {
            let (inner, held) = (entry.sheet.as_ref()?, feature.holds.as_ref()?);
            let whose = format!("{}: {}", character.name, feature.base);
            Some(Self::under(whose, inner, held, Some(character), rules))
        });
        Self {
            name: character.name.clone(),
            subtitle,
            about: character.about.clone(),
            stats: if has_stats { stats(character, rules) } else { Vec::new() },
            derived: figures(false),
            tracks: figures(true),
            attacks: attacks.captioned(reference::damage_in_short(rules)),
            attack_briefs: weapons.iter().map(|weapon| attack_brief(weapon, user)).collect(),
            tables,
            briefs: briefs(character, has_stats),
            problems: character.problems.iter().filter(|_| owner.is_none()).map(|it| it.message.clone()).collect(),
            notes: sheet.notes.clone(),
            held: held.collect(),
            is_lent: is_lent && owner.is_some(),
        }
    }

    /// Itself, and then all that it holds.
    pub fn with_held(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.held.iter().flat_map(Self::with_held)).collect()
    }

    pub fn all_tables(&self) -> impl Iterator<Item = &Table> {
        [&self.attacks].into_iter().chain(&self.tables).filter(|table| !table.rows.is_empty())
    }
}

fn stats(character: &Character, rules: &Rules) -> Vec<Figure> {
    let wholes = character.traits.iter().filter(|(name, _)| rules.whole_of(name).is_none());
    let figure = |(name, stat): (&Name, &Trait)| {
        let parts = rules.stats.get(name).into_iter().flat_map(|stat| &stat.parts);
        let parts = parts.filter_map(|part| character.labelled(part)).map(|(label, value)| format!("{label} {value}"));
        let word = rules.ratings.stats.get(stat.value).map_or(String::new(), |rating| rating.word.clone());
        let parts = joined(parts, ", ");
        let has_parts = !parts.is_empty();
        Figure { remark: if has_parts { parts } else { word }, has_parts, ..Figure::bare(&stat.label, stat.value) }
    };
    wholes.map(figure).collect()
}

/// A weapon's damage in the hands of `user`.
fn full_damage(weapon: &Weapon, user: Option<&Character>) -> Option<Working> {
    let mut damage = weapon.rating.clone();
    user.iter().for_each(|user| damage.include(&user.prowess.damage_base));
    (!weapon.effects.no_damage).then_some(damage)
}

fn attack_brief(weapon: &Weapon, user: Option<&Character>) -> (String, String) {
    let score = user.map(|_| format!("score {}", weapon.score.total()));
    let damage = full_damage(weapon, user).map(|damage| format!("damage {}", damage.total()));
    (weapon.name.to_string(), joined(score.into_iter().chain(damage).chain([weapon.notes()]), ", "))
}

fn attack_row(weapon: &Weapon, user: Option<&Character>, sheet: &Sheet) -> [String; 5] {
    let own_note = sheet.weapons.get(&weapon.name).map_or("", |entry| &entry.note);
    let working = user.filter(|_| !weapon.score.is_one_term()).map_or(String::new(), |_| weapon.score.sum());
    [
        weapon.name.to_string(),
        weapon.kind.to_string(),
        user.map_or(String::new(), |_| weapon.score.total().to_string()),
        full_damage(weapon, user).map_or("–".into(), |damage| damage.total().to_string()),
        joined([&weapon.notes(), own_note, &working], ". "),
    ]
}

/// Kinds of weapon that are met in the same way share a row.
fn defences(character: &Character) -> Vec<[String; 3]> {
    let defence = |kind: &WeaponKind| &character.prowess.defence[*kind];
    let row = |alike: &[WeaponKind]| {
        let (kinds, working) = (alike.iter().map(ToString::to_string), defence(&alike[0]));
        let against = if alike.len() == WeaponKind::ALL.len() { "any attack".into() } else { joined(kinds, ", ") };
        [against, working.total().to_string(), working.sum()]
    };
    WeaponKind::ALL.chunk_by(|one, other| defence(one).sum() == defence(other).sum()).map(row).collect()
}

fn cost(points: impl ToString, price: Price) -> String {
    points.to_string() + if price == Price::Borrowed { "*" } else { "" }
}

fn options(feature: &Feature) -> String {
    let others = feature.options.iter().filter(|option| !feature.name.key().contains(option.key()));
    joined(others, ", ")
}

fn feature_row(feature: &Feature) -> [String; 4] {
    let working =
        if feature.working.is_one_term() { String::new() } else { format!("Costs {}", feature.working.sum()) };
    let notes = joined([&options(feature), &working, &feature.about], ". ");
    [feature.name.to_string(), feature.level.to_string(), cost(feature.points, feature.price), notes]
}

fn with_specs(skill: &Training) -> String {
    if skill.specs.is_empty() {
        skill.name.to_string()
    } else {
        format!("{} ({})", skill.name, joined(&skill.specs, ", "))
    }
}

fn skill_row(skill: &Training, character: &Character, rules: &Rules) -> [String; 5] {
    // Combat skills are in the scores of attacks and defences.
    let stat = rules.stat_of_skill(&skill.name).filter(|_| rules.skills.get(&skill.name).is_some_and(|it| !it.combat));
    let request = |stat: &Name| CheckRequest {
        traits: vec![stat.clone()],
        skill: Some(skill.name.clone()),
        ..Default::default()
    };
    let check = stat.and_then(|stat| character.check(rules, &request(stat)).ok());
    let (score, working) = check.map(|check| (check.score.total().to_string(), check.score.sum())).unwrap_or_default();
    [
        with_specs(skill),
        skill.level.to_string(),
        cost(skill.points, skill.price),
        score,
        joined([&working, &skill.note], ". "),
    ]
}

fn points(character: &Character, rules: &Rules) -> Table {
    let rows = character.points.values().map(|pool| {
        let working = if pool.spent.is_one_term() { String::new() } else { pool.spent.sum() };
        [pool.label.clone(), format!("{}/{}", pool.spent.total(), pool.budget.total()), working]
    });
    let features = character.attributes.iter().chain(&character.defects);
    let mut prices = features.map(|it| it.price).chain(character.skills.iter().map(|it| it.price));
    let lender = rules.creation.prices_borrowed_from.as_ref().filter(|_| prices.any(|it| it == Price::Borrowed));
    let caption = lender.map(|lender| format!("* borrowed from the prices of {lender}"));
    Table::new("Points", ["Pool", "Spent", "Working"], rows).captioned(caption.unwrap_or_default())
}

fn feature_brief(feature: &Feature) -> String {
    let lent = feature.holds.iter().filter(|held| matches!(held.role(), Some(Role::Item | Role::Powers)));
    let lent = lent.flat_map(|held| held.attributes.iter().chain(&held.defects)).map(feature_brief);
    match joined([options(feature)].into_iter().chain(lent), ", ") {
        more if more.is_empty() => format!("{} {}", feature.name, feature.level),
        more => format!("{} {} ({more})", feature.name, feature.level),
    }
}

fn briefs(character: &Character, has_stats: bool) -> Vec<(&'static str, String)> {
    let defences = defences(character)
        .into_iter()
        .filter(|_| has_stats)
        .map(|[against, score, _]| format!("{score} against {against}"));
    let all = [
        ("Defence", joined(defences, "; ")),
        ("Attributes", joined(character.attributes.iter().map(feature_brief), ", ")),
        ("Defects", joined(character.defects.iter().map(feature_brief), ", ")),
        ("Skills", joined(character.skills.iter().map(|it| format!("{} {}", with_specs(it), it.level)), ", ")),
    ];
    all.into_iter().filter(|(_, text)| !text.is_empty()).collect()
}
