//! The people at the table, and what each may do. Undo leaves people where they are.

use triad_rules::fight::narration::Tone;
use triad_rules::name::{Name, key_of};
use triad_rules::text::Grid;
use triad_rules::words::Words;

use super::Does::{Deed, Plain};
use super::Verb;
use crate::act::Act;
use crate::command::Command;
use crate::names::usable_name;
use crate::reply::{Done, require};
use crate::state::Role::{self, Gm, Player, Spectator};
use crate::state::{self, Member, MemberId, put};

const MOST_MEMBERS: usize = 100;

pub(super) const VERBS: &[Verb] = &[
    Verb::new("who", Spectator, Plain(who)).help("", "Lists the people at the table, and whom they play.", "who"),
    Verb::new("seat", Gm, Plain(seat))
        .help(
            "PERSON[=player|spectator|gm]",
            "Seats someone, changes their role, or lets them back in.",
            "seat Sam=player",
        )
        .also(&["role"]),
    Verb::new("unseat", Gm, Plain(unseat))
        .help(
            "PERSON",
            "Removes someone until you `seat` them again, and revokes every invitation. Their characters stay.",
            "unseat Sam",
        )
        .also(&["kick"]),
    Verb::new("assign", Gm, Deed(assign)).help(
        "NAMES=PERSON|nobody",
        "Gives characters to a player.",
        "assign Aiko=Sam",
    ),
    Verb::new("trust", Gm, Plain(trust)).help("PERSON[=off]", "Gives a player leave to use real dice.", "trust Sam"),
];

impl Role {
    pub fn title(self) -> &'static str {
        match self {
            Gm => "GM",
            Player => "player",
            Spectator => "spectator",
            Role::Departed => "absent",
        }
    }
}

pub(crate) fn admit(act: &mut Act, name: &str, role: Role) -> Done<MemberId> {
    let name = usable_name(name)?;
    require!(
        act.table.members().all(|(_, it)| key_of(&it.name) != key_of(&name)),
        "there is a {name} at the table already"
    );
    require_room(act)?;
    let id = MemberId(act.table.state.members.keys().last().map_or(0, |last| last.0 + 1));
    act.tell_all(Tone::Aside, format!("{name} joins the table as a {}.", role.title()));
    put(&mut act.table.state.members, id, Some(Member { name, role, trusted: false }.into()));
    Ok(id)
}

fn require_room(act: &Act) -> Done {
    require!(act.table.members().count() < MOST_MEMBERS, "the table is at its limit of {MOST_MEMBERS} people");
    Ok(())
}

fn who(act: &mut Act, command: &Command) -> Done {
    command.words().finish()?;
    let row = |(id, member): (MemberId, &Member)| {
        let played = act.visible().filter(|(_, fighter)| act.table.seat(*fighter).player == Some(id));
        let played: Vec<&str> = played.map(|(name, _)| name.as_str()).collect();
        let leave = if member.trusted { "real dice" } else { "" };
        [member.name.clone(), member.role.title().to_owned(), played.join(", "), leave.to_owned()]
    };
    let grid = Grid::new("At the table", act.table.members().map(row));
    act.reply.grids.push(grid);
    Ok(())
}

fn change_role(act: &mut Act, id: MemberId, role: Role) -> Done {
    require!(id != MemberId::HOST, "{} made this table, and stays its GM", act.table.member_name(id));
    state::edit(&mut act.table.state.members, id).role = role;
    Ok(())
}

fn seat(act: &mut Act, command: &Command) -> Done {
    let (name, role) = command.sides();
    let roles = [Player, Spectator, Gm].map(|role| (Name::new(role.title()), role));
    let role =
        role.map_or(Ok(Player), |role| Words::new(role).need("role", roles.iter().map(|(name, role)| (name, *role))))?;
    let known = act.table.members().chain(act.table.departed()).find(|(_, it)| key_of(&it.name) == key_of(name));
    let Some(id) = known.map(|(id, _)| id) else { return admit(act, name, role).map(drop) };
    if act.table.role_of(id) == Role::Departed {
        require_room(act)?;
    }
    act.tell_all(Tone::Aside, format!("{} is now a {}.", act.table.member_name(id), role.title()));
    change_role(act, id, role)
}

fn unseat(act: &mut Act, command: &Command) -> Done {
    let id = act.member(command.args)?;
    require!(id != act.who, "another GM has to do that");
    act.tell_all(Tone::Aside, format!("{} leaves the table.", act.table.member_name(id)));
    change_role(act, id, Role::Departed)
}

fn assign(act: &mut Act, command: &Command) -> Done {
    let (names, person) = act.names_and_rest(command.args);
    require!(command.args.contains('=') || !(names.is_empty() || person.is_empty()), "write it like `assign Aiko=Sam`");
    let person = person.strip_prefix("to ").unwrap_or(person);
    let mut ids = act.fighters(names)?;
    let player = if person.is_empty() || key_of(person) == "nobody" { None } else { Some(act.member(person)?) };
    let held = act
        .table
        .seats()
        .filter(|(id, seat)| !ids.contains(id) && seat.held_in.as_ref().is_some_and(|it| ids.contains(&it.0)));
    ids.extend(held.map(|(id, _)| id).collect::<Vec<_>>());
    player.into_iter().for_each(|player| act.single_out(player));
    ids.iter().for_each(|id| act.seat_mut(*id).player = player);
    let person = player.map_or("The GM", |player| act.table.member_name(player)).to_owned();
    act.tell_of(&ids, |names| format!("{person} now plays {names}."));
    Ok(())
}

fn trust(act: &mut Act, command: &Command) -> Done {
    let (name, is_trusted) = command.names_and_switch()?;
    let id = act.member(name)?;
    state::edit(&mut act.table.state.members, id).trusted = is_trusted;
    let may = if is_trusted { "may" } else { "may no longer" };
    act.tell_all(Tone::Aside, format!("{} {may} use real dice.", act.table.member_name(id)));
    Ok(())
}
