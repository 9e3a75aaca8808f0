//! Reading replies and composing requests.

use serde_json::Value;

pub trait Json {
    /// A finite number: JSON shows the others as strings, on which this panics.
    fn num(&self) -> f64;
    fn text(&self) -> &str;
    fn list(&self) -> &[Value];
    /// This object, with the fields of `changes` added or replaced. A null unsets a field.
    fn with(self, changes: Value) -> Value;
}

impl Json for Value {
    #[track_caller]
    fn num(&self) -> f64 {
        let Some(number) = self.as_f64() else { panic!("{self} is not a finite number") };
        number
    }

    #[track_caller]
    fn text(&self) -> &str {
        let Some(text) = self.as_str() else { panic!("{self} is not a string") };
        text
    }

    #[track_caller]
    fn list(&self) -> &[Value] {
        let Some(list) = self.as_array() else { panic!("{self} is not a list") };
        list
    }

    fn with(mut self, changes: Value) -> Value {
        let Value::Object(changes) = changes else { panic!("{changes} is not an object") };
        self.as_object_mut().unwrap().extend(changes);
        self
    }
}

/// One field of every item.
pub fn column(items: &[Value], field: &str) -> Vec<Value> {
    items.iter().map(|item| item[field].clone()).collect()
}

pub fn points_of(trials: &[Value]) -> Vec<Value> {
    column(trials, "parameters")
}

/// The codes of a reply's warnings.
pub fn warnings(reply: &Value) -> Vec<&str> {
    reply["warnings"].list().iter().map(|warning| warning["code"].text()).collect()
}

#[track_caller]
pub fn assert_distinct(items: &[Value]) {
    let mut seen = std::collections::HashSet::new();
    for item in items {
        assert!(seen.insert(item.to_string()), "{item} comes twice");
    }
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64, what: impl std::fmt::Display) {
    assert!((actual - expected).abs() <= tolerance, "{what}: {actual} is not within {tolerance} of {expected}");
}

/// Checks that a Prediction is finite and consistent.
#[track_caller]
pub fn assert_sound(prediction: &Value) {
    let [low, estimate, high, sd] = ["low", "estimate", "high", "sd"].map(|field| prediction[field].num());
    assert!(low <= estimate && estimate <= high && sd >= 0.0, "{prediction}");
}
