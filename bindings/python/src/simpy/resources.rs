//! `simpy.resources`: making requests, queueing them, and granting them.

use pyo3::PyTypeInfo;
use pyo3::basic::CompareOp;
use pyo3::exceptions::{PyGeneratorExit, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyList};

use super::SimPy;
use super::names::*;
use crate::cpython::operators::{
    add_in_place, append, compare, compare_count, compare_with_zero, differ, for_each, is_true,
    item, len, pop, remove, subtract_in_place,
};
use crate::cpython::{
    Attribute, Function, Global, Object, Outcome, Reply, boolean, call, catch, none, raise_new,
    raised_is,
};

static HEAPPOP: Global = Global::new(c"heappop");
static HEAPPUSH: Global = Global::new(c"heappush");
static PREEMPTED: Global = Global::new(c"Preempted");

/// A function that sorts a `SortedQueue`, without running bytecode for each key.
static SORT_BY_KEY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();

/// The requests that put something into a resource, or those that get something out of it.
struct Side {
    name: &'static str,
    queue: &'static Attribute,
    trigger: &'static Attribute,
    trigger_other_side: &'static Attribute,
    grant: &'static Attribute,
}

static PUT: Side = Side {
    name: "Put",
    queue: &PUT_QUEUE,
    trigger: &TRIGGER_PUT,
    trigger_other_side: &TRIGGER_GET,
    grant: &DO_PUT,
};
static GET: Side = Side {
    name: "Get",
    queue: &GET_QUEUE,
    trigger: &TRIGGER_GET,
    trigger_other_side: &TRIGGER_PUT,
    grant: &DO_GET,
};

pub fn accelerate(simpy: &SimPy<'_>) -> PyResult<()> {
    let py = simpy.find.py();
    SORT_BY_KEY.get_or_try_init(py, || {
        let partial = py.import("functools")?.getattr("partial")?;
        let key = [("key", py.import("operator")?.call_method1("attrgetter", ("key",))?)]
            .into_py_dict(py)?;
        partial.call((PyList::type_object(py).getattr("sort")?,), Some(&key)).map(Bound::unbind)
    })?;

    simpy.replace("resources.base.Put.__init__", |function, arguments| {
        PUT.submit(function, arguments)
    })?;
    simpy.replace("resources.base.Get.__init__", |function, arguments| {
        GET.submit(function, arguments)
    })?;
    simpy.replace("resources.base.Put.__enter__", |_, [request]| Ok(request.clone()))?;
    simpy.replace("resources.base.Get.__enter__", |_, [request]| Ok(request.clone()))?;
    simpy.replace("resources.base.Put.__exit__", leave)?;
    simpy.replace("resources.base.Get.__exit__", leave)?;
    simpy.replace("resources.base.Put.cancel", |_, [request]| PUT.cancel(request))?;
    simpy.replace("resources.base.Get.cancel", |_, [request]| GET.cancel(request))?;
    simpy.replace("resources.base.BaseResource._trigger_put", |_, [resource, _]| {
        PUT.serve(resource)
    })?;
    simpy.replace("resources.base.BaseResource._trigger_get", |_, [resource, _]| {
        GET.serve(resource)
    })?;
    simpy.replace_getter("resources.base.BaseResource.capacity", |_, [resource]| {
        OWN_CAPACITY.get(resource)
    })?;

    simpy.replace("resources.resource.Request.__exit__", leave_and_release)?;
    simpy.replace("resources.resource.PriorityRequest.__init__", init_priority_request)?;
    simpy.replace("resources.resource.Release.__init__", |function, arguments| {
        init_with(function, &REQUEST, arguments)
    })?;
    simpy.replace("resources.resource.SortedQueue.append", append_in_order)?;
    simpy.replace("resources.resource.Resource._do_put", grant_use)?;
    simpy.replace("resources.resource.Resource._do_get", grant_release)?;
    // Version 4.1.1 chooses another victim among equals.
    if simpy.version != "4.1.1" {
        simpy.replace("resources.resource.PreemptiveResource._do_put", preempt_and_grant)?;
    }

    simpy.replace("resources.store.StorePut.__init__", |function, arguments| {
        init_with(function, &ITEM, arguments)
    })?;
    simpy.replace("resources.store.FilterStoreGet.__init__", |function, arguments| {
        init_with(function, &FILTER, arguments)
    })?;
    simpy.replace("resources.store.Store._do_put", |_, arguments| store(arguments, append))?;
    simpy.replace("resources.store.Store._do_get", |_, arguments| {
        fetch(arguments, |items| pop(items, 0))
    })?;
    simpy.replace("resources.store.PriorityStore._do_put", |function, arguments| {
        store(arguments, |items, item| call(&HEAPPUSH.get(function)?, [items, item]).map(drop))
    })?;
    simpy.replace("resources.store.PriorityStore._do_get", |function, arguments| {
        fetch(arguments, |items| call(&HEAPPOP.get(function)?, [items]))
    })?;

    simpy.replace_inside("resources.store.FilterStore._do_get", fetch_matching)?;
    simpy.replace("resources.container.ContainerPut.__init__", init_with_amount)?;
    simpy.replace("resources.container.ContainerGet.__init__", init_with_amount)?;
    simpy.replace("resources.container.Container._do_put", fill)?;
    simpy.replace("resources.container.Container._do_get", draw)
}

impl Side {
    /// Queues a new request, and grants what can be granted on its side.
    #[inline(always)]
    fn submit<'py>(
        &self,
        function: Function<'_, 'py>,
        [request, resource]: [&Object<'py>; 2],
    ) -> Reply<'py> {
        let py = request.py();
        INIT.call(function, [request, &OWN_ENV.get(resource)?])?;
        RESOURCE.set(request, resource.clone())?;
        PROC.set(request, ACTIVE_PROCESS.compute(&ENV.get(request)?)?)?;
        append(&self.queue.get(resource)?, request)?;
        append(&CALLBACKS.get(request)?, &self.trigger_other_side.bind(resource)?)?;
        self.trigger.call([resource, &none(py)])?;
        Ok(none(py))
    }

    #[inline(always)]
    fn cancel<'py>(&self, request: &Object<'py>) -> Reply<'py> {
        if !is_true(&TRIGGERED.compute(request)?)? {
            remove(&self.queue.get(&RESOURCE.get(request)?)?, request)?;
        }
        Ok(none(request.py()))
    }

    /// Tries to grant the waiting requests, first to last, until the resource says to stop.
    #[inline(always)]
    fn serve<'py>(&self, resource: &Object<'py>) -> Reply<'py> {
        let py = resource.py();
        let mut index = 0;
        while index < len(&self.queue.get(resource)?)? {
            let request = item(&self.queue.get(resource)?, index)?;
            let go_on = self.grant.call([resource, &request])?;
            if !is_true(&TRIGGERED.compute(&request)?)? {
                index += 1;
            } else if differ(&pop(&self.queue.get(resource)?, index)?, &request)? {
                return Err(raise_new::<PyRuntimeError>(
                    py,
                    &format!("{} queue invariant violated", self.name),
                ));
            }
            if !is_true(&go_on)? {
                break;
            }
        }
        Ok(none(py))
    }
}

/// Ends a `with` block.
fn leave<'py>(_: Function<'_, 'py>, [request, ..]: [&Object<'py>; 4]) -> Reply<'py> {
    CANCEL.call([request])?;
    Ok(none(request.py()))
}

fn leave_and_release<'py>(function: Function<'_, 'py>, arguments: [&Object<'py>; 4]) -> Reply<'py> {
    let [request, exception_class, ..] = arguments;
    EXIT.call(function, arguments)?;
    // A generator is closed when its simulation is freed, which is too late to schedule anything.
    if !exception_class.is(PyGeneratorExit::type_object(request.py())) {
        RELEASE.call([&RESOURCE.get(request)?, request])?;
    }
    Ok(none(request.py()))
}

/// Sets up a request that has one argument to store.
#[inline(always)]
fn init_with<'py>(
    function: Function<'_, 'py>,
    attribute: &Attribute,
    [request, resource, argument]: [&Object<'py>; 3],
) -> Reply<'py> {
    attribute.set(request, argument.clone())?;
    INIT.call(function, [request, resource])?;
    Ok(none(request.py()))
}

fn init_with_amount<'py>(function: Function<'_, 'py>, arguments: [&Object<'py>; 3]) -> Reply<'py> {
    let [.., amount] = arguments;
    if compare_with_zero(amount, CompareOp::Le)? {
        return function.interpret(arguments);
    }
    init_with(function, &AMOUNT, arguments)
}

fn init_priority_request<'py>(
    function: Function<'_, 'py>,
    [request, resource, priority, preempt]: [&Object<'py>; 4],
) -> Reply<'py> {
    PRIORITY.set(request, priority.clone())?;
    PREEMPT.set(request, preempt.clone())?;
    TIME.set(request, NOW.compute(&OWN_ENV.get(resource)?)?)?;
    let key = (PRIORITY.get(request)?, TIME.get(request)?, !is_true(&PREEMPT.get(request)?)?);
    init_with(function, &KEY, [request, resource, &key.into_pyobject(request.py())?.into_any()])
}

/// Adds a request to a queue that is sorted by the requests' keys.
fn append_in_order<'py>(
    function: Function<'_, 'py>,
    [queue, request]: [&Object<'py>; 2],
) -> Reply<'py> {
    let py = queue.py();
    // A subclass may have another class between itself and `list`.
    let is_plain = function.class().is_some_and(|class| queue.get_type().is(class))
        && MAXLEN.get(queue)?.is_none();
    let Some(list) = queue.cast::<PyList>().ok().filter(|_| is_plain) else {
        return function.interpret([queue, request]);
    };
    list.append(request)?;
    if list.len() == 1 {
        // Sorting would do no more than ask for the key.
        KEY.get(request)?;
    } else {
        call(SORT_BY_KEY.get(py).expect("it is made first").bind(py), [list])?;
    }
    Ok(none(py))
}

fn grant_use<'py>(_: Function<'_, 'py>, [resource, request]: [&Object<'py>; 2]) -> Reply<'py> {
    if compare_count(len(&USERS.get(resource)?)?, CompareOp::Lt, &CAPACITY.compute(resource)?)? {
        append(&USERS.get(resource)?, request)?;
        USAGE_SINCE.set(request, NOW.compute(&OWN_ENV.get(resource)?)?)?;
        SUCCEED.call([request])?;
    }
    Ok(none(resource.py()))
}

/// Throws out the user with the greatest key, if the resource is full and the request's is less.
fn preempt_and_grant<'py>(
    function: Function<'_, 'py>,
    arguments @ [resource, request]: [&Object<'py>; 2],
) -> Reply<'py> {
    let users = USERS.get(resource)?;
    if compare_count(len(&users)?, CompareOp::Ge, &CAPACITY.compute(resource)?)?
        && is_true(&PREEMPT.get(request)?)?
    {
        let mut greatest: Option<(Object<'py>, Object<'py>)> = None;
        for_each(&users, |user| {
            let key = KEY.get(user)?;
            if greatest.as_ref().map_or(Ok(true), |(_, most)| compare(&key, CompareOp::Gt, most))? {
                greatest = Some((user.clone(), key));
            }
            Ok(())
        })?;
        let Some((victim, key)) = greatest else { return function.interpret(arguments) };
        if compare(&key, CompareOp::Gt, &KEY.get(request)?)? {
            remove(&users, &victim)?;
            let facts = [
                ("by", PROC.get(request)?),
                ("usage_since", USAGE_SINCE.get(&victim)?),
                ("resource", resource.clone()),
            ];
            let cause =
                PREEMPTED.get(function)?.call((), Some(&facts.into_py_dict(resource.py())?))?;
            INTERRUPT_PROCESS.call([&PROC.get(&victim)?, &cause])?;
        }
    }
    INHERITED_DO_PUT.call(function, arguments)
}

fn grant_release<'py>(_: Function<'_, 'py>, [resource, release]: [&Object<'py>; 2]) -> Reply<'py> {
    let py = resource.py();
    // A request that was never granted, or has been released already, is not among the users.
    match remove(&USERS.get(resource)?, &REQUEST.get(release)?) {
        Err(_) if raised_is(&PyValueError::type_object(py)) => drop(catch(py)),
        removed => removed?,
    }
    SUCCEED.call([release])?;
    Ok(none(py))
}

/// Grants a request to put an item into a store, if that has room.
#[inline(always)]
fn store<'py>(
    [store, request]: [&Object<'py>; 2],
    insert: impl FnOnce(&Object<'py>, &Object<'py>) -> Outcome<()>,
) -> Reply<'py> {
    let items = ITEMS.get(store)?;
    if compare_count(len(&items)?, CompareOp::Lt, &OWN_CAPACITY.get(store)?)? {
        insert(&items, &ITEM.get(request)?)?;
        SUCCEED.call([request])?;
    }
    Ok(none(store.py()))
}

/// Grants a request to get an item from a store, if that has one.
#[inline(always)]
fn fetch<'py>(
    [store, request]: [&Object<'py>; 2],
    take: impl FnOnce(&Object<'py>) -> Reply<'py>,
) -> Reply<'py> {
    let items = ITEMS.get(store)?;
    if is_true(&items)? {
        SUCCEED.call([request, &take(&items)?])?;
    }
    Ok(none(store.py()))
}

/// Grants a request the first item that its filter accepts, and says to try the next request.
fn fetch_matching<'py>(
    function: Function<'_, 'py>,
    arguments @ [store, request]: [&Object<'py>; 2],
) -> Reply<'py> {
    /// Bytecode calls a filter faster than native code can, which tells in a longer search.
    const SHORT: usize = 8;

    let items = ITEMS.get(store)?;
    if !items.is_exact_instance_of::<PyList>() || len(&items)? > SHORT {
        return function.interpret(arguments);
    }
    let mut index = 0;
    while index < len(&items)? {
        let item = item(&items, index)?;
        if is_true(&FILTER.call([request, &item])?)? {
            remove(&ITEMS.get(store)?, &item)?;
            SUCCEED.call([request, &item])?;
            break;
        }
        index += 1;
    }
    Ok(boolean(store.py(), true))
}

fn fill<'py>(_: Function<'_, 'py>, [container, request]: [&Object<'py>; 2]) -> Reply<'py> {
    let room = OWN_CAPACITY.get(container)?.sub(LEVEL.get(container)?)?;
    change_level(container, request, &room, add_in_place)
}

fn draw<'py>(_: Function<'_, 'py>, [container, request]: [&Object<'py>; 2]) -> Reply<'py> {
    change_level(container, request, &LEVEL.get(container)?, subtract_in_place)
}

/// Grants a request to a container if its amount is within `limit`, and then says to try the next.
#[inline(always)]
fn change_level<'py>(
    container: &Object<'py>,
    request: &Object<'py>,
    limit: &Object<'py>,
    change: impl FnOnce(&Object<'py>, &Object<'py>) -> Reply<'py>,
) -> Reply<'py> {
    let amount = AMOUNT.get(request)?;
    if !compare(limit, CompareOp::Ge, &amount)? {
        return Ok(none(container.py()));
    }
    LEVEL.set(container, change(&LEVEL.get(container)?, &amount)?)?;
    SUCCEED.call([request])?;
    Ok(boolean(container.py(), true))
}
