"""What `soonest.simpy` exports, when it is native, and what generated models do not reach."""

import copy
import gc
import importlib
import subprocess
import sys
import threading
import traceback
import weakref
from collections import deque

import numpy as np
import pytest
import simpy

import soonest.simpy
from soonest import _native


def is_native(env):
    return isinstance(env.event(), _native.Event)


def on_both(scenario):
    """Makes a test of a function that must return the same on SimPy and on soonest."""

    def test():
        assert scenario(soonest.simpy) == scenario(simpy)

    return test


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def users(env, resource, log, count=8):
    def user(name):
        with resource.request() as request:
            yield request
            log.append((name, env.now))
            yield env.timeout(1)

    for name in range(count):
        env.process(user(name))


def test_every_name_is_simpys_own_but_the_environments():
    assert soonest.simpy.__all__ == simpy.__all__
    assert soonest.simpy.__version__ == simpy.__version__
    ours = {
        name for name in simpy.__all__ if getattr(soonest.simpy, name) is not getattr(simpy, name)
    }
    assert ours == {"Environment", "RealtimeEnvironment"}
    for name in ("events", "exceptions", "util", "resources", "resources.store"):
        assert importlib.import_module(f"soonest.simpy.{name}") is sys.modules[f"simpy.{name}"]
    assert soonest.simpy.core.EmptySchedule is simpy.core.EmptySchedule
    assert soonest.simpy.core.Environment is soonest.simpy.Environment
    assert issubclass(soonest.simpy.rt.RealtimeEnvironment, soonest.simpy.Environment)
    assert issubclass(soonest.simpy.Environment, simpy.Environment)


@pytest.mark.parametrize("delay", [1, 0.5, 2**60 + 1, np.float64(0.5), np.int64(1)])
def test_an_ordinary_model_stays_native(delay):
    class Subclass(soonest.simpy.Environment):
        def step(self):
            self.steps += 1
            super().step()

    env = Subclass()
    env.steps, env._now = 0, 3
    resource = simpy.Resource(env)
    users(env, resource, [])
    env.run(env.timeout(delay))
    env.run()
    assert env.steps > 30
    assert is_native(env)
    assert isinstance(resource.request(), _native.Event)


def test_a_twin_passes_for_simpys_class():
    env = soonest.simpy.Environment()
    timeout = env.timeout(1)
    timeout.note = "any attribute"
    assert isinstance(timeout, simpy.Timeout)
    assert not isinstance(timeout, simpy.Process)
    assert timeout.__class__ is simpy.Timeout
    assert {simpy.Timeout: "found"}[type(timeout)] == "found"
    assert repr(type(timeout)) == repr(simpy.Timeout)
    assert type(type(timeout)(env, 2)) is simpy.Timeout
    assert weakref.ref(timeout)().note == "any attribute"


def test_an_unknown_version_runs_on_simpys_code_and_warns():
    result = python(
        "import simpy; simpy.__version__ = '4.2.0'; import soonest.simpy as ours;"
        "assert ours.Environment is simpy.Environment"
    )
    assert result.returncode == 0
    assert "SimPy 4.2.0 runs on its own code" in result.stderr


def test_without_simpy_the_error_names_the_extra():
    result = python("import sys; sys.modules['simpy'] = None; import soonest, soonest.simpy")
    assert "soonest[simpy]" in result.stderr


def test_a_class_that_was_patched_before_the_import_is_heeded():
    result = python(
        "import simpy; simpy.Event.succeed = lambda self: print('patched');"
        "import soonest.simpy as ours; ours.Environment().event().succeed()"
    )
    assert result.stdout == "patched\n"


@pytest.mark.parametrize("early", [False, True])
@pytest.mark.parametrize(
    "target",
    [
        "Environment.step",
        "Environment.schedule",
        "Timeout.__init__",
        "Event.succeed",
        "Process._resume",
        "Resource._do_put",
    ],
)
def test_a_patched_class_is_heeded(target, early):
    def scenario(simpy):
        log, (owner, name) = [], target.split(".")
        original = getattr(getattr(simpy, owner), name)

        def logged(*arguments):
            log.append(len(arguments))
            return original(*arguments)

        with pytest.MonkeyPatch.context() as patch:
            env = None if early else simpy.Environment()
            patch.setattr(getattr(simpy, owner), name, logged)
            env = env or simpy.Environment()
            users(env, simpy.Resource(env), log)
            log.clear()
            env.run()
        return log

    assert scenario(soonest.simpy) == scenario(simpy)
    assert is_native(soonest.simpy.Environment())


@on_both
def test_a_subclass_with_its_own_schedule(simpy):
    class Late(simpy.Environment):
        def schedule(self, event, priority=1, delay=0):
            super().schedule(event, priority, delay + 0.25)

    env, log = Late(), []
    users(env, simpy.Resource(env), log)
    env.run()
    return log


@on_both
def test_subclasses_of_resources(simpy):
    env, log = simpy.Environment(), []

    class Watched(simpy.Resource):
        def release(self, request):
            log.append("released")
            return super().release(request)

    class Growing(simpy.Resource):
        capacity = property(lambda _: env.now + 1)

    class Stack(simpy.Resource):
        PutQueue = type("Lifo", (list,), {"append": lambda self, item: self.insert(0, item)})

    class Noisy(simpy.Resource):
        def _do_put(self, event):
            log.append("tried")
            return super()._do_put(event)

    for kind in (Watched, Growing, Stack, Noisy):
        resource = kind(env)
        resource.users = deque()
        users(env, resource, log)
        env.run()
        users(env, resource, log)
        env.run()
    return log


@on_both
def test_the_realtime_environment(simpy):
    env, log = simpy.RealtimeEnvironment(factor=1e-4, strict=False), []
    users(env, simpy.Resource(env), log)
    env.run()
    return log


@on_both
def test_yielding_what_is_no_event(simpy):
    env = simpy.Environment()
    env.process(value for value in [3])
    with pytest.raises(RuntimeError) as raised:
        env.run()
    return str(raised.value), raised.value.__suppress_context__


@on_both
def test_an_event_that_is_scheduled_twice(simpy):
    env = simpy.Environment()
    env.schedule(env.timeout(1))
    with pytest.raises(TypeError) as raised:
        env.run()
    return str(raised.value), env.now


@on_both
def test_the_traceback_of_a_failed_process(simpy):
    def child():
        yield env.timeout(1)
        raise KeyError("lost")

    env = simpy.Environment()
    env.process(child())
    try:
        raise OSError("being handled")
    except OSError:
        with pytest.raises(KeyError) as raised:
            env.run()
    return traceback.format_exception(raised.value.__cause__), repr(raised.value.__context__)


@on_both
def test_running_and_stepping_inside_a_process(simpy):
    def outer():
        yield env.timeout(1)
        env.step()
        log.append(env.now)
        env.run(4)
        log.append(env.now)

    env, log = simpy.Environment(), []
    users(env, simpy.Resource(env), log)
    env.process(outer())
    env.run()
    return log


@on_both
def test_conditions_nested_deeply(simpy):
    env = simpy.Environment()
    condition = env.timeout(0, "first")
    for delay in range(100):
        condition &= env.timeout(delay, delay)
    return list(env.run(condition).values())


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="SimPy's counter cannot be copied")
@pytest.mark.filterwarnings("ignore:Pickle, copy, and deepcopy support")
@on_both
def test_a_deep_copy_goes_its_own_way(simpy):
    env = simpy.Environment()
    store = simpy.Store(env)
    for item in range(8):
        store.put(item)
    env.timeout(5)
    other_env, other_store = copy.deepcopy((env, store))
    taken = other_env.run(other_store.get())
    other_env.run()
    return taken, store.items, other_store.items, env.now, other_env.now


def test_a_model_may_move_to_another_thread():
    env, log = soonest.simpy.Environment(), []
    users(env, simpy.Resource(env), log)
    env.run(3)
    thread = threading.Thread(target=env.run)
    thread.start()
    thread.join()
    assert log == [(name, name) for name in range(8)]


@pytest.mark.parametrize("until", [None, 3])
def test_a_model_is_freed_whole(until):
    def twins():
        # Closing a generator keeps its cycle alive through one collection.
        gc.collect(), gc.collect()
        return sum(issubclass(type(thing), _native.Event) for thing in gc.get_objects())

    before = twins()
    env = soonest.simpy.Environment()
    users(env, simpy.Resource(env), [])
    env.event() | env.timeout(9)
    env.run(until)
    probe = weakref.ref(env)
    del env
    assert (twins(), probe()) == (before, None)


def test_a_long_chain_of_events_is_freed_without_overflowing_the_stack():
    env = soonest.simpy.Environment()
    event = env.event()
    probe = weakref.ref(event)
    for _ in range(200_000):
        event = env.timeout(0, event)
    env.run()
    del event
    assert probe() is None
