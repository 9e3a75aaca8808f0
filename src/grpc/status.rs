//! Errors, as gRPC statuses.

use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

use crate::{service::Error, store, study::Refusal};

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        let code = match &error {
            Error::Refused(Refusal::Invalid(invalid)) => {
                let details = ErrorDetails::with_bad_request_violation(&invalid.field, &invalid.problem);
                return Self::with_error_details(Code::InvalidArgument, error.to_string(), details);
            }
            Error::NoSuchStudy(_) | Error::Refused(Refusal::NoSuchTrial { .. }) => Code::NotFound,
            Error::SpecDiffers { .. } | Error::Refused(Refusal::RequestIdReused(_)) => Code::AlreadyExists,
            Error::Refused(
                Refusal::Contradiction { .. }
                | Refusal::Withdrawn { .. }
                | Refusal::NoResults(_)
                | Refusal::StillOpen(_)
                | Refusal::NoPool,
            ) => Code::FailedPrecondition,
            Error::Refused(Refusal::StaleRevision { .. }) => Code::Aborted,
            Error::Overloaded => Code::ResourceExhausted,
            Error::Stopping | Error::Store(store::Error::Failed(_) | store::Error::Full) => Code::Unavailable,
            Error::Store(store::Error::Damaged { .. }) => Code::DataLoss,
            Error::Internal(_) => Code::Internal,
        };
        Self::new(code, error.to_string())
    }
}

/// As gRPC's documents spell it.
pub fn name(code: Code) -> &'static str {
    match code {
        Code::Ok => "OK",
        Code::Cancelled => "CANCELLED",
        Code::Unknown => "UNKNOWN",
        Code::InvalidArgument => "INVALID_ARGUMENT",
        Code::DeadlineExceeded => "DEADLINE_EXCEEDED",
        Code::NotFound => "NOT_FOUND",
        Code::AlreadyExists => "ALREADY_EXISTS",
        Code::PermissionDenied => "PERMISSION_DENIED",
        Code::ResourceExhausted => "RESOURCE_EXHAUSTED",
        Code::FailedPrecondition => "FAILED_PRECONDITION",
        Code::Aborted => "ABORTED",
        Code::OutOfRange => "OUT_OF_RANGE",
        Code::Unimplemented => "UNIMPLEMENTED",
        Code::Internal => "INTERNAL",
        Code::Unavailable => "UNAVAILABLE",
        Code::DataLoss => "DATA_LOSS",
        Code::Unauthenticated => "UNAUTHENTICATED",
    }
}
