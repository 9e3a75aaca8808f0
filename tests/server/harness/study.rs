//! Calls on one study, with shorthands for the usual case of one objective named `y`.

use serde_json::{Value, json};
use tonic::Status;

use super::{Json, Server, allows};

pub struct Study {
    pub server: Server,
    pub spec: Value,
}

impl Study {
    /// Creates the study on a server of its own.
    #[track_caller]
    pub fn start(spec: Value) -> Self {
        Server::start().create(spec)
    }

    fn addressed(&self, request: Value) -> Value {
        request.with(json!({"study": self.spec["name"]}))
    }

    pub fn try_call(&self, method: &str, request: Value) -> Result<Value, Status> {
        self.server.try_call(method, self.addressed(request))
    }

    #[track_caller]
    pub fn call(&self, method: &str, request: Value) -> Value {
        self.server.call(method, self.addressed(request))
    }

    /// Asks for `count` trials, and checks that they all come and lie in the space.
    #[track_caller]
    pub fn ask(&self, count: usize) -> Vec<Value> {
        self.ask_by(&Value::Null, count)
    }

    /// Like `ask`, overriding the study's rule unless `rule` is null.
    #[track_caller]
    pub fn ask_by(&self, rule: &Value, count: usize) -> Vec<Value> {
        let reply = self.call("Ask", json!({"count": count, "acquisition": rule}));
        let trials = reply["trials"].list();
        assert_eq!((trials.len(), reply["shortfall"].text()), (count, "SHORTFALL_UNSPECIFIED"), "{rule}");
        self.assert_in_space(trials);
        trials.to_vec()
    }

    #[track_caller]
    pub fn ask_one(&self) -> Value {
        self.ask(1).remove(0)
    }

    #[track_caller]
    pub fn assert_in_space(&self, trials: &[Value]) {
        let parameters = self.spec["parameters"].list();
        for trial in trials {
            assert_eq!(trial["parameters"].as_object().unwrap().len(), parameters.len(), "{trial}");
            for parameter in parameters {
                let value = &trial["parameters"][parameter["name"].text()];
                assert!(allows(parameter, value), "{} chose {value} for {parameter}", trial["chosen_by"]);
            }
        }
    }

    /// Returns the trial as it then stands.
    #[track_caller]
    pub fn tell(&self, trial: &Value, y: f64) -> Value {
        self.call("Tell", json!({"trial": trial["id"], "metrics": {"y": y}}))["trial"].take()
    }

    #[track_caller]
    pub fn close(&self, trial: &Value, state: &str) {
        self.call("Tell", json!({"trial": trial["id"], "state": state}));
    }

    /// Tells results that no Ask suggested, as (point, y).
    #[track_caller]
    pub fn import(&self, results: impl IntoIterator<Item = (Value, f64)>) -> Value {
        let results: Vec<_> = results.into_iter().map(|(point, y)| row(point, y)).collect();
        self.call("TellBatch", json!({"results": results}))
    }

    #[track_caller]
    pub fn import_from(&self, points: &[Value], f: impl Fn(&Value) -> f64) {
        self.import(points.iter().map(|point| (point.clone(), f(point))));
    }

    /// Rounds of asking for one trial and telling it `f` of its point. Returns the completed trials.
    #[track_caller]
    pub fn run(&self, rounds: usize, f: impl Fn(&Value) -> f64) -> Vec<Value> {
        let mut trials = Vec::new();
        for _ in 0..rounds {
            let trial = self.ask_one();
            trials.push(self.tell(&trial, f(&trial["parameters"])));
        }
        trials
    }

    #[track_caller]
    pub fn predict(&self, points: &[Value], rule: &Value) -> Vec<Value> {
        let reply = self.call("Predict", json!({"points": points, "acquisition": rule}));
        assert_eq!(reply["points"].list().len(), points.len());
        reply["points"].list().to_vec()
    }

    /// The Prediction of `y` at one point.
    #[track_caller]
    pub fn belief(&self, point: Value) -> Value {
        self.predict(&[point], &Value::Null)[0]["metrics"]["y"].take()
    }

    #[track_caller]
    pub fn scores(&self, points: &[Value], rule: &Value) -> Vec<f64> {
        self.predict(points, rule).iter().map(|point| point["score"].num()).collect()
    }

    /// The trial with the best measurement.
    #[track_caller]
    pub fn best(&self) -> Value {
        self.call("Best", json!({}))["observed"][0].clone()
    }

    #[track_caller]
    pub fn trial(&self, id: &Value) -> Value {
        self.call("GetTrial", json!({"trial": id}))["trial"].take()
    }

    #[track_caller]
    pub fn trial_pages(&self, request: Value) -> Vec<Vec<Value>> {
        self.server.pages("ListTrials", self.addressed(request), "trials")
    }

    #[track_caller]
    pub fn trials(&self) -> Vec<Value> {
        self.trial_pages(json!({})).concat()
    }

    /// Checks the counts of trials. States that `nonzero` leaves out must show a 0.
    #[track_caller]
    pub fn assert_counts(&self, nonzero: Value) {
        let expected =
            json!({"pending": 0, "completed": 0, "infeasible": 0, "abandoned": 0, "expired": 0, "candidates": 0})
                .with(nonzero);
        assert_eq!(self.call("GetStudy", json!({}))["study"]["counts"], expected);
    }
}

fn row(point: Value, y: f64) -> Value {
    json!({"parameters": point, "metrics": {"y": y}})
}
