//! The conditions of `simpy.events`: `a | b`, `a & b`, `any_of` and `all_of`.

use pyo3::basic::CompareOp;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;

use super::SimPy;
use super::events::is_pending;
use super::names::*;
use crate::cpython::operators::{
    add_in_place, append, compare_count, compare_with_zero, differ, for_each, integer, is_true,
    len, remove, tuple_of,
};
use crate::cpython::spare::new_list;
use crate::cpython::{Attribute, Function, Global, Object, Reply, boolean, call, none, raise_new};

static CONDITION: Global = Global::new(c"Condition");
static CONDITION_VALUE: Global = Global::new(c"ConditionValue");

pub fn accelerate(simpy: &SimPy<'_>) -> PyResult<()> {
    simpy.replace("events.Event.__and__", |function, pair| combine(function, &ALL_EVENTS, pair))?;
    simpy.replace("events.Event.__or__", |function, pair| combine(function, &ANY_EVENTS, pair))?;
    simpy.replace("events.AllOf.__init__", |function, arguments| {
        init_with(function, &ALL_EVENTS, arguments)
    })?;
    simpy.replace("events.AnyOf.__init__", |function, arguments| {
        init_with(function, &ANY_EVENTS, arguments)
    })?;
    simpy.replace("events.Condition.__init__", init_condition)?;
    simpy.replace("events.Condition._check", check)?;
    simpy.replace("events.Condition._build_value", build_value)?;
    simpy.replace_inside("events.Condition.all_events", have_all_happened)?;
    simpy.replace_inside("events.Condition.any_events", has_any_happened)?;
    simpy.replace_inside("events.ConditionValue.__init__", init_value)?;
    // Where conditions nest very deeply, the bytecode of these two goes on without using the stack.
    simpy.replace_inside("events.Condition._remove_check_callbacks", stop_checking)?;
    simpy.replace_inside("events.Condition._populate_value", collect_processed)
}

fn combine<'py>(
    function: Function<'_, 'py>,
    rule: &Attribute,
    pair: [&Object<'py>; 2],
) -> Reply<'py> {
    let class = CONDITION.get(function)?;
    call(
        &class,
        [&ENV.get(pair[0])?, &rule.get(&class)?, &PyList::new(class.py(), pair)?.into_any()],
    )
}

fn init_with<'py>(
    function: Function<'_, 'py>,
    rule: &Attribute,
    [condition, env, events]: [&Object<'py>; 3],
) -> Reply<'py> {
    INIT.call(function, [condition, env, &rule.get(&CONDITION.get(function)?)?, events])?;
    Ok(none(env.py()))
}

fn init_condition<'py>(
    function: Function<'_, 'py>,
    [condition, env, evaluate, events]: [&Object<'py>; 4],
) -> Reply<'py> {
    let py = env.py();
    INIT.call(function, [condition, env])?;
    EVALUATE.set(condition, evaluate.clone())?;
    OWN_EVENTS.set(condition, tuple_of(events)?.into_any())?;
    COUNT.set(condition, integer(py, 0))?;

    let events = OWN_EVENTS.get(condition)?;
    if !is_true(&events)? {
        SUCCEED.call([condition, &call(&CONDITION_VALUE.get(function)?, [])?])?;
        return Ok(none(py));
    }
    for_each(&events, |event| {
        if differ(&ENV.get(condition)?, &ENV.get(event)?)? {
            let message = "It is not allowed to mix events from different environments";
            return Err(raise_new::<PyValueError>(py, message));
        }
        Ok(())
    })?;
    for_each(&events, |event| {
        let callbacks = CALLBACKS.get(event)?;
        if callbacks.is_none() {
            CHECK.call([condition, event]).map(drop)
        } else {
            append(&callbacks, &CHECK.bind(condition)?)
        }
    })?;
    append(&CALLBACKS.get(condition)?, &BUILD_VALUE.bind(condition)?)?;
    Ok(none(py))
}

/// Counts an event that has been processed, and triggers the condition if that decides it.
fn check<'py>(function: Function<'_, 'py>, [condition, event]: [&Object<'py>; 2]) -> Reply<'py> {
    let py = event.py();
    if !is_pending(function, condition)? {
        return Ok(none(py));
    }
    COUNT.set(condition, add_in_place(&COUNT.get(condition)?, &integer(py, 1))?)?;
    if !is_true(&OK.get(event)?)? {
        DEFUSED.set(event, boolean(py, true))?;
        FAIL.call([condition, &VALUE.get(event)?])?;
    } else if is_true(&EVALUATE.call([
        condition,
        &OWN_EVENTS.get(condition)?,
        &COUNT.get(condition)?,
    ])?)? {
        SUCCEED.call([condition])?;
    }
    Ok(none(py))
}

fn have_all_happened<'py>(_: Function<'_, 'py>, [events, count]: [&Object<'py>; 2]) -> Reply<'py> {
    Ok(boolean(count.py(), compare_count(len(events)?, CompareOp::Eq, count)?))
}

fn has_any_happened<'py>(_: Function<'_, 'py>, [events, count]: [&Object<'py>; 2]) -> Reply<'py> {
    Ok(boolean(count.py(), compare_with_zero(count, CompareOp::Gt)? || len(events)? == 0))
}

/// Gives a condition that is being processed the events that have been so far.
fn build_value<'py>(
    function: Function<'_, 'py>,
    [condition, event]: [&Object<'py>; 2],
) -> Reply<'py> {
    REMOVE_CHECK_CALLBACKS.call([condition])?;
    if is_true(&OK.get(event)?)? {
        VALUE.set(condition, call(&CONDITION_VALUE.get(function)?, [])?)?;
        POPULATE_VALUE.call([condition, &VALUE.get(condition)?])?;
    }
    Ok(none(event.py()))
}

fn init_value<'py>(_: Function<'_, 'py>, [value]: [&Object<'py>; 1]) -> Reply<'py> {
    EVENTS.set(value, new_list(value.py())?)?;
    Ok(none(value.py()))
}

fn stop_checking<'py>(function: Function<'_, 'py>, [condition]: [&Object<'py>; 1]) -> Reply<'py> {
    for_each(&OWN_EVENTS.get(condition)?, |event| {
        let callbacks = CALLBACKS.get(event)?;
        if is_true(&callbacks)? {
            let check = CHECK.bind(condition)?;
            if callbacks.contains(&check)? {
                remove(&callbacks, &check)?;
            }
        }
        if event.is_instance(&CONDITION.get(function)?)? {
            REMOVE_CHECK_CALLBACKS.call([event])?;
        }
        Ok(())
    })?;
    Ok(none(condition.py()))
}

fn collect_processed<'py>(
    function: Function<'_, 'py>,
    [condition, value]: [&Object<'py>; 2],
) -> Reply<'py> {
    for_each(&OWN_EVENTS.get(condition)?, |event| {
        if event.is_instance(&CONDITION.get(function)?)? {
            POPULATE_VALUE.call([event, value])?;
        } else if CALLBACKS.get(event)?.is_none() {
            append(&EVENTS.get(value)?, event)?;
        }
        Ok(())
    })?;
    Ok(none(condition.py()))
}
