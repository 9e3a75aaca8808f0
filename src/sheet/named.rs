//! Decides whether a row is the result of the trial that it names.

use std::collections::HashMap;

use super::{Column, Error, Sheet, rows::Row, same::conflict};
use crate::{
    api::v1::{Trial, trial::State},
    invalid::quoted,
};

/// What the rows are, where the sheet itself does not say.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Reading {
    /// Results of the trials that they name, even if their parameters differ
    Results,
    /// Past data, whatever trials they name
    Past,
    /// Past data, to be added even if the study has equal trials
    New,
    /// Candidates for the study's pool
    Pool,
}

impl Sheet {
    /// `None` for past data.
    pub(super) fn trial_of<'a>(
        &self,
        row: &Row,
        study: &str,
        trials: &HashMap<u32, &'a Trial>,
        reading: Option<Reading>,
    ) -> Result<Option<&'a Trial>, Error> {
        if row.id.is_empty() || reading.is_some_and(|reading| reading != Reading::Results) {
            return Ok(None);
        }
        let refuse = |column: &Column, problem: String| {
            let cure = "for results of this study's trials use --as results, and for other runs --as past";
            Err(self.error(row.number, column, format!("{problem}; {cure}")))
        };
        let id = row.id.strip_suffix(".0").unwrap_or(&row.id).parse();
        let trial = id.ok().and_then(|id: u32| trials.get(&id).copied());
        // What the row says of an open trial is in doubt, unless the user has settled it.
        let open = trial.filter(|trial| is_open(trial) && reading.is_none());
        let moved = open.and_then(|trial| conflict(&row.trial, trial)).filter(|at| matches!(at, Column::Parameter(_)));
        let is_ours = is_name(&row.study, study);
        if reading.is_none() && !is_ours && !row.study.is_empty() {
            let is_filled_form = !row.was_told && (row.trial.state != 0 || !row.trial.metrics.is_empty());
            return match open.filter(|_| is_filled_form && moved.is_none()) {
                Some(twin) => {
                    refuse(&Column::Study, format!("names another study, yet the row is trial {} here", twin.id))
                }
                None => Ok(None),
            };
        }
        // Only a form that this study handed out is trusted to say that something else was run.
        match (trial, moved.filter(|_| !is_ours || row.was_told)) {
            (Some(trial), Some(column)) => refuse(&column, format!("differs from trial {}", trial.id)),
            (Some(trial), None) => Ok(Some(trial)),
            (None, _) => {
                let cure = "if the sheet numbers other runs, import it with --as past";
                Err(self.error(
                    row.number,
                    &Column::Trial,
                    format!("the study has no trial {}; {cure}", quoted(&row.id)),
                ))
            }
        }
    }
}

/// A spreadsheet may have taken a name such as 007 for a number.
fn is_name(cell: &str, name: &str) -> bool {
    cell == name || cell.parse::<f64>().is_ok_and(|number| name.parse() == Ok(number))
}

pub fn is_open(trial: &Trial) -> bool {
    matches!(trial.state(), State::Pending | State::Expired)
}
