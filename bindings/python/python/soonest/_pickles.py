"""The state that `pickle` and `copy` take from a queue or an agenda, and what older pickles need.

Version 2 is a dictionary, with the events under "events". Version 1 was only that value.
"""

import copyreg
from types import MethodType
from typing import Any

VERSION = 2


def state_of(container: object, events: object) -> dict[str, object]:
    """Puts a container's events together with the attributes that a subclass has given it."""
    slots = copyreg._slotnames(type(container))  # type: ignore[attr-defined]
    return {
        "version": VERSION,
        "events": events,
        "attributes": dict(getattr(container, "__dict__", {})),
        "slots": {name: getattr(container, name) for name in slots if hasattr(container, name)},
    }


def events_of(state: object) -> object:
    if not isinstance(state, dict):
        return state
    if state.get("version") != VERSION:
        raise ValueError(
            f"the pickle has version {state.get('version')}, and this soonest reads up to {VERSION}"
        )
    return state["events"]


def restore_attributes(container: object, state: object) -> None:
    if isinstance(state, dict):
        if state["attributes"]:
            vars(container).update(state["attributes"])
        for name, value in state["slots"].items():
            setattr(container, name, value)


class Driver:
    """What a SimPy resource's `put` and `get` were bound to in a pickle from soonest 0.2.0.

    Such a pickle asks for one of them by a name like `store_put`, and gets SimPy's own.
    """

    def __init__(self, resource: object) -> None:
        self._resource = resource

    def __getattr__(self, name: str) -> Any:
        from simpy.resources import container, resource, store

        classes = {**vars(container), **vars(resource), **vars(store)}
        return MethodType(classes[name.title().replace("_", "")], self._resource)
