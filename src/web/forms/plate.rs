//! The pending trials as one form, so that a whole batch of results is typed and saved at once.

use maud::{Markup, html};

use super::{
    Entry,
    outcome::{OUTCOME_HINT, OUTCOMES, report},
};
use crate::{
    invalid::require,
    limits::{self, check_count},
    study::{Told, Trial, TrialId},
    web::{
        fields::Fields,
        layout,
        problem::{Problem, subject},
        text,
        view::View,
    },
};

/// A 96-well plate fits on one page.
pub const PER_PAGE: usize = 100;
const TITLE: &str = "Waiting for results";

pub fn form(view: &View, entry: &Entry) -> Markup {
    let (spec, pending) = (&view.study.spec, view.study.pending());
    let paging = view.paging(pending.len(), PER_PAGE);
    // A refused form keeps its rows, even those that someone else has closed meanwhile.
    let mut ids = entry.fields.rows();
    if ids.is_empty() {
        ids.extend(pending.keys().skip(paging.0 * PER_PAGE).take(PER_PAGE));
    }
    let trials: Vec<_> = ids.iter().take(PER_PAGE).filter_map(|id| view.study.trial(*id).ok()).collect();
    let expired = html! {
        @if let count @ 1.. = view.study.counts().expired {
            " " a href=(view.address("/trials?state=expired")) { (text::counted(count as usize, "expired trial")) }
            " can still be given a result."
        }
    };
    if trials.is_empty() && entry.refusal.is_none() {
        return layout::empty(TITLE, html! { "No experiment is pending." (expired) });
    }
    let (can_change, metrics) = (view.visitor.can_change, metrics(view, &entry.fields));
    let head = html! {
        th { "Trial" }
        @for parameter in &spec.parameters { th { (text::label(parameter)) } }
        @if can_change { @for name in &metrics { th { (name) } } th { "Outcome" } th { "Note" } }
    };
    let table = layout::table(TITLE, head, html! { @for trial in trials { (row(view, entry, trial, &metrics)) } });
    let body = html! {
        (table)
        (view.pager("/run", paging))
        @if can_change {
            p { button #save .primary { "Save results" } }
            p.hint { (OUTCOME_HINT) " If you ran other settings than these, open the trial and enter it there." }
        }
    };
    let advice =
        if can_change { "Run these, and type in what you measured. Rows left blank stay pending." } else { "" };
    layout::card(TITLE, html! { (advice) (expired) }, entry.form(&view.address("/tell"), body))
}

/// A refused form keeps the columns that were typed in, even if the study has dropped them meanwhile.
fn metrics(view: &View, fields: &Fields) -> Vec<String> {
    let mut names: Vec<String> = view.study.spec.measures.iter().map(|measure| measure.name.clone()).collect();
    for (name, _) in fields.rows().into_iter().flat_map(|id| fields.within(format!("{id}.metrics")).filled()) {
        if names.len() < limits::METRICS_PER_TRIAL && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

fn row(view: &View, entry: &Entry, trial: &Trial, metrics: &[String]) -> Markup {
    let id = trial.id;
    html! {
        tr {
            th scope="row" {
                a href=(view.trial_address(id)) { (id) }
                @if !trial.state.is_open() { " " (layout::badge(trial.state)) }
                small { (text::clipped(&trial.worker, 20)) }
            }
            @for setting in text::settings(view.study.space(), &trial.point) { td.setting { (setting) } }
            @if view.visitor.can_change {
                @for name in metrics {
                    td { (entry.input(&format!("{id}.metrics.{name}"), &format!("{name} of trial {id}"), "")) }
                }
                td { (entry.select(&format!("{id}.state"), &format!("Outcome of trial {id}"), OUTCOMES)) }
                td { (entry.input(&format!("{id}.note"), &format!("Note on trial {id}"), "")) }
            }
        }
    }
}

/// Tells the rows that were filled in, all or none, and returns their trials.
pub async fn tell(view: &View, fields: &Fields) -> Result<Vec<TrialId>, Problem> {
    let rows = fields.rows().into_iter().map(|id| (id, fields.within(id)));
    let filled: Vec<(TrialId, Fields)> = rows.filter(|(_, row)| !row.filled().is_empty()).collect();
    require!(!filled.is_empty(), "", "Type a result, or choose an outcome, in at least one row.");
    check_count("rows", filled.len(), PER_PAGE)?;
    for (id, row) in &filled {
        let has_outcome = row.has("state") || !row.within("metrics").filled().is_empty();
        require!(
            has_outcome,
            format!("{id}.state"),
            "is Measured, but only a note was typed; add the result, or choose another outcome"
        );
    }
    let reports = filled.iter().map(|(id, row)| report(Some(*id), row).map_err(|error| error.within(id)));
    let told = Told::Batch(reports.collect::<Result<_, _>>()?);
    let answer = view.service.tell(view.name(), told, Some(fields.request_key()?)).await;
    let by_trial = |mut problem: Problem| {
        for (index, (id, _)) in filled.iter().enumerate() {
            if let Some(field) = problem.field.strip_prefix(&format!("results[{index}].")) {
                (problem.subject, problem.field) = (format!("Trial {id}, {}", subject(field)), format!("{id}.{field}"));
            }
        }
        problem
    };
    Ok(answer.map_err(|error| by_trial(error.into()))?.receipt.trials.to_vec())
}
