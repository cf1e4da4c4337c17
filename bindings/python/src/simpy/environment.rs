//! The clock, the queue and the loop.

use std::cell::{Cell, RefCell};

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};
use pyo3::{PyTraverseError, PyTypeInfo, PyVisit, intern};

use super::callback::Callbacks;
use super::event::{Event, Twin};
use super::field::{Field, no_attribute};
use super::gil::{Guarded, Slot};
use super::names::names;
use super::{Given, Object, condition, driver, none, process, step};
use crate::time::Time;
use crate::timeline::{Timeline, touch};

pub const URGENT: i32 = 0;
pub const NORMAL: i32 = 1;

/// What SimPy's tuple holds besides the priority.
struct Scheduled {
    /// The sum as Python computed it, since `now` must have its type.
    time: Py<PyAny>,
    id: u64,
    event: Py<PyAny>,
}

/// What an environment has while it is native.
struct Native {
    timeline: Timeline<soonest::Queue<Scheduled>>,
    next_id: u64,
    /// The instance's `__dict__`, where a replaced `step` or `schedule` would be.
    attributes: Py<PyDict>,
}

/// The first base of `soonest.simpy.Environment`. The second is SimPy's own.
///
/// It is native from [`take_over`] until [`hand_back`]. At other times it only stores SimPy's
/// attributes, and its methods call SimPy's.
#[pyclass(module = "soonest._native", frozen, subclass)]
#[derive(Default)]
pub struct Environment {
    native: Guarded<RefCell<Option<Native>>>,
    /// Whether the next call of `step` comes from the loop of `run`, and so may do its work.
    running: Guarded<Cell<bool>>,
    now: Slot,
    active: Slot,
    queue: Slot,
    ids: Slot,
}

#[pymethods]
impl Environment {
    #[new]
    #[pyo3(signature = (*_arguments, **_keywords))]
    fn new(_arguments: &Bound<'_, PyTuple>, _keywords: Option<&Bound<'_, PyDict>>) -> Self {
        Self::default()
    }

    #[getter]
    pub fn now<'py>(slf: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        slf.get().now.get(slf.py()).ok_or_else(|| no_attribute(slf, "_now"))
    }

    #[getter]
    pub fn active_process<'py>(slf: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        slf.get().active.get(slf.py()).ok_or_else(|| no_attribute(slf, "_active_proc"))
    }

    #[getter(_now)]
    fn show_now<'py>(slf: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        Self::now(slf)
    }

    #[setter(_now)]
    fn replace_now(&self, now: Object<'_>) {
        self.now.set(now);
    }

    #[getter(_active_proc)]
    fn show_active<'py>(slf: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        Self::active_process(slf)
    }

    #[setter(_active_proc)]
    fn replace_active(&self, process: Object<'_>) {
        self.active.set(process);
    }

    #[getter(_queue)]
    fn show_queue<'py>(slf: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        hand_back(slf)?;
        slf.get().queue.get(slf.py()).ok_or_else(|| no_attribute(slf, "_queue"))
    }

    #[setter(_queue)]
    fn replace_queue(slf: &Bound<'_, Self>, queue: Object<'_>) -> PyResult<()> {
        hand_back(slf).map(|()| slf.get().queue.set(queue))
    }

    #[getter(_eid)]
    fn show_ids<'py>(slf: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        hand_back(slf)?;
        slf.get().ids.get(slf.py()).ok_or_else(|| no_attribute(slf, "_eid"))
    }

    #[setter(_eid)]
    fn replace_ids(slf: &Bound<'_, Self>, ids: Object<'_>) -> PyResult<()> {
        hand_back(slf).map(|()| slf.get().ids.set(ids))
    }

    /// Returns a new event.
    fn event<'py>(slf: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        if !Self::is_native(slf) {
            return in_simpy(intern!(slf.py(), "event"))?.call1((slf,));
        }
        Ok(names(slf.py()).event.create(slf)?.into_any())
    }

    /// Returns an event that happens after `delay`, with `value`.
    #[pyo3(signature = (delay, value = Given(None)))]
    fn timeout<'py>(
        slf: &Bound<'py, Self>,
        delay: &Object<'py>,
        value: Given<'py>,
    ) -> PyResult<Object<'py>> {
        let py = slf.py();
        if !Self::is_native(slf) || is_negative(delay)? {
            let class = in_simpy(intern!(py, "timeout"))?;
            return match value.0 {
                Some(value) => class.call1((slf, delay, value)),
                None => class.call1((slf, delay)),
            };
        }
        let timeout = names(py).timeout.create(slf)?;
        timeout.get().set_outcome(true, value.0.unwrap_or_else(|| none(py)));
        timeout.get().set(Field::Delay, delay.clone());
        Self::add(slf, &timeout, NORMAL, Some(delay))?;
        Ok(timeout.into_any())
    }

    /// Starts a process that runs `generator`.
    fn process<'py>(slf: &Bound<'py, Self>, generator: &Object<'py>) -> PyResult<Object<'py>> {
        let py = slf.py();
        if !Self::is_native(slf) || !generator.get_type().is(&names(py).generator_type) {
            return in_simpy(intern!(py, "process"))?.call1((slf, generator));
        }
        process::start(slf, generator)
    }

    /// Returns a condition that is met when all of `events` have happened.
    fn all_of<'py>(slf: &Bound<'py, Self>, events: &Object<'py>) -> PyResult<Object<'py>> {
        let names = names(slf.py());
        Self::condition(slf, intern!(slf.py(), "all_of"), &names.all_of, &names.all_events, events)
    }

    /// Returns a condition that is met when one of `events` has happened.
    fn any_of<'py>(slf: &Bound<'py, Self>, events: &Object<'py>) -> PyResult<Object<'py>> {
        let names = names(slf.py());
        Self::condition(slf, intern!(slf.py(), "any_of"), &names.any_of, &names.any_events, events)
    }

    /// Schedules `event` with `priority`, after `delay`.
    #[pyo3(signature = (event, priority = Given(None), delay = Given(None)))]
    fn schedule<'py>(
        slf: &Bound<'py, Self>,
        event: &Object<'py>,
        priority: Given<'py>,
        delay: Given<'py>,
    ) -> PyResult<()> {
        let py = slf.py();
        let priority = priority.or(py, NORMAL)?;
        match priority.cast_exact::<PyInt>().ok().and_then(|plain| plain.extract().ok()) {
            Some(priority) if Self::is_native(slf) => {
                driver::notice(event)?;
                Self::add(slf, event, priority, delay.0.as_ref())
            }
            _ => Self::schedule_in_simpy(slf, event, priority, delay),
        }
    }

    /// The time of the next event, or infinity.
    fn peek<'py>(slf: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        let py = slf.py();
        if let Some(native) = &*slf.get().native.get(py).borrow() {
            let first = native.timeline.events.peek();
            return Ok(first
                .map_or(&names(py).infinity, |first| &first.payload.time)
                .bind(py)
                .clone());
        }
        in_simpy(intern!(py, "peek"))?.call1((slf,))
    }

    /// Processes the next event. Raises `EmptySchedule` if there is none.
    fn step(slf: &Bound<'_, Self>) -> PyResult<()> {
        let py = slf.py();
        let running = slf.get().running.get(py).take();
        if !Self::is_native(slf) {
            return in_simpy(intern!(py, "step"))?.call1((slf,)).map(drop);
        }
        loop {
            step::process_next(slf)?;
            if !running || !Self::is_native(slf) || slf.get().replaces(intern!(py, "step")) {
                return Ok(());
            }
        }
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.slots().iter().try_for_each(|slot| slot.traverse(visit))?;
        let Some(native) = &*self.native.during(visit).borrow() else { return Ok(()) };
        for scheduled in native.timeline.events.iter() {
            visit.call(&scheduled.payload.event)?;
        }
        visit.call(&native.attributes)
    }

    fn __clear__(slf: &Bound<'_, Self>) {
        slf.get().native.get(slf.py()).take();
        for slot in slf.get().slots() {
            slot.take(slf.py());
        }
    }
}

impl Environment {
    fn slots(&self) -> [&Slot; 4] {
        [&self.now, &self.active, &self.queue, &self.ids]
    }

    /// Whether the instance has a method of its own by this name, or is not native at all.
    #[inline(always)]
    fn replaces(&self, name: &Bound<'_, PyString>) -> bool {
        let py = name.py();
        let Some(native) = &*self.native.get(py).borrow() else { return true };
        let attributes = native.attributes.bind(py);
        !attributes.is_empty() && attributes.contains(name).unwrap_or(true)
    }

    /// Whether events may be scheduled without calling `schedule`.
    #[inline(always)]
    pub fn is_native(slf: &Bound<'_, Self>) -> bool {
        !slf.get().replaces(intern!(slf.py(), "schedule"))
    }

    #[inline]
    pub fn activate(&self, process: Object<'_>) {
        self.active.set(process);
    }

    /// Puts an event into the queue, which is SimPy's from here on if the time has no key.
    #[inline]
    pub fn add<'py>(
        slf: &Bound<'py, Self>,
        event: &Object<'py>,
        priority: i32,
        delay: Option<&Object<'py>>,
    ) -> PyResult<()> {
        let py = slf.py();
        let now = Self::now(slf)?;
        let sum = match delay {
            Some(delay) => now.add(delay)?,
            None if now.cast_exact::<PyFloat>().is_ok_and(|now| now.value() != 0.0) => now,
            // This is `now` too, but for such as `-0.0` and `True`.
            None => now.add(0)?,
        };
        if let Some(time) = Time::from_plain(&sum).or_else(|| from_numpy(&sum))
            && let Some(native) = &mut *slf.get().native.get(py).borrow_mut()
            && let Some(key) = native.timeline.key(time)
        {
            let (time, id, event) = (sum.unbind(), native.next_id, event.clone().unbind());
            let rank = priority.abs_diff(i32::MIN);
            native.timeline.events.add_with_priority(key, rank, Scheduled { time, id, event });
            native.next_id += 1;
            return Ok(());
        }
        let priority = priority.into_pyobject(py)?.into_any();
        Self::schedule_in_simpy(slf, event, priority, Given(delay.cloned()))
    }

    fn schedule_in_simpy<'py>(
        slf: &Bound<'py, Self>,
        event: &Object<'py>,
        priority: Object<'py>,
        delay: Given<'py>,
    ) -> PyResult<()> {
        let py = slf.py();
        in_simpy(intern!(py, "schedule"))?.call1((slf, event, priority, delay.or(py, 0)?)).map(drop)
    }

    fn condition<'py>(
        slf: &Bound<'py, Self>,
        name: &Bound<'py, PyString>,
        twin: &Twin,
        evaluate: &Py<PyAny>,
        events: &Object<'py>,
    ) -> PyResult<Object<'py>> {
        let events = PyTuple::type_object(slf.py()).call1((events,))?.cast_into()?;
        if !Self::is_native(slf) || !condition::all_belong(&events, slf) {
            return in_simpy(name)?.call1((slf, events));
        }
        condition::create(twin, slf, evaluate, events)
    }

    /// Removes the first event, and sets the clock to its time.
    #[inline]
    pub fn advance<'py>(&self, py: Python<'py>) -> Option<Object<'py>> {
        let first = self.native.get(py).borrow_mut().as_mut()?.timeline.remove_warmed(|next| {
            touch(next.time.bind(py));
            Callbacks::touch(next.event.bind(py));
        });
        let Scheduled { time, event, .. } = first?.payload;
        self.now.set(time.into_bound(py));
        Some(event.into_bound(py))
    }
}

/// Makes an environment native. SimPy's `__init__` has just run, so its list is empty.
#[pyfunction]
pub fn take_over(env: &Bound<'_, Environment>, attributes: Py<PyDict>) {
    let native = Native { timeline: Timeline::default(), next_id: 0, attributes };
    env.get().native.get(env.py()).replace(Some(native));
}

/// Moves the events into the list that SimPy's code works on, for good.
#[pyfunction]
pub fn hand_back(env: &Bound<'_, Environment>) -> PyResult<()> {
    let py = env.py();
    let Some(mut native) = env.get().native.get(py).take() else { return Ok(()) };
    env.get().ids.set(py.import("itertools")?.call_method1("count", (native.next_id,))?);
    let list = Environment::show_queue(env)?.cast_into::<PyList>()?;
    for entry in native.timeline.events.drain() {
        let Scheduled { time, id, event } = entry.payload;
        list.append((time, i32::MIN.wrapping_add_unsigned(entry.priority), id, event))?;
    }
    // A sorted list is a heap. This one is sorted already, unless a finalizer added an event.
    list.sort()
}

/// Says whether the next call of `step` comes from the loop of `run`.
#[pyfunction]
pub fn set_running(env: &Bound<'_, Environment>, running: bool) {
    env.get().running.get(env.py()).set(running);
}

/// A twin's environment, if that is native.
#[inline]
pub fn native_environment<'py>(twin: &Bound<'py, Event>) -> Option<Bound<'py, Environment>> {
    twin.get().slot(Field::Env).get(twin.py())?.cast_into().ok().filter(Environment::is_native)
}

#[inline]
pub fn is_native(twin: &Bound<'_, Event>) -> bool {
    native_environment(twin).is_some()
}

/// SimPy's own function or class for one of the native methods.
fn in_simpy<'py>(name: &Bound<'py, PyString>) -> PyResult<Object<'py>> {
    names(name.py()).environment.bind(name.py()).getattr(name)
}

#[inline]
fn is_negative(delay: &Object<'_>) -> PyResult<bool> {
    match Time::from_plain(delay) {
        Some(Time::Float(delay)) => Ok(delay < 0.0),
        Some(Time::Integer(delay)) => Ok(delay < 0),
        None => delay.lt(0),
    }
}

/// Takes NumPy's `float64` and `int64`, where they compare as Python's numbers do. NumPy rounds an
/// integer to compare it with a float, which changes nothing below 2^53.
#[cold]
fn from_numpy(time: &Object<'_>) -> Option<Time> {
    const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

    let py = time.py();
    let kinds = names(py).modules.bind(py).get_item(intern!(py, "numpy")).ok()?;
    let is = |name| kinds.getattr(name).is_ok_and(|kind| time.get_type().is(kind));
    if !is(intern!(py, "float64")) && !is(intern!(py, "int64")) {
        return None;
    }
    time.extract::<f64>().ok().filter(|float| float.abs() < EXACT || float.is_infinite())?;
    Time::new(time).ok()
}
