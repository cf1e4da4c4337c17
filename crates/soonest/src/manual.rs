//! The manual, a page to a module. The benchmarks' figures are in the repository's `results` folder.

/// Makes a module of each page, whose examples thus run as doctests.
///
/// A page names another by a label, which it defines at its end as a file. The first definition of a
/// label counts, so here each page is preceded by definitions that lead to the modules.
macro_rules! pages {
    ($($name:ident $label:literal)*) => {
        pages!(@each concat!(
            $("[", $label, "]: crate::manual::", stringify!($name), "\n",)*
            "[results]: crate::manual\n",
        ); $($name $label)*);
    };
    (@each $definitions:expr; $($name:ident $label:literal)*) => {$(
        #[doc = $definitions]
        #[doc = include_str!(concat!("../docs/", $label, ".md"))]
        pub mod $name {}
    )*};
}

pages! {
    agenda "agenda"
    benchmarks "benchmarks"
    checkpoints "checkpoints"
    choosing_a_backend "choosing-a-backend"
    coming_from "coming-from"
    delay_queue "delay-queue"
    queue "queue"
    shared_queue "shared-queue"
    simulator "simulator"
    testing "testing"
    timer "timer"
    traces "traces"
    writing_a_backend "writing-a-backend"
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod package_readme {}

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
mod repository_readme {}
