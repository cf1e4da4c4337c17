//! `Queue` and `AnyQueue` are the same to a program under every feature.

use std::cell::Cell;
use std::iter::repeat;
use std::panic::{RefUnwindSafe, UnwindSafe};

use soonest::{AnyQueue, BACKEND, Backend, Event, EventQueue, Queue};

soonest_conformance::suite! {
    name: queue,
    queue: Queue::new(),
    traits: [Api, Clone, Debug, Default, Extend, FromIterator, IntoIterator, Send, Sync],
}

#[test]
fn the_first_backend_that_is_named_is_chosen() {
    let named = [
        ("radix", cfg!(feature = "radix")),
        ("calendar", cfg!(feature = "calendar")),
        ("heap", cfg!(feature = "heap")),
        ("skiplist", cfg!(feature = "skiplist")),
    ];
    assert_eq!(BACKEND, named.iter().find(|(_, on)| *on).map_or("radix", |(name, _)| name));
    assert_eq!(AnyQueue::<()>::default().backend().name(), BACKEND);
}

#[test]
fn an_any_queue_appends_one_on_any_backend() {
    for (&ours, &theirs) in Backend::ALL.iter().flat_map(|ours| repeat(ours).zip(Backend::ALL)) {
        let (mut queue, mut other) = (AnyQueue::<char>::new(ours), AnyQueue::new(theirs));
        queue.extend([(5, 'b'), (9, 'e')]);
        other.extend([(5, 'c'), (5, 'd'), (1, 'a')]);
        queue.append(&mut other);
        *queue.peek_mut().unwrap().payload = 'A';
        assert_eq!((queue.backend(), other.backend(), other.len()), (ours, theirs, 0));
        assert_eq!((queue.upcoming().next(), (&queue).into_iter().count()), (queue.peek(), 5));
        assert_eq!(queue.drain().map(|event| event.payload).collect::<String>(), "Abcde");
    }
}

#[test]
fn backends_go_by_their_names() {
    for &backend in Backend::ALL {
        assert_eq!(format!(" {backend}\n").to_uppercase().parse(), Ok(backend));
        assert_eq!(AnyQueue::<()>::new(backend).clone().backend(), backend);
    }
    let error = "splay".parse::<Backend>().unwrap_err().to_string();
    assert!(error.starts_with("unknown backend \"splay\"; this program has: radix"), "{error}");
    if let Err(error) = "heap".parse::<Backend>() {
        assert!(error.to_string().starts_with("backend \"heap\" needs soonest's feature"));
    }
}

/// The order in which a queue gives a mixture of ties, priorities and adds in the past.
fn order(mut queue: impl EventQueue<Time = u64, Payload = u32>) -> Vec<Event<u32>> {
    let mut removed = Vec::new();
    for id in 0..5_000_u32 {
        queue.add_with_priority(u64::from(id * id % 211 + id / 20), id % 3, id);
        removed.extend(queue.remove_due(u64::from(id / 10)));
    }
    queue.retain(|event| event.payload % 5 != 0);
    assert_eq!(queue.iter().len(), queue.len());
    removed.extend(queue.iter_in_order().map(Event::cloned));
    removed
}

#[test]
fn every_backend_gives_the_same_order() {
    let expected = order(Queue::new());
    assert!(expected.len() > 4_000);
    assert!(Backend::ALL.iter().all(|&backend| order(AnyQueue::new(backend)) == expected));
}

/// Compiles only if the variance and the auto traits are as documented.
#[test]
fn payloads_decide_the_variance_and_the_auto_traits() {
    fn shorten<'a>(
        queues: (Queue<&'static str>, AnyQueue<&'static str>),
    ) -> (Queue<&'a str>, AnyQueue<&'a str>) {
        queues
    }
    fn everything<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>(value: T) -> T {
        value
    }
    fn send(_: impl Send) {}
    fn share(_: impl Send + Sync) {}

    let (queue, any) = everything(shorten((Queue::new(), AnyQueue::default())));
    share((queue.iter(), queue.iter_in_order(), any.iter(), any.iter_in_order()));
    send(Queue::<Cell<u8>>::new());
    assert_eq!(queue.len() + any.len(), 0);
}
