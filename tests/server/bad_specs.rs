//! A bad spec is refused with the name of what is wrong, and creates nothing.

use crate::harness::*;

/// Each row changes some fields of a good spec.
#[track_caller]
fn assert_specs_refused<'a>(table: impl IntoIterator<Item = (&'a str, Value)>) {
    let server = Server::start();
    let good = minimize([real("heat", 0.0, 1.0)]).with(json!({"name": "good"}));
    assert_each_refused(Code::InvalidArgument, table, |changes| {
        server.try_call("CreateStudy", json!({"spec": good.clone().with(changes)}))
    });
    assert!(server.studies().is_empty());
    server.create(good);
}

#[test]
fn a_missing_spec_is_refused() {
    assert_refused(Server::start().try_call("CreateStudy", json!({})), Code::InvalidArgument, "spec");
}

#[test]
fn bad_study_names_are_refused() {
    let names = ["", "two words", "-dash", ".dot", "a/b", "naïve", &"n".repeat(129)];
    assert_specs_refused(names.map(|name| ("name", json!({"name": name}))));
}

#[test]
fn bad_lists_of_parameters_are_refused() {
    assert_specs_refused([
        ("parameters", json!({"parameters": []})),
        ("name", json!({"parameters": [real("", 0.0, 1.0)]})),
        ("heat", json!({"parameters": [real("heat", 0.0, 1.0), integer("heat", 0, 5)]})),
    ]);
}

#[test]
fn bad_parameters_are_refused_by_name() {
    let kinds = [
        json!({}),
        json!({"real": {"max": 1}}),
        json!({"real": {"min": -1}}),
        json!({"real": {"min": 2, "max": 1}}),
        json!({"real": {"min": "NaN", "max": 1}}),
        json!({"real": {"min": 0, "max": "Infinity"}}),
        json!({"real": {"min": -1, "max": 1, "log": true}}),
        json!({"real": {"min": 0, "max": 1, "step": 0}}),
        json!({"real": {"min": 0, "max": 1, "step": -0.1}}),
        json!({"real": {"min": 0, "max": 1, "step": "NaN"}}),
        json!({"integer": {"max": 5}}),
        json!({"integer": {"min": 5, "max": 1}}),
        json!({"integer": {"min": 0.5, "max": 5}}),
        json!({"integer": {"min": 0, "max": 1e16}}),
        json!({"integer": {"min": 0, "max": 5, "step": 1.5}}),
        json!({"integer": {"min": 0, "max": 5, "log": true}}),
        json!({"discrete": {"values": []}}),
        json!({"discrete": {"values": [1, 2, 1]}}),
        json!({"discrete": {"values": [1, "NaN"]}}),
        json!({"discrete": {"values": [0, 1], "log": true}}),
        json!({"categorical": {"options": []}}),
        json!({"categorical": {"options": ["a", "b", "a"]}}),
    ];
    assert_specs_refused(kinds.map(|kind| ("dose", json!({"parameters": [kind.with(json!({"name": "dose"}))]}))));
}

#[test]
fn bad_objectives_are_refused() {
    let noisy = |sd: Value| json!([objective("y", "MINIMIZE").with(json!({"noise_sd": sd}))]);
    let table = [
        ("objectives", json!([])),
        ("name", json!([objective("", "MINIMIZE")])),
        ("goal", json!([{"name": "y"}])),
        ("goal", json!([{"name": "y", "goal": 99}])),
        ("cost", json!([objective("cost", "MINIMIZE"), objective("cost", "LEARN")])),
        ("noise_sd", noisy(json!(-1))),
        ("noise_sd", noisy(json!("NaN"))),
        ("noise_sd", noisy(json!("Infinity"))),
    ];
    assert_specs_refused(table.map(|(word, objectives)| (word, json!({"objectives": objectives}))));
}

pub fn bad_rules() -> [(&'static str, Value); 14] {
    [
        ("purity", json!({"max_unc": {"weights": {"y": 1, "purity": 1}}})),
        ("weights", json!({"max_unc": {"weights": {"y": -1}}})),
        ("weights", json!({"max_unc": {"weights": {"y": "NaN"}}})),
        ("xi", json!({"ei": {"xi": "NaN"}})),
        ("kappa", json!({"lcb": {"kappa": -1}})),
        ("kappa", json!({"lcb": {"kappa": "Infinity"}})),
        ("delta", json!({"lcb": {"delta": 0}})),
        ("delta", json!({"lcb": {"delta": 1.5}})),
        ("delta", json!({"lcb": {"delta": "NaN"}})),
        ("samples", json!({"rovr": {"samples": 0}})),
        ("regularization", json!({"rovr": {"regularization": -0.1}})),
        ("regularization", json!({"rovr": {"regularization": "NaN"}})),
        ("samples", json!({"mes": {"samples": 0}})),
        ("samples", json!({"jes": {"samples": 0}})),
    ]
}

#[test]
fn bad_rules_are_refused() {
    assert_specs_refused(bad_rules().map(|(word, rule)| (word, json!({"acquisition": rule}))));
}

#[test]
fn bad_genetic_settings_are_refused() {
    let table = [
        ("population", json!(0)),
        ("crossover_probability", json!(1.5)),
        ("blend_alpha", json!(-0.1)),
        ("blend_alpha", json!("NaN")),
        ("mutation_probability", json!(-0.1)),
        ("mutation_probability", json!("NaN")),
        ("evaluation_ratio", json!(-0.1)),
        ("evaluation_ratio", json!(1.5)),
    ];
    assert_specs_refused(table.map(|(field, value)| (field, json!({"genetic": {field: value}}))));
}

#[test]
fn bad_fixed_priors_are_refused() {
    let prior = json!({"lengthscales": {"heat": 0.3}, "signal_sd": 1});
    let objectives = [objective("y", "MINIMIZE").with(json!({"noise_sd": 0.1}))];
    let model = |model: Value| json!({"objectives": objectives, "model": model});
    let changed = |changes: Value| model(json!({"kernel": "RBF", "fixed": {"y": prior.clone().with(changes)}}));
    assert_specs_refused([
        ("kernel", model(json!({"kernel": 99}))),
        ("kernel", model(json!({"fixed": {"y": prior}}))),
        ("noise_sd", json!({"model": {"kernel": "RBF", "fixed": {"y": prior}}})),
        ("purity", model(json!({"kernel": "RBF", "fixed": {"purity": prior}}))),
        ("heat", changed(json!({"lengthscales": {}}))),
        ("heat", changed(json!({"lengthscales": {"heat": 0}}))),
        ("heat", changed(json!({"lengthscales": {"heat": "NaN"}}))),
        ("dose", changed(json!({"lengthscales": {"heat": 0.3, "dose": 0.3}}))),
        ("signal_sd", changed(json!({"signal_sd": 0}))),
        ("mean", changed(json!({"mean": "Infinity"}))),
    ]);
}
