//! Adds `expires_at` to the trials of a reply, since leases are not in the study's log.

use crate::{
    api::{page, timestamp, v1},
    service::{Error, Service},
    study::Study,
};

pub async fn show_leases(service: &Service, study: &Study, trials: &mut [v1::Trial]) -> Result<(), Error> {
    let is_pending = |trial: &v1::Trial| trial.state() == v1::trial::State::Pending;
    let pending: Vec<u32> = trials.iter().filter(|trial| is_pending(trial)).map(|trial| trial.id).collect();
    let expiries = service.expiries(study, pending.into_iter()).await?;
    for trial in trials.iter_mut().filter(|trial| is_pending(trial)) {
        trial.expires_at = expiries.get(&trial.id).copied().map(timestamp);
    }
    Ok(())
}

/// The times take room, so a full page is cut again.
pub async fn show_leases_of_page(
    service: &Service,
    study: &Study,
    mut reply: v1::ListTrialsResponse,
) -> Result<v1::ListTrialsResponse, Error> {
    show_leases(service, study, &mut reply.trials).await?;
    let (trials, left) = page(reply.trials.into_iter(), usize::MAX, 0);
    Ok(v1::ListTrialsResponse {
        trials,
        next_page_token: left.map_or(reply.next_page_token, |next| next.id.to_string()),
    })
}
