//! `asktell update`.

use std::path::PathBuf;

use prost_types::FieldMask;
use serde_json::{Map, Value};

use super::{
    Error,
    client::{Api, Client, new_request_id},
    input::{self, Pair},
    print::{self, Described},
};
use crate::{api::v1, invalid::choices};

#[derive(clap::Args)]
pub struct Update {
    study: String,
    /// Part of a spec: each top-level key in it replaces the study's, and the others stay
    #[arg(required_unless_present_any = ["set", "clear"])]
    file: Option<PathBuf>,
    /// Replace one top-level key, such as budget=200, and a list whole; the value is YAML or JSON
    #[arg(long, value_name = "KEY=VALUE", value_parser = input::pair)]
    set: Vec<Pair>,
    /// Return one top-level key to its default
    #[arg(long, value_name = "KEY")]
    clear: Vec<String>,
    /// The value that a new parameter had in the trials so far
    #[arg(long, value_name = "NAME=VALUE", value_parser = input::pair)]
    backfill: Vec<Pair>,
    /// Refuse unless the study is at this revision
    #[arg(long, value_name = "N")]
    revision: Option<u32>,
}

impl Update {
    pub async fn run(self, client: &Client) -> Result<(), Error> {
        let mut keys = self.file.as_deref().map(input::document).transpose()?.unwrap_or_default();
        for (key, text) in self.set {
            let value = input::yaml(&text).map_err(|problem| Error::Usage(format!("--set {key}: {problem}")))?;
            keys.insert(key, value);
        }
        keys.extend(self.clear.into_iter().map(|key| (key, Value::Null)));
        if keys.values().any(Value::is_array) {
            warn_of_omissions(&print::json(&client.spec(&self.study).await?)?, &keys);
        }
        let fields = v1::StudySpec::descriptor();
        let path = |key: &String| fields.get_field_by_json_name(key).map_or(key.clone(), |field| field.name().into());
        let request = v1::UpdateStudyRequest {
            study: self.study,
            update_mask: Some(FieldMask { paths: keys.keys().map(path).collect() }),
            spec: Some(input::fit(keys.into()).map_err(Error::Input)?),
            revision: self.revision,
            backfill: input::values(self.backfill)?,
            request_id: new_request_id(),
        };
        let reply = client.call(request, Api::update_study).await?;
        print::warnings(&reply.warnings);
        let text = print::study(&reply.study.clone().unwrap_or_default())?;
        Ok(client.print(&reply, || text)?)
    }
}

/// It is easy to expect that a list of one parameter changes just that one.
fn warn_of_omissions(spec: &Value, keys: &Map<String, Value>) {
    let names = |list: &Value| -> Vec<String> {
        list.as_array().into_iter().flatten().filter_map(|item| Some(item["name"].as_str()?.into())).collect()
    };
    for (key, list) in keys.iter().filter(|(_, value)| value.is_array()) {
        let kept = names(list);
        let omitted = choices(names(&spec[key]).iter().filter(|name| !kept.contains(name)));
        if !omitted.is_empty() {
            print::warn(format!("{key}: the list is replaced whole, and the new one lacks {omitted}"));
        }
    }
}
