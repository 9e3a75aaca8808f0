//! Local search. All walkers step together, so that each step is one block of points.

use ndarray::{Array1, Axis as Dimension};

use super::{Admits, Search, Surface, Walker};
use crate::{
    descent::{Descent, Limits},
    random::Random,
    space::Axis,
};

/// The first step, in lengths.
const STRIDE: f64 = 0.05;
/// A walker stops once a step promises less than this share of what it has gained.
const SETTLED: f64 = 1e-3;

impl Search<'_> {
    /// Takes each walker uphill on its sheet. One that ends where it is not admitted has height -∞.
    pub fn climb(&self, surface: &dyn Surface, walkers: &mut [Walker], admits: Admits, random: &mut Random) {
        if self.is_exhaustive() || walkers.is_empty() {
            return;
        }
        self.ascend(surface, walkers, admits, |axis| !axis.is_categorical());
        if self.region.space.axes().iter().any(|axis| axis.count().is_some()) {
            self.move_on_grid(surface, walkers, admits, random);
            self.ascend(surface, walkers, admits, |axis| axis.count().is_none());
        }
    }

    /// Follows the gradient along the chosen axes. Where they have steps, the end is only a proposal: it is
    /// moved to the grid and scored again.
    fn ascend(&self, surface: &dyn Surface, walkers: &mut [Walker], admits: Admits, moves: fn(&Axis) -> bool) {
        let (space, axes) = (self.region.space, self.region.space.axes());
        if !axes.iter().any(moves) {
            return;
        }
        let limits = Limits {
            low: self.region.low.clone().into(),
            high: self.region.high.clone().into(),
            stride: axes
                .iter()
                .zip(&self.lengths)
                .map(|(axis, length)| f64::from(moves(axis)) * STRIDE * length)
                .collect(),
            absolute: 0.0,
            relative: SETTLED,
        };
        let mut descents: Vec<Descent> =
            walkers.iter().map(|walker| Descent::new(walker.point.view(), &limits)).collect();
        for _ in 0..(14 + axes.len()).min(40) {
            let active: Vec<usize> = (0..walkers.len()).filter(|&index| descents[index].trial().is_some()).collect();
            if active.is_empty() {
                break;
            }
            let trials = space.rows(descents.iter().filter_map(Descent::trial).flatten().copied().collect());
            let sheets: Vec<usize> = active.iter().map(|&index| walkers[index].sheet).collect();
            let (heights, gradients) = surface.slopes(&sheets, trials.view());
            for ((&index, height), gradient) in active.iter().zip(heights).zip((-gradients).rows()) {
                descents[index].report(-height, gradient);
            }
        }
        for (walker, descent) in walkers.iter_mut().zip(descents) {
            let (end, depth) = descent.lowest();
            let point: Array1<f64> = axes.iter().zip(&end).map(|(axis, coordinate)| axis.snap(*coordinate)).collect();
            let rescored = || surface.heights(&[walker.sheet], point.view().insert_axis(Dimension(0)))[0];
            let height = if point == end { -depth } else { rescored() };
            if height > walker.height && admits(point.view()) {
                (walker.point, walker.height) = (point, height);
            } else if height > walker.height && axes.iter().any(|axis| moves(axis) && axis.count().is_some()) {
                // The summit is taken. From there, moves on the grid find its best free neighbour.
                (walker.point, walker.height) = (point, f64::NEG_INFINITY);
            }
        }
    }
}
