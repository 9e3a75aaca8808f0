//! What the client commands share: a connection that rides out an outage, and the choice of output.

mod connect;
mod retry;

use std::{io, process::ExitCode, time::Duration};

use tokio::{runtime::Builder, task::LocalSet};

pub use self::{connect::Api, retry::is_passing};
use super::{Error, print};
use crate::api::v1;

/// A subcommand, with the options that all clients take.
#[derive(clap::Args)]
pub struct Remote<C: clap::Args> {
    #[command(flatten)]
    command: C,
    /// Write JSON, with the API's field names
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    server: connect::Server,
}

impl<C: clap::Args> Remote<C> {
    pub fn run(self, run: impl AsyncFnOnce(C, &Client) -> Result<(), Error>) -> ExitCode {
        let Self { command, json, server } = self;
        let work = async {
            let api = server.connect()?;
            run(command, &Client { api, address: server.address, patience: server.retry_for, json }).await
        };
        let runtime = Builder::new_current_thread().enable_all().build().map_err(Error::from);
        let outcome = runtime.and_then(|runtime| LocalSet::new().block_on(&runtime, work));
        outcome.map_or_else(|error| error.report(json), |()| ExitCode::SUCCESS)
    }
}

#[derive(Clone)]
pub struct Client {
    api: Api,
    address: String,
    /// How long to repeat a call, if the user has said.
    patience: Option<Duration>,
    pub json: bool,
}

/// For a change to take effect once, however often it is sent.
pub fn new_request_id() -> String {
    format!("{:032x}", rand::random::<u128>())
}

impl Client {
    pub async fn study(&self, name: &str) -> Result<v1::Study, Error> {
        Ok(self.call(v1::GetStudyRequest { study: name.into() }, Api::get_study).await?.study.unwrap_or_default())
    }

    pub async fn spec(&self, name: &str) -> Result<v1::StudySpec, Error> {
        Ok(self.study(name).await?.spec.unwrap_or_default())
    }

    /// Follows the pages to their end.
    pub async fn trials(&self, mut request: v1::ListTrialsRequest) -> Result<Vec<v1::Trial>, Error> {
        let mut trials = Vec::new();
        request.page_size = 10_000;
        loop {
            let page = self.call(request.clone(), Api::list_trials).await?;
            trials.extend(page.trials);
            if page.next_page_token.is_empty() {
                return Ok(trials);
            }
            request.page_token = page.next_page_token;
        }
    }

    pub async fn all_trials(&self, study: &str) -> Result<Vec<v1::Trial>, Error> {
        self.trials(v1::ListTrialsRequest { study: study.into(), ..Default::default() }).await
    }

    /// Writes the reply for a script, or else the text for a person.
    pub fn print(&self, reply: &impl print::Described, text: impl FnOnce() -> String) -> io::Result<()> {
        print::line(if self.json { print::json(reply)?.to_string() } else { text() })
    }
}
