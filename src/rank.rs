//! Orders scores, the same way on every run.

use ndarray::ArrayView1;

/// Indices from the highest score down, with NaN last and ties in their given order.
pub fn ranking(scores: ArrayView1<f64>) -> Vec<usize> {
    top(scores.iter().copied(), scores.len())
}

/// The start of the [`ranking`], in one pass and without keeping the rest.
pub fn top(scores: impl IntoIterator<Item = f64>, count: usize) -> Vec<usize> {
    let order = |a: &(f64, usize), b: &(f64, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
    let (mut kept, mut bar) = (Vec::new(), f64::NEG_INFINITY);
    for (index, score) in scores.into_iter().map(|score| score.max(f64::NEG_INFINITY)).enumerate() {
        if score >= bar {
            kept.push((score, index));
        }
        if kept.len() > 4 * count {
            bar = kept.select_nth_unstable_by(count, order).1.0;
            kept.truncate(count);
        }
    }
    kept.sort_unstable_by(order);
    kept.into_iter().take(count).map(|(_, index)| index).collect()
}

/// The index of the highest score, of which there must be one.
pub fn highest(scores: ArrayView1<f64>) -> usize {
    (0..scores.len())
        .fold(0, |best, index| if scores[index] > scores[best] || scores[best].is_nan() { index } else { best })
}

/// The lowest and the highest value, with NaN left out.
pub fn ends(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    values.into_iter().fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::normals;

    #[test]
    fn the_top_is_the_start_of_a_stable_sort() {
        let scores = (normals(1, 500, 1).row(0).to_owned() * 5.0).round() + 0.0;
        let mut sorted: Vec<usize> = (0..500).collect();
        sorted.sort_by(|a, b| scores[*b].total_cmp(&scores[*a]));
        for count in [0, 1, 7, 100, 500] {
            assert_eq!(top(scores.clone(), count), sorted[..count]);
        }
        assert_eq!(top([f64::NAN, 1.0, 2.0], 9), [2, 1, 0]);
    }
}
