//! From a form's fields to a Tell or an Amend.

use crate::{
    invalid::{Invalid, quoted},
    study::{Amend, Refusal, Report, State, TrialId},
    web::fields::Fields,
};

/// The choices of a `state` field. The first, which is the default, lets the service decide as a Tell does.
pub const OUTCOMES: [(&str, &str); 3] =
    [("", "Measured"), ("failed", "Failed (infeasible)"), ("abandoned", "Not run (abandoned)")];

pub const OUTCOME_HINT: &str = "Failed means that these settings cannot work, and the search steers away from them. \
                                Not run, as after an equipment fault, says nothing about them.";

fn state(fields: &Fields) -> Result<Option<State>, Invalid> {
    match fields.get("state") {
        "" => Ok(None),
        "failed" => Ok(Some(State::Infeasible)),
        "abandoned" => Ok(Some(State::Abandoned)),
        other => Err(Invalid::new("state", format!("{} is not an outcome; choose one of the list", quoted(other)))),
    }
}

pub fn report(trial: Option<TrialId>, fields: &Fields) -> Result<Report, Invalid> {
    Ok(Report {
        trial,
        metrics: fields.within("metrics").filled(),
        errors: fields.within("errors").filled(),
        parameters: fields.within("parameters").filled(),
        state: state(fields)?,
        note: fields.get("note").trim().into(),
        ..Report::default()
    })
}

fn edited(fields: &Fields) -> Fields {
    let (was, mut edited) = (fields.within("was"), Fields::default());
    for (name, text) in fields.iter().filter(|(name, text)| was.get(name) != *text) {
        edited.set(name, text);
    }
    edited
}

/// Refuses to overwrite a value that the form never showed. `now` is the trial as a fresh form would have it.
pub fn check_fresh(trial: TrialId, fields: &Fields, now: &Fields) -> Result<(), Refusal> {
    let (was, now) = (fields.within("was"), now.within("was"));
    let is_stale = |(name, text): &(&String, &String)| ![was.get(name), text].contains(&now.get(name));
    edited(fields).iter().find(is_stale).map_or(Ok(()), |(name, _)| {
        let recorded = if now.has(name) { now.get(name) } else { "a change" };
        Err(Refusal::Contradiction { trial, field: name.clone(), recorded: recorded.into() })
    })
}

/// Only what differs from the form's `was.` fields, so that a page left open undoes nobody's later change.
pub fn amendment(trial: TrialId, fields: &Fields) -> Result<Amend, Invalid> {
    let (was, changed) = (fields.within("was"), edited(fields));
    let is_restated = fields.get("state") != was.get("state");
    Ok(Amend {
        trial,
        metrics: changed.within("metrics").written(),
        errors: changed.within("errors").written(),
        parameters: changed.within("parameters").filled(),
        state: is_restated.then_some(state(fields)?.unwrap_or(State::Completed)),
        reason: fields.get("reason").trim().into(),
    })
}
