//! The form for a new study.

use super::*;

const FORM: [(&str, &str); 9] = [
    ("name", "coupling"),
    ("parameters.0.name", "temperature"),
    ("parameters.0.kind", "real"),
    ("parameters.0.min", "20"),
    ("parameters.0.max", " 120 "),
    ("parameters.1.name", ""),
    ("parameters.1.kind", "real"),
    ("objectives.0.name", "yield"),
    ("objectives.0.goal", "maximize"),
];

/// A later field replaces an earlier one of its name.
fn send(server: &Server, changes: &[(&str, &str)]) -> Page {
    Visitor::new(server).post("/new", &[&FORM, changes].concat())
}

#[test]
fn the_form_makes_the_same_study_as_the_api() {
    let server = Server::start();
    let fields = "total=100&budget=40&seed=7&rule=rovr\
        &parameters.0.unit=°C&parameters.0.step=0.5&parameters.0.mixed=on\
        &parameters.2.name=solvent&parameters.2.kind=categorical&parameters.2.values=1,4-dioxane%0D%0A THF %0D%0A\
        &parameters.3.name=vial&parameters.3.kind=discrete&parameters.3.values=2%0A20&parameters.3.log=on\
        &parameters.10.name=rest&parameters.10.kind=integer&parameters.10.min=0&parameters.10.max=50\
        &parameters.10.mixed=on\
        &objectives.1.name=pH&objectives.1.goal=match&objectives.1.target=7&objectives.1.noise_sd=0.1\
        &limits.0.name=impurity&limits.0.max=2&initial_trials=6&replicates=on";
    let fields: Vec<(String, String)> = serde_urlencoded::from_str(fields).unwrap();
    let fields: Vec<_> = fields.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    for _double_click in 0..2 {
        assert_eq!(send(&server, &fields).redirect(), "/studies/coupling/run");
    }
    // Any other spec would be refused.
    server.create(json!({
        "name": "coupling",
        "parameters": [
            stepped("temperature", 20.0, 120.0, 0.5).with(json!({"unit": "°C"})),
            categorical("solvent", &["1,4-dioxane", "THF"]),
            {"name": "vial", "discrete": {"values": [2, 20], "log": true}},
            integer("rest", 0, 50),
        ],
        "objectives": [objective("yield", "MAXIMIZE"), {"name": "pH", "goal": "MATCH", "target": 7, "noise_sd": 0.1}],
        "limits": [{"metric": "impurity", "max": 2}],
        "constraints": [{"coefficients": {"temperature": 1, "rest": 1}, "min": 100, "max": 100}],
        "acquisition": rule("rovr"), "budget": 40, "seed": 7, "initial_trials": 6, "replicates": true,
    }));
    assert_eq!(server.studies().len(), 1);
}

#[test]
fn a_refused_form_keeps_what_was_typed_and_points_at_the_field() {
    let server = Server::start();
    for (field, typed, words) in [
        ("parameters.0.min", "200", "temperature, min: 200.0 must be below max"),
        ("parameters.0.max", "1,5", "temperature, max: \"1,5\" is not a number"),
        ("parameters.0.max", "", "temperature, max: is blank"),
        ("parameters.0.name", "", "Row 1 of the parameters, name: a name is empty"),
        ("objectives.0.noise_sd", "-1", "yield, noise_sd: must be"),
        ("name", "my study", "name:"),
        ("budget", "many", "budget: \"many\" is not a whole number"),
    ] {
        let page = send(&server, &[(field, typed)]);
        page.refuses(422, words);
        assert_eq!((page.field(field), page.field_at_fault()), (typed, Some(field)));
        assert_eq!(page.field("objectives.0.name"), "yield");
    }
    send(&server, &[("objectives.0.goal", "")]).refuses(422, "yield, goal: is not chosen");
    send(&server, &[("parameters.0.mixed", "on")]).refuses(422, "total: is blank");
    assert!(server.studies().is_empty());
    send(&server, &[]).redirect();
    send(&server, &[("budget", "5")]).refuses(422, "name: another study has it");
}

#[test]
fn adding_a_row_creates_nothing() {
    let server = Server::start();
    let page = send(&server, &[("add", "parameters")]);
    assert_eq!((page.field("parameters.0.min"), page.field("parameters.2.name")), ("20", ""));
    assert!(server.studies().is_empty());
}

#[test]
fn names_typed_on_one_line_are_refused() {
    let list = [("parameters.0.kind", "categorical"), ("parameters.0.values", "DMF, THF")];
    send(&Server::start(), &list).refuses(422, "one on each line");
}
