//! Checks the order of a file's removals, and renumbers tied events to match our order.
//!
//! Both run on the standard library's heap, so that no backend is judged by itself.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use soonest_core::Priority;

use super::{Fault, Located};
use crate::trace::Lines;
use crate::{Action, Op, TimeKind};

/// Checks that each removal is first by time and priority. Returns how many overtook an older tie.
pub(super) fn check(ops: &[Op], lines: &Lines, kind: TimeKind) -> Result<usize, Located> {
    let mut pending = Pending::default();
    let mut other_ties = 0;
    for (index, &op) in ops.iter().enumerate() {
        match op.action() {
            Action::Add => pending.add(op),
            Action::Cancel => pending.remove(op.id()),
            Action::Remove => {
                let (key, priority, first) = pending.first();
                if (key, priority) != (op.key(), op.priority()) {
                    let add = ops.iter().position(|op| op.id() == first).expect("it was added");
                    let (removed, first) = (describe(op, kind), describe(ops[add], kind));
                    let fault = Fault::OutOfOrder { removed, first, added: lines.get(add) };
                    return Err((lines.get(index), fault));
                }
                other_ties += usize::from(first != op.id());
                pending.remove(op.id());
            }
        }
    }
    Ok(other_ties)
}

/// Makes each removal name the event that our order gives, in operations that [`check`] has passed.
///
/// Where the file removes B and our order A, the two trade ids from there on. They have one time
/// and one priority, so the trace still asks the same of a queue, and a later cancel of A finds B.
pub(super) fn settle_ties(ops: &mut [Op]) {
    let mut pending = Pending::default();
    // For each pending event, our id by the file's, and the reverse.
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for op in ops {
        let id = match op.action() {
            Action::Add => {
                pending.add(*op);
                ours.push(op.id());
                theirs.push(op.id());
                continue;
            }
            Action::Cancel => ours[op.id() as usize],
            Action::Remove => {
                let (.., first) = pending.first();
                let (staying, passed_over) = (ours[op.id() as usize], theirs[first as usize]);
                ours[passed_over as usize] = staying;
                theirs[staying as usize] = passed_over;
                first
            }
        };
        pending.remove(id);
        *op = Op::new(op.action(), op.key(), op.priority(), id);
    }
}

fn describe(op: Op, kind: TimeKind) -> String {
    match op.priority() {
        Priority::MAX => format!("time {}", kind.show(op.key())),
        priority => format!("time {} with priority {priority}", kind.show(op.key())),
    }
}

/// Events in our order. A removed one stays in the heap until it reaches the top.
#[derive(Default)]
struct Pending {
    heap: BinaryHeap<Reverse<(u64, Priority, u32)>>,
    /// By id.
    removed: Vec<bool>,
}

impl Pending {
    fn add(&mut self, op: Op) {
        self.heap.push(Reverse(op.place()));
        self.removed.push(false);
    }

    fn remove(&mut self, id: u32) {
        self.removed[id as usize] = true;
        while self.heap.peek().is_some_and(|Reverse((.., id))| self.removed[*id as usize]) {
            self.heap.pop();
        }
    }

    fn first(&self) -> (u64, Priority, u32) {
        self.heap.peek().expect("the event being removed is pending").0
    }
}
