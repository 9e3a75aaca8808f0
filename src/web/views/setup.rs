//! A study's spec, in words.

use maud::{Markup, html};

use crate::{
    space::{Kind, Parameter},
    web::{layout, text, view::View},
};

/// Of a list that may hold thousands.
const LISTED: usize = 30;

pub fn setup(view: &View) -> Markup {
    let (study, spec) = (&view.study, &view.study.spec);
    let parameters = html! {
        @for parameter in &spec.parameters {
            tr { th scope="row" { (text::label(parameter)) } td.prose { (domain(parameter)) } }
        }
    };
    let constraints = spec.constraints.iter().map(|constraint| {
        let term = |(name, factor): (&String, &f64)| match factor {
            1.0 => name.clone(),
            _ => format!("{} × {name}", text::exact(*factor)),
        };
        let sum: Vec<String> = constraint.coefficients.iter().map(term).collect();
        ("Constraint", format!("{} is {}", sum.join(" + "), text::range(constraint.min, constraint.max)))
    });
    let forbidden = spec.forbidden.iter().map(|combination| {
        let values: Vec<_> =
            combination.iter().map(|(name, value)| format!("{name} = {}", text::value(value))).collect();
        values.join(" with ")
    });
    let aims = spec.measures.iter().map(|measure| {
        let noise = measure.noise_sd.map(|sd| format!("; its noise has a standard deviation of {}", text::exact(sd)));
        ("Aim", text::aim(measure) + &noise.unwrap_or_default())
    });
    let others = [
        ("Never", (!spec.forbidden.is_empty()).then(|| listed(forbidden))),
        ("Pool", spec.pool.then(|| text::counted(study.counts().candidates as usize, "candidate"))),
        ("Rule", Some(spec.rule.as_ref().map_or("the server's default", |rule| rule.name()).into())),
        ("Candidates", spec.genetic.map(|_| "from a genetic algorithm".into())),
        ("Initial trials", spec.initial_trials.map(|count| text::count(count as usize))),
        ("Budget", spec.budget.map(|budget| text::counted(budget as usize, "trial"))),
        ("Lease", spec.lease.map(|lease| format!("{:#}", jiff::SignedDuration::from_micros(lease)))),
        ("Replicates", spec.replicates.then(|| "a point may be suggested again".into())),
        ("Seed", Some(study.seed.to_string())),
        ("Revision", Some(study.revision.to_string())),
    ];
    let facts = aims.chain(constraints).chain(others.into_iter().filter_map(|(name, fact)| Some((name, fact?))));
    let facts = html! {
        dl.facts {
            @for (name, fact) in facts { dt { (name) } dd { (fact) } }
            dt { "Created" } dd { (text::time(study.created_at)) }
            @for (name, label) in &spec.labels { dt { (name) } dd { (label) } }
        }
    };
    let parameters = layout::table("Parameters", html! { th { "Name" } th { "Values" } }, parameters);
    html! { div.pair { (layout::card("Parameters", "", parameters)) (layout::card("Aims and settings", "", facts)) } }
}

/// The values that a parameter may take.
pub fn domain(parameter: &Parameter) -> String {
    match &parameter.kind {
        Kind::Real(bounds) | Kind::Integer(bounds) => {
            let whole = if matches!(parameter.kind, Kind::Integer(_)) { "whole numbers " } else { "" };
            let step = bounds.step.map(|step| format!(", in steps of {}", text::exact(step))).unwrap_or_default();
            let log = if bounds.log { ", on a log scale" } else { "" };
            format!("{whole}{}{step}{log}", text::range(Some(bounds.min), Some(bounds.max)))
        }
        Kind::Discrete { values, .. } => listed(values.iter().map(|value| text::exact(*value))),
        Kind::Categorical { options, .. } => listed(options.iter().cloned()),
    }
}

fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    let more =
        items.len().checked_sub(LISTED).filter(|more| *more > 0).map(|more| format!("{} more", text::count(more)));
    items.take(LISTED).map(|item| text::clipped(&item, 120)).chain(more).collect::<Vec<_>>().join(" · ")
}
