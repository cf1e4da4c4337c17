//! Makes the examples in the README and the manual run as doctests.

macro_rules! pages {
    ($($name:ident $path:literal)*) => {$(
        #[cfg(all(feature = "heap", feature = "serde", feature = "shared"))]
        #[cfg(all(feature = "sim", feature = "timer", feature = "trace"))]
        #[doc = include_str!(concat!("../../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme "README.md"
}
