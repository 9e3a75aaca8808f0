//! Draws, projections and lists of restricted spaces, against closed forms and brute force.

use ndarray::{Array1, Axis as Dimension, array};

use super::{examples::*, *};
use crate::testing::{assert_all_close, assert_close, random};

fn constraint(coefficients: &[f64], min: Option<f64>, max: Option<f64>) -> LinearConstraint {
    let named = coefficients.iter().enumerate().map(|(index, value)| (format!("p{index}"), *value));
    LinearConstraint { coefficients: named.collect(), min, max }
}

fn restricted(kinds: Vec<Kind>, constraints: &[LinearConstraint]) -> Space {
    space(kinds).restricted(constraints, &[]).unwrap()
}

#[test]
fn draws_from_a_simplex_have_the_moments_of_a_flat_dirichlet() {
    for (min, parts) in [(Some(1.0), 12.0), (Some(0.9999), 12.0), (None, 13.0)] {
        let space = restricted(vec![unit(None); 12], &[constraint(&[1.0; 12], min, Some(1.0))]);
        let draws = Region::whole(&space).uniform(4000, &mut random(1));
        assert_eq!(draws.nrows(), 4000);
        let sd = ((parts - 1.0) / (parts * parts * (parts + 1.0_f64))).sqrt();
        assert_all_close(&draws.mean_axis(Dimension(0)).unwrap(), &Array1::from_elem(12, 1.0 / parts), 0.005);
        assert_all_close(&draws.std_axis(Dimension(0), 0.0), &Array1::from_elem(12, sd), 0.007);
    }
}

#[test]
fn nearly_parallel_constraints_are_met_on_and_off_the_grid() {
    let mixture = constraint(&[1.0; 4], Some(1.0), Some(1.0));
    let cost = constraint(&[1.0, 1.1, 1.2, 1.05], Some(1.1), Some(1.1));
    for kinds in
        [vec![unit(None); 4], vec![unit(Some(0.05)), unit(None), unit(None), unit(None)], vec![unit(Some(0.01)); 4]]
    {
        let space = restricted(kinds, &[mixture.clone(), cost.clone()]);
        let draws = Region::whole(&space).uniform(200, &mut random(2));
        assert!(draws.nrows() > 150, "{}", draws.nrows());
        for row in draws.rows() {
            assert_close(row.sum(), 1.0, 1e-12);
            assert_close(row.dot(&array![1.0, 1.1, 1.2, 1.05]), 1.1, 1e-12);
        }
    }
}

#[test]
fn the_projection_onto_a_simplex_subtracts_one_threshold() {
    let space = restricted(vec![unit(None); 4], &[constraint(&[1.0; 4], Some(1.0), Some(1.0))]);
    let mut point = [0.9, 0.6, 0.1, 0.4];
    space.project(&mut point, &|_| true);
    assert_all_close(&Array1::from(point.to_vec()), &array![0.6, 0.3, 0.0, 0.1], 1e-12);
    let mut gradient = [3.0, 0.0, -5.0, 0.0];
    space.deflect(&point, &mut gradient, &|_| true);
    assert_all_close(&Array1::from(gradient.to_vec()), &array![2.0, -1.0, 0.0, -1.0], 1e-6);
}

#[test]
fn a_list_has_the_points_that_brute_force_finds() {
    let whole = || Kind::Integer(Bounds { min: 0.0, max: 20.0, log: false, step: None });
    let space = restricted(vec![whole(); 3], &[constraint(&[3.0, 5.0, -7.0], Some(11.0), Some(11.0))]);
    let all = (0..21 * 21 * 21).map(|n| [n % 21, n / 21 % 21, n / 441].map(f64::from));
    let expected: Vec<Point> =
        all.filter(|[a, b, c]| 3.0 * a + 5.0 * b - 7.0 * c == 11.0).map(Point::from_iter).collect();
    assert_eq!(space.listed().unwrap().rows().into_iter().map(|row| space.decode(row)).collect::<Vec<_>>(), expected);
    assert!(restricted(vec![whole(); 3], &[constraint(&[2.0, 4.0, 6.0], Some(11.0), Some(11.0))]).is_empty());
}
