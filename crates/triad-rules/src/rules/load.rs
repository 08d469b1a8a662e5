//! From a rules string to checked [`Rules`].

use std::sync::Arc;

use indexmap::IndexSet;

use super::part::{Header, Part, PartKind};
use super::{Rules, builtin, validate};
use crate::diagnostic::{Diagnostic, MOST_MISTAKES, Mistakes, Source, Span};
use crate::document::{self, NoFiles, Node, Resolver};
use crate::name::{Name, NameMap, list, nearest, suggest};
use crate::sheet::Sheet;

const MOST_PARTS: usize = 64;
const MOST_FIELDS_SHOWN: usize = 6;

/// An entry with one of these fields is taken to be new on purpose.
const DESCRIPTIONS: [&str; 3] = ["about", "label", "stats"];

impl Rules {
    /// Loads a rules string: one game and any overlays, joined by `+`. A part that is not built in is a file's path.
    pub fn load(rules: &Name, resolver: &dyn Resolver) -> Result<Self, Mistakes> {
        let mut loader = Loader { resolver, parts: Vec::new(), mentions: 0 };
        for part in rules.as_str().split('+') {
            loader.add(loader.find(&Name::at(part, rules.span().cloned()))?, 0)?;
        }
        loader.merge(rules)
    }

    /// Loads a rules string that names no files.
    pub fn builtin(rules: &str) -> Result<Self, Mistakes> {
        Self::load(&rules.into(), &NoFiles)
    }

    /// Whether one part of a rules string means a built-in game or overlay, and not a file.
    pub fn is_builtin(part: &Name) -> bool {
        !looks_like_path(part) && builtin::names().any(|name| part.is(name))
    }

    /// Loads one file over `under`, or else over whatever it needs.
    pub fn load_file(source: &Arc<Source>, under: Option<&str>, resolver: &dyn Resolver) -> Result<Self, Mistakes> {
        let part = Part::parse(source)?;
        let mut loader = Loader { resolver, parts: Vec::new(), mentions: 0 };
        match under {
            Some(under) => under.split('+').try_for_each(|name| loader.add(loader.find(&name.into())?, 0))?,
            None if part.header.kind == PartKind::Game => {}
            None => {
                let first_condition = part.conditions().take(usize::from(part.header.needs.is_empty()));
                part.header.needs.iter().chain(first_condition).try_for_each(|need| loader.satisfy(need))?;
                if !loader.parts.iter().any(|(part, _)| part.header.kind == PartKind::Game) {
                    loader.satisfy(&Sheet::USUAL_RULES.into())?;
                }
            }
        }
        loader.add(part, 0)?;
        loader.merge(&Name::default())
    }
}

fn looks_like_path(part: &Name) -> bool {
    part.as_str().contains(['/', '\\', '.'])
}

/// The top-level tables of each layer, with their entries.
fn sections<'a>(layers: &[&'a Node]) -> impl Iterator<Item = (&'a Name, &'a NameMap<Node>)> {
    let tops = layers.iter().filter_map(|layer| layer.entries()).flatten();
    tops.filter_map(|(section, node)| Some((section, node.entries()?)))
}

/// A value in place of a section, as in `dice = "3d6"`, is read as its first field, of which its writer knows nothing.
fn explain_bare_sections(mistakes: &mut [Diagnostic], layers: &[&Node]) {
    let tops = layers.iter().filter_map(|layer| layer.entries()).flatten();
    for (key, node) in tops.filter(|(_, node)| node.entries().is_none()) {
        let is_here = |span: &Span| Arc::ptr_eq(&span.source, &node.span.source) && span.range == node.span.range;
        let Some(mistake) = mistakes.iter_mut().find(|it| it.span.as_ref().is_some_and(is_here)) else { continue };
        let entries = sections(layers).filter(|(section, _)| *section == key).flat_map(|(_, entries)| entries.keys());
        let fields: IndexSet<&Name> = entries.collect();
        if let Some(first) = fields.first().filter(|_| !node.is_removal()) {
            mistake.message = format!("`{key}` is a section, and not one value");
            let some = list(fields.iter().take(MOST_FIELDS_SHOWN), "or");
            mistake.fix = Some(format!("set a field of it, such as {some}, by writing `{key}.{first} = ...`"));
        }
    }
}

struct Loader<'a> {
    resolver: &'a dyn Resolver,
    /// Each part, and whether it was asked for by name in place of through `extends`.
    parts: Vec<(Part, bool)>,
    mentions: usize,
}

impl Loader<'_> {
    fn find(&self, name: &Name) -> Result<Part, Mistakes> {
        if let Some(source) = builtin::source(name).filter(|_| !looks_like_path(name)) {
            return Part::parse(&source);
        }
        let mistake = match self.resolver.read(name.as_str(), name.span().map(|span| &*span.source)) {
            Ok(source) => return Part::parse(&source),
            Err(why) if looks_like_path(name) => Diagnostic::new(format!("cannot read the rules file {name}: {why}")),
            Err(_) => Diagnostic::new(format!("there is no game or overlay `{name}`"))
                .fix(suggest(name.as_str(), builtin::names()).or(Some("`triad rules` lists them".into()))),
        };
        Err(mistake.at(name.span()).into())
    }

    fn has(&self, name: &Name) -> bool {
        self.parts.iter().any(|(part, _)| part.names().any(|provided| provided == name))
    }

    fn add(&mut self, part: Part, depth: usize) -> Result<(), Mistakes> {
        self.mentions += 1;
        if self.mentions > MOST_PARTS {
            let message = format!("these rules have over {MOST_PARTS} parts, or files that extend each other");
            return Err(Diagnostic::new(message).at(part.name.span()).into());
        }
        if let Some((_, asked_for)) = self.parts.iter_mut().find(|(it, _)| it.source.name == part.source.name) {
            *asked_for |= depth == 0;
            return Ok(());
        }
        for parent in part.header.extends.iter() {
            for parent in parent.as_str().split('+').map(|text| Name::at(text, parent.span().cloned())) {
                self.add(self.find(&parent)?, depth + 1)?;
            }
        }
        self.parts.push((part, depth == 0));
        Ok(())
    }

    /// Adds a built-in part and all that it needs. An unknown name is left for `conflicts` to report.
    fn satisfy(&mut self, need: &Name) -> Result<(), Mistakes> {
        let stand_in = builtin::game_built_on(need);
        let Some(source) = builtin::source(stand_in.as_ref().unwrap_or(need)).filter(|_| !self.has(need)) else {
            return Ok(());
        };
        let part = Part::parse(&source)?;
        part.header.needs.iter().try_for_each(|need| self.satisfy(need))?;
        // A game that extends the one found so far takes its place.
        for (earlier, asked_for) in &mut self.parts {
            *asked_for &= !part.header.extends.contains(&earlier.name);
        }
        self.add(part, 0)
    }

    /// What is wrong with this choice of parts.
    fn conflicts(&self, rules: &Name) -> Vec<Diagnostic> {
        let asked_for = |kind| self.parts.iter().filter(move |(part, asked)| *asked && part.header.kind == kind);
        let games: Vec<&Name> = asked_for(PartKind::Game).map(|(part, _)| &part.name).collect();
        let mut found = Vec::new();
        if games.len() != 1 {
            let message = match games.as_slice() {
                [] => format!("`{rules}` names no game"),
                several => format!("rules have one game, and these have {}", list(several, "and")),
            };
            let example =
                if games.is_empty() { format!(", as in {}+{rules}", Sheet::USUAL_RULES) } else { String::new() };
            let fix =
                format!("start with one game, such as besm2, noir-haven or dx-d6, and add overlays with +{example}");
            return vec![Diagnostic::new(message).at(rules.span()).fix(fix)];
        }
        for (part, _) in &self.parts {
            let is_builtin = builtin::is_builtin(&part.source);
            let place = |name: &Name| if is_builtin { rules.span() } else { name.span() }.cloned();
            for need in part.header.needs.iter().filter(|need| !self.has(need)) {
                let fix = match nearest(need.as_str(), builtin::names()) {
                    Some(meant) if !need.is(meant) => format!("did you mean `{meant}`?"),
                    _ => format!("play it with {need}"),
                };
                found
                    .push(Diagnostic::new(format!("`{}` needs `{need}`", part.name)).at(place(need).as_ref()).fix(fix));
            }
            for clash in part.header.clashes.iter().filter(|clash| self.has(clash) && **clash != part.name) {
                let mut pair = [part.name.as_str(), clash.as_str()];
                pair.sort_unstable();
                let message = format!("`{}` clashes with `{}`", pair[0], pair[1]);
                found.push(Diagnostic::new(message).at(place(clash).as_ref()).fix("drop one of them".to_owned()));
            }
        }
        found
    }

    /// The game first, then each overlay after those that it needs, and otherwise as given.
    fn in_order(&self) -> Vec<&(Part, bool)> {
        let is_overlay = |(part, asked_for): &&(Part, bool)| *asked_for && part.header.kind == PartKind::Overlay;
        let (mut waiting, mut order): (Vec<_>, Vec<_>) = self.parts.iter().partition(is_overlay);
        while !waiting.is_empty() {
            let waits_for = |need: &Name| waiting.iter().any(|(other, _)| other.name == *need);
            let ready = waiting.iter().position(|(part, _)| !part.header.needs.iter().any(waits_for));
            order.push(waiting.remove(ready.unwrap_or(0)));
        }
        order
    }

    fn merge(self, asked: &Name) -> Result<Rules, Mistakes> {
        let mut mistakes = self.conflicts(asked);
        if !self.parts.iter().any(|(part, _)| part.header.kind == PartKind::Game) {
            return Err(Mistakes(mistakes));
        }
        let parts_fit = mistakes.is_empty();
        let order = self.in_order();
        let in_play: Vec<Name> = order.iter().flat_map(|(part, _)| part.names().cloned()).collect();
        let layers: Vec<&Node> = order.iter().flat_map(|(part, _)| part.layers(&in_play)).collect();
        let reading = document::read::<Rules>(&layers);
        mistakes.extend(order.iter().flat_map(|(part, _)| part.mistakes.iter().cloned()));
        mistakes.extend(reading.mistakes);
        mistakes.extend(reading.unknown_fields.iter().map(|(key, fields)| {
            let is_at_top = fields.contains(&"rulings");
            let header_fields = Header::FIELDS.iter().filter(|_| is_at_top);
            let mistake = Diagnostic::unknown("field", key, fields.iter().chain(header_fields));
            match sections(&layers).find(|(_, entries)| is_at_top && entries.contains_key(key)) {
                Some((section, _)) => {
                    mistake.fix(format!("if you mean the one in [{section}], write `{section}.{key}`"))
                }
                None => mistake,
            }
        }));
        explain_bare_sections(&mut mistakes, &layers);
        let Some(mut rules) = reading.value else { return Err(Mistakes::check(mistakes).unwrap_err()) };
        let (value_order, cycles) = rules.order_values();
        mistakes.extend(cycles);
        let removed = layers.iter().filter(|layer| builtin::is_users(Some(&layer.span))).flat_map(|it| it.removals());
        let faults = validate::mistakes(&rules, &reading.dropped, &removed.collect::<Vec<_>>());
        // A built-in overlay that lacks what it needs is full of unknown names, which say nothing more.
        mistakes.extend(faults.into_iter().filter(|fault| parts_fit || builtin::is_users(fault.span.as_ref())));
        Mistakes::check(mistakes)?;

        let names = order.iter().filter(|(_, asked_for)| *asked_for).map(|(part, _)| part.name.as_str());
        rules.name = names.collect::<Vec<_>>().join("+");
        rules.warnings = self.doubts(&rules, &layers);
        rules.parts = in_play.iter().filter(|name| !name.is(&rules.name)).cloned().collect();
        rules.value_order = value_order;
        Ok(rules)
    }

    /// New names in a user's file that look like slips for old ones, and would otherwise change nothing.
    fn doubts(&self, rules: &Rules, layers: &[&Node]) -> Vec<Diagnostic> {
        let mut doubts = Vec::new();
        for (at, layer) in layers.iter().enumerate().filter(|(_, layer)| !builtin::is_builtin(&layer.span.source)) {
            for (section, entries) in layer.entries().into_iter().flatten() {
                let under = layers[..at].iter().filter_map(|lower| lower.get(section)?.entries());
                let old: Vec<&Name> = under.flat_map(|entries| entries.keys()).collect();
                let is_described = |entry: &Node| DESCRIPTIONS.iter().any(|&field| entry.get(&field.into()).is_some());
                let is_doubtful = |(name, entry): &(&Name, &Node)| !old.contains(name) && !is_described(entry);
                for (new, _) in
                    entries.entries().filter(|_| !section.is("rulings")).into_iter().flatten().filter(is_doubtful)
                {
                    doubts.extend(nearest(new.as_str(), &old).map(|meant| {
                        let message = format!("this adds `{new}` to the {section} of {}", rules.name);
                        Diagnostic::new(message).at(new.span()).fix(format!("did you mean to change `{meant}`?"))
                    }));
                }
            }
        }
        let named = self.parts.iter().flat_map(|(part, _)| part.header.clashes.iter().chain(part.conditions()));
        let unknown = named.filter(|name| !self.has(name) && !builtin::names().any(|known| name.is(known)));
        doubts.extend(unknown.map(|name| Diagnostic::unknown("built-in game or overlay", name, builtin::names())));
        doubts.truncate(MOST_MISTAKES);
        doubts
    }
}
