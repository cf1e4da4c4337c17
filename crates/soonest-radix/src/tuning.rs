//! The thresholds, each with the measurement that chose it (on Zen 5), and its shrunk values.

use soonest_core::threshold;

/// The most entries in a tournament. Moving them to buckets takes as long as 50 removals, so with
/// 128, a search that ended soon after the move was slower than one on a `BinaryHeap`.
pub(crate) const SEATS: usize = threshold!(256, [2, 32, 20]);

/// The adds that a tournament has numbers for. A queue that has seen so many is likely to see many more.
pub(crate) const FEW_ADDS: usize = threshold!(4096, [6, 512, 22]);

/// Above this many entries, buckets are faster than a tournament on hold. A queue goes back to one
/// at a quarter of this.
pub(crate) const SMALL: usize = threshold!(112, [1, 14, 19]);

/// The length of run to aim at, at the least and at the most. Below 32 the fixed cost of a refill
/// shows, and a run of several times the most must still sort in 100 µs.
pub(crate) const AIM_MIN: usize = threshold!(32, [1, 4, 9]);
pub(crate) const AIM_MAX: usize = threshold!(2048, [1, 256, 9]);

/// A bucket of this many times the aim is still sorted whole. At 4, hold split buckets needlessly.
pub(crate) const AIM_SLACK: usize = threshold!(6, [2, 6, 1]);

/// Up to this many entries are sorted by comparing all pairs, and more by counting.
pub(crate) const PAIRWISE_MAX: usize = threshold!(64, [2, 8, 5]);

/// The cells of a counting sort, for each entry. 2 and 8 were no faster.
pub(crate) const CELLS_PER_ENTRY: usize = threshold!(4, [1, 4, 1]);

/// The moves for each entry that finishing a sort may take, before a merge sort takes over.
pub(crate) const FINISH_MOVES: usize = threshold!(8, [0, 8, 1]);

/// The entries in a block, at the least and at the most. At a million events, 64 was 20% slower on
/// hold, and 256 no faster. A queue with the largest is taken not to fit in the cache, and prefetches them.
pub(crate) const BLOCK_MIN: usize = threshold!(8, [1, 2, 5]);
pub(crate) const BLOCK_MAX: usize = threshold!(128, [1, 16, 5]);

/// A bucket that grows to this many entries is split at once, which takes about 150 µs. A smaller
/// limit makes more bands to search: with 7,000, hold at a million events was twice as slow.
pub(crate) const BUCKET_MAX: usize = threshold!(32_768, [2, 256, 20]);

/// But a bucket may always hold one in this many of the entries, which matters past a million.
/// Without that, ten million events made 150 bands, and hold was 2.4 times as slow.
pub(crate) const BUCKET_SHARE: usize = threshold!(32, [4096, 64, 17]);

/// The most buckets in a band, whose table then takes 64 KiB.
pub(crate) const BAND_MAX: usize = threshold!(4096, [4, 512, 6]);

/// Up to this many bands are searched in turn. With 12, that is 20% faster on hold than halving.
pub(crate) const LINEAR_SEARCH_MAX: usize = threshold!(12, [1, 2, 3]);

/// Adds that never cost much may make a run this long before it is cut.
pub(crate) const RUN_MAX: usize = threshold!(4096, [3, 512, 12]);

/// What an add into the run costs beside its moves, counted in moves: a mispredicted branch.
pub(crate) const INSERT_COST: usize = threshold!(16, [1, 2, 0]);

/// A run is cut once its adds have cost this many moves, and more than [`DEEP_COST`] each. With
/// 256, the ns-3 Wi-Fi trace was a fifth slower.
pub(crate) const CUT_COST: usize = threshold!(1024, [0, 64, 5]);
pub(crate) const DEEP_COST: usize = threshold!(22, [0, 3, 1]);

/// What a refill costs beside its entries, counted in moves. From 40 to 100, traces differ by 2%.
pub(crate) const REFILL_COST: usize = 80;

/// An add that moves this many entries, and is the third in a row at one place, parks what follows it.
/// With 16, the ns-3 Wi-Fi trace was half again as slow.
pub(crate) const PARK_MOVES: usize = threshold!(4, [1, 2, 1]);

/// The pace is measured over at least this many events.
pub(crate) const PACE_SAMPLE: usize = threshold!(256, [2, 32, 5]);

/// A payload of more bytes is boxed. Boxes were no faster at 56, and 20% faster at 80.
pub(crate) const INLINE_MAX: usize = 64;

/// Boxed payloads are fetched this many removals ahead, which is about one miss to memory.
pub(crate) const PREFETCH_AHEAD: usize = 8;
