//! Many callers at once, and callers who give up.

use asktell::api::v1::{AskRequest, optimizer_client::OptimizerClient};
use hyper_util::{client::legacy, rt::TokioExecutor};

use super::*;

fn of_300_results(server: &Server) -> Study {
    let study = server.create(minimize(cube(6)));
    study.import_from(&spread(300, 6), bowl);
    study
}

/// It takes that study seconds.
fn slow_ask() -> Value {
    json!({"count": 2000, "acquisition": {"rovr": {"samples": 256}}})
}

/// Runs `meanwhile` during a slow Ask, and then gives the Ask up.
fn during_slow_ask(study: &Study, meanwhile: impl FnOnce()) {
    let asking = start_ask(study, slow_ask());
    meanwhile();
    assert!(!asking.is_finished(), "the Ask was answered first");
    asking.abort();
}

#[test]
fn filling_150_slots_takes_one_fit() {
    let study = of_300_results(&Server::start());
    assert_distinct(&points_of(&study.ask(150)));
    assert_eq!(metric(&study.server, "asktell_fit_seconds_count"), Some(1.0));
}

#[test]
fn neither_a_tell_nor_another_study_waits_for_a_large_ask_and_giving_it_up_leaves_no_trial() {
    let server = Server::start();
    let (study, other) = (of_300_results(&server), server.create(minimize(cube(2))));
    other.import_from(&spread(20, 2), bowl);
    let trial = study.ask_one();
    during_slow_ask(&study, || {
        study.tell(&trial, 1.0);
        assert_ne!(other.ask_one()["chosen_by"], "initial");
    });
    eventually("the computation stops", || asks_in_progress(&server) == 0.0);
    study.assert_counts(json!({"completed": 301}));
    assert_eq!(metric(&server, r#"asktell_calls_total{method="Ask",code="CANCELLED"}"#), Some(1.0));
}

#[test]
fn an_ask_whose_deadline_passes_leaves_no_trial_and_its_id_unused() {
    let study = of_300_results(&Server::start());
    let slow = slow_ask().with(json!({"study": study.spec["name"], "request_id": "once"}));
    let request: AskRequest = message("Ask", slow).transcode_to().unwrap();
    let mut request = tonic::Request::new(request);
    request.set_timeout(Duration::from_millis(100));
    // Unlike tonic's channel, this client leaves the deadline to the server.
    let http = legacy::Client::builder(TokioExecutor::new()).http2_only(true).build_http();
    let mut client = OptimizerClient::with_origin(http, format!("http://{}", study.server.address()).parse().unwrap());
    assert_eq!(block_on(client.ask(request)).unwrap_err().code(), Code::DeadlineExceeded);

    assert_eq!(study.call("Ask", json!({"request_id": "once"}))["trials"][0]["id"], 301);
    study.assert_counts(json!({"completed": 300, "pending": 1}));
}

#[test]
fn a_full_queue_refuses_asks_and_still_takes_results() {
    let study = of_300_results(&Server::with_flags(&["--queue", "1"]));
    during_slow_ask(&study, || {
        for method in ["Ask", "Best"] {
            assert_refused(study.try_call(method, json!({})), Code::ResourceExhausted, "repeat");
        }
        study.import_from(&[at(&[0.1; 6])], bowl);
    });
    eventually("there is room", || study.try_call("Ask", json!({})).is_ok());
}

#[test]
fn five_hundred_clients_start_at_once() {
    for store in Store::each() {
        let servers: Vec<_> = (0..if store.is_file() { 1 } else { 3 }).map(|_| Server::on(&store)).collect();
        let spec = minimize(cube(3)).with(json!({"name": "shared"}));
        let study = Study { server: servers[0].clone(), spec: spec.clone() };
        let reader = || {
            eventually("the study exists", || study.try_call("GetStudy", json!({})).is_ok());
            let odd = spec
                .clone()
                .with(json!({"parameters": [real("x0", 0.0, 1.0), real("x1", 0.0, 2.0), real("x2", 0.0, 1.0)]}));
            assert_refused(study.server.try_call("CreateStudy", json!({"spec": odd})), Code::AlreadyExists, "x1");
            eventually("all are told", || {
                sleep(Duration::from_millis(80));
                study.trial_pages(json!({"state": "COMPLETED"})).concat().len() == 500
            });
        };
        at_once(501, |index| match index {
            500 => reader(),
            _ => drop(servers[index % servers.len()].create(spec.clone()).run(1, bowl)),
        });
        assert_eq!(study.server.studies().len(), 1);
        study.assert_counts(json!({"completed": 500}));
        assert_distinct(&points_of(&study.trials()));
    }
}

#[test]
fn the_budget_holds_exactly_however_many_ask_at_once() {
    for store in Store::each() {
        let servers: Vec<_> = (0..if store.is_file() { 1 } else { 3 }).map(|_| Server::on(&store)).collect();
        let study = servers[0].create(minimize(cube(2)).with(json!({"budget": 101})));
        let ask = |index: usize| {
            through(&servers[index % servers.len()], &study).call("Ask", json!({"count": 1 + index % 4}))
        };
        let trials: Vec<_> = at_once(90, ask).iter().flat_map(|reply| reply["trials"].list().to_vec()).collect();
        assert_eq!(trials.len(), 101);
        assert_distinct(&points_of(&trials));
        study.assert_counts(json!({"pending": 101}));
    }
}
