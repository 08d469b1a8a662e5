//! Stat blocks as people type them. Each line is read for what it means, so no layout is assumed.

mod blocks;
mod lines;
mod meaning;
mod reader;
mod values;

use std::sync::Arc;

use triad_rules::diagnostic::Mistakes;
use triad_rules::name::key_of;
use triad_rules::rules::Rules;

use super::labels::{self, Field};
use super::lexicon::Lexicon;
use super::settle::{hand_over_machines, settle};
use super::{File, Import, SourceFormat, gather};
use lines::Line;
pub use lines::straighten;

const MOST_LINES: usize = 50_000;

pub fn read(file: &File) -> Result<Import, Mistakes> {
    file.check_size()?;
    if file.text().lines().count() > MOST_LINES {
        return Err(file.mistake(None, format!("it is over the limit of {MOST_LINES} lines")).into());
    }
    let lines = lines::lines(file.text());
    let lexicon = rules_for(&lines, file).map_err(|why| file.mistake(None, why))?;
    let lines = meaning::meanings(lines, &lexicon);
    let blocks = blocks::blocks(&lines, &lexicon);
    file.check_count(blocks.len())?;
    let drafts = blocks.iter().map(|block| reader::read(&lines, block, &lexicon)).collect();
    let characters = hand_over_machines(drafts, &lexicon).into_iter().map(|draft| settle(draft, &lexicon, file));
    gather(SourceFormat::StatBlock, characters, Vec::new())
}

/// Those that were chosen, or that a line names, or that the stats call for.
fn rules_for(lines: &[Line], file: &File) -> Result<Arc<Lexicon>, String> {
    let labelled = lines.iter().filter_map(|line| line.text.split_once(':'));
    let named = labelled.filter(|(label, _)| labels::field(label) == Some(Field::Rules)).map(|(_, it)| it.trim());
    match named.take(1).find(|rules| file.shelf.load(rules).is_ok()) {
        Some(named) => file.shelf.for_character(Some(named)),
        None => {
            if file.shelf.chosen().is_none()
                && let Some(lexicon) = mentioned_game(lines, file)
            {
                return Ok(lexicon);
            }
            let lines: Vec<String> = lines.iter().map(|line| line.text.to_lowercase()).collect();
            let has_number = |stat: &str| {
                let mut after = lines.iter().filter_map(|line| line.split_once(stat));
                after.any(|(_, rest)| rest.chars().take(12).any(|c| c.is_ascii_digit()))
            };
            file.shelf.for_stats(has_number)
        }
    }
}

/// "Tri-Stat dX, d10".
fn mentioned_game(lines: &[Line], file: &File) -> Option<Arc<Lexicon>> {
    let line = lines.iter().find(|line| key_of(&line.text).contains("tristatd"))?;
    let words = line.text.split(|c: char| !c.is_alphanumeric()).map(|word| word.trim_start_matches('2').to_lowercase());
    let game = words
        .filter(|word| word.ends_with(|c: char| c.is_ascii_digit()))
        .map(|word| format!("dx-{word}"))
        .find(|game| Rules::is_builtin(&game.as_str().into()));
    file.shelf.remark(match &game {
        Some(game) => format!("line {} mentions {game}, so that is taken", line.number),
        None => format!("line {} mentions dX but no die; name its rules, such as dx-d6", line.number),
    });
    file.shelf.load(&game?).ok()
}
