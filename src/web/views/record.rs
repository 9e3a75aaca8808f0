//! All that is recorded of one trial.

use maud::{Markup, html};

use super::belief_in;
use crate::{
    study::Trial,
    web::{layout, text, view::View},
};

pub fn record(view: &View, trial: &Trial) -> Markup {
    let (spec, space) = (&view.study.spec, view.study.space());
    let suggested = space.write(trial.suggested.as_ref().unwrap_or(&trial.point));
    let settings = spec.parameters.iter().zip(space.write(&trial.point)).zip(suggested);
    let unmeasured = trial.predicted.iter().map(|(name, _)| name).filter(|name| !trial.metrics.contains_key(*name));
    html! {
        section.card {
            h2 { "Trial " (trial.id) " " (layout::badge(trial.state)) }
            dl.facts {
                @for name in trial.metrics.keys().chain(unmeasured) {
                    dt { (name) }
                    dd {
                        strong { (trial.metrics.get(name).map_or("–".into(), |value| text::exact(*value))) }
                        @if let Some(error) = trial.errors.get(name) { " ± " (text::exact(*error)) }
                        @if let Some((estimate, interval)) = belief_in(&trial.predicted, name).map(text::belief) {
                            small { "the model expected " (estimate) " (" (interval) ")" }
                        }
                    }
                }
                @for ((parameter, value), suggested) in settings {
                    dt { (text::label(parameter)) }
                    dd {
                        (text::value(&value))
                        @if suggested != value { small { "suggested: " (text::value(&suggested)) } }
                    }
                }
                dt { "Chosen by" } dd { (trial.origin.name()) }
                @if !trial.worker.is_empty() { dt { "Worker" } dd { (trial.worker) } }
                @if let Some(at) = trial.asked_at { dt { "Asked" } dd { (text::time(at)) } }
                @if let Some(at) = trial.told_at { dt { "Told" } dd { (text::time(at)) } }
                @if !trial.note.is_empty() { dt { "Note" } dd.note { (trial.note) } }
                @for (name, label) in &trial.labels { dt { (name) } dd { (label) } }
            }
            (corrections(view, trial))
        }
    }
}

fn corrections(view: &View, trial: &Trial) -> Markup {
    let (spec, space) = (&view.study.spec, view.study.space());
    let mut after = trial;
    let entries = view.study.amendments(trial.id).rev().map(|amendment| {
        let (before, after) = (&amendment.before, std::mem::replace(&mut after, &amendment.before));
        let state = (before.state != after.state).then(|| layout::state_name(before.state).to_string());
        let metrics = before.metrics.iter().filter(|(name, value)| after.metrics.get(*name) != Some(value));
        let metrics = metrics.map(|(name, value)| format!("{name} {}", text::exact(*value)));
        let settings = spec.parameters.iter().zip(space.write(&before.point)).zip(space.write(&after.point));
        let moved = settings
            .filter(|((_, was), now)| was != now)
            .map(|((it, was), _)| format!("{} {}", it.name, text::value(&was)));
        (amendment, state.into_iter().chain(metrics).chain(moved).collect::<Vec<_>>().join(", "))
    });
    let entries: Vec<_> = entries.collect();
    html! {
        @if !entries.is_empty() {
            h3 { "Corrections" }
            ul.history {
                @for (amendment, was) in entries {
                    li {
                        (text::time(amendment.at)) ": "
                        @if was.is_empty() { "details were added." } @else { "it was " (was) "." }
                        small { (amendment.reason) }
                    }
                }
            }
        }
    }
}
