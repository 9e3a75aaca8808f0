//! The point that the model recommends, with its interval.

use maud::{Markup, html};

use super::{front::front, rating};
use crate::{
    study::{Best, Rated},
    web::{layout, problem::Problem, text, view::View},
};

const TITLE: &str = "Recommended settings";

pub async fn best(view: &View) -> Result<Markup, Problem> {
    let objectives = view.optimised();
    if objectives.is_empty() {
        let check = html! { a href=(view.address("/model")) { "Model check" } };
        return Ok(layout::empty(
            "No optimum to find",
            html! { "This study only learns. " (check) " shows how well." },
        ));
    }
    if view.study.counts().completed == 0 {
        return Ok(layout::empty(TITLE, "The model recommends settings once it has a result."));
    }
    let (_, best) = view.service.best(view.name()).await?;
    Ok(match best.recommended.first() {
        _ if objectives.len() > 1 && !best.observed.is_empty() => front(view, &best),
        Some(tried) => recommendation(view, tried, &best),
        None => layout::empty(TITLE, "No trial has every metric and keeps to every limit yet. Run more experiments."),
    })
}

fn recommendation(view: &View, tried: &Rated, best: &Best) -> Markup {
    let (spec, space) = (&view.study.spec, view.study.space());
    let shown = |rated: &Rated| text::settings(space, &rated.point);
    let untried = best.predicted.as_ref().filter(|predicted| shown(predicted) != shown(tried));
    let columns: Vec<(&Rated, Vec<String>)> = [tried].into_iter().chain(untried).map(|it| (it, shown(it))).collect();
    let head = html! {
        td {}
        th.number { "Best tried" small { @if let Some(trial) = tried.trial { (view.trial_link(trial)) } } }
        @if untried.is_some() { th.number { "Model's optimum" small { "may be untried" } } }
    };
    let rows = html! {
        @for measure in &spec.measures {
            tr.estimate {
                th scope="row" { (measure.name) small { "estimate, 95% interval" } }
                @for (rated, _) in &columns {
                    @let (estimate, interval) = rating(rated, measure);
                    td.number { strong { (estimate) } small { (interval) } }
                }
            }
        }
        @for (position, parameter) in spec.parameters.iter().enumerate() {
            tr {
                th scope="row" { (text::label(parameter)) }
                @for (_, settings) in &columns { td.number { (settings[position]) } }
            }
        }
    };
    let results = view.study.counts().completed as usize;
    let advice = html! {
        @if results <= spec.parameters.len() + 1 {
            "With only " (text::counted(results, "result")) ", this is a first guess. "
            @if view.visitor.can_change { a href=(view.address("/run")) { "Run more experiments" } "." }
        } @else if let Some(gain) = best.expected_gain {
            "The model expects the most promising next experiment to gain " strong { (text::significant(gain, 2)) } "."
        }
    };
    let body = html! { (layout::warnings(&best.warnings)) (layout::table(TITLE, head, rows)) p.hint { (advice) } };
    layout::card(TITLE, "The model allows for noise, so it may not pick the best reading.", body)
}
