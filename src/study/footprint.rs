//! Estimates of the memory that a study's parts take, for the server's memory budget.

use super::{event::RequestKey, receipt::Receipt, spec::Spec, trial::Trial};
use crate::space::{Kind, Point};

/// A string or map entry: its header, the allocator's rounding, and its share of a node.
const ENTRY: usize = 96;

pub fn of_spec(spec: &Spec) -> usize {
    let parameter = |kind: &Kind| match kind {
        // The space keeps two more copies of each option.
        Kind::Categorical { options, descriptors } => {
            let described = descriptors.iter().map(|(option, row)| 2 * (ENTRY + option.len() + size_of_val(&**row)));
            options.iter().map(|option| 3 * (ENTRY + option.len())).chain(described).sum()
        }
        Kind::Discrete { values, .. } => 2 * size_of_val(values.as_slice()),
        Kind::Real(_) | Kind::Integer(_) => 0,
    };
    // Each persistent collection starts with a whole node.
    let forbidden: usize = spec.forbidden.iter().map(|combination| (8 + combination.len()) * ENTRY).sum();
    49_152 + forbidden + spec.parameters.iter().map(|declared| 8 * ENTRY + parameter(&declared.kind)).sum::<usize>()
}

pub fn of_trial(trial: &Trial) -> usize {
    // The first node of the metrics' map, and the trial's places in the archive's indices.
    const BOOKKEEPING: usize = 720;
    let metrics: usize = trial.metrics.keys().chain(trial.errors.keys()).map(|name| ENTRY + name.len()).sum();
    let labels: usize = trial.labels.iter().map(|(name, text)| 2 * ENTRY + name.len() + text.len()).sum();
    let texts = trial.worker.len() + trial.note.len() + ENTRY * trial.predicted.len();
    size_of::<Trial>() + BOOKKEEPING + size_of_val(&*trial.point) + metrics + labels + texts
}

pub fn of_candidate(point: &Point) -> usize {
    ENTRY + size_of_val(&**point)
}

pub fn of_receipt(request: &RequestKey, receipt: &Receipt) -> usize {
    3 * ENTRY + request.id.len() + size_of_val(&*receipt.trials)
}
