//! Random specs and changes to them, small enough that a lattice of their points can be listed.

use super::{oracle::*, words::*};
use crate::harness::*;

const LIGANDS: [&str; 4] = ["XPhos", "SPhos", "dppf", "3"];
const COMPONENTS: [&str; 3] = ["a", "b", "c"];

pub fn one_in(random: &mut Random, count: usize) -> bool {
    random.below(count) == 0
}

/// At least one of the items, in their order.
pub fn some_of<T: Clone>(random: &mut Random, items: &[T]) -> Vec<T> {
    let sure = random.below(items.len());
    items.iter().enumerate().filter(|(i, _)| *i == sure || one_in(random, 2)).map(|(_, item)| item.clone()).collect()
}

/// Every value of a parameter, except that a real one gives only its quarters.
pub fn levels(parameter: &Value) -> Vec<Value> {
    let given = parameter.pointer("/categorical/options").or(parameter.pointer("/discrete/values"));
    let all =
        given.map_or_else(|| (0..=32).map(|k| json!(f64::from(k) / 4.0)).collect(), |values| values.list().to_vec());
    all.into_iter().filter(|value| allows(parameter, value)).collect()
}

/// Every combination of the parameters' `levels`, whether the spec allows it or not.
pub fn lattice(spec: &Value) -> Vec<Value> {
    spec["parameters"].list().iter().fold(vec![json!({})], |points, parameter| {
        let (name, levels) = (parameter["name"].text(), levels(parameter));
        points.iter().flat_map(|point| levels.iter().map(|level| point.clone().with(json!({name: level})))).collect()
    })
}

pub fn allowed(spec: &Value, points: &[Value]) -> Vec<Value> {
    points.iter().filter(|point| objection(spec, &Value::Null, point).is_none()).cloned().collect()
}

fn parameter(random: &mut Random, name: &str) -> Value {
    match name {
        "n" => integer(name, random.pick(&[0, 1]), random.pick(&[2, 3])),
        "vial" => discrete(name, &[0.3, 2.0, 5.0][..2 + random.below(2)]),
        "ligand" => {
            let options = &LIGANDS[random.below(3)..];
            let rows = options.iter().map(|option| (option.to_string(), vec![option.len() as f64, random.normal()]));
            let kinds = [described(name, &Vec::from_iter(rows)), categorical(name, options)];
            random.pick(&kinds)
        }
        _ => {
            // Only c is ever on a log scale, so it must never have been run at 0.
            let min = if name == "c" { 0.25 } else { random.pick(&[0.0, 0.0, 0.25]) };
            let max = random.pick(&[0.75, 1.0]);
            let step = random.pick(&[None, Some(0.01), Some(0.05), Some(0.25), Some(0.25)]);
            json!({"name": name, "real": {"min": min, "max": max, "step": step, "log": name == "c" && one_in(random, 2)}})
        }
    }
}

fn constraints(random: &mut Random, parameters: &[Value]) -> Vec<Value> {
    let names = column(parameters, "name");
    let numeric: Vec<_> = names.iter().map(Json::text).filter(|name| *name != "ligand").collect();
    let components: Vec<_> = COMPONENTS.into_iter().filter(|name| numeric.contains(name)).collect();
    let mut constraints = Vec::new();
    if components.len() > 1 && !one_in(random, 3) {
        constraints.push(sum_of(&components, json!({"min": random.pick(&[None, Some(1), Some(1)]), "max": 1})));
    }
    if !numeric.is_empty() && one_in(random, 2) {
        let terms = some_of(random, &numeric).into_iter().map(|name| (name, random.pick(&[-1.0, 0.5, 1.0, 2.0])));
        let coefficients = Value::from_iter(terms);
        let bounds = random.pick(&[json!({"max": 1.3}), json!({"min": 0.4}), json!({"min": 0.6, "max": 2.1})]);
        constraints.push(bounds.with(json!({"coefficients": coefficients})));
    }
    constraints
}

fn forbidden(random: &mut Random, parameters: &[Value]) -> Vec<Value> {
    let finite: Vec<_> = parameters.iter().filter(|parameter| value_count(parameter).is_finite()).collect();
    let count = if finite.is_empty() { 0 } else { random.below(3) };
    let entry = |_| some_of(random, &finite).into_iter().map(|p| (p["name"].text(), random.pick(&levels(p)))).collect();
    (0..count).map(entry).collect()
}

/// The fields that say which points may be run, for parameters of these names.
pub fn random_space(random: &mut Random, names: &[&str]) -> Value {
    loop {
        let parameters: Vec<_> = names.iter().map(|name| parameter(random, name)).collect();
        let (constraints, forbidden) = (constraints(random, &parameters), forbidden(random, &parameters));
        let space = json!({"parameters": parameters, "constraints": constraints, "forbidden": forbidden});
        if !allowed(&space, &lattice(&space)).is_empty() {
            return space;
        }
    }
}

/// The fields that say what is wanted, of the metrics m0 to m4.
pub fn random_goals(random: &mut Random) -> Value {
    let objectives = (0..random.pick(&[1, 1, 2, 3, 4])).map(|i| match (format!("m{i}"), random.below(5)) {
        (name, 0) => matching(&name, 0.5),
        (name, 1) if i > 0 => objective(&name, "LEARN"),
        (name, choice) => objective(&name, ["MINIMIZE", "MAXIMIZE"][choice % 2]),
    });
    let objectives = Value::from_iter(objectives);
    json!({"objectives": objectives, "limits": random.pick(&[json!([]), json!([at_most("m4", 0.0)]), json!([at_most("m4", -9.0)])])})
}

pub fn random_spec(random: &mut Random) -> Value {
    let names = some_of(random, &["a", "ligand", "b", "n", "c", "vial"]);
    let pool = one_in(random, 4);
    random_space(random, &names).with(random_goals(random)).with(json!({
        "pool": pool,
        "genetic": (!pool && one_in(random, 6)).then(|| json!({})),
        "replicates": one_in(random, 6),
        "initial_trials": random.pick(&[None, Some(1), Some(3)]),
        "seed": random.below(1000),
    }))
}
