//! The list of studies.

use std::sync::Arc;

use axum::{
    Extension,
    extract::{Query, State},
};
use maud::{Markup, html};

use super::{
    fields::Fields,
    guard::Visitor,
    layout,
    problem::Problem,
    text,
    view::View,
    views::{last_activity, progress_bar, records},
};
use crate::{service::Service, study::Summary};

const PER_PAGE: usize = 25;
const WELCOME: &str = "A study is one thing to optimise: the settings that you can vary, and what you measure. \
                       Choose New study, or create one from a script.";

pub async fn page(
    State(service): State<Arc<Service>>,
    Extension(visitor): Extension<Visitor>,
    Query(query): Query<Fields>,
) -> Result<Markup, Problem> {
    let (studies, has_more) = service.list(query.get("after"), PER_PAGE).await?;
    let head = html! { th { "Study" } th { "Progress" } th { "Pending" } th { "Best so far" } th { "Last activity" } };
    let body = html! {
        header.title { h1 { "Studies" } @if visitor.can_change { a.button.primary href="/new" { "New study" } } }
        @if studies.is_empty() {
            (layout::empty("No studies yet", WELCOME))
        } @else {
            section.card {
                (layout::table("Studies", head, html! { @for study in &studies { (row(study)) } }))
                @if has_more || query.has("after") {
                    nav.pager aria-label="Pages" {
                        @if query.has("after") { a href="/" { "First" } }
                        @if let Some(last) = studies.last().filter(|_| has_more) {
                            a href={ "/?after=" (last.spec.name) } rel="next" { "Next" }
                        }
                    }
                }
            }
        }
    };
    Ok(layout::page("Studies", visitor, body))
}

/// The best result needs the study in memory, so each row is completed on its own, once the list is shown.
fn row(summary: &Summary) -> Markup {
    html! {
        tr data-panel={
            "/studies/" (summary.spec.name) "/panels/standing"
        } aria-busy="true" { (counts(summary)) td { "…" } td { "…" } }
    }
}

pub fn standing(view: &View) -> Markup {
    html! {
        (counts(&view.study.summary()))
        td {
            @for measure in view.optimised() {
                div {
                    strong { (records(view, measure).pop().map_or("–".into(), |(_, value)| text::number(value))) }
                    " " span.hint { (text::clipped(&measure.name, 40)) }
                }
            }
        }
        td { (text::time(last_activity(&view.study))) }
    }
}

fn counts(Summary { spec, counts, .. }: &Summary) -> Markup {
    html! {
        th scope="row" { a href={ "/studies/" (spec.name) } { (spec.name) } }
        td {
            (text::count(counts.completed as usize)) " completed"
            @if counts.infeasible > 0 { ", " (text::count(counts.infeasible as usize)) " failed" }
            (progress_bar(spec, counts))
        }
        td { (text::count(counts.pending as usize)) }
    }
}
