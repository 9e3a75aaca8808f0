//! A store that cannot grow, and later can again.
#![cfg(target_os = "linux")]

use std::{fs, path::Path};

use rustix::process::{Resource, Rlimit, prlimit};

use super::*;

/// A server that a shell starts after `preparation`.
fn serve_after(shell: &[&str], preparation: &str, store: &Store) -> Server {
    let mut command = clean_command(shell[0]);
    command.args(&shell[1..]).args(["-c", &format!("{preparation} && exec \"$0\" serve"), BINARY]);
    Server::of(command, store)
}

/// Returns the study, and the trials as they were acknowledged.
fn run_out_of_room(server: &Server, complaint: &str, fill: impl Fn(), make_room: impl Fn()) -> (Study, Vec<Value>) {
    let study = server.create(designed(2));
    let (trials, leased) = (study.ask(300), study.call("Ask", json!({"lease": "2s"}))["trials"][0].take());
    let tell = |trial: &Value| {
        let request = json!({"trial": trial["id"], "metrics": {"y": bowl(&trial["parameters"])}, "request_id": trial["id"].to_string()});
        study.try_call("Tell", request).map(|mut reply| reply["trial"].take())
    };
    fill();
    let mut told: Vec<_> = trials.iter().map_while(|trial| tell(trial).ok()).collect();
    assert!((1..300).contains(&told.len()), "{} Tells found room", told.len());
    assert_refused(tell(&trials[told.len()]), Code::Unavailable, complaint);
    assert_refused(study.try_call("Ask", json!({"count": 100})), Code::Unavailable, complaint);

    // Long enough for the lease, which its worker cannot renew, to run out.
    sleep(Duration::from_millis(3_200));
    assert_eq!(study.trials()[..told.len()], told);
    assert_eq!(server.studies()[0]["counts"]["completed"], told.len());
    assert_eq!(study.best()["state"], "COMPLETED");

    make_room();
    sleep(Duration::from_millis(400));
    assert_eq!(study.trial(&leased["id"])["state"], "PENDING");
    told.push(tell(&leased).unwrap());
    told.extend(trials[told.len() - 1..].iter().map(|trial| tell(trial).unwrap()));
    told.sort_by_key(|trial| trial["id"].as_u64());
    assert_eq!(study.trials(), told);
    (study, told)
}

#[test]
fn on_a_full_disk_changes_are_refused_reads_work_and_all_resumes() {
    let private = ["unshare", "--map-root-user", "--mount", "sh"];
    let probe = clean_command(private[0]).args(&private[1..]).args(["-c", "mount -t tmpfs none /tmp"]).output();
    if !probe.is_ok_and(|probe| probe.status.success()) {
        return skip("since this system allows no private mount");
    }
    let store = Store::sqlite();
    let server = serve_after(&private, "mount -t tmpfs -o size=16m none \"$(dirname \"$ASKTELL_STORE\")\"", &store);
    let seen_from_outside = format!("/proc/{}/root{}", server.process().id(), store.location);
    let ballast = Path::new(&seen_from_outside).with_file_name("ballast");
    let fill = || fs::write(&ballast, vec![1; 15 << 20]).unwrap();
    run_out_of_room(&server, "disk is full", fill, || fs::remove_file(&ballast).unwrap());
}

#[test]
fn writes_that_fail_part_way_lose_no_acknowledged_tell() {
    let server = serve_after(&["sh"], "trap '' XFSZ", &Store::sqlite());
    let limit = |current| {
        prlimit(Some(server.process().id()), Resource::Fsize, Rlimit { current, maximum: None }).unwrap();
    };
    let (study, told) = run_out_of_room(&server, "disk I/O error", || limit(Some(700_000)), || limit(None));
    server.restart();
    assert_eq!(study.trials(), told);
}
