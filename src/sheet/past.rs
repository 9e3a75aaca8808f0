//! Plans the rows that name no trial, and says where that took a judgement.

use std::collections::HashSet;

use super::{
    Column, Error, IMPORTED, Plan, Sheet,
    recognise::{Match, at_same_points, recognise, source, stamp},
    rows::Row,
    same::{conflict, news},
};
use crate::api::v1::{Trial, trial::State};

impl Sheet {
    /// `free` are the closed trials that no row names.
    pub(super) fn plan_past<'a>(
        &self,
        plan: &mut Plan,
        file: &str,
        rows: &[&Row],
        mut free: Vec<&'a Trial>,
        earlier: &'a [Trial],
    ) -> Result<(), Error> {
        let contents: Vec<&Trial> = rows.iter().map(|row| &row.trial).collect();
        let mut matches = recognise(&contents, &mut free, earlier);
        let sources: HashSet<&str> = matches.iter().flatten().filter_map(|found| source(found.trial())).collect();
        // What is left came from this file or an earlier copy of it, and no row agrees with it any more.
        free.retain(|trial| source(trial).is_some_and(|name| name == file || sources.contains(name)));
        let (mut retracted, mut free): (Vec<_>, Vec<_>) =
            free.into_iter().partition(|trial| trial.state() == State::Abandoned);
        let in_part: HashSet<&str> =
            free.iter().filter_map(|trial| source(trial)).filter(|name| *name != file).collect();
        at_same_points(&contents, &mut matches, &mut free);
        at_same_points(&contents, &mut matches, &mut retracted);

        let (mut repeats, mut revived, mut borrowed) = (Vec::new(), Vec::new(), Vec::new());
        for (row, found) in rows.iter().zip(matches) {
            let is_retracted = found.is_some_and(|found| found.trial().state() == State::Abandoned);
            match found {
                Some(Match::Recorded(trial)) => {
                    plan.unchanged += 1;
                    borrowed.extend(source(trial).filter(|name| in_part.contains(name)).map(|_| row.number));
                }
                Some(Match::Agrees(trial)) => plan.extend(row.number, row.trial.clone(), trial),
                Some(Match::Agreed { before, now }) => plan.extend(row.number, news(row.trial.clone(), before), now),
                // A file that shares no row with the study is another file, whatever its name.
                Some(Match::Differs(trial))
                    if !is_retracted && source(trial) == Some(file) && sources.contains(file) =>
                {
                    return Err(self.edited(row, trial));
                }
                _ => {
                    let doubted = if is_retracted { &mut revived } else { &mut repeats };
                    doubted.extend(found.map(|found| found.trial().id as usize));
                    let mut trial = row.trial.clone();
                    trial.labels.insert(IMPORTED.into(), stamp(file, &row.trial));
                    plan.added += 1;
                    plan.push(row.number, None, trial);
                }
            }
        }
        let is_replaced = |trial: &&&Trial| plan.added > 0 && source(trial) == Some(file) && sources.contains(file);
        let gone: Vec<usize> = free.iter().filter(is_replaced).map(|trial| trial.id as usize).collect();
        let retract = "if a row was meant as a correction, retract the old trial with `asktell amend`";
        plan.remark("trial", &repeats, |trials| format!("rows were added as replicates of {trials}; {retract}"));
        plan.remark("trial", &revived, |trials| {
            format!(
                "rows were added at the points of retracted {trials}; retract them too, unless they are corrections"
            )
        });
        plan.remark("trial", &gone, |trials| format!("this file gave {trials}, which no row matches now; {retract}"));
        plan.remark("row", &borrowed, |rows| {
            format!("left out {rows}, since another file gave the same; add any replicate with `asktell tell`")
        });
        Ok(())
    }

    fn edited(&self, row: &Row, trial: &Trial) -> Error {
        let problem = format!(
            "differs from trial {}, which came from this file; correct the row, or the trial with `asktell amend`, \
             so that they agree, or to add a repeated run, keep the earlier row too",
            trial.id
        );
        self.error(row.number, &conflict(&row.trial, trial).unwrap_or(Column::State), problem)
    }
}
