//! One search of one prepared rule, from which one or several points are picked in turn.

use ndarray::{Array2, ArrayView1, Axis};

use super::gate::{Distances, Gate};
use crate::{
    acquisition::Acquisition,
    random::Random,
    rank::ranking,
    search::{Search, Walker},
    space::Point,
};

/// The distance to keep from pending points, in the search's lengths. Pending points only reduce the
/// variance, which would not spread the batch of a greedy rule.
pub const SPACING: f64 = 0.05;
/// The usual and the most local searches in a wave, and how far apart they start.
pub const WALKERS: usize = 4;
const MOST_WALKERS: usize = 16;
const WALKERS_APART: f64 = 0.25;

pub struct Wave<'a> {
    acquisition: Box<dyn Acquisition>,
    points: Array2<f64>,
    turns: usize,
    keep: Distances<'a>,
}

impl<'a> Wave<'a> {
    pub fn new(
        mut acquisition: Box<dyn Acquisition>,
        candidates: Array2<f64>,
        turns: usize,
        keep: Distances<'a>,
    ) -> Self {
        acquisition.consider(candidates.view());
        Self { acquisition, points: candidates, turns, keep }
    }

    /// Adds the summits above the best candidates, from at least this many starts, and returns them.
    pub fn climb(&mut self, search: &Search, starts: usize, gate: &Gate, random: &mut Random) -> Array2<f64> {
        if let Some(landmarks) = self.acquisition.landmarks().cloned() {
            self.consider(&landmarks);
        }
        let admits = |point: ArrayView1<f64>| gate.admits(point, self.keep);
        let count = starts.max(self.turns.min(MOST_WALKERS));
        let (mut walkers, mut taken) = (Vec::new(), Array2::zeros((0, self.points.ncols())));
        for sheet in 0..self.turns.min(count) {
            let scores = self.acquisition.scores(sheet);
            let mut ranked = ranking(scores.view()).into_iter().map(|index| (self.points.row(index), scores[index]));
            for _ in 0..count.div_ceil(self.turns) {
                let is_apart = |point| !self.keep.metric.any_within(WALKERS_APART, point, taken.view());
                let Some((point, height)) = ranked.find(|(point, _)| is_apart(*point) && admits(*point)) else { break };
                taken.push_row(point).expect("all points have the same parameters");
                walkers.push(Walker { sheet, point: point.to_owned(), height });
            }
        }
        search.climb(self.acquisition.as_ref(), &mut walkers, &admits, random);
        let summits = search.positions(&walkers);
        self.consider(&summits);
        summits
    }

    fn consider(&mut self, points: &Array2<f64>) {
        self.acquisition.consider(points.view());
        self.points.append(Axis(0), points.view()).expect("all points have the same parameters");
    }

    /// The best point for each turn, until no new one is left, with the logarithm of what it is worth.
    pub fn pick(mut self, gate: &mut Gate) -> Vec<(Point, f64)> {
        let mut picked = Vec::new();
        let mut is_open = vec![true; self.points.nrows()];
        for turn in 0..self.turns {
            let scores = self.acquisition.scores(turn);
            let ranked = ranking(scores.view());
            let Some(best) = self.first_admitted(&ranked, &mut is_open, gate) else { break };
            picked.push((gate.take(self.points.row(best)), self.acquisition.scale().log_gain(scores[best]).0));
            if turn + 1 < self.turns {
                self.acquisition.book(best, true);
                // The gate says whether it may be picked again, as a replicate.
                is_open[best] = true;
            }
        }
        picked
    }

    /// Where no point keeps its distances, they are given up step by step.
    fn first_admitted(&mut self, ranked: &[usize], is_open: &mut [bool], gate: &Gate) -> Option<usize> {
        loop {
            for &index in ranked {
                if std::mem::take(&mut is_open[index]) && gate.admits(self.points.row(index), self.keep) {
                    return Some(index);
                }
            }
            if self.keep.from_pending > 0.0 {
                self.keep.from_pending *= if self.keep.from_pending > SPACING / 100.0 { 0.25 } else { 0.0 };
            } else {
                self.keep.completed.take()?;
            }
            is_open.fill(true);
        }
    }
}
