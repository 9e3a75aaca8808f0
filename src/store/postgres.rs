//! What is particular to PostgreSQL: replicas share it, and it puts their work in order.

use std::{collections::HashMap, convert::Infallible, time::Duration};

use sqlx::{AnyPool, Connection, Executor};
use url::Url;

use super::{
    Error, Kind, Mark, OpenError, Store, Transaction, has_code,
    open::{Dialect, migrate, pool},
    patiently,
};

pub const DISK_FULL: &str = "53100";
const LOCK_TIMEOUT: &str = "55P03";

pub static DIALECT: Dialect = Dialect {
    migrations: sqlx::migrate!("migrations/postgres"),
    tables: "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()",
    begin_snapshot: "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
};

/// A replica that freezes or is cut off loses its locks before the others tire of waiting for them.
const SETTINGS: &str = "
    SELECT set_config('idle_in_transaction_session_timeout', '15s', false)
        WHERE current_setting('idle_in_transaction_session_timeout')::interval NOT BETWEEN '1ms' AND '15s';
    SET lock_timeout = '20s';
    SET default_transaction_isolation = 'read committed';
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";
const SIGN_OF_LIFE: Duration = Duration::from_millis(500);
const WAIT: Duration = Duration::from_secs(5);

/// Makes new ids follow those that were copied in.
pub const AFTER_COPY: &str = "SELECT setval(pg_get_serial_sequence('studies', 'id'), max(id)) FROM studies";

/// A study's row, locked against the other replicas until this is committed or dropped.
pub struct Lock {
    pub(super) transaction: Transaction,
    pub mark: Mark,
}

/// The right to choose a study's next points. Replicas that chose at once would choose the same, and the slower
/// would start again, perhaps for ever. Nothing else rests on it, so an Ask that cannot have it goes without.
pub struct Turn(Option<Transaction>);

pub async fn open(url: &Url, connections: u32) -> Result<Store, OpenError> {
    migrate(url.as_str(), &DIALECT).await?;
    // A turn's holder needs a writer, and a writer needs a reader, so one pool for all could deadlock.
    let checked = |size| {
        let options = pool(size, WAIT, SETTINGS).before_acquire(|connection, kept| {
            // The database may have restarted since.
            Box::pin(async move {
                if kept.idle_for.as_secs() > 0 { connection.ping().await } else { Ok(()) }.map(|()| true)
            })
        });
        options.connect_lazy(url.as_str())
    };
    let (writers, readers) = (checked(connections / 4)?, checked(connections / 4)?);
    Ok(Store { writers, readers, kind: Kind::Postgres { turns: checked(connections / 2)? } })
}

impl Store {
    /// For a shared store. `None` if there is no such study.
    pub async fn lock(&self, name: &str) -> Result<Option<Lock>, Error> {
        let lock = async {
            let mut transaction = self.begin().await?;
            let query = sqlx::query_as("SELECT id, head, seal FROM studies WHERE name = $1 FOR UPDATE").bind(name);
            Ok(query.fetch_optional(&mut *transaction).await?.map(|mark| Lock { transaction, mark }))
        };
        Ok(patiently(lock).await?)
    }

    /// For a shared store. Leaves out the studies that do not exist.
    pub async fn marks(&self, names: &[String]) -> Result<HashMap<String, Mark>, Error> {
        let query = "SELECT name, id, head, seal FROM studies WHERE name = ANY (string_to_array($1, ','))";
        let rows = patiently(sqlx::query_as(query).bind(names.join(",")).fetch_all(&self.readers)).await?;
        Ok(rows.into_iter().map(|(name, id, head, seal)| (name, Mark { id, head, seal })).collect())
    }

    /// Replicas get their turns in the order in which they asked.
    pub async fn turn(&self, name: &str) -> Turn {
        let Kind::Postgres { turns } = &self.kind else { return Turn(None) };
        loop {
            match patiently(queue_for_turn(turns, name)).await {
                Err(error) if has_code(&error, &[LOCK_TIMEOUT]) => {}
                outcome => return Turn(outcome.ok()),
            }
        }
    }
}

async fn queue_for_turn(turns: &AnyPool, name: &str) -> sqlx::Result<Transaction> {
    let mut transaction = turns.begin().await?;
    // The first key keeps stores in different schemas apart. Names that share the second merely share their turns.
    let query = sqlx::query("SELECT 1 FROM pg_advisory_xact_lock('studies'::regclass::oid::int, $1)");
    query.bind(crc32fast::hash(name.as_bytes()).cast_signed()).execute(&mut *transaction).await?;
    Ok(transaction)
}

impl Turn {
    /// Keeps the turn for as long as the work takes.
    pub async fn during<T>(self, work: impl Future<Output = T>) -> T {
        tokio::select! {
            outcome = work => outcome,
            never = self.keep() => match never {},
        }
    }

    async fn keep(self) -> Infallible {
        if let Some(mut transaction) = self.0 {
            loop {
                tokio::time::sleep(SIGN_OF_LIFE).await;
                if transaction.execute("SELECT 1").await.is_err() {
                    break;
                }
            }
        }
        std::future::pending().await
    }
}
