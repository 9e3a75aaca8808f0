//! A study's pages: the frame that they share, and which panels each shows.

use maud::{Markup, html};
use tokio::task::block_in_place;

use super::{
    layout,
    panel::{awaited, shown},
    text,
    view::View,
    views,
};

const TABS: [(&str, &str); 7] = [
    ("Overview", ""),
    ("Run", "/run"),
    ("Map", "/map"),
    ("Model check", "/model"),
    ("Trials", "/trials"),
    ("Workers", "/workers"),
    ("Set-up", "/setup"),
];

/// `draw` may walk every trial, so it runs where it holds up no other call.
pub fn frame(view: &View, tab: &str, draw: impl FnOnce() -> Markup) -> Markup {
    let aims: Vec<String> = view.study.spec.measures.iter().map(text::aim).collect();
    let body = block_in_place(|| {
        html! {
            header.study { h1 { (view.name()) } p.aim { (aims.join(" · ")) } }
            (shown(view, "summary", views::summary(view)))
            nav.tabs aria-label="Views" {
                @for (title, rest) in TABS {
                    a href=(view.address(rest)) aria-current=[(title == tab).then_some("page")] { (title) }
                }
            }
            (draw())
        }
    });
    layout::page(&format!("{tab} · {}", view.name()), view.visitor, body)
}

pub async fn overview(view: View) -> Markup {
    frame(&view, "Overview", || {
        html! {
            div.pair { (shown(&view, "progress", views::progress(&view))) (awaited(&view, "best")) }
            (awaited(&view, "effects"))
        }
    })
}

pub async fn map(view: View) -> Markup {
    frame(&view, "Map", || awaited(&view, "map"))
}

pub async fn model(view: View) -> Markup {
    frame(&view, "Model check", || awaited(&view, "accuracy"))
}

pub async fn trials(view: View) -> Markup {
    frame(&view, "Trials", || shown(&view, "trials", views::trials(&view)))
}

pub async fn workers(view: View) -> Markup {
    frame(&view, "Workers", || shown(&view, "timeline", views::timeline(&view)))
}

pub async fn setup(view: View) -> Markup {
    frame(&view, "Set-up", || views::setup(&view))
}
