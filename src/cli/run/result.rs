//! Reads a command's last line of output.

use prost_types::Struct;
use serde_json::{Map, Value};

use crate::{
    api::v1::{StudySpec, TellRequest, trial::State},
    cli::input,
    limits,
};

pub fn read(line: &str, spec: &StudySpec) -> Result<TellRequest, &'static str> {
    let mut request = TellRequest::default();
    if let Some(number) = number(line) {
        match spec.objectives.as_slice() {
            [only] => set(&mut request.metrics, &only.name, number),
            _ if !number.is_finite() => request.set_state(State::Infeasible),
            _ => return Err("the study has several objectives, so print a JSON object that names them"),
        }
        return Ok(request);
    }
    for (name, value) in object(line)? {
        match (value.as_f64().or_else(|| number(value.as_str()?)), name.strip_prefix("errors.")) {
            (Some(error), Some(metric)) => set(&mut request.errors, metric, error),
            (Some(number), None) => set(&mut request.metrics, &name, number),
            (None, _) if value.is_null() => {}
            // It is no metric, and is kept all the same.
            (None, _) => request.note = note(line),
        }
    }
    Ok(request)
}

fn object(line: &str) -> Result<Map<String, Value>, &'static str> {
    if let Ok(entries) = serde_json::from_str(line) {
        return Ok(entries);
    }
    // Python's json module writes NaN, which is no JSON, and its print uses single quotes. Both are YAML.
    let Some(Ok(Value::Object(entries))) = line.starts_with('{').then(|| input::yaml(line)) else {
        return Err("print a number or a JSON object last");
    };
    // To YAML, {"y": 61,5} is the number 61 and a key 5 with no value.
    if entries.iter().any(|(name, value)| value.is_null() && name.starts_with(char::is_numeric)) {
        return Err("a number has a comma in it; print decimal points and no grouping, as LC_ALL=C does");
    }
    Ok(entries)
}

pub fn note(text: &str) -> String {
    text[..text.floor_char_boundary(limits::NOTE_BYTES / 2)].into()
}

/// Also as Fortran writes it, 1.5D+02, and as YAML does, .nan.
fn number(text: &str) -> Option<f64> {
    let text =
        text.to_lowercase().replace(".nan", "nan").replace(".inf", "inf").replace("d+", "e+").replace("d-", "e-");
    text.parse().ok()
}

fn set(numbers: &mut Option<Struct>, name: &str, number: f64) {
    numbers.get_or_insert_default().fields.insert(name.into(), number.into());
}
