//! Several servers on one PostgreSQL database.

use std::sync::atomic::{AtomicBool, Ordering};

use rustix::process::{Signal, WaitOptions, waitpid};

use super::{cluster::Cluster, *};

fn twins(spec: Value) -> Option<(Study, Study)> {
    let store = Store::postgres()?;
    // At once, so that they race to set the store up.
    let servers = at_once(2, |_| Server::on(&store));
    let study = servers[0].create(spec);
    Some((through(&servers[1], &study), study))
}

#[test]
fn a_read_on_one_replica_sees_what_another_has_acknowledged() {
    let Some((one, other)) = twins(designed(2).with(json!({"lease": "600s"}))) else { return };
    for round in 0..20 {
        let request = json!({"request_id": format!("ask-{round}")});
        let asked = one.call("Ask", request.clone());
        assert_eq!(other.call("Ask", request), asked);
        let told = other.tell(&asked["trials"][0], 1.0);
        assert_eq!(one.trial(&told["id"]), told);
    }
    let updated = one.call("UpdateStudy", json!({"spec": {"budget": 20}, "update_mask": "budget"}));
    assert_eq!(other.server.studies(), [updated["study"].clone()]);
    assert_eq!(other.call("Ask", json!({}))["shortfall"], "BUDGET_REACHED");

    one.call("DeleteStudy", json!({}));
    one.server.create(one.spec.clone());
    assert_eq!(other.ask_one()["id"], 21);
    one.call("DeleteStudy", json!({}));
    assert_refused(other.try_call("Tell", json!({"trial": 21, "metrics": {"y": 1}})), Code::NotFound, "none named");
}

#[test]
fn calls_that_alternate_between_replicas_suggest_what_one_server_would() {
    let Some((one, other)) = twins(minimize(cube(3))) else { return };
    let trials: Vec<_> = [&one, &other].iter().cycle().take(24).flat_map(|study| study.run(1, bowl)).collect();
    assert_eq!(points_of(&trials), points_of(&Server::on(&Store::sqlite()).create(one.spec.clone()).run(24, bowl)));
}

#[test]
fn a_replica_catches_up_without_reading_the_log_again() {
    let Some((one, other)) = twins(designed(1)) else { return };
    one.run(2, bowl);
    other.assert_counts(json!({"completed": 2}));
    one.server.store().execute("UPDATE events SET body = 'garbled' WHERE position = 1");
    one.run(1, bowl);
    other.assert_counts(json!({"completed": 3}));
    other.server.restart();
    assert_refused(other.try_call("GetStudy", json!({})), Code::DataLoss, "event 1");
}

#[test]
fn a_watch_hears_of_another_replicas_changes_and_its_cursor_works_there() {
    let Some((one, other)) = twins(designed(1)) else { return };
    let mut changes = watch(&one, &Value::Null);
    let trials = other.ask(2);
    let first = changes.next().unwrap().unwrap();
    assert_eq!(first["trial"], trials[0]);
    assert_eq!(watch(&other, &first["cursor"]).next().unwrap().unwrap(), changes.next().unwrap().unwrap());
    other.call("DeleteStudy", json!({}));
    assert_refused(changes.next().unwrap(), Code::NotFound, "study");
}

#[test]
fn one_request_sent_to_both_replicas_at_once_takes_effect_once() {
    let Some((one, other)) = twins(designed(1)) else { return };
    for round in 0..10 {
        let row = json!({"parameters": at(&[0.5]), "metrics": {"y": 1}, "request_id": format!("tell-{round}")});
        for (method, request) in [("Ask", json!({"request_id": format!("ask-{round}")})), ("Tell", row)] {
            let replies = at_once(4, |index| [&one, &other][index % 2].call(method, request.clone()));
            assert!(replies.iter().all(|reply| *reply == replies[0]), "{replies:?}");
        }
    }
    one.assert_counts(json!({"pending": 10, "completed": 10}));
}

#[test]
fn a_large_ask_is_starved_neither_by_another_replicas_small_ones_nor_by_its_corrections() {
    let Some((one, other)) = twins(minimize(cube(2))) else { return };
    one.import_from(&spread(30, 2), bowl);
    let is_answered = AtomicBool::new(false);
    let until_answered = |call: &dyn Fn(usize)| {
        let mut calls = 0..;
        eventually("the large Ask is answered", || {
            (call(calls.next().unwrap()), is_answered.load(Ordering::Relaxed)).1
        });
    };
    at_once(4, |index| match index {
        0 => is_answered.store(one.ask(300).len() == 300, Ordering::Relaxed),
        1 => until_answered(&|turn| {
            drop(other.call("Amend", json!({"trial": 1 + turn % 30, "metrics": {"y": 1.0 + 1e-3 * turn as f64}})))
        }),
        _ => until_answered(&|_| drop(other.ask_one())),
    });
    assert_distinct(&points_of(&one.trials()));
}

#[test]
fn a_replica_that_freezes_with_its_locks_loses_them_and_repeats_no_point_when_it_wakes() {
    let Some(mut store) = Store::postgres() else { return };
    store.location += "&options=-cidle_in_transaction_session_timeout%3D2s";
    let frozen = Server::on(&store).create(designed(1));
    let (other, request) = (through(&Server::on(&store), &frozen), json!({"request_id": "slow"}));
    let asking = store.holding("BEGIN; SELECT * FROM studies FOR UPDATE", || {
        let asking = start_ask(&frozen, request.clone());
        let waiting = "SELECT count(*) FROM pg_locks WHERE locktype = 'tuple' AND relation = 'studies'::regclass";
        eventually("it waits for the study's row", || store.number(waiting) == 1);
        frozen.server.process().signal(Signal::STOP);
        waitpid(Some(frozen.server.process().id()), WaitOptions::UNTRACED).unwrap();
        asking
    });
    let trial = other.ask_one();
    frozen.server.process().signal(Signal::CONT);
    assert_refused(block_on(asking).unwrap(), Code::Unavailable, "request_id");
    eventually("a repeat is answered", || frozen.try_call("Ask", request.clone()).is_ok());
    let trials = other.trials();
    assert!(trials.len() == 2 && trials[0] == trial && trials[1]["parameters"] != trial["parameters"]);
}

#[test]
fn a_replica_follows_a_database_that_was_put_back_to_an_earlier_time() {
    let Some((one, other)) = twins(designed(1)) else { return };
    let store = one.server.store();
    store.execute("CREATE TABLE earlier AS SELECT * FROM studies");
    // The new log is shorter than the one that the replica knows, then as long, then longer.
    for (value, results) in [(1.0, 3), (2.0, 2), (3.0, 2), (4.0, 3)] {
        store.execute(
            "DELETE FROM events WHERE position > 0; DELETE FROM studies; INSERT INTO studies SELECT * FROM earlier",
        );
        (0..results).for_each(|_| drop(one.import([(at(&[0.5]), value)])));
        assert_eq!(column(&other.trials(), "metrics"), vec![json!({"y": value as i32}); results]);
    }
}

#[test]
fn while_the_database_is_down_a_replica_says_so_and_afterwards_goes_on_with_its_leases() {
    let Some(cluster) = Cluster::start() else { return };
    let study = Server::on(&cluster.store).create(designed(1));
    let trial = study.call("Ask", json!({"lease": "3s"}))["trials"][0].take();
    cluster.crash();
    let crashed = Instant::now();
    eventually("health turns", || health(&study.server) == "NOT_SERVING");
    assert_refused(study.try_call("GetStudy", json!({})), Code::Unavailable, "repeat the call");
    assert_eq!((get(&study.server, "/healthz", None).0, metric(&study.server, "asktell_store_up")), (503, Some(0.0)));
    sleep(Duration::from_millis(3_500).saturating_sub(crashed.elapsed()));

    cluster.recover();
    eventually("health returns", || health(&study.server) == "SERVING");
    sleep(Duration::from_millis(500));
    assert_eq!(study.call("Tell", json!({"trial": trial["id"], "metrics": {"y": 1}}))["warnings"], json!([]));
}
