//! Lists, cut into pages that fit a default client.

use prost::Message;

use super::{
    replies::{summary, trial},
    requests::read_state,
    v1,
};
use crate::{
    invalid::Invalid,
    limits,
    study::{Study, Summary},
};

pub fn page_size(requested: u32) -> usize {
    if requested == 0 { 1_000 } else { requested as usize }
}

/// A token is the name of the last study shown.
pub fn list_studies(summaries: Vec<Summary>, more_stored: bool) -> v1::ListStudiesResponse {
    let (studies, left) = page(summaries.into_iter().map(summary), usize::MAX, 0);
    let last = studies.last().and_then(|study| study.spec.as_ref()).filter(|_| more_stored || left.is_some());
    v1::ListStudiesResponse { next_page_token: last.map(|spec| spec.name.clone()).unwrap_or_default(), studies }
}

/// A token is the id of the next trial to show.
pub fn list_trials(study: &Study, request: &v1::ListTrialsRequest) -> Result<v1::ListTrialsResponse, Invalid> {
    let first = match request.page_token.as_str() {
        "" => 0,
        token => {
            token.parse().map_err(|_| Invalid::new("page_token", "is not one that ListTrials gave; leave it out"))?
        }
    };
    let (state, worker) = (read_state(request.state)?, &request.worker);
    let matching = study.trials_from(first).filter(|found| {
        state.is_none_or(|state| found.state == state) && (worker.is_empty() || found.worker == *worker)
    });
    let (trials, left) = page(matching.map(|found| trial(study, found)), page_size(request.page_size), 0);
    Ok(v1::ListTrialsResponse { trials, next_page_token: left.map(|next| next.id.to_string()).unwrap_or_default() })
}

/// As many items as fit a reply of which so many bytes are taken, and the first one that did not.
pub fn page<M: Message>(items: impl Iterator<Item = M>, most: usize, taken: usize) -> (Vec<M>, Option<M>) {
    let (mut page, mut bytes) = (Vec::new(), taken);
    for item in items {
        bytes += prost::encoding::message::encoded_len(1, &item);
        if page.len() == most || (bytes > limits::REPLY_CONTENT_BYTES && !page.is_empty()) {
            return (page, Some(item));
        }
        page.push(item);
    }
    (page, None)
}
