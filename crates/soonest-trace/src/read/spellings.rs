//! Catches two times that differ in the file, but would be read as one float.
//!
//! Rounding to a float never reverses two times, so this is the only way in which it can change the
//! order of events. Long times that stay apart are no fault.

use std::collections::BTreeMap;

use soonest_core::Time;

use super::decimal::Decimal;
use super::{Fault, quote};

/// How the file first wrote each float that may still be pending, by the float's key.
#[derive(Default)]
pub(super) struct Spellings(BTreeMap<u64, Box<str>>);

impl Spellings {
    /// Notes that `text` was read as the float of this key.
    pub(super) fn note(&mut self, key: u64, text: &str) -> Result<(), Fault> {
        let earlier = self.0.entry(key).or_insert_with(|| text.into());
        if **earlier == *text || are_one_time(earlier, text, f64::from_key(key)) {
            return Ok(());
        }
        Err(Fault::TooPrecise { time: quote(text.as_bytes()), earlier: quote(earlier.as_bytes()) })
    }

    /// Forgets the times before that of a removal, at which nothing can be pending.
    pub(super) fn forget_before(&mut self, key: u64) {
        while let Some(first) = self.0.first_entry().filter(|first| *first.key() < key) {
            first.remove();
        }
    }
}

/// Whether two texts that both round to `float` are one number, or that float printed at two
/// precisions, as `0.1` and `0.10000000000000001` are.
fn are_one_time(a: &str, b: &str, float: f64) -> bool {
    if float.is_infinite() {
        return true;
    }
    let precisions_differ = a.len() != b.len();
    let (a, b) = (Decimal::of(a), Decimal::of(b));
    a == b || precisions_differ && a.is_print_of(float) && b.is_print_of(float)
}
