//! What is particular to SQLite: one file, one server, one writer.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use url::Url;

use super::{
    Kind, OpenError, Store,
    open::{Dialect, migrate, pool},
};

pub const FULL: &str = "13";
pub const CORRUPT: &str = "11";

pub static DIALECT: Dialect = Dialect {
    migrations: sqlx::migrate!("migrations/sqlite"),
    tables: "SELECT name FROM sqlite_schema WHERE type = 'table'",
    begin_snapshot: "BEGIN",
};

/// FULL makes each commit wait for the disk, so that it survives a power cut too.
const SETTINGS: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL";
const READERS: u32 = 4;
const WAIT: Duration = Duration::from_secs(30);

pub async fn open(path: &Path) -> Result<Store, OpenError> {
    let path = create(path)?;
    let (lock, url) = (lock(&path)?, url(&path)?);
    migrate(&url, &DIALECT).await?;
    // Connections are kept for good: when the last one closes, so do files that a full disk could not make again.
    let kept = |size| pool(size, WAIT, SETTINGS).idle_timeout(None).max_lifetime(None);
    // SQLite has one writer at a time, and waiting for a pool of one is fairer than its own retries.
    let (writers, readers) = (kept(1).connect(&url).await?, kept(READERS).connect(&url).await?);
    Ok(Store { writers, readers, kind: Kind::Sqlite { _lock: lock } })
}

/// The URL of a file that exists.
pub fn url(path: &Path) -> io::Result<String> {
    let file = Url::from_file_path(path.canonicalize()?).map_err(|()| io::ErrorKind::InvalidFilename)?;
    Ok(format!("sqlite:{}", file.path()))
}

/// The file's one true path, whatever links lead to it.
fn create(path: &Path) -> io::Result<PathBuf> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(path)?;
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
