//! The exact value of a number as it is written, which parsing it as a float would round.

/// The magnitude `digits` × 10<sup>`exponent`</sup>. Equal magnitudes are equal, however written.
#[derive(PartialEq)]
pub(super) struct Decimal {
    /// They neither start nor end with a zero, so zero has none.
    digits: String,
    exponent: i64,
}

impl Decimal {
    /// The magnitude of `text`, which is a finite number with a decimal point or comma, or neither.
    pub(super) fn of(text: &str) -> Self {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
        let written = format!("{whole}{fraction}");
        let significant = written.trim_start_matches(['+', '-', '0']);
        let digits = significant.trim_end_matches('0');
        if digits.is_empty() {
            return Self { digits: String::new(), exponent: 0 };
        }
        // A finite number's exponent can overflow only downwards.
        let exponent = i64::from(exponent.parse().unwrap_or(i32::MIN));
        let zeros = (significant.len() - digits.len()) as i64;
        Self { digits: digits.to_owned(), exponent: exponent + zeros - fraction.len() as i64 }
    }

    /// Whether printing `float` can give this: in its shortest form, or rounded to as many digits.
    pub(super) fn is_print_of(&self, float: f64) -> bool {
        /// No `f64` has more significant digits.
        const MOST_DIGITS: usize = 767;
        let precision = self.digits.len().clamp(1, MOST_DIGITS) - 1;
        [format!("{float:e}"), format!("{float:.precision$e}")]
            .iter()
            .any(|print| Self::of(print) == *self)
    }
}
