//! Ask hands out the point with the best score.

use super::problems::*;
use crate::harness::*;

/// How far Ask keeps from a pending point, in lengthscales.
const ELBOW_ROOM: f64 = 0.05;

fn deterministic_rules() -> Vec<Value> {
    pointwise_rules().into_iter().chain([rule("ivr")]).collect()
}

/// Checks that each pick is the best free point of the grid, with the picks before it pending.
fn assert_best_picks(ask: impl Fn(&Study, &Value) -> Vec<Value>) {
    let server = Server::start();
    for problem in [Problem::line(20), Problem::line(200), Problem::mixed()] {
        for rule in deterministic_rules() {
            let picks = points_of(&ask(&problem.pose(&server, 1), &rule));
            for (i, pick) in picks.iter().enumerate() {
                let (pending, scores) = (&picks[..i], problem.scores(&rule, &picks[..i]));
                let has_room =
                    |x: usize| pending.iter().all(|p| problem.prior.distance(p, &problem.points[x]) > ELBOW_ROOM);
                let free: Vec<_> = (0..scores.len()).filter(|&x| !problem.is_tried(x) && has_room(x)).collect();
                let best = *free.iter().max_by(|&&a, &&b| scores[a].total_cmp(&scores[b])).unwrap();
                let picked = problem.index(pick);
                let is_best = free.contains(&picked) && scores[picked] >= scores[best] - 1e-9;
                assert!(
                    is_best,
                    "{rule} picks {pick} and not {}, with {} pending",
                    problem.points[best],
                    json!(pending)
                );
            }
        }
    }
}

#[test]
fn single_asks_pick_the_best_free_point_of_a_grid() {
    assert_best_picks(|study, rule| (0..4).flat_map(|_| study.ask_by(rule, 1)).collect());
}

#[test]
fn a_batch_picks_the_best_free_points_of_a_grid_in_turn() {
    assert_best_picks(|study, rule| study.ask_by(rule, 4));
}

#[test]
fn on_a_continuous_range_the_pick_beats_every_point_of_a_fine_grid() {
    let server = Server::start();
    let mut problem = Problem::line(500);
    problem.prior.parameters[0].0 = real("x", 0.0, 1.0);
    for rule in pointwise_rules() {
        problem.points[0] = problem.pose(&server, 1).ask_by(&rule, 1)[0]["parameters"].take();
        let scores = problem.scores(&rule, &[]);
        assert!(scores.iter().all(|score| *score <= scores[0] + 1e-6), "{rule} picks {}", problem.points[0]);
    }
}
