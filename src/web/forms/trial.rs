//! One trial's page, where its result is entered or corrected; and the form for a result that nobody asked for.

use std::sync::Arc;

use axum::{
    Form,
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
};
use maud::{Markup, html};

use super::{
    Entry,
    outcome::{OUTCOME_HINT, OUTCOMES, amendment, check_fresh, report},
};
use crate::{
    study::{Answer, State, Told, Trial, TrialId},
    web::{fields::Fields, layout, problem::Problem, tabs, text, view::View, views},
};

/// A hidden field that only the form for corrections has. What a form was drawn for decides what it does,
/// so a result that arrived meanwhile is never overwritten by one typed for a pending trial.
const CORRECTS: &str = "corrects";

pub async fn page(view: View) -> Result<Markup, Problem> {
    let trial = chosen(&view)?;
    Ok(draw(&view, trial, &Entry::new(recorded(&view, trial))))
}

pub async fn submit(view: View, Form(fields): Form<Fields>) -> Result<Response, Problem> {
    let trial = chosen(&view)?;
    Ok(match save(&view, Some(trial.id), &fields).await {
        Ok(_) => Redirect::to(&format!("{}?saved=1", view.trial_address(trial.id))).into_response(),
        Err(problem) => {
            let entry = Entry::refused(fields, problem);
            entry.respond(draw(&view, trial, &entry))
        }
    })
}

pub async fn new(view: View) -> Markup {
    draw_new(&view, &Entry::default())
}

pub async fn add(view: View, Form(fields): Form<Fields>) -> Response {
    match save(&view, None, &fields).await.map(|answer| answer.receipt.trials.first().copied()) {
        Ok(id) => Redirect::to(&view.address(&format!("/run?saved={}", id.unwrap_or_default()))).into_response(),
        Err(problem) => {
            let entry = Entry::refused(fields, problem);
            entry.respond(draw_new(&view, &entry))
        }
    }
}

async fn save(view: &View, trial: Option<TrialId>, fields: &Fields) -> Result<Answer, Problem> {
    let (service, request) = (&view.service, Some(fields.request_key()?));
    Ok(match trial.filter(|_| fields.has(CORRECTS)) {
        Some(trial) => {
            if view.study.receipt(request.as_ref())?.is_none() {
                check_fresh(trial, fields, &recorded(view, view.study.trial(trial)?))?;
            }
            service.amend(view.name(), amendment(trial, fields)?, request).await?
        }
        None => service.tell(view.name(), Told::One(report(trial, fields)?), request).await?,
    })
}

fn chosen(view: &View) -> Result<&Arc<Trial>, Problem> {
    let id =
        view.segment("trial").parse().map_err(|_| Problem::new(StatusCode::NOT_FOUND, "There is no such trial."))?;
    Ok(view.study.trial(id)?)
}

/// The trial as the form's fields. Those of a closed one are also kept as `was.NAME`.
fn recorded(view: &View, trial: &Trial) -> Fields {
    let (space, mut fields) = (view.study.space(), Fields::default());
    for (name, value) in space.names().iter().zip(space.write(&trial.point)) {
        fields.set(format!("parameters.{name}"), text::value(&value));
    }
    if trial.state.is_open() {
        return fields;
    }
    for (list, numbers) in [("metrics", &trial.metrics), ("errors", &trial.errors)] {
        numbers.iter().for_each(|(name, value)| fields.set(format!("{list}.{name}"), text::exact(*value)));
    }
    fields.set("state", if trial.state == State::Completed { "" } else { layout::state_name(trial.state) });
    for (name, text) in fields.clone().iter() {
        fields.set(format!("was.{name}"), text);
    }
    fields.with(CORRECTS, true)
}

fn draw(view: &View, trial: &Trial, entry: &Entry) -> Markup {
    let (title, hint) = match entry.fields.has(CORRECTS) {
        true => ("Correct this trial", "The earlier values stay on record. To retract a result, choose Not run."),
        false => ("Enter the result", "If you ran other settings than were suggested, change them here."),
    };
    tabs::frame(view, "Trials", || {
        html! {
            @if view.query.has("saved") { p.notice.saved role="status" { "Saved." } }
            (layout::warnings(&view.study.warnings(&[trial.id])))
            div.pair {
                (views::record(view, trial))
                @if view.visitor.can_change {
                    (layout::card(title, hint, form(view, &view.trial_address(trial.id), entry)))
                }
            }
        }
    })
}

fn draw_new(view: &View, entry: &Entry) -> Markup {
    let hint = "An experiment that the server did not suggest, such as an earlier one. The model learns from it too.";
    tabs::frame(view, "Run", || layout::card("Add a result", hint, form(view, &view.address("/trials/new"), entry)))
}

fn form(view: &View, action: &str, entry: &Entry) -> Markup {
    let (spec, corrects, told) = (&view.study.spec, entry.fields.has(CORRECTS), entry.fields.within("metrics"));
    let declared = || spec.measures.iter().map(|measure| &measure.name);
    let others = told.iter().map(|(name, _)| name).filter(|name| declared().all(|declared| declared != *name));
    let body = html! {
        h3 { "Result" }
        @for name in declared().chain(others) {
            div.fields {
                (entry.field(&format!("metrics.{name}"), name, ""))
                (entry.field(&format!("errors.{name}"), &format!("Standard error of {name}"), "optional"))
            }
        }
        div.fields {
            label { "Outcome" (entry.select("state", "Outcome", OUTCOMES)) }
            @if corrects {
                (entry.field("reason", "Reason", "optional"))
            } @else { (entry.field("note", "Note", "optional")) }
        }
        p.hint { (OUTCOME_HINT) }
        h3 { "Settings" }
        div.fields { @for parameter in &spec.parameters { (entry.setting("parameters", parameter)) } }
        @for (name, text) in entry.fields.iter().filter(|(name, _)| name.starts_with("was.") || *name == CORRECTS) {
            input type="hidden" name=(name) value=(text);
        }
        p { button.primary { (if corrects { "Save the correction" } else { "Save the result" }) } }
    };
    entry.form(action, body)
}
