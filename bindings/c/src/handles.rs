//! What only an agenda does, in C's types.

use std::mem::MaybeUninit;

use soonest::EventQueue;
use soonest::agenda::{Agenda, Listener, Ticket};

use crate::backing::KeyedQueue;
use crate::event::{Keyed, Payload};
use crate::operations::{Operations, Typed};
use crate::status::{Result, Status};
use crate::{Event, Time};

/// Names one event of one agenda, until it is removed or cancelled. After that it is stale for good,
/// as is a handle of all zeros.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Handle {
    /// The lower half of its bits.
    pub low: u64,
    /// The upper half of its bits.
    pub high: u64,
}

impl Handle {
    #[inline(always)]
    fn decode(self) -> Result<soonest::Handle> {
        let bits = u128::from(self.high) << 64 | u128::from(self.low);
        soonest::Handle::from_bits(bits).ok_or_else(stale)
    }
}

fn stale() -> Status {
    Status::StaleHandle.because(c"the handle's event is not pending in this agenda")
}

/// The agenda's exported functions that take or give handles, after their pointers are checked.
pub(crate) trait Handles: Operations {
    fn add_named(&mut self, event: &Event, handle: &mut MaybeUninit<Handle>) -> Result;
    fn add_many_named(&mut self, events: &[Event], handles: &mut [MaybeUninit<Handle>]) -> Result;
    fn get(&self, handle: Handle, place: &mut MaybeUninit<Event>) -> Result;
    fn cancel(&mut self, handle: Handle, place: Option<&mut MaybeUninit<Event>>) -> Result;
    fn reschedule(&mut self, handle: Handle, time: Time, priority: Option<u32>) -> Result;
}

impl<Q, L> Handles for Typed<Agenda<Payload, Q, L>>
where
    Q: EventQueue<Time = u64, Payload = Ticket>,
    L: Listener<u64>,
    Agenda<Payload, Q, L>: KeyedQueue,
{
    #[inline(always)]
    fn add_named(&mut self, event: &Event, handle: &mut MaybeUninit<Handle>) -> Result {
        let Keyed { time, priority, payload } = self.time_type.encode(event)?;
        let bits = self.keyed.add_with_priority(time, priority, payload).to_bits();
        handle.write(Handle { low: bits as u64, high: (bits >> 64) as u64 });
        Ok(())
    }

    fn add_many_named(&mut self, events: &[Event], handles: &mut [MaybeUninit<Handle>]) -> Result {
        self.time_type.check(events)?;
        events.iter().zip(handles).try_for_each(|(event, handle)| self.add_named(event, handle))
    }

    #[inline(always)]
    fn get(&self, handle: Handle, place: &mut MaybeUninit<Event>) -> Result {
        let found = self.keyed.get(handle.decode()?).ok_or_else(stale)?;
        place.write(self.time_type.decode(found.cloned()));
        Ok(())
    }

    #[inline(always)]
    fn cancel(&mut self, handle: Handle, place: Option<&mut MaybeUninit<Event>>) -> Result {
        let cancelled = self.keyed.remove(handle.decode()?).ok_or_else(stale)?;
        if let Some(place) = place {
            place.write(self.time_type.decode(cancelled));
        }
        Ok(())
    }

    #[inline(always)]
    fn reschedule(&mut self, handle: Handle, time: Time, priority: Option<u32>) -> Result {
        let key = self.time_type.key(time)?;
        let moved = self.keyed.try_reschedule(handle.decode()?, key, priority);
        moved.expect("every backend holds every key and priority").then_some(()).ok_or_else(stale)
    }
}
