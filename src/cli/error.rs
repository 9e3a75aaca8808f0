//! Why a client command failed, and the exit code that tells a script.

use std::{fmt::Display, io, path::Path, process::ExitCode};

use tonic::{Code, Status};

use super::{
    hint::hint,
    print::{aside, printable},
};

pub const EXIT_CODES: &str = "\
Exit codes:
  0  done
  1  refused, by the server or for a fault in a file; nothing changed
  2  the command line is wrong
  3  the server could not be reached or failed, or the output could not be written
  4  ask: no trial is left
  5  ask: no trial until a pending one closes
  6  run: the runs keep failing";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", .0.message())]
    Refused(Status),
    #[error("{0}")]
    Input(String),
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Outage(String),
    #[error("{0}")]
    Finished(&'static str),
    #[error("{0}")]
    Waiting(&'static str),
    #[error("{0}")]
    RunsFail(String),
    #[error("stopped by signal {0}")]
    Signal(u8),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Error {
    pub fn in_file(path: &Path, problem: impl Display) -> Self {
        Self::Input(format!("{}: {problem}", path.display()))
    }

    /// A change whose reply was lost may have been made.
    pub fn repeatable_by(self, request_id: &str) -> Self {
        let advice = format!(". To repeat it safely, add --request-id {request_id}");
        match self {
            Self::Outage(cause) => Self::Outage(cause + &advice),
            Self::Io(cause) => io::Error::new(cause.kind(), format!("cannot write the reply: {cause}{advice}")).into(),
            other => other,
        }
    }

    fn kind_and_code(&self) -> (&'static str, u8) {
        match self {
            Self::Refused(status) => match status.code() {
                Code::NotFound => ("not_found", 1),
                Code::Unauthenticated | Code::PermissionDenied => ("denied", 1),
                _ => ("refused", 1),
            },
            Self::Input(_) => ("refused", 1),
            Self::Usage(_) => ("usage", 2),
            Self::Outage(_) => ("outage", 3),
            Self::Io(_) => ("io", 3),
            Self::Finished(_) => ("finished", 4),
            Self::Waiting(_) => ("waiting", 5),
            Self::RunsFail(_) => ("runs_fail", 6),
            Self::Signal(number) => ("signal", 128 + number),
        }
    }

    pub fn report(&self, as_json: bool) -> ExitCode {
        let (kind, code) = self.kind_and_code();
        match self {
            // The reader, such as `head`, has what it wanted.
            Self::Io(error) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
            _ if as_json => aside(serde_json::json!({"error": kind, "message": self.to_string()})),
            Self::Finished(_) | Self::Waiting(_) | Self::Signal(_) => aside(self),
            _ => aside(format!("error: {}", self.to_string().lines().map(printable).collect::<Vec<_>>().join("\n"))),
        }
        if let Some(hint) = hint(&self.to_string()).filter(|_| code == 1 && !as_json) {
            aside(format!("hint: {hint}"));
        }
        code.into()
    }
}
