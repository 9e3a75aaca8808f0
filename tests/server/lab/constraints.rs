//! Linear constraints, mixtures and forbidden combinations.

use super::{calls::*, oracle::*, words::*};
use crate::{harness::*, numerics::textbook::mean};

const ABC: [&str; 3] = ["a", "b", "c"];

fn fractions(min: f64, bounds: Value) -> Value {
    let names: Vec<_> = (0..12).map(|i| format!("x{i}")).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    minimize(names.iter().map(|name| real(name, min, 1.0))).with(json!({"constraints": [sum_of(&names, bounds)]}))
}

fn blend(min: f64, max: f64, step: f64) -> Value {
    minimize(ABC.map(|name| stepped(name, min, max, step))).with(json!({"constraints": [mixture(&ABC)]}))
}

#[test]
fn a_tiny_feasible_region_is_sampled_directly() {
    let server = Server::start();
    for bounds in [json!({"max": 1}), json!({"min": 1, "max": 1})] {
        let study = server.create(fractions(0.0, bounds.clone()));
        let opening = study.suggest(json!({"count": 24}));
        study.report(&opening, |point| json!({"y": bowl(point)}));
        assert_distinct(&points_of(&[opening, study.suggest(json!({"count": 24}))].concat()));

        let empty = fractions(0.1, bounds).with(json!({"name": "empty"}));
        assert_refused(server.try_call("CreateStudy", json!({"spec": empty})), Code::InvalidArgument, "constraints");
    }
}

#[test]
fn a_mixture_with_steps_sums_exactly_and_is_covered_evenly() {
    let study = Study::start(blend(0.05, 0.8, 0.01));
    let trials = study.suggest(json!({"count": 200}));
    assert_distinct(&points_of(&trials));
    for point in points_of(&trials) {
        assert_eq!(coordinates(&point).iter().map(|x| (100.0 * x).round()).sum::<f64>(), 100.0, "{point}");
    }
    for name in ABC {
        assert_near(mean(&numbers(&trials, name)), 1.0 / 3.0, 0.05, name);
    }

    let told = study.import([(json!({"a": 0.33, "b": 0.56, "c": 0.11}), 1.0)]);
    assert_eq!(told["warnings"], json!([]));
    assert_eq!(study.best()["id"], 201);
}

#[test]
fn a_coarse_mixture_runs_out_after_exactly_its_points() {
    let study = Study::start(blend(0.0, 1.0, 0.2));
    assert_distinct(&points_of(&study.rounds(21, |point| json!({"y": bowl(point)}))));
    assert_eq!(study.shortfall(json!({})), (0, "SPACE_EXHAUSTED".into()));
}

#[test]
fn an_equality_holds_across_different_steps_levels_and_scales() {
    let parameters = [
        stepped("stock", 0.0, 100.0, 2.5),
        integer("drops", 0, 40),
        discrete("vial", &[2.0, 5.0, 10.0]),
        log_real("rate", 0.01, 100.0),
    ];
    let constraints = json!([
        {"coefficients": {"stock": 1, "drops": 0.5, "vial": 3}, "min": 80, "max": 80},
        {"coefficients": {"rate": 1, "drops": -1}, "max": -2},
    ]);
    let study = Study::start(minimize(parameters).with(json!({"constraints": constraints})));
    let trials = study.rounds(25, |point| json!({"y": point["stock"].num() - point["rate"].num()}));
    assert_distinct(&points_of(&trials));
}

#[test]
fn the_optimum_is_found_on_the_face_of_a_constraint() {
    let server = Server::start();
    let optimum = at(&[0.6, 0.3, 0.1, 0.0]);
    // The projection of this point on the simplex is `optimum`.
    let loss = |point: &Value| json!({"y": distance(point, &at(&[0.8, 0.5, 0.3, 0.0])).powi(2)});
    for bounds in [json!({"max": 1}), json!({"min": 1, "max": 1})] {
        let constraint = sum_of(&["x0", "x1", "x2", "x3"], bounds);
        let study = server.create(minimize(cube(4)).with(json!({"constraints": [constraint]})));
        study.rounds(35, loss);
        let best = study.call("Best", json!({}));
        for point in [&best["observed"][0]["parameters"], &best["predicted"]["parameters"]] {
            assert_eq!(objection(&study.spec, &Value::Null, point), None, "{point}");
            assert_near(distance(point, &optimum), 0.0, 0.02, point);
        }
    }
}

#[test]
fn an_import_that_the_spec_rules_out_informs_the_model_but_is_not_best() {
    let study = Study::start(minimize([integer("x0", 0, 9), integer("x1", 0, 9)]).with(json!({
        "constraints": [sum_of(&["x0", "x1"], json!({"max": 10}))],
        "forbidden": [{"x0": 2, "x1": 2}],
    })));
    let told = study.import([(at(&[9.0, 9.0]), -2.0), (at(&[2.0, 2.0]), -1.0), (at(&[2.0, 3.0]), 0.0)]);
    assert_eq!(warned_of(&told), [1, 2]);
    assert_eq!(study.best()["id"], 3);
    assert_eq!(study.fit("y")["results"], 3);
}

#[test]
fn a_forbidden_entry_rules_out_only_points_that_match_all_of_it() {
    let parameters =
        [categorical("solvent", &["water", "THF", "DMF"]), categorical("base", &["NaH", "KOH"]), integer("t", 1, 3)];
    let forbidden = json!([{"solvent": "water", "base": "NaH"}, {"solvent": "DMF", "t": 3}]);
    let study = Study::start(minimize(parameters).with(json!({"forbidden": forbidden})));
    assert_distinct(&points_of(&study.rounds(18 - 3 - 2, |point| json!({"y": -point["t"].num()}))));
    assert_eq!(study.shortfall(json!({})), (0, "SPACE_EXHAUSTED".into()));
}

#[test]
fn a_forbidden_combination_is_avoided_where_the_model_likes_it_best() {
    let parameters =
        [categorical("solvent", &["water", "THF"]), categorical("base", &["NaH", "KOH"]), real("t", 0.0, 1.0)];
    let study = Study::start(maximize(parameters).with(json!({"forbidden": [{"solvent": "water", "base": "NaH"}]})));
    let gain = |p: &Value| f64::from(p["solvent"] == "water") + f64::from(p["base"] == "NaH") + p["t"].num();
    study.rounds(20, |point| json!({"y": gain(point)}));
    let predicted = &study.call("Best", json!({}))["predicted"]["parameters"];
    assert_eq!(objection(&study.spec, &Value::Null, predicted), None, "{predicted}");
}

#[test]
fn inequalities_may_leave_only_a_face() {
    let (server, pair) = (Server::start(), |bounds| sum_of(&["x0", "x1"], bounds));
    for constraints in [
        [pair(json!({"min": 1})), pair(json!({"max": 1}))],
        [pair(json!({"min": 1})), mixture(&["x0", "x1", "x2"])],
        [1, -1].map(|sign| json!({"coefficients": {"x0": sign, "x1": -sign}, "max": 0})),
    ] {
        let study = server.create(minimize(cube(3)).with(json!({"constraints": constraints})));
        assert_distinct(&points_of(&study.rounds(10, |point| json!({"y": bowl(point)}))));
    }
}
