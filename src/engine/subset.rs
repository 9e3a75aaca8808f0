//! Which results a long study's model keeps, so that its size is bounded while it stays sharp near the
//! best point and honest far from it.

use std::iter::from_fn;

use ndarray::{Array1, Axis};

use crate::{
    gp::Results,
    rank::{highest, top},
    space::Metric,
};

/// The most results that are factored in bulk, and that hyperparameters are fitted to.
pub const MODELLED: usize = 1024;
pub const FITTED: usize = 256;
/// Only this many are kept for their values. Under noise, more would bias the model with their luck.
const BEST: usize = 5;
/// The space-filling picks are made among this many results.
const SCOUTED: usize = 4096;

/// The indices of the results to model, of which the first [`FITTED`] stand for them all, and of the others.
/// `losses` say how bad each result is, where the best of them matter most.
pub fn split(results: &Results, losses: Option<Array1<f64>>) -> (Vec<usize>, Vec<usize>) {
    let count = results.len();
    let mut is_chosen = vec![false; count];
    let mut chosen = Vec::new();
    if count > FITTED {
        let wanted = if count > MODELLED { MODELLED } else { FITTED };
        let metric = Metric::new(vec![1.0; results.points.ncols()]);
        let mut sources: Vec<Box<dyn Iterator<Item = usize>>> = vec![
            // The latest results keep the search from going back to where it has just been.
            Box::new((0..count).rev()),
            Box::new(scattered(count)),
            Box::new(far_apart(results, &metric)),
        ];
        if let Some(losses) = losses {
            let best = top(-losses, BEST);
            sources.push(Box::new(results.nearest(results.points.row(best[0]), &metric, wanted).into_iter()));
            sources.push(Box::new(best.into_iter()));
        }
        while chosen.len() < wanted {
            for source in sources.iter_mut().take(wanted - chosen.len()) {
                chosen.extend(source.find(|index| !std::mem::replace(&mut is_chosen[*index], true)));
            }
        }
    }
    let others = (0..count).filter(|index| !is_chosen[*index]);
    if count > MODELLED { (chosen, others.collect()) } else { (chosen.into_iter().chain(others).collect(), Vec::new()) }
}

/// Indices spread evenly over the study's history, by multiples of the golden ratio.
pub fn scattered(count: usize) -> impl Iterator<Item = usize> {
    (0..count).map(move |step| ((step as f64 * 0.618_033_988_749_895).fract() * count as f64) as usize)
}

/// Each is the result farthest from those before it.
fn far_apart<'a>(results: &Results, metric: &'a Metric) -> impl Iterator<Item = usize> + 'a {
    let scouted: Vec<usize> = scattered(results.len()).take(SCOUTED).collect();
    let points = results.points.select(Axis(0), &scouted);
    let mut gaps = Array1::from_elem(scouted.len(), f64::INFINITY);
    from_fn(move || {
        let farthest = Some(highest(gaps.view())).filter(|index| gaps[*index] > 0.0)?;
        gaps.iter_mut()
            .zip(metric.squares(points.row(farthest), points.view()))
            .for_each(|(gap, new)| *gap = gap.min(new));
        Some(scouted[farthest])
    })
}
