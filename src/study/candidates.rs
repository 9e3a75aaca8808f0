//! The pool: the points that AddCandidates gave.

use imbl::{HashSet, Vector};

use super::{
    Refusal,
    archive::{Inconsistent, Study},
    event::Change,
    footprint,
    warning::Warning,
};
use crate::{
    invalid::require,
    limits::{self, check_count},
    space::{Point, Value, Written},
    words::listed,
};

#[derive(Debug, Clone, Default)]
pub struct Pool {
    /// In the order in which they were added.
    points: Vector<Point>,
    members: HashSet<Point>,
}

impl Extend<Point> for Pool {
    fn extend<I: IntoIterator<Item = Point>>(&mut self, points: I) {
        self.points.extend(points.into_iter().filter(|point| self.members.insert(point.clone()).is_none()));
    }
}

impl Study {
    pub fn candidates(&self) -> &Vector<Point> {
        &self.pool.points
    }

    pub fn is_candidate(&self, point: &Point) -> bool {
        self.pool.members.contains(point)
    }

    /// The change that adds those of the points that are new.
    pub fn judge_candidates(&self, points: &[Written]) -> Result<Change, Refusal> {
        check_count("points", points.len(), limits::POOL)?;
        if !self.spec.pool {
            return Err(Refusal::NoPool);
        }
        let (mut new, mut seen) = (Vec::new(), std::collections::HashSet::new());
        for (index, written) in points.iter().enumerate() {
            let point = self.space().read(written, None).map_err(|error| error.within(format!("points[{index}]")))?;
            let point = self.space().as_suggested(&point).unwrap_or(point);
            if !self.is_candidate(&point) && seen.insert(point.clone()) {
                new.push(self.space().write(&point));
            }
        }
        let total = self.candidates().len() + new.len();
        require!(total <= limits::POOL, "points", "would bring the pool to {total}; it holds at most {}", limits::POOL);
        Ok(Change::Candidates(new))
    }

    /// What the caller should know of the members from this index on.
    pub fn pool_warnings(&self, first: usize) -> Vec<Warning> {
        let added = (first..self.candidates().len()).map(|index| &self.candidates()[index]);
        let mut ruled_out = added.filter(|point| !self.space().could_suggest(point));
        let Some(example) = ruled_out.next() else { return Vec::new() };
        let values = self.space().names().iter().zip(self.space().write(example));
        let message = format!(
            "{} of the points lie outside the bounds, off the steps or against a restriction, the first at {}; they \
             are kept, and suggested only if the spec comes to allow them",
            1 + ruled_out.count(),
            listed(values.map(|(name, value)| format!("{name} = {value}")))
        );
        vec![Warning::general("never_suggested", message)]
    }

    pub(super) fn extend_pool(&mut self, points: &[Vec<Value>]) -> Result<(), Inconsistent> {
        let points: Vec<Point> = points.iter().map(|values| self.point(values)).collect::<Result<_, _>>()?;
        self.bytes += points.iter().map(footprint::of_candidate).sum::<usize>();
        self.pool.extend(points);
        Ok(())
    }
}
