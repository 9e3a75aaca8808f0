//! Points, metrics and times in protobuf's well-known types.

use prost_types::{Struct, value::Kind};

use crate::{
    invalid::{Invalid, quoted},
    space::{Point, Space, Value, Written},
    study::Timestamp,
};

pub fn read_values(field: &str, values: Option<Struct>) -> Result<Written, Invalid> {
    let read = |(name, value): (String, prost_types::Value)| match value.kind {
        None | Some(Kind::NullValue(_)) => Ok((name, None)),
        Some(Kind::NumberValue(number)) => Ok((name, Some(Value::Number(number)))),
        Some(Kind::StringValue(text)) => Ok((name, Some(Value::Text(text)))),
        Some(_) => Err(Invalid::new(quoted(&name), "must be a number or a string").within(field)),
    };
    values.unwrap_or_default().fields.into_iter().map(read).collect()
}

pub fn point(space: &Space, point: &Point) -> Struct {
    let values = space.write(point).into_iter().map(|value| match value {
        Value::Number(number) => number.into(),
        Value::Text(text) => text.into(),
    });
    Struct { fields: space.names().iter().cloned().zip(values).collect() }
}

pub fn timestamp(micros: Timestamp) -> prost_types::Timestamp {
    prost_types::Timestamp { seconds: micros.div_euclid(1_000_000), nanos: micros.rem_euclid(1_000_000) as i32 * 1_000 }
}

/// One of an enum's values, which proto3 lets a client send as any number.
pub fn read_enum<E: TryFrom<i32>>(field: &str, number: i32) -> Result<E, Invalid> {
    E::try_from(number).map_err(|_| Invalid::new(field, format!("{number} is not a value that this server knows")))
}
