//! Spec files, for `create` and `update`.

use super::*;

const YAML: &str = "
name: s
parameters:
  - {name: n, integer: {min: 1, max: 1e3, log: true}}
  - {name: y, categorical: {options: [no, 007, 12]}}
objectives: [{name: cost, goal: minimise}]
acquisition:
  ei:
lease: 10m
";

const TOML: &str = r#"
name = "s"
acquisition = "ei"
lease = 600
parameters = [
  { name = "n", integer = { min = 1, max = 1_000, log = true } },
  { name = "y", categorical = { options = ["no", "007", "12"] } },
]

[[objectives]]
name = "cost"
goal = "MINIMIZE"
"#;

fn spec() -> Value {
    let n = json!({"name": "n", "integer": {"min": 1, "max": 1000, "log": true}});
    json!({"name": "s", "parameters": [n, categorical("y", &["no", "007", "12"])],
           "objectives": [objective("cost", "MINIMIZE")], "acquisition": {"ei": {}}, "lease": "600s"})
}

#[test]
fn every_format_gives_the_same_spec() {
    // The server refuses a spec that differs from that of the existing study.
    let (_study, shell) = start(spec());
    let shown = shell.ok("show s --spec");
    assert_eq!(serde_json::from_str::<Value>(&shown).unwrap(), spec());
    let windows = format!("\u{feff}{}", TOML.replace('\n', "\r\n"));
    for (file, text) in [("a.yml", YAML), ("b.toml", TOML), ("c.TOML", &windows), ("d.json", &shown), ("stdin", &shown)]
    {
        shell.write(file, text);
        shell.ok(&format!("create {}", file.replace("stdin", "-")));
    }
    assert_eq!(shell.json("create a.yml --name t")["study"]["spec"]["name"], "t");
}

#[test]
fn a_faulty_spec_is_refused_with_its_place() {
    let (study, shell) = start(reaction());
    for (file, text, words) in [
        ("a.yaml", YAML.replace("log:", "logg:"), "parameters[0].integer.logg: is not a key of Integer; use min, max"),
        ("a.yaml", YAML.replace("minimise", "least"), "objectives[0].goal: \"least\" is not one of MINIMIZE"),
        ("a.yaml", YAML.replace("007", "1.10"), "options[1]: is text, but was read as 1.1; put"),
        ("a.yaml", YAML.replace("true", "yes"), "parameters[0].integer.log"),
        ("a.yaml", YAML.replace("10m", "soon"), "lease: write a time"),
        ("a.yaml", format!("{YAML}budget: .inf"), "budget"),
        ("a.yaml", format!("{YAML}lease: 1h"), "duplicate"),
        ("a.toml", format!("budget = inf\n{TOML}"), "budget"),
        ("a.toml", format!("{TOML}budget = 5"), "objectives[0].budget: is not a key of Objective"),
        ("a.json", r#"{"budget": 1, "budget": 2}"#.into(), "duplicate"),
        ("a.json", "{\n\"budget\": NaN}".into(), "line 2"),
        ("a.json", "[]".into(), "holds no spec"),
    ] {
        shell.write(file, text);
        shell.run(&format!("create {file} --name t")).exits(1, words).exits(1, file);
    }
    shell.run("create absent.json").exits(1, "absent.json: No such file");
    assert_eq!(study.server.studies().len(), 1);
}

#[test]
fn update_replaces_only_the_keys_that_it_is_given() {
    let (study, shell) = start(reaction().with(json!({"budget": 5, "replicates": true})));
    study.import([(json!({"temp": 50, "solvent": "DMF"}), 1.0)]);
    let mut parameters = study.spec["parameters"].list().to_vec();
    parameters.push(real("hours", 1.0, 9.0));
    shell.write("more.json", json!({"parameters": parameters, "initialTrials": 3}).to_string());
    shell.ok("update s more.json --backfill hours=2 --set lease=1m --clear budget");
    let changes = json!({"parameters": parameters, "initial_trials": 3, "lease": "60s", "replicates": true});
    let now: Value = serde_json::from_str(&shell.ok("show s --spec")).unwrap();
    let expected = reaction().with(changes).to_string().replace(".0", "");
    assert_eq!(now.to_string(), expected);
    assert_eq!(contents(&study), json!([{"temp": 50, "solvent": "DMF", "hours": 2, "y": 1}]));
    shell.run("update s --set budget=9 --revision 1").exits(1, "revision 2");
    shell.run("update s --clear budgte").exits(1, "budgte: is not a key");
}
