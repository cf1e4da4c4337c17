//! Who takes part in a race.

use serde::{Deserialize, Serialize};

/// What a contender is to the comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// One of soonest's.
    Ours,
    /// A peer that does the same job.
    Exact,
    /// A peer that orders by time alone, and so does less.
    Loose,
    /// No rival: it orders nothing, and shows what the harness itself costs.
    Floor,
}

/// A queue or a timer that can be measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contender {
    /// Its name in options and results.
    pub name: &'static str,
    /// What it is to the comparison.
    pub kind: Kind,
    /// It takes minutes to fill with millions of events, so it does that only if asked to by name.
    pub slow: bool,
    /// It spreads its work evenly over its operations, so a short lap is a fair sample.
    pub(crate) even: bool,
    /// It cannot take a time before the last that it gave.
    pub(crate) monotone: bool,
}

impl Contender {
    pub(crate) const fn new(name: &'static str, kind: Kind) -> Self {
        Self { name, kind, slow: false, even: false, monotone: false }
    }

    pub(crate) const fn slow(self) -> Self {
        Self { slow: true, even: true, ..self }
    }

    pub(crate) const fn even(self) -> Self {
        Self { even: true, ..self }
    }

    pub(crate) const fn monotone(self) -> Self {
        Self { monotone: true, ..self }
    }
}
