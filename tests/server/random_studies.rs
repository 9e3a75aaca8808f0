//! Random spaces and sequences of calls: suggestions stay in the space, and no point that is taken comes again.

use crate::harness::*;

fn random_parameter(random: &mut Random, name: String) -> Value {
    let log = random.below(3) == 0;
    // In hundredths, so that bounds and steps are short decimals.
    let min = if log { random.pick(&[1, 30, 700]) } else { random.pick(&[-1000, -7, 0, 30]) };
    let step = random.pick(&[1, 5, 10, 30, 250]);
    let max = min + step * random.pick(&[1, 2, 7, 1000]) + random.pick(&[0, step / 2]);
    let hundredths = |count: i32| f64::from(count) / 100.0;
    let count = 2 + random.below(4);
    let kind = match random.below(5) {
        0 => json!({"real": {"min": hundredths(min), "max": hundredths(max), "log": log}}),
        1 => json!({"real": {"min": hundredths(min), "max": hundredths(max), "log": log, "step": hundredths(step)}}),
        2 => json!({"integer": {"min": min, "max": max, "log": log, "step": random.pick(&[None, Some(step)])}}),
        3 => json!({"discrete": {"values": &[5.0, 0.1, 250.0, 0.3, 1e-4][..count], "log": log}}),
        _ => json!({"categorical": {"options": &["a", "b", "3", "é", "e f"][..count]}}),
    };
    kind.with(json!({"name": name}))
}

fn random_spec(random: &mut Random) -> Value {
    let parameters: Vec<_> = (0..=random.below(4)).map(|i| random_parameter(random, format!("p{i}"))).collect();
    let goal = objective("y", random.pick(&["MINIMIZE", "MAXIMIZE"]));
    minimize(parameters).with(json!({
        "objectives": [goal.with(json!({"noise_sd": random.pick(&[None, None, Some(0.0), Some(0.5)])}))],
        "initial_trials": random.pick(&[None, Some(1), Some(3)]),
        "model": {"kernel": random.pick(&["KERNEL_UNSPECIFIED", "MATERN52", "RBF"])},
        "genetic": (random.below(5) == 0).then(|| json!({})),
        "seed": random.below(1000),
    }))
}

fn exercise(study: &Study, random: &mut Random) {
    let space_size: f64 = study.spec["parameters"].list().iter().map(value_count).product();
    let (mut pending, mut taken) = (Vec::new(), Vec::new());
    for _ in 0..10 {
        let (count, rule) = (1 + random.below(4), random.pick(&each_rule()));
        let reply = study.call("Ask", json!({"count": count, "acquisition": rule}));
        let trials = reply["trials"].list();
        study.assert_in_space(trials);
        let free = space_size - taken.len() as f64;
        assert_eq!(trials.len() as f64, free.min(count as f64), "{rule} gave {reply}");
        assert_eq!(reply["shortfall"] == "SHORTFALL_UNSPECIFIED", trials.len() == count, "{reply}");
        taken.extend(points_of(trials));
        assert_distinct(&taken);

        pending.extend_from_slice(trials);
        for _ in 0..random.below(pending.len() + 1) {
            let trial = pending.swap_remove(random.below(pending.len()));
            match random.below(8) {
                0 => study.close(&trial, "INFEASIBLE"),
                1 => {
                    study.close(&trial, "ABANDONED");
                    taken.retain(|point| *point != trial["parameters"]);
                }
                _ => drop(study.tell(&trial, random.normal())),
            }
        }
    }
}

#[test]
fn suggestions_obey_the_space_and_never_repeat_a_taken_point() {
    let server = Server::start();
    for seed in 0..80 {
        let mut random = Random(seed);
        let spec = random_spec(&mut random);
        // Shown only on failure, when the last line is the culprit.
        println!("seed {seed}: {spec}");
        exercise(&server.create(spec), &mut random);
    }
}
