//! A metric that is modelled: an objective, a limited metric, or both.

use super::spec::{Goal, MetricLimit, Objective, Spec};
use crate::{
    invalid::{Invalid, repeated, require},
    limits::{self, check_count, check_name},
};

#[derive(Debug, Clone, PartialEq)]
pub struct Measure {
    pub name: String,
    /// `None` if it is only limited.
    pub goal: Option<Goal>,
    pub target: Option<f64>,
    pub reference: Option<f64>,
    pub noise_sd: Option<f64>,
    /// The least and the most that it may be, either of which may be infinite.
    pub limit: Option<(f64, f64)>,
}

impl Measure {
    pub(super) fn all(spec: &Spec) -> Result<Vec<Self>, Invalid> {
        require!(!spec.objectives.is_empty(), "objectives", "is empty; declare one, with a name and a goal");
        check_count("objectives", spec.objectives.len(), limits::OBJECTIVES)?;
        check_count("limits", spec.limits.len(), limits::METRIC_LIMITS)?;
        let mut measures: Vec<Self> = spec.objectives.iter().map(Self::objective).collect::<Result<_, _>>()?;
        for limit in &spec.limits {
            let own = Self::limited(limit)?;
            let Some(same) = measures.iter_mut().find(|measure| measure.name == own.name) else {
                measures.push(own);
                continue;
            };
            require!(same.limit.is_none(), own.field("metric"), "is limited twice; give min and max in one limit");
            let agree = same.noise_sd.zip(own.noise_sd).is_none_or(|(first, second)| first == second);
            require!(agree, own.field("noise_sd"), "differs from the objective's; give it once");
            (same.limit, same.noise_sd) = (own.limit, same.noise_sd.or(own.noise_sd));
        }
        let folded: Vec<String> = measures.iter().map(|measure| folded(&measure.name)).collect();
        if let Some(name) = repeated(&folded) {
            let field = if repeated(&folded[..spec.objectives.len()]).is_some() { "objectives" } else { "limits" };
            return Err(Invalid::new(
                field,
                format!("{name:?} is declared twice, apart from case or spaces; rename one"),
            ));
        }
        Ok(measures)
    }

    fn objective(objective: &Objective) -> Result<Self, Invalid> {
        let Objective { name, goal, target, reference, noise_sd } = objective.clone();
        check_name("objectives.name", &name)?;
        let measure = Self { name, goal: Some(goal), target, reference, noise_sd, limit: None };
        measure.check_numbers([("target", target), ("reference", reference)])?;
        require!(goal != Goal::Match || target.is_some(), measure.field("target"), "is required for MATCH; give one");
        require!(goal == Goal::Match || target.is_none(), measure.field("target"), "is only for MATCH; leave it out");
        require!(
            goal != Goal::Learn || reference.is_none(),
            measure.field("reference"),
            "is not for LEARN; leave it out"
        );
        require!(target.is_none() || reference != target, measure.field("reference"), "must differ from the target");
        Ok(measure)
    }

    fn limited(limit: &MetricLimit) -> Result<Self, Invalid> {
        let MetricLimit { metric: name, min, max, noise_sd } = limit.clone();
        check_name("limits.metric", &name)?;
        let (low, high) = (min.unwrap_or(f64::NEG_INFINITY), max.unwrap_or(f64::INFINITY));
        let measure = Self { name, goal: None, target: None, reference: None, noise_sd, limit: Some((low, high)) };
        measure.check_numbers([("min", min), ("max", max)])?;
        require!(min.is_some() || max.is_some(), measure.field("min"), "is not set, nor is max; set one or both");
        require!(low < high, measure.field("min"), "must be below max; to hit one value, use an objective with MATCH");
        Ok(measure)
    }

    fn check_numbers(&self, numbers: [(&str, Option<f64>); 2]) -> Result<(), Invalid> {
        for (field, number) in numbers {
            require!(number.is_none_or(f64::is_finite), self.field(field), "must be a finite number, or left out");
        }
        let allowed = self.noise_sd.is_none_or(|sd| sd >= 0.0 && sd.is_finite());
        require!(allowed, self.field("noise_sd"), "must be a finite number, 0 or more");
        Ok(())
    }

    /// One of its settings, as a message names it.
    pub(super) fn field(&self, setting: &str) -> String {
        format!("{}[{:?}].{setting}", if self.goal.is_some() { "objectives" } else { "limits" }, self.name)
    }

    pub fn allows(&self, value: f64) -> bool {
        self.limit.is_none_or(|(min, max)| (min..=max).contains(&value))
    }

    /// The factor that makes lower values the better ones, and back.
    pub fn sign(&self) -> f64 {
        let has_only_min = self.limit.is_some_and(|(_, max)| max.is_infinite());
        if self.goal.map_or(has_only_min, |goal| goal == Goal::Maximize) { -1.0 } else { 1.0 }
    }

    /// How bad a value is. For MATCH, that is its distance from the target.
    pub fn loss(&self, value: f64) -> f64 {
        self.target.map_or(self.sign() * value, |target| (value - target).abs().min(f64::MAX))
    }
}

/// What two names share if they differ only in case or surrounding spaces.
pub(super) fn folded(name: &str) -> String {
    name.trim().to_lowercase()
}
