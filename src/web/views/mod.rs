//! What the pages show of a study, one file a view.

mod accuracy;
mod best;
mod effects;
mod front;
mod layer;
mod map;
mod parallel;
mod progress;
mod record;
mod setup;
mod summary;
mod sweep;
mod timeline;
mod trials;

use maud::{Markup, html};

pub use self::{
    accuracy::accuracy,
    best::best,
    effects::effects,
    map::map,
    progress::{progress, records},
    record::record,
    setup::{domain, setup},
    summary::{last_activity, progress_bar, summary},
    timeline::timeline,
    trials::trials,
};
use super::{layout, text, view::View};
use crate::study::{Measure, Prediction, Predictions, Rated};

/// Stands in for a view that needs results.
fn too_early(view: &View, title: &str, needs: &str) -> Markup {
    let step = if view.study.pending().is_empty() { "Ask for experiments" } else { "Enter the pending results" };
    layout::empty(
        title,
        html! { (needs) @if view.visitor.can_change { " " a href=(view.address("/run")) { (step) } "." } },
    )
}

/// The estimate and its interval, as text.
fn rating(rated: &Rated, measure: &Measure) -> (String, String) {
    belief_in(&rated.metrics, &measure.name).map(text::belief).unwrap_or_default()
}

fn belief_in<'a>(predictions: &'a Predictions, metric: &str) -> Option<&'a Prediction> {
    predictions.iter().find(|(name, _)| name == metric).map(|(_, belief)| belief)
}
