//! Where a study stands, in a few figures.

use maud::{Markup, html};

use super::records;
use crate::{
    study::{Counts, Spec, Study, Timestamp},
    web::{text, view::View},
};

pub fn summary(view: &View) -> Markup {
    let (counts, spec) = (view.study.counts(), &view.study.spec);
    html! {
        dl.tiles {
            @for measure in view.optimised() {
                div.lead {
                    dt { "Best " (text::clipped(&measure.name, 40)) }
                    @if let Some((trial, value)) = records(view, measure).pop() {
                        dd { (text::number(value)) " " small { (view.trial_link(trial.id)) } }
                    } @else { dd { "–" } }
                }
            }
            div #completed { dt { "Completed" } dd { (text::count(counts.completed as usize)) } }
            div #pending { dt { "Pending" } dd { (text::count(counts.pending as usize)) } }
            div #failed { dt { "Failed" } dd { (text::count(counts.infeasible as usize)) } }
            @if let Some(budget) = spec.budget {
                div {
                    dt { "Budget left" }
                    dd { (text::count(view.study.budget_left())) " " small { "of " (text::count(budget as usize)) } }
                }
            }
            div { dt { "Last activity" } dd.when { (text::time(last_activity(&view.study))) } }
        }
    }
}

/// When a trial was last asked for, told or corrected.
pub fn last_activity(study: &Study) -> Timestamp {
    let latest = (study.changes().saturating_sub(100)..study.changes()).filter_map(|index| study.change(index));
    let times = latest.flat_map(|trial| {
        [trial.asked_at, trial.told_at, study.amendments(trial.id).next_back().map(|amendment| amendment.at)]
    });
    times.flatten().max().unwrap_or(study.created_at)
}

pub fn progress_bar(spec: &Spec, counts: &Counts) -> Markup {
    html! {
        @if let Some(budget) = spec.budget {
            span.hint { " · budget " (text::count(budget as usize)) }
            progress value=(counts.completed + counts.infeasible) max=(budget) aria-label="Trials finished" {}
        }
    }
}
