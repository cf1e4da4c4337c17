//! Parts for writing a queue: what all backends share.
//!
//! A backend turns each [`Event`](crate::Event) into an [`Entry`], which has a key in place of the
//! time, and keeps the entries in order. [`impl_queue_traits!`](crate::impl_queue_traits) then gives
//! it the standard traits, or [`impl_queue_api!`](crate::impl_queue_api) those and its methods too.

mod api;
mod conversions;
mod entry;
mod iter;
mod least;
mod prefetch;
mod threshold;
mod tournament;
mod traits;

pub use entry::{Entry, Rank, is_due, key_of, last_due_key};
pub use iter::{Events, in_order, with_len};
pub use least::least;
pub use prefetch::prefetch;
pub use tournament::{Leaf, Tournament};
