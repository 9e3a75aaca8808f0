//! What a study optimises: the spec as given, and the checks that make it a [`CheckedSpec`].

use std::{collections::BTreeMap, ops::Deref};

use serde::{Deserialize, Serialize};

use super::rule::{Genetic, Rule};
use crate::{
    invalid::{Invalid, choices, quoted, repeated, require},
    limits::{self, check_count, check_labels, check_name},
    space::{Kind, Parameter, Space},
};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Spec {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub objectives: Vec<Objective>,
    pub rule: Option<Rule>,
    pub genetic: Option<Genetic>,
    pub kernel: Option<KernelShape>,
    /// By objective name.
    pub fixed_priors: BTreeMap<String, FixedPrior>,
    pub initial_trials: Option<u32>,
    pub budget: Option<u32>,
    pub seed: Option<u32>,
    pub labels: BTreeMap<String, String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Objective {
    pub name: String,
    pub goal: Goal,
    pub noise_sd: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Goal {
    Minimize,
    Maximize,
    Learn,
}

impl Goal {
    /// The factor that turns the objective into one to minimise, and back.
    pub fn sign(self) -> f64 {
        if self == Self::Maximize { -1.0 } else { 1.0 }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum KernelShape {
    Matern52,
    Rbf,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FixedPrior {
    /// By parameter name.
    pub lengthscales: BTreeMap<String, f64>,
    pub signal_sd: f64,
    pub mean: f64,
}

impl Spec {
    /// The position of the objective that is minimised or maximised.
    pub fn optimised(&self) -> Option<usize> {
        self.objectives.iter().position(|objective| objective.goal != Goal::Learn)
    }

    /// The first field, as the API names it, in which the two differ.
    pub fn difference(&self, other: &Self) -> Option<String> {
        fn in_list<T: PartialEq>(field: &str, ours: &[T], theirs: &[T], name: fn(&T) -> &String) -> Option<String> {
            let position = (0..ours.len().max(theirs.len())).find(|&at| ours.get(at) != theirs.get(at))?;
            Some(format!("{field}[{}]", quoted(name(ours.get(position).or(theirs.get(position))?))))
        }
        let Self {
            name,
            parameters,
            objectives,
            rule,
            genetic,
            kernel,
            fixed_priors,
            initial_trials,
            budget,
            seed,
            labels,
        } = self;
        let plain = [
            ("name", *name != other.name),
            ("acquisition", *rule != other.rule),
            ("genetic", *genetic != other.genetic),
            ("model.kernel", *kernel != other.kernel),
            ("model.fixed", *fixed_priors != other.fixed_priors),
            ("initial_trials", *initial_trials != other.initial_trials),
            ("budget", *budget != other.budget),
            ("seed", *seed != other.seed),
            ("labels", *labels != other.labels),
        ];
        in_list("parameters", parameters, &other.parameters, |parameter| &parameter.name)
            .or_else(|| in_list("objectives", objectives, &other.objectives, |objective| &objective.name))
            .or_else(|| plain.iter().find(|(_, differs)| *differs).map(|(field, _)| field.to_string()))
    }

    pub(super) fn check_objective_names<'a>(
        &self,
        field: &str,
        names: impl IntoIterator<Item = &'a String>,
    ) -> Result<(), Invalid> {
        let known = || self.objectives.iter().map(|objective| &objective.name);
        for name in names {
            let is_known = known().any(|known| known == name);
            require!(is_known, field, "{} is not an objective; use {}", quoted(name), choices(known()));
        }
        Ok(())
    }
}

/// A spec that has passed every check, with its space.
#[derive(Debug)]
pub struct CheckedSpec {
    spec: Spec,
    pub space: Space,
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
    pub fn new(spec: Spec) -> Result<Self, Invalid> {
        check_study_name("name", &spec.name)?;
        let space = Space::new(&spec.parameters)?;
        check_objectives(&spec.objectives)?;
        spec.rule.iter().try_for_each(|rule| rule.check(&spec))?;
        if let Some(genetic) = spec.genetic {
            require!(spec.optimised().is_some(), "genetic", "needs an objective to MINIMIZE or MAXIMIZE to rank by");
            genetic.check().map_err(|error| error.within("genetic"))?;
        }
        check_fixed_priors(&spec, &space)?;
        let most = if spec.genetic.is_some() { limits::LATIN_HYPERCUBE } else { limits::INITIAL_TRIALS };
        check_count("initial_trials", spec.initial_trials.unwrap_or(0) as usize, most)?;
        require!(spec.budget != Some(0), "budget", "is 0, so no Ask could be answered; raise it, or leave it out");
        check_labels(&spec.labels)?;
        Ok(Self { trial_bytes: largest_trial(&spec), spec, space })
    }

    pub fn check_forecast_size(&self, points: usize) -> Result<(), Invalid> {
        let metrics: usize = self.objectives.iter().map(|objective| 46 + objective.name.len()).sum();
        let most = limits::REPLY_CONTENT_BYTES / (12 + metrics);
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
fn largest_trial(spec: &Spec) -> usize {
    let value = |kind: &Kind| match kind {
        Kind::Categorical { options } => 5 + options.iter().map(String::len).max().unwrap_or(0),
        _ => 9,
    };
    let point: usize = spec.parameters.iter().map(|parameter| 10 + parameter.name.len() + value(&parameter.kind)).sum();
    point + spec.objectives.iter().map(|objective| 64 + 2 * objective.name.len()).sum::<usize>() + 96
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

fn check_objectives(objectives: &[Objective]) -> Result<(), Invalid> {
    require!(!objectives.is_empty(), "objectives", "is empty; declare one, with a name and a goal");
    check_count("objectives", objectives.len(), limits::OBJECTIVES)?;
    for Objective { name, noise_sd, .. } in objectives {
        check_name("objectives.name", name)?;
        let allowed = noise_sd.is_none_or(|sd| sd >= 0.0 && sd.is_finite());
        require!(allowed, format!("objectives[{name:?}].noise_sd"), "must be a finite number, 0 or more");
    }
    let folded: Vec<String> = objectives.iter().map(|objective| objective.name.trim().to_lowercase()).collect();
    if let Some(name) = repeated(&folded) {
        return Err(Invalid::new(
            "objectives",
            format!("{name:?} is declared twice, apart from case or spaces; rename one"),
        ));
    }
    let optimised = objectives.iter().filter(|objective| objective.goal != Goal::Learn).count();
    require!(optimised <= 1, "objectives", "only one can be minimised or maximised; give the others the goal LEARN");
    Ok(())
}

/// A fixed prior works in the objective's own units, so its squares must stay within doubles.
const LARGEST_PRIOR: f64 = 1e50;

fn check_fixed_priors(spec: &Spec, space: &Space) -> Result<(), Invalid> {
    spec.check_objective_names("model.fixed", spec.fixed_priors.keys())?;
    for Objective { name, noise_sd, .. } in &spec.objectives {
        let Some(prior) = spec.fixed_priors.get(name) else { continue };
        require!(spec.kernel.is_some(), "model.kernel", "a fixed prior needs one; set MATERN52 or RBF");
        require!(
            noise_sd.is_some_and(|sd| sd <= LARGEST_PRIOR),
            format!("objectives[{name:?}].noise_sd"),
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
