"""`simpy.core`, with our `Environment`."""

from typing import TYPE_CHECKING

from simpy.core import *  # noqa: F403

# A program is checked against SimPy's own class, so that an environment of either kind will do.
if TYPE_CHECKING:
    from simpy.core import Environment as Environment
else:
    from soonest.simpy._environment import Environment  # noqa: F401
