"""`simpy.rt`, with a subclass of our `Environment`."""

import simpy.rt

from soonest.simpy.core import Environment


class RealtimeEnvironment(Environment, simpy.rt.RealtimeEnvironment):
    """SimPy's `RealtimeEnvironment`. Making one has SimPy run natively from then on."""
