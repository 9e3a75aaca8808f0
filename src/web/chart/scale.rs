//! An axis of a chart: where a value lies along it, and its labelled ticks.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use crate::web::text::{clipped, rounded, significant};

#[derive(Debug, Clone)]
pub struct Scale {
    pub(super) title: String,
    /// Logarithms, on a log scale.
    ends: (f64, f64),
    is_log: bool,
    /// Each with its share of the way along.
    pub(super) ticks: Vec<(f64, String)>,
    has_names: bool,
}

/// Positive values that span more than this ratio are drawn on a log scale, or the small ones would merge.
const LOG_RATIO: f64 = 1e3;
const TICKS: f64 = 8.0;

impl Scale {
    /// `margin` is the share of the range that is added at each end.
    pub fn numbers(title: &str, (min, max): (f64, f64), is_log: bool, margin: f64) -> Self {
        let (low, high) = if is_log { (min.log10(), max.log10()) } else { (min, max) };
        let room = if high > low { margin * high - margin * low } else { (0.1 * low.abs()).max(1.0) };
        let ends = ((low - room).max(f64::MIN), (high + room).min(f64::MAX));
        let title = clipped(title, 40) + if is_log { ", log scale" } else { "" };
        let scale = Self { title, ends, is_log, ticks: Vec::new(), has_names: false };
        let (first, last) = (scale.value(0.0), scale.value(1.0));
        scale.ticked(if is_log && last / first >= 10.0 { decades(first, last) } else { even(first, last) })
    }

    /// Wide enough for all of these.
    pub fn spanning(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let (min, max) = extent(values);
        Self::numbers(title, (min, max), min > 0.0 && max / min > LOG_RATIO, 0.06)
    }

    /// For whole numbers, such as trial ids.
    pub fn counting(title: &str, first: u32, last: u32) -> Self {
        let mut scale = Self::numbers(title, (first.into(), last.into()), false, 0.03);
        scale.ticks.retain(|(_, label)| label.parse().is_ok_and(|id: u32| id >= first));
        scale
    }

    /// The names lie at 0, 1, 2 and so on.
    pub fn names(title: &str, names: Vec<String>) -> Self {
        let ends = (-0.5, names.len() as f64 - 0.5);
        let scale = Self { title: clipped(title, 40), ends, is_log: false, ticks: Vec::new(), has_names: true };
        scale.ticked(names.into_iter().enumerate().map(|(at, name)| (at as f64, name)))
    }

    /// With these values as its ticks.
    #[must_use]
    pub fn ticked(self, ticks: impl IntoIterator<Item = (f64, String)>) -> Self {
        let placed = ticks.into_iter().map(|(value, label)| (self.share(value), label));
        Self { ticks: placed.filter(|(share, _)| (-1e-9..=1.0 + 1e-9).contains(share)).collect(), ..self }
    }

    #[must_use]
    pub fn reversed(self) -> Self {
        let ticks = self.ticks.into_iter().map(|(share, label)| (1.0 - share, label)).collect();
        Self { ends: (self.ends.1, self.ends.0), ticks, ..self }
    }

    #[must_use]
    pub fn untitled(self) -> Self {
        Self { title: String::new(), ..self }
    }

    /// Makes the labels fit along so many characters: names are cut short, and numbers passed over.
    pub(super) fn fit_across(&mut self, characters: usize) {
        let room = characters / self.ticks.len().max(1);
        let longest = self.ticks.iter().map(|(_, label)| label.len() + 1).max().unwrap_or(1);
        self.fit(room.max(3), longest.div_ceil(room.max(1)));
    }

    /// Makes the labels fit up so many lines.
    pub(super) fn fit_up(&mut self, lines: usize) {
        self.fit(18, self.ticks.len().div_ceil(lines.max(1)).max(1));
    }

    fn fit(&mut self, characters: usize, stride: usize) {
        if self.has_names {
            self.ticks.iter_mut().for_each(|(_, label)| *label = clipped(label, characters));
        } else {
            self.ticks = self.ticks.drain(..).step_by(stride).collect();
        }
    }

    /// From 0 at one end to 1 at the other. Halving first keeps the widest ranges finite.
    pub fn share(&self, value: f64) -> f64 {
        let (place, (low, high)) = (if self.is_log { value.max(0.0).log10() } else { value }, self.ends);
        (place / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0)
    }

    pub fn value(&self, share: f64) -> f64 {
        let place = (1.0 - share) * self.ends.0 + share * self.ends.1;
        if self.is_log { 10_f64.powf(place).clamp(f64::MIN_POSITIVE, f64::MAX) } else { place }
    }
}

/// The least and the greatest of the finite values.
pub fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let each = values.into_iter().filter(|value| value.is_finite()).map(|value| (value, value));
    each.reduce(|(min, max), (value, _)| (min.min(value), max.max(value))).unwrap_or((0.0, 1.0))
}

/// Multiples of 1, 2 or 5. The ticks of plotters itself treat any range below 1e-16 as a single point.
fn even(low: f64, high: f64) -> Vec<(f64, String)> {
    let least = high / TICKS - low / TICKS;
    let unit = 10_f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0].into_iter().map(|size| size * unit).find(|step| *step >= least).unwrap_or(10.0 * unit);
    let values = (0..=TICKS as u32).map(|index| ((low / step).ceil() + f64::from(index)) * step);
    values.map(|value| (value, rounded(value, step))).collect()
}

fn decades(low: f64, high: f64) -> Vec<(f64, String)> {
    let (first, last) = (low.log10().floor() as i32, high.log10().ceil() as i32);
    let sizes: &[f64] = if high / low <= 150.0 { &[1.0, 3.0] } else { &[1.0] };
    let powers = (first..=last).step_by(((last - first) as usize).div_ceil(TICKS as usize).max(1));
    let values = powers.flat_map(|power| sizes.iter().map(move |size| size * 10_f64.powi(power)));
    values.map(|value| (value, significant(value, 1))).collect()
}

/// To plotters, every axis runs from 0 to 1.
impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, share: &f64, (start, end): (i32, i32)) -> i32 {
        start + (share.clamp(0.0, 1.0) * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        self.ticks.iter().map(|(share, _)| *share).filter(|_| !hint.weight().allow_light_points()).collect()
    }

    fn range(&self) -> Range<f64> {
        0.0..1.0
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, share: &f64) -> String {
        self.ticks.iter().find(|tick| tick.0 == *share).map(|tick| tick.1.clone()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(ends: (f64, f64), is_log: bool) -> Vec<String> {
        Scale::numbers("", ends, is_log, 0.0).ticks.into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn ticks_are_round_at_any_size() {
        assert_eq!(labels((-0.3, 0.7), false), ["-0.2", "0", "0.2", "0.4", "0.6"]);
        assert_eq!(labels((0.1e-20, 4.9e-20), false), ["1e-20", "2e-20", "3e-20", "4e-20"]);
        assert_eq!(labels((0.1, 10.0), true), ["0.1", "0.3", "1", "3", "10"]);
        assert_eq!(
            labels((f64::MIN, f64::MAX), false),
            ["-1.5e308", "-1e308", "-5e307", "0", "5e307", "1e308", "1.5e308"]
        );
    }
}
