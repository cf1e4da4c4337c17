"""The environment of `import soonest.simpy as simpy`. Pickles know it by this module's name."""

import warnings
from typing import Any

import simpy

from soonest import _acceleration

_SIMPYS = simpy.core.Environment


def accelerate() -> None:
    """Gives SimPy its native code, or warns that it cannot have it."""
    if _SIMPYS not in _acceleration.reasons and (obstacle := _acceleration.accelerate(simpy)):
        warnings.warn(obstacle, RuntimeWarning, stacklevel=3)


class Environment(simpy.core.Environment):
    """SimPy's `Environment`. Making one has SimPy run natively from then on."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        accelerate()
        super().__init__(*args, **kwargs)
