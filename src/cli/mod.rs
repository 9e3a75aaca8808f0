//! The command line, one file a subcommand.

mod serve;

use std::process::ExitCode;

use clap::Parser;

/// An ask/tell Bayesian-optimisation server.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Serve the gRPC API
    Serve(serve::Serve),
}

pub fn run() -> ExitCode {
    let Command::Serve(serve) = Command::parse();
    match serve.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
