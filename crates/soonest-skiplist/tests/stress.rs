//! `SharedQueue` under more threads than there are cores.

#![cfg(not(loom))]

use std::cell::OnceCell;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Barrier};
use std::{iter, thread};

use soonest_skiplist::{Event, SharedQueue};

fn threads() -> u64 {
    4 * thread::available_parallelism().map_or(2, |cores| cores.get().min(8) as u64)
}

/// What `work` gives on each of `count` threads, which start together.
fn on_threads<R: Send>(count: u64, work: impl Fn(u64) -> R + Sync) -> Vec<R> {
    let (start, work) = (&Barrier::new(count as usize), &work);
    thread::scope(|scope| {
        let spawn = |thread| scope.spawn(move || (start.wait(), work(thread)).1);
        let threads: Vec<_> = (0..count).map(spawn).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

fn noise(seed: u64) -> u64 {
    let spread = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (spread ^ spread >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32
}

/// Each removal follows its own thread's add, so the queue is never rightly empty.
#[test]
fn every_event_comes_out_exactly_once_and_the_queue_is_never_falsely_empty() {
    const EACH: u64 = 50_000;
    for (times, kept) in [(1, 8), (1000, 8), (u64::MAX, u64::MAX)] {
        let mut queue = SharedQueue::<Box<u64>>::new();
        let mut seen = on_threads(threads(), |thread| {
            let step = |id| {
                queue.add(noise(id) % times, Box::new(id));
                (id % kept != 0).then(|| *queue.remove_first().expect("falsely empty").payload)
            };
            (thread * EACH..(thread + 1) * EACH).filter_map(step).collect::<Vec<_>>()
        })
        .concat();
        queue.check_invariants();
        seen.extend(iter::from_fn(|| queue.remove_first()).map(|event| *event.payload));
        seen.sort_unstable();
        assert!(seen.into_iter().eq(0..threads() * EACH));
    }
}

#[test]
fn threads_that_race_to_remove_share_the_events_in_order() {
    let queue: SharedQueue<u64> = (0..200_000).map(|id| Event::new(id / 7, id)).collect();
    let shares = on_threads(threads(), |_| {
        iter::from_fn(|| queue.remove_first()).map(|event| event.payload).collect::<Vec<_>>()
    });
    assert!(shares.iter().all(|share| share.is_sorted()));
    let mut all = shares.concat();
    all.sort_unstable();
    assert!(all.into_iter().eq(0..200_000));
}

#[test]
fn payloads_are_dropped_once_by_the_time_that_the_queue_is() {
    let (queue, payload) = (SharedQueue::<Arc<()>>::new(), Arc::new(()));
    on_threads(threads(), |thread| {
        for step in 0..10_000 {
            queue.add(noise(thread << 32 | step), Arc::clone(&payload));
            if step % 2 == 0 {
                queue.remove_first();
            }
        }
    });
    assert_eq!(
        (queue.len(), Arc::strong_count(&payload) - 1),
        (threads() as usize * 5_000, queue.len())
    );
    drop(queue);
    assert_eq!(Arc::strong_count(&payload), 1);
}

#[test]
fn a_thread_may_use_the_queue_as_it_ends() {
    struct Farewell(Arc<SharedQueue<u64>>);

    impl Drop for Farewell {
        fn drop(&mut self) {
            self.0.add(2, 2);
        }
    }

    thread_local!(static FAREWELL: OnceCell<Farewell> = const { OnceCell::new() });
    let queue = Arc::new(SharedQueue::new());
    let theirs = Arc::clone(&queue);
    // Thread locals are dropped last to first, so this one outlives what the add sets up.
    let work = move || FAREWELL.with(|cell| cell.get_or_init(|| Farewell(theirs)).0.add(1, 1));
    thread::spawn(work).join().unwrap();
    assert!(iter::from_fn(|| queue.remove_first()).map(|event| event.payload).eq([1, 2]));
}

#[test]
fn a_deleted_prefix_of_any_length_hides_nothing() {
    let queue: SharedQueue<u64> = (0..=500).map(|time| Event::new(time, time)).collect();
    for time in 0..500 {
        assert_eq!(queue.remove_due(time), Some(Event::new(time, time)));
        assert_eq!((queue.remove_due(time), queue.first_time()), (None, Some(time + 1)));
        assert!(!queue.is_empty());
        queue.add_with_priority(0, 3, time);
        assert_eq!(queue.remove_first(), Some(Event::with_priority(0, 3, time)));
    }
    queue.remove_first();
    assert_eq!(format!("{queue:?}"), "SharedQueue { len: 0, first_time: None, .. }");
    assert!(queue.is_empty());
}

#[test]
fn it_has_the_limits_of_every_queue() {
    let queue = SharedQueue::<u8, f64>::new();
    assert_eq!((queue.max_time(), queue.max_priority()), (f64::INFINITY, u32::MAX));
    assert_eq!(queue.try_add(Event::new(f64::NAN, 7)).unwrap_err().event.payload, 7);
    queue.add(f64::INFINITY, 1);
    queue.add(f64::NEG_INFINITY, 0);
    assert_eq!(queue.remove_due(f64::NAN), None);
    assert_eq!([0, 1].map(|_| queue.remove_due(f64::INFINITY).unwrap().payload), [0, 1]);
}

/// A call, with its answer.
#[derive(Clone, Copy, Debug)]
enum Call {
    Add(Event<u64>),
    RemoveDue(u64, Option<Event<u64>>),
    FirstTime(Option<u64>),
}

#[derive(Clone, Copy, Debug)]
struct Timed {
    start: usize,
    call: Call,
    end: usize,
}

/// Whether the calls can be put in a row that keeps their order in real time, and gives their
/// answers on a sorted list.
fn is_linearizable(threads: &[&[Timed]], list: &[Event<u64>]) -> bool {
    let next =
        || threads.iter().enumerate().filter_map(|(index, calls)| Some((index, calls.first()?)));
    let Some(first_end) = next().map(|(_, timed)| timed.end).min() else { return true };
    next().filter(|(_, timed)| timed.start < first_end).any(|(index, timed)| {
        let (mut list, mut threads) = (list.to_vec(), threads.to_vec());
        threads[index] = &threads[index][1..];
        let first = list.first().copied();
        let fits = match timed.call {
            Call::Add(event) => {
                list.push(event);
                list.sort_by_key(|event| (event.time, event.priority));
                true
            }
            Call::RemoveDue(now, answer) => {
                answer == first.filter(|first| first.time <= now).map(|_| list.remove(0))
            }
            Call::FirstTime(answer) => answer == first.map(|first| first.time),
        };
        fits && is_linearizable(&threads, &list)
    })
}

#[test]
fn the_checker_rejects_a_tie_that_overtakes_an_earlier_add() {
    let [a, b] = [0, 1].map(|id| Event::new(5, id));
    let history = |b_start| {
        let first = [Timed { start: 0, call: Call::Add(a), end: 2 }];
        let second = [
            Timed { start: b_start, call: Call::Add(b), end: 4 },
            Timed { start: 5, call: Call::RemoveDue(5, Some(b)), end: 6 },
        ];
        is_linearizable(&[&first, &second], &[])
    };
    assert_eq!((history(1), history(3)), (true, false));
}

#[test]
fn short_histories_are_linearizable() {
    const THREADS: u64 = 3;
    const ROUNDS: u64 = 20_000;
    let (queue, clock, arrivals) = (SharedQueue::new(), AtomicUsize::new(0), AtomicUsize::new(0));
    // Threads that slept at a barrier would wake too far apart to overlap.
    let meet = || {
        let everyone = (arrivals.fetch_add(1, SeqCst) + 1).next_multiple_of(THREADS as usize);
        while arrivals.load(SeqCst) < everyone {
            thread::yield_now();
        }
    };
    let timed = |call: &dyn Fn() -> Call| Timed {
        start: clock.fetch_add(1, SeqCst),
        call: call(),
        end: clock.fetch_add(1, SeqCst),
    };
    let random_call = |id: u64| {
        let event = Event::with_priority(noise(id) % 3, noise(!id) as u32 % 2, id);
        match noise(id << 32) % 8 {
            0..4 => queue.try_add(event).map(|()| Call::Add(event)).unwrap(),
            4..7 => Call::RemoveDue(event.time + 1, queue.remove_due(event.time + 1)),
            _ => Call::FirstTime(queue.first_time()),
        }
    };
    let histories = on_threads(THREADS, |thread| {
        let round = |round| {
            meet();
            let ids = (0..5).map(|step| (round * THREADS + thread) * 5 + step);
            let mut calls: Vec<_> = ids.map(|id| timed(&|| random_call(id))).collect();
            meet();
            while thread == 0 && !queue.is_empty() {
                calls.push(timed(&|| Call::RemoveDue(u64::MAX, queue.remove_first())));
            }
            calls
        };
        (0..ROUNDS).map(round).collect::<Vec<_>>()
    });
    for round in 0..ROUNDS as usize {
        let history: Vec<_> = histories.iter().map(|rounds| rounds[round].as_slice()).collect();
        assert!(is_linearizable(&history, &[]), "{history:#?}");
    }
}
