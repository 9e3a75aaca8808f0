//! Numbers that describe a category's options.

use super::{calls::*, words::*};
use crate::harness::*;

const LIGANDS: usize = 30;

/// In an order that says nothing about it.
fn bulk(ligand: &Value) -> f64 {
    (ligand.text()[1..].parse::<usize>().unwrap() * 13 % LIGANDS) as f64 / LIGANDS as f64
}

fn loss(point: &Value) -> f64 {
    (bulk(&point["ligand"]) - 0.7).powi(2)
}

fn ligands(count: usize, describe: impl Fn(f64) -> Vec<f64>) -> Value {
    let options = (0..count).map(|i| (format!("L{i}"), describe(bulk(&json!(format!("L{i}"))))));
    described("ligand", &Vec::from_iter(options))
}

fn points() -> Vec<Value> {
    (0..LIGANDS).map(|i| json!({"ligand": format!("L{i}")})).collect()
}

#[track_caller]
fn assert_untried_are_predicted(study: &Study) {
    for point in &points()[14..] {
        assert_near(study.belief(point.clone())["estimate"].num(), loss(point), 0.04, point);
    }
}

#[test]
fn an_untried_option_is_predicted_from_its_neighbours_in_any_units() {
    let server = Server::start();
    // The second descriptor is the same for all, and so says nothing.
    for (offset, scale) in [(0.0, 1.0), (1e6, -1e3), (0.0, 1e-12)] {
        let study = server.create(minimize([ligands(LIGANDS, |bulk| vec![offset + scale * bulk, 7.0])]));
        study.import_from(&points()[..14], loss);
        assert_untried_are_predicted(&study);
        assert_near(bulk(&study.ask_by(&rule("mean"), 1)[0]["parameters"]["ligand"]), 0.7, 0.07, "the pick");
    }
}

#[test]
fn an_option_added_later_is_predicted_from_its_descriptors() {
    let mut study = Study::start(minimize([ligands(14, |bulk| vec![bulk])]));
    study.import_from(&points()[..14], loss);
    study.update(json!({"parameters": [ligands(LIGANDS, |bulk| vec![bulk])]}), json!({}));
    assert_untried_are_predicted(&study);
}

#[test]
fn options_with_the_same_descriptors_stay_different_options() {
    let study = Study::start(minimize([ligands(LIGANDS, |bulk| vec![(2.0 * bulk).floor()])]));
    assert_distinct(&points_of(&study.run(LIGANDS, loss)));
    assert_eq!(study.shortfall(json!({})), (0, "SPACE_EXHAUSTED".into()));
}
