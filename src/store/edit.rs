//! Creates, extends and deletes logs, and keeps their summary rows and leases in step.

use sqlx::{Any, any::AnyArguments, query::Query};

use super::{Error, Lock, Mark, Store, Transaction, codec, leases, patiently};
use crate::study::{Counts, Creation, Event, Study, TrialId};

macro_rules! summary {
    () => {
        "UPDATE studies SET head = $2, seal = $3, revised = CASE revision WHEN $4 THEN revised ELSE $2 END, revision = $4,
             next_trial = $5, pending = $6, completed = $7, infeasible = $8, abandoned = $9, expired = $10, candidates = $11
         WHERE id = $1"
    };
}

/// All that one call does to a study.
pub struct Edit<'a> {
    pub before: &'a Study,
    pub events: &'a [Event],
    pub after: &'a Study,
    /// The trials concerned. The lease of a pending one starts again, and that of any other ends.
    pub trials: &'a [TrialId],
}

impl Store {
    /// Sets `first_trial`, since ids go on where a deleted study of this name left off. `None` if another replica
    /// has just created the study.
    pub async fn create(&self, creation: &mut Creation) -> Result<Option<Mark>, Error> {
        let create = async {
            let (mut transaction, name) = (self.begin().await?, creation.spec.name.clone());
            let insert =
                "INSERT INTO studies (name, head, next_trial) VALUES ($1, 0, 1) ON CONFLICT DO NOTHING RETURNING id";
            let Some(id) = sqlx::query_scalar(insert).bind(&name).fetch_optional(&mut *transaction).await? else {
                return Ok(None);
            };
            let first = sqlx::query_scalar("SELECT next_trial FROM deleted_studies WHERE name = $1").bind(&name);
            let first: i64 = first.fetch_optional(&mut *transaction).await?.unwrap_or(1);
            creation.first_trial = first as TrialId;
            let mark = insert_event(&mut transaction, id, 0, codec::encode(creation)).await?;
            let update = sqlx::query("UPDATE studies SET next_trial = $2, seal = $3 WHERE id = $1");
            update.bind(id).bind(first).bind(mark.seal).execute(&mut *transaction).await?;
            transaction.commit().await.map(|()| Some(mark))
        };
        Ok(patiently(create).await?)
    }

    /// Extends the log that ends at `mark`. A shared store needs the study's lock.
    pub async fn append(&self, lock: Option<Lock>, mut mark: Mark, edit: Edit<'_>) -> Result<Mark, Error> {
        let leases = leases::statements(mark.id, &edit);
        if edit.events.is_empty() && leases.is_empty() {
            return Ok(mark);
        }
        if let ([event], true) = (edit.events, leases.is_empty() && !self.is_shared()) {
            return Ok(patiently(self.append_at_once(mark, event, edit.after)).await?);
        }
        let append = async {
            let mut transaction = match lock {
                Some(lock) => lock.transaction,
                None => self.begin().await?,
            };
            for event in edit.events {
                mark = insert_event(&mut transaction, mark.id, mark.head + 1, codec::encode(event)).await?;
            }
            if !edit.events.is_empty() {
                with_summary(summary!(), mark, edit.after).execute(&mut *transaction).await?;
            }
            for statement in leases {
                sqlx::raw_sql(statement).execute(&mut *transaction).await?;
            }
            transaction.commit().await.map(|()| mark)
        };
        Ok(patiently(append).await?)
    }

    /// The usual change to SQLite, as one message to its thread. A message for each statement takes longer than the disk.
    async fn append_at_once(&self, mark: Mark, event: &Event, after: &Study) -> sqlx::Result<Mark> {
        const STATEMENTS: &str = concat!(
            "BEGIN IMMEDIATE; INSERT INTO events (study, position, body) VALUES ($1, $2, $12); ",
            summary!(),
            "; COMMIT"
        );
        let (body, mut connection) = (codec::encode(event), self.writers.acquire().await?);
        let mark = Mark { head: mark.head + 1, seal: codec::seal(&body), ..mark };
        let outcome = with_summary(STATEMENTS, mark, after).bind(body).execute(&mut *connection).await;
        if outcome.is_err() {
            // sqlx stops at the statement that failed. This fails too if SQLite has rolled back by itself.
            let _ = sqlx::raw_sql("ROLLBACK").execute(&mut *connection).await;
        }
        outcome.map(|_| mark)
    }

    /// Says whether there was such a study.
    pub async fn delete(&self, name: &str) -> Result<bool, Error> {
        let delete = async {
            let mut transaction = self.begin().await?;
            let delete = sqlx::query_as("DELETE FROM studies WHERE name = $1 RETURNING id, next_trial").bind(name);
            let Some((id, next_trial)): Option<(i64, i64)> = delete.fetch_optional(&mut *transaction).await? else {
                return Ok(false);
            };
            let remember =
                "INSERT INTO deleted_studies VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET next_trial = $2";
            sqlx::query(remember).bind(name).bind(next_trial).execute(&mut *transaction).await?;
            for statement in ["DELETE FROM events WHERE study = $1", "DELETE FROM leases WHERE study = $1"] {
                sqlx::query(statement).bind(id).execute(&mut *transaction).await?;
            }
            transaction.commit().await.map(|()| true)
        };
        Ok(patiently(delete).await?)
    }
}

/// Returns the log's new end. A position that is taken fails the transaction, so no one can build on a stale study.
pub(super) async fn insert_event(
    transaction: &mut Transaction,
    id: i64,
    head: i64,
    body: Vec<u8>,
) -> sqlx::Result<Mark> {
    let mark = Mark { id, head, seal: codec::seal(&body) };
    let insert = sqlx::query("INSERT INTO events (study, position, body) VALUES ($1, $2, $3)");
    insert.bind(id).bind(head).bind(body).execute(&mut **transaction).await.map(|_| mark)
}

/// Binds $1 to $11 as `summary!` takes them.
fn with_summary(statements: &'static str, mark: Mark, study: &Study) -> Query<'static, Any, AnyArguments> {
    let Counts { pending, completed, infeasible, abandoned, expired, candidates } = study.counts();
    let numbers = [study.revision, study.next_trial(), pending, completed, infeasible, abandoned, expired, candidates];
    let query = sqlx::query(statements).bind(mark.id).bind(mark.head).bind(mark.seal);
    numbers.into_iter().fold(query, |query, number| query.bind(i64::from(number)))
}
