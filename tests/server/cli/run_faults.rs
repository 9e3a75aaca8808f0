//! `asktell run`, with time limits, signals, leases and outages.

use std::process::Command;

use rustix::process::Signal;

use super::{run::script, *};

/// Starts a process of its own, and claims a result when it is told to stop.
const LINGERS: &str = "trap 'echo 1; exit 0' TERM; sleep 600 & echo $! > pid-$0; wait";
const AWAITS_GO: &str = "echo > pid-$0; until [ -e go ]; do sleep 0.05; done; echo 63.2; echo > done-$0";

fn wait_for(shell: &Shell, file: &str) {
    wait_until(|| !shell.read(file).is_empty());
}

fn wait_for_end_of(shell: &Shell, trial: u32) {
    let pid = shell.read(&format!("pid-{trial}"));
    let state = || Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output().unwrap().stdout;
    // A container may have no init that reaps orphans.
    wait_until(|| matches!(state().trim_ascii(), [] | [b'Z', ..]));
}

#[test]
fn a_run_past_its_time_limit_is_stopped_with_its_children() {
    let (study, shell) = start(reaction());
    script(&shell, "--timeout 2s --max-failures 1", LINGERS).end().exits(6, "took longer than 2s");
    wait_for_end_of(&shell, 1);
    script(&shell, "--timeout 0.5 --infeasible-on-timeout --trials 1", "trap '' TERM; sleep 600").end().exits(0, "");
    assert_eq!(fields(&study, "state"), json!(["ABANDONED", "INFEASIBLE"]));
}

#[test]
fn a_signal_hands_the_trials_back() {
    for (signal, code) in [(Signal::INT, 130), (Signal::TERM, 143)] {
        let (study, shell) = start(reaction());
        let worker = script(&shell, "--jobs 2", LINGERS);
        ["pid-1", "pid-2"].iter().for_each(|file| wait_for(&shell, file));
        worker.signal(signal);
        worker.end().exits(code, "2 abandoned");
        assert_eq!(fields(&study, "state"), json!(["ABANDONED", "ABANDONED"]));
        (1..=2).for_each(|trial| wait_for_end_of(&shell, trial));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_hangup_hands_the_trials_back_unless_it_was_ignored() {
    let (study, mut shell) = start(reaction());
    // The tests themselves may run under nohup.
    shell.launcher = vec!["env", "--default-signal=HUP"];
    let worker = script(&shell, "", LINGERS);
    wait_for(&shell, "pid-1");
    worker.signal(Signal::HUP);
    worker.end().exits(129, "1 abandoned");
    wait_for_end_of(&shell, 1);

    shell.launcher = vec!["nohup"];
    let worker = script(&shell, "--trials 2", AWAITS_GO);
    wait_for(&shell, "pid-2");
    worker.signal(Signal::HUP);
    shell.write("go", "");
    worker.end().exits(0, "2 completed");
    assert_eq!(fields(&study, "state"), json!(["ABANDONED", "COMPLETED", "COMPLETED"]));
}

#[test]
fn the_lease_is_renewed_and_a_trial_closed_elsewhere_is_stopped() {
    let (study, shell) = start(reaction().with(json!({"lease": "3s", "budget": 1})));
    let worker = script(&shell, "", LINGERS);
    wait_for(&shell, "pid-1");
    let first = study.trials().remove(0);
    wait_until(|| study.trials()[0]["expires_at"].as_str() > first["expires_at"].as_str());
    study.tell(&first, 5.0);
    worker.end().exits(0, "closed by someone else");
    wait_for_end_of(&shell, 1);
}

#[test]
fn it_rides_out_a_restart_and_a_lost_reply() {
    let study = Study::start(reaction().with(json!({"budget": 5})));
    let relay = Relay::to(&study.server);
    let shell = Shell::at(&relay.address);
    let worker = script(&shell, "--jobs 2 --worker marker", AWAITS_GO);
    wait_for(&shell, "pid-2");
    relay.point_at(None);
    study.server.kill();
    shell.write("go", "");
    wait_for(&shell, "done-2");
    study.server.restart();
    relay.lose_reply_with("marker");
    relay.point_at(Some(&study.server));
    worker.end().exits(0, "5 completed");
    assert!(relay.has_lost_it());
    assert_eq!(fields(&study, "metrics").list(), vec![json!({"y": 63.2}); 5]);
}

#[test]
fn a_result_that_cannot_be_told_is_printed() {
    for is_patient in [false, true] {
        let study = Study::start(reaction());
        let relay = Relay::to(&study.server);
        let shell = Shell::at(&relay.address);
        let worker = script(&shell, if is_patient { "" } else { "--retry-for 0.5" }, AWAITS_GO);
        wait_for(&shell, "pid-1");
        relay.point_at(None);
        study.server.kill();
        shell.write("go", "");
        if is_patient {
            wait_until(|| worker.err().contains("trying again"));
            [Signal::INT, Signal::TERM].into_iter().for_each(|signal| worker.signal(signal));
        }
        let ran = worker.end();
        assert!(ran.err.contains("trial 1: this result may not be recorded, so tell it later: 63.2"), "{ran:?}");
        assert!(if is_patient { ran.code > Some(128) } else { ran.code == Some(3) }, "{ran:?}");
    }
}
