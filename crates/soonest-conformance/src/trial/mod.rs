//! A queue beside the model, and the checks that follow every operation.

mod bulk;
mod handles;

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use soonest_core::{Priority, Refusal, TimeError};

use crate::drop_count::{self, with_planted_panic};
use crate::erased::ErasedQueue;
use crate::{KeyOrError, Limits, Model, PlantedPanic, Record, Subject, UserCode};

/// A queue beside the [`Model`]. Each method does one thing to both, and panics if they then differ.
///
/// ```
/// use soonest_conformance::{WhichPriority, Recipe, Step, Trial, When, payload::Counted};
/// use soonest_heap::HeapQueue;
///
/// let subject = Recipe::of::<Counted, f64>(HeapQueue::new).subject();
/// let mut trial = Trial::new(&subject);
/// trial.step(Step::Add(When::Earliest(20), WhichPriority::Lowest));
/// trial.step(Step::RemoveFirst);
/// trial.finish();
/// ```
pub struct Trial<'a> {
    subject: &'a Subject,
    queue: Box<dyn ErasedQueue>,
    model: Model,
    limits: Limits,
    /// The key of the last event removed.
    now: u64,
    /// Every event that was added, by its id.
    history: Vec<Record>,
    operations: u64,
    /// Payloads made less payloads dropped, in this trial. Several may share a thread.
    alive: isize,
    /// Operations since the invariants were last checked.
    unchecked: usize,
}

impl<'a> Trial<'a> {
    /// Starts on a new queue.
    pub fn new(subject: &'a Subject) -> Self {
        let queue = (subject.new)();
        let limits = queue.limits();
        let mut trial = Self {
            subject,
            queue,
            model: Model::new(),
            limits,
            now: limits.min_key,
            history: Vec::new(),
            operations: 0,
            alive: 0,
            unchecked: 0,
        };
        trial.compare();
        trial
    }

    /// What the queue should hold.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// What the queue says that it can hold.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// What the queue says that it has allocated.
    pub fn allocated_bytes(&self) -> usize {
        self.queue.allocated_bytes()
    }

    /// The key of the last event removed.
    pub fn now(&self) -> u64 {
        self.now
    }

    /// The number of adds so far.
    pub fn adds(&self) -> u32 {
        self.history.len() as u32
    }

    /// The number of calls so far that could change the queue.
    pub fn operations(&self) -> u64 {
        self.operations
    }

    /// Calls `add` or, given a priority, `add_with_priority`, on the nearest time and priority that
    /// the queue can hold.
    pub fn add(&mut self, key: u64, priority: Option<Priority>) {
        let Limits { max_priority, .. } = self.limits;
        let key = self.limits.clamp(key);
        let priority = priority.map(|priority| priority.min(max_priority));
        let id = self.adds();
        self.operate(None, |queue| queue.add(Ok(key), priority, id));
        self.added(key, priority.unwrap_or(max_priority));
    }

    /// Calls `try_add`, which must refuse just what is past the limits. Does nothing if the time's
    /// type has no such value.
    pub fn try_add(&mut self, time: KeyOrError, priority: Priority) {
        let Some(canonical) = self.queue.canonical(time) else { return };
        let id = self.adds();
        let reasons = self.reasons_to_refuse(canonical, priority);
        match (self.operate(None, |queue| queue.try_add(time, priority, id)), time) {
            (Some(Err(refused)), _) => {
                let Record { id, .. } = self.as_seen(Record { key: 0, priority, id });
                assert_eq!(refused.event, (canonical, priority, id), "another event came back");
                assert!(reasons.contains(&refused.reason), "{refused:?}, expected {reasons:?}");
                self.compare();
            }
            (_, Ok(key)) if reasons.is_empty() => self.added(key, priority),
            _ => panic!("an event was taken that should be refused: {reasons:?}"),
        }
    }

    /// Calls `add_with_priority` on what is past one limit, if the time's type has such a
    /// value. It must panic, naming the value and the limit.
    pub(crate) fn add_past_limit(&mut self, time: KeyOrError, priority: Priority) {
        let Some(canonical) = self.queue.canonical(time) else { return };
        let names = match self.reasons_to_refuse(canonical, priority)[..] {
            [] => return,
            [Refusal::PriorityTooLarge { max }] => vec![priority.to_string(), max.to_string()],
            [Refusal::TimeTooLate { max }] => [time, Ok(max)].map(|t| self.queue.name_of(t)).into(),
            _ => vec![self.queue.name_of(time)],
        };
        let outcome = self.operate(None, |queue| {
            catch_unwind(AssertUnwindSafe(|| queue.add(time, Some(priority), 0)))
        });
        let panic = outcome.and_then(Result::err).expect("an add past a limit should panic");
        let message = panic.downcast_ref::<String>().map_or("", String::as_str);
        assert!(names.iter().all(|name| message.contains(name)), "{message:?} lacks {names:?}");
        self.compare();
    }

    /// Calls `remove_first`.
    pub fn remove_first(&mut self) -> Option<Record> {
        let removed = self.operate(None, |queue| queue.remove_first());
        self.removed(removed.flatten(), true)
    }

    /// Calls `remove_first_if` with a closure that gives this answer.
    pub fn remove_first_if(&mut self, wanted: bool, planted: Option<PlantedPanic>) {
        let mut shown = Vec::new();
        let removed =
            self.operate(planted.filter(|planted| planted.code == UserCode::Closure), |queue| {
                queue.remove_first_if(&mut |record| {
                    shown.push(record);
                    drop_count::pass(UserCode::Closure);
                    wanted
                })
            });
        assert_eq!(shown, self.first().as_slice(), "remove_first_if showed another event");
        self.removed(removed.flatten(), wanted && removed.is_some());
    }

    /// Calls `remove_due`, if the time's type has such a value.
    pub fn remove_due(&mut self, now: KeyOrError) -> Option<Record> {
        let due = match self.queue.canonical(now)? {
            Ok(now) => self.model.first().is_some_and(|first| first.key <= now),
            Err(reason) => reason == TimeError::TooLate,
        };
        let removed = self.operate(None, |queue| queue.remove_due(now));
        self.removed(removed.flatten(), due)
    }

    /// Calls `retain`. After a panic, only events that `keep` rejected may be gone.
    pub fn retain(&mut self, keep: &dyn Fn(Record) -> bool, planted: Option<PlantedPanic>) {
        let mut shown = Vec::new();
        let outcome = self.operate(planted, |queue| {
            queue.retain(&mut |record| {
                drop_count::pass(UserCode::Closure);
                shown.push(record);
                keep(record)
            });
        });
        shown.sort_unstable();
        if outcome.is_some() {
            assert_same(&shown, &self.expected(), "the events that retain showed");
            let subject = self.subject;
            self.model.retain(|&record| keep(subject.as_seen(record)));
        } else {
            shown.retain(|&record| !keep(record));
            self.recover(&shown);
        }
        self.compare();
    }

    /// Calls `clear`. After a panic, any of the events may be gone.
    pub fn clear(&mut self, planted: Option<PlantedPanic>) {
        match self.operate(planted, |queue| queue.clear()) {
            Some(()) => self.model.clear(),
            None => self.recover(&self.expected()),
        }
        self.compare();
    }

    /// Calls `reserve`.
    pub fn reserve(&mut self, additional: usize) {
        self.operate(None, |queue| queue.reserve(additional));
        self.compare();
    }

    /// Calls `shrink_to_fit`.
    pub fn shrink_to_fit(&mut self) {
        self.operate(None, |queue| queue.shrink_to_fit());
        self.compare();
    }

    /// A trial of a clone: made by `clone`, or with `reusing`, by `clone_from` into a queue of that
    /// many events. `None` if the planted panic went off, or the queue is not known to be `Clone`.
    pub fn fork(&mut self, reusing: Option<u8>, planted: Option<PlantedPanic>) -> Option<Self> {
        let planted = planted.filter(|planted| planted.code == UserCode::Clone);
        let before = self.alive;
        let clone = self.operate(planted, |queue| queue.try_clone(reusing)).flatten();
        let fork = clone.map(|queue| {
            let alive = std::mem::replace(&mut self.alive, before) - before;
            let (model, history) = (self.model.clone(), self.history.clone());
            let mut fork = Self { queue, model, history, alive, ..*self };
            fork.inspect();
            fork
        });
        self.compare();
        fork
    }

    /// Checks everything that can be seen without changing the queue.
    pub fn inspect(&mut self) {
        self.compare();
        self.check_invariants();
        assert_eq!(self.queue.limits(), self.limits, "the limits changed");
        let expected = self.expected();
        assert_same(&self.queue.iter_in_order(), &expected, "iter_in_order");
        let upcoming = self.queue.upcoming();
        let shown = upcoming.len().max(1).min(expected.len());
        assert_same(&upcoming, &expected[..shown], "upcoming");
        let mut records = self.queue.iter();
        records.sort_unstable();
        assert_same(&records, &expected, "iter, once sorted,");
    }

    /// Runs the queue's own checker, if it has one.
    pub fn check_invariants(&mut self) {
        self.queue.check_invariants();
        self.unchecked = 0;
    }

    /// Removes every event.
    pub fn drain(&mut self) {
        while self.remove_first().is_some() {}
    }

    /// Inspects, drains and drops the queue.
    pub fn finish(mut self) {
        self.inspect();
        self.drain();
        self.abandon(None);
    }

    /// Drops the queue as it is. Every payload must go with it, even if one of them panics.
    pub fn abandon(self, planted: Option<PlantedPanic>) {
        let others = drop_count::balance() - self.alive;
        with_planted_panic(planted, || drop(self.queue));
        assert_eq!(drop_count::balance() - others, 0, "payloads leaked when the queue was dropped");
    }

    /// Does something to the queue, and counts the payloads that it makes and drops. `None` if the
    /// planted panic went off.
    fn operate<R>(
        &mut self,
        planted: Option<PlantedPanic>,
        operation: impl FnOnce(&mut dyn ErasedQueue) -> R,
    ) -> Option<R> {
        self.operations += 1;
        let before = drop_count::balance();
        let outcome = with_planted_panic(planted, || operation(&mut *self.queue));
        self.alive += drop_count::balance() - before;
        outcome
    }

    /// The key that the queue gives back for an event that was added at `key`.
    fn canonical(&self, key: u64) -> u64 {
        self.queue.canonical(Ok(key)).and_then(Result::ok).unwrap_or(key)
    }

    fn added(&mut self, key: u64, priority: Priority) {
        let record = Record { key: self.canonical(key), priority, id: self.adds() };
        self.model.insert(record);
        self.history.push(record);
        self.compare();
    }

    fn removed(&mut self, removed: Option<Record>, due: bool) -> Option<Record> {
        assert_eq!(removed, self.first().filter(|_| due), "the wrong event was removed");
        if let Some(record) = removed {
            self.model.pop_first();
            self.now = record.key;
        }
        self.compare();
        removed
    }

    /// Takes from the model what an interrupted operation took from the queue, all of which must be
    /// among the sorted `forfeit`.
    fn recover(&mut self, forfeit: &[Record]) {
        let mut left = self.queue.iter_in_order().into_iter().peekable();
        let mut forfeit = forfeit.iter();
        let subject = self.subject;
        self.model.retain(|&record| {
            let record = subject.as_seen(record);
            let stayed = left.next_if_eq(&record).is_some();
            let excused = stayed || forfeit.any(|&gone| gone == record);
            assert!(excused, "a panic lost or misplaced {record:?}");
            stayed
        });
        assert_eq!(left.next(), None, "a panic left an event out of place");
    }

    /// The checks that follow every operation, in O(1) amortized.
    fn compare(&mut self) {
        let (len, first) = (self.model.len(), self.first());
        assert_eq!(self.queue.len(), len, "len is wrong");
        assert_eq!(self.queue.is_empty(), len == 0, "is_empty is wrong");
        assert_eq!(self.queue.peek(), first, "peek shows the wrong event");
        assert_eq!(self.queue.first_time(), first.map(|first| first.key), "first_time is wrong");
        if self.subject.counts_drops {
            assert_eq!(self.alive, len as isize, "payloads leaked, or were dropped early");
        }
        self.unchecked += 1;
        if self.unchecked > len {
            self.check_invariants();
        }
    }

    fn reasons_to_refuse(&self, time: KeyOrError, priority: Priority) -> Vec<Refusal<u64>> {
        let Limits { max_key, max_priority: max, .. } = self.limits;
        let of_time = match time {
            Ok(key) if key <= max_key => None,
            Ok(_) | Err(TimeError::TooLate) => Some(Refusal::TimeTooLate { max: max_key }),
            Err(TimeError::TooEarly) => Some(Refusal::TimeTooEarly),
            Err(TimeError::NotANumber) => Some(Refusal::NotANumber),
        };
        let of_priority = (priority > max).then_some(Refusal::PriorityTooLarge { max });
        of_time.into_iter().chain(of_priority).collect()
    }

    fn as_seen(&self, record: Record) -> Record {
        self.subject.as_seen(record)
    }

    fn first(&self) -> Option<Record> {
        self.model.first().map(|&record| self.as_seen(record))
    }

    fn expected(&self) -> Vec<Record> {
        self.model.iter().map(|&record| self.as_seen(record)).collect()
    }
}

impl fmt::Debug for Trial<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trial")
            .field("subject", self.subject)
            .field("model", &self.model)
            .finish_non_exhaustive()
    }
}

/// Reports the first difference only, since the lists may be long.
#[track_caller]
pub(crate) fn assert_same(found: &[Record], expected: &[Record], what: &str) {
    for index in 0..found.len().max(expected.len()) {
        assert_eq!(found.get(index), expected.get(index), "{what} is wrong at index {index}");
    }
}
