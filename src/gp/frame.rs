//! How the kernel sees coordinates: numeric ones first, scaled so that a region spans -1 to 1, then options.

use ndarray::{ArrayView1, ArrayView2};

use super::lanes::LANES;
use crate::space::Region;

#[derive(Debug, Clone)]
pub struct Frame {
    /// For each of the kernel's places, the position of its parameter.
    pub positions: Vec<usize>,
    /// The centre and half the width of each numeric parameter's range.
    pub spans: Vec<(f64, f64)>,
    /// How many options each categorical parameter has.
    pub options: Vec<usize>,
}

/// Points in blocks of eight, so that one query meets eight of them in each instruction.
#[derive(Debug, Clone)]
pub struct Sites {
    places: usize,
    /// Block after block, and within a block place after place. The last is padded with zeros.
    lanes: Vec<[f64; LANES]>,
}

/// A region in which all results agree on a parameter still needs a width to divide by.
const NARROWEST: f64 = 1e-9;

impl Frame {
    pub fn new(region: &Region) -> Self {
        let axes = region.space.axes();
        let (categorical, numeric): (Vec<_>, Vec<_>) = (0..axes.len()).partition(|&at| axes[at].is_categorical());
        let span = |&at: &usize| (region.low[at].midpoint(region.high[at]), region.width(at).max(NARROWEST) / 2.0);
        Self {
            spans: numeric.iter().map(span).collect(),
            options: categorical.iter().map(|&at| axes[at].count().unwrap_or(1) as usize).collect(),
            positions: [numeric, categorical].concat(),
        }
    }

    pub fn places(&self) -> usize {
        self.positions.len()
    }

    pub fn numeric(&self) -> usize {
        self.spans.len()
    }

    pub fn place(&self, point: ArrayView1<f64>) -> impl Iterator<Item = f64> {
        self.positions.iter().enumerate().map(move |(place, &position)| match self.spans.get(place) {
            Some((centre, half)) => (point[position] - centre) / half,
            None => point[position],
        })
    }

    pub fn sites(&self, points: ArrayView2<f64>) -> Sites {
        let mut lanes = vec![[0.0; LANES]; points.nrows().div_ceil(LANES) * self.places()];
        for (index, point) in points.rows().into_iter().enumerate() {
            let block = &mut lanes[index / LANES * self.places()..];
            block.iter_mut().zip(self.place(point)).for_each(|(lanes, value)| lanes[index % LANES] = value);
        }
        Sites { places: self.places(), lanes }
    }

    /// Adds a gradient over the numeric places to one over the coordinates.
    pub fn add_gradient(&self, by_place: impl IntoIterator<Item = f64>, gradient: &mut [f64]) {
        for ((position, (_, half)), slope) in self.positions.iter().zip(&self.spans).zip(by_place) {
            gradient[*position] += slope / half;
        }
    }
}

impl Sites {
    pub fn blocks(&self) -> impl Iterator<Item = &[[f64; LANES]]> {
        self.lanes.chunks_exact(self.places)
    }
}
