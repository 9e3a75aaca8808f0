//! Input that could be read without a fault, and wrongly.

use super::*;

#[test]
fn a_statistic_is_not_read_as_the_value() {
    let (study, shell) = start(reaction());
    let sheet = |heading: &str| format!("temp;solvent;Ausbeute;{heading}\n50;DMF;61,5;1,7");
    for heading in ["Y (SD)", "y [± %]", "y / SEM", "y % error", "y (min)", "y (predicted)"] {
        shell.import("s", sheet(heading)).exits(1, "may be no unit").exits(1, "--column y=HEADING");
    }
    shell.import("s --column y=Ausbeute --column errors.y=y(sd)", sheet("Y (SD)")).exits(0, "");
    shell.import("s", "temp (K),temp (°C),solvent,y (SD),y (%)\n333,60,DMF,2,70.5").exits(0, "");
    assert_eq!(fields(&study, "metrics"), json!([{"y": 61.5}, {"y": 70.5}]));
    assert_eq!(fields(&study, "errors"), json!([{"y": 1.7}, {}]));
}

#[test]
fn min_is_minutes_where_the_spec_says_so_and_a_name_may_have_brackets() {
    let time = real("time", 0.0, 9.0).with(json!({"unit": "min"}));
    let (_study, shell) = start(maximize([time, real("Pd(OAc)2", 0.0, 9.0)]).with(json!({"name": "s"})));
    shell.import("s", "Time (min),Pd(OAc)2 (mol%),y (J/(mol K))\n5,2,1").says("1 new trial of past data");
}

#[test]
fn a_decimal_comma_does_not_pass_for_two_cells() {
    let (study, shell) = start(reaction());
    let sheet = |next: &str| format!("temp,solvent,y,{next}\n40,DMF,3.5,\n50,DMF,61,5\n60,THF,-70,2\n");
    for next in ["note", "state,note", "labels.plate", "remarks", ""] {
        shell.import("s", sheet(next)).exits(1, "row 3, column \"y\": \"61,5\" may be one number");
    }
    shell.import("s --decimal comma", sheet("note")).exits(1, "--decimal point");
    assert!(study.trials().is_empty());
    for (options, text) in [
        ("--decimal point", sheet("note")),
        ("--ignore plate", sheet("plate")),
        ("", sheet("metrics.z")),
        ("", sheet("plate").replace("3.5,", "3.5,1")),
        ("", sheet("note").replace(',', ";")),
    ] {
        shell.import(&format!("s --dry-run {options}"), text).says("dry run: 3 new trials of past data");
    }
}

#[test]
fn a_row_of_means_is_no_run() {
    let (_study, shell) = start(maximize(cube(1)).with(json!({"name": "s"})));
    let by_well = "well,x0,y\nA1,0.2,1\nA2,0.4,2\nMean,0.3,1.5";
    for sheet in [by_well, "x0,y\n0.2,1\n0.4,2\nMean:,1.5\nSD,0.7"] {
        shell.import("s", sheet).exits(1, "row 4").exits(1, "delete the row");
    }
    shell.import("s --ignore well", by_well).says("3 new trials of past data");

    let (_study, shell) = start(maximize([categorical("pooling", &["mean", "max"])]).with(json!({"name": "s"})));
    shell.import("s", "pooling,y\nmean,1").says("1 new trial of past data");
}

#[test]
fn an_option_with_a_mark_in_it_is_not_read_as_another() {
    let (study, shell) = start(maximize([categorical("rpm", &["1", "1000", "2.50"])]).with(json!({"name": "s"})));
    for sheet in ["rpm,y\n\"1,000\",1", "rpm;y\n1.000;1"] {
        shell.import("s", sheet).exits(1, "is not an option");
    }
    shell.import("s --decimal comma", "rpm;y\n1.000;1\n2,5;2").exits(0, "");
    assert_eq!(contents(&study), json!([{"rpm": "1000", "y": 1}, {"rpm": "2.50", "y": 2}]));
}

#[test]
fn a_name_that_is_nearly_a_parameters_does_not_move_a_trial() {
    let (study, shell) = start(maximize([real("T", 20.0, 200.0)]).with(json!({"name": "s"})));
    study.ask_one();
    shell.run("tell s 1 y=3 t=120").exits(2, "write T for what was really run, or metrics.t");
    shell.ok("tell s 1 y=3 metrics.t=120 T=60");
    assert_eq!(contents(&study), json!([{"T": 60, "t": 120, "y": 3}]));
}

#[test]
fn yaml_does_not_respell_a_name() {
    let (study, shell) = start(reaction());
    for word in ["2024_01", "+1", "0x1F"] {
        shell.spawn("update s --set", &[&format!("labels={{run: {word}}}")]).end().exits(1, "put it in quotes");
    }
    shell.spawn("update s --set budget=1_000 --set", &["labels={run: 2024, lot: 007}"]).end().exits(0, "");
    let spec = &study.call("GetStudy", json!({}))["study"]["spec"];
    assert_eq!((&spec["budget"], &spec["labels"]), (&json!(1000), &json!({"run": "2024", "lot": "007"})));
}
