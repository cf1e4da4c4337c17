"""The three ways to switch: the command, `install`, and the changed import."""

import shutil
from pathlib import Path

import pytest
import simpy

from copies import needs_native_code, python

COMMAND = ("-m", "soonest.simpy")

IS_NATIVE = """
def is_native(env):
    '''Whether an environment processes an event without a frame of SimPy's.'''
    import sys
    callers = []
    env.timeout(0).callbacks.append(lambda _: callers.append(sys._getframe(1).f_code.co_name))
    env.run()
    return callers == ["is_native"]
"""

SURROUNDINGS = """
import atexit, os, sys
print(sys.argv, sys.path, __name__, __file__, __package__, __spec__ and __spec__.name)
print("simpy" in sys.modules, type(__loader__), type(__builtins__))
atexit.register(lambda: print(sys.modules["__main__"].os.name))
sys.exit(3)
"""


def check(program, *before):
    result = python(*before, "-c", IS_NATIVE + program)
    assert (result.returncode, result.stderr) == (0, "")


def under_the_command(folder, program, *arguments):
    (folder / "model.py").write_text(IS_NATIVE + program, encoding="utf-8")
    return python(*COMMAND, "model.py", *arguments, folder=folder)


def copy_of_simpy(folder):
    source = Path(simpy.__file__).parent
    return Path(shutil.copytree(source, folder / "simpy", copy_function=shutil.copyfile))


@pytest.mark.parametrize(
    "arguments", [["app/model.py"], ["app"], ["-m", "app.model"], ["-m", "app"]], ids=" ".join
)
def test_the_command_starts_a_program_as_python_does(tmp_path, arguments):
    (tmp_path / "app").mkdir()
    for name in ("model.py", "__main__.py"):
        (tmp_path / "app" / name).write_text(SURROUNDINGS, encoding="utf-8")
    expected = python(*arguments, "-m", "--help", folder=tmp_path)
    found = python(*COMMAND, *arguments, "-m", "--help", folder=tmp_path)
    assert (found.returncode, found.stdout, found.stderr) == (3, expected.stdout, "")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "usage: python -m soonest.simpy"),
        (["-m"], 2, "usage: python -m soonest.simpy"),
        (["missing.py"], 2, "cannot open missing.py: No such file"),
        (["-m", "missing"], 1, "No module named missing"),
    ],
)
def test_the_command_says_what_is_wrong_with_its_arguments(arguments, status, message):
    result = python(*COMMAND, *arguments)
    assert result.returncode == status
    assert message in result.stderr


def test_the_command_reads_a_program_in_the_encoding_that_it_declares(tmp_path):
    (tmp_path / "model.py").write_bytes(b"# coding: latin-1\r\nprint(ascii('\xe9'))\r\n")
    assert python(*COMMAND, tmp_path / "model.py").stdout == "'\\xe9'\n"


@needs_native_code
def test_the_command_reaches_every_way_to_make_an_environment(tmp_path):
    program = """
import soonest.simpy as simpy
import simpy.core
from simpy.rt import RealtimeEnvironment

class OfALibrary(simpy.core.Environment):
    pass

print(is_native(simpy.Environment()), is_native(OfALibrary()), type(simpy.__loader__).__name__)
from soonest.simpy import fallback_reason
print(fallback_reason(OfALibrary()), fallback_reason(RealtimeEnvironment()))
"""
    result = under_the_command(tmp_path, program)
    assert (result.stdout, result.stderr) == ("True True SourceFileLoader\nNone None\n", "")


@needs_native_code
def test_the_command_reaches_the_children_of_multiprocessing(tmp_path):
    program = """
import multiprocessing, simpy

def replicate():
    return is_native(simpy.Environment())

if __name__ == "__main__":
    for method in multiprocessing.get_all_start_methods():
        with multiprocessing.get_context(method).Pool(1) as pool:
            assert pool.apply(replicate), method
"""
    result = under_the_command(tmp_path, program)
    assert result.returncode == 0, result.stderr


@needs_native_code
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_the_command_takes_the_simpy_beside_the_program(tmp_path, line_end):
    core = copy_of_simpy(tmp_path) / "core.py"
    core.write_bytes(line_end.join([*core.read_bytes().splitlines(), b""]))
    program = "import simpy; print(simpy.core.__file__, is_native(simpy.Environment()))"
    assert under_the_command(tmp_path, program).stdout == f"{core} True\n"


def test_the_command_leaves_alone_another_module_that_is_called_simpy(tmp_path):
    (tmp_path / "app").mkdir()
    (tmp_path / "app" / "simpy.py").write_text("answer = 3", encoding="utf-8")
    (tmp_path / "app" / "model.py").write_text(
        "import simpy; print(simpy.answer)", encoding="utf-8"
    )
    assert python(*COMMAND, "app/model.py", folder=tmp_path).stdout == "3\n"


@needs_native_code
def test_an_edited_simpy_runs_its_own_code_and_the_command_ends_by_saying_so(tmp_path):
    core = copy_of_simpy(tmp_path) / "core.py"
    core.write_bytes(core.read_bytes().replace(b"self._now + delay", b"self._now + 2 * delay"))
    program = "import simpy; env = simpy.Environment(); env.run(env.timeout(4)); print(env.now)"
    result = under_the_command(tmp_path, program)
    assert (result.returncode, result.stdout) == (0, "8\n")
    assert result.stderr == (
        f"soonest.simpy: SimPy {simpy.__version__} runs on its own code, as its source has been"
        " edited.\n"
    )


@needs_native_code
def test_install_reaches_what_was_imported_and_made_before():
    check("""
from simpy import Environment
import soonest.simpy

env = Environment()
for _ in range(100):
    assert not is_native(env)
assert "install() has not been called" in soonest.simpy.fallback_reason(env)
soonest.simpy.install()
soonest.simpy.install()
assert is_native(env) and soonest.simpy.fallback_reason(env) is None
""")


@needs_native_code
def test_simpy_may_be_imported_afresh():
    check("""
import sys
from unittest import mock

def interrupted(simpy):
    def sleeper():
        try:
            yield env.event()
        except simpy.Interrupt as interrupt:
            return interrupt.cause

    env = simpy.Environment()
    process = env.process(sleeper())
    env.run()
    process.interrupt("up")
    return env.run(process) == "up" and is_native(env)

for _ in range(2):
    with mock.patch.dict(sys.modules):
        import soonest.simpy as first
        assert interrupted(first)
        first.install()
import simpy
assert simpy.Event is not first.Event and interrupted(simpy) and interrupted(first)
""")


@needs_native_code
def test_a_patch_from_before_is_heeded_and_named():
    check("""
import functools, simpy, soonest.simpy
calls, schedule = [], simpy.Environment.schedule
logged = lambda *given: calls.append(schedule(*given))
simpy.Environment.schedule = functools.wraps(schedule)(logged)
simpy.Event.succeed = lambda self: "patched"
env = soonest.simpy.Environment()
assert env.event().succeed() == "patched" and is_native(env) and len(calls) == 1
assert soonest.simpy.fallback_reason(env).startswith("Event.succeed was replaced")
""")


@needs_native_code
def test_an_unknown_version_runs_its_own_code_and_warns():
    program = """
import simpy; simpy.__version__ = "4.2.0"
import soonest.simpy as ours
assert not is_native(ours.Environment()) and "4.2.0" in ours.fallback_reason(ours.Environment())
"""
    result = python("-c", IS_NATIVE + program)
    assert result.returncode == 0
    assert result.stderr.count("RuntimeWarning: SimPy 4.2.0 runs on its own code") == 1


def test_without_simpy_the_error_names_the_extra():
    result = python("-c", "import sys; sys.modules['simpy'] = None; import soonest, soonest.simpy")
    assert "soonest[simpy]" in result.stderr


def test_every_name_of_the_changed_import_is_simpys_own_but_the_environments():
    check("""
import importlib, simpy, sys, soonest.simpy as ours
assert (ours.__all__, ours.__version__) == (simpy.__all__, simpy.__version__)
own = {name for name in simpy.__all__ if getattr(ours, name) is not getattr(simpy, name)}
assert own == {"Environment", "RealtimeEnvironment"}
for name in ("events", "exceptions", "util", "resources", "resources.store"):
    assert importlib.import_module(f"soonest.simpy.{name}") is sys.modules[f"simpy.{name}"]
assert ours.core.EmptySchedule is simpy.core.EmptySchedule
assert ours.core.Environment is ours.Environment
assert issubclass(ours.rt.RealtimeEnvironment, ours.Environment)
assert issubclass(ours.Environment, simpy.Environment)
""")


@needs_native_code
def test_the_changed_import_mixes_with_a_librarys_environment():
    check("""
import copy, simpy, soonest.simpy, sys, warnings
calls = []

class Slotted:
    __slots__ = ("note",)

class OfALibrary(simpy.Environment):
    def __init__(self, name, *, start):
        super().__init__(start)

    def schedule(self, *arguments):
        calls.append("schedule")
        super().schedule(*arguments)

    def step(self):
        calls.append("step")
        super().step()

    def timeout(self, delay):
        return super().timeout(2 * delay)

    def __getstate__(self):
        return {**self.__dict__, "_eid": iter(range(100))}

class Env(soonest.simpy.Environment, OfALibrary, Slotted):
    pass

env = Env("name", start=1)
env.run(env.timeout(3))
assert calls[:2] == ["schedule", "step"] and copy.deepcopy(env).now == 7
assert is_native(simpy.Environment())
""")


def test_functions_and_classes_can_be_pickled(tmp_path):
    program = """
import pickle, simpy
named = (type(simpy.Environment().timeout(1)), simpy.Environment.step, simpy.Event.succeed)
assert pickle.loads(pickle.dumps(named)) == (simpy.Timeout, *named[1:])
"""
    assert under_the_command(tmp_path, program).returncode == 0


@pytest.mark.parametrize("work", ["env.run", "lambda: soonest.Queue().extend(events())"])
def test_a_daemon_thread_may_be_inside_when_the_program_ends(work):
    program = f"""
import threading, time, soonest, soonest.simpy as simpy

class Slow:
    def __del__(self, sleep=time.sleep):
        sleep(0.05)

def ticker():
    while True:
        yield env.timeout(1)
        inside.set()

def events():
    while True:
        inside.set()
        time.sleep(0.001)
        yield 0, 0, None

env, inside = simpy.Environment(), threading.Event()
env.process(ticker())
threading.Thread(target={work}, daemon=True).start()
inside.wait()
# This lets the thread wake while the interpreter is being torn down.
time.slow = Slow()
"""
    check(program, "-W", "ignore")


def test_the_changed_import_has_types_for_simpys_modules(tmp_path):
    pytest.importorskip("mypy")
    program = """
import soonest.simpy as simpy
from soonest.simpy.events import AnyOf
from soonest.simpy.resources.store import StorePut

env = simpy.Environment(initial_time=2)
put: StorePut = simpy.Store(env).put(1)
either: int = AnyOf(env, [put])
"""
    result = python("-m", "mypy", "--strict", "-c", program, folder=tmp_path)
    assert result.stdout.count("error:") == 1, result.stdout
    assert 'expression has type "AnyOf"' in result.stdout
