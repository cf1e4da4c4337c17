"""The environment of `import soonest.simpy as simpy`. Pickles know it by this module's name."""

import copyreg
import warnings
from types import MethodType
from typing import Any

import simpy

from soonest import _acceleration

_SIMPYS = simpy.core.Environment
_FACTORIES = ("process", "timeout", "event", "all_of", "any_of")


def accelerate() -> None:
    """Gives SimPy its native code, or warns that it cannot have it."""
    if _SIMPYS not in _acceleration.reasons and (obstacle := _acceleration.accelerate(simpy)):
        warnings.warn(obstacle, RuntimeWarning, stacklevel=3)


class Environment(simpy.core.Environment):
    """SimPy's `Environment`. Making one has SimPy run natively from then on."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        accelerate()
        super().__init__(*args, **kwargs)
        # SimPy stores these in an instance of its own class, and not in one of a subclass.
        if type(self) is Environment:
            for name in _FACTORIES:
                if _is_factory(member := getattr(self, name)):
                    setattr(self, name, member)


def _is_factory(member: object) -> bool:
    return isinstance(member, MethodType) and isinstance(member.__func__, type)


def _reduce(env: Environment) -> tuple[Any, ...]:
    """Leaves the factories out, since no pickle of one can be loaded."""
    state = {name: member for name, member in vars(env).items() if not _is_factory(member)}
    return object.__new__, (Environment,), state


copyreg.pickle(Environment, _reduce)
