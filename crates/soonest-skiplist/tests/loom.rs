//! The races, on the real code: `--cfg loom --cfg crossbeam_loom`.
//!
//! Under loom a prefix is unlinked at every second removal, and towers have up to three levels.
//! `LOOM_MAX_PREEMPTIONS` overrides each model's bound; at 2 the longer ones take minutes.

#![cfg(loom)]

use std::sync::Arc;

use loom::cell::UnsafeCell;
use loom::thread::{self, JoinHandle};
use soonest_skiplist::SharedQueue;

/// Loom fails a model in which a removal reads this without having synchronized with its add.
struct Payload(UnsafeCell<char>);

#[derive(Clone)]
struct Queue(Arc<SharedQueue<Payload>>);

impl Queue {
    fn add(&self, time: u64, name: char) {
        self.0.add(time, Payload(UnsafeCell::new(name)));
    }

    fn remove(&self) -> Option<char> {
        self.0.remove_first().map(|event| read(&event.payload))
    }

    fn spawn<R: 'static>(&self, work: impl FnOnce(&Self) -> R + 'static) -> JoinHandle<R> {
        let queue = self.clone();
        thread::spawn(move || work(&queue))
    }

    /// Checks the structure, and gives what is left.
    fn rest(mut self) -> String {
        Arc::get_mut(&mut self.0).unwrap().check_invariants();
        let len = self.0.len();
        let rest: String = std::iter::from_fn(|| self.remove()).collect();
        assert_eq!(rest.len(), len);
        rest
    }
}

#[allow(unsafe_code)]
fn read(payload: &Payload) -> char {
    // SAFETY: nothing writes to the cell.
    payload.0.with(|name| unsafe { *name })
}

/// Runs `race` on a queue of these events, after each of several pasts. The past decides the towers'
/// heights, whether a deleted node lies in front, and which removal unlinks.
fn model(preemptions: usize, events: &'static [(u64, char)], race: fn(Queue)) {
    for past in 0..4 {
        let mut builder = loom::model::Builder::new();
        builder.preemption_bound.get_or_insert(preemptions);
        builder.max_branches = 10_000;
        builder.check(move || {
            let queue = Queue(Arc::default());
            for _ in 0..past {
                queue.add(25, 'p');
                queue.remove();
            }
            events.iter().for_each(|&(time, name)| queue.add(time, name));
            race(queue);
        });
    }
}

#[test]
fn add_against_add() {
    model(1, &[(10, 'a'), (30, 'z')], |queue| {
        let other = queue.spawn(|queue| queue.add(20, 'x'));
        queue.add(20, 'b');
        queue.add(20, 'c');
        other.join().unwrap();
        assert!(["axbcz", "abxcz", "abcxz"].contains(&queue.rest().as_str()));
    });
}

#[test]
fn add_against_remove_at_the_head() {
    model(2, &[(20, 'b')], |queue| {
        let other = queue.spawn(|queue| queue.add(10, 'a'));
        let first = queue.remove().unwrap();
        // This follows the new node's own link, which only its publishing orders.
        assert!(first == 'b' || queue.0.first_time() == Some(20));
        other.join().unwrap();
        assert!(matches!((first, queue.rest().as_str()), ('a', "b") | ('b', "a")));
    });
}

#[test]
fn remove_against_remove() {
    model(2, &[(10, 'a'), (20, 'b'), (30, 'c')], |queue| {
        let other = queue.spawn(Queue::remove);
        let mut removed = [queue.remove(), other.join().unwrap()];
        removed.sort_unstable();
        assert_eq!((removed, queue.rest().as_str()), ([Some('a'), Some('b')], "c"));
    });
}

#[test]
fn unlinking_against_a_slow_insert() {
    model(1, &[(10, 'a'), (30, 'c'), (40, 'd')], |queue| {
        let other = queue.spawn(|queue| queue.add(20, 'b'));
        let mut all: String = (0..3).map(|_| queue.remove().unwrap()).collect();
        other.join().unwrap();
        // This search follows whatever links the race has left.
        queue.add(50, 'e');
        all += &queue.rest();
        assert!(["abcde", "acbde", "acdbe"].contains(&all.as_str()), "{all}");
    });
}
