//! `asktell export`.

use std::io::{self, Write};

use super::{Error, client::Client, print};
use crate::sheet;

#[derive(clap::Args)]
pub struct Export {
    study: String,
    /// Start with a byte-order mark, which Excel needs for letters beyond ASCII
    #[arg(long, conflicts_with = "json")]
    bom: bool,
}

impl Export {
    pub async fn run(self, client: &Client) -> Result<(), Error> {
        let trials = client.all_trials(&self.study).await?;
        if client.json {
            return Ok(trials.iter().try_for_each(|trial| print::line(print::json(trial)?))?);
        }
        // Read after the trials, the spec has every parameter that they have.
        let spec = client.spec(&self.study).await?;
        Ok(sheet::write_trials(csv_output(self.bom)?, &spec, trials.iter())?)
    }
}

pub fn csv_output(with_mark: bool) -> io::Result<impl Write> {
    let mut out = io::stdout().lock();
    if with_mark {
        out.write_all(sheet::BYTE_ORDER_MARK.as_bytes())?;
    }
    Ok(out)
}
