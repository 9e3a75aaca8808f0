//! `asktell copy`.

use std::{ffi::OsString, io};

use crate::store::{self, BadLocation, CopyError, Location};

#[derive(clap::Args)]
pub struct Copy {
    /// The store to copy: a SQLite file or a postgres:// URL. Servers may go on using it
    #[arg(long, value_name = "STORE", env = "ASKTELL_FROM", hide_env_values = true)]
    from: OsString,
    /// A new SQLite file, or an empty PostgreSQL database
    #[arg(long, value_name = "STORE", env = "ASKTELL_TO", hide_env_values = true)]
    to: OsString,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}: {1}")]
    Location(&'static str, BadLocation),
    #[error(transparent)]
    Copy(#[from] CopyError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Copy {
    pub fn run(self) -> Result<(), Error> {
        let parse = |flag, given: &OsString| Location::parse(given).map_err(|cause| Error::Location(flag, cause));
        let (from, to) = (parse("--from", &self.from)?, parse("--to", &self.to)?);
        let studies = tokio::runtime::Runtime::new()?.block_on(store::copy(&from, &to))?;
        println!("copied {} from {from} to {to}", super::print::count(studies as usize, "study"));
        Ok(())
    }
}
