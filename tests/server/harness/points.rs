//! Points of the unit cube whose parameters are x0, x1, and so on.

use serde_json::Value;

use super::Json;

pub fn at(coordinates: &[f64]) -> Value {
    coordinates.iter().enumerate().map(|(i, &x)| (format!("x{i}"), x)).collect()
}

/// The values of any numeric point, in the order of their names.
pub fn coordinates(point: &Value) -> Vec<f64> {
    point.as_object().unwrap().values().map(Json::num).collect()
}

pub fn distance(a: &Value, b: &Value) -> f64 {
    coordinates(a).iter().zip(coordinates(b)).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
}

/// Distinct and evenly spread points: Roberts's generalisation of the golden-ratio sequence.
pub fn spread(count: usize, dimensions: usize) -> Vec<Value> {
    let ratio = (0..50).fold(2.0_f64, |ratio, _| (1.0 + ratio).powf(1.0 / (dimensions + 1) as f64));
    let point = |i: usize| (1..=dimensions).map(|j| (0.5 + i as f64 / ratio.powi(j as i32)).fract()).collect();
    (1..=count).map(point).map(|coordinates: Vec<f64>| at(&coordinates)).collect()
}

/// The squared distance from (0.3, 0.3, ...).
pub fn bowl(point: &Value) -> f64 {
    coordinates(point).iter().map(|x| (x - 0.3).powi(2)).sum()
}
