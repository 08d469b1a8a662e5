//! From what a person types, such as `body` or `Kensei.cost`, to a path in a sheet.

use super::LONGEST_PATH;
use super::place::SECTIONS;
use crate::diagnostic::Diagnostic;
use crate::name::{Name, list, nearest, pick};
use crate::rules::Rules;
use crate::sheet::Sheet;

const FIELDS: [&str; 9] = ["format", "name", "rules", "genre", "points", "build", "minor", "about", "notes"];

/// The path that `typed` means. A bare name finds its section on the sheet, or else in the rules.
///
/// A path that starts with a dot is taken as it stands, which reaches fields of the user's own.
pub fn locate(sheet: &Sheet, rules: &Rules, typed: &str) -> Result<Vec<String>, Diagnostic> {
    let words = split(typed);
    if words.is_empty() || words.len() > LONGEST_PATH {
        return Err(Diagnostic::new(format!("a path is 1 to {LONGEST_PATH} names, such as body or skills.Stealth")));
    }
    if typed.trim_start().starts_with('.') { Ok(words) } else { Locator { sheet, rules }.path(&words) }
}

/// Splits at each dot that is outside quotes and brackets.
fn split(typed: &str) -> Vec<String> {
    let (mut is_quoted, mut is_bracketed) = (false, false);
    let is_divider = |c: char| {
        match c {
            '"' => is_quoted = !is_quoted,
            '(' | ')' => is_bracketed = c == '(',
            _ => {}
        }
        c == '.' && !is_quoted && !is_bracketed
    };
    let words = typed.split(is_divider).map(|word| word.trim().trim_matches('"').trim());
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

struct Locator<'a> {
    sheet: &'a Sheet,
    rules: &'a Rules,
}

/// An entry, and the words that are left after its name.
type Found<'w> = (&'static str, String, &'w [String]);

impl Locator<'_> {
    fn path(&self, words: &[String]) -> Result<Vec<String>, Diagnostic> {
        let (first, rest) = (Name::new(&words[0]), &words[1..]);
        if let Some(field) = FIELDS.iter().find(|field| first.is(field)) {
            return Ok([(*field).to_owned()].into_iter().chain(rest.iter().cloned()).collect());
        }
        let sections = SECTIONS.map(|(section, _)| section);
        let (section, entry, rest) = match sections.into_iter().find(|section| first.is(section)) {
            Some(section) if rest.is_empty() => return Ok(vec![section.to_owned()]),
            Some(section) => self.find(&[section], rest)?.unwrap_or((section, rest[0].clone(), &rest[1..])),
            None => {
                let shortened = || Some(("stats", self.shortened_stat(&first)?.to_string(), rest));
                self.find(&sections, words)?.or_else(shortened).ok_or_else(|| self.unknown(&first))?
            }
        };
        let mut path = vec![section.to_owned(), entry];
        match rest {
            [field, inner @ ..] if Name::new(field).is("sheet") && !inner.is_empty() => {
                let held = self.sheet.attributes.get(&Name::new(&path[1])).and_then(|entry| entry.sheet.as_deref());
                path.push("sheet".to_owned());
                path.extend(Locator { sheet: held.unwrap_or(&Sheet::default()), rules: self.rules }.path(inner)?);
            }
            [pmv] if section == "attributes" && self.rules.creation.pmvs.contains_key(&Name::new(pmv)) => {
                path.extend(["pmvs".to_owned(), pmv.clone()]);
            }
            _ => path.extend_from_slice(rest),
        }
        Ok(path)
    }

    /// The entry that the first words name. It may take several, since a name such as "A.I." holds dots.
    fn find<'w>(&self, sections: &[&'static str], words: &'w [String]) -> Result<Option<Found<'w>>, Diagnostic> {
        for taken in 1..=words.len() {
            let name = Name::new(&words[..taken].join("."));
            let (base, subject) = name.split_subject();
            let written = || sections.iter().flat_map(|&it| self.written(it).into_iter().map(move |each| (it, each)));
            let listed = || sections.iter().flat_map(|&it| self.listed(it).into_iter().map(move |each| (it, each)));
            let is_part_of = |whole: &Name| {
                let (its_base, its_subject) = whole.split_subject();
                its_base == name || its_subject.as_ref() == Some(&name)
            };
            let spelt = |(section, known): (&'static str, &Name)| (section, known.to_string());
            let with_subject = |(section, known)| Some((section, format!("{known} ({})", subject.as_ref()?)));
            let guesses: [Vec<_>; 4] = [
                written().filter(|(_, known)| **known == name).map(spelt).collect(),
                written().filter(|(_, known)| is_part_of(known)).map(spelt).collect(),
                listed().filter(|(_, known)| **known == name).map(spelt).collect(),
                listed().filter(|(_, known)| **known == base).filter_map(with_subject).collect(),
            ];
            match guesses.iter().find(|guess| !guess.is_empty()).map(Vec::as_slice) {
                None => {}
                Some([(section, entry)]) => return Ok(Some((section, entry.clone(), &words[taken..]))),
                Some(several) => {
                    let paths = list(several.iter().map(|(section, entry)| format!("`{section}.{entry}`")), "or");
                    return Err(Diagnostic::new(format!("`{name}` has several meanings")).fix(format!("write {paths}")));
                }
            }
        }
        Ok(None)
    }

    fn shortened_stat(&self, start: &Name) -> Option<&Name> {
        self.rules.stats.keys().nth(pick(start, self.rules.stats.keys())?)
    }

    /// Leaves out `[adjust]`, where `health=10` would add 10 for someone who meant to set it.
    fn written(&self, section: &str) -> Vec<&Name> {
        match section {
            "stats" => self.sheet.stats.keys().collect(),
            "attributes" => self.sheet.attributes.keys().collect(),
            "defects" => self.sheet.defects.keys().collect(),
            "skills" => self.sheet.skills.keys().collect(),
            "weapons" => self.sheet.weapons.keys().collect(),
            "armour" => self.sheet.armour.keys().collect(),
            _ => Vec::new(),
        }
    }

    fn listed(&self, section: &str) -> Vec<&Name> {
        match section {
            "stats" => self.rules.stats.keys().collect(),
            "attributes" => self.rules.attributes.keys().collect(),
            "defects" => self.rules.defects.keys().collect(),
            "skills" => self.rules.skills.keys().collect(),
            "weapons" => self.rules.armoury.keys().collect(),
            _ => Vec::new(),
        }
    }

    fn unknown(&self, name: &Name) -> Diagnostic {
        if let Some((value, _)) = self.rules.derived.get_key_value(name) {
            return Diagnostic::new(format!("`{name}` is worked out from the rest of the sheet"))
                .fix(format!("add to it with `adjust.{value}`"));
        }
        if let Some((attribute, _)) = self.rules.attributes.iter().find(|(_, it)| it.options.contains_key(name)) {
            return Diagnostic::new(format!("{name} is an option of {attribute}"))
                .fix(format!("pick it with `{attribute}.options={name}`"));
        }
        let entries = SECTIONS.iter().flat_map(|(section, _)| [self.written(section), self.listed(section)]).flatten();
        let known = entries.map(Name::as_str).chain(FIELDS).chain(SECTIONS.map(|(section, _)| section));
        let fix = match nearest(name.split_subject().0.as_str(), known) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("name its section, as in `attributes.{name}`, or write `.{name}` for a field of your own"),
        };
        Diagnostic::new(format!("neither the sheet nor {} has `{name}`", self.rules.name)).fix(fix)
    }
}
