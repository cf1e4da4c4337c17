//! On the real clock, and across threads. A lost wake-up would be a wait of an hour.

use std::future::poll_fn;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use soonest_delay_queue::DelayQueue;
use tokio::time::{Instant, timeout};

use crate::{ms, next};

const HOUR: Duration = Duration::from_secs(3600);

#[tokio::test]
async fn entries_come_out_in_order_and_never_early() {
    let (mut queue, start) = (DelayQueue::new(), Instant::now());
    let deadline = |number: u64| start + Duration::from_micros(number * 7919 % 500 * 101);
    (0..2000).for_each(|number| _ = queue.insert_at(number, deadline(number)));
    let mut seen = Vec::new();
    while let Some(expired) = next(&mut queue).await {
        assert!(Instant::now() >= deadline(*expired.get_ref()));
        seen.push((expired.deadline(), expired.into_inner()));
    }
    assert!(seen.len() == 2000 && seen.is_sorted());
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_thread_outside_the_runtime_wakes_one_task_after_another() {
    let queue = Arc::new(Mutex::new(DelayQueue::new()));
    queue.lock().unwrap().insert(0, HOUR);
    for round in 1..200 {
        let [reader, writer] = [(); 2].map(|()| Arc::clone(&queue));
        let task = tokio::spawn(poll_fn(move |cx| reader.lock().unwrap().poll_expired(cx)));
        let thread = std::thread::spawn(move || {
            let key =
                writer.lock().unwrap().insert(round, if round % 2 == 0 { HOUR } else { ms(1) });
            if round % 2 == 0 {
                writer.lock().unwrap().reset(&key, Duration::ZERO);
            }
        });
        let expired = timeout(HOUR / 60, task).await.expect("the task is woken").unwrap();
        assert_eq!(expired.unwrap().into_inner(), round);
        thread.join().unwrap();
    }
}
