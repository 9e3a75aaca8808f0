//! `StudySpec`, to and from the domain.

use super::{
    parameter::read_parameters,
    rule::read_rule,
    v1::{self, model, objective},
    values::{duration, read_duration, read_enum, read_points, write_values},
};
use crate::{
    invalid::{Invalid, quoted},
    space::{Combination, LinearConstraint, Written},
    study::{FixedPrior, Goal, KernelShape, MetricLimit, Objective, Spec},
};

impl TryFrom<v1::StudySpec> for Spec {
    type Error = Invalid;

    fn try_from(wire: v1::StudySpec) -> Result<Self, Invalid> {
        let model = wire.model.unwrap_or_default();
        let prior = |model::FixedPrior { lengthscales, signal_sd, mean }| FixedPrior { lengthscales, signal_sd, mean };
        let constraint = |v1::LinearConstraint { coefficients, min, max }| LinearConstraint { coefficients, min, max };
        let limit = |v1::MetricLimit { metric, min, max, noise_sd }| MetricLimit { metric, min, max, noise_sd };
        let forbidden = read_points("forbidden", wire.forbidden)?.into_iter().enumerate().map(read_combination);
        Ok(Self {
            name: wire.name,
            parameters: read_parameters("parameters", wire.parameters)?,
            constraints: wire.constraints.into_iter().map(constraint).collect(),
            forbidden: forbidden.collect::<Result<_, _>>()?,
            pool: wire.pool,
            limits: wire.limits.into_iter().map(limit).collect(),
            objectives: wire.objectives.into_iter().map(Objective::try_from).collect::<Result<_, _>>()?,
            rule: read_rule(wire.acquisition),
            genetic: wire.genetic.map(Into::into),
            kernel: match read_enum("model.kernel", model.kernel)? {
                model::Kernel::Unspecified => None,
                model::Kernel::Matern52 => Some(KernelShape::Matern52),
                model::Kernel::Rbf => Some(KernelShape::Rbf),
            },
            fixed_priors: model.fixed.into_iter().map(|(name, wire)| (name, prior(wire))).collect(),
            initial_trials: wire.initial_trials,
            budget: wire.budget,
            seed: wire.seed,
            lease: wire.lease.map(read_duration),
            replicates: wire.replicates,
            labels: wire.labels,
        })
    }
}

fn read_combination((index, written): (usize, Written)) -> Result<Combination, Invalid> {
    let null = |name| Invalid::new(format!("forbidden[{index}].{name}"), "is null; give a value, or leave it out");
    written.into_iter().map(|(name, value)| Ok((name.clone(), value.ok_or_else(|| null(name))?))).collect()
}

impl From<Spec> for v1::StudySpec {
    fn from(spec: Spec) -> Self {
        let kernel = match spec.kernel {
            None => model::Kernel::Unspecified,
            Some(KernelShape::Matern52) => model::Kernel::Matern52,
            Some(KernelShape::Rbf) => model::Kernel::Rbf,
        };
        let prior = |FixedPrior { lengthscales, signal_sd, mean }| model::FixedPrior { lengthscales, signal_sd, mean };
        let fixed = spec.fixed_priors.into_iter().map(|(name, own)| (name, prior(own))).collect();
        let constraint = |LinearConstraint { coefficients, min, max }| v1::LinearConstraint { coefficients, min, max };
        let limit = |MetricLimit { metric, min, max, noise_sd }| v1::MetricLimit { metric, min, max, noise_sd };
        Self {
            name: spec.name,
            constraints: spec.constraints.into_iter().map(constraint).collect(),
            forbidden: spec.forbidden.into_iter().map(write_values).collect(),
            pool: spec.pool,
            limits: spec.limits.into_iter().map(limit).collect(),
            parameters: spec.parameters.into_iter().map(Into::into).collect(),
            objectives: spec.objectives.into_iter().map(Into::into).collect(),
            acquisition: spec.rule.as_ref().map(Into::into),
            genetic: spec.genetic.map(Into::into),
            model: spec.kernel.map(|_| v1::Model { kernel: kernel.into(), fixed }),
            initial_trials: spec.initial_trials,
            budget: spec.budget,
            seed: spec.seed,
            lease: spec.lease.map(duration),
            replicates: spec.replicates,
            labels: spec.labels,
        }
    }
}

impl TryFrom<v1::Objective> for Objective {
    type Error = Invalid;

    fn try_from(v1::Objective { name, goal, target, reference, noise_sd }: v1::Objective) -> Result<Self, Invalid> {
        let field = format!("objectives[{}].goal", quoted(&name));
        let goal = match read_enum(&field, goal)? {
            objective::Goal::Unspecified => {
                return Err(Invalid::new(field, "is required; set MINIMIZE, MAXIMIZE, MATCH or LEARN"));
            }
            objective::Goal::Minimize => Goal::Minimize,
            objective::Goal::Maximize => Goal::Maximize,
            objective::Goal::Match => Goal::Match,
            objective::Goal::Learn => Goal::Learn,
        };
        Ok(Self { name, goal, target, reference, noise_sd })
    }
}

impl From<Objective> for v1::Objective {
    fn from(Objective { name, goal, target, reference, noise_sd }: Objective) -> Self {
        let goal = match goal {
            Goal::Minimize => objective::Goal::Minimize,
            Goal::Maximize => objective::Goal::Maximize,
            Goal::Match => objective::Goal::Match,
            Goal::Learn => objective::Goal::Learn,
        };
        Self { name, goal: goal.into(), target, reference, noise_sd }
    }
}
