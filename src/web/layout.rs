//! What every page has, and the small parts that pages share.

use maud::{DOCTYPE, Markup, Render, html};

use super::{guard::Visitor, plain::reworded};
use crate::study::{State, Warning};

pub fn page(title: &str, visitor: Visitor, body: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · asktell" }
                link rel="icon" href="/icon.svg";
                link rel="stylesheet" href="/style.css";
                link rel="stylesheet" href="/chart.css";
                script src="/live.js" defer {}
            }
            body {
                a.skip href="#content" { "Skip to the content" }
                header.top {
                    a.brand href="/" { img src="/icon.svg" alt="" width="22" height="22"; "asktell" }
                    a href="/" { "Studies" }
                    span #connection role="status" {}
                    @if visitor.is_signed_in {
                        @if !visitor.can_change { span.badge { "read-only" } }
                        form method="post" action="/sign-out" { button { "Sign out" } }
                    }
                }
                main #content { (body) }
            }
        }
    }
}

pub fn card(title: &str, hint: impl Render, body: Markup) -> Markup {
    html! { section.card { h2 { (title) } p.hint { (hint) } (body) } }
}

/// In place of a view that has nothing to show yet.
pub fn empty(title: &str, advice: impl Render) -> Markup {
    html! { section.card { h2 { (title) } p.empty { (advice) } } }
}

/// A table that scrolls sideways, by touch or by key, where the page is too narrow.
pub fn table(label: &str, head: Markup, rows: Markup) -> Markup {
    html! {
        div.scroll role="region" aria-label=(label) tabindex="0" { table { thead { tr { (head) } } tbody { (rows) } } }
    }
}

pub fn warnings(warnings: &[Warning]) -> Markup {
    html! { @for warning in warnings { p.notice.warning role="status" { "Note: " (reworded(&warning.message)) "." } } }
}

pub const STATES: [State; 5] = [State::Completed, State::Pending, State::Infeasible, State::Abandoned, State::Expired];

/// It also serves as a class in the stylesheets.
pub fn state_name(state: State) -> &'static str {
    match state {
        State::Pending => "pending",
        State::Completed => "completed",
        State::Infeasible => "failed",
        State::Abandoned => "abandoned",
        State::Expired => "expired",
    }
}

pub fn badge(state: State) -> Markup {
    html! { span.badge.(state_name(state)) { (state_name(state)) } }
}
