//! The bounds of a numeric parameter, and the scale on which its coordinates are measured.

#[derive(Debug, Clone, Copy)]
pub struct Range {
    pub(super) min: f64,
    pub(super) max: f64,
    pub(super) log: bool,
    /// The coordinates of `min` and `max`: 0 and 1, unless the range was narrowed.
    pub(super) low: f64,
    pub(super) high: f64,
    /// Where coordinates start and how long their unit is, on the range's own scale.
    origin: f64,
    width: f64,
}

impl Range {
    pub(super) fn new(min: f64, max: f64, log: bool) -> Self {
        let (origin, end) = if log { (min.ln(), max.ln()) } else { (min, max) };
        // A single level has no width, but a result may still be reported beside it.
        let width = if end > origin { end - origin } else { origin.abs().max(1.0) };
        Self { min, max, log, low: 0.0, high: 1.0, origin, width }
    }

    /// Other bounds, in the same coordinates.
    pub(super) fn narrowed(self, min: f64, max: f64) -> Self {
        Self { min, max, low: self.fraction(min), high: self.fraction(max), ..self }
    }

    pub(super) fn fraction(&self, value: f64) -> f64 {
        (if self.log { value.ln() } else { value } - self.origin) / self.width
    }

    /// The ends are returned as they were written, which arithmetic would miss by a rounding.
    pub(super) fn value(&self, fraction: f64) -> f64 {
        let scaled = self.origin + fraction * self.width;
        match fraction {
            _ if fraction <= self.low => self.min,
            _ if fraction >= self.high => self.max,
            _ => if self.log { scaled.exp() } else { scaled }.clamp(self.min, self.max),
        }
    }

    /// How fast the value grows with the coordinate there.
    pub(super) fn stretch(&self, value: f64) -> f64 {
        self.width * if self.log { value } else { 1.0 }
    }
}
