//! Thompson sampling: each turn goes to the optimum of a sample path of its own, which spreads a batch.

use ndarray::{Array1, Array2, ArrayView2, Axis};

use super::{Acquisition, Prepared, Situation, samples::Samples, scale::Scale};
use crate::{random::Random, search::Surface, study::Rule};

struct Thompson {
    paths: Samples,
    scale: Scale,
    /// Considered points × turns.
    values: Array2<f64>,
}

pub fn prepare(situation: &Situation, random: &mut Random) -> Prepared {
    let (paths, scale) = (Samples::draw(situation, situation.turns, random), situation.beating_the_best());
    (Box::new(Thompson { paths, scale, values: Array2::zeros((0, situation.turns)) }), Rule::Thompson)
}

impl Surface for Thompson {
    fn heights(&self, sheets: &[usize], points: ArrayView2<f64>) -> Array1<f64> {
        self.paths.heights(sheets, points)
    }

    fn slopes(&self, sheets: &[usize], points: ArrayView2<f64>) -> (Array1<f64>, Array2<f64>) {
        self.paths.slopes(sheets, points)
    }
}

impl Acquisition for Thompson {
    fn consider(&mut self, points: ArrayView2<f64>) {
        self.values.append(Axis(0), self.paths.values(points).view()).expect("there is a column for each path");
    }

    fn scores(&self, turn: usize) -> Array1<f64> {
        -&self.values.column(turn)
    }

    fn scale(&self) -> Scale {
        self.scale
    }
}
