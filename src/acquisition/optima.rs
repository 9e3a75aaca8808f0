//! Samples of where the optimum is and how good it is: the lowest point of each of many sample paths.

use ndarray::{Array1, Array2, ArrayView1, Axis};

use super::{Situation, samples::Samples};
use crate::{
    parallel,
    random::{Random, fork},
    rank::highest,
    search::Walker,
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
        let walkers = parallel::map(bundles, work, |(size, mut random)| descend(situation, size, &mut random)).concat();
        Self { points: search.positions(&walkers), values: walkers.iter().map(|walker| -walker.height).collect() }
    }
}

fn descend(situation: &Situation, count: usize, random: &mut Random) -> Vec<Walker> {
    let (search, paths) = (situation.search, Samples::draw(situation, count, random));
    let mut candidates = search.candidates(CANDIDATES, random);
    if candidates.is_empty() {
        // The pool is empty, or no allowed point was found. The paths still need somewhere to be lowest.
        candidates = Array2::zeros((1, candidates.ncols()));
    }
    let (candidates, bar) = situation.guards.likeliest(candidates);
    let heights = -paths.values(candidates.view());
    let start = |(sheet, heights)| {
        let best = highest(heights);
        Walker { sheet, point: candidates.row(best).to_owned(), height: heights[best] }
    };
    let mut walkers: Vec<Walker> = heights.axis_iter(Axis(1)).enumerate().map(start).collect();
    search.climb(&paths, &mut walkers, &|point: ArrayView1<f64>| situation.guards.clears(point, bar), random);
    walkers
}
