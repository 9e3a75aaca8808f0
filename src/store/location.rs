//! Where a store is. Neither a location nor its error ever shows a password.

use std::{
    ffi::OsStr,
    fmt,
    path::{self, PathBuf},
};

use url::{Position, Url};

#[derive(Clone)]
pub enum Location {
    Sqlite(PathBuf),
    Postgres(Url),
}

#[derive(Debug, thiserror::Error)]
#[error("{0}; give a file's path, or postgres://USER:PASSWORD@HOST/DATABASE with special characters percent-encoded")]
pub struct BadLocation(String);

impl Location {
    pub fn parse(given: &OsStr) -> Result<Self, BadLocation> {
        let bad = |cause: &dyn fmt::Display| BadLocation(cause.to_string());
        let text = given.to_string_lossy();
        if !["://", "postgres:", "postgresql:", "password="].iter().any(|sign| text.contains(sign)) {
            return path::absolute(given).map(Self::Sqlite).map_err(|error| bad(&error));
        }
        let url = Url::parse(&text).map_err(|error| bad(&error))?;
        if !["postgres", "postgresql"].contains(&url.scheme()) {
            Err(bad(&"it is the URL of some other kind of database"))
        } else if !url.has_authority() {
            Err(bad(&"it lacks the '//' after its scheme"))
        } else if url[Position::BeforePath..].contains('@') {
            // A '/', '?' or '#' in the password ends the host early, and the password's start would be shown as that.
            Err(bad(&"it has an '@' after its host"))
        } else {
            Ok(Self::Postgres(url))
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(path) => path.display().fmt(f),
            // The query can hold a password too.
            Self::Postgres(url) => write!(f, "postgres://{}", &url[Position::BeforeHost..Position::AfterPath]),
        }
    }
}
