//! Whether the model can be trusted: each result beside what the other results predict for it.

use maud::{Markup, html};
use plotters::style::Color;

use super::{effects::diagnosis, too_early};
use crate::{
    study::{Check, Diagnosis},
    web::{
        chart::{ACCENT, Chart, MUTED, Scale, Shape, legend, thinned},
        layout,
        problem::Problem,
        text,
        view::View,
    },
    words::percent,
};

const TITLE: &str = "Predicted against measured";
const DOTS: usize = 300;

pub async fn accuracy(view: &View) -> Result<Markup, Problem> {
    let (name, diagnosis) = (&view.measure().name, &diagnosis(view).await?);
    if diagnosis.checks.is_empty() {
        let needs = format!("Checking the model takes a handful of different results for {name}.");
        return Ok(html! { (view.measure_choice()) (too_early(view, TITLE, &needs)) });
    }
    let check_of = |trial: &u32| diagnosis.checks.iter().find(|check| check.trial == *trial);
    let surprises: Vec<&Check> = diagnosis.surprising.iter().filter_map(check_of).collect();
    let plot = html! {
        (view.measure_choice())
        (scatter(view, diagnosis, &surprises).render(&format!("Predicted against measured {name}")))
        (legend(&[
            (Shape::Result, "result, with its 95% interval", true),
            (Shape::Surprising, "surprising", !surprises.is_empty()),
        ]))
    };
    let hint = "Each result is predicted from all the others. A good model keeps them near the diagonal.";
    Ok(html! {
        div.pair { (layout::card(TITLE, hint, plot)) div { (figures(diagnosis)) (suspects(view, &surprises)) } }
    })
}

fn scatter(view: &View, diagnosis: &Diagnosis, surprises: &[&Check]) -> Chart {
    let values = || diagnosis.checks.iter().flat_map(|check| [check.measured, check.predicted.estimate]);
    let [x, y] = ["measured", "predicted"].map(|how| Scale::spanning(&format!("{how} {}", diagnosis.metric), values()));
    let diagonal = [0.0, 1.0].map(|share| (x.value(share), y.value(share)));
    let mut chart = Chart::new(x, y, (600, 440));
    chart.line(MUTED, diagonal);
    let plain = thinned(&diagnosis.checks, DOTS).filter(|check| !diagnosis.surprising.contains(&check.trial));
    for (check, shape) in plain.map(|it| (it, Shape::Result)).chain(surprises.iter().map(|it| (*it, Shape::Surprising)))
    {
        let (measured, predicted) = (check.measured, check.predicted);
        chart.line(ACCENT.mix(0.35), [(measured, predicted.low), (measured, predicted.high)]);
        if let Ok(trial) = view.study.trial(check.trial) {
            chart.trial(view, trial, shape, (measured, predicted.estimate));
        }
    }
    chart
}

fn figures(diagnosis: &Diagnosis) -> Markup {
    let facts = html! {
        dl.facts {
            @if let Some(explained) = diagnosis.r_squared {
                dt { "Explained (R²)" }
                dd {
                    strong { (format!("{explained:.2}")) } small {
                        "1 is perfect; 0 is no better than guessing the mean"
                    }
                }
            }
            @if let Some(coverage) = diagnosis.coverage {
                dt { "Inside the interval" }
                dd { strong { (percent(coverage)) } small { "about 95% if the model knows how unsure it is" } }
            }
            @if let Some(noise) = diagnosis.noise_sd {
                dt { "Noise" }
                dd { strong { (text::significant(noise, 2)) } small { "the standard deviation of one measurement" } }
            }
        }
    };
    let checked = text::counted(diagnosis.checks.len(), "result");
    layout::card("How far to trust the model", html! { "From " (checked) " for " (diagnosis.metric) "." }, facts)
}

fn suspects(view: &View, surprises: &[&Check]) -> Markup {
    const TITLE: &str = "Surprising trials";
    if surprises.is_empty() {
        return layout::empty(TITLE, "None: no result is far from what the others predict.");
    }
    let head = html! { th { "Trial" } th.number { "Measured" } th.number { "Expected" } };
    let rows = html! {
        @for check in surprises {
            tr {
                th scope="row" { (view.trial_link(check.trial)) }
                td.number { strong { (text::number(check.measured)) } }
                td.number { (text::belief(&check.predicted).1) }
            }
        }
    };
    layout::card(
        TITLE,
        "Check these for a typing slip or a spoiled run. Open one to correct it.",
        layout::table(TITLE, head, rows),
    )
}
