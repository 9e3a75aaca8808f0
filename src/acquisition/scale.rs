//! What a rule's scores mean, so that any of them can be weighed by a probability.

#[derive(Debug, Clone, Copy)]
pub enum Scale {
    /// What a result is worth, which is 0 or more.
    Gain,
    /// The logarithm of that.
    LogGain,
    /// The score is worth what it exceeds the floor by. `unit` is a large such gain.
    Above { floor: f64, unit: f64 },
}

/// Gains below this share of the unit fade out gradually, so that scores below the floor keep their order.
const FADING: f64 = 1e-6;

impl Scale {
    /// The score as the API defines it.
    pub fn plain(self, score: f64) -> f64 {
        if let Self::LogGain = self { score.exp() } else { score }
    }

    /// The logarithm of what the score is worth, and its derivative.
    pub fn log_gain(self, score: f64) -> (f64, f64) {
        match self {
            Self::LogGain => (score, 1.0),
            Self::Gain => (score.max(f64::MIN_POSITIVE).ln(), if score > 1e-200 { score.recip() } else { 0.0 }),
            Self::Above { floor, unit } => {
                let width = (FADING * unit).max(1e-200);
                let gain = (score - floor) / width;
                (gain.asinh() + (width / 2.0).ln(), 1.0 / (width * gain.hypot(1.0)))
            }
        }
    }
}
