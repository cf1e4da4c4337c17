"""Runs a program as `python` would, with SimPy's busiest functions in native code.

usage: python -m soonest.simpy PROGRAM.py [ARGUMENT ...]
       python -m soonest.simpy -m MODULE [ARGUMENT ...]
"""

import atexit
import builtins
import os
import pkgutil
import runpy
import sys
from importlib.machinery import SourceFileLoader
from types import ModuleType

from soonest import _acceleration


def main() -> None:
    match sys.argv[1:]:
        case ["-h" | "--help", *_]:
            print(__doc__, end="")
        case ["-m", module, *arguments]:
            _prepare(["-m", *arguments], os.getcwd())
            _run_module(module, sets_argv=True)
        case [path, *_] if not path.startswith("-"):
            _run_path(path)
        case _:
            print(__doc__, end="", file=sys.stderr)
            sys.exit(2)


def _run_path(path: str) -> None:
    # Python tidies the path only on Windows.
    absolute = os.path.abspath(path) if os.name == "nt" else os.path.join(os.getcwd(), path)
    if pkgutil.get_importer(absolute) is not None:
        # A folder or an archive that has a `__main__.py`.
        _prepare(sys.argv[1:], None)
        sys.path.insert(0, absolute)
        _run_module("__main__", sets_argv=False)
        return
    loader = SourceFileLoader("__main__", absolute)
    try:
        source = loader.get_data(absolute)
    except OSError as error:
        print(f"soonest.simpy: cannot open {path}: {error.strerror}", file=sys.stderr)
        sys.exit(2)
    program = _prepare(sys.argv[1:], os.path.dirname(os.path.realpath(path)))
    vars(program).update(__file__=absolute, __loader__=loader, __cached__=None)
    exec(loader.source_to_code(source, absolute), vars(program))


def _run_module(name: str, sets_argv: bool) -> None:
    # This is what `python -m` calls. `run_module` would take `__main__` away again at its end,
    # from under the program's threads and exit handlers.
    runpy._run_module_as_main(name, sets_argv)  # type: ignore[attr-defined]


def _prepare(arguments: list[str], folder: str | None) -> ModuleType:
    """Makes the interpreter look as if it had just started for the program."""
    sys.argv[:] = arguments
    if not sys.flags.isolated and not getattr(sys.flags, "safe_path", False):
        sys.path[:1] = [folder] if folder else []
    # The program may have a SimPy of its own on its path, or want to watch the import.
    for name in list(sys.modules):
        if f"{name}.".startswith(("simpy.", "soonest.simpy.")):
            del sys.modules[name]
    del sys.modules["soonest"].simpy
    _acceleration.install()
    atexit.register(_report)
    sys.modules["__main__"] = program = ModuleType("__main__")
    vars(program).update(__builtins__=builtins)
    return program


def _report() -> None:
    if reasons := dict.fromkeys(filter(None, _acceleration.reasons.values())):
        print("soonest.simpy:", *reasons, file=sys.stderr)


if __name__ == "__main__":
    main()
