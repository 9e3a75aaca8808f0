//! Sheets that name trials: those from `ask --csv`, and exports.

use super::*;

/// Puts `cells` in place of the empty y, state and note of a trial's row.
fn filled(form: &str, trial: u32, cells: &str) -> String {
    let row = form.lines().find(|row| row.starts_with(&format!("{trial},"))).unwrap();
    form.replace(row, &row.replace(",,,,", &format!(",{cells},")))
}

#[test]
fn a_form_is_imported_as_it_fills() {
    let (study, shell) = start(reaction());
    let form = shell.ok("ask s -n 3 --csv");
    assert!(form.starts_with("trial,temp,solvent,y,state,note,study\n1,"));
    let form = filled(&filled(&form, 1, "63.2,,clear"), 2, ",infeasible,");
    shell.import("s", form.replace("clear,s", "clear,S")).exits(1, "row 2, column \"study\": names another study");
    shell.import("s", &form).says("2 results of asked trials, 1 row left out for having no result");
    let form = filled(&form, 3, "70,,") + ",55,DMF,12,,an extra run,\n";
    shell
        .import("s", &form)
        .says("1 result of asked trials, 1 new trial of past data, 2 rows that the study had already");
    shell.import("s", &form).says("4 rows that the study had already");
    assert_eq!(fields(&study, "state"), json!(["COMPLETED", "INFEASIBLE", "COMPLETED", "COMPLETED"]));
    assert_eq!(fields(&study, "metrics"), json!([{"y": 63.2}, {}, {"y": 70}, {"y": 12}]));
    assert_eq!(fields(&study, "note"), json!(["clear", "", "", "an extra run"]));
    shell.import("s", form.replace(",63.2,", ",64,")).exits(1, "row 2, column \"y\": trial 1 already has 63.2");
}

#[test]
fn an_edited_parameter_is_what_was_run_and_a_shortened_one_is_not() {
    let (study, shell) = start(reaction());
    let asked: Vec<f64> = study.ask(2).iter().map(|trial| trial["parameters"]["temp"].num()).collect();
    shell.import("s", format!("trial,temp,y,study\n1,{:.8},1,s\n2,61.5,2,s", asked[0])).exits(0, "");
    let run: Vec<f64> = study.trials().iter().map(|trial| trial["parameters"]["temp"].num()).collect();
    assert_eq!(run, [asked[0], 61.5]);
    shell.import("s", format!("trial,temp,y,study\n2,{},,s", asked[1])).says("1 row that the study had already");
}

#[test]
fn what_is_entered_without_a_result_is_pointed_out() {
    let (_study, shell) = start(reaction().with(json!({"replicates": true})));
    let form = shell.ok("ask s -n 3 --csv --fixed temp=50");
    assert_eq!(shell.import("s", &form).exits(0, "").err, "");
    let edited = filled(&form, 3, ",,vial dropped").replace("\n1,50,", "\n1,55,") + ",60,DMF,,,,\n,70,DMF,,,spilt,";
    shell.import("s", edited).exits(0, "entered in rows 2, 4, 6 is not stored").exits(0, "`state` column");
}

#[test]
fn a_users_own_trial_numbers_are_not_taken_for_ids() {
    let (study, shell) = start(reaction());
    study.ask(2);
    let own = "Trial,temp,solvent,y\n1,50,DMF,7\n";
    shell.import("s", own).exits(1, "differs from trial 1").exits(1, "--as past");
    shell.import("s", own.replace("\n1,", "\nA1,")).exits(1, "row 2, column \"Trial\": the study has no trial \"A1\"");
    // An export from another server, of a study with the same name.
    shell.import("s", "trial,temp,solvent,y,study,told_at\n1,50,DMF,7,s,2020-01-01T00:00:00Z").exits(1, "differs from");
    shell.import("s --as past", own).says("1 new trial of past data");
    shell.import("s --as results", own).says("1 result of asked trials");
    shell.import("s", "trial,y\n2,8").says("1 result of asked trials");
    assert_eq!(fields(&study, "metrics"), json!([{"y": 7}, {"y": 8}, {"y": 7}]));
}

#[test]
fn an_export_comes_back_unchanged_and_holds_no_formula() {
    let texts = ["=1+1", "-", "+x", "@A1", "'=kept", " padded ", "a,\"b\"\r\nc; d", "\t=1", "007", "naïve 水"];
    // Names that clash with the fixed columns, with each other but for case, and with a metric.
    let parameters = [categorical("=cmd", &texts), real("state", -1.0, 1.0), real("T", 0.0, 1.0), real("t", 0.0, 1.0)];
    let (study, shell) = start(maximize(parameters).with(json!({"name": "s"})));
    let mut random = Random(1);
    for (text, state) in texts.iter().zip(["COMPLETED", "INFEASIBLE", "ABANDONED"].iter().cycle()) {
        let point = json!({"=cmd": text, "state": -random.uniform(), "T": 1e-300, "t": 0.125});
        let y = if *state == "INFEASIBLE" { json!("NaN") } else { json!(1e300 * random.normal()) };
        let outcome = json!({"metrics": {"y": y, "t": 1, "-note": 2}, "errors": {"t": 0.1}, "labels": {"=l": text}});
        study.call("Tell", outcome.with(json!({"parameters": point, "state": state, "note": text})));
    }
    study.ask(1);
    let export = shell.ok("export s --bom");
    for row in csv::ReaderBuilder::new().has_headers(false).from_reader(export.as_bytes()).records() {
        let is_formula = |cell: &str| cell.starts_with(['=', '+', '-', '@', '\t']) && cell.parse::<f64>().is_err();
        assert!(!row.unwrap().iter().any(is_formula), "{export}");
    }
    shell.import("s", &export).says("10 rows that the study had already, 1 row left out for having no result");

    let other = study.server.create(study.spec.clone().with(json!({"name": "other"})));
    shell.import("other", &export).says("10 new trials of past data, 1 row left out for having no result");
    for (copy, original) in other.trials().iter().zip(study.trials()) {
        assert_eq!(copy["labels"]["=l"], original["labels"]["=l"]);
        for field in ["parameters", "metrics", "errors", "state", "note"] {
            assert_eq!(copy[field], original[field]);
        }
    }
    let lines: Vec<Value> = shell.ok("export other --json").lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(fields(&other, "note"), Value::from_iter(lines.iter().map(|trial| trial["note"].clone())));
}

#[test]
fn a_pool_loads_whole_or_not_at_all_and_only_once() {
    let (study, shell) = start(reaction().with(json!({"pool": true})));
    let library = "id,temp,solvent\na,30,DMF\nb,40,THF\n";
    shell.import("s", format!("{library}c,50,water")).exits(1, "row 4, column \"solvent\": \"water\" is not an option");
    shell.import("s", library).says("2 candidates for the pool");
    shell.import("s", library).says("2 rows that the pool had already");
    shell.import("s --as pool", "temp,solvent,y\n50,DMF,1").says("1 candidate for the pool");
    assert_eq!(study.call("Ask", json!({"count": 9}))["trials"].list().len(), 3);
}
