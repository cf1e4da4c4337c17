//! A queue goes by the clock and the timers of whichever runtime polls it.

use std::thread;
use std::time::Duration;

use soonest_delay_queue::DelayQueue;
use tokio::runtime::{Builder, Runtime};
use tokio::time::{Instant, timeout};

use crate::{ms, next};

const HOUR: Duration = Duration::from_secs(3600);

fn paused_runtime() -> Runtime {
    Builder::new_current_thread().enable_time().start_paused(true).build().unwrap()
}

/// Inserts an entry and awaits it. It must come neither early, nor only when something else wakes the task.
async fn await_one(queue: &mut DelayQueue<&str>, delay: Duration) {
    let start = Instant::now();
    queue.insert("new", delay);
    let expired = timeout(delay + HOUR, next(queue)).await.unwrap().unwrap();
    assert_eq!(expired.into_inner(), "new");
    assert!((delay..=delay + ms(1)).contains(&start.elapsed()), "after {:?}", start.elapsed());
}

#[test]
fn an_entry_comes_on_a_second_runtime_whether_or_not_the_first_is_still_there() {
    for (first_delay, is_dropped) in [(ms(5), false), (ms(5), true), (HOUR, false)] {
        let (first, mut queue) = (paused_runtime(), DelayQueue::new());
        first.block_on(await_one(&mut queue, first_delay));
        let _kept = (!is_dropped).then_some(first);
        paused_runtime().block_on(await_one(&mut queue, ms(50)));
    }
}

#[test]
fn a_wait_that_one_runtime_began_ends_on_another() {
    for is_dropped in [false, true] {
        let (first, mut queue) = (paused_runtime(), DelayQueue::new());
        let deadline = Instant::now() + HOUR;
        queue.insert_at((), deadline);
        assert!(first.block_on(async { timeout(ms(1), next(&mut queue)).await }).is_err());
        let _kept = (!is_dropped).then_some(first);
        paused_runtime().block_on(async {
            timeout(2 * HOUR, next(&mut queue)).await.unwrap();
            assert!((deadline..=deadline + ms(1)).contains(&Instant::now()));
        });
    }
}

#[test]
fn a_queue_that_was_made_outside_a_paused_runtime_is_not_early_inside() {
    let runtime = paused_runtime();
    thread::sleep(ms(100));
    let mut queue = DelayQueue::new();
    runtime.block_on(await_one(&mut queue, ms(50)));
}
