//! Units in headings. Only what is known to be a unit counts as one, since "yield (SD)" is no yield.

use unicode_normalization::UnicodeNormalization;

const PREFIXES: [char; 11] = ['p', 'n', 'μ', 'u', 'm', 'c', 'd', 'h', 'k', 'M', 'G'];
const PREFIXED: &str = "m g s A K mol M L l Hz Pa bar J cal eV W Wh Ah V Ω ohm S F T B Da U";
/// Alone, "min" may be a minimum and "N" a count, so neither is here.
const PLAIN: &str = "°C °F ° C degC deg rad Å h hr hrs hours d days sec seconds mins minutes kN mN Nm atm psi Torr \
                     rpm ppm ppb eq equiv wt wt. vol vol. v w cP dB KiB MiB GiB $ € £ USD EUR GBP";

/// The ways to part a heading into a name and the rest: "temp (°C)", "temp / °C" and "yield %".
pub fn splits(heading: &str) -> impl Iterator<Item = (&str, &str)> {
    // Either part may have brackets of its own: "Pd(OAc)2 (mol%)", "heat (J/(mol K))".
    let open = heading.strip_suffix([')', ']']).unwrap_or_default();
    let sign = heading.find(['%', '°', '℃']).map(|at| heading.split_at(at));
    let splits = [open.rsplit_once(['(', '[']), open.split_once(['(', '[']), heading.split_once(" / "), sign]
        .into_iter()
        .flatten();
    splits.map(|(name, rest)| (name.trim_end_matches([' ', '/', ',']), rest.trim()))
}

/// Such as "mg/mL", "mol%" or "m s⁻¹".
pub fn is_unit(text: &str) -> bool {
    let text = text.nfkc().collect::<String>().replace("/min", "/s");
    // A dot does not part factors, or "s.d." would be seconds times days.
    let factors = text.trim_start_matches("1/").trim_end_matches('.').split([' ', '/', '·', '⋅', '*', '%', '(', ')']);
    let without_power = |factor| str::trim_end_matches(factor, |end: char| end.is_ascii_digit() || "^-−".contains(end));
    let mut symbols = factors.filter(|factor| !factor.is_empty()).map(without_power).peekable();
    ["%", "-", "a.u."].contains(&text.as_str()) || (symbols.peek().is_some() && symbols.all(is_symbol))
}

fn is_symbol(symbol: &str) -> bool {
    let is_in = |list: &str, symbol: &str| list.split(' ').any(|known| known == symbol);
    is_in(PLAIN, symbol)
        || is_in(PREFIXED, symbol)
        || symbol.strip_prefix(PREFIXES).is_some_and(|base| is_in(PREFIXED, base))
}

/// As keyboards allow: C for °C, and uL for µL. Case counts, since mM is not mm.
pub fn is_same_unit(one: &str, other: &str) -> bool {
    let plain = |unit: &str| {
        let unit: String = unit.replace('º', "").nfkc().filter(|letter| !" °".contains(*letter)).collect();
        unit.trim_start_matches("deg").replace('μ', "u")
    };
    plain(one) == plain(other)
}

#[cfg(test)]
mod tests {
    use super::is_unit;

    #[test]
    fn a_statistic_is_no_unit() {
        for unit in ["%", "℃", "mg/mL", "µM", "mol%", "wt.%", "% w/w", "m s⁻¹", "1/h", "mL/min", "J/(mol K)", "equiv."]
        {
            assert!(is_unit(unit), "{unit}");
        }
        let others = "SD,sd,s.d.,SE,s.e.m.,SEM,std,stdev,err,error,±,+/-,± %,CI,95%,95% CI,var,n,N,n=3,min,max,% min,\
                      predicted,mean,σ,%RSD,CV,24 h,2,";
        for other in others.split(',') {
            assert!(!is_unit(other), "{other}");
        }
    }
}
