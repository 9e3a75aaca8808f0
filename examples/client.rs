//! Optimises a made-up reaction through the generated Rust client.
//!
//! Start `asktell serve`, then: `cargo run --example client -- http://127.0.0.1:50051`

use std::{env, error::Error};

use asktell::api::v1::{
    AskRequest, BestRequest, CreateStudyRequest, Objective, Parameter, StudySpec, TellRequest, Trial,
    objective::Goal,
    optimizer_client::OptimizerClient,
    parameter::{Kind, Real},
};
use prost_types::{Struct, value};

const STUDY: &str = "rust-example";

fn spec() -> StudySpec {
    let range = Real { min: Some(20.0), max: Some(120.0), ..Default::default() };
    StudySpec {
        name: STUDY.into(),
        parameters: vec![Parameter { name: "temp".into(), kind: Some(Kind::Real(range)), unit: "°C".into() }],
        objectives: vec![Objective { name: "yield".into(), goal: Goal::Maximize.into(), ..Default::default() }],
        budget: Some(12),
        ..Default::default()
    }
}

fn temperature(trial: &Trial) -> Option<f64> {
    match trial.parameters.as_ref()?.fields.get("temp")?.kind {
        Some(value::Kind::NumberValue(temp)) => Some(temp),
        _ => None,
    }
}

fn experiment(temp: f64) -> f64 {
    90.0 * (-((temp - 75.0) / 30.0).powi(2)).exp()
}

/// Spends the budget, and returns the best temperature.
pub async fn optimise(address: String) -> Result<f64, Box<dyn Error>> {
    let mut client = OptimizerClient::connect(address).await?;
    client.create_study(CreateStudyRequest { spec: Some(spec()) }).await?;

    let ask = AskRequest { study: STUDY.into(), ..Default::default() };
    // Once the budget is spent, Ask returns no trial.
    while let Some(trial) = client.ask(ask.clone()).await?.into_inner().trials.pop() {
        let result = experiment(temperature(&trial).ok_or("the trial has no temp")?);
        let metrics = Some(Struct { fields: [("yield".into(), result.into())].into() });
        client.tell(TellRequest { study: STUDY.into(), trial: Some(trial.id), metrics, ..Default::default() }).await?;
    }

    let best = client.best(BestRequest { study: STUDY.into() }).await?.into_inner().observed;
    Ok(best.first().and_then(temperature).ok_or("no trial has a result")?)
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let address = env::args().nth(1).ok_or("give the server's address, such as http://127.0.0.1:50051")?;
    println!("the best yield was at {:.1} °C", optimise(address).await?);
    Ok(())
}
