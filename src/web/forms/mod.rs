//! Running a study by hand. A form's fields bear the API's names, so a refusal points at the one at fault.

pub mod create;
mod outcome;
pub mod plate;
pub mod run;
mod spec;
pub mod trial;

use axum::{
    http::StatusCode,
    response::{IntoResponse, Response},
};
use maud::{Markup, html};

use super::{fields::Fields, problem::Problem, text};
use crate::space::{Kind, Parameter};

/// What a form holds: nothing at first, and after a refusal all that was typed, with the reason.
#[derive(Debug, Default)]
pub struct Entry {
    fields: Fields,
    refusal: Option<Problem>,
}

/// Past so many, an option is typed instead of picked, which bounds the page.
const PICKED_OPTIONS: usize = 500;

impl Entry {
    fn new(fields: Fields) -> Self {
        Self { fields, refusal: None }
    }

    /// A failed call may still have taken effect, so its request id stays. After a conflict it is of no more use.
    fn refused(mut fields: Fields, refusal: Problem) -> Self {
        if refusal.status == StatusCode::CONFLICT {
            fields.set("request", "");
        }
        Self { fields, refusal: Some(refusal) }
    }

    fn respond(&self, page: Markup) -> Response {
        (self.refusal.as_ref().map_or(StatusCode::OK, |refusal| refusal.status), page).into_response()
    }

    fn form(&self, action: &str, body: Markup) -> Markup {
        let request = match self.fields.get("request") {
            "" => format!("web-{:032x}", rand::random::<u128>()),
            id => id.into(),
        };
        html! {
            form method="post" action=(action) autocomplete="off" data-unsaved[self.refusal.is_some()] {
                @if let Some(refusal) = &self.refusal {
                    p #refusal .notice.refused role="alert" { strong { "Not saved. " } (refusal.message()) }
                }
                input type="hidden" name="request" value=(request);
                (body)
            }
        }
    }

    fn is_at_fault(&self, name: &str) -> bool {
        self.refusal.as_ref().is_some_and(|refusal| refusal.field == name)
    }

    /// Numbers are typed as text too: a browser's number field drops what it cannot read without a word.
    fn input(&self, name: &str, label: &str, example: &str) -> Markup {
        let is_at_fault = self.is_at_fault(name);
        html! {
            input id=(name) name=(name) value=(self.fields.get(name)) aria-label=(label) placeholder=(example)
                autocapitalize="off" autofocus[is_at_fault] aria-invalid=[is_at_fault.then_some("true")]
                aria-describedby=[is_at_fault.then_some("refusal")];
        }
    }

    fn field(&self, name: &str, label: &str, example: &str) -> Markup {
        html! { label { (label) (self.input(name, label, example)) } }
    }

    /// Each option is a value and its title.
    fn select<'a>(&self, name: &str, label: &str, options: impl IntoIterator<Item = (&'a str, &'a str)>) -> Markup {
        html! {
            select id=(name) name=(name) aria-label=(label) {
                @for (value, title) in options {
                    option value=(value) selected[value == self.fields.get(name)] { (title) }
                }
            }
        }
    }

    fn checkbox(&self, name: &str, label: &str) -> Markup {
        html! { label.check { input type="checkbox" name=(name) checked[self.fields.has(name)]; (label) } }
    }

    /// A field `list.NAME` for one of the parameter's values.
    fn setting(&self, list: &str, parameter: &Parameter) -> Markup {
        let (name, label) = (format!("{list}.{}", parameter.name), text::label(parameter));
        match &parameter.kind {
            Kind::Categorical { options, .. } if options.len() <= PICKED_OPTIONS => {
                // A trial may have an option that the study has since dropped.
                let held = Some(self.fields.get(&name)).filter(|held| !options.iter().any(|option| option == held));
                let all = held.into_iter().chain(options.iter().map(String::as_str));
                html! { label { (label) (self.select(&name, &label, all.map(|option| (option, option)))) } }
            }
            _ => self.field(&name, &label, &text::clipped(&super::views::domain(parameter), 40)),
        }
    }
}
