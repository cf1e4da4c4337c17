//! Random calls against a sorted map, with so many alarms that pages fill, drain and shrink.

use std::collections::{BTreeMap, HashMap};
use std::sync::mpsc;
use std::time::Duration;

use soonest_timer::{AlarmId, When};

use crate::Bench;

/// The second at which an alarm is due, whether that is a date, and when it was last given a time.
type Rank = (u64, bool, u64);

fn noise(seed: u64) -> u64 {
    let spread = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (spread ^ spread >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32
}

#[test]
fn tens_of_thousands_of_alarms_are_listed_and_fire_as_a_sorted_map_says() {
    let Bench { timers, clock, .. } = Bench::new();
    let (sender, fired) = mpsc::channel();
    let mut order = BTreeMap::<Rank, AlarmId>::new();
    let (mut ranks, mut ids) = (HashMap::<AlarmId, Rank>::new(), Vec::new());
    let mut seq = 0;
    for now in 0..150 {
        // Three bursts, with a trickle between them. The times are so few that most alarms tie.
        for _ in 0..if now % 50 == 0 { 50_000 } else { 100 } {
            seq += 1;
            let [call, ahead, wall, target] = [0, 1, 2, 3].map(|draw| noise(4 * seq + draw));
            let rank = (now + 1 + ahead % 40, wall % 4 == 0, seq);
            let interval = Duration::from_secs(rank.0 - now);
            let when = if rank.1 { When::AtWall(clock.date() + interval) } else { interval.into() };
            let id = if call % 8 < 6 || ids.is_empty() {
                let sender = sender.clone();
                ids.push(timers.add(when, move |id| sender.send(id).unwrap()));
                ids[ids.len() - 1]
            } else {
                let id = ids[target as usize % ids.len()];
                let pending = ranks.remove(&id).and_then(|rank| order.remove(&rank)).is_some();
                let cancels = call % 8 == 6;
                let found = if cancels { timers.cancel(id) } else { timers.reschedule(id, when) };
                assert_eq!(found, pending, "call {seq}");
                if cancels || !pending {
                    continue;
                }
                id
            };
            order.insert(rank, id);
            ranks.insert(id, rank);
        }
        assert_eq!(timers.len(), order.len());
        assert!(timers.alarms().iter().map(|alarm| &alarm.id).eq(order.values()), "at {now}");

        clock.advance(Duration::from_secs(1));
        let later = order.split_off(&(now + 2, false, 0));
        assert!(
            fired.try_iter().eq(std::mem::replace(&mut order, later).into_values()),
            "at {now}"
        );
    }
}
