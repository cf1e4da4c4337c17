"""What the native code needs of SimPy and of the standard library, by its names for them."""

import heapq
import inspect
import operator
import sys
import types

import simpy
from simpy import core, events
from simpy.resources import container, resource, store

from soonest._native import Event
from soonest.simpy import _resources
from soonest.simpy._twins import twin

_CONDITION = ("_evaluate", "_events", "_count")
_REQUEST = ("resource", "proc")
_WITH = {"__enter__": Event._request_enter, "__exit__": Event._request_exit}

event = twin(events.Event)
timeout = twin(events.Timeout, "_delay")
process = twin(events.Process, "_generator", "_target", interrupt=Event._process_interrupt)
initialize = twin(events.Initialize)
interruption = twin(events.Interruption, "process")
condition = twin(events.Condition, *_CONDITION)
all_of = twin(events.AllOf, *_CONDITION)
any_of = twin(events.AnyOf, *_CONDITION)
request = twin(resource.Request, *_REQUEST, "usage_since", **_WITH)
priority_request = twin(resource.PriorityRequest, *_REQUEST, "usage_since", **_WITH)
release = twin(resource.Release, *_REQUEST, "request")
store_put = twin(store.StorePut, *_REQUEST, "item")
store_get = twin(store.StoreGet, *_REQUEST)
filter_store_get = twin(store.FilterStoreGet, *_REQUEST, "filter")
container_put = twin(container.ContainerPut, *_REQUEST, "amount")
container_get = twin(container.ContainerGet, *_REQUEST, "amount")

environment = core.Environment
condition_value = events.ConditionValue
sorted_queue = resource.SortedQueue
interrupt = simpy.Interrupt
empty_schedule = core.EmptySchedule
stop_simulation = core.StopSimulation

pending = events.PENDING
infinity = core.Infinity
resume = events.Process._resume
all_events = events.Condition.all_events
any_events = events.Condition.any_events
any_item = inspect.signature(store.FilterStoreGet).parameters["filter"].default
describe_frame = events._describe_frame
keeps_callbacks_on_stop = simpy.__version__ != "4.1.1"

modules = sys.modules
generator_type = types.GeneratorType
method_type = types.MethodType
heappush = heapq.heappush
heappop = heapq.heappop
sort_by_key = operator.methodcaller("sort", key=operator.attrgetter("key"))
add_in_place = operator.iadd
subtract_in_place = operator.isub
adopt = _resources.adopt
rules = {
    function: function.__qualname__
    for cls in (
        resource.Resource,
        store.Store,
        store.PriorityStore,
        store.FilterStore,
        container.Container,
    )
    for function in (cls._do_put, cls._do_get)
}
