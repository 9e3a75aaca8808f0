//! The standard normal distribution, accurate far into its lower tail. φ is its density and Φ its integral.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use errorfunctions::RealErrorFunctions;

/// A normal cut off further out than this has moments that are lost in rounding.
pub const DEEPEST_CUT: f64 = -100.0;

fn log_density(z: f64) -> f64 {
    -0.5 * (z * z + TAU.ln())
}

/// Φ(z) and φ(z).
pub fn cdf_and_density(z: f64) -> (f64, f64) {
    (RealErrorFunctions::erfc(-z * FRAC_1_SQRT_2) / 2.0, log_density(z).exp())
}

/// ln (Φ(high) - Φ(low)), and its derivatives in the two. One of them may be infinite.
pub fn log_between(low: f64, high: f64) -> (f64, f64, f64) {
    if low + high > 0.0 {
        // Only the lower tail is accurate.
        let (log, by_low, by_high) = log_between(-high, -low);
        return (log, -by_high, -by_low);
    }
    let (upper, upper_ratio) = log_cdf(high);
    if low.is_infinite() {
        return (upper, 0.0, upper_ratio);
    }
    let (lower, lower_ratio) = log_cdf(low);
    let kept = (-(lower - upper).exp_m1()).max(1e-300);
    (upper + kept.ln(), -lower_ratio * (1.0 - kept) / kept, upper_ratio / kept)
}

/// ln Φ(z), and its derivative φ(z) / Φ(z).
pub fn log_cdf(z: f64) -> (f64, f64) {
    if z < 0.0 {
        // erfcx leaves out the factor that would underflow.
        let scaled = RealErrorFunctions::erfcx(-z * FRAC_1_SQRT_2) / 2.0;
        (scaled.ln() - 0.5 * z * z, 1.0 / (TAU.sqrt() * scaled))
    } else {
        let above = RealErrorFunctions::erfc(z * FRAC_1_SQRT_2) / 2.0;
        ((-above).ln_1p(), log_density(z).exp() / (1.0 - above))
    }
}

/// ln h(z) and its derivative, where h(z) = φ(z) + z Φ(z) is the expected excess of z over a normal draw.
/// Both are finite down to z = -1e150.
pub fn log_excess(z: f64) -> (f64, f64) {
    let (log_cdf, ratio) = log_cdf(z);
    // h / Φ is ratio + z, which cancels far out. There its asymptotic series takes over.
    let per_cdf = if z > -100.0 { ratio + z } else { -(1.0 - (2.0 - 10.0 / (z * z)) / (z * z)) / z };
    (log_cdf + per_cdf.ln(), 1.0 / per_cdf)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    /// ln of the integral of weight(t) φ(z - t) over t ≥ 0, by the midpoint rule.
    fn log_integral(z: f64, weight: fn(f64) -> f64) -> f64 {
        let step = if z < -2.0 { 40.0 / -z } else { 20.0 } / 400_000.0;
        let terms =
            (0..400_000).map(|index| (f64::from(index) + 0.5) * step).map(|t| weight(t) * (z * t - t * t / 2.0).exp());
        log_density(z) + (terms.sum::<f64>() * step).ln()
    }

    #[test]
    fn values_and_slopes_match_quadrature_from_the_far_tail_up() {
        for z in [-1e6, -1e3, -100.1, -99.9, -30.0, -3.0, -0.1, 0.0, 0.7, 6.0] {
            let (cdf, excess) = (log_integral(z, |_| 1.0), log_integral(z, |t| t));
            assert_close(log_cdf(z).0, cdf, 1e-8);
            assert_close(log_excess(z).0, excess, 1e-8);
            // At -1e6 the logarithms themselves are only known to 1e-4.
            let tolerance = 1e-7 + z * z * 1e-15;
            assert_close(log_cdf(z).1, (log_density(z) - cdf).exp(), tolerance);
            assert_close(log_excess(z).1, (cdf - excess).exp(), tolerance);
        }
    }
}
