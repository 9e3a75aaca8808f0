//! A study, for people.

use std::io;

use super::{printable, table, terse_json};
use crate::{
    api::v1::{Objective, Parameter, Study, StudySpec, parameter::Kind},
    sheet::number_text,
    words::listed,
};

pub fn study(study: &Study) -> io::Result<String> {
    let spec = study.spec.clone().unwrap_or_default();
    let seed = study.seed.unwrap_or_default();
    let mut parts = vec![
        format!("{}, revision {}, seed {seed}: {}", spec.name, study.revision, counts(study)),
        table(["parameter", "kind", "values", "unit"], spec.parameters.iter().map(parameter)),
        table(["objective", "goal", "target", "reference", "noise_sd"], spec.objectives.iter().map(objective)),
    ];
    let rest =
        terse_json(&StudySpec { name: String::new(), parameters: vec![], objectives: vec![], seed: None, ..spec })?;
    let settings = rest.as_object().into_iter().flatten().map(|(key, value)| printable(&format!("{key}: {value}")));
    parts.push(settings.collect::<Vec<_>>().join("\n"));
    Ok(parts.join("\n\n").trim_end().into())
}

/// "12 completed, 3 pending".
pub fn counts(study: &Study) -> String {
    let counts = study.counts.unwrap_or_default();
    let all = [
        (counts.completed(), "completed"),
        (counts.pending(), "pending"),
        (counts.infeasible(), "infeasible"),
        (counts.abandoned(), "abandoned"),
        (counts.expired(), "expired"),
        (counts.candidates(), "in the pool"),
    ];
    let some: Vec<String> =
        all.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")).collect();
    if some.is_empty() { "no trials".into() } else { some.join(", ") }
}

fn parameter(parameter: &Parameter) -> Vec<String> {
    let range = |min: f64, max: f64, step: Option<f64>| {
        let step = step.map(|step| format!(" by {}", number_text(step))).unwrap_or_default();
        format!("{} to {}{step}", number_text(min), number_text(max))
    };
    let (kind, is_log, values) = match &parameter.kind {
        Some(Kind::Real(real)) => ("real", real.log, range(real.min(), real.max(), real.step)),
        Some(Kind::Integer(whole)) => ("integer", whole.log, range(whole.min(), whole.max(), whole.step)),
        Some(Kind::Discrete(levels)) => {
            ("discrete", levels.log, listed(levels.values.iter().copied().map(number_text)))
        }
        Some(Kind::Categorical(kind)) => ("categorical", false, listed(kind.options.iter().cloned())),
        None => Default::default(),
    };
    vec![parameter.name.clone(), format!("{kind}{}", if is_log { ", log" } else { "" }), values, parameter.unit.clone()]
}

fn objective(objective: &Objective) -> Vec<String> {
    let numbers = [objective.target, objective.reference, objective.noise_sd];
    let words = [objective.name.clone(), objective.goal().as_str_name().to_lowercase()];
    words.into_iter().chain(numbers.map(|number| number.map(number_text).unwrap_or_default())).collect()
}
