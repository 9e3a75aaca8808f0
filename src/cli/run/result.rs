//! Reads a command's last line of output.

use prost_types::Struct;
use serde_json::Value;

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
    // Python's json module writes NaN, which is no JSON, and its print uses single quotes. Both are YAML.
    let tree = line.starts_with('{').then(|| serde_json::from_str(line).ok().or_else(|| input::yaml(line).ok()));
    let Some(Some(Value::Object(entries))) = tree else { return Err("print a number or a JSON object last") };
    for (name, value) in entries {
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
