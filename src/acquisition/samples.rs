//! Sample paths of the loss: those of each output, blended.

use ndarray::{Array1, Array2, ArrayView2};

use super::{Situation, blend::Blend};
use crate::{gp::Paths, random::Random, search::Surface};

pub struct Samples {
    outputs: Vec<Paths>,
    blend: Option<Blend>,
}

impl Samples {
    pub fn draw(situation: &Situation, count: usize, random: &mut Random) -> Self {
        let outputs = situation.outputs.iter().map(|output| Paths::draw(output.known, count, random)).collect();
        Self { outputs, blend: situation.blend.clone() }
    }

    /// Points × paths.
    pub fn values(&self, points: ArrayView2<f64>) -> Array2<f64> {
        let Some(blend) = &self.blend else { return self.outputs[0].values(points) };
        let each: Vec<Array2<f64>> = self.outputs.iter().map(|paths| paths.values(points)).collect();
        Array2::from_shape_fn(each[0].dim(), |at| {
            blend.of_values(&each.iter().map(|values| values[at]).collect::<Vec<_>>()).mean
        })
    }
}

/// Each path upside down is a sheet.
impl Surface for Samples {
    fn heights(&self, sheets: &[usize], points: ArrayView2<f64>) -> Array1<f64> {
        if self.blend.is_some() {
            return self.slopes(sheets, points).0;
        }
        let values = self.values(points);
        sheets.iter().enumerate().map(|(row, sheet)| -values[[row, *sheet]]).collect()
    }

    fn slopes(&self, sheets: &[usize], points: ArrayView2<f64>) -> (Array1<f64>, Array2<f64>) {
        let each: Vec<_> = self.outputs.iter().map(|paths| paths.gradients(sheets, points)).collect();
        let Some(blend) = &self.blend else { return (-&each[0].0, -&each[0].1) };
        let (mut heights, mut gradients) = (Array1::zeros(points.nrows()), Array2::zeros(points.dim()));
        for (row, mut gradient) in gradients.rows_mut().into_iter().enumerate() {
            let loss = blend.of_values(&each.iter().map(|(values, _)| values[row]).collect::<Vec<_>>());
            heights[row] = -loss.mean;
            each.iter().zip(loss.mean_by).for_each(|((_, own), by)| gradient.scaled_add(-by[0], &own.row(row)));
        }
        (heights, gradients)
    }
}
