//! One rules file: its header, and the layers that it adds.

use std::path::Path;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Mistakes, Source};
use crate::document::{self, Node, OneOrMany};
use crate::name::Name;

/// What a rules file says of itself.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Header {
    pub format: Option<i64>,
    /// What other files call it. Left out, the file's name without `.toml`.
    pub name: Option<Name>,
    pub about: String,
    /// Left out, a file that `extends` another is a game and any other is an overlay.
    pub kind: PartKind,
    /// The rules that a game starts from.
    pub extends: OneOrMany<Name>,
    /// Games and overlays that must be in the rules string too.
    pub needs: OneOrMany<Name>,
    pub clashes: OneOrMany<Name>,
    /// Other games and overlays that this one stands for.
    pub provides: Vec<Name>,
    /// Tables that start afresh in place of merging, such as "difficulties".
    pub replaces: OneOrMany<Name>,
}

impl Header {
    pub(super) const FIELDS: [&str; 9] =
        ["format", "name", "about", "kind", "extends", "needs", "clashes", "provides", "replaces"];

    pub fn of(source: &Arc<Source>) -> Result<Self, Mistakes> {
        Ok(Part::parse(source)?.header)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PartKind {
    Game,
    #[default]
    Overlay,
    /// Only for games to extend.
    Base,
}

pub(super) struct Part {
    pub name: Name,
    pub header: Header,
    pub source: Arc<Source>,
    /// Faults in the header, which are reported along with the rest.
    pub mistakes: Vec<Diagnostic>,
    erasers: Vec<Node>,
    body: Node,
    /// Layers that apply only along with the part that each names.
    conditional: Vec<(Name, Node)>,
}

impl Part {
    pub fn parse(source: &Arc<Source>) -> Result<Self, Mistakes> {
        let mut body = Node::parse(source)?;
        let reading = document::read::<Header>(&[&body.split_off(&Header::FIELDS)]);
        let (mut header, mut mistakes) = (reading.value.unwrap_or_default(), reading.mistakes);
        if header.kind == PartKind::Overlay && !header.extends.is_empty() {
            header.kind = PartKind::Game;
        }
        let with = body.split_off(&["with"]);
        let mut conditional = Vec::new();
        if let Some(with) = with.get(&"with".into()) {
            match with.entries().filter(|layers| layers.values().all(|layer| layer.entries().is_some())) {
                Some(layers) => conditional.extend(layers.clone()),
                None => mistakes.push(Diagnostic::new("`with` must hold tables, as in [with.dx]").at(Some(&with.span))),
            }
        }
        let file_stem = || Path::new(&source.name).file_stem().unwrap_or_default().to_string_lossy();
        let name = header.name.clone().filter(|name| !name.as_str().is_empty());
        let name = name.unwrap_or_else(|| Name::at(&file_stem(), Some(body.span.clone())));
        let erase = |path: &Name| Node::eraser(path.as_str(), path.span().unwrap_or(&body.span));
        let erasers = header.replaces.iter().map(erase).collect();
        Ok(Self { name, header, source: Arc::clone(source), mistakes, erasers, body, conditional })
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> {
        [&self.name].into_iter().chain(&self.header.provides)
    }

    /// The stats that it says anything of.
    pub fn stats(&self) -> impl Iterator<Item = &Name> {
        self.body.get(&"stats".into()).and_then(Node::entries).into_iter().flat_map(|stats| stats.keys())
    }

    /// The games and overlays that its `with` tables wait for.
    pub fn conditions(&self) -> impl Iterator<Item = &Name> {
        self.conditional.iter().map(|(condition, _)| condition)
    }

    pub fn layers<'a>(&'a self, in_play: &'a [Name]) -> impl Iterator<Item = &'a Node> {
        let conditional = self.conditional.iter().filter(|(condition, _)| in_play.contains(condition));
        self.erasers.iter().chain([&self.body]).chain(conditional.map(|(_, layer)| layer))
    }
}
