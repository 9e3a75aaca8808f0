//! Charts as SVG. plotters draws the axes, lines and areas; the trials lie over them, as links.

mod marks;
mod scale;

use maud::{Markup, PreEscaped, html};
use plotters::{prelude::*, style::colors::colormaps::ViridisRGB};

use self::marks::Mark;
pub use self::{
    marks::{Shape, bar_legend, legend, thinned},
    scale::{Scale, extent},
};
use super::{text::clipped, view::View};
use crate::study::Trial;

/// `assets/chart.css` finds these by their value, and gives each its colour in the light or the dark theme.
pub const ACCENT: RGBColor = RGBColor(0x0B, 0x6B, 0xCB);
pub const MUTED: RGBColor = RGBColor(0x8A, 0x94, 0xA2);
pub const LIMIT: RGBColor = RGBColor(0xB4, 0x53, 0x09);
const GRID: RGBColor = RGBColor(0xE3, 0xE7, 0xEC);

/// The room that a label's character takes, give or take.
const CHARACTER: u32 = 7;
const LINE: u32 = 20;
/// plotters rounds to whole pixels, which makes a curve jagged, so it draws this many times too large.
const ZOOM: u32 = 4;

/// Shares of the way along the two axes.
type Place = (f64, f64);

pub struct Chart {
    x: Scale,
    y: Scale,
    size: (u32, u32),
    blocks: Vec<Rectangle<Place>>,
    areas: Vec<Polygon<Place>>,
    lines: Vec<PathElement<Place>>,
    marks: Vec<Mark>,
}

/// The colour that stands for a share of the way from the least value to the greatest.
pub fn heat(share: f64) -> RGBColor {
    ViridisRGB::get_color(if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) })
}

impl Chart {
    pub fn new(mut x: Scale, mut y: Scale, size: (u32, u32)) -> Self {
        x.fit_across((size.0.saturating_sub(70) / CHARACTER) as usize);
        y.fit_up((size.1.saturating_sub(50) / LINE) as usize);
        Self { x, y, size, blocks: Vec::new(), areas: Vec::new(), lines: Vec::new(), marks: Vec::new() }
    }

    fn place(&self, (x, y): (f64, f64)) -> Place {
        (self.x.share(x), self.y.share(y))
    }

    pub fn line(&mut self, style: impl Into<ShapeStyle>, points: impl IntoIterator<Item = (f64, f64)>) {
        self.lines.push(PathElement::new(points.into_iter().map(|at| self.place(at)).collect::<Vec<_>>(), style));
    }

    /// A line across the chart, if this value lies on it.
    pub fn level(&mut self, y: f64) {
        if (0.0..=1.0).contains(&self.y.share(y)) {
            self.line(LIMIT, [(self.x.value(0.0), y), (self.x.value(1.0), y)]);
        }
    }

    /// The area between a low and a high value at each x.
    pub fn band(&mut self, ink: RGBColor, spans: &[(f64, f64, f64)]) {
        let outline = spans.iter().map(|span| (span.0, span.1)).chain(spans.iter().rev().map(|span| (span.0, span.2)));
        self.areas.push(Polygon::new(outline.map(|at| self.place(at)).collect::<Vec<_>>(), ink.mix(0.2)));
    }

    /// A filled rectangle. Its corners are shares of the axes, not values.
    pub fn block(&mut self, ink: RGBColor, corners: [Place; 2]) {
        let [(left, bottom), (right, top)] = corners;
        self.blocks.push(Rectangle::new([(left, top.max(bottom)), (right, top.min(bottom))], ink.filled()));
    }

    /// A mark that says what it is under the pointer.
    pub fn mark(&mut self, shape: Shape, at: (f64, f64), hint: String) {
        self.marks.push(Mark { shape, from: self.place(at), to: None, hint, link: None });
    }

    /// A mark that leads to its trial, unless it lies off the chart.
    pub fn trial(&mut self, view: &View, trial: &Trial, shape: Shape, at: (f64, f64)) {
        let (x, y) = self.place(at);
        if [x, y].iter().all(|share| (-1e-9..=1.0 + 1e-9).contains(share)) {
            self.marks.push(Mark::of(view, trial, shape, (x, y)));
        }
    }

    /// A bar from one x to another.
    pub fn span(&mut self, view: &View, trial: &Trial, (from, to): (f64, f64), y: f64) {
        let to = Some(self.place((to, y)));
        self.marks.push(Mark { to, ..Mark::of(view, trial, Shape::of(trial.state), self.place((from, y))) });
    }

    /// Writes another scale's ticks up the chart at this x.
    pub fn label_along(&mut self, x: f64, scale: &Scale) {
        for (share, label) in &scale.ticks {
            self.mark(Shape::Label, (x, *share), clipped(label, 14));
        }
    }

    pub fn y(&self) -> &Scale {
        &self.y
    }

    /// `description` stands for the chart to a screen reader.
    pub fn render(self, description: &str) -> Markup {
        let ((width, height), mut drawing) = (self.size, String::new());
        // Drawing into a string has no way to fail.
        let marks = self.draw(&mut drawing).unwrap_or_default();
        html! {
            svg.chart viewBox={ "0 0 " (width) " " (height) } role="img" aria-label=(description) {
                // plotters escapes every text and attribute that it writes.
                g transform={ "scale(" (1.0 / f64::from(ZOOM)) ")" } { (PreEscaped(drawing)) }
                (marks)
            }
        }
    }

    fn draw(self, drawing: &mut String) -> Result<Markup, DrawingAreaErrorKind<std::io::Error>> {
        let area = SVGBackend::with_string(drawing, (ZOOM * self.size.0, ZOOM * self.size.1)).into_drawing_area();
        let title_room = |scale: &Scale| if scale.title.is_empty() { 0 } else { 20 };
        let longest = self.y.ticks.iter().map(|(_, label)| label.chars().count() as u32).max().unwrap_or(0);
        let titles = (self.x.title.clone(), self.y.title.clone());
        let mut chart = ChartBuilder::on(&area)
            .margin_top(ZOOM * 8)
            .margin_right(ZOOM * 14)
            .x_label_area_size(ZOOM * (20 + title_room(&self.x)))
            .y_label_area_size(ZOOM * (12 + CHARACTER * longest + title_room(&self.y)))
            .build_cartesian_2d(self.x, self.y)?;
        let mut mesh = chart.configure_mesh();
        mesh.bold_line_style(GRID)
            .axis_style(MUTED)
            .set_all_tick_mark_size(ZOOM * 4)
            .label_style(("sans-serif", ZOOM * 15));
        mesh.x_desc(titles.0).y_desc(titles.1).draw()?;
        chart.draw_series(self.blocks)?;
        chart.draw_series(self.areas)?;
        chart.draw_series(self.lines)?;
        area.present()?;
        let pixel = |place| <[i32; 2]>::from(chart.backend_coord(&place)).map(|at| f64::from(at) / f64::from(ZOOM));
        Ok(html! { @for mark in &self.marks { (mark.render(pixel)) } })
    }
}
