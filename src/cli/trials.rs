//! `asktell trials`.

use super::{
    Error,
    client::{Api, Client},
    print,
};
use crate::api::v1::{self, trial::State};

#[derive(clap::Args)]
pub struct Trials {
    study: String,
    /// Show this one in full, with its amendments
    #[arg(conflicts_with_all = ["state", "worker"])]
    trial: Option<u32>,
    /// Only those in this state
    #[arg(long, ignore_case = true, value_parser = ["pending", "completed", "infeasible", "abandoned", "expired"])]
    state: Option<String>,
    /// Only those that this worker asked for
    #[arg(long, value_name = "NAME")]
    worker: Option<String>,
}

impl Trials {
    pub async fn run(self, client: &Client) -> Result<(), Error> {
        if let Some(trial) = self.trial {
            let reply = client.call(v1::GetTrialRequest { study: self.study, trial }, Api::get_trial).await?;
            return Ok(client.print(&reply, || history(&reply))?);
        }
        let state = self.state.and_then(|name| State::from_str_name(&name.to_uppercase())).unwrap_or_default().into();
        let (study, worker) = (self.study.clone(), self.worker.unwrap_or_default());
        let trials = client.trials(v1::ListTrialsRequest { study, state, worker, ..Default::default() }).await?;
        let (spec, all) = (client.spec(&self.study).await?, v1::ListTrialsResponse { trials, ..Default::default() });
        Ok(client.print(&all, || print::trials(&spec, &all.trials))?)
    }
}

fn history(reply: &v1::GetTrialResponse) -> String {
    let trial = reply.trial.clone().unwrap_or_default();
    let mut lines = vec![print::summary(&trial)];
    lines.extend(print::details(&trial));
    for v1::get_trial_response::Amendment { before, reason, at } in &reply.amendments {
        let reason = if reason.is_empty() { String::new() } else { format!(" ({})", print::printable(reason)) };
        let before: String = before.iter().map(print::summary).collect();
        lines.push(format!("amended at {}{reason}, from: {before}", at.unwrap_or_default()));
    }
    lines.join("\n  ")
}
