//! Copies a store as it stood at one moment, while servers go on using it.

use futures_util::TryStreamExt;
use sqlx::{AnyConnection, AssertSqlSafe, Column, Connection, Executor, Row, any::AnyRow};

use super::{Location, OpenError, Store, Transaction, open::inspect, postgres, sqlite};

#[derive(Debug, thiserror::Error)]
pub enum CopyError {
    #[error("cannot open the store {0}: {1}")]
    Open(String, OpenError),
    #[error("{0} is empty, so there is nothing to copy")]
    NoStore(String),
    #[error("{0} has been used already; copy to a new file or an empty database")]
    Occupied(String),
    #[error("the copy failed, and its target holds no study: {0}")]
    Failed(#[from] sqlx::Error),
}

/// The heartbeat stays behind, so the copy's leases get the grace that follows downtime.
const TABLES: [(&str, &str); 4] = [
    ("studies", "*"),
    ("events", "study, position, CAST(body AS blob) AS body"),
    ("deleted_studies", "*"),
    ("leases", "*"),
];
const ROWS_PER_INSERT: usize = 100;
const BYTES_PER_INSERT: usize = 4 << 20;

/// Copies all or nothing, and returns the number of studies. The source is only read, so it may be in an older format:
/// columns that it lacks take their defaults.
pub async fn copy(from: &Location, to: &Location) -> Result<i64, CopyError> {
    let (mut source, tables) = snapshot(from).await.map_err(|cause| CopyError::Open(from.to_string(), cause))?;
    let outcome = async {
        if !tables.iter().any(|name| name == "studies") {
            return Err(CopyError::NoStore(from.to_string()));
        }
        let target = Store::open(to, 4).await.map_err(|cause| CopyError::Open(to.to_string(), cause))?;
        let copied = target.fill(&mut source, &tables).await;
        target.close().await;
        copied?.ok_or_else(|| CopyError::Occupied(to.to_string()))
    };
    let outcome = outcome.await;
    // This only lets SQLite tidy up. The copy stands or has failed either way.
    let _ = source.close().await;
    outcome
}

async fn snapshot(location: &Location) -> Result<(AnyConnection, Vec<String>), OpenError> {
    let (url, dialect) = match location {
        Location::Sqlite(path) => (sqlite::url(path)?, &sqlite::DIALECT),
        Location::Postgres(url) => (url.to_string(), &postgres::DIALECT),
    };
    let (mut connection, tables) = inspect(&url, dialect).await?;
    connection.execute(dialect.begin_snapshot).await?;
    Ok((connection, tables))
}

impl Store {
    /// `None` if this store has been used.
    async fn fill(&self, source: &mut AnyConnection, tables: &[String]) -> sqlx::Result<Option<i64>> {
        let mut target = self.begin().await?;
        let names = "SELECT name FROM studies UNION ALL SELECT name FROM deleted_studies LIMIT 1";
        if target.fetch_optional(names).await?.is_some() {
            return Ok(None);
        }
        for (table, columns) in TABLES.into_iter().filter(|(table, _)| tables.iter().any(|name| name == table)) {
            let mut rows = sqlx::query(AssertSqlSafe(format!("SELECT {columns} FROM {table}"))).fetch(&mut *source);
            let (mut batch, mut bytes) = (Vec::new(), 0);
            while let Some(row) = rows.try_next().await? {
                bytes += row.try_get("body").map_or(0, <[u8]>::len);
                batch.push(row);
                if batch.len() == ROWS_PER_INSERT || bytes > BYTES_PER_INSERT {
                    insert(&mut target, table, &batch).await?;
                    (batch, bytes) = (Vec::new(), 0);
                }
            }
            insert(&mut target, table, &batch).await?;
        }
        if self.is_shared() {
            target.execute(postgres::AFTER_COPY).await?;
        }
        let studies = sqlx::query_scalar("SELECT count(*) FROM studies").fetch_one(&mut *target).await?;
        target.commit().await.map(|()| Some(studies))
    }
}

async fn insert(target: &mut Transaction, table: &str, rows: &[AnyRow]) -> sqlx::Result<()> {
    let Some(columns) = rows.first().map(Row::columns) else { return Ok(()) };
    let names: Vec<String> =
        columns.iter().map(|column| format!("\"{}\"", column.name().replace('"', "\"\""))).collect();
    let places: Vec<String> = (1..=rows.len() * names.len()).map(|place| format!("${place}")).collect();
    let tuples: Vec<String> = places.chunks(names.len()).map(|places| format!("({})", places.join(", "))).collect();
    let statement = format!("INSERT INTO {table} ({}) VALUES {}", names.join(", "), tuples.join(", "));
    let mut query = sqlx::query(AssertSqlSafe(statement));
    for row in rows {
        for (index, column) in columns.iter().enumerate() {
            query = match column.name() {
                "name" => query.bind(row.try_get::<String, _>(index)?),
                "body" => query.bind(row.try_get::<Vec<u8>, _>(index)?),
                _ => query.bind(row.try_get::<i64, _>(index)?),
            };
        }
    }
    query.execute(&mut **target).await.map(drop)
}
