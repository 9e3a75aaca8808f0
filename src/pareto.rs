//! Pareto dominance among rows of losses, where lower is better.

use ndarray::{ArrayView2, Axis};

use crate::rank::{ends, ranking};

/// Up to `most` of the rows that no other dominates, the most balanced first.
pub fn front(losses: ArrayView2<f64>, most: usize) -> Vec<usize> {
    // Only a row with a lower sum can beat another, so each is compared with the front so far.
    let spans = losses.map_axis(Axis(0), |column| {
        let (low, high) = ends(column.iter().copied());
        (low / 2.0, (high / 2.0 - low / 2.0).max(f64::MIN_POSITIVE))
    });
    let merits = losses.map_axis(Axis(1), |row| {
        -row.iter().zip(&spans).map(|(loss, (low, width))| (loss / 2.0 - low) / width).sum::<f64>()
    });
    let covers = |a: usize, b: usize| {
        losses.row(a).iter().zip(losses.row(b)).all(|(a, b)| a <= b) && losses.row(a) != losses.row(b)
    };
    let mut front: Vec<usize> = Vec::new();
    for row in ranking(merits.view()) {
        if front.len() < most && !front.iter().any(|member| covers(*member, row)) {
            // Rounding can make the sums of two rows equal though one beats the other.
            front.retain(|member| merits[*member] > merits[row] || !covers(row, *member));
            front.push(row);
        }
    }
    front
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::normals;

    #[test]
    fn the_front_is_what_comparing_all_pairs_leaves() {
        let losses = normals(300, 3, 1);
        let is_beaten =
            |row: usize| (0..300).any(|other| losses.row(other).iter().zip(losses.row(row)).all(|(a, b)| a < b));
        let mut found = front(losses.view(), usize::MAX);
        found.sort_unstable();
        assert_eq!(found, (0..300).filter(|row| !is_beaten(*row)).collect::<Vec<_>>());
    }
}
