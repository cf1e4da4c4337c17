//! Many thousands of events, which reach the front, the horizon and its scans at their real
//! thresholds. The queue underneath counts its work.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use soonest_agenda::{Agenda, Event, EventQueue, Handle, Refusal, Ticket};
use soonest_heap::HeapQueue;
use soonest_radix::RadixQueue;

use crate::counted::{BOUND, Counted, LATEST, LOWEST};

/// An agenda of numbered events beside a sorted map. They are compared after each call.
#[derive(Default)]
struct Crowd<Q: EventQueue<Payload = Ticket, Time = u64> + Default> {
    agenda: Agenda<usize, Counted<Q>>,
    order: BTreeMap<(u64, usize), usize>,
    events: BTreeMap<usize, (Handle, (u64, usize))>,
    calls: usize,
    work: usize,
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
        let work = self.agenda.queue().work.take();
        (self.work, self.most_work) = (self.work + work, self.most_work.max(work));
        self.most_tickets = self.most_tickets.max(self.agenda.queue().len());
        self.calls += 1;
        if self.calls.is_multiple_of(20_000) {
            self.agenda.check_invariants();
        }
    }

    fn drain(mut self) -> Self {
        self.agenda.check_invariants();
        while self.fire().is_some() {}
        assert!(self.most_work <= BOUND, "{} tickets in one call", self.most_work);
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
        crowd.drain();
    }
}

/// So many packets come in each tick that every timeout has ties, with unordered tickets and ordered ones.
fn keep_alive<Q: EventQueue<Payload = Ticket, Time = u64> + Default>(in_a_tick: usize) -> Crowd<Q> {
    let (mut crowd, timeout) = (Crowd::default(), (3 * SIZE / in_a_tick) as u64);
    for packet in 0..12 * SIZE {
        let now = (packet / in_a_tick) as u64;
        crowd.set(scatter(packet, SIZE), now + timeout);
        if crowd.agenda.first_time() <= Some(now) {
            crowd.fire();
        }
    }
    crowd
}

#[test]
fn timeouts_that_are_moved_later_keep_the_order_of_their_ties_and_take_few_tickets() {
    for in_a_tick in [3, 100, SIZE] {
        let crowd = keep_alive::<RadixQueue<_>>(in_a_tick);
        // A ticket for each packet would be two steps for each.
        assert!(crowd.work < 12 * SIZE / 2, "{} steps", crowd.work);
        assert!(crowd.agenda.queue().len() < SIZE / 3, "{} tickets", crowd.agenda.queue().len());
        crowd.drain();
    }
}

#[test]
fn once_the_moves_have_ended_each_event_has_one_ticket_again() {
    let mut crowd = keep_alive::<HeapQueue<_>>(100);
    for turn in 0..4 * SIZE {
        let Event { time, payload: id, .. } = crowd.fire().unwrap();
        crowd.set(id, time + 500 + scatter(turn, 500) as u64);
    }
    assert_eq!(crowd.agenda.queue().len(), crowd.agenda.len());
    crowd.drain();
}

/// Nothing fires, so no tombstone comes up by itself. Half of the calls go to a hundred events.
fn churn<Q: EventQueue<Payload = Ticket, Time = u64> + Default>(times: usize) -> Crowd<Q> {
    let mut crowd = filled();
    for call in 0..24 * SIZE {
        let id = scatter(call, if call % 2 == 0 { SIZE } else { 100 });
        if call % 3 == 0 {
            crowd.cancel(id);
        }
        crowd.set(id, scatter(!call, times) as u64);
    }
    crowd.drain()
}

#[test]
fn tombstones_do_not_pile_up_while_time_stands_still() {
    let on_heap = churn::<HeapQueue<_>>(SIZE / 4).most_tickets;
    for tickets in [on_heap, churn::<RadixQueue<_>>(1).most_tickets] {
        assert!(tickets < 3 * SIZE, "{tickets} tickets");
    }
}

#[test]
fn a_crowd_that_is_added_beyond_the_horizon_of_a_small_agenda_is_found_a_part_at_a_time() {
    for times in [1, SIZE] {
        let mut crowd = OnHeap::default();
        (0..3000).for_each(|call| crowd.set(scatter(call, 300), scatter(!call, 1000) as u64));
        (300..SIZE).for_each(|id| crowd.set(id, 1000 + scatter(id, times) as u64));
        assert!(crowd.agenda.queue().len() < SIZE / 4, "most of the crowd has no tickets");
        crowd.drain();
    }
}

#[test]
fn a_small_agenda_whose_events_move_does_without_tickets_until_it_grows() {
    for size in [4, 5, 16, 17, 64, 65, 256] {
        let (mut crowd, mut calls_without_tickets) = (OnHeap::default(), 0);
        // That is long enough for the seats to close and open again, with ties all the while.
        for call in 0..150_000 {
            crowd.set(scatter(call, size), (call / 50 + scatter(!call, 3)) as u64);
            if call % 2 == 0 {
                crowd.fire();
            }
            calls_without_tickets += usize::from(crowd.agenda.queue().is_empty());
        }
        assert!(calls_without_tickets > 140_000, "only {calls_without_tickets} at {size}");
        (0..300).for_each(|id| crowd.set(size + id, 3000));
        assert!(!crowd.agenda.queue().is_empty());
        crowd.drain();
    }
}

#[test]
fn a_few_events_that_are_left_of_a_crowd_keep_their_order() {
    let mut crowd = keep_alive::<HeapQueue<_>>(100);
    let gone: Vec<_> = crowd.events.keys().copied().filter(|id| id % 500 != 0).collect();
    gone.into_iter().for_each(|id| crowd.cancel(id));
    (0..4 * SIZE).for_each(|call| crowd.set(500 * scatter(call, 60), scatter(!call, 40) as u64));
    crowd.drain();
}

#[test]
fn ties_that_a_scan_has_found_are_upcoming_in_their_order() {
    let mut crowd = Crowd::<RadixQueue<_>>::default();
    (0..2000).for_each(|call| crowd.set(scatter(call, 60), call as u64));
    (0..60).rev().for_each(|id| crowd.set(id, 10_000 + 10 * (id / 3) as u64));
    // The new events land between the ties, and have ordered tickets once the horizon has gone.
    while let Some(Event { time, payload: id, .. }) = crowd.fire() {
        if id % 3 == 0 {
            crowd.set(100 + id, time + 25);
        }
        let upcoming: Vec<_> = crowd.agenda.upcoming().map(|event| event.payload).collect();
        assert!(crowd.order.values().take(upcoming.len()).eq(upcoming));
    }
}

#[test]
fn a_move_that_the_queue_would_not_see_yet_is_still_held_to_its_limits() {
    let mut crowd: OnHeap = filled();
    (1..SIZE).for_each(|id| crowd.set(id, LATEST));
    let mut refusal = |time, priority| {
        crowd.agenda.try_reschedule(crowd.events[&50].0, time, priority).unwrap_err().reason
    };
    assert_eq!(refusal(LATEST + 1, None), Refusal::TimeTooLate { max: LATEST });
    assert_eq!(refusal(LATEST, Some(LOWEST + 1)), Refusal::PriorityTooLarge { max: LOWEST });
    crowd.drain();
}

#[test]
fn early_events_that_come_after_many_moves_keep_their_order() {
    let mut crowd: OnHeap = filled();
    (0..SIZE).rev().for_each(|id| crowd.set(id, (2 * SIZE + id) as u64));
    (SIZE..2 * SIZE).for_each(|id| crowd.set(id, scatter(id, 50) as u64));
    assert!(crowd.agenda.queue().len() > 9 * SIZE / 10, "the front hands them on to the queue");
    crowd.drain();
}

/// Every few thousand calls it changes what it does, to which events, and at what times.
fn changing_ways<Q: EventQueue<Payload = Ticket, Time = u64> + Default>(seed: usize) {
    let (mut crowd, mut now, mut draws) = (filled::<Q>(), 0, seed << 24);
    let mut draw = |end| {
        draws += 1;
        scatter(draws, end)
    };
    let mut next_id = SIZE;
    for _ in 0..24 {
        let [fires, cancels, moves, adds] = [(); 4].map(|()| [0, 1, 10][draw(3)]);
        let (offset, span) = ([0, SIZE / 10, 4 * SIZE][draw(3)], [1, 30, SIZE][draw(3)]);
        let victim = draw(4);
        for _ in 0..draw(2 * SIZE) {
            let time = now + (offset + draw(span)) as u64;
            let id = match victim {
                0 => crowd.order.values().nth(1),
                1 => crowd.order.range((now + draw(SIZE / 8) as u64, 0)..).map(|it| it.1).next(),
                2 => crowd.order.values().next_back(),
                _ => crowd.events.range(draw(next_id)..).map(|it| it.0).next(),
            };
            match (draw(fires + cancels + moves + adds + 1), id.copied()) {
                (kind, _) if kind < fires => now = crowd.fire().map_or(now, |event| event.time),
                (kind, Some(id)) if kind < fires + cancels => crowd.cancel(id),
                (kind, Some(id)) if kind < fires + cancels + moves => crowd.set(id, time),
                _ => {
                    crowd.set(next_id, time);
                    next_id += 1;
                }
            }
        }
    }
    crowd.drain();
}

#[test]
fn a_program_that_keeps_changing_its_ways_meets_no_long_call() {
    changing_ways::<HeapQueue<_>>(1);
    changing_ways::<RadixQueue<_>>(2);
}
