//! One loss from several objectives, or from one with a target, so that every rule can seek its optimum.
//!
//! The loss is the worst of the objectives' scaled losses, measured from their references (a Chebyshev
//! scalarisation), so it reaches concave parts of a front too. The objectives keep their own models: the
//! belief about the loss is the normal with its mean and variance, by Clark's formulas for a maximum.

use ndarray::ArrayView2;

use super::{
    Output,
    belief::{Belief, Score, Slope},
    scale::Scale,
};
use crate::{
    limits::OBJECTIVES,
    normal::cdf_and_density,
    random::{Random, normal},
};

#[derive(Debug, Clone)]
pub struct Blend {
    parts: Vec<Part>,
}

/// An output's loss counts as `scale * (loss - origin)`.
#[derive(Debug, Clone)]
struct Part {
    target: Option<f64>,
    origin: f64,
    scale: f64,
}

/// A mean and a variance, each with its derivatives in every output's mean and variance.
#[derive(Debug, Clone, Copy, Default)]
pub struct Moments {
    pub mean: f64,
    pub variance: f64,
    pub mean_by: [[f64; 2]; OBJECTIVES],
    variance_by: [[f64; 2]; OBJECTIVES],
}

/// The mean loss counts for this much beside the worst, so that a gain in any objective is a gain.
const AUGMENTATION: f64 = 0.05;
/// The deviation of the weights' logarithms.
const SKEW: f64 = 0.7;
/// The variance with which known values are blended. It rounds the corners of the maximum.
const ROUNDED: f64 = 1e-8;

impl Blend {
    /// `spans` are the outputs' ideal and reference losses.
    pub fn draw(outputs: &[Output], spans: &[(f64, f64)], random: &mut Random) -> Self {
        if let [only] = outputs {
            return Self { parts: vec![Part { target: only.target, origin: 0.0, scale: 1.0 }] };
        }
        let reaches: Vec<f64> =
            spans.iter().map(|(ideal, end)| (SKEW * normal(random)).exp() * (end - ideal)).collect();
        let shortest = reaches.iter().copied().fold(f64::INFINITY, f64::min);
        let part = |at: usize| Part { target: outputs[at].target, origin: spans[at].1, scale: shortest / reaches[at] };
        Self { parts: (0..outputs.len()).map(part).collect() }
    }

    /// What an output's variance counts for, on average over places.
    pub fn share(&self, output: usize) -> f64 {
        self.parts[output].scale.powi(2) / self.parts.len() as f64
    }

    pub fn at(&self, outputs: &[Output], points: ArrayView2<f64>) -> Vec<Moments> {
        let each: Vec<_> = outputs.iter().map(|output| output.expected.marginals(points)).collect();
        (0..points.nrows()).map(|row| self.of(|at| (each[at].means[row], each[at].variances[row]))).collect()
    }

    pub fn of_values(&self, values: &[f64]) -> Moments {
        self.of(|at| (values[at], ROUNDED))
    }

    /// From each output's mean and variance.
    fn of(&self, belief: impl Fn(usize) -> (f64, f64)) -> Moments {
        let losses = self.parts.iter().enumerate().map(|(at, part)| part.loss(at, belief(at)));
        let (mut worst, mut total) = (None::<Moments>, Moments::default());
        for loss in losses {
            total =
                total.chained([[1.0, 0.0], [0.0, 0.0]], &loss, [[1.0, 0.0], [0.0, 0.0]], (total.mean + loss.mean, 0.0));
            worst = Some(worst.map_or(loss, |worst| worst.max(&loss, 1.0)));
        }
        let share = if self.parts.len() > 1 { AUGMENTATION / self.parts.len() as f64 } else { 0.0 };
        let worst = worst.unwrap_or_default();
        worst.chained(
            [[1.0, 0.0], [0.0, 1.0]],
            &total,
            [[share, 0.0], [0.0, 0.0]],
            (worst.mean + share * total.mean, worst.variance),
        )
    }
}

impl Part {
    fn loss(&self, output: usize, (mean, variance): (f64, f64)) -> Moments {
        let scaled = |scale: f64, from: f64| {
            let mut moments =
                Moments { mean: scale * (mean - from), variance: scale * scale * variance, ..Moments::default() };
            (moments.mean_by[output][0], moments.variance_by[output][1]) = (scale, scale * scale);
            moments
        };
        // A distance is the greater of two differences, which move exactly against each other.
        let distance = |target| scaled(self.scale, target).max(&scaled(-self.scale, target), 2.0);
        let loss = self.target.map_or_else(|| scaled(self.scale, 0.0), distance);
        Moments { mean: loss.mean - self.scale * self.origin, ..loss }
    }
}

impl Moments {
    /// The variance of the difference of the two is `opposition` times the sum of theirs.
    fn max(&self, other: &Self, opposition: f64) -> Self {
        let square = opposition * (self.variance + other.variance);
        let spread = square.sqrt();
        // Beyond this, one of the two is the maximum for certain.
        let z = ((self.mean - other.mean) / spread).clamp(-8.0, 8.0);
        let ((first, density), second) = (cdf_and_density(z), cdf_and_density(-z).0);
        let excess = z * z * first * second + z * density * (second - first) - density * density;
        let excess_by_z = 2.0 * z * first * second + density * (second - first);
        let mean = self.mean * first + other.mean * second + spread * density;
        let variance = (self.variance * first + other.variance * second + square * excess).max(1e-12 * square);
        let by_z = (self.variance - other.variance) * density + square * excess_by_z;
        let (mean_by, variance_by) =
            (opposition * density / (2.0 * spread), opposition * (excess - by_z * z / (2.0 * square)));
        let own = [[first, mean_by], [by_z / spread, first + variance_by]];
        self.chained(own, other, [[second, mean_by], [-by_z / spread, second + variance_by]], (mean, variance))
    }

    /// The chain rule, given how the new mean (first row) and variance depend on those of `self` and `other`.
    fn chained(&self, own: [[f64; 2]; 2], other: &Self, others: [[f64; 2]; 2], (mean, variance): (f64, f64)) -> Self {
        let by = |row: usize| {
            std::array::from_fn(|output| {
                let through = |moments: &Self, [by_mean, by_variance]: [f64; 2], at: usize| {
                    by_mean * moments.mean_by[output][at] + by_variance * moments.variance_by[output][at]
                };
                [0, 1].map(|at| through(self, own[row], at) + through(other, others[row], at))
            })
        };
        Self { mean, variance, mean_by: by(0), variance_by: by(1) }
    }
}

/// A score of one output, applied to the blend of several.
pub struct Blended {
    pub blend: Blend,
    pub score: Box<dyn Score>,
}

impl Score for Blended {
    /// The loss is taken to correlate with that at an anchor as the outputs do on average.
    fn score(&self, turn: usize, beliefs: &[Belief], slopes: &mut [Slope]) -> f64 {
        let loss = self.blend.of(|at| (beliefs[at].mean, beliefs[at].variance));
        let (anchors, count) = (0..beliefs[0].covariances.len(), beliefs.len() as f64);
        let pooled = |part: &dyn Fn(&Belief) -> f64| {
            (0..beliefs.len()).map(|at| self.blend.share(at) * part(&beliefs[at])).sum()
        };
        let anchor_variances: Vec<f64> =
            anchors.clone().map(|at| pooled(&|belief| belief.anchor_variances[at])).collect();
        let rate = |belief: &Belief, at: usize| {
            (loss.variance * anchor_variances[at] / belief.variance / belief.anchor_variances[at]).sqrt() / count
        };
        let covariance = |at| beliefs.iter().map(|belief| rate(belief, at) * belief.covariances[at]).sum();
        let covariances: Vec<f64> = anchors.clone().map(covariance).collect();
        let (Moments { mean, variance, .. }, noise) = (loss, pooled(&|belief| belief.noise));
        let belief = Belief { mean, variance, noise, covariances: &covariances, anchor_variances: &anchor_variances };
        let mut by = [Slope { covariances: vec![0.0; anchors.len()], ..Slope::default() }];
        let score = self.score.score(turn, &[belief], &mut by);

        let [by] = by;
        let by_variance = by.variance
            + anchors.clone().map(|at| by.covariances[at] * covariances[at]).sum::<f64>() / (2.0 * variance);
        for (output, (belief, slope)) in beliefs.iter().zip(slopes).enumerate() {
            [slope.mean, slope.variance] =
                [0, 1].map(|at| by.mean * loss.mean_by[output][at] + by_variance * loss.variance_by[output][at]);
            for at in anchors.clone() {
                slope.covariances[at] = by.covariances[at] * rate(belief, at);
                slope.variance -= slope.covariances[at] * belief.covariances[at] / (2.0 * belief.variance);
            }
        }
        score
    }

    fn peaks_at_anchors(&self) -> bool {
        self.score.peaks_at_anchors()
    }

    fn book(&mut self, means: &[f64]) {
        self.score.book(&[self.blend.of_values(means).mean]);
    }

    fn scale(&self) -> Scale {
        self.score.scale()
    }
}
