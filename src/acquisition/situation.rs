//! What a rule is prepared from.

use ndarray::{Array1, Array2, ArrayView2, Axis};
use rand::RngExt;

use super::{blend::Blend, guards::Guards, scale::Scale};
use crate::{
    gp::{Gp, Singular, Surrogate, Warp},
    pareto,
    random::Random,
    rank::ends,
    search::Search,
    space::Space,
    study::Measure,
};

/// One metric's model.
#[derive(Clone)]
pub struct Output<'a> {
    pub name: &'a str,
    /// Conditioned on the results, and on those and the pending points.
    pub known: &'a Gp,
    pub expected: Gp,
    /// The noise variance of the next result.
    pub noise: f64,
    pub warp: Warp,
    /// As modelled: the value to hit, and the worst loss that is still of interest.
    pub target: Option<f64>,
    pub reference: Option<f64>,
}

impl<'a> Output<'a> {
    pub fn new(measure: &'a Measure, surrogate: &'a Surrogate, pending: ArrayView2<f64>) -> Result<Self, Singular> {
        let warp = surrogate.warp;
        let reference = measure.reference.map(|reference| measure.loss(reference)).map(|loss| match measure.target {
            Some(target) => (warp.forward(target + loss) - warp.forward(target - loss)) / 2.0,
            None => warp.forward(loss),
        });
        Ok(Self {
            name: &measure.name,
            known: &surrogate.gp,
            expected: surrogate.with_pending(pending)?,
            noise: surrogate.next_noise,
            warp,
            target: measure.target.map(|target| warp.forward(target)),
            reference,
        })
    }

    /// How bad a modelled value is.
    pub fn loss(&self, value: f64) -> f64 {
        loss(value, self.target)
    }
}

pub fn loss(value: f64, target: Option<f64>) -> f64 {
    target.map_or(value, |target| (value - target).abs())
}

pub struct Situation<'a> {
    /// Every objective for a rule that only explores, and otherwise those that have an optimum.
    pub outputs: Vec<Output<'a>>,
    /// The points to beat × outputs: their means. Pending points are among them, or the improvement that
    /// they promise would be sought again.
    pub incumbents: Array2<f64>,
    /// How the outputs make one loss, unless there is only one, to be minimised, or the rule only explores.
    pub blend: Option<Blend>,
    /// How far out references lie that the study does not give.
    pub reach: f64,
    pub guards: &'a Guards<'a>,
    /// The study's space, of which the search may cover only a part.
    pub space: &'a Space,
    pub search: &'a Search<'a>,
    /// How many results the study has, in or out of the model.
    pub results: usize,
    pub turns: usize,
}

/// A default reference lies beyond the front by this share of its extent, and by a share of the results' range
/// that is drawn from between these. Near ones fill the front in, and far ones make it grow at its ends.
const MARGIN: f64 = 0.1;
const REACHES: (f64, f64) = (0.03, 3.0);
/// A given reference that the front misses by this share of the results' range shows no way to get there. Until
/// then, the best result stands in for it.
const OUT_OF_REACH: f64 = 0.5;

impl Situation<'_> {
    /// For a rule that seeks an optimum.
    #[must_use]
    pub fn aimed(mut self, random: &mut Random) -> Self {
        if self.outputs.len() > 1 || self.outputs[0].target.is_some() {
            let (near, far) = REACHES;
            self.reach = near * (far / near).powf(random.random());
            self.blend = Some(Blend::draw(&self.outputs, &self.front().1, random));
        }
        self
    }

    /// The losses of the incumbents that no other beats, and each output's ideal and reference loss.
    pub(super) fn front(&self) -> (Array2<f64>, Vec<(f64, f64)>) {
        let losses =
            Array2::from_shape_fn(self.incumbents.dim(), |(row, at)| self.outputs[at].loss(self.incumbents[[row, at]]));
        let front = losses.select(Axis(0), &pareto::front(losses.view(), usize::MAX));
        let span = |(output, front): (&Output, ndarray::ArrayView1<f64>)| {
            let (best, worst) = ends(output.known.fitted().iter().map(|mean| output.loss(*mean)));
            let unit = output.known.kernel.scales.signal.sqrt();
            let (best, worst) =
                if best < worst { (best, worst) } else { (worst.max(0.0) - unit, worst.max(0.0) + unit) };
            let (ideal, nadir) = if front.is_empty() { (best, worst) } else { ends(front.iter().copied()) };
            let margin = MARGIN * (nadir - ideal) + self.reach * (worst - best);
            let within_reach = |given: f64| if given < ideal - OUT_OF_REACH * (worst - best) { ideal } else { given };
            let reference = output.reference.map_or(nadir + margin, within_reach);
            (ideal.min(reference - MARGIN * (worst - best)), reference)
        };
        let spans = self.outputs.iter().zip(front.columns()).map(span).collect();
        (front, spans)
    }

    /// The lowest loss of an incumbent. While no point is known to be feasible, any that is will do.
    pub(super) fn best(&self) -> f64 {
        let loss = |means: &[f64]| self.blend.as_ref().map_or(means[0], |blend| blend.of_values(means).mean);
        let losses = self.incumbents.rows().into_iter().map(|means| loss(&means.to_vec()));
        losses.reduce(f64::min).unwrap_or_else(|| {
            let worst = |(output, (_, reference)): (&Output, (f64, f64))| output.target.unwrap_or(0.0) + reference;
            loss(&self.outputs.iter().zip(self.front().1).map(worst).collect::<Vec<_>>())
        })
    }

    /// The scale of a score that is a negated loss.
    pub(super) fn beating_the_best(&self) -> Scale {
        Scale::Above { floor: -self.best(), unit: self.outputs[0].known.kernel.scales.signal.sqrt() }
    }

    /// The expected loss at each point.
    pub(super) fn losses(&self, points: ArrayView2<f64>) -> Array1<f64> {
        match &self.blend {
            Some(blend) => blend.at(&self.outputs, points).iter().map(|moments| moments.mean).collect(),
            None => self.outputs[0].known.means(points),
        }
    }

    /// The root of the outputs' mean variance at each point, once the pending results are in.
    pub(super) fn deviations(&self, points: ArrayView2<f64>) -> Array1<f64> {
        let mut variances = Array1::zeros(points.nrows());
        for (at, output) in self.outputs.iter().enumerate() {
            let share = self.blend.as_ref().map_or(1.0, |blend| blend.share(at));
            variances.scaled_add(share, &output.expected.marginals(points).variances);
        }
        variances.sqrt()
    }
}
