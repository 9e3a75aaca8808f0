//! The commands that make one call.

use super::*;

#[test]
fn a_round_of_ask_tell_and_amend() {
    let (study, shell) = start(reaction());
    let table = shell.ok("ask s --count 2");
    let first = &study.trials()[0]["parameters"];
    let words: Vec<&str> = table.split_whitespace().take(6).collect();
    assert_eq!(words, ["trial", "temp", "solvent", "1", &first["temp"].to_string(), first["solvent"].text()]);

    shell.run("tell s 1 Y=873 temp=61.5 errors.y=0.5 labels.plate=A hours=3 --note hot").exits(0, "\"hours\"");
    shell.run("tell s 1 y=87.3").exits(1, "already has 873");
    shell.ok("amend s 1 y=87.3 hours= --reason typo");
    shell.ok("tell s 2 --state infeasible");
    shell.ok("tell s new temp=30 solvent=DMF y=-1e-3");
    assert_eq!(fields(&study, "state"), json!(["COMPLETED", "INFEASIBLE", "COMPLETED"]));
    assert_eq!(fields(&study, "metrics"), json!([{"y": 87.3}, {}, {"y": -0.001}]));
    let told = study.trial(&json!(1));
    assert_eq!(told.clone().with(json!({"errors": {"y": 0.5}, "labels": {"plate": "A"}, "note": "hot"})), told);
    assert_eq!(told["parameters"]["temp"], 61.5);
    assert!(shell.ok("trials s 1").contains("(typo), from: trial 1 completed: hours=3 y=873±0.5"));
    assert_eq!(shell.json("trials s --state infeasible")["trials"], json!([study.trials()[1]]));
}

#[test]
fn a_mistyped_tell_records_nothing() {
    let (study, shell) = start(reaction());
    study.ask(1);
    shell.run("tell s 1 y=63,2").exits(1, "is not a number");
    shell.run("tell s 1 y=1 y=2").exits(2, "given twice");
    shell.run("tell s 1 63.2").exits(2, "NAME=VALUE");
    shell.run("tell s y=1").exits(2, "a trial's id");
    shell.run("tell s 1 y=1 state=abandoned").exits(2, "metrics.state");
    shell.run("tell s 9 y=1").exits(1, "no trial 9");
    assert_eq!(fields(&study, "state"), json!(["PENDING"]));
}

#[test]
fn ask_can_fix_narrow_share_and_preview() {
    let spec =
        maximize([real("x", 0.0, 9.0), integer("n", 1, 9), categorical("c", &["a", "b,c", "d"]), real("t", 0.0, 1.0)]);
    let (study, shell) = start(spec.with(json!({"name": "s"})));
    let ask = r#"ask s -n 6 --fixed x=4.5 --narrow n=2..3 --narrow c=d,"b,c" --shared t --worker w"#;
    let points = |reply: Value| Vec::from_iter(reply["trials"].list().iter().map(|trial| trial["parameters"].clone()));
    let previewed = points(shell.json(&format!("{ask} --preview")));
    assert!(study.trials().is_empty());
    assert_eq!(points(shell.json(ask)), previewed);
    assert!(!previewed.is_empty() && study.trials().iter().all(|trial| trial["worker"] == "w"));
    for point in &previewed {
        assert!(point["x"] == 4.5 && point["c"] != "a" && point["t"] == previewed[0]["t"], "{point}");
        assert!([2, 3].contains(&point["n"].as_u64().unwrap()), "{point}");
    }
    shell.run("ask s --narrow z=1..2").exits(2, "is not a parameter");
}

#[test]
fn exit_codes_tell_a_spent_budget_from_a_held_one() {
    let (_study, shell) = start(reaction().with(json!({"budget": 1})));
    let first = shell.run("ask s -n 2 --request-id once").exits(0, "only 1 trial").out;
    assert_eq!(shell.ok("ask s -n 2 --request-id once"), first);
    shell.run("ask s").exits(5, "pending");
    shell.ok("tell s 1 y=1");
    let reply = shell.run("--json ask s").exits(4, r#""error":"finished""#).out;
    assert_eq!(serde_json::from_str::<Value>(&reply).unwrap()["trials"], json!([]));
}

#[test]
fn reads_show_what_the_api_says() {
    let (study, shell) = start(reaction());
    shell.run("best s").says("No trial qualifies yet.");
    study.import((0..8).map(|i| (json!({"temp": 30 + 10 * i, "solvent": "DMF"}), f64::from(50 - (i - 5) * (i - 5)))));
    assert_eq!(shell.json("best s"), study.call("Best", json!({})));
    assert_eq!(shell.json("diagnose s"), study.call("Diagnose", json!({})));
    assert_eq!(shell.json("show s"), study.call("GetStudy", json!({})));
    assert_eq!(shell.json("list")["studies"].list(), study.server.studies());
    let points = [json!({"temp": 75.5, "solvent": "DMF"}), json!({"temp": 40, "solvent": "THF"})];
    shell.write("stdin", "solvent;temp\nDMF;75,5\nTHF;40\n");
    assert_eq!(shell.json("predict s --file - --rule ei")["points"].list(), study.predict(&points, &rule("ei")));
    assert_eq!(shell.json("predict s temp=40 solvent=THF")["points"].list(), study.predict(&points[1..], &Value::Null));

    let squeezed = |line: &str| shell.ok(line).split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(squeezed("best s").starts_with("As measured: trial state temp solvent y 6 completed 80 DMF 50 "));
    assert!(squeezed("predict s temp=80 solvent=DMF").contains(" 80 DMF 50"));
    assert!(squeezed("diagnose s").contains("effect on y"));
    assert!(squeezed("list").ends_with("s maximize y 8 completed"));
    assert!(squeezed("show s").contains("temp real 20 to 120 °C solvent categorical DMF, THF"));
}

#[test]
fn a_note_cannot_command_the_terminal() {
    let (study, shell) = start(reaction());
    study.call("Tell", json!({"trial": study.ask_one()["id"], "metrics": {"y": 1}, "note": "\u{1b}[2Jgone"}));
    for line in ["trials s", "trials s 1"] {
        assert!(shell.ok(line).contains(r"\u{1b}[2Jgone"));
    }
}

#[test]
fn delete_needs_a_yes() {
    let (study, shell) = start(reaction());
    shell.run("delete s").exits(2, "--yes");
    assert_eq!(study.server.studies().len(), 1);
    shell.run("delete s --yes").says("deleted s (no trials)");
    shell.run("delete s --yes").exits(1, "none named");
}

#[test]
fn renew_names_the_trials_that_are_closed() {
    let (study, shell) = start(reaction());
    shell.ok("ask s -n 2 --lease 1h");
    let before = study.trials()[1]["expires_at"].clone();
    shell.ok("tell s 1 y=1");
    shell.run("renew s 1 2").says("trial 1 is closed\ntrial 2 is renewed");
    assert!(study.trials()[1]["expires_at"].text() > before.text());
}

#[test]
fn completions_cover_the_subcommands() {
    let (_study, shell) = start(reaction());
    for name in ["bash", "zsh", "fish", "powershell"] {
        assert!(shell.ok(&format!("completions {name}")).contains("infeasible-on-timeout"));
    }
}
