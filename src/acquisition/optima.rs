//! Samples of where the optimum is and how good it is: the lowest point of each of many sample paths.

use ndarray::{Array1, Array2, ArrayView2, Axis};

use super::Situation;
use crate::{
    gp::{Gp, Paths},
    parallel,
    random::{Random, fork},
    rank::highest,
    search::{Search, Surface, Walker},
};

pub struct Optima {
    pub points: Array2<f64>,
    pub values: Array1<f64>,
}

pub const DEFAULT_SAMPLES: u32 = 16;
/// Paths that share their frequencies and candidates.
const BUNDLE: usize = 16;
const CANDIDATES: usize = 1024;

impl Optima {
    /// Pending points are left out: their results are unknown, so they say nothing about the optimum yet.
    pub fn sample(situation: &Situation, count: usize, random: &mut Random) -> Self {
        let (gp, search) = (situation.outputs[0].known, situation.search);
        let bundles = (0..count).step_by(BUNDLE).map(|first| (BUNDLE.min(count - first), fork(random))).collect();
        let work = count * 200_000 + count * gp.size() * (gp.size() + 2_000);
        let walkers =
            parallel::map(bundles, work, |(size, mut random)| descend(gp, search, size, &mut random)).concat();
        Self { points: search.positions(&walkers), values: walkers.iter().map(|walker| -walker.height).collect() }
    }
}

fn descend(gp: &Gp, search: &Search, count: usize, random: &mut Random) -> Vec<Walker> {
    let (paths, candidates) = (Paths::draw(gp, count, random), search.candidates(CANDIDATES, random));
    let heights = -paths.values(candidates.view());
    let start = |(sheet, heights)| {
        let best = highest(heights);
        Walker { sheet, point: candidates.row(best).to_owned(), height: heights[best] }
    };
    let mut walkers: Vec<Walker> = heights.axis_iter(Axis(1)).enumerate().map(start).collect();
    search.climb(&paths, &mut walkers, &|_| true, random);
    walkers
}

/// Each path upside down is a sheet.
impl Surface for Paths {
    fn heights(&self, sheets: &[usize], points: ArrayView2<f64>) -> Array1<f64> {
        let values = self.values(points);
        sheets.iter().enumerate().map(|(row, sheet)| -values[[row, *sheet]]).collect()
    }

    fn slopes(&self, sheets: &[usize], points: ArrayView2<f64>) -> (Array1<f64>, Array2<f64>) {
        let (values, gradients) = self.gradients(sheets, points);
        (-values, -gradients)
    }
}
