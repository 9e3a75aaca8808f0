//! A Gaussian process as the books give it, sharing no code with the server. Plain, not fast.

use std::f64::consts::{SQRT_2, TAU};

use errorfunctions::RealErrorFunctions;

use crate::harness::*;

pub fn pdf(z: f64) -> f64 {
    (-0.5 * z * z).exp() / TAU.sqrt()
}

pub fn cdf(z: f64) -> f64 {
    0.5 * RealErrorFunctions::erfc(-z / SQRT_2)
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn deviation(values: &[f64]) -> f64 {
    let centre = mean(values);
    (values.iter().map(|value| (value - centre).powi(2)).sum::<f64>() / (values.len() - 1) as f64).sqrt()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The rows of the lower factor, each ending at the diagonal.
fn cholesky(size: usize, entry: impl Fn(usize, usize) -> f64) -> Vec<Vec<f64>> {
    let mut lower: Vec<Vec<f64>> = Vec::new();
    for i in 0..size {
        let mut row = solve(&lower, (0..i).map(|j| entry(i, j)));
        row.push((entry(i, i) - dot(&row, &row)).sqrt());
        lower.push(row);
    }
    lower
}

/// Forward substitution.
fn solve(lower: &[Vec<f64>], right: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut solution = Vec::new();
    for (i, value) in right.enumerate() {
        solution.push((value - dot(&lower[i], &solution)) / lower[i][i]);
    }
    solution
}

/// The distance between two values of a parameter, as a fraction of its range.
fn separation(parameter: &Value, a: &Value, b: &Value) -> f64 {
    let Some(kind) = ["real", "integer", "discrete"].iter().find_map(|kind| parameter.get(kind)) else {
        return f64::from(a != b);
    };
    let (min, max) = match kind["values"].as_array() {
        Some(ascending) => (&ascending[0], &ascending[ascending.len() - 1]),
        None => (&kind["min"], &kind["max"]),
    };
    let scaled = |value: &Value| if kind["log"] == true { value.num().ln() } else { value.num() };
    (scaled(a) - scaled(b)) / (scaled(max) - scaled(min))
}

#[derive(Clone)]
pub struct Prior {
    /// Each with its lengthscale.
    pub parameters: Vec<(Value, f64)>,
    pub kernel: &'static str,
    pub mean: f64,
    pub signal_sd: f64,
    pub noise_sd: f64,
}

impl Prior {
    /// The distance between two points, in lengthscales.
    pub fn distance(&self, a: &Value, b: &Value) -> f64 {
        let squares = self.parameters.iter().map(|(parameter, lengthscale)| {
            let name = parameter["name"].text();
            (separation(parameter, &a[name], &b[name]) / lengthscale).powi(2)
        });
        squares.sum::<f64>().sqrt()
    }

    fn covariance(&self, a: &Value, b: &Value) -> f64 {
        let (r, root5) = (self.distance(a, b), 5.0_f64.sqrt());
        let correlation = match self.kernel {
            "MATERN52" => (1.0 + root5 * r + 5.0 * r * r / 3.0) * (-root5 * r).exp(),
            "RBF" => (-r * r / 2.0).exp(),
            other => panic!("no kernel {other}"),
        };
        self.signal_sd.powi(2) * correlation
    }

    /// The joint belief about `points`, given noisy results.
    pub fn posterior(&self, results: &[(Value, f64)], points: &[Value]) -> Posterior {
        let noise = self.noise_sd.powi(2);
        let gram = |i: usize, j: usize| self.covariance(&results[i].0, &results[j].0) + noise * f64::from(i == j);
        let lower = cholesky(results.len(), gram);
        let residuals = solve(&lower, results.iter().map(|(_, y)| y - self.mean));
        let whitened: Vec<_> =
            points.iter().map(|point| solve(&lower, results.iter().map(|(x, _)| self.covariance(x, point)))).collect();
        let entry = |i: usize, j: usize| self.covariance(&points[i], &points[j]) - dot(&whitened[i], &whitened[j]);
        Posterior {
            mu: whitened.iter().map(|weights| self.mean + dot(weights, &residuals)).collect(),
            cov: (0..points.len()).map(|i| (0..points.len()).map(|j| entry(i, j)).collect()).collect(),
            noise,
        }
    }
}

/// Over a list of points, which are known by their index.
pub struct Posterior {
    pub mu: Vec<f64>,
    pub cov: Vec<Vec<f64>>,
    /// The variance of one measurement.
    pub noise: f64,
}

impl Posterior {
    pub fn sigma(&self, x: usize) -> f64 {
        self.cov[x][x].sqrt()
    }

    /// The fall in the variance at `u` from one more result at `x`.
    pub fn variance_reduction(&self, x: usize, u: usize) -> f64 {
        self.cov[x][u].powi(2) / (self.cov[x][x] + self.noise)
    }

    /// Exact joint samples.
    pub fn paths(&self, count: usize) -> Vec<Vec<f64>> {
        let lower = cholesky(self.mu.len(), |i, j| self.cov[i][j] + 1e-10 * f64::from(i == j));
        let mut random = Random(0);
        let mut path = || {
            let normals: Vec<_> = self.mu.iter().map(|_| random.normal()).collect();
            self.mu.iter().zip(&lower).map(|(mu, row)| mu + dot(row, &normals)).collect()
        };
        (0..count).map(|_| path()).collect()
    }
}
