//! Watch's stream. A cursor holds the study's time of creation and a count of its changes, so it means the same on
//! every replica and in a copy of the store, and nothing in a later study of the same name.

use std::sync::Arc;

use futures_util::{Stream, TryStreamExt, stream};

use super::leases::show_leases;
use crate::{
    api::{page, trial, v1},
    invalid::Invalid,
    limits,
    service::{Error, Service, Watcher},
    study::Study,
};

/// All that a watcher holds, however far behind it is.
const PAGE_BYTES: usize = 64 << 10;

pub async fn watch(
    service: &Arc<Service>,
    request: &v1::WatchRequest,
) -> Result<impl Stream<Item = Result<v1::WatchResponse, Error>> + use<>, Error> {
    let (watcher, study) = service.watch(&request.study).await?;
    let start = (service.clone(), watcher, read_cursor(&study, &request.cursor)?);
    let pages = stream::try_unfold(start, |(service, mut watcher, sent)| async move {
        let page = next_page(&service, &mut watcher, sent).await?;
        let next = (service, watcher, sent + page.len());
        Ok::<_, Error>(Some((stream::iter(page.into_iter().map(Ok)), next)))
    });
    Ok(pages.try_flatten())
}

async fn next_page(service: &Service, watcher: &mut Watcher, sent: usize) -> Result<Vec<v1::WatchResponse>, Error> {
    let study = watcher.beyond(sent).await?;
    let changes = (sent..).map_while(|index| study.change(index)).map(|changed| trial(&study, &changed));
    let mut trials = page(changes, usize::MAX, limits::REPLY_CONTENT_BYTES - PAGE_BYTES).0;
    show_leases(service, &study, &mut trials).await?;
    let write = |(trial, count)| v1::WatchResponse { trial: Some(trial), cursor: format!("{}{count}", prefix(&study)) };
    Ok(trials.into_iter().zip(sent + 1..).map(write).collect())
}

fn prefix(study: &Study) -> String {
    format!("{:x}-", study.created_at)
}

/// How many changes the watcher has seen.
fn read_cursor(study: &Study, cursor: &str) -> Result<usize, Invalid> {
    let count = if cursor.is_empty() {
        Some(0)
    } else {
        cursor.strip_prefix(&prefix(study)).and_then(|count| count.parse().ok())
    };
    let problem =
        "is not one that Watch gave for this study, which may have been deleted and created again; leave it out";
    count.filter(|count| *count <= study.changes()).ok_or_else(|| Invalid::new("cursor", problem))
}
