//! `asktell completions`.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::{Shell, generate};

#[derive(clap::Args)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> io::Result<()> {
        // The generator panics if a write fails.
        let mut script = Vec::new();
        generate(self.shell, &mut super::Command::command(), "asktell", &mut script);
        io::stdout().write_all(&script)
    }
}
