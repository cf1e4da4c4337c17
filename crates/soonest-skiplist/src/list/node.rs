//! A node: one allocation that holds an event and its tower of links.
//!
//! ```text
//! | payload | key, priority, height, rising | link 0 | link 1 | ... |
//!           ^ links point here
//! ```
//!
//! The payload lies before the address that links hold. So a search finds the key next to the
//! links however large the payload is, and links need not know its type.

use std::alloc::{self, Layout};
use std::marker::PhantomData;
use std::ptr::{self, NonNull};
use std::slice;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

use soonest_core::Priority;
use soonest_core::backend::{Entry, Rank, prefetch};

use super::MAX_HEIGHT;
use super::atomic::{AtomicBool, AtomicPtr};

/// Aligned so that a link has room for its marks.
#[repr(C, align(8))]
struct Header {
    key: u64,
    priority: Priority,
    height: u8,
    /// Its inserter may still link it at further levels.
    rising: AtomicBool,
    /// For debug assertions, in what would be padding: the [`fingerprint`] of the payload's type.
    fingerprint: u8,
    /// Likewise: whether the node holds a payload. Loom is not to count this among its steps.
    has_payload: std::sync::atomic::AtomicBool,
}

/// Tells most types apart whose nodes have different layouts.
const fn fingerprint<T>() -> u8 {
    (size_of::<T>() ^ (align_of::<T>().ilog2() as usize) << 5) as u8
}

/// A node that stays allocated for `'a`, as do all that it leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub(super) struct Node<'a> {
    header: NonNull<Header>,
    lifetime: PhantomData<&'a Header>,
}

impl<'a> Node<'a> {
    /// The layout of a node with a payload of type `T`, and the offset of its header.
    #[inline]
    fn layout<T>(height: usize) -> (Layout, usize) {
        let size = size_of::<Header>() + height * size_of::<Link>();
        Layout::from_size_align(size, align_of::<Header>())
            .and_then(|rest| Layout::new::<T>().extend(rest))
            .expect("a payload leaves room for a tower")
    }

    /// The bytes that a node with a payload of type `T` takes.
    pub(super) fn size<T>(self) -> usize {
        Self::layout::<T>(self.height()).0.size()
    }

    /// A node with null links and room for a payload of type `T`.
    #[inline]
    pub(super) fn allocate<T>(height: u8) -> Self {
        Self::try_allocate::<T>(height).unwrap_or_else(|layout| alloc::handle_alloc_error(layout))
    }

    /// As [`allocate`](Self::allocate), or the layout that the allocator refused.
    pub(super) fn try_allocate<T>(height: u8) -> Result<Self, Layout> {
        debug_assert!((1..=MAX_HEIGHT).contains(&height.into()));
        let (layout, offset) = Self::layout::<T>(height.into());
        // SAFETY: the layout has a header, so its size is not zero.
        let start = NonNull::new(unsafe { alloc::alloc(layout) }).ok_or(layout)?;
        // SAFETY: the layout has room, aligned, for a header at `offset` and `height` links after.
        unsafe {
            let header = start.add(offset).cast::<Header>();
            debug_assert!(header.is_aligned());
            header.write(Header {
                key: 0,
                priority: 0,
                height,
                rising: AtomicBool::new(true),
                fingerprint: fingerprint::<T>(),
                has_payload: false.into(),
            });
            for level in 0..height.into() {
                header.add(1).cast::<Link>().add(level).write(Link::new(None));
            }
            Ok(Self { header, lifetime: PhantomData })
        }
    }

    /// Frees a node that holds no payload.
    ///
    /// # Safety
    ///
    /// It was allocated for `T`, and no thread uses it from now on.
    #[inline]
    pub(super) unsafe fn free<T>(self) {
        debug_assert!(!self.header().has_payload.load(Relaxed), "the payload would leak");
        let (layout, _) = Self::layout::<T>(self.height());
        // SAFETY: the payload's place is the start of the allocation, which had this layout.
        unsafe { alloc::dealloc(self.payload::<T>().cast(), layout) }
    }

    /// The same node, for as long as its user sees fit.
    ///
    /// # Safety
    ///
    /// The result is used only while it and the nodes that it leads to are allocated.
    #[inline]
    pub(super) unsafe fn detach<'b>(self) -> Node<'b> {
        Node { header: self.header, lifetime: PhantomData }
    }

    /// Where the payload is. The node must have been allocated for `T`.
    #[inline]
    fn payload<T>(self) -> *mut T {
        debug_assert_eq!(self.header().fingerprint, fingerprint::<T>(), "a node of another type");
        self.header.as_ptr().wrapping_byte_sub(Self::layout::<T>(0).1).cast()
    }

    /// Moves an entry into the node.
    ///
    /// # Safety
    ///
    /// It was allocated for `T`, holds no payload, and nothing else can reach it.
    #[inline]
    pub(super) unsafe fn put<T>(self, entry: Entry<T>) {
        debug_assert!(!self.header().has_payload.swap(true, Relaxed), "a second payload");
        // SAFETY: by the contract, these places are valid and unshared.
        unsafe {
            (*self.header.as_ptr()).key = entry.key;
            (*self.header.as_ptr()).priority = entry.priority;
            self.payload::<T>().write(entry.payload);
        }
    }

    /// Moves the entry out of the node. Its key and priority can still be read.
    ///
    /// # Safety
    ///
    /// It holds a `T`, which is not borrowed and which nobody else takes.
    #[inline]
    pub(super) unsafe fn take<T>(self) -> Entry<T> {
        debug_assert!(self.header().has_payload.swap(false, Relaxed), "no payload to take");
        // SAFETY: by the contract, the payload is there and is ours.
        self.entry(unsafe { self.payload::<T>().read() })
    }

    /// The entry, with its payload borrowed.
    ///
    /// # Safety
    ///
    /// It holds a `T`, which is not taken during `'a`.
    #[inline]
    pub(super) unsafe fn lend<T>(self) -> Entry<&'a T> {
        debug_assert!(self.header().has_payload.load(Relaxed), "no payload to lend");
        // SAFETY: by the contract, the payload is there and stays.
        self.entry(unsafe { &*self.payload::<T>() })
    }

    /// The entry, with its payload borrowed for changing.
    ///
    /// # Safety
    ///
    /// It holds a `T`, which nothing else takes or borrows during `'a`.
    #[inline]
    pub(super) unsafe fn lend_mut<T>(self) -> Entry<&'a mut T> {
        debug_assert!(self.header().has_payload.load(Relaxed), "no payload to lend");
        // SAFETY: by the contract, the payload is there and is ours alone.
        self.entry(unsafe { &mut *self.payload::<T>() })
    }

    #[inline]
    fn entry<P>(self, payload: P) -> Entry<P> {
        Entry { key: self.key(), priority: self.header().priority, payload }
    }

    #[inline]
    fn header(self) -> &'a Header {
        debug_assert!(self.header.is_aligned(), "a mark was left on the address");
        // SAFETY: the node is allocated for `'a`. Only `put` writes to the header's plain fields,
        // when nothing else can reach it, and no reference to them leaves this module.
        unsafe { self.header.as_ref() }
    }

    #[inline]
    pub(super) fn key(self) -> u64 {
        self.header().key
    }

    #[inline]
    pub(super) fn rank(self) -> Rank {
        self.entry(()).rank()
    }

    #[inline]
    pub(super) fn height(self) -> usize {
        self.header().height.into()
    }

    /// The node's links, lowest first.
    #[inline]
    pub(super) fn tower(self) -> &'a [Link] {
        debug_assert!((1..=MAX_HEIGHT).contains(&self.height()));
        // SAFETY: `allocate` wrote `height` links after the header, and they are allocated for `'a`.
        unsafe { slice::from_raw_parts(self.header.add(1).cast().as_ptr(), self.height()) }
    }

    /// Whether its inserter may still link it at further levels.
    #[inline]
    pub(super) fn is_rising(self) -> bool {
        self.header().rising.load(Acquire)
    }

    #[inline]
    pub(super) fn stop_rising(self) {
        self.header().rising.store(false, Release);
    }

    /// Whether the node's own link says that it is deleted. That of the last deleted node may not.
    #[inline]
    pub(super) fn shows_deleted(self) -> bool {
        self.tower()[0].load().has(Marks::ANY)
    }
}

/// What a link at level 0 says about deletion. A mark is never taken off.
#[derive(Clone, Copy)]
pub(super) struct Marks(usize);

impl Marks {
    pub(super) const NONE: Self = Self(0);
    /// The node that the link leads to is deleted. Then so is the one that it leaves.
    pub(super) const TARGET_DELETED: Self = Self(1);
    /// The node that the link leaves is deleted.
    pub(super) const SOURCE_DELETED: Self = Self(2);
    const ANY: Self = Self(3);
}

/// The value of a link: a node or the end of the list, and [`Marks`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Next<'a> {
    marked: *mut Header,
    lifetime: PhantomData<Node<'a>>,
}

impl<'a> Next<'a> {
    #[inline]
    fn new(marked: *mut Header) -> Self {
        Self { marked, lifetime: PhantomData }
    }

    #[inline]
    pub(super) fn to(node: Option<Node<'a>>) -> Self {
        Self::new(node.map_or(ptr::null_mut(), |node| node.header.as_ptr()))
    }

    #[inline]
    pub(super) fn node(self) -> Option<Node<'a>> {
        Self::new(self.marked.map_addr(|address| address & !Marks::ANY.0)).unmarked_node()
    }

    /// As `node`, for a link that never has marks.
    #[inline]
    fn unmarked_node(self) -> Option<Node<'a>> {
        NonNull::new(self.marked).map(|header| Node { header, lifetime: PhantomData })
    }

    #[inline]
    pub(super) fn has(self, marks: Marks) -> bool {
        self.marked.addr() & marks.0 != 0
    }

    #[inline]
    pub(super) fn marks(self) -> Marks {
        Marks(self.marked.addr() & Marks::ANY.0)
    }

    #[inline]
    pub(super) fn with(self, marks: Marks) -> Self {
        Self::new(self.marked.map_addr(|address| address | marks.0))
    }
}

/// One level of a tower. Whoever frees a node must see to it that no link to it is followed again.
#[repr(transparent)]
pub(super) struct Link(AtomicPtr<Header>);

impl Link {
    #[inline]
    pub(super) fn new(node: Option<Node<'_>>) -> Self {
        Self(AtomicPtr::new(Next::to(node).marked))
    }

    #[inline]
    pub(super) fn load(&self) -> Next<'_> {
        Next::new(self.0.load(Acquire))
    }

    /// The node that a link without marks leads to.
    #[inline]
    pub(super) fn get(&self) -> Option<Node<'_>> {
        let next = self.load();
        debug_assert!(!next.has(Marks::ANY));
        next.unmarked_node()
    }

    /// Starts to load the node that it leads to into the cache. A search does that for the level
    /// below, while it waits for the next node of its own level.
    #[inline]
    pub(super) fn prefetch(&self) {
        // To loom, a load is one more step to interleave.
        if cfg!(not(loom)) {
            prefetch(self.0.load(Relaxed));
        }
    }

    /// Sets a link that no other thread can reach.
    #[inline]
    pub(super) fn store(&self, next: Next<'_>) {
        self.0.store(next.marked, Relaxed);
    }

    /// As `store`, without marks.
    #[inline]
    pub(super) fn set(&self, node: Option<Node<'_>>) {
        self.store(Next::to(node));
    }

    /// Sets the link to `new` if it is `old`, and says whether it was.
    #[inline]
    pub(super) fn replace(&self, old: Next<'_>, new: Next<'_>) -> bool {
        self.0.compare_exchange(old.marked, new.marked, AcqRel, Relaxed).is_ok()
    }
}

#[cfg(all(test, debug_assertions, not(loom)))]
mod tests {
    use super::*;

    /// Makes a node of `u64`s that has had a payload, and lets `misuse` at it.
    fn with_empty_node(misuse: impl FnOnce(Node<'_>)) {
        let node = Node::allocate::<u64>(1);
        // SAFETY: the node is new, and is ours alone.
        unsafe {
            node.put(Entry { key: 1, priority: 2, payload: 3_u64 });
            assert_eq!(node.take::<u64>().payload, 3);
        }
        misuse(node);
    }

    #[test]
    #[should_panic(expected = "no payload to take")]
    fn taking_a_payload_twice_is_caught() {
        // SAFETY: the assertion stops it before the read.
        with_empty_node(|node| _ = unsafe { node.take::<u64>() });
    }

    #[test]
    #[should_panic(expected = "a node of another type")]
    fn freeing_a_node_as_another_type_is_caught() {
        // SAFETY: the assertion stops it before the deallocation.
        with_empty_node(|node| unsafe { node.free::<[u64; 2]>() });
    }
}
