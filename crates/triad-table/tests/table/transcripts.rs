//! Plays the `triad` blocks of a Markdown page, and compares the page with what came of them.
//!
//! `Sam> attack Thug {3 4}` is typed by Sam, and the dice then show 3 and 4. A `##` heading starts a new table. Run with
//! `TRYCMD=overwrite` to bring the pages up to date.

use std::path::{Path, PathBuf};

use triad_table::Job;

use crate::game::{Game, text_of};

pub fn page(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[track_caller]
pub fn assert_page_is(path: &Path, text: String) {
    snapbox::Assert::new().action_env("TRYCMD").eq(text, snapbox::Data::read_from(path, None).raw());
}

fn reply_to(game: &mut Game, who: &str, typed: &str) -> String {
    let scripted = typed.strip_suffix('}').and_then(|typed| typed.rsplit_once(" {"));
    let (command, faces) = scripted.unwrap_or((typed, ""));
    game.dice.faces = faces.split_whitespace().map(|face| face.trim_end_matches(',').parse().unwrap()).collect();
    let outcome = game.play(who, command).and_then(|mut reply| {
        if let Some(Job::Action(wager)) = reply.job.take().map(|job| *job) {
            wager.weigh(&mut reply)?;
        }
        Ok(reply)
    });
    let text = outcome.map_or_else(|why| format!("error: {why}\n"), |reply| text_of(&reply));
    if game.dice.faces.is_empty() { text } else { format!("{text}UNUSED DICE: {:?}\n", game.dice.faces) }
}

fn replay(path: &str) {
    let path = page(path);
    let (mut game, mut text, mut is_in_block) = (Game::after(&[]), String::new(), false);
    for line in std::fs::read_to_string(&path).unwrap().lines() {
        let typed = line.split_once("> ").filter(|(who, _)| !who.is_empty() && who.chars().all(char::is_alphabetic));
        if line.starts_with("```") {
            is_in_block = line == "```triad";
        } else if !is_in_block && line.starts_with("## ") {
            game = Game::after(&[]);
        } else if is_in_block {
            text.extend(typed.map(|(who, command)| format!("{line}\n{}", reply_to(&mut game, who, command))));
            continue;
        }
        text += &format!("{line}\n");
    }
    assert_page_is(&path, text.clone());
    assert!(!text.contains("UNUSED DICE"), "{} scripts dice that nothing rolls", path.display());
}

macro_rules! pages {
    ($folder:literal: $($name:ident)*) => {$(
        #[test]
        fn $name() {
            replay(&format!("{}/{}.md", $folder, stringify!($name).replace('_', "-")));
        }
    )*};
}

pages!("tests/transcripts":
    c7_rounds c10_recovery c11_shock c12_untrained b6_further_defences n1_ledger n4_several_attackers n5_resolution
    n8_stances n9_energy n10_grapple n11_escape n12_strangle_and_throw n13_called_shots n14_vehicles n15_modifiers
    x5_accidents h5_mind_combat s2_minor_npcs e1_protection e2_auto_fire e3_area_effect e4_burning e5_shots_and_rerolls
    e6_held_sheets c6_contests c7_new_initiative building plain_words
);
pages!("../../docs/evenings": noir_haven tri_stat_dx high_rolls opposed_d6);
pages!("../../docs": table);
