//! Conditions: `a | b`, `a & b`, `any_of` and `all_of`.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use super::callback::{Callback, Callbacks};
use super::environment::native_environment;
use super::event::{Event, Twin, in_simpy, succeed};
use super::field::Field;
use super::names::names;
use super::{Object, boolean};

/// Conditions nested deeper than this go to SimPy's code, whose recursion Python keeps in bounds.
const DEEPEST: usize = 16;

/// The condition that an operator makes of two events.
pub fn pair<'py>(
    first: &Bound<'py, Event>,
    second: &Object<'py>,
    evaluate: &Py<PyAny>,
    operator: &str,
) -> PyResult<Object<'py>> {
    let events = PyTuple::new(first.py(), [first.as_any(), second])?;
    match native_environment(first) {
        Some(env) if all_belong(&events, &env) => {
            create(&names(first.py()).condition, &env, evaluate, events)
        }
        _ => in_simpy(first, operator)?.call1(events),
    }
}

/// Whether there are events, and all are of this environment. SimPy deals with the other cases.
pub fn all_belong(events: &Bound<'_, PyTuple>, env: &Object<'_>) -> bool {
    let belongs = |event| Field::Env.get(&event).is_ok_and(|its| its.is(env));
    !events.is_empty() && events.iter().all(belongs)
}

pub fn create<'py>(
    twin: &Twin,
    env: &Object<'py>,
    evaluate: &Py<PyAny>,
    events: Bound<'py, PyTuple>,
) -> PyResult<Object<'py>> {
    let py = env.py();
    let condition = twin.create_with(env, |own| Callback::Settle(own.clone().unbind()))?;
    condition.get().set(Field::Evaluate, evaluate.bind(py).clone());
    condition.get().set(Field::Events, events.clone().into_any());
    condition.get().set(Field::Count, 0_u8.into_pyobject(py)?.into_any());
    for event in events {
        if !Callback::Check(condition.clone().unbind()).attach(&event)? {
            check(&condition, &event)?;
        }
    }
    Ok(condition.into_any())
}

/// Counts one processed event, and triggers the condition if that decides it.
pub fn check(condition: &Bound<'_, Event>, event: &Object<'_>) -> PyResult<()> {
    let py = condition.py();
    if !condition.get().is_pending(py) {
        return Ok(());
    }
    let count = Field::Count.of(condition)?.extract::<usize>()? + 1;
    condition.get().set(Field::Count, count.into_pyobject(py)?.into_any());

    if !Field::Ok.get(event)?.is_truthy()? {
        Field::Defused.set(event, boolean(py, true))?;
        return condition.call_method1(intern!(py, "fail"), (Field::Value.get(event)?,)).map(drop);
    }
    let (evaluate, events) = (Field::Evaluate.of(condition)?, Field::Events.of(condition)?);
    let met = if evaluate.is(&names(py).all_events) {
        count == events.len()?
    } else {
        evaluate.is(&names(py).any_events) || evaluate.call1((events, count))?.is_truthy()?
    };
    if met { succeed(condition, None) } else { Ok(()) }
}

/// Stops a processed condition from listening, and gives it the value that lists what happened.
pub fn settle(condition: &Bound<'_, Event>) -> PyResult<()> {
    let py = condition.py();
    stop_listening(condition, 0)?;
    if Field::Ok.of(condition)?.is_truthy()? {
        let value = names(py).condition_value.bind(py).call0()?;
        condition.get().set(Field::Value, value.clone());
        let processed = value.getattr(intern!(py, "events"))?.cast_into()?;
        gather(condition, &value, &processed, 0)?;
    }
    Ok(())
}

fn stop_listening(condition: &Bound<'_, Event>, depth: usize) -> PyResult<()> {
    let py = condition.py();
    let check = Callback::Check(condition.clone().unbind());
    for event in Field::Events.of(condition)?.cast_into::<PyTuple>()? {
        if check.detach(&event).is_none() {
            let (list, method) = (event.getattr(intern!(py, "callbacks"))?, check.to_method(py)?);
            if list.is_truthy()? && list.contains(&method)? {
                list.call_method1(intern!(py, "remove"), (method,))?;
            }
        }
        match Part::of(&event, depth)? {
            Part::Twin(inner) => stop_listening(inner, depth + 1)?,
            Part::Condition => drop(event.call_method0(intern!(py, "_remove_check_callbacks"))?),
            Part::Leaf => {}
        }
    }
    Ok(())
}

fn gather<'py>(
    condition: &Bound<'py, Event>,
    value: &Object<'py>,
    processed: &Bound<'py, PyList>,
    depth: usize,
) -> PyResult<()> {
    let py = condition.py();
    for event in Field::Events.of(condition)?.cast_into::<PyTuple>()? {
        match Part::of(&event, depth)? {
            Part::Twin(inner) => gather(inner, value, processed, depth + 1)?,
            Part::Condition => drop(event.call_method1(intern!(py, "_populate_value"), (value,))?),
            Part::Leaf if Callbacks::are_gone(&event)? => processed.append(event)?,
            Part::Leaf => {}
        }
    }
    Ok(())
}

/// What one of a condition's events is.
enum Part<'a, 'py> {
    /// A condition to descend into natively.
    Twin(&'a Bound<'py, Event>),
    /// A condition for SimPy's code.
    Condition,
    Leaf,
}

impl<'a, 'py> Part<'a, 'py> {
    fn of(event: &'a Object<'py>, depth: usize) -> PyResult<Self> {
        let names = names(event.py());
        let conditions = [&names.condition, &names.any_of, &names.all_of];
        Ok(match event.cast::<Event>() {
            Ok(_) if !conditions.iter().any(|twin| twin.is_class_of(event)) => Self::Leaf,
            Ok(twin) if depth < DEEPEST => Self::Twin(twin),
            _ if event.is_instance(names.condition.original.bind(event.py()))? => Self::Condition,
            _ => Self::Leaf,
        })
    }
}
