//! Trials, for people.

use std::collections::BTreeSet;

use prost_types::Struct;

use super::{belief, printable, table, value};
use crate::{
    api::v1::{StudySpec, Trial},
    sheet::{Column, Names, number_text},
};

/// The values of a point, in the order of the spec.
pub fn point<'a>(spec: &'a StudySpec, point: &'a Option<Struct>) -> impl Iterator<Item = String> + 'a {
    spec.parameters.iter().map(|parameter| value(point, &parameter.name))
}

/// A row each.
pub fn trials(spec: &StudySpec, trials: &[Trial]) -> String {
    let names = Names::of(spec);
    let declared: Vec<&str> = names.metrics().map(|column| column.name()).collect();
    let others: BTreeSet<&str> = trials.iter().flat_map(|trial| trial.metrics.keys()).map(String::as_str).collect();
    let metrics: Vec<&str> =
        declared.iter().copied().chain(others.into_iter().filter(|name| !declared.contains(name))).collect();
    let row = |trial: &Trial| {
        let mut row = vec![trial.id.to_string(), state(trial)];
        row.extend(point(spec, &trial.parameters).chain(metrics.iter().map(|name| measured(trial, name))));
        row.extend([trial.worker.clone(), trial.note.chars().take(60).collect()]);
        row
    };
    let heading = |name: &&str| {
        let metric = Column::Metric(name.to_string());
        if names.column(name).is_some_and(|meant| meant != metric) { metric.to_string() } else { name.to_string() }
    };
    let mut header = vec!["trial".to_owned(), "state".into()];
    header.extend(names.parameters().map(|column| names.heading(column)).chain(metrics.iter().map(heading)));
    header.extend(["worker".into(), "note".into()]);
    table(header, trials.iter().map(row))
}

/// One line: "trial 4 completed: yield=63.2 at solvent=DMF temp=60".
pub fn summary(trial: &Trial) -> String {
    let metrics: String = trial.metrics.keys().map(|name| format!(" {name}={}", measured(trial, name))).collect();
    let colon = if metrics.is_empty() { "" } else { ":" };
    printable(&format!("trial {} {}{colon}{metrics} at {}", trial.id, state(trial), assignments(&trial.parameters)))
}

/// All that the summary leaves out, a line each.
pub fn details(trial: &Trial) -> Vec<String> {
    let time = |time: Option<prost_types::Timestamp>| time.map(|time| time.to_string()).unwrap_or_default();
    let mut facts = vec![
        ("suggested".to_owned(), assignments(&trial.suggested)),
        ("missing".into(), trial.missing_metrics.join(", ")),
        ("chosen by".into(), trial.chosen_by.clone()),
        ("worker".into(), trial.worker.clone()),
        ("asked at".into(), time(trial.asked_at)),
        ("told at".into(), time(trial.told_at)),
        ("expires at".into(), time(trial.expires_at)),
    ];
    facts.extend(trial.predicted.iter().map(|(name, expected)| (format!("expected {name}"), belief(Some(expected)))));
    facts.extend(trial.labels.iter().map(|(name, text)| (format!("labels.{name}"), text.clone())));
    facts.extend(trial.note.lines().map(|line| ("note".into(), line.into())));
    facts
        .into_iter()
        .filter(|(_, fact)| !fact.is_empty())
        .map(|(name, fact)| printable(&format!("{name}: {fact}")))
        .collect()
}

fn state(trial: &Trial) -> String {
    trial.state().as_str_name().to_lowercase()
}

fn measured(trial: &Trial, name: &str) -> String {
    let error = trial.errors.get(name).map(|error| format!("±{}", number_text(*error))).unwrap_or_default();
    trial.metrics.get(name).map(|number| number_text(*number) + &error).unwrap_or_default()
}

/// "solvent=DMF temp=60".
pub fn assignments(point: &Option<Struct>) -> String {
    let names = point.iter().flat_map(|point| point.fields.keys());
    names.map(|name| format!("{name}={}", value(point, name))).collect::<Vec<_>>().join(" ")
}
