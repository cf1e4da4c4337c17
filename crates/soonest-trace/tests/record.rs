//! Whatever a wrapped queue or agenda is asked, the file replays.

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::process::Command;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use soonest_agenda::{Agenda, Ticket};
use soonest_core::{Event, EventQueue, Time};
use soonest_heap::HeapQueue;
use soonest_trace::{Action, Recorder, Recording, Trace};

type HeapAgenda<K = u64> = Agenda<u32, HeapQueue<Ticket, K>>;

/// Asserts that the file replays, with the times that were `removed`, and `left` events to spare.
fn check(file: &[u8], removed: &[u64], left: usize) {
    let trace = Trace::read("recorded", file).unwrap();
    trace.replay(&mut HeapQueue::<u32>::new()).unwrap();
    let removals = trace.ops().iter().filter(|op| op.action() == Action::Remove);
    assert_eq!(removals.map(|op| op.key()).collect::<Vec<_>>(), removed);
    assert_eq!((trace.adds() - trace.removes() - trace.cancels(), trace.other_ties()), (left, 0));
}

/// Keeps the odd payloads, and panics at `fatal`.
fn odd_until(fatal: u32) -> impl FnMut(Event<&u32>) -> bool {
    move |event| {
        if *event.payload == fatal { resume_unwind(Box::new(())) } else { event.payload % 2 == 1 }
    }
}

fn steps() -> impl Strategy<Value = Vec<(u8, u64, u32)>> {
    prop::collection::vec((0..24u8, 0..4u64, 0..20u32), 0..150)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_queues_file_replays(steps in steps()) {
        let (mut file, mut removed) = (Vec::new(), Vec::new());
        let held = [Event::new(2, 0), Event::new(1, 0)];
        let mut queue = Recorder::new(HeapQueue::from_iter(held), &mut file);
        for (step, time, n) in steps {
            match step {
                0 => queue.clear(),
                1 | 2 => drop(catch_unwind(AssertUnwindSafe(|| queue.retain(odd_until(n))))),
                3 => queue.shrink_to_fit(),
                4..=6 => removed.extend(queue.remove_first().map(|event| event.time)),
                7 | 8 => removed.extend(queue.remove_due(time).map(|event| event.time)),
                9..=15 => queue.add(time, n),
                _ => queue.extend([Event::with_priority(time, n % 2, n)]),
            }
        }
        let (queue, written) = queue.into_inner();
        written?;
        check(&file, &removed, queue.len());
    }

    #[test]
    fn an_agendas_file_replays(steps in steps()) {
        let (mut file, mut removed, mut agenda) = (Vec::new(), Vec::new(), HeapAgenda::new());
        let mut handles = vec![agenda.add(2, 0), agenda.add(1, 0), HeapAgenda::new().add(1u64, 0)];
        let mut agenda = agenda.with_listener(Recording::new(&mut file));
        for (step, time, n) in steps {
            let handle = *handles.iter().rev().cycle().nth(n as usize).unwrap();
            let pending = agenda.contains(handle);
            match step {
                0 => agenda.clear(),
                1 => drop(catch_unwind(AssertUnwindSafe(|| agenda.retain(odd_until(n))))),
                2 => drop(agenda.remove_where(|event| event.time == time)),
                3 => agenda.shrink_to_fit(),
                4 | 5 => removed.extend(agenda.remove_first().map(|event| event.time)),
                6 => removed.extend(agenda.remove_due(time).map(|event| event.time)),
                7 | 8 => prop_assert_eq!(agenda.cancel(handle).is_some(), pending),
                9 | 10 => prop_assert_eq!(agenda.reschedule(handle, time), pending),
                11 => prop_assert_eq!(agenda.try_reschedule(handle, time, Some(n % 2))?, pending),
                12 => {
                    removed.extend(agenda.first_time());
                    agenda.try_repeat_first(time)?;
                }
                13..=17 => handles.push(agenda.add(time, n)),
                _ => handles.push(agenda.add_with_priority(time, n % 2, n)),
            }
        }
        let left = agenda.len();
        agenda.take_listener().1.finish()?;
        check(&file, &removed, left);
    }
}

/// The times in the file, after adding each of `times`.
fn written<K: Time>(times: &[K]) -> String {
    let mut file = Vec::new();
    let mut queue = Recorder::new(HeapQueue::new(), &mut file);
    times.iter().for_each(|&time| _ = queue.try_add(Event::new(time, ())));
    drop(queue);
    Trace::read("recorded", &file[..]).unwrap();
    let rows = str::from_utf8(&file).unwrap().lines().skip(1);
    rows.map(|row| row.split(',').nth(1).unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_type_of_time_is_written_exactly_and_a_refused_one_not_at_all() {
    assert_eq!(written(&[0, u64::MAX]), "0 18446744073709551615");
    assert_eq!(written(&[-3i8, 4]), "-3 4");
    assert_eq!(written(&[2.0, 0.1 + 0.2, f64::NAN, 1e300]), "2.0 0.30000000000000004 1e300");
    assert_eq!(written(&[-0.5f32, f32::INFINITY]), "-0.5 inf");
    assert_eq!(written(&[Duration::from_millis(2), Duration::MAX]), "2000000");
}

#[test]
fn a_file_named_gz_is_gzipped_and_whole_once_the_recorder_is_dropped() {
    let path = format!("{}/{}.csv.gz", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    let mut queue = Recorder::create(HeapQueue::new(), &path).unwrap();
    (0..20_000u64).for_each(|time| queue.add(time, 0u32));
    drop(queue);
    let file = std::fs::read(&path).unwrap();
    std::fs::remove_file(path).unwrap();
    assert_eq!(file[..2], [0x1f, 0x8b]);
    check(&file, &[], 20_000);
}

/// Fails its first write, and counts the later ones.
struct FullOnce(Option<usize>);

impl Write for FullOnce {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let later = self.0.map(|writes| writes + 1);
        self.0 = later.or(Some(0));
        later.map(|_| bytes.len()).ok_or(io::ErrorKind::StorageFull.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_failed_write_stops_the_trace_but_not_the_queue_and_is_reported() {
    let mut disk = FullOnce(None);
    let mut queue = Recorder::new(HeapQueue::new(), &mut disk);
    (0..20_000u64).for_each(|time| queue.add(time, 0u32));
    assert_eq!(queue.flush().unwrap_err().kind(), io::ErrorKind::StorageFull);
    let (queue, written) = queue.into_inner();
    assert_eq!((queue.len(), written.unwrap_err().kind()), (20_000, io::ErrorKind::StorageFull));
    assert_eq!(disk.0, Some(0));
}

#[test]
fn a_dropped_recorder_prints_its_error() {
    const CHILD: &str = "SOONEST_TRACE_TEST_CHILD";
    if std::env::var_os(CHILD).is_some() {
        return drop(Recorder::new(HeapQueue::<u32>::new(), FullOnce(None)));
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    let output = child.arg("a_dropped_recorder_prints").env(CHILD, "").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("the trace is incomplete"));
}

#[test]
fn a_recording_that_is_never_finished_is_refused() {
    for (events, cause) in [(10, "empty"), (10_000, "cut short"), (30_000, "cut short")] {
        let mut file = Vec::new();
        let mut queue = Recorder::new(HeapQueue::<u32>::new(), &mut file);
        (0..events).for_each(|time| queue.add(time, 0));
        // This is what `exit` does to it.
        std::mem::forget(queue);
        let error = Trace::read("recorded", file.as_slice()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
