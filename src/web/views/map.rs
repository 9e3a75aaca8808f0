//! The model over two parameters, with the trials on it.

use maud::{Markup, html};

use super::{
    effects::{by_importance, diagnosis},
    layer::{LAYERS, Layer},
    sweep::{Sweep, anchor, forecasts, moved},
    too_early,
};
use crate::{
    space::Point,
    study::{State, Trial},
    web::{
        chart::{Chart, Scale, Shape, extent, heat, legend, thinned},
        layout,
        problem::Problem,
        text,
        view::View,
    },
};

const STEPS: usize = 41;
const DOTS: usize = 300;
const SHADES: u32 = 64;

pub async fn map(view: &View) -> Result<Markup, Problem> {
    let (spec, name) = (&view.study.spec, &view.measure().name);
    if spec.parameters.len() < 2 {
        return Ok(layout::empty(
            "Map",
            "A map needs two parameters. The overview shows the curve of this study's one.",
        ));
    }
    let Some((trial, anchor)) = anchor(view).await? else {
        return Ok(too_early(view, "Map", &format!("The map appears with the first result for {name}.")));
    };
    let (layer, _, title, meaning) = LAYERS.into_iter().find(|it| it.1 == view.query.get("show")).unwrap_or(LAYERS[0]);
    let [x, y] = axes(view).await?.map(|position| Sweep::new(view, position, &anchor, STEPS));
    let (rule, key_title) = (layer.rule(spec), layer.quantity(spec, name));

    let cells = || (0..y.values.len()).flat_map(|row| (0..x.values.len()).map(move |column| (column, row)));
    let point = |(column, row): (usize, usize)| {
        moved(view, &anchor, &[(x.position, x.values[column]), (y.position, y.values[row])])
    };
    let points: Vec<Point> = cells().map(point).collect();
    let heights: Vec<Option<f64>> =
        forecasts(view, &points, rule).await?.into_iter().map(|it| layer.of(&it?, name)).collect();
    let range = if layer == Layer::Feasibility { (0.0, 100.0) } else { extent(heights.iter().flatten().copied()) };
    let shades = Scale::numbers(&key_title, range, false, 0.0);

    let mut chart = Chart::new(x.scale.clone(), y.scale.clone(), (760, 480));
    for ((column, row), height) in cells().zip(&heights) {
        let ((left, right), (bottom, top)) = (x.cell(column), y.cell(row));
        height.iter().for_each(|height| chart.block(heat(shades.share(*height)), [(left, bottom), (right, top)]));
    }
    let place = |point: &Point| x.place(point[x.position]).zip(y.place(point[y.position]));
    let trials: Vec<&Trial> =
        view.trials().filter(|it| !matches!(it.state, State::Abandoned | State::Expired)).collect();
    let marks = thinned(&trials, DOTS).map(|trial| (*trial, Shape::of(trial.state)));
    for (trial, shape) in marks.chain([(view.study.trial(trial)?.as_ref(), Shape::Star)]) {
        place(&trial.point).into_iter().for_each(|at| chart.trial(view, trial, shape, at));
    }

    let counts = view.study.counts();
    let hint = html! {
        (meaning)
        @if spec.parameters.len() > 2 {
            " The other parameters stay as in " (view.trial_link(trial)) ", so the trials shown may differ in those."
        }
        @if heights.contains(&None) { " Blank areas are ruled out." }
        @if trials.len() > DOTS { " The dots are an even sample of " (text::count(trials.len())) " trials." }
    };
    let body = html! {
        (controls(view, [x.position, y.position], layer))
        div.heat { (chart.render(&format!("{title}: a map of the {key_title}"))) (key(shades)) }
        div.heat {
            (legend(&[
                (Shape::Star, &format!("trial {trial}"), true),
                (Shape::Result, "completed", true),
                (Shape::Pending, "pending", counts.pending > 0),
                (Shape::Failed, "failed", counts.infeasible > 0),
            ]))
        }
    };
    Ok(layout::card(title, hint, body))
}

/// The reader's two parameters, or else the most important ones, numeric ones first.
async fn axes(view: &View) -> Result<[usize; 2], Problem> {
    let space = view.study.space();
    let mut order: Vec<usize> =
        ["x", "y"].iter().filter_map(|axis| space.position(view.query.get(axis)).ok()).collect();
    order.dedup();
    if order.len() < 2 {
        let mut rest: Vec<usize> = by_importance(view, &diagnosis(view).await?)
            .iter()
            .map(|it| it.0)
            .filter(|it| !order.contains(it))
            .collect();
        rest.sort_by_key(|position| space.axes()[*position].is_categorical());
        order.extend(rest);
    }
    Ok([order[0], order[1]])
}

fn controls(view: &View, [x, y]: [usize; 2], layer: Layer) -> Markup {
    let (names, measures) = (view.study.space().names(), &view.study.spec.measures);
    html! {
        form.inline {
            label { "Show" select #show name="show" {
                @for (each, value, title, _) in LAYERS { option value=(value) selected[each == layer] { (title) } }
            } }
            @if measures.len() > 1 {
                label { "Metric" select #metric name="metric" {
                    @for each in measures { option value=(each.name) selected[each == view.measure()] { (each.name) } }
                } }
            }
            @for (axis, label, chosen) in [("x", "Across", x), ("y", "Up", y)] {
                label { (label) select id=(axis) name=(axis) {
                    @for name in names { option value=(name) selected[*name == names[chosen]] { (name) } }
                } }
            }
            button #draw { "Draw" }
        }
    }
}

/// The blank title gives it the same height as the map.
fn key(shades: Scale) -> Markup {
    let mut key = Chart::new(Scale::names(" ", Vec::new()), shades, (100, 480));
    for shade in (0..SHADES).map(|shade| [shade, shade + 1].map(|edge| f64::from(edge) / f64::from(SHADES))) {
        key.block(heat(shade[0].midpoint(shade[1])), [(0.0, shade[0]), (1.0, shade[1])]);
    }
    key.render("The colours' scale")
}
