//! The model along parameters: the values at which to ask it, and the point at which the rest are held.

use crate::{
    space::{Axis, Kind, Point, Written},
    study::{Forecast, Rule, TrialId},
    web::{chart::Scale, problem::Problem, text, view::View},
};

/// More names would not fit along an axis.
const OPTIONS: usize = 20;
/// Up to so many levels are each given a tick.
const TICKED_LEVELS: usize = 6;

/// One parameter, from one end to the other.
pub struct Sweep {
    pub position: usize,
    pub scale: Scale,
    /// In ascending order, as a [`Point`] holds them.
    pub values: Vec<f64>,
    /// Of a categorical parameter's options, how many had no room.
    pub left_out: Option<usize>,
}

impl Sweep {
    pub fn new(view: &View, position: usize, anchor: &Point, steps: usize) -> Self {
        let (parameter, axis) = (&view.study.spec.parameters[position], &view.study.space().axes()[position]);
        let title = text::label(parameter);
        let is_log = match &parameter.kind {
            Kind::Real(bounds) | Kind::Integer(bounds) => bounds.log,
            Kind::Discrete { log, .. } => *log,
            Kind::Categorical { options, .. } => {
                let mut shown: Vec<usize> = (0..options.len().min(OPTIONS)).collect();
                if (OPTIONS..options.len()).contains(&(anchor[position] as usize)) {
                    shown[OPTIONS - 1] = anchor[position] as usize;
                }
                let scale = Scale::names(&title, shown.iter().map(|index| options[*index].clone()).collect());
                let values: Vec<f64> = shown.into_iter().map(|index| index as f64).collect();
                return Self { position, scale, left_out: Some(options.len() - values.len()), values };
            }
        };
        let values = numbers(axis, steps);
        let ends = (values[0], values[values.len() - 1]);
        let mut scale = Scale::numbers(&title, ends, is_log, 0.5 / (values.len() as f64 - 1.0).max(1.0));
        if values.len() <= TICKED_LEVELS {
            scale = scale.ticked(values.iter().map(|level| (*level, text::number(*level))));
        }
        Self { position, scale, values, left_out: None }
    }

    /// Where a value lies on the scale, unless it is an option that has no room.
    pub fn place(&self, value: f64) -> Option<f64> {
        if self.left_out.is_none() {
            return Some(value);
        }
        self.values.iter().position(|option| *option == value).map(|index| index as f64)
    }

    /// The shares of the scale that are nearer to the value with this index than to any other.
    pub fn cell(&self, index: usize) -> (f64, f64) {
        let share =
            |index: usize| self.values.get(index).and_then(|value| self.place(*value)).map(|at| self.scale.share(at));
        let border = |before: usize| share(before).zip(share(before + 1)).map(|(low, high)| low.midpoint(high));
        (index.checked_sub(1).and_then(border).unwrap_or(0.0), border(index).unwrap_or(1.0))
    }
}

fn numbers(axis: &Axis, steps: usize) -> Vec<f64> {
    let mut values: Vec<f64> = match axis.count().filter(|count| *count <= steps as u64) {
        Some(count) => (0..count).map(|index| axis.decode(axis.coordinate_at(index))).collect(),
        None => (0..steps).map(|step| axis.decode(step as f64 / (steps - 1) as f64)).collect(),
    };
    values.dedup();
    values
}

/// The trial at whose settings the other parameters are held: the recommended one, or else the latest result.
pub async fn anchor(view: &View) -> Result<Option<(TrialId, Point)>, Problem> {
    let measure = view.measure();
    let Some((latest, _)) = view.results(measure).next_back() else { return Ok(None) };
    let (_, best) = view.service.best(view.name()).await?;
    let loss = |metrics| super::belief_in(metrics, &measure.name).map_or(0.0, |belief| measure.loss(belief.estimate));
    let recommended = match view.optimised().len() {
        1 => best.recommended.first(),
        _ => best.recommended.iter().min_by(|a, b| loss(&a.metrics).total_cmp(&loss(&b.metrics))),
    };
    let trial = recommended.and_then(|rated| view.study.trial(rated.trial?).ok()).map_or(latest, |trial| trial);
    Ok(Some((trial.id, trial.point.clone())))
}

/// The anchor with some values changed. Other parameters give way where a constraint needs it, as in a mixture.
pub fn moved(view: &View, anchor: &Point, changes: &[(usize, f64)]) -> Point {
    let (space, mut values) = (view.study.space(), anchor.to_vec());
    changes.iter().for_each(|(position, value)| values[*position] = *value);
    let gives_way = |position: usize| changes.iter().all(|change| change.0 != position);
    let mut coordinates: Vec<f64> = space.axes().iter().zip(&values).map(|(axis, value)| axis.encode(*value)).collect();
    space.project(&mut coordinates, &gives_way);
    // Rounded to their steps, they would no longer add up.
    let relaxed = space.relaxed(&coordinates, &gives_way);
    for &position in space.constrained().iter().filter(|position| gives_way(**position)) {
        values[position] = relaxed[position];
    }
    values.into_iter().collect()
}

/// `None` for each point that the spec rules out.
pub async fn forecasts(view: &View, points: &[Point], rule: Option<Rule>) -> Result<Vec<Option<Forecast>>, Problem> {
    let space = view.study.space();
    let write =
        |point| -> Written { space.names().iter().cloned().zip(space.write(point).into_iter().map(Some)).collect() };
    let forecasts = view.service.predict(view.name(), points.iter().map(write).collect(), rule).await?;
    Ok(points.iter().zip(forecasts).map(|(point, it)| space.broken_by(point).is_none().then_some(it)).collect())
}
