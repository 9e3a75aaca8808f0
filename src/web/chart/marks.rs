//! The marks on a chart. plotters has no links or tooltips, so these are written here and styled by class.

use maud::{Markup, html};

use super::Place;
use crate::{
    study::{State, Trial},
    web::{layout::state_name, text, view::View},
};

/// Each has an outline of its own, so none is told by colour alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Result,
    Best,
    /// A result that cannot count, or a trial that gave none.
    Hollow,
    Pending,
    Failed,
    Surprising,
    /// Where a trial lies along one axis.
    Tick,
    Star,
    /// The hint itself, as text.
    Label,
}

pub struct Mark {
    pub shape: Shape,
    pub from: Place,
    /// The other end of a bar.
    pub to: Option<Place>,
    pub hint: String,
    pub link: Option<String>,
}

impl Shape {
    pub fn of(state: State) -> Self {
        match state {
            State::Completed => Self::Result,
            State::Pending => Self::Pending,
            State::Infeasible => Self::Failed,
            State::Abandoned | State::Expired => Self::Hollow,
        }
    }

    /// Its class, and its path from its centre.
    fn look(self) -> (&'static str, &'static str) {
        const DOT: &str = "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0";
        match self {
            Self::Result => ("result", DOT),
            Self::Best => ("best", "m-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0"),
            Self::Hollow => ("hollow", DOT),
            Self::Pending => ("pending", "m-3.5-3.5h7v7h-7z"),
            Self::Failed => ("failed", "m-4-4l8 8m0-8l-8 8"),
            Self::Surprising => ("surprising", "m0-7l7 12h-14z"),
            Self::Tick => ("tick", "v-7"),
            Self::Label => ("label", ""),
            Self::Star => ("star", "m0-9l2.6 5.6 6 .7-4.4 4.1 1.2 6-5.4-3-5.4 3 1.2-6-4.4-4.1 6-.7z"),
        }
    }
}

impl Mark {
    pub fn of(view: &View, trial: &Trial, shape: Shape, from: Place) -> Self {
        let names = view.study.spec.measures.iter().take(4).map(|measure| &measure.name);
        let result =
            |name: &String| Some(format!("\n{}: {}", text::clipped(name, 30), text::number(trial.result(name)?)));
        let hint =
            format!("Trial {}, {}{}", trial.id, state_name(trial.state), String::from_iter(names.filter_map(result)));
        Self { shape, from, to: None, hint, link: Some(view.trial_address(trial.id)) }
    }

    pub fn render(&self, pixel: impl Fn(Place) -> [f64; 2]) -> Markup {
        let ([x, y], (class, outline)) = (pixel(self.from), self.shape.look());
        let shape = html! {
            @if let Some(to) = self.to {
                rect.(class) x=(x) y=(y - 5.0) width=((pixel(to)[0] - x).max(2.0)) height="10" rx="2" {
                    title { (self.hint) }
                }
            } @else if self.shape == Shape::Label {
                text.(class) x=(x + 4.0) y=(y + 4.0) { (self.hint) }
            } @else {
                path.(class) d={ "M" (x) " " (y) (outline) } { title { (self.hint) } }
            }
        };
        // The table of trials is the keyboard's way to them; hundreds of stops in a chart would only trap it.
        html! { @if let Some(link) = &self.link { a href=(link) tabindex="-1" { (shape) } } @else { (shape) } }
    }
}

/// Names those of the shapes that are shown.
pub fn legend(entries: &[(Shape, &str, bool)]) -> Markup {
    html! {
        ul.legend {
            @for (shape, meaning, _) in entries.iter().filter(|(.., is_shown)| *is_shown) {
                @let (class, outline) = shape.look();
                li {
                    svg.chart viewBox="-9 -9 18 18" aria-hidden="true" {
                        path.(class) d={ "M0 0" (outline) } {}
                    } (meaning)
                }
            }
        }
    }
}

/// The same for bars, which differ in colour alone but name their state under the pointer.
pub fn bar_legend(entries: &[(Shape, &str)]) -> Markup {
    html! {
        ul.legend {
            @for (shape, meaning) in entries {
                li {
                    svg.chart viewBox="0 0 18 18" aria-hidden="true" {
                        rect.(shape.look().0) y="4" width="18" height="10" rx="2" {}
                    } (meaning)
                }
            }
        }
    }
}

/// At most so many, evenly spaced and with the last among them, which bounds the size of a page.
pub fn thinned<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    items.iter().rev().step_by(items.len().div_ceil(most).max(1)).rev()
}
