//! Expected hypervolume improvement, in the objectives' own units and in log space.
//!
//! With Ψ(c) = E[max(c - loss, 0)], it is the sum over the undominated boxes of the product of Ψ(end) -
//! Ψ(start). The warp is taken as straight between neighbouring levels, which gives Ψ a closed form.

use ndarray::{Array2, aview1};

use super::{
    Acquisition, Situation,
    belief::{Belief, Score, Slope},
    boxes::{Cell, undominated},
    floor::Floor,
    posterior_rule::PosteriorRule,
    scale::Scale,
    situation::loss,
};
use crate::{gp::Warp, normal::cdf_and_density};

pub const MOST_OBJECTIVES: usize = 3;
/// Further levels between the ideal and the reference, so that no straight piece of the warp is long.
const KNOTS: usize = 6;
/// Below this, the score only points towards the ideal.
const UNDERFLOW: f64 = 1e-280;

struct LogEhvi {
    objectives: Vec<Objective>,
    /// Points × objectives: losses as modelled.
    front: Array2<f64>,
    cells: Vec<Cell>,
    xi: f64,
}

struct Objective {
    warp: Warp,
    target: Option<f64>,
    ideal: f64,
    reference: f64,
    floor: Option<Floor>,
    /// Ascending losses as modelled, each with the slope of the objective's units below it, in `unit`s.
    levels: Vec<(f64, f64)>,
    unit: f64,
}

pub fn prepare(xi: f64, situation: &Situation) -> Box<dyn Acquisition> {
    let (front, spans) = situation.front();
    let objective = |(output, (ideal, reference)): (&super::Output, (f64, f64))| {
        // A reference ranks trade-offs, which a lone objective does not have.
        let reference =
            if situation.outputs.len() == 1 { front.first().copied().unwrap_or(reference) } else { reference };
        let floor = Floor::of(output).filter(|_| situation.outputs.len() > 1);
        Objective { warp: output.warp, target: output.target, ideal, reference, floor, levels: Vec::new(), unit: 1.0 }
    };
    let objectives = situation.outputs.iter().zip(spans).map(objective).collect();
    let mut score = LogEhvi { objectives, front, cells: Vec::new(), xi };
    score.cut();
    PosteriorRule::of(Box::new(score), &situation.outputs, situation.space.rows(Vec::new()).view())
}

impl LogEhvi {
    fn cut(&mut self) {
        for (objective, losses) in self.objectives.iter_mut().zip(self.front.columns()) {
            objective.set_levels(losses.to_vec());
        }
        let place = |loss: &dyn Fn(usize) -> f64| {
            [0, 1, 2].map(|at| {
                self.objectives.get(at).map_or(1, |own| own.levels.partition_point(|level| level.0 <= loss(at)))
            })
        };
        let front = self.front.rows().into_iter().map(|point| place(&|at| point[at])).collect();
        self.cells = undominated(front, place(&|at| self.objectives[at].reference), self.objectives.len());
    }
}

impl Objective {
    fn set_levels(&mut self, mut losses: Vec<f64>) {
        let knot = |index| self.ideal + (self.reference - self.ideal) * index as f64 / KNOTS as f64;
        losses.extend((1..KNOTS).map(knot).chain(self.floor.map(|floor| floor.level)));
        losses.retain(|loss| *loss < self.reference);
        losses.push(self.reference);
        losses.sort_unstable_by(f64::total_cmp);
        losses.dedup();
        let slope = |high: f64, low: f64| {
            let low = low.min(high - 1e-6 * high.abs().max(1.0));
            let doubt = self.floor.filter(|floor| high <= floor.level).map_or(1.0, |floor| floor.doubt);
            doubt * (self.own_units(high) / 2.0 - self.own_units(low) / 2.0) / (high - low) * 2.0
        };
        let slopes: Vec<f64> = (0..losses.len()).map(|at| slope(losses[at], losses[at.saturating_sub(1)])).collect();
        self.unit = slopes.iter().fold(f64::MIN_POSITIVE, |most, slope| most.max(*slope)).min(f64::MAX);
        // Results such as 1e9 + f leave too few digits for the slope of a short piece.
        self.levels =
            losses.into_iter().zip(slopes.iter().map(|slope| (slope / self.unit).clamp(1e-30, 1.0))).collect();
    }

    fn own_units(&self, loss: f64) -> f64 {
        match self.target {
            Some(target) => self.warp.backward(target + loss) / 2.0 - self.warp.backward(target - loss) / 2.0,
            None => self.warp.backward(loss),
        }
    }

    /// Ψ at minus infinity and at each level, with its derivatives in the mean and the deviation.
    fn shortfalls(&self, belief: &Belief, xi: f64) -> Vec<[f64; 3]> {
        let (sd, mut sums, mut last) = (belief.sd(), vec![[0.0; 3]], [0.0; 3]);
        for (level, slope) in &self.levels {
            let next = match self.target {
                Some(target) => within(level - xi, belief.mean - target, sd),
                None => below(level - xi, belief.mean, sd),
            };
            sums.push([0, 1, 2].map(|part| sums[sums.len() - 1][part] + slope * (next[part] - last[part])));
            last = next;
        }
        sums
    }
}

/// E[max(level - y, 0)], and its derivatives in y's mean and deviation.
fn below(level: f64, mean: f64, sd: f64) -> [f64; 3] {
    match (level - mean) / sd {
        9.0.. => [level - mean, -1.0, 0.0],
        ..-37.0 => [0.0; 3],
        z => {
            let (cdf, density) = cdf_and_density(z);
            [sd * (z * cdf + density).max(0.0), -cdf, density]
        }
    }
}

/// E[max(distance - |y|, 0)] likewise.
fn within(distance: f64, mean: f64, sd: f64) -> [f64; 3] {
    // Once the target has been hit, what is left is the chance of hitting it again.
    let distance = distance.max(1e-12);
    if distance < 1e-3 * sd {
        // The second difference below would be lost in rounding.
        let (z, value) = (mean / sd, distance * distance * cdf_and_density(mean / sd).1 / sd);
        return [value, -value * z / sd, value * (z * z - 1.0) / sd];
    }
    let [upper, middle, lower] = [distance, 0.0, -distance].map(|level| below(level, mean.abs(), sd));
    let [value, by_mean, by_sd] = [0, 1, 2].map(|part| upper[part] - 2.0 * middle[part] + lower[part]);
    [value, by_mean * mean.signum(), by_sd]
}

impl Score for LogEhvi {
    fn score(&self, _: usize, beliefs: &[Belief], slopes: &mut [Slope]) -> f64 {
        let tables: Vec<_> =
            self.objectives.iter().zip(beliefs).map(|(own, belief)| own.shortfalls(belief, self.xi)).collect();
        let (mut volume, mut by) = (0.0, [[0.0; 2]; MOST_OBJECTIVES]);
        for cell in &self.cells {
            let side = |at: usize| {
                tables.get(at).map_or([1.0, 0.0, 0.0], |table| {
                    [0, 1, 2].map(|part| table[cell[at].1][part] - table[cell[at].0][part])
                })
            };
            let sides = [0, 1, 2].map(side);
            volume += sides[0][0] * sides[1][0] * sides[2][0];
            for (at, by) in by.iter_mut().enumerate() {
                let others = sides[(at + 1) % 3][0] * sides[(at + 2) % 3][0];
                *by = [by[0] + sides[at][1] * others, by[1] + sides[at][2] * others];
            }
        }
        let mut score = volume.max(UNDERFLOW).ln();
        for (((objective, belief), slope), by) in self.objectives.iter().zip(beliefs).zip(slopes).zip(by) {
            (slope.mean, slope.variance) = (by[0] / volume, by[1] / volume / (2.0 * belief.sd()));
            if volume <= UNDERFLOW {
                let gap = belief.mean - objective.target.unwrap_or(objective.ideal.min(belief.mean));
                (score, slope.mean, slope.variance) = (score - gap.abs(), -gap.signum(), 0.0);
            }
        }
        score
    }

    fn book(&mut self, means: &[f64]) {
        let losses: Vec<f64> = self.objectives.iter().zip(means).map(|(own, mean)| loss(*mean, own.target)).collect();
        self.front.push_row(aview1(&losses)).expect("there is a loss for each objective");
        self.cut();
    }

    fn scale(&self) -> Scale {
        Scale::LogGain(self.objectives.iter().map(|objective| objective.unit.ln()).sum())
    }
}
