//! Every mistake in a rules file is reported, with its line.

use triad_rules::diagnostic::{Mistakes, Source};
use triad_rules::name::Name;
use triad_rules::rules::Rules;

use crate::support::{Folder, assert_reports};

fn check(text: &str) -> Result<Rules, Mistakes> {
    Rules::load_file(&Source::new("house.toml", text), None, &Folder(&[("house.toml", text)]))
}

#[track_caller]
fn reports(text: &str, expected: &[(usize, &str)]) {
    let Err(Mistakes(found)) = check(text) else { panic!("no mistake is found") };
    assert!(found.iter().flat_map(|it| &it.span).all(|span| span.source.name == "house.toml"), "{found:#?}");
    assert_reports(&found, expected);
}

#[test]
fn mistakes_of_every_kind_are_reported_together() {
    let text = "needs = 'substats'
clashes = 'substats'
[derived]
energy = '(mind + suol) * 5'
health = 'shock * 5'
sanity = 'mind +'
[creation]
stat_maks = 10
skill_max = 'six'
[critical]
by_roll = [
  { from = 1, to = 2, percent = 200 },
  { from = 5, to = 6, percent = 300 },
]";
    let expected = [
        (2, "`house` clashes with `substats`"),
        (4, "did you mean `soul`?"),
        (5, "cycle: health -> shock -> health"),
        (6, "in this formula"),
        (8, "did you mean `stat_max`?"),
        (9, "must be a whole number"),
        (13, "no row for 3 to 4"),
    ];
    reports(text, &expected);
}

#[test]
fn each_unknown_name_is_reported() {
    for (line, message) in [
        ("needs = 'substat'", "did you mean `substats`?"),
        ("extends = 'besm'", "did you mean `besm2`?"),
        ("attributes.Grit = { cost = 1, effects.helth = 5 }", "did you mean `health`?"),
        ("attributes.Teleprot.barred = true", "did you mean `Teleport`?"),
        ("defects.Phobya.barred = true", "did you mean `Phobia`?"),
        ("skills.Computer.barred = true", "did you mean `Computers`?"),
        ("skills.Alchemy = { cost = 1, stats = 'mnd' }", "did you mean `mind`?"),
        ("genres.western.Ridding = 2", "did you mean `Riding`?"),
        ("stats.luck.pool = 'fate'", "there is no pool `fate`"),
        ("manoeuvres.grapple.stat = 'brawn'", "there is no stat `brawn`"),
        ("manoeuvres.graple.harder = 1", "did you mean `grapple`?"),
        ("modifiers.vital.relief.Deadaim = 1", "there is no technique or attribute `Deadaim`"),
        ("checks.difficulty = 'normal'", "there is no difficulty `normal`"),
        ("combat.defence = 'mach'", "did you mean `match`?"),
        ("attributes.Flihgt = false", "there is no `Flihgt` to remove"),
        ("replaces = 'dificulties'", "did you mean `difficulties`?"),
        ("armoury.Uzi = { kind = 'ranged', damage = 5, qualities = ['Autofier'] }", "did you mean `Auto-Fire`?"),
    ] {
        reports(&format!("\n{line}"), &[(2, message)]);
    }
}

#[test]
fn each_impossible_value_is_reported() {
    for (line, message) in [
        ("derived.acv = 'acv + 1'", "cycle: acv -> acv"),
        ("derived.health = '5 / 0'", "division by zero"),
        ("derived.health = '2d6 + body'", "can't roll dice"),
        ("derived.body = 5", "already in use"),
        ("derived.shock = false", "`shock` cannot be removed"),
        ("attributes.Speed.effects.health = 'acv'", "before `acv` is known"),
        ("attributes.Speed.cost = -1", "negative"),
        ("skills.Driving = false", "`barred = true`"),
        ("stats.soul = false", "`soul` cannot be removed"),
        ("derived.health = { min = 5, max = 2 }", "above its `max`"),
        ("creation.skill_max = -1", "cannot be negative"),
        ("attributes.Speed.max_level = 0", "must start at 1"),
        ("armoury.Uzi = { kind = 'ranged' }", "needs a `damage`"),
        ("creation.stat_min = 13", "above `stat_max`"),
        ("critical.by_roll = [{ from = 1, to = 5, percent = 200 }]", "no row for 6"),
        ("critical.by_roll = [{ from = 1, percent = 200 }, { from = 6, percent = 300 }]", "two rows"),
        ("checks.degrees = [{ from = 0, to = 9, degree = 'minor' }]", "no row for 10 or more"),
        ("dice.sides = 8", "no row for 7 to 8"),
    ] {
        reports(&format!("\n{line}"), &[(2, message)]);
    }
}

#[test]
fn a_new_name_that_looks_like_an_old_one_is_a_warning() {
    let rules = check("[derived]\nhelth = 'body * 10'").unwrap();
    assert_reports(&rules.warnings, &[(2, "did you mean to change `health`?")]);
    assert_reports(&check("skills.Alchemy = { cost = 2, stats = 'mind' }").unwrap().warnings, &[]);
}

#[test]
fn a_rules_string_that_cannot_be_played_is_refused_by_name() {
    for (rules, message) in [
        ("besm2+high-roll", "`high-roll` needs `substats`"),
        ("dx-d6+substats", "`substats` needs `besm2`"),
        ("besm2+substats+abilities", "`abilities` clashes with `substats`"),
        ("noir-haven+staged-costs", "`noir-haven` clashes with `staged-costs`"),
        ("besm2+gritty+cinematic", "`cinematic` clashes with `gritty`"),
        ("besm2+dx-d6", "rules have one game"),
        ("shock", "names no game"),
        ("besm2+shok", "did you mean `shock`?"),
        ("besm2+mine.toml", "cannot read the rules file mine.toml"),
    ] {
        let Err(Mistakes(found)) = Rules::builtin(rules) else { panic!("{rules} loads") };
        assert!(found.len() == 1 && found[0].to_string().contains(message), "{found:#?}");
    }
}

#[test]
fn each_limit_is_refused_by_name() {
    let formula = |formula: String| format!("derived.mine = '{formula}'");
    for (text, message) in [
        ("extends = 'house.toml'".to_owned(), "over 64 parts"),
        ((3..=100).map(|at| format!("stats.mine{at} = {{ default = 1 }}\n")).collect(), "limit of 100 stats"),
        ("dice.sides = 101".to_owned(), "from 2 to 100"),
        ("dice.count = 7".to_owned(), "from 1 to 6"),
        ("needs = 'opposed-d6'\ndice.rolls_on = 21".to_owned(), "from 0 to 20"),
        (formula("1+".repeat(500) + "1"), "1000"),
        (formula(format!("{}1{}", "(".repeat(33), ")".repeat(33))), "32"),
        (formula("1000 * 1001".into()), "the limit is 1000000"),
    ] {
        let found = check(&text).err().map(|mistakes| mistakes.to_string().replace(",0", "0")).unwrap_or_default();
        assert!(found.contains(message), "{text}: {found}");
    }
}

#[test]
fn a_part_counts_each_time_that_it_is_named() {
    assert_eq!(Rules::builtin("besm2+shock+shock").unwrap().name, "besm2+shock");
    let refusal = Rules::builtin(&format!("besm2{}", "+shock".repeat(100_000))).unwrap_err();
    assert!(refusal.to_string().contains("over 64 parts"));

    // Each file extends the next twice, which makes 2^25 ways to reach the last.
    let file = |at: usize| (format!("{at}.toml"), format!("extends = ['{0}.toml', '{0}.toml']", at + 1));
    let files: Vec<_> =
        (0..25).map(file).chain([("25.toml".into(), "extends = 'besm2'\nnumbers.mine = 7".into())]).collect();
    let files: Vec<_> = files.iter().map(|(name, text)| (&**name, &**text)).collect();
    assert_eq!(Rules::load(&"0.toml".into(), &Folder(&files)).unwrap().numbers.get(&Name::new("mine")), Some(&7));
}

#[test]
fn a_file_full_of_unknown_names_has_its_first_hundred_reported() {
    let formula = |at: usize| (at..at + 40).map(|name| format!("wrong{name}")).collect::<Vec<_>>().join("+");
    let text: String = (0..1_000).map(|at| format!("derived.mine{at} = '{}'\n", formula(at))).collect();
    let Mistakes(found) = check(&text).unwrap_err();
    assert_eq!((found.len(), found[0].message.as_str()), (100, "there is no stat or value `wrong0`"));
}

#[test]
fn a_first_attempt_is_told_what_to_write() {
    for (line, advice) in [
        ("health = 'body * 10'", "write `derived.health`"),
        ("derived.health = body * 10", "put a formula in quotes"),
        ("[attributes.Half Plate]", "put a name with spaces in quotes"),
        ("dice = '3d6'", "`dice` is a section"),
        ("critical = 'doubles'", "`critical` is a section"),
        ("derived.health = 'body + Acrobatics'", "cannot name a skill"),
        ("attributes.Quick = { cost = 1, effects = { Acrobatics = 1 } }", "put it under `skill_bonus`"),
        ("dice = { reading = 'difference', count = 3 }", "`count` must be 2 with these dice, not 3"),
    ] {
        reports(line, &[(1, advice)]);
    }
}
