//! Numbers as people write them, read without a guess.

use unicode_normalization::UnicodeNormalization;

use crate::invalid::quoted;

/// The shortest text that reads back as the same number: 60, 0.3, 1e-7.
pub fn number_text(number: f64) -> String {
    format!("{number:?}").trim_end_matches(".0").into()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Decimal {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Percent {
    /// 63% is 63
    Whole,
    /// 63% is 0.63
    Fraction,
}

impl Decimal {
    /// The decimal mark, and the mark between thousands.
    fn marks(self) -> (char, char) {
        if self == Self::Point { ('.', ',') } else { (',', '.') }
    }

    /// The text as Rust spells numbers, if it is a number with this decimal mark.
    fn respell(self, text: &str) -> Option<String> {
        let (decimal, thousands) = self.marks();
        let (whole, fraction) = text.split_once(decimal).map_or((text, None), |(whole, rest)| (whole, Some(rest)));
        let separators = [thousands, ' ', '\'', '’'];
        let mut groups = whole.trim_start_matches(['+', '-']).split(separators);
        let leads = groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'));
        let is_grouped_well =
            groups.all(|group| leads && group.len() == 3 && group.bytes().all(|b| b.is_ascii_digit()));
        let whole = whole.replace(separators, "");
        let spelt = fraction.map_or_else(|| whole.clone(), |fraction| format!("{whole}.{fraction}"));
        (is_grouped_well && spelt.parse::<f64>().is_ok()).then_some(spelt)
    }
}

/// How one sheet writes its numbers. Only those like 1.234 and 1,234 depend on it.
#[derive(Debug, Clone, Copy)]
pub struct Style {
    decimal: Option<Decimal>,
    /// Whether the other mark is known to separate thousands. Someone may have typed it as a decimal mark.
    groups_thousands: bool,
    percent: Option<Percent>,
}

impl Style {
    pub fn stated(decimal: Decimal, percent: Option<Percent>) -> Self {
        Self { decimal: Some(decimal), groups_thousands: true, percent }
    }

    /// Goes by the numbers that can be read only one way. If there are none, `usual` holds.
    pub fn shown_by<'a>(
        cells: impl Iterator<Item = &'a str>,
        usual: Option<Decimal>,
        percent: Option<Percent>,
    ) -> Self {
        let (mut shown, mut groups_thousands) = (Vec::new(), false);
        for (text, _) in cells.map(tidy) {
            let decimal = match (Decimal::Point.respell(&text), Decimal::Comma.respell(&text)) {
                (Some(_), None) => Decimal::Point,
                (None, Some(_)) => Decimal::Comma,
                _ => continue,
            };
            groups_thousands |= text.contains(decimal.marks().1);
            if !shown.contains(&decimal) {
                shown.push(decimal);
            }
        }
        Self { decimal: shown.first().copied().or(usual).filter(|_| shown.len() < 2), groups_thousands, percent }
    }

    pub fn read(&self, cell: &str) -> Result<f64, String> {
        let (text, is_percentage) = tidy(cell);
        let no_number =
            || format!("{} is not a number; write one such as 60 or 0.5, with nothing beside it", quoted(cell));
        let spelt = match (Decimal::Point.respell(&text), Decimal::Comma.respell(&text)) {
            (Some(point), Some(comma)) if point != comma => {
                match self.decimal.filter(|decimal| self.groups_thousands || text.contains(decimal.marks().0)) {
                    Some(Decimal::Point) => point,
                    Some(Decimal::Comma) => comma,
                    None => {
                        let cure = "say which with --decimal point or --decimal comma";
                        return Err(format!("{} may be {point} or {comma}; {cure}", quoted(cell)));
                    }
                }
            }
            (point, comma) => point.or(comma).ok_or_else(no_number)?,
        };
        let number: f64 = spelt.parse().map_err(|_| no_number())?;
        match self.percent {
            // Adding 0 turns -0 into 0.
            _ if !is_percentage => Ok(number + 0.0),
            Some(Percent::Whole) => Ok(number),
            Some(Percent::Fraction) => Ok(shifted(number, -2)),
            None => Err(format!(
                "{} may be {number} or {}; say which with --percent whole or --percent fraction",
                quoted(cell),
                shifted(number, -2)
            )),
        }
    }
}

/// Moves the decimal point, which multiplying does not do exactly.
pub fn shifted(number: f64, places: i32) -> f64 {
    format!("{number}e{places}").parse().unwrap_or(number)
}

/// The cell with plain digits, spaces and minus signs, and whether a percent sign was taken off it.
fn tidy(cell: &str) -> (String, bool) {
    // Folding all of Unicode's compatible forms would make 10² into 102.
    let is_variant = |letter: char| letter.is_whitespace() || ('！'..='～').contains(&letter);
    let plain = |letter: char| match letter {
        '−' => '-',
        _ if !letter.is_ascii() && is_variant(letter) => letter.nfkc().next().unwrap_or(letter),
        _ => letter,
    };
    let text: String = cell.chars().map(plain).collect();
    match text.strip_suffix('%') {
        Some(number) => (number.trim_end().into(), true),
        None => (text, false),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(cell: &str, beside: &[&str], usual: Option<Decimal>) -> Option<f64> {
        Style::shown_by(beside.iter().copied().chain([cell]), usual, None).read(cell).ok()
    }

    #[test]
    fn numbers_with_one_meaning_need_no_context() {
        for cell in
            ["-1234.5", "-1234,5", "-1,234.5", "-1.234,5", "−1\u{202f}234,5", "-1'234.5", "-1,2345E+03", "-１２３４.５"]
        {
            assert_eq!(read(cell, &[], None), Some(-1234.5), "{cell}");
        }
        assert_eq!(read("0,125", &["7.5"], Some(Decimal::Point)), Some(0.125));
        for cell in ["1,2,3", "12 5", "1.2.3", "10²", "<0.1", "5 mg", "1,23,456", "63%", "0x10", "1/2", "."] {
            assert_eq!(read(cell, &[], Some(Decimal::Point)), None, "{cell}");
        }
    }

    #[test]
    fn three_digits_after_a_mark_are_read_only_as_the_sheet_shows() {
        assert_eq!(read("1.234", &[], Some(Decimal::Point)), Some(1.234));
        assert_eq!(read("1.234", &[], None), None);
        assert_eq!(read("1,234", &["7,5"], None), Some(1.234));
        assert_eq!(read("1,234", &["2,000.5"], None), Some(1234.0));
        assert_eq!(read("1,234", &["7.5"], Some(Decimal::Point)), None);
        assert_eq!(read("1.234", &["7,5"], Some(Decimal::Point)), None);
        assert_eq!(read("1,234", &["7,5", "7.5"], None), None);
    }
}
