"""SimPy with its busiest functions in native code.

`python -m soonest.simpy model.py` needs no edit. In a program, call `install()`, or write
`import soonest.simpy as simpy`, where every name is SimPy's own but for the two environments.
"""

import sys
from importlib.util import find_spec

if find_spec("simpy") is None:
    raise ModuleNotFoundError(
        "soonest.simpy needs SimPy, which the extra soonest[simpy] installs", name="simpy"
    )

import simpy as _simpy
from simpy import *  # noqa: F403
from simpy import __all__ as __all__
from simpy import events as events
from simpy import exceptions as exceptions
from simpy import resources as resources
from simpy import util as util

from soonest import _acceleration
from soonest.simpy import core as core
from soonest.simpy import rt as rt
from soonest.simpy._environment import accelerate as _accelerate
from soonest.simpy.core import Environment as Environment
from soonest.simpy.rt import RealtimeEnvironment as RealtimeEnvironment

__version__: str = getattr(_simpy, "__version__", "unknown")

# With these, `from soonest.simpy.events import AnyOf` works too. `core` and `rt` are already ours.
for _name, _module in list(sys.modules.items()):
    if _name.startswith("simpy."):
        sys.modules.setdefault(f"soonest.{_name}", _module)


def install() -> None:
    """Has SimPy run natively from now on: for every library, and for the objects that exist."""
    _accelerate()
    _acceleration.install()


def fallback_reason(env: _simpy.Environment) -> str | None:
    """None if SimPy runs natively for this environment, or a sentence that says why not."""
    for cls in type(env).__mro__:
        if cls in _acceleration.reasons:
            return _acceleration.reasons[cls]
    return "soonest.simpy.install() has not been called."
