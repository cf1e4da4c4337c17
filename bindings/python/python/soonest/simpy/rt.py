"""`simpy.rt`, with a subclass of our `Environment`."""

import simpy.rt

from soonest.simpy._environment import accelerate
from soonest.simpy.core import Environment, SimTime


class RealtimeEnvironment(simpy.rt.RealtimeEnvironment, Environment):
    """SimPy's `RealtimeEnvironment`. Making one has SimPy run natively from then on."""

    def __init__(self, initial_time: SimTime = 0, factor: float = 1.0, strict: bool = True) -> None:
        accelerate()
        super().__init__(initial_time, factor, strict)
