//! What the summary rows say, so that no study has to be loaded.

use futures_util::TryStreamExt;
use sqlx::{Row, any::AnyRow};

use super::{Error, Store, codec, patiently};
use crate::{
    limits,
    study::{Change, Counts, Creation, Event, Spec, State, Summary},
};

impl Store {
    /// Up to `count` studies whose names come after the given one, in order, and whether there are more.
    pub async fn list(&self, after: &str, count: usize) -> Result<(Vec<Summary>, bool), Error> {
        let query = "SELECT name, revision, pending, completed, infeasible, abandoned, expired, candidates,
                (SELECT CAST(body AS blob) FROM events WHERE study = id AND position = 0) AS creation,
                (SELECT CAST(body AS blob) FROM events WHERE study = id AND position = revised AND revised > 0) AS latest
            FROM studies WHERE name > $1 ORDER BY name LIMIT $2";
        let list = async {
            let mut rows = sqlx::query(query).bind(after).bind(count as i64 + 1).fetch(&self.readers);
            let (mut summaries, mut bytes) = (Vec::new(), 0);
            while let Some(row) = rows.try_next().await? {
                if summaries.len() == count || bytes > limits::REPLY_BYTES {
                    return Ok((summaries, true));
                }
                let (creation, update): (Option<Vec<u8>>, Option<Vec<u8>>) =
                    (row.try_get("creation")?, row.try_get("latest")?);
                bytes += update.as_ref().or(creation.as_ref()).map_or(0, Vec::len);
                summaries.push(summary(&row, &creation.unwrap_or_default(), update.as_deref())?);
            }
            Ok((summaries, false))
        };
        Ok(patiently(list).await?)
    }

    /// How many studies there are, and how many trials in each state.
    pub async fn totals(&self) -> Result<(i64, Vec<(State, i64)>), Error> {
        let query = "SELECT count(*), CAST(sum(pending) AS BIGINT), CAST(sum(completed) AS BIGINT),
            CAST(sum(infeasible) AS BIGINT), CAST(sum(abandoned) AS BIGINT), CAST(sum(expired) AS BIGINT) FROM studies";
        let row = patiently(sqlx::query(query).fetch_one(&self.readers)).await?;
        let total = |(state, column): (State, usize)| Ok((state, row.try_get::<Option<i64>, _>(column)?.unwrap_or(0)));
        let states = [State::Pending, State::Completed, State::Infeasible, State::Abandoned, State::Expired];
        Ok((row.try_get(0)?, states.into_iter().zip(1..).map(total).collect::<sqlx::Result<_>>()?))
    }
}

/// A damaged study is still listed, with its name for a spec.
fn summary(row: &AnyRow, creation: &[u8], update: Option<&[u8]>) -> sqlx::Result<Summary> {
    let number = |column: &str| row.try_get(column).map(|number: i64| number as u32);
    let counts = Counts {
        pending: number("pending")?,
        completed: number("completed")?,
        infeasible: number("infeasible")?,
        abandoned: number("abandoned")?,
        expired: number("expired")?,
        candidates: number("candidates")?,
    };
    let creation = codec::decode::<Creation>(creation).ok();
    let (seed, created_at) = creation.as_ref().map_or((0, 0), |creation| (creation.seed, creation.at));
    let spec = match update.map(codec::decode) {
        None => creation.map(|creation| creation.spec),
        Some(Ok(Event { change: Change::Updated(update), .. })) => Some(update.spec),
        Some(_) => None,
    };
    let spec = spec.unwrap_or(Spec { name: row.try_get("name")?, ..Spec::default() });
    Ok(Summary { spec, revision: number("revision")?, seed, created_at, counts })
}
