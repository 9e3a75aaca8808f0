//! Makes a whole [`Acquisition`] of a [`Score`]: blocks of points, the chain rule, and batches.

use ndarray::{Array1, Array2, ArrayView2, Axis};

use super::{
    Acquisition, Output, Situation,
    anchored::{Anchored, Table},
    belief::{Score, Slope},
    blend::Blended,
    scale::Scale,
};
use crate::search::Surface;

pub struct PosteriorRule {
    score: Box<dyn Score>,
    models: Vec<Anchored>,
    anchors: Array2<f64>,
    considered: Array2<f64>,
    /// The posterior at the considered points, for each output.
    tables: Vec<Table>,
}

impl PosteriorRule {
    pub fn pointwise(score: impl Score + 'static, situation: &Situation) -> Box<dyn Acquisition> {
        Self::anchored(score, situation, situation.search.region.space.rows(Vec::new()).view())
    }

    /// Where the situation has a blend, the score sees that in place of the outputs.
    pub fn anchored(
        score: impl Score + 'static,
        situation: &Situation,
        anchors: ArrayView2<f64>,
    ) -> Box<dyn Acquisition> {
        let score: Box<dyn Score> = match &situation.blend {
            Some(blend) => Box::new(Blended { blend: blend.clone(), score: Box::new(score) }),
            None => Box::new(score),
        };
        Self::of(score, &situation.outputs, anchors)
    }

    pub fn of(score: Box<dyn Score>, outputs: &[Output], anchors: ArrayView2<f64>) -> Box<dyn Acquisition> {
        let models: Vec<Anchored> = outputs.iter().map(|output| Anchored::new(output, anchors)).collect();
        let considered = Array2::zeros((0, anchors.ncols()));
        let tables = models.iter().map(|model| model.table(considered.view())).collect();
        Box::new(Self { score, models, anchors: anchors.to_owned(), considered, tables })
    }

    fn tables(&self, points: ArrayView2<f64>) -> Vec<Table> {
        self.models.iter().map(|model| model.table(points)).collect()
    }

    /// Scores each row of the tables at its turn, and shows `visit` the slopes.
    fn score_rows(
        &self,
        tables: &[Table],
        turn: impl Fn(usize) -> usize,
        mut visit: impl FnMut(usize, &[Slope]),
    ) -> Array1<f64> {
        let slope = |table: &Table| Slope { covariances: vec![0.0; table.covariances.ncols()], ..Slope::default() };
        let (mut beliefs, mut slopes) = (Vec::new(), tables.iter().map(slope).collect::<Vec<_>>());
        Array1::from_shape_fn(tables[0].means.len(), |row| {
            beliefs.clear();
            beliefs.extend(self.models.iter().zip(tables).map(|(model, table)| model.belief(table, row)));
            let score = self.score.score(turn(row), &beliefs, &mut slopes);
            visit(row, &slopes);
            score
        })
    }
}

impl Surface for PosteriorRule {
    fn heights(&self, sheets: &[usize], points: ArrayView2<f64>) -> Array1<f64> {
        self.score_rows(&self.tables(points), |row| sheets[row], |_, _| ())
    }

    fn slopes(&self, sheets: &[usize], points: ArrayView2<f64>) -> (Array1<f64>, Array2<f64>) {
        let tables = self.tables(points);
        let mut by_output = vec![Vec::new(); tables.len()];
        let keep =
            |_, slopes: &[Slope]| by_output.iter_mut().zip(slopes).for_each(|(kept, slope)| kept.push(slope.clone()));
        let heights = self.score_rows(&tables, |row| sheets[row], keep);
        let mut gradients = Array2::zeros(points.dim());
        for ((model, table), slopes) in self.models.iter().zip(&tables).zip(&by_output) {
            gradients += &model.gradients(points, &table.whitened[0], slopes);
        }
        (heights, gradients)
    }
}

impl Acquisition for PosteriorRule {
    fn consider(&mut self, points: ArrayView2<f64>) {
        let agree = "blocks of one rule have the same columns";
        self.considered.append(Axis(0), points).expect(agree);
        for (model, table) in self.models.iter().zip(&mut self.tables) {
            let block = model.table(points);
            table.whitened.extend(block.whitened);
            table.means.append(Axis(0), block.means.view()).expect(agree);
            table.variances.append(Axis(0), block.variances.view()).expect(agree);
            table.covariances.append(Axis(0), block.covariances.view()).expect(agree);
        }
    }

    fn scores(&self, turn: usize) -> Array1<f64> {
        self.score_rows(&self.tables, |_| turn, |_, _| ())
    }

    fn landmarks(&self) -> Option<&Array2<f64>> {
        self.score.peaks_at_anchors().then_some(&self.anchors)
    }

    fn book(&mut self, index: usize, is_feasible: bool) {
        if is_feasible {
            self.score.book(&self.tables.iter().map(|table| table.means[index]).collect::<Vec<_>>());
        }
        for (model, table) in self.models.iter_mut().zip(&mut self.tables) {
            model.book(table, self.considered.view(), index);
        }
    }

    fn scale(&self) -> Scale {
        self.score.scale()
    }
}
