//! The task that waits for the queue, and the one tokio timer that wakes it.
//!
//! Invariant: **a task that waits is woken no later than the first deadline.** Its timer is set for
//! the deadline that was first when it last polled. Removing an entry or moving it later keeps the
//! invariant, and touches no timer. An earlier deadline wakes the task at once, and it polls again.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use tokio::time::{Sleep, sleep_until};

use crate::deadline::{Deadline, NEVER, instant};

#[derive(Default)]
pub(crate) struct Waiter {
    /// The task that polled last, unless it has since been woken.
    task: Option<Waker>,
    /// The first deadline as that poll left it, or `None` if the queue was empty.
    first: Option<Deadline>,
    timer: Option<Pin<Box<Sleep>>>,
}

impl Waiter {
    /// Has the task woken at a deadline, or by an earlier one. It is ready if that has just come.
    pub(crate) fn wait_until(&mut self, cx: &mut Context<'_>, key: Deadline) -> Poll<()> {
        let is_same_task = self.is_task(cx);
        self.watch(cx, Some(key));
        if key == NEVER {
            self.timer = None;
            return Poll::Pending;
        }
        let at = instant(key);
        // A timer belongs to the runtime that it was made on, and the queue may have moved to another.
        // So only the very same wait goes on with its timer, and only if that still runs.
        let timer = match &mut self.timer {
            Some(timer) if is_same_task && timer.deadline() == at && !timer.is_elapsed() => timer,
            Some(timer) => {
                timer.set(sleep_until(at));
                timer
            }
            None => self.timer.insert(Box::pin(sleep_until(at))),
        };
        timer.as_mut().poll(cx)
    }

    /// Has the task woken by any entry that goes before `first`, and when the queue becomes empty.
    #[inline]
    pub(crate) fn watch(&mut self, cx: &Context<'_>, first: Option<Deadline>) {
        if !self.is_task(cx) {
            self.task = Some(cx.waker().clone());
        }
        self.first = first;
        if first.is_none() {
            self.timer = None;
        }
    }

    #[inline]
    fn is_task(&self, cx: &Context<'_>) -> bool {
        self.task.as_ref().is_some_and(|task| task.will_wake(cx.waker()))
    }

    /// Takes note of a new deadline.
    #[inline]
    pub(crate) fn include(&mut self, key: Deadline) {
        if let Some(task) = self.task.take_if(|_| self.first.is_none_or(|first| key < first)) {
            task.wake();
        }
    }

    /// Wakes the task, because there is nothing left to wait for.
    #[cold]
    pub(crate) fn dismiss(&mut self) {
        self.timer = None;
        if let Some(task) = self.task.take() {
            task.wake();
        }
    }
}
