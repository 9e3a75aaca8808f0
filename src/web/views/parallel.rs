//! Parallel coordinates: each result as a line through its settings, which shows what the good ones share.

use maud::{Markup, html};
use plotters::style::Color;

use super::sweep::Sweep;
use crate::{
    study::Trial,
    web::{
        chart::{ACCENT, Chart, MUTED, Scale, thinned},
        layout, text,
        view::View,
    },
};

const PARAMETERS: usize = 10;
const LINES: usize = 150;
/// At most so many are picked out, and at most a fifth of all.
const GOOD: usize = 10;

pub fn parallel(view: &View) -> Markup {
    let (measure, spec) = (view.measure(), &view.study.spec);
    let mut results: Vec<(&Trial, f64)> = view.results(measure).collect();
    if results.len() < 5 {
        return html! {};
    }
    let good = GOOD.min(results.len() / 5);
    results.select_nth_unstable_by(good, |a, b| measure.loss(a.1).total_cmp(&measure.loss(b.1)));
    let positions = 0..spec.parameters.len().min(PARAMETERS);
    let sweeps: Vec<Sweep> = positions.map(|position| Sweep::new(view, position, &results[0].0.point, 41)).collect();
    let outcome = Scale::spanning("", results.iter().map(|result| result.1));

    let titles = sweeps.iter().map(|sweep| text::label(&spec.parameters[sweep.position])).chain([measure.name.clone()]);
    let height = Scale::numbers("", (0.0, 1.0), false, 0.02).ticked([]);
    let mut chart = Chart::new(Scale::names("", titles.collect()), height, (960, 300));
    let others = thinned(&results[good..], LINES).map(|result| (result, MUTED.mix(0.3).stroke_width(1)));
    for ((trial, value), style) in others.chain(results[..good].iter().map(|it| (it, ACCENT.mix(0.8).stroke_width(2))))
    {
        let shares =
            sweeps.iter().map(|sweep| sweep.place(trial.point[sweep.position]).map(|at| sweep.scale.share(at)));
        let stops = shares.chain([Some(outcome.share(*value))]).enumerate();
        chart.line(style, stops.filter_map(|(column, share)| Some((column as f64, share?))));
    }
    for (column, scale) in sweeps.iter().map(|sweep| &sweep.scale).chain([&outcome]).enumerate() {
        chart.label_along(column as f64, scale);
    }
    let hint = html! {
        "Each line is one result. The best " (good) " by " (measure.name) " are in colour."
        @if spec.parameters.len() > PARAMETERS { " Only the first " (PARAMETERS) " parameters are shown." }
    };
    let body = html! { (view.measure_choice()) (chart.render("Each result as a line through its settings")) };
    layout::card("What the best trials share", hint, body)
}
