//! The rules that an import reads by. Each set is loaded once.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use triad_rules::name::Name;
use triad_rules::rules::{Rules, overlays_with_stats};
use triad_rules::sheet::Sheet;

use super::Remark;
use super::lexicon::Lexicon;

const MOST_RULES: usize = 50;

/// Fewer of an overlay's stats than this may be there by chance.
const FEWEST_TELLING_STATS: usize = 3;

static OVERLAYS: LazyLock<Vec<(Name, Vec<Name>)>> = LazyLock::new(overlays_with_stats);

pub struct Shelf {
    chosen: Option<Arc<Lexicon>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    loaded: Vec<(String, Result<Arc<Lexicon>, String>)>,
    remarks: Vec<Remark>,
}

impl Shelf {
    pub fn new(chosen: Option<&Rules>) -> Self {
        Self { chosen: chosen.map(|rules| Lexicon::new(rules.clone()).into()), state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn chosen(&self) -> Option<&Arc<Lexicon>> {
        self.chosen.as_ref()
    }

    /// Built-in rules, whatever was chosen.
    pub fn load(&self, rules: &str) -> Result<Arc<Lexicon>, String> {
        let mut state = self.state();
        if let Some((_, found)) = state.loaded.iter().find(|(name, _)| name == rules) {
            return found.clone();
        }
        if state.loaded.len() >= MOST_RULES {
            return Err(format!("the file is over the limit of {MOST_RULES} sets of rules"));
        }
        let found = Rules::builtin(rules).map(|rules| Lexicon::new(rules).into()).map_err(|why| why.to_string());
        state.loaded.push((rules.to_owned(), found.clone()));
        found
    }

    /// The chosen rules, or else those that a character names, or else the usual ones.
    pub fn for_character(&self, named: Option<&str>) -> Result<Arc<Lexicon>, String> {
        match (&self.chosen, named) {
            (Some(chosen), _) => Ok(chosen.clone()),
            (None, Some(named)) if named.contains(['.', '/', '\\']) => {
                let parts: Vec<&str> = named.split('+').filter(|part| Rules::is_builtin(&Name::new(part))).collect();
                let known = self.load(&parts.join("+")).or_else(|_| self.load(Sheet::USUAL_RULES))?;
                self.remark(format!("`{named}` names a file, so totals were checked under {}", known.rules.name));
                Ok(known)
            }
            (None, Some(named)) => self.load(named),
            (None, None) => {
                self.remark(format!("no rules are named, so {} is taken", Sheet::USUAL_RULES));
                self.load(Sheet::USUAL_RULES)
            }
        }
    }

    /// For a file that names no rules, but may give stats that only an overlay has.
    pub fn for_stats(&self, is_given: impl Fn(&str) -> bool) -> Result<Arc<Lexicon>, String> {
        if let Some(chosen) = &self.chosen {
            return Ok(chosen.clone());
        }
        let usual = self.load(Sheet::USUAL_RULES)?;
        let has_most = |stats: &[Name]| {
            let added = || stats.iter().filter(|stat| !usual.rules.stats.contains_key(*stat));
            added().filter(|stat| is_given(stat.key())).count() >= FEWEST_TELLING_STATS.max(added().count() / 2 + 1)
        };
        let fits = OVERLAYS.iter().find(|(_, stats)| has_most(stats));
        let Some((overlay, _)) = fits else { return self.for_character(None) };
        let rules = format!("{}+{overlay}", Sheet::USUAL_RULES);
        self.remark(format!("no rules are named, and {rules} is taken because it has the stats that are given"));
        self.load(&rules)
    }

    pub fn remark(&self, message: String) {
        let remarks = &mut self.state().remarks;
        if remarks.len() < MOST_RULES && remarks.iter().all(|earlier| earlier.message != message) {
            remarks.push(Remark::guess(None, message));
        }
    }

    pub fn into_remarks(self) -> Vec<Remark> {
        std::mem::take(&mut self.state().remarks)
    }
}
