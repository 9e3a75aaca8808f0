//! From a form's fields to a Tell or an Amend.

use crate::{
    invalid::{Invalid, quoted},
    study::{Amend, Report, State, TrialId},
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

/// Only what differs from the form's `was.` fields, so that a page left open undoes nobody's later change.
pub fn amendment(trial: TrialId, fields: &Fields) -> Result<Amend, Invalid> {
    let (was, mut changed) = (fields.within("was"), Fields::default());
    for (name, text) in fields.iter().filter(|(name, text)| was.get(name) != *text) {
        changed.set(name, text);
    }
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
