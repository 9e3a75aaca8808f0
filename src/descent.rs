//! Bounded L-BFGS as a state machine: it names a point, and is told the value and gradient there.
//!
//! Library solvers call the function themselves, one point at a time. This one lets many searches
//! advance in step, so that their points are scored together as one matrix product.

use std::collections::VecDeque;

use ndarray::{Array1, ArrayView1, Zip};

const HISTORY: usize = 12;
/// The share of the promised decrease that a step must deliver.
const ARMIJO: f64 = 1e-4;
const MOST_RETREATS: usize = 6;

#[derive(Debug, Clone)]
pub struct Limits {
    pub low: Array1<f64>,
    pub high: Array1<f64>,
    /// The size of a first step along each variable. 0 holds the variable still.
    pub stride: Array1<f64>,
    /// Stop once a step promises less than `absolute + relative * (the decrease so far)`.
    pub absolute: f64,
    pub relative: f64,
}

#[derive(Debug)]
pub struct Descent<'a> {
    limits: &'a Limits,
    point: Array1<f64>,
    value: f64,
    first_value: f64,
    gradient: Array1<f64>,
    trial: Option<Array1<f64>>,
    direction: Array1<f64>,
    retreats: usize,
    /// Grows while the function shows no curvature to go by.
    boldness: f64,
    /// Steps and the changes of gradient that they caused, oldest first, both in strides.
    history: VecDeque<(Array1<f64>, Array1<f64>)>,
}

impl<'a> Descent<'a> {
    pub fn new(start: ArrayView1<f64>, limits: &'a Limits) -> Self {
        Self {
            limits,
            point: start.to_owned(),
            value: f64::INFINITY,
            first_value: f64::INFINITY,
            gradient: Array1::zeros(start.len()),
            trial: Some(start.to_owned()),
            direction: Array1::zeros(start.len()),
            retreats: 0,
            boldness: 1.0,
            history: VecDeque::new(),
        }
    }

    /// The point to evaluate next, until the search has converged.
    pub fn trial(&self) -> Option<&Array1<f64>> {
        self.trial.as_ref()
    }

    /// Lets the caller move that point, such as onto a constraint.
    pub fn trial_mut(&mut self) -> Option<&mut [f64]> {
        self.trial.as_mut()?.as_slice_mut()
    }

    /// The lowest point so far. Its value is infinite if not even the start had one.
    pub fn lowest(self) -> (Array1<f64>, f64) {
        (self.point, self.value)
    }

    /// Takes the function at [`Self::trial`]. Anything that is not finite counts as a step too far.
    pub fn report(&mut self, value: f64, gradient: ArrayView1<f64>) {
        let Some(trial) = self.trial.take() else { return };
        let step = &trial - &self.point;
        let promised = self.gradient.dot(&step).min(0.0);
        if !(value.is_finite() && gradient.sum().is_finite() && value <= self.value + ARMIJO * promised) {
            return self.retreat(value, promised);
        }
        if self.value.is_finite() {
            self.remember(step, &gradient - &self.gradient);
        } else {
            self.first_value = value;
        }
        (self.point, self.value, self.retreats) = (trial, value, 0);
        self.gradient.assign(&gradient);
        self.direction = self.next_direction();
        let enough = self.limits.absolute + self.limits.relative * (self.first_value - value);
        if -self.gradient.dot(&self.direction) > enough {
            self.advance();
        }
    }

    fn retreat(&mut self, value: f64, promised: f64) {
        if self.value.is_finite() && self.retreats < MOST_RETREATS {
            let parabola = -0.5 * promised / (value - self.value - promised);
            self.direction *= if parabola.is_nan() { 0.1 } else { parabola.clamp(0.1, 0.5) };
            self.retreats += 1;
            self.advance();
        }
    }

    fn advance(&mut self) {
        let trial = Zip::from(&self.point).and(&self.direction).and(&self.limits.low).and(&self.limits.high);
        let trial =
            trial.map_collect(|&x, &step, &low, &high| if step == 0.0 { x } else { (x + step).clamp(low, high) });
        self.trial = Some(trial).filter(|trial| *trial != self.point);
    }

    fn remember(&mut self, mut step: Array1<f64>, mut change: Array1<f64>) {
        Zip::from(&mut step).and(&mut change).and(&self.limits.stride).for_each(|step, change, &stride| {
            // A variable that stayed on its bound says nothing about the curvature along the others.
            (*step, *change) = if *step == 0.0 { (0.0, 0.0) } else { (*step / stride, *change * stride) };
        });
        if step.dot(&change) > 1e-8 * (step.dot(&step) * change.dot(&change)).sqrt() {
            if self.history.len() == HISTORY {
                self.history.pop_front();
            }
            self.history.push_back((step, change));
        } else {
            self.history.clear();
            self.boldness *= 2.0;
        }
    }

    /// The two-loop recursion, over the variables that are free to move downhill.
    fn next_direction(&self) -> Array1<f64> {
        let Limits { low, high, stride, .. } = self.limits;
        let free = Zip::from(&self.point).and(&self.gradient).and(low).and(high).and(stride).map_collect(
            |&x, &slope, &low, &high, &stride| {
                if (x <= low && slope > 0.0) || (x >= high && slope < 0.0) { 0.0 } else { stride }
            },
        );
        let mut direction = -&self.gradient * &free;
        let Some((last_step, last_change)) = self.history.back() else {
            let steepest = direction.fold(f64::MIN_POSITIVE, |steepest, slope| steepest.max(slope.abs()));
            return direction / steepest * self.boldness * free;
        };
        let mut shares = Vec::with_capacity(self.history.len());
        for (step, change) in self.history.iter().rev() {
            let share = step.dot(&direction) / step.dot(change);
            direction.scaled_add(-share, change);
            shares.push(share);
        }
        direction *= last_step.dot(last_change) / last_change.dot(last_change);
        for ((step, change), share) in self.history.iter().zip(shares.iter().rev()) {
            let excess = change.dot(&direction) / step.dot(change);
            direction.scaled_add(share - excess, step);
        }
        direction * free
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::testing::assert_all_close;

    fn minimise_rosenbrock(high: f64) -> Array1<f64> {
        let (low, high, stride) = (array![-2.0, -2.0], array![high, 2.0], array![0.1, 0.3]);
        let limits = Limits { low, high, stride, absolute: 1e-14, relative: 0.0 };
        let mut descent = Descent::new(array![-1.2, 1.0].view(), &limits);
        for _ in 0..120 {
            let Some(at) = descent.trial() else { break };
            let (x, valley) = (at[0], at[1] - at[0] * at[0]);
            let gradient = array![2.0 * (x - 1.0) - 400.0 * x * valley, 200.0 * valley];
            descent.report((1.0 - x).powi(2) + 100.0 * valley * valley, gradient.view());
        }
        descent.lowest().0
    }

    #[test]
    fn follows_a_curved_valley_to_its_minimum() {
        assert_all_close(&minimise_rosenbrock(2.0), &array![1.0, 1.0], 1e-5);
    }

    #[test]
    fn slides_along_a_bound() {
        assert_all_close(&minimise_rosenbrock(0.5), &array![0.5, 0.25], 1e-5);
    }
}
