//! A small discrete-event simulator.
//!
//! Events are values of your own type, usually an enum. The simulator hands each to your handler at
//! its time, with the [`Scheduler`] by which the handler reads the clock and plans more.
//!
//! ```
//! use soonest::sim::{SimEvent, Simulator};
//!
//! #[derive(Debug)]
//! enum Ball { Ping, Pong }
//!
//! impl SimEvent for Ball {}
//!
//! let mut sim = Simulator::<Ball>::new();
//! sim.schedule_at(0, Ball::Ping)?;
//! sim.run_until(100, |scheduler, ball| {
//!     match ball {
//!         Ball::Ping => scheduler.schedule_in(10, Ball::Pong)?,
//!         Ball::Pong => scheduler.schedule_in(15, Ball::Ping)?,
//!     };
//!     Ok(())
//! })?;
//! assert_eq!((sim.now(), sim.agenda().first_time()), (100, Some(110)));
//! # Ok::<(), soonest::sim::Error>(())
//! ```

#[cfg(feature = "serde")]
pub use soonest_sim::Checkpoint;
pub use soonest_sim::{
    Error, ErrorKind, Halt, Observed, Observer, Result, Reusable, Scheduler as SchedulerOn,
    SimEvent, SimTime, Simulator as SimulatorOn,
};

use crate::Queue;
use crate::agenda::Ticket;

/// A clock and an agenda of events of type `E`: a [`SimulatorOn`] the default [`Queue`], where
/// all of its methods are documented. It has those of a [`Scheduler`] too.
///
/// | To | Call |
/// |---|---|
/// | make one | [`new`](SimulatorOn::new) |
/// | run it | [`run`](SimulatorOn::run), [`run_until`](SimulatorOn::run_until), [`run_before`](SimulatorOn::run_before), [`step`](SimulatorOn::step) |
/// | do so with errors of your own | [`try_run`](SimulatorOn::try_run), and the like |
/// | watch it | [`observe`](SimulatorOn::observe), [`with_listener`](SimulatorOn::with_listener) |
pub type Simulator<E, K = u64, O = (), L = ()> = SimulatorOn<E, Queue<Ticket, K>, O, L>;

/// What a handler gets to plan with: a [`SchedulerOn`] the default [`Queue`], where all of its methods
/// are documented.
///
/// | To | Call |
/// |---|---|
/// | read the clock | [`now`](SchedulerOn::now) |
/// | plan an event | [`schedule_at`](SchedulerOn::schedule_at), [`schedule_in`](SchedulerOn::schedule_in), [`schedule_every`](SchedulerOn::schedule_every) |
/// | cancel or move it | [`cancel`](SchedulerOn::cancel), [`reschedule_at`](SchedulerOn::reschedule_at), [`reschedule_in`](SchedulerOn::reschedule_in) |
/// | see what is planned | [`agenda`](SchedulerOn::agenda) |
/// | end the run | [`stop`](SchedulerOn::stop) |
pub type Scheduler<E, K = u64, L = ()> = SchedulerOn<E, Queue<Ticket, K>, L>;
