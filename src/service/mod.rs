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
    engine::{Best, Forecast},
    invalid::Invalid,
    limits::{self, check_count},
    space::{Point, Written},
    store::{Store, Summary},
    study::{
        Change, CheckedSpec, Creation, Event, Receipt, Report, RequestKey, Rule, Spec, Study, Timestamp, Warning,
        check_study_name,
    },
};

pub struct Service {
    store: Store,
    registry: Arc<Registry>,
    compute: Compute,
}

/// The answer to an Ask or a Tell, with the study as it stood afterwards.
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
        CheckedSpec::new(spec.clone()).map_err(|error| error.within("spec"))?;
        let (service, live) = (self.clone(), self.hold(&spec.name)?);
        uncancellable(async move {
            let writer = live.write(&service.store).await;
            match writer.read().await {
                Ok(Snapshot { study, .. }) => match spec.difference(&study.spec) {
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
        let (service, live) = (self.clone(), self.hold(study)?);
        uncancellable(async move {
            let writer = live.write(&service.store).await;
            let before = writer.read().await?;
            let (events, after, receipt) = match &told {
                Told::One(_) => record(&before.study, &told, request),
                Told::Batch(_) => tokio::task::block_in_place(|| record(&before.study, &told, request)),
            }?;
            let study = writer.commit(before, events.as_slice(), after).await?.study;
            Ok(Answer { warnings: study.warnings(&receipt.trials), study, receipt })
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

/// The event that a Tell adds, unless it is a repeat, and the study after it.
fn record(study: &Study, told: &Told, request: Option<RequestKey>) -> Result<(Option<Event>, Study, Receipt), Error> {
    let mut after = study.clone();
    if let Some(receipt) = study.receipt(request.as_ref())? {
        return Ok((None, after, receipt));
    }
    let outcomes = match told {
        Told::One(report) => study.judge(std::slice::from_ref(report)).map_err(|(_, refusal)| refusal)?,
        Told::Batch(reports) => {
            study.judge(reports).map_err(|(at, refusal)| refusal.within(format!("results[{at}]")))?
        }
    };
    let is_news = request.is_some() || !outcomes.iter().all(|outcome| study.already_has(outcome));
    let event = Event { at: now(), request, change: Change::Told(outcomes) };
    let receipt = after.apply(&event)?;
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
