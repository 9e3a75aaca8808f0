//! The rules of UpdateStudy: a new spec, with every trial carried over to it.

use std::sync::Arc;

use super::{
    Refusal,
    amend::Amendment,
    archive::{Inconsistent, Study, Version},
    candidates::Pool,
    checked::CheckedSpec,
    event::{Change, Update},
    footprint,
    index::Index,
    spec::Spec,
    trial::Trial,
    warning::{Warning, first_few},
};
use crate::{
    invalid::{Invalid, quoted, require},
    space::{Carry, Combination, Written},
};

/// A change of the spec, as a caller gives it.
#[derive(Debug, Clone, Default)]
pub struct Revision {
    pub spec: Spec,
    /// The top-level fields of `spec` to take.
    pub fields: Vec<String>,
    /// The revision that the study must still be at.
    pub expected: Option<u32>,
    pub backfill: Written,
}

impl Study {
    pub fn judge_update(&self, revision: &Revision) -> Result<Change, Refusal> {
        if let Some(expected) = revision.expected.filter(|expected| *expected != self.revision) {
            return Err(Refusal::StaleRevision { expected, now: self.revision });
        }
        let spec = self.spec.with(&revision.fields, &revision.spec)?;
        require!(spec.name == self.spec.name, "spec.name", "cannot be changed; leave it out of update_mask");
        require!(spec.seed == self.spec.seed, "spec.seed", "cannot be changed; leave it out of update_mask");
        let checked = CheckedSpec::accept(spec.clone(), Some(self.space()))?;
        let given = revision.backfill.iter().filter_map(|(name, value)| Some((name.clone(), value.clone()?)));
        let backfill: Combination = given.collect();
        if spec == **self.spec {
            self.check_repeated(&backfill)?;
        } else {
            self.clone().carry_over(Arc::new(checked), &backfill)?;
        }
        Ok(Change::Updated(Box::new(Update { spec, backfill })))
    }

    /// An update may be sent again, but not to correct its backfill, which would change nothing.
    fn check_repeated(&self, backfill: &Combination) -> Result<(), Invalid> {
        for (name, value) in backfill {
            let axis = &self.space().axes()[self.space().position(name).map_err(|error| error.within("backfill"))?];
            if let Some(first) = self.backfills.get(name).filter(|first| axis.read(first) != axis.read(value)) {
                let problem =
                    format!("was given as {first} when the parameter was added; to correct that, Amend the trials");
                return Err(Invalid::new(format!("backfill.{name}"), problem));
            }
        }
        Ok(())
    }

    /// What the caller who changed the spec should know.
    pub fn update_warnings(&self, before: &Self) -> Vec<Warning> {
        let unmeasured =
            (0..self.spec.measures.len()).filter(|at| self.results(*at).is_empty() && self.counts().completed > 0);
        let unmeasured = unmeasured.map(|at| {
            let name = quoted(&self.spec.measures[at].name);
            Warning::general("missing_metric", format!("no completed trial has {name}, so none qualifies for Best yet"))
        });
        let stale = self
            .pending()
            .iter()
            .filter(|(_, point)| !self.space().could_suggest(point) || (self.spec.pool && !self.is_candidate(point)));
        let is_dropped = |(new, old): &(&Arc<Trial>, &Arc<Trial>)| {
            !new.was_asked() && old.qualifies(&before.spec) && !self.space().contains(&new.point)
        };
        let dropped =
            Some(self.trials.iter().zip(&before.trials).filter(is_dropped).count()).filter(|count| *count > 0);
        let dropped = dropped.map(|count| {
            let what = "of the imported results now lie outside the space; they inform the model, but no longer qualify for Best";
            Warning::general("results_outside_bounds", format!("{count} {what}"))
        });
        let added = self.space().names().iter().filter(|name| before.space().position(name).is_err());
        let shadowed =
            added.filter(|name| self.trials.iter().any(|trial| trial.metrics.contains_key(*name))).map(|name| {
                let advice = "the model takes the backfill instead, so Amend their parameters where they differ";
                Warning::general(
                    "metric_named_like_parameter",
                    format!("trials have a metric {}; {advice}", quoted(name)),
                )
            });
        let advice = "is pending at a point that the spec no longer allows; Tell its result, or abandon it";
        let stale = stale.map(|(id, _)| Warning::about(*id, "outside_bounds", advice));
        first_few(unmeasured.chain(dropped).chain(shadowed).chain(stale))
    }

    pub(super) fn revise(&mut self, update: &Update) -> Result<(), Inconsistent> {
        if update.spec != **self.spec {
            let checked = CheckedSpec::new(update.spec.clone(), Some(self.space()))?;
            self.bytes += footprint::of_spec(&checked);
            self.carry_over(Arc::new(checked), &update.backfill)?;
            Arc::make_mut(&mut self.backfills).extend(update.backfill.clone());
            (self.revision, self.rewrites) = (self.revision + 1, self.rewrites + 1);
        }
        Ok(())
    }

    fn carry_over(&mut self, spec: Arc<CheckedSpec>, backfill: &Combination) -> Result<(), Invalid> {
        let old = std::mem::replace(&mut self.spec, spec.clone());
        let has_points = !self.trials.is_empty() || !self.candidates().is_empty();
        let carry = Carry::new(&old.space, &spec.space, backfill, has_points)?;
        if old.parameters != spec.parameters {
            self.move_points(&carry)?;
        }
        if old.parameters != spec.parameters || old.measures != spec.measures || old.kernel != spec.kernel {
            self.fits.clear();
            self.index = Index::new(&spec);
            self.trials.iter().for_each(|trial| drop(self.index.replace(&spec, None, trial)));
        }
        Ok(())
    }

    fn move_points(&mut self, carry: &Carry) -> Result<(), Invalid> {
        let moved = |trial: &Arc<Trial>| {
            let suggested = trial.suggested.as_ref().map(|point| carry.point(point)).transpose()?;
            Ok::<_, Invalid>(Arc::new(Trial { point: carry.point(&trial.point)?, suggested, ..Trial::clone(trial) }))
        };
        let before = self.clone();
        self.trials = before.trials.iter().map(moved).collect::<Result<_, _>>()?;
        let version = |version: &Version| match version {
            Version::Asked(id) => Ok(Version::Asked(*id)),
            // A trial's latest version shares its memory.
            Version::Whole(trial) => match (before.trial(trial.id), self.trial(trial.id)) {
                (Ok(old), Ok(new)) if Arc::ptr_eq(old, trial) => Ok(Version::Whole(new.clone())),
                _ => moved(trial).map(Version::Whole),
            },
        };
        self.history = before.history.iter().map(version).collect::<Result<_, _>>()?;
        for (id, amendments) in &before.amendments {
            let amendment = |old: &Amendment| Ok(Amendment { before: moved(&old.before)?, ..old.clone() });
            self.amendments.insert(*id, amendments.iter().map(amendment).collect::<Result<_, Invalid>>()?);
        }
        let candidates = before.candidates().iter().map(|point| carry.point(point)).collect::<Result<Vec<_>, _>>()?;
        self.pool = Pool::default();
        self.pool.extend(candidates.into_iter().map(|point| self.spec.space.as_suggested(&point).unwrap_or(point)));
        Ok(())
    }
}
