//! Parts of specs, and readings of replies.

use crate::harness::*;

/// The sum of `names`, within `bounds`.
pub fn sum_of(names: &[&str], bounds: Value) -> Value {
    bounds.with(json!({"coefficients": Value::from_iter(names.iter().map(|name| (*name, 1)))}))
}

pub fn mixture(names: &[&str]) -> Value {
    sum_of(names, json!({"min": 1, "max": 1}))
}

pub fn at_most(metric: &str, max: f64) -> Value {
    json!({"metric": metric, "max": max})
}

pub fn matching(name: &str, target: f64) -> Value {
    objective(name, "MATCH").with(json!({"target": target}))
}

/// A categorical parameter, from each option's descriptors.
pub fn described(name: &str, options: &[(String, Vec<f64>)]) -> Value {
    let names: Vec<_> = options.iter().map(|(option, _)| option).collect();
    json!({"name": name, "categorical": {"options": names, "descriptors": Value::from_iter(options.to_vec())}})
}

/// One parameter of every trial.
pub fn values(trials: &[Value], name: &str) -> Vec<Value> {
    column(&points_of(trials), name)
}

pub fn numbers(trials: &[Value], name: &str) -> Vec<f64> {
    values(trials, name).iter().map(Json::num).collect()
}

/// The ids in `field` of each item, in ascending order.
pub fn sorted_ids(items: &Value, field: &str) -> Vec<u32> {
    let mut ids: Vec<_> = items.list().iter().map(|item| item[field].num() as u32).collect();
    ids.sort_unstable();
    ids
}

/// The trials that a reply's warnings name.
pub fn warned_of(reply: &Value) -> Vec<Value> {
    column(reply["warnings"].list(), "trial").into_iter().filter(|id| !id.is_null()).collect()
}

#[track_caller]
pub fn assert_all_equal(items: &[Value]) {
    assert!(items.iter().all(|item| *item == items[0]), "{items:?}");
}
