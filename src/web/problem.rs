//! Why a request failed, in words for someone who has a page in front of them and no API.

use axum::{
    http::StatusCode,
    response::{IntoResponse, Response},
};
use maud::html;

use super::{guard::Visitor, layout, plain::reworded};
use crate::{invalid::Invalid, service::Error, study::Refusal};

#[derive(Debug, Clone)]
pub struct Problem {
    pub status: StatusCode,
    /// The name of the form's field that is at fault. It may be empty.
    pub field: String,
    /// What the reader calls that field.
    pub subject: String,
    cause: String,
}

impl Problem {
    pub fn new(status: StatusCode, cause: impl Into<String>) -> Self {
        Self::about(status, "", cause)
    }

    fn about(status: StatusCode, field: &str, cause: impl Into<String>) -> Self {
        let field = field.strip_prefix("spec.").unwrap_or(field);
        Self { status, field: field.into(), subject: subject(field).into(), cause: cause.into() }
    }

    pub fn message(&self) -> String {
        if self.subject.is_empty() { self.cause.clone() } else { format!("{}: {}.", self.subject, self.cause) }
    }
}

/// The user's own name in a field such as `metrics.yield`.
pub fn subject(field: &str) -> &str {
    ["metrics.", "parameters.", "fixed."].iter().find_map(|list| field.strip_prefix(list)).unwrap_or(field)
}

impl From<Invalid> for Problem {
    fn from(Invalid { field, problem }: Invalid) -> Self {
        Self::about(StatusCode::UNPROCESSABLE_ENTITY, &field, reworded(&problem))
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        let conflict = |field: &str, cause: String| Self::about(StatusCode::CONFLICT, field, cause);
        match refusal {
            Refusal::Invalid(invalid) => invalid.into(),
            Refusal::NoSuchTrial { trial, .. } => {
                Self::new(StatusCode::NOT_FOUND, format!("This study has no trial {trial}."))
            }
            Refusal::Contradiction { field, recorded, .. } => {
                conflict(&field, format!("{recorded} was recorded meanwhile; to change it, open the trial afresh"))
            }
            Refusal::Withdrawn { field, .. } => {
                conflict(&field, "this value was withdrawn; to put it back, open the trial and correct it".into())
            }
            Refusal::RequestIdReused(_) => conflict(
                "",
                "This form was saved once already, with other entries. If these are new, send it again.".into(),
            ),
            other => conflict("", other.to_string()),
        }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        match error {
            Error::Refused(refusal) => refusal.into(),
            Error::NoSuchStudy(name) => Self::new(StatusCode::NOT_FOUND, format!("There is no study named {name}.")),
            Error::SpecDiffers { .. } => Invalid::new("name", "another study has it; choose a new one").into(),
            Error::Overloaded | Error::Stopping => {
                Self::new(StatusCode::SERVICE_UNAVAILABLE, "The server is busy or restarting. Try again in a moment.")
            }
            Error::Store(_) | Error::Internal(_) => {
                tracing::error!(cause = ?error.to_string(), "the dashboard failed");
                Self::new(StatusCode::INTERNAL_SERVER_ERROR, format!("It is safe to try again. The cause: {error}."))
            }
        }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let title = self.status.canonical_reason().unwrap_or_default();
        let body = html! {
            section.card.narrow {
                h1 { (title) }
                p role="alert" { (self.message()) }
                p { a href="/" { "See all studies" } }
            }
        };
        (self.status, layout::page(title, Visitor::default(), body)).into_response()
    }
}
