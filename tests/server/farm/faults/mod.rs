//! Workers with retries, while servers are killed, replies are lost and PostgreSQL crashes.
//!
//! The seed fixes each worker's choices and the order of the faults, but not how they interleave.

mod balancer;
mod checker;
mod plan;
mod worker;

use self::{
    checker::{Breach, Findings, Record},
    plan::{Plan, Sabotage},
};
use super::{cluster::Cluster, *};

const SHORT: Plan = Plan { seed: 1, workers: 200, budget: 1_200, kills: 8, kills_per_crash: 4, sabotage: None };
const TINY: Plan = Plan { workers: 20, budget: 200, kills: 2, ..SHORT };

fn check(records: &[Record]) -> Findings {
    let mut findings = Findings::default();
    records.iter().for_each(|record| record.check(&mut findings));
    findings
}

#[track_caller]
fn assert_sound(records: &[Record]) {
    let findings = check(records);
    assert!(findings.0.is_empty(), "{findings:#?}");
}

#[test]
fn nothing_is_lost_or_doubled_on_sqlite() {
    assert_sound(&SHORT.run(None));
}

#[test]
fn nothing_is_lost_or_doubled_on_three_replicas() {
    let Some(cluster) = Cluster::start() else { return };
    assert_sound(&SHORT.run(Some(&cluster)));
}

#[test]
#[ignore = "takes minutes; run benches/faults.sh"]
fn nothing_is_lost_or_doubled_through_100_kills() {
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    let plan = Plan { seed, budget: 20_000, kills: 100, kills_per_crash: 10, ..SHORT };
    assert_sound(&plan.run(None));
    assert_sound(&plan.run(Some(&Cluster::start().unwrap())));
}

#[test]
fn the_checker_catches_a_store_that_forgets_and_workers_that_forget() {
    for (sabotage, breach) in [(Sabotage::RollBack, Breach::Lost), (Sabotage::ForgetIds, Breach::AppliedTwice)] {
        let findings = check(&Plan { sabotage: Some(sabotage), budget: 400, ..TINY }.run(None));
        assert!(findings.0.contains_key(&breach), "{breach:?} is not among {findings:#?}");
    }
}

#[test]
fn the_checker_catches_each_breach_in_a_record_that_was_tampered_with() {
    let sound = TINY.run(None).remove(1);
    assert_sound(std::slice::from_ref(&sound));
    type Tamper = fn(&mut Record);
    let tamperings: [(Breach, Tamper); 6] = [
        (Breach::Lost, |record| {
            record.trials.iter_mut().find(|trial| trial["state"] == "COMPLETED").unwrap()["metrics"]["y"] = json!(-1)
        }),
        (Breach::AppliedTwice, |record| {
            record.changes.extend(
                record
                    .changes
                    .iter()
                    .find(|trial| trial["state"] == "COMPLETED" && trial["chosen_by"] != "user")
                    .cloned(),
            )
        }),
        (Breach::HandedOutTwice, |record| record.calls.push(record.calls[0].clone())),
        (Breach::PointRepeated, |record| record.changes.insert(1, record.changes[0].clone().with(json!({"id": 0})))),
        (Breach::Budget, |record| record.budget -= 1),
        (Breach::Budget, |record| record.budget *= 2),
    ];
    for (breach, tamper) in tamperings {
        let mut record = sound.clone();
        tamper(&mut record);
        assert!(check(&[record]).0.contains_key(&breach), "{breach:?}");
    }
}
