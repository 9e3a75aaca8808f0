//! Reads a study's log, whole or from where an earlier reading ended.

use sqlx::{FromRow, Row, any::AnyRow};

use super::{Error, Store, codec, has_code, patiently, sqlite};
use crate::study::Study;

/// Where a study's log ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Mark {
    /// Unlike the study's name, it is never used again, and a later study has a greater one.
    pub(super) id: i64,
    /// The last event's position and checksum.
    pub(super) head: i64,
    pub(super) seal: i64,
}

const EVENTS_PER_QUERY: i64 = 2_000;

impl FromRow<'_, AnyRow> for Mark {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        Ok(Self { id: row.try_get(0)?, head: row.try_get(1)?, seal: row.try_get(2)? })
    }
}

impl Mark {
    /// Whether it is the same mark, or a later one under that name.
    pub fn has_reached(self, other: Self) -> bool {
        self == other || (self.id, self.head) > (other.id, other.head)
    }

    pub fn is_of_same_study(self, other: Self) -> bool {
        self.id == other.id
    }

    /// Whether one query brings a study from there to here.
    pub fn is_near(self, earlier: Self) -> bool {
        self.is_of_same_study(earlier) && (0..EVENTS_PER_QUERY).contains(&(self.head - earlier.head))
    }
}

impl Store {
    /// `None` if there is no such study.
    pub async fn mark(&self, name: &str) -> Result<Option<Mark>, Error> {
        let query = sqlx::query_as("SELECT id, head, seal FROM studies WHERE name = $1").bind(name);
        Ok(patiently(query.fetch_optional(&self.readers)).await?)
    }

    /// Folds the log up to `to`, going on from an earlier state of it if one is known. `None` if the log does not go on
    /// from there: the study was deleted meanwhile, or the database was put back to an earlier time.
    pub async fn replay(&self, name: &str, known: Option<(Mark, Study)>, to: Mark) -> Result<Option<Study>, Error> {
        let (mut seal, mut study) = known.map(|(mark, study)| (mark.seal, study)).unzip();
        loop {
            let next = study.as_ref().map_or(0, |study| study.events() as i64 + 1);
            if next > to.head && seal.is_none() {
                return Ok(study);
            }
            // The last known event is read again, to see that it still stands.
            let first = next - i64::from(seal.is_some());
            let last = to.head.min(first + EVENTS_PER_QUERY);
            let mut bodies = self.bodies(name, to.id, first, last).await?.into_iter();
            if bodies.len() as i64 != last + 1 - first {
                let is_there =
                    self.mark(name).await?.is_some_and(|now| now.is_of_same_study(to) && now.has_reached(to));
                return if is_there { Err(damaged(name, first, "it or a later one is missing")) } else { Ok(None) };
            }
            if seal.take().is_some_and(|seal| Some(seal) != bodies.next().map(|body| codec::seal(&body))) {
                return Ok(None);
            }
            let owned = name.to_owned();
            let folded = tokio::task::spawn_blocking(move || fold(&owned, study, (next..).zip(bodies))).await;
            study = folded.map_err(|error| damaged(name, next, error))??;
        }
    }

    async fn bodies(&self, name: &str, id: i64, first: i64, last: i64) -> Result<Vec<Vec<u8>>, Error> {
        // In SQLite, damage can change a value's type too.
        let query =
            "SELECT CAST(body AS blob) FROM events WHERE study = $1 AND position BETWEEN $2 AND $3 ORDER BY position";
        let bodies = patiently(sqlx::query_scalar(query).bind(id).bind(first).bind(last).fetch_all(&self.readers));
        let explain =
            |error| if has_code(&error, &[sqlite::CORRUPT]) { damaged(name, first, error) } else { error.into() };
        bodies.await.map_err(explain)
    }
}

fn fold(
    name: &str,
    mut study: Option<Study>,
    bodies: impl Iterator<Item = (i64, Vec<u8>)>,
) -> Result<Option<Study>, Error> {
    for (position, body) in bodies {
        let applied = match &mut study {
            None => codec::decode(&body).map(|creation| Study::new(creation).map(|new| study = Some(new))),
            Some(study) => codec::decode(&body).map(|event| study.apply(&event).map(drop)),
        };
        applied.map_err(|cause| damaged(name, position, cause))?.map_err(|cause| damaged(name, position, cause))?;
    }
    Ok(study)
}

fn damaged(study: &str, position: i64, cause: impl ToString) -> Error {
    Error::Damaged { study: study.into(), position, cause: cause.to_string() }
}
