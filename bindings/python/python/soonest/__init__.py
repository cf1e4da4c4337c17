"""Event queues that give events by time, then by priority, then in the order of adding."""

from soonest._native import LOWEST_PRIORITY, Agenda, Handle, Queue, __version__

__all__ = ["LOWEST_PRIORITY", "Agenda", "Handle", "Queue", "__version__"]
