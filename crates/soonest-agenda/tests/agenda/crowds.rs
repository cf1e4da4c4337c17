//! Many thousands of events, which reach the lazy moves, the front and the sweeps at their real
//! thresholds. The queue underneath counts its work.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use soonest_agenda::{AddError, Agenda, Event, EventQueue, Handle, Refusal, Ticket};
use soonest_heap::HeapQueue;
use soonest_radix::RadixQueue;

const LATEST: u64 = 1 << 40;
const LOWEST: u32 = 9;

/// A queue with narrow limits, which counts the tickets that it adds, removes or shows to a test.
#[derive(Default)]
struct Counted<Q> {
    queue: Q,
    work: Cell<usize>,
}

impl<Q: EventQueue<Payload = Ticket, Time = u64>> EventQueue for Counted<Q> {
    type Time = u64;
    type Payload = Ticket;

    fn len(&self) -> usize {
        self.queue.len()
    }

    fn max_time(&self) -> u64 {
        LATEST
    }

    fn max_priority(&self) -> u32 {
        LOWEST
    }

    fn try_add(&mut self, event: Event<Ticket>) -> Result<(), AddError<Ticket>> {
        *self.work.get_mut() += 1;
        self.queue.try_add(event)
    }

    fn remove_first(&mut self) -> Option<Event<Ticket>> {
        *self.work.get_mut() += 1;
        self.queue.remove_first()
    }

    fn peek(&self) -> Option<Event<&Ticket>> {
        self.queue.peek()
    }

    fn iter_in_order(&self) -> impl ExactSizeIterator<Item = Event<&Ticket>> {
        self.queue.iter_in_order()
    }

    fn retain(&mut self, keep: impl FnMut(Event<&Ticket>) -> bool) {
        *self.work.get_mut() += self.queue.len();
        self.queue.retain(keep);
    }

    fn sweep(&mut self, cursor: &mut usize, mut keep: impl FnMut(Event<&Ticket>) -> bool) {
        self.queue.sweep(cursor, |event| {
            *self.work.get_mut() += 1;
            keep(event)
        });
    }

    fn shrink_to_fit(&mut self) {
        self.queue.shrink_to_fit();
    }

    fn allocated_bytes(&self) -> usize {
        self.queue.allocated_bytes()
    }
}

/// An agenda of numbered events beside a sorted map. They are compared after each call.
#[derive(Default)]
struct Crowd<Q: EventQueue<Payload = Ticket, Time = u64> + Default> {
    agenda: Agenda<usize, Counted<Q>>,
    order: BTreeMap<(u64, usize), usize>,
    events: BTreeMap<usize, (Handle, (u64, usize))>,
    calls: usize,
    most_work: usize,
    most_tickets: usize,
}

impl<Q: EventQueue<Payload = Ticket, Time = u64> + Default> Crowd<Q> {
    /// Adds the event, or moves it if it is pending.
    fn set(&mut self, id: usize, time: u64) {
        let handle = match self.forget(id) {
            Some(handle) if self.agenda.reschedule(handle, time) => handle,
            _ => self.agenda.add(time, id),
        };
        self.order.insert((time, self.calls), id);
        self.events.insert(id, (handle, (time, self.calls)));
        self.compare();
    }

    fn cancel(&mut self, id: usize) {
        let handle = self.forget(id).unwrap();
        assert_eq!(self.agenda.cancel(handle), Some(id));
        self.compare();
    }

    fn fire(&mut self) -> Option<Event<usize>> {
        let event = self.agenda.remove_first()?;
        self.forget(event.payload);
        self.compare();
        Some(event)
    }

    fn forget(&mut self, id: usize) -> Option<Handle> {
        let (handle, place) = self.events.remove(&id)?;
        self.order.remove(&place);
        Some(handle)
    }

    fn compare(&mut self) {
        let first = self
            .order
            .first_key_value()
            .map(|(&(time, _), id)| Event::with_priority(time, LOWEST, id));
        assert_eq!(self.agenda.peek(), first);
        self.most_work = self.most_work.max(self.agenda.queue().work.take());
        self.most_tickets = self.most_tickets.max(self.agenda.queue().len());
        self.calls += 1;
        if self.calls.is_multiple_of(20_000) {
            self.agenda.check_invariants();
        }
    }

    fn drain(mut self) -> Self {
        self.agenda.check_invariants();
        while self.fire().is_some() {}
        self
    }
}

const SIZE: usize = 30_000;

/// Numbers below `end` that look random.
fn scatter(number: usize, end: usize) -> usize {
    (BuildHasherDefault::<DefaultHasher>::new().hash_one(number) % end as u64) as usize
}

fn filled<Q: EventQueue<Payload = Ticket, Time = u64> + Default>() -> Crowd<Q> {
    let mut crowd = Crowd::default();
    (0..SIZE).for_each(|id| crowd.set(id, id as u64));
    crowd
}

type OnHeap = Crowd<HeapQueue<Ticket>>;

/// The most tickets that one call may deal with, on the heap.
const BOUND: usize = 1100;

#[test]
fn no_call_meets_a_long_run_of_cancelled_or_moved_events() {
    let changes: [fn(&mut OnHeap, usize); 4] = [
        |crowd, id| crowd.cancel(id),
        |crowd, id| crowd.set(id, (SIZE + id) as u64),
        |crowd, id| crowd.set(id, SIZE as u64),
        |crowd, id| crowd.set(id, id as u64 - 1),
    ];
    for change in changes {
        let mut crowd = filled();
        (1..SIZE - 1).rev().for_each(|id| change(&mut crowd, id));
        let most_work = crowd.drain().most_work;
        assert!(most_work <= BOUND, "{most_work} tickets in one call");
    }
}

/// A hundred packets come in each tick, so every timeout has many ties, lazily moved and not.
fn keep_alive<Q: EventQueue<Payload = Ticket, Time = u64> + Default>() -> Crowd<Q> {
    let (mut crowd, timeout) = (Crowd::default(), 3 * SIZE as u64 / 100);
    for packet in 0..8 * SIZE {
        let now = packet as u64 / 100;
        crowd.set(scatter(packet, SIZE), now + timeout);
        if crowd.agenda.first_time() <= Some(now) {
            crowd.fire();
        }
    }
    crowd.drain()
}

#[test]
fn timeouts_that_are_moved_later_keep_the_order_of_their_ties_and_take_no_more_tickets() {
    let (on_heap, on_radix) = (keep_alive::<HeapQueue<_>>(), keep_alive::<RadixQueue<_>>());
    assert!(on_heap.most_work.max(on_radix.most_work) <= BOUND);
    assert!(on_heap.most_tickets < SIZE + SIZE / 50, "{} tickets", on_heap.most_tickets);
}

/// Nothing fires, so only sweeps take tombstones away. Half of the calls go to a hundred events.
fn churn<Q: EventQueue<Payload = Ticket, Time = u64> + Default>() -> Crowd<Q> {
    let mut crowd = filled();
    for call in 0..8 * SIZE {
        let id = scatter(call, if call % 2 == 0 { SIZE } else { 100 });
        if call % 3 == 0 {
            crowd.cancel(id);
        }
        crowd.set(id, scatter(!call, SIZE / 4) as u64);
    }
    crowd.drain()
}

#[test]
fn tombstones_are_swept_a_part_at_a_time() {
    let (on_heap, on_radix) = (churn::<HeapQueue<_>>(), churn::<RadixQueue<_>>());
    assert!(on_heap.most_work <= BOUND, "{} tickets in one call", on_heap.most_work);
    assert!(on_radix.most_work < 4 * SIZE / 3, "{} tickets in one call", on_radix.most_work);
    for tickets in [on_heap.most_tickets, on_radix.most_tickets] {
        assert!(tickets < 3 * SIZE, "{tickets} tickets");
    }
}

#[test]
fn a_move_that_the_queue_would_not_see_yet_is_still_held_to_its_limits() {
    let mut crowd: OnHeap = filled();
    (1..100).for_each(|id| crowd.set(id, LATEST));
    let mut refusal = |time, priority| {
        crowd.agenda.try_reschedule(crowd.events[&50].0, time, priority).unwrap_err().reason
    };
    assert_eq!(refusal(LATEST + 1, None), Refusal::TimeTooLate { max: LATEST });
    assert_eq!(refusal(0, Some(LOWEST + 1)), Refusal::PriorityTooLarge { max: LOWEST });
    crowd.drain();
}

#[test]
fn early_events_that_come_after_many_moves_keep_their_order() {
    let mut crowd: OnHeap = filled();
    (0..SIZE).rev().for_each(|id| crowd.set(id, (2 * SIZE + id) as u64));
    (SIZE..2 * SIZE).for_each(|id| crowd.set(id, scatter(id, 50) as u64));
    assert!(crowd.agenda.queue().len() > 19 * SIZE / 10, "the front hands them on to the queue");
    assert!(crowd.drain().most_work <= BOUND);
}
