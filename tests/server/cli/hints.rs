//! What the server says of the API, in terms of the command line.

use super::*;

#[test]
fn a_refusal_that_names_a_call_names_its_subcommand() {
    let (study, shell) = start(reaction());
    study.tell(&study.ask_one(), 1.0);
    shell.write("edited.json", reaction().with(json!({"budget": 9})).to_string());
    shell.write("data.csv", "trial,y\n1,2");
    for (line, subcommand) in [
        ("show t", "list"),
        ("update s --set budget=9 --revision 7", "show"),
        ("ask s --narrow temp=0..500", "update"),
        ("trials s 9", "trials"),
        ("tell s 1 y=2", "amend"),
        ("import s data.csv", "amend"),
        ("create edited.json", "update"),
    ] {
        let err = shell.run(line).exits(1, "\nhint: ").err;
        assert!(err.lines().count() == 2 && err.contains(&format!("`asktell {subcommand}")), "{err}");
    }
    assert!(!shell.run("tell s new temp=Amend solvent=DMF y=1").exits(1, "Amend").err.contains("hint"));
    assert_eq!(shell.run("show t --json").err.parse::<Value>().unwrap()["error"], "not_found");
}

#[test]
fn update_says_what_a_new_list_lacks() {
    let (_study, shell) = start(reaction());
    let only_temp = format!("parameters=[{}]", real("temp", 0.0, 200.0));
    let update = || shell.spawn("update s --set", &[&only_temp]).end();
    update().exits(0, "parameters: the list is replaced whole, and the new one lacks \"solvent\"");
    assert!(!update().exits(0, "").err.contains("replaced whole"));
}

#[test]
fn a_metric_named_like_a_parameter_has_a_heading_of_its_own() {
    let (study, shell) = start(reaction());
    study.call("Tell", json!({"parameters": {"temp": 50, "solvent": "DMF"}, "metrics": {"y": 1, "temp": 52, "z": 3}}));
    let table = shell.ok("trials s");
    let header: Vec<&str> = table.lines().next().unwrap().split_whitespace().collect();
    assert_eq!(header, ["trial", "state", "temp", "solvent", "y", "metrics.temp", "z"]);
}

#[test]
fn a_change_whose_reply_cannot_be_written_is_not_called_a_refusal() {
    let (study, mut shell) = start(reaction());
    shell.launcher = vec!["sh", "-c", "exec \"$0\" \"$@\" > /dev/full"];
    for line in ["tell s new temp=50 solvent=DMF y=1", "ask s --csv"] {
        shell.run(line).exits(3, "cannot write the reply").exits(3, "--request-id");
    }
    study.assert_counts(json!({"completed": 1, "pending": 1}));
}
