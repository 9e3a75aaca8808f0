//! Even draws from the region that the linear constraints leave, however small a part of the box it is.
//!
//! Each constraint gets a variable for its sum, so that all are equalities between variables with bounds. The
//! widest variables are solved for. The others are redrawn one at a time, as far as every bound allows, which
//! is Gibbs sampling. Variables are in shares of their ranges.

use microlp::{ComparisonOp, OptimizationDirection, Problem};
use ndarray::{Array1, Array2, Axis, s};
use rand::{RngExt, seq::SliceRandom};

use super::Space;
use crate::{random::Random, rank::highest};

#[derive(Debug)]
pub struct Polytope {
    /// By variable: the constrained parameters, then the constraints' sums.
    bounds: Vec<(f64, f64)>,
    centre: Array1<f64>,
    moves: Vec<Move>,
}

#[derive(Debug)]
struct Move {
    /// The variable that is redrawn, then those that follow it, each with its rate.
    variables: Vec<(usize, f64)>,
    /// For a log scale: how many ranges its lower bound lies above 0.
    log_offset: Option<f64>,
}

/// Every variable is redrawn this many times on the way from the centre.
const SWEEPS: usize = 8;
/// A variable with less room than this is held still by the constraints.
const STILL: f64 = 1e-9;

impl Polytope {
    /// `None` if there is no constraint, or if they leave no point.
    pub fn new(space: &Space) -> Option<Self> {
        let (linear, positions) = (&space.restrictions.linear, space.constrained());
        linear.first()?;
        let ends: Vec<(f64, f64)> = positions.iter().map(|position| space.reach()[*position]).collect();
        let mut bounds: Vec<(f64, f64)> = ends.iter().map(|(low, high)| (0.0, f64::from(high > low))).collect();
        let mut equations = Array2::zeros((linear.len(), positions.len() + linear.len()));
        for (index, (row, mut equation)) in linear.iter().zip(equations.rows_mut()).enumerate() {
            let (normal, offset) = row.in_shares(positions, &ends);
            let scale = normal.fold((STILL * offset.abs()).max(f64::MIN_POSITIVE), |most, term| most.max(term.abs()));
            equation.slice_mut(s![..positions.len()]).assign(&(normal / scale));
            equation[positions.len() + index] = -1.0;
            bounds.push(((row.min - offset) / scale, (row.max - offset) / scale));
        }
        // The mean of the points at which each variable is least and greatest lies well inside.
        let extremes = extremes(&equations, &bounds)?;
        let room = |variable: usize| extremes[[2 * variable + 1, variable]] - extremes[[2 * variable, variable]];
        let room: Array1<f64> = (0..bounds.len()).map(|at| if room(at) > STILL { room(at) } else { 0.0 }).collect();
        let log_offset = |variable: usize| {
            let is_log = space.axes[*positions.get(variable)?].range()?.log;
            is_log.then(|| ends[variable].0 / (ends[variable].1 - ends[variable].0))
        };
        let moves = moves(equations, &room, &log_offset);
        Some(Self { bounds, centre: extremes.mean_axis(Axis(0))?, moves })
    }

    /// Redraws the coordinates of the constrained parameters. They are left off the grid.
    pub fn draw(&self, space: &Space, coordinates: &mut [f64], random: &mut Random) {
        let (mut point, mut moves) = (self.centre.clone(), self.moves.iter().collect::<Vec<_>>());
        for _ in 0..SWEEPS {
            moves.shuffle(random);
            moves.iter().for_each(|next| self.redraw(next, &mut point, random.random()));
        }
        for (position, share) in space.constrained().iter().zip(point) {
            let (axis, (low, high)) = (&space.axes[*position], space.reach()[*position]);
            coordinates[*position] = axis.encode((low + share * (high - low)).clamp(low, high));
        }
    }

    fn redraw(&self, next: &Move, point: &mut Array1<f64>, draw: f64) {
        let (back, forth) = next.variables.iter().fold((f64::MIN, f64::MAX), |(back, forth), (at, rate)| {
            let (a, b) = ((self.bounds[*at].0 - point[*at]) / rate, (self.bounds[*at].1 - point[*at]) / rate);
            (back.max(a.min(b)), forth.min(a.max(b)))
        });
        let shift = match next.log_offset.map(|offset| offset + point[next.variables[0].0]) {
            Some(now) => (now + back) * ((now + forth) / (now + back)).powf(draw) - now,
            None => back + draw * (forth - back),
        };
        if back < forth && shift.is_finite() {
            next.variables.iter().for_each(|(at, rate)| point[*at] += rate * shift);
        }
    }
}

/// Two rows for each variable: a point at which it is least, and one at which it is greatest.
fn extremes(equations: &Array2<f64>, bounds: &[(f64, f64)]) -> Option<Array2<f64>> {
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let variables: Vec<_> = bounds.iter().map(|bounds| problem.add_var(0.0, *bounds)).collect();
    for equation in equations.rows() {
        let terms = variables.iter().zip(equation).filter(|(_, term)| **term != 0.0);
        problem.add_constraint(terms.map(|(variable, term)| (*variable, *term)), ComparisonOp::Eq, 0.0);
    }
    let mut solution = problem.solve().ok()?.into_solution().ok()?;
    let mut extremes = Array2::zeros((0, bounds.len()));
    for variable in &variables {
        for cost in [1.0, -1.0, 0.0] {
            solution = solution.set_obj_coeff(*variable, cost).ok()?.into_solution().ok()?;
            if cost != 0.0 {
                let point: Array1<f64> = variables.iter().map(|variable| solution.var_value(*variable)).collect();
                extremes.push_row(point.view()).ok()?;
            }
        }
    }
    Some(extremes)
}

/// Gauss-Jordan elimination, with the variable that can absorb most as each equation's pivot.
fn moves(mut equations: Array2<f64>, room: &Array1<f64>, log_offset: &dyn Fn(usize) -> Option<f64>) -> Vec<Move> {
    // A variable that is solved for cannot be drawn on its log scale.
    let appeal = Array1::from_shape_fn(room.len(), |at| room[at] * log_offset(at).map_or(1.0, |_| 1e-2));
    let mut pivots = Vec::new();
    for row in 0..equations.nrows() {
        let reach = equations.row(row).abs() * &appeal;
        let pivot = highest(reach.view());
        if reach[pivot] > 0.0 && equations[[row, pivot]].abs() > STILL {
            let solved = &equations.row(row) / equations[[row, pivot]];
            for mut other in equations.rows_mut() {
                let share = other[pivot];
                other.scaled_add(-share, &solved);
            }
            equations.row_mut(row).assign(&solved);
            pivots.push((row, pivot));
        }
    }
    let free = (0..room.len()).filter(|at| room[*at] > 0.0 && pivots.iter().all(|(_, pivot)| pivot != at));
    let follow = |free: usize| {
        let followers = pivots.iter().map(|(row, pivot)| (*pivot, -equations[[*row, free]]));
        let variables = [(free, 1.0)].into_iter().chain(followers.filter(|(_, rate)| rate.abs() > STILL)).collect();
        Move { variables, log_offset: log_offset(free) }
    };
    free.map(follow).collect()
}
