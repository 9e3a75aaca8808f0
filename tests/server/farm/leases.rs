//! Leases, Renew and expiry.

use jiff::{SignedDuration, Timestamp};

use super::*;

fn time(trial: &Value, field: &str) -> Timestamp {
    trial[field].text().parse().unwrap()
}

fn leased(study: &Study, count: usize, lease: &str) -> Vec<Value> {
    study.call("Ask", json!({"count": count, "lease": lease}))["trials"].list().to_vec()
}

fn expired(study: &Study) -> Value {
    let id = leased(study, 1, "0.01s")[0]["id"].take();
    eventually("the lease runs out", || study.trial(&id)["state"] == "EXPIRED");
    study.trial(&id)
}

#[test]
fn of_100_workers_30_vanish_and_their_points_are_free_again() {
    for store in Store::each() {
        let study = Server::on(&store).create(minimize([integer("x0", 0, 100)]).with(json!({"initial_trials": 101})));
        let (unleased, trials) = (study.ask_one(), leased(&study, 100, "2s"));
        let (alive, vanished) = trials.split_at(70);
        eventually("30 expire", || {
            assert_eq!(study.call("Renew", json!({"trials": column(alive, "id")}))["closed"], json!([]));
            count(&study, "expired") == 30.0
        });
        let results =
            alive.iter().map(|trial| json!({"trial": trial["id"], "metrics": {"y": bowl(&trial["parameters"])}}));
        assert_eq!(study.call("TellBatch", json!({"results": Value::from_iter(results)}))["warnings"], json!([]));

        study.assert_counts(json!({"pending": 1, "completed": 70, "expired": 30}));
        assert_eq!(study.server.studies()[0], study.call("GetStudy", json!({}))["study"]);
        assert_eq!(column(&study.trial_pages(json!({"state": "EXPIRED"})).concat(), "id"), column(vanished, "id"));
        assert_eq!(study.trial(&unleased["id"]), unleased);
        let again = points_of(&study.ask(30));
        assert!(points_of(vanished).iter().all(|point| again.contains(point)));
        assert_eq!(store.number("SELECT count(*) FROM leases"), 0);
    }
}

#[test]
fn every_reply_with_a_pending_trial_says_when_it_expires() {
    for store in Store::each() {
        let study = Server::on(&store).create(designed(1).with(json!({"lease": "600s"})));
        let request = json!({"request_id": "first"});
        let trial = study.call("Ask", request.clone())["trials"][0].take();
        let length = time(&trial, "expires_at").duration_since(time(&trial, "asked_at"));
        assert!((599..660).contains(&length.as_secs()), "{length}");
        assert_eq!(study.call("Ask", request)["trials"][0], trial);
        assert_eq!(study.trial(&trial["id"]), trial);
        assert_eq!(study.trials()[0], trial);
        assert_eq!(watch(&study, &Value::Null).next().unwrap().unwrap()["trial"], trial);

        let longer = &leased(&study, 1, "7200s")[0];
        assert!(time(longer, "expires_at").duration_since(time(&trial, "expires_at")) > SignedDuration::from_hours(1));
        assert!(study.call("Ask", json!({"preview": true}))["trials"][0]["expires_at"].is_null());
        assert!(study.tell(&trial, 1.0)["expires_at"].is_null());
    }
}

#[test]
fn renewals_move_the_expiry_and_leave_the_log_as_it_is() {
    for store in Store::each() {
        let study = Server::on(&store).create(designed(1));
        let trials = leased(&study, 2, "600s");
        study.tell(&trials[1], 1.0);
        let events = store.number("SELECT count(*) FROM events");
        for _ in 0..50 {
            assert_eq!(study.call("Renew", json!({"trials": [1, 2, 1]}))["closed"], json!([2]));
        }
        assert!(time(&study.trial(&json!(1)), "expires_at") > time(&trials[0], "expires_at"));
        assert_eq!(store.number("SELECT count(*) FROM events"), events);
    }
}

#[test]
fn a_renew_that_names_an_unknown_trial_renews_none() {
    let study = Study::start(designed(1));
    let trial = expired(&study);
    assert_refused(study.try_call("Renew", json!({"trials": [trial["id"], 7]})), Code::NotFound, "trials[1]");
    assert_eq!(study.trial(&trial["id"]), trial);
}

#[test]
fn an_expired_trial_frees_its_place_in_the_budget_and_a_late_tell_is_kept() {
    let study = Study::start(designed(1).with(json!({"budget": 1})));
    let late = expired(&study);
    study.tell(&study.ask_one(), 1.0);
    assert_eq!(study.call("Ask", json!({}))["shortfall"], "BUDGET_REACHED");
    assert_eq!(warnings(&study.call("Tell", json!({"trial": late["id"], "metrics": {"y": 2}}))), ["after_lease"]);
    study.assert_counts(json!({"completed": 2}));
}

#[test]
fn a_late_renew_revives_a_trial_which_can_then_expire_again() {
    for store in Store::each() {
        let study = Server::on(&store).create(designed(1));
        let trial = expired(&study);
        assert_eq!(study.call("Renew", json!({"trials": [trial["id"]]}))["closed"], json!([]));
        let states: Vec<_> =
            watch(&study, &Value::Null).take(4).map(|change| change.unwrap()["trial"]["state"].take()).collect();
        assert_eq!(states, ["PENDING", "EXPIRED", "PENDING", "EXPIRED"]);
    }
}

#[test]
fn after_downtime_a_trial_gets_one_full_lease_more() {
    let test = |store: Store| {
        let study = Server::on(&store).create(designed(1));
        let trial = leased(&study, 1, "3s").remove(0);
        study.server.kill();
        sleep(Duration::from_millis(3_500));
        let back = Timestamp::now();
        study.server.restart();
        let after = study.trial(&trial["id"]);
        assert_eq!(after["state"], "PENDING");
        assert!(time(&after, "expires_at").duration_since(back) >= SignedDuration::from_millis(2_990), "{after}");
        eventually("it expires after all", || study.trial(&trial["id"])["state"] == "EXPIRED");
    };
    thread::scope(|scope| Store::each().into_iter().for_each(|store| drop(scope.spawn(|| test(store)))));
}

#[test]
fn a_lease_runs_out_without_its_study_being_loaded() {
    let study = Server::on(&Store::sqlite()).create(designed(1));
    leased(&study, 3, "1s");
    study.server.restart();
    eventually("they expire", || study.server.studies()[0]["counts"]["expired"] == 3);
    assert_eq!(metric(&study.server, "asktell_loaded_bytes"), Some(0.0));
    study.assert_counts(json!({"expired": 3}));
}

#[test]
fn a_full_page_of_leased_trials_still_fits_a_client() {
    let study = Study::start(designed(12).with(json!({"lease": "600s"})));
    for _ in 0..9 {
        study.call("Ask", json!({"count": 2000}));
    }
    let pages = study.trial_pages(json!({"page_size": 18_000}));
    assert!(pages.len() > 1 && pages.concat().iter().all(|trial| trial["expires_at"].is_string()));
    assert!(column(&pages.concat(), "id") == Vec::from_iter(1..=18_000));
}
