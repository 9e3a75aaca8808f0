//! The event log. Each change is one transaction, and is on disk when its method returns.

mod codec;
mod sqlite;

use std::fs::File;

use futures_util::TryStreamExt;
use sqlx::{Sqlite, SqlitePool, Transaction};

pub use self::sqlite::OpenError;
use crate::{
    limits,
    study::{Counts, Creation, Event, Spec, Study, Summary, TrialId},
};

pub struct Store {
    /// SQLite has one writer at a time, and waiting for this pool is fairer than its own retries.
    writer: SqlitePool,
    readers: SqlitePool,
    _lock: File,
}

/// Unlike a study's name, its id is never used again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct StudyId(i64);

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    #[error("the store failed ({0}); repeat the call with the same request_id once it works again")]
    Failed(String),
    #[error("study {study:?} is damaged in the store, at event {position}: {cause}; restore a backup, or delete it")]
    Damaged { study: String, position: u64, cause: String },
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

impl Store {
    /// The id for the first trial of a new study with this name.
    pub async fn first_trial(&self, name: &str) -> Result<TrialId, Error> {
        let query = sqlx::query_scalar("SELECT next_trial FROM deleted_studies WHERE name = $1").bind(name);
        Ok(query.fetch_optional(&self.readers).await?.unwrap_or(1))
    }

    pub async fn create(&self, creation: &Creation) -> Result<StudyId, Error> {
        let mut transaction = self.begin().await?;
        let insert = sqlx::query_scalar("INSERT INTO studies (name, head, next_trial) VALUES ($1, 0, $2) RETURNING id");
        let id =
            StudyId(insert.bind(&creation.spec.name).bind(creation.first_trial).fetch_one(&mut *transaction).await?);
        insert_event(&mut transaction, id, 0, codec::encode(creation)).await?;
        transaction.commit().await?;
        Ok(id)
    }

    /// Logs the events that led to `study`.
    pub async fn append(&self, id: StudyId, events: &[Event], study: &Study) -> Result<(), Error> {
        let bodies: Vec<Vec<u8>> = events.iter().map(codec::encode).collect();
        let (head, counts) = (study.events() as i64, study.counts());
        let mut transaction = self.begin().await?;
        for (body, position) in bodies.into_iter().zip(head + 1 - events.len() as i64..) {
            insert_event(&mut transaction, id, position, body).await?;
        }
        sqlx::query(
            "UPDATE studies SET head = $2, next_trial = $3, pending = $4, completed = $5, infeasible = $6, abandoned = $7
             WHERE id = $1",
        )
        .bind(id.0)
        .bind(head)
        .bind(study.next_trial())
        .bind(counts.pending)
        .bind(counts.completed)
        .bind(counts.infeasible)
        .bind(counts.abandoned)
        .execute(&mut *transaction)
        .await?;
        Ok(transaction.commit().await?)
    }

    /// Says whether there was such a study.
    pub async fn delete(&self, name: &str) -> Result<bool, Error> {
        let mut transaction = self.begin().await?;
        let mut rows = 0;
        for statement in [
            "INSERT INTO deleted_studies SELECT name, next_trial FROM studies WHERE name = $1
             ON CONFLICT (name) DO UPDATE SET next_trial = excluded.next_trial",
            "DELETE FROM events WHERE study = (SELECT id FROM studies WHERE name = $1)",
            "DELETE FROM studies WHERE name = $1",
        ] {
            rows += sqlx::query(statement).bind(name).execute(&mut *transaction).await?.rows_affected();
        }
        transaction.commit().await?;
        Ok(rows > 0)
    }

    /// The study's whole log. No change to it may run meanwhile.
    pub async fn read(&self, name: &str) -> Result<Option<Log>, Error> {
        let find = sqlx::query_as("SELECT id, head FROM studies WHERE name = $1").bind(name);
        let Some((id, head)) = find.fetch_optional(&self.readers).await? else { return Ok(None) };
        let events = sqlx::query_scalar("SELECT body FROM events WHERE study = $1 ORDER BY position").bind(id);
        Ok(Some(Log { id: StudyId(id), name: name.into(), head, bodies: events.fetch_all(&self.readers).await? }))
    }

    /// Up to `count` studies whose names come after the given one, in order, and whether there are more.
    pub async fn list(&self, after: &str, count: usize) -> Result<(Vec<Summary>, bool), Error> {
        let query = "SELECT name, body, pending, completed, infeasible, abandoned
                     FROM studies LEFT JOIN events ON study = id AND position = 0 WHERE name > $1 ORDER BY name LIMIT $2";
        let mut rows = sqlx::query_as(query).bind(after).bind(count as i64 + 1).fetch(&self.readers);
        let (mut summaries, mut bytes) = (Vec::new(), 0);
        while let Some((name, body, pending, completed, infeasible, abandoned)) = rows.try_next().await? {
            if summaries.len() == count || bytes > limits::REPLY_BYTES {
                return Ok((summaries, true));
            }
            let body: Vec<u8> = Option::unwrap_or_default(body);
            // A damaged study is still listed, by its name alone.
            let unreadable = |_| Creation { at: 0, spec: Spec { name, ..Spec::default() }, seed: 0, first_trial: 0 };
            let counts = Counts { pending, completed, infeasible, abandoned, ..Counts::default() };
            let Creation { at, spec, seed, .. } = codec::decode(&body).unwrap_or_else(unreadable);
            summaries.push(Summary { spec, revision: 1, seed, created_at: at, counts });
            bytes += body.len();
        }
        Ok((summaries, false))
    }

    /// Leaves everything in the one file, so that a plain copy of it is whole.
    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }

    async fn begin(&self) -> sqlx::Result<Transaction<'static, Sqlite>> {
        self.writer.begin_with("BEGIN IMMEDIATE").await
    }
}

async fn insert_event(
    transaction: &mut Transaction<'_, Sqlite>,
    id: StudyId,
    position: i64,
    body: Vec<u8>,
) -> sqlx::Result<()> {
    let insert = sqlx::query("INSERT INTO events (study, position, body) VALUES ($1, $2, $3)");
    insert.bind(id.0).bind(position).bind(body).execute(&mut **transaction).await.map(drop)
}

/// One study's log, as stored.
pub struct Log {
    pub id: StudyId,
    name: String,
    head: i64,
    bodies: Vec<Vec<u8>>,
}

impl Log {
    /// Replays the log, which takes a while for a long study.
    pub fn fold(self) -> Result<Study, Error> {
        let damaged = |position, cause: String| Error::Damaged { study: self.name.clone(), position, cause };
        let mut bodies = self.bodies.into_iter();
        let creation = codec::decode(&bodies.next().unwrap_or_default());
        let study = creation.and_then(|creation| Study::new(creation).map_err(|error| error.to_string()));
        let mut study = study.map_err(|cause| damaged(0, cause))?;
        for (body, position) in bodies.zip(1..) {
            let applied = codec::decode(&body).and_then(|event| study.apply(&event).map_err(|error| error.to_string()));
            applied.map_err(|cause| damaged(position, cause))?;
        }
        if study.events() as i64 == self.head {
            Ok(study)
        } else {
            Err(damaged(study.events(), "events are missing".into()))
        }
    }
}
