//! The parts of a page that stay up to date. The page's script asks for each again once the study has changed.

use axum::{
    http::{HeaderMap, StatusCode, header::ETAG},
    response::{IntoResponse, Response},
};
use maud::{Markup, html};
use tokio::task::block_in_place;

use super::{
    forms::{Entry, plate},
    guard::header,
    problem::Problem,
    studies,
    view::View,
    views,
};
use crate::study::Study;

/// Changes whenever the study does, even if it is deleted and made again.
fn version(study: &Study) -> String {
    format!("\"{}-{}\"", study.created_at, study.events())
}

/// A panel that arrives with its page.
pub fn shown(view: &View, name: &str, body: Markup) -> Markup {
    html! { div.panel.(name) data-panel=(address(view, name)) data-version=(version(&view.study)) { (body) } }
}

/// A panel that needs the model. It follows its page, which therefore never waits for a fit.
pub fn awaited(view: &View, name: &str) -> Markup {
    html! {
        div.panel.(name) data-panel=(address(view, name)) aria-busy="true" {
            section.card.waiting { p.empty { "Consulting the model…" } }
        }
    }
}

fn address(view: &View, name: &str) -> String {
    view.address(&format!("/panels/{name}{}", view.query.query()))
}

pub async fn refresh(view: View, headers: HeaderMap) -> Result<Response, Problem> {
    let draw = async {
        match view.segment("panel") {
            "standing" => Ok(block_in_place(|| studies::standing(&view))),
            "summary" => Ok(block_in_place(|| views::summary(&view))),
            "progress" => Ok(block_in_place(|| views::progress(&view))),
            "trials" => Ok(block_in_place(|| views::trials(&view))),
            "timeline" => Ok(block_in_place(|| views::timeline(&view))),
            "plate" => Ok(plate::form(&view, &Entry::default())),
            "best" => views::best(&view).await,
            "effects" => views::effects(&view).await,
            "map" => views::map(&view).await,
            "accuracy" => views::accuracy(&view).await,
            _ => Err(Problem::new(StatusCode::NOT_FOUND, "There is no such panel.")),
        }
    };
    let version = version(&view.study);
    if header(&headers, "if-none-match") == Some(&version) {
        return Ok(StatusCode::NOT_MODIFIED.into_response());
    }
    Ok(([(ETAG, version)], draw.await?).into_response())
}
