//! Numbers, times and names, written for a reader.

use maud::{Markup, html};

use crate::{
    space::{Axis, Parameter, Point, Space, Value},
    study::{Goal, Measure, Prediction, Timestamp},
    words::{plural, to_digits},
};

/// In plain digits, unless it is very large or small.
pub fn exact(value: f64) -> String {
    if value == 0.0 || (1e-4..1e9).contains(&value.abs()) { (value + 0.0).to_string() } else { format!("{value:e}") }
}

pub fn significant(value: f64, digits: usize) -> String {
    exact(to_digits(value, digits))
}

/// As it was told if that is short, as a typed result is.
pub fn number(value: f64) -> String {
    Some(exact(value)).filter(|text| text.len() <= 9).unwrap_or_else(|| significant(value, 5))
}

/// To the decimal place in which `resolution` has its first digit.
pub fn rounded(value: f64, resolution: f64) -> String {
    let digits = 1.0 + value.abs().log10().floor() - resolution.log10().floor();
    if digits < 1.0 { "0".into() } else { significant(value, digits as usize) }
}

/// The estimate, and its interval, to the digits that the interval leaves meaningful.
pub fn belief(&Prediction { estimate, low, high, .. }: &Prediction) -> (String, String) {
    let resolution = ((high - low) / 10.0).max(1e-5 * estimate.abs());
    (rounded(estimate, resolution), format!("{} to {}", rounded(low, resolution), rounded(high, resolution)))
}

pub fn count(count: usize) -> String {
    if count < 1_000 { count.to_string() } else { format!("{},{:03}", self::count(count / 1_000), count % 1_000) }
}

pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {}", count(number), plural(number, noun))
}

pub fn clipped(text: &str, most: usize) -> String {
    if text.chars().nth(most).is_none() { text.into() } else { text.chars().take(most - 1).chain(['…']).collect() }
}

/// The page's script rewrites it in the reader's time zone.
pub fn time(at: Timestamp) -> Markup {
    let at = jiff::Timestamp::from_microsecond(at).unwrap_or_default();
    html! { time datetime=(format!("{at:.0}")) { (at.strftime("%F %R UTC")) } }
}

/// The name, with the unit.
pub fn label(parameter: &Parameter) -> String {
    if parameter.unit.is_empty() { parameter.name.clone() } else { format!("{} ({})", parameter.name, parameter.unit) }
}

/// In full, as a form must hold it.
pub fn value(value: &Value) -> String {
    match value {
        Value::Number(number) => exact(*number),
        Value::Text(text) => text.clone(),
    }
}

/// Each of a point's values. A continuous one is cut to four digits, or to a thousandth of its range if that is finer.
pub fn settings(space: &Space, point: &Point) -> Vec<String> {
    let write = |(axis, written): (&Axis, Value)| match (axis, written) {
        (Axis::Continuous(_), Value::Number(number)) => {
            rounded(number, 1e-3 * (axis.decode(1.0) - axis.decode(0.0)).min(number.abs()))
        }
        (_, written) => clipped(&value(&written), 400),
    };
    space.axes().iter().zip(space.write(point)).map(write).collect()
}

pub fn range(min: Option<f64>, max: Option<f64>) -> String {
    match (min.filter(|min| min.is_finite()).map(exact), max.filter(|max| max.is_finite()).map(exact)) {
        (Some(min), Some(max)) if min == max => format!("exactly {min}"),
        (Some(min), Some(max)) => format!("from {min} to {max}"),
        (Some(min), None) => format!("at least {min}"),
        (None, max) => format!("at most {}", max.unwrap_or_default()),
    }
}

/// What the study wants of a metric: "maximise yield".
pub fn aim(measure: &Measure) -> String {
    let name = &measure.name;
    let goal = measure.goal.map(|goal| match goal {
        Goal::Minimize => format!("minimise {name}"),
        Goal::Maximize => format!("maximise {name}"),
        Goal::Match => format!("bring {name} to {}", measure.target.map(exact).unwrap_or_default()),
        Goal::Learn => format!("learn {name}"),
    });
    let limit = measure.limit.map(|(min, max)| format!("keep {name} {}", range(Some(min), Some(max))));
    goal.into_iter().chain(limit).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_the_digits_that_matter() {
        assert_eq!([81.25, 0.1 + 0.2, 2e-9, -0.0].map(number), ["81.25", "0.3", "2e-9", "0"]);
        assert_eq!(number(f64::MAX), "1.7976931348623157e308");
        assert_eq!([rounded(1_000.001_26, 1e-4), rounded(1e-17, 0.2), rounded(0.0, 0.0)], ["1000.0013", "0", "0"]);
        assert_eq!(count(1_002_030), "1,002,030");
    }
}
