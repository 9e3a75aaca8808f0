//! Which points a spec and an Ask allow, read from their JSON with none of the server's code.

use crate::harness::*;

/// A list field, which may be unset.
pub fn listed<'a>(message: &'a Value, field: &str) -> &'a [Value] {
    message[field].as_array().map_or(&[], Vec::as_slice)
}

/// Whether `point` has every value of `part`. Numbers are compared as numbers, since JSON holds 1 and 1.0 unequal.
pub fn has_values(point: &Value, part: &Value) -> bool {
    let same = |a: &Value, b: &Value| a == b || (a.is_number() && a.as_f64() == b.as_f64());
    part.as_object().into_iter().flatten().all(|(name, value)| same(&point[name], value))
}

fn within(parameters: &[Value], point: &Value) -> bool {
    parameters.iter().all(|parameter| allows(parameter, &point[parameter["name"].text()]))
}

fn holds(constraint: &Value, point: &Value) -> bool {
    let terms = constraint["coefficients"].as_object().unwrap().iter().map(|(name, c)| c.num() * point[name].num());
    let (sum, size) = terms.fold((0.0, 0.0), |(sum, size), term| (sum + term, size + term.abs()));
    let rounding = 1e-12 * size;
    constraint["min"].as_f64().is_none_or(|min| sum >= min - rounding)
        && constraint["max"].as_f64().is_none_or(|max| sum <= max + rounding)
}

/// The first field of `spec` or of `ask` that rules `point` out.
pub fn objection(spec: &Value, ask: &Value, point: &Value) -> Option<&'static str> {
    let parameters = listed(spec, "parameters");
    if point.as_object().unwrap().len() != parameters.len() || !within(parameters, point) {
        return Some("parameters");
    }
    let checks = [
        ("constraints", listed(spec, "constraints").iter().all(|constraint| holds(constraint, point))),
        ("forbidden", !listed(spec, "forbidden").iter().any(|entry| has_values(point, entry))),
        ("fixed", has_values(point, &ask["fixed"])),
        ("narrow", within(listed(ask, "narrow"), point)),
    ];
    checks.into_iter().find(|(_, kept)| !kept).map(|(field, _)| field)
}

#[track_caller]
pub fn assert_obeyed(spec: &Value, ask: &Value, trials: &[Value]) {
    for trial in trials {
        let (point, chosen_by) = (&trial["parameters"], &trial["chosen_by"]);
        assert_eq!(objection(spec, ask, point), None, "{chosen_by} chose {point} for {ask}");
        for name in listed(ask, "shared").iter().map(Json::text) {
            assert_eq!(point[name], trials[0]["parameters"][name], "{name} is not shared in {ask}");
        }
    }
}
