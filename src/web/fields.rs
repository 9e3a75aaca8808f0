//! The named texts of a form or a query.

use std::collections::BTreeMap;

use serde::Deserialize;
use url::form_urlencoded::Serializer;

use crate::{
    api,
    invalid::{Invalid, quoted},
    space::{Value, Written},
    study::RequestKey,
};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(from = "BTreeMap<String, String>")]
pub struct Fields(BTreeMap<String, String>);

impl From<BTreeMap<String, String>> for Fields {
    /// A browser sends every line break as CR LF.
    fn from(sent: BTreeMap<String, String>) -> Self {
        Self(sent.into_iter().map(|(name, text)| (name, text.replace("\r\n", "\n"))).collect())
    }
}

impl Fields {
    /// Empty if there is no such field.
    pub fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        !self.get(name).trim().is_empty()
    }

    pub fn set(&mut self, name: impl Into<String>, text: impl ToString) {
        self.0.insert(name.into(), text.to_string());
    }

    #[must_use]
    pub fn with(&self, name: &str, text: impl ToString) -> Self {
        let mut fields = self.clone();
        fields.set(name, text);
        fields
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &String)> {
        self.0.iter()
    }

    /// The fields named `parent.NAME`, by `NAME`.
    pub fn within(&self, parent: impl std::fmt::Display) -> Self {
        let prefix = format!("{parent}.");
        let inner = |(name, text): (&String, &String)| Some((name.strip_prefix(&prefix)?.into(), text.clone()));
        Self(self.0.range(prefix.clone()..).map_while(inner).collect())
    }

    /// The numbers `N` for which there is a field `N.NAME`, in ascending order.
    pub fn rows(&self) -> Vec<u32> {
        let mut rows: Vec<u32> = self.0.keys().filter_map(|name| name.split_once('.')?.0.parse().ok()).collect();
        rows.sort_unstable();
        rows.dedup();
        rows
    }

    /// `None` if the field is blank. `kind` says what it must be.
    pub fn parse<T: std::str::FromStr>(&self, name: &str, kind: &str) -> Result<Option<T>, Invalid> {
        let text = self.get(name).trim();
        let unreadable = |_| Invalid::new(name, format!("{} is not {kind}", quoted(text)));
        self.has(name).then(|| text.parse().map_err(unreadable)).transpose()
    }

    pub fn number(&self, name: &str) -> Result<Option<f64>, Invalid> {
        self.parse(name, "a number; write one such as 60 or 0.5")
    }

    pub fn count(&self, name: &str) -> Result<Option<u32>, Invalid> {
        self.parse(name, "a whole number; write one such as 8")
    }

    /// The fields as the service reads them, with a blank one as null.
    pub fn written(&self) -> Written {
        self.0.iter().map(|(name, text)| (name.clone(), self.has(name).then(|| Value::Text(text.clone())))).collect()
    }

    /// Like [`Self::written`], without the blank ones.
    pub fn filled(&self) -> Written {
        self.written().into_iter().filter(|(_, value)| value.is_some()).collect()
    }

    /// With its `?`.
    pub fn query(&self) -> String {
        format!("?{}", Serializer::new(String::new()).extend_pairs(&self.0).finish())
    }

    /// Each form is drawn with an id of its own, so sending it twice has one effect.
    pub fn request_key(&self) -> Result<RequestKey, Invalid> {
        let key = api::request_key("dashboard", self.get("request"), &self.query())?;
        key.ok_or_else(|| Invalid::new("request", "is missing; load the form afresh"))
    }
}
