//! Rows that name no trial: each counts once, however often it is imported.

use super::*;

const REPLICATES: &str = "temp,solvent,y,metrics.z\n50,DMF,71,\n50,DMF,71,\n50,DMF,74,\n";

#[test]
fn replicates_all_count_and_a_sheet_may_grow() {
    let (study, shell) = start(reaction());
    shell.import("s --dry-run", REPLICATES).says("dry run: 3 new trials of past data");
    shell.import("s", REPLICATES).says("3 new trials of past data");
    shell.import("s", REPLICATES).says("3 rows that the study had already");
    // Sorted another way, with one cell filled in and a third equal run.
    let grown = "temp,solvent,y,metrics.z\n50,DMF,74,2\n50,DMF,71,\n50,DMF,71,\n50,DMF,71,\n";
    shell
        .import("s", grown)
        .says("1 new trial of past data, 1 trial with further cells, 2 rows that the study had already");
    shell.import("s", grown).says("4 rows that the study had already");
    assert_eq!(fields(&study, "metrics"), json!([{"y": 71}, {"y": 71}, {"y": 74, "z": 2}, {"y": 71}]));
    shell.import("s --as new", REPLICATES).says("3 new trials of past data");
    shell.import("s --as new", REPLICATES).says("3 new trials of past data");
    assert_eq!(study.trials().len(), 10);
}

#[test]
fn however_a_sheet_grows_and_is_sorted_the_study_ends_up_equal_to_it() {
    let (study, shell) = start(reaction());
    let (mut random, mut rows) = (Random(7), Vec::<Value>::new());
    for _ in 0..12 {
        for row in rows.iter_mut().filter(|row| row["z"].is_null()) {
            row["z"] = random.pick(&[json!(1), json!(2), Value::Null, Value::Null]);
        }
        for _ in 0..3 {
            let row = json!({"temp": random.pick(&[30, 40]), "y": random.pick(&[1, 2]), "z": null});
            rows.insert(random.below(rows.len() + 1), row);
        }
        let line = |row: &Value| format!("{},DMF,{},{}", row["temp"], row["y"], row["z"]);
        let mut lines: Vec<String> = rows.iter().map(line).collect();
        shell.import("s", format!("temp,solvent,y,metrics.z\n{}", lines.join("\n"))).exits(0, "");
        let mut recorded: Vec<String> = contents(&study).list().iter().map(line).collect();
        lines.sort();
        recorded.sort();
        assert_eq!(recorded, lines);
    }
}

#[test]
fn an_import_does_not_bring_back_what_was_amended() {
    let (study, shell) = start(reaction());
    shell.import("s", REPLICATES).exits(0, "");
    shell.ok("amend s 1 y=74 temp=51");
    shell.ok("amend s 3 --state abandoned");
    shell.import("s", REPLICATES).says("3 rows that the study had already");
    assert_eq!(study.trials().len(), 3);
}

#[test]
fn nor_does_filling_in_the_rows_of_amended_trials() {
    for state in ["", "COMPLETED"] {
        let (study, shell) = start(reaction());
        let sheet = |more: &str| {
            let rows = [1, 2, 3].map(|row| format!("{row}5,DMF,{row}73,{state},{more}\n"));
            format!("temp,solvent,y,state,note,metrics.z\n{}", rows.concat())
        };
        shell.import("s", sheet(",")).exits(0, "");
        for amendment in ["1 y=17.3 temp=16", "2 --state abandoned", "3 y=37.3 --state abandoned"] {
            shell.ok(&format!("amend s {amendment}"));
        }
        shell.import("s", sheet("wrong vial,4")).says("3 trials with further cells");
        shell.import("s", sheet("wrong vial,4")).says("3 rows that the study had already");
        assert_eq!(fields(&study, "state"), json!(["COMPLETED", "ABANDONED", "ABANDONED"]));
        assert_eq!(fields(&study, "metrics"), json!([{"y": 17.3, "z": 4}, {"y": 273, "z": 4}, {"y": 37.3, "z": 4}]));
        shell.import("s", sheet("wrong vial,4").replace("273", "27.3")).exits(0, "at the points of retracted trial 2");
    }
}

#[test]
fn a_cell_that_was_withdrawn_is_refused_by_its_row_and_column() {
    let (study, shell) = start(reaction());
    study.tell(&study.ask_one(), 1.0);
    let sheet = "trial,y,metrics.z\n1,1,5";
    shell.import("s", sheet).says("1 trial with further cells");
    assert_eq!(study.trials()[0]["metrics"]["z"], 5);
    shell.ok("amend s 1 metrics.z=");
    shell.import("s", sheet).exits(1, "row 2, column \"metrics.z\": this value was withdrawn from trial 1");
    assert_eq!(study.trials()[0]["metrics"], json!({"y": 1}));
}

#[test]
fn an_edited_result_is_not_taken_for_a_replicate() {
    let (study, shell) = start(reaction());
    shell.import("s", REPLICATES).exits(0, "");
    let edited = REPLICATES.replace("74", "47");
    shell.import("s", &edited).exits(1, "row 4, column \"y\": differs from trial 3");
    shell.ok("amend s 3 y=47");
    shell.import("s", &edited).says("3 rows that the study had already");
    // An instrument that writes each day's runs under one name.
    shell.import("s", "temp,solvent,y\n50,DMF,69").exits(0, "replicates of trial 1;").says("1 new trial of past data");
    assert_eq!(study.trials().len(), 4);
}

#[test]
fn what_may_be_an_edit_or_a_replicate_is_pointed_out() {
    let (_study, shell) = start(reaction());
    let sheet = "temp,solvent,y\n30,DMF,0\n40,DMF,5\n";
    shell.import("s", sheet).exits(0, "");
    shell.import("s --dry-run", sheet.replace("40", "41")).exits(0, "this file gave trial 2, which no row matches");
    for (text, words) in [
        (sheet.replace('5', "6"), "replicates of trial 2;"),
        (sheet.replace("40", "90"), "left out row 2, since another file"),
    ] {
        shell.write("next.csv", text);
        shell.run("import s next.csv --dry-run").exits(0, words);
    }
    shell.write("next.csv", format!("{sheet}50,DMF,1"));
    assert_eq!(shell.run("import s next.csv").exits(0, "").err, "");
}

#[test]
fn a_sheet_that_a_spreadsheet_rounded_adds_nothing() {
    let (_study, shell) = start(reaction());
    let mut random = Random(3);
    let runs: Vec<(f64, f64)> = (0..300).map(|_| (20.0 + 100.0 * random.uniform(), 1e-5 * random.normal())).collect();
    let sheet =
        |line: fn(&(f64, f64)) -> String| format!("temp,solvent,y\n{}", String::from_iter(runs.iter().map(line)));
    shell.import("s", sheet(|(temp, y)| format!("{temp},DMF,{y}\n"))).says("300 new trials of past data");
    shell
        .import("s", sheet(|(temp, y)| format!("{temp:.8},DMF,{y:.5E}\n")))
        .says("300 rows that the study had already");
}

#[test]
fn two_imports_at_once_count_once() {
    let (study, shell) = start(reaction());
    shell.write("data.csv", REPLICATES);
    for import in [(); 4].map(|()| shell.spawn("import s data.csv", &[])) {
        import.end().exits(0, "");
    }
    assert_eq!(study.trials().len(), 3);
}

#[test]
fn a_fault_in_the_last_of_many_rows_stores_none() {
    let (study, shell) = start(reaction());
    let rows: String = (0..25_000).map(|i| format!("{},DMF,{i}\n", 20 + i % 100)).collect();
    shell.import("s", format!("temp,solvent,y\n{rows}50,DMSO,1")).exits(1, "row 25002, column \"solvent\"");
    assert!(study.trials().is_empty());
    shell.import("s", format!("temp,solvent,y\n{rows}")).says("25000 new trials of past data");
    assert_eq!(shell.ok("export s").lines().count(), 25_001);
}
