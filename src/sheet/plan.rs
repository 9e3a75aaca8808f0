//! What a sheet adds to a study.

use std::collections::{BTreeMap, HashMap, HashSet};

use prost_types::Struct;

use super::{Error, Names, Reading, Sheet, named::is_open, same::news};
use crate::{
    api::v1::{StudySpec, TellRequest, Trial},
    invalid::quoted,
    words::{listed, plural},
};

/// One TellBatch, and what became of each row.
#[derive(Debug, Default)]
pub struct Plan {
    pub results: Vec<TellRequest>,
    /// The row of each result.
    pub rows: Vec<usize>,
    /// Rows that close an open trial, that become a new one, and that add cells to a closed one.
    pub told: usize,
    pub added: usize,
    pub extended: usize,
    /// Rows that the study has already, and rows with no result.
    pub unchanged: usize,
    pub unfilled: usize,
    /// What the user should look into.
    pub remarks: Vec<String>,
}

impl Plan {
    pub(super) fn push(&mut self, number: usize, id: Option<u32>, row: Trial) {
        let Trial { parameters, metrics, errors, labels, note, state, .. } = row;
        let numbers = |numbers: BTreeMap<String, f64>| {
            let fields: BTreeMap<_, _> = numbers.into_iter().map(|(name, number)| (name, number.into())).collect();
            (!fields.is_empty()).then_some(Struct { fields })
        };
        let (metrics, errors) = (numbers(metrics), numbers(errors));
        self.results.push(TellRequest {
            trial: id,
            parameters,
            metrics,
            errors,
            labels,
            note,
            state,
            ..Default::default()
        });
        self.rows.push(number);
    }

    /// About these rows or trials, if there are any. `words` gets "row 2" or "rows 2, 5".
    pub(super) fn remark(&mut self, noun: &str, numbers: &[usize], words: impl Fn(String) -> String) {
        let subject = (!numbers.is_empty()).then(|| format!("{} {}", plural(numbers.len(), noun), listed(numbers)));
        self.remarks.extend(subject.map(words));
    }

    /// A cell that contradicts the trial is sent too, for the server to refuse.
    pub(super) fn extend(&mut self, number: usize, row: Trial, trial: &Trial) {
        let news = news(row, trial);
        if news == Trial::default() {
            self.unchanged += 1;
        } else {
            self.extended += 1;
            self.push(number, Some(trial.id), news);
        }
    }
}

impl Sheet {
    /// `trials` are all that the study has, and `earlier` the outcomes that amendments replaced.
    /// `file` is the sheet's name, without its folder.
    pub fn plan(
        &self,
        file: &str,
        spec: &StudySpec,
        trials: Vec<Trial>,
        earlier: &[Trial],
        reading: Option<Reading>,
    ) -> Result<Plan, Error> {
        let names = Names::of(spec);
        if !self.has_outcomes(&names) {
            return Err(self.lacks(names.metrics().map(|column| names.heading(column)).collect()));
        }
        let by_id: HashMap<u32, &Trial> = trials.iter().map(|trial| (trial.id, trial)).collect();
        let (mut plan, mut past, mut named) = (Plan::default(), Vec::new(), HashSet::new());
        let mut edited = Vec::new();
        for row in &self.rows {
            let trial = self.trial_of(row, &spec.name, &by_id, reading)?;
            named.extend(trial.map(|trial| trial.id));

            match trial {
                Some(closed) if !is_open(closed) => plan.extend(row.number, row.trial.clone(), closed),
                _ if !row.has_outcome(&names) => {
                    plan.unfilled += 1;
                    edited.extend(is_edited(&row.trial, trial).then_some(row.number));
                }
                Some(open) => {
                    plan.told += 1;
                    plan.push(row.number, Some(open.id), news(row.trial.clone(), open));
                }
                None => past.push(self.check_point(row, &names).map(|()| row)?),
            }
        }
        plan.remark("row", &edited, |rows| {
            format!(
                "what was entered in {rows} is not stored without a result; import again once there is one, or if none \
                 will come, write ABANDONED or INFEASIBLE in a `state` column"
            )
        });
        let is_free = |trial: &&Trial| reading != Some(Reading::New) && !is_open(trial) && !named.contains(&trial.id);
        self.plan_past(&mut plan, file, &past, trials.iter().filter(is_free).collect(), earlier)?;
        let foreign = past.iter().find(|row| reading.is_none() && !row.id.is_empty());
        plan.remarks.extend(
            foreign.map(|row| format!("its trials are those of {}, so they are past data here", quoted(&row.study))),
        );
        Ok(plan)
    }
}

/// Whether a row with no result says more than which point is to be run.
fn is_edited(row: &Trial, asked: Option<&Trial>) -> bool {
    let more = asked.map_or_else(|| Trial { parameters: None, ..row.clone() }, |asked| news(row.clone(), asked));
    more != Trial::default()
}
