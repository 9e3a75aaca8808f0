//! A depth-first walk over the grid values that the restrictions allow, nearest a target first. It serves both
//! to round a point and to list a space.

use std::{
    cmp::Reverse,
    ops::{ControlFlow, Range},
};

use super::{Axis, Space};

pub struct Lattice<'a> {
    space: &'a Space,
    /// The positions of the parameters that are walked, outermost first.
    order: Vec<usize>,
}

/// Breaks with `None` when the steps have run out.
type Flow<T> = ControlFlow<Option<T>>;

struct Walk<'a, T> {
    target: &'a [f64],
    values: Vec<f64>,
    /// By position: the least and the most that a parameter can still be.
    spans: Vec<(f64, f64)>,
    steps_left: usize,
    visit: &'a mut dyn FnMut(&[f64]) -> Flow<T>,
}

impl<'a> Lattice<'a> {
    /// Over every parameter, all of which must have values that can be counted.
    pub fn whole(space: &'a Space) -> Self {
        Self { space, order: (0..space.dimensions()).rev().collect() }
    }

    /// Over the parameters on a grid that a restriction names. The coarsest come first, so that the finer
    /// ones can make up for their rounding.
    pub fn restricted(space: &'a Space) -> Self {
        let (restrictions, axes) = (&space.restrictions, &space.axes);
        let mut order = restrictions.constrained.clone();
        order.extend(&restrictions.forbidden.positions);
        order.retain(|position| axes[*position].count().is_some());
        order.sort_unstable();
        order.dedup();
        let jump = |position: usize| {
            let ((low, high), count) = (axes[position].ends(), axes[position].count().unwrap_or(1));
            let term = restrictions.naming[position].first().filter(|_| count > 1);
            term.map_or(f64::MAX, |(_, coefficient)| coefficient.abs() * (high - low) / (count - 1) as f64)
        };
        order.sort_by_cached_key(|position| Reverse(jump(*position).to_bits()));
        Self { space, order }
    }

    /// Shows `visit` the values of one point after another, until it breaks or `steps` values were tried.
    /// Parameters that are not walked keep the target's values. `visit` must still check each point.
    pub fn walk<T>(&self, target: &[f64], steps: usize, visit: &mut dyn FnMut(&[f64]) -> Flow<T>) -> Flow<T> {
        let spans = self.space.axes.iter().map(Axis::ends).collect();
        self.descend(
            0,
            &mut Walk { target, values: target.to_vec(), spans, steps_left: steps + self.order.len(), visit },
        )
    }

    fn descend<T>(&self, depth: usize, walk: &mut Walk<T>) -> Flow<T> {
        let Some(&position) = self.order.get(depth) else { return (walk.visit)(&walk.values) };
        let (axis, whole) = (&self.space.axes[position], walk.spans[position]);
        let (low, high) = self.space.allowed(position, &walk.spans);
        let Range { start: first, end } = axis.indices_between(low, high);
        if first >= end {
            return ControlFlow::Continue(());
        }
        let nearest = axis.nearest_index(walk.target[position]).clamp(first, end - 1);
        let outwards = (0..(nearest - first + 1).max(end - nearest))
            .flat_map(|gap| [Some(nearest + gap), nearest.checked_sub(gap).filter(|_| gap > 0)]);
        for index in outwards.flatten().filter(|index| (first..end).contains(index)) {
            let Some(left) = walk.steps_left.checked_sub(1) else { return ControlFlow::Break(None) };
            let value = axis.value_at(index);
            (walk.steps_left, walk.values[position], walk.spans[position]) = (left, value, (value, value));
            let is_set = |at: usize| walk.spans[at].0 == walk.spans[at].1;
            if !self.space.restrictions.forbidden.matches_at(position, &walk.values, &is_set) {
                self.descend(depth + 1, walk)?;
            }
        }
        walk.spans[position] = whole;
        ControlFlow::Continue(())
    }
}
