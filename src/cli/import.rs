//! `asktell import`. A sheet goes in one call, which the server takes whole or not at all.

use std::path::{Path, PathBuf};

use prost::Message;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{
    Error,
    client::{Api, Client, new_request_id},
    input::SheetOptions,
    print::{self, count},
};
use crate::{
    api::v1,
    limits,
    sheet::{Names, Plan, Reading, Sheet},
};

#[derive(clap::Args)]
pub struct Import {
    study: String,
    /// CSV, TSV or a workbook, or - for standard input
    file: PathBuf,
    /// What the rows are [default: as the sheet's columns say]
    #[arg(long = "as", value_name = "KIND")]
    reading: Option<Reading>,
    /// Read the sheet and say what it would add, without sending it
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    options: SheetOptions,
}

struct Importer<'a> {
    client: &'a Client,
    spec: v1::StudySpec,
    path: &'a Path,
    sheet: Sheet,
    dry_run: bool,
}

impl Import {
    pub async fn run(self, client: &Client) -> Result<(), Error> {
        let study = client.study(&self.study).await?;
        let spec = study.spec.unwrap_or_default();
        let sheet = self.options.read(&self.file, &spec)?;
        let looks_like_pool = spec.pool && !sheet.has_outcomes(&Names::of(&spec));
        let importer = Importer { client, spec, path: &self.file, sheet, dry_run: self.dry_run };
        if self.reading.map_or(looks_like_pool, |reading| reading == Reading::Pool) {
            importer.pool(study.counts.unwrap_or_default().candidates()).await
        } else {
            importer.results(self.reading).await
        }
    }
}

impl Importer<'_> {
    async fn results(&self, reading: Option<Reading>) -> Result<(), Error> {
        let Self { client, spec, path, sheet, .. } = self;
        let trials = client.all_trials(&spec.name).await?;
        let mut earlier = Vec::new();
        for trial in trials.iter().filter(|trial| trial.amended) {
            let request = v1::GetTrialRequest { study: spec.name.clone(), trial: trial.id };
            earlier
                .extend(client.call(request, Api::get_trial).await?.amendments.into_iter().flat_map(|old| old.before));
        }
        let (name, known) = (path.file_name().unwrap_or_default().to_string_lossy(), trials.len());
        let plan = sheet.plan(&name, spec, trials, &earlier, reading).map_err(|error| Error::in_file(path, error))?;
        let Plan { results, rows, told, added, extended, unchanged, unfilled, remarks } = plan;
        let mut request = v1::TellBatchRequest { study: spec.name.clone(), results, request_id: String::new() };
        // Two imports of one file that start at once come to the same id, so one of them counts. Rows that name
        // their trials count once anyway, and must be judged anew after an amendment.
        request.request_id = match added {
            0 => new_request_id(),
            _ => format!("import-{known}-{}", hex::encode(Sha256::digest(request.encode_to_vec()))),
        };
        self.check_size(&request, rows.len(), limits::RESULTS_PER_BATCH)?;
        if !self.dry_run && !rows.is_empty() {
            let reply =
                client.call(request, Api::tell_batch).await.map_err(|error| error.traced(path, sheet, &rows))?;
            print::warnings(&reply.warnings);
        }
        remarks.iter().for_each(|remark| print::warn(format!("{}: {remark}", path.display())));
        self.report(&[
            ("told", told, format!("{} of asked trials", count(told, "result"))),
            ("added", added, format!("{} of past data", count(added, "new trial"))),
            ("extended", extended, format!("{} with further cells", count(extended, "trial"))),
            ("unchanged", unchanged, format!("{} that the study had already", count(unchanged, "row"))),
            ("unfilled", unfilled, format!("{} left out for having no result", count(unfilled, "row"))),
        ])
    }

    async fn pool(&self, before: u32) -> Result<(), Error> {
        let Self { client, spec, path, sheet, .. } = self;
        let (rows, points) = sheet.points(spec).map_err(|error| Error::in_file(path, error))?;
        let request = v1::AddCandidatesRequest { study: spec.name.clone(), points };
        self.check_size(&request, rows.len(), limits::POOL)?;
        let mut added = rows.len();
        if !self.dry_run {
            let reply =
                client.call(request, Api::add_candidates).await.map_err(|error| error.traced(path, sheet, &rows))?;
            print::warnings(&reply.warnings);
            let after = reply.study.and_then(|study| study.counts).unwrap_or_default().candidates();
            added = added.min(after.saturating_sub(before) as usize);
        }
        let unchanged = rows.len() - added;
        self.report(&[
            ("candidates", added, format!("{} for the pool", count(added, "candidate"))),
            ("unchanged", unchanged, format!("{} that the pool had already", count(unchanged, "row"))),
        ])
    }

    fn check_size(&self, request: &impl Message, rows: usize, most: usize) -> Result<(), Error> {
        let fitting = most.min(rows.saturating_mul(limits::REQUEST_BYTES) / request.encoded_len().max(1));
        let problem =
            || format!("has {rows} rows to add, and one import takes about {fitting} like these; split the file");
        if rows > fitting { Err(Error::in_file(self.path, problem())) } else { Ok(()) }
    }

    /// Each tally has a key for scripts, and words for people.
    fn report(&self, tallies: &[(&str, usize, String)]) -> Result<(), Error> {
        if self.client.json {
            let numbers: serde_json::Value = tallies.iter().map(|(key, number, _)| (*key, json!(number))).collect();
            return Ok(print::line(numbers)?);
        }
        let some: Vec<&str> =
            tallies.iter().filter(|(_, number, _)| *number > 0).map(|(.., words)| words.as_str()).collect();
        let what = if some.is_empty() { "no rows".into() } else { some.join(", ") };
        Ok(print::line(format!("{}{what}", if self.dry_run { "dry run: " } else { "" }))?)
    }
}
