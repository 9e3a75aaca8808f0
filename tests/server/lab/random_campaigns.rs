//! Random specs and sequences of calls: every suggestion obeys every rule, and none is an unasked-for repeat.

use super::{calls::*, oracle::*, random_specs::*};
use crate::harness::*;

struct Run {
    study: Study,
    random: Random,
    candidates: Vec<Value>,
    /// Points that the study may suggest: all of a pool's, and otherwise a part.
    known: Vec<Value>,
}

impl Run {
    fn pooled(&self) -> bool {
        self.study.spec["pool"] == true
    }

    /// Adds candidates to a pool, some of them ruled out, and lists the points that are allowed now.
    fn survey(&mut self) {
        let mut points = lattice(&self.study.spec);
        if self.pooled() {
            let sources = [allowed(&self.study.spec, &points), points];
            for i in 0..24 {
                let point = self.random.pick(&sources[usize::from(i < 4)]);
                if !self.candidates.iter().any(|other| has_values(other, &point)) {
                    self.candidates.push(point);
                }
            }
            self.study.add_candidates(&self.candidates);
            points = self.candidates.clone();
        }
        self.known = allowed(&self.study.spec, &points);
    }

    /// Its pins and narrowings agree with one known point, so that it must be accepted.
    fn random_ask(&mut self) -> Value {
        let (random, mut fixed, mut narrow, mut shared) = (&mut self.random, json!({}), Vec::new(), Vec::new());
        let witness = random.pick(&self.known);
        for parameter in self.study.spec["parameters"].list() {
            let (name, levels) = (parameter["name"].text(), levels(parameter));
            let (value, other) = (&witness[name], random.pick(&levels));
            match random.below(10) {
                0 => fixed[name] = value.clone(),
                1 => shared.push(name),
                2 if other != *value => narrow.push(spanning(parameter, value, &other)),
                _ => {}
            }
        }
        if fixed.as_object().unwrap().len() + shared.len() == witness.as_object().unwrap().len() {
            // A batch needs something to vary.
            shared.pop();
        }
        json!({"count": 1 + random.below(4), "acquisition": random.pick(&each_rule()), "fixed": fixed, "narrow": narrow, "shared": shared})
    }

    fn ask(&mut self) {
        let request = self.random_ask();
        println!("{request}");
        let (spec, before) = (&self.study.spec, self.study.trials());
        let preview =
            one_in(&mut self.random, 4).then(|| self.study.call("Ask", request.clone().with(json!({"preview": true}))));
        let reply = self.study.call("Ask", request.clone());
        let (trials, count) = (reply["trials"].list(), request["count"].num() as usize);
        assert_obeyed(spec, &request, trials);
        assert!(!warnings(&reply).contains(&"model_fallback"), "{reply}");
        assert_eq!(reply["shortfall"] == "SHORTFALL_UNSPECIFIED", trials.len() == count, "{reply}");
        assert!(preview.is_none_or(|preview| points_of(preview["trials"].list()) == points_of(trials)), "{reply}");

        let may_repeat = |trial: &&Value| {
            trial["state"] == "ABANDONED" || (spec["replicates"] == true && trial["state"] != "INFEASIBLE")
        };
        // A trial that was run elsewhere holds the point that was suggested, too.
        let held = before.iter().filter(|trial| !may_repeat(trial)).flat_map(|t| [&t["parameters"], &t["suggested"]]);
        let mut taken: Vec<_> = held.filter(|point| !point.is_null()).collect();
        let is_in = |points: &[&Value], point: &Value| points.iter().any(|other| has_values(other, point));
        let free = self
            .known
            .iter()
            .filter(|point| objection(spec, &request, point).is_none() && !is_in(&taken, point))
            .count();
        let owed = if listed(&request, "shared").is_empty() { count } else { 1 };
        assert!(trials.len() >= owed.min(free), "{free} points are free, but the reply is {reply}");

        let booked = request["fixed"].as_object().unwrap().len() == spec["parameters"].list().len();
        for point in trials.iter().map(|trial| &trial["parameters"]).filter(|_| !booked) {
            assert!(!is_in(&taken, point), "{point} is a repeat");
            assert!(
                !self.pooled() || self.known.iter().any(|other| has_values(other, point)),
                "{point} is no candidate"
            );
            taken.extend((spec["replicates"] != true).then_some(point));
        }
    }

    fn random_outcome(&mut self) -> Value {
        let random = &mut self.random;
        let metrics = (0..5).map(|i| (format!("m{i}"), (i == 0 || !one_in(random, 5)).then(|| random.normal())));
        let completed = json!({"state": "COMPLETED", "metrics": Value::from_iter(metrics)});
        match random.below(10) {
            0 | 1 => json!({"state": "INFEASIBLE"}),
            2 => json!({"state": "ABANDONED"}),
            3 => completed.with(json!({"errors": {"m0": random.uniform()}})),
            4 => completed.with(json!({"parameters": random.pick(&self.known)})),
            _ => completed,
        }
    }

    fn tell_and_amend(&mut self) {
        for trial in self.study.trials() {
            let (method, odds) = if trial["state"] == "PENDING" { ("Tell", 0.7) } else { ("Amend", 0.03) };
            if self.random.uniform() < odds {
                let request = self.random_outcome().with(json!({"trial": trial["id"]}));
                self.study.call(method, request);
            }
        }
    }

    /// Draws the space or the goals afresh, now and then with one more parameter.
    fn change_plan(&mut self) {
        let names = column(self.study.spec["parameters"].list(), "name");
        let mut names: Vec<_> = names.iter().map(Json::text).collect();
        let mut backfill = json!({});
        let changes = match self.random.below(3) {
            0 => random_goals(&mut self.random),
            choice => {
                if choice == 1 && !names.contains(&"n") {
                    names.insert(0, "n");
                    backfill["n"] = json!(2);
                }
                random_space(&mut self.random, &names)
            }
        };
        println!("{changes}");
        self.study.update(changes, json!({"backfill": backfill}));
        self.candidates.iter_mut().for_each(|point| *point = point.take().with(backfill.clone()));
        self.survey();
    }
}

/// `parameter`, narrowed to two of its values or to the range between them.
fn spanning(parameter: &Value, a: &Value, b: &Value) -> Value {
    let name = parameter["name"].text();
    if a.is_string() {
        return categorical(name, &[a.text(), b.text()]);
    }
    let (min, max) = (a.num().min(b.num()), a.num().max(b.num()));
    match ["real", "integer"].into_iter().find(|kind| parameter.get(kind).is_some()) {
        Some(kind) => json!({"name": name, kind: {"min": min, "max": max}}),
        None => discrete(name, &[min, max]),
    }
}

#[test]
fn suggestions_obey_the_spec_and_the_ask_through_any_sequence_of_calls() {
    let server = Server::start();
    for seed in 0..50 {
        let mut random = Random(seed);
        let spec = random_spec(&mut random);
        // Shown only on failure, when the last lines are the culprit.
        println!("seed {seed}: {spec}");
        let mut run = Run { study: server.create(spec), random, candidates: Vec::new(), known: Vec::new() };
        run.survey();
        for _ in 0..10 {
            run.ask();
            run.tell_and_amend();
            if one_in(&mut run.random, 6) {
                run.change_plan();
            }
        }
        run.study.call("Best", json!({}));
    }
}
