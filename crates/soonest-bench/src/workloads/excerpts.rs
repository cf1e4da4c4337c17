//! Excerpts of real simulators' traces. They are built into the program, so it needs no files.

use soonest::trace::Trace;

use super::Setup;
use super::script::Script;
use crate::Entrant;

/// A file of the folder `excerpts`.
#[derive(Clone, Copy)]
pub(super) struct Excerpt {
    pub(super) name: &'static str,
    /// It is written down so that listing the workloads need not read the file.
    pub(super) mean_pending: usize,
    gzip: &'static [u8],
}

macro_rules! excerpt {
    ($name:literal, $mean_pending:literal) => {
        Excerpt {
            name: $name,
            mean_pending: $mean_pending,
            gzip: include_bytes!(concat!("../../excerpts/", $name, ".csv.gz")),
        }
    };
}

pub(super) static ALL: [Excerpt; 7] = [
    excerpt!("ixa-births", 1_022),
    excerpt!("ns3-tcp", 1_307),
    excerpt!("ns3-wifi", 137),
    excerpt!("peersim-gossip", 49_911),
    excerpt!("peersim-small", 1_045),
    excerpt!("simpy-float", 17_878),
    excerpt!("simpy-ties", 4_452),
];

impl Excerpt {
    fn read(self) -> Trace {
        Trace::read(self.name, self.gzip).expect("the excerpts are valid traces")
    }

    pub(super) fn entrants(self, setup: Setup) -> Vec<Entrant> {
        Script::of_monotone_trace(move || self.read()).entrants(setup.payload)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_excerpt_is_listed_with_its_own_size() {
        for excerpt in ALL {
            let mean_pending = excerpt.read().mean_pending().round() as usize;
            assert_eq!(mean_pending, excerpt.mean_pending, "{}", excerpt.name);
        }
    }
}
