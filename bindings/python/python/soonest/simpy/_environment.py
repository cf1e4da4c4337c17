"""The environment, and the decision whether it may be native."""

from operator import attrgetter
from typing import Any

import simpy

from soonest import _native
from soonest.simpy import _names, _patches

_native.load_names(_names)

# The native code does not go through these, so a subclass that changes one runs on SimPy's code.
_bypassed = attrgetter(
    "schedule",
    "now",
    "active_process",
    "_now",
    "_active_proc",
    "_queue",
    "_eid",
    "__getattribute__",
    "__setattr__",
)
_NATIVE = _bypassed(_native.Environment)


class Environment(_native.Environment, simpy.Environment):
    """SimPy's `Environment`, with its queue, events and processes in native code."""

    def __init__(self, initial_time: simpy.core.SimTime = 0) -> None:
        super().__init__(initial_time)
        if _may_be_native(self):
            _native.take_over(self, vars(self))

    def run(self, until: simpy.core.SimTime | simpy.Event | None = None) -> Any:
        """Processes events until a time, until an event, or until there are none left."""
        if not _may_be_native(self):
            _native.hand_back(self)
        # SimPy's loop calls `step`, which then goes on by itself unless the model has its own.
        _native.set_running(self, type(self).step is _native.Environment.step)
        try:
            return super().run(until)
        finally:
            _native.set_running(self, False)

    def __getstate__(self) -> tuple[dict[str, Any], dict[str, Any]]:
        stored = ("_now", "_active_proc", "_queue", "_eid")
        return vars(self), {name: getattr(self, name) for name in stored}


def _may_be_native(env: Environment) -> bool:
    return _bypassed(type(env)) == _NATIVE and _patches.simpy_is_intact()
