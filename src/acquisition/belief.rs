//! A rule as a formula in the posterior at one point.

use super::scale::Scale;

/// What one metric's model believes at a point.
#[derive(Debug, Clone, Copy)]
pub struct Belief<'a> {
    pub mean: f64,
    pub variance: f64,
    /// The noise variance of a result here.
    pub noise: f64,
    /// By anchor, a point that the rule keeps in view: its covariance with this point, and its own variance.
    pub covariances: &'a [f64],
    pub anchor_variances: &'a [f64],
}

impl Belief<'_> {
    pub fn sd(&self) -> f64 {
        self.variance.sqrt()
    }
}

/// A score's derivatives in the parts of a [`Belief`].
#[derive(Debug, Clone, Default)]
pub struct Slope {
    pub mean: f64,
    pub variance: f64,
    pub covariances: Vec<f64>,
}

pub trait Score {
    /// The score, from one belief for each output. It sets the slopes of the parts that it uses.
    fn score(&self, turn: usize, beliefs: &[Belief], slopes: &mut [Slope]) -> f64;

    /// Whether the anchors are [`super::Acquisition::landmarks`].
    fn peaks_at_anchors(&self) -> bool {
        false
    }

    /// Hears each output's mean at a point that has just become pending, and is likely to meet the limits.
    fn book(&mut self, _means: &[f64]) {}

    fn scale(&self) -> Scale {
        Scale::Gain
    }
}
