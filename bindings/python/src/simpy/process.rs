//! Starting, resuming and interrupting a process.

use pyo3::exceptions::{PyAttributeError, PyRuntimeError, PyStopIteration};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyIterator;
use pyo3::types::iterator::PySendResult;

use super::callback::Callback;
use super::environment::{Environment, NORMAL, URGENT, native_environment};
use super::event::{Event, copy_of_failure, in_simpy};
use super::field::Field;
use super::names::names;
use super::{Object, boolean, none};

pub fn start<'py>(env: &Bound<'py, Environment>, generator: &Object<'py>) -> PyResult<Object<'py>> {
    let py = env.py();
    let process = names(py).process.create(env)?;
    process.get().set(Field::Generator, generator.clone());

    let first =
        names(py).initialize.create_with(env, |_| Callback::Resume(process.clone().unbind()))?;
    first.get().set_outcome(true, none(py));
    Environment::add(env, &first, URGENT, None)?;
    process.get().set(Field::Target, first.into_any());
    Ok(process.into_any())
}

/// Runs a process until it ends, or yields an event that has not been processed.
pub fn resume<'py>(process: &Bound<'py, Event>, event: &Object<'py>) -> PyResult<()> {
    let py = process.py();
    let Some(env) = native_environment(process) else {
        return process.call_method1(intern!(py, "_resume"), (event,)).map(drop);
    };
    env.get().activate(process.clone().into_any());

    let mut event = event.clone();
    let target = loop {
        let (ok, value) = match advance(process, &event) {
            Ok(PySendResult::Next(yielded)) => {
                match Callback::Resume(process.clone().unbind()).attach(&yielded) {
                    Ok(true) => break yielded,
                    Ok(false) => event = yielded,
                    Err(error) => return Err(explain(process, &yielded, error)?),
                }
                continue;
            }
            Ok(PySendResult::Return(value)) => (true, value),
            Err(error) => outcome(py, error)?,
        };
        process.get().set_outcome(ok, value);
        if Environment::is_native(&env) {
            Environment::add(&env, process, NORMAL, None)?;
        } else {
            env.call_method1(intern!(py, "schedule"), (process,))?;
        }
        break none(py);
    };

    process.get().set(Field::Target, target);
    env.get().activate(none(py));
    Ok(())
}

/// Sends an event's value into the generator, or throws its exception.
#[inline]
fn advance<'py>(process: &Bound<'py, Event>, event: &Object<'py>) -> PyResult<PySendResult<'py>> {
    let py = process.py();
    let generator = Field::Generator.of(process)?;
    let yielded = if !Field::Ok.get(event)?.is_truthy()? {
        Field::Defused.set(event, boolean(py, true))?;
        generator.call_method1(intern!(py, "throw"), (copy_of_failure(event)?,))
    } else if generator.get_type().is(&names(py).generator_type) {
        return generator.cast::<PyIterator>()?.send(&Field::Value.get(event)?);
    } else {
        generator.call_method1(intern!(py, "send"), (Field::Value.get(event)?,))
    };
    yielded.map(PySendResult::Next)
}

/// Whether a generator that raised this has returned, and its value or else the exception.
fn outcome(py: Python<'_>, error: PyErr) -> PyResult<(bool, Object<'_>)> {
    let exception = error.into_value(py).into_bound(py).into_any();
    if !exception.is_instance_of::<PyStopIteration>() {
        return Ok((false, exception));
    }
    let value = exception.getattr(intern!(py, "args"))?.try_iter()?.next().transpose()?;
    Ok((true, value.unwrap_or_else(|| none(py))))
}

/// The error for a yielded object that could not be waited for, in SimPy's words.
#[cold]
fn explain(process: &Bound<'_, Event>, yielded: &Object<'_>, error: PyErr) -> PyResult<PyErr> {
    let py = process.py();
    if !error.is_instance_of::<PyAttributeError>(py) || yielded.hasattr("callbacks")? {
        return Ok(error);
    }
    let frame = Field::Generator.of(process)?.getattr("gi_frame")?;
    let place = names(py).describe_frame.bind(py).call1((frame,))?;
    let error = PyRuntimeError::new_err(format!("\n{place}Invalid yield value \"{yielded}\""));
    error.set_cause(py, None);
    Ok(error)
}

/// Schedules the interruption of a process.
pub fn interrupt<'py>(process: &Bound<'py, Event>, cause: Object<'py>) -> PyResult<()> {
    let py = process.py();
    let allowed = |env: &Bound<'_, Environment>| {
        let active = Environment::active_process(env);
        process.get().is_pending(py) && active.is_ok_and(|active| !active.is(process))
    };
    let Some(env) = native_environment(process).filter(allowed) else {
        return in_simpy(process, "interrupt")?.call1((process, cause)).map(drop);
    };
    let twin = &names(py).interruption;
    let interruption = twin.create_with(&env, |own| Callback::Interrupt(own.clone().unbind()))?;
    let fields = interruption.get();
    fields.set_outcome(false, names(py).interrupt.bind(py).call1((cause,))?);
    fields.set(Field::Defused, boolean(py, true));
    fields.set(Field::Interrupted, process.clone().into_any());
    Environment::add(&env, &interruption, URGENT, None)
}

/// Takes a process away from the event that it waits for, and resumes it with the interruption.
pub fn deliver(interruption: &Bound<'_, Event>) -> PyResult<()> {
    if let Ok(process) = Field::Interrupted.of(interruption)?.cast::<Event>()
        && process.get().is_pending(process.py())
        && Callback::Resume(process.clone().unbind()).detach(&Field::Target.of(process)?)
            == Some(true)
    {
        return resume(process, interruption);
    }
    interruption.call_method1(intern!(interruption.py(), "_interrupt"), (interruption,)).map(drop)
}
