//! The way of an Ask: it queues, is computed on a snapshot with those queued beside it, is checked again
//! under the study's lock, and is committed. So a Tell never waits for a model.

use std::{collections::VecDeque, mem::take, sync::Arc};

use parking_lot::Mutex;
use tokio::sync::oneshot;
use tracing::Instrument;

use super::{Answer, Error, Service, live::Live, now};
use crate::{
    engine::{self, Proposal},
    limits::{self, check_count, check_text},
    study::{Asked, Change, Event, Micros, Order, Receipt, RequestKey, Study, Suggestion, check_lease},
};

#[derive(Debug, Clone, Default)]
pub struct Ask {
    pub count: Option<u32>,
    pub order: Order,
    pub worker: String,
    /// Overrides the study's.
    pub lease: Option<Micros>,
    /// Its answer holds a study that is never committed.
    pub is_preview: bool,
    pub request: Option<RequestKey>,
}

#[derive(Default)]
pub struct AskQueue {
    waiting: Mutex<VecDeque<Waiting>>,
    /// Held while a group is answered, since the next group must know its points.
    answering: tokio::sync::Mutex<()>,
}

struct Waiting {
    ask: Ask,
    reply: oneshot::Sender<Result<Answer, Error>>,
}

impl Service {
    pub async fn ask(self: &Arc<Self>, study: &str, ask: Ask) -> Result<Answer, Error> {
        check_count("count", ask.count.unwrap_or(0) as usize, limits::TRIALS_PER_ASK)?;
        check_text("worker", &ask.worker, limits::NAME_BYTES)?;
        check_lease(ask.lease)?;
        let (service, live) = (self.clone(), self.hold(study)?);
        let (reply, answer) = oneshot::channel();
        live.asks.waiting.lock().push_back(Waiting { ask, reply });
        // Every Ask brings a task, and every task answers the first Ask in the queue, so none is left behind.
        let answer_next = async move {
            let _turn = live.asks.answering.lock().await;
            let mut group = live.asks.next_group();
            while !group.is_empty() {
                if let Err(error) = service.try_to_answer(&live, &mut group).await {
                    group.drain(..).for_each(|waiting| waiting.answer(Err(error.clone())));
                }
            }
        };
        tokio::spawn(answer_next.in_current_span());
        answer.await.map_err(|error| Error::Internal(error.to_string()))?
    }

    /// Leaves the group as it is if the study changed under the computation in a way that matters.
    async fn try_to_answer(&self, live: &Live, group: &mut Vec<Waiting>) -> Result<(), Error> {
        let snapshot = live.read(&self.store).await?;
        answer_settled(group, &snapshot.study);
        if group.is_empty() {
            return Ok(());
        }
        let mut budget = snapshot.study.budget_left();
        let grant = |waiting: &Waiting| {
            let granted = waiting.ask.count_for(&snapshot.study).min(budget);
            budget -= granted;
            granted
        };
        let grants: Vec<usize> = group.iter().map(grant).collect();
        let (waiting, from, count) = (take(group), snapshot.clone(), grants.iter().sum());
        let propose = move || {
            let is_wanted = || waiting.iter().any(|waiting| !waiting.reply.is_closed());
            (from.engine.suggest(&from.study, &waiting[0].ask.order, count, &is_wanted), waiting)
        };
        let proposal;
        (proposal, *group) = self.compute.run(propose).await?;
        let proposal = proposal?;
        if group[0].ask.is_preview {
            let (mut study, warnings) = (Study::clone(&snapshot.study), proposal.warnings.clone());
            let receipt = share_out(proposal, group, &grants, &mut study)?.1.remove(0);
            group.remove(0).answer(Ok(Answer { study: Arc::new(study), receipt, warnings }));
            return Ok(());
        }

        let writer = live.write(&self.store).await;
        let latest = writer.read().await?;
        let is_id_used = |waiting: &Waiting| !matches!(latest.study.receipt(waiting.ask.request.as_ref()), Ok(None));
        if latest.id != snapshot.id || !proposal.holds(&snapshot.study, &latest.study) || group.iter().any(is_id_used) {
            return Ok(());
        }
        let (mut study, warnings) = (Study::clone(&latest.study), proposal.warnings.clone());
        let (events, receipts) = share_out(proposal, group, &grants, &mut study)?;
        let study = writer.commit(latest, &events, study).await?.study;
        for (waiting, receipt) in group.drain(..).zip(receipts) {
            waiting.answer(Ok(Answer { study: study.clone(), receipt, warnings: warnings.clone() }));
        }
        Ok(())
    }
}

/// Answers the Asks that need no new points: repeats, and those that the study refuses.
fn answer_settled(group: &mut Vec<Waiting>, study: &Arc<Study>) {
    for waiting in take(group).into_iter().filter(|waiting| !waiting.reply.is_closed()) {
        match waiting.ask.earlier_receipt(study) {
            Ok(None) => group.push(waiting),
            Ok(Some(receipt)) => waiting.answer(Ok(Answer { study: study.clone(), receipt, warnings: Vec::new() })),
            Err(error) => waiting.answer(Err(error)),
        }
    }
}

/// Applies one event for each Ask that gets trials. A caller who has given up gets none.
fn share_out(
    proposal: Proposal,
    group: &[Waiting],
    grants: &[usize],
    study: &mut Study,
) -> Result<(Vec<Event>, Vec<Receipt>), Error> {
    let (mut suggestions, mut fits) = (proposal.suggestions.into_iter(), proposal.fits);
    let (mut events, mut receipts) = (Vec::new(), Vec::new());
    for (Waiting { ask, reply }, grant) in group.iter().zip(grants) {
        let own: Vec<Suggestion> = suggestions.by_ref().take(if reply.is_closed() { 0 } else { *grant }).collect();
        let shortfall = (own.len() < ask.count_for(study)).then(|| study.shortfall(own.len()));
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

impl Ask {
    fn count_for(&self, study: &Study) -> usize {
        self.count.map_or_else(|| engine::default_count(&study.spec), |count| count as usize)
    }

    fn earlier_receipt(&self, study: &Study) -> Result<Option<Receipt>, Error> {
        let receipt = study.receipt(self.request.as_ref())?;
        if receipt.is_none() {
            study.spec.check_reply_size(self.count_for(study), &self.worker)?;
        }
        Ok(receipt)
    }

    fn merges_with(&self, other: &Self) -> bool {
        self.order.merges_with(&other.order) && !self.is_preview && !other.is_preview
    }
}

impl AskQueue {
    /// The first Ask, and those that can share its computation. A repeat waits for its original.
    fn next_group(&self) -> Vec<Waiting> {
        let mut waiting = self.waiting.lock();
        let (mut group, mut trials) = (Vec::<Waiting>::new(), 0);
        for next in take(&mut *waiting) {
            let count = next.ask.count.unwrap_or(1).max(1) as usize;
            let id = next.ask.request.as_ref().map(|request| &request.id);
            let is_repeat =
                |earlier: &Waiting| earlier.ask.request.as_ref().is_some_and(|request| Some(&request.id) == id);
            let fits = |first: &Waiting| first.ask.merges_with(&next.ask) && trials + count <= limits::TRIALS_PER_ASK;
            if group.first().is_none_or(fits) && !group.iter().any(is_repeat) {
                trials += count;
                group.push(next);
            } else {
                waiting.push_back(next);
            }
        }
        group
    }
}

impl Waiting {
    fn answer(self, answer: Result<Answer, Error>) {
        // The caller may have gone. Its request id still fetches the trials.
        let _ = self.reply.send(answer);
    }
}
