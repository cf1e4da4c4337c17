"""Event queues that give events by time, then by priority, then in the order of adding."""

from soonest import _native, _pickles
from soonest._native import LOWEST_PRIORITY, Agenda, Handle, Queue, __version__

__all__ = ["LOWEST_PRIORITY", "Agenda", "Handle", "Queue", "__version__"]

# Pickles look for it there.
vars(_native)["Driver"] = _pickles.Driver
