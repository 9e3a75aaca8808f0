//! A value that an objective seems unable to beat, as an impurity of 0 or a yield of 100.
//!
//! A GP knows no such bound, and would spend half a campaign on gains beyond it. This is a heuristic.

use super::Output;

#[derive(Debug, Clone, Copy)]
pub struct Floor {
    /// As modelled.
    pub level: f64,
    /// What a gain beyond it counts for.
    pub doubt: f64,
}

/// Modelled values this close are equal.
const TIED: f64 = 1e-7;
/// Each further result that stops exactly at the best value, up to this many, leaves this share of the doubt.
const DOUBT: f64 = 0.25;
const MOST_TIES: usize = 7;

impl Floor {
    pub fn of(output: &Output) -> Option<Self> {
        let mut values = output.known.values().to_vec();
        values.sort_unstable_by(f64::total_cmp);
        let mut ties = values.chunk_by(|a, b| b - a < TIED).map(<[f64]>::len);
        let (at_best, level) = (ties.next()?, values[0]);
        // Rounded results tie at other values too. The worst may be a bound of its own.
        let mut others: Vec<usize> = ties.collect();
        others.pop();
        let excess = at_best.saturating_sub(others.into_iter().max()?);
        let doubt = DOUBT.powi(excess.min(MOST_TIES) as i32);
        (excess > 0 && output.target.is_none()).then_some(Self { level, doubt })
    }
}
