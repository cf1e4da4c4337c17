//! The bound on a call's work holds for regular input, which is what programs have: strides, moduli,
//! round-robin and ties, at round sizes.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use soonest_agenda::{Agenda, Handle, Ticket};
use soonest_radix::RadixQueue;

use crate::counted::{BOUND, Counted};

/// An agenda of events with the ids `0..size`, whose every call is held to the bound.
struct Table {
    /// The payload is the event's id, and the number of the call that last gave it a time.
    agenda: Agenda<(usize, usize), Counted<RadixQueue<Ticket>>>,
    handles: Vec<Option<Handle>>,
    calls: usize,
    most_work: usize,
}

impl Table {
    fn filled(size: usize, time_of: impl Fn(usize) -> usize) -> Self {
        let mut table = Self { agenda: Agenda::new(), handles: Vec::new(), calls: 0, most_work: 0 };
        (0..size).for_each(|id| table.set(id, time_of(id)));
        table
    }

    /// Adds the event, or moves it if it is pending.
    fn set(&mut self, id: usize, time: usize) {
        self.handles.resize(self.handles.len().max(id + 1), None);
        match self.handles[id].filter(|&handle| self.agenda.reschedule(handle, time as u64)) {
            Some(handle) => self.agenda.get_mut(handle).unwrap().payload.1 = self.calls,
            None => self.handles[id] = Some(self.agenda.add(time as u64, (id, self.calls))),
        }
        self.count();
    }

    fn cancel(&mut self, id: usize) {
        self.agenda.cancel(self.handles[id].unwrap());
        self.count();
    }

    /// Removes the first event, and gives its time, its call and its id.
    fn fire(&mut self) -> Option<(usize, usize, usize)> {
        let event = self.agenda.remove_first();
        self.count();
        event.map(|event| (event.time as usize, event.payload.1, event.payload.0))
    }

    fn count(&mut self) {
        self.calls += 1;
        self.most_work = self.most_work.max(self.agenda.queue().work.take());
    }

    /// Removes all events, and gives the most work that any call has done.
    fn drain(mut self) -> usize {
        let len = self.agenda.len();
        let events: Vec<_> = std::iter::from_fn(|| self.fire()).collect();
        assert!(events.len() == len && events.is_sorted());
        self.most_work
    }
}

/// Runs a pattern with each of its periods on the smaller sizes, and with the first two on the larger.
fn holds_the_bound(periods: &[usize], pattern: impl Fn(usize, usize) -> Table) {
    let sizes = [1_000, 4_096, 10_000, 65_536, 100_000, 500_000, 1_000_000];
    let periods_at = |size| periods.iter().take(if size > 100_000 { 2 } else { usize::MAX });
    let cases = sizes.into_iter().flat_map(|size| periods_at(size).map(move |&it| (size, it)));
    let works = cases.map(|(size, period)| (size, period, pattern(size, period).drain()));
    let too_much: Vec<_> = works.filter(|&(.., work)| work > BOUND).collect();
    assert!(too_much.is_empty(), "each size, period and work: {too_much:?}");
}

#[test]
fn ties_are_cancelled_at_a_stride_and_then_passed_by_earlier_events() {
    holds_the_bound(&[4, 2, 3, 8, 16, 17, 64], |size, stride| {
        let mut table = Table::filled(size, |_| 1_000);
        (stride..size).step_by(stride).for_each(|id| table.cancel(id));
        (0..30).for_each(|early| table.set(size + early, early));
        table
    });
}

#[test]
fn ties_are_moved_to_their_own_time_at_a_stride() {
    holds_the_bound(&[2, 1, 4, 7, 16], |size, stride| {
        let mut table = Table::filled(size, |_| 1_000);
        for round in 0..3 {
            (round..size).step_by(stride).for_each(|id| table.set(id, 1_000));
            (0..30).for_each(|early| table.set(size + early, early));
        }
        table
    });
}

#[test]
fn timeouts_whose_length_goes_by_a_modulus_are_reset_in_turn() {
    holds_the_bound(&[4, 8, 2, 3, 5, 10, 16, 32, 100], |size, modulus| {
        let timeout = |id: usize| (1 + id % modulus) * 4 * size;
        let mut table = Table::filled(size, |id| id + timeout(id));
        (size..6 * size).for_each(|now| table.set(now % size, now + timeout(now % size)));
        table
    });
}

#[test]
fn timeouts_on_a_coarse_clock_are_reset_in_turn_while_some_expire() {
    holds_the_bound(&[16, 1, 2, 10, 1_000], |size, ticks_in_a_round| {
        let mut table = Table::filled(size, |_| 2 * ticks_in_a_round);
        for step in 0..3 * size {
            let (id, now) = (step % size, step * ticks_in_a_round / size);
            if id % 8 > 0 {
                table.set(id, now + 2 * ticks_in_a_round);
            }
            if table.agenda.first_time() <= Some(now as u64) {
                table.fire();
            }
        }
        table
    });
}

#[test]
fn all_but_one_in_a_period_are_cancelled_from_either_end() {
    holds_the_bound(&[16, 2, 8, 192, 1_000], |size, period| {
        let mut table = Table::filled(size, |id| id / 100);
        let ids = (0..size / 2).chain((size / 2..size).rev());
        ids.filter(|id| id % period > 0).for_each(|id| table.cancel(id));
        table
    });
}

#[test]
fn events_fire_in_turn_and_each_moves_those_a_stride_ahead() {
    holds_the_bound(&[64, 1, 2, 16, 500], |size, stride| {
        let mut table = Table::filled(size, |id| id % 4);
        for _ in 0..size {
            let (now, _, id) = table.fire().unwrap();
            table.set(id, now + 4);
            (1..3).for_each(|steps| table.set((id + steps * stride) % size, now + 1 + steps));
        }
        table
    });
}

/// A few regular passes over the events, each with a stride, a direction and a kind of call of its own.
fn passes(seed: u64) -> Table {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut pick = |choices: &[usize]| choices[rng.random_range(0..choices.len())];
    let size = pick(&[300, 500, 512, 1_000, 1_024, 2_000, 4_096, 10_000]);
    let (modulus, tick) = (pick(&[1, 2, 3, 8, 100]), pick(&[1, 10, size / 4, size, 100 * size]));
    let (mut table, mut now) = (Table::filled(size, |id| (id + id % modulus * size) / tick), 0);
    for _ in 0..8 {
        let (kind, is_reversed) = (pick(&[0, 1, 2, 3, 4, 4]), pick(&[0, 0, 1]) == 1);
        let (stride, modulus) = (pick(&[1, 1, 1, 2, 3, 8, 17]), pick(&[1, 1, 2, 8, 100]));
        let (delay, slope) = (pick(&[0, 0, 1, 4, 100]) * size, pick(&[0, 1]));
        let fire_every = pick(&[1, 2, 16, usize::MAX, usize::MAX]);
        for step in (0..pick(&[size, size, size / 2, 30])).step_by(stride) {
            let id = if is_reversed { size - 1 - step } else { step };
            let time = now + (delay + slope * step + id % modulus * size) / tick;
            match kind {
                0 => table.cancel(id),
                1 => table.set(size + id, time),
                2 => table.set(id % 10, time),
                3 => {
                    table.cancel(id);
                    table.set(id, time);
                }
                _ => table.set(id, time),
            }
            if step.is_multiple_of(fire_every) {
                now = table.fire().map_or(now, |(time, ..)| time);
            }
        }
    }
    table
}

/// These meet scans whose events all tie, or are all in the last slots, and the small samples of small
/// agendas.
#[test]
fn one_regular_pass_follows_another() {
    let works = (0..5_000).map(|seed| (seed, passes(seed).drain()));
    let too_much: Vec<_> = works.filter(|&(_, work)| work > BOUND).collect();
    assert!(too_much.is_empty(), "each seed and work: {too_much:?}");
}
