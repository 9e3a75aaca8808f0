//! Each result in turn, with the best so far and the failures.

use maud::{Markup, html};
use plotters::style::Color;

use super::too_early;
use crate::{
    study::{Goal, Measure, State, Trial},
    web::{
        chart::{ACCENT, Chart, Scale, Shape, legend, thinned},
        layout, text,
        view::View,
    },
};

const DOTS: usize = 400;
const FAILURES: usize = 150;
const RECORDS: usize = 150;

type Results<'a> = Vec<(&'a Trial, f64)>;

pub fn progress(view: &View) -> Markup {
    let (measure, spec) = (view.measure(), &view.study.spec);
    let failed: Vec<&Trial> = view.trials().filter(|trial| trial.state == State::Infeasible).collect();
    let results: Results = view.results(measure).collect();
    let is_begun = view.study.counts().completed > 0 || !failed.is_empty();
    let (Some(first), Some(last), true) = (view.trials().next(), view.trials().next_back(), is_begun) else {
        return too_early(view, "No results yet", "Each result will appear here, with the best so far.");
    };

    let limits = measure.limit.into_iter().flat_map(<[f64; 2]>::from).filter(|limit| limit.is_finite());
    let levels: Vec<f64> = limits.chain(measure.target).collect();
    let values = results.iter().map(|(_, value)| *value).chain(levels.iter().copied());
    let scales = (Scale::counting("trial", first.id, last.id), Scale::spanning(&measure.name, values));
    let mut chart = Chart::new(scales.0, scales.1, (600, 300));
    levels.iter().for_each(|level| chart.level(*level));

    let records = records(view, measure);
    let records: Results = thinned(&records, RECORDS).copied().collect();
    let ends = records.iter().skip(1).map(|(next, _)| next.id).chain([last.id]);
    let steps =
        records.iter().zip(ends).flat_map(|((trial, value), end)| [trial.id, end].map(|id| (id.into(), *value)));
    chart.line(ACCENT.stroke_width(2), steps);
    let mut has_unqualified = false;
    for (trial, value) in thinned(&results, DOTS) {
        let shape = if trial.qualifies(spec) { Shape::Result } else { Shape::Hollow };
        has_unqualified |= shape == Shape::Hollow;
        chart.trial(view, trial, shape, (trial.id.into(), *value));
    }
    for (trial, value) in &records {
        chart.trial(view, trial, Shape::Best, (trial.id.into(), *value));
    }
    let worst = chart.y().value(if measure.sign() < 0.0 { 0.0 } else { 1.0 });
    for trial in thinned(&failed, FAILURES) {
        chart.trial(view, trial, Shape::Failed, (trial.id.into(), worst));
    }

    let hint = html! {
        @if results.len() == 1 { "One result so far. A few more will show a trend. " }
        @if results.len() > DOTS { "The dots are an even sample of " (text::count(results.len())) " results. " }
        @if !levels.is_empty() {
            "The dashed line is the " (if measure.target.is_some() { "target" } else { "limit" }) "."
        }
    };
    let body = html! {
        (view.measure_choice())
        (chart.render(&format!("{} of each trial, with the best so far", measure.name)))
        (legend(&[
            (Shape::Best, "best so far", !records.is_empty()),
            (Shape::Result, "result", true),
            (Shape::Hollow, "outside a limit or the space, or incomplete", has_unqualified),
            (Shape::Failed, "failed", !failed.is_empty()),
        ]))
    };
    layout::card("Progress", hint, body)
}

/// The results that beat all before them, among the trials that qualify. The last is the best so far.
pub fn records<'a>(view: &'a View, measure: &Measure) -> Results<'a> {
    let mut records = Results::new();
    for (trial, value) in view.results(measure).filter(|_| measure.goal.is_some_and(|goal| goal != Goal::Learn)) {
        let is_better = records.last().is_none_or(|(_, best)| measure.loss(value) < measure.loss(*best));
        if is_better && trial.qualifies(&view.study.spec) {
            records.push((trial, value));
        }
    }
    records
}
