//! What a farm relies on: leases, Watch, replicas, access, operation, and surviving faults.

mod access;
mod cluster;
mod copying;
mod crowds;
mod disk;
mod faults;
mod histories;
mod leases;
mod memory;
mod operation;
mod replicas;
mod storage;
mod watching;

use std::{
    sync::Barrier,
    thread::{self, sleep},
    time::{Duration, Instant},
};

use crate::harness::*;

/// Waits for something that the server does by itself.
#[track_caller]
fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "it never came to pass that {what}");
        sleep(Duration::from_millis(20));
    }
}

/// A study whose Asks are quick however large it grows, since the opening design answers them all.
fn designed(dimensions: usize) -> Value {
    minimize(cube(dimensions)).with(json!({"initial_trials": 1_000_000}))
}

/// The same study, through another server.
fn through(server: &Server, study: &Study) -> Study {
    Study { server: server.clone(), spec: study.spec.clone() }
}

fn count(study: &Study, state: &str) -> f64 {
    study.call("GetStudy", json!({}))["study"]["counts"][state].num()
}

/// Each change that Watch gives after the cursor.
fn watch(study: &Study, cursor: &Value) -> impl Iterator<Item = Outcome> + use<> {
    study.server.client().stream("Watch", json!({"study": study.spec["name"], "cursor": cursor})).unwrap()
}

/// The status and body of a plain HTTP/1.1 request.
fn get(server: &Server, path: &str, token: Option<&str>) -> (u16, String) {
    let request = ureq::get(format!("http://{}{path}", server.address()));
    let request =
        token.iter().fold(request, |request, token| request.header("authorization", format!("Bearer {token}")));
    let mut reply = request.config().http_status_as_error(false).proxy(None).build().call().unwrap();
    (reply.status().as_u16(), reply.body_mut().read_to_string().unwrap())
}

/// The value of one series, such as `asktell_queue_depth{queue="model"}`.
fn metric(server: &Server, series: &str) -> Option<f64> {
    get(server, "/metrics", None).1.lines().find_map(|line| line.strip_prefix(series)?.strip_prefix(' ')?.parse().ok())
}

fn asks_in_progress(server: &Server) -> f64 {
    metric(server, r#"asktell_queue_depth{queue="model"}"#).unwrap()
}

fn health(server: &Server) -> Value {
    server.call("grpc.health.v1.Health/Check", json!({}))["status"].take()
}

/// Returns once the Ask has arrived. Aborting it cancels the call.
fn start_ask(study: &Study, request: Value) -> tokio::task::JoinHandle<Outcome> {
    let (client, request) = (study.server.client(), request.with(json!({"study": study.spec["name"]})));
    let asking = spawn(async move { client.start("Ask", message("Ask", request)).await.map(|reply| to_json(&reply)) });
    eventually("the Ask has arrived", || asks_in_progress(&study.server) == 1.0);
    asking
}

/// Runs the work on a thread for each index.
fn at_once<T: Send>(threads: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let start = Barrier::new(threads);
    let run = |index| (start.wait(), work(index)).1;
    thread::scope(|scope| {
        let running: Vec<_> = (0..threads).map(|index| scope.spawn(move || run(index))).collect();
        running.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}
