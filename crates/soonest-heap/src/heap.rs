//! An implicit 4-ary heap of distinct ranks, with a payload for each.

use alloc::vec::Vec;

use soonest_core::backend::Rank;

const ARITY: usize = 4;

#[derive(Clone)]
pub(crate) struct Heap<T> {
    nodes: Vec<(Rank, T)>,
}

impl<T> Heap<T> {
    pub(crate) const fn new() -> Self {
        Self { nodes: Vec::new() }
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn first(&self) -> Option<(Rank, &T)> {
        self.iter().next()
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = (Rank, &T)> {
        self.nodes.iter().map(|(rank, payload)| (*rank, payload))
    }

    pub(crate) fn push(&mut self, rank: Rank, payload: T) {
        let mut at = self.len();
        self.nodes.push((rank, payload));
        while at > 0 && rank < self.nodes[(at - 1) / ARITY].0 {
            self.nodes.swap(at, (at - 1) / ARITY);
            at = (at - 1) / ARITY;
        }
    }

    pub(crate) fn pop(&mut self) -> Option<(Rank, T)> {
        self.first()?;
        let first = self.nodes.swap_remove(0);
        self.sink(0);
        Some(first)
    }

    fn sink(&mut self, mut at: usize) {
        while let Some(child) = (ARITY * at + 1..self.len().min(ARITY * (at + 1) + 1))
            .min_by_key(|&child| self.nodes[child].0)
            && self.nodes[child].0 < self.nodes[at].0
        {
            self.nodes.swap(at, child);
            at = child;
        }
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(Rank, &T) -> bool) {
        struct Reorder<'a, T>(&'a mut Heap<T>);

        impl<T> Drop for Reorder<'_, T> {
            fn drop(&mut self) {
                (0..self.0.len().div_ceil(ARITY)).rev().for_each(|at| self.0.sink(at));
            }
        }

        Reorder(self).0.nodes.retain(|(rank, payload)| keep(*rank, payload));
    }

    pub(crate) fn reserve(&mut self, additional: usize) {
        self.nodes.reserve(additional);
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.nodes.shrink_to_fit();
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<(Rank, T)>()
    }

    pub(crate) fn check_invariants(&self) {
        for at in 1..self.len() {
            assert!(self.nodes[(at - 1) / ARITY].0 < self.nodes[at].0, "node {at} is out of order");
        }
    }
}
