//! Pairs rows of past data with the trials that they already are. A trial takes one row, so replicates all count.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

use prost::Message;
use prost_types::value::Kind;
use sha2::{Digest, Sha256};

use super::{
    IMPORTED,
    same::{ROUNDING, conflict},
};
use crate::api::v1::{Trial, trial::State};

#[derive(Clone, Copy)]
pub enum Match<'a> {
    /// The row is as the trial is, or as it was when it was imported.
    Recorded(&'a Trial),
    /// The two agree in every cell that both have.
    Agrees(&'a Trial),
    /// So do the row and the trial as it was before an amendment.
    Agreed { before: &'a Trial, now: &'a Trial },
    /// They share only their point.
    Differs(&'a Trial),
}

impl<'a> Match<'a> {
    pub fn trial(self) -> &'a Trial {
        let (Self::Recorded(trial) | Self::Agrees(trial) | Self::Agreed { now: trial, .. } | Self::Differs(trial)) =
            self;
        trial
    }
}

/// The value of the [`IMPORTED`] label.
pub fn stamp(file: &str, row: &Trial) -> String {
    format!("{file} {}", fingerprint(row))
}

/// The name of the file that a trial was imported from.
pub fn source(trial: &Trial) -> Option<&str> {
    Some(trial.labels.get(IMPORTED)?.rsplit_once(' ')?.0)
}

fn stamped_fingerprint(trial: &Trial) -> Option<String> {
    Some(trial.labels.get(IMPORTED)?.rsplit_once(' ')?.1.into())
}

/// Stored trials hold these, so the recipe must stay as it is.
fn fingerprint(trial: &Trial) -> String {
    let Trial { parameters, metrics, errors, mut labels, note, state, .. } = trial.clone();
    labels.remove(IMPORTED);
    let state = state.max(State::Completed.into());
    let told = Trial { parameters, metrics, errors, labels, note, state, ..Trial::default() };
    let hash = Sha256::digest(told.encode_to_vec());
    format!("{:016x}", hash.iter().take(8).fold(0, |number, byte| number << 8 | u64::from(*byte)))
}

/// Takes the trials that it pairs out of `free`. The surest pairs come first, so that no row takes another's trial.
/// `earlier` are the outcomes that amendments replaced.
pub fn recognise<'a>(rows: &[&Trial], free: &mut Vec<&'a Trial>, earlier: &'a [Trial]) -> Vec<Option<Match<'a>>> {
    let mut matches = vec![None; rows.len()];
    let prints: Vec<String> = rows.iter().map(|row| fingerprint(row)).collect();
    let current: fn(&Trial) -> Option<String> = |trial| Some(fingerprint(trial));
    let untouched = |trial: &Trial| stamped_fingerprint(trial).filter(|first| *first == fingerprint(trial));
    for print_of in [untouched, current, stamped_fingerprint] {
        let mut waiting: HashMap<&String, Vec<&mut Option<Match>>> = HashMap::new();
        for (print, found) in prints.iter().zip(&mut matches).rev().filter(|(_, found)| found.is_none()) {
            waiting.entry(print).or_default().push(found);
        }
        free.retain(|trial| {
            let row = print_of(trial).and_then(|print| waiting.get_mut(&print)?.pop());
            row.map(|found| *found = Some(Match::Recorded(trial))).is_none()
        });
    }
    let amended: HashMap<u32, &Trial> = free.iter().filter(|now| now.amended).map(|now| (now.id, *now)).collect();
    let mut versions: Vec<&Trial> = earlier.iter().filter(|before| amended.contains_key(&before.id)).collect();
    pair(rows, &mut matches, &mut versions, outcome_keys, |row, before| {
        conflict(row, before).is_none().then(|| Match::Agreed { before, now: amended[&before.id] })
    });
    let taken: HashSet<u32> = matches.iter().flatten().map(|found| found.trial().id).collect();
    free.retain(|trial| !taken.contains(&trial.id));
    let agreement = |row: &Trial, trial| conflict(row, trial).is_none().then_some(Match::Agrees(trial));
    pair(rows, &mut matches, free, outcome_keys, agreement);
    matches
}

/// Pairs the rows that are left with trials at their points.
pub fn at_same_points<'a>(rows: &[&Trial], matches: &mut [Option<Match<'a>>], free: &mut Vec<&'a Trial>) {
    let difference = |row: &Trial, trial| {
        let place = Trial { parameters: row.parameters.clone(), ..Trial::default() };
        conflict(&place, trial).is_none().then_some(Match::Differs(trial))
    };
    pair(rows, matches, free, |trial| vec![point_key(trial)], difference);
}

/// Offers each unmatched row the free trials that have a key near one of its own.
fn pair<'a>(
    rows: &[&Trial],
    matches: &mut [Option<Match<'a>>],
    free: &mut Vec<&'a Trial>,
    keys: fn(&Trial) -> Vec<i64>,
    judge: impl Fn(&Trial, &'a Trial) -> Option<Match<'a>>,
) {
    let entries = |at: usize| keys(free[at]).into_iter().map(move |key| (key, at));
    let mut index: BTreeSet<(i64, usize)> = (0..free.len()).flat_map(entries).collect();
    let mut taken = HashSet::new();
    for (row, found) in rows.iter().zip(matches).filter(|(_, found)| found.is_none()) {
        let reach = 4 * (1 + row.parameters.as_ref().map_or(0, |point| point.fields.len() as i64));
        let mut near = keys(row).into_iter().flat_map(|key| index.range((key - reach, 0)..=(key + reach, usize::MAX)));
        let verdict = |at: usize| judge(row, free[at]).filter(|_| !taken.contains(&free[at].id));
        if let Some((at, verdict)) = near.find_map(|(_, at)| Some((*at, verdict(*at)?))) {
            entries(at).for_each(|entry| _ = index.remove(&entry));
            taken.insert(free[at].id);
            *found = Some(verdict);
        }
    }
    free.retain(|trial| !taken.contains(&trial.id));
}

/// A key for each metric at the trial's point, since a row must share one. A failure needs none.
fn outcome_keys(trial: &Trial) -> Vec<i64> {
    let point = point_key(trial);
    let metrics = trial.metrics.iter().map(|(name, value)| point + text_key(name) + number_key(name, *value));
    let has_failed = matches!(trial.state(), State::Infeasible | State::Abandoned);
    metrics.chain(has_failed.then_some(point)).collect()
}

/// A hash that a spreadsheet's rounding of one value moves by 3 at most.
fn point_key(trial: &Trial) -> i64 {
    let values = trial.parameters.iter().flat_map(|point| &point.fields);
    let key = |(name, value): (&String, &prost_types::Value)| match &value.kind {
        Some(Kind::NumberValue(number)) => number_key(name, *number),
        Some(Kind::StringValue(option)) => text_key(&format!("{name}={option}")),
        _ => 0,
    };
    values.map(key).sum()
}

/// The weight, from 1 to 2, keeps (1, 2) apart from (2, 1).
fn number_key(name: &str, number: f64) -> i64 {
    let weight = 1.0 + text_key(name) as f64 / f64::from(u32::MAX);
    if number.is_normal() { (weight * number.abs().ln() / ROUNDING) as i64 } else { 0 }
}

fn text_key(text: &str) -> i64 {
    (BuildHasherDefault::<DefaultHasher>::new().hash_one(text) >> 32) as i64
}
