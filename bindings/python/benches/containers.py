"""Workloads for `Queue` and `Agenda`, and the same on `heapq`.

Each is a generator that fills its queue, and then yields after every pass through its input. It
yields a function that lists the pending `(time, job)`, which depend on every removal so far.
`heapq` gets the sequence number that makes ties first in, first out.
"""

from collections.abc import Callable, Iterable, Iterator
from heapq import heapify, heappop, heappush, heapreplace
from itertools import count
from typing import Any

from soonest import Agenda, Queue

Workload = Iterator[Callable[[], Iterable[tuple[float, int]]]]
# The delay of the job that is next, another job, and that job's new delay.
Move = tuple[float, int, float]


def _heap(times: list[float]) -> list[tuple[float, int, int]]:
    heap = [(time, job, job) for job, time in enumerate(times)]
    heapify(heap)
    return heap


def hold_on_queue(times: list[float], delays: list[float]) -> Workload:
    queue = Queue[int]()
    for job, time in enumerate(times):
        queue.add(time, job)
    while True:
        yield lambda: ((time, job) for time, _, job in queue)
        for delay in delays:
            time, _, job = queue.remove_first()
            queue.add(time + delay, job)


def hold_by_pop_and_push(times: list[float], delays: list[float]) -> Workload:
    heap = _heap(times)
    for start in count(len(times), len(delays)):
        yield lambda: ((time, job) for time, _, job in heap)
        for seq, delay in enumerate(delays, start):
            time, _, job = heappop(heap)
            heappush(heap, (time + delay, seq, job))


def hold_by_replace(times: list[float], delays: list[float]) -> Workload:
    heap = _heap(times)
    for start in count(len(times), len(delays)):
        yield lambda: ((time, job) for time, _, job in heap)
        for seq, delay in enumerate(delays, start):
            time, _, job = heap[0]
            heapreplace(heap, (time + delay, seq, job))


def reschedule_on_agenda(times: list[float], moves: list[Move]) -> Workload:
    agenda = Agenda[int]()
    handles = [agenda.add(time, job) for job, time in enumerate(times)]
    while True:
        yield lambda: ((time, job) for time, _, job in agenda)
        for delay, other, new_delay in moves:
            time, _, job = agenda.remove_first()
            handles[job] = agenda.add(time + delay, job)
            agenda.reschedule(handles[other], time + new_delay)


def reschedule_by_marking(times: list[float], moves: list[Move]) -> Workload:
    """An entry is a list, whose job is struck out when it moves."""
    entries: list[list[Any]] = [[time, job, job] for job, time in enumerate(times)]
    heap, seq = sorted(entries), len(times)
    while True:
        yield lambda: ((time, job) for time, _, job in entries)
        for delay, other, new_delay in moves:
            time, _, job = heappop(heap)
            while job is None:
                time, _, job = heappop(heap)
            entries[job] = entry = [time + delay, seq, job]
            heappush(heap, entry)
            entries[other][2] = None
            entries[other] = entry = [time + new_delay, seq + 1, other]
            heappush(heap, entry)
            seq += 2


def reschedule_by_numbering(times: list[float], moves: list[Move]) -> Workload:
    """An entry is a tuple, which is stale unless it has its job's latest number."""
    heap, latest, seq = _heap(times), list(range(len(times))), len(times)
    while True:
        yield lambda: ((time, job) for time, number, job in heap if number == latest[job])
        for delay, other, new_delay in moves:
            time, number, job = heap[0]
            while number != latest[job]:
                heappop(heap)
                time, number, job = heap[0]
            latest[job] = seq
            heapreplace(heap, (time + delay, seq, job))
            latest[other] = seq + 1
            heappush(heap, (time + new_delay, seq + 1, other))
            seq += 2
