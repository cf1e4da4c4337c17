//! What comes out, and when, on the paused clock.

use std::collections::BTreeMap;
use std::marker::PhantomPinned;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use soonest_delay_queue::{DelayQueue, Key};
use tokio::time::{Instant, timeout};

use crate::{ms, next};

const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);

#[tokio::test(start_paused = true)]
async fn random_calls_agree_with_a_sorted_map_and_nothing_is_early_or_late() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut queue, mut model) = (DelayQueue::new(), BTreeMap::new());
    let mut keys: Vec<(Key, (Instant, u32))> = Vec::new();
    for step in 0..50_000 {
        // A quarter of a millisecond apart, so there are ties, and deadlines within one tick.
        let ahead = if step / 5000 % 2 == 0 { rng.random_range(0..400) } else { 400 };
        let deadline = Instant::now() + Duration::from_micros(250 * ahead) - ms(2);
        let pick = rng.random_range(0..=keys.len()).checked_sub(1);
        match (rng.random_range(0..10), pick) {
            (0..4, Some(pick)) => {
                let (key, place) = &mut keys[pick];
                assert_eq!(queue.contains(key), model.contains_key(place));
                if model.remove(place).is_some() {
                    assert_eq!(queue.deadline(key), place.0);
                    queue.reset_at(key, deadline);
                    *place = (deadline, step);
                    model.insert(*place, *key);
                }
            }
            (4, Some(pick)) => {
                let (key, place) = keys.swap_remove(pick);
                assert_eq!(queue.try_remove(&key).map(|it| it.key()), model.remove(&place));
            }
            (5..7, _) if model.len() > 500 => {
                let before = Instant::now();
                let expired = next(&mut queue).await.unwrap();
                let (place, key) = model.pop_first().unwrap();
                assert_eq!((expired.deadline(), expired.key()), (place.0, key));
                assert!((place.0..=before.max(place.0) + ms(1)).contains(&Instant::now()));
                keys.retain(|&(other, _)| other != key);
            }
            _ => {
                let key = queue.insert_at((), deadline);
                keys.push((key, (deadline, step)));
                model.insert((deadline, step), key);
            }
        }
        assert_eq!((queue.len(), queue.peek()), (model.len(), model.values().next().copied()));
    }
}

#[tokio::test(start_paused = true)]
async fn a_deadline_decades_away_comes_on_time_and_an_endless_one_never() {
    let (mut queue, start) = (DelayQueue::new(), Instant::now());
    let endless = queue.insert("never", Duration::MAX);
    queue.insert("pension", 40 * YEAR);
    assert_eq!(next(&mut queue).await.unwrap().into_inner(), "pension");
    assert_eq!(start.elapsed(), 40 * YEAR);
    assert!(timeout(300 * YEAR, next(&mut queue)).await.is_err());
    assert!(timeout(ms(1), next(&mut queue)).await.is_err());
    assert!(queue.remove(&endless).deadline() > start + 292 * YEAR);
}

#[test]
fn a_stale_or_foreign_key_touches_no_other_entry() {
    let (mut queue, mut other) = (DelayQueue::new(), DelayQueue::new());
    let stale = queue.insert("gone", ms(5));
    queue.remove(&stale);
    let successor = queue.insert("stays", ms(5));
    let deadline = queue.deadline(&successor);
    for key in [stale, other.insert("foreign", ms(5))] {
        assert!(queue.try_remove(&key).is_none());
        assert!(catch_unwind(AssertUnwindSafe(|| queue.reset(&key, ms(9)))).is_err());
        assert!(catch_unwind(AssertUnwindSafe(|| queue.remove(&key))).is_err());
        assert!(catch_unwind(AssertUnwindSafe(|| queue.deadline(&key))).is_err());
    }
    assert_eq!((queue.len(), queue.deadline(&successor)), (1, deadline));
}

#[test]
fn printing_a_queue_shows_no_value() {
    let mut queue = DelayQueue::with_capacity(10);
    queue.insert("secret", ms(5));
    assert_eq!(format!("{queue:?}"), "DelayQueue { len: 1, capacity: 10, .. }");
}

#[test]
fn an_entry_that_has_left_tells_its_deadline_after_the_queue_has_gone() {
    let (mut queue, deadline) = (DelayQueue::new(), Instant::now() + ms(5));
    let key = queue.insert_at("lease", deadline);
    let entry = queue.remove(&key);
    drop(queue);
    let text = format!("Expired {{ value: \"lease\", deadline: {deadline:?}, key: {key:?} }}");
    assert_eq!((entry.deadline(), format!("{entry:?}")), (deadline, text));
}

#[test]
fn it_can_go_wherever_its_values_can() {
    fn holds<Q: Default + Send + Sync + Unpin>() -> Q {
        Q::default()
    }
    assert_eq!(holds::<DelayQueue<PhantomPinned>>().allocated_bytes(), 0);
}
