"""Two copies of SimPy in one process: one as it comes, and one with the native code."""

import importlib
import subprocess
import sys
from unittest import mock

import pytest

from soonest import _acceleration, _native

needs_native_code = pytest.mark.skipif(
    not hasattr(_native, "accelerate"), reason="a free-threaded Python runs SimPy's own code"
)


def plain_simpy():
    with mock.patch.dict(sys.modules):
        for name in [name for name in sys.modules if name.partition(".")[0] == "simpy"]:
            del sys.modules[name]
        return importlib.import_module("simpy")


def native_simpy():
    simpy = plain_simpy()
    assert _acceleration.accelerate(simpy) is None
    assert _acceleration.reasons[simpy.Environment] is None
    return simpy


def on_both(scenario):
    """Makes a test of a function that must return the same on each copy, and may patch it."""

    @needs_native_code
    def test():
        assert scenario(native_simpy()) == scenario(plain_simpy())

    return test


def python(*arguments, folder=None):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=folder, timeout=60)
