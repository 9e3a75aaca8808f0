//! `asktell run`, while the server and the worker stay up.

use super::*;

/// Runs a shell script with the trial's id as $0.
pub fn script(shell: &Shell, options: &str, script: &str) -> Running {
    shell.spawn(&format!("run s {options} -- sh -c"), &[script, "{trial}"])
}

#[test]
fn it_spends_the_budget_with_every_job_busy() {
    let (study, shell) = start(reaction().with(json!({"budget": 10})));
    // No run ends before four have started.
    let meet = "touch started-$0; until [ -e started-4 ]; do sleep 0.05; done; echo working; printf '{temp}\\r\\n\\n'";
    let ran = script(&shell, "--jobs 4 --json --logs logs", meet).end().exits(0, "10 completed");
    assert_eq!((ran.out.lines().count(), study.trials().len()), (10, 10));
    assert!(study.trials().iter().all(|trial| trial["metrics"]["y"] == trial["parameters"]["temp"]));
    assert!(shell.read("logs/7.out").starts_with("working\n"));
    script(&shell, "", "echo 1").end().exits(0, "the budget is spent");
}

#[test]
fn values_reach_the_command_as_they_are() {
    let option = "a b; $(touch injected) {n}";
    let (_study, shell) = start(maximize([categorical("c", &[option]), integer("n", 7, 9)]).with(json!({"name": "s"})));
    let keep = r#"printf '%s\n' "$@" "$ASKTELL_PARAMETERS" > words; echo 1"#;
    let words = [keep, "sh", "{c}", r#"{"n":{n}}"#, "{{n}}", "${n}", "{}"];
    shell.spawn("run s --trials 1 --fixed n=8 -- sh -c", &words).end().exits(0, "");
    let point = json!({"c": option, "n": 8}).to_string();
    assert_eq!(Vec::from_iter(shell.read("words").lines()), [option, r#"{"n":8}"#, "{n}", "${n}", "{}", &point]);
    shell.run("run s -- echo {m}").exits(2, "{m} is not a parameter");
}

#[test]
fn the_last_line_and_the_exit_code_decide_the_outcome() {
    let (study, shell) = start(reaction());
    let cases = [
        ("echo 1.5D+02", "COMPLETED", json!({"y": 150}), ""),
        (r#"echo '{"y": 0.1, "errors.y": 2, "z": NaN}'"#, "COMPLETED", json!({"y": 0.1, "z": "NaN"}), ""),
        (r#"echo "{'y': 1e-07, 'solver': 'cg'}""#, "COMPLETED", json!({"y": 1e-7}), "'solver': 'cg'"),
        ("yes | head -c 3000000; printf '50%%\\r2'", "COMPLETED", json!({"y": 2}), ""),
        ("sleep 600 & echo 3", "COMPLETED", json!({"y": 3}), ""),
        ("echo -nan", "INFEASIBLE", json!({"y": "NaN"}), ""),
        (r#"echo '{"y": -Infinity}'"#, "INFEASIBLE", json!({"y": "-Infinity"}), ""),
        ("echo 4; echo no licence >&2; exit 3", "ABANDONED", json!({}), "code 3\nstdout: 4\nstderr: no licence"),
        ("echo 5; echo done", "ABANDONED", json!({}), "stdout: 5\nstdout: done"),
        (r#"echo '{"yield": 6}'"#, "ABANDONED", json!({}), r#"{"yield": 6}"#),
        (r#"echo '{"y": 61,5}'"#, "ABANDONED", json!({}), "a number has a comma"),
        (r#"echo '{"y": 1,234.5, "z": NaN}'"#, "ABANDONED", json!({}), "a number has a comma"),
        ("true", "ABANDONED", json!({}), "printed no result"),
        ("kill -9 $$", "ABANDONED", json!({}), "SIGKILL"),
    ];
    for (command, state, metrics, note) in cases {
        let code = if state == "ABANDONED" { 6 } else { 0 };
        script(&shell, "--trials 1 --max-failures 1", command).end().exits(code, "");
        let trial = study.trials().pop().unwrap();
        assert!(
            trial["state"] == state && trial["metrics"] == metrics && trial["note"].text().contains(note),
            "{trial}"
        );
    }
    assert_eq!(study.trials()[1]["errors"], json!({"y": 2}));
}

#[test]
fn it_stops_if_every_run_fails_and_not_if_some_do() {
    let (study, shell) = start(reaction());
    script(&shell, "", "exit 1").end().exits(6, "10 runs in a row failed");
    assert_eq!(study.trials().len(), 10);
    script(&shell, "--trials 3 --max-failures 3", "[ $(($0 % 3)) = 0 ] && echo 1").end().exits(0, "3 completed");
    shell.run("run s -- ./absent").exits(1, "cannot start \"./absent\"");
    assert!(!fields(&study, "state").list().contains(&json!("PENDING")));
}

#[test]
fn failures_at_one_point_are_put_down_to_it_only_after_results() {
    let (_study, shell) = start(reaction());
    let crash = |options: &str| script(&shell, &format!("--max-failures 4 {options}"), "exit 1").end();
    let (near, words) = ("--fixed solvent=THF --narrow temp=100..105", "all at about one point, solvent=THF temp=10");
    assert!(!crash(near).exits(6, "--infeasible-on-failure").err.contains("one point"));
    script(&shell, "--trials 1", "echo 1").end().exits(0, "");
    crash(near).exits(6, words).exits(6, "--infeasible-on-failure");
    assert!(!crash("--fixed solvent=THF").exits(6, "").err.contains("one point"));
}

#[test]
fn a_crash_may_count_as_infeasible_and_a_streak_of_them_still_stops_it() {
    let (study, shell) = start(reaction());
    let options = "--infeasible-on-failure --trials 3 --max-failures 2";
    script(&shell, options, "[ $0 = 2 ] && kill -9 $$; echo 1").end().exits(0, "2 completed, 1 infeasible");
    assert!(study.trials()[1]["note"].text().contains("SIGKILL"));
    script(&shell, options, "exit 1").end().exits(6, "0 completed, 2 infeasible").exits(6, "--state abandoned");
}

#[test]
fn a_slow_result_outlives_quick_failures() {
    let (study, shell) = start(reaction());
    let slow_first = "case $0 in 1) until [ -e go ]; do sleep 0.05; done;; 2|3) exit 1;; esac; echo 1";
    let worker = script(&shell, "--jobs 2 --trials 3 --max-failures 2", slow_first);
    wait_until(|| worker.out().matches("abandoned").count() == 2);
    shell.write("go", "");
    worker.end().exits(0, "3 completed, 0 infeasible, 2 abandoned");
    assert_eq!(study.trials()[0]["state"], "COMPLETED");
}

#[test]
fn it_takes_over_the_budget_that_another_worker_frees() {
    let (study, shell) = start(reaction().with(json!({"budget": 1})));
    let held = study.ask_one();
    script(&shell, "--no-wait", "echo 1").end().exits(0, "0 completed");
    let worker = script(&shell, "", "echo 1");
    wait_until(|| worker.err().contains("waiting"));
    study.close(&held, "ABANDONED");
    worker.end().exits(0, "1 completed");
}

#[test]
fn a_bare_number_cannot_stand_for_several_objectives() {
    let (study, shell) =
        start(reaction().with(json!({"objectives": [objective("a", "MINIMIZE"), objective("b", "LEARN")]})));
    script(&shell, "--max-failures 1", "echo 1").end().exits(6, "several objectives");
    script(&shell, "--trials 1", "echo nan").end().exits(0, "");
    assert_eq!(fields(&study, "state"), json!(["ABANDONED", "INFEASIBLE"]));
}

#[test]
fn it_stops_when_the_study_gains_a_parameter_that_the_command_lacks() {
    let (study, shell) = start(maximize(cube(1)).with(json!({"name": "s"})));
    let worker = script(&shell, "", "echo > started; until [ -e go ]; do sleep 0.05; done; echo {x0}");
    wait_until(|| !shell.read("started").is_empty());
    study.call(
        "UpdateStudy",
        json!({"spec": {"parameters": cube(2)}, "update_mask": "parameters", "backfill": {"x1": 0}}),
    );
    shell.write("go", "");
    worker.end().exits(1, "gained a parameter");
    assert_eq!(fields(&study, "state"), json!(["COMPLETED", "ABANDONED"]));
}
