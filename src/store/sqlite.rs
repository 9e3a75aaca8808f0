//! Opens a SQLite file as a store, and refuses any file that is not this release's to write.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
};

use sqlx::{
    Connection, SqliteConnection, SqlitePool,
    migrate::MigrateError,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

use super::Store;

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Database(#[from] sqlx::Error),
    #[error(transparent)]
    Migration(MigrateError),
    #[error("it is in use by another asktell server; stop that one, or choose another --store")]
    InUse,
    #[error("it is a database of some other program; choose another --store")]
    Foreign,
    #[error("it was written by a newer release; upgrade asktell")]
    Newer,
}

const READERS: u32 = 4;

impl Store {
    /// Creates the file and its folder if need be.
    pub async fn open(path: &Path) -> Result<Self, OpenError> {
        let path = create(path)?;
        let lock = lock(&path)?;
        let options = SqliteConnectOptions::new().filename(&path);
        check_ownership(&options).await?;
        // FULL makes each commit wait for the disk, so that it survives a power cut too.
        let options = options.journal_mode(SqliteJournalMode::Wal).synchronous(SqliteSynchronous::Full);
        let writer = pool(1, &options).await?;
        sqlx::migrate!().run(&writer).await.map_err(|error| match error {
            MigrateError::VersionMissing(_) => OpenError::Newer,
            other => OpenError::Migration(other),
        })?;
        Ok(Self { readers: pool(READERS, &options).await?, writer, _lock: lock })
    }
}

/// The file's one true path, whatever links lead to it.
fn create(path: &Path) -> std::io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(&path)?;
    path.canonicalize()
}

/// Two servers would each trust their own memory. The system drops the lock however the process ends.
fn lock(path: &Path) -> Result<File, OpenError> {
    let file = File::create(path.with_added_extension("lock"))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(OpenError::InUse),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

/// Runs before anything is written. A first start may have been killed after making the migrations' table.
async fn check_ownership(options: &SqliteConnectOptions) -> Result<(), OpenError> {
    let mut connection = SqliteConnection::connect_with(options).await?;
    let query = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name != '_sqlx_migrations'";
    let tables: Vec<String> = sqlx::query_scalar(query).fetch_all(&mut connection).await?;
    connection.close().await?;
    if tables.is_empty() || tables.iter().any(|name| name == "deleted_studies") {
        Ok(())
    } else {
        Err(OpenError::Foreign)
    }
}

async fn pool(size: u32, options: &SqliteConnectOptions) -> sqlx::Result<SqlitePool> {
    SqlitePoolOptions::new().max_connections(size).test_before_acquire(false).connect_with(options.clone()).await
}
