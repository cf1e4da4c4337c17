//! The same programs on this queue and on tokio-util's: what comes out, who is woken, and how often
//! another task gets a turn. Deadlines are whole milliseconds, which tokio-util does not round.

use std::time::Duration;

/// What a program saw.
#[derive(Debug, Default, PartialEq)]
struct Log {
    /// The entries that left: when, their deadline and their value. Those of one drain are sorted, since
    /// tokio-util keeps no order among ties or overdue entries.
    entries: Vec<(Duration, Duration, u32)>,
    /// The length, and the first deadline if that is still to come, after each step.
    states: Vec<(usize, Option<Duration>)>,
}

/// The programs, for the queue at this path.
macro_rules! programs {
    ($name:ident, $($module:ident)::+) => {
        mod $name {
            use std::collections::BTreeMap;
            use std::future::poll_fn;
            use std::sync::Arc;
            use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
            use std::task::Poll;

            use rand::rngs::Xoshiro256PlusPlus;
            use rand::{RngExt, SeedableRng};
            use tokio::time::{Instant, advance, sleep};
            use $($module)::+::DelayQueue;

            use super::Log;
            use crate::ms;
            use crate::waking::Task;

            /// Counts the turns that another task gets while `work` runs.
            async fn turns_during(work: impl Future<Output = ()>) -> usize {
                let turns = Arc::new(AtomicUsize::new(0));
                let counted = Arc::clone(&turns);
                let other = tokio::spawn(async move {
                    loop {
                        counted.fetch_add(1, Relaxed);
                        tokio::task::yield_now().await;
                    }
                });
                work.await;
                other.abort();
                turns.load(Relaxed)
            }

            /// Inserts, resets, removes, waits and drains in bursts. It also gives the turns of each drain.
            pub(super) async fn random(seed: u64) -> (Log, Vec<usize>) {
                let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
                let (start, mut queue, mut keys) = (Instant::now(), DelayQueue::new(), BTreeMap::new());
                let (mut log, mut turns, mut ids) = (Log::default(), Vec::new(), 0..);
                let (longest, span) = ([3, 40, 1_500][seed as usize % 3], 2 << (seed % 13));
                for _ in 0..60 {
                    let kind = rng.random_range(0..13);
                    for _ in 0..rng.random_range(0..longest) {
                        let timeout = ms(rng.random_range(1..span));
                        let picked = keys.range(rng.random_range(0..=ids.start)..).next();
                        match (kind, picked.map(|(&id, &key)| (id, key))) {
                            (0..3, _) => {
                                let id = ids.next().unwrap();
                                keys.insert(id, queue.insert(id, timeout));
                            }
                            (3 | 4, Some((_, key))) => queue.reset(&key, timeout),
                            (5, Some((id, key))) => {
                                let entry = queue.remove(&key);
                                keys.remove(&id);
                                log.entries.push((start.elapsed(), entry.deadline() - start, id));
                            }
                            _ => break,
                        }
                    }
                    match kind {
                        6 => queue.shrink_to_fit(),
                        7 => queue.compact(),
                        8 if rng.random_ratio(1, 4) => {
                            queue.clear();
                            keys.clear();
                        }
                        9 | 10 => sleep(ms(rng.random_range(0..span))).await,
                        _ => {}
                    }
                    if kind >= 10 {
                        let (mut drained, mut next) = (Vec::new(), None);
                        if kind == 12 {
                            next = poll_fn(|cx| queue.poll_expired(cx)).await;
                        }
                        let drain = async {
                            drained.extend(next);
                            while queue.peek().is_some_and(|key| queue.deadline(&key) <= Instant::now()) {
                                drained.extend(poll_fn(|cx| queue.poll_expired(cx)).await);
                            }
                        };
                        turns.push(turns_during(drain).await);
                        drained.sort_by_key(|entry| *entry.get_ref());
                        for entry in drained {
                            assert_eq!(keys.remove(entry.get_ref()), Some(entry.key()));
                            log.entries.push((start.elapsed(), entry.deadline() - start, *entry.get_ref()));
                        }
                    }
                    let first = queue.peek().map(|key| queue.deadline(&key));
                    let first = first.filter(|&first| first > Instant::now());
                    log.states.push((queue.len(), first.map(|first| first - start)));
                }
                (log, turns)
            }

            /// The turns while so many entries are drained, which came due so long after the making.
            pub(super) async fn drain(entries: u32, due: u64) -> usize {
                let mut queue = DelayQueue::new();
                (0..entries).for_each(|id| _ = queue.insert(id, ms(due)));
                advance(ms(1_000)).await;
                turns_during(async { while poll_fn(|cx| queue.poll_expired(cx)).await.is_some() {} }).await
            }

            /// The turns while a job that has fallen behind is put back a period later, again and again.
            pub(super) async fn catch_up(rounds: u32) -> usize {
                let mut queue = DelayQueue::new();
                queue.insert((), ms(1));
                advance(2 * ms(rounds.into())).await;
                turns_during(async {
                    for _ in 0..rounds {
                        let job = poll_fn(|cx| queue.poll_expired(cx)).await.unwrap();
                        queue.insert_at((), job.deadline() + ms(1));
                    }
                })
                .await
            }

            /// Whether a task that has taken an entry, and not polled again, is woken by an insert.
            pub(super) async fn hears_of_a_new_first_entry(others: u64) -> bool {
                let (mut queue, task) = (DelayQueue::new(), Arc::<Task>::default());
                (0..=others).for_each(|id| _ = queue.insert((), ms(5 + 40 * id)));
                sleep(ms(5)).await;
                assert!(matches!(task.run(|cx| queue.poll_expired(cx)), Poll::Ready(Some(_))));
                queue.insert((), ms(10));
                task.is_woken()
            }
        }
    };
}

programs!(ours, soonest_delay_queue);
programs!(theirs, tokio_util::time::delay_queue);

/// tokio-util also spends a little of a task's budget on turning its wheel.
#[track_caller]
fn assert_about_as_many(ours: usize, theirs: usize) {
    assert!(ours.abs_diff(theirs) <= 1 + theirs / 10, "{ours} turns, and {theirs} with tokio-util");
}

#[tokio::test(start_paused = true)]
async fn random_programs_see_the_same_and_give_other_tasks_as_many_turns() {
    let (mut entries, mut our_turns, mut their_turns) = (0, 0, 0);
    for seed in 0..156 {
        let ((log, ours), (their_log, theirs)) =
            (ours::random(seed).await, theirs::random(seed).await);
        assert!(log == their_log, "seed {seed}");
        entries += log.entries.len();
        for (ours, theirs) in ours.into_iter().zip(theirs) {
            // Where entries are sparse, its wheel may turn once for each.
            assert!(ours <= theirs + 1 && theirs <= 2 * ours + 1, "seed {seed}: {ours}, {theirs}");
            (our_turns, their_turns) = (our_turns + ours, their_turns + theirs);
        }
    }
    println!("{entries} entries; {our_turns} turns, and {their_turns} with tokio-util");
    assert!(entries > 100_000 && our_turns > 500);
    assert_about_as_many(our_turns, their_turns);
}

#[tokio::test(start_paused = true)]
async fn a_long_drain_gives_another_task_a_turn_every_128_entries() {
    let turns = ours::drain(200_000, 10).await;
    assert_about_as_many(turns, 200_000 / 128);
    assert_about_as_many(turns, theirs::drain(200_000, 10).await);
}

#[tokio::test(start_paused = true)]
async fn entries_that_were_due_when_the_queue_was_made_come_without_a_break() {
    assert_eq!((ours::drain(1_000, 0).await, theirs::drain(1_000, 0).await), (0, 0));
}

#[tokio::test(start_paused = true)]
async fn a_job_that_is_behind_lets_another_task_run() {
    let turns = ours::catch_up(10_000).await;
    assert_about_as_many(turns, 10_000 / 128);
    assert_about_as_many(turns, theirs::catch_up(10_000).await);
}

#[tokio::test(start_paused = true)]
async fn a_task_that_has_taken_an_entry_hears_of_a_new_first_one() {
    for others in [0, 1] {
        assert!(theirs::hears_of_a_new_first_entry(others).await);
        assert!(ours::hears_of_a_new_first_entry(others).await);
    }
}
