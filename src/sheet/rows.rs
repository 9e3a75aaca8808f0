//! Reads each row below the header as a trial.

use std::collections::HashMap;

use encoding_rs::Encoding;
use prost_types::Value;

use super::{
    Column, Decimal, Error, Names, Percent, delimited,
    grid::{Cell, Line},
    header::Header,
    lexicon::Lexicon,
    number::Style,
    options::Options,
    suspect, workbook,
};
use crate::{
    api::v1::{StudySpec, Trial, trial::State},
    invalid::quoted,
};

/// How people and programs write "not measured".
const NOT_MEASURED: [&str; 8] = ["na", "n/a", "#n/a", "null", "none", "-", "–", "—"];

/// What the user says of a file that does not speak for itself.
#[derive(Debug, Default)]
pub struct Hints {
    pub worksheet: Option<String>,
    pub delimiter: Option<u8>,
    pub encoding: Option<&'static Encoding>,
    pub decimal: Option<Decimal>,
    pub percent: Option<Percent>,
    /// A column's name in the study, and its heading in the sheet.
    pub columns: Vec<(String, String)>,
    pub ignore: Vec<String>,
}

pub struct Sheet {
    pub(super) header: Header,
    pub(super) rows: Vec<Row>,
}

#[derive(Default)]
pub(super) struct Row {
    pub number: usize,
    /// The cells that say whose trial it is. They may be the user's own, and are then no id and no study.
    pub id: String,
    pub study: String,
    /// Whether it comes from the export of a closed trial.
    pub was_told: bool,
    pub trial: Trial,
}

impl Row {
    pub fn has_outcome(&self, names: &Names) -> bool {
        self.trial.state != 0 || names.metrics().any(|metric| self.trial.metrics.contains_key(metric.name()))
    }
}

impl Sheet {
    pub fn read(bytes: &[u8], spec: &StudySpec, hints: &Hints) -> Result<Self, Error> {
        let lexicon = Lexicon::new(spec, hints)?;
        let grids = match workbook::is_workbook(bytes) {
            true => workbook::read(bytes, hints.worksheet.as_deref())?,
            false => vec![delimited::read(bytes, hints, &lexicon)?],
        };
        let (header, grid) = Header::find(grids, &lexicon)?;
        suspect::check_swallowed_rows(&header, &grid.lines, &lexicon)?;
        suspect::check_footer(&header, &grid.lines, &lexicon)?;
        if grid.is_comma_separated && hints.decimal != Some(Decimal::Point) {
            suspect::check_decimal_commas(&header, &grid.lines, &lexicon)?;
        }
        let options = Options::by_parameter(spec);
        let is_numeric = |column: &Column| match column {
            Column::Parameter(name) => !options.contains_key(name.as_str()),
            other => matches!(other, Column::Metric(_) | Column::Error(_)),
        };
        let cells = grid.lines.iter().flat_map(|line| header.columns.iter().zip(&line.cells));
        let numbers = cells.filter_map(|cell| match cell {
            (Some(column), Cell::Text(text)) if is_numeric(column) => Some(text.as_str()),
            _ => None,
        });
        let style = match hints.decimal {
            Some(decimal) => Style::stated(decimal, hints.percent),
            None => Style::shown_by(numbers, grid.usual_decimal, hints.percent),
        };
        let reader = Reader { header: &header, options, style };
        let rows = grid.lines.into_iter().map(|line| reader.row(line)).collect::<Result<_, _>>()?;
        Ok(Self { header, rows })
    }

    /// What the user should know of how it was read.
    pub fn remarks(&self) -> &[String] {
        &self.header.remarks
    }
}

struct Reader<'a> {
    header: &'a Header,
    options: HashMap<&'a str, Options<'a>>,
    style: Style,
}

impl Reader<'_> {
    fn row(&self, Line { number, cells, .. }: Line) -> Result<Row, Error> {
        let Header { headings, columns, .. } = self.header;
        if let Some(extra) = cells.iter().skip(columns.len()).find(|cell| !cell.is_empty()) {
            let cure = "put quotes around any cell that holds the separator, such as a decimal comma";
            return Err(Error::row(
                number,
                format!("has more cells than the header, from {}; {cure}", quoted(&extra.text())),
            ));
        }
        let mut row = Row { number, ..Row::default() };
        let cure = || match cells.iter().any(|cell| cell.text().starts_with(char::is_numeric)) {
            true => "",
            false => ", or if the row holds units or remarks, delete it",
        };
        for ((cell, column), heading) in cells.iter().zip(columns).zip(headings) {
            if let Some(column) = column.as_ref().filter(|_| !cell.is_empty()) {
                self.fill(&mut row, column, cell).map_err(|problem| Error::cell(number, heading, problem + cure()))?;
            }
        }
        Ok(row)
    }

    fn fill(&self, row: &mut Row, column: &Column, cell: &Cell) -> Result<(), String> {
        let trial = &mut row.trial;
        let is_unmeasured =
            || matches!(cell, Cell::Text(text) if NOT_MEASURED.iter().any(|no| no.eq_ignore_ascii_case(text)));
        match column {
            Column::Metric(_) | Column::Error(_) if is_unmeasured() => {}
            Column::Metric(name) => trial.metrics.extend([(name.clone(), self.number(cell)?)]),
            Column::Error(name) => trial.errors.extend([(name.clone(), self.number(cell)?)]),
            Column::Parameter(name) => {
                trial.parameters.get_or_insert_default().fields.insert(name.clone(), self.value(name, cell)?);
            }
            Column::Label(name) => trial.labels.extend([(name.clone(), cell.text())]),
            Column::State => trial.set_state(state(&cell.text())?),
            Column::Note => trial.note = cell.text(),
            Column::Trial => row.id = cell.text(),
            Column::Study => row.study = cell.text(),
            Column::ToldAt => row.was_told = true,
            Column::ChosenBy | Column::Worker | Column::AskedAt => {}
        }
        Ok(())
    }

    fn number(&self, cell: &Cell) -> Result<f64, String> {
        match cell {
            Cell::Number(number) => Ok(*number),
            Cell::Text(text) if text.starts_with('=') => Err(format!(
                "{} is a formula with no saved value; open the file in a spreadsheet, and save it",
                quoted(text)
            )),
            Cell::Text(text) => self.style.read(text),
        }
    }

    fn value(&self, parameter: &str, cell: &Cell) -> Result<Value, String> {
        match self.options.get(parameter) {
            Some(options) => Ok(options.meant_by(cell.text(), self.number(cell).ok()).into()),
            None => self.number(cell).map(Value::from),
        }
    }
}

/// An open state is as good as none: the row was exported before its result was filled in.
fn state(text: &str) -> Result<State, String> {
    match State::from_str_name(&text.to_uppercase()) {
        Some(State::Pending | State::Expired) => Ok(State::Unspecified),
        Some(state) => Ok(state),
        None => Err(format!(
            "{} is not a state; write COMPLETED, INFEASIBLE or ABANDONED, or pass over the column with --ignore",
            quoted(text)
        )),
    }
}
