//! Why a call failed.

use tokio::task::JoinError;

use crate::{
    engine,
    invalid::Invalid,
    store,
    study::{Inconsistent, Refusal},
};

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("study: there is none named {0:?}; create it, or see ListStudies")]
    NoSuchStudy(String),
    #[error("spec.{field}: differs from that of the existing study {study:?}; see GetStudy, or choose another name")]
    SpecDiffers { study: String, field: String },
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error("the server has as many calls of this kind as it takes; repeat this one after a pause")]
    Overloaded,
    #[error("the server is stopping; repeat the call, with the same request_id or from the last cursor")]
    Stopping,
    #[error("a fault in the server stopped this call: {0}")]
    Internal(String),
}

impl From<Invalid> for Error {
    fn from(error: Invalid) -> Self {
        Self::Refused(error.into())
    }
}

impl From<engine::Error> for Error {
    fn from(error: engine::Error) -> Self {
        match error {
            engine::Error::Refused(refusal) => Self::Refused(refusal),
            engine::Error::Singular(error) => Self::Internal(error.to_string()),
        }
    }
}

impl From<Inconsistent> for Error {
    fn from(error: Inconsistent) -> Self {
        Self::Internal(error.to_string())
    }
}

impl From<JoinError> for Error {
    fn from(error: JoinError) -> Self {
        Self::Internal(error.to_string())
    }
}
