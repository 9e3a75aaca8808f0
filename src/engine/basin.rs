//! Which basin to work on: the best one that still gives way. These are heuristics.

use ndarray::{Array1, Array2, Axis};

use super::model::Model;
use crate::{gp::Results, space::Metric};

/// The bottom of a basin: a result with no better one within a basin's radius.
pub struct Basin {
    pub bottom: Array1<f64>,
    /// Whether it holds the best result of all.
    pub is_best: bool,
}

/// A basin's radius, along each parameter.
pub const REACH: f64 = 0.05;
/// Of the results that a bounded model leaves out, this many of the latest are looked at.
const REMEMBERED: usize = 2048;
/// A gain matters if it is this share of a lesser basin's gap to the best one, or this share of the range of
/// the results. So the best basin is polished almost to the last digit.
const CATCHING_UP: f64 = 0.1;
const POLISH: f64 = 1e-7;

impl Basin {
    pub fn most_promising(model: &Model) -> Option<Self> {
        let latest: Vec<usize> = (model.left_out.len().saturating_sub(REMEMBERED)..model.left_out.len()).collect();
        let mut results = model.left_out.select(&latest);
        results.append(&model.modelled);
        let ranked = results.select(&results.best(results.len()));
        let dimensions = ranked.points.ncols();
        let metric = Metric::new(vec![REACH * (dimensions as f64).sqrt(); dimensions]);
        let mut bottoms = Array2::zeros((0, dimensions));
        for (rank, point) in ranked.points.rows().into_iter().enumerate() {
            // Most results crowd around a bottom, so looking there first saves the long search.
            let better = ranked.points.view().split_at(Axis(0), rank).0;
            if metric.any_within(1.0, point, bottoms.view()) || metric.any_within(1.0, point, better) {
                continue;
            }
            if !is_exhausted(&ranked, rank, &metric) {
                return Some(Self { bottom: point.to_owned(), is_best: rank == 0 });
            }
            bottoms.push_row(point).ok()?;
        }
        None
    }
}

/// Whether many results in the basin have passed since its last gain that mattered.
fn is_exhausted(ranked: &Results, bottom: usize, metric: &Metric) -> bool {
    let (values, dimensions) = (&ranked.values, ranked.points.ncols());
    let (gap, range) = (values[bottom] - values[0], values[values.len() * 9 / 10] - values[0]);
    let negligible = (CATCHING_UP * gap).max(POLISH * range);
    let distances = metric.squares(ranked.points.row(bottom), ranked.points.view());
    let inside: Vec<usize> = distances.enumerate().filter(|(_, square)| *square < 1.0).map(|(row, _)| row).collect();
    let as_good = inside.iter().filter(|row| values[**row] - values[bottom] <= negligible);
    let last_gain = as_good.map(|row| ranked.indices[*row]).min().unwrap_or(0);
    let patience = (dimensions + 4) * if bottom == 0 { 3 } else { 1 };
    inside.iter().filter(|row| ranked.indices[**row] > last_gain).count() >= patience
}
