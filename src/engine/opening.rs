//! Space filling: the opening of a study, and the last resort when no rule can choose.

use ndarray::aview1;

use super::{gate::Gate, genetic::Breeder};
use crate::{
    space::{Design, Metric, Point, Space},
    study::Study,
};

/// After this many design points in a row were taken, the space is as good as full.
const PATIENCE: usize = 1000;
/// Once a whole opening has failed, each point is the one of this many that lies farthest from the failures.
const CHOICES: usize = 16;
const AVOIDED: usize = 1000;
const FAR_AHEAD: usize = 1 << 16;

/// How many more trials the opening needs. Imported results count towards it.
pub fn remaining(study: &Study) -> usize {
    let counts = study.counts();
    size(study).saturating_sub((counts.pending + counts.completed + counts.infeasible) as usize)
}

fn size(study: &Study) -> usize {
    let dimensions = study.space().dimensions();
    let default = match Breeder::of(&study.spec) {
        Some(_) => 5 * dimensions,
        None => (dimensions + 2).clamp(5, 10),
    };
    study.spec.initial_trials.map_or(default, |size| size as usize)
}

/// The design's next new points: `count` of them, unless the space runs out.
pub fn fill(study: &Study, space: &Space, gate: &mut Gate, count: usize) -> Vec<Point> {
    let design = if study.spec.genetic.is_some() { Design::LatinHypercube(size(study)) } else { Design::Sobol };
    let has_only_failed = study.counts().completed == 0 && study.failures().len() >= size(study).max(1);
    let (choices, metric) = (if has_only_failed { CHOICES } else { 1 }, Metric::new(vec![1.0; space.dimensions()]));
    let mut points = Vec::new();
    // Where the design skips many repeats, its count of trials falls behind. A stretch far ahead is then still fresh.
    for first in [study.designed(), (study.trial_count() + 1) * FAR_AHEAD] {
        let mut sequence = design.points(space, study.seed, first);
        while points.len() < count {
            let new = sequence.by_ref().take(PATIENCE).flatten().filter(|row| gate.is_new(aview1(row)));
            let failures = gate.occupied(if has_only_failed { AVOIDED } else { 0 });
            let gaps = new.take(choices).map(|row| (metric.nearest(aview1(&row), failures.view()), row));
            let Some((_, next)) = gaps.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            points.push(gate.take(aview1(&next)));
        }
    }
    if points.len() < count {
        for row in gate.last_free_points(count).unwrap_or_default().rows() {
            points.extend((points.len() < count && gate.is_new(row)).then(|| gate.take(row)));
        }
    }
    if study.spec.repeats() {
        // Every point has had its turn, so the design goes round again.
        let again = design.points(space, study.seed, study.designed()).take(PATIENCE + count).flatten();
        let again: Vec<_> = again.filter(|row| gate.is_open(aview1(row))).take(count - points.len()).collect();
        points.extend(again.iter().map(|row| gate.take(aview1(row))));
    }
    points
}
