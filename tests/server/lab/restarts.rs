//! A campaign that uses everything gives the same replies, bit for bit, whatever happens between its calls.

use super::{calls::*, words::*};
use crate::harness::*;

fn parameters(ligands: &[&str]) -> Vec<Value> {
    let rows: Vec<_> = ligands.iter().map(|name| (name.to_string(), vec![name.len() as f64])).collect();
    vec![stepped("a", 0.0, 1.0, 0.01), real("b", 0.0, 1.0), real("c", 0.0, 1.0), described("ligand", &rows)]
}

fn measure(point: &Value) -> Value {
    let (a, b) = (point["a"].num(), point["b"].num());
    let gain = (4.0 * a).sin() + b * point["ligand"].text().len() as f64;
    if a > 0.6 { Value::Null } else { json!({"y": gain, "cost": a + b * b, "impurity": (b > 0.2).then_some(b)}) }
}

fn reads(study: &Study) -> Value {
    let (best, tried) = (study.call("Best", json!({})), points_of(&study.trials()));
    let observed = column(best["observed"].list(), "id");
    json!([
        best.with(json!({"observed": observed})),
        study.call("Diagnose", json!({})),
        study.predict(&tried[..3], &rule("ei"))
    ])
}

/// The suggestions, and at the end the answers to every read.
fn transcript(pool: bool, flags: &'static [&'static str], disturb: impl Fn(&Study)) -> Vec<Value> {
    let mut study =
        Server::with_flags(flags).create(maximize(parameters(&["PPh3", "XPhos", "BrettPhos"])).with(json!({
            "constraints": [mixture(&["a", "b", "c"])],
            "limits": [at_most("impurity", 0.7)],
            "pool": pool,
        })));
    let mut transcript = Vec::new();
    for round in 0..12 {
        if pool && round % 6 == 0 {
            let mixtures =
                (0..100).flat_map(|a| (0..100 - a).map(move |b| [a, b, 100 - a - b].map(|k| f64::from(k) / 100.0)));
            let ligand = ["XPhos", "BrettPhos"][round / 6];
            study.add_candidates(&Vec::from_iter(
                mixtures.map(|[a, b, c]| json!({"a": a, "b": b, "c": c, "ligand": ligand})),
            ));
        }
        let trials = study.suggest(match round % 3 {
            0 => json!({"count": 8, "shared": ["ligand"]}),
            1 => json!({"count": 1}),
            _ => json!({"count": 2, "narrow": [real("b", 0.3, 0.9)]}),
        });
        transcript.extend(trials.iter().map(|trial| json!([trial["parameters"], trial["predicted"]])));
        study.report(&trials[usize::from(round == 3)..], measure);
        match round {
            2 => study.amend(2, json!({"state": "COMPLETED", "metrics": {"y": 40}, "errors": {"y": 0.5}})),
            4 => study.amend(2, json!({"state": "ABANDONED"})),
            5 => study.update(json!({"parameters": parameters(&["BrettPhos", "XPhos", "dppf"])}), json!({})),
            7 => study.update(json!({"objectives": [objective("y", "MAXIMIZE"), matching("cost", 0.5)]}), json!({})),
            _ => Value::Null,
        };
        disturb(&study);
    }
    transcript.push(reads(&study));
    transcript
}

fn assert_reproducible(pool: bool) {
    let look = |study: &Study| {
        reads(study);
        study.suggest(json!({"count": 2, "preview": true}));
    };
    let plain = transcript(pool, &["--threads", "2"], |_| {});
    for (disturbance, entries) in [
        ("restarts", transcript(pool, &["--threads", "2"], |study| study.server.restart())),
        ("reads and previews", transcript(pool, &["--threads", "2"], look)),
        ("one thread and eviction", transcript(pool, &["--threads", "1", "--memory-mib", "0"], |_| {})),
    ] {
        for (i, (disturbed, plain)) in entries.iter().zip(&plain).enumerate() {
            assert!(disturbed == plain, "with {disturbance}, entry {i} is\n{disturbed} and not\n{plain}");
        }
    }
}

#[test]
fn a_campaign_is_reproducible() {
    assert_reproducible(false);
}

#[test]
fn a_campaign_on_a_pool_is_reproducible() {
    assert_reproducible(true);
}
