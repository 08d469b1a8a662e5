//! Help on the commands that belong to the connection. A table explains its own.

use triad_rules::name::key_of;
use triad_rules::text::Grid;

const AT_THE_DOOR: [[&str; 2]; 6] = [
    ["connect NAME PASSWORD", "Logs in. Leave the password out to type it unseen."],
    ["create NAME PASSWORD", "Makes an account. Quote a name with spaces."],
    ["join CODE", "Gives an invitation, before either of those."],
    ["screen plain", "Suits the text to a screen reader."],
    ["WHO", "Counts those who are connected."],
    ["QUIT", "Disconnects."],
];

const INSIDE: [[&str; 2]; 17] = [
    ["table", "Lists your tables, and open ones."],
    ["table/create NAME[=RULES]", "Makes a table, with you as its GM."],
    ["table/join NAME|CODE", "Goes to a table, or accepts an invitation."],
    ["table/leave", "Steps away. You keep your place."],
    ["table/invite [spectator]", "GM: makes an invitation."],
    ["table/invitations", "GM: lists the invitations."],
    ["table/revoke NUMBER", "GM: withdraws one."],
    ["table/open, table/close", "GM: lets any account join, or stops that."],
    ["page NAME=TEXT", "Speaks privately, here or across tables."],
    ["screen width=N|off|auto", "Sets where lines wrap."],
    ["screen colour=on|off|auto", "Sets whether text is coloured."],
    ["screen plain=on|off|auto", "Suits the text to a screen reader."],
    ["screen charset=NAME|auto", "Picks UTF-8, Latin-1 or ASCII."],
    ["discord", "Gives a code that ties Discord to this account."],
    ["password", "Changes your password."],
    ["WHO", "Lists who is connected."],
    ["QUIT", "Disconnects."],
];

pub const SUMMARY: &str = "Your connection: table, page, screen, discord, password, WHO, QUIT";

pub fn at_the_door() -> Grid {
    Grid::new("", AT_THE_DOOR.map(|row| row.map(str::to_owned)))
}

/// The commands that `topic` names, if it names any. With no topic, all of them.
pub fn on(topic: &str) -> Option<Grid> {
    let verb_of = |usage: &str| key_of(usage.split(['/', ' ']).next().unwrap_or_default());
    let verb = if key_of(topic) == "tables" { "table".to_owned() } else { verb_of(topic) };
    // In small letters, `who` is the table's.
    let rows = INSIDE.iter().filter(|[usage, _]| topic.is_empty() || (verb_of(usage) == verb && topic != "who"));
    Some(Grid::new("", rows.map(|row| row.map(str::to_owned)))).filter(|grid| !grid.rows.is_empty())
}
