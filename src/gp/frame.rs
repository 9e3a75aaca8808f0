//! How the kernel sees coordinates: numeric ones first, scaled so that a region spans -1 to 1, then the
//! traits of described options, which count as numeric too, then options.

use std::sync::Arc;

use ndarray::{Array2, ArrayView1, ArrayView2, Axis, s};

use super::lanes::LANES;
use crate::{
    linalg::inverse_cholesky,
    space::{self, Region},
};

#[derive(Debug, Clone)]
pub struct Frame {
    /// For each of the kernel's places, the position of its parameter.
    pub positions: Vec<usize>,
    /// For each place, the index of its lengthscale: a parameter's position, or for a trait one after those.
    pub slots: Vec<usize>,
    /// The centre and half the width of each numeric place's range.
    pub spans: Vec<(f64, f64)>,
    /// The last numeric places: a table of options × traits, and the column.
    traits: Vec<(Arc<Array2<f64>>, usize)>,
    /// How many options each categorical parameter has.
    pub options: Vec<usize>,
    /// Mixes the numeric places, so that a slanted valley lies along them.
    shear: Option<Array2<f64>>,
}

/// Points in blocks of eight, so that one query meets eight of them in each instruction.
#[derive(Debug, Clone)]
pub struct Sites {
    places: usize,
    /// Block after block, and within a block place after place. The last is padded with zeros.
    lanes: Vec<[f64; LANES]>,
}

/// Described parameters share this many traits, with at least one each.
const MOST_TRAITS: usize = 32;
/// A region in which all results agree on a parameter still needs a width to divide by.
const NARROWEST: f64 = 1e-9;
/// Points form a valley if it is this many times narrower across than along some parameter.
const SLANTED: f64 = 4.0;
/// A valley's variance across counts as at least this share of its mean variance.
const THINNEST: f64 = 1e-3;
/// The deviation of a valley's points in its frame, which leaves room for the worse results around them.
const SPREAD: f64 = 0.35;

impl Frame {
    pub fn new(region: &Region) -> Self {
        Self::with_traits(region, MOST_TRAITS)
    }

    /// A frame in which all options are equally far apart.
    pub fn plain(region: &Region) -> Self {
        Self::with_traits(region, 0)
    }

    fn with_traits(region: &Region, most: usize) -> Self {
        let axes = region.space.axes();
        let options = |at: &usize| if let space::Axis::Options(options) = &axes[*at] { Some(options) } else { None };
        let (categorical, numeric): (Vec<_>, Vec<_>) = (0..axes.len()).partition(|at| options(at).is_some());
        let tables: Vec<_> = categorical.iter().filter_map(|at| Some((*at, options(at)?.traits()?))).collect();
        let each = most.div_ceil(tables.len().max(1));
        let columns = tables
            .iter()
            .flat_map(|(at, table)| (0..table.ncols().min(each)).map(|column| (*at, (Arc::clone(table), column))));
        let (described, traits): (Vec<usize>, Vec<_>) = columns.unzip();
        let span = |&at: &usize| (region.low[at].midpoint(region.high[at]), region.width(at).max(NARROWEST) / 2.0);
        Self {
            spans: numeric.iter().map(span).chain(traits.iter().map(|_| (0.0, 1.0))).collect(),
            options: categorical.iter().filter_map(|at| Some(options(at)?.known())).collect(),
            shear: None,
            slots: [&numeric[..], &Vec::from_iter(axes.len()..axes.len() + traits.len()), &categorical].concat(),
            positions: [numeric, described, categorical].concat(),
            traits,
        }
    }

    pub fn parameters(&self) -> usize {
        self.places() - self.traits.len()
    }

    /// How many of the numeric places are parameters.
    pub fn numbers(&self) -> usize {
        self.numeric() - self.traits.len()
    }

    pub fn places(&self) -> usize {
        self.positions.len()
    }

    pub fn numeric(&self) -> usize {
        self.spans.len()
    }

    /// The frame in which these points form a round cloud, if they lie along a slanted valley in this one.
    pub fn along(&self, points: ArrayView2<f64>) -> Option<Self> {
        // So few points would look like a valley by chance.
        if points.nrows() < 2 * self.numeric() + 2 {
            return None;
        }
        let places = self.rows(points).slice_move(s![.., ..self.numeric()]);
        let centre = places.mean_axis(Axis(0))?;
        let offsets = places - &centre;
        let mut covariance = offsets.t().dot(&offsets) / points.nrows() as f64;
        let floor = THINNEST * covariance.diag().mean()?;
        covariance.diag_mut().mapv_inplace(|variance| variance + floor);
        let whitening = inverse_cholesky(covariance.view())?;
        // How many times narrower a place's spread is once the places before it are known.
        let narrowing = (&whitening.diag() * &covariance.diag().sqrt()).fold(0.0, |most: f64, each| most.max(*each));
        let spans =
            self.spans.iter().zip(centre).map(|((middle, half), shift)| (middle + shift * half, *half)).collect();
        (narrowing > SLANTED).then(|| Self { spans, shear: Some(whitening * SPREAD), ..self.clone() })
    }

    #[inline]
    pub fn place(&self, point: ArrayView1<f64>) -> impl Iterator<Item = f64> {
        let scaled = move |place: usize| {
            let coordinate = point[self.positions[place]];
            let described = place.checked_sub(self.numbers()).map(|index| &self.traits[index]);
            let value = described.map_or(coordinate, |(table, column)| table[[coordinate as usize, *column]]);
            (value - self.spans[place].0) / self.spans[place].1
        };
        (0..self.places()).map(move |place| match &self.shear {
            _ if place >= self.numeric() => point[self.positions[place]],
            None => scaled(place),
            Some(shear) => (0..=place).map(|other| shear[[place, other]] * scaled(other)).sum(),
        })
    }

    /// A row of places for each point.
    pub fn rows(&self, points: ArrayView2<f64>) -> Array2<f64> {
        let places = points.rows().into_iter().flat_map(|point| self.place(point)).collect();
        Array2::from_shape_vec((points.nrows(), self.places()), places).expect("each point fills every place")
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
        let mut add = |place: usize, slope: f64| {
            if place < self.numbers() {
                gradient[self.positions[place]] += slope / self.spans[place].1;
            }
        };
        for (place, slope) in by_place.into_iter().enumerate() {
            match &self.shear {
                None => add(place, slope),
                Some(shear) => (0..=place).for_each(|other| add(other, shear[[place, other]] * slope)),
            }
        }
    }
}

impl Sites {
    pub fn blocks(&self) -> impl Iterator<Item = &[[f64; LANES]]> {
        self.lanes.chunks_exact(self.places)
    }
}
