//! The output warp: from a metric's own units to the standardised values that the GP models.
//!
//! With u the place of a result between the best and the worst, z is ln(1 + (e^θ - 1) u) / θ, standardised.
//! θ = 0 is linear, θ > 0 tames bad outliers, and θ < 0 tames a narrow peak. Beyond the results that it
//! was made from, the warp goes on as a straight line.

use ndarray::Array1;

/// Where results lie between the best and the worst. Halves are stored, so that no difference overflows.
#[derive(Debug, Clone, Copy)]
pub struct Spread {
    half_best: f64,
    half_width: f64,
    /// With diverged results: the place where the sound ones end. Beyond it, places grow by the logarithm.
    knee: Option<f64>,
    pub is_flat: bool,
}

/// No result is placed further out than this, so that squares stay finite.
const FARTHEST: f64 = 1e100;
/// Arithmetic on numbers of the results' size errs by up to this share of their range.
pub const ROUNDING: f64 = 1e-13;

impl Spread {
    /// Lower values are better. There must be at least one.
    pub fn of(values: impl Iterator<Item = f64>) -> Self {
        let mut halves: Vec<f64> = values.map(|value| value / 2.0).collect();
        halves.sort_unstable_by(f64::total_cmp);
        let (best, worst) = (halves[0], halves[halves.len() - 1]);
        let resolution = 4.0 * f64::EPSILON * best.abs().max(f64::MIN_POSITIVE);
        if worst - best <= resolution {
            let half_width = if best == 0.0 { 0.5 } else { best.abs() };
            return Self { half_best: best, half_width, knee: None, is_flat: true };
        }
        let resolution = resolution.max(rounding_at_best(&halves));
        // A diverged run lies beyond a wide gap. The more results lie there, the wider the gap must be.
        let gap = |above: usize| if 4 * above >= 3 * halves.len() { 1e4 } else { 1e10 };
        let last_sound = (2.max(halves.len() / 4)..halves.len()).find_map(|above| {
            let width = halves[above - 1] - best;
            (width > resolution && (halves[above] - best) / gap(above) > width).then_some(width)
        });
        match last_sound {
            Some(width) => {
                let knee = 1.0 / (1.0 + ((worst - best) / width).min(FARTHEST).ln());
                Self { half_best: best, half_width: width, knee: Some(knee), is_flat: false }
            }
            None => Self { half_best: best, half_width: worst - best, knee: None, is_flat: false },
        }
    }

    /// Equal results have no width of their own.
    #[must_use]
    pub fn if_flat_of_width(self, width: f64) -> Self {
        if self.is_flat && width.is_normal() { Self { half_width: width / 2.0, ..self } } else { self }
    }

    /// The worst of the sound values, if others have diverged.
    pub fn last_sound(&self) -> Option<f64> {
        self.knee.map(|knee| self.value(knee))
    }

    pub fn place(&self, value: f64) -> f64 {
        let widths = ((value / 2.0 - self.half_best) / self.half_width).clamp(-FARTHEST, FARTHEST);
        self.knee.map_or(widths, |knee| knee * if widths > 1.0 { 1.0 + widths.ln() } else { widths })
    }

    /// A length in the metric's units, in places among the sound results.
    pub fn shrink(&self, length: f64) -> f64 {
        (length / 2.0 / self.half_width).min(1e6) * self.knee.unwrap_or(1.0)
    }

    /// How many widths a place lies from the best result.
    fn widths(&self, place: f64) -> f64 {
        let widths =
            self.knee.map_or(place, |knee| if place > knee { (place / knee - 1.0).exp() } else { place / knee });
        widths.min(FARTHEST)
    }

    fn value(&self, place: f64) -> f64 {
        (2.0 * (self.half_best + self.widths(place) * self.half_width)).clamp(f64::MIN, f64::MAX)
    }
}

/// How far apart the best results are, if that is only rounding, as between 0 and cos(π/2). The others are then no
/// diverged runs, which would be all one sentinel, or many decades apart.
fn rounding_at_best(sorted: &[f64]) -> f64 {
    let range = sorted[sorted.len() - 1] - sorted[0];
    let (tied, others) = sorted.split_at(sorted.partition_point(|value| value - sorted[0] <= ROUNDING * range));
    let place = |value: &f64| (value - sorted[0]) / range;
    let is_ordinary = others.len() >= 3
        && place(&others[others.len() / 2]) > 0.01
        && others.windows(2).filter(|pair| place(&pair[1]) > 1.001 * place(&pair[0])).count() >= 2;
    let width = tied[tied.len() - 1] - sorted[0];
    if is_ordinary && width > 1e-5 * ROUNDING * range { width } else { 0.0 }
}

/// What places are standardised by: their deviation, or 1 if they are all equal.
pub fn standard_unit(places: &Array1<f64>) -> f64 {
    Some(places.std(0.0)).filter(|deviation| *deviation > 1e-12).unwrap_or(1.0)
}

/// The curve from places to standardised values.
#[derive(Debug, Clone, Copy)]
pub struct Curve {
    theta: f64,
    growth: f64,
    centre: f64,
    scale: f64,
}

/// How a [`Curve`] changes with θ, at each place that it was standardised on.
pub struct ThetaSlopes {
    pub values: Array1<f64>,
    pub log_slopes: Array1<f64>,
}

impl Curve {
    /// Standardised on these places, which lie in [0, 1].
    pub fn new(theta: f64, places: &Array1<f64>) -> Self {
        // The formula is 0/0 at θ = 0, and as good as straight well before.
        let theta = theta.abs().max(1e-6).copysign(theta);
        let raw = Self { theta, growth: theta.exp_m1(), centre: 0.0, scale: 1.0 };
        let bent = places.mapv(|place| raw.value(place));
        Self { centre: bent.mean().unwrap_or(0.0), scale: standard_unit(&bent), ..raw }
    }

    pub fn value(&self, place: f64) -> f64 {
        let inside = place.clamp(0.0, 1.0);
        ((self.growth * inside).ln_1p() / self.theta - self.centre) / self.scale + (place - inside) * self.slope(inside)
    }

    pub fn slope(&self, place: f64) -> f64 {
        self.growth / (self.theta * self.scale * (1.0 + self.growth * place.clamp(0.0, 1.0)))
    }

    fn place(&self, value: f64) -> f64 {
        let bent = value * self.scale + self.centre;
        let inside = bent.clamp(0.0, 1.0);
        let place = (inside * self.theta).exp_m1() / self.growth;
        place + (bent - inside) / (self.scale * self.slope(place))
    }

    pub fn theta_slopes(&self, places: &Array1<f64>, values: &Array1<f64>) -> ThetaSlopes {
        // Standardising undoes the division by θ, so only the logarithm matters.
        let logs = places.mapv(|place| (1.0 + self.growth) * place / (1.0 + self.growth * place));
        let moved = (&logs - logs.mean().unwrap_or(0.0)) / (self.theta * self.scale);
        let stretch = values.dot(&moved) / places.len() as f64;
        ThetaSlopes { values: moved - stretch * values, log_slopes: (1.0 + self.growth) / self.growth - stretch - logs }
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Warp {
    /// For a fixed prior, which works in the metric's own units.
    None,
    Fitted(Spread, Curve),
}

impl Warp {
    pub fn forward(&self, value: f64) -> f64 {
        match self {
            Self::None => value.clamp(-FARTHEST, FARTHEST),
            Self::Fitted(spread, curve) => curve.value(spread.place(value)),
        }
    }

    pub fn backward(&self, modelled: f64) -> f64 {
        match self {
            Self::None => modelled,
            Self::Fitted(spread, curve) => spread.value(curve.place(modelled)),
        }
    }

    /// How steeply the modelled value rises with the place of this result.
    pub fn slope(&self, value: f64) -> f64 {
        match self {
            Self::None => 1.0,
            Self::Fitted(spread, curve) => curve.slope(spread.place(value)),
        }
    }

    /// The standard deviation, in the metric's units, of a normal belief about the modelled value.
    pub fn deviation(&self, mean: f64, sd: f64) -> f64 {
        // Gauss-Hermite nodes and weights, exact up to degree 9.
        const NODES: [f64; 5] = [-2.856970013872806, -1.355626179974266, 0.0, 1.355626179974266, 2.856970013872806];
        const WEIGHTS: [f64; 5] =
            [0.01125741132772069, 0.22207592200561265, 8.0 / 15.0, 0.22207592200561265, 0.01125741132772069];
        let Self::Fitted(spread, curve) = self else { return sd };
        let places = NODES.map(|node| spread.widths(curve.place(mean + node * sd)));
        let expect = |of: &dyn Fn(f64) -> f64| WEIGHTS.iter().zip(places).map(|(w, place)| w * of(place)).sum::<f64>();
        let centre = expect(&|place| place);
        (expect(&|place| (place - centre).powi(2)).sqrt() * spread.half_width * 2.0).min(f64::MAX)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    fn warp(theta: f64, values: &[f64]) -> Warp {
        let spread = Spread::of(values.iter().copied());
        Warp::Fitted(spread, Curve::new(theta, &values.iter().map(|value| spread.place(*value)).collect()))
    }

    #[test]
    fn backward_undoes_forward_inside_and_outside_the_results() {
        for theta in [-2.0, 0.0, 0.5, 14.0] {
            let warp = warp(theta, &[3.0, 4.0, 9.0, 20.0]);
            for value in [-50.0, 2.9, 3.0, 3.1, 11.0, 20.0, 400.0] {
                assert_close(warp.backward(warp.forward(value)), value, 1e-8);
            }
        }
    }

    #[test]
    fn the_slope_matches_differences() {
        let warp = warp(3.0, &[3.0, 4.0, 9.0, 20.0]);
        let slope = (warp.forward(5.0 + 1e-6) - warp.forward(5.0 - 1e-6)) / 2e-6;
        assert_close(warp.slope(5.0) / 17.0, slope, 1e-8);
    }

    #[test]
    fn the_deviation_is_that_of_a_lognormal() {
        let warp = warp(6.0, &[0.0, 1.0, 10.0, 400.0]);
        let (mean, sd) = (warp.forward(20.0), 0.1);
        let shifted = |modelled| warp.backward(modelled) + 400.0 / 6_f64.exp_m1();
        let log_variance = (shifted(mean + sd) / shifted(mean)).ln().powi(2);
        let expected = shifted(mean) * (log_variance.exp_m1() * log_variance.exp()).sqrt();
        assert_close(warp.deviation(mean, sd), expected, 1e-5);
    }

    #[test]
    fn results_are_not_taken_for_diverged_beside_zeros_that_differ_by_rounding() {
        let zeros = [0.0, 3.7e-33, 6.1e-17, 1.1e-16];
        assert_eq!(Spread::of(zeros.into_iter().chain([0.2, 0.7, 1.1, 1.6])).last_sound(), None);
        for diverged in [[1e15; 4], [1e15, 1e17, 1e22, 1e30], [2e37, 7e37, 1.1e38, 1.6e38]] {
            assert_close(
                Spread::of([0.1, 0.4, 0.5, 1.0].into_iter().chain(diverged)).last_sound().unwrap(),
                1.0,
                1e-12,
            );
        }
    }

    #[test]
    fn only_the_bad_tail_is_squeezed_and_it_can_be_read_back() {
        let sound = (0..20).map(f64::from);
        let diverged = Spread::of(sound.clone().chain([1e30]));
        assert!(diverged.place(19.0) > 0.01);
        assert_close(diverged.place(1e30), 1.0, 1e-12);
        assert_close(diverged.value(diverged.place(1e30)), 1e30, 1e-12);
        let breakthrough = Spread::of(sound.chain([-1e30]));
        assert_eq!((breakthrough.place(-1e30), breakthrough.place(19.0)), (0.0, 1.0));
    }
}
