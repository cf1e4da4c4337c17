//! The machine and the build that a run was measured on.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

/// What a result file says of where it was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Environment {
    /// The processor's model.
    pub(crate) cpu: String,
    /// The threads that could run at once.
    pub(crate) cores: usize,
    /// The compiler's version.
    pub(crate) compiler: String,
    /// The compiler's flags.
    pub(crate) flags: String,
    /// The version of soonest, and of each peer's crate.
    pub(crate) versions: BTreeMap<String, String>,
}

impl Environment {
    pub(crate) fn here() -> Self {
        let system =
            System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let pins = include_str!("../Cargo.toml").lines().filter_map(|line| {
            let (name, rest) = line.split_once(" = ")?;
            Some((name, rest.split_once("\"=")?.1.split_once('"')?.0))
        });
        let brand = system.cpus().first().map_or("unknown", |cpu| cpu.brand().trim());
        Self {
            cpu: brand.to_owned() + &generation().unwrap_or_default(),
            cores: cores(),
            compiler: env!("COMPILER").to_owned(),
            flags: env!("FLAGS").trim().to_owned(),
            versions: (pins.chain([("soonest", env!("CARGO_PKG_VERSION"))]))
                .map(|(name, version)| (name.to_owned(), version.to_owned()))
                .collect(),
        }
    }
}

/// The processor's family and model, where Linux tells them. A virtual machine's brand does not.
fn generation() -> Option<String> {
    let text = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let field = |wanted| {
        let mut fields = text.lines().filter_map(|line| line.split_once(':'));
        fields.find(|(name, _)| name.trim() == wanted).map(|(_, value)| value.trim())
    };
    Some(format!(" (family {}, model {})", field("cpu family")?, field("model")?))
}

/// The threads that can run at once.
pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
