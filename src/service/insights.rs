//! The reads that need a model.

use std::sync::Arc;

use super::{Error, Lane, Service, live::Snapshot};
use crate::{
    limits::{self, check_count},
    space::{Point, Written},
    study::{Best, Diagnosis, Forecast, Rule, Study},
};

impl Service {
    pub async fn best(&self, study: &str) -> Result<(Arc<Study>, Best), Error> {
        self.consult("Best", study, |Snapshot { study, engine, .. }| Ok((study.clone(), engine.best(&study)?))).await
    }

    pub async fn diagnose(&self, study: &str) -> Result<Vec<Diagnosis>, Error> {
        self.consult("Diagnose", study, |Snapshot { study, engine, .. }| Ok(engine.diagnose(&study)?)).await
    }

    pub async fn predict(&self, study: &str, points: Vec<Written>, rule: Option<Rule>) -> Result<Vec<Forecast>, Error> {
        check_count("points", points.len(), limits::POINTS_PER_PREDICT)?;
        let predict = move |Snapshot { study, engine, .. }| {
            rule.iter().try_for_each(|rule| rule.check(&study.spec))?;
            study.spec.check_forecast_size(points.len())?;
            let read = |(index, point)| {
                study.space().read(point, None).map_err(|error| error.within(format!("points[{index}]")))
            };
            let points: Vec<Point> = points.iter().enumerate().map(read).collect::<Result<_, _>>()?;
            Ok(engine.predict(&study, &points, rule.as_ref())?)
        };
        self.consult("Predict", study, predict).await
    }

    async fn consult<T: Send + 'static>(
        &self,
        method: &'static str,
        study: &str,
        question: impl FnOnce(Snapshot) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let (_ticket, live) = self.enter(Lane::Model, study)?;
        let snapshot = live.read(&self.store).await?;
        let (answer, took) = self.compute.run(move || question(snapshot)).await?;
        self.metrics.count_model(method, took);
        answer
    }
}
