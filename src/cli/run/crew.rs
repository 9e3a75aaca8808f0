//! Keeps the jobs busy, and decides when to stop.

use std::{rc::Rc, time::Duration};

use tokio::{task::JoinSet, time::sleep};

use super::{
    Pace,
    job::{Ending, Worker},
    streak::Streak,
};
use crate::{
    api::v1::AskRequest,
    cli::{
        Error,
        ask::shortfall,
        client::{Api, new_request_id},
    },
};

/// Between Asks, while other workers' trials hold the rest of the budget.
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(15);
/// Trials in one Ask, so that the first of many jobs need not wait for the last.
const LARGEST_ASK: u32 = 256;

pub struct Crew {
    worker: Rc<Worker>,
    request: AskRequest,
    pace: Pace,
    running: JoinSet<Result<Ending, Error>>,
    results: u32,
    /// Whether any run has not failed.
    has_worked: bool,
    /// Whether the study had results at the start.
    had_results: bool,
    failures: Streak,
    /// Why no further run may start. Those under way still finish, since each may have cost a day.
    halt: Option<Error>,
}

impl Crew {
    pub fn new(worker: Rc<Worker>, request: AskRequest, pace: Pace, had_results: bool) -> Self {
        let (running, failures) = (JoinSet::new(), Streak::default());
        Self { worker, request, pace, running, results: 0, has_worked: false, had_results, failures, halt: None }
    }

    pub async fn work(mut self) -> Result<(), Error> {
        let (worker, mut pause) = (self.worker.clone(), FIRST_PAUSE);
        loop {
            while let Some(ended) = self.running.try_join_next() {
                self.count(ended.map_err(std::io::Error::from)?);
            }
            let is_waiting = self.start_more().await && !self.pace.no_wait;
            pause = if is_waiting { LONGEST_PAUSE.min(2 * pause) } else { FIRST_PAUSE };
            worker.progress.show(self.running.len(), is_waiting);
            tokio::select! {
                Some(ended) = self.running.join_next() => self.count(ended.map_err(std::io::Error::from)?),
                () = async { tokio::select! { () = sleep(pause) => {}, () = worker.signals.stop() => {} } }, if is_waiting => {}
                else => return self.conclude(),
            }
        }
    }

    /// Fills the free jobs. Returns whether pending trials stand in the way.
    async fn start_more(&mut self) -> bool {
        while let count @ 1.. = self.wanted() {
            let request = AskRequest { count: Some(count), request_id: new_request_id(), ..self.request.clone() };
            // A signal does not cancel it at once, since trials that it has booked must be handed back.
            let reply = match self.worker.signals.unless_leaving(self.worker.client.call(request, Api::ask)).await {
                Ok(reply) => reply,
                Err(error) => {
                    self.stop_for(error);
                    return false;
                }
            };
            self.worker.progress.warn_of(&reply.warnings);
            let reason = shortfall(reply.shortfall());
            for trial in reply.trials {
                self.running.spawn_local(self.worker.clone().attend(trial));
            }
            self.worker.progress.explain(reason.as_ref());
            if let Some(reason) = reason {
                return matches!(reason, Error::Waiting(_));
            }
        }
        false
    }

    fn wanted(&self) -> u32 {
        if self.halt.is_some() || self.worker.signals.received().is_some() || self.is_failing() {
            return 0;
        }
        let running = self.running.len() as u32;
        let left = self.pace.trials.map_or(u32::MAX, |trials| trials.saturating_sub(self.results + running));
        (u32::from(self.pace.jobs.get()) - running).min(left).min(LARGEST_ASK)
    }

    /// Failures tend to be quick and results slow, so a result that is still under way can end this.
    fn is_failing(&self) -> bool {
        self.failures.length >= self.pace.max_failures.map_or(10.max(2 * u32::from(self.pace.jobs.get())), u32::from)
    }

    fn count(&mut self, ended: Result<Ending, Error>) {
        match ended {
            Ok(Ending::Result) => {
                (self.results, self.has_worked, self.failures) = (self.results + 1, true, Streak::default());
            }
            // Even as a result it adds to the streak, or a lapsed licence would make every point infeasible.
            Ok(Ending::Failure(trial, why)) => {
                self.results += u32::from(self.worker.rules.infeasible_on_failure);
                self.failures.extend(*trial, why, &self.worker.spec.parameters);
            }
            Ok(Ending::Cancelled) => {}
            Err(error) => self.stop_for(error),
        }
    }

    fn stop_for(&mut self, error: Error) {
        if self.halt.is_none() && !self.running.is_empty() {
            self.worker.progress.warn(format!("no further run will start: {error}"));
        }
        self.halt.get_or_insert(error);
    }

    fn conclude(self) -> Result<(), Error> {
        self.worker.progress.finish();
        // Other workers can spend the budget before this one reaches its limit.
        let is_failing = self.is_failing() || (!self.has_worked && self.failures.length > 0);
        let follows_results = self.has_worked || self.had_results;
        let failure = is_failing.then(|| Error::RunsFail(self.failures.explain(&self.worker, follows_results)));
        self.worker.signals.received().map(Error::Signal).or(self.halt).or(failure).map_or(Ok(()), Err)
    }
}
