"""`simpy.core`, with an `Environment` that runs natively on a version of SimPy that is known."""

import warnings
from typing import TYPE_CHECKING

import simpy.core
from simpy.core import *  # noqa: F403

TESTED_VERSIONS = ("4.1.1", "4.1.2")
SIMPY_VERSION: str = getattr(simpy, "__version__", "unknown")

if TYPE_CHECKING:
    from simpy.core import Environment as Environment
elif SIMPY_VERSION in TESTED_VERSIONS:
    from soonest.simpy._environment import Environment  # noqa: F401
else:
    warnings.warn(
        f"soonest is tested with SimPy {' and '.join(TESTED_VERSIONS)}, so SimPy {SIMPY_VERSION}"
        " runs on its own code, at its own speed",
        RuntimeWarning,
        stacklevel=1,
    )
