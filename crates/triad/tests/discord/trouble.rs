//! Drops, outages, rate limits and bad tokens.

use std::time::Duration;

use serde_json::json;

use crate::game::{ANN, GM, Game};
use crate::mock::{Signal, TOKEN};

fn wait_for_resumes(game: &Game, resumes: usize) {
    game.discord.wait_for("a resume", |state| (state.resumes >= resumes).then_some(()));
}

#[test]
fn it_resumes_after_each_kind_of_drop_and_misses_nothing() {
    let game = Game::new();
    let drops = [Signal::Cut, Signal::Close(4000), Signal::Send(json!({ "op": 7, "d": null }))];
    for (at, drop) in drops.into_iter().enumerate() {
        game.discord.state().socket.take().unwrap().send(drop).ok().unwrap();
        // It waits in the session until the bot is back.
        game.run(GM, &[&format!("say during drop {at}")]);
        wait_for_resumes(&game, at + 1);
    }
    assert_eq!(game.settle().matches("during drop").count(), 3);
    assert_eq!(game.discord.state().identifies, 1);
}

#[test]
fn a_silent_connection_is_replaced() {
    let game = Game::new();
    game.discord.state().weather.withholds_heartbeat_acks = true;
    wait_for_resumes(&game, 1);
    game.discord.state().weather.withholds_heartbeat_acks = false;
    game.settle();
}

#[test]
fn a_session_that_cannot_be_resumed_is_started_afresh() {
    let game = Game::new();
    game.discord.state().session = None;
    game.discord.state().signal(Signal::Close(4009));
    game.wait_for_session(2);
    game.settle();
}

#[test]
fn a_command_that_discord_gave_up_on_is_not_carried_out() {
    let game = Game::new();
    let socket = game.discord.state().socket.take().unwrap();
    let late = game.begin(GM, "triad", json!({ "command": "say too late" }));
    game.discord.state().interactions.get_mut(&late).unwrap().sent -= Duration::from_secs(4);
    socket.send(Signal::Cut).ok().unwrap();
    game.wait_for_log("went unanswered");
    assert!(!game.settle().contains("too late"));
}

/// The mock counts any request to a spent bucket as a fault.
#[test]
fn it_keeps_within_the_limits_that_headers_announce() {
    let game = Game::new();
    game.discord.state().window = Duration::from_secs(2);
    let lines: Vec<String> = (1..=14).map(|number| format!("line {number} {}", "x".repeat(1_200))).collect();
    lines.iter().for_each(|line| game.run(GM, &[&format!("emit {line}")]));
    let channel = game.wait_in_channel("line 14 ");
    let places: Vec<usize> = (1..=14).map(|number| channel.find(&format!("line {number}")).unwrap()).collect();
    assert!(places.is_sorted() && game.discord.state().spent_buckets > 0);
}

#[test]
fn it_keeps_within_the_global_limit_over_many_channels() {
    let game = Game::connected(&["--most-tables-each", "100"]);
    let in_channel = |channel| crate::game::User { channel, ..GM };
    let make = |channel| game.answer(game.begin(in_channel(channel), "table create", json!({ "name": "Side" })));
    (600..615).for_each(|channel| drop(make(channel)));
    for round in 0..3 {
        for channel in 600..615 {
            game.begin(in_channel(channel), "triad", json!({ "command": format!("scene Act {round}") }));
        }
        (600..615).for_each(|channel| drop(game.wait_in(channel, &format!("Act {round}"))));
    }
}

#[test]
fn it_waits_out_a_429_of_any_scope() {
    let game = Game::new();
    for scope in ["user", "shared", "global"] {
        game.settle();
        game.discord.state().weather.surprise_limit = Some(scope);
        game.run(GM, &[&format!("say past a {scope} limit")]);
    }
    assert_eq!(game.settle().matches("past a").count(), 3);
}

#[test]
fn a_message_whose_answer_was_lost_is_not_doubled() {
    let game = Game::new();
    game.settle();
    game.discord.state().weather.loses_an_answer = true;
    game.run(GM, &["say once"]);
    assert_eq!(game.settle().matches("once").count(), 1);
}

#[test]
fn after_an_outage_the_channel_catches_up() {
    let game = Game::with_fighters();
    game.settle();
    game.discord.state().weather.is_down = true;
    game.discord.state().signal(Signal::Cut);
    game.in_terminal(&["say first", "damage Aiko=5"]);
    game.wait_for_log("Discord cannot be reached");
    let flood: Vec<String> = (1..=300).map(|number| format!("emit line {number}. {}", "x".repeat(100))).collect();
    game.in_terminal(&flood.iter().map(String::as_str).collect::<Vec<_>>());
    game.wait_for_log("gateway cannot be reached");

    game.discord.state().weather.is_down = false;
    let channel = game.wait_in_channel("line 300.");
    assert!(channel.contains("\"first\"") && channel.contains("Left out") && !channel.contains("line 20."));
    game.wait_for_tracker("70/75");
    wait_for_resumes(&game, 1);
    game.run(ANN, &["say back"]);
}

#[test]
fn lines_that_were_not_posted_before_a_restart_are_posted_after_it() {
    let mut game = Game::with_fighters();
    // The tracker is edited only once the lines before it are noted as posted.
    game.run(GM, &["say before", "damage Aiko=5"]);
    game.wait_for_tracker("70/75");
    game.discord.state().weather.is_down = true;
    game.in_terminal(&["say during"]);
    game.serve(&[]);
    game.discord.state().weather.is_down = false;
    let channel = game.wait_in_channel("during");
    assert_eq!(["before", "during"].map(|word| channel.matches(word).count()), [1, 1], "{channel}");
}

#[test]
fn the_server_starts_while_discord_is_down() {
    let mut game = Game::idle();
    game.discord.state().weather.is_down = true;
    game.serve(&[]);
    game.wait_for_log("Discord cannot be reached");
    game.discord.state().weather.is_down = false;
    game.wait_for_session(1);
    game.create_table();
}

#[test]
fn a_bot_that_may_not_post_answers_in_private_and_says_why() {
    let game = Game::new();
    game.settle();
    game.discord.state().weather.forbids_posts = true;
    let answer = game.slash(GM, "roll", json!({ "dice": "1d1+776" }));
    assert!(answer.contains("rolls 777") && answer.contains("The bot cannot post here"), "{answer}");
    game.wait_for_log("Missing Permissions");
}

#[test]
fn a_blocked_message_is_announced_and_the_story_goes_on() {
    let game = Game::new();
    game.discord.state().weather.blocked_word = Some("drat");
    game.run(GM, &["say drat"]);
    game.wait_in_channel("moderation blocked some lines");
    game.settle();
}

#[test]
fn a_deleted_channel_is_unlinked() {
    let game = Game::new();
    game.settle();
    game.discord.state().weather.has_lost_channels = true;
    game.in_terminal(&["say hello"]);
    game.wait_for_log("a Discord channel is gone");
    assert!(game.triad(GM, "who").contains("this channel has no table"));
}

#[cfg(unix)]
#[test]
fn stopping_the_server_ends_the_session() {
    let mut game = Game::new();
    assert!(game.terminate().success());
    game.discord.wait_for("the session's end", |state| state.session.is_none().then_some(()));
}

/// Every test also ends by searching the log for the token.
#[test]
fn a_bad_token_is_tried_once_and_never_shown() {
    let mut game = Game::idle();
    game.discord.state().weather.rejects_token = true;
    game.serve(&[]);
    game.wait_for_log("Discord does not accept the token");
    assert_eq!(game.discord.state().requests.len(), 1);

    let game = Game::new();
    game.discord.state().signal(Signal::Close(4004));
    game.wait_for_log("Discord does not accept the token");
    assert_eq!(game.discord.state().resumes, 0);
}

#[test]
fn the_token_comes_from_the_environment_or_a_file() {
    let mut game = Game::idle();
    let path = game.folder.path().join("token");
    let refusal = |options: &[&str], token: Option<&str>| {
        let mut command = game.command();
        let output = command.args(options).envs(token.map(|token| ("TRIAD_DISCORD_TOKEN", token))).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!text.contains(TOKEN), "{text}");
        (output.status.code(), text)
    };
    assert!(matches!(refusal(&["--discord"], None), (Some(2), text) if text.contains("TRIAD_DISCORD_TOKEN")));
    assert!(matches!(refusal(&["--discord-token-file", TOKEN], None), (Some(2), text) if text.contains("name a file")));
    let two_words = format!("token {TOKEN}");
    assert!(matches!(refusal(&["--discord"], Some(&two_words)), (Some(2), text) if text.contains("one word")));
    assert!(matches!(refusal(&["--help"], Some(TOKEN)), (Some(0), text) if text.contains("--discord-token-file")));
    assert!(game.discord.state().requests.is_empty());

    std::fs::write(path, format!("\u{feff}{TOKEN}\r\n")).unwrap();
    game.start(game.command().args(["--discord-token-file", "token"]));
    game.wait_for_log("client_id=7");
}
