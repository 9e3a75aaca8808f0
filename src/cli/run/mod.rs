//! `asktell run`: a farm worker.

mod crew;
mod job;
mod output;
mod process;
mod progress;
mod result;
mod signals;
mod streak;
mod template;

use std::{
    ffi::OsString,
    fs,
    io::{self, IsTerminal},
    num::{NonZeroU16, NonZeroU32},
    path::PathBuf,
    rc::Rc,
    time::Duration,
};

use self::{crew::Crew, job::Worker, progress::Progress, signals::Signals, template::Template};
use super::{Error, ask::Order, client::Client, input};
use crate::api::v1::{self, trial::State};

/// For a study that sets no lease, so that a worker which is killed does not hold its trials for ever.
const LEASE: prost_types::Duration = prost_types::Duration { seconds: 300, nanos: 0 };

#[derive(clap::Args)]
pub struct Run {
    study: String,
    #[command(flatten)]
    pace: Pace,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    order: Order,
    /// The program and its arguments, where {NAME} is a parameter and {trial} the id. Its last line of output is the
    /// result: a number, a JSON object of metrics, or nan for a point that cannot work
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

/// How many runs to start.
#[derive(clap::Args)]
struct Pace {
    /// Runs at a time
    #[arg(long, short, value_name = "N", default_value = "1")]
    jobs: NonZeroU16,
    /// Stop after this many results [default: when the budget is spent]
    #[arg(long, value_name = "N")]
    trials: Option<u32>,
    /// Stop after this many failed runs in a row [default: 10, or twice the jobs if that is more]
    #[arg(long, value_name = "N")]
    max_failures: Option<NonZeroU32>,
    /// Leave when other workers' trials hold the rest of the budget, instead of waiting in case they fail
    #[arg(long)]
    no_wait: bool,
}

/// How to treat each run.
#[derive(clap::Args)]
struct Rules {
    /// Stop and abandon a run that takes longer than this
    #[arg(long, value_name = "TIME", value_parser = input::duration)]
    timeout: Option<Duration>,
    /// Tell a run that takes too long as infeasible, so that suggestions keep away from it
    #[arg(long, requires = "timeout")]
    infeasible_on_timeout: bool,
    /// Tell any run that fails as infeasible, for a program that crashes where a point cannot work
    #[arg(long)]
    infeasible_on_failure: bool,
    /// Keep each run's output here, as TRIAL.out and TRIAL.err
    #[arg(long, value_name = "FOLDER")]
    logs: Option<PathBuf>,
}

impl Run {
    pub async fn run(self, client: &Client) -> Result<(), Error> {
        let study = client.study(&self.study).await?;
        let (spec, had_results) = (study.spec.unwrap_or_default(), study.counts.unwrap_or_default().completed() > 0);
        let template = Template::new(&self.command, &spec)?;
        let mut request = self.order.request(&spec)?;
        let lease = *request.lease.get_or_insert(spec.lease.unwrap_or(LEASE));
        if request.worker.is_empty() {
            request.worker = format!("{}-{}", process::host_name(), std::process::id());
        }
        if let Some(folder) = &self.rules.logs {
            fs::create_dir_all(folder).map_err(|error| Error::in_file(folder, error))?;
        }
        let worker = Worker {
            client: client.patient(),
            progress: Progress::new(
                self.pace.trials.into_iter().chain(budget_left(client, &spec).await?).min(),
                client.json,
            ),
            signals: Signals::listen()?,
            lease: lease.try_into().unwrap_or_default(),
            rules: self.rules,
            template,
            spec,
        };
        Crew::new(Rc::new(worker), request, self.pace, had_results).work().await
    }
}

/// For the progress bar alone, since it takes a list of all trials: the counts include imports, which use no budget.
async fn budget_left(client: &Client, spec: &v1::StudySpec) -> Result<Option<u32>, Error> {
    let Some(budget) = spec.budget.filter(|_| io::stderr().is_terminal()) else { return Ok(None) };
    let uses_budget =
        |trial: &&v1::Trial| trial.asked_at.is_some() && !matches!(trial.state(), State::Abandoned | State::Expired);
    Ok(Some(budget.saturating_sub(client.all_trials(&spec.name).await?.iter().filter(uses_budget).count() as u32)))
}
