//! The Asks that wait for one study, and which of them can share a computation.

use std::{collections::VecDeque, mem::take};

use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::Error;
use crate::{
    limits,
    study::{Answer, Ask},
};

#[derive(Default)]
pub struct AskQueue {
    waiting: Mutex<VecDeque<Waiting>>,
    /// Held while a group is answered, since the next group must know its points.
    pub answering: tokio::sync::Mutex<()>,
}

pub struct Waiting {
    pub ask: Ask,
    reply: oneshot::Sender<Result<Answer, Error>>,
}

impl Ask {
    fn merges_with(&self, other: &Self) -> bool {
        self.order.merges_with(&other.order) && !self.is_preview && !other.is_preview
    }
}

impl AskQueue {
    pub fn join(&self, ask: Ask) -> oneshot::Receiver<Result<Answer, Error>> {
        let (reply, answer) = oneshot::channel();
        self.waiting.lock().push_back(Waiting { ask, reply });
        answer
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.lock().is_empty()
    }

    /// The first Ask, and those that can share its computation. A repeat waits for its original.
    pub fn next_group(&self) -> Vec<Waiting> {
        let mut waiting = self.waiting.lock();
        let (mut group, mut trials) = (Vec::<Waiting>::new(), 0);
        for next in take(&mut *waiting).into_iter().filter(Waiting::is_wanted) {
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
    /// Whether the caller has neither cancelled nor run out of time.
    pub fn is_wanted(&self) -> bool {
        !self.reply.is_closed()
    }

    pub fn answer(self, answer: Result<Answer, Error>) {
        // The caller may have gone. Its request id still fetches the trials.
        let _ = self.reply.send(answer);
    }
}
