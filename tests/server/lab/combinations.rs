//! Every rule, with each feature of a study, each pair of them and all at once.

use super::{calls::*, oracle::*, random_specs::*, words::*};
use crate::harness::*;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Feature {
    Mixture,
    Pool,
    TwoObjectives,
    FourObjectives,
    Match,
    Limits,
    Failures,
    Plates,
    Genetic,
    NewSpec,
}

use Feature::*;

const FEATURES: [Feature; 10] =
    [Mixture, Pool, TwoObjectives, FourObjectives, Match, Limits, Failures, Plates, Genetic, NewSpec];

fn parameters(ligands: &[&str]) -> Vec<Value> {
    vec![real("a", 0.0, 1.0), stepped("b", 0.0, 1.0, 0.05), real("c", 0.0, 1.0), categorical("ligand", ligands)]
}

fn spec(features: &[Feature], rule: &Value) -> Value {
    let has = |feature| features.contains(&feature);
    let count = 1 + usize::from(has(TwoObjectives)) + 3 * usize::from(has(FourObjectives));
    let mut objectives: Vec<_> =
        (0..count).map(|i| objective(&format!("m{i}"), ["MAXIMIZE", "MINIMIZE"][i % 2])).collect();
    if has(Match) {
        objectives[0] = matching("m0", 0.5);
    }
    minimize(parameters(&["XPhos", "SPhos", "dppf"])).with(json!({
        "objectives": objectives,
        "constraints": has(Mixture).then(|| [mixture(&["a", "b", "c"])]),
        "pool": has(Pool),
        "limits": has(Limits).then(|| [at_most("impurity", 0.5)]),
        "genetic": has(Genetic).then(|| json!({})),
        "acquisition": rule,
        "initial_trials": 8,
    }))
}

fn measure(point: &Value) -> Value {
    let [a, b, c] = ["a", "b", "c"].map(|name| point[name].num());
    let metrics = (0..5)
        .map(|i| (format!("m{i}"), (f64::from(i) + 2.0 * a - b).sin() + c * f64::from(point["ligand"] == "dppf")));
    Value::from_iter(metrics).with(json!({"impurity": a * a + c / 2.0}))
}

fn exercise(mut study: Study, features: &[Feature], rule: &Value) {
    let candidates = if features.contains(&Pool) {
        lattice(&json!({"parameters": parameters(&["XPhos", "SPhos", "dppf"])}))
    } else {
        Vec::new()
    };
    if !candidates.is_empty() {
        study.add_candidates(&allowed(&study.spec, &candidates));
    }
    let opening = study.suggest(json!({"count": 10}));
    let fails = |point: &Value| features.contains(&Failures) && points_of(&opening[..2]).contains(point);
    study.report(&opening, |point| if fails(point) { Value::Null } else { measure(point) });

    let request =
        if features.contains(&Plates) { json!({"count": 4, "shared": ["ligand"]}) } else { json!({"count": 1}) };
    let mut trials = study.suggest(request.clone());
    if features.contains(&NewSpec) {
        study.update(json!({"parameters": parameters(&["dppf", "SPhos"]), "forbidden": [{"b": 0}]}), json!({}));
    }
    trials.extend(study.suggest(request));
    for trial in &trials {
        let chosen_by = trial["chosen_by"].text();
        assert!(if rule.is_null() { RULES.contains(&chosen_by) } else { rule.get(chosen_by).is_some() }, "{trial}");
        assert!(
            candidates.is_empty() || candidates.iter().any(|point| has_values(point, &trial["parameters"])),
            "{trial}"
        );
        assert_sound(&trial["predicted"]["m0"]);
    }
    assert_distinct(&points_of(&[&opening[..], &trials].concat()));

    for answer in study.predict(&points_of(&trials[..1]), rule) {
        assert!(
            (0.0..=1.0).contains(&answer["feasibility"].num()) && answer["score"].is_number() != rule.is_null(),
            "{answer}"
        );
    }
    if rule.is_null() {
        assert!(!study.call("Best", json!({}))["recommended"].list().is_empty());
        assert!(study.fit("m0")["results"].num() >= 8.0);
    }
}

/// Each combination gets one rule in `stride`, and the rules take turns.
fn cross(combinations: impl IntoIterator<Item = Vec<Feature>>, stride: usize) {
    let server = Server::start();
    for (turn, features) in combinations.into_iter().enumerate() {
        for rule in each_rule().into_iter().skip(turn % stride).step_by(stride) {
            // Shown only on failure, when the last line is the culprit.
            println!("{rule} with {features:?}");
            let spec = spec(&features, &rule);
            if features.contains(&Pool) && features.contains(&Genetic) {
                let request = json!({"spec": spec.with(json!({"name": "refused"}))});
                assert_refused(server.try_call("CreateStudy", request), Code::InvalidArgument, "pool");
            } else {
                exercise(server.create(spec), &features, &rule);
            }
        }
    }
}

#[test]
fn every_rule_works_with_each_feature() {
    cross(FEATURES.map(|feature| vec![feature]), 1);
}

#[test]
fn each_pair_of_features_works_or_is_refused_at_creation() {
    cross((0..FEATURES.len()).flat_map(|i| (0..i).map(move |j| vec![FEATURES[j], FEATURES[i]])), 3);
}

#[test]
fn every_rule_works_with_all_that_can_go_together() {
    let without = |left_out: [Feature; 2]| FEATURES.into_iter().filter(|feature| !left_out.contains(feature)).collect();
    cross([[Pool, FourObjectives], [Genetic, FourObjectives], [Pool, TwoObjectives]].map(without), 1);
}
