"""Notices when a program has changed SimPy's classes, which the native code would not heed."""

from gc import get_referents
from types import FunctionType

from simpy import core, events
from simpy.resources import base, container, resource, store

_CLASSES = [
    cls
    for module in (core, events, base, container, resource, store)
    for cls in vars(module).values()
    if isinstance(cls, type)
    and cls.__module__ == module.__name__
    and issubclass(cls, (core.Environment, events.Event, base.BaseResource, resource.SortedQueue))
]
# Python itself adds these to a class when it is first copied or inspected.
_CACHES = {"__slotnames__", "__annotations__", "__annotations_cache__", "__annotate_func__"}


def _definitions() -> list[dict[str, object]]:
    return [{name: vars(cls)[name] for name in vars(cls).keys() - _CACHES} for cls in _CLASSES]


def _is_foreign(member: object) -> bool:
    function = member.fget if isinstance(member, property) else member
    if not isinstance(function, FunctionType):
        return False
    return not function.__globals__.get("__name__", "").startswith("simpy.")


_AT_IMPORT = _definitions()
_PATCHED_BEFORE_IMPORT = any(_is_foreign(member) for cls in _AT_IMPORT for member in cls.values())

# Some programs call `run` for every few events, and this is the quickest way to list all members.
_NAMESPACES = get_referents(*map(vars, _CLASSES))
_last_intact: list[object] | None = None


def simpy_is_intact() -> bool:
    """Whether the classes of environments, events and resources are as SimPy defined them."""
    global _last_intact
    members = get_referents(*_NAMESPACES)
    if members != _last_intact:
        if _PATCHED_BEFORE_IMPORT or _definitions() != _AT_IMPORT:
            return False
        _last_intact = members
    return True
