//! How much each parameter matters, and the model's estimate along it.

use maud::{Markup, html};
use plotters::style::Color;

use super::{
    belief_in,
    sweep::{Sweep, anchor, forecasts, moved},
};
use crate::{
    space::Point,
    study::{Diagnosis, Forecast, Prediction, Trial},
    web::{
        chart::{ACCENT, Chart, Scale, Shape, extent, legend, thinned},
        layout,
        problem::Problem,
        text,
        view::View,
    },
    words::percent,
};

const PER_PAGE: usize = 12;
const STEPS: usize = 49;
const TICKS: usize = 60;
const SIZE: (u32, u32) = (280, 200);

pub async fn diagnosis(view: &View) -> Result<Diagnosis, Problem> {
    let diagnoses = view.service.diagnose(view.name()).await?;
    Ok(diagnoses.into_iter().find(|diagnosis| diagnosis.metric == view.measure().name).unwrap_or_default())
}

/// The positions of the parameters, from the most important down, each with its share if that is known.
pub fn by_importance(view: &View, diagnosis: &Diagnosis) -> Vec<(usize, Option<f64>)> {
    let share = |name: &String| diagnosis.importance.iter().find(|entry| entry.0 == *name).map(|entry| entry.1);
    let mut ranked: Vec<_> = view.study.space().names().iter().map(share).enumerate().collect();
    ranked.sort_by(|a, b| b.1.unwrap_or(0.0).total_cmp(&a.1.unwrap_or(0.0)));
    ranked
}

pub async fn effects(view: &View) -> Result<Markup, Problem> {
    let name = &view.measure().name;
    let title = format!("How each parameter affects {name}");
    let results: Vec<&Trial> = view.results(view.measure()).map(|(trial, _)| trial).collect();
    let Some((trial, anchor)) = anchor(view).await?.filter(|_| results.len() > 1) else {
        return Ok(layout::empty(&title, "The model's curves appear here from the second result on."));
    };
    let diagnosis = diagnosis(view).await?;
    let ranked = by_importance(view, &diagnosis);
    let paging = view.paging(ranked.len(), PER_PAGE);
    let shown = || ranked.iter().skip(paging.0 * PER_PAGE).take(PER_PAGE);
    let sweeps: Vec<Sweep> = shown().map(|(position, _)| Sweep::new(view, *position, &anchor, STEPS)).collect();
    let stops = sweeps.iter().flat_map(|sweep| sweep.values.iter().map(|value| (sweep.position, *value)));
    let points: Vec<Point> = stops.map(|stop| moved(view, &anchor, &[stop])).collect();
    let belief = |forecast: Option<Forecast>| belief_in(&forecast?.metrics, name).copied();
    let beliefs: Vec<Option<Prediction>> = forecasts(view, &points, None).await?.into_iter().map(belief).collect();

    // One scale for all, so that a flat curve looks flat. A band far beyond every result is cut off.
    let (least, most) = extent(results.iter().filter_map(|trial| trial.result(name)));
    let reach = |belief: &Prediction| [belief.low.max(least), belief.estimate, belief.high.min(most)];
    let scale = Scale::spanning(name, beliefs.iter().flatten().flat_map(reach));
    let mut beliefs = beliefs.into_iter();
    let hint = html! {
        "The model's estimate and its 95% band, as one parameter moves and the others stay as in "
        (view.trial_link(trial)) ". The bar is its importance: how much of the variation involves it."
        @if view.study.space().is_restricted() { " Others give way to keep a constraint, and a gap is ruled out." }
    };
    let body = html! {
        @if let Some(surprise) = diagnosis.surprising.first() {
            p.notice.warning {
                "The result of " (view.trial_link(*surprise)) " is far from what the others predict. If it is a slip, "
                "correct it: it bends these curves."
            }
        }
        div.multiples {
            @for (sweep, (_, importance)) in sweeps.iter().zip(shown()) {
                @let own: Vec<_> = beliefs.by_ref().take(sweep.values.len()).collect();
                @let parameter = &view.study.spec.parameters[sweep.position].name;
                figure {
                    figcaption {
                        strong { (parameter) }
                        @if let Some(share) = importance {
                            meter value=(share) aria-label="Importance" {} span.hint { (percent(*share)) }
                        }
                    }
                    @let chart = match sweep.left_out {
                        Some(_) => options(sweep, &scale, &own, &anchor),
                        None => curve(view, sweep, &scale, &own, &anchor, &results),
                    };
                    (chart.render(&format!("The estimate of {name} along {parameter}")))
                    @if let Some(more @ 1..) = sweep.left_out {
                        p.hint { (text::counted(more, "more option")) " not shown." }
                    }
                }
            }
        }
        (legend(&[(Shape::Star, &format!("trial {trial}"), true), (Shape::Tick, "a value that was tried", true)]))
        (view.pager("", paging))
    };
    Ok(layout::card(&title, hint, body))
}

fn curve(
    view: &View,
    sweep: &Sweep,
    scale: &Scale,
    beliefs: &[Option<Prediction>],
    anchor: &Point,
    results: &[&Trial],
) -> Chart {
    let mut chart = Chart::new(sweep.scale.clone(), scale.clone(), SIZE);
    let stops: Vec<_> =
        sweep.values.iter().zip(beliefs).map(|(at, belief)| belief.map(|belief| (*at, belief))).collect();
    for stretch in stops.split(Option::is_none).filter(|stretch| !stretch.is_empty()) {
        let stretch = || stretch.iter().flatten();
        chart.band(ACCENT, &stretch().map(|(at, belief)| (*at, belief.low, belief.high)).collect::<Vec<_>>());
        chart.line(ACCENT.stroke_width(2), stretch().map(|(at, belief)| (*at, belief.estimate)));
    }
    let measure = view.measure();
    measure.limit.into_iter().flat_map(<[f64; 2]>::from).chain(measure.target).for_each(|level| chart.level(level));
    for trial in thinned(results, TICKS) {
        chart.trial(view, trial, Shape::Tick, (trial.point[sweep.position], scale.value(0.0)));
    }
    let distance = |at: f64| (sweep.scale.share(at) - sweep.scale.share(anchor[sweep.position])).abs();
    if let Some((at, belief)) = stops.iter().flatten().min_by(|a, b| distance(a.0).total_cmp(&distance(b.0))) {
        chart.mark(Shape::Star, (*at, belief.estimate), described(belief));
    }
    chart
}

/// Options run down the side, where their names have room.
fn options(sweep: &Sweep, scale: &Scale, beliefs: &[Option<Prediction>], anchor: &Point) -> Chart {
    let size = (SIZE.0, SIZE.1.max(56 + 16 * sweep.values.len() as u32));
    let mut chart = Chart::new(scale.clone(), sweep.scale.clone().reversed().untitled(), size);
    for (row, (value, belief)) in sweep.values.iter().zip(beliefs).enumerate() {
        let Some(belief) = belief else { continue };
        chart.line(ACCENT.mix(0.3).stroke_width(7), [(belief.low, row as f64), (belief.high, row as f64)]);
        let shape = if *value == anchor[sweep.position] { Shape::Star } else { Shape::Best };
        chart.mark(shape, (belief.estimate, row as f64), described(belief));
    }
    chart
}

fn described(belief: &Prediction) -> String {
    let (estimate, interval) = text::belief(belief);
    format!("{estimate} (95% interval {interval})")
}
