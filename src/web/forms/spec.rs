//! From the fields of the form for a new study to its spec. The service checks what they mean.

use std::collections::BTreeMap;

use crate::{
    invalid::{Invalid, quoted, require},
    space::{Bounds, Kind, LinearConstraint, Parameter},
    study::{Goal, MetricLimit, Objective, Rule, Spec},
    web::fields::Fields,
};

pub const KINDS: [(&str, &str); 4] = [
    ("real", "Any number"),
    ("integer", "Whole numbers"),
    ("discrete", "Listed numbers"),
    ("categorical", "Listed names"),
];

/// No goal is preselected: a guessed direction would waste a whole campaign.
pub const GOALS: [(&str, &str); 5] = [
    ("", "Choose…"),
    ("maximize", "Maximise"),
    ("minimize", "Minimise"),
    ("match", "Hit a target"),
    ("learn", "Only learn it"),
];

/// Each with its default settings, and its title.
pub const RULES: [(Rule, &str); 10] = [
    (Rule::Ei { xi: 0.0 }, "Expected improvement"),
    (Rule::Lcb { width: None }, "Confidence bound"),
    (Rule::Rovr { samples: None, regularization: None }, "Optimal-point variance reduction"),
    (Rule::Thompson, "Thompson sampling"),
    (Rule::Pims, "Improvement on a sampled optimum"),
    (Rule::Mes { samples: None }, "Max-value entropy search"),
    (Rule::Jes { samples: None }, "Joint entropy search"),
    (Rule::Mean, "Best estimate"),
    (Rule::Ivr, "Integrated variance reduction"),
    (Rule::MAX_UNC, "Greatest uncertainty"),
];

pub fn read(fields: &Fields) -> Result<Spec, Invalid> {
    Ok(Spec {
        name: fields.get("name").trim().into(),
        parameters: each(fields, "parameters", parameter)?,
        objectives: each(fields, "objectives", objective)?,
        limits: each(fields, "limits", limit)?,
        constraints: mixture(fields)?.into_iter().collect(),
        rule: RULES.into_iter().map(|(rule, _)| rule).find(|rule| rule.name() == fields.get("rule")),
        budget: fields.count("budget")?,
        initial_trials: fields.count("initial_trials")?,
        seed: fields.count("seed")?,
        replicates: fields.has("replicates"),
        ..Spec::default()
    })
}

/// The form's field that a refusal means, and what to call it: `parameters["time"].real.min` may be
/// `parameters.2.min`, or "time, min".
pub fn locate(fields: &Fields, refused: &str) -> Option<(String, String)> {
    let (list, rest) = refused.split_once('[')?;
    let rows = fields.within(list);
    rows.rows().into_iter().find_map(|row| {
        let name = rows.get(&format!("{row}.name")).trim();
        let path = rest.strip_prefix(&format!("{}]", quoted(name)))?;
        let setting = path.rsplit_once('.').map_or("name", |(_, setting)| setting);
        let subject =
            if name.is_empty() { format!("Row {} of the {list}", row.saturating_add(1)) } else { name.into() };
        Some((format!("{list}.{row}.{setting}"), format!("{subject}, {setting}")))
    })
}

/// Reads the rows of a list, and passes over those in which nothing was typed.
fn each<T>(fields: &Fields, list: &str, read: fn(String, &Fields) -> Result<T, Invalid>) -> Result<Vec<T>, Invalid> {
    let rows = fields.within(list);
    let typed =
        rows.rows().into_iter().map(|row| rows.within(row)).filter(|row| row.filled().keys().any(|it| it != "kind"));
    let read = |row: Fields| {
        let name = row.get("name").trim();
        read(name.into(), &row).map_err(|error| error.within(format!("{list}[{}]", quoted(name))))
    };
    typed.map(read).collect()
}

fn parameter(name: String, row: &Fields) -> Result<Parameter, Invalid> {
    let log = row.has("log");
    let bound = |end: &str| row.number(end)?.ok_or_else(|| Invalid::new(end, "is blank; give a number"));
    let bounds = || Ok::<_, Invalid>(Bounds { min: bound("min")?, max: bound("max")?, log, step: row.number("step")? });
    // One a line, since a name such as 1,4-dioxane has a comma.
    let lines = || row.get("values").lines().map(str::trim).filter(|line| !line.is_empty());
    let level = |line: &str| {
        line.parse()
            .map_err(|_| Invalid::new("values", format!("{} is not a number; write one on each line", quoted(line))))
    };
    let kind = match row.get("kind") {
        "integer" => Kind::Integer(bounds()?),
        "discrete" => Kind::Discrete { values: lines().map(level).collect::<Result<_, _>>()?, log },
        "categorical" => {
            let options: Vec<String> = lines().map(String::from).collect();
            let is_run_on = matches!(&options[..], [only] if only.contains([',', ';']));
            require!(!is_run_on, "values", "has all its names on one line; write one on each line");
            Kind::Categorical { options, descriptors: BTreeMap::new() }
        }
        _ => Kind::Real(bounds()?),
    };
    Ok(Parameter { name, kind, unit: row.get("unit").trim().into() })
}

fn objective(name: String, row: &Fields) -> Result<Objective, Invalid> {
    let (goal, target) = match row.get("goal") {
        "maximize" => (Goal::Maximize, None),
        "minimize" => (Goal::Minimize, None),
        "match" => (Goal::Match, row.number("target")?),
        "learn" => (Goal::Learn, None),
        _ => return Err(Invalid::new("goal", "is not chosen; say whether more or less is better")),
    };
    Ok(Objective { name, goal, target, reference: None, noise_sd: row.number("noise_sd")? })
}

fn limit(metric: String, row: &Fields) -> Result<MetricLimit, Invalid> {
    Ok(MetricLimit { metric, min: row.number("min")?, max: row.number("max")?, noise_sd: None })
}

/// The parameters that are ticked as parts of a mixture add up to its total.
fn mixture(fields: &Fields) -> Result<Option<LinearConstraint>, Invalid> {
    let is_part =
        |name: String, row: &Fields| Ok((row.has("mixed") && row.get("kind") != "categorical").then_some((name, 1.0)));
    let coefficients: BTreeMap<String, f64> = each(fields, "parameters", is_part)?.into_iter().flatten().collect();
    let total = fields.number("total")?;
    require!(total.is_some() || coefficients.is_empty(), "total", "is blank; say what the mixture's parts add up to");
    Ok((!coefficients.is_empty()).then_some(LinearConstraint { coefficients, min: total, max: total }))
}
