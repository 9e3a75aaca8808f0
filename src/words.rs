//! Counts, shares and lists, as messages and pages write them.

/// A list in a message shows this many items.
const SHOWN: usize = 12;

/// "a, b, c", with "..." in place of the rest of a long list.
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(SHOWN).map(|item| item.to_string()).collect();
    shown.join(", ") + if items.next().is_some() { ", ..." } else { "" }
}

/// The noun, as it stands after this number.
pub fn plural(number: usize, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if number == 1 => noun.into(),
        Some(stem) => format!("{stem}ies"),
        None => format!("{noun}s"),
    }
}

pub fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// The nearest number with this many significant digits.
pub fn to_digits(number: f64, digits: usize) -> f64 {
    let rounded = format!("{number:.*e}", digits.clamp(1, 17) - 1).parse().ok();
    rounded.filter(|rounded: &f64| rounded.is_finite()).unwrap_or(number)
}
