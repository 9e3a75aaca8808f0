//! An Ask's `fixed` and `narrow`.

use super::{calls::*, words::*};
use crate::harness::*;

fn best_heat(humidity: f64) -> f64 {
    30.0 + 0.6 * humidity
}

fn humid_study() -> Study {
    let study = Study::start(minimize([real("humidity", 20.0, 80.0), real("T", 20.0, 100.0), real("time", 0.0, 1.0)]));
    let results = spread(40, 3).iter().map(coordinates).collect::<Vec<_>>().into_iter().map(|u| {
        let (humidity, heat) = (20.0 + 60.0 * u[0], 20.0 + 80.0 * u[1]);
        let y = ((heat - best_heat(humidity)) / 20.0).powi(2) + (u[2] - 0.5).powi(2) + humidity / 50.0;
        (json!({"humidity": humidity, "T": heat, "time": u[2]}), y)
    });
    study.import(results);
    study
}

#[test]
fn the_rest_is_optimised_for_the_humidity_of_the_day() {
    let study = humid_study();
    let before = study.call("GetStudy", json!({}))["study"].take();
    for humidity in [43.5, 75.0] {
        let trials = study.suggest(json!({"count": 4, "fixed": {"humidity": humidity}}));
        assert_distinct(&points_of(&trials));
        for heat in numbers(&trials, "T") {
            assert_near(heat, best_heat(humidity), 8.0, format!("T at a humidity of {humidity}"));
        }
    }
    let after = study.call("GetStudy", json!({}))["study"].take();
    assert_eq!((&after["spec"], &after["revision"]), (&before["spec"], &before["revision"]));
    let free = numbers(&study.ask(1), "humidity")[0];
    assert!(free < 40.0, "dry air is best, but the next Ask chose {free}");
}

#[test]
fn a_narrowed_ask_is_optimised_within_its_range_and_binds_no_later_one() {
    let study = humid_study();
    let request = json!({"narrow": [real("humidity", 60.0, 70.0)], "acquisition": rule("mean")});
    let point = &study.suggest(request)[0]["parameters"];
    assert_near(point["humidity"].num(), 60.0, 1.0, "the humidity");
    assert_near(point["T"].num(), best_heat(60.0), 4.0, "T");
    assert!(numbers(&study.ask_by(&rule("mean"), 1), "humidity")[0] < 40.0);
}

#[test]
fn pinning_every_parameter_books_that_point_even_as_a_repeat() {
    let study =
        Study::start(minimize([real("x", 0.0, 1.0), categorical("gas", &["N2", "Ar"])]).with(json!({"budget": 3})));
    let request = json!({"fixed": {"x": 0.25, "gas": "Ar"}});
    study.tell(&study.suggest(request.clone())[0], 1.0);
    let repeats = study.suggest(request.clone().with(json!({"count": 2})));
    assert_eq!(column(&repeats, "chosen_by"), ["user", "user"]);
    assert_eq!(study.shortfall(request), (0, "WAITING_FOR_PENDING".into()));
}

#[test]
fn the_opening_obeys_pins_and_stays_spread() {
    let study = Study::start(minimize(cube(3)));
    let trials = study.suggest(json!({"count": 8, "fixed": {"x0": 0.125}, "narrow": [real("x1", 0.9, 0.95)]}));
    for (name, middle) in [("x1", 0.925), ("x2", 0.5)] {
        assert_distinct(&values(&trials, name));
        let low = numbers(&trials, name).iter().filter(|x| **x < middle).count();
        assert!((2..=6).contains(&low), "{low} of 8 lie in the lower half of {name}");
    }
}

#[test]
fn the_other_components_of_a_mixture_make_up_for_a_pinned_one() {
    let names = ["a", "b", "c"];
    let spec =
        minimize(names.map(|name| stepped(name, 0.0, 1.0, 0.05))).with(json!({"constraints": [mixture(&names)]}));
    let study = Study::start(spec);
    study.suggest(json!({"count": 3, "fixed": {"a": 0.35}, "narrow": [real("b", 0.5, 1.0)]}));
    assert_eq!(study.shortfall(json!({"count": 20, "fixed": {"a": 0.35}})).0, 14 - 3);
    assert_eq!(numbers(&study.suggest(json!({"fixed": {"a": 0.1, "b": 0.2}})), "c"), [0.7]);
}

#[test]
fn every_kind_is_narrowed_on_its_own_grid() {
    let study = Study::start(minimize([
        stepped("dose", 0.1, 2.0, 0.3),
        integer("cycles", 1, 9),
        discrete("vial", &[2.0, 5.0, 10.0]),
        categorical("ligand", &["XPhos", "SPhos", "dppf"]),
    ]));
    // The doses between these bounds are 0.7 and 1.
    let narrow = [
        real("dose", 0.5, 1.1),
        integer("cycles", 8, 9),
        discrete("vial", &[10.0, 2.0]),
        categorical("ligand", &["dppf"]),
    ];
    assert_eq!(study.shortfall(json!({"count": 10, "narrow": narrow})), (8, "WAITING_FOR_PENDING".into()));
    study.report(&study.trials(), |point| json!({"y": point["dose"]}));
    assert_eq!(study.shortfall(json!({"narrow": narrow})), (0, "SPACE_EXHAUSTED".into()));
    study.ask(5);
}

#[test]
fn concurrent_asks_each_get_their_own_pins() {
    let study = Study::start(minimize(cube(2)));
    study.import_from(&spread(12, 2), bowl);
    std::thread::scope(|scope| {
        for worker in 0..16 {
            let study = &study;
            scope.spawn(move || study.suggest(json!({"count": 2, "fixed": {"x0": f64::from(worker % 4) / 4.0}})));
        }
    });
    assert_distinct(&points_of(&study.trials()));
}
