//! The way of an Ask: it queues, is computed on a snapshot with those queued beside it, is checked again
//! under the study's lock, and is committed. So a Tell never waits for a model.

use std::{mem::take, sync::Arc};

use parking_lot::Mutex;
use tracing::Instrument;

use super::{
    Error, Lane, Service,
    ask_queue::Waiting,
    live::{Live, Snapshot},
    now,
};
use crate::{
    engine::{self, Engine, Proposal},
    invalid::Invalid,
    limits::{self, check_count, check_text},
    study::{Answer, Ask, Asked, Change, Event, Order, Receipt, Study, Suggestion, TrialId, check_lease},
};

/// [`Engine::suggest`], for which a test can put numerics that stall or panic.
pub type Suggest = fn(&Engine, &Study, &Order, usize, &dyn Fn() -> bool) -> Result<Proposal, Invalid>;

/// After these the study is locked during the computation, or a stream of corrections could starve an Ask.
const OPTIMISTIC_ATTEMPTS: usize = 3;

impl Service {
    pub async fn ask(self: &Arc<Self>, study: &str, ask: Ask) -> Result<Answer, Error> {
        check_count("count", ask.count.unwrap_or(0) as usize, limits::TRIALS_PER_ASK)?;
        check_text("worker", &ask.worker, limits::NAME_BYTES)?;
        check_lease(ask.lease)?;
        let (service, (ticket, live)) = (self.clone(), self.enter(Lane::Model, study)?);
        let answer = live.asks.join(ask);
        // Every Ask brings a task, and every task answers the first Ask in the queue, so none is left behind.
        let answer_next = async move {
            let _held = (live.asks.answering.lock().await, ticket);
            if !live.asks.is_empty() {
                service.store.turn(&live.name).await.during(service.answer_group(&live)).await;
            }
        };
        tokio::spawn(answer_next.in_current_span());
        answer.await.map_err(|error| Error::Internal(error.to_string()))?
    }

    async fn answer_group(&self, live: &Live) {
        let (mut group, mut attempts) = (live.asks.next_group(), 0);
        while !group.is_empty() {
            if let Err(error) = self.try_to_answer(live, &mut group, attempts >= OPTIMISTIC_ATTEMPTS).await {
                group.drain(..).for_each(|waiting| waiting.answer(Err(error.clone())));
            }
            attempts += 1;
        }
    }

    /// Leaves the group as it is if the study changed under the computation in a way that matters.
    async fn try_to_answer(&self, live: &Live, group: &mut Vec<Waiting>, locks_first: bool) -> Result<(), Error> {
        self.check_store()?;
        let lock = async || Ok::<_, Error>((live.writing.lock().await, live.lock(&self.store).await?));
        let early = if locks_first { Some(lock().await?) } else { None };
        let snapshot = live.read(&self.store).await?;
        answer_settled(group, &snapshot.study);
        if group.is_empty() {
            return Ok(());
        }
        let wanted: usize = group.iter().map(|waiting| count_for(&waiting.ask, &snapshot.study)).sum();
        let proposal = self.propose(snapshot.clone(), group, wanted.min(snapshot.study.budget_left())).await?;
        let warnings = proposal.warnings.clone();
        if group[0].ask.is_preview {
            let mut study = Study::clone(&snapshot.study);
            let receipt = share_out(proposal, group, &mut study)?.1.remove(0);
            group.remove(0).answer(Ok(Answer { study: Arc::new(study), receipt, warnings }));
            return Ok(());
        }

        let (_writing, (latest, lock)) = if let Some(locked) = early { locked } else { lock().await? };
        let is_id_used = |waiting: &Waiting| !matches!(latest.study.receipt(waiting.ask.request.as_ref()), Ok(None));
        if !latest.shares_history(&snapshot)
            || !proposal.holds(&snapshot.study, &latest.study)
            || group.iter().any(is_id_used)
        {
            return Ok(());
        }
        let mut study = Study::clone(&latest.study);
        let (events, receipts) = share_out(proposal, group, &mut study)?;
        let trials: Vec<TrialId> = (latest.study.next_trial()..study.next_trial()).collect();
        let study = self.commit(live, (latest, lock), &events, study, &trials).await?;
        for (waiting, receipt) in group.drain(..).zip(receipts) {
            waiting.answer(Ok(Answer { study: study.clone(), receipt, warnings: warnings.clone() }));
        }
        Ok(())
    }

    /// The computation only borrows the group, so that its callers can still be told of a panic.
    async fn propose(&self, from: Snapshot, group: &mut Vec<Waiting>, count: usize) -> Result<Proposal, Error> {
        let lent = Arc::new(Mutex::new(take(group)));
        let (borrowed, suggest) = (lent.clone(), self.suggest);
        let computed = self.compute.run(move || {
            let group = borrowed.lock();
            suggest(&from.engine, &from.study, &group[0].ask.order, count, &|| group.iter().any(Waiting::is_wanted))
        });
        let computed = computed.await;
        *group = take(&mut lent.lock());
        let (proposal, took) = computed?;
        self.metrics.count_model("Ask", took);
        if proposal.as_ref().is_ok_and(|proposal| !proposal.fits.is_empty()) {
            self.metrics.count_fit(took);
        }
        Ok(proposal?)
    }
}

/// Answers the Asks that need no new points: repeats, and those that the study refuses.
fn answer_settled(group: &mut Vec<Waiting>, study: &Arc<Study>) {
    for waiting in take(group).into_iter().filter(Waiting::is_wanted) {
        match earlier_receipt(&waiting.ask, study) {
            Ok(None) => group.push(waiting),
            Ok(Some(receipt)) => waiting.answer(Ok(Answer { study: study.clone(), receipt, warnings: Vec::new() })),
            Err(error) => waiting.answer(Err(error)),
        }
    }
}

/// Applies one event for each Ask that gets trials. A caller who has given up leaves them to the next.
fn share_out(proposal: Proposal, group: &[Waiting], study: &mut Study) -> Result<(Vec<Event>, Vec<Receipt>), Error> {
    let (mut suggestions, mut fits) = (proposal.suggestions.into_iter(), proposal.fits);
    let (mut events, mut receipts) = (Vec::new(), Vec::new());
    for waiting @ Waiting { ask, .. } in group {
        let count = count_for(ask, study);
        let own: Vec<Suggestion> = suggestions.by_ref().take(if waiting.is_wanted() { count } else { 0 }).collect();
        let shortfall = (own.len() < count).then(|| study.shortfall(own.len()));
        if own.is_empty() {
            receipts.push(Receipt::without_trials(shortfall));
            continue;
        }
        let lease = ask.lease.or(study.spec.lease);
        let asked = Asked { worker: ask.worker.clone(), suggestions: own, shortfall, fits: take(&mut fits), lease };
        let event = Event { at: now(), request: ask.request.clone(), change: Change::Asked(asked) };
        receipts.push(study.apply(&event)?);
        events.push(event);
    }
    Ok((events, receipts))
}

fn count_for(ask: &Ask, study: &Study) -> usize {
    ask.count.map_or_else(|| engine::default_count(&study.spec), |count| count as usize)
}

fn earlier_receipt(ask: &Ask, study: &Study) -> Result<Option<Receipt>, Error> {
    let receipt = study.receipt(ask.request.as_ref())?;
    if receipt.is_none() {
        study.spec.check_reply_size(count_for(ask, study), &ask.worker)?;
    }
    Ok(receipt)
}
