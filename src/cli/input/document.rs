//! JSON, TOML and YAML, as one kind of tree.

use std::{collections::HashSet, path::Path};

use serde_json::{Map, Value};
use serde_saphyr::NonFiniteFloatPolicy;

use crate::{cli::Error, invalid::quoted};

/// By the file's extension. Any other file is read as YAML, of which JSON is a part.
pub fn document(path: &Path) -> Result<Map<String, Value>, Error> {
    let text = super::text(path)?;
    let tree = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("json") => json(&text).map_err(|error| format!("is not valid JSON: {error}")),
        Some("toml") => toml(&text).map_err(|error| format!("is not valid TOML: {error}")),
        _ => yaml(&text).map_err(|error| format!("is not valid YAML: {error}")),
    };
    match tree.map_err(|problem| Error::in_file(path, problem.trim_end()))? {
        Value::Object(fields) => Ok(fields),
        _ => {
            Err(Error::in_file(path, "holds no spec; give keys such as name and parameters, in .json, .toml or .yaml"))
        }
    }
}

/// An option such as `no` or `007` stays text. So does infinity, which the tree would turn into null.
pub fn yaml(text: &str) -> Result<Value, String> {
    let mut tree = read_yaml(text).map_err(|error| error.to_string())?;
    // 2024_01, +1 and 0x1F have lost their spelling. As floats they still serve as numbers, but not as text.
    let words = text.split(|letter: char| letter.is_whitespace() || ",[]{}".contains(letter));
    let odd = words.filter(|word| {
        word.starts_with('+') || word.starts_with(char::is_numeric) && word.contains(['_', 'x', 'o', 'b'])
    });
    let respelt = odd.filter_map(|word| read_yaml(word).ok()?.as_i64().filter(|number| number.to_string() != word));
    make_floats(&mut tree, &respelt.collect());
    Ok(tree)
}

fn make_floats(tree: &mut Value, numbers: &HashSet<i64>) {
    match tree {
        Value::Object(entries) => entries.values_mut().for_each(|value| make_floats(value, numbers)),
        Value::Array(items) => items.iter_mut().for_each(|item| make_floats(item, numbers)),
        _ if tree.as_i64().is_some_and(|number| numbers.contains(&number)) => *tree = tree.as_f64().into(),
        _ => {}
    }
}

fn read_yaml(text: &str) -> Result<Value, serde_saphyr::Error> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        with_snippet: false,
    };
    serde_saphyr::from_str_with_options(text, options)
}

fn json(text: &str) -> Result<Value, String> {
    let in_context = |error: serde_json::Error| {
        let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
        format!("{error}, in {}", quoted(line.trim()))
    };
    let tree = serde_json::from_str(text).map_err(in_context)?;
    // Of a repeated key, serde_json keeps the last without a word.
    match read_yaml(text) {
        Err(repeat @ serde_saphyr::Error::DuplicateMappingKey { .. }) => Err(repeat.to_string()),
        _ => Ok(tree),
    }
}

fn toml(text: &str) -> Result<Value, String> {
    text.parse().map(|table| from_toml(toml::Value::Table(table))).map_err(|error| error.to_string())
}

fn from_toml(value: toml::Value) -> Value {
    match value {
        toml::Value::Table(table) => table.into_iter().map(|(key, value)| (key, from_toml(value))).collect(),
        toml::Value::Array(items) => items.into_iter().map(from_toml).collect(),
        toml::Value::String(text) => text.into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Float(number) if number.is_finite() => number.into(),
        toml::Value::Boolean(flag) => flag.into(),
        other => other.to_string().into(),
    }
}
