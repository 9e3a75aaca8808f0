//! The search of a pool that is too large to score whole: a sample, and the members around good places.

use ndarray::{Array2, ArrayView1, Axis};

use super::{Admits, Search, Surface, Walker};
use crate::{random::Random, rank::ranking};

/// Nothing between the members can be climbed to, so this many times more of them are sampled.
const SAMPLED: usize = 3;
const NEIGHBOURS: usize = 96;
/// Each leader costs a pass over the pool.
const MOST_LEADERS: usize = 3;

impl Search<'_> {
    pub(super) fn pool_candidates(&self, count: usize, random: &mut Random) -> Array2<f64> {
        let mut candidates = self.region.uniform(SAMPLED * count, random);
        for leader in self.leaders.rows().into_iter().take(MOST_LEADERS) {
            let near = self.region.members_near(leader, &self.metric(), NEIGHBOURS);
            candidates.append(Axis(0), near.view()).expect("all points have the same parameters");
        }
        candidates
    }

    /// Climbs as if there were no pool, then takes the best of the members around the summit.
    pub(super) fn move_in_pool(&self, surface: &dyn Surface, walkers: &mut [Walker], admits: Admits) {
        let summits = self.follow_gradient(surface, walkers, |axis| !axis.is_categorical());
        for (walker, (summit, _)) in walkers.iter_mut().zip(summits) {
            self.hop(surface, walker, summit.view(), admits);
        }
    }

    fn hop(&self, surface: &dyn Surface, walker: &mut Walker, around: ArrayView1<f64>, admits: Admits) {
        let members = self.region.members_near(around, &self.metric(), NEIGHBOURS);
        let heights = surface.heights(&vec![walker.sheet; members.nrows()], members.view());
        let mut higher = ranking(heights.view()).into_iter().take_while(|row| heights[*row] > walker.height);
        if let Some(best) = higher.find(|row| admits(members.row(*row))) {
            (walker.point, walker.height) = (members.row(best).to_owned(), heights[best]);
        }
    }
}
