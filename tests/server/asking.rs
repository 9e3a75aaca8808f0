//! Ask: counts, the budget, the opening, and what a trial records.

use std::thread;

use crate::harness::*;

#[test]
fn the_count_is_1_by_default_and_may_be_0() {
    let study = Study::start(minimize(cube(2)));
    let none = study.call("Ask", json!({"count": 0}));
    assert_eq!(none, json!({"trials": [], "shortfall": "SHORTFALL_UNSPECIFIED", "warnings": []}));
    assert_eq!(study.call("Ask", json!({}))["trials"].list().len(), 1);
    study.assert_counts(json!({"pending": 1}));
}

#[test]
fn an_asked_trial_is_pending_and_names_its_worker() {
    let study = Study::start(minimize(cube(2)));
    let trial = study.call("Ask", json!({"worker": "robot"}))["trials"][0].take();
    assert_eq!(json!([trial["id"], trial["state"], trial["worker"]]), json!([1, "PENDING", "robot"]));
    assert_eq!(json!([trial["metrics"], trial["missing_metrics"]]), json!([{}, []]));
    assert!(trial["asked_at"].is_string() && trial["told_at"].is_null() && trial["suggested"].is_null(), "{trial}");
    assert_eq!(study.trial(&trial["id"]), trial);
}

#[test]
fn the_budget_counts_every_asked_trial_but_the_abandoned() {
    let study = Study::start(minimize(cube(2)).with(json!({"budget": 3})));
    let first = study.ask(2);
    let short = study.call("Ask", json!({"count": 2}));
    assert_eq!((short["trials"].list().len(), short["shortfall"].text()), (1, "WAITING_FOR_PENDING"));

    study.tell(&first[0], 1.0);
    study.close(&first[1], "INFEASIBLE");
    assert_eq!(study.call("Ask", json!({}))["shortfall"], "WAITING_FOR_PENDING");
    study.close(&short["trials"][0], "ABANDONED");
    study.run(1, bowl);

    let spent = study.call("Ask", json!({}));
    assert_eq!((spent["trials"].list().len(), spent["shortfall"].text()), (0, "BUDGET_REACHED"));
}

#[test]
fn concurrent_asks_do_not_overspend_the_budget() {
    let study = Study::start(minimize(cube(2)).with(json!({"budget": 10})));
    study.import_from(&spread(10, 2), bowl);
    thread::scope(|scope| {
        for _ in 0..20 {
            scope.spawn(|| study.call("Ask", json!({"count": 3})));
        }
    });
    study.assert_counts(json!({"pending": 10, "completed": 10}));
}

#[test]
fn the_opening_depends_on_the_seed_and_space_alone() {
    let server = Server::start();
    let opening = |changes: Value| {
        let spec = minimize([real("x", 0.0, 1.0), integer("n", 1, 50), categorical("gas", &["N2", "Ar"])]);
        let study = server.create(spec.with(json!({"initial_trials": 7})).with(changes));
        points_of(&study.run(7, |p| p["x"].num()))
    };
    let first = opening(json!({}));
    for rule in each_rule() {
        assert_eq!(opening(json!({"acquisition": rule})), first, "{rule}");
    }
    assert!(opening(json!({"seed": 2})).iter().filter(|point| first.contains(point)).count() <= 1);
}

#[test]
fn the_opening_is_the_same_in_one_batch_as_one_by_one() {
    let server = Server::start();
    let [batch, singly] = [(); 2].map(|()| server.create(minimize(cube(3)).with(json!({"initial_trials": 8}))));
    assert_eq!(points_of(&batch.ask(8)), points_of(&singly.run(8, bowl)));
}

#[test]
fn the_opening_uses_options_evenly() {
    let server = Server::start();
    let (solvents, bases) = (["water", "ethanol", "toluene"], ["KOH", "CsF", "TEA", "DBU"]);
    for seed in 0..10 {
        let spec = minimize([categorical("solvent", &solvents), real("x", 0.0, 1.0), categorical("base", &bases)]);
        let points = points_of(&server.create(spec.with(json!({"initial_trials": 12, "seed": seed}))).ask(12));
        let uses = |name: &str, option: &str| points.iter().filter(|point| point[name] == option).count();
        assert_eq!(solvents.map(|solvent| uses("solvent", solvent)), [4; 3], "seed {seed}");
        assert_eq!(bases.map(|base| uses("base", base)), [3; 4], "seed {seed}");
    }
}

#[test]
fn the_opening_fills_a_log_scale_evenly() {
    let study = Study::start(minimize([log_real("rate", 1e-4, 1.0)]).with(json!({"initial_trials": 32})));
    let rates = column(&points_of(&study.ask(32)), "rate");
    for decade in [1e-4..1e-3, 1e-3..1e-2, 1e-2..1e-1, 1e-1..1.0] {
        let count = rates.iter().filter(|rate| decade.contains(&rate.num())).count();
        assert!((6..=10).contains(&count), "{count} of 32 lie in {decade:?}");
    }
}

#[test]
fn imported_results_count_towards_the_opening() {
    let study = Study::start(minimize(cube(2)).with(json!({"initial_trials": 5, "acquisition": rule("ei")})));
    study.import_from(&spread(3, 2), bowl);
    study.run(3, bowl);
    assert_eq!(column(&study.trials(), "chosen_by"), ["user", "user", "user", "initial", "initial", "ei"]);
}

#[test]
fn an_ask_overrides_the_rule_for_that_call_alone() {
    let study = Study::start(minimize(cube(2)).with(json!({"acquisition": {"lcb": {"kappa": 3}}})));
    study.import_from(&spread(10, 2), bowl);
    assert_eq!(study.ask_by(&json!({"ei": {"xi": 0.01}}), 1)[0]["acquisition"], json!({"ei": {"xi": 0.01}}));
    assert_eq!(study.ask_one()["acquisition"], json!({"lcb": {"kappa": 3}}));
}

#[test]
fn a_trial_records_its_rule_and_what_the_model_expected() {
    let study = Study::start(minimize(cube(2)));
    study.import_from(&spread(20, 2), bowl);
    for rule in each_rule() {
        let trial = study.ask_by(&rule, 1).remove(0);
        let name = trial["chosen_by"].text();
        assert!(RULES.contains(&name) && trial["acquisition"][name].is_object(), "{trial}");
        assert!(rule.is_null() || rule[name].is_object(), "{rule}: {trial}");
        assert_sound(&trial["predicted"]["y"]);
        assert_near(trial["predicted"]["y"]["estimate"].num(), bowl(&trial["parameters"]), 0.1, name);
    }
}

#[test]
fn a_trial_records_the_default_settings_that_applied() {
    let study = Study::start(minimize(cube(2)));
    study.import_from(&spread(10, 2), bowl);
    let settings = |name: &str| study.ask_by(&rule(name), 1)[0]["acquisition"][name].take();
    assert_eq!(settings("lcb"), json!({"kappa": 2}));
    assert_eq!(settings("mes"), json!({"samples": 16}));
    assert_eq!(settings("jes"), json!({"samples": 16}));
    let rovr = settings("rovr");
    assert!(rovr["samples"].num() >= 1.0 && rovr["regularization"].num() > 0.0, "{rovr}");
}
