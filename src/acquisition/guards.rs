//! The chance that an experiment works and meets every limit, and any rule weighed by it.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};

use super::{
    Acquisition, Output,
    belief::{Belief, Score, Slope},
    posterior_rule::PosteriorRule,
    scale::Scale,
};
use crate::{
    gp::{Gp, Warp},
    normal::log_between,
    search::Surface,
};

#[derive(Default)]
pub struct Guards<'a> {
    outputs: Vec<Output<'a>>,
    bands: Vec<Band>,
}

/// Where an output must lie, as modelled.
#[derive(Debug, Clone, Copy)]
struct Band {
    low: f64,
    high: f64,
    /// A variance on top of the posterior's.
    blur: f64,
    /// The power of its chance by which a rule is weighed.
    caution: f64,
    /// No gain makes up for a log chance below this.
    wall: f64,
}

/// A broken limit still teaches every model. A failure teaches next to nothing, and leaves the objective's
/// model as hopeful of the place as before, so its chance counts this many times over.
const FAILURE_CAUTION: f64 = 4.0;
/// Where the optimum lies beyond a failing edge, the gain on this side falls faster than any power of the
/// chance. So below this share of the safest trial's chance, a point ranks behind all that are above it.
const WALL: f64 = 0.8;
/// So does a point with less than this chance of meeting a limit.
const HOPELESS: f64 = 0.005;
const BEHIND_THE_WALL: f64 = 1e12;
/// A point is likely enough if it has this share of the best chance there is.
const LIKELY: f64 = 0.5;

impl<'a> Guards<'a> {
    /// The ends are as modelled.
    pub fn limit(&mut self, output: Output<'a>, (low, high): (f64, f64)) {
        self.bands.push(Band { low, high, blur: 0.0, caution: 1.0, wall: HOPELESS.ln() });
        self.outputs.push(output);
    }

    /// Adds a classifier's posterior. Pending points change nothing in it.
    pub fn failures(&mut self, known: &'a Gp, is_patterned: bool) {
        let (expected, noise) = (known.clone(), f64::MAX);
        self.outputs.push(Output { name: "", known, expected, noise, warp: Warp::None, target: None, reference: None });
        let mut band = Band { low: 0.0, high: f64::INFINITY, blur: 1.0, caution: 1.0, wall: f64::NEG_INFINITY };
        if is_patterned {
            let at = known.marginals(known.points());
            let chances =
                at.means.iter().zip(&at.variances).map(|(mean, variance)| band.log_chance(*mean, *variance).0);
            (band.caution, band.wall) = (FAILURE_CAUTION, chances.fold(f64::MIN, f64::max) + WALL.ln());
        }
        self.bands.push(band);
    }

    /// Without regard to pending points.
    pub fn log_chances(&self, points: ArrayView2<f64>) -> Array1<f64> {
        self.log_powers(points, |_| 1.0)
    }

    /// Far from all trials, the chance of working returns to about even. That is not enough where failures have places.
    fn cautious_log_chances(&self, points: ArrayView2<f64>) -> Array1<f64> {
        self.log_powers(points, |band| band.caution)
    }

    fn log_powers(&self, points: ArrayView2<f64>, power: fn(&Band) -> f64) -> Array1<f64> {
        let mut sum = Array1::zeros(points.nrows());
        for (output, band) in self.outputs.iter().zip(&self.bands) {
            let at = output.known.marginals(points);
            ndarray::azip!((sum in &mut sum, mean in &at.means, variance in &at.variances) *sum += power(band) * band.log_chance(*mean, *variance).0);
        }
        sum
    }

    /// The rows at which every limited metric is expected to lie within its limits.
    pub fn within_limits(&self, points: ArrayView2<f64>) -> Vec<usize> {
        let mut rows: Vec<usize> = (0..points.nrows()).collect();
        for (output, band) in self.outputs.iter().zip(&self.bands).filter(|(_, band)| band.is_limit()) {
            let means = output.known.means(points);
            rows.retain(|row| (band.low..=band.high).contains(&means[*row]));
        }
        rows
    }

    /// Those of the points that are likely enough, of which there is at least one, and the bar that they clear.
    pub fn likeliest(&self, points: Array2<f64>) -> (Array2<f64>, f64) {
        if self.outputs.is_empty() {
            return (points, f64::NEG_INFINITY);
        }
        let chances = self.cautious_log_chances(points.view()).mapv(|chance| chance.max(f64::MIN));
        let bar = chances.fold(f64::MIN, |best, chance| best.max(*chance)) + LIKELY.ln();
        (points.select(Axis(0), &Vec::from_iter((0..chances.len()).filter(|row| chances[*row] >= bar))), bar)
    }

    pub fn clears(&self, point: ArrayView1<f64>, bar: f64) -> bool {
        self.outputs.is_empty() || self.cautious_log_chances(point.insert_axis(Axis(0)))[0] >= bar
    }

    /// The rule, with what each point is worth weighed by its chance.
    pub fn around(&self, rule: Box<dyn Acquisition>) -> Box<dyn Acquisition> {
        let Some(first) = self.outputs.first() else { return rule };
        let no_anchors = Array2::zeros((0, first.known.points().ncols()));
        Box::new(Guarded {
            rule,
            chance: PosteriorRule::of(Box::new(self.bands.clone()), &self.outputs, no_anchors.view()),
        })
    }
}

impl Band {
    /// Only the classifier's is blurred.
    fn is_limit(&self) -> bool {
        self.blur == 0.0
    }

    /// With its derivatives in the mean and the variance.
    fn log_chance(&self, mean: f64, variance: f64) -> (f64, f64, f64) {
        let sd = (variance + self.blur).sqrt();
        let (low, high) = ((self.low - mean) / sd, (self.high - mean) / sd);
        let (log, by_low, by_high) = log_between(low, high);
        let by_log_sd: f64 =
            [(low, by_low), (high, by_high)].iter().filter(|(z, _)| z.is_finite()).map(|(z, by)| -z * by).sum();
        (log, -(by_low + by_high) / sd, by_log_sd / (2.0 * sd * sd))
    }
}

impl Score for Vec<Band> {
    fn score(&self, _: usize, beliefs: &[Belief], slopes: &mut [Slope]) -> f64 {
        let weigh = |((band, belief), slope): ((&Band, &Belief), &mut Slope)| {
            let (log, by_mean, by_variance) = band.log_chance(belief.mean, belief.variance);
            let (rate, start) = if log < band.wall { (BEHIND_THE_WALL, -BEHIND_THE_WALL) } else { (band.caution, 0.0) };
            (slope.mean, slope.variance) = (rate * by_mean, rate * by_variance);
            start + rate * log
        };
        self.iter().zip(beliefs).zip(slopes).map(weigh).sum()
    }
}

struct Guarded {
    rule: Box<dyn Acquisition>,
    /// The logarithm of the weight.
    chance: Box<dyn Acquisition>,
}

impl Guarded {
    fn log_gains(&self, scores: Array1<f64>) -> Array1<f64> {
        let scale = self.rule.scale();
        scores.mapv_into(|score| scale.log_gain(score).0)
    }
}

impl Surface for Guarded {
    fn heights(&self, sheets: &[usize], points: ArrayView2<f64>) -> Array1<f64> {
        self.log_gains(self.rule.heights(sheets, points)) + self.chance.heights(sheets, points)
    }

    fn slopes(&self, sheets: &[usize], points: ArrayView2<f64>) -> (Array1<f64>, Array2<f64>) {
        let ((scores, by_score), (chances, by_chance)) =
            (self.rule.slopes(sheets, points), self.chance.slopes(sheets, points));
        let rates = scores.mapv(|score| self.rule.scale().log_gain(score).1).insert_axis(Axis(1));
        (self.log_gains(scores) + chances, by_score * rates + by_chance)
    }
}

impl Acquisition for Guarded {
    fn consider(&mut self, points: ArrayView2<f64>) {
        self.rule.consider(points);
        self.chance.consider(points);
    }

    fn scores(&self, turn: usize) -> Array1<f64> {
        self.log_gains(self.rule.scores(turn)) + self.chance.scores(turn)
    }

    fn landmarks(&self) -> Option<&Array2<f64>> {
        self.rule.landmarks()
    }

    fn book(&mut self, index: usize, _: bool) {
        self.rule.book(index, self.chance.scores(0)[index] >= LIKELY.ln());
        self.chance.book(index, false);
    }

    fn scale(&self) -> Scale {
        Scale::LogGain(0.0)
    }
}
