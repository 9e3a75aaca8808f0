//! Opens a store, and refuses any database that is not this release's to write.

use std::time::Duration;

use sqlx::{
    AnyConnection, Connection, Executor,
    any::AnyPoolOptions,
    migrate::{MigrateError, Migrator},
};

use super::{Location, Store, patiently, postgres, sqlite};

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Database(#[from] sqlx::Error),
    #[error(transparent)]
    Migration(#[from] MigrateError),
    #[error("it is in use by another asktell server; stop that one, or choose another store")]
    InUse,
    #[error("it is a database of some other program; choose another store")]
    Foreign,
    #[error("it was written by a newer release; upgrade asktell")]
    Newer,
}

/// What differs between the databases, up to the point where a store is open.
pub(super) struct Dialect {
    pub migrations: Migrator,
    /// Lists the names of the tables.
    pub tables: &'static str,
    /// Starts a transaction that sees one moment, and holds up no writer.
    pub begin_snapshot: &'static str,
}

impl Store {
    /// Creates the store if need be, and brings its format up to date. Only PostgreSQL heeds `connections`.
    pub async fn open(location: &Location, connections: u32) -> Result<Self, OpenError> {
        match location {
            Location::Sqlite(path) => sqlite::open(path).await,
            Location::Postgres(url) => postgres::open(url, connections).await,
        }
    }
}

/// A connection to a database that is empty or a store, with the names of its tables. Nothing has been written.
pub(super) async fn inspect(url: &str, dialect: &Dialect) -> Result<(AnyConnection, Vec<String>), OpenError> {
    sqlx::any::install_default_drivers();
    let mut connection = patiently(AnyConnection::connect(url)).await?;
    let tables: Vec<String> = sqlx::query_scalar(dialect.tables).fetch_all(&mut connection).await?;
    let has = |table: &str| tables.iter().any(|name| name == table);
    let format: Option<i64> = if has("_sqlx_migrations") {
        sqlx::query_scalar("SELECT max(version) FROM _sqlx_migrations").fetch_one(&mut connection).await?
    } else {
        None
    };
    let refusal = match format {
        // A first start may have been killed after making the migrations' table.
        None if tables.len() == usize::from(has("_sqlx_migrations")) => return Ok((connection, tables)),
        Some(format) if has("deleted_studies") && dialect.migrations.version_exists(format) => {
            return Ok((connection, tables));
        }
        Some(_) if has("deleted_studies") => OpenError::Newer,
        _ => OpenError::Foreign,
    };
    connection.close().await?;
    Err(refusal)
}

pub(super) async fn migrate(url: &str, dialect: &Dialect) -> Result<(), OpenError> {
    let (mut connection, _) = inspect(url, dialect).await?;
    dialect.migrations.run(&mut connection).await?;
    Ok(connection.close().await?)
}

/// Its connections run `settings` when they open.
pub(super) fn pool(size: u32, wait: Duration, settings: &'static str) -> AnyPoolOptions {
    AnyPoolOptions::new()
        .max_connections(size)
        .acquire_timeout(wait)
        .test_before_acquire(false)
        .after_connect(move |connection, _| Box::pin(async move { connection.execute(settings).await.map(drop) }))
}
