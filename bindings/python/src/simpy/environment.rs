//! `simpy.core`: the clock, the queue, and the processing of one event.

use pyo3::PyTypeInfo;
use pyo3::basic::CompareOp;
use pyo3::exceptions::{PyAssertionError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PySlice, PyString, PyType};

use super::SimPy;
use super::events::{copy_of_failure, raise_in_place_of};
use super::names::*;
use crate::cpython::operators::{add, append, compare, for_each, integer, is_true, item, next};
use crate::cpython::{
    Function, Global, Object, Outcome, Reply, boolean, call, catch, heapq, is_caught_by,
    is_method_type, members_of, none, raise, raise_about, reraise, spare,
};

static BOUND_CLASS: Global = Global::new(c"BoundClass");
static EMPTY_SCHEDULE: Global = Global::new(c"EmptySchedule");
static EVENT: Global = Global::new(c"Event");
static EVENT_PRIORITY: Global = Global::new(c"EventPriority");
static HEAPPOP: Global = Global::new(c"heappop");
static HEAPPUSH: Global = Global::new(c"heappush");
static METHOD_TYPE: Global = Global::new(c"MethodType");
static STOP_SIMULATION: Global = Global::new(c"StopSimulation");
static URGENT: Global = Global::new(c"URGENT");

pub fn accelerate(simpy: &SimPy<'_>) -> PyResult<()> {
    // Version 4.1.1 drops the callbacks that come after the one which stops a run.
    if simpy.version == "4.1.1" {
        simpy.replace("core.Environment.step", |function, [env]| step(function, env, false))?;
    } else {
        simpy.replace("core.Environment.step", |function, [env]| step(function, env, true))?;
    }
    simpy.replace("core.Environment.run", run)?;
    simpy.replace("core.Environment.schedule", schedule)?;
    simpy.replace_getter("core.Environment.now", |_, [env]| OWN_NOW.get(env))?;
    simpy.replace_getter("core.Environment.active_process", |_, [env]| ACTIVE_PROC.get(env))?;
    simpy.replace("core.BoundClass.__get__", bind_class)?;
    simpy.replace("core.BoundClass.bind_early", bind_classes_early)
}

/// Adds the tuple of an event's time, priority and number to the queue.
fn schedule<'py>(
    function: Function<'_, 'py>,
    [env, event, priority, delay]: [&Object<'py>; 4],
) -> Reply<'py> {
    let queue = QUEUE.get(env)?;
    let time = add(&OWN_NOW.get(env)?, delay)?;
    let entry = spare::new_tuple([time, priority.clone(), next(&EID.get(env)?)?, event.clone()])?;
    heapq::push(function, &HEAPPUSH, &queue, &entry)?;
    Ok(none(env.py()))
}

/// Processes events until a time, until an event, or until there are none left.
fn run<'py>(
    function: Function<'_, 'py>,
    arguments @ [env, until]: [&Object<'py>; 2],
) -> Reply<'py> {
    let py = env.py();
    let mut last = until.clone();
    if !until.is_none() {
        if !until.is_instance(&EVENT.get(function)?)? {
            let is_integer = until.is_instance(&PyInt::type_object(py))?;
            let time = if is_integer { last } else { call(&PyFloat::type_object(py), [until])? };
            if compare(&time, CompareOp::Le, &NOW.compute(env)?)? {
                let wording = "until ({}) must be greater than the current simulation time";
                return Err(raise_about::<PyValueError>(wording, &time));
            }
            last = call(&EVENT.get(function)?, [env])?;
            OK.set(&last, boolean(py, true))?;
            VALUE.set(&last, none(py))?;
            SCHEDULE.call([env, &last, &URGENT.get(function)?, &time.sub(NOW.compute(env)?)?])?;
        } else if CALLBACKS.get(until)?.is_none() {
            return function.interpret(arguments);
        }
        append(&CALLBACKS.get(&last)?, &CALLBACK.get(&STOP_SIMULATION.get(function)?)?)?;
    }
    while STEP.call([env]).is_ok() {}
    end_run(function, catch(py), &last)
}

/// What `run` returns or raises, given the exception that ended its loop.
fn end_run<'py>(
    function: Function<'_, 'py>,
    exception: Object<'py>,
    last: &Object<'py>,
) -> Reply<'py> {
    let py = last.py();
    if is_caught_by(&exception, &STOP_SIMULATION.get(function)?) {
        return item(&ARGS.get(&exception)?, 0);
    } else if !is_caught_by(&exception, &EMPTY_SCHEDULE.get(function)?) {
        return Err(reraise(exception));
    } else if last.is_none() {
        return Ok(none(py));
    } else if is_true(&TRIGGERED.compute(last)?)? {
        let error = call(&PyAssertionError::type_object(py), [])?;
        CONTEXT.set(&error, exception)?;
        return Err(reraise(error));
    }
    let wording = "No scheduled events left but \"until\" event was not triggered: {}";
    Err(raise_in_place_of(exception, &PyString::new(py, wording).call_method1("format", (last,))?)?)
}

/// Calls the first event's callbacks, and raises its exception if it failed and none defused it.
#[inline(always)]
fn step<'py>(function: Function<'_, 'py>, env: &Object<'py>, keeps_callbacks: bool) -> Reply<'py> {
    let py = env.py();
    let Some(entry) = heapq::pop(function, &HEAPPOP, &QUEUE.get(env)?)? else {
        return function.interpret([env]);
    };
    let [time, _, _, event] = spare::unpack(entry);
    OWN_NOW.set(env, time)?;
    let callbacks = CALLBACKS.get(&event)?;
    CALLBACKS.set(&event, none(py))?;
    let mut culprit = None;
    let called = for_each(
        &callbacks,
        #[inline(always)]
        |callback| {
            call(callback, [&event]).map(drop).inspect_err(|_| culprit = Some(callback.clone()))
        },
    );
    if let Some(culprit) = culprit.filter(|_| keeps_callbacks) {
        interrupt_callbacks(function, env, &event, &callbacks, &culprit)?;
    }
    called?;

    if !is_true(&OK.get(&event)?)? && !DEFUSED.is_on(&event)? {
        return Err(raise(&copy_of_failure(&event)?));
    }
    spare::drop_instance(event);
    spare::drop_list(callbacks);
    Ok(none(py))
}

/// Passes on a callback's exception. If that stops the run, the later callbacks wait for the next.
#[cold]
fn interrupt_callbacks<'py>(
    function: Function<'_, 'py>,
    env: &Object<'py>,
    event: &Object<'py>,
    callbacks: &Object<'py>,
    culprit: &Object<'py>,
) -> Outcome<()> {
    let py = env.py();
    let exception = catch(py);
    if is_caught_by(&exception, &STOP_SIMULATION.get(function)?) {
        let start = add(&INDEX.call([callbacks, culprit])?, &integer(py, 1))?;
        let later = call(&PySlice::type_object(py), [&start, &none(py)])?;
        CALLBACKS.set(event, callbacks.get_item(later)?)?;
        let before_all_others = call(&EVENT_PRIORITY.get(function)?, [&integer(py, -1)])?;
        SCHEDULE.call([env, event, &before_all_others])?;
    }
    Err(reraise(exception))
}

/// Makes a class into a method, as `env.timeout` is of `Timeout`.
fn bind_class<'py>(
    function: Function<'_, 'py>,
    [descriptor, instance, _owner]: [&Object<'py>; 3],
) -> Reply<'py> {
    let class = CLS.get(descriptor)?;
    if instance.is_none() {
        Ok(class)
    } else if is_method_type(class.py(), METHOD_TYPE.id(function)?) && class.is_callable() {
        spare::new_method(&class, instance)
    } else {
        call(&METHOD_TYPE.get(function)?, [&class, instance])
    }
}

/// Stores those methods in the instance, for each that its own class defines.
fn bind_classes_early<'py>(
    function: Function<'_, 'py>,
    [instance]: [&Object<'py>; 1],
) -> Reply<'py> {
    let class = CLASS.get(instance)?;
    let Some(members) = class.cast::<PyType>().ok().and_then(members_of) else {
        return function.interpret([instance]);
    };
    let bound_class = BOUND_CLASS.get(function)?;
    let names = members.iter().filter(|(_, member)| member.get_type().is(&bound_class));
    for name in names.filter_map(|(name, _)| name.cast_into::<PyString>().ok()).collect::<Vec<_>>()
    {
        instance.setattr(&name, instance.getattr(&name)?)?;
    }
    Ok(none(instance.py()))
}
