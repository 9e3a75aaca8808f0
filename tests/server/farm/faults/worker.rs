//! A farm's worker, which repeats each call until it has an answer, and writes down what was acknowledged.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::{Duration, Instant},
};

use tokio::time::{sleep, timeout};

use crate::harness::*;

#[derive(Clone)]
pub struct Call {
    pub method: &'static str,
    pub request: Value,
    /// An error is a refusal that no repeat would cure.
    pub reply: Result<Value, String>,
}

#[derive(Default)]
pub struct Progress {
    pub results: AtomicUsize,
    pub repeats: AtomicUsize,
}

pub struct Worker {
    pub name: String,
    pub client: Client,
    pub random: Random,
    pub progress: Arc<Progress>,
    /// A fault put in on purpose: to the server, each repeat is a new request.
    pub forgets_ids: bool,
    pub calls: Vec<Call>,
}

impl Worker {
    /// Works on the study until its budget is spent.
    pub async fn run(mut self, study: &str) -> Vec<Call> {
        for round in 0.. {
            // The id goes on the trials too, so that the checker sees which request made each.
            let (id, count) = (format!("{}-{round}", self.name), 1 + self.random.below(3));
            let ask = json!({"study": study, "request_id": id, "worker": id, "count": count});
            let Some(asked) = self.call("Ask", ask).await.filter(|asked| asked["shortfall"] != "BUDGET_REACHED") else {
                break;
            };
            if asked["trials"].list().is_empty() {
                sleep(Duration::from_millis(300)).await;
            }
            for trial in asked["trials"].list() {
                self.evaluate(study, trial).await;
            }
        }
        self.calls
    }

    async fn evaluate(&mut self, study: &str, trial: &Value) {
        let (id, value) =
            (format!("{}-trial-{}", self.name, trial["id"]), bowl(&trial["parameters"]) + self.random.uniform());
        let tell = json!({"study": study, "trial": trial["id"], "request_id": id});
        let outcome = match self.random.below(50) {
            // Pre-empted.
            0 => return,
            1 => json!({"state": "ABANDONED"}),
            2..10 => {
                self.call("Renew", json!({"study": study, "trials": [trial["id"]]})).await;
                json!({"state": "COMPLETED", "metrics": {"y": value}})
            }
            10..15 => {
                // A result that no Ask suggested, off the grid. Only its request id can keep it from counting twice.
                let (id, point) = (format!("{id}-extra"), at(&[0.5, self.random.uniform()]));
                let extra = json!({"study": study, "request_id": id, "note": id, "parameters": point});
                self.call("Tell", extra.with(json!({"state": "COMPLETED", "metrics": {"y": value}}))).await;
                json!({"state": "COMPLETED", "metrics": {"y": value}})
            }
            _ => json!({"state": "COMPLETED", "metrics": {"y": value}}),
        };
        self.call("Tell", tell.with(outcome)).await;
        self.progress.results.fetch_add(1, Ordering::Relaxed);
    }

    async fn call(&mut self, method: &'static str, mut request: Value) -> Option<Value> {
        let (start, mut pause) = (Instant::now(), 0.05_f64);
        let reply = loop {
            // Now and then it gives up at once, which cancels the call somewhere on its way.
            let patience = Duration::from_millis(if self.random.below(50) == 0 { 5 } else { 60_000 });
            match timeout(patience, self.client.start(method, message(method, request.clone()))).await {
                Ok(Ok(reply)) => break Ok(to_json(&reply)),
                // A status with a source is the client's own, about its connection.
                Ok(Err(status))
                    if status.code() != Code::Unavailable && std::error::Error::source(&status).is_none() =>
                {
                    break Err(status.to_string());
                }
                _ if start.elapsed().as_secs() > 180 => break Err("it was never answered".into()),
                _ => self.progress.repeats.fetch_add(1, Ordering::Relaxed),
            };
            if self.forgets_ids && request["request_id"].is_string() {
                request["request_id"] = format!("{}+", request["request_id"].text()).into();
            }
            sleep(Duration::from_secs_f64(pause * self.random.uniform())).await;
            pause = (2.0 * pause).min(1.0);
        };
        self.calls.push(Call { method, request, reply: reply.clone() });
        reply.ok()
    }
}
