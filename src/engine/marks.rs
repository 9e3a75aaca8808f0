//! A metric's limits and target, and what they say about how to read its results. These are heuristics.

use ndarray::Array1;

use crate::{
    gp::{Spread, Warp},
    study::Measure,
};

/// In the sign that is modelled, as the results are.
pub struct Marks {
    limit: Option<(f64, f64)>,
    target: Option<f64>,
}

/// A result counts as diverged only if it passes a mark by this many times what the others fall short of it.
const OVERSHOOT: f64 = 100.0;
/// Where equal results all miss a mark, the model expects the metric to vary by this many times the miss.
const HOPE: f64 = 4.0;

impl Marks {
    pub fn of(measure: &Measure) -> Self {
        let limit = measure.limit.map(|(min, max)| if measure.sign() > 0.0 { (min, max) } else { (-max, -min) });
        Self { limit, target: measure.target }
    }

    fn all(&self) -> impl Iterator<Item = f64> {
        self.limit.into_iter().flat_map(<[f64; 2]>::from).chain(self.target).filter(|mark| mark.is_finite())
    }

    /// The warp tames only the high tail. A run that diverged downwards counts as this value.
    pub fn lowest_sound(&self, values: &Array1<f64>) -> f64 {
        let Some(last) = Spread::of(values.iter().map(|value| -value)).last_sound().map(|end| -end) else {
            return f64::MIN;
        };
        self.all().fold(last, |lowest, mark| lowest.min(mark - OVERSHOOT * (last - mark)))
    }

    pub fn spread(&self, values: &Array1<f64>) -> Spread {
        let value = values[0];
        let gaps = self.all().map(|mark| (mark - value).abs()).filter(|gap| *gap > 0.0);
        let is_met = self.target.is_none() && self.limit.is_some_and(|(low, high)| (low..=high).contains(&value));
        let width = gaps.fold(f64::INFINITY, f64::min) * if is_met { 1.0 } else { HOPE };
        Spread::of(values.iter().copied()).if_flat_of_width(width)
    }

    /// The limit, as modelled. An end that results meet exactly, as a count or a pass mark does, lies this share of a step
    /// further out, or rounding in the model would decide whether they keep it.
    pub fn band(&self, values: &Array1<f64>, warp: Warp, slack: f64) -> Option<(f64, f64)> {
        let modelled = |end: f64, outwards: f64| {
            if !values.iter().any(|value| *value == end) {
                return if end.is_finite() { warp.forward(end) } else { end };
            }
            let mut sorted = values.to_vec();
            sorted.sort_unstable_by(f64::total_cmp);
            match sorted.windows(2).map(|pair| pair[1] - pair[0]).filter(|gap| *gap > 0.0).reduce(f64::min) {
                Some(step) => (1.0 - slack) * warp.forward(end) + slack * warp.forward(end + outwards * step),
                None => warp.forward(end) + 2.0 * slack * outwards,
            }
        };
        self.limit.map(|(low, high)| (modelled(low, -1.0), modelled(high, 1.0)))
    }
}
