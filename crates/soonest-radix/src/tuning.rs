//! The thresholds, each with the measurement that chose it (on Zen 3), and its shrunk values.

use soonest_core::threshold;

/// Entries in a block; at most 64. On hold, 32 was 4% slower and 16 was 14% slower.
pub(crate) const BLOCK: usize = threshold!(64, [2, 8, 3]);

/// Entries in the inbox. On hold, 32 was 2% slower, and no inbox 15% slower.
pub(crate) const INBOX: usize = threshold!(64, [1, 8, 11]);

/// The most entries that are sorted in one go, as many as the sort has lanes. More are split.
pub(crate) const SORT_MAX: usize = threshold!(64, [2, 8, 13]);

/// Buckets are sorted together until they make a run this long. 20 was no faster, and 28 slower.
pub(crate) const SORT_MIN: usize = threshold!(12, [1, 2, 9]);

/// A split aims at buckets of half this many entries or more. 32 and 60 were both 3% slower.
pub(crate) const BUCKET_AIM: usize = threshold!(48, [1, 6, 2]);

/// The bits of the widest level. 9 was 6% slower, and 13 no faster.
pub(crate) const LEVEL_BITS_MAX: u32 = threshold!(11, [1, 4, 2]);

/// A level's bits beyond those that the entries at hand call for. 2 and 6 were both 5% slower.
pub(crate) const LEVEL_BITS_SPARE: u32 = threshold!(4, [1, 2, 5]);

/// The pace is measured over at least this many entries, so over a few runs.
pub(crate) const PACE_SAMPLE: usize = threshold!(128, [2, 16, 3]);

/// A run that grows past this is cut short. 64 was 15% slower on bursts, and 120 no faster.
pub(crate) const RUN_MAX: usize = threshold!(80, [2, 10, 6]);

/// The same for a run that grows at its front, which moves nothing. Descending adds were three
/// times slower when held to `RUN_MAX`.
pub(crate) const STACK_MAX: usize = threshold!(4096, [2, 64, 7]);

/// A queue that has shrunk to this many entries is only a run again. Buckets win from about 40.
pub(crate) const SMALL: usize = threshold!(32, [1, 4, 12]);

/// Entries that stay in a run that is cut short, and that come from the side heap at a time. From 8
/// to 32, the cliffs differ by a few percent.
pub(crate) const RUN_KEPT: usize = threshold!(24, [2, 3, 5]);

/// One trip through the side heap costs as much as moving this many entries to another bucket. With
/// 4, descending adds were a quarter slower; with 16, adds in the past were a third slower.
pub(crate) const SIDE_COST: usize = threshold!(8, [1, 8, 2]);

/// A payload of more bytes is boxed. Boxes were up to 40% slower at 56, and 25% faster at 128.
pub(crate) const INLINE_MAX: usize = 80;

/// Boxed payloads are fetched this many removals ahead, which is about one miss to memory.
pub(crate) const PREFETCH_AHEAD: usize = 8;
