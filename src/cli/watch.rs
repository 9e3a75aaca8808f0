//! `asktell watch`.

use std::time::Duration;

use super::{
    Error,
    client::{Api, Client, is_passing},
    print,
};
use crate::api::v1;

#[derive(clap::Args)]
pub struct Watch {
    study: String,
    /// Resume after this cursor, which --json shows [default: from the start of the study]
    #[arg(long)]
    cursor: Option<String>,
}

impl Watch {
    pub async fn run(self, client: &Client) -> Result<(), Error> {
        let mut request = v1::WatchRequest { study: self.study, cursor: self.cursor.unwrap_or_default() };
        let mut changes = client.call(request.clone(), Api::watch).await?;
        loop {
            match changes.message().await {
                Ok(Some(change)) => {
                    client.print(&change, || change.trial.iter().map(print::summary).collect())?;
                    request.cursor = change.cursor;
                }
                Err(status) if !is_passing(&status) => return Err(client.failure(status)),
                // The server is restarting, or the connection broke.
                _ => {
                    tokio::time::sleep(Duration::from_millis(200)).await;
                    changes = client.patient().call(request.clone(), Api::watch).await?;
                }
            }
        }
    }
}
