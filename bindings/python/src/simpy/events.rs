//! `simpy.events`: plain events, timeouts, processes and their interruptions.

use pyo3::PyTypeInfo;
use pyo3::basic::CompareOp;
use pyo3::exceptions::{PyAttributeError, PyRuntimeError, PyStopIteration};
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::SimPy;
use super::names::*;
use crate::cpython::operators::{
    Resumed, append, compare_with_zero, is_generator, is_true, item, len, remove, send, tuple_of,
};
use crate::cpython::spare::new_list;
use crate::cpython::{
    Function, Global, Object, Outcome, Raised, Reply, boolean, call, catch, none, raise_about,
    raise_new, raised_is, reraise, speed_up_class_of,
};

static DESCRIBE_FRAME: Global = Global::new(c"_describe_frame");
static INITIALIZE: Global = Global::new(c"Initialize");
static INTERRUPT_CLASS: Global = Global::new(c"Interrupt");
static INTERRUPTION: Global = Global::new(c"Interruption");
static NORMAL: Global = Global::new(c"NORMAL");
static PENDING: Global = Global::new(c"PENDING");
static URGENT: Global = Global::new(c"URGENT");

pub fn accelerate(simpy: &SimPy<'_>) -> PyResult<()> {
    simpy.replace("events.Event.__init__", init_event)?;
    simpy.replace("events.Event.succeed", succeed)?;
    simpy.replace_getter("events.Event.triggered", |function, [event]| {
        Ok(boolean(event.py(), !is_pending(function, event)?))
    })?;
    simpy.replace("events.Timeout.__init__", init_timeout)?;
    simpy.replace("events.Process.__init__", init_process)?;
    simpy.replace("events.Initialize.__init__", init_start)?;
    simpy.replace("events.Process._resume", resume)?;
    simpy.replace("events.Process.interrupt", interrupt)?;
    simpy.replace("events.Interruption.__init__", init_interruption)?;
    simpy.replace("events.Interruption._interrupt", deliver_interruption)
}

/// Whether an event has no value yet. `function` must be one of `simpy.events`.
#[inline(always)]
pub fn is_pending<'py>(function: Function<'_, 'py>, event: &Object<'py>) -> Outcome<bool> {
    Ok(VALUE.id(event)? == PENDING.id(function)?)
}

/// A new exception like that of a failed event, so that each who gets it has a traceback to itself.
pub fn copy_of_failure<'py>(event: &Object<'py>) -> Reply<'py> {
    let failure = VALUE.get(event)?;
    let copy = failure.get_type().call1(tuple_of(&ARGS.get(&failure)?)?)?;
    CAUSE.set(&copy, failure)?;
    Ok(copy)
}

fn list_of<'py>(callback: &Object<'py>) -> Reply<'py> {
    let list = new_list(callback.py())?;
    append(&list, callback)?;
    Ok(list)
}

#[inline(always)]
fn init_event<'py>(_: Function<'_, 'py>, [event, env]: [&Object<'py>; 2]) -> Reply<'py> {
    if speed_up_class_of(event) {
        // Python stops giving places to new names once a class has some thirty instances. If none of
        // those had an outcome by then, every later one would need a dictionary for it.
        [&OK, &VALUE, &DEFUSED].into_iter().try_for_each(|name| name.reserve(event))?;
    }
    ENV.set(event, env.clone())?;
    CALLBACKS.set(event, new_list(env.py())?)?;
    Ok(none(env.py()))
}

fn succeed<'py>(
    function: Function<'_, 'py>,
    arguments @ [event, value]: [&Object<'py>; 2],
) -> Reply<'py> {
    if !is_pending(function, event)? {
        return function.interpret(arguments);
    }
    conclude(event, true, value.clone())?;
    Ok(event.clone())
}

/// Gives an event its outcome, and schedules it for now.
#[inline(always)]
fn conclude<'py>(event: &Object<'py>, ok: bool, value: Object<'py>) -> Outcome<()> {
    OK.set(event, boolean(event.py(), ok))?;
    VALUE.set(event, value)?;
    SCHEDULE.call([&ENV.get(event)?, event]).map(drop)
}

fn init_timeout<'py>(
    function: Function<'_, 'py>,
    arguments @ [timeout, env, delay, value]: [&Object<'py>; 4],
) -> Reply<'py> {
    if compare_with_zero(delay, CompareOp::Lt)? {
        return function.interpret(arguments);
    }
    init_event(function, [timeout, env])?;
    VALUE.set(timeout, value.clone())?;
    DELAY.set(timeout, delay.clone())?;
    OK.set(timeout, boolean(env.py(), true))?;
    SCHEDULE.call([env, timeout, &NORMAL.get(function)?, delay])?;
    Ok(none(env.py()))
}

fn init_process<'py>(
    function: Function<'_, 'py>,
    arguments @ [process, env, generator]: [&Object<'py>; 3],
) -> Reply<'py> {
    if !is_generator(generator) {
        return function.interpret(arguments);
    }
    init_event(function, [process, env])?;
    GENERATOR.set(process, generator.clone())?;
    TARGET.set(process, call(&INITIALIZE.get(function)?, [env, process])?)?;
    Ok(none(env.py()))
}

/// Sets up the event that resumes a process for the first time.
fn init_start<'py>(
    function: Function<'_, 'py>,
    [start, env, process]: [&Object<'py>; 3],
) -> Reply<'py> {
    let py = env.py();
    ENV.set(start, env.clone())?;
    CALLBACKS.set(start, list_of(&RESUME.bind(process)?)?)?;
    VALUE.set(start, none(py))?;
    OK.set(start, boolean(py, true))?;
    SCHEDULE.call([env, start, &URGENT.get(function)?])?;
    Ok(none(py))
}

/// Runs a process until it ends, or yields an event that has not been processed.
fn resume<'py>(function: Function<'_, 'py>, [process, event]: [&Object<'py>; 2]) -> Reply<'py> {
    let py = process.py();
    ACTIVE_PROC.set(&ENV.get(process)?, process.clone())?;
    let mut event = event.clone();
    let target = loop {
        let (ok, value) = match advance(process, &event) {
            Ok(Resumed::Yielded(yielded)) => {
                event = yielded;
                match wait_for(process, &event) {
                    Ok(true) => break event,
                    Ok(false) => continue,
                    Err(_) => return refuse_yield(function, process, &event),
                }
            }
            Ok(Resumed::Returned(value)) => (true, value),
            Err(_) => outcome_of(catch(py))?,
        };
        conclude(process, ok, value)?;
        break none(py);
    };
    TARGET.set(process, target)?;
    ACTIVE_PROC.set(&ENV.get(process)?, none(py))?;
    Ok(none(py))
}

/// Sends an event's value into a process's generator, or throws its exception.
#[inline(always)]
fn advance<'py>(process: &Object<'py>, event: &Object<'py>) -> Outcome<Resumed<'py>> {
    if is_true(&OK.get(event)?)? {
        let (generator, value) = (GENERATOR.get(process)?, VALUE.get(event)?);
        return send(&generator, &value)
            .unwrap_or_else(|| SEND.call([&generator, &value]).map(Resumed::Yielded));
    }
    DEFUSED.set(event, boolean(event.py(), true))?;
    let exception = copy_of_failure(event)?;
    THROW.call([&GENERATOR.get(process)?, &exception]).map(Resumed::Yielded)
}

/// Has an event resume a process, and returns false if it is too late for that.
#[inline(always)]
fn wait_for<'py>(process: &Object<'py>, event: &Object<'py>) -> Outcome<bool> {
    let callbacks = CALLBACKS.get(event)?;
    if callbacks.is_none() {
        return Ok(false);
    }
    append(&callbacks, &RESUME.bind(process)?)?;
    Ok(true)
}

/// Whether a generator that raised this has returned, and its value or else the exception.
#[cold]
fn outcome_of(exception: Object<'_>) -> Outcome<(bool, Object<'_>)> {
    if !exception.is_instance_of::<PyStopIteration>() {
        return Ok((false, exception));
    }
    let arguments = ARGS.get(&exception)?;
    Ok((true, if len(&arguments)? == 0 { none(exception.py()) } else { item(&arguments, 0)? }))
}

/// Passes on what was raised in waiting for `yielded`, in SimPy's words if that is no event.
#[cold]
fn refuse_yield<'py>(
    function: Function<'_, 'py>,
    process: &Object<'py>,
    yielded: &Object<'py>,
) -> Reply<'py> {
    let py = process.py();
    if !raised_is(&PyAttributeError::type_object(py)) {
        return Err(Raised);
    }
    let cause = catch(py);
    if CALLBACKS.is_on(yielded)? {
        return Err(reraise(cause));
    }
    let place = call(&DESCRIBE_FRAME.get(function)?, [&GI_FRAME.get(&GENERATOR.get(process)?)?])?;
    let message = PyString::new(py, "\n{}Invalid yield value \"{}\"")
        .call_method1("format", (place, yielded))?;
    Err(raise_in_place_of(cause, &message)?)
}

/// As `raise RuntimeError(message) from None` in the handler of another exception.
#[cold]
pub fn raise_in_place_of<'py>(handled: Object<'py>, message: &Object<'py>) -> Outcome<Raised> {
    let error = call(&PyRuntimeError::type_object(message.py()), [message])?;
    CAUSE.set(&error, none(message.py()))?;
    CONTEXT.set(&error, handled)?;
    Ok(reraise(error))
}

fn interrupt<'py>(function: Function<'_, 'py>, [process, cause]: [&Object<'py>; 2]) -> Reply<'py> {
    call(&INTERRUPTION.get(function)?, [process, cause])?;
    Ok(none(process.py()))
}

fn init_interruption<'py>(
    function: Function<'_, 'py>,
    [interruption, process, cause]: [&Object<'py>; 3],
) -> Reply<'py> {
    let py = process.py();
    ENV.set(interruption, ENV.get(process)?)?;
    CALLBACKS.set(interruption, list_of(&INTERRUPT.bind(interruption)?)?)?;
    VALUE.set(interruption, call(&INTERRUPT_CLASS.get(function)?, [cause])?)?;
    OK.set(interruption, boolean(py, false))?;
    DEFUSED.set(interruption, boolean(py, true))?;
    if !is_pending(function, process)? {
        return Err(raise_about::<PyRuntimeError>(
            "{} has terminated and cannot be interrupted.",
            process,
        ));
    } else if ACTIVE_PROCESS.compute(&ENV.get(interruption)?)?.is(process) {
        return Err(raise_new::<PyRuntimeError>(
            py,
            "A process is not allowed to interrupt itself.",
        ));
    }
    PROCESS.set(interruption, process.clone())?;
    SCHEDULE.call([&ENV.get(interruption)?, interruption, &URGENT.get(function)?])?;
    Ok(none(py))
}

/// Takes a process away from the event that it waits for, and resumes it with the interruption.
fn deliver_interruption<'py>(
    function: Function<'_, 'py>,
    [interruption, _event]: [&Object<'py>; 2],
) -> Reply<'py> {
    let process = PROCESS.get(interruption)?;
    if is_pending(function, &process)? {
        remove(&CALLBACKS.get(&TARGET.get(&process)?)?, &RESUME.bind(&process)?)?;
        RESUME.call([&process, interruption])?;
    }
    Ok(none(process.py()))
}
