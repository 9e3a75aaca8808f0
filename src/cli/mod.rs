//! The command line, one file a subcommand.

mod copy;
mod serve;

use std::process::ExitCode;

use clap::Parser;

/// An ask/tell Bayesian-optimisation server.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Serve the gRPC API
    Serve(serve::Serve),
    /// Copy a store, even one in use
    Copy(copy::Copy),
}

pub fn run() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Serve(serve) => serve.run(),
        Command::Copy(copy) => copy.run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
