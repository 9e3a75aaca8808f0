//! What a study optimises: the spec as given.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    rule::{Genetic, Rule},
    trial::Micros,
};
use crate::{
    invalid::{Invalid, choices, quoted, require},
    space::{Combination, LinearConstraint, Parameter},
};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Spec {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub objectives: Vec<Objective>,
    #[serde(default)]
    pub constraints: Vec<LinearConstraint>,
    #[serde(default)]
    pub forbidden: Vec<Combination>,
    #[serde(default)]
    pub pool: bool,
    #[serde(default)]
    pub limits: Vec<MetricLimit>,
    pub rule: Option<Rule>,
    pub genetic: Option<Genetic>,
    pub kernel: Option<KernelShape>,
    /// By metric.
    pub fixed_priors: BTreeMap<String, FixedPrior>,
    pub initial_trials: Option<u32>,
    pub budget: Option<u32>,
    pub seed: Option<u32>,
    #[serde(default)]
    pub lease: Option<Micros>,
    #[serde(default)]
    pub replicates: bool,
    pub labels: BTreeMap<String, String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Objective {
    pub name: String,
    pub goal: Goal,
    #[serde(default)]
    pub target: Option<f64>,
    #[serde(default)]
    pub reference: Option<f64>,
    pub noise_sd: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MetricLimit {
    pub metric: String,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub noise_sd: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Goal {
    Minimize,
    Maximize,
    Match,
    Learn,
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

/// Copies one top-level field from the second spec to the first.
type Copier = fn(&mut Spec, &Spec);

/// The top-level fields, as the API names them.
const FIELDS: [(&str, Copier); 16] = [
    ("name", |to, from| to.name.clone_from(&from.name)),
    ("parameters", |to, from| to.parameters.clone_from(&from.parameters)),
    ("objectives", |to, from| to.objectives.clone_from(&from.objectives)),
    ("constraints", |to, from| to.constraints.clone_from(&from.constraints)),
    ("forbidden", |to, from| to.forbidden.clone_from(&from.forbidden)),
    ("pool", |to, from| to.pool = from.pool),
    ("limits", |to, from| to.limits.clone_from(&from.limits)),
    ("acquisition", |to, from| to.rule.clone_from(&from.rule)),
    ("genetic", |to, from| to.genetic = from.genetic),
    ("model", |to, from| (to.kernel, to.fixed_priors) = (from.kernel, from.fixed_priors.clone())),
    ("initial_trials", |to, from| to.initial_trials = from.initial_trials),
    ("budget", |to, from| to.budget = from.budget),
    ("seed", |to, from| to.seed = from.seed),
    ("lease", |to, from| to.lease = from.lease),
    ("replicates", |to, from| to.replicates = from.replicates),
    ("labels", |to, from| to.labels.clone_from(&from.labels)),
];

impl Spec {
    /// The positions of the objectives that have an optimum.
    pub fn optimised(&self) -> Vec<usize> {
        (0..self.objectives.len()).filter(|position| self.objectives[*position].goal != Goal::Learn).collect()
    }

    /// This spec, with the named top-level fields taken from another.
    pub fn with(&self, fields: &[String], other: &Self) -> Result<Self, Invalid> {
        require!(!fields.is_empty(), "update_mask", "is required; name the fields to replace, such as \"budget\"");
        let mut merged = self.clone();
        for field in fields {
            let Some((_, copy)) = FIELDS.iter().find(|(name, _)| name == field) else {
                let names = FIELDS.map(|(name, _)| name).join(", ");
                return Err(Invalid::new("update_mask", format!("{} is not one of {names}", quoted(field))));
            };
            copy(&mut merged, other);
        }
        Ok(merged)
    }

    /// The first field, as the API names it, in which the two differ.
    pub fn difference(&self, other: &Self) -> Option<String> {
        fn in_list<T: PartialEq>(field: &str, ours: &[T], theirs: &[T], name: fn(&T) -> &String) -> Option<String> {
            let position = (0..ours.len().max(theirs.len())).find(|&at| ours.get(at) != theirs.get(at))?;
            Some(format!("{field}[{}]", quoted(name(ours.get(position).or(theirs.get(position))?))))
        }
        let only = |spec: &Self, copy: &Copier| {
            let mut alone = Self::default();
            copy(&mut alone, spec);
            alone
        };
        if self == other {
            return None;
        }
        in_list("parameters", &self.parameters, &other.parameters, |parameter| &parameter.name)
            .or_else(|| in_list("objectives", &self.objectives, &other.objectives, |objective| &objective.name))
            .or_else(|| {
                FIELDS.iter().find(|(_, copy)| only(self, copy) != only(other, copy)).map(|field| field.0.into())
            })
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
