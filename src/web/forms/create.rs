//! The form for a new study.

use std::sync::Arc;

use axum::{
    Extension, Form,
    extract::State,
    response::{IntoResponse, Redirect, Response},
};
use maud::{Markup, html};

use super::{
    Entry,
    spec::{self, GOALS, KINDS, RULES},
};
use crate::{
    limits,
    service::Service,
    web::{fields::Fields, guard::Visitor, layout, problem::Problem},
};

pub async fn page(Extension(visitor): Extension<Visitor>) -> Markup {
    draw(visitor, &Entry::default())
}

/// Sending it twice is harmless, since the service returns a study that has this very spec.
pub async fn submit(
    State(service): State<Arc<Service>>,
    Extension(visitor): Extension<Visitor>,
    Form(fields): Form<Fields>,
) -> Response {
    if fields.has("add") {
        return draw(visitor, &Entry::new(fields)).into_response();
    }
    let create = async { Ok::<_, Problem>(service.create(spec::read(&fields)?).await?) };
    match create.await {
        Ok(study) => Redirect::to(&format!("/studies/{}/run", study.spec.name)).into_response(),
        Err(mut problem) => {
            if let Some(found) = spec::locate(&fields, &problem.field) {
                (problem.field, problem.subject) = found;
            }
            let entry = Entry::refused(fields, problem);
            entry.respond(draw(visitor, &entry))
        }
    }
}

fn draw(visitor: Visitor, entry: &Entry) -> Markup {
    let rules = [("", "The server's default")].into_iter().chain(RULES.map(|(rule, title)| (rule.name(), title)));
    let parameters = html! {
        (rows(entry, "parameters", (2, limits::PARAMETERS), "Add a parameter", parameter))
        div.fields.total { (entry.field("total", "The mixture's parts add up to", "e.g. 100")) }
    };
    let measured = html! {
        (rows(entry, "objectives", (1, limits::OBJECTIVES), "Add an objective", objective))
        h3 { "Limits" }
        p.hint { "Anything else that you measure and must keep within bounds, such as an impurity." }
        (rows(entry, "limits", (0, limits::METRIC_LIMITS), "Add a limit", limit))
    };
    let has_settings = ["initial_trials", "seed", "rule", "replicates"].iter().any(|name| entry.fields.has(name));
    let body = html! {
        // Enter presses a form's first button, which would otherwise be one that adds a row.
        button.unseen tabindex="-1" aria-hidden="true" {}
        section.card {
            div.fields {
                (entry.field("name", "Study name", "e.g. suzuki-coupling"))
                (entry.field("budget", "Most experiments to run", "no limit"))
            }
            p.hint { "A name has letters, digits, dots, hyphens and underscores, but no spaces." }
        }
        (layout::card("What can you vary?", "One row for each parameter. A row left blank is ignored.", parameters))
        (layout::card("What do you measure?", "With several objectives, it seeks the best trade-offs.", measured))
        details.card open[has_settings] {
            summary { "More settings" }
            div.fields {
                label { "Rule for choosing" (entry.select("rule", "Rule for choosing", rules)) }
                (entry.field("initial_trials", "Initial spread-out trials", "automatic"))
                (entry.field("seed", "Random seed", "drawn for you"))
                (entry.checkbox("replicates", "May repeat an experiment"))
            }
        }
        p { button.primary { "Create the study" } }
    };
    layout::page("New study", visitor, html! { h1 { "New study" } (entry.form("/new", body)) })
}

/// A list's rows, with one more if its button was just pressed.
fn rows(
    entry: &Entry,
    list: &str,
    (least, most): (usize, usize),
    add: &str,
    row: fn(&Entry, &str) -> Markup,
) -> Markup {
    let is_growing = entry.fields.get("add") == list;
    let count = (entry.fields.within(list).rows().len() + usize::from(is_growing)).clamp(least, most);
    html! {
        @for index in 0..count {
            div.row role="group" aria-label={ (list) " " (index + 1) } data-added[is_growing && index + 1 == count] {
                (row(entry, &format!("{list}.{index}")))
            }
        }
        @if count < most { p { button name="add" value=(list) { (add) } } }
    }
}

fn parameter(entry: &Entry, row: &str) -> Markup {
    let name = |setting: &str| format!("{row}.{setting}");
    html! {
        div.wide { (entry.field(&name("name"), "Name", "e.g. temperature")) }
        (entry.field(&name("unit"), "Unit", "optional"))
        label.wide { "Values" (entry.select(&name("kind"), "Values", KINDS)) }
        div.ranged { (entry.field(&name("min"), "From", "")) }
        div.ranged { (entry.field(&name("max"), "To", "")) }
        div.ranged { (entry.field(&name("step"), "Step", "optional")) }
        label.listed {
            "One on each line" textarea name=(name("values")) rows="3" { (entry.fields.get(&name("values"))) }
        }
        div.numeric {
            (entry.checkbox(&name("log"), "Log scale")) (entry.checkbox(&name("mixed"), "Part of a mixture"))
        }
    }
}

fn objective(entry: &Entry, row: &str) -> Markup {
    let name = |setting: &str| format!("{row}.{setting}");
    html! {
        div.wide { (entry.field(&name("name"), "Objective", "e.g. yield")) }
        label.wide { "Goal" (entry.select(&name("goal"), "Goal", GOALS)) }
        div.target { (entry.field(&name("target"), "Target", "")) }
        div.wide { (entry.field(&name("noise_sd"), "Noise (standard deviation)", "learned if blank")) }
    }
}

fn limit(entry: &Entry, row: &str) -> Markup {
    let name = |setting: &str| format!("{row}.{setting}");
    html! {
        div.wide { (entry.field(&name("name"), "Metric", "e.g. impurity")) }
        (entry.field(&name("min"), "At least", "optional"))
        (entry.field(&name("max"), "At most", "optional"))
    }
}
