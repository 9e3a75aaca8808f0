//! A categorical parameter's options, as a spreadsheet may have respelt them.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use crate::api::v1::{StudySpec, parameter::Kind};

#[derive(Default)]
pub struct Options<'a>(HashMap<String, Vec<&'a String>>);

impl<'a> Options<'a> {
    pub fn by_parameter(spec: &'a StudySpec) -> HashMap<&'a str, Self> {
        let mut all: HashMap<&str, Self> = HashMap::new();
        for parameter in &spec.parameters {
            if let Some(Kind::Categorical(kind)) = &parameter.kind {
                let Self(alike) = all.entry(&parameter.name).or_default();
                kind.options.iter().for_each(|option| alike.entry(respelt(option)).or_default().push(option));
            }
        }
        all
    }

    /// Other text goes to the server as it is, since an earlier spec may have had that option.
    pub fn meant_by(&self, text: String) -> String {
        match self.0.get(&respelt(&text)).map(Vec::as_slice) {
            Some([only]) => only.to_string(),
            _ => text,
        }
    }
}

/// A spreadsheet makes 007 into 7, and true into TRUE. Case counts otherwise: CO is not Co.
fn respelt(option: &str) -> String {
    let lower = option.trim().to_lowercase();
    match lower.replace(',', ".").parse::<f64>() {
        Ok(number) if number.is_finite() => number.to_string(),
        _ if lower.parse::<bool>().is_ok() => lower,
        _ => option.trim().nfc().collect(),
    }
}
