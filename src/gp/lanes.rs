//! Elementary functions on eight doubles at once, in whatever SIMD the CPU turns out to have.

use std::f64::consts::{LN_2, LOG2_E, TAU};

use fearless_simd::{Level, Simd, dispatch, f64x8, prelude::*};
use fearless_simd_macros::simd;

pub const LANES: usize = 8;
pub type Lanes<S> = f64x8<S>;

/// 1/k! for k from 0 on.
const INVERSE_FACTORIALS: [f64; 28] = {
    let mut table = [1.0; 28];
    let mut k = 1;
    while k < table.len() {
        table[k] = table[k - 1] / k as f64;
        k += 1;
    }
    table
};

/// e^x for x ≤ 0. It levels off at e^-200, since products of smaller numbers are subnormal, and slow.
#[inline(always)]
pub fn exp<S: Simd>(simd: S, x: Lanes<S>) -> Lanes<S> {
    // Adding this leaves the nearest whole number, plus the exponent's bias, in the lowest bits.
    const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64 + 1023.0;
    let x = x.max(-200.0);
    let shifted = x.mul_add(LOG2_E, ROUNDER);
    let rest = (shifted - ROUNDER).mul_add(-LN_2, x);
    let mut series = Lanes::splat(simd, INVERSE_FACTORIALS[12]);
    for k in (0..12).rev() {
        series = series.mul_add(rest, INVERSE_FACTORIALS[k]);
    }
    series * Lanes::from_bits(shifted.to_bits() << 52)
}

/// Replaces each angle, given in turns, by its cosine.
pub fn cosines(turns: &mut [f64]) {
    #[simd]
    fn run<S: Simd>(simd: S, turns: &mut [f64]) {
        for chunk in turns.chunks_mut(LANES) {
            let turn = load(simd, chunk);
            let angle = (turn - turn.round_ties_even()) * TAU;
            let (square, mut series) = (-angle * angle, Lanes::splat(simd, INVERSE_FACTORIALS[24]));
            for k in (0..12).rev() {
                series = series.mul_add(square, INVERSE_FACTORIALS[2 * k]);
            }
            store(series, chunk);
        }
    }
    dispatch!(Level::new(), simd => run(simd, turns));
}

/// Up to eight values, padded with zeros.
#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &[f64]) -> Lanes<S> {
    if values.len() == LANES {
        return Lanes::from_slice(simd, values);
    }
    let mut padded = [0.0; LANES];
    padded[..values.len()].copy_from_slice(values);
    Lanes::load_array(simd, padded)
}

#[inline(always)]
pub fn store<S: Simd>(lanes: Lanes<S>, values: &mut [f64]) {
    if values.len() == LANES {
        lanes.store_slice(values);
    } else {
        values.copy_from_slice(&lanes.to_array()[..values.len()]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn exp_matches_the_standard_library() {
        for x in (0..2000).map(|step| -0.0997 * f64::from(step)) {
            let ours = dispatch!(Level::new(), simd => exp(simd, Lanes::splat(simd, x))[0]);
            assert_close(ours / x.exp(), 1.0, 1e-15 * (2.0 - x));
        }
    }

    #[test]
    fn cosines_match_the_standard_library() {
        let turns: Vec<f64> = (-500..501).map(|step| 0.0173 * f64::from(step)).collect();
        let mut ours = turns.clone();
        cosines(&mut ours);
        for (turn, cosine) in turns.iter().zip(ours) {
            assert_close(cosine, (TAU * turn).cos(), 1e-12);
        }
    }
}
