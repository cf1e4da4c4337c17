"""Generated models give the same log with the native code as without it."""

import gc
import os
from heapq import heapify

import pytest

import models
from copies import native_simpy, needs_native_code, plain_simpy
from customized_model import CustomizedModel
from random_model import DELAYS, Model

pytestmark = needs_native_code

SEEDS = range(int(os.environ.get("SOONEST_SEEDS", 30)))


@pytest.fixture(scope="module")
def both():
    return plain_simpy(), native_simpy()


@pytest.fixture(autouse=True)
def _collect_between_tests_only():
    """Closing an abandoned process runs its `finally`, at a moment that the collector chooses."""
    gc.disable()
    yield
    gc.enable()


def compare(both, kind, *arguments):
    for seed in SEEDS:
        expected, found = (list(kind(simpy, seed, *arguments).run()) for simpy in both)
        assert found == expected, f"seed {seed}"


@pytest.mark.parametrize("delays", DELAYS)
def test_each_kind_of_time(both, delays):
    compare(both, Model, delays)


@pytest.mark.parametrize(
    "start", [-3, -0.0, 2**30 - 9, -(2**30) - 9, 2**53 - 9, 2**63 - 9, 2**64 - 9]
)
@pytest.mark.parametrize("delays", ["integers", "mixed"])
def test_times_that_cross_a_limit(both, delays, start):
    compare(both, Model, delays, start)


@pytest.mark.parametrize("delays", ["integers", "floats", "mixed", "numpy"])
def test_subclasses_mixins_and_patches(both, delays):
    compare(both, CustomizedModel, delays)


def spy(model, owner, name):
    original = getattr(owner, name)

    def logged(*arguments):
        model.note(name, arguments)
        return original(*arguments)

    setattr(owner, name, logged)


def trace_every_event(model):
    step = model.env.step

    def traced():
        model.note(model.env._queue[:1])
        step()

    model.env.step = traced


def replace_step(model):
    spy(model, model.env, "step")


def replace_schedule(model):
    spy(model, model.env, "schedule")


def replace_resource_methods(model):
    spy(model, model.resource, "release")
    spy(model, model.resource, "_do_put")
    spy(model, model.stores[0], "_trigger_get")


def drop_an_event(model):
    model.env._queue = sorted(model.env._queue)[1:]
    heapify(model.env._queue)


def set_the_clock_back(model):
    model.env._now -= 2


def skip_an_id(model):
    next(model.env._eid)


def resize(model):
    model.resource._capacity = 3
    model.stores[0].items = [1]
    model.ranked[0].queue.maxlen = 1


@pytest.mark.parametrize("in_a_callback", [False, True])
@pytest.mark.parametrize(
    "meddle",
    [
        trace_every_event,
        replace_step,
        replace_schedule,
        replace_resource_methods,
        drop_an_event,
        set_the_clock_back,
        skip_an_id,
        resize,
    ],
)
def test_a_program_that_reaches_inside(both, meddle, in_a_callback):
    def later(model):
        model.env.timeout(1).callbacks.append(lambda _: meddle(model))

    compare(both, Model, "mixed", 0, later if in_a_callback else meddle)


@pytest.mark.parametrize("model", models.ALL)
def test_the_benchmarks_models(both, model):
    assert model(both[1], 12, 40) == model(both[0], 12, 40)


@pytest.mark.parametrize("model", [models.sleepers, models.circuit, models.fork_join])
def test_a_queue_that_is_large(both, model):
    assert model(both[1], 700, 5) == model(both[0], 700, 5)
