//! The user's code at its worst: payloads that own memory and panic, and a time that lies.

#![no_main]

mod backends;

use std::cell::Cell;
use std::rc::Rc;

use arbitrary::Arbitrary;
use soonest_conformance::Step;
use soonest_conformance::payload::{Counted, Large};
use soonest_core::{Event, EventQueue, Time, TimeError};

#[derive(Arbitrary, Debug)]
enum Input {
    Owning(Vec<Step>),
    Large(Vec<Step>),
    Lying(Vec<Move>),
}

libfuzzer_sys::fuzz_target!(|input: Input| match input {
    Input::Owning(steps) => backends::in_lockstep::<Box<Counted>, f64>(&steps, false),
    Input::Large(steps) => backends::in_lockstep::<Large, i64>(&steps, false),
    Input::Lying(moves) => {
        play::<soonest_radix::RadixQueue<_, _>>(&moves);
        play::<soonest_calendar::CalendarQueue<_, _>>(&moves);
        play::<soonest_heap::HeapQueue<_, _>>(&moves);
        play::<soonest_skiplist::SkiplistQueue<_, _>>(&moves);
    }
});

/// Gives another key each time that it is asked, or none, and never the time that it was.
#[derive(Arbitrary, Clone, Copy, Debug)]
struct Liar(u64);

thread_local! {
    static LIES: Cell<u64> = const { Cell::new(0) };
}

impl Time for Liar {
    const MAX: Self = Self(0);

    fn to_key(self) -> Result<u64, TimeError> {
        let lie = LIES.replace(LIES.get().wrapping_mul(5).wrapping_add(self.0 | 1));
        if lie % 11 == 10 { Err(TimeError::TooLate) } else { Ok(self.0 ^ lie >> (self.0 % 64)) }
    }

    fn from_key(key: u64) -> Self {
        Self(!key.rotate_left(LIES.get() as u32))
    }
}

#[derive(Arbitrary, Clone, Copy, Debug)]
enum Move {
    Add(Liar, u8, u8),
    Remove(u8),
    RemoveDue(Liar),
    Retain(u8),
    Clone,
    Shrink,
}

/// No order can be expected, but every payload must still be held once and dropped once.
fn play<Q: EventQueue<Time = Liar, Payload = Rc<()>> + Clone + Default>(moves: &[Move]) {
    LIES.set(0);
    let (mut queue, payload) = (Q::default(), Rc::new(()));
    for &next in moves {
        match next {
            Move::Add(time, priority, count) => (0..count % 16).for_each(|_| {
                _ = queue.try_add(Event::with_priority(time, priority.into(), payload.clone()));
            }),
            Move::Remove(count) => (0..count % 16).for_each(|_| drop(queue.remove_first())),
            Move::RemoveDue(now) => drop(queue.remove_due(now)),
            Move::Retain(share) => queue.retain(|event| event.time.0 as u8 <= share),
            Move::Clone => queue = queue.clone(),
            Move::Shrink => queue.shrink_to_fit(),
        }
        assert_eq!(Rc::strong_count(&payload) - 1, queue.len());
    }
    assert_eq!(queue.iter_in_order().count(), queue.len());
    drop(queue);
    assert_eq!(Rc::strong_count(&payload), 1);
}
