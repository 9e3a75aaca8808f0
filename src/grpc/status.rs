//! Errors, as gRPC statuses.

use tonic::{Code, Status, codegen::http::Response};
use tonic_types::{ErrorDetails, StatusExt};

use crate::{limits, service::Error, store, study::Refusal};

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
                Refusal::Contradiction { .. } | Refusal::NoResults(_) | Refusal::StillOpen(_) | Refusal::NoPool,
            ) => Code::FailedPrecondition,
            Error::Refused(Refusal::StaleRevision { .. }) => Code::Aborted,
            Error::Store(store::Error::Failed(_)) => Code::Unavailable,
            Error::Store(store::Error::Damaged { .. }) => Code::DataLoss,
            Error::Internal(_) => Code::Internal,
        };
        Self::new(code, error.to_string())
    }
}

/// tonic refuses an oversized request itself, as OUT_OF_RANGE, which no handler uses. The API promises
/// INVALID_ARGUMENT, with the cure.
pub fn explain_oversized<B: Default>(response: Response<B>) -> Response<B> {
    if response
        .headers()
        .get(Status::GRPC_STATUS)
        .is_none_or(|code| Code::from_bytes(code.as_bytes()) != Code::OutOfRange)
    {
        return response;
    }
    let limit = limits::REQUEST_BYTES >> 20;
    Status::invalid_argument(format!("request: is larger than {limit} MiB; split it into several calls")).into_http()
}
