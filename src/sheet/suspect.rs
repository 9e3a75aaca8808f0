//! Rows that could be read without a fault, and yet would store what nobody measured, or lose what somebody did.

use super::{
    Column, Error,
    grid::{Cell, Line},
    header::Header,
    lexicon::Lexicon,
};
use crate::invalid::quoted;

const SUMMARIES: [&str; 9] = ["mean", "average", "avg", "median", "total", "sum", "sd", "std", "stdev"];
/// How many of the last rows may be a footer.
const FOOTER: usize = 5;

/// In a comma-separated file, a result of 61,5 is the number 61 and a next cell of 5.
pub fn check_decimal_commas(header: &Header, lines: &[Line], lexicon: &Lexicon) -> Result<(), Error> {
    for (at, pair) in header.columns.windows(2).enumerate() {
        let takes_text = match &pair[1] {
            Some(next) => matches!(next, Column::Note | Column::Label(_) | Column::State | Column::Worker),
            None => lexicon.stated(&header.headings[at + 1]).is_none(),
        };
        if !takes_text || !matches!(pair[0], Some(Column::Metric(_) | Column::Error(_))) {
            continue;
        }
        let mut before_digits = lines.iter().filter_map(|line| match line.cells.get(at..at + 2)? {
            [Cell::Text(result), Cell::Text(next)] if is_digits(next) => Some((line.number, result, next)),
            _ => None,
        });
        // Digits after 61.5 show that the next column has numbers of its own.
        let are_whole = before_digits.clone().all(|(_, result, _)| is_digits(result.trim_start_matches(['-', '−'])));
        if let Some((row, whole, digits)) = before_digits.next().filter(|_| are_whole) {
            let problem = format!(
                "{} may be one number with a decimal comma; write it with a point or in quotes, or if these are two \
                 cells, give --decimal point",
                quoted(&format!("{whole},{digits}"))
            );
            return Err(Error::cell(row, &header.headings[at], problem));
        }
    }
    Ok(())
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A row of means looks like one more run.
pub fn check_footer(header: &Header, lines: &[Line], lexicon: &Lexicon) -> Result<(), Error> {
    for line in &lines[lines.len().saturating_sub(FOOTER)..] {
        let mut cells = line.cells.iter().zip(&header.columns).zip(&header.headings);
        let Some(((cell, column), heading)) = cells.find(|((cell, _), _)| !cell.is_empty()) else { continue };
        let text = cell.text();
        let other_cure = match column {
            Some(Column::Note | Column::Label(_) | Column::Study) => continue,
            Some(_) => "",
            None if lexicon.stated(heading).is_some() => continue,
            None => ", or if it is a run, pass over the column with --ignore",
        };
        if SUMMARIES.contains(&text.trim_end_matches(':').to_lowercase().as_str()) && !lexicon.is_option(&text) {
            let problem = format!("{} seems to start a summary of the runs; delete the row{other_cure}", quoted(&text));
            return Err(Error::cell(line.number, heading, problem));
        }
    }
    Ok(())
}

pub fn check_swallowed_rows(header: &Header, lines: &[Line], lexicon: &Lexicon) -> Result<(), Error> {
    // An export's quotes are sound, whatever output of a failed run its notes hold.
    let is_export = header.heading(&Column::ToldAt).is_some();
    let suspects = lines.iter().filter_map(|line| Some((line.number, line.swallower?))).filter(|_| !is_export);
    for (row, at) in suspects {
        let Some((heading, column)) = header.headings.get(at).zip(header.columns.get(at)) else { continue };
        if column.is_some() || lexicon.stated(heading).is_none() {
            let problem = "a quote opens here and seems to take in the rows below; remove it, or if this is one cell, \
                           end it with a line break or pass over the column with --ignore";
            return Err(Error::cell(row, heading, problem));
        }
    }
    Ok(())
}
