//! Local search. All walkers step together, so that each step is one block of points.

use ndarray::{Array1, Array2, Axis as Dimension};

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
        if self.region.space.pool().is_some() {
            return self.move_in_pool(surface, walkers, admits);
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
        let ends = self.follow_gradient(surface, walkers, moves);
        for (walker, (end, depth)) in walkers.iter_mut().zip(ends) {
            let snapped = axes.iter().zip(&end).map(|(axis, coordinate)| axis.snap(*coordinate)).collect();
            let settled = if space.admits(end.as_slice().unwrap_or_default()) {
                Some(snapped)
            } else {
                space.settle(end.to_vec())
            };
            let Some(point) = settled.map(Array1::from) else { continue };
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

    /// Where each walker ends, off the grid, and the negated height there. Walkers slide along constraints.
    pub(super) fn follow_gradient(
        &self,
        surface: &dyn Surface,
        walkers: &[Walker],
        moves: fn(&Axis) -> bool,
    ) -> Vec<(Array1<f64>, f64)> {
        let (space, axes) = (self.region.space, self.region.space.axes());
        let is_free = |position: usize| moves(&axes[position]);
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
            descents.iter_mut().filter_map(Descent::trial_mut).for_each(|trial| space.project(trial, &is_free));
            let trials = space.rows(descents.iter().filter_map(Descent::trial).flatten().copied().collect());
            let sheets: Vec<usize> = active.iter().map(|&index| walkers[index].sheet).collect();
            let (heights, mut gradients) = surface.slopes(&sheets, trials.view());
            self.deflect(&trials, &mut gradients, &is_free);
            for ((&index, height), gradient) in active.iter().zip(heights).zip((-gradients).rows()) {
                descents[index].report(-height, gradient);
            }
        }
        descents.into_iter().map(Descent::lowest).collect()
    }

    fn deflect(&self, points: &Array2<f64>, gradients: &mut Array2<f64>, is_free: &dyn Fn(usize) -> bool) {
        if !self.region.space.constrained().is_empty() {
            for (point, gradient) in points.rows().into_iter().zip(gradients.rows_mut()) {
                let (point, gradient) = point.to_slice().zip(gradient.into_slice()).expect("rows are contiguous");
                self.region.space.deflect(point, gradient, is_free);
            }
        }
    }
}
