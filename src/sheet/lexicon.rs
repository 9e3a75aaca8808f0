//! What headings mean, for one study and one user's hints.

use std::cmp::Reverse;

use super::{
    Column, Error, Hints, Names,
    grid::Line,
    text::folded,
    unit::{is_same_unit, is_unit, splits},
};
use crate::{
    api::v1::{StudySpec, parameter::Kind},
    invalid::quoted,
};

/// How far down, below titles and remarks, a header may stand.
pub const DEEPEST: usize = 100;

pub struct Lexicon<'a> {
    spec: &'a StudySpec,
    pub names: Names,
    /// By folded heading. `None` ignores the column.
    stated: Vec<(String, Option<Column>)>,
}

/// What follows the name of one of the study's columns, in a heading.
pub enum Suffix {
    /// Its unit.
    Fits,
    OtherUnit {
        found: String,
        declared: String,
    },
    /// Such as "SD" or "predicted".
    NoUnit(String),
}

/// The likeliest header of some lines.
pub struct Found {
    pub at: usize,
    /// How many of the study's columns it names.
    pub named: usize,
}

impl<'a> Lexicon<'a> {
    pub fn new(spec: &'a StudySpec, hints: &Hints) -> Result<Self, Error> {
        let names = Names::of(spec);
        let mut stated: Vec<_> = hints.ignore.iter().map(|heading| (folded(heading), None)).collect();
        for (name, heading) in &hints.columns {
            let unknown = format!("--column: the study has no {}; for a new metric, write metrics.NAME", quoted(name));
            stated.push((folded(heading), Some(names.column(name).ok_or(Error::File(unknown))?)));
        }
        Ok(Self { spec, names, stated })
    }

    pub fn stated(&self, heading: &str) -> Option<&Option<Column>> {
        self.stated.iter().find(|(stated, _)| *stated == folded(heading)).map(|(_, column)| column)
    }

    /// Those that the user gave a heading for.
    pub fn stated_columns(&self) -> impl Iterator<Item = &Column> {
        self.stated.iter().filter_map(|(_, column)| column.as_ref())
    }

    pub fn plain(&self, heading: &str) -> Option<Column> {
        let is_free = |column: &Column| self.stated_columns().all(|stated| stated != column);
        self.stated(heading).cloned().unwrap_or_else(|| self.names.column(heading).filter(is_free))
    }

    /// The column whose name a heading such as "Temp (°C)" starts with.
    pub fn with_suffix(&self, heading: &str) -> Option<(Column, Suffix)> {
        let declared = |name| self.plain(name).filter(|column| self.names.declared().contains(column));
        let (column, rest) = splits(heading).find_map(|(name, rest)| Some((declared(name)?, rest)))?;
        let parameter = self.spec.parameters.iter().find(|own| column == Column::Parameter(own.name.clone()));
        let suffix = match parameter.map(|parameter| &parameter.unit).filter(|unit| !unit.is_empty()) {
            Some(unit) if is_same_unit(unit, rest) => Suffix::Fits,
            _ if !is_unit(rest) => Suffix::NoUnit(rest.into()),
            Some(unit) => Suffix::OtherUnit { found: rest.into(), declared: unit.clone() },
            None => Suffix::Fits,
        };
        (self.stated(heading).is_none() && self.plain(heading).is_none()).then_some((column, suffix))
    }

    pub fn with_unit(&self, heading: &str) -> Option<Column> {
        self.with_suffix(heading).filter(|(_, suffix)| matches!(suffix, Suffix::Fits)).map(|(column, _)| column)
    }

    pub fn is_option(&self, text: &str) -> bool {
        let has_it = |kind: &Kind| matches!(kind, Kind::Categorical(own) if own.options.iter().any(|one| one == text));
        self.spec.parameters.iter().filter_map(|parameter| parameter.kind.as_ref()).any(has_it)
    }

    pub fn search(&self, lines: &[Line]) -> Option<Found> {
        let found = |(at, line): (usize, &Line)| {
            let columns =
                line.texts().into_iter().filter_map(|text| self.plain(&text).or_else(|| self.with_unit(&text)));
            let is_telling = |column: &Column| *column == Column::Trial || self.names.declared().contains(column);
            Found { at, named: columns.filter(is_telling).count() }
        };
        let candidates = lines.iter().take(DEEPEST).enumerate().map(found).filter(|found| found.named > 0);
        candidates.min_by_key(|found| Reverse(found.named))
    }
}
