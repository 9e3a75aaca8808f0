//! `asktell amend`.

use super::{
    Error,
    client::{Api, Client, new_request_id},
    input::{self, Closing, Outcome, Pair},
    print,
};
use crate::api::v1;

#[derive(clap::Args)]
pub struct Amend {
    study: String,
    trial: u32,
    /// Metrics, parameters and errors.METRIC to replace; NAME= removes a metric
    #[arg(value_name = "NAME=VALUE", value_parser = input::pair, required_unless_present = "state")]
    values: Vec<Pair>,
    /// The new state; abandoned retracts the result
    #[arg(long, ignore_case = true)]
    state: Option<Closing>,
    /// Why, for the trial's history
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
}

impl Amend {
    pub async fn run(self, client: &Client) -> Result<(), Error> {
        let Outcome { metrics, errors, parameters, labels } =
            Outcome::read(self.values, &client.spec(&self.study).await?)?;
        if !labels.is_empty() {
            return Err(Error::Usage("labels cannot be amended; `asktell tell` adds further ones".into()));
        }
        let request = v1::AmendRequest {
            study: self.study,
            trial: self.trial,
            metrics,
            errors,
            parameters,
            state: Closing::number(self.state),
            reason: self.reason.unwrap_or_default(),
            request_id: new_request_id(),
        };
        let reply = client.call(request, Api::amend).await?;
        print::warnings(&reply.warnings);
        Ok(client.print(&reply, || reply.trial.iter().map(print::summary).collect())?)
    }
}
