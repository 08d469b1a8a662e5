//! Reads `table COMMAND` or `job NAME` on each line, calls the libraries as an embedder would, and prints the seconds
//! that took. It runs in a folder that `bench/inputs.py` has filled.

use std::error::Error;
use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use triad_formats::Format;
use triad_odds::encounter::{self, Encounter, EncounterFile};
use triad_odds::report::Terms;
use triad_odds::{Budget, compare, duel};
use triad_rules::diagnostic::Source;
use triad_rules::dice::SeededDice;
use triad_rules::document::Resolver;
use triad_rules::fight::{Fight, Scene};
use triad_rules::rules::Rules;
use triad_rules::sheet::{Character, Sheet};
use triad_table::{Context, Entry, MemberId, Table};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const TERMS: Terms = Terms { energy: "", seed: "", by_points: "", count: "", time_limit: "" };

struct Folder;

impl Resolver for Folder {
    fn read(&self, path: &str, _: Option<&Source>) -> std::result::Result<Arc<Source>, String> {
        Ok(Source::new(path, std::fs::read_to_string(path).map_err(|why| why.to_string())?))
    }
}

fn sheet(path: &str) -> Result<Sheet> {
    Ok(Sheet::parse(&Folder.read(path, None)?)?)
}

fn encounter(path: &str, rules: &Arc<Rules>) -> Result<Encounter> {
    let file = EncounterFile::read(&Folder.read(path, None)?, &Folder)?;
    file.cast(rules, |sheet| Ok(Character::build(sheet, rules)?.into()))
}

/// `rules` are loaded already, as a program would keep them.
fn job(name: &str, rules: &Arc<Rules>) -> Result {
    let (budget, fights) = (&Budget::default(), &encounter::Options { fights: 10_000, ..Default::default() });
    let house = || Rules::load(&"besm2+house.toml".into(), &Folder);
    let build = |path| -> Result<Character> { Ok(Character::build(&sheet(path)?, rules)?) };
    match name {
        "rules" => _ = black_box(house()?),
        "sheet" => _ = black_box(build("hero.toml")?.summary(rules)),
        "import" => _ = black_box(triad_formats::import(&Folder.read("posts.txt", None)?.text, "posts.txt", None)?),
        "pdf" => _ = black_box(triad_formats::export(&[sheet("hero.toml")?], rules, Format::Pdf, Default::default())?),
        "duel" | "best" => {
            let scene = Scene::duel(rules.clone(), build("first.toml")?, build("second.toml")?);
            let question = duel::Question { best: name == "best", energy: Some(0), ..Default::default() };
            black_box(question.answer(scene, budget, &TERMS)?);
        }
        "simulate" => {
            let scene = encounter("melee.toml", rules)?.scene();
            black_box(encounter::simulate(&scene, &Fight::new(&scene), fights, budget, &|_| ())?);
        }
        "balance" => {
            let question =
                encounter::Question { encounter: &encounter("party.toml", rules)?, foe: (1, 0), chance: 0.75 };
            black_box(question.answer(&question.by_count(), fights, budget, &|_| ())?);
        }
        "compare" => _ = black_box(compare::compare(&[rules.clone(), house()?.into()], &Default::default(), budget)?),
        _ => return Err(format!("there is no job {name}").into()),
    }
    Ok(())
}

fn main() -> Result {
    let rules = Arc::new(Rules::builtin("besm2")?);
    let (mut table, mut log, mut dice) = (Table::new("GM", Some(&rules))?, Vec::<Entry>::new(), SeededDice::new(1));
    for line in std::io::stdin().lines() {
        let (line, began) = (line?, Instant::now());
        match line.split_once(' ') {
            Some(("job", name)) => job(name, &rules)?,
            Some(("table", command)) => {
                let mut context = Context { dice: &mut dice, files: &Folder, history: &log, now: &Default::default() };
                let (mut reply, entry) = table.accept(table.decide(MemberId::HOST, command, &mut context)?);
                log.extend(entry);
                triad_odds::job::finish(&mut reply, &Budget::default())?;
            }
            _ => return Err(format!("cannot read `{line}`").into()),
        }
        println!("{}", began.elapsed().as_secs_f64());
    }
    Ok(())
}
