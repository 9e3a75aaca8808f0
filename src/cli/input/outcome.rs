//! The values and the state that `tell` and `amend` take.

use std::collections::BTreeMap;

use prost_types::Struct;

use super::{Pair, values};
use crate::{
    api::v1::{StudySpec, trial::State},
    cli::{Error, print},
    invalid::quoted,
    sheet::{Column, Names},
};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Closing {
    /// It gave a result
    Completed,
    /// The point itself cannot work
    Infeasible,
    /// It says nothing about the point: a fault, a cancellation or a retraction
    Abandoned,
}

impl Closing {
    pub fn number(state: Option<Self>) -> i32 {
        i32::from(match state {
            None => State::Unspecified,
            Some(Self::Completed) => State::Completed,
            Some(Self::Infeasible) => State::Infeasible,
            Some(Self::Abandoned) => State::Abandoned,
        })
    }
}

pub struct Outcome {
    pub metrics: Option<Struct>,
    pub errors: Option<Struct>,
    pub parameters: Option<Struct>,
    pub labels: BTreeMap<String, String>,
}

impl Outcome {
    /// Names mean what they do as a sheet's headings, but a parameter's must be exact. Any other is a further metric.
    pub fn read(pairs: Vec<Pair>, spec: &StudySpec) -> Result<Self, Error> {
        let names = Names::of(spec);
        let (mut metrics, mut errors, mut parameters, mut labels) = (vec![], vec![], vec![], BTreeMap::new());
        for (name, value) in pairs {
            match names.column(&name) {
                Some(Column::Metric(name)) => metrics.push((name, value)),
                Some(Column::Error(name)) => errors.push((name, value)),
                // Beside a temperature T, t is the time.
                Some(Column::Parameter(like)) if !name.ends_with(&like) => {
                    let cure = format!("write {like} for what was really run, or metrics.{name} for a further metric");
                    return Err(Error::Usage(format!("{name}: is nearly the name of a parameter; {cure}")));
                }
                Some(Column::Parameter(name)) => parameters.push((name, value)),
                Some(Column::Label(name)) => labels.extend([(name, value)]),
                Some(_) => {
                    return Err(Error::Usage(format!("{name}: is no metric; see --help, or write metrics.{name}")));
                }
                None => {
                    print::warn(format!("the spec has no {}, so it counts as a further metric", quoted(&name)));
                    metrics.push((name, value));
                }
            }
        }
        Ok(Self { metrics: values(metrics)?, errors: values(errors)?, parameters: values(parameters)?, labels })
    }
}
