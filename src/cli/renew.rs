//! `asktell renew`.

use super::{
    Error,
    client::{Api, Client},
};
use crate::api::v1;

#[derive(clap::Args)]
pub struct Renew {
    study: String,
    #[arg(required = true, value_name = "TRIAL")]
    trials: Vec<u32>,
}

impl Renew {
    pub async fn run(self, client: &Client) -> Result<(), Error> {
        let reply =
            client.call(v1::RenewRequest { study: self.study, trials: self.trials.clone() }, Api::renew).await?;
        let line = |id: &u32| format!("trial {id} is {}", if reply.closed.contains(id) { "closed" } else { "renewed" });
        Ok(client.print(&reply, || self.trials.iter().map(line).collect::<Vec<_>>().join("\n"))?)
    }
}
