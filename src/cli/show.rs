//! `asktell show`.

use super::{Error, client::Client, print};
use crate::api::v1;

#[derive(clap::Args)]
pub struct Show {
    study: String,
    /// Write only the spec, as JSON that create and update read
    #[arg(long)]
    spec: bool,
}

impl Show {
    pub async fn run(self, client: &Client) -> Result<(), Error> {
        let study = client.study(&self.study).await?;
        if self.spec {
            return Ok(print::line(format!("{:#}", print::terse_json(&study.spec.unwrap_or_default())?))?);
        }
        let text = print::study(&study)?;
        Ok(client.print(&v1::GetStudyResponse { study: Some(study) }, || text)?)
    }
}
