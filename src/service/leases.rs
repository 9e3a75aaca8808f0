//! Renewing, showing and expiring leases.

use std::{collections::BTreeMap, sync::Arc};

use super::{Error, Service, change::record, now};
use crate::{
    limits::{self, check_count},
    study::{Change, State, Study, Timestamp, TrialId},
};

impl Service {
    /// Restarts the trials' leases, and returns those that are closed. Only a revival is logged.
    pub async fn renew(self: &Arc<Self>, study: &str, trials: Vec<TrialId>) -> Result<Vec<TrialId>, Error> {
        check_count("trials", trials.len(), limits::RESULTS_PER_BATCH)?;
        self.in_order(study, async move |service, live| {
            let (before, lock) = live.lock(&service.store).await?;
            let (mut expired, mut closed) = (Vec::new(), Vec::new());
            for (index, id) in trials.iter().enumerate() {
                match before.study.trial(*id).map_err(|refusal| refusal.within(format!("trials[{index}]")))?.state {
                    State::Pending => {}
                    State::Expired => expired.push(*id),
                    State::Completed | State::Infeasible | State::Abandoned => closed.push(*id),
                }
            }
            let (event, after, _) = record(&before.study, &|_| Ok(Change::Revived(expired.clone())), None)?;
            service.commit(&live, (before, lock), event.as_slice(), after, &trials).await?;
            Ok(closed)
        })
        .await
    }

    /// When the leases of these trials run out. The store is asked only if one of them has a lease running.
    pub async fn expiries(
        &self,
        study: &Study,
        trials: impl Iterator<Item = TrialId>,
    ) -> Result<BTreeMap<TrialId, Timestamp>, Error> {
        let is_leased =
            |id: &TrialId| study.trial(*id).is_ok_and(|trial| trial.state == State::Pending && trial.lease.is_some());
        let leased: Vec<TrialId> = trials.filter(is_leased).collect();
        let Some((first, last)) = leased.iter().min().zip(leased.iter().max()) else { return Ok(BTreeMap::new()) };
        Ok(self.store.expiries(&study.spec.name, *first..=*last).await?)
    }

    /// Expires the overdue leases of every study. One that fails does not hold up the others.
    pub(super) async fn expire_overdue(&self) -> Result<(), Error> {
        let mut outcome = Ok(());
        for name in self.store.overdue().await? {
            let live = self.registry.hold(&name);
            let _writing = live.writing.lock().await;
            let expired = self.store.expire(&name, now()).await;
            self.doubt(&live);
            match expired {
                Ok(0) => {}
                Ok(trials) => tracing::info!(study = name, trials, "leases ran out"),
                Err(error) => outcome = Err(error.into()),
            }
        }
        outcome
    }
}
