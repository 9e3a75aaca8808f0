//! Opening designs: endless space-filling sequences that depend on the seed and the space alone.

use rand::{RngExt, seq::SliceRandom};

use super::{Axis, Region, Space};
use crate::random::{Purpose, Random, stream};

#[derive(Debug, Clone, Copy)]
pub enum Design {
    /// One point near the centre, then scrambled Sobol points, with each parameter's options used evenly.
    Sobol,
    /// One Latin hypercube of this many points after another.
    LatinHypercube(usize),
}

/// `sobol_burley` has only this many points; each further run of them is scrambled anew.
const SOBOL_POINTS: usize = 1 << 16;
/// The first point lies anywhere in this middle share of each range, so an optimum at the centre is no gift.
const MIDDLE: f64 = 0.3;
/// The next few keep to this share. Near an edge, half of what a result tells is about places outside the space.
const INNER_POINTS: usize = 10;
const INNER: f64 = 0.7;

impl Design {
    /// The coordinates of the design's points, from the one with index `first` on. A restricted
    /// space may leave gaps in the sequence.
    pub fn points(self, space: &Space, seed: u32, first: usize) -> impl Iterator<Item = Option<Vec<f64>>> {
        let column = move |(position, axis)| Column { axis, position, seed, shuffled: (usize::MAX, Vec::new()) };
        let mut columns: Vec<Column> = space.axes().iter().enumerate().map(column).collect();
        let region = Region::whole(space);
        (first..).map(move |index| {
            let ideal = columns.iter_mut().map(|column| column.coordinate(self, index)).collect();
            region.stand_in(ideal, &mut stream(seed, Purpose::StandIn, index as u64))
        })
    }
}

struct Column<'a> {
    axis: &'a Axis,
    position: usize,
    seed: u32,
    /// The last round that was shuffled, and its draws.
    shuffled: (usize, Vec<f64>),
}

impl Column<'_> {
    fn coordinate(&mut self, design: Design, index: usize) -> f64 {
        let draw = match (design, self.axis.count()) {
            (Design::LatinHypercube(points), _) => self.stratified(index, points.max(1)),
            (Design::Sobol, Some(options)) if self.axis.is_categorical() => self.stratified(index, options as usize),
            (Design::Sobol, _) if index == 0 => 0.5 + MIDDLE * (self.random(0).random::<f64>() - 0.5),
            (Design::Sobol, _) => {
                let (run, place) = ((index - 1) / SOBOL_POINTS, (index - 1) % SOBOL_POINTS);
                let scramble = stream(self.seed, Purpose::Opening, !(run as u64)).random();
                let draw = f64::from(sobol_burley::sample(place as u32, self.position as u32, scramble));
                if index < INNER_POINTS && self.axis.is_fine() { 0.5 + INNER * (draw - 0.5) } else { draw }
            }
        };
        self.axis.quantile(draw)
    }

    /// Each round of `strata` draws has one in every stratum, in random order.
    fn stratified(&mut self, index: usize, strata: usize) -> f64 {
        let round = index / strata;
        if self.shuffled.0 != round {
            let mut random = self.random(round);
            let mut draws: Vec<f64> =
                (0..strata).map(|stratum| (stratum as f64 + random.random::<f64>()) / strata as f64).collect();
            draws.shuffle(&mut random);
            self.shuffled = (round, draws);
        }
        self.shuffled.1[index % strata]
    }

    fn random(&self, round: usize) -> Random {
        stream(self.seed, Purpose::Opening, (round as u64) << 16 | self.position as u64)
    }
}
