"""Gives a resource that is in use native methods in place of SimPy's."""

from types import MethodType

from simpy.resources import base, container, resource, store

from soonest._native import Driver

_OPERATIONS: dict[object, object] = {
    resource.Request: Driver.request,
    resource.PriorityRequest: Driver.priority_request,
    resource.Release: Driver.release,
    store.StorePut: Driver.store_put,
    store.StoreGet: Driver.store_get,
    store.FilterStoreGet: Driver.filter_store_get,
    container.ContainerPut: Driver.container_put,
    container.ContainerGet: Driver.container_get,
}

# A driver does not go through these, so it must leave alone a subclass that changes one.
_BYPASSED = (
    "_trigger_put",
    "_trigger_get",
    "capacity",
    "_capacity",
    "_env",
    "_level",
    "put_queue",
    "get_queue",
    "users",
    "items",
    "__getattribute__",
    "__setattr__",
)


def _bypassed(cls: type) -> list[object]:
    return [getattr(cls, name, None) for name in _BYPASSED]


_ORIGINAL = _bypassed(base.BaseResource)


def adopt(instance: object) -> None:
    """Replaces those operations of a resource that are still the ones that SimPy bound to it."""
    if _bypassed(type(instance)) != _ORIGINAL:
        return
    driver = Driver(instance)
    for name in ("put", "get", "request", "release"):
        method = getattr(instance, name, None)
        if isinstance(method, MethodType) and method.__self__ is instance:
            operation = _OPERATIONS.get(method.__func__)
            if callable(operation):
                setattr(instance, name, MethodType(operation, driver))
