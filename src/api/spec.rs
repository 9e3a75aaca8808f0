//! `StudySpec`, to and from the domain.

use super::{
    rule::read_rule,
    v1::{self, model, objective, parameter},
    values::read_enum,
};
use crate::{
    invalid::{Invalid, quoted},
    space::{Bounds, Kind, Parameter},
    study::{FixedPrior, Goal, KernelShape, Objective, Spec},
};

impl TryFrom<v1::StudySpec> for Spec {
    type Error = Invalid;

    fn try_from(wire: v1::StudySpec) -> Result<Self, Invalid> {
        let model = wire.model.unwrap_or_default();
        let prior = |model::FixedPrior { lengthscales, signal_sd, mean }| FixedPrior { lengthscales, signal_sd, mean };
        Ok(Self {
            name: wire.name,
            parameters: wire.parameters.into_iter().map(Parameter::try_from).collect::<Result<_, _>>()?,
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
            labels: wire.labels,
        })
    }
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
        Self {
            name: spec.name,
            parameters: spec.parameters.into_iter().map(Into::into).collect(),
            objectives: spec.objectives.into_iter().map(Into::into).collect(),
            acquisition: spec.rule.as_ref().map(Into::into),
            genetic: spec.genetic.map(Into::into),
            model: spec.kernel.map(|_| v1::Model { kernel: kernel.into(), fixed }),
            initial_trials: spec.initial_trials,
            budget: spec.budget,
            seed: spec.seed,
            labels: spec.labels,
        }
    }
}

impl TryFrom<v1::Parameter> for Parameter {
    type Error = Invalid;

    fn try_from(v1::Parameter { name, kind, unit }: v1::Parameter) -> Result<Self, Invalid> {
        let field = || format!("parameters[{}]", quoted(&name));
        let bounds = |kind: &str, min: Option<f64>, max: Option<f64>, log, step| {
            let missing = |end| Invalid::new(format!("{}.{kind}.{end}", field()), "is required; give both bounds");
            Ok::<_, Invalid>(Bounds {
                min: min.ok_or_else(|| missing("min"))?,
                max: max.ok_or_else(|| missing("max"))?,
                log,
                step,
            })
        };
        let kind = match kind
            .ok_or_else(|| Invalid::new(field(), "has no kind; set real, integer, discrete or categorical"))?
        {
            parameter::Kind::Real(parameter::Real { min, max, log, step }) => {
                Kind::Real(bounds("real", min, max, log, step)?)
            }
            parameter::Kind::Integer(parameter::Integer { min, max, log, step }) => {
                Kind::Integer(bounds("integer", min, max, log, step)?)
            }
            parameter::Kind::Discrete(parameter::Discrete { values, log }) => Kind::Discrete { values, log },
            parameter::Kind::Categorical(parameter::Categorical { options }) => Kind::Categorical { options },
        };
        Ok(Self { name, kind, unit })
    }
}

impl From<Parameter> for v1::Parameter {
    fn from(Parameter { name, kind, unit }: Parameter) -> Self {
        let kind = match kind {
            Kind::Real(Bounds { min, max, log, step }) => {
                parameter::Kind::Real(parameter::Real { min: Some(min), max: Some(max), log, step })
            }
            Kind::Integer(Bounds { min, max, log, step }) => {
                parameter::Kind::Integer(parameter::Integer { min: Some(min), max: Some(max), log, step })
            }
            Kind::Discrete { values, log } => parameter::Kind::Discrete(parameter::Discrete { values, log }),
            Kind::Categorical { options } => parameter::Kind::Categorical(parameter::Categorical { options }),
        };
        Self { name, kind: Some(kind), unit }
    }
}

impl TryFrom<v1::Objective> for Objective {
    type Error = Invalid;

    fn try_from(v1::Objective { name, goal, noise_sd }: v1::Objective) -> Result<Self, Invalid> {
        let field = format!("objectives[{}].goal", quoted(&name));
        let goal = match read_enum(&field, goal)? {
            objective::Goal::Unspecified => {
                return Err(Invalid::new(field, "is required; set MINIMIZE, MAXIMIZE or LEARN"));
            }
            objective::Goal::Minimize => Goal::Minimize,
            objective::Goal::Maximize => Goal::Maximize,
            objective::Goal::Learn => Goal::Learn,
        };
        Ok(Self { name, goal, noise_sd })
    }
}

impl From<Objective> for v1::Objective {
    fn from(Objective { name, goal, noise_sd }: Objective) -> Self {
        let goal = match goal {
            Goal::Minimize => objective::Goal::Minimize,
            Goal::Maximize => objective::Goal::Maximize,
            Goal::Learn => objective::Goal::Learn,
        };
        Self { name, goal: goal.into(), noise_sd }
    }
}
