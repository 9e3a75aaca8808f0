//! Requests, read into the service's terms.

use prost::Message;
use sha2::{Digest, Sha256};

use super::{
    parameter::read_parameters,
    rule::read_rule,
    v1,
    values::{read_duration, read_each, read_enum, read_points, read_values},
};
use crate::{
    invalid::{Invalid, require},
    limits::{self, check_count, check_text},
    space::Written,
    study::{Amend, Ask, Order, Report, RequestKey, Revision, Rule, Spec, State, Told},
};

pub fn read_spec(spec: Option<v1::StudySpec>) -> Result<Spec, Invalid> {
    let spec = spec.ok_or_else(|| Invalid::new("spec", "is required, with a name, parameters and objectives"))?;
    check_fits(&spec)?;
    Spec::try_from(spec).map_err(|error| error.within("spec"))
}

/// For a spec that an update has put together from parts that each fit.
pub fn check_spec_size(spec: &Spec) -> Result<(), Invalid> {
    check_fits(&spec.clone().into())
}

fn check_fits(spec: &v1::StudySpec) -> Result<(), Invalid> {
    let fits = spec.encoded_len() <= limits::REPLY_CONTENT_BYTES;
    require!(fits, "spec", "would not fit a 4 MiB reply; use fewer or shorter options");
    Ok(())
}

pub fn read_update(request: v1::UpdateStudyRequest) -> Result<(Revision, Option<RequestKey>), Invalid> {
    let key = request_key("UpdateStudy", &request.request_id, &request)?;
    let revision = Revision {
        // With no spec, the fields of the mask are cleared.
        spec: read_spec(Some(request.spec.unwrap_or_default()))?,
        fields: request.update_mask.unwrap_or_default().paths,
        expected: request.revision,
        backfill: read_values("backfill", request.backfill)?,
    };
    Ok((revision, key))
}

pub fn read_candidates(request: v1::AddCandidatesRequest) -> Result<Vec<Written>, Invalid> {
    read_points("points", request.points)
}

pub fn read_ask(request: v1::AskRequest) -> Result<Ask, Invalid> {
    let key = request_key("Ask", &request.request_id, &request)?.filter(|_| !request.preview);
    let order = Order {
        rule: read_rule(request.acquisition),
        fixed: read_values("fixed", request.fixed)?,
        narrow: read_parameters("narrow", request.narrow)?,
        shared: request.shared,
    };
    let (lease, is_preview) = (request.lease.map(read_duration), request.preview);
    Ok(Ask { count: request.count, order, worker: request.worker, lease, is_preview, request: key })
}

pub fn read_amend(request: v1::AmendRequest) -> Result<(Amend, Option<RequestKey>), Invalid> {
    let key = request_key("Amend", &request.request_id, &request)?;
    let amend = Amend {
        trial: request.trial,
        metrics: read_values("metrics", request.metrics)?,
        errors: read_values("errors", request.errors)?,
        parameters: read_values("parameters", request.parameters)?,
        state: read_state(request.state)?,
        reason: request.reason,
    };
    Ok((amend, key))
}

pub fn read_tell(request: v1::TellRequest) -> Result<(Told, Option<RequestKey>), Invalid> {
    let key = request_key("Tell", &request.request_id, &request)?;
    Ok((Told::One(read_report(request)?), key))
}

pub fn read_tell_batch(request: v1::TellBatchRequest) -> Result<(Told, Option<RequestKey>), Invalid> {
    check_count("results", request.results.len(), limits::RESULTS_PER_BATCH)?;
    let key = request_key("TellBatch", &request.request_id, &request)?;
    let read = |result: v1::TellRequest| {
        require!(result.study.is_empty(), "study", "must stay empty; the batch names the study");
        require!(result.request_id.is_empty(), "request_id", "must stay empty; give the batch one");
        read_report(result)
    };
    Ok((Told::Batch(read_each("results", request.results, read)?), key))
}

pub fn read_predict(request: v1::PredictRequest) -> Result<(Vec<Written>, Option<Rule>), Invalid> {
    Ok((read_points("points", request.points)?, read_rule(request.acquisition)))
}

pub(super) fn read_state(number: i32) -> Result<Option<State>, Invalid> {
    Ok(match read_enum("state", number)? {
        v1::trial::State::Unspecified => None,
        v1::trial::State::Pending => Some(State::Pending),
        v1::trial::State::Completed => Some(State::Completed),
        v1::trial::State::Infeasible => Some(State::Infeasible),
        v1::trial::State::Abandoned => Some(State::Abandoned),
        v1::trial::State::Expired => Some(State::Expired),
    })
}

fn read_report(request: v1::TellRequest) -> Result<Report, Invalid> {
    Ok(Report {
        trial: request.trial,
        metrics: read_values("metrics", request.metrics)?,
        errors: read_values("errors", request.errors)?,
        parameters: read_values("parameters", request.parameters)?,
        state: read_state(request.state)?,
        note: request.note,
        labels: request.labels,
    })
}

/// The digest is of the request as this server encodes it, so a client's order of fields does not matter.
pub fn request_key(method: &str, id: &str, request: &impl Message) -> Result<Option<RequestKey>, Invalid> {
    check_text("request_id", id, limits::NAME_BYTES)?;
    Ok((!id.is_empty()).then(|| {
        let hash = Sha256::new_with_prefix(method).chain_update(request.encode_to_vec()).finalize();
        RequestKey { id: id.into(), digest: hash.iter().take(8).fold(0, |digest, byte| digest << 8 | u64::from(*byte)) }
    }))
}
