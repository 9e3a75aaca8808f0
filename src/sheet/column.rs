//! What a column holds, and the headings that mean it.

use std::fmt;

use super::text::folded;
use crate::api::v1::StudySpec;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Column {
    Trial,
    Parameter(String),
    Metric(String),
    /// The standard error of a metric.
    Error(String),
    State,
    Note,
    Label(String),
    Study,
    ChosenBy,
    Worker,
    AskedAt,
    ToldAt,
}

const FIXED: [Column; 8] = [
    Column::Trial,
    Column::State,
    Column::Note,
    Column::Study,
    Column::ChosenBy,
    Column::Worker,
    Column::AskedAt,
    Column::ToldAt,
];

impl Column {
    fn group_and_name(&self) -> (&'static str, &str) {
        match self {
            Self::Parameter(name) => ("parameters", name),
            Self::Metric(name) => ("metrics", name),
            Self::Error(name) => ("errors", name),
            Self::Label(name) => ("labels", name),
            Self::Trial => ("trial", "trial"),
            Self::State => ("trial", "state"),
            Self::Note => ("trial", "note"),
            Self::Study => ("trial", "study"),
            Self::ChosenBy => ("trial", "chosen_by"),
            Self::Worker => ("trial", "worker"),
            Self::AskedAt => ("trial", "asked_at"),
            Self::ToldAt => ("trial", "told_at"),
        }
    }

    pub fn name(&self) -> &str {
        self.group_and_name().1
    }
}

/// The full heading, such as `metrics.yield`, which means the same whatever names a study uses.
impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (group, name) = self.group_and_name();
        write!(f, "{group}.{name}")
    }
}

/// The headings of one study. A short one goes to a parameter first, then to a metric, then to a fixed column.
pub struct Names {
    declared: Vec<Column>,
}

impl Names {
    pub fn of(spec: &StudySpec) -> Self {
        let parameters = spec.parameters.iter().map(|parameter| Column::Parameter(parameter.name.clone()));
        let objectives = || spec.objectives.iter().map(|objective| &objective.name);
        let limited = spec.limits.iter().map(|limit| &limit.metric).filter(|name| objectives().all(|own| own != *name));
        Self { declared: parameters.chain(objectives().chain(limited).cloned().map(Column::Metric)).collect() }
    }

    /// The parameters, the objectives and the limited metrics.
    pub fn declared(&self) -> &[Column] {
        &self.declared
    }

    pub fn parameters(&self) -> impl Iterator<Item = &Column> {
        self.declared.iter().filter(|column| matches!(column, Column::Parameter(_)))
    }

    pub fn metrics(&self) -> impl Iterator<Item = &Column> {
        self.declared.iter().filter(|column| matches!(column, Column::Metric(_)))
    }

    /// The short heading if it reads back as this column, or else the full one.
    pub fn heading(&self, column: &Column) -> String {
        if self.column(column.name()).as_ref() == Some(column) { column.name().into() } else { column.to_string() }
    }

    pub fn column(&self, heading: &str) -> Option<Column> {
        let full = heading.split_once('.').and_then(|(group, name)| self.in_group(&folded(group), name));
        full.or_else(|| named(heading, self.declared.iter(), folded)).or_else(|| named(heading, FIXED.iter(), folded))
    }

    fn in_group(&self, group: &str, name: &str) -> Option<Column> {
        // Any other difference than these makes it another metric, to the server too.
        let declared = || named(name, self.metrics(), |name| name.trim().to_lowercase());
        let metric = || declared().map_or(name.into(), |column| column.name().into());
        match group {
            "parameters" => named(name, self.parameters(), folded),
            "metrics" => Some(Column::Metric(metric())),
            "errors" => Some(Column::Error(metric())),
            "labels" => Some(Column::Label(name.into())),
            "trial" => named(name, FIXED.iter(), folded),
            _ => None,
        }
    }
}

/// The first column of exactly this name, or else the only one that folds to the same.
fn named<'a>(name: &str, columns: impl Iterator<Item = &'a Column>, fold: fn(&str) -> String) -> Option<Column> {
    let wanted = fold(name);
    let alike: Vec<&Column> = columns.filter(|column| fold(column.name()) == wanted).collect();
    let exact = alike.iter().find(|column| column.name() == name);
    exact.or(alike.first().filter(|_| alike.len() == 1)).map(|column| Column::clone(column))
}
