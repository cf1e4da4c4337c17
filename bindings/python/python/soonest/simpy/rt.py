"""`simpy.rt`. A simulation that waits for the wall clock has nothing to gain, so it is SimPy's."""

import simpy.rt

from soonest.simpy.core import Environment


class RealtimeEnvironment(simpy.rt.RealtimeEnvironment, Environment):
    """SimPy's class, made a subclass of our `Environment` as it is of SimPy's."""
