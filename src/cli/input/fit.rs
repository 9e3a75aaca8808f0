//! Fits a tree to one of the API's messages, with errors that name the key.
//!
//! It takes the API's JSON, and what people write for it by hand: `maximize`, `10m`, and `ei` for `{ei: {}}`.

use prost_reflect::{DynamicMessage, FieldDescriptor, Kind, MessageDescriptor};
use serde_json::{Map, Value};

use crate::{cli::print::Described, invalid::quoted};

pub fn fit<M: Described + Default>(mut tree: Value) -> Result<M, String> {
    message(&mut tree, &M::descriptor(), "")?;
    let mut track = serde_path_to_error::Track::new();
    let read = DynamicMessage::deserialize(M::descriptor(), serde_path_to_error::Deserializer::new(tree, &mut track));
    read.map_err(|error| format!("{}: {error}", track.path()))?.transcode_to().map_err(|error| error.to_string())
}

/// `path` is empty, or ends with a dot.
fn message(tree: &mut Value, descriptor: &MessageDescriptor, path: &str) -> Result<(), String> {
    if let (Value::String(rule), "Acquisition") = (&*tree, descriptor.name()) {
        *tree = Map::from_iter([(rule.to_lowercase(), Value::Null)]).into();
    }
    let Value::Object(entries) = tree else { return Ok(()) };
    for (key, value) in entries {
        let Some(field) = descriptor.fields().find(|field| [field.name(), field.json_name()].contains(&key.as_str()))
        else {
            let keys: Vec<String> = descriptor.fields().map(|field| field.name().into()).collect();
            return Err(format!("{path}{key}: is not a key of {}; use {}", descriptor.name(), keys.join(", ")));
        };
        all_of(value, &field, &format!("{path}{key}"))?;
    }
    Ok(())
}

fn all_of(value: &mut Value, field: &FieldDescriptor, path: &str) -> Result<(), String> {
    match (field.kind(), value) {
        (Kind::Message(entry), Value::Object(entries)) if field.is_map() => {
            let kind = entry.map_entry_value_field().kind();
            entries.iter_mut().try_for_each(|(key, value)| one(value, &kind, &format!("{path}.{key}")))
        }
        (kind, Value::Array(items)) if field.is_list() => {
            items.iter_mut().enumerate().try_for_each(|(index, item)| one(item, &kind, &format!("{path}[{index}]")))
        }
        (_, value) if field.is_list() && !value.is_null() => Err(format!("{path}: must be a list, such as [a, b]")),
        // YAML's `ei:` with nothing after it chooses that rule. As null, it would choose none.
        (Kind::Message(_), value @ Value::Null) if field.containing_oneof().is_some() => {
            *value = Map::new().into();
            Ok(())
        }
        (kind, value) => one(value, &kind, path),
    }
}

fn one(value: &mut Value, kind: &Kind, path: &str) -> Result<(), String> {
    match (kind, &*value) {
        (_, Value::Null) => {}
        (Kind::Message(known), _) if known.name() == "Duration" => {
            let text = value.as_str().map_or_else(|| value.to_string(), String::from);
            *value = super::lease(&text).map_err(|problem| format!("{path}: {problem}"))?.to_string().into();
        }
        (Kind::Message(own), _) if own.package_name() != "google.protobuf" => message(value, own, &format!("{path}."))?,
        (Kind::Enum(choices), Value::String(name)) => {
            let name = name.trim().to_uppercase().replace("ISE", "IZE");
            if choices.get_value_by_name(&name).is_none() {
                let names: Vec<String> = choices.values().skip(1).map(|choice| choice.name().into()).collect();
                return Err(format!("{path}: {value} is not one of {}", names.join(", ")));
            }
            *value = name.into();
        }
        (Kind::Double | Kind::Uint32, Value::String(text)) if text.parse::<f64>().is_err() => {
            return Err(format!("{path}: {} is not a finite number; write one such as 60 or 0.5", quoted(text)));
        }
        (Kind::String, Value::Number(whole)) if !whole.is_f64() => *value = whole.to_string().into(),
        // 1.10 and True have lost their spelling by now.
        (Kind::String, Value::Number(_) | Value::Bool(_)) => {
            return Err(format!("{path}: is text, but was read as {value}; put it in quotes"));
        }
        _ => {}
    }
    Ok(())
}
