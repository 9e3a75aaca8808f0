//! Metrics, logs, settings, keep-alive and stopping.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use rustix::process::Signal;

use super::*;

#[test]
fn metrics_count_calls_fits_and_trials() {
    for store in Store::each() {
        let study = Server::on(&store).create(minimize(cube(1)).with(json!({"initial_trials": 3})));
        study.run(4, bowl);
        study.close(&study.ask(2)[0], "ABANDONED");
        study.try_call("Tell", json!({"trial": 99})).unwrap_err();
        for (series, value) in [
            (r#"asktell_calls_total{method="Tell",code="OK"}"#, 5.0),
            (r#"asktell_calls_total{method="Tell",code="NOT_FOUND"}"#, 1.0),
            (r#"asktell_call_seconds_count{method="Tell"}"#, 6.0),
            (r#"asktell_model_seconds_count{method="Ask"}"#, 5.0),
            (r#"asktell_trials{state="COMPLETED"}"#, 4.0),
            (r#"asktell_trials{state="PENDING"}"#, 1.0),
            (r#"asktell_trials{state="ABANDONED"}"#, 1.0),
            (r#"asktell_queue_depth{queue="plain"}"#, 0.0),
            ("asktell_studies", 1.0),
        ] {
            assert_eq!(metric(&study.server, series), Some(value), "{series}");
        }
        assert!(metric(&study.server, "asktell_fit_seconds_sum").unwrap() > 0.0);
    }
}

#[test]
fn more_studies_and_workers_add_no_series() {
    let server = Server::start();
    let series = |index: usize| {
        server.create(designed(1)).call("Ask", json!({"worker": format!("node-{index}")}));
        get(&server, &format!("/asktell.v1.Optimizer/Method{index}"), None);
        get(&server, "/metrics", None).1.lines().count()
    };
    assert_eq!(Vec::from_iter((1..20).map(series)), [series(0); 19]);
}

#[test]
fn a_json_log_has_one_object_a_line_and_keeps_a_users_text_inside_it() {
    let server = Server::with_env(&["--log-format", "json"], &[("RUST_LOG", "info")]);
    server.try_call("GetStudy", json!({"study": "two\nlines \"quoted\""})).unwrap_err();
    let lines: Vec<Value> = server.process().log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let refusal = lines.iter().find(|line| line["message"] == "refused").unwrap();
    assert_eq!(
        [&refusal["level"], &refusal["span"]["method"], &refusal["code"]],
        ["INFO", "GetStudy", "InvalidArgument"]
    );
}

#[test]
fn each_flag_has_an_environment_variable() {
    for command in ["serve", "copy"] {
        let help = String::from_utf8(clean_command(BINARY).args([command, "--help"]).output().unwrap().stdout).unwrap();
        let flags: Vec<_> = help.lines().filter_map(|line| line.trim().strip_prefix("--")?.split(' ').next()).collect();
        assert!(flags.len() >= 2);
        for flag in flags {
            assert!(help.contains(&format!("[env: ASKTELL_{}", flag.to_uppercase().replace('-', "_"))), "{flag}");
        }
    }
}

#[test]
fn a_silent_connection_is_pinged_and_then_closed() {
    const SETTINGS: &[u8] = &[0, 0, 0, 4, 0, 0, 0, 0, 0];
    const PING: &[u8] = &[0, 0, 8, 6, 0, 0, 0, 0, 0];
    let server = Server::with_env(&[], &[("ASKTELL_KEEPALIVE_SECONDS", "1")]);
    let mut socket = TcpStream::connect(server.address()).unwrap();
    socket.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    socket.write_all(&[b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", SETTINGS].concat()).unwrap();
    let mut received = Vec::new();
    socket.read_to_end(&mut received).unwrap();
    assert!(received.windows(PING.len()).any(|frame| frame == PING));
}

#[test]
fn sigterm_turns_health_refuses_new_calls_ends_watches_and_answers_the_call_in_flight() {
    let server = Server::on(&Store::sqlite());
    let study = server.create(designed(1));
    let mut changes = watch(&study, &Value::Null);
    let asking = server.store().holding("BEGIN IMMEDIATE", || {
        let asking = start_ask(&study, json!({}));
        server.process().signal(Signal::TERM);
        eventually("health turns", || health(&server) == "NOT_SERVING");
        assert_refused(study.try_call("GetStudy", json!({})), Code::Unavailable, "stopping");
        assert_refused(changes.next().unwrap(), Code::Unavailable, "cursor");
        asking
    });
    let asked = block_on(asking).unwrap().unwrap();
    assert!(server.process().wait().success());
    server.restart();
    assert_eq!(study.trials(), asked["trials"].list());
}

#[test]
fn after_a_clean_stop_the_one_file_is_the_whole_store() {
    let study = Server::on(&Store::sqlite()).create(designed(1));
    let trials = study.run(3, bowl);
    study.server.process().signal(Signal::INT);
    assert!(study.server.process().wait().success());
    let moved = Store::sqlite();
    std::fs::copy(&study.server.store().location, &moved.location).unwrap();
    assert_eq!(through(&Server::on(&moved), &study).trials(), trials);
}
