//! Points, metrics and times in protobuf's well-known types.

use prost_types::{Struct, value::Kind};

use crate::{
    invalid::{Invalid, quoted},
    space::{Point, Space, Value, Written},
    study::{Micros, Timestamp},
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
    write_values(space.names().iter().cloned().zip(space.write(point)))
}

pub fn write_values(values: impl IntoIterator<Item = (String, Value)>) -> Struct {
    let write = |(name, value)| match value {
        Value::Number(number) => (name, number.into()),
        Value::Text(text) => (name, text.into()),
    };
    Struct { fields: values.into_iter().map(write).collect() }
}

/// Out of range, it saturates, and the check of its use refuses it.
pub fn read_duration(duration: prost_types::Duration) -> Micros {
    duration.seconds.saturating_mul(1_000_000).saturating_add(Micros::from(duration.nanos / 1_000))
}

pub fn duration(micros: Micros) -> prost_types::Duration {
    let prost_types::Timestamp { seconds, nanos } = timestamp(micros);
    prost_types::Duration { seconds, nanos }
}

pub fn timestamp(micros: Timestamp) -> prost_types::Timestamp {
    prost_types::Timestamp { seconds: micros.div_euclid(1_000_000), nanos: micros.rem_euclid(1_000_000) as i32 * 1_000 }
}

/// One of an enum's values, which proto3 lets a client send as any number.
pub fn read_enum<E: TryFrom<i32>>(field: &str, number: i32) -> Result<E, Invalid> {
    E::try_from(number).map_err(|_| Invalid::new(field, format!("{number} is not a value that this server knows")))
}

pub fn read_each<T, R>(field: &str, items: Vec<T>, read: impl Fn(T) -> Result<R, Invalid>) -> Result<Vec<R>, Invalid> {
    let read = |(index, item)| read(item).map_err(|error| error.within(format!("{field}[{index}]")));
    items.into_iter().enumerate().map(read).collect()
}

pub fn read_points(field: &str, points: Vec<Struct>) -> Result<Vec<Written>, Invalid> {
    points
        .into_iter()
        .enumerate()
        .map(|(index, point)| read_values(&format!("{field}[{index}]"), Some(point)))
        .collect()
}
