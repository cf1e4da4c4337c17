//! A trace in memory.

use std::fmt;

use soonest_core::{Priority, Time};

/// A program's queue operations, checked and ready to replay.
///
/// Events are numbered from 0 in the order of adding. Where the program broke a tie in another
/// order than ours, the tied events have traded numbers. So each removal names exactly the event
/// that an [`EventQueue`](soonest_core::EventQueue) returns, and each cancel one that it holds.
///
/// ```
/// use soonest::trace::Trace;
///
/// let text = "op,time,id\nadd,20,first\nadd,20,second\nremove,20,second\n";
/// let trace = Trace::read("example", text.as_bytes())?;
/// assert_eq!((trace.adds(), trace.removes(), trace.other_ties()), (2, 1, 1));
/// assert_eq!(trace.ops()[2].id(), 0);
/// # Ok::<(), soonest_trace::ReadError>(())
/// ```
#[derive(Clone)]
pub struct Trace {
    pub(crate) name: String,
    pub(crate) ops: Vec<Op>,
    pub(crate) lines: Lines,
    pub(crate) time_kind: TimeKind,
    pub(crate) other_ties: usize,
}

impl Trace {
    /// What errors call the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The operations, in the order in which they happened. There is at least one.
    pub fn ops(&self) -> &[Op] {
        &self.ops
    }

    /// The line of the file, from 1, on which `ops()[index]` starts. O(log n).
    pub fn line(&self, index: usize) -> u64 {
        self.lines.get(index)
    }

    /// The type whose keys the operations hold.
    pub fn time_kind(&self) -> TimeKind {
        self.time_kind
    }

    /// How often the program removed an event while an older one of the same time and priority was
    /// pending.
    pub fn other_ties(&self) -> usize {
        self.other_ties
    }

    /// The number of adds. O(n).
    pub fn adds(&self) -> usize {
        self.count(Action::Add)
    }

    /// The number of removals. O(n).
    pub fn removes(&self) -> usize {
        self.count(Action::Remove)
    }

    /// The number of cancels. O(n).
    pub fn cancels(&self) -> usize {
        self.count(Action::Cancel)
    }

    /// The most events that were pending at once. O(n).
    pub fn peak_pending(&self) -> usize {
        self.pending().max().unwrap_or(0)
    }

    /// The mean number of events that were pending after an operation. O(n).
    pub fn mean_pending(&self) -> f64 {
        self.pending().map(|pending| pending as f64).sum::<f64>() / self.ops.len() as f64
    }

    fn count(&self, action: Action) -> usize {
        self.ops.iter().filter(|op| op.action() == action).count()
    }

    fn pending(&self) -> impl Iterator<Item = usize> {
        self.ops.iter().scan(0, |pending, op| {
            *pending = if op.action() == Action::Add { *pending + 1 } else { *pending - 1 };
            Some(*pending)
        })
    }
}

/// Leaves out the operations, which may be millions.
impl fmt::Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trace")
            .field("name", &self.name)
            .field("ops", &self.ops.len())
            .field("time_kind", &self.time_kind)
            .finish_non_exhaustive()
    }
}

/// What a row did with its event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// It was added.
    Add,
    /// The program's queue returned it.
    Remove,
    /// It was cancelled.
    Cancel,
}

impl Action {
    /// What the `op` column calls it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Add => "add",
            Self::Remove => "remove",
            Self::Cancel => "cancel",
        }
    }
}

/// One row of a trace, in 16 bytes: an action, and the event that it concerns.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Op {
    pub(crate) key: u64,
    priority: Priority,
    /// The id, above two bits for the action.
    tag: u32,
}

impl Op {
    /// The number of ids that fit.
    pub(crate) const IDS: u32 = 1 << 30;

    pub(crate) fn new(action: Action, key: u64, priority: Priority, id: u32) -> Self {
        Self { key, priority, tag: id << 2 | action as u32 }
    }

    /// What was done.
    #[inline]
    pub fn action(self) -> Action {
        match self.tag & 3 {
            0 => Action::Add,
            1 => Action::Remove,
            _ => Action::Cancel,
        }
    }

    /// The [key](Time::to_key) of the event's time, as a time of the trace's [`TimeKind`].
    #[inline]
    pub fn key(self) -> u64 {
        self.key
    }

    /// The event's priority: [`Priority::MAX`] if the file gave none.
    #[inline]
    pub fn priority(self) -> Priority {
        self.priority
    }

    /// The event's number, which is how many adds came before its own. It is below 2<sup>30</sup>.
    #[inline]
    pub fn id(self) -> u32 {
        self.tag >> 2
    }

    /// The event's place in our order.
    pub(crate) fn place(self) -> (u64, Priority, u32) {
        (self.key, self.priority, self.id())
    }
}

impl fmt::Debug for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(self.action().name())
            .field("key", &self.key)
            .field("priority", &self.priority)
            .field("id", &self.id())
            .finish()
    }
}

/// The type of a trace's times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TimeKind {
    /// All are integers, and none is negative.
    #[default]
    U64,
    /// All are integers, and some are negative.
    I64,
    /// Some are floats.
    F64,
}

impl TimeKind {
    /// The time that a key stands for, written so that it reads back as the same.
    pub fn show(self, key: u64) -> impl fmt::Display {
        Shown(self, key)
    }
}

/// `u64`, `i64` or `f64`.
impl fmt::Display for TimeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::U64 => "u64",
            Self::I64 => "i64",
            Self::F64 => "f64",
        })
    }
}

struct Shown(TimeKind, u64);

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self(TimeKind::U64, key) => key.fmt(f),
            Self(TimeKind::I64, key) => i64::from_key(key).fmt(f),
            Self(TimeKind::F64, key) => fmt::Debug::fmt(&f64::from_key(key), f),
        }
    }
}

/// The line of each operation. Only those that do not follow the one before are stored.
#[derive(Clone, Default)]
pub(crate) struct Lines {
    /// An operation's index, and how far its line is ahead of that.
    jumps: Vec<(u32, u32)>,
}

impl Lines {
    /// Notes the line of the next operation. Both are below [`Op::IDS`].
    pub(crate) fn push(&mut self, index: usize, line: u64) {
        let ahead = (line - index as u64) as u32;
        if self.jumps.last().is_none_or(|&(_, last)| last != ahead) {
            self.jumps.push((index as u32, ahead));
        }
    }

    pub(crate) fn get(&self, index: usize) -> u64 {
        let after = self.jumps.partition_point(|&(start, _)| start as usize <= index);
        index as u64 + u64::from(self.jumps[after - 1].1)
    }
}
