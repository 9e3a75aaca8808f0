//! Cuts the part of loss space that a front does not dominate into boxes, for up to three objectives.

/// For each objective, the indices of the levels at which a box starts and ends. Level 0 is minus infinity.
pub type Cell = [(usize, usize); 3];

/// `front` and `reference` are indices of levels. An objective that is not there is 1 throughout.
///
/// It sweeps along the third objective with the staircase of the first two. What a point takes from under
/// the staircase was free until then, so there are at most 2n + 1 boxes.
pub fn undominated(mut front: Vec<[usize; 3]>, reference: [usize; 3], objectives: usize) -> Vec<Cell> {
    front.retain(|point| (0..objectives).all(|at| point[at] < reference[at]));
    if objectives == 1 {
        return vec![[(0, front.iter().fold(reference[0], |best, point| best.min(point[0]))), (0, 1), (0, 1)]];
    }
    front.sort_unstable_by_key(|point| point[2]);
    // Each stair starts at its x, and is free below its y. The last one closes the staircase.
    let mut stairs = vec![(0, reference[1]), (reference[0], 0)];
    let mut cells = Vec::new();
    for [x, y, z] in front {
        let first = stairs.partition_point(|stair| stair.0 <= x) - 1;
        let end = first + stairs[first..].partition_point(|stair| stair.1 > y);
        if end > first {
            let taken =
                stairs[first..=end].windows(2).map(|pair| [(pair[0].0.max(x), pair[1].0), (y, pair[0].1), (0, z)]);
            cells.extend(taken.filter(|_| objectives == 3));
            let kept = usize::from(stairs[first].0 < x);
            stairs.splice(first + kept..end, [(x, y)]);
        }
    }
    cells.extend(stairs.windows(2).map(|pair| [(pair[0].0, pair[1].0), (0, pair[0].1), (0, reference[2])]));
    cells
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::testing::random;

    #[test]
    fn each_free_place_lies_in_exactly_one_box() {
        let mut random = random(1);
        for objectives in [1, 2, 3].repeat(30) {
            let level = |at: usize, level: usize| if at < objectives { level } else { 1 };
            let front: Vec<[usize; 3]> =
                (0..9).map(|_| [0, 1, 2].map(|at| level(at, random.random_range(1..10)))).collect();
            let reference = [0, 1, 2].map(|at| level(at, 8));
            let cells = undominated(front.clone(), reference, objectives);
            for place in
                (0..512).map(|n| [n % 8, n / 8 % 8, n / 64]).filter(|place| (0..3).all(|at| place[at] < reference[at]))
            {
                let is_free = !front.iter().any(|point| (0..objectives).all(|at| point[at] <= place[at]));
                let holding =
                    cells.iter().filter(|cell| (0..3).all(|at| (cell[at].0..cell[at].1).contains(&place[at])));
                assert_eq!(holding.count(), usize::from(is_free));
            }
        }
    }
}
