//! What a queue and an agenda both do, in C's types.

use std::mem::MaybeUninit;

use crate::backing::KeyedQueue;
use crate::event::Keyed;
use crate::options::Settings;
use crate::prefetch::Prefetcher;
use crate::status::{Result, Status};
use crate::{Event, Time, TimeType};

/// A queue of keys that takes and gives C's events.
#[derive(Debug)]
pub(crate) struct Typed<Q> {
    pub(crate) keyed: Q,
    pub(crate) time_type: TimeType,
    prefetcher: Prefetcher,
}

impl<Q: KeyedQueue> Typed<Q> {
    pub(crate) fn new(keyed: Q, settings: &Settings<'_>) -> Self {
        Self {
            keyed,
            time_type: settings.time_type,
            prefetcher: Prefetcher::new(settings.prefetch),
        }
    }

    #[inline(always)]
    fn removed(&mut self, event: Option<Keyed>, place: &mut MaybeUninit<Event>) -> Result {
        place.write(self.time_type.decode(event.ok_or(Status::NoEvent)?));
        self.prefetcher.after_removal(&self.keyed);
        Ok(())
    }
}

/// The exported functions of the same names, after their pointers are checked.
pub(crate) trait Operations {
    fn len(&self) -> usize;
    fn reserve(&mut self, additional: usize) -> Result;
    fn add(&mut self, event: &Event) -> Result;
    fn add_many(&mut self, events: &[Event]) -> Result;
    fn peek(&self, place: &mut MaybeUninit<Event>) -> Result;
    fn upcoming(&self, room: &mut [MaybeUninit<Event>]) -> usize;
    fn remove_first(&mut self, place: &mut MaybeUninit<Event>) -> Result;
    fn remove_due(&mut self, now: Time, place: &mut MaybeUninit<Event>) -> Result;
    fn remove_many(&mut self, room: &mut [MaybeUninit<Event>]) -> usize;
    /// Returns the events that were cleared away, if they are `wanted`.
    fn clear(&mut self, wanted: bool) -> Vec<Event>;
    fn in_order(&self) -> Vec<Event>;
    /// Returns the events that were erased.
    fn erase_if(&mut self, erase: &mut dyn FnMut(&Event) -> bool) -> Vec<Event>;
    fn shrink_to_fit(&mut self);
    fn finish_trace(&mut self) -> Result;
}

impl<Q: KeyedQueue> Operations for Typed<Q> {
    fn len(&self) -> usize {
        self.keyed.len()
    }

    fn reserve(&mut self, additional: usize) -> Result {
        self.keyed.try_reserve(additional).map_err(|error| Status::NoRoom.caused_by(error))
    }

    #[inline(always)]
    fn add(&mut self, event: &Event) -> Result {
        let Keyed { time, priority, payload } = self.time_type.encode(event)?;
        self.keyed.add_with_priority(time, priority, payload);
        Ok(())
    }

    fn add_many(&mut self, events: &[Event]) -> Result {
        self.time_type.check(events)?;
        events.iter().try_for_each(|event| self.add(event))
    }

    #[inline(always)]
    fn peek(&self, place: &mut MaybeUninit<Event>) -> Result {
        place.write(self.time_type.decode(self.keyed.peek().ok_or(Status::NoEvent)?.cloned()));
        Ok(())
    }

    fn upcoming(&self, room: &mut [MaybeUninit<Event>]) -> usize {
        let mut count = 0;
        for (place, event) in room.iter_mut().zip(self.keyed.upcoming()) {
            place.write(self.time_type.decode(event.cloned()));
            count += 1;
        }
        count
    }

    #[inline(always)]
    fn remove_first(&mut self, place: &mut MaybeUninit<Event>) -> Result {
        let event = self.keyed.remove_first();
        self.removed(event, place)
    }

    #[inline(always)]
    fn remove_due(&mut self, now: Time, place: &mut MaybeUninit<Event>) -> Result {
        let event = self.keyed.remove_due(self.time_type.key(now)?);
        self.removed(event, place)
    }

    fn remove_many(&mut self, room: &mut [MaybeUninit<Event>]) -> usize {
        room.iter_mut().map_while(|place| self.remove_first(place).ok()).count()
    }

    fn clear(&mut self, wanted: bool) -> Vec<Event> {
        let mut events = Vec::new();
        if wanted {
            events.extend(self.keyed.iter().map(|event| self.time_type.decode(event.cloned())));
        }
        self.keyed.clear();
        events
    }

    fn in_order(&self) -> Vec<Event> {
        self.keyed.iter_in_order().map(|event| self.time_type.decode(event.cloned())).collect()
    }

    fn erase_if(&mut self, erase: &mut dyn FnMut(&Event) -> bool) -> Vec<Event> {
        let mut erased = Vec::new();
        self.keyed.retain(|event| {
            let event = Some(self.time_type.decode(event.cloned())).filter(|event| erase(event));
            erased.extend(event);
            event.is_none()
        });
        erased
    }

    fn shrink_to_fit(&mut self) {
        self.keyed.shrink_to_fit();
    }

    fn finish_trace(&mut self) -> Result {
        self.keyed.finish_trace()
    }
}
