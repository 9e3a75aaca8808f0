//! The model of where experiments are infeasible. It depends on the outcomes alone, so nothing of it is logged.

use std::sync::Arc;

use ndarray::{Array1, Array2};

use super::subset::scattered;
use crate::{
    gp::{Classifier, Frame, Gp, Hyperparameters, Singular},
    space::Region,
    study::Study,
};

#[derive(Debug)]
pub struct Failures {
    pub gp: Gp,
    /// Whether failures clearly have places of their own, instead of striking at random.
    pub is_patterned: bool,
    outcomes: usize,
    hyperparameters: Hyperparameters,
}

/// A long study's model holds this many each of the latest outcomes, the latest failures and an even sample.
const SHARE: usize = 80;
/// The log odds at which a pattern is clear.
const CLEAR: f64 = 3.0;

impl Failures {
    /// `None` until a trial has failed. `cached` only saves time.
    pub fn current(study: &Study, cached: Option<Arc<Self>>) -> Result<Option<Arc<Self>>, Singular> {
        let outcomes = study.outcomes().len();
        if study.failures().is_empty() || cached.as_ref().is_some_and(|cached| cached.outcomes == outcomes) {
            return Ok(cached.filter(|_| !study.failures().is_empty()));
        }
        let frame = Arc::new(Frame::new(&Region::whole(study.space())));
        let hyperparameters = match cached.filter(|cached| fitted(cached.outcomes) == fitted(outcomes)) {
            Some(cached) => cached.hyperparameters.clone(),
            None => match evidence(study, fitted(outcomes)) {
                (_, signs) if signs.iter().all(|sign| *sign > 0.0) => Hyperparameters::typical(&frame),
                (points, signs) => Classifier::new(&frame, points.view(), &signs).fit(),
            },
        };
        let (points, signs) = evidence(study, outcomes);
        let (gp, log_odds) = Classifier::new(&frame, points.view(), &signs).posterior(&hyperparameters)?;
        Ok(Some(Arc::new(Self { gp, is_patterned: log_odds > CLEAR, outcomes, hyperparameters })))
    }
}

/// How many outcomes the hyperparameters are fitted to: the count cut to its first four bits, so that a
/// fit is due each time that it has grown by about a tenth.
fn fitted(outcomes: usize) -> usize {
    let dropped = outcomes.ilog2().saturating_sub(3);
    outcomes >> dropped << dropped
}

/// The points and signs that stand for the first `count` outcomes.
fn evidence(study: &Study, count: usize) -> (Array2<f64>, Array1<f64>) {
    let outcomes = study.outcomes();
    let mut chosen: Vec<usize> = (count.saturating_sub(if count > 3 * SHARE { SHARE } else { count })..count).collect();
    if chosen.len() < count {
        let latest_first =
            outcomes.iter().enumerate().rev().filter(|(index, outcome)| *index < count && outcome.value < 0.0);
        chosen.extend(latest_first.map(|(index, _)| index).take(SHARE).chain(scattered(count).take(SHARE)));
        chosen.sort_unstable();
        chosen.dedup();
    }
    let points = study.space().encode(chosen.iter().map(|index| &outcomes[*index].point));
    (points, chosen.iter().map(|index| outcomes[*index].value).collect())
}
