//! The header: the row that names most of the study's columns, in whichever worksheet has it.

use std::cmp::Reverse;

use super::{
    Column, Error,
    grid::{Grid, Line},
    lexicon::{Lexicon, Suffix},
};
use crate::invalid::{choices, quoted};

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
    pub fn find(grids: Vec<Grid>, lexicon: &Lexicon) -> Result<(Self, Grid), Error> {
        let missing = missing(grids.iter().find_map(|grid| grid.lines.first()), lexicon);
        let mut tables: Vec<_> =
            grids.into_iter().filter_map(|grid| Some((lexicon.search(&grid.lines)?, grid))).collect();
        tables.sort_by_key(|(found, _)| Reverse(found.named));
        let worksheets = choices(tables.iter().map(|(_, grid)| &grid.name));
        let mut tables = tables.into_iter();
        let (found, mut grid) = tables.next().ok_or(missing)?;
        let rival = tables.next().map(|(found, _)| found.named);
        if rival == Some(found.named) {
            return Err(Error::File(format!("has the study's columns in {worksheets}; choose one with --sheet")));
        }
        let mut header = Self::read(&grid.lines[found.at], lexicon)?;
        header.remarks.extend(rival.map(|_| format!("of {worksheets}, only the first was read; see --sheet")));
        let cells = grid.lines.drain(..=found.at).next_back().map(|line| line.cells);
        // Files that were joined end to end repeat it.
        grid.lines.retain(|line| Some(&line.cells) != cells.as_ref());
        Ok((header, grid))
    }

    fn read(line: &Line, lexicon: &Lexicon) -> Result<Self, Error> {
        let (headings, mut remarks, mut ignored) = (line.texts(), Vec::new(), Vec::new());
        let plain: Vec<Option<Column>> = headings.iter().map(|heading| lexicon.plain(heading)).collect();
        let mut columns: Vec<Option<Column>> = Vec::new();
        for (heading, column) in headings.iter().zip(&plain) {
            // Beside "yield", "yield (g)" is something else.
            let is_needed = |guess: &Column| !plain.contains(&Some(guess.clone()));
            let guessed = lexicon.with_unit(heading).filter(is_needed);
            remarks.extend(guessed.iter().map(|guess| format!("read {} as {}", quoted(heading), guess.name())));
            let column = column.clone().or(guessed);
            if let Some(twin) = column.as_ref().filter(|_| columns.contains(&column)) {
                let problem = format!("is the second column for {}; rename or remove one", quoted(twin.name()));
                return Err(Error::cell(line.number, heading, problem));
            }
            columns.push(column);
        }
        for (heading, _) in headings.iter().zip(&columns).filter(|(_, column)| column.is_none()) {
            match lexicon.with_suffix(heading).filter(|(wanted, _)| !columns.contains(&Some(wanted.clone()))) {
                Some((wanted, Suffix::OtherUnit { found, declared })) => {
                    let (name, found, declared) = (wanted.name(), quoted(&found), quoted(&declared));
                    let problem = format!(
                        "has the unit {found}, but the study has {name} in {declared}; convert the column, or if the \
                         two are one unit, give --column {name}=HEADING"
                    );
                    return Err(Error::cell(line.number, heading, problem));
                }
                Some((wanted, Suffix::NoUnit(text))) => {
                    let (name, heading, text) = (wanted.name(), quoted(heading), quoted(&text));
                    remarks.push(format!(
                        "ignored {heading}, since {text} may be no unit; name the column that holds {name} itself with \
                         --column {name}=HEADING"
                    ));
                }
                _ if heading.is_empty() || lexicon.stated(heading).is_some() => {}
                _ => ignored.push(heading),
            }
        }
        if !ignored.is_empty() {
            remarks.push(format!("ignored {}; to read a column, give --column NAME=HEADING", choices(ignored)));
        }
        if let Some(absent) = lexicon.stated_columns().find(|stated| columns.iter().flatten().all(|own| own != *stated))
        {
            let problem = format!("has no such heading as --column gives for {absent}; it has {}", choices(&headings));
            return Err(Error::row(line.number, problem));
        }
        Ok(Self { number: line.number, headings, columns, remarks })
    }

    pub fn heading(&self, wanted: &Column) -> Option<&String> {
        self.columns.iter().position(|column| column.as_ref() == Some(wanted)).map(|at| &self.headings[at])
    }
}

fn missing(first: Option<&Line>, Lexicon { names, .. }: &Lexicon) -> Error {
    let Some(first) = first else { return Error::File("is empty; it needs a header, and a row a trial".into()) };
    let wanted: Vec<String> = names.declared().iter().map(|column| names.heading(column)).collect();
    Error::File(format!(
        "has no header that names any of {}; it starts with {}. Add a header, or see --column and --delimiter",
        choices(&wanted),
        choices(&first.texts())
    ))
}
