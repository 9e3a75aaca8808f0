//! Finds the header: the row that names most of the study's columns, in whichever worksheet has it.

use std::cmp::Reverse;

use super::{
    Column, Error, Hints, Names,
    grid::{Grid, Line},
    text::folded,
};
use crate::{
    api::v1::StudySpec,
    invalid::{choices, quoted},
};

/// How many rows of titles and remarks may stand above it.
const DEEPEST: usize = 100;

pub struct Header {
    pub number: usize,
    pub headings: Vec<String>,
    /// For each heading, unless it is ignored.
    pub columns: Vec<Option<Column>>,
    /// What the user should know of how it was read.
    pub remarks: Vec<String>,
}

impl Header {
    /// The grid comes back with only the lines below the header.
    pub fn find(grids: Vec<Grid>, spec: &StudySpec, hints: &Hints) -> Result<(Self, Grid), Error> {
        let lexicon = Lexicon::new(spec, hints)?;
        let first_line = grids.iter().find_map(|grid| grid.lines.first()).map(headings);
        let first_line =
            first_line.ok_or_else(|| Error::File("is empty; it needs a header, and a row a trial".into()))?;
        let mut found: Vec<(usize, usize, Grid)> = grids.into_iter().filter_map(|grid| lexicon.search(grid)).collect();
        found.sort_by_key(|(named, ..)| Reverse(*named));
        let worksheets = choices(found.iter().map(|(.., grid)| &grid.name));
        let mut found = found.into_iter();
        let (named, at, mut grid) = found.next().ok_or_else(|| lexicon.no_header(&first_line))?;
        let rival = found.next().map(|(named, ..)| named);
        if rival == Some(named) {
            return Err(Error::File(format!("has the study's columns in {worksheets}; choose one with --sheet")));
        }
        let mut header = lexicon.header(&grid.lines[at])?;
        header.remarks.extend(rival.map(|_| format!("of {worksheets}, only the first was read; see --sheet")));
        let cells = grid.lines.drain(..=at).next_back().map(|line| line.cells);
        // Files that were joined end to end repeat it.
        grid.lines.retain(|line| Some(&line.cells) != cells.as_ref());
        Ok((header, grid))
    }

    pub fn heading(&self, is_it: impl Fn(&Column) -> bool) -> Option<&String> {
        self.columns.iter().position(|column| column.as_ref().is_some_and(&is_it)).map(|at| &self.headings[at])
    }
}

fn headings(line: &Line) -> Vec<String> {
    line.cells.iter().map(|cell| cell.text()).collect()
}

/// What headings mean, for one study and one user's hints.
struct Lexicon<'a> {
    spec: &'a StudySpec,
    names: Names,
    /// By folded heading. `None` ignores the column.
    stated: Vec<(String, Option<Column>)>,
}

impl<'a> Lexicon<'a> {
    fn new(spec: &'a StudySpec, hints: &Hints) -> Result<Self, Error> {
        let names = Names::of(spec);
        let mut stated: Vec<_> = hints.ignore.iter().map(|heading| (folded(heading), None)).collect();
        for (name, heading) in &hints.columns {
            let unknown =
                || format!("--column: the study has no {}; for a new metric, write metrics.NAME", quoted(name));
            stated.push((folded(heading), Some(names.column(name).ok_or_else(|| Error::File(unknown()))?)));
        }
        Ok(Self { spec, names, stated })
    }

    fn stated(&self, heading: &str) -> Option<&Option<Column>> {
        self.stated.iter().find(|(stated, _)| *stated == folded(heading)).map(|(_, column)| column)
    }

    fn plain(&self, heading: &str) -> Option<Column> {
        let is_free = |column: &Column| self.stated.iter().all(|(_, stated)| stated.as_ref() != Some(column));
        self.stated(heading).cloned().unwrap_or_else(|| self.names.column(heading).filter(is_free))
    }

    /// Reads "Temp (°C)" as temp, unless the spec gives temp another unit.
    fn with_unit(&self, heading: &str) -> Option<Column> {
        let (name, unit) = heading.strip_suffix([')', ']'])?.rsplit_once(['(', '['])?;
        let column = self.plain(name.trim()).filter(|column| self.names.declared().contains(column))?;
        let parameter =
            self.spec.parameters.iter().find(|parameter| column == Column::Parameter(parameter.name.clone()));
        let fits = parameter.is_none_or(|parameter| parameter.unit.is_empty() || parameter.unit == unit.trim());
        (fits && self.stated(heading).is_none()).then_some(column)
    }

    /// How many columns the likeliest header names, and where it is.
    fn search(&self, grid: Grid) -> Option<(usize, usize, Grid)> {
        let named = |line: &Line| {
            let columns =
                headings(line).into_iter().filter_map(|text| self.plain(&text).or_else(|| self.with_unit(&text)));
            columns.filter(|column| *column == Column::Trial || self.names.declared().contains(column)).count()
        };
        let (at, named) =
            grid.lines.iter().take(DEEPEST).map(named).enumerate().min_by_key(|(_, named)| Reverse(*named))?;
        (named > 0).then_some((named, at, grid))
    }

    fn header(&self, line: &Line) -> Result<Header, Error> {
        let (headings, mut remarks, mut ignored) = (headings(line), Vec::new(), Vec::new());
        let plain: Vec<Option<Column>> = headings.iter().map(|heading| self.plain(heading)).collect();
        let mut columns: Vec<Option<Column>> = Vec::new();
        for (heading, column) in headings.iter().zip(&plain) {
            let guessed =
                self.with_unit(heading).filter(|guess| column.is_none() && !plain.contains(&Some(guess.clone())));
            remarks.extend(guessed.iter().map(|guess| format!("read {} as {}", quoted(heading), guess.name())));
            let column = column.clone().or(guessed);
            if let Some(twin) = column.as_ref().filter(|_| columns.contains(&column)) {
                let problem = format!("is the second column for {}; rename or remove one", quoted(twin.name()));
                return Err(Error::cell(line.number, heading, problem));
            }
            if column.is_none() && !heading.is_empty() && self.stated(heading).is_none() {
                ignored.push(heading);
            }
            columns.push(column);
        }
        if !ignored.is_empty() {
            remarks.push(format!("ignored {}; to read a column, give --column NAME=HEADING", choices(ignored)));
        }
        if let Some((_, Some(absent))) =
            self.stated.iter().find(|(_, column)| column.is_some() && !columns.contains(column))
        {
            let problem = format!("has no such heading as --column gives for {absent}; it has {}", choices(&headings));
            return Err(Error::row(line.number, problem));
        }
        Ok(Header { number: line.number, headings, columns, remarks })
    }

    fn no_header(&self, first_line: &[String]) -> Error {
        let wanted: Vec<String> = self.names.declared().iter().map(|column| self.names.heading(column)).collect();
        Error::File(format!(
            "has no header that names any of {}; it starts with {}. Add a header, or see --column and --delimiter",
            choices(&wanted),
            choices(first_line)
        ))
    }
}
