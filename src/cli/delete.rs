//! `asktell delete`.

use std::io::{self, IsTerminal};

use tonic::Code;

use super::{
    Error,
    client::{Api, Client},
    print,
};
use crate::api::v1;

#[derive(clap::Args)]
pub struct Delete {
    study: String,
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
}

impl Delete {
    pub async fn run(self, client: &Client) -> Result<(), Error> {
        let loss = format!("{} ({})", self.study, print::counts(&client.study(&self.study).await?));
        if !self.yes {
            self.confirm(&loss)?;
        }
        match client.call(v1::DeleteStudyRequest { study: self.study }, Api::delete_study).await {
            // It was there a moment ago, so a first attempt worked and its reply was lost.
            Err(Error::Refused(status)) if status.code() == Code::NotFound => {}
            outcome => _ = outcome?,
        }
        Ok(client.print(&v1::DeleteStudyResponse {}, || format!("deleted {loss}"))?)
    }

    fn confirm(&self, loss: &str) -> Result<(), Error> {
        if !io::stdin().is_terminal() {
            return Err(Error::Usage(format!("this deletes {loss} for good; add --yes to go ahead")));
        }
        print::aside(format!("This deletes {loss} for good. To go ahead, type its name:"));
        let answer = io::stdin().lines().next().transpose()?.unwrap_or_default();
        if answer.trim() == self.study { Ok(()) } else { Err(Error::Input("that is not its name, so it stays".into())) }
    }
}
