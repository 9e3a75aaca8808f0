//! The runs that have failed since the last one that did not, and what to do about them.

use prost_types::value::Kind::NumberValue;

use super::job::Worker;
use crate::{
    api::v1::{Parameter, Trial, parameter::Kind},
    cli::print::{assignments, count},
};

/// Values are about the same within this share of their range.
const NEAR: f64 = 0.1;

#[derive(Default)]
pub struct Streak {
    pub length: u32,
    first: Trial,
    is_scattered: bool,
    last_account: String,
}

impl Streak {
    pub fn extend(&mut self, trial: Trial, account: String, parameters: &[Parameter]) {
        if self.length == 0 {
            self.first = trial;
        } else {
            self.is_scattered |= !parameters.iter().all(|parameter| is_near(parameter, &self.first, &trial));
        }
        (self.length, self.last_account) = (self.length + 1, account);
    }

    pub fn explain(&self, worker: &Worker, follows_results: bool) -> String {
        let cure = if worker.rules.infeasible_on_failure {
            "Each is now infeasible. If its point was not at fault, use `asktell amend STUDY TRIAL --state abandoned`; \
             if it was, raise --max-failures."
                .into()
        } else if follows_results && self.length > 1 && !self.is_scattered {
            format!(
                "Earlier runs worked, and these were all at about one point, {}, since an abandoned point may come \
                 again. If that point cannot work, add --infeasible-on-failure.",
                assignments(&self.first.parameters)
            )
        } else {
            "Where the point itself cannot work, have the command print nan, or add --infeasible-on-failure.".into()
        };
        format!("{} in a row failed; the last {}\n{cure}", count(self.length as usize, "run"), self.last_account)
    }
}

fn is_near(parameter: &Parameter, one: &Trial, other: &Trial) -> bool {
    let [one, other] = [one, other].map(|trial| trial.parameters.as_ref()?.fields.get(&parameter.name)?.kind.as_ref());
    let range = match &parameter.kind {
        Some(Kind::Real(real)) => Some((real.min(), real.max(), real.log)),
        Some(Kind::Integer(whole)) => Some((whole.min(), whole.max(), whole.log)),
        _ => None,
    };
    let (Some((min, max, log)), Some(NumberValue(one)), Some(NumberValue(other))) = (range, one, other) else {
        return one == other;
    };
    let distance = |from: f64, to: f64| if log { (to / from).ln().abs() } else { (to - from).abs() };
    distance(*one, *other) <= NEAR * distance(min, max)
}
