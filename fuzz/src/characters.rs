//! Sheets, stat blocks and rules files, followed as far as a fight.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use triad_formats::{Format, Options, export, import};
use triad_rules::diagnostic::{Mistakes, Source};
use triad_rules::dice::SeededDice;
use triad_rules::document::NoFiles;
use triad_rules::fight::narration::{Omniscient, narrate};
use triad_rules::fight::{Action, Attack, Fight, FighterId, Log, Scene, odds};
use triad_rules::rules::Rules;
use triad_rules::score::CheckRequest;
use triad_rules::sheet::{self, Character, Outline, Sheet, examples};
use triad_rules::words::Words;

const ATTACKS: [&str; 5] = ["", "vital", "grapple", "cover 2", "+1"];

/// What was read, or else nothing, once the mistakes have been put into words.
fn or_explained<T>(result: Result<T, Mistakes>) -> Option<T> {
    result.inspect_err(|mistakes| assert!(!mistakes.to_string().is_empty())).ok()
}

fn rules_of(sheet: &Sheet) -> Option<Arc<Rules>> {
    static LOADED: Mutex<BTreeMap<String, Arc<Rules>>> = Mutex::new(BTreeMap::new());
    let (mut loaded, name) = (LOADED.lock().expect("a panic ends the run"), sheet.rules_named());
    if loaded.len() > 100 {
        loaded.clear();
    }
    if !loaded.contains_key(name.as_str()) {
        loaded.insert(name.to_string(), or_explained(Rules::load(&name, &NoFiles))?.into());
    }
    loaded.get(name.as_str()).cloned()
}

fn parse(text: &str) -> Result<Sheet, Mistakes> {
    Sheet::parse(&Source::new("fuzz.toml", text))
}

pub fn sheet(text: &str) {
    let Some(sheet) = or_explained(parse(text)) else { return };
    let saved = sheet.to_toml();
    assert_eq!(parse(&saved).expect("a saved sheet loads").to_toml(), saved);
    if let Some(rules) = rules_of(&sheet) {
        print_and_play(sheet, &rules, text.len());
    }
}

/// A first line such as `#.csv` gives the file's ending.
pub fn stat_block(text: &str) {
    let (ending, text) = text.strip_prefix("#.").and_then(|rest| rest.split_once('\n')).unwrap_or(("txt", text));
    // Loading rules takes longer than reading a stat block, so most are given theirs.
    let chosen = rules_of(&Sheet::default()).filter(|_| !text.len().is_multiple_of(8));
    let Some(imported) = or_explained(import(text, &format!("fuzz.{ending}"), chosen.as_deref())) else { return };
    for character in imported.characters {
        let sheet = parse(&character.toml).expect("an imported sheet loads");
        let rules = rules_of(&sheet).expect("an imported sheet's rules load");
        Character::build(&sheet, &rules).expect("an imported sheet builds");
    }
}

/// A first line such as `#: noir-haven` gives the rules under the file. A sheet may follow a line `#--`.
pub fn rules(text: &str) {
    let (text, own_sheet) = text.split_once("\n#--\n").map_or((text, None), |(rules, sheet)| (rules, Some(sheet)));
    let under = text.lines().next().and_then(|line| line.strip_prefix("#: "));
    let Some(rules) = or_explained(Rules::load_file(&Source::new("fuzz.toml", text), under, &NoFiles)) else { return };
    let (rules, names) = (Arc::new(rules), examples::names().collect::<Vec<_>>());
    if let Some(sheet) = own_sheet.and_then(|text| parse(text).ok()) {
        return print_and_play(sheet, &rules, text.len());
    }
    if text.len().is_multiple_of(16) {
        or_explained(sheet::random(&rules, &Outline::default(), &mut SeededDice::new(1)));
    }
    let fitting = examples::names_for(&rules);
    for name in [fitting.first().unwrap_or(&names[0]), &names[text.len() % names.len()]] {
        let source = examples::source(&(*name).into()).expect("it is an example");
        print_and_play(Sheet::parse(&source).expect("examples load"), &rules, text.len());
    }
}

/// `variety` chooses among formats, attacks and dice, since trying all of them for each input would be slow.
fn print_and_play(sheet: Sheet, rules: &Arc<Rules>, variety: usize) {
    let Some(character) = or_explained(Character::build(&sheet, rules)).map(Arc::new) else { return };
    character.summary(rules).iter().for_each(|grid| drop(grid.lines()));
    let formats: Vec<_> = Format::ALL.into_iter().filter(|format| !format.is_pdf()).collect();
    let format = formats[variety % formats.len()];
    let exported = or_explained(export(&[sheet], rules, format, Options::default()));
    if let (Some(exported), Format::Text | Format::Json) = (exported, format) {
        let text = String::from_utf8(exported.bytes).expect("an export is text");
        import(&text, "fuzz", Some(rules)).expect("an export can be imported");
    }

    let mut actions = Vec::new();
    if let Ok((request, spend)) = CheckRequest::read(rules, &character, &mut Words::new("body")) {
        actions.push(Action::Check { request: request.into(), spend });
    }
    if let Ok(mut attack) = Attack::read(rules, &character, &mut Words::new(ATTACKS[variety / 5 % ATTACKS.len()])) {
        attack.targets.push(FighterId::SECOND);
        actions.push(attack.into());
    }
    let scene = Scene::duel(Arc::clone(rules), Arc::clone(&character), Arc::clone(&character));
    let (mut fight, mut dice, mut log) = (Fight::new(&scene), SeededDice::new(variety as u64), Log::on());
    for action in actions {
        if fight.refusal(&scene, FighterId::FIRST, &action).is_none() {
            if variety.is_multiple_of(7) {
                _ = odds::of_action(&scene, &fight, FighterId::FIRST, &action);
            }
            fight.begin(&scene, FighterId::FIRST, action, &mut log);
            fight.roll_on(&scene, &mut dice, &mut log).expect("seeded dice do not run out");
        }
    }
    if !character.is_vehicle() {
        fight = Fight::new(&scene);
        fight.start(&scene, scene.ids());
        for _ in 0..3 {
            if fight.finish(&scene).is_none() {
                fight.play_round(&scene, &mut dice, &mut log).expect("seeded dice do not run out");
            }
        }
    }
    narrate(&scene, &Omniscient, &log.take());
}
