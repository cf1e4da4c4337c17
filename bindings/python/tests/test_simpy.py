"""SimPy with the native code does what it does without, where generated models do not reach."""

import copy
import gc
import inspect
import sys
import threading
import traceback
import weakref
from collections import deque
from unittest import mock

import pytest

import models
from copies import native_simpy, needs_native_code, on_both, plain_simpy

pytestmark = needs_native_code


def users(env, resource, log, count=8):
    def user(name):
        with resource.request() as request:
            yield request
            log.append((name, env.now))
            yield env.timeout(1)

    for name in range(count):
        env.process(user(name))


def bytecode_of_simpy_in(action):
    """How often each function of SimPy's ran as bytecode."""
    calls = {}

    def count(frame, kind, _):
        if kind == "call" and frame.f_globals["__name__"].startswith("simpy."):
            calls[frame.f_code.co_name] = calls.get(frame.f_code.co_name, 0) + 1

    sys.setprofile(count)
    try:
        action()
    finally:
        sys.setprofile(None)
    return calls


@pytest.mark.parametrize(
    "model", [models.sleepers, models.bank, models.pipeline, models.triage, models.traced_bank]
)
def test_an_ordinary_model_runs_next_to_no_bytecode_of_simpys(model):
    def busy(simpy):
        calls = bytecode_of_simpy_in(lambda: model(simpy, 3, 200))
        # From 3.12 on, a model's own use of a property is left to the interpreter.
        return {name for name, count in calls.items() if count > 50} - {"now"}

    assert {"step", "schedule", "_resume", "__init__"} <= busy(plain_simpy())
    assert busy(native_simpy()) == set()


@on_both
def test_classes_and_functions_are_simpys_own(simpy):
    env = simpy.Environment()
    function, resource = simpy.Event.succeed, simpy.Resource(env)
    return (
        type(env.timeout(1)) is simpy.Timeout,
        list(vars(env.timeout(1))),
        list(vars(resource.request())),
        list(vars(resource)),
        inspect.isfunction(function),
        str(inspect.signature(function)),
        (function.__doc__, function.__qualname__, inspect.getsource(function)),
        copy.deepcopy(function) is function,
        mock.create_autospec(simpy.Event)(env).succeed(1) is not None,
    )


@on_both
def test_a_method_that_is_wrapped_on_each_request(simpy):
    env, calls = simpy.Environment(), []
    resource = simpy.Resource(env)
    holder = resource.request()
    for _ in range(8):
        request = resource.request()
        request.succeed = lambda succeed=request.succeed: calls.append(succeed())
        resource.release(holder)
        env.run()
        holder = request
    assert len(calls) == 8


@on_both
def test_attributes_that_are_patched_and_restored(simpy):
    env = simpy.Environment(2)
    event = env.event()
    with (
        mock.patch.object(env, "_now", 7),
        mock.patch.object(env, "_active_proc", "someone"),
        mock.patch.object(event, "callbacks", None),
    ):
        seen = env.now, env.active_process, event.processed, env.timeout(1) and env.peek()
    return seen, env.now, env.active_process, event.callbacks


@on_both
def test_a_function_whose_code_or_defaults_are_replaced(simpy):
    env, log = simpy.Environment(), []
    users(env, simpy.Resource(env), log)
    env.run(2)
    simpy.Timeout.__init__.__defaults__ = ("by default",)
    simpy.Environment.schedule.__defaults__ = (1, 0.25)
    log.append(env.run(env.timeout(1)))
    simpy.Event.succeed.__code__ = (lambda self, value: 1 / 0).__code__
    with pytest.raises(ZeroDivisionError):
        env.run()
    return log


@on_both
def test_a_constructor_that_is_patched(simpy):
    env, log = simpy.Environment(), []
    env.run(env.timeout(1))
    simpy.Timeout.__del__ = lambda self: log.append(self._delay)
    env.timeout(2)
    env.run()
    simpy.Event.__init__ = lambda *_: 3
    with pytest.raises(TypeError) as bad:
        env.event()
    simpy.Timeout.__new__ = lambda cls, env, delay: f"instead of {delay}"
    return log, str(bad.value), env.timeout(delay=3)


@on_both
def test_patches_that_call_each_other_for_ever(simpy):
    simpy.Resource._do_put = simpy.Resource._trigger_put
    with pytest.raises(RecursionError):
        simpy.Resource(simpy.Environment()).request()


@on_both
def test_a_time_whose_comparison_changes_the_queue(simpy):
    class Meddling(float):
        def __add__(self, other):
            return Meddling(float(self) + other)

        def __lt__(self, other):
            env._queue.clear()
            return True

    env = simpy.Environment(Meddling(0))
    env.timeout(2)
    with pytest.raises(RuntimeError) as raised:
        env.timeout(1)
    return str(raised.value)


@on_both
def test_a_coroutine_or_any_other_object_as_a_generator(simpy):
    class Wait:
        def __await__(self):
            return (yield env.timeout(2, "woken"))

    async def life():
        return await Wait(), env.now

    env = simpy.Environment()
    return env.run(env.process(life()))


@on_both
def test_a_run_whose_event_never_comes(simpy):
    env = simpy.Environment()
    with pytest.raises(RuntimeError, match="No scheduled events left") as raised:
        env.run(env.event())
    return repr(raised.value.__context__), raised.value.__suppress_context__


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
    for delay in range(400):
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


def test_conditions_nested_beyond_the_stack_need_only_pythons_limit_raised():
    env, limit = native_simpy().Environment(), sys.getrecursionlimit()
    depth = 50_000 if sys.version_info >= (3, 11) else 2_000
    condition = env.event()
    for _ in range(depth):
        condition = env.all_of([condition])
    sys.setrecursionlimit(depth + 500)
    try:
        assert env.run(env.timeout(1, "first") | condition).todict().popitem()[1] == "first"
    finally:
        sys.setrecursionlimit(limit)


def test_a_model_may_move_to_another_thread():
    simpy = native_simpy()
    env, log = simpy.Environment(), []
    users(env, simpy.Resource(env), log)
    env.run(3)
    thread = threading.Thread(target=env.run)
    thread.start()
    thread.join()
    assert log == [(name, name) for name in range(8)]


@pytest.mark.parametrize("until", [None, 3])
def test_a_model_is_freed_whole(until):
    simpy = native_simpy()
    env = type("Own", (simpy.Environment,), {"timeout": lambda *given: own(*given)})()
    own = type("Own", (simpy.Timeout,), {})
    users(env, simpy.Resource(env), [])
    env.event() | env.timeout(9)
    env.run(until)
    probes = [weakref.ref(each) for each in (env, type(env), own)]
    env = own = None
    # Closing a generator keeps its cycle alive through one collection.
    gc.collect(), gc.collect()
    assert [probe() for probe in probes] == [None] * 3
    assert not any(simpy.Event in type(thing).__mro__ for thing in gc.get_objects())


@pytest.mark.parametrize("model", models.ALL)
def test_no_model_leaks(model):
    def blocks_after(runs):
        for _ in range(runs):
            model(simpy, 12, 20)
        gc.collect(), gc.collect()
        return sys.getallocatedblocks()

    simpy = native_simpy()
    before = blocks_after(5)
    assert blocks_after(40) - before < 100


def test_errors_leak_nothing():
    class Trouble(Exception):
        pass

    def fail():
        yield env.timeout(1)
        raise Trouble

    env = native_simpy().Environment()
    for generator in (fail(), (each for each in [Trouble()])):
        env.process(generator)
        with pytest.raises((Trouble, RuntimeError)):
            env.run()
    env = generator = None
    gc.collect(), gc.collect()
    assert not any(type(thing) is Trouble for thing in gc.get_objects())


def test_a_long_chain_of_events_is_freed_without_overflowing_the_stack():
    env = native_simpy().Environment()
    event = env.event()
    probe = weakref.ref(event)
    for _ in range(200_000):
        event = env.timeout(0, event)
    del event
    env.run()
    assert probe() is None
