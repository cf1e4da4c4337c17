//! The macros that turn the cases into `#[test]`s for one queue.

/// Makes a module of `#[test]`s that hold a queue to the whole contract.
///
/// ```
/// use soonest_heap::HeapQueue;
///
/// soonest_conformance::suite! {
///     name: heap,
///     queue: HeapQueue::new(),
///     invariants: HeapQueue::check_invariants,
///     traits: [Api, Clone, Debug, Default, Extend, FromIterator, IntoIterator, Send, Sync],
/// }
/// # fn main() {}
/// ```
///
/// The first two fields are needed. The others may be left out, but go in this order.
///
/// | Field | Meaning |
/// |---|---|
/// | `name` | The module's name. It sees all that its parent does. |
/// | `queue` | An expression that makes an empty queue, with its payload and time left to inference. |
/// | `time` | The one [`TestTime`](crate::TestTime) of a queue that is not generic over time. |
/// | `invariants` | A function of `&Queue` that panics if the queue is broken. It runs after each step. |
/// | `traits` | The standard traits that the queue has, of those above. Each brings its own cases. `Api` stands for all that `impl_queue_api!` and `PeekMut` add. |
/// | `only_if` | A condition, such as a CPU feature. Where it is false the tests say so and pass. |
///
/// The [cases](crate::cases), the [random runs](crate::random) and the [swarms](crate::swarm) use
/// each of these pairs of [payload](crate::payload) and time, and the [cliffs](crate::cliffs) the
/// first.
///
/// | Payload | Time |
/// |---|---|
/// | `u32` | `u64` |
/// | `Counted` | `i64` |
/// | `Large` | `f64` |
/// | `OverAligned` | `Duration` |
/// | `ZeroSized` | `f32` |
/// | `Counted`, in an agenda over the queue | `u64` |
#[macro_export]
macro_rules! suite {
    (
        name: $name:ident,
        queue: $queue:expr
        $(, time: $time:ty)?
        $(, invariants: $invariants:expr)?
        $(, traits: [$($Trait:ident),* $(,)?])?
        $(, only_if: $condition:expr)?
        $(,)?
    ) => {
        #[cfg(test)]
        mod $name {
            #[allow(unused_imports)]
            use super::*;

            /// Never called: it compiles if a payload needs no trait and no `'static`.
            #[allow(dead_code)]
            fn takes_any_payload<AnyPayload>() {
                $crate::is_queue_of::<AnyPayload, $crate::__suite!(@or $($time,)? u64,), _>(&$queue);
            }

            fn conformance_subjects() -> ::std::vec::Vec<$crate::Subject> {
                $crate::__suite!(
                    @subjects ($queue; [$($invariants)?]; [$($($Trait)*)?]) [$($time,)?]
                )
            }

            fn conformance_applies() -> bool {
                let applies = true $(&& $condition)?;
                if !applies {
                    ::std::println!("skipped: `only_if` is false");
                }
                applies
            }

            $crate::__suite!(@tests cases, usize::MAX;
                an_empty_queue_gives_nothing
                order_is_time_then_priority_then_adding
                every_bit_of_a_priority_counts
                add_is_at_the_lowest_priority
                a_peek_commits_to_nothing
                ties_keep_their_order_around_another_event
                ties_keep_their_order_as_their_time_nears
                ties_keep_their_order_behind_an_urgent_burst
                ties_keep_their_order_when_the_first_are_cancelled
                agents_wake_in_turn_among_urgent_events
                priorities_decide_ties_at_every_density
                later_events_stay_in_order_behind_a_thinned_crowd
                a_time_in_the_past_comes_first
                a_burst_before_a_crowd_keeps_its_order
                times_cross_every_power_of_two
                the_limits_themselves_can_be_held
                try_add_refuses_what_is_past_a_limit
                add_panics_at_what_is_past_a_limit
                remove_due_includes_now
                remove_due_takes_any_now
                drain_empties_the_queue_in_order
                drain_due_leaves_the_rest
                appended_events_go_behind_their_ties
                remove_first_if_asks_about_the_first
                retain_keeps_the_order
                reserving_and_shrinking_keep_the_order
                an_impossible_reserve_changes_nothing
                memory_is_counted_and_given_back
                a_cleared_queue_starts_afresh
                dropping_the_queue_drops_each_payload
                a_panic_in_retains_closure_leaves_a_working_queue
                a_panic_in_a_payloads_drop_leaves_a_working_queue
                a_panic_while_the_queue_is_dropped_leaks_nothing
            );
            $crate::__suite!(@tests random, usize::MAX; random_steps_agree_with_the_model);
            $crate::__suite!(@tests swarm, usize::MAX; swarms_agree_with_the_model);

            mod cliffs {
                use super::{conformance_applies, conformance_subjects};

                $crate::__suite!(@tests cliffs, 1;
                    near_events_pass_far_ones_at_full_speed
                    speed_recovers_when_the_gaps_change_scale
                    a_million_ties_drain_by_priority
                    adds_at_the_front_and_in_the_past_stay_fast
                    memory_is_returned_after_a_burst
                    ties_keep_their_order_over_many_adds
                    #[ignore = "takes minutes, even with --release"]
                    ties_keep_their_order_over_billions_of_adds
                );
            }

            $crate::__suite!(@traits ($queue; $crate::__suite!(@or $($time,)? u64,)) $($($Trait)*)?);
        }
    };
}

/// Makes the unit tests of one of soonest's backends, which are built with its thresholds shrunk.
#[doc(hidden)]
#[macro_export]
macro_rules! shrunk_suite {
    ($Queue:ident) => {
        mod shrunk {
            use $crate::payload::Counted;
            use $crate::{Recipe, Subject, exhaustive, random, swarm};

            use super::$Queue;

            fn subject<P: $crate::payload::Payload>() -> Subject {
                let recipe = Recipe::of::<P, u64>($Queue::new);
                recipe.with_invariants($Queue::check_invariants).with_clone().subject()
            }

            #[test]
            fn every_sequence_keeps_the_order() {
                exhaustive::every_sequence_keeps_the_order(&subject::<u32>(), exhaustive::length());
            }

            #[test]
            fn random_steps_agree_with_the_model() {
                random::random_steps_agree_with_the_model(&subject::<Counted>());
            }

            #[test]
            fn swarms_agree_with_the_model() {
                (0..400).for_each(|seed| _ = swarm::run(&subject::<u32>(), seed, 500));
            }
        }
    };
}

/// The parts of [`suite!`].
#[doc(hidden)]
#[macro_export]
macro_rules! __suite {
    (@or $first:ty, $($rest:ty,)*) => { $first };

    (@subjects $options:tt [$($time:tt)*]) => {
        ::std::vec![
            $crate::__suite!(@subject $options u32; $($time)* u64,),
            $crate::__suite!(@subject $options $crate::payload::Counted; $($time)* i64,),
            $crate::__suite!(@subject $options $crate::payload::Large; $($time)* f64,),
            $crate::__suite!(@subject $options $crate::payload::OverAligned; $($time)* ::core::time::Duration,),
            $crate::__suite!(@subject $options $crate::payload::ZeroSized; $($time)* f32,),
            $crate::__suite!(@agenda $options $($time)* u64,),
        ]
    };
    (@agenda ($queue:expr; $invariants:tt; [$($Trait:ident)*]) $time:ty, $($default:ty,)?) => {{
        let new = || $crate::Agenda::with_queue($queue);
        let recipe = $crate::Recipe::of::<$crate::payload::Counted, $time>(new).with_handles();
        $(let recipe = $crate::__suite!(@with $Trait recipe);)*
        recipe.subject()
    }};
    (
        @subject ($queue:expr; [$($invariants:expr)?]; [$($Trait:ident)*])
        $payload:ty; $time:ty, $($default:ty,)?
    ) => {{
        let recipe = $crate::Recipe::of::<$payload, $time>(|| $queue);
        $(let recipe = recipe.with_invariants($invariants);)?
        $(let recipe = $crate::__suite!(@with $Trait recipe);)*
        recipe.subject()
    }};
    (@with Clone $recipe:ident) => { $recipe.with_clone() };
    (@with $Trait:ident $recipe:ident) => { $recipe };

    (@tests $module:ident, $subjects:expr; $($(#[$attribute:meta])* $case:ident)*) => {$(
        #[test]
        $(#[$attribute])*
        fn $case() {
            if conformance_applies() {
                for subject in conformance_subjects().iter().take($subjects) {
                    ::std::println!("on {subject:?}");
                    $crate::$module::$case(subject);
                }
            }
        }
    )*};

    (@traits $options:tt $($Trait:ident)*) => { $($crate::__suite!(@trait $Trait $options);)* };
    (@trait Clone $options:tt) => {
        $crate::__suite!(@tests traits, usize::MAX;
            a_clone_goes_its_own_way
            a_panic_in_a_payloads_clone_leaks_nothing
        );
    };
    (@trait Api $options:tt) => {
        $crate::__suite!(@typed peek_mut_changes_only_the_first_payload $options);
        $crate::__suite!(@typed pairs_and_arrays_convert_in_turn $options);
        $crate::__suite!(@typed a_borrowed_queue_shows_each_event $options);
        $crate::__suite!(@typed reserve_really_allocates $options);
    };
    (@trait Debug $options:tt) => { $crate::__suite!(@typed debug_shows_the_payloads $options); };
    (@trait Default $options:tt) => { $crate::__suite!(@typed default_is_empty $options); };
    (@trait Extend $options:tt) => { $crate::__suite!(@typed extend_adds_in_turn $options); };
    (@trait FromIterator $options:tt) => { $crate::__suite!(@typed from_iter_adds_in_turn $options); };
    (@trait IntoIterator $options:tt) => { $crate::__suite!(@typed into_iter_is_in_order $options); };
    (@trait Send $options:tt) => { $crate::__suite!(@typed another_thread_can_drain_it $options); };
    (@trait Sync $options:tt) => { $crate::__suite!(@typed threads_can_share_it $options); };
    (@trait $Trait:ident $options:tt) => {
        ::core::compile_error!(::core::concat!("the suite has no cases for ", ::core::stringify!($Trait)));
    };
    (@typed $case:ident ($queue:expr; $time:ty)) => {
        #[test]
        fn $case() {
            if conformance_applies() {
                let queue = $queue;
                $crate::is_queue_of::<u32, $time, _>(&queue);
                $crate::traits::$case(queue);
            }
        }
    };
}

/// Tells inference a queue's payload and time.
#[doc(hidden)]
pub fn is_queue_of<P, K, Q: soonest_core::EventQueue<Payload = P, Time = K>>(_: &Q) {}
