//! The nearest point that obeys the linear constraints, with the grid left aside.
//!
//! Distances are in shares of each parameter's range. The method is coordinate ascent on the dual: each
//! constraint in turn pushes the point along its normal, exactly as far as it must, with the bounds clamping.

use ndarray::{Array1, Zip};

use super::{Space, linear::Linear};

/// Says whether the parameter at a position may move.
pub type Moves<'a> = &'a dyn Fn(usize) -> bool;

const MOST_SWEEPS: usize = 100;
/// These are shares of a constraint's tolerance. An inequality is met by a margin, so that it also holds when a user
/// adds up the doubles. Two that leave no room between them then never both settle, and a near miss must do.
const MARGIN: f64 = 0.25;
const MET: f64 = 0.02;
const NEARLY_MET: f64 = 0.6;
/// Pushes that change by less than these have all but stopped, or stopped.
const CREEPING: f64 = 1e-11;
const STOPPED: f64 = 1e-15;
/// The step, in shares of a range, by which the constraints that hold a point back are found.
const FEELER: f64 = 1e-5;

/// A constraint on the shares of the constrained parameters' ranges.
struct Row {
    normal: Array1<f64>,
    min: f64,
    max: f64,
    push: f64,
}

impl Space {
    /// Moves the coordinates onto the constraints, or as near as it gets.
    pub fn project(&self, coordinates: &mut [f64], moves: Moves) {
        if self.constrained().iter().any(|position| moves(*position)) {
            let mut values = self.relaxed(coordinates, moves);
            self.project_values(&mut values, moves);
            for &position in self.constrained().iter().filter(|position| moves(**position)) {
                coordinates[position] = self.axes[position].encode(values[position]);
            }
        }
    }

    /// Takes from an uphill gradient the part that points out of the constraints.
    pub fn deflect(&self, coordinates: &[f64], gradient: &mut [f64], moves: Moves) {
        let from = self.relaxed(coordinates, moves);
        // For each moving parameter: the change of value that one unit of gradient asks for, and its range.
        let rate = |position: &usize| {
            let (axis, (low, high)) = (&self.axes[*position], self.reach()[*position]);
            let rate = (high - low) * ((high - low) / axis.range()?.stretch(from[*position]));
            (moves(*position) && high > low).then_some((*position, rate, high - low))
        };
        let rates: Vec<_> = self.constrained().iter().filter_map(rate).collect();
        let steepest = rates.iter().map(|(at, rate, width)| (gradient[*at] * rate / width).abs()).fold(0.0, f64::max);
        if steepest > 0.0 && steepest.is_finite() {
            let mut to = from.clone();
            rates.iter().for_each(|(at, rate, _)| to[*at] += FEELER * gradient[*at] / steepest * rate);
            self.project_values(&mut to, moves);
            rates.iter().for_each(|(at, rate, _)| gradient[*at] = (to[*at] - from[*at]) / rate * steepest / FEELER);
        }
    }

    /// Values, of which those that move need not lie on the grid.
    pub fn relaxed(&self, coordinates: &[f64], moves: Moves) -> Vec<f64> {
        let relax = |(position, at): (usize, &f64)| match self.axes[position].range() {
            Some(range) if moves(position) => range.value(*at),
            _ => self.axes[position].decode(*at),
        };
        coordinates.iter().enumerate().map(relax).collect()
    }

    fn project_values(&self, values: &mut [f64], moves: Moves) {
        let (linear, positions) = (&self.restrictions.linear, self.constrained());
        let span = |at: &usize| if moves(*at) { self.reach()[*at] } else { (values[*at], values[*at]) };
        let spans: Vec<(f64, f64)> = positions.iter().map(span).collect();
        let share = |(at, (low, high)): (&usize, &(f64, f64))| {
            if high > low { (values[*at] - low) / (high - low) } else { 0.0 }
        };
        let mut unclamped: Array1<f64> = positions.iter().zip(&spans).map(share).collect();
        let mut rows = rows(linear, positions, &spans);
        for _ in 0..MOST_SWEEPS {
            let moved = rows.iter_mut().map(|row| row.push(&mut unclamped)).fold(0.0, f64::max);
            for ((position, (low, high)), share) in positions.iter().zip(&spans).zip(&unclamped) {
                values[*position] = if *share >= 1.0 { *high } else { (low + share * (high - low)).clamp(*low, *high) };
            }
            let tolerance = if moved < CREEPING { NEARLY_MET } else { MET };
            if moved < STOPPED || linear.iter().all(|row| row.holds(values, tolerance * row.tolerance)) {
                break;
            }
        }
    }
}

/// Each row is made perpendicular to the equalities before it. Rows that nearly agree, such as a mixture and
/// its cost, would otherwise undo each other's pushes for thousands of sweeps.
fn rows(linear: &[Linear], positions: &[usize], spans: &[(f64, f64)]) -> Vec<Row> {
    let (equalities, others): (Vec<&Linear>, Vec<&Linear>) = linear.iter().partition(|row| row.is_equality());
    let (mut rows, mut kept_equalities): (Vec<Row>, usize) = (Vec::new(), 0);
    for given in equalities.into_iter().chain(others) {
        let (mut normal, mut offset) = given.in_shares(positions, spans);
        let (before, size) = (normal.dot(&normal).sqrt(), given.size.min(normal.abs().sum() + offset.abs()));
        for equality in &rows[..kept_equalities] {
            let overlap = normal.dot(&equality.normal);
            normal.scaled_add(-overlap, &equality.normal);
            offset += overlap * equality.min;
        }
        let length = normal.dot(&normal).sqrt();
        if length > 1e-10 * before {
            let margin =
                if given.is_equality() { (given.max - given.min) / 2.0 } else { MARGIN * given.tolerance * size };
            let (min, max) = ((given.min + margin - offset) / length, (given.max - margin - offset) / length);
            rows.push(Row { normal: normal / length, min, max: max.max(min), push: 0.0 });
            kept_equalities += usize::from(given.is_equality());
        }
    }
    rows
}

impl Row {
    /// Replaces this row's earlier push by the one that it needs now, and says by how much they differ.
    fn push(&mut self, point: &mut Array1<f64>) -> f64 {
        point.scaled_add(-self.push, &self.normal);
        let sum = |push: f64| {
            Zip::from(&*point).and(&self.normal).fold(0.0, |sum, x, a| sum + a * (x + push * a).clamp(0.0, 1.0))
        };
        let (now, earlier) = (sum(0.0), self.push);
        let wanted = now.max(self.min).min(self.max);
        self.push = 0.0;
        if wanted != now {
            // The sum is a rising broken line in the push, with a corner wherever a parameter meets a bound.
            let moving = point.iter().zip(&self.normal).filter(|(_, a)| a.abs() > 1e-14);
            let mut corners: Vec<f64> = moving.flat_map(|(x, a)| [-x / a, (1.0 - x) / a]).chain([0.0]).collect();
            corners.sort_unstable_by(f64::total_cmp);
            let above = corners.partition_point(|corner| sum(*corner) < wanted).clamp(1, corners.len() - 1);
            let (left, right) = (corners[above - 1], corners[above]);
            let (low, high) = (sum(left), sum(right));
            let (near, at_near) = if left.abs() < right.abs() { (left, low) } else { (right, high) };
            let reach = if high > low { (wanted - at_near) / (high - low) * (right - left) } else { 0.0 };
            self.push = (near + reach).max(left).min(right);
        }
        point.scaled_add(self.push, &self.normal);
        (self.push - earlier).abs()
    }
}
