//! The stated limits. Each is set above real use, and input past one is refused at once.

use std::collections::BTreeMap;

use crate::invalid::{Invalid, require};

pub const PARAMETERS: usize = 200;
/// Options of a categorical parameter, or levels of a discrete one.
pub const OPTIONS: usize = 10_000;
/// Numbers that describe one option.
pub const DESCRIPTORS: usize = 4_096;
pub const CONSTRAINTS: usize = 100;
/// Of all constraints together.
pub const COEFFICIENTS: usize = 2_000;
pub const FORBIDDEN: usize = 10_000;
pub const OBJECTIVES: usize = 8;
pub const METRIC_LIMITS: usize = 16;
pub const POOL: usize = 1_000_000;
/// Amendments of one trial.
pub const AMENDMENTS: usize = 100;
/// A century, in microseconds.
pub const LONGEST_LEASE: i64 = 100 * 365 * 86_400 * 1_000_000;
pub const TRIALS_PER_ASK: usize = 2_000;
/// An import is one batch, since only that is stored whole or not at all.
pub const RESULTS_PER_BATCH: usize = 250_000;
pub const POINTS_PER_PREDICT: usize = 10_000;
/// Sample paths of one rule.
pub const SAMPLES: u32 = 4_096;
/// Members of a genetic population.
pub const POPULATION: u32 = 2_000;
pub const INITIAL_TRIALS: usize = 1_000_000;
/// Initial trials of a genetic study, whose design is made whole for each Ask.
pub const LATIN_HYPERCUBE: usize = 10_000;
pub const METRICS_PER_TRIAL: usize = 1_000;
pub const LABELS: usize = 100;
/// Names of parameters, metrics, labels and workers; units; request ids.
pub const NAME_BYTES: usize = 256;
/// Options, which may be SMILES strings or sequences, and the values of labels.
pub const TEXT_BYTES: usize = 4_096;
pub const NOTE_BYTES: usize = 65_536;
pub const REQUEST_BYTES: usize = 64 << 20;
/// What a gRPC client accepts by default.
pub const REPLY_BYTES: usize = 4 << 20;
/// What a reply's studies or trials may take, which leaves room for its other fields.
pub const REPLY_CONTENT_BYTES: usize = REPLY_BYTES - 4_096;

pub fn check_count(field: &str, count: usize, limit: usize) -> Result<(), Invalid> {
    require!(count <= limit, field, "{count} is past the limit; give at most {limit}");
    Ok(())
}

pub fn check_text(field: &str, text: &str, limit: usize) -> Result<(), Invalid> {
    require!(text.len() <= limit, field, "is {} bytes long; shorten it to at most {limit}", text.len());
    Ok(())
}

pub fn check_name(field: &str, name: &str) -> Result<(), Invalid> {
    require!(!name.trim().is_empty(), field, "a name is empty; give one");
    check_text(field, name, NAME_BYTES)
}

pub fn check_labels(labels: &BTreeMap<String, String>) -> Result<(), Invalid> {
    check_count("labels", labels.len(), LABELS)?;
    labels.iter().try_for_each(|(name, text)| check_name("labels", name).and(check_text("labels", text, TEXT_BYTES)))
}
