//! The slow work that a table's commands ask for.

use serde_json::json;
use triad_rules::chart;
use triad_rules::fight::narration::{Line, Tone};
use triad_rules::fight::{Fight, Scene};
use triad_rules::name::count;
use triad_rules::text::{Grid, bar, percent};
use triad_table::{Job, Refused, Reply};

use crate::encounter::{Options, SideResult, simulate, unused_abilities};
use crate::report::{Bars, with_commas};
use crate::{Budget, duel};

const USUAL_FIGHTS: u64 = 10_000;
const BAR_WIDTH: usize = 20;

/// Does the job that a reply carries, if any, and adds the result to the reply.
pub fn finish(reply: &mut Reply, budget: &Budget) -> Result<(), Refused> {
    match reply.job.take().map(|job| *job) {
        None => {}
        Some(Job::Dice(expression)) => {
            let odds = expression.odds()?;
            reply
                .grids
                .push(chart::of_numbers(&format!("{expression}: mean {:.2}", odds.outcomes.mean()), &odds.outcomes));
            reply.answer.extend(odds.notes.iter().map(|note| Line::new(Tone::Aside, note)));
            reply.attach(odds);
        }
        Some(Job::Action(wager)) => wager.weigh(reply)?,
        Some(Job::Advise { scene, fight, who, foe, most_energy }) => {
            let advice = duel::advise(&scene, &fight, who, foe, most_energy, budget).map_err(|why| why.to_string())?;
            reply.grids.push(advice.grid());
            let option =
                |it: &duel::Rated| json!({ "description": it.description, "chance": it.chance, "margin": it.margin });
            reply.attach(
                json!({ "method": advice.method, "options": advice.options.iter().map(option).collect::<Vec<_>>() }),
            );
        }
        Some(Job::Duel(scene)) => solve_duel(reply, &scene, budget)?,
        Some(Job::Simulate { scene, fight, sides, fights, targeting }) => {
            let options = Options { fights: fights.unwrap_or(USUAL_FIGHTS), targeting, ..Options::default() };
            play_out(reply, &scene, &fight, &sides, &options, budget)?;
        }
    }
    Ok(())
}

fn solve_duel(reply: &mut Reply, scene: &Scene, budget: &Budget) -> Result<(), Refused> {
    let odds = duel::solve(scene, 0, budget).map_err(|why| why.to_string())?;
    let [first, second] = [0, 1].map(|who| &scene.fighters[who].name);
    let wins = [(format!("{first} wins"), odds.first), (format!("{second} wins"), odds.second)];
    let rows = wins.into_iter().chain((odds.draw > 0.0).then(|| ("Draw".to_owned(), odds.draw)));
    let rows = rows.map(|(label, chance)| [label, percent(chance), bar(chance, BAR_WIDTH)]);
    reply.grids.push(Grid::new(format!("{first} against {second}"), rows));

    let length = odds.mean_rounds.map_or(String::new(), |mean| format!(" It lasts {mean:.1} rounds on average."));
    let method = odds.sample.as_ref().map_or(String::new(), |sample| {
        format!(" It was simulated, to within {:.2} points with 95% confidence.", sample.margin * 100.0)
    });
    reply.answer.push(Line::new(Tone::Aside, format!("Both start unhurt, and make plain attacks.{length}{method}")));
    mention_unused(reply, scene);
    reply.attach(odds);
    Ok(())
}

fn mention_unused(reply: &mut Reply, scene: &Scene) {
    reply.answer.extend(unused_abilities(scene).iter().map(|unused| Line::new(Tone::Aside, unused.to_string())));
}

fn play_out(
    reply: &mut Reply,
    scene: &Scene,
    fight: &Fight,
    sides: &[String],
    options: &Options,
    budget: &Budget,
) -> Result<(), Refused> {
    let summary = simulate(scene, fight, options, budget, &|_| ()).map_err(|why| why.to_string())?;
    if summary.fights == 0 {
        return Err("the simulation stopped before any fight had ended".into());
    }
    let name_of = |result: &SideResult| sides[result.side.0 as usize].as_str();
    let title = format!("Wins in {}, with 95% intervals", count(with_commas(summary.fights), "fight"));
    let bars = [Bars { title, ..summary.win_bars(name_of) }, summary.fate_bars(scene)];
    reply.grids.extend(bars.map(|bars| bars.grid(BAR_WIDTH)));

    let length =
        summary.length.map_or(String::new(), |length| format!(" It lasts {:.1} more rounds on average.", length.mean));
    reply.answer.push(Line::new(Tone::Aside, format!("Everyone makes plain attacks.{length}")));
    mention_unused(reply, scene);
    let side = |it: &SideResult| json!({ "name": name_of(it), "wins": it.wins.share, "interval": [it.wins.low, it.wins.high] });
    reply.attach(json!({
        "sides": summary.sides.iter().map(side).collect::<Vec<_>>(),
        "draw": summary.draw.share, "mean_rounds": summary.length.map(|length| length.mean), "fights": summary.fights,
    }));
    Ok(())
}
