//! The thresholds. Fuzzing shrinks them, so that short inputs reach every rare path.

const fn tuned(measured: usize, fuzzing: usize) -> usize {
    if cfg!(fuzzing) { fuzzing } else { measured }
}

/// Entries in a block.
pub(crate) const BLOCK: usize = tuned(64, 2);

/// Entries in the inbox.
pub(crate) const INBOX: usize = tuned(64, 3);

/// The most entries that are sorted in one go. A bucket with more is split.
pub(crate) const SORT_MAX: usize = tuned(64, 4);

/// Buckets are sorted together until they make a run this long.
pub(crate) const SORT_MIN: usize = tuned(12, 2);

/// A split aims at buckets of between half this many entries and this many.
pub(crate) const BUCKET_AIM: usize = tuned(48, 2);

/// The widest level has this many bits.
pub(crate) const LEVEL_BITS_MAX: u32 = tuned(11, 3) as u32;

/// A level may have this many bits more than the entries at hand call for.
pub(crate) const LEVEL_BITS_SPARE: u32 = tuned(4, 1) as u32;

/// The pace is measured over at least this many entries.
pub(crate) const PACE_SAMPLE: usize = tuned(128, 4);

/// A run that grows past this is cut short.
pub(crate) const RUN_MAX: usize = tuned(80, 5);

/// A queue that has shrunk to this many entries is only a run again.
pub(crate) const SMALL: usize = tuned(32, 2);

/// Entries that stay in the run when it is cut short, and that come from the side heap at a time.
pub(crate) const RUN_KEPT: usize = tuned(24, 2);

/// One trip through the side heap costs as much as moving this many entries to another bucket.
pub(crate) const SIDE_COST: usize = tuned(8, 1);

/// A payload of more bytes than this is boxed.
pub(crate) const INLINE_MAX: usize = 80;

/// Boxed payloads are prefetched this many removals before their own.
pub(crate) const PREFETCH_AHEAD: usize = 8;

pub(crate) const STACK_MAX: usize = tuned(4096, 9);
