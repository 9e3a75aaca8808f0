//! What the engine proposes for an Ask, and whether that still holds when it comes to be committed.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    Engine,
    batch::Batch,
    ground::Ground,
    model::{Model, Models},
    opening, shared,
};
use crate::{
    gp::Singular,
    invalid::Invalid,
    space::{Metric, Point},
    study::{Fit, Order, Origin, Predictions, Study, Suggestion, Warning},
};

#[derive(Debug, Default)]
pub struct Proposal {
    /// Fewer than were asked for only if the space has run out.
    pub suggestions: Vec<Suggestion>,
    /// The new fits, by metric, which must be logged with the suggestions.
    pub fits: BTreeMap<String, Fit>,
    pub warnings: Vec<Warning>,
}

/// A point is stale if another server has meanwhile handed out one within this share of the ranges.
const CROWDED: f64 = 1e-3;

impl Engine {
    /// Chooses `count` points by the order's rule, or else the study's, or else the default policy.
    /// It gives up early, with fewer, once `is_wanted` says no.
    pub fn suggest(
        &self,
        study: &Study,
        order: &Order,
        count: usize,
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<Proposal, Invalid> {
        order.rule.iter().try_for_each(|rule| rule.check(&study.spec))?;
        let (tighter, shared) = (study.space().narrowing(&order.narrow, &order.fixed)?, order.shared(&study.spec)?);
        let models = if count > opening::remaining(study) { self.models(study) } else { Ok(Models::default()) };
        let (mut fault, models) = (models.as_ref().err().copied(), models.unwrap_or_default());
        if order.fixed.len() == study.space().dimensions() {
            let point = study.space().narrowed(&tighter).decode(&vec![0.0; order.fixed.len()]);
            return Ok(Proposal::new(study, &models, vec![(point, Origin::User); count], None));
        }
        let pooled = self.pooled(study);
        let whole = pooled.as_deref().unwrap_or(study.space());
        let narrowed = (!tighter.is_empty()).then(|| whole.narrowed(&tighter));
        let rule = order.rule.as_ref().or(study.spec.rule.as_ref());
        let none = Models::default();
        let mut ground_on = |space| {
            Ground::new(study, whole, space, &models).unwrap_or_else(|error| {
                fault = Some(error);
                Ground { study, space, whole, models: &none, standing: None }
            })
        };
        let free = ground_on(narrowed.as_ref().unwrap_or(whole));
        let is_shared = !shared.is_empty() && count > 1;
        let pinned = is_shared.then(|| shared::pinned(&free, &shared, rule, count, is_wanted)).flatten();
        let ground = pinned.as_ref().map_or(free.clone(), &mut ground_on);
        let possible = if is_shared && pinned.is_none() { 0 } else { count };
        let Batch { chosen, fault: later, .. } = Batch::of(&ground, rule, possible, is_wanted);
        let mut proposal = Proposal::new(study, &models, chosen, fault.or(later));
        if proposal.suggestions.len() < count && (is_shared || narrowed.is_some()) {
            let message = "fixed, narrow or shared leaves too few points; the rest of the space may have more";
            proposal.warnings.push(Warning::general("narrowed_space_exhausted", message));
        }
        Ok(proposal)
    }
}

impl Proposal {
    fn new(study: &Study, models: &Models, chosen: Vec<(Point, Origin)>, fault: Option<Singular>) -> Self {
        let (spec, space) = (&study.spec, study.space());
        let new_fit = |model: &Arc<Model>| {
            let fit = model.fit().filter(|fit| study.fit(model.measure).is_none_or(|logged| **logged != *fit))?;
            Some((spec.measures[model.measure].name.clone(), fit))
        };
        let predictions = models.predictions(spec, space.encode(chosen.iter().map(|(point, _)| point)).view());
        let suggest = |((point, origin), predicted): ((Point, Origin), Predictions)| Suggestion {
            values: space.write(&point),
            predicted: if origin == Origin::Initial { Vec::new() } else { predicted },
            origin,
        };
        let fallback =
            |error| Warning::general("model_fallback", format!("{error}, so space filling chose instead of the model"));
        let is_unfilled = spec.pool && study.candidates().is_empty() && chosen.is_empty();
        let unfilled = is_unfilled
            .then(|| Warning::general("empty_pool", "the pool has no points yet; give some to AddCandidates"));
        Self {
            suggestions: chosen.into_iter().zip(predictions).map(suggest).collect(),
            fits: models.each.iter().filter_map(new_fit).collect(),
            warnings: fault.map(fallback).into_iter().chain(unfilled).collect(),
        }
    }

    /// Whether a proposal that was made for `snapshot` may be committed to the study as it now stands.
    pub fn holds(&self, snapshot: &Study, latest: &Study) -> bool {
        if latest.rewrites() != snapshot.rewrites() || latest.budget_left() < self.suggestions.len() {
            return false;
        }
        if self.suggestions.is_empty() {
            // Told that nothing is left, a worker stops for good, so that answer must not be stale.
            let room = |study: &Study| (study.counts().abandoned, study.counts().expired, study.counts().candidates);
            return room(latest) == room(snapshot);
        }
        let space = latest.space();
        let rivals = space.encode(latest.pending().range(snapshot.next_trial()..).map(|(_, point)| point));
        let metric = Metric::new(vec![CROWDED; space.dimensions()]);
        let is_stale = |point: Point| {
            (latest.is_taken(&point) && !snapshot.is_taken(&point))
                || latest.bars(&point)
                || (!rivals.is_empty() && metric.any_within(1.0, space.encode([&point]).row(0), rivals.view()))
        };
        let mut chosen = self.suggestions.iter().filter(|suggestion| suggestion.origin != Origin::User);
        !chosen.any(|suggestion| space.read_in_order(&suggestion.values).is_none_or(is_stale))
    }
}
