//! The run: the first entries of the queue, in order, with room at both ends.
//!
//! ```text
//! buffer   [ . . . . 40 41 41 44 47 . . . . . . . . ]        parked   [ 90 95 97 ]
//!                    ^ head         ^ tail
//! ```
//!
//! The slots from `head` up to `tail` hold entries, and no others do. These are the *active* entries.
//!
//! An add shifts entries aside, towards the nearer end. When a program adds a burst of events at one
//! place, each would shift the same entries again. So the entries behind that place are *parked*,
//! and the rest of the burst is appended. They come back when an add or a removal reaches them.

#![allow(unsafe_code)]

use alloc::vec::Vec;
use core::hint::select_unpredictable;
use core::mem::{self, MaybeUninit};
use core::ptr::{self, NonNull};
use core::slice;

use soonest_core::backend::{Entry, Rank};

use crate::tuning::{INSERT_COST, PARK_MOVES};

/// An add that belongs among this many first entries finds its place without a branch.
const WINDOW: usize = 3;

#[repr(C)]
pub(crate) struct Run<T> {
    head: NonNull<Entry<T>>,
    tail: NonNull<Entry<T>>,
    /// It is only an allocation, and its length stays zero.
    buffer: Vec<MaybeUninit<Entry<T>>>,
    parked: Vec<Entry<T>>,
    /// The rank of the first parked entry, or `Rank::MAX`.
    parked_from: Rank,
    /// The address behind the last entry that was inserted, which is only ever compared. Its lowest bit
    /// is set if that entry landed right behind the one before.
    behind_last_insert: usize,
}

// SAFETY: a run owns its entries, as a `Vec` does.
unsafe impl<T: Send> Send for Run<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Run<T> {}

/// What [`Run::insert`] did.
pub(crate) struct Inserted {
    /// What it cost beyond the least that an add can, counted in moves.
    pub(crate) cost: usize,
    /// How many entries should now be [parked](Run::park), if any.
    pub(crate) to_park: usize,
}

impl<T> Run<T> {
    pub(crate) const fn new() -> Self {
        Self {
            buffer: Vec::new(),
            head: NonNull::dangling(),
            tail: NonNull::dangling(),
            parked: Vec::new(),
            parked_from: Rank::MAX,
            behind_last_insert: 0,
        }
    }

    /// The entries in the buffer, which are all but the parked ones.
    #[inline]
    pub(crate) fn active(&self) -> &[Entry<T>] {
        // SAFETY: those slots hold entries.
        unsafe {
            slice::from_raw_parts(self.head.as_ptr(), self.tail.offset_from_unsigned(self.head))
        }
    }

    #[inline]
    pub(crate) fn active_mut(&mut self) -> &mut [Entry<T>] {
        // SAFETY: those slots hold entries.
        unsafe { slice::from_raw_parts_mut(self.head.as_ptr(), self.active().len()) }
    }

    #[inline]
    pub(crate) fn parked(&self) -> &[Entry<T>] {
        &self.parked
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.active().len() + self.parked.len()
    }

    /// Whether no entry is left, but for parked ones.
    #[inline]
    pub(crate) fn is_used_up(&self) -> bool {
        self.head == self.tail
    }

    #[inline]
    pub(crate) fn pop_first(&mut self) -> Option<Entry<T>> {
        if self.is_used_up() {
            return None;
        }
        let first = self.head;
        // SAFETY: that slot held an entry, and is now taken to be empty.
        unsafe {
            self.head = first.add(1);
            Some(first.read())
        }
    }

    /// Whether there is an empty slot before the entries.
    #[inline]
    fn has_room_before(&self) -> bool {
        self.head.as_ptr().cast_const() != self.buffer.as_ptr().cast()
    }

    /// Whether there are more than `extra` empty slots behind the entries.
    #[inline]
    fn has_room_behind(&self, extra: usize) -> bool {
        let end = self.buffer.as_ptr().wrapping_add(self.buffer.capacity());
        self.tail.as_ptr().wrapping_add(extra).cast_const() < end.cast()
    }

    /// Inserts an entry as the last of its rank.
    pub(crate) fn insert(&mut self, entry: Entry<T>) -> Inserted {
        if entry.rank() >= self.parked_from {
            self.unpark();
        }
        self.make_room(0);
        self.try_insert(entry).ok().expect("there is room")
    }

    /// Inserts an entry if it belongs among the first [`WINDOW`], and there is room before them.
    #[inline(always)]
    pub(crate) fn try_insert_early(&mut self, entry: Entry<T>) -> Result<(), Entry<T>> {
        let order = order_of(&entry);
        let is_early = self.active().get(WINDOW - 1).is_some_and(|last| order < order_of(last));
        if !(size_of::<Entry<T>>() <= 32 && is_early && self.has_room_before()) {
            return Err(entry);
        }
        // SAFETY: the slot before the head is empty, and the next ones have entries. Each is read before
        // its slot is written, and nothing in between can panic.
        unsafe {
            let (head, mut carried) = (self.head, entry);
            self.head = head.sub(1);
            for index in 0..WINDOW - 1 {
                let (next, earlier) = (head.add(index).read(), head.sub(1).add(index));
                let first;
                (first, carried) = swap_if(order < order_of(&next), next, carried);
                earlier.write(first);
            }
            head.add(WINDOW - 2).write(carried);
        }
        Ok(())
    }

    /// As [`insert`](Self::insert), unless room must be made or entries unparked first. It calls nothing.
    #[inline(always)]
    pub(crate) fn try_insert(&mut self, entry: Entry<T>) -> Result<Inserted, Entry<T>> {
        let (order, len) = (order_of(&entry), self.active().len());
        if !self.has_room_before() {
            return Err(entry);
        }
        // SAFETY: an empty slot at one end becomes the hole. The entry that chose the end also stops
        // the hole, so that stays among the entries. The new entry fills it, and nothing in between
        // can panic.
        unsafe {
            let (head, tail) = (self.head, self.tail);
            let is_before = |slot: NonNull<Entry<T>>| order < order_of(slot.as_ref());
            if len == 0 || !is_before(tail.sub(1)) {
                if !self.has_room_behind(0) || entry.rank() >= self.parked_from {
                    return Err(entry);
                }
                self.tail = tail.add(1);
                tail.write(entry);
                return Ok(Inserted { cost: 0, to_park: 0 });
            }

            // Searching and shifting share one loop, so that only one loop's end is mispredicted.
            // Most adds land early, so the ends meet past the middle, where fewer are in doubt.
            let (mut hole, moves, behind_previous);
            if is_before(head.add(len * 5 / 8)) {
                self.head = head.sub(1);
                hole = self.head;
                while !is_before(hole.add(1)) {
                    hole.copy_from_nonoverlapping(hole.add(1), 1);
                    hole = hole.add(1);
                }
                (moves, behind_previous) = (hole.offset_from_unsigned(self.head), hole.add(1));
            } else if !self.has_room_behind(0) {
                return Err(entry);
            } else {
                self.tail = tail.add(1);
                hole = tail;
                while is_before(hole.sub(1)) {
                    hole.copy_from_nonoverlapping(hole.sub(1), 1);
                    hole = hole.sub(1);
                }
                (moves, behind_previous) = (tail.offset_from_unsigned(hole), hole);
            }
            debug_assert!((self.head..self.tail).contains(&hole));
            hole.write(entry);

            // A burst is three adds in a row, each right behind the one before. The saved address says
            // where the last one ended, and its lowest bit whether that was the second.
            let behind = hole.add(1);
            let (last, previous) = (self.behind_last_insert, behind_previous.addr().get());
            self.behind_last_insert = behind.addr().get() | usize::from(last & !1 == previous);
            let is_burst = select_unpredictable(moves >= PARK_MOVES, last, 0) == previous | 1;
            let to_park = if is_burst { self.tail.offset_from_unsigned(behind) } else { 0 };
            Ok(Inserted { cost: INSERT_COST + moves, to_park })
        }
    }

    /// Parks the last `count` active entries.
    pub(crate) fn park(&mut self, count: usize) {
        let kept = self.active().len() - count;
        self.parked.reserve_exact(count);
        // SAFETY: there is room for `count` more, which go before those parked already. Their old
        // slots are then taken to be empty.
        unsafe {
            let (parked, len) = (self.parked.as_mut_ptr(), self.parked.len());
            self.tail = self.head.add(kept);
            parked.copy_to(parked.add(count), len);
            parked.copy_from_nonoverlapping(self.tail.as_ptr(), count);
            self.parked.set_len(len + count);
        }
        self.parked_from = self.parked.first().map_or(Rank::MAX, Entry::rank);
    }

    /// Brings the parked entries back behind the active ones.
    pub(crate) fn unpark(&mut self) {
        let count = self.parked.len();
        if count > 0 {
            self.make_room(count);
            // SAFETY: there is room behind the tail, and the vector forgets what it held.
            unsafe {
                self.tail.as_ptr().copy_from_nonoverlapping(self.parked.as_ptr(), count);
                self.tail = self.tail.add(count);
                self.parked.set_len(0);
            }
            self.parked_from = Rank::MAX;
        }
    }

    /// Makes room at both ends, and for `extra` entries more at the tail.
    pub(crate) fn make_room(&mut self, extra: usize) {
        if !(self.has_room_before() && self.has_room_behind(extra)) {
            let len = self.active().len() + extra;
            let enough = self.buffer.capacity() >= len + len / 4 + 6;
            let capacity = if enough { self.buffer.capacity() } else { len + len / 2 + 8 };
            // The entries drift towards the tail, unless they have just run into the start.
            self.move_to(capacity, (capacity - len) / if self.has_room_before() { 4 } else { 2 });
        }
    }

    /// Moves the active entries to the slots from `at` on, in a buffer of `capacity` slots.
    fn move_to(&mut self, capacity: usize, at: usize) {
        let len = self.active().len();
        assert!(at + len <= capacity);
        let is_new = capacity != self.buffer.capacity();
        let _old = is_new.then(|| mem::replace(&mut self.buffer, Vec::with_capacity(capacity)));
        // SAFETY: the buffer has those slots, and the old one is freed only after the copy.
        unsafe {
            let head = NonNull::new_unchecked(self.buffer.as_mut_ptr()).add(at).cast();
            self.head.copy_to(head, len);
            (self.head, self.tail) = (head, head.add(len));
        }
    }

    /// Makes this empty run one of `len` entries, which `write` puts in the slots that it is given.
    ///
    /// # Safety
    ///
    /// `write` initializes all of the slots, or panics.
    #[inline(always)]
    pub(crate) unsafe fn fill(
        &mut self,
        len: usize,
        write: impl FnOnce(&mut [MaybeUninit<Entry<T>>]),
    ) {
        assert!(self.len() == 0);
        let enough = self.buffer.capacity() >= len + len / 4 + 6;
        let capacity = if enough { self.buffer.capacity() } else { len + len * 3 / 8 + 8 };
        self.move_to(capacity, (capacity - len) / 2);
        // SAFETY: the buffer has `len` slots from the head on, and `write` fills them.
        unsafe {
            write(slice::from_raw_parts_mut(self.head.cast().as_ptr(), len));
            self.tail = self.head.add(len);
        }
    }

    /// Moves all entries but the first `keep` to `sink`, in order. If that panics, the rest leak.
    pub(crate) fn drain_from(&mut self, keep: usize, sink: impl FnMut(Entry<T>)) {
        let entries = self.split_off(keep);
        // SAFETY: the run no longer counts these, so each is read once.
        unsafe { (*entries).iter().map(|entry| ptr::read(entry)).for_each(sink) };
    }

    /// Forgets all entries but the first `keep`. They stay in the buffer, for the caller to own.
    fn split_off(&mut self, keep: usize) -> *mut [Entry<T>] {
        self.unpark();
        let rest = ptr::from_mut(&mut self.active_mut()[keep..]);
        // SAFETY: that many entries are active, or the line above has panicked.
        self.tail = unsafe { self.head.add(keep) };
        rest
    }

    /// Every entry is in its place whenever `keep` or a payload's `Drop` runs, so they may panic.
    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&Entry<T>) -> bool) {
        self.unpark();
        let verdicts: Vec<_> = self.active().iter().map(&mut keep).collect();
        let mut kept = 0;
        for (index, verdict) in verdicts.into_iter().enumerate() {
            self.active_mut().swap(kept, index);
            kept += usize::from(verdict);
        }
        self.truncate(kept);
    }

    /// Drops all entries but the first `keep`.
    pub(crate) fn truncate(&mut self, keep: usize) {
        // SAFETY: the run no longer counts these.
        unsafe { self.split_off(keep).drop_in_place() }
    }

    /// Keeps only this many empty slots.
    pub(crate) fn shrink_to(&mut self, room: usize) {
        self.unpark();
        self.parked = Vec::new();
        self.move_to(self.len() + room, room / 2);
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        (self.buffer.capacity() + self.parked.capacity()) * size_of::<Entry<T>>()
    }
}

/// A number that sorts as the entry's rank does, and takes one instruction less to make.
#[inline(always)]
fn order_of<T>(entry: &Entry<T>) -> u128 {
    u128::from(entry.key) << 64 | u128::from(entry.priority)
}

/// The two entries, swapped if the condition holds. It has no branch, and leaves them in registers.
#[inline(always)]
fn swap_if<T>(condition: bool, first: Entry<T>, second: Entry<T>) -> (Entry<T>, Entry<T>) {
    // A payload may be a `Box` or a `&mut`, of which no two may be live. As `MaybeUninit`, it is bytes.
    let (first, second) = (first.map(MaybeUninit::new), second.map(MaybeUninit::new));
    let pick = |yes: &Entry<MaybeUninit<T>>, no: &Entry<MaybeUninit<T>>| Entry {
        key: select_unpredictable(condition, yes.key, no.key),
        priority: select_unpredictable(condition, yes.priority, no.priority),
        // SAFETY: both hold a payload, and each of those is picked by one of the two calls.
        payload: unsafe {
            select_unpredictable(condition, ptr::read(&yes.payload), ptr::read(&no.payload))
                .assume_init()
        },
    };
    (pick(&second, &first), pick(&first, &second))
}

impl<T: Clone> Clone for Run<T> {
    fn clone(&self) -> Self {
        let mut clone = Self::new();
        clone.parked = [self.active(), self.parked()].concat();
        clone.unpark();
        clone.parked = Vec::new();
        clone
    }
}

impl<T> Drop for Run<T> {
    fn drop(&mut self) {
        // SAFETY: the run is not used again, and its buffer drops nothing.
        unsafe { ptr::drop_in_place(self.active_mut()) }
    }
}
