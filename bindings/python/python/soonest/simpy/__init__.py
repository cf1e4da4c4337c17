"""SimPy with its hot paths in native code: `import soonest.simpy as simpy`.

Every name is SimPy's own, but for the two environments.
"""

import sys
from importlib.util import find_spec

if find_spec("simpy") is None:
    raise ModuleNotFoundError(
        "soonest.simpy needs SimPy, which the extra soonest[simpy] installs", name="simpy"
    )

from simpy import *  # noqa: F403
from simpy import __all__ as __all__
from simpy import events as events
from simpy import exceptions as exceptions
from simpy import resources as resources
from simpy import util as util

from soonest.simpy import core as core
from soonest.simpy import rt as rt
from soonest.simpy.core import Environment as Environment
from soonest.simpy.rt import RealtimeEnvironment as RealtimeEnvironment

__version__ = core.SIMPY_VERSION

# With these, `from soonest.simpy.events import AnyOf` works too. `core` and `rt` are already ours.
for _name, _module in list(sys.modules.items()):
    if _name.startswith("simpy."):
        sys.modules.setdefault(f"soonest.{_name}", _module)
