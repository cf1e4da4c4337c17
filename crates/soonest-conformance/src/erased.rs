//! Erases a queue's types. This is compiled again for each of them, so it only translates.

use soonest_agenda::Handle;
use soonest_core::{Event, EventQueue, Priority, Refusal, Time, TryReserveError};

use crate::handles::HandleCalls;
use crate::payload::Payload;
use crate::time::{key_of, time_of};
use crate::{KeyOrError, Limits, Recipe, Record, TestTime};

/// An [`EventQueue`] in terms of [`Record`]s. A time passed to it must be one that
/// [`canonical`](Self::canonical) knows.
pub(crate) trait ErasedQueue {
    /// The key that comes back for `time`, if the queue's type of time has such a value. The two
    /// differ only for a second name of one time, as `-0.0`.
    fn canonical(&self, time: KeyOrError) -> Option<KeyOrError>;
    /// The time, as a message would name it.
    fn name_of(&self, time: KeyOrError) -> String;
    fn limits(&self) -> Limits;

    fn len(&self) -> usize;
    fn is_empty(&self) -> bool;
    fn peek(&self) -> Option<Record>;
    fn first_time(&self) -> Option<u64>;
    fn iter(&self) -> Vec<Record>;
    fn iter_in_order(&self) -> Vec<Record>;
    fn upcoming(&self) -> Vec<Record>;
    fn allocated_bytes(&self) -> usize;
    fn check_invariants(&self);

    /// `add` or, given a priority, `add_with_priority`.
    fn add(&mut self, time: KeyOrError, priority: Option<Priority>, id: u32);
    fn try_add(&mut self, time: KeyOrError, priority: Priority, id: u32) -> Result<(), Refused>;
    fn remove_first(&mut self) -> Option<Record>;
    fn remove_first_if(&mut self, wanted: &mut dyn FnMut(Record) -> bool) -> Option<Record>;
    fn remove_due(&mut self, now: KeyOrError) -> Option<Record>;
    fn retain(&mut self, keep: &mut dyn FnMut(Record) -> bool);
    fn clear(&mut self);
    /// Takes at most `most` events from `drain` or, given a time, from `drain_due`.
    fn drain(&mut self, now: Option<KeyOrError>, most: usize) -> Vec<Record>;
    /// Appends a new queue to which these events were added in turn.
    fn append(&mut self, events: &[Record]);
    fn reserve(&mut self, additional: usize);
    fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError>;
    fn shrink_to_fit(&mut self);

    /// Whether the event's handle was kept, as it is when an agenda takes it by `add`.
    fn has_handle(&self, id: u32) -> bool;
    fn cancel(&mut self, id: u32) -> Option<Record>;
    fn reschedule(&mut self, id: u32, moved: Record);

    /// `clone`, or with `reusing`, `clone_from` into a queue of that many events. `None` if the
    /// queue is not known to be `Clone`.
    fn try_clone(&self, reusing: Option<u8>) -> Option<Box<dyn ErasedQueue>>;
}

/// An `AddError` with its types erased.
#[derive(Debug)]
pub(crate) struct Refused {
    pub(crate) event: (KeyOrError, Priority, u32),
    pub(crate) reason: Refusal<u64>,
}

pub(crate) struct Adaptor<Q> {
    queue: Q,
    recipe: Recipe<Q>,
    /// The handle of each id, if the queue is an agenda.
    handles: Vec<Option<Handle>>,
}

impl<Q> Adaptor<Q> {
    pub(crate) fn new(queue: Q, recipe: Recipe<Q>) -> Self {
        Self { queue, recipe, handles: Vec::new() }
    }

    fn keep_handle(&mut self, id: u32, handle: Handle) {
        self.handles.resize(self.handles.len().max(id as usize + 1), None);
        self.handles[id as usize] = Some(handle);
    }

    fn handle_of(&self, id: u32) -> (HandleCalls<Q>, Handle) {
        let calls = self.recipe.handle_calls.expect("the recipe is `with_handles`");
        (calls, self.handles[id as usize].expect("each event's handle was kept"))
    }
}

impl<Q> ErasedQueue for Adaptor<Q>
where
    Q: EventQueue<Payload: Payload, Time: TestTime> + 'static,
{
    fn canonical(&self, time: KeyOrError) -> Option<KeyOrError> {
        time_of::<Q::Time>(time).map(Time::to_key)
    }

    fn name_of(&self, time: KeyOrError) -> String {
        format!("{:?}", known::<Q::Time>(time))
    }

    fn limits(&self) -> Limits {
        Limits {
            min_key: key_of(Q::Time::first()),
            max_key: key_of(self.queue.max_time()),
            max_priority: self.queue.max_priority(),
        }
    }

    fn len(&self) -> usize {
        self.queue.len()
    }

    fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    fn peek(&self) -> Option<Record> {
        self.queue.peek().map(lent)
    }

    fn first_time(&self) -> Option<u64> {
        self.queue.first_time().map(key_of)
    }

    fn iter(&self) -> Vec<Record> {
        collect_exactly(&mut self.queue.iter().map(lent))
    }

    fn iter_in_order(&self) -> Vec<Record> {
        collect_exactly(&mut self.queue.iter_in_order().map(lent))
    }

    fn upcoming(&self) -> Vec<Record> {
        self.queue.upcoming().map(lent).collect()
    }

    fn allocated_bytes(&self) -> usize {
        self.queue.allocated_bytes()
    }

    fn check_invariants(&self) {
        (self.recipe.check_invariants)(&self.queue);
    }

    fn add(&mut self, time: KeyOrError, priority: Option<Priority>, id: u32) {
        if let (Some(calls), Ok(key)) = (self.recipe.handle_calls, time) {
            let priority = priority.unwrap_or(self.queue.max_priority());
            let handle = (calls.add)(&mut self.queue, Record { key, priority, id });
            return self.keep_handle(id, handle);
        }
        match priority {
            None => self.queue.add(known(time), Payload::new(id)),
            Some(priority) => self.queue.add_with_priority(known(time), priority, Payload::new(id)),
        }
    }

    fn try_add(&mut self, time: KeyOrError, priority: Priority, id: u32) -> Result<(), Refused> {
        let event = Event::with_priority(known(time), priority, Payload::new(id));
        self.queue.try_add(event).map_err(|error| Refused {
            event: (error.event.time.to_key(), error.event.priority, error.event.payload.id()),
            reason: match error.reason {
                Refusal::NotANumber => Refusal::NotANumber,
                Refusal::TimeTooEarly => Refusal::TimeTooEarly,
                Refusal::TimeTooLate { max } => Refusal::TimeTooLate { max: key_of(max) },
                Refusal::PriorityTooLarge { max } => Refusal::PriorityTooLarge { max },
                reason => panic!("the suite does not know the refusal {reason:?}"),
            },
        })
    }

    fn remove_first(&mut self) -> Option<Record> {
        self.queue.remove_first().map(owned)
    }

    fn remove_first_if(&mut self, wanted: &mut dyn FnMut(Record) -> bool) -> Option<Record> {
        self.queue.remove_first_if(|event| wanted(lent(event))).map(owned)
    }

    fn remove_due(&mut self, now: KeyOrError) -> Option<Record> {
        self.queue.remove_due(known(now)).map(owned)
    }

    fn retain(&mut self, keep: &mut dyn FnMut(Record) -> bool) {
        self.queue.retain(|event| keep(lent(event)));
    }

    fn clear(&mut self) {
        self.queue.clear();
    }

    fn drain(&mut self, now: Option<KeyOrError>, most: usize) -> Vec<Record> {
        match now {
            Some(now) => self.queue.drain_due(known(now)).take(most).map(owned).collect(),
            None => collect_exactly(&mut self.queue.drain().take(most).map(owned)),
        }
    }

    fn append(&mut self, events: &[Record]) {
        let mut other = Self::new((self.recipe.new)(), self.recipe);
        events.iter().for_each(|event| other.add(Ok(event.key), Some(event.priority), event.id));
        self.queue.append(&mut other.queue);
        assert_eq!((other.len(), other.peek()), (0, None), "append left an event behind");
        other.check_invariants();
    }

    fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        self.queue.try_reserve(additional)
    }

    fn reserve(&mut self, additional: usize) {
        self.queue.reserve(additional);
    }

    fn shrink_to_fit(&mut self) {
        self.queue.shrink_to_fit();
    }

    fn has_handle(&self, id: u32) -> bool {
        self.handles.get(id as usize).is_some_and(Option::is_some)
    }

    fn cancel(&mut self, id: u32) -> Option<Record> {
        let (calls, handle) = self.handle_of(id);
        (calls.cancel)(&mut self.queue, handle)
    }

    fn reschedule(&mut self, id: u32, moved: Record) {
        let (calls, handle) = self.handle_of(id);
        (calls.reschedule)(&mut self.queue, handle, moved);
        self.keep_handle(moved.id, handle);
    }

    fn try_clone(&self, reusing: Option<u8>) -> Option<Box<dyn ErasedQueue>> {
        let cloning = self.recipe.cloning.as_ref()?;
        let queue = match reusing {
            None => (cloning.clone)(&self.queue),
            Some(events) => {
                let mut target = Self::new((self.recipe.new)(), self.recipe);
                for id in 0..events {
                    target.add(Ok(self.limits().at(id.into())), None, id.into());
                }
                (cloning.clone_from)(&mut target.queue, &self.queue);
                target.queue
            }
        };
        Some(Box::new(Self { queue, recipe: self.recipe, handles: self.handles.clone() }))
    }
}

fn known<K: TestTime>(time: KeyOrError) -> K {
    time_of(time).expect("the time's type has such a value")
}

fn lent<P: Payload, K: Time>(event: Event<&P, K>) -> Record {
    Record { key: key_of(event.time), priority: event.priority, id: event.payload.id() }
}

pub(crate) fn owned<P: Payload, K: Time>(event: Event<P, K>) -> Record {
    lent(event.as_ref())
}

/// Collects an iterator, which must know at each step how much is left.
fn collect_exactly(iterator: &mut dyn Iterator<Item = Record>) -> Vec<Record> {
    let len = iterator.size_hint().0;
    let mut records = Vec::new();
    for left in (0..=len).rev() {
        assert_eq!(iterator.size_hint(), (left, Some(left)), "an iterator's size is not exact");
        let next = iterator.next();
        assert_eq!(next.is_some(), left > 0, "an iterator's size is not exact");
        records.extend(next);
    }
    records
}
