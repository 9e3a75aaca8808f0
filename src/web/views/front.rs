//! The Pareto front of a study with several objectives.

use maud::{Markup, html};

use super::{belief_in, rating};
use crate::{
    study::{Best, Goal, Measure, State, Trial},
    web::{
        chart::{ACCENT, Chart, Scale, Shape, legend, thinned},
        layout, text,
        view::View,
    },
};

const DOTS: usize = 400;
const LISTED: usize = 8;

pub fn front(view: &View, best: &Best) -> Markup {
    let objectives = view.optimised();
    let mut pairs: Vec<[&Measure; 2]> = Vec::new();
    for (position, first) in objectives.iter().enumerate() {
        pairs.extend(objectives[position + 1..].iter().map(|second| [*first, *second]));
    }
    // Past three objectives, only the pairs with the chosen one are drawn.
    if objectives.len() > 3 {
        let chosen = objectives.iter().find(|measure| **measure == view.measure()).unwrap_or(&objectives[0]);
        pairs.retain(|pair| pair.contains(chosen));
    }
    let hint = format!("{} that no other beats on every objective.", text::counted(best.observed.len(), "trial"),);
    let body = html! {
        (layout::warnings(&best.warnings))
        div.multiples[pairs.len() > 1] { @for pair in &pairs { (trade_off(view, best, *pair, pairs.len())) } }
        (legend(&[
            (Shape::Best, "on the front", true),
            (Shape::Result, "beaten", true),
            (Shape::Hollow, "outside a limit", !view.study.spec.limits.is_empty()),
        ]))
    };
    html! { (layout::card("Pareto front", hint, body)) div.across { (choices(view, best, &objectives)) } }
}

fn trade_off(view: &View, best: &Best, [x, y]: [&Measure; 2], charts: usize) -> Markup {
    let place = |trial: &Trial| trial.result(&x.name).zip(trial.result(&y.name));
    let completed: Vec<&Trial> = view.trials().filter(|trial| trial.state == State::Completed).collect();
    let shape = |trial: &Trial| if trial.qualifies(&view.study.spec) { Shape::Result } else { Shape::Hollow };
    let others = thinned(&completed, DOTS / charts).map(|trial| (*trial, shape(trial)));
    let front = thinned(&best.observed, DOTS / charts).map(|trial| (trial.as_ref(), Shape::Best));
    let dots: Vec<_> = others.chain(front).filter_map(|(trial, shape)| Some((trial, shape, place(trial)?))).collect();

    let across = Scale::spanning(&text::aim(x), dots.iter().map(|dot| dot.2.0));
    let up = Scale::spanning(&text::aim(y), dots.iter().map(|dot| dot.2.1));
    let mut chart = Chart::new(across, up, if charts == 1 { (480, 300) } else { (250, 210) });
    if charts == 1 && ![x, y].iter().any(|measure| measure.goal == Some(Goal::Match)) {
        let mut edge: Vec<(f64, f64)> = dots.iter().filter(|dot| dot.1 == Shape::Best).map(|dot| dot.2).collect();
        edge.sort_by(|a, b| x.loss(a.0).total_cmp(&x.loss(b.0)));
        chart.line(ACCENT, edge.windows(2).flat_map(|pair| [pair[0], (pair[1].0, pair[0].1), pair[1]]));
    }
    dots.into_iter().for_each(|(trial, shape, at)| chart.trial(view, trial, shape, at));
    chart.render(&format!("{} against {}, with the Pareto front", y.name, x.name))
}

/// Some of the model's own front, from one end to the other.
fn choices(view: &View, best: &Best, objectives: &[&Measure]) -> Markup {
    let mut rated: Vec<_> = best.recommended.iter().collect();
    let lead = |metrics| belief_in(metrics, &objectives[0].name).map_or(0.0, |it| objectives[0].loss(it.estimate));
    rated.sort_by(|a, b| lead(&b.metrics).total_cmp(&lead(&a.metrics)));
    let head = html! {
        th { "Trial" }
        @for measure in objectives { th { (measure.name) } }
        @for parameter in &view.study.spec.parameters { th { (text::label(parameter)) } }
    };
    let rows = html! {
        @for rated in thinned(&rated, LISTED) {
            tr {
                th scope="row" { @if let Some(trial) = rated.trial { (view.trial_link(trial)) } }
                @for measure in objectives {
                    @let (estimate, interval) = rating(rated, measure);
                    td { strong { (estimate) } " " span.hint { "(" (interval) ")" } }
                }
                @for setting in text::settings(view.study.space(), &rated.point) { td { (setting) } }
            }
        }
    };
    let hint = "Trials along the model's own front, with its estimates and their 95% intervals.";
    layout::card("Recommended trade-offs", hint, layout::table("Recommended trade-offs", head, rows))
}
