//! The genetic source of candidates.

use crate::harness::*;

fn genetic(dimensions: usize, settings: Value) -> Value {
    minimize(cube(dimensions)).with(json!({"genetic": settings}))
}

/// Settings under which every child lies between its parents.
fn inbred(population: usize) -> Value {
    json!({"population": population, "mutation_probability": 0, "blend_alpha": 0, "crossover_probability": 1})
}

/// Points within [0.25, 0.35]^2, around the bottom of the bowl.
fn elite(count: usize) -> Vec<Value> {
    let shrunk = |p: &Value| at(&[0.25 + 0.1 * p["x0"].num(), 0.25 + 0.1 * p["x1"].num()]);
    spread(count, 2).iter().map(shrunk).collect()
}

fn within_box_of(parents: &[Value], child: &Value) -> bool {
    ["x0", "x1"].iter().all(|name| {
        let (values, value) = (column(parents, name), child[name].num());
        values.iter().any(|parent| parent.num() <= value) && values.iter().any(|parent| parent.num() >= value)
    })
}

#[test]
fn the_opening_is_a_latin_hypercube_of_five_points_a_parameter() {
    let study = Study::start(genetic(3, json!({})));
    let trials = study.run(16, bowl);
    assert!(trials[..15].iter().all(|trial| trial["chosen_by"] == "initial"));
    assert_ne!(trials[15]["chosen_by"], "initial");

    let strata = |name| Vec::from_iter(trials[..15].iter().map(|t| (t["parameters"][name].num() * 15.0) as usize));
    let strata = ["x0", "x1", "x2"].map(strata);
    assert!(strata[0] != strata[1] && strata[1] != strata[2], "{strata:?}");
    for mut axis in strata {
        axis.sort_unstable();
        assert_eq!(axis, Vec::from_iter(0..15));
    }
}

#[test]
fn the_default_count_is_the_evaluated_share_of_a_generation() {
    let server = Server::start();
    for (settings, count) in [
        (json!({}), 4),
        (json!({"population": 14}), 2),
        (json!({"population": 10, "evaluation_ratio": 0.5}), 5),
        (json!({"population": 10, "evaluation_ratio": 1}), 10),
        (json!({"population": 10, "evaluation_ratio": 0.01}), 1),
    ] {
        let study = server.create(genetic(5, settings.clone()));
        study.import_from(&spread(25, 5), bowl);
        assert_eq!(study.call("Ask", json!({}))["trials"].list().len(), count, "{settings}");
    }
}

#[test]
fn only_the_best_completed_trials_breed() {
    let server = Server::start();
    let others: Vec<_> = spread(30, 2).into_iter().filter(|point| bowl(point) > 0.02).collect();
    for (spec, sign) in [(minimize(cube(2)), 1.0), (maximize(cube(2)), -1.0)] {
        let study = server.create(spec.with(json!({"genetic": inbred(8)})));
        study.import_from(&[others.clone(), elite(8)].concat(), |p| sign * bowl(p));
        for rule in each_rule() {
            for child in points_of(&study.ask_by(&rule, 2)) {
                assert!(within_box_of(&elite(8), &child), "{rule}: {child}");
            }
        }
        assert_distinct(&points_of(&study.trials()));
    }
}

#[test]
fn pending_trials_never_breed() {
    // The population has room for the pending trials, and the rule would favour their far-flung children.
    let study = Study::start(genetic(2, inbred(20)).with(json!({"acquisition": rule("max_unc")})));
    study.ask(10);
    study.import_from(&elite(10), bowl);
    for child in points_of(&study.ask(8)) {
        assert!(within_box_of(&elite(10), &child), "{child}");
    }
}

#[test]
fn mutation_and_blending_each_reach_beyond_the_parents() {
    let server = Server::start();
    for change in [json!({"mutation_probability": 0.5}), json!({"blend_alpha": 20})] {
        let study = server.create(genetic(2, inbred(10).with(change.clone())));
        study.import_from(&elite(10), bowl);
        let children = points_of(&study.ask_by(&rule("max_unc"), 4));
        assert!(children.iter().any(|child| !within_box_of(&elite(10), child)), "{change}");
    }
}

#[test]
fn the_pipeline_improves_a_sphere() {
    let server = Server::start();
    for name in ["ei", "lcb"] {
        let study = server.create(genetic(5, json!({})).with(json!({"acquisition": rule(name), "budget": 125})));
        study.run(25, bowl);
        let opening = study.best()["metrics"]["y"].num();
        for _ in 0..25 {
            for trial in study.call("Ask", json!({}))["trials"].list() {
                study.tell(trial, bowl(&trial["parameters"]));
            }
        }
        study.assert_counts(json!({"completed": 125}));
        let last = study.best()["metrics"]["y"].num();
        assert!(last < opening / 20.0, "{name} went from {opening} to {last}");
    }
}
