//! Repeats a call through an outage. Every change carries a request id or is idempotent, so that is safe.

use std::{error::Error as _, iter::successors, time::Duration};

use tokio::time::{Instant, sleep};
use tonic::{Code, Response, Status};

use super::{Api, Client};
use crate::cli::{Error, print};

/// Enough for a restart, and short enough for someone who forgot to start the server.
const BRIEF: Duration = Duration::from_secs(5);
const LONG: Duration = Duration::from_secs(3_600);
const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

impl Client {
    /// For unattended work, once a first call has shown that the address is right.
    pub fn patient(&self) -> Self {
        Self { patience: self.patience.or(Some(LONG)), ..self.clone() }
    }

    pub async fn call<Q: Clone, A>(
        &self,
        request: Q,
        method: impl AsyncFn(&mut Api, Q) -> Result<Response<A>, Status>,
    ) -> Result<A, Error> {
        let (patience, mut pause) = (self.patience.unwrap_or(BRIEF), FIRST_PAUSE);
        let (mut first_failure, mut has_said) = (None, false);
        loop {
            let status = match method(&mut self.api.clone(), request.clone()).await {
                Ok(reply) => return Ok(reply.into_inner()),
                Err(status) => status,
            };
            let waited = first_failure.get_or_insert_with(Instant::now).elapsed();
            if !is_passing(&status) || waited >= patience {
                return Err(self.failure(status));
            }
            if waited > BRIEF && !has_said {
                let limit = humantime::format_duration(patience);
                print::warn(format!("{}; trying again for up to {limit}", self.failure(status)));
                has_said = true;
            }
            // At random, so that a farm's workers do not all come back at once.
            sleep(pause.mul_f64(rand::random_range(0.5..1.0)).min(patience - waited)).await;
            pause = LONGEST_PAUSE.min(2 * pause);
        }
    }

    pub fn failure(&self, status: Status) -> Error {
        let address = &self.address;
        match (status.code(), status.source()) {
            (_, Some(cause)) => Error::Outage(format!(
                "cannot reach the server at {address}: {}; check that it runs, and whether it needs https://",
                root_cause(cause)
            )),
            (code, None)
                if is_passing(&status) || [Code::Internal, Code::DataLoss, Code::Unimplemented].contains(&code) =>
            {
                Error::Outage(format!("the server at {address} failed ({code:?}): {}", status.message()))
            }
            (Code::Unauthenticated, None) => {
                let message = format!("{}; set ASKTELL_TOKEN, or give --token-file", status.message());
                Error::Refused(Status::unauthenticated(message))
            }
            _ => Error::Refused(status),
        }
    }
}

/// A status has a source only if the transport made it, and not the server.
pub fn is_passing(status: &Status) -> bool {
    let codes = [Code::Unavailable, Code::ResourceExhausted, Code::DeadlineExceeded, Code::Cancelled, Code::Unknown];
    codes.contains(&status.code()) || status.source().is_some()
}

pub fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string()
}
