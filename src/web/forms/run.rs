//! The page for the bench: ask for experiments, and type in their results.

use axum::{
    Form,
    response::{IntoResponse, Redirect, Response},
};
use maud::{Markup, html};

use super::{Entry, plate};
use crate::{
    invalid::require,
    study::{Answer, Ask, Order, Shortfall, TrialId},
    web::{fields::Fields, layout, panel, problem::Problem, tabs, text, view::View},
};

pub async fn page(view: View) -> Markup {
    let saved = view.query.get("saved").split(',').filter_map(|id| id.parse().ok());
    let saved: Vec<TrialId> = saved.filter(|id| view.study.trial(*id).is_ok_and(|it| !it.state.is_open())).collect();
    let notices = html! {
        @if !saved.is_empty() {
            p.notice.saved role="status" {
                "Saved " @for (index, id) in saved.iter().enumerate() {
                    @if index > 0 { ", " } (view.trial_link(*id))
                } "."
            }
            (layout::warnings(&view.study.warnings(&saved)))
        }
    };
    draw(&view, notices, &Entry::default(), &Entry::default())
}

pub async fn ask(mut view: View, Form(fields): Form<Fields>) -> Response {
    let Answer { study, receipt, warnings } = match try_to_ask(&view, &fields).await {
        Ok(answer) => answer,
        Err(problem) => {
            let entry = Entry::refused(fields, problem);
            return entry.respond(draw(&view, html! {}, &entry, &Entry::default()));
        }
    };
    view.study = study;
    // The new trials are the last of the pending ones.
    view.query.set("page", view.study.pending().len().div_ceil(plate::PER_PAGE));
    if receipt.shortfall.is_none() && warnings.is_empty() {
        return Redirect::to(&(view.address("/run") + &view.query.query())).into_response();
    }
    let notices = html! {
        @if let Some(shortfall) = receipt.shortfall {
            p.notice.warning role="status" {
                "You got " (text::counted(receipt.trials.len(), "experiment")) ". " (reason(shortfall))
            }
        }
        (layout::warnings(&warnings))
    };
    draw(&view, notices, &Entry::default(), &Entry::default()).into_response()
}

async fn try_to_ask(view: &View, fields: &Fields) -> Result<Answer, Problem> {
    let count = fields.count("count")?;
    require!(count != Some(0), "count", "is 0; ask for at least one");
    let ask = Ask {
        count,
        order: Order {
            fixed: fields.within("fixed").filled(),
            shared: fields.within("shared").filled().into_keys().collect(),
            ..Order::default()
        },
        worker: if fields.has("worker") { fields.get("worker").trim() } else { "by hand" }.into(),
        request: Some(fields.request_key()?),
        ..Ask::default()
    };
    Ok(view.service.ask(view.name(), ask).await?)
}

pub async fn tell(view: View, Form(fields): Form<Fields>) -> Response {
    match plate::tell(&view, &fields).await {
        Ok(trials) => {
            let ids: Vec<String> = trials.iter().map(TrialId::to_string).collect();
            Redirect::to(&view.address(&format!("/run?saved={}", ids.join(",")))).into_response()
        }
        Err(problem) => {
            let entry = Entry::refused(fields, problem);
            entry.respond(draw(&view, html! {}, &Entry::default(), &entry))
        }
    }
}

fn reason(shortfall: Shortfall) -> &'static str {
    match shortfall {
        Shortfall::BudgetReached => "The study's budget is spent.",
        Shortfall::SpaceExhausted => "Every allowed combination of settings has been tried.",
        Shortfall::WaitingForPending => "Pending trials hold the rest of the budget, or of the allowed settings.",
    }
}

fn draw(view: &View, notices: Markup, asking: &Entry, telling: &Entry) -> Markup {
    tabs::frame(view, "Run", || {
        html! {
            (notices)
            @if view.visitor.can_change { (ask_form(view, asking)) }
            (panel::shown(view, "plate", plate::form(view, telling)))
        }
    })
}

fn ask_form(view: &View, entry: &Entry) -> Markup {
    let default_count = crate::engine::default_count(&view.study.spec).to_string();
    let body = html! {
        div.inline {
            (entry.field("count", "How many", &default_count))
            (entry.field("worker", "Your name", "optional"))
            button.primary[view.study.pending().is_empty()] { "Suggest experiments" }
            a.aside href=(view.address("/trials/new")) { "Add a result that you already have" }
        }
        details open[!entry.fields.within("fixed").filled().is_empty()] {
            summary { "Hold some parameters fixed" }
            div.fields { @for parameter in &view.study.spec.parameters { (entry.setting("fixed", parameter)) } }
        }
        details open[!entry.fields.within("shared").filled().is_empty()] {
            summary { "Share some parameters across the plate" }
            div.inline { @for name in view.study.space().names() { (entry.checkbox(&format!("shared.{name}"), name)) } }
        }
    };
    let hint = "Ask for as many as you will run side by side. The first few spread out; then the model chooses.";
    layout::card("Next experiments", hint, entry.form(&view.address("/ask"), body))
}
