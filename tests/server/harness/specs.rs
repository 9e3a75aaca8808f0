//! Parameters, specs and rules.

use serde_json::{Value, json};

use super::Json;

pub const RULES: [&str; 10] = ["max_unc", "ei", "lcb", "rovr", "mean", "thompson", "pims", "mes", "jes", "ivr"];

/// An Acquisition with its default settings.
pub fn rule(name: &str) -> Value {
    json!({name: {}})
}

/// The default policy, as a null, and all ten rules.
pub fn each_rule() -> Vec<Value> {
    [Value::Null].into_iter().chain(RULES.map(rule)).collect()
}

/// A seeded spec that minimises `y`.
pub fn minimize(parameters: impl IntoIterator<Item = Value>) -> Value {
    json!({"parameters": Value::from_iter(parameters), "objectives": [objective("y", "MINIMIZE")], "seed": 1})
}

pub fn maximize(parameters: impl IntoIterator<Item = Value>) -> Value {
    minimize(parameters).with(json!({"objectives": [objective("y", "MAXIMIZE")]}))
}

pub fn objective(name: &str, goal: &str) -> Value {
    json!({"name": name, "goal": goal})
}

/// Real parameters x0, x1, and so on, each in [0, 1].
pub fn cube(dimensions: usize) -> Vec<Value> {
    (0..dimensions).map(|i| real(&format!("x{i}"), 0.0, 1.0)).collect()
}

pub fn real(name: &str, min: f64, max: f64) -> Value {
    json!({"name": name, "real": {"min": min, "max": max}})
}

pub fn log_real(name: &str, min: f64, max: f64) -> Value {
    json!({"name": name, "real": {"min": min, "max": max, "log": true}})
}

pub fn stepped(name: &str, min: f64, max: f64, step: f64) -> Value {
    json!({"name": name, "real": {"min": min, "max": max, "step": step}})
}

pub fn integer(name: &str, min: i64, max: i64) -> Value {
    json!({"name": name, "integer": {"min": min, "max": max}})
}

pub fn discrete(name: &str, values: &[f64]) -> Value {
    json!({"name": name, "discrete": {"values": values}})
}

pub fn categorical(name: &str, options: &[&str]) -> Value {
    json!({"name": name, "categorical": {"options": options}})
}

/// Whether Ask may suggest `value` for `parameter`. Grids may have up to nine decimals.
pub fn allows(parameter: &Value, value: &Value) -> bool {
    if let Some(kind) = parameter.get("categorical") {
        return kind["options"].list().contains(value);
    }
    let Some(value) = value.as_f64() else { return false };
    if let Some(kind) = parameter.get("discrete") {
        return kind["values"].list().iter().any(|level| level.num() == value);
    }
    let (min, max, step) = range(parameter);
    let nearest = |step: f64| format!("{:.9}", min + ((value - min) / step).round() * step).parse::<f64>().unwrap();
    (min..=max).contains(&value) && step.is_none_or(|step| nearest(step) == value)
}

/// How many values a parameter has: infinity, if it is continuous.
pub fn value_count(parameter: &Value) -> f64 {
    match parameter.pointer("/categorical/options").or(parameter.pointer("/discrete/values")) {
        Some(values) => values.list().len() as f64,
        None => {
            let (min, max, step) = range(parameter);
            step.map_or(f64::INFINITY, |step| ((max - min) / step + 1e-9).floor() + 1.0)
        }
    }
}

/// The min, max and step of a real or integer parameter.
fn range(parameter: &Value) -> (f64, f64, Option<f64>) {
    let (kind, default_step) = parameter.get("real").map_or((&parameter["integer"], Some(1.0)), |kind| (kind, None));
    (kind["min"].num(), kind["max"].num(), kind["step"].as_f64().or(default_step))
}
