//! All that follows from a study's trials, kept in step with each change to one.

use imbl::{HashMap, OrdMap, Vector, hashmap::Entry};

use super::{
    checked::CheckedSpec,
    trial::{Origin, State, Trial, TrialId},
};
use crate::space::Point;

#[derive(Debug, Clone, Default)]
pub struct Index {
    pub counts: Counts,
    /// Asked trials that hold a place in the budget.
    pub spent: usize,
    /// Trials that the opening design chose.
    pub designed: usize,
    pub pending: OrdMap<TrialId, Point>,
    pub failures: OrdMap<TrialId, Point>,
    /// The points that pending trials hold, those that are used up for good, and those of them that failed.
    pub held: Bag,
    pub settled: Bag,
    pub failed: Bag,
    /// Each measure's results, in the order in which they were told. A last series has -1 for each trial
    /// that failed, and 1 for each other completed one.
    pub series: Vec<Vector<Observation>>,
}

/// One metric's value at one trial.
#[derive(Debug, Clone, PartialEq)]
pub struct Observation {
    pub trial: TrialId,
    pub point: Point,
    pub value: f64,
    /// Its standard error, where that was told.
    pub error: Option<f64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts {
    pub pending: u32,
    pub completed: u32,
    pub infeasible: u32,
    pub abandoned: u32,
    pub expired: u32,
    pub candidates: u32,
}

/// Points, each with the number of trials at it.
pub type Bag = HashMap<Point, u32>;

impl Index {
    pub fn new(spec: &CheckedSpec) -> Self {
        Self { series: vec![Vector::new(); spec.measures.len() + 1], ..Self::default() }
    }

    /// Returns the series in which an earlier result was changed or removed.
    pub fn replace(&mut self, spec: &CheckedSpec, old: Option<&Trial>, new: &Trial) -> Vec<usize> {
        old.into_iter().for_each(|old| self.tally(spec, old, -1));
        self.tally(spec, new, 1);
        let mut rewritten = Vec::new();
        for (position, series) in self.series.iter_mut().enumerate() {
            let (before, after) = (old.and_then(|old| observe(spec, position, old)), observe(spec, position, new));
            if before == after {
                continue;
            }
            let place = before.and_then(|_| place_of(new.id, series));
            match (place, after) {
                (Some(place), Some(after)) => drop(series.set(place, after)),
                (Some(place), None) => drop(series.remove(place)),
                (None, after) => series.extend(after),
            }
            rewritten.extend(place.map(|_| position));
        }
        rewritten
    }

    /// Counts a trial in, with a `change` of 1, or out, with -1.
    fn tally(&mut self, spec: &CheckedSpec, trial: &Trial, change: i32) {
        let count = self.counts.of(trial.state);
        *count = count.wrapping_add_signed(change);
        let shift = |total: usize, applies: bool| total.wrapping_add_signed(isize::from(applies) * change as isize);
        let is_live = !matches!(trial.state, State::Abandoned | State::Expired);
        self.spent = shift(self.spent, trial.was_asked() && is_live);
        self.designed = shift(self.designed, trial.origin == Origin::Initial);

        // The suggestion is used up too: asking for it again would only be run otherwise again.
        let used =
            || [&trial.point].into_iter().chain(&trial.suggested).filter_map(|point| spec.space.as_suggested(point));
        let list = |points: &mut OrdMap<TrialId, Point>| {
            if change > 0 { points.insert(trial.id, trial.point.clone()) } else { points.remove(&trial.id) }
        };
        match trial.state {
            State::Pending => {
                list(&mut self.pending);
                used().for_each(|point| count_in(&mut self.held, point, change));
            }
            State::Completed | State::Infeasible => used().for_each(|point| count_in(&mut self.settled, point, change)),
            State::Abandoned | State::Expired => {}
        }
        if trial.has_failed(spec) {
            list(&mut self.failures);
            used().for_each(|point| count_in(&mut self.failed, point, change));
        }
    }
}

/// Trials are mostly told in order, so it searches outwards from where that would put this one.
fn place_of(trial: TrialId, series: &Vector<Observation>) -> Option<usize> {
    let (first, last) = (series.front()?.trial, series.back()?.trial);
    let share = f64::from(trial.saturating_sub(first)) / f64::from(last.saturating_sub(first).max(1));
    let guess = (share.min(1.0) * (series.len() - 1) as f64) as usize;
    let mut outwards = (0..series.len()).flat_map(|gap| [guess + gap, guess.wrapping_sub(gap + 1)]);
    outwards.find(|place| series.get(*place).is_some_and(|result| result.trial == trial))
}

fn observe(spec: &CheckedSpec, series: usize, trial: &Trial) -> Option<Observation> {
    let (value, error) = match (spec.measures.get(series), trial.state) {
        (Some(measure), _) => (trial.result(&measure.name)?, trial.errors.get(&measure.name).copied()),
        (None, _) if trial.has_failed(spec) => (-1.0, None),
        (None, State::Completed) => (1.0, None),
        (None, _) => return None,
    };
    Some(Observation { trial: trial.id, point: trial.point.clone(), value, error })
}

fn count_in(bag: &mut Bag, point: Point, change: i32) {
    match bag.entry(point) {
        Entry::Occupied(entry) if *entry.get() == 1 && change < 0 => drop(entry.remove()),
        entry => {
            let count = entry.or_insert(0);
            *count = count.wrapping_add_signed(change);
        }
    }
}

impl Counts {
    fn of(&mut self, state: State) -> &mut u32 {
        match state {
            State::Pending => &mut self.pending,
            State::Completed => &mut self.completed,
            State::Infeasible => &mut self.infeasible,
            State::Abandoned => &mut self.abandoned,
            State::Expired => &mut self.expired,
        }
    }
}
