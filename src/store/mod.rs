//! The event log, on SQLite or PostgreSQL. Each change is one transaction, and is on disk when its method returns.
//!
//! All SQL serves both databases, except that in `sqlite.rs` and `postgres.rs`.

mod codec;
mod copy;
mod edit;
mod leases;
mod location;
mod open;
mod postgres;
mod replay;
mod sqlite;
mod summaries;

use std::{fs::File, time::Duration};

use sqlx::{Any, AnyPool};

pub use self::{
    copy::{CopyError, copy},
    edit::Edit,
    leases::Pulse,
    location::{BadLocation, Location},
    open::OpenError,
    postgres::{Lock, Turn},
    replay::Mark,
};

pub struct Store {
    writers: AnyPool,
    readers: AnyPool,
    kind: Kind,
}

enum Kind {
    Sqlite { _lock: File },
    Postgres { turns: AnyPool },
}

type Transaction = sqlx::Transaction<'static, Any>;

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    #[error("the store failed ({0}); repeat the call with the same request_id once it works again")]
    Failed(String),
    #[error("the store's disk is full; make room on it, then repeat the call with the same request_id")]
    Full,
    #[error("study {study:?} is damaged in the store, at event {position}: {cause}; restore a backup, or delete it")]
    Damaged { study: String, position: i64, cause: String },
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        if has_code(&error, &[sqlite::FULL, postgres::DISK_FULL]) {
            Self::Full
        } else {
            Self::Failed(error.to_string())
        }
    }
}

impl Store {
    /// Whether other servers may change it too.
    pub fn is_shared(&self) -> bool {
        matches!(self.kind, Kind::Postgres { .. })
    }

    /// Leaves all of a SQLite store in its one file, so that a plain copy of that is whole.
    pub async fn close(&self) {
        if let Kind::Postgres { turns } = &self.kind {
            turns.close().await;
        }
        self.readers.close().await;
        self.writers.close().await;
    }

    async fn begin(&self) -> sqlx::Result<Transaction> {
        self.writers.begin_with(if self.is_shared() { "BEGIN" } else { "BEGIN IMMEDIATE" }).await
    }
}

/// A database whose network has gone sends no error, so waiting for it must end by itself.
async fn patiently<T>(work: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    const PATIENCE: Duration = Duration::from_secs(60);
    tokio::time::timeout(PATIENCE, work).await.map_err(std::io::Error::from)?
}

fn has_code(error: &sqlx::Error, codes: &[&str]) -> bool {
    error.as_database_error().and_then(|error| error.code()).is_some_and(|code| codes.contains(&&*code))
}
