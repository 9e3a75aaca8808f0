//! Evenly stepped values, counted in decimal so that three steps of 0.1 are exactly the 0.3 a person writes.

/// The values `(first + k * step) * 10^exponent` for `k` in `0..count`.
#[derive(Debug, Clone)]
pub struct Grid {
    first: i128,
    step: i128,
    exponent: i32,
    count: u64,
    /// The first value and the step, as doubles.
    start: f64,
    stride: f64,
}

/// Doubles hold whole numbers up to here exactly.
pub const LARGEST_EXACT: f64 = (1_u64 << 53) as f64;

impl Grid {
    /// `None` if the three numbers are too far apart in size to be counted together.
    pub fn new(min: f64, max: f64, step: f64) -> Option<Self> {
        let decimals = [decimal(min)?, decimal(max)?, decimal(step)?];
        let exponent = decimals.iter().filter(|(digits, _)| *digits != 0).map(|(_, exponent)| *exponent).min()?;
        let [first, last, step] = decimals.map(|(digits, own)| match digits {
            0 => Some(0),
            _ => digits.checked_mul(10_i128.checked_pow(own.abs_diff(exponent))?),
        });
        let count = u64::try_from(last?.checked_sub(first?)? / step? + 1).ok()?;
        Some(Self::of(first?, step?, exponent, count))
    }

    fn of(first: i128, step: i128, exponent: i32, count: u64) -> Self {
        Self { first, step, exponent, count, start: to_double(first, exponent), stride: to_double(step, exponent) }
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    /// The values from index `first` to index `last`.
    pub fn window(&self, first: u64, last: u64) -> Self {
        Self::of(self.first + i128::from(first) * self.step, self.step, self.exponent, last - first + 1)
    }

    pub fn value(&self, index: u64) -> f64 {
        to_double(self.first + i128::from(index) * self.step, self.exponent)
    }

    pub fn nearest(&self, value: f64) -> u64 {
        let steps = (value - self.start) / self.stride;
        let guess = ((steps + 0.5) as u64).min(self.count - 1);
        // Only near halfway, or where steps are tiny beside the values, may the division be off by one.
        if (steps - guess as f64).abs() < 0.49 && value.abs().max(self.start.abs()) < 1e12 * self.stride {
            return guess;
        }
        let gap = |index: &u64| (self.value(*index) - value).abs();
        (guess.saturating_sub(1)..self.count.min(guess + 2)).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(guess)
    }
}

/// The double nearest `digits * 10^exponent`.
fn to_double(digits: i128, exponent: i32) -> f64 {
    const POWERS: [f64; 20] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19];
    let exact = i64::try_from(digits).ok().filter(|digits| digits.unsigned_abs() <= 1 << 53);
    match (exact, POWERS.get(exponent.unsigned_abs() as usize)) {
        // Both operands are exact, so there is one correct rounding.
        (Some(digits), Some(power)) if exponent < 0 => digits as f64 / power,
        (Some(digits), Some(power)) => digits as f64 * power,
        _ => parsed(digits, exponent),
    }
}

#[cold]
fn parsed(digits: i128, exponent: i32) -> f64 {
    format!("{digits}e{exponent}").parse().unwrap_or(f64::NAN)
}

/// The shortest `digits * 10^exponent` that reads back as this double.
fn decimal(value: f64) -> Option<(i128, i32)> {
    let text = format!("{value:e}");
    let (mantissa, exponent) = text.split_once('e')?;
    let places = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    Some((mantissa.replace('.', "").parse().ok()?, exponent.parse::<i32>().ok()? - places as i32))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(min: f64, max: f64, step: f64) -> Vec<f64> {
        let grid = Grid::new(min, max, step).unwrap();
        (0..grid.count()).map(|index| grid.value(index)).collect()
    }

    #[test]
    fn values_are_the_decimals_a_person_writes() {
        assert_eq!(values(0.0, 0.7, 0.1), [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]);
        assert_eq!(values(-0.15, 0.2, 0.15), [-0.15, 0.0, 0.15]);
        assert_eq!(values(1e-40, 3.5e-40, 1e-40), [1e-40, 2e-40, 3e-40]);
        assert_eq!(values(0.0, 3e100, 1e100), [0.0, 1e100, 2e100, 3e100]);
    }

    #[test]
    fn every_whole_double_is_its_own_nearest_value() {
        let grid = Grid::new(-LARGEST_EXACT, LARGEST_EXACT, 1.0).unwrap();
        for value in [-LARGEST_EXACT, -1.0, 0.0, 1.0, 3.0, LARGEST_EXACT - 1.0, LARGEST_EXACT] {
            assert_eq!(grid.value(grid.nearest(value)), value);
        }
    }
}
