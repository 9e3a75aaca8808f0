//! The calls that change a study, apart from Ask and Renew. Each is judged on the study as it stands, and committed.

use std::sync::Arc;

use tokio::task::block_in_place;

use super::{Error, Service, live::Snapshot, now};
use crate::{
    invalid::Invalid,
    space::Written,
    study::{
        Amend, Answer, Change, CheckedSpec, Creation, Event, Receipt, Refusal, RequestKey, Revision, Spec, Study, Told,
        Warning,
    },
};

impl Service {
    pub async fn create(self: &Arc<Self>, spec: Spec) -> Result<Arc<Study>, Error> {
        block_in_place(|| CheckedSpec::accept(spec.clone(), None))?;
        self.in_order(&spec.name.clone(), async move |service, live| {
            loop {
                match live.read(&service.store).await {
                    Ok(Snapshot { study, .. }) => {
                        let differs = |field| Err(Error::SpecDiffers { study: spec.name.clone(), field });
                        return study.difference(&spec).map_or(Ok(study), differs);
                    }
                    Err(Error::NoSuchStudy(_)) => {}
                    Err(error) => return Err(error),
                }
                let seed = spec.seed.unwrap_or_else(rand::random);
                let mut creation = Creation { at: now(), spec: spec.clone(), seed, first_trial: 1 };
                if let Some(mark) = service.store.create(&mut creation).await? {
                    let study = Arc::new(block_in_place(|| Study::new(creation))?);
                    return Ok(live.publish(Snapshot { mark, study, engine: Arc::default() }).study);
                }
            }
        })
        .await
    }

    pub async fn delete(self: &Arc<Self>, study: &str) -> Result<(), Error> {
        self.in_order(study, async |service, live| {
            let existed = service.store.delete(&live.name).await;
            live.forget();
            service.bells.ring(&live.name, None);
            if existed? { Ok(()) } else { Err(Error::NoSuchStudy(live.name.clone())) }
        })
        .await
    }

    pub async fn tell(self: &Arc<Self>, study: &str, told: Told, request: Option<RequestKey>) -> Result<Answer, Error> {
        let is_slow = matches!(told, Told::Batch(_));
        let judge = move |study: &Study| match &told {
            Told::One(report) => {
                study.judge(std::slice::from_ref(report)).map(Change::Told).map_err(|(_, refusal)| refusal)
            }
            Told::Batch(reports) => {
                study.judge(reports).map(Change::Told).map_err(|(at, refusal)| refusal.within(format!("results[{at}]")))
            }
        };
        self.change(study, request, is_slow, judge, |_, after, receipt| after.warnings(&receipt.trials)).await
    }

    pub async fn amend(
        self: &Arc<Self>,
        study: &str,
        amend: Amend,
        request: Option<RequestKey>,
    ) -> Result<Answer, Error> {
        let judge = move |study: &Study| study.judge_amend(&amend);
        self.change(study, request, false, judge, |_, after, receipt| after.warnings(&receipt.trials)).await
    }

    /// `check` has the last word on the whole new spec.
    pub async fn update(
        self: &Arc<Self>,
        study: &str,
        revision: Revision,
        request: Option<RequestKey>,
        check: fn(&Spec) -> Result<(), Invalid>,
    ) -> Result<Answer, Error> {
        let judge = move |study: &Study| {
            check(&study.spec.with(&revision.fields, &revision.spec)?)?;
            study.judge_update(&revision)
        };
        self.change(study, request, true, judge, |before, after, _| after.update_warnings(before)).await
    }

    pub async fn add_candidates(self: &Arc<Self>, study: &str, points: Vec<Written>) -> Result<Answer, Error> {
        let judge = move |study: &Study| study.judge_candidates(&points);
        self.change(study, None, true, judge, |before, after, _| after.pool_warnings(before.candidates().len())).await
    }

    /// Commits what `judge` makes of the study, unless the call is a repeat or changes nothing.
    async fn change(
        self: &Arc<Self>,
        study: &str,
        request: Option<RequestKey>,
        is_slow: bool,
        judge: impl Fn(&Study) -> Result<Change, Refusal> + Send + Sync + 'static,
        warn: fn(&Study, &Study, &Receipt) -> Vec<Warning>,
    ) -> Result<Answer, Error> {
        self.in_order(study, async move |service, live| {
            let (before, lock) = live.lock(&service.store).await?;
            let decide = || {
                let (event, after, receipt) = record(&before.study, &judge, request)?;
                Ok::<_, Error>((warn(&before.study, &after, &receipt), event, after, receipt))
            };
            let (warnings, event, after, receipt) = if is_slow { block_in_place(decide) } else { decide() }?;
            let study = service.commit(&live, (before, lock), event.as_slice(), after, &receipt.trials).await?;
            Ok(Answer { study, receipt, warnings })
        })
        .await
    }
}

/// The event that a call adds, if any, and the study after it.
pub(super) fn record(
    study: &Study,
    judge: &impl Fn(&Study) -> Result<Change, Refusal>,
    request: Option<RequestKey>,
) -> Result<(Option<Event>, Study, Receipt), Error> {
    let mut after = study.clone();
    if let Some(receipt) = study.receipt(request.as_ref())? {
        return Ok((None, after, receipt));
    }
    let event = Event { at: now(), change: judge(study)?, request };
    let receipt = after.apply(&event)?;
    let is_news = event.request.is_some() || after.has_changed_since(study);
    Ok((is_news.then_some(event), after, receipt))
}
