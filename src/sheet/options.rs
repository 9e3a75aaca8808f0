//! A categorical parameter's options, as a spreadsheet may have respelt them.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::{Decimal, number::Style};
use crate::api::v1::{StudySpec, parameter::Kind};

#[derive(Default)]
pub struct Options<'a> {
    exact: HashSet<&'a String>,
    alike: HashMap<String, Vec<&'a String>>,
}

impl<'a> Options<'a> {
    pub fn by_parameter(spec: &'a StudySpec) -> HashMap<&'a str, Self> {
        let mut all: HashMap<&str, Self> = HashMap::new();
        for parameter in &spec.parameters {
            if let Some(Kind::Categorical(kind)) = &parameter.kind {
                let Self { exact, alike } = all.entry(&parameter.name).or_default();
                exact.extend(&kind.options);
                for option in &kind.options {
                    let number = Style::shown_by([].into_iter(), Some(Decimal::Point), None).read(option).ok();
                    alike.entry(respelt(option, number)).or_default().push(option);
                }
            }
        }
        all
    }

    /// `number` is the text as its sheet writes numbers. Other text goes to the server as it is, since an earlier spec
    /// may have had that option.
    pub fn meant_by(&self, text: String, number: Option<f64>) -> String {
        match self.alike.get(&respelt(&text, number)).map(Vec::as_slice) {
            Some([only]) if !self.exact.contains(&text) => only.to_string(),
            _ => text,
        }
    }
}

/// A spreadsheet makes 007 into 7, and true into TRUE. Case counts otherwise: CO is not Co.
fn respelt(option: &str, number: Option<f64>) -> String {
    let lower = option.trim().to_lowercase();
    match number {
        Some(number) if number.is_finite() => number.to_string(),
        _ if lower.parse::<bool>().is_ok() => lower,
        _ => option.trim().nfc().collect(),
    }
}
