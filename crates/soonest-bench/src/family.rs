//! Families of workloads: the unit of each, and the peers that ours are compared with in it.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::contender::Rival;

/// Workloads that share a unit and are summed up together. In every unit, less is better.
// An alias is a family that earlier result files have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Family {
    /// The hold model, with each distribution of delays.
    Hold,
    /// Exponential hold, with one thing changed.
    Variations,
    /// Uses other than simulation: sorting, and searching for paths.
    Programs,
    /// The traces that were named on the command line, each in full.
    Traces,
    /// The excerpts of real simulators' traces that are built in.
    Excerpts,
    /// Patterns built to hurt.
    Cliffs,
    /// Hold on many small queues at once.
    SmallQueues,
    /// Operations on a whole queue.
    Bulk,
    /// Events that are mostly cancelled or moved.
    #[serde(alias = "keep-alive")]
    Agenda,
    /// What an agenda costs over its queue, and a simulator over its agenda.
    #[serde(alias = "agenda-hold", alias = "simulator")]
    Layers,
    /// Timeouts in a tokio program.
    DelayQueue,
    /// One queue, several threads.
    Threads,
    /// Setting and cancelling alarms.
    Timer,
    /// How late alarms fire.
    #[serde(alias = "burst")]
    Lateness,
    /// The most that a queue allocates.
    #[serde(alias = "timeout-memory")]
    Memory,
    /// The slowest single call.
    #[serde(alias = "timeout-pauses")]
    Pauses,
}

impl Family {
    /// Its name in options.
    pub fn name(self) -> String {
        self.to_possible_value().expect("no family is hidden").get_name().to_owned()
    }

    /// Its name in a heading.
    pub(crate) fn title(self) -> String {
        let mut title = self.name().replace('-', " ");
        title[..1].make_ascii_uppercase();
        title
    }

    /// What its samples measure.
    pub(crate) fn unit(self) -> &'static str {
        match self {
            Self::Bulk => "ns for a call",
            Self::Programs => "ns for a remove and the adds that follow it",
            Self::Agenda => "ns for a step",
            Self::DelayQueue => "ns for a reset, or for an insert and a removal",
            Self::Timer => "ns for an add and a cancel",
            Self::Lateness => "µs late",
            Self::Memory => "bytes for an event",
            Self::Pauses => "µs for the slowest call",
            _ => "ns for a remove and an add",
        }
    }

    /// Whom ours are compared with.
    pub(crate) fn rivals(self) -> &'static [Rival] {
        match self {
            Self::Hold | Self::Variations | Self::Programs | Self::Traces | Self::Excerpts => {
                &[Rival::AnyPeer, Rival::ExactPeer]
            }
            Self::Cliffs | Self::SmallQueues | Self::Bulk => &[Rival::Named("BinaryHeap")],
            Self::Threads => &[Rival::AnyPeer, Rival::Named("crossbeam-skiplist")],
            _ => &[Rival::AnyPeer],
        }
    }

    /// Whether its samples are the nanoseconds that an operation takes on average.
    pub fn is_per_operation(self) -> bool {
        !matches!(self, Self::Lateness | Self::Memory | Self::Pauses)
    }

    /// Whether its workloads are recordings, each of which has one size of its own.
    pub fn is_recorded(self) -> bool {
        matches!(self, Self::Traces | Self::Excerpts)
    }
}
