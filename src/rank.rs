//! Orders scores, the same way on every run.

use ndarray::ArrayView1;

/// Indices from the highest score down, with NaN last and ties in their given order.
pub fn ranking(scores: ArrayView1<f64>) -> Vec<usize> {
    top(scores, scores.len())
}

/// The start of the [`ranking`], without sorting the rest.
pub fn top(scores: ArrayView1<f64>, count: usize) -> Vec<usize> {
    let order = |a: &(f64, usize), b: &(f64, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
    let mut keyed: Vec<(f64, usize)> = scores.iter().map(|score| score.max(f64::NEG_INFINITY)).zip(0..).collect();
    if count < keyed.len() {
        keyed.select_nth_unstable_by(count, order);
        keyed.truncate(count);
    }
    keyed.sort_unstable_by(order);
    keyed.into_iter().map(|(_, index)| index).collect()
}

/// The index of the highest score, of which there must be one.
pub fn highest(scores: ArrayView1<f64>) -> usize {
    (0..scores.len())
        .fold(0, |best, index| if scores[index] > scores[best] || scores[best].is_nan() { index } else { best })
}
