//! Regions where experiments are INFEASIBLE, and ABANDONED trials, which teach nothing.

use super::calls::*;
use crate::harness::*;

fn fails(point: &Value) -> bool {
    point["x0"].num() + point["x1"].num() > 1.3
}

fn measure(point: &Value) -> Value {
    if fails(point) { Value::Null } else { json!({"y": distance(point, &at(&[0.7, 0.5])).powi(2)}) }
}

fn failures(trials: &[Value]) -> usize {
    points_of(trials).iter().filter(|point| fails(point)).count()
}

#[test]
fn max_unc_keeps_out_of_a_region_that_always_fails() {
    let trials = Study::start(minimize(cube(2)).with(json!({"acquisition": rule("max_unc")}))).rounds(80, measure);
    let failed = failures(&trials[40..]);
    assert!(failed < 4, "{failed} of the last 40 failed");
}

#[test]
fn the_default_finds_an_optimum_beside_a_region_that_always_fails() {
    let study = Study::start(minimize(cube(2)));
    study.rounds(80, measure);
    assert_near(distance(&study.best()["parameters"], &at(&[0.7, 0.5])), 0.0, 0.05, "the miss");
}

#[test]
fn every_rule_keeps_out_of_a_failing_region_that_the_objective_slopes_into() {
    let server = Server::start();
    let slope = |p: &Value| if fails(p) { Value::Null } else { json!({"y": -p["x0"].num() - p["x1"].num()}) };
    for rule in each_rule() {
        let study = server.create(minimize(cube(2)).with(json!({"acquisition": rule})));
        study.record(&spread(60, 2), slope);
        let asked = [study.suggest(json!({"count": 4})), study.rounds(4, slope)].concat();
        for point in points_of(&asked).iter().chain([&study.call("Best", json!({}))["predicted"]["parameters"]]) {
            assert!(point["x0"].num() + point["x1"].num() < 1.45, "{rule} chose {point}");
        }
    }
}

#[test]
fn feasibility_tells_the_two_sides_apart() {
    let study = Study::start(minimize(cube(2)));
    study.record(&spread(60, 2), measure);
    let [safe, doomed] = [0.3, 0.9].map(|x| study.feasibility(at(&[x, x])));
    assert!((0.9..=1.0).contains(&safe) && (0.0..0.1).contains(&doomed), "{safe} and {doomed}");
}

#[test]
fn an_equipment_fault_teaches_nothing() {
    let (study, near) = (Study::start(minimize(cube(2))), [0.18, 0.19, 0.2, 0.21, 0.22].map(|x| at(&[x, 0.2])));
    study.record(&spread(30, 2), measure);
    let before = study.predict(&near, &Value::Null);
    for point in &near {
        study.close(&study.suggest(json!({"fixed": point}))[0], "ABANDONED");
    }
    assert_eq!(study.predict(&near, &Value::Null), before);

    let mut study = study;
    study.update(
        json!({"parameters": [discrete("x0", &[0.18, 0.19, 0.2, 0.21, 0.22]), discrete("x1", &[0.2, 0.3])]}),
        json!({}),
    );
    let again = points_of(&study.suggest(json!({"count": 5, "fixed": {"x1": 0.2}})));
    assert!(near.iter().all(|point| again.contains(point)), "{again:?}");
}

#[test]
fn a_reagent_that_always_fails_is_given_up() {
    let study = Study::start(
        minimize([categorical("base", &["NaH", "KOH", "DBU", "TEA"]), real("x", 0.0, 1.0), real("z", 0.0, 1.0)])
            .with(json!({"acquisition": rule("max_unc")})),
    );
    let trials =
        study.rounds(50, |p| if p["base"] == "NaH" { Value::Null } else { json!({"y": (5.0 * p["x"].num()).sin()}) });
    let failed = trials[20..].iter().filter(|trial| trial["parameters"]["base"] == "NaH").count();
    assert!(failed < 3, "{failed} of the last 30 failed");
}

#[test]
fn failures_that_strike_at_random_do_not_hide_the_optimum() {
    let (study, mut random) = (Study::start(minimize(cube(2))), Random(2));
    for _ in 0..40 {
        let failed = random.below(4) == 0;
        study.rounds(1, |point| if failed { Value::Null } else { json!({"y": bowl(point)}) });
    }
    assert_near(study.best()["metrics"]["y"].num(), 0.0, 1e-3, "the best result");
}

#[test]
fn a_study_in_which_everything_has_failed_keeps_looking_elsewhere() {
    let study = Study::start(minimize(cube(2)));
    let works = |point: &Value| point["x0"].num() > 0.75 && point["x1"].num() < 0.25;
    study.record(&Vec::from_iter(spread(12, 2).into_iter().filter(|point| !works(point))), |_| Value::Null);
    let trials = study.rounds(25, |point| if works(point) { json!({"y": bowl(point)}) } else { Value::Null });
    assert!(points_of(&trials).iter().any(works));
}
