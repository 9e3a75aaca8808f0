//! The command line, one file a subcommand. All but `serve` and `copy` are clients of the API.

mod amend;
mod ask;
mod best;
mod client;
mod completions;
mod copy;
mod create;
mod delete;
mod diagnose;
mod error;
mod export;
mod hint;
mod import;
mod input;
mod list;
mod predict;
mod print;
mod renew;
mod run;
mod serve;
mod show;
mod tell;
mod token;
mod trials;
mod update;
mod watch;

use std::{env, ffi::OsString, fmt::Display, process::ExitCode};

use clap::{Parser, Subcommand};

use self::{client::Remote, error::Error};

/// An ask/tell Bayesian-optimisation server, and its client.
#[derive(Parser)]
#[command(name = "asktell", version, after_help = error::EXIT_CODES)]
enum Command {
    /// Serve the gRPC API
    Serve(serve::Serve),
    /// Copy a store, even one in use
    Copy(copy::Copy),
    /// Create a study from a JSON, TOML or YAML file
    Create(Remote<create::Create>),
    /// List the studies
    List(Remote<list::List>),
    /// Show a study's spec and counts
    Show(Remote<show::Show>),
    /// Change a study's spec, keeping every result
    Update(Remote<update::Update>),
    /// Delete a study and its trials, for good
    Delete(Remote<delete::Delete>),
    /// Suggest experiments
    Ask(Remote<ask::Ask>),
    /// Record an outcome
    Tell(Remote<tell::Tell>),
    /// Correct or retract an outcome
    Amend(Remote<amend::Amend>),
    /// Restart the leases of trials that are still running
    Renew(Remote<renew::Renew>),
    /// Ask, run a command and tell its result, until the budget is spent
    Run(Remote<run::Run>),
    /// Read results, past data or a pool from CSV, TSV or xlsx
    Import(Remote<import::Import>),
    /// Write every trial as CSV
    Export(Remote<export::Export>),
    /// List a study's trials, or show one in full
    Trials(Remote<trials::Trials>),
    /// Follow each change to a trial
    Watch(Remote<watch::Watch>),
    /// Show the best result, as measured and as the model sees it
    Best(Remote<best::Best>),
    /// Show the model's belief at any points
    Predict(Remote<predict::Predict>),
    /// Show how far the model can be trusted, and which parameters matter
    Diagnose(Remote<diagnose::Diagnose>),
    /// Write a shell's completion script
    Completions(completions::Completions),
}

pub fn run() -> ExitCode {
    match Command::parse_from(subcommand_first(env::args_os().collect())) {
        Command::Serve(serve) => conclude(serve.run()),
        Command::Copy(copy) => conclude(copy.run()),
        Command::Create(command) => command.run(create::Create::run),
        Command::List(command) => command.run(list::List::run),
        Command::Show(command) => command.run(show::Show::run),
        Command::Update(command) => command.run(update::Update::run),
        Command::Delete(command) => command.run(delete::Delete::run),
        Command::Ask(command) => command.run(ask::Ask::run),
        Command::Tell(command) => command.run(tell::Tell::run),
        Command::Amend(command) => command.run(amend::Amend::run),
        Command::Renew(command) => command.run(renew::Renew::run),
        Command::Run(command) => command.run(run::Run::run),
        Command::Import(command) => command.run(import::Import::run),
        Command::Export(command) => command.run(export::Export::run),
        Command::Trials(command) => command.run(trials::Trials::run),
        Command::Watch(command) => command.run(watch::Watch::run),
        Command::Best(command) => command.run(best::Best::run),
        Command::Predict(command) => command.run(predict::Predict::run),
        Command::Diagnose(command) => command.run(diagnose::Diagnose::run),
        Command::Completions(completions) => conclude(completions.run()),
    }
}

/// Lets `asktell --server X list` stand for `asktell list --server X`. Global options would clash with `serve`'s own.
fn subcommand_first(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let is_subcommand = |argument: &OsString| argument.to_str().is_some_and(Command::has_subcommand);
    let starts_with_option = arguments.get(1).is_some_and(|first| first.as_encoded_bytes().starts_with(b"--"));
    if let Some(at) = arguments.iter().skip(1).position(is_subcommand).filter(|_| starts_with_option) {
        arguments[1..=at + 1].rotate_right(1);
    }
    arguments
}

fn conclude(outcome: Result<(), impl Display>) -> ExitCode {
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
