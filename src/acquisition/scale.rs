//! What a rule's scores mean, so that any of them can be weighed by a probability.

#[derive(Debug, Clone, Copy)]
pub enum Scale {
    /// What a result is worth, which is 0 or more.
    Gain,
    /// The logarithm of that, in units whose own logarithm is given.
    LogGain(f64),
    /// The score is worth what it exceeds the floor by. `unit` is a large such gain.
    Above { floor: f64, unit: f64 },
}

/// Gains below this share of the unit fade out slowly. They keep their order, and a sure point with no hope of
/// a gain still beats a hopeless one that would gain.
const FADING: f64 = 1e-6;

impl Scale {
    /// The score as the API defines it.
    pub fn plain(self, score: f64) -> f64 {
        if let Self::LogGain(unit) = self { (score + unit).exp() } else { score }
    }

    /// The logarithm of what the score is worth, and its derivative.
    pub fn log_gain(self, score: f64) -> (f64, f64) {
        match self {
            Self::LogGain(unit) if score < FADING.ln() => {
                let depth = FADING.ln() - score;
                (unit + FADING.ln() - depth.ln_1p(), 1.0 / (1.0 + depth))
            }
            Self::LogGain(unit) => (unit + score, 1.0),
            Self::Gain => (score.max(f64::MIN_POSITIVE).ln(), if score > 1e-200 { score.recip() } else { 0.0 }),
            Self::Above { floor, unit } => {
                let width = (FADING * unit).max(1e-200);
                let gain = (score - floor) / width;
                (gain.asinh() + (width / 2.0).ln(), 1.0 / (width * gain.hypot(1.0)))
            }
        }
    }
}
