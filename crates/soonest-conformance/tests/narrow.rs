//! A queue from outside: one type of time, narrow limits, and no method or trait it can do without.

use std::collections::BTreeMap;

use soonest_core::{AddError, Event, EventQueue, Priority, Refusal};

const MAX_TIME: u32 = 999_999;
const MAX_PRIORITY: Priority = 7;

struct Narrow<T> {
    events: BTreeMap<(u32, Priority, u64), T>,
    adds: u64,
}

fn event<T>((time, priority, _): (u32, Priority, u64), payload: T) -> Event<T, u32> {
    Event { time, priority, payload }
}

impl<T> EventQueue for Narrow<T> {
    type Time = u32;
    type Payload = T;

    fn max_time(&self) -> u32 {
        MAX_TIME
    }

    fn max_priority(&self) -> Priority {
        MAX_PRIORITY
    }

    fn len(&self) -> usize {
        self.events.len()
    }

    fn try_add(&mut self, event: Event<T, u32>) -> Result<(), AddError<T, u32>> {
        if event.time > MAX_TIME {
            return Err(AddError { event, reason: Refusal::TimeTooLate { max: MAX_TIME } });
        }
        if event.priority > MAX_PRIORITY {
            return Err(AddError {
                event,
                reason: Refusal::PriorityTooLarge { max: MAX_PRIORITY },
            });
        }
        self.events.insert((event.time, event.priority, self.adds), event.payload);
        self.adds += 1;
        Ok(())
    }

    fn remove_first(&mut self) -> Option<Event<T, u32>> {
        self.events.pop_first().map(|(place, payload)| event(place, payload))
    }

    fn peek(&self) -> Option<Event<&T, u32>> {
        self.iter_in_order().next()
    }

    fn iter_in_order(&self) -> impl ExactSizeIterator<Item = Event<&T, u32>> {
        self.events.iter().map(|(&place, payload)| event(place, payload))
    }

    fn retain(&mut self, mut keep: impl FnMut(Event<&T, u32>) -> bool) {
        self.events.retain(|&place, payload| keep(event(place, payload)));
    }

    fn shrink_to_fit(&mut self) {}

    fn allocated_bytes(&self) -> usize {
        self.len() * size_of::<((u32, Priority, u64), T)>()
    }
}

soonest_conformance::suite! {
    name: narrow,
    queue: Narrow { events: BTreeMap::new(), adds: 0 },
    time: u32,
}
