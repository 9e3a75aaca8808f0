//! One look at one study: what every page and panel of it is drawn from.

use std::{collections::HashMap, sync::Arc};

use axum::{
    RequestPartsExt,
    extract::{FromRequestParts, Path, Query},
    http::{StatusCode, request::Parts},
};
use maud::{Markup, html};

use super::{fields::Fields, guard::Visitor, problem::Problem, text};
use crate::{
    service::Service,
    study::{Measure, Study, Trial, TrialId},
};

pub struct View {
    pub service: Arc<Service>,
    pub study: Arc<Study>,
    /// The reader's choices, such as a metric or an order. One that makes no sense is passed over.
    pub query: Fields,
    pub visitor: Visitor,
    path: HashMap<String, String>,
}

impl FromRequestParts<Arc<Service>> for View {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, service: &Arc<Service>) -> Result<Self, Problem> {
        let unreadable = |cause: String| Problem::new(StatusCode::BAD_REQUEST, cause);
        let path = parts.extract::<Path<HashMap<String, String>>>().await;
        let Path(path) = path.map_err(|error| unreadable(error.body_text()))?;
        let Query(query) = Query::try_from_uri(&parts.uri).map_err(|error| unreadable(error.body_text()))?;
        let study = service.study(path.get("study").map_or("", String::as_str)).await?;
        let visitor = parts.extensions.get().copied().unwrap_or_default();
        Ok(Self { service: service.clone(), study, query, visitor, path })
    }
}

impl View {
    pub fn name(&self) -> &str {
        &self.study.spec.name
    }

    /// The part of the address that the route gives this name.
    pub fn segment(&self, name: &str) -> &str {
        self.path.get(name).map_or("", String::as_str)
    }

    /// A study's name has no character that an address would need escaped.
    pub fn address(&self, rest: &str) -> String {
        format!("/studies/{}{rest}", self.name())
    }

    pub fn trial_address(&self, trial: TrialId) -> String {
        self.address(&format!("/trials/{trial}"))
    }

    pub fn trial_link(&self, trial: TrialId) -> Markup {
        html! { a href=(self.trial_address(trial)) { "trial " (trial) } }
    }

    pub fn trials(&self) -> impl DoubleEndedIterator<Item = &Trial> {
        self.study.trials_from(0).map(Arc::as_ref)
    }

    /// The trials that have a result for this metric, each with it.
    pub fn results(&self, measure: &Measure) -> impl DoubleEndedIterator<Item = (&Trial, f64)> {
        self.trials().filter_map(|trial| Some((trial, trial.result(&measure.name)?)))
    }

    /// The objectives that have an optimum.
    pub fn optimised(&self) -> Vec<&Measure> {
        self.study.spec.optimised().into_iter().map(|position| &self.study.spec.measures[position]).collect()
    }

    /// The one that the reader chose, or else the first objective.
    pub fn measure(&self) -> &Measure {
        let measures = &self.study.spec.measures;
        measures.iter().find(|measure| measure.name == self.query.get("metric")).unwrap_or(&measures[0])
    }

    /// Links that choose [`Self::measure`], if there is a choice.
    pub fn measure_choice(&self) -> Markup {
        let measures = &self.study.spec.measures;
        html! {
            @if measures.len() > 1 {
                nav.chips aria-label="Metric" {
                    @for measure in measures {
                        a href=(self.query.with("metric", &measure.name).query())
                            aria-current=[(measure == self.measure()).then_some("true")] {
                            (text::clipped(&measure.name, 40))
                        }
                    }
                }
            }
        }
    }

    /// The number of the page that the reader chose, from 0, and how many there are.
    pub fn paging(&self, items: usize, per_page: usize) -> (usize, usize) {
        let pages = items.div_ceil(per_page).max(1);
        (self.query.get("page").parse().unwrap_or(1).clamp(1, pages) - 1, pages)
    }

    pub fn pager(&self, tab: &str, (page, pages): (usize, usize)) -> Markup {
        let to = |page: usize| self.address(tab) + &self.query.with("page", page + 1).query();
        html! {
            @if pages > 1 {
                nav.pager aria-label="Pages" {
                    @if page > 0 { a href=(to(0)) { "First" } a href=(to(page - 1)) rel="prev" { "Previous" } }
                    span { "Page " (text::count(page + 1)) " of " (text::count(pages)) }
                    @if page + 1 < pages {
                        a href=(to(page + 1)) rel="next" { "Next" } a href=(to(pages - 1)) { "Last" }
                    }
                }
            }
        }
    }
}
