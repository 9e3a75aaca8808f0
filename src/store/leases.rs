//! Leases. They live in a table that is changed in place, so that renewals do not lengthen the log.
//!
//! A lease runs out by the heartbeat, not by the clock: only once a server that could have renewed it has been seen
//! after its end. A gap in the heartbeat is downtime, and starts the leases again.

use std::{collections::BTreeMap, ops::RangeInclusive};

use sqlx::AssertSqlSafe;

use super::{Edit, Error, Store, codec, edit::insert_event, patiently};
use crate::study::{Change, Event, Micros, State, Study, Timestamp, TrialId};

const BEAT: Micros = 1_000_000;

/// The state of the leases at one moment.
#[derive(Debug, Clone, Copy)]
pub struct Pulse {
    now: Timestamp,
    seen_at: Timestamp,
    first_expiry: Option<Timestamp>,
}

impl Pulse {
    pub fn has_overdue(self) -> bool {
        self.first_expiry.is_some_and(|expiry| expiry <= self.now)
    }
}

impl Store {
    pub async fn pulse(&self) -> Result<Pulse, Error> {
        let query = sqlx::query_as("SELECT now, seen_at, (SELECT min(expires_at) FROM leases) FROM clock, heartbeat");
        let (now, seen_at, first_expiry) = patiently(query.fetch_one(&self.readers)).await?;
        Ok(Pulse { now, seen_at, first_expiry })
    }

    /// Records that a server runs, if a lease needs that and no other replica has just done so. Says whether it did.
    /// `is_back` is for a server that has just started, or whose last attempt failed.
    pub async fn beat(&self, pulse: Pulse, is_back: bool) -> Result<bool, Error> {
        // The silence that means downtime, and the age up to which a lease needs no grace. The heart also rests while
        // there are no leases, which is no reason to extend the next one.
        let (downtime, fresh) = match (is_back, self.is_shared()) {
            (true, false) => (0, 0),
            (true, true) => (BEAT + BEAT / 2, 0),
            (false, _) => (3 * BEAT, 3 * BEAT),
        };
        let silence = (pulse.now - pulse.seen_at).abs();
        if pulse.first_expiry.is_none() || (silence < BEAT.min(downtime) && !pulse.has_overdue()) {
            return Ok(false);
        }
        let beat = async {
            let mut transaction = self.begin().await?;
            let beat = sqlx::query("UPDATE heartbeat SET seen_at = $1 WHERE seen_at = $2").bind(pulse.now);
            let is_first = beat.bind(pulse.seen_at).execute(&mut *transaction).await?.rows_affected() > 0;
            if is_first && silence >= downtime {
                let grace = sqlx::query("UPDATE leases SET expires_at = $1 + length WHERE expires_at - length < $2");
                grace.bind(pulse.now).bind(pulse.now - fresh).execute(&mut *transaction).await?;
            }
            transaction.commit().await.map(|()| is_first)
        };
        Ok(patiently(beat).await?)
    }

    /// The studies that have a lease to expire.
    pub async fn overdue(&self) -> Result<Vec<String>, Error> {
        let query = "SELECT name FROM studies
                     WHERE id IN (SELECT study FROM leases WHERE expires_at <= (SELECT seen_at FROM heartbeat))";
        Ok(patiently(sqlx::query_scalar(query).fetch_all(&self.readers)).await?)
    }

    /// Logs the end of the study's overdue leases, without loading it. Returns how many there were.
    pub async fn expire(&self, name: &str, at: Timestamp) -> Result<usize, Error> {
        let expire = async {
            let mut transaction = self.begin().await?;
            let advance = sqlx::query_as("UPDATE studies SET head = head + 1 WHERE name = $1 RETURNING id, head");
            let Some((id, head)) = advance.bind(name).fetch_optional(&mut *transaction).await? else { return Ok(0) };
            let end =
                "DELETE FROM leases WHERE study = $1 AND expires_at <= (SELECT seen_at FROM heartbeat) RETURNING trial";
            let mut ended: Vec<i64> = sqlx::query_scalar(end).bind(id).fetch_all(&mut *transaction).await?;
            if ended.is_empty() {
                return Ok(0);
            }
            ended.sort_unstable();
            let change = Change::Expired(ended.iter().map(|trial| *trial as TrialId).collect());
            let mark =
                insert_event(&mut transaction, id, head, codec::encode(&Event { at, request: None, change })).await?;
            let count = "UPDATE studies SET seal = $2, pending = pending - $3, expired = expired + $3 WHERE id = $1";
            sqlx::query(count).bind(id).bind(mark.seal).bind(ended.len() as i64).execute(&mut *transaction).await?;
            transaction.commit().await.map(|()| ended.len())
        };
        Ok(patiently(expire).await?)
    }

    pub async fn expiries(
        &self,
        name: &str,
        trials: RangeInclusive<TrialId>,
    ) -> Result<BTreeMap<TrialId, Timestamp>, Error> {
        let query = "SELECT trial, expires_at FROM leases
                     WHERE study = (SELECT id FROM studies WHERE name = $1) AND trial BETWEEN $2 AND $3";
        let query = sqlx::query_as(query).bind(name).bind(i64::from(*trials.start())).bind(i64::from(*trials.end()));
        let rows: Vec<(i64, Timestamp)> = patiently(query.fetch_all(&self.readers)).await?;
        Ok(rows.into_iter().map(|(trial, expires_at)| (trial as TrialId, expires_at)).collect())
    }
}

/// What an edit does to the leases. The databases share no way to bind a list, so its integers are written out.
pub(super) fn statements(id: i64, edit: &Edit) -> Vec<AssertSqlSafe<String>> {
    let leased = |study: &Study| -> BTreeMap<TrialId, Micros> {
        let trials = edit.trials.iter().filter_map(|trial| study.trial(*trial).ok());
        trials
            .filter(|trial| trial.state == State::Pending)
            .filter_map(|trial| Some((trial.id, trial.lease?)))
            .collect()
    };
    let (before, after) = (leased(edit.before), leased(edit.after));
    let started: Vec<String> = after.iter().map(|(trial, length)| format!("({trial}, {length})")).collect();
    let ended: Vec<String> = before.keys().filter(|trial| !after.contains_key(trial)).map(u32::to_string).collect();
    let mut statements = Vec::new();
    if !started.is_empty() {
        // Without a WHERE, SQLite reads the ON as part of the join.
        statements.push(format!(
            "INSERT INTO leases SELECT {id}, column1, column2, now + column2 FROM (VALUES {}) AS started, clock WHERE true
             ON CONFLICT (study, trial) DO UPDATE SET expires_at = excluded.expires_at",
            started.join(", ")
        ));
    }
    if !ended.is_empty() {
        statements.push(format!("DELETE FROM leases WHERE study = {id} AND trial IN ({})", ended.join(", ")));
    }
    statements.into_iter().map(AssertSqlSafe).collect()
}
