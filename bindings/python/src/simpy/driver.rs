//! Making and queueing the requests to one resource, store or container.
//!
//! The resource stays an instance of SimPy's class, with all of its state in its `__dict__`. Once
//! it has been used a few times, `soonest.simpy._resources` adopts it: it gets a [`Driver`], whose
//! methods take the place of the `put`, `get`, `request` and `release` that SimPy bound to it.

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple};
use pyo3::{PyTraverseError, PyVisit, intern};

use super::callback::{Callback, Callbacks};
use super::environment::Environment;
use super::event::{Event, Twin, is_pending};
use super::field::{Field, no_attribute};
use super::names::names;
use super::rule::Rule;
use super::{Given, Object, none};

/// Adopting costs as much as a few native requests save, so a short-lived resource is left alone.
const USES_BEFORE_ADOPTION: u8 = 4;

#[derive(Clone, Copy)]
pub enum Side {
    Put,
    Get,
}

impl Side {
    #[inline]
    fn pick<T>(self, put: T, get: T) -> T {
        match self {
            Self::Put => put,
            Self::Get => get,
        }
    }

    #[inline]
    fn other(self) -> Self {
        self.pick(Self::Get, Self::Put)
    }

    #[inline]
    fn queue(self, py: Python<'_>) -> &Bound<'_, PyString> {
        self.pick(intern!(py, "put_queue"), intern!(py, "get_queue"))
    }

    #[inline]
    fn trigger(self, py: Python<'_>) -> &Bound<'_, PyString> {
        self.pick(intern!(py, "_trigger_put"), intern!(py, "_trigger_get"))
    }

    #[inline]
    fn rule(self, py: Python<'_>) -> &Bound<'_, PyString> {
        self.pick(intern!(py, "_do_put"), intern!(py, "_do_get"))
    }
}

#[pyclass(module = "soonest._native", frozen)]
pub struct Driver {
    resource: Py<PyAny>,
    attributes: Py<PyDict>,
    put_rule: Rule,
    get_rule: Rule,
}

#[pymethods]
impl Driver {
    #[new]
    fn new(resource: Object<'_>) -> PyResult<Self> {
        let py = resource.py();
        let rule = |side: Side| Rule::of(&resource.get_type().getattr(side.rule(py))?);
        let (put_rule, get_rule) = (rule(Side::Put)?, rule(Side::Get)?);
        let attributes = resource.getattr(intern!(py, "__dict__"))?.cast_into()?.unbind();
        Ok(Self { resource: resource.unbind(), attributes, put_rule, get_rule })
    }

    fn request<'py>(slf: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        let py = slf.py();
        let twin = &names(py).request;
        let Some(env) = slf.get().environment(py)? else {
            return twin.original.bind(py).call1((&slf.get().resource,));
        };
        let request = twin.create(&env)?;
        request.get().set(Field::UsageSince, none(py));
        Self::submit(slf, &env, Side::Put, request)
    }

    #[pyo3(signature = (priority = Given(None), preempt = Given(None)))]
    fn priority_request<'py>(
        slf: &Bound<'py, Self>,
        priority: Given<'py>,
        preempt: Given<'py>,
    ) -> PyResult<Object<'py>> {
        let py = slf.py();
        let twin = &names(py).priority_request;
        let (priority, preempt) = (priority.or(py, 0)?, preempt.or(py, true)?);
        let Some(env) = slf.get().environment(py)? else {
            return twin.original.bind(py).call1((&slf.get().resource, priority, preempt));
        };
        let now = Environment::now(&env)?;
        let request = twin.create(&env)?;
        request.get().set(Field::UsageSince, none(py));
        request.setattr(intern!(py, "priority"), &priority)?;
        request.setattr(intern!(py, "preempt"), &preempt)?;
        request.setattr(intern!(py, "time"), &now)?;
        request.setattr(intern!(py, "key"), (priority, now, !preempt.is_truthy()?))?;
        Self::submit(slf, &env, Side::Put, request)
    }

    fn release<'py>(slf: &Bound<'py, Self>, request: Object<'py>) -> PyResult<Object<'py>> {
        Self::ask(slf, Side::Get, &names(slf.py()).release, Field::Request, request)
    }

    fn store_put<'py>(slf: &Bound<'py, Self>, item: Object<'py>) -> PyResult<Object<'py>> {
        Self::ask(slf, Side::Put, &names(slf.py()).store_put, Field::Item, item)
    }

    fn store_get<'py>(slf: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        let py = slf.py();
        let twin = &names(py).store_get;
        match slf.get().environment(py)? {
            Some(env) => Self::submit(slf, &env, Side::Get, twin.create(&env)?),
            None => twin.original.bind(py).call1((&slf.get().resource,)),
        }
    }

    #[pyo3(signature = (filter = Given(None)))]
    fn filter_store_get<'py>(slf: &Bound<'py, Self>, filter: Given<'py>) -> PyResult<Object<'py>> {
        let names = names(slf.py());
        let filter = filter.or(slf.py(), &names.any_item)?;
        Self::ask(slf, Side::Get, &names.filter_store_get, Field::Filter, filter)
    }

    fn container_put<'py>(slf: &Bound<'py, Self>, amount: Object<'py>) -> PyResult<Object<'py>> {
        Self::ask_for_amount(slf, Side::Put, &names(slf.py()).container_put, amount)
    }

    fn container_get<'py>(slf: &Bound<'py, Self>, amount: Object<'py>) -> PyResult<Object<'py>> {
        Self::ask_for_amount(slf, Side::Get, &names(slf.py()).container_get, amount)
    }

    // A deep copy of a resource must get a driver of its own.
    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        (slf.get_type(), (&slf.get().resource,)).into_pyobject(slf.py())
    }

    // Every cycle through a driver passes through the dictionary, so it needs no `__clear__`.
    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.resource)?;
        visit.call(&self.attributes)
    }
}

impl Driver {
    /// One of the resource's attributes.
    #[inline(always)]
    pub fn get<'py>(&self, name: &Bound<'py, PyString>) -> PyResult<Object<'py>> {
        let py = name.py();
        let value = self.attributes.bind(py).get_item(name)?;
        value.ok_or_else(|| no_attribute(self.resource.bind(py), &name.to_string()))
    }

    pub fn set(&self, name: &Bound<'_, PyString>, value: Object<'_>) -> PyResult<()> {
        self.attributes.bind(name.py()).set_item(name, value)
    }

    /// Whether the instance has a method of its own by this name.
    #[inline]
    fn replaces(&self, name: &Bound<'_, PyString>) -> PyResult<bool> {
        self.attributes.bind(name.py()).contains(name)
    }

    /// The resource's environment, if a request may be made natively.
    #[inline]
    fn environment<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, Environment>>> {
        if self.replaces(Side::Put.trigger(py))? || self.replaces(Side::Get.trigger(py))? {
            return Ok(None);
        }
        Ok(self.get(intern!(py, "_env"))?.cast_into().ok().filter(Environment::is_native))
    }

    /// Makes a request that has one argument.
    #[inline]
    fn ask<'py>(
        slf: &Bound<'py, Self>,
        side: Side,
        twin: &Twin,
        field: Field,
        argument: Object<'py>,
    ) -> PyResult<Object<'py>> {
        let Some(env) = slf.get().environment(slf.py())? else {
            return twin.original.bind(slf.py()).call1((&slf.get().resource, argument));
        };
        let request = twin.create(&env)?;
        request.get().set(field, argument);
        Self::submit(slf, &env, side, request)
    }

    fn ask_for_amount<'py>(
        slf: &Bound<'py, Self>,
        side: Side,
        twin: &Twin,
        amount: Object<'py>,
    ) -> PyResult<Object<'py>> {
        if amount.le(0)? {
            return twin.original.bind(slf.py()).call1((&slf.get().resource, amount));
        }
        Self::ask(slf, side, twin, Field::Amount, amount)
    }

    /// Queues a new request, and grants what can be granted on its side.
    fn submit<'py>(
        slf: &Bound<'py, Self>,
        env: &Bound<'py, Environment>,
        side: Side,
        request: Bound<'py, Event>,
    ) -> PyResult<Object<'py>> {
        let (py, driver) = (slf.py(), slf.get());
        request.get().set(Field::Resource, driver.resource.bind(py).clone());
        request.get().set(Field::Requester, Environment::active_process(env)?);
        let callback = Callback::Trigger(side.other(), slf.clone().unbind());
        request.get().callbacks(py).replace(Callbacks::only(callback));

        let queue = driver.get(side.queue(py))?;
        let rule = driver.rule(side, py)?;
        let alone = queue.cast_exact::<PyList>().is_ok_and(|queue| queue.is_empty());
        // A request that is granted at once is spared the trip through the queue.
        if alone && rule.calls_no_model_code() && rule.apply(driver, &request)?.is_some() {
            if request.get().is_pending(py) {
                enqueue(&queue, &request)?;
            }
        } else {
            enqueue(&queue, &request)?;
            driver.trigger(side, &none(py))?;
        }
        Ok(request.into_any())
    }

    /// Applies a side's rule to its waiting requests, first to last, until the rule says to stop.
    pub fn trigger(&self, side: Side, cause: &Object<'_>) -> PyResult<()> {
        let py = cause.py();
        let queue = self.get(side.queue(py))?;
        let Some(queue) = as_list(&queue) else {
            return self.trigger_method(py, side)?.call1((cause,)).map(drop);
        };
        let mut index = 0;
        while index < queue.len() {
            let request = queue.get_item(index)?;
            let proceed = self.apply(side, &request)?;
            if is_pending(&request)? {
                index += 1;
            } else if !pop(queue, index)?.is(&request) {
                let side = side.pick("Put", "Get");
                return Err(PyRuntimeError::new_err(format!("{side} queue invariant violated")));
            }
            if !proceed {
                break;
            }
        }
        Ok(())
    }

    /// SimPy's own `_trigger_put` or `_trigger_get`, whatever the instance has by that name now.
    pub fn trigger_method<'py>(&self, py: Python<'py>, side: Side) -> PyResult<Object<'py>> {
        let resource = self.resource.bind(py);
        let function = resource.get_type().getattr(side.trigger(py))?;
        names(py).method_type.bind(py).call1((function, resource))
    }

    #[inline]
    fn rule(&self, side: Side, py: Python<'_>) -> PyResult<Rule> {
        let replaced = self.replaces(side.rule(py))?;
        Ok(if replaced { Rule::Other } else { side.pick(self.put_rule, self.get_rule) })
    }

    #[inline]
    fn apply(&self, side: Side, request: &Object<'_>) -> PyResult<bool> {
        let py = request.py();
        match self.rule(side, py)?.apply(self, request)? {
            Some(proceed) => Ok(proceed),
            None => self.resource.bind(py).call_method1(side.rule(py), (request,))?.is_truthy(),
        }
    }
}

/// Counts a request that SimPy's code made and granted, and has its resource adopted in time.
pub fn notice(event: &Object<'_>) -> PyResult<()> {
    let py = event.py();
    if !names(py).requests().iter().any(|twin| event.get_type().is(&twin.original)) {
        return Ok(());
    }
    let resource = Field::Resource.get(event)?;
    let attributes = resource.getattr(intern!(py, "__dict__"))?.cast_into::<PyDict>()?;
    let key = intern!(py, "_soonest_uses");
    let uses = attributes.get_item(key)?.map_or(Ok(0), |uses| uses.extract::<u8>())?;
    if uses < USES_BEFORE_ADOPTION {
        attributes.set_item(key, uses + 1)?;
        if uses + 1 == USES_BEFORE_ADOPTION {
            names(py).adopt.call1(py, (resource,))?;
        }
    }
    Ok(())
}

/// A queue of requests, if it is a `list` or SimPy's `SortedQueue`, which reads and pops as one.
#[inline]
fn as_list<'a, 'py>(queue: &'a Object<'py>) -> Option<&'a Bound<'py, PyList>> {
    let list = queue.cast::<PyList>().ok()?;
    (queue.is_exact_instance_of::<PyList>() || is_sorted_queue(queue)).then_some(list)
}

fn is_sorted_queue(queue: &Object<'_>) -> bool {
    queue.get_type().is(&names(queue.py()).sorted_queue)
}

#[inline]
fn enqueue<'py>(queue: &Object<'py>, request: &Object<'py>) -> PyResult<()> {
    let py = queue.py();
    match as_list(queue) {
        Some(list) if !is_sorted_queue(queue) => list.append(request),
        Some(list) if queue.getattr(intern!(py, "maxlen"))?.is_none() => {
            list.append(request)?;
            if list.len() > 1 {
                names(py).sort_by_key.call1(py, (list,))?;
            }
            Ok(())
        }
        _ => queue.call_method1(intern!(py, "append"), (request,)).map(drop),
    }
}

/// `list.pop(index)`.
#[inline]
pub fn pop<'py>(list: &Bound<'py, PyList>, index: usize) -> PyResult<Object<'py>> {
    let Ok(item) = list.get_item(index) else { return list.call_method1("pop", (index,)) };
    list.del_slice(index, index + 1)?;
    Ok(item)
}
