//! `asktell create`.

use std::path::PathBuf;

use super::{
    Error,
    client::{Api, Client},
    input, print,
};
use crate::api::v1;

#[derive(clap::Args)]
pub struct Create {
    /// The spec, or - for standard input
    file: PathBuf,
    /// Use this name instead of the file's
    #[arg(long)]
    name: Option<String>,
}

impl Create {
    pub async fn run(self, client: &Client) -> Result<(), Error> {
        let mut keys = input::document(&self.file)?;
        keys.extend(self.name.map(|name| ("name".into(), name.into())));
        let spec = input::fit(keys.into()).map_err(|problem| Error::in_file(&self.file, problem))?;
        let reply = client.call(v1::CreateStudyRequest { spec: Some(spec) }, Api::create_study).await?;
        print::warnings(&reply.warnings);
        let text = print::study(&reply.study.clone().unwrap_or_default())?;
        Ok(client.print(&reply, || text)?)
    }
}
