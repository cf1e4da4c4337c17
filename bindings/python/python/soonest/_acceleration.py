"""Finds SimPy's functions for the native code, and keeps the reason where it does not run.

This is outside of `soonest.simpy` so that it can be imported without importing SimPy.
"""

import hashlib
import inspect
import sys
from collections.abc import Sequence
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from operator import attrgetter
from types import FunctionType, ModuleType
from typing import Any

from soonest import _native

_MODULES = (
    "core",
    "events",
    "resources.base",
    "resources.container",
    "resources.resource",
    "resources.store",
)
# The versions that the native code follows, each with the SHA-256 of those modules' source.
_KNOWN = {
    "4.1.1": "7ac42b474d6b828117ee2b67876dec9cbbdaae42171ac28d5608611991fabd9a",
    "4.1.2": "b8248948f5a81e65eea34c1f0a768f93a451edd46a0feb814c47ddd9d5ca9b65",
}

# For the `Environment` of each copy of SimPy that was met: why it is not wholly native, or None.
reasons: dict[type, str | None] = {}


def accelerate(simpy: ModuleType) -> str | None:
    """Gives a copy of SimPy its native code, once. Returns the reason if it is left as it is."""
    environment = _original(simpy.core.Environment, "simpy.core")
    if environment in reasons:
        return None
    reasons[environment] = obstacle = _obstacle(simpy)
    if obstacle is None:
        replaced: list[str] = []
        events = _classes_of_event(simpy)
        _native.accelerate(simpy.__version__, lambda path: _find(simpy, path, replaced), events)
        if replaced:
            reasons[environment] = (
                f"{' and '.join(replaced)} was replaced before soonest could speed it up."
            )
    return obstacle


def _classes_of_event(simpy: ModuleType) -> list[type]:
    classes = [_original(simpy.events.Event, "simpy.events")]
    for cls in classes:
        subclasses: list[type] = cls.__subclasses__()
        classes += (each for each in subclasses if each.__module__.startswith("simpy."))
    return classes


def _obstacle(simpy: ModuleType) -> str | None:
    version = getattr(simpy, "__version__", "of an unknown version")
    if not hasattr(_native, "accelerate"):
        return "soonest cannot speed up SimPy on a free-threaded Python."
    if sys.int_info.bits_per_digit != 30:
        return "soonest cannot speed up SimPy on a Python whose integers have 15-bit digits."
    if version not in _KNOWN:
        return f"SimPy {version} runs on its own code, as soonest knows {' and '.join(_KNOWN)}."
    # A program that was frozen into an executable has no source, and is taken at its word.
    sources = [_source(attrgetter(name)(simpy)) for name in _MODULES]
    if all(sources) and hashlib.sha256("".join(sources).encode()).hexdigest() != _KNOWN[version]:
        return f"SimPy {version} runs on its own code, as its source has been edited."
    return None


def _source(module: Any) -> str:
    try:
        return module.__loader__.get_source(module.__name__) or ""
    except (AttributeError, ImportError):
        return ""


def _original(cls: type, module: str) -> type:
    """SimPy's class, where a program may have put a subclass in its place."""
    return next((base for base in inspect.getmro(cls) if base.__module__ == module), cls)


def _find(simpy: ModuleType, path: str, replaced: list[str]) -> FunctionType | None:
    """The function of a path such as `core.Environment.step`, as SimPy wrote it."""
    module_name, class_name, name = path.rsplit(".", 2)
    module = attrgetter(module_name)(simpy)
    cls = getattr(module, class_name)
    member = None
    if isinstance(cls, type):
        member = vars(_original(cls, module.__name__)).get(name)
    # This finds the function in a `staticmethod`, and under a wrapper that says what it wraps.
    function = inspect.unwrap(member.fget if isinstance(member, property) else member)  # type: ignore[arg-type]
    if (
        isinstance(function, FunctionType)
        and function.__globals__ is vars(module)
        and function.__qualname__ == f"{class_name}.{name}"
        and function.__code__.co_name == name
    ):
        return function
    replaced.append(f"{class_name}.{name}")
    return None


def install() -> None:
    """Accelerates SimPy whenever it is imported, here and in the children of `multiprocessing`."""
    import multiprocessing

    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)
    # A process hands its configuration to those that it starts, by a pickle if it cannot fork.
    multiprocessing.current_process()._config["soonest"] = _Installer()  # type: ignore[attr-defined]
    if sys.modules.get("simpy") is not None:
        accelerate(sys.modules["simpy"])


class _Installer:
    """Calls `install` where it is unpickled."""

    def __init__(self, is_copy: bool = False) -> None:
        if is_copy:
            install()

    def __reduce__(self) -> tuple[Any, ...]:
        return _Installer, (True,)


class _Finder:
    """Has the later finders find SimPy, and puts a `_Loader` around what they found."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != "simpy":
            return None
        for finder in sys.meta_path[sys.meta_path.index(_Finder) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is not None:
                spec.loader = spec.loader and _Loader(spec.loader)
                return spec
        return None


class _Loader(Loader):
    def __init__(self, loader: Loader) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        # A program may have a module of its own by this name.
        if hasattr(getattr(module, "core", None), "Environment"):
            accelerate(module)
