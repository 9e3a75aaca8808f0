//! Live studies: the order of changes, the compute pool and the memory budget.

mod ask;
mod compute;
mod error;
mod live;
mod registry;

use std::{
    sync::Arc,
    time::{SystemTime, UNIX_EPOCH},
};

use tracing::Instrument;

pub use self::{ask::Ask, error::Error};
use self::{
    compute::Compute,
    live::Snapshot,
    registry::{Held, Registry},
};
use crate::{
    engine::{Best, Diagnosis, Forecast},
    invalid::Invalid,
    limits::{self, check_count},
    space::{Point, Written},
    store::Store,
    study::{
        Amend, Change, CheckedSpec, Creation, Event, Receipt, Refusal, Report, RequestKey, Revision, Rule, Spec, Study,
        Summary, Timestamp, Warning, check_study_name,
    },
};

pub struct Service {
    store: Store,
    registry: Arc<Registry>,
    compute: Compute,
}

/// The answer to a change, with the study as it stood afterwards.
pub struct Answer {
    pub study: Arc<Study>,
    pub receipt: Receipt,
    pub warnings: Vec<Warning>,
}

/// The results of one Tell or TellBatch.
pub enum Told {
    One(Report),
    Batch(Vec<Report>),
}

impl Service {
    pub fn new(store: Store, cores: usize, memory_budget: usize) -> Arc<Self> {
        Arc::new(Self { store, registry: Registry::new(memory_budget), compute: Compute::new(cores) })
    }

    pub async fn create(self: &Arc<Self>, spec: Spec) -> Result<Arc<Study>, Error> {
        tokio::task::block_in_place(|| CheckedSpec::accept(spec.clone(), None))?;
        let (service, live) = (self.clone(), self.hold(&spec.name)?);
        uncancellable(async move {
            let writer = live.write(&service.store).await;
            match writer.read().await {
                Ok(Snapshot { study, .. }) => match study.difference(&spec) {
                    Some(field) => Err(Error::SpecDiffers { study: spec.name, field }),
                    None => Ok(study),
                },
                Err(Error::NoSuchStudy(name)) => {
                    let (seed, first_trial) =
                        (spec.seed.unwrap_or_else(rand::random), service.store.first_trial(&name).await?);
                    Ok(writer.create(Creation { at: now(), spec, seed, first_trial }).await?.study)
                }
                Err(error) => Err(error),
            }
        })
        .await
    }

    pub async fn delete(self: &Arc<Self>, study: &str) -> Result<(), Error> {
        let (service, live) = (self.clone(), self.hold(study)?);
        uncancellable(async move { live.write(&service.store).await.delete().await }).await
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

    pub async fn update(
        self: &Arc<Self>,
        study: &str,
        revision: Revision,
        request: Option<RequestKey>,
    ) -> Result<Answer, Error> {
        let judge = move |study: &Study| study.judge_update(&revision);
        self.change(study, request, true, judge, |_, after, _| after.update_warnings()).await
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
        judge: impl Fn(&Study) -> Result<Change, Refusal> + Send + 'static,
        warn: fn(&Study, &Study, &Receipt) -> Vec<Warning>,
    ) -> Result<Answer, Error> {
        let (service, live) = (self.clone(), self.hold(study)?);
        uncancellable(async move {
            let writer = live.write(&service.store).await;
            let before = writer.read().await?;
            let decide = || {
                let (event, after, receipt) = record(&before.study, &judge, request)?;
                Ok::<_, Error>((warn(&before.study, &after, &receipt), event, after, receipt))
            };
            let (warnings, event, after, receipt) =
                if is_slow { tokio::task::block_in_place(decide) } else { decide() }?;
            let study = writer.commit(before, event.as_slice(), after).await?.study;
            Ok(Answer { study, receipt, warnings })
        })
        .await
    }

    pub async fn study(&self, study: &str) -> Result<Arc<Study>, Error> {
        Ok(self.hold(study)?.read(&self.store).await?.study)
    }

    /// Up to `count` studies whose names come after the given one, and whether there are more.
    pub async fn list(&self, after: &str, count: usize) -> Result<(Vec<Summary>, bool), Error> {
        Ok(self.store.list(after, count).await?)
    }

    pub async fn best(&self, study: &str) -> Result<(Arc<Study>, Best), Error> {
        let live = self.hold(study)?;
        let Snapshot { study, engine, .. } = live.read(&self.store).await?;
        self.compute.run(move || Ok((study.clone(), engine.best(&study)?))).await?
    }

    pub async fn diagnose(&self, study: &str) -> Result<Vec<Diagnosis>, Error> {
        let live = self.hold(study)?;
        let Snapshot { study, engine, .. } = live.read(&self.store).await?;
        self.compute.run(move || Ok(engine.diagnose(&study)?)).await?
    }

    pub async fn predict(&self, study: &str, points: Vec<Written>, rule: Option<Rule>) -> Result<Vec<Forecast>, Error> {
        check_count("points", points.len(), limits::POINTS_PER_PREDICT)?;
        let live = self.hold(study)?;
        let Snapshot { study, engine, .. } = live.read(&self.store).await?;
        rule.iter().try_for_each(|rule| rule.check(&study.spec))?;
        study.spec.check_forecast_size(points.len())?;
        let predict = move || {
            let read = |(index, point)| {
                study.space().read(point, None).map_err(|error| error.within(format!("points[{index}]")))
            };
            let points: Vec<Point> = points.iter().enumerate().map(read).collect::<Result<_, _>>()?;
            Ok(engine.predict(&study, &points, rule.as_ref())?)
        };
        self.compute.run(predict).await?
    }

    pub async fn close(&self) {
        self.store.close().await;
    }

    fn hold(&self, study: &str) -> Result<Held, Invalid> {
        check_study_name("study", study)?;
        Ok(self.registry.hold(study))
    }
}

/// The event that a call adds, if any, and the study after it.
fn record(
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

/// A client can cancel its handler at any await, but a change must not stop between the store and memory.
async fn uncancellable<T: Send + 'static>(
    change: impl Future<Output = Result<T, Error>> + Send + 'static,
) -> Result<T, Error> {
    tokio::spawn(change.in_current_span()).await?
}

fn now() -> Timestamp {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_micros() as Timestamp)
}
