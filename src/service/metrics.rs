//! Prometheus metrics. Every label's values are fixed in the source, so no caller can add a series.

use std::time::Duration;

use prometheus_client::{
    encoding::text::encode,
    metrics::{
        counter::Counter,
        family::Family,
        gauge::{ConstGauge, Gauge},
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};

use super::{Lane, Service};

type Label = (&'static str, &'static str);
type Seconds = Family<[Label; 1], Histogram>;

pub struct Metrics {
    calls: Family<[Label; 2], Counter>,
    call_seconds: Seconds,
    model_seconds: Seconds,
    fit_seconds: Histogram,
}

/// From a quarter of a millisecond to about a minute.
fn seconds() -> Histogram {
    Histogram::new(exponential_buckets(0.000_25, 2.0, 19))
}

impl Metrics {
    pub(super) fn new() -> Self {
        let family = || Seconds::new_with_constructor(seconds);
        Self { calls: Family::default(), call_seconds: family(), model_seconds: family(), fit_seconds: seconds() }
    }

    pub fn count_call(&self, method: &'static str, code: &'static str, took: Duration) {
        self.calls.get_or_create(&[("method", method), ("code", code)]).inc();
        self.call_seconds.get_or_create(&[("method", method)]).observe(took.as_secs_f64());
    }

    pub(super) fn count_model(&self, method: &'static str, took: Duration) {
        self.model_seconds.get_or_create(&[("method", method)]).observe(took.as_secs_f64());
    }

    pub(super) fn count_fit(&self, took: Duration) {
        self.fit_seconds.observe(took.as_secs_f64());
    }
}

impl Service {
    /// In the OpenMetrics text format. What only the store knows is left out while that is down.
    pub async fn scrape(&self) -> Result<String, std::fmt::Error> {
        let totals = if self.check_store().is_ok() { self.store.totals().await.ok() } else { None };
        let (mut page, Metrics { calls, call_seconds, model_seconds, fit_seconds }) =
            (Registry::with_prefix("asktell"), &self.metrics);
        page.register("calls", "Calls that have ended", calls.clone());
        page.register("call_seconds", "Time from a call's arrival to its answer", call_seconds.clone());
        page.register("model_seconds", "Time spent computing with models", model_seconds.clone());
        page.register("fit_seconds", "Computing time of the Asks that refitted a model", fit_seconds.clone());
        let depths = Lane::ALL.map(|lane| (lane.name().into(), self.admission.depth(lane) as i64));
        page.register("queue_depth", "Calls that are waiting or running", gauges("queue", depths));
        let (loaded, bytes) = self.registry.usage();
        page.register("loaded_studies", "Studies in memory", ConstGauge::new(loaded as i64));
        page.register("loaded_bytes", "Estimated memory of the loaded studies", ConstGauge::new(bytes as i64));
        page.register("store_up", "Whether the store can be read", ConstGauge::new(i64::from(totals.is_some())));
        if let Some((studies, trials)) = totals {
            let trials = trials.into_iter().map(|(state, count)| (state.to_string(), count));
            page.register("studies", "Studies in the store", ConstGauge::new(studies));
            page.register("trials", "Trials in the store", gauges("state", trials));
        }
        let mut text = String::new();
        encode(&mut text, &page).map(|()| text)
    }
}

fn gauges(
    label: &'static str,
    values: impl IntoIterator<Item = (String, i64)>,
) -> Family<[(&'static str, String); 1], Gauge> {
    let family = Family::<_, Gauge>::default();
    for (name, value) in values {
        family.get_or_create(&[(label, name)]).set(value);
    }
    family
}
