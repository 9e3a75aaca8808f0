//! The checks that a spec must pass.

use std::ops::Deref;

use super::{
    measure::Measure,
    spec::{FixedPrior, Spec},
    trial::Micros,
};
use crate::{
    invalid::{Invalid, choices, quoted, require},
    limits::{self, check_count, check_labels},
    space::{Kind, Space},
};

/// A spec that has passed every check, with its space.
#[derive(Debug)]
pub struct CheckedSpec {
    spec: Spec,
    pub space: Space,
    /// The objectives, in their order, then the metrics that are only limited.
    pub measures: Vec<Measure>,
    /// The most that one suggested trial can take in a reply, apart from its worker's name.
    trial_bytes: usize,
}

impl Deref for CheckedSpec {
    type Target = Spec;

    fn deref(&self) -> &Spec {
        &self.spec
    }
}

impl CheckedSpec {
    /// `earlier` is the space before a change of the spec.
    pub(super) fn new(spec: Spec, earlier: Option<&Space>) -> Result<Self, Invalid> {
        check_study_name("name", &spec.name)?;
        let space = Space::new(&spec.parameters, earlier)?.restricted(&spec.constraints, &spec.forbidden)?;
        let measures = Measure::all(&spec)?;
        spec.rule.iter().try_for_each(|rule| rule.check(&spec))?;
        if let Some(genetic) = spec.genetic {
            require!(!spec.optimised().is_empty(), "genetic", "needs an objective to MINIMIZE, MAXIMIZE or MATCH");
            require!(!spec.pool, "genetic", "breeds new points, which a pool rules out; leave out one of the two");
            genetic.check().map_err(|error| error.within("genetic"))?;
        }
        check_fixed_priors(&spec, &space, &measures)?;
        check_lease(spec.lease)?;
        let most = if spec.genetic.is_some() { limits::LATIN_HYPERCUBE } else { limits::INITIAL_TRIALS };
        check_count("initial_trials", spec.initial_trials.unwrap_or(0) as usize, most)?;
        require!(spec.budget != Some(0), "budget", "is 0, so no Ask could be answered; raise it, or leave it out");
        check_labels(&spec.labels)?;
        Ok(Self { trial_bytes: largest_trial(&spec, &measures), spec, space, measures })
    }

    /// Checks a spec that a caller gives. A stored one is spared the search for a point, so it always opens.
    pub fn accept(spec: Spec, earlier: Option<&Space>) -> Result<Self, Invalid> {
        let checked = Self::new(spec, earlier).map_err(|error| error.within("spec"))?;
        let field = if checked.constraints.is_empty() { "spec.forbidden" } else { "spec.constraints" };
        let problem = "no point was found within the bounds and steps that obeys the constraints and is not forbidden; loosen them";
        require!(!checked.space.is_empty(), field, "{problem}");
        Ok(checked)
    }

    /// Whether the model may suggest a point again. Without noise, that could teach nothing.
    pub fn repeats(&self) -> bool {
        self.replicates && self.measures.iter().any(|measure| measure.noise_sd != Some(0.0))
    }

    pub fn check_forecast_size(&self, points: usize) -> Result<(), Invalid> {
        let metrics: usize = self.measures.iter().map(|measure| 46 + measure.name.len()).sum();
        let most = limits::REPLY_CONTENT_BYTES / (21 + metrics);
        require!(points <= most, "points", "{points} would not fit a 4 MiB reply; give at most {most} at a time");
        Ok(())
    }

    /// Trials that no client could receive must not be created.
    pub fn check_reply_size(&self, trials: usize, worker: &str) -> Result<(), Invalid> {
        let most = limits::REPLY_CONTENT_BYTES / (self.trial_bytes + worker.len());
        require!(
            trials <= most,
            "count",
            "{trials} trials may not fit a 4 MiB reply; ask for at most {most} at a time"
        );
        Ok(())
    }
}

/// An upper bound, with room for protobuf's tags and lengths.
fn largest_trial(spec: &Spec, measures: &[Measure]) -> usize {
    let value = |kind: &Kind| match kind {
        Kind::Categorical { options, .. } => 5 + options.iter().map(String::len).max().unwrap_or(0),
        _ => 9,
    };
    let point: usize = spec.parameters.iter().map(|parameter| 10 + parameter.name.len() + value(&parameter.kind)).sum();
    point + measures.iter().map(|measure| 64 + 2 * measure.name.len()).sum::<usize>() + 112
}

pub fn check_study_name(field: &str, name: &str) -> Result<(), Invalid> {
    let allowed = name.len() <= 128
        && name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "._-".contains(letter));
    require!(
        allowed,
        field,
        "{} is not a study name; use 1 to 128 letters, digits, '.', '_' or '-', starting with a letter or digit",
        quoted(name)
    );
    Ok(())
}

pub fn check_lease(lease: Option<Micros>) -> Result<(), Invalid> {
    let allowed = lease.is_none_or(|lease| (1..=limits::LONGEST_LEASE).contains(&lease));
    require!(allowed, "lease", "must be above 0 and at most 100 years, such as \"600s\", or left out");
    Ok(())
}

/// A fixed prior works in the objective's own units, so its squares must stay within doubles.
const LARGEST_PRIOR: f64 = 1e50;

fn check_fixed_priors(spec: &Spec, space: &Space, measures: &[Measure]) -> Result<(), Invalid> {
    for (name, prior) in &spec.fixed_priors {
        let Some(measure @ Measure { noise_sd, .. }) = measures.iter().find(|measure| measure.name == *name) else {
            let known = choices(measures.iter().map(|measure| &measure.name));
            return Err(Invalid::new(
                "model.fixed",
                format!("{} is not an objective or limited; use {known}", quoted(name)),
            ));
        };
        require!(spec.kernel.is_some(), "model.kernel", "a fixed prior needs one; set MATERN52 or RBF");
        require!(
            noise_sd.is_some_and(|sd| sd <= LARGEST_PRIOR),
            measure.field("noise_sd"),
            "a fixed prior needs one, from 0 to {LARGEST_PRIOR:?}"
        );
        prior.check(space).map_err(|error| error.within(format!("model.fixed[{name:?}]")))?;
    }
    Ok(())
}

impl FixedPrior {
    fn check(&self, space: &Space) -> Result<(), Invalid> {
        for name in self.lengthscales.keys() {
            let is_known = space.names().contains(name);
            require!(is_known, "lengthscales", "{} is not a parameter; use {}", quoted(name), choices(space.names()));
        }
        for name in space.names() {
            let allowed = self.lengthscales.get(name).is_some_and(|length| (1e-6..=1e6).contains(length));
            require!(allowed, "lengthscales", "{name:?} needs one, from 1e-6 to 1e6");
        }
        let allowed = (1.0 / LARGEST_PRIOR..=LARGEST_PRIOR).contains(&self.signal_sd);
        require!(allowed, "signal_sd", "must be from {:?} to {LARGEST_PRIOR:?}", 1.0 / LARGEST_PRIOR);
        require!(self.mean.abs() <= LARGEST_PRIOR, "mean", "must be a number within {LARGEST_PRIOR:?} of 0");
        Ok(())
    }
}
