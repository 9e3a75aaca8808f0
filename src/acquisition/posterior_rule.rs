//! Makes a whole [`Acquisition`] of a [`Score`]: blocks of points, the chain rule, and batches.

use ndarray::{Array1, Array2, ArrayView2, Axis};

use super::{
    Acquisition, Output, Situation,
    belief::{Belief, Score, Slope},
};
use crate::{
    gp::{Gp, Marginals, Sites},
    linalg::{Filled, add_product},
    search::Surface,
};

pub struct PosteriorRule<S> {
    score: S,
    models: Vec<Anchored>,
    anchors: Array2<f64>,
    considered: Array2<f64>,
    /// The posterior at the considered points, for each output.
    tables: Vec<Table>,
}

/// One output's model, with the rule's anchors.
struct Anchored {
    gp: Gp,
    noise: f64,
    sites: Sites,
    anchors: Marginals,
}

struct Table {
    /// Block by block, as they were considered: W k for each point.
    whitened: Vec<Array2<f64>>,
    means: Array1<f64>,
    variances: Array1<f64>,
    /// Points × anchors.
    covariances: Array2<f64>,
    /// For each booked point, the column that it adds to `whitened`.
    booked: Vec<Array1<f64>>,
}

/// Booking a point leaves at least this share of a variance, since rounding could take it below zero.
const LEAST_LEFT: f64 = 1e-10;

impl<S: Score + 'static> PosteriorRule<S> {
    pub fn pointwise(score: S, situation: &Situation) -> Box<dyn Acquisition> {
        Self::anchored(score, situation, situation.search.region.space.rows(Vec::new()).view())
    }

    pub fn anchored(score: S, situation: &Situation, anchors: ArrayView2<f64>) -> Box<dyn Acquisition> {
        let anchor = |Output { expected: gp, noise, .. }: &Output| Anchored {
            gp: gp.clone(),
            noise: *noise,
            sites: gp.kernel.frame.sites(anchors),
            anchors: gp.marginals(anchors),
        };
        let models: Vec<Anchored> = situation.outputs.iter().map(anchor).collect();
        let considered = Array2::zeros((0, anchors.ncols()));
        let tables = models.iter().map(|model| model.table(considered.view())).collect();
        Box::new(Self { score, models, anchors: anchors.to_owned(), considered, tables })
    }
}

impl<S: Score> PosteriorRule<S> {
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

impl<S: Score> Surface for PosteriorRule<S> {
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

impl<S: Score> Acquisition for PosteriorRule<S> {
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
        S::PEAKS_AT_ANCHORS.then_some(&self.anchors)
    }

    fn book(&mut self, index: usize) {
        self.score.book(self.tables[0].means[index]);
        for (model, table) in self.models.iter_mut().zip(&mut self.tables) {
            model.book(table, self.considered.view(), index);
        }
    }

    fn plain(&self, score: f64) -> f64 {
        self.score.plain(score)
    }
}

impl Anchored {
    fn table(&self, points: ArrayView2<f64>) -> Table {
        let Marginals { means, variances, whitened } = self.gp.marginals(points);
        let mut covariances = self.gp.kernel.between(points, &self.sites, self.anchors.means.len());
        add_product(covariances.view_mut(), -1.0, whitened.view(), self.anchors.whitened.t(), Filled::Fully);
        Table { whitened: vec![whitened], means, variances, covariances, booked: Vec::new() }
    }

    fn belief<'a>(&'a self, table: &'a Table, row: usize) -> Belief<'a> {
        Belief {
            mean: table.means[row],
            variance: table.variances[row],
            noise: self.noise,
            covariances: table.covariances.row(row).to_slice().expect("rows are contiguous"),
            anchor_variances: self.anchors.variances.as_slice().expect("a vector is contiguous"),
        }
    }

    /// With v = W k, the variance is k(x, x) - v·v, and a covariance is k(x, anchor) - v·v(anchor).
    fn gradients(&self, points: ArrayView2<f64>, whitened: &Array2<f64>, slopes: &[Slope]) -> Array2<f64> {
        let by_mean: Vec<f64> = slopes.iter().map(|slope| slope.mean).collect();
        let by_variance: Array1<f64> = slopes.iter().map(|slope| slope.variance).collect();
        let shape = (slopes.len(), self.anchors.means.len());
        let by_covariance = Array2::from_shape_fn(shape, |(row, anchor)| slopes[row].covariances[anchor]);
        let mut by_whitened = whitened * &(-2.0 * by_variance).insert_axis(Axis(1));
        add_product(by_whitened.view_mut(), -1.0, by_covariance.view(), self.anchors.whitened.view(), Filled::Fully);
        let mut gradients = self.gp.gradients(points, &by_mean, by_whitened.view());
        for ((point, gradient), slope) in points.rows().into_iter().zip(gradients.rows_mut()).zip(slopes) {
            let gradient = gradient.into_slice().expect("rows are contiguous");
            self.gp.kernel.add_variance_gradient(point, slope.variance, gradient);
            self.gp.kernel.add_gradient(point, &self.sites, &slope.covariances, gradient);
        }
        gradients
    }

    /// The rank-one update of the table for a result to come at one of its points.
    fn book(&mut self, table: &mut Table, points: ArrayView2<f64>, index: usize) {
        let rows = || table.whitened.iter().flat_map(|block| block.rows());
        let own = rows().nth(index).expect("the point was considered");
        let (kernel, point) = (&self.gp.kernel, points.row(index).insert_axis(Axis(0)));
        let mut column = kernel.between(point, &kernel.frame.sites(points), points.nrows()).remove_axis(Axis(0));
        let spread = (table.variances[index] + self.noise).max(LEAST_LEFT * column[index]).sqrt();
        column.iter_mut().zip(rows()).for_each(|(covariance, row)| *covariance -= row.dot(&own));
        table.booked.iter().for_each(|earlier| column.scaled_add(-earlier[index], earlier));
        column /= spread;

        let at_anchors = &table.covariances.row(index) / spread;
        let reduce =
            |variance: &mut f64, share: &f64| *variance = (*variance - share * share).max(LEAST_LEFT * *variance);
        table.variances.zip_mut_with(&column, reduce);
        self.anchors.variances.zip_mut_with(&at_anchors, reduce);
        let (left, right) = (column.view().insert_axis(Axis(1)), at_anchors.view().insert_axis(Axis(0)));
        add_product(table.covariances.view_mut(), -1.0, left, right, Filled::Fully);
        table.booked.push(column);
    }
}
