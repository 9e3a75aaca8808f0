//! `Parameter`, to and from the domain.

use prost_types::{ListValue, value};

use super::v1::{self, parameter};
use crate::{
    invalid::{Invalid, quoted},
    space::{Bounds, Kind, Parameter},
};

pub fn read_parameters(list: &str, parameters: Vec<v1::Parameter>) -> Result<Vec<Parameter>, Invalid> {
    parameters.into_iter().map(|parameter| read_parameter(list, parameter)).collect()
}

fn read_parameter(list: &str, v1::Parameter { name, kind, unit }: v1::Parameter) -> Result<Parameter, Invalid> {
    let field = || format!("{list}[{}]", quoted(&name));
    let bounds = |kind: &str, min: Option<f64>, max: Option<f64>, log, step| {
        let missing = |end| Invalid::new(format!("{}.{kind}.{end}", field()), "is required; give both bounds");
        Ok::<_, Invalid>(Bounds {
            min: min.ok_or_else(|| missing("min"))?,
            max: max.ok_or_else(|| missing("max"))?,
            log,
            step,
        })
    };
    let kind =
        match kind.ok_or_else(|| Invalid::new(field(), "has no kind; set real, integer, discrete or categorical"))? {
            parameter::Kind::Real(parameter::Real { min, max, log, step }) => {
                Kind::Real(bounds("real", min, max, log, step)?)
            }
            parameter::Kind::Integer(parameter::Integer { min, max, log, step }) => {
                Kind::Integer(bounds("integer", min, max, log, step)?)
            }
            parameter::Kind::Discrete(parameter::Discrete { values, log }) => Kind::Discrete { values, log },
            parameter::Kind::Categorical(parameter::Categorical { options, descriptors }) => {
                let descriptors = descriptors.into_iter().map(read_descriptor).collect::<Result<_, _>>();
                Kind::Categorical { options, descriptors: descriptors.map_err(|error| error.within(field()))? }
            }
        };
    Ok(Parameter { name, kind, unit })
}

fn read_descriptor((option, list): (String, ListValue)) -> Result<(String, Vec<f64>), Invalid> {
    let number = |value: prost_types::Value| match value.kind {
        Some(value::Kind::NumberValue(number)) => Ok(number),
        _ => Err(Invalid::new(format!("categorical.descriptors[{}]", quoted(&option)), "must be a list of numbers")),
    };
    let numbers = list.values.into_iter().map(number).collect::<Result<_, _>>()?;
    Ok((option, numbers))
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
            Kind::Categorical { options, descriptors } => {
                let list = |numbers: Vec<f64>| ListValue { values: numbers.into_iter().map(Into::into).collect() };
                let descriptors = descriptors.into_iter().map(|(option, numbers)| (option, list(numbers))).collect();
                parameter::Kind::Categorical(parameter::Categorical { options, descriptors })
            }
        };
        Self { name, kind: Some(kind), unit }
    }
}
