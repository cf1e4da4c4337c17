//! No wake-up is lost. The clock is paused, and the tasks are wakers that note a wake.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use soonest_delay_queue::{DelayQueue, Expired};
use tokio::time::{Instant, sleep};

use crate::{ms, next};

#[derive(Default)]
pub(crate) struct Task(AtomicBool);

impl Wake for Task {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Relaxed);
    }
}

impl Task {
    pub(crate) fn run<R>(self: &Arc<Self>, body: impl FnOnce(&mut Context<'_>) -> R) -> R {
        self.0.store(false, Relaxed);
        body(&mut Context::from_waker(&Waker::from(Arc::clone(self))))
    }

    fn poll<T>(self: &Arc<Self>, queue: &mut DelayQueue<T>) -> Poll<Option<T>> {
        self.run(|cx| queue.poll_expired(cx)).map(|it| it.map(Expired::into_inner))
    }

    pub(crate) fn is_woken(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// A task that has found nothing to take.
fn waiting<T>(queue: &mut DelayQueue<T>) -> Arc<Task> {
    let task = Arc::<Task>::default();
    assert!(!matches!(task.poll(queue), Poll::Ready(Some(_))));
    task
}

#[tokio::test(start_paused = true)]
async fn an_earlier_insert_or_reset_wakes_the_task_and_a_later_one_does_not() {
    let mut queue = DelayQueue::new();
    let first = queue.insert('a', ms(100));
    let task = waiting(&mut queue);
    let second = queue.insert('b', ms(200));
    queue.reset(&first, ms(150));
    assert!(!task.is_woken());

    queue.insert('c', ms(50));
    assert!(task.is_woken() && task.poll(&mut queue).is_pending());
    queue.reset(&second, ms(20));
    assert!(task.is_woken() && task.poll(&mut queue).is_pending());
    sleep(ms(20)).await;
    assert!(task.is_woken());
    assert_eq!(task.poll(&mut queue), Poll::Ready(Some('b')));
}

#[tokio::test(start_paused = true)]
async fn the_task_that_polled_last_is_woken() {
    let mut queue = DelayQueue::new();
    queue.insert('a', ms(100));
    let [_, by_timer] = [(); 2].map(|()| waiting(&mut queue));
    sleep(ms(100)).await;
    assert!(by_timer.is_woken());

    queue.reset(&queue.peek().unwrap(), ms(100));
    let [_, by_insert] = [(); 2].map(|()| waiting(&mut queue));
    queue.insert('b', ms(10));
    assert!(by_insert.is_woken());
}

#[tokio::test(start_paused = true)]
async fn a_task_that_found_the_queue_empty_is_woken_by_any_entry() {
    let mut queue = DelayQueue::new();
    for timeout in [ms(5), Duration::MAX, Duration::ZERO] {
        let task = waiting(&mut queue);
        let key = queue.insert((), timeout);
        assert!(task.is_woken());
        queue.remove(&key);
    }
}

#[tokio::test(start_paused = true)]
async fn removing_the_last_entry_or_clearing_ends_the_wait() {
    let mut queue = DelayQueue::new();
    let keys = [ms(5), Duration::MAX].map(|timeout| queue.insert((), timeout));
    let task = waiting(&mut queue);
    let woken = keys.map(|key| queue.try_remove(&key).is_some() && task.is_woken());
    assert_eq!(woken, [false, true]);

    queue.insert((), ms(5));
    let task = waiting(&mut queue);
    queue.clear();
    assert!(task.is_woken());
    assert_eq!(task.poll(&mut queue), Poll::Ready(None));
}

#[tokio::test(start_paused = true)]
async fn tasks_that_poll_only_when_woken_leave_nothing_overdue() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let (mut queue, mut keys, mut taken) = (DelayQueue::new(), Vec::new(), 0);
    let mut task = waiting(&mut queue);
    for _ in 0..20_000 {
        keys.retain(|key| queue.contains(key));
        let timeout = ms(rng.random_range(0..20));
        let key = keys.get(rng.random_range(0..=keys.len())).copied();
        match (rng.random_range(0..8), key) {
            (0 | 1, _) => keys.push(queue.insert((), timeout)),
            (2 | 3, Some(key)) => queue.reset(&key, timeout),
            (4, Some(key)) => _ = queue.remove(&key),
            (5, _) => task = Arc::new(Task(true.into())),
            _ => {}
        }
        for pause in [0, rng.random_range(0..5)] {
            sleep(ms(pause)).await;
            if task.is_woken() {
                while task.poll(&mut queue) == Poll::Ready(Some(())) {
                    taken += 1;
                }
            }
        }
        // A task that has used up its budget has its wake-up deferred until this one yields.
        tokio::task::yield_now().await;
        let is_overdue = queue.peek().is_some_and(|key| queue.deadline(&key) <= Instant::now());
        assert!(!is_overdue || task.is_woken());
    }
    assert!(taken > 1000);
}

#[tokio::test]
async fn a_task_that_always_finds_an_entry_lets_others_run() {
    let (mut queue, other) = (DelayQueue::new(), tokio::spawn(async {}));
    for _ in 0..100_000 {
        queue.insert((), Duration::ZERO);
        next(&mut queue).await.unwrap();
    }
    assert!(other.is_finished());
}
