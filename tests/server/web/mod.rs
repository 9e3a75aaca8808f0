//! The dashboard, over plain HTTP. `tests/browser/` has what takes a real browser.

mod creating;
mod running;
mod safety;
mod views;
mod visitor;

use self::visitor::{Page, Visitor};
use crate::harness::*;

/// Every page and panel of a study that has a trial 1, as the rest of its address.
const VIEWS: [&str; 23] = [
    "",
    "/run",
    "/map",
    "/model",
    "/workers",
    "/setup",
    "/trials",
    "/trials/1",
    "/trials/new",
    "/panels/standing",
    "/panels/summary",
    "/panels/progress",
    "/panels/best",
    "/panels/effects",
    "/panels/map",
    "/panels/map?show=uncertainty",
    "/panels/map?show=acquisition",
    "/panels/map?show=feasibility",
    "/panels/accuracy",
    "/panels/timeline",
    "/panels/trials",
    "/panels/trials?sort=3&order=ascending",
    "/panels/plate",
];

/// Creates the study `s` on a server of its own.
fn start(spec: Value) -> (Study, Visitor) {
    let study = Study::start(spec.with(json!({"name": "s"})));
    let visitor = Visitor::new(&study.server);
    (study, visitor)
}

/// A view of the study `s`, which must open.
#[track_caller]
fn view(visitor: &Visitor, rest: &str) -> Page {
    let page = visitor.get(&format!("/studies/s{rest}"));
    assert_eq!(page.status, 200, "{rest}: {}", page.text());
    page
}

fn bowl(point: &Value) -> f64 {
    (point["x0"].num() - 0.3).powi(2) + 0.05 * point["x1"].num()
}
