//! The table of trials: filtered, sorted and paged.

use std::cmp::Ordering;

use maud::{Markup, html};

use super::{parallel::parallel, too_early};
use crate::{
    space::Kind,
    study::Trial,
    web::{
        layout::{self, STATES, state_name},
        text,
        view::View,
    },
};

const PER_PAGE: usize = 50;

#[derive(Clone, Copy)]
enum Column<'a> {
    Id,
    State,
    Metric(&'a str),
    Parameter(usize),
    ChosenBy,
    Worker,
    Told,
    Note,
}

#[derive(PartialEq, PartialOrd)]
enum Key<'a> {
    Number(f64),
    Text(&'a str),
}

pub fn trials(view: &View) -> Markup {
    if view.study.trial_count() == 0 {
        return too_early(view, "No trials yet", "Each experiment will be listed here.");
    }
    let (columns, state) = (columns(view), STATES.into_iter().find(|it| state_name(*it) == view.query.get("state")));
    let sort = view.query.get("sort").parse().ok().filter(|sort| *sort < columns.len()).unwrap_or(0);
    let is_ascending = view.query.get("order") == "ascending";
    let matching = view.trials().filter(|trial| state.is_none_or(|state| trial.state == state));
    let mut keyed: Vec<(Option<Key>, &Trial)> =
        matching.map(|trial| (columns[sort].0.key(view, trial), trial)).collect();
    // Trials without a value come last, whichever way the rest run.
    keyed.sort_by(|(a, _), (b, _)| {
        let order = a.partial_cmp(b).unwrap_or(Ordering::Equal);
        a.is_none().cmp(&b.is_none()).then(if is_ascending { order } else { order.reverse() })
    });
    let paging = view.paging(keyed.len(), PER_PAGE);

    let first_page = view.query.with("page", 1);
    let head = html! {
        @for (index, (column, title)) in columns.iter().enumerate() {
            @let order = (index == sort).then_some(if is_ascending { "ascending" } else { "descending" });
            @let next = if order == Some("descending") { "ascending" } else { "descending" };
            th.number[column.is_number(view)] aria-sort=[order] {
                a href=(first_page.with("sort", index).with("order", next).query()) { (text::clipped(title, 40)) }
            }
        }
    };
    let rows = html! {
        @for (_, trial) in keyed.iter().skip(paging.0 * PER_PAGE).take(PER_PAGE) {
            @let settings = text::settings(view.study.space(), &trial.point);
            tr {
                @for (column, _) in &columns {
                    td.number[column.is_number(view)] { (column.cell(view, trial, &settings)) }
                }
            }
        }
    };
    html! {
        section.card {
            header.title {
                nav.chips aria-label="State" {
                    a href=(first_page.with("state", "").query()) aria-current=[state.is_none().then_some("true")] {
                        "all"
                    }
                    @for each in STATES {
                        a href=(first_page.with("state", state_name(each)).query())
                            aria-current=[(state == Some(each)).then_some("true")] { (state_name(each)) }
                    }
                }
                a.button href=(view.address("/trials.csv")) download { "Download CSV" }
            }
            (layout::table("Trials", head, rows))
            @if keyed.is_empty() { p.empty { "No trial is in this state." } }
            (view.pager("/trials", paging))
        }
        (parallel(view))
    }
}

fn columns(view: &View) -> Vec<(Column<'_>, String)> {
    let spec = &view.study.spec;
    let titled = |(column, title): (Column<'static>, &str)| (column, title.into());
    let metrics = spec.measures.iter().map(|measure| (Column::Metric(&measure.name), measure.name.clone()));
    let parameters = spec.parameters.iter().enumerate().map(|(at, it)| (Column::Parameter(at), text::label(it)));
    let first = [(Column::Id, "Trial"), (Column::State, "State")];
    let last =
        [(Column::ChosenBy, "Chosen by"), (Column::Worker, "Worker"), (Column::Told, "Told"), (Column::Note, "Note")];
    first.map(titled).into_iter().chain(metrics).chain(parameters).chain(last.map(titled)).collect()
}

impl Column<'_> {
    fn is_number(self, view: &View) -> bool {
        match self {
            Self::Parameter(position) => !view.study.space().axes()[position].is_categorical(),
            _ => matches!(self, Self::Metric(_)),
        }
    }

    /// A number in it is never NaN, so any two keys have an order.
    fn key<'a>(self, view: &'a View, trial: &'a Trial) -> Option<Key<'a>> {
        let text = |text: &'a str| (!text.is_empty()).then_some(Key::Text(text));
        match self {
            Self::Id => Some(Key::Number(trial.id.into())),
            Self::State => text(state_name(trial.state)),
            Self::Metric(name) => trial.result(name).map(Key::Number),
            Self::Parameter(position) => match &view.study.spec.parameters[position].kind {
                Kind::Categorical { options, .. } => text(options.get(trial.point[position] as usize)?),
                _ => Some(Key::Number(trial.point[position])),
            },
            Self::ChosenBy => text(trial.origin.name()),
            Self::Worker => text(&trial.worker),
            Self::Told => trial.told_at.map(|at| Key::Number(at as f64)),
            Self::Note => text(&trial.note),
        }
    }

    fn cell(self, view: &View, trial: &Trial, settings: &[String]) -> Markup {
        match self {
            Self::Id => html! { a href=(view.trial_address(trial.id)) { (trial.id) } },
            Self::State => layout::badge(trial.state),
            Self::Metric(name) => match (trial.result(name), trial.metrics.get(name)) {
                (Some(value), _) => html! { strong { (text::number(value)) } },
                (None, Some(unused)) => html! { s title="Not used by the model" { (text::number(*unused)) } },
                (None, None) => html! {},
            },
            Self::Parameter(position) => html! { (settings[position]) },
            Self::ChosenBy => html! { (trial.origin.name()) },
            Self::Worker => html! { (text::clipped(&trial.worker, 40)) },
            Self::Told => trial.told_at.map(text::time).unwrap_or_default(),
            Self::Note => html! { (text::clipped(&trial.note, 40)) },
        }
    }
}
