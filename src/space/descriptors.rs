//! Numbers that describe options, boiled down to a few traits by which the model compares them.

use std::{collections::BTreeMap, sync::Arc};

use ndarray::{Array1, Array2, Axis};

use crate::{
    invalid::{Invalid, quoted, require},
    limits::{self, check_count},
    rank::ends,
};

#[derive(Debug)]
pub struct Descriptors {
    /// As given, also for options that have since been removed.
    given: BTreeMap<String, Vec<f64>>,
    /// Options × traits.
    pub traits: Arc<Array2<f64>>,
}

/// Each trait has a lengthscale to fit. More descriptors than this are replaced by their principal components.
const TRAITS_PER_OPTION: usize = 8;
const POWER_STEPS: usize = 24;

impl Descriptors {
    /// `names` are the options, of which the first `declared` must be described.
    pub fn new(
        given: &BTreeMap<String, Vec<f64>>,
        names: &[String],
        declared: usize,
        earlier: Option<&Self>,
    ) -> Result<Option<Self>, Invalid> {
        let Some(width) = given.values().next().map(Vec::len) else { return Ok(None) };
        check_count("descriptors", width, limits::DESCRIPTORS)?;
        for name in &names[..declared] {
            let field = || format!("descriptors[{}]", quoted(name));
            let row =
                given.get(name).ok_or_else(|| Invalid::new(field(), "is missing; describe all options or none"))?;
            require!(row.len() == width && width > 0, field(), "must have as many numbers as the others, at least one");
            require!(row.iter().all(|value| value.is_finite()), field(), "must be finite numbers");
        }
        if given.len() > declared {
            let stray = given.keys().find(|name| !names[..declared].contains(name)).map(|name| quoted(name));
            return Err(Invalid::new(
                "descriptors",
                format!("{} is not an option; remove it", stray.unwrap_or_default()),
            ));
        }
        let mut all = earlier.map(|earlier| earlier.given.clone()).unwrap_or_default();
        all.retain(|_, row| row.len() == width);
        all.extend(given.clone());
        let traits = traits(&names.iter().map(|name| all.get(name)).collect::<Vec<_>>(), width);
        Ok(Some(Self { given: all, traits: Arc::new(traits) }))
    }
}

/// A removed option that has no description lies in the middle.
fn traits(rows: &[Option<&Vec<f64>>], width: usize) -> Array2<f64> {
    let table =
        spanned(Array2::from_shape_fn((rows.len(), width), |(row, at)| rows[row].map_or(f64::NAN, |row| row[at])));
    if table.ncols() > TRAITS_PER_OPTION { spanned(principal_components(table)) } else { table }
}

/// Scales each column to run from -1 to 1, and drops those that do not vary.
fn spanned(mut table: Array2<f64>) -> Array2<f64> {
    let mut kept = Vec::new();
    for (index, mut column) in table.columns_mut().into_iter().enumerate() {
        let (low, high) = ends(column.iter().copied());
        let (middle, half) = (low.midpoint(high), high / 2.0 - low / 2.0);
        column.mapv_inplace(|value| if value.is_nan() { 0.0 } else { (value - middle) / half });
        kept.extend((half > 0.0).then_some(index));
    }
    table.select(Axis(1), &kept)
}

/// By power iteration. Components of about equal size stay mixed, which does no harm.
fn principal_components(table: Array2<f64>) -> Array2<f64> {
    let mut rest = (&table - table.mean_axis(Axis(0)).unwrap_or_default()) / table.std_axis(Axis(0), 0.0);
    let mut components = Array2::zeros((rest.nrows(), 0));
    let length = |vector: &Array1<f64>| vector.dot(vector).sqrt();
    for _ in 0..TRAITS_PER_OPTION {
        let columns = rest.columns().into_iter().map(|column| column.to_owned());
        let longest = columns.max_by(|a, b| length(a).total_cmp(&length(b)));
        let Some(mut scores) = longest.filter(|column| length(column) > 1e-6) else { break };
        for _ in 0..POWER_STEPS {
            scores = rest.dot(&scores.dot(&rest));
            scores /= length(&scores);
        }
        let loadings = scores.dot(&rest);
        rest.rows_mut().into_iter().zip(&scores).for_each(|(mut row, score)| row.scaled_add(-score, &loadings));
        components.push_column(scores.view()).expect("there is a score for each option");
    }
    components
}
