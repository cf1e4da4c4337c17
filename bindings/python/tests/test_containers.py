"""What `Queue` and `Agenda` both do."""

import copy
import gc
import pickle
import platform
import sys
import threading
import weakref
from decimal import Decimal
from fractions import Fraction
from math import inf, nan
from random import Random

import numpy as np
import pytest

from copies import python
from soonest import LOWEST_PRIORITY, Agenda, Queue


@pytest.fixture(params=[Queue, Agenda])
def kind(request):
    return request.param


@pytest.fixture
def queue(kind):
    return kind()


def drain(queue):
    return [queue.remove_first() for _ in range(len(queue))]


class Job:
    pass


def test_events_come_by_time_then_priority_then_adding(queue):
    queue.add(2, "late")
    queue.add(1, "first tie")
    queue.add(1.0, "second tie")
    queue.add(1, "urgent", priority=0)
    assert (queue.peek(), queue.first_time()) == ((1, 0, "urgent"), 1)
    assert [job for _, _, job in drain(queue)] == ["urgent", "first tie", "second tie", "late"]


def test_an_empty_one_says_so(queue):
    assert (len(queue), bool(queue), list(queue)) == (0, False, [])
    assert (queue.first_time(), queue.remove_due(inf)) == (None, None)
    with pytest.raises(IndexError, match="no event"):
        queue.remove_first()
    with pytest.raises(IndexError, match="no event"):
        queue.peek()


@pytest.mark.parametrize(
    "times",
    [
        [-inf, -2.5, -1, -0.0, 0, 0.0, 3, 3.0, 2**53, 2**63, 1e300, inf],
        [-(2**63), -(2**63) + 1, -0.0, 4.0, 2**53 + 1, 2.0**60, 2**63 - 1],
        [0, 1.0, 2**63 - 1, 2**63, 2.0**63, 2**64 - 2, 2**64 - 1],
        [-inf, -(2**63) + 1, -0.0, 1_798_000_000_123_456_789, 2**63 - 2, inf],
        [-inf, 0, 1.0, 2**63 - 1, 2**64 - 3, inf],
    ],
)
def test_times_come_back_as_they_went_in(queue, times):
    for time in times:
        queue.add(time, None)
    assert repr([time for time, _, _ in drain(queue)]) == repr(times)


def test_numpy_numbers_are_times(queue):
    queue.add(np.float64(2.5), "a")
    queue.add(np.uint8(1), "b", np.int64(7))
    assert drain(queue) == [(1, 7, "b"), (2.5, LOWEST_PRIORITY, "a")]


@pytest.mark.parametrize(
    ("pending", "time", "error", "cause"),
    [
        (0, nan, ValueError, "NaN"),
        (0, 2**64, OverflowError, "18446744073709551616 does not fit"),
        (0, -(2**63) - 1, OverflowError, "does not fit"),
        (0, Fraction(1, 3), TypeError, "not Fraction"),
        (0, Decimal("0.1"), TypeError, "not Decimal"),
        (0, "3", TypeError, "not str"),
        (0.5, 2**53 + 1, ValueError, "9007199254740993 cannot be ordered exactly"),
        (2**53 + 1, 0.5, ValueError, "0.5 cannot be ordered exactly"),
        (2**63 + 1, -1, ValueError, "-1 cannot be ordered exactly"),
        (2**64 - 1, inf, ValueError, "inf cannot be ordered exactly"),
        (-1, 2**64 - 1, ValueError, "cannot be ordered exactly"),
    ],
)
def test_a_time_without_an_exact_place_is_refused(queue, pending, time, error, cause):
    queue.add(pending, "kept", 0)
    with pytest.raises(error, match=cause):
        queue.add(time, "refused")
    assert drain(queue) == [(pending, 0, "kept")]


@pytest.mark.parametrize(
    ("priority", "error"), [(-1, ValueError), (2**32, ValueError), (0.5, TypeError)]
)
def test_a_bad_priority_is_refused(queue, priority, error):
    with pytest.raises(error, match="priority"):
        queue.add(0, None, priority)
    assert not queue


@pytest.mark.parametrize(
    ("time", "not_yet", "due"),
    [(3, 2.5, 3.0), (2.5, 2, 3), (2**53 + 1, 2.0**53, inf), (-2.5, -3, -2), (0, -inf, -0.0)],
)
def test_what_is_due_is_decided_exactly(queue, time, not_yet, due):
    queue.add(time, "job", 0)
    assert queue.remove_due(not_yet) is None
    assert queue.remove_due(due) == (time, 0, "job")


def fits(times):
    times = [time for time in times if abs(time) != inf]
    integral = all(time == int(time) for time in times)
    signed = all(-(2**63) <= time < 2**63 for time in times)
    unsigned = all(0 <= time < 2**64 for time in times)
    return all(float(time) == time for time in times) or (integral and (signed or unsigned))


@pytest.mark.parametrize("seed", range(30))
def test_it_agrees_with_a_sorted_list_as_the_kinds_of_time_change(queue, seed):
    random, model = Random(seed), []
    times = [
        -1,
        0,
        -0.0,
        1,
        1.0,
        0.5,
        inf,
        -inf,
        2**53 + 1,
        2**60,
        2.0**60,
        2**63 + 1,
        -(2**60) - 1,
    ]
    for step in range(300):
        event = (random.choice(times), random.randrange(2), step)
        if model and random.random() < 0.5:
            assert repr(queue.remove_first()) == repr(model.pop(0))
        elif fits([time for time, _, _ in (*model, event)]):
            queue.extend([event])
            model = sorted([*model, event])
        else:
            with pytest.raises(ValueError, match="exactly"):
                queue.extend([event])
        assert repr(list(queue)) == repr(model)


@pytest.mark.parametrize(
    ("bad", "error"),
    [
        ((nan, 0, "x"), ValueError),
        ((2**53 + 1, 0, "x"), ValueError),
        ((1, -1, "x"), ValueError),
        (7, TypeError),
    ],
)
def test_extending_by_one_bad_event_adds_none(kind, bad, error):
    queue = kind([(3, 0, "kept")])
    with pytest.raises(error):
        queue.extend(iter([(1, 0, "good"), (0.5, 0, "good"), bad]))
    assert repr(list(queue)) == "[(3, 0, 'kept')]"


def test_it_can_be_extended_by_itself(kind):
    queue = kind([(1, 0, "a")])
    queue.extend(queue)
    assert list(queue) == [(1, 0, "a")] * 2


def test_two_are_equal_if_their_events_are(kind):
    queue = kind([(1, 0, "a"), (1, 0, "b")])
    assert queue == queue.copy() == kind([(1.0, 0, "a"), (1, 0, "b")])
    assert queue != kind([(1, 0, "b"), (1, 0, "a")])
    assert queue != kind([(1, 0, "a")])
    assert queue != list(queue)
    assert None not in queue
    with pytest.raises(TypeError, match="unhashable"):
        hash(queue)


class NamedQueue(Queue):
    __slots__ = ("__dict__", "name")

    def __init__(self, name, *, events):
        super().__init__(events)
        self.name, self.notes = name, [self]


class NamedAgenda(Agenda):
    __slots__ = ("__dict__", "name")

    def __init__(self, name, *, events):
        super().__init__(events)
        self.name, self.notes = name, [self]


@pytest.mark.parametrize("subclass", [NamedQueue, NamedAgenda])
def test_a_subclass_keeps_its_attributes_in_a_copy_or_a_pickle(subclass):
    queue = subclass("jobs", events=[(1, 0, "a")])
    for other in (queue.copy(), copy.copy(queue), pickle.loads(pickle.dumps(queue))):
        assert (type(other), other.name, other) == (subclass, "jobs", queue)
    assert other.notes[0] is other
    assert repr(queue) == f"{subclass.__name__}([(1, 0, 'a')])"


def test_memory_goes_back_as_the_events_go(kind):
    queue = kind((time, 0, None) for time in range(200_000))
    assert sys.getsizeof(queue) > 4_000_000
    for time in range(199_999):
        assert queue.remove_first()[0] == time
    assert sys.getsizeof(queue) < 400_000
    assert list(queue) == [(199_999, 0, None)]


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="it reads glibc's use of memory")
def test_the_system_gets_that_memory(kind):
    program = f"""
import resource, soonest
def resident():
    return int(open("/proc/self/statm").read().split()[1]) * resource.getpagesize()
queue, before = soonest.{kind.__name__}(), resident()
for number in range(1_000_000):
    queue.add(number * 0.618 % 1, None)
full = resident()
while len(queue) > 1:
    queue.remove_first()
print((resident() - before) / (full - before))
"""
    assert float(python("-c", program).stdout) < 0.3


def test_a_large_one_keeps_its_order_across_a_change_of_scale(kind):
    random = Random(1)
    events = [(random.randrange(500), random.randrange(3), job) for job in range(20_000)]
    events.append((0.5, 0, -1))
    assert drain(kind(events)) == sorted(events)


def test_iteration_is_in_order_and_over_a_snapshot(kind):
    queue = kind([(2, 0, "b"), (1, 0, "a")])
    events = iter(queue)
    queue.clear()
    assert list(events) == [(1, 0, "a"), (2, 0, "b")]
    assert not queue


def test_repr_can_be_evaluated_and_survives_a_cycle(kind):
    queue = kind([(2.5, 0, "b"), (1, 7, "a")])
    assert repr(queue) == f"{kind.__name__}([(1, 7, 'a'), (2.5, 0, 'b')])"
    assert list(eval(repr(queue))) == list(queue)
    queue.add(3, queue, 0)
    assert repr(queue).endswith(f"(3, 0, {kind.__name__}(...))])")


@pytest.mark.parametrize("duplicate", [copy.copy, lambda queue: queue.copy()])
def test_a_copy_shares_only_the_payloads(kind, duplicate):
    queue = kind([(1, 0, Job()), (1.0, 0, Job())])
    assert drain(duplicate(queue)) == list(queue)
    assert len(queue) == 2


@pytest.mark.parametrize("protocol", [None, *range(pickle.HIGHEST_PROTOCOL + 1)])
def test_a_deep_copy_or_a_pickle_keeps_order_times_and_cycles(kind, protocol):
    queue = kind([(2**60 + 1, 0, ["b"]), (-0.0, 3, "a"), (0, 3, "tie")])
    queue.add(2**61, queue)
    loaded = (
        copy.deepcopy(queue) if protocol is None else pickle.loads(pickle.dumps(queue, protocol))
    )
    assert repr(loaded) == repr(queue)
    *_, (_, _, inner), (_, _, last) = loaded
    assert last is loaded
    assert inner is not list(queue)[2][2]


def test_a_cycle_through_it_is_collected(kind):
    queue, job = kind(), Job()
    queue.add(0, (queue, job))
    probes = weakref.ref(queue), weakref.ref(job)
    del queue, job
    gc.collect()
    assert [probe() for probe in probes] == [None, None]
    assert not any(isinstance(thing, Job) for thing in gc.get_objects())


def test_no_operation_leaks_a_reference(queue):
    job = object()
    before = sys.getrefcount(job)
    for time in (1, 0.5, 2):
        queue.add(time, job)
    with pytest.raises(ValueError, match="exactly"):
        queue.add(2**53 + 1, job)
    queue.peek(), queue.copy(), list(queue), repr(queue), queue.remove_first(), queue.remove_due(1)
    queue.clear()
    assert sys.getrefcount(job) == before


def test_a_long_chain_of_them_is_freed_without_overflowing_the_stack(kind):
    job = Job()
    probe = weakref.ref(job)
    for _ in range(100_000):
        job = kind([(0, 0, job)])
    del job
    assert probe() is None


def test_its_size_counts_its_events(kind):
    assert sys.getsizeof(kind((time, 0, None) for time in range(10_000))) > 160_000


class Echo:
    """Adds an event when it is finalized."""

    def __init__(self, queue):
        self.queue = queue

    def __del__(self):
        self.queue.add(0.5, "echo")


def test_a_payloads_finalizer_may_add_while_it_is_cleared(queue):
    for time in range(100):
        queue.add(time, Echo(queue))
    queue.clear()
    assert [job for _, _, job in queue] == ["echo"] * 100


def test_the_collector_may_call_it_amid_any_operation(queue):
    threshold, removed = gc.get_threshold(), []
    gc.set_threshold(1)
    try:
        for time in range(200):
            garbage = Echo(queue)
            garbage.cycle = garbage
            del garbage
            queue.add(time, "job")
            queue.peek(), list(queue), queue.copy()
            removed.append(queue.remove_first())
    finally:
        gc.set_threshold(*threshold)
    gc.collect()
    assert sorted(job for _, _, job in [*removed, *queue]) == ["echo"] * 200 + ["job"] * 200


def test_threads_lose_nothing(queue):
    removed = []

    class Slow:
        """A time whose conversion runs Python code, and so lets other threads in."""

        def __index__(self):
            return sum(range(20))

    def work(start):
        for job in range(start, start + 3000):
            queue.add(Slow(), job)
            removed.append(queue.remove_first()[2])

    threads = [threading.Thread(target=work, args=(3000 * index,)) for index in range(4)]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert sorted(removed) == list(range(12_000))
