//! The task that waits for the queue, and the one tokio timer that wakes it.
//!
//! Invariant: **a task that waits is woken no later than the first deadline.** Its timer is set for
//! the deadline that was first when it last polled. Removing an entry or moving it later keeps the
//! invariant, and touches no timer. An earlier deadline wakes the task at once, and it polls again.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use soonest_agenda::instants::{Key, NEVER};
use tokio::time::{Instant, Sleep, sleep_until};

#[derive(Default)]
pub(crate) struct Waiter {
    /// The task, and the deadline that it waits for. It waits for none if the queue was empty.
    task: Option<(Waker, Option<Key>)>,
    timer: Option<Pin<Box<Sleep>>>,
}

impl Waiter {
    /// Has the task woken at a deadline, or by an earlier one. It is ready if that has just come.
    pub(crate) fn wait_until(&mut self, cx: &mut Context<'_>, key: Key, at: Instant) -> Poll<()> {
        self.register(cx, Some(key));
        if key == NEVER {
            self.timer = None;
            return Poll::Pending;
        }
        let timer = self.timer.get_or_insert_with(|| Box::pin(sleep_until(at)));
        if timer.deadline() != at {
            timer.as_mut().reset(at);
        }
        timer.as_mut().poll(cx)
    }

    /// Has the task woken by any new entry.
    pub(crate) fn wait_for_an_entry(&mut self, cx: &Context<'_>) {
        self.register(cx, None);
        self.timer = None;
    }

    fn register(&mut self, cx: &Context<'_>, until: Option<Key>) {
        let known = self.task.take().filter(|(waker, _)| waker.will_wake(cx.waker()));
        self.task = Some((known.map_or_else(|| cx.waker().clone(), |(waker, _)| waker), until));
    }

    /// Takes note of a new deadline.
    #[inline]
    pub(crate) fn include(&mut self, key: Key) {
        let is_earlier = |(_, until): &mut (_, Option<Key>)| until.is_none_or(|until| key < until);
        if let Some((waker, _)) = self.task.take_if(is_earlier) {
            waker.wake();
        }
    }

    /// Wakes the task, because there is nothing left to wait for.
    #[cold]
    pub(crate) fn dismiss(&mut self) {
        self.timer = None;
        if let Some((waker, _)) = self.task.take() {
            waker.wake();
        }
    }
}
