//! What [`Queue`](crate::Queue) and [`AnyQueue`](crate::AnyQueue) share.

/// Implements `EventQueue` and the standard traits for a type that holds a backend.
///
/// `$with!(self, backend => body)` evaluates the body with a reference to the backend, and
/// `$iterate!` does the same for a body that gives an iterator. `$append` is that trait method.
macro_rules! forward_queue {
    ($Queue:ident, $with:ident, $iterate:ident; $append:item) => {
        impl<T, K: Time> EventQueue for $Queue<T, K> {
            type Time = K;
            type Payload = T;

            #[inline]
            fn len(&self) -> usize {
                $with!(self, queue => queue.len())
            }

            #[inline]
            fn is_empty(&self) -> bool {
                $with!(self, queue => queue.is_empty())
            }

            #[inline(always)]
            fn try_add(&mut self, event: Event<T, K>) -> Result<(), AddError<T, K>> {
                $with!(self, queue => queue.try_add(event))
            }

            #[inline(always)]
            fn remove_first(&mut self) -> Option<Event<T, K>> {
                $with!(self, queue => queue.remove_first())
            }

            #[inline]
            fn peek(&self) -> Option<Event<&T, K>> {
                $with!(self, queue => queue.peek())
            }

            fn iter(&self) -> impl ExactSizeIterator<Item = Event<&T, K>> {
                self.into_iter()
            }

            fn iter_in_order(&self) -> impl ExactSizeIterator<Item = Event<&T, K>> {
                with_len(self.len(), $iterate!(self, queue => queue.iter_in_order()))
            }

            #[inline]
            fn upcoming(&self) -> impl Iterator<Item = Event<&T, K>> {
                $iterate!(self, queue => queue.upcoming())
            }

            $append

            fn retain(&mut self, keep: impl FnMut(Event<&T, K>) -> bool) {
                $with!(self, queue => queue.retain(keep))
            }

            #[inline]
            fn clear(&mut self) {
                $with!(self, queue => queue.clear())
            }

            fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
                $with!(self, queue => queue.try_reserve(additional))
            }

            fn shrink_to_fit(&mut self) {
                $with!(self, queue => queue.shrink_to_fit())
            }

            fn allocated_bytes(&self) -> usize {
                $with!(self, queue => queue.allocated_bytes())
            }
        }

        impl<T, K: Time> PeekMut for $Queue<T, K> {
            #[inline]
            fn peek_mut(&mut self) -> Option<Event<&mut T, K>> {
                $with!(self, queue => queue.peek_mut())
            }
        }

        soonest_core::impl_queue_api!(<T, K> soonest::$Queue);

        // Any crate in a build can turn a backend on, and that must not break another. So nothing
        // below is left to be inferred from the backend.
        impl<T, K> Unpin for $Queue<T, K> {}
        impl<T: core::panic::UnwindSafe, K> core::panic::UnwindSafe for $Queue<T, K> {}
        impl<T: core::panic::RefUnwindSafe, K> core::panic::RefUnwindSafe for $Queue<T, K> {}

        /// Drops the payloads. What they borrow must outlive the queue, whichever backend it has.
        impl<T, K> Drop for $Queue<T, K> {
            #[inline]
            fn drop(&mut self) {}
        }
    };
}

pub(crate) use forward_queue;
