//! `triad balance`.

use anyhow::{Result, bail};
use serde_json::{Map, Value, json};
use triad_odds::encounter::{
    self, Encounter, EncounterFile, Findings, Group, Party, Question, Trial, unused_abilities,
};
use triad_rules::name::{Name, list};
use triad_rules::sheet::Sheet;

use super::running::RunOptions;
use crate::options::TERMS;
use crate::output::Output;
use crate::{files, progress};

#[derive(clap::Args)]
pub struct Args {
    /// The party's sheets, or an encounter file whose first side is the party
    #[arg(required = true, value_name = "PARTY")]
    party: Vec<String>,
    /// The foe: a sheet, or a name in the encounter [default: the encounter's last]
    #[arg(long, value_name = "FOE")]
    foe: Option<String>,
    /// The party's chance to win, in per cent
    #[arg(long, value_name = "PERCENT", default_value = "75", value_parser = percentage)]
    chance: f64,
    /// What to find: how many of the foe, or the points that its stats are rebuilt to
    #[arg(long, value_enum, default_value_t = By::Count)]
    by: By,
    /// With --by points, how many of the foe there are [default: as in the encounter, or 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=triad_odds::encounter::MOST_FIGHTERS as i64))]
    count: Option<u16>,
    /// How many fights to play against each foe that is near the chance
    #[arg(long, value_name = "N", default_value_t = 20_000)]
    fights: u64,
    #[command(flatten)]
    run: RunOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum By {
    Count,
    Points,
}

fn percentage(text: &str) -> Result<f64, String> {
    match text.trim_end_matches('%').trim().parse::<f64>() {
        Ok(percent) if percent > 0.0 && percent < 1.0 && !text.ends_with('%') => {
            Err(format!("write {}, or {text}% if you mean less than 1 in 100", (percent * 1e4).round() / 100.0))
        }
        Ok(percent) if percent > 0.0 && percent < 100.0 => Ok(percent),
        _ => Err("give a percentage above 0 and below 100, such as 75".into()),
    }
}

/// An encounter, with the foe's side, its place in that side, and its sheet.
type Setup = (Encounter, (usize, usize), Sheet);

impl Args {
    pub fn run(self, out: &mut Output) -> Result<()> {
        if self.count.is_some() && self.by == By::Count {
            bail!("--count goes with --by points; without that, the count is what balance finds");
        }
        let (mut encounter, foe, sheet) = self.setup()?;
        let group = &mut encounter.sides[foe.0].groups[foe.1];
        group.count = self.count.map_or(group.count.max(1), usize::from);
        let question = Question { encounter: &encounter, foe, chance: self.chance / 100.0 };
        let foes = if self.by == By::Count { question.by_count() } else { question.by_points(&sheet)? };

        let (options, (budget, _watch)) =
            (self.run.for_encounter(&encounter, self.fights), self.run.time_limit.budget()?);
        let balance = progress::of_fights(None, |tell| question.answer(&foes, &options, &budget, tell))?;

        let by = if self.by == By::Count { encounter::By::Count } else { encounter::By::Points };
        let findings = Findings {
            encounter: &encounter,
            sheet: &sheet,
            by,
            percent: self.chance,
            options: &options,
            balance: &balance,
        };
        out.report(&findings.report(&TERMS)?);
        let trials: Vec<Value> = balance.trials.iter().map(|trial| json_of(&findings, trial)).collect();
        out.json(&json!({
            "party": encounter.sides[0].name,
            "foe": foes[0].name,
            "chance": question.chance,
            "answer": balance.answer.map(|at| &trials[at]),
            "trials": trials,
            "stopped": balance.stopped,
            "rules": encounter.rules.name,
            "seed": options.seed,
            "unused": unused_abilities(&encounter.scene()),
        }));
        Ok(())
    }

    fn setup(&self) -> Result<Setup> {
        let sources = self.party.iter().map(|name| files::sheet_source(name)).collect::<Result<Vec<_>, _>>()?;
        if let Some(source) = sources.iter().find(|source| EncounterFile::is_one(source)) {
            if sources.len() > 1 {
                bail!("{} is an encounter, so it must be the only file; name the foe with --foe", source.name);
            }
            let (file, encounter) = self.run.load(source)?;
            return self.find_foe(&file, encounter);
        }
        let mut sheets = sources.iter().map(Sheet::parse).collect::<Result<Vec<_>, _>>()?;
        let Some(foe) = &self.foe else { bail!("name a foe with --foe, such as --foe thug") };
        sheets.push(files::sheet(foe)?);
        let rules = files::rules_of(&sheets, self.run.rules.chosen())?;
        let foe = sheets.pop().expect("it was just added");
        let group = |sheet| Ok(Group::new(files::playable(sheet, &rules)?, 1).able_to_fight()?);
        let groups = sheets.iter().map(group).collect::<Result<Vec<_>>>()?;
        let party = Party::new(list(groups.iter().map(|group| &group.name), "and"), groups);
        add_foe(Encounter { rules, sides: vec![party] }, foe)
    }

    fn find_foe(&self, file: &EncounterFile, encounter: Encounter) -> Result<Setup> {
        let sides = encounter.sides.iter().enumerate().skip(1);
        let mut places = sides.flat_map(|(side, party)| (0..party.groups.len()).map(move |group| (side, group)));
        let is_named = |wanted: &str, (side, group): (usize, usize)| {
            Name::new(wanted).is(&encounter.sides[side].groups[group].name) || file.names_sheet(side, group, wanted)
        };
        let found = places.rfind(|place| self.foe.as_ref().is_none_or(|wanted| is_named(wanted, *place)));
        match (found, &self.foe) {
            (Some((side, group)), _) => Ok((encounter, (side, group), file.sheet_of(side, group).clone())),
            (None, Some(wanted)) => add_foe(encounter, files::sheet(wanted)?),
            (None, None) => bail!("the encounter has only the party; name a foe with --foe"),
        }
    }
}

/// It joins the last side, unless that is the party.
fn add_foe(mut encounter: Encounter, sheet: Sheet) -> Result<Setup> {
    let foe = Group::new(files::playable(&sheet, &encounter.rules)?, 1).able_to_fight()?;
    if let [party] = &encounter.sides[..] {
        encounter.sides.push(Party { name: foe.name.clone(), targeting: party.targeting, groups: Vec::new() });
    }
    let side = encounter.sides.len() - 1;
    let group = encounter.sides[side].groups.len();
    encounter.sides[side].groups.push(foe);
    Ok((encounter, (side, group), sheet))
}

fn json_of(findings: &Findings, trial: &Trial) -> Value {
    let wins = trial.summary.sides[0].wins;
    json!({
        "count": trial.foe.count,
        "points": trial.foe.character.points_spent(),
        "stats": findings.stats(&trial.foe).map(|(name, _, value)| (name.to_string(), json!(value))).collect::<Map<_, _>>(),
        "wins": wins.share,
        "interval": [wins.low, wins.high],
        "mean_rounds": trial.summary.length.map(|length| length.mean),
        "mean_fallen": findings.fallen(trial),
        "fights": trial.summary.fights,
    })
}
