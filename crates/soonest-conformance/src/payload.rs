//! The payloads that the suite puts in a queue.
//!
//! All but `u32` count their drops, and panic in `Drop` or `Clone` when a [`PlantedPanic`](crate::PlantedPanic)
//! says so.

use std::fmt::Debug;

use crate::drop_count::{self, Serial, UserCode};

/// A payload that holds the id of its event.
pub trait Payload: Clone + Debug + 'static {
    /// The payload of the event with this id.
    fn new(id: u32) -> Self;

    /// The id, or zero from a payload of no size. Panics if the payload has come to harm.
    fn id(&self) -> u32;
}

/// Four bytes and no `Drop`: the payload that queues are tuned for.
impl Payload for u32 {
    fn new(id: u32) -> Self {
        id
    }

    fn id(&self) -> u32 {
        *self
    }
}

/// Eight bytes that notice a leak, a second drop and a use after the first.
#[derive(Clone, Debug)]
pub struct Counted {
    id: u32,
    serial: Serial,
}

impl Payload for Counted {
    fn new(id: u32) -> Self {
        Self { id, serial: Serial::new() }
    }

    fn id(&self) -> u32 {
        assert!(self.serial.is_alive(), "a payload was used after its drop");
        self.id
    }
}

/// Owns an allocation, so that a sanitizer sees what becomes of it.
impl<P: Payload> Payload for Box<P> {
    fn new(id: u32) -> Self {
        Box::new(P::new(id))
    }

    fn id(&self) -> u32 {
        P::id(self)
    }
}

/// No bytes, but a `Drop`.
#[derive(Debug)]
pub struct ZeroSized(());

impl Payload for ZeroSized {
    fn new(_: u32) -> Self {
        drop_count::made();
        Self(())
    }

    fn id(&self) -> u32 {
        0
    }
}

impl Clone for ZeroSized {
    fn clone(&self) -> Self {
        drop_count::pass(UserCode::Clone);
        Self::new(0)
    }
}

impl Drop for ZeroSized {
    fn drop(&mut self) {
        drop_count::dropped();
    }
}

/// 300 bytes, all of which must arrive.
#[derive(Clone, Debug)]
pub struct Large {
    counted: Counted,
    copies: [u32; 73],
}

impl Payload for Large {
    fn new(id: u32) -> Self {
        Self { counted: Counted::new(id), copies: [id; _] }
    }

    fn id(&self) -> u32 {
        let id = self.counted.id();
        assert!(self.copies == [id; _], "a payload was only partly moved");
        id
    }
}

/// Aligned more strictly than a cache line or anything that an allocator gives unasked.
#[derive(Clone, Debug)]
#[repr(align(128))]
pub struct OverAligned(Counted);

impl Payload for OverAligned {
    fn new(id: u32) -> Self {
        Self(Counted::new(id))
    }

    fn id(&self) -> u32 {
        // The compiler would otherwise take a reference's alignment on trust.
        let address = std::hint::black_box(std::ptr::from_ref(self));
        assert!(address.is_aligned(), "a payload is misaligned");
        self.0.id()
    }
}
