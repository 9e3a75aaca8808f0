//! An empty store of either kind.

use std::{
    env,
    io::{Write, stderr},
    sync::Arc,
};

use sqlx::{AnyConnection, AssertSqlSafe, Connection};
use tempfile::TempDir;

use super::block_on;

#[derive(Clone)]
pub struct Store {
    /// What `--store` takes.
    pub location: String,
    folder: Option<Arc<TempDir>>,
}

/// Says that the running test is skipped. Unlike `eprintln!`, this is shown for a test that passes.
pub fn skip(reason: &str) {
    let line = format!("skipped {reason}: {}\n", std::thread::current().name().unwrap_or_default());
    stderr().write_all(line.as_bytes()).unwrap();
}

/// The URL that `.ci/postgres` gives.
pub fn postgres_url() -> Option<String> {
    env::var("ASKTELL_TEST_POSTGRES").inspect_err(|_| skip("on PostgreSQL, which needs `.ci/postgres cargo test`")).ok()
}

impl Store {
    /// SQLite, unless the whole suite is to run on PostgreSQL.
    pub fn usual() -> Self {
        match env::var("ASKTELL_TEST_STORE").as_deref() {
            Ok("postgres") => Self::postgres().expect("ASKTELL_TEST_STORE=postgres needs .ci/postgres"),
            _ => Self::sqlite(),
        }
    }

    /// One of each kind that is at hand.
    pub fn each() -> Vec<Self> {
        [Self::sqlite()].into_iter().chain(Self::postgres()).collect()
    }

    pub fn sqlite() -> Self {
        let folder = TempDir::new().unwrap();
        Self { location: folder.path().join("studies.db").to_str().unwrap().into(), folder: Some(Arc::new(folder)) }
    }

    pub fn postgres() -> Option<Self> {
        postgres_url().map(|url| Self::schema_in(&url))
    }

    pub fn schema_in(url: &str) -> Self {
        let schema = format!("test_{:x}", rand::random::<u64>());
        let store = Self { location: format!("{url}?options=-csearch_path%3D{schema}"), folder: None };
        store.execute(&format!("CREATE SCHEMA {schema}"));
        store
    }

    pub fn is_file(&self) -> bool {
        self.folder.is_some()
    }

    #[track_caller]
    pub fn execute(&self, statements: &str) {
        self.connected(async |connection| sqlx::raw_sql(AssertSqlSafe(statements)).execute(connection).await).unwrap();
    }

    #[track_caller]
    pub fn number(&self, query: &str) -> i64 {
        self.connected(async |connection| sqlx::query_scalar(AssertSqlSafe(query)).fetch_one(connection).await).unwrap()
    }

    /// Runs `meanwhile` during a transaction that these statements begin, and that holds up the servers' own.
    pub fn holding<T>(&self, statements: &str, meanwhile: impl FnOnce() -> T) -> T {
        let mut connection = self.connect();
        block_on(sqlx::raw_sql(AssertSqlSafe(statements)).execute(&mut connection)).unwrap();
        let outcome = meanwhile();
        block_on(connection.close()).unwrap();
        outcome
    }

    fn connected<T>(&self, work: impl AsyncFnOnce(&mut AnyConnection) -> sqlx::Result<T>) -> sqlx::Result<T> {
        let mut connection = self.connect();
        let outcome = block_on(work(&mut connection));
        block_on(connection.close()).and(outcome)
    }

    fn connect(&self) -> AnyConnection {
        sqlx::any::install_default_drivers();
        let url = if self.is_file() { format!("sqlite:{}?mode=rwc", self.location) } else { self.location.clone() };
        block_on(AnyConnection::connect(&url)).unwrap()
    }
}
