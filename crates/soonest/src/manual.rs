//! Makes the examples in the README and the manual run as doctests.

macro_rules! pages {
    ($($name:ident $path:literal)*) => {$(
        #[cfg(all(feature = "checkpoint-files", feature = "heap", feature = "shared"))]
        #[cfg(all(feature = "sim", feature = "timer", feature = "trace"))]
        #[doc = include_str!(concat!("../../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme "README.md"
    agenda "docs/agenda.md"
    checkpoints "docs/checkpoints.md"
    choosing_a_backend "docs/choosing-a-backend.md"
    queue "docs/queue.md"
    shared_queue "docs/shared-queue.md"
    simulator "docs/simulator.md"
    timer "docs/timer.md"
    traces "docs/traces.md"
    writing_a_backend "docs/writing-a-backend.md"
}
