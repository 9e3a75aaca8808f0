//! Who ran which trial, and when.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::too_early;
use crate::{
    study::{State, Timestamp, Trial},
    web::{
        chart::{Chart, Scale, Shape, bar_legend},
        layout, text,
        view::View,
    },
};

const TRIALS: usize = 500;
const LANES: usize = 40;
/// Each with its length in microseconds.
const UNITS: [(&str, f64); 4] = [("days", 864e8), ("hours", 36e8), ("minutes", 6e7), ("seconds", 1e6)];

/// A trial, from when it was asked for until it was told, or until now.
type Run<'a> = (&'a Trial, Timestamp, Timestamp);

pub fn timeline(view: &View) -> Markup {
    let now = jiff::Timestamp::now().as_microsecond();
    let mut runs: Vec<Run> = view.trials().rev().filter_map(|trial| run(trial, now)).take(TRIALS).collect();
    runs.reverse();
    let (Some(start), Some(end)) = (runs.iter().map(|run| run.1).min(), runs.iter().map(|run| run.2).max()) else {
        return too_early(view, "Workers", "Nothing has been asked for yet. Each trial will show here as a bar.");
    };
    // One forgotten trial would otherwise squeeze all the others into a corner.
    let last_event = runs.iter().map(|run| run.0.told_at.unwrap_or(run.1)).max().unwrap_or(end);
    let end = if last_event > start { end.min(last_event + (last_event - start) / 4) } else { end };
    let mut workers: BTreeMap<&str, Vec<Run>> = BTreeMap::new();
    runs.iter().for_each(|run| workers.entry(&run.0.worker).or_default().push(*run));
    let mut workers: Vec<(&str, Vec<Run>)> = workers.into_iter().collect();
    // So that worker-2 comes before worker-10.
    workers.sort_by_key(|(name, _)| (name.trim_end_matches(|it: char| it.is_ascii_digit()), name.len()));
    let lanes: Vec<(&str, Vec<Run>)> = workers.iter().flat_map(|(name, runs)| lanes(shown_name(name), runs)).collect();
    let paging = view.paging(lanes.len(), LANES);
    let lanes = lanes.chunks(LANES).nth(paging.0).unwrap_or_default();

    let (unit, length) = UNITS.into_iter().find(|unit| (end - start) as f64 >= 2.0 * unit.1).unwrap_or(UNITS[3]);
    let elapsed = |at: Timestamp| (at - start) as f64 / length;
    let names = Scale::names("", lanes.iter().map(|lane| lane.0.into()).collect()).reversed();
    let size = (880, 56 + 22 * lanes.len() as u32);
    let mut chart = Chart::new(Scale::numbers(unit, (0.0, elapsed(end)), false, 0.005), names, size);
    for (row, (_, runs)) in lanes.iter().enumerate() {
        runs.iter()
            .for_each(|(trial, from, to)| chart.span(view, trial, (elapsed(*from), elapsed(end.min(*to))), row as f64));
    }
    let entries = [
        (Shape::Result, "completed"),
        (Shape::Pending, "pending"),
        (Shape::Failed, "failed"),
        (Shape::Hollow, "abandoned or expired"),
    ];
    let hint = html! {
        "The latest " (text::counted(runs.len(), "trial")) " of " (text::counted(workers.len(), "worker"))
        ", each from when it was asked for until it was told. A pending one runs to the edge. Start: "
        (text::time(start)) "."
    };
    let body = html! {
        (chart.render("A timeline of each worker's trials"))
        (bar_legend(&entries))
        (view.pager("/workers", paging))
    };
    layout::card("Workers", hint, body)
}

fn run(trial: &Trial, now: Timestamp) -> Option<Run<'_>> {
    let start = trial.asked_at?;
    let expiry =
        trial.lease.filter(|_| trial.state == State::Expired).map(|lease| start.saturating_add(lease).min(now));
    Some((trial, start, trial.told_at.or(expiry).unwrap_or(now).max(start)))
}

fn shown_name(worker: &str) -> &str {
    if worker.is_empty() { "unnamed" } else { worker }
}

/// A worker's trials in as few rows as keep them from overlapping. Only the first row bears the name.
fn lanes<'a>(name: &'a str, runs: &[Run<'a>]) -> Vec<(&'a str, Vec<Run<'a>>)> {
    let mut lanes: Vec<(&str, Vec<Run>)> = Vec::new();
    for run in runs {
        match lanes.iter_mut().find(|(_, lane)| lane.last().is_some_and(|last| last.2 <= run.1)) {
            Some((_, lane)) => lane.push(*run),
            None => lanes.push((if lanes.is_empty() { name } else { "" }, vec![*run])),
        }
    }
    lanes
}
