//! `asktell tell`.

use super::{
    Error,
    client::{Api, Client, new_request_id},
    input::{self, Closing, Outcome, Pair},
    print,
};
use crate::api::v1;

#[derive(clap::Args)]
pub struct Tell {
    study: String,
    /// The trial's id, or "new" for an experiment that was not asked for
    #[arg(value_parser = trial)]
    trial: Target,
    /// Metrics (yield=63.2), what was really run (temp=61.5), errors.METRIC=0.4 and labels.NAME=TEXT
    #[arg(value_name = "NAME=VALUE", value_parser = input::pair, required_unless_present_any = ["state", "note"])]
    values: Vec<Pair>,
    /// How it ended [default: completed]
    #[arg(long, ignore_case = true)]
    state: Option<Closing>,
    /// A remark to keep with the trial
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// Repeating a command with the same id records it once
    #[arg(long, value_name = "ID")]
    request_id: Option<String>,
}

/// Behind an alias, clap does not take it for an optional argument.
type Target = Option<u32>;

fn trial(text: &str) -> Result<Target, &'static str> {
    if text == "new" { Ok(None) } else { text.parse().map(Some).map_err(|_| "give a trial's id, or \"new\"") }
}

impl Tell {
    pub async fn run(self, client: &Client) -> Result<(), Error> {
        let Outcome { metrics, errors, parameters, labels } =
            Outcome::read(self.values, &client.spec(&self.study).await?)?;
        let id = self.request_id.unwrap_or_else(new_request_id);
        let request = v1::TellRequest {
            study: self.study,
            trial: self.trial,
            metrics,
            errors,
            parameters,
            labels,
            state: Closing::number(self.state),
            note: self.note.unwrap_or_default(),
            request_id: id.clone(),
        };
        let reply = client.call(request, Api::tell).await.map_err(|error| error.repeatable_by(&id))?;
        print::warnings(&reply.warnings);
        let printed = client.print(&reply, || reply.trial.iter().map(print::summary).collect());
        printed.map_err(|error| Error::from(error).repeatable_by(&id))
    }
}
