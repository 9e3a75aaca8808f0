//! Problems that are posed both to the server and to the textbook.

use std::f64::consts::PI;

use super::textbook::*;
use crate::harness::*;

#[derive(Clone)]
pub struct Problem {
    pub prior: Prior,
    pub goal: &'static str,
    pub results: Vec<(Value, f64)>,
    /// Where the two are compared: every point of the space, if it is finite.
    pub points: Vec<Value>,
}

impl Problem {
    /// Every kind of parameter, with one result repeated and one outside the bounds.
    pub fn every_kind(kernel: &'static str, goal: &'static str) -> Self {
        let parameters = vec![
            (real("heat", 20.0, 80.0), 0.4),
            (log_real("rate", 1e-4, 1.0), 0.7),
            (integer("cycles", 1, 9), 1.1),
            (json!({"name": "vial", "discrete": {"values": [1, 2, 10], "log": true}}), 1.6),
            (categorical("gas", &["N2", "Ar", "He"]), 1.3),
        ];
        let mut random = Random(1);
        let mut point = || {
            json!({
                "heat": 20.0 + 60.0 * random.uniform(),
                "rate": 1e-4_f64.powf(random.uniform()),
                "cycles": 1 + random.below(9),
                "vial": random.pick(&[1, 2, 10]),
                "gas": random.pick(&["N2", "Ar", "He"]),
            })
        };
        let points: Vec<_> = (0..50).map(|_| point()).collect();
        let tried = [&points[..25], &points[..1], &[point().with(json!({"heat": 85}))]].concat();
        let f = |p: &Value| 10.0 + (p["heat"].num() / 9.0).sin() + 0.2 * p["rate"].num().ln();
        let results = tried.iter().map(|p| (p.clone(), f(p) + 0.3 * random.normal())).collect();
        Self { prior: Prior { parameters, kernel, mean: 9.0, signal_sd: 1.7, noise_sd: 0.3 }, goal, results, points }
    }

    /// One stepped parameter with `steps + 1` values, minimised under a Matérn kernel.
    pub fn line(steps: u32) -> Self {
        let parameters = vec![(stepped("x", 0.0, 1.0, 1.0 / f64::from(steps)), 0.28)];
        Self {
            prior: Prior { parameters, kernel: "MATERN52", mean: 0.5, signal_sd: 1.5, noise_sd: 0.4 },
            goal: "MINIMIZE",
            results: [(0.1, 0.9), (0.3, -0.6), (0.45, 0.4), (0.85, -0.2)].map(|(x, y)| (json!({"x": x}), y)).into(),
            points: (0..=steps).map(|k| json!({"x": f64::from(k) / f64::from(steps)})).collect(),
        }
    }

    /// An integer and a category, 24 points in all, maximised under an RBF kernel.
    pub fn mixed() -> Self {
        let gases = ["N2", "Ar", "He"];
        let parameters = vec![(integer("n", 1, 8), 0.3), (categorical("gas", &gases), 0.9)];
        let results = [(2, "N2", 21.0), (6, "N2", 18.5), (4, "Ar", 22.0), (8, "Ar", 19.0), (7, "He", 20.5)];
        Self {
            prior: Prior { parameters, kernel: "RBF", mean: 19.0, signal_sd: 2.0, noise_sd: 0.6 },
            goal: "MAXIMIZE",
            results: results.map(|(n, gas, y)| (json!({"n": n, "gas": gas}), y)).into(),
            points: (1..=8).flat_map(|n| gases.map(|gas| json!({"n": n, "gas": gas}))).collect(),
        }
    }

    pub fn small_grids() -> [Self; 2] {
        [Self::line(20), Self::mixed()]
    }

    pub fn fixed_prior(&self) -> Value {
        let lengthscales = self.prior.parameters.iter().map(|(parameter, l)| (parameter["name"].text(), *l));
        json!({"lengthscales": Value::from_iter(lengthscales), "signal_sd": self.prior.signal_sd, "mean": self.prior.mean})
    }

    pub fn objective(&self, name: &str) -> Value {
        objective(name, self.goal).with(json!({"noise_sd": self.prior.noise_sd}))
    }

    pub fn spec(&self) -> Value {
        minimize(self.prior.parameters.iter().map(|(parameter, _)| parameter.clone())).with(json!({
            "objectives": [self.objective("y")],
            "model": {"kernel": self.prior.kernel, "fixed": {"y": self.fixed_prior()}},
            "initial_trials": 1,
        }))
    }

    /// A new study that holds the results.
    pub fn pose(&self, server: &Server, seed: usize) -> Study {
        let study = server.create(self.spec().with(json!({"seed": seed})));
        study.import(self.results.clone());
        study
    }

    pub fn index(&self, point: &Value) -> usize {
        self.points.iter().position(|other| self.prior.distance(point, other) == 0.0).unwrap()
    }

    pub fn is_tried(&self, x: usize) -> bool {
        self.results.iter().any(|(point, _)| self.prior.distance(point, &self.points[x]) == 0.0)
    }

    fn sign(&self) -> f64 {
        if self.goal == "MAXIMIZE" { -1.0 } else { 1.0 }
    }

    /// The belief about what the rules minimise. Pending points reduce the variance and leave the mean alone.
    pub fn loss(&self, pending: &[Value]) -> Posterior {
        let mu = self.prior.posterior(&self.results, &self.points).mu.iter().map(|mu| self.sign() * mu).collect();
        let placeholders = pending.iter().map(|point| (point.clone(), 0.0));
        let results: Vec<_> = self.results.iter().cloned().chain(placeholders).collect();
        Posterior { mu, ..self.prior.posterior(&results, &self.points) }
    }

    /// The score of every point, by a rule that draws no samples.
    pub fn scores(&self, rule: &Value, pending: &[Value]) -> Vec<f64> {
        let (name, settings) = rule.as_object().unwrap().iter().next().unwrap();
        let (loss, count) = (self.loss(pending), self.points.len());
        let known: Vec<_> = self.results.iter().map(|(point, _)| point).chain(pending).cloned().collect();
        let at_known = self.prior.posterior(&self.results, &known).mu;
        let best = at_known.iter().map(|mu| self.sign() * mu).fold(f64::INFINITY, f64::min);
        let (d, t) = (self.prior.parameters.len() as f64, self.results.len() as f64 + 1.0);
        let scheduled =
            settings["delta"].as_f64().map(|delta| (2.0 * (d * t * t * PI * PI / (6.0 * delta)).ln()).sqrt());
        let kappa = settings["kappa"].as_f64().or(scheduled).unwrap_or(2.0);

        let score = |x: usize| match (name.as_str(), loss.mu[x], loss.sigma(x)) {
            ("max_unc", _, sigma) => sigma,
            ("mean", mu, _) => -mu,
            ("lcb", mu, sigma) => kappa * sigma - mu,
            ("ei", mu, sigma) => {
                let gain = best - settings["xi"].as_f64().unwrap_or(0.0) - mu;
                gain * cdf(gain / sigma) + sigma * pdf(gain / sigma)
            }
            ("ivr", ..) => (0..count).map(|u| loss.variance_reduction(x, u)).sum::<f64>() / count as f64,
            _ => panic!("{rule} has no closed form"),
        };
        (0..count).map(score).collect()
    }
}

/// The rules whose score at a point needs neither samples nor the rest of the space.
pub fn pointwise_rules() -> [Value; 7] {
    [
        rule("max_unc"),
        rule("mean"),
        rule("ei"),
        json!({"ei": {"xi": 0.25}}),
        rule("lcb"),
        json!({"lcb": {"kappa": 0.5}}),
        json!({"lcb": {"delta": 0.1}}),
    ]
}
