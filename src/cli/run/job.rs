//! One trial, from its command's start to its Tell.

use std::{future::pending, rc::Rc, time::Duration};

use tokio::time::sleep;
use tonic::Code;

use super::{
    Rules,
    process::{Finished, Process},
    progress::Progress,
    result,
    signals::Signals,
    template::Template,
};
use crate::{
    api::v1::{RenewRequest, StudySpec, TellRequest, Trial, trial::State},
    cli::{
        Error,
        client::{Api, Client, new_request_id},
    },
};

/// What all jobs share.
pub struct Worker {
    pub client: Client,
    pub spec: StudySpec,
    pub template: Template,
    pub rules: Rules,
    pub lease: Duration,
    pub signals: Signals,
    pub progress: Progress,
}

pub enum Ending {
    /// Completed or infeasible.
    Result,
    /// With an account of it.
    Failure(Box<Trial>, String),
    /// Through no fault of the command.
    Cancelled,
}

enum Interruption {
    Signal,
    Timeout(Duration),
    Closed,
    Refused(Error),
}

impl Worker {
    pub async fn attend(self: Rc<Self>, trial: Trial) -> Result<Ending, Error> {
        let id = trial.id;
        let run = match self.signals.received() {
            Some(_) => Ok(Err(Interruption::Signal)),
            None => self.run(&trial).await,
        };
        match run {
            Ok(Ok(finished)) => self.tell_result(&trial, finished).await,
            Ok(Err(Interruption::Signal)) => {
                self.close(id, State::Abandoned, "was handed back, since its worker was stopped").await?;
                Ok(Ending::Cancelled)
            }
            Ok(Err(Interruption::Timeout(limit))) => {
                let why = format!("took longer than {}", humantime::format_duration(limit));
                match self.rules.infeasible_on_timeout {
                    true => self.close(id, State::Infeasible, &why).await.map(|()| Ending::Result),
                    false => self.fail(&trial, why).await,
                }
            }
            Ok(Err(Interruption::Closed)) => {
                self.progress.warn(format!("trial {id} was closed by someone else, so its run was stopped"));
                Ok(Ending::Cancelled)
            }
            Ok(Err(Interruption::Refused(error))) => Err(error),
            Err(error) => self.close(id, State::Abandoned, &error.to_string()).await.and(Err(error)),
        }
    }

    async fn run(&self, trial: &Trial) -> Result<Result<Finished, Interruption>, Error> {
        let logs = self.rules.logs.as_ref().map(|folder| folder.join(trial.id.to_string()));
        let mut process = Process::start(self.template.command(&self.spec, trial)?, logs)?;
        let timeout = async {
            let Some(limit) = self.rules.timeout else { return pending().await };
            sleep(limit).await;
            Interruption::Timeout(limit)
        };
        let interruption = tokio::select! {
            biased;
            status = process.exit() => return Ok(Ok(process.finish(status?).await)),
            () = self.signals.stop() => Interruption::Signal,
            interruption = timeout => interruption,
            interruption = self.keep_lease(trial.id) => interruption,
        };
        // Whatever it prints on its way out is no result.
        process.stop().await;
        Ok(Err(interruption))
    }

    /// No outage ends a run, since a late result is still accepted. Nor does a token that is being replaced.
    async fn keep_lease(&self, id: u32) -> Interruption {
        loop {
            sleep(self.lease / 3).await;
            match self.client.call(RenewRequest { study: self.spec.name.clone(), trials: vec![id] }, Api::renew).await {
                Ok(reply) if reply.closed.contains(&id) => return Interruption::Closed,
                Ok(_) => {}
                Err(Error::Refused(gone)) if gone.code() == Code::NotFound => {
                    return Interruption::Refused(Error::Refused(gone));
                }
                Err(error) => self.progress.warn(format!("trial {id}: its lease was not renewed: {error}")),
            }
        }
    }

    async fn tell_result(&self, trial: &Trial, finished: Finished) -> Result<Ending, Error> {
        let id = trial.id;
        let line = match finished.result() {
            Ok(line) => line,
            Err(why) => return self.fail(trial, finished.account(&why)).await,
        };
        let unfit = |problem: &str| self.fail(trial, finished.account(&format!("gave no result: {problem}")));
        let told = match result::read(line, &self.spec) {
            Ok(request) => self.tell(id, request).await,
            Err(problem) => return unfit(problem).await,
        };
        match told {
            Ok(()) => Ok(Ending::Result),
            Err(Error::Refused(status)) if status.code() == Code::InvalidArgument => unfit(status.message()).await,
            Err(Error::Refused(closed)) if closed.code() == Code::FailedPrecondition => {
                self.progress.warn(format!("trial {id}: its run gave {line}, but {}", closed.message()));
                Ok(Ending::Cancelled)
            }
            Err(error) => {
                self.progress.warn(format!("trial {id}: this result may not be recorded, so tell it later: {line}"));
                Err(error)
            }
        }
    }

    async fn fail(&self, trial: &Trial, why: String) -> Result<Ending, Error> {
        let state = if self.rules.infeasible_on_failure { State::Infeasible } else { State::Abandoned };
        let closed = self.close(trial.id, state, &why).await;
        closed.inspect_err(|_| self.progress.warn(format!("trial {} {why}", trial.id)))?;
        Ok(Ending::Failure(trial.clone().into(), why))
    }

    async fn close(&self, id: u32, state: State, why: &str) -> Result<(), Error> {
        match self.tell(id, TellRequest { state: state.into(), note: result::note(why), ..Default::default() }).await {
            // Someone else has closed it meanwhile.
            Err(Error::Refused(status)) if status.code() == Code::FailedPrecondition => Ok(()),
            outcome => outcome,
        }
    }

    async fn tell(&self, id: u32, outcome: TellRequest) -> Result<(), Error> {
        let request =
            TellRequest { study: self.spec.name.clone(), trial: Some(id), request_id: new_request_id(), ..outcome };
        self.progress.record(&self.signals.unless_leaving(self.client.call(request, Api::tell)).await?);
        Ok(())
    }
}
