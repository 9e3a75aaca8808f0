//! An Ask's `shared` and `preview`, and a study's `replicates`.

use std::collections::BTreeSet;

use super::{calls::*, words::*};
use crate::harness::*;

fn plate_study(heat: Value) -> Study {
    Study::start(minimize(cube(3).into_iter().chain([heat])))
}

fn loss(point: &Value) -> Value {
    let wells: f64 = ["x0", "x1", "x2"].iter().map(|name| (point[name].num() - 0.3).powi(2)).sum();
    json!({"y": wells + ((point["T"].num() - 85.0) / 40.0).powi(2)})
}

#[test]
fn a_plate_has_one_temperature() {
    let study = plate_study(discrete("T", &[30.0, 60.0, 90.0]));
    for _ in 0..2 {
        let plate = study.suggest(json!({"count": 96, "shared": ["T"]}));
        assert_all_equal(&values(&plate, "T"));
        study.report(&plate, loss);
    }
    assert_distinct(&points_of(&study.trials()));
}

#[test]
fn successive_plates_find_the_best_temperature() {
    for (heat, best) in [(discrete("T", &[30.0, 60.0, 90.0]), 90.0), (real("T", 20.0, 120.0), 85.0)] {
        let study = plate_study(heat);
        for _ in 0..7 {
            study.report(&study.suggest(json!({"count": 8, "shared": ["T"]})), loss);
        }
        assert_near(study.best()["parameters"]["T"].num(), best, 4.0, "the best T");
    }
}

#[test]
fn plates_do_not_stay_at_the_first_one_s_setting() {
    let server = Server::start();
    for (heat, distinct) in [(categorical("T", &["20", "50", "90", "120"]), 4), (stepped("T", 20.0, 140.0, 1.0), 3)] {
        let study = server.create(maximize(cube(3).into_iter().chain([heat])));
        let heat = |point: &Value| point["T"].as_f64().unwrap_or_else(|| point["T"].text().parse().unwrap());
        let measure = |p: &Value| json!({"y": 90.0 * (-((heat(p) - 120.0) / 50.0).powi(2) - (p["x0"].num() - 0.7).powi(2)).exp()});
        for _ in 0..7 {
            study.report(&study.suggest(json!({"count": 24, "shared": ["T"]})), measure);
        }
        let tried: BTreeSet<i64> = points_of(&study.trials()).iter().map(|point| heat(point) as i64).collect();
        assert!(tried.len() >= distinct && study.best()["metrics"]["y"].num() > 75.0, "{tried:?}");
    }
}

/// It rises with the heat, and above 55 the plate is lost.
fn scorching(point: &Value) -> Value {
    json!((point["T"].num() <= 55.0).then(|| json!({"y": point["T"].num() * point["x0"].num()})))
}

fn after_plates_at(heats: &[u32], wells: usize) -> Study {
    let study = Study::start(maximize(cube(2).into_iter().chain([stepped("T", 20.0, 120.0, 1.0)])));
    for heat in heats {
        study.report(&study.suggest(json!({"count": wells, "fixed": {"T": heat}})), scorching);
    }
    study
}

#[test]
fn plates_move_on_from_the_only_setting_that_has_worked() {
    let study = after_plates_at(&[63, 111, 20], 24);
    for _ in 0..4 {
        study.report(&study.suggest(json!({"count": 24, "shared": ["T"]})), scorching);
    }
    assert!(study.best()["metrics"]["y"].num() > 40.0, "{}", study.best());
}

#[test]
fn the_predicted_optimum_does_not_lie_beyond_the_plates_that_failed() {
    let study = after_plates_at(&[76, 37, 20, 49, 61], 8);
    assert_near(study.call("Best", json!({}))["predicted"]["parameters"]["T"].num(), 52.0, 8.0, "T");
}

#[test]
fn the_shared_value_is_chosen_for_the_whole_batch() {
    let study = Study::start(minimize([categorical("oven", &["spiky", "even"]), integer("well", 0, 19)]).with(json!({
        "objectives": [objective("y", "MINIMIZE").with(json!({"noise_sd": 0.01}))],
        "model": {"kernel": "RBF", "fixed": {"y": {"lengthscales": {"oven": 0.1, "well": 0.15}, "signal_sd": 1}}},
    })));
    // One oven has the best well, but only that one left. The other has ten that are nearly as good.
    let spiky = (0..20).filter(|well| *well != 9).map(|well| (json!({"oven": "spiky", "well": well}), -1.1));
    study.import(spiky.chain((0..10).map(|k| (json!({"oven": "even", "well": 2 * k}), -1.0))));
    let request = json!({"shared": ["oven"], "acquisition": rule("mean"), "preview": true});
    assert_eq!(values(&study.suggest(request.clone()), "oven"), ["spiky"]);
    assert_eq!(values(&study.suggest(request.with(json!({"count": 6}))), "oven"), ["even"; 6]);
}

#[test]
fn a_shared_component_leaves_room_for_a_plate_of_mixtures() {
    let names = ["a", "b", "c"];
    let spec =
        maximize(names.map(|name| stepped(name, 0.0, 1.0, 0.05))).with(json!({"constraints": [mixture(&names)]}));
    let study = Study::start(spec);
    // More of a is better, but a = 1 is a single point.
    for _ in 0..4 {
        study.report(&study.suggest(json!({"count": 8, "shared": ["a"]})), |point| json!({"y": point["a"]}));
    }
    assert_distinct(&points_of(&study.trials()));
}

#[test]
fn a_preview_shows_the_next_ask_and_creates_nothing() {
    let server = Server::start();
    for request in
        [json!({}), json!({"acquisition": rule("thompson")}), json!({"shared": ["x0"], "fixed": {"x1": 0.5}})]
    {
        let study = server.create(minimize(cube(3)));
        study.import_from(&spread(15, 3), bowl);
        let request = request.with(json!({"count": 3, "request_id": "plate-1"}));
        let previews = [(); 2].map(|()| study.suggest(request.clone().with(json!({"preview": true}))));
        study.assert_counts(json!({"completed": 15}));

        let booked = study.suggest(request);
        assert_eq!(column(&booked, "id"), [16, 17, 18]);
        for preview in previews {
            assert_eq!(column(&preview, "id"), [0; 3]);
            for field in ["parameters", "predicted", "chosen_by"] {
                assert_eq!(column(&preview, field), column(&booked, field));
            }
        }
    }
}

#[test]
fn a_preview_respects_the_budget_and_uses_none_of_it() {
    let study = Study::start(minimize(cube(1)).with(json!({"budget": 2})));
    let preview = study.shortfall(json!({"count": 3, "preview": true}));
    assert_eq!(preview.0, 2);
    assert_eq!(study.shortfall(json!({"count": 3})), preview);
}

#[test]
fn replicates_go_to_the_options_that_may_be_best() {
    let study = Study::start(maximize([categorical("dye", &["a", "b", "c", "d"])]).with(json!({
        "objectives": [objective("y", "MAXIMIZE").with(json!({"noise_sd": 1}))],
        "replicates": true,
    })));
    let mut random = Random(5);
    let mut dyes = Vec::new();
    for _ in 0..12 {
        for trial in study.ask(3) {
            let dye = trial["parameters"]["dye"].text().to_owned();
            study.tell(
                &trial,
                random.normal() + [("a", 10.0), ("b", 9.5)].iter().find(|d| d.0 == dye).map_or(0.0, |d| d.1),
            );
            dyes.push(dye);
        }
    }
    let count = |dye: &str| dyes.iter().filter(|other| *other == dye).count();
    assert!(count("a") >= 3 && count("b") >= 3 && count("c") + count("d") <= 8, "{dyes:?}");
}

#[test]
fn replicates_never_repeat_an_infeasible_point() {
    let study = Study::start(minimize([integer("n", 1, 3)]).with(json!({"replicates": true})));
    let trials = study.rounds(12, |point| if point["n"] == 1 { Value::Null } else { json!({"y": point["n"]}) });
    assert_eq!(values(&trials, "n").iter().filter(|n| **n == 1).count(), 1);
}

#[test]
fn a_plate_wastes_few_wells_beyond_a_limit_or_a_failing_edge_that_it_is_drawn_to() {
    let (server, total) = (Server::start(), |point: &Value| coordinates(point).iter().sum::<f64>());
    for fails in [false, true] {
        let study = server.create(maximize(cube(3)).with(json!({"limits": (!fails).then(|| [at_most("load", 1.8)])})));
        let measure = |p: &Value| json!((!fails || total(p) <= 1.8).then(|| json!({"y": total(p), "load": total(p)})));
        for _ in 0..2 {
            study.report(&study.ask(96), measure);
        }
        let chances = column(&study.predict(&points_of(&study.ask(96)), &Value::Null), "feasibility");
        let hopeless = chances.iter().filter(|chance| chance.num() < 0.01).count();
        assert!(hopeless < 10, "{hopeless} wells have no chance, with failures {fails}");
    }
}
