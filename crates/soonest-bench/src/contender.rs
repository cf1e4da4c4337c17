//! The queues and timers that are compared, and which of them a ratio is taken against.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a contender is to the comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    /// One of soonest's.
    Ours,
    /// A peer that does the same job.
    Exact,
    /// A peer that orders by time alone, and so does less.
    Loose,
    /// It orders nothing, and is there to show what the harness itself costs.
    Floor,
}

/// A queue or a timer that can be measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Contender {
    /// Its name in options and results.
    pub(crate) name: &'static str,
    /// What it is to the comparison.
    pub(crate) kind: Kind,
    /// It takes minutes to fill with millions of events, so it does that only if asked to by name.
    pub(crate) slow: bool,
    /// Its costs are not amortized over many operations, so a short lap is a fair sample.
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

/// The other side of a ratio. It is chosen anew in each cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rival {
    /// The fastest peer, exact or loose.
    AnyPeer,
    /// The fastest exact peer.
    ExactPeer,
    /// The fastest of ours.
    Ours,
    /// One contender.
    Named(&'static str),
}

impl fmt::Display for Rival {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::AnyPeer => "the fastest peer",
            Self::ExactPeer => "the fastest exact peer",
            Self::Ours => "the fastest of ours",
            Self::Named(name) => name,
        })
    }
}
