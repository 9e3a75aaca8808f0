//! The settings of the acquisition rules and of the genetic pipeline, as plain data.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::spec::Spec;
use crate::{
    invalid::{Invalid, require},
    limits,
};

/// `proto/asktell/v1/acquisition.proto` defines each rule. A setting that is `None` takes its default.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Rule {
    MaxUnc { weights: BTreeMap<String, f64> },
    Ei { xi: f64 },
    Lcb { width: Option<Width> },
    Rovr { samples: Option<u32>, regularization: Option<f64> },
    Mean,
    Thompson,
    Pims,
    Mes { samples: Option<u32> },
    Jes { samples: Option<u32> },
    Ivr,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Width {
    Kappa(f64),
    Delta(f64),
}

/// Far above any useful setting, and far enough below overflow.
const LARGEST_SETTING: f64 = 1e100;

impl Rule {
    pub const MAX_UNC: Self = Self::MaxUnc { weights: BTreeMap::new() };

    pub fn name(&self) -> &'static str {
        match self {
            Self::MaxUnc { .. } => "max_unc",
            Self::Ei { .. } => "ei",
            Self::Lcb { .. } => "lcb",
            Self::Rovr { .. } => "rovr",
            Self::Mean => "mean",
            Self::Thompson => "thompson",
            Self::Pims => "pims",
            Self::Mes { .. } => "mes",
            Self::Jes { .. } => "jes",
            Self::Ivr => "ivr",
        }
    }

    /// Whether the rule learns every objective, instead of seeking the optimum of one.
    pub fn only_explores(&self) -> bool {
        matches!(self, Self::MaxUnc { .. } | Self::Ivr)
    }

    pub fn check(&self, spec: &Spec) -> Result<(), Invalid> {
        let field = format!("acquisition.{}", self.name());
        require!(
            self.only_explores() || !spec.optimised().is_empty(),
            field,
            "needs an objective to MINIMIZE, MAXIMIZE or MATCH; with LEARN alone, use max_unc or ivr"
        );
        self.check_settings(spec).map_err(|error| error.within(field))
    }

    fn check_settings(&self, spec: &Spec) -> Result<(), Invalid> {
        match self {
            Self::MaxUnc { weights } if !weights.is_empty() => {
                spec.check_objective_names("weights", weights.keys())?;
                for objective in &spec.objectives {
                    let name = &objective.name;
                    require!(weights.contains_key(name), "weights", "{name:?} has none; weigh all objectives or none");
                    check_size("weights", weights[name])?;
                }
                require!(weights.values().any(|weight| *weight > 0.0), "weights", "are all 0; raise at least one");
                Ok(())
            }
            Self::Ei { xi } => check_size("xi", *xi),
            Self::Lcb { width: Some(Width::Kappa(kappa)) } => check_size("kappa", *kappa),
            Self::Lcb { width: Some(Width::Delta(delta)) } => {
                require!(*delta > 0.0 && *delta < 1.0, "delta", "{delta:?} must lie between 0 and 1, such as 0.1");
                Ok(())
            }
            Self::Rovr { samples, regularization } => {
                check_size("regularization", regularization.unwrap_or_default()).and(check_samples(*samples))
            }
            Self::Mes { samples } | Self::Jes { samples } => check_samples(*samples),
            _ => Ok(()),
        }
    }
}

fn check_size(field: &str, value: f64) -> Result<(), Invalid> {
    require!((0.0..=LARGEST_SETTING).contains(&value), field, "{value:?} must be from 0 to {LARGEST_SETTING:?}");
    Ok(())
}

fn check_samples(samples: Option<u32>) -> Result<(), Invalid> {
    let allowed = samples.is_none_or(|samples| (1..=limits::SAMPLES).contains(&samples));
    require!(allowed, "samples", "must be from 1 to {}, or left out", limits::SAMPLES);
    Ok(())
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Genetic {
    pub population: Option<u32>,
    pub crossover_probability: Option<f64>,
    pub blend_alpha: Option<f64>,
    pub mutation_probability: Option<f64>,
    pub evaluation_ratio: Option<f64>,
}

impl Genetic {
    pub(super) fn check(&self) -> Result<(), Invalid> {
        let allowed = self.population.is_none_or(|size| (2..=limits::POPULATION).contains(&size));
        require!(allowed, "population", "must be from 2 to {}, or left out", limits::POPULATION);
        for (field, share) in [
            ("crossover_probability", self.crossover_probability),
            ("mutation_probability", self.mutation_probability),
            ("evaluation_ratio", self.evaluation_ratio),
        ] {
            require!(share.is_none_or(|share| (0.0..=1.0).contains(&share)), field, "must be from 0 to 1");
        }
        require!(self.evaluation_ratio != Some(0.0), "evaluation_ratio", "must be above 0");
        check_size("blend_alpha", self.blend_alpha.unwrap_or_default())
    }
}
