"""`simpy.core`, with our `Environment`."""

from simpy.core import *  # noqa: F403

from soonest.simpy._environment import Environment as Environment  # type: ignore[assignment]
