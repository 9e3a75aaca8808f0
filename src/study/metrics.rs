//! Reads the metrics and standard errors of a Tell or an Amend.

use super::{checked::CheckedSpec, measure::folded, trial::Metrics};
use crate::{
    invalid::{Invalid, choices, require},
    limits::{self, check_count, check_name},
    space::Written,
};

pub fn read_metrics(spec: &CheckedSpec, written: &Written) -> Result<Metrics, Invalid> {
    let metrics = read_numbers("metrics", written)?;
    let declared = || spec.measures.iter().map(|measure| &measure.name);
    for name in metrics.keys().filter(|name| declared().all(|declared| declared != *name)) {
        if let Some(meant) = declared().find(|declared| folded(declared) == folded(name)) {
            let problem = format!("differs from the declared {meant:?} only in case or spaces; use that name");
            return Err(Invalid::new(format!("metrics.{name}"), problem));
        }
    }
    Ok(metrics)
}

pub fn read_errors(written: &Written, is_measured: impl Fn(&String) -> bool) -> Result<Metrics, Invalid> {
    let errors = read_numbers("errors", written)?;
    for (name, error) in &errors {
        let field = format!("errors.{name}");
        require!(*error >= 0.0 && error.is_finite(), field, "must be a finite number, 0 or more, or null if unknown");
        require!(is_measured(name), field, "belongs to no metric of this trial; tell the metric too, or leave it out");
    }
    Ok(errors)
}

fn read_numbers(field: &str, written: &Written) -> Result<Metrics, Invalid> {
    check_count(field, written.len(), limits::METRICS_PER_TRIAL)?;
    let mut numbers = Metrics::new();
    for (name, value) in written {
        check_name(field, name)?;
        if let Some(value) = value {
            let problem = || format!("{value} is not a number; {}", value.cure("write one, or null if unmeasured"));
            numbers.insert(
                name.clone(),
                value.number().ok_or_else(|| Invalid::new(format!("{field}.{name}"), problem()))?,
            );
        }
    }
    Ok(numbers)
}

/// The first objective that was told as NaN or an infinity.
pub fn first_failed<'a>(spec: &'a CheckedSpec, metrics: &Metrics) -> Option<&'a String> {
    let mut names = spec.objectives.iter().map(|objective| &objective.name);
    names.find(|name| metrics.get(*name).is_some_and(|value| !value.is_finite()))
}

pub fn check_completes(spec: &CheckedSpec, metrics: &Metrics) -> Result<(), Invalid> {
    let names = || spec.measures.iter().map(|measure| &measure.name);
    require!(
        names().any(|name| metrics.get(name).is_some_and(|value| value.is_finite())),
        "metrics",
        "has no number for an objective or limited metric; give one for {}, or set state to INFEASIBLE or ABANDONED",
        choices(names())
    );
    Ok(())
}

pub fn same_number(a: &f64, b: &f64) -> bool {
    a == b || (a.is_nan() && b.is_nan())
}
