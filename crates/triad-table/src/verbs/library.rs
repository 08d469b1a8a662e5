//! Where sheets come from: files, the examples, and the GM's library of NPCs to reuse.

use std::sync::Arc;

use triad_rules::diagnostic::Source;
use triad_rules::fight::narration::Tone;
use triad_rules::name::{key_of, nearest};
use triad_rules::sheet::{Sheet, examples};
use triad_rules::text::Grid;

use super::Does::{Deed, Plain};
use super::{Verb, sheets};
use crate::act::Act;
use crate::command::Command;
use crate::names::usable_name;
use crate::reply::{Done, refuse, require};
use crate::state::Role::Gm;
use crate::state::{Filed, put};

const MOST_FILED: usize = 1_000;

pub(super) const VERBS: &[Verb] = &[
    Verb::new("library", Gm, Plain(library)).help("", "Lists the NPCs that are filed for reuse.", "library"),
    Verb::new("file", Gm, Deed(file))
        .help("NAME|SHEET", "Files a sheet in the library, or with /remove takes it out.", "file Thug 1")
        .switches(&["remove"]),
];

/// A sheet from a file, the GM's library or the examples, in that order.
pub(super) fn find_sheet(act: &Act, typed: &str) -> Done<Arc<Source>> {
    let name = typed.trim_matches(['"', '\'']);
    require!(!name.is_empty(), "name a sheet, such as the example `thug`");
    let library = || act.table.state.library.values().filter(|_| act.is_gm());
    let filed = || library().find(|it| key_of(&it.name) == key_of(name)).map(|it| Source::new(&it.name, &*it.sheet));
    act.files.read(name, None).or_else(|why| {
        let known = || filed().or_else(|| examples::source(&name.into())).filter(|_| !name.contains(['/', '.']));
        act.files.read(&format!("{name}.toml"), None).ok().or_else(known).ok_or_else(|| {
            let meant = nearest(name, library().map(|it| it.name.clone()).chain(examples::names().map(str::to_owned)));
            let blank = if act.is_gm() {
                format!("`npc/new {name}` makes an NPC from nothing, and `library` lists the sheets")
            } else {
                "`new NAME` starts a character, and `set` adds to it".to_owned()
            };
            match meant {
                _ if name.contains(['/', '.']) => format!("cannot read {name}: {why}"),
                Some(meant) => format!("there is no sheet `{name}`; did you mean `{meant}`?"),
                None => format!("there is no sheet `{name}`; {blank}"),
            }
            .into()
        })
    })
}

fn library(act: &mut Act, command: &Command) -> Done {
    command.words().finish()?;
    let names: Vec<String> = act.table.state.library.values().map(|filed| filed.name.clone()).collect();
    let examples = examples::names_for(act.rules()).join(", ");
    act.reply.grids.extend((!names.is_empty()).then(|| Grid::new("Library", names.iter().map(|name| [name.clone()]))));
    act.answer(Tone::Aside, format!("`file NAME` files an NPC. Examples for this game: {examples}."));
    act.attach(serde_json::json!({ "library": names }));
    Ok(())
}

fn file(act: &mut Act, command: &Command) -> Done {
    if command.has("remove") {
        let key = key_of(command.args);
        let Some(filed) = act.table.state.library.get(&key) else { refuse!("the library has no `{}`", command.args) };
        act.tell_gm(format!("{} is out of the library.", filed.name));
        put(&mut act.table.state.library, key, None);
        return Ok(());
    }
    let seated = act.visible().find(|(name, _)| name.is(command.args)).map(|(_, id)| id);
    let (name, text) = match seated {
        Some(id) => {
            let seat = act.table.seat(id);
            (seat.group.clone().unwrap_or(seat.name.clone()), sheets::papers(act, id)?.played().to_owned())
        }
        None => {
            let source = find_sheet(act, command.args)?;
            (usable_name(Sheet::parse(&source)?.name.unwrap_or_default().as_str())?, source.text.clone())
        }
    };
    require!(act.table.state.library.len() < MOST_FILED, "the library is at its limit of {MOST_FILED} sheets");
    act.tell_gm(format!("{name} is in the library: `npc {name}` brings one in."));
    let filed = Filed { sheet: sheets::with_name(&text, &name)?.into(), name };
    put(&mut act.table.state.library, key_of(&filed.name), Some(filed.into()));
    Ok(())
}
