//! Writes trials as CSV.

use std::{borrow::Borrow, collections::BTreeSet, io};

use prost_types::value::Kind;

use super::{Column, IMPORTED, Names, number_text, text::guard};
use crate::api::v1::{StudySpec, Trial};

/// All that was asked and told. The trials are walked twice, since any of them may add a column.
pub fn write_trials<T: Borrow<Trial>>(
    out: impl io::Write,
    spec: &StudySpec,
    trials: impl Iterator<Item = T> + Clone,
) -> io::Result<()> {
    let names = Names::of(spec);
    let mut others = BTreeSet::from([Column::State, Column::Note, Column::Study]);
    others.extend([Column::ChosenBy, Column::Worker, Column::AskedAt, Column::ToldAt]);
    for trial in trials.clone() {
        let Trial { metrics, errors, labels, .. } = trial.borrow();
        others.extend(metrics.keys().cloned().map(Column::Metric));
        others.extend(errors.keys().cloned().map(Column::Error));
        others.extend(labels.keys().filter(|name| *name != IMPORTED).cloned().map(Column::Label));
    }
    others.retain(|column| !names.declared().contains(column));
    write(out, spec, others, trials)
}

/// Trials to run, with empty cells for their outcomes.
pub fn write_form(out: impl io::Write, spec: &StudySpec, trials: &[Trial]) -> io::Result<()> {
    let blank = |trial: &Trial| Trial { id: trial.id, parameters: trial.parameters.clone(), ..Trial::default() };
    write(out, spec, [Column::State, Column::Note, Column::Study].into(), trials.iter().map(blank))
}

fn write<T: Borrow<Trial>>(
    out: impl io::Write,
    spec: &StudySpec,
    others: BTreeSet<Column>,
    trials: impl Iterator<Item = T>,
) -> io::Result<()> {
    let names = Names::of(spec);
    let columns: Vec<&Column> = [&Column::Trial].into_iter().chain(names.declared()).chain(&others).collect();
    let mut out = csv::Writer::from_writer(out);
    out.write_record(columns.iter().map(|column| guard(&names.heading(column)))).map_err(io_error)?;
    for trial in trials {
        let cells = columns.iter().map(|column| cell(spec, trial.borrow(), column).unwrap_or_default());
        out.write_record(cells).map_err(io_error)?;
    }
    out.flush()
}

fn cell(spec: &StudySpec, trial: &Trial, column: &Column) -> Option<String> {
    Some(match column {
        Column::Trial => (trial.id > 0).then(|| trial.id.to_string())?,
        Column::Parameter(name) => match trial.parameters.as_ref()?.fields.get(name)?.kind.as_ref()? {
            Kind::NumberValue(number) => number_text(*number),
            Kind::StringValue(option) => guard(option),
            _ => return None,
        },
        Column::Metric(name) => number_text(*trial.metrics.get(name)?),
        Column::Error(name) => number_text(*trial.errors.get(name)?),
        Column::State => (trial.state != 0).then(|| trial.state().as_str_name().into())?,
        Column::Note => guard(&trial.note),
        Column::Label(name) => guard(trial.labels.get(name)?),
        Column::Study => guard(&spec.name),
        Column::ChosenBy => guard(&trial.chosen_by),
        Column::Worker => guard(&trial.worker),
        Column::AskedAt => trial.asked_at?.to_string(),
        Column::ToldAt => trial.told_at?.to_string(),
    })
}

/// The crate's own conversion hides the kind, by which a closed pipe is known.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}
