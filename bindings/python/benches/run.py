"""Measures the package beside `heapq` and SimPy, and rewrites results/python.md."""

import argparse
import gc
import platform
from collections.abc import Callable, Iterator
from functools import partial
from math import fsum
from pathlib import Path
from random import Random
from statistics import geometric_mean, median
from time import perf_counter
from typing import Any

import simpy

import containers
import models
import soonest.simpy
from containers import Workload

HERE = Path(__file__).resolve().parent
ROUNDS = 5
OPERATIONS = 150_000

Model = Callable[[Any, int, float], object]

# Each model with its size and duration. Most runs on SimPy take about a tenth of a second.
MODELS: list[tuple[Model, int, float]] = [
    (models.sleepers, 10, 15_000),
    (models.sleepers, 1_000, 120),
    (models.sleepers, 100_000, 2),
    (models.bank, 3, 8_000),
    (models.bank, 300, 70),
    (models.pipeline, 5, 4_000),
    (models.pipeline, 2_000, 15),
    (models.call_centre, 3, 4_000),
    (models.call_centre, 300, 35),
    (models.workshop, 10, 5_000),
    (models.workshop, 300, 130),
    (models.fuel_depot, 10, 4_000),
    (models.fuel_depot, 1_000, 35),
    (models.triage, 3, 7_000),
    (models.triage, 100, 170),
    (models.tool_crib, 9, 3_000),
    (models.tool_crib, 30, 800),
    (models.fork_join, 2, 6_000),
    (models.fork_join, 1_000, 12),
    (models.circuit, 10, 10_000),
    (models.circuit, 10_000, 10),
    (models.network, 4, 4_000),
    (models.network, 500, 30),
    (models.controller, 10, 8_000),
    (models.controller, 200, 500),
]


def race(runs: list[Callable[[], Any]], answer: Callable[[list[Any]], object]) -> list[float]:
    """The median seconds of each run. They take turns, and their results must give one answer."""
    seconds: list[list[float]] = [[] for _ in runs]
    results: list[list[Any]] = [[] for _ in runs]
    for _ in range(ROUNDS):
        for index, run in enumerate(runs):
            gc.collect()
            start = perf_counter()
            results[index].append(run())
            seconds[index].append(perf_counter() - start)
    first, *others = map(answer, results)
    if any(other != first for other in others):
        raise SystemExit(f"different answers from {runs}")
    return [median(samples) for samples in seconds]


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def checksum(listers: list[Any]) -> float:
    """A sum over the pending events that does not depend on the order in which they are listed."""
    return fsum(time * (job + 1) for time, job in listers[-1]())


def container_row(size: int, *workloads: Workload) -> str:
    for workload in workloads:
        next(workload)
    seconds = race([workload.__next__ for workload in workloads], checksum)
    own, *others = (1e9 * each / OPERATIONS for each in seconds)
    return row(f"{size:,}", f"{own:.0f}", *(f"{peer:.0f} | {peer / own:.1f}" for peer in others))


def draw(random: Random, count: int) -> list[float]:
    return [random.expovariate(1) for _ in range(count)]


def hold() -> Iterator[str]:
    for size in (30, 1_000, 100_000, 1_000_000):
        random = Random(size)
        inputs = draw(random, size), draw(random, OPERATIONS)
        yield container_row(
            size,
            containers.hold_on_queue(*inputs),
            containers.hold_by_pop_and_push(*inputs),
            containers.hold_by_replace(*inputs),
        )


def reschedule() -> Iterator[str]:
    for size in (30, 1_000, 100_000):
        random = Random(size)
        times, delay = draw(random, size), partial(random.expovariate, 1)
        moves = [(delay(), random.randrange(size), delay()) for _ in range(OPERATIONS)]
        yield container_row(
            size,
            containers.reschedule_on_agenda(times, moves),
            containers.reschedule_by_marking(times, moves),
            containers.reschedule_by_numbering(times, moves),
        )


def model_rows(cases: list[tuple[Model, int, float]], ratios: list[float]) -> Iterator[str]:
    for model, size, duration in cases:
        theirs, ours = race(
            [partial(model, on, size, duration) for on in (simpy, soonest.simpy)], list
        )
        ratios.append(theirs / ours)
        times = f"{1e3 * theirs:.0f}", f"{1e3 * ours:.0f}"
        yield row(f"`{model.__name__}`", f"{size:,}", *times, f"{ratios[-1]:.2f}")


def simulations() -> Iterator[str]:
    ratios: list[float] = []
    yield from model_rows(MODELS, ratios)
    yield row("**geometric mean**", "", "", "", f"**{geometric_mean(ratios):.2f}**")


def handed_back() -> Iterator[str]:
    yield from model_rows([(models.inspected_bank, 3, 5_000)], [])


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    fields = {name.strip(): value.strip() for name, _, value in (it.partition(":") for it in lines)}
    if not {"model name", "cpu family", "model"} <= fields.keys():
        return platform.processor()
    return f"{fields['model name']} (family {fields['cpu family']}, model {fields['model']})"


def main() -> None:
    tables = {table.__name__: table for table in (hold, reschedule, simulations, handed_back)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=tables, help="print one table, and write nothing")
    only = parser.parse_args().only

    measured = {}
    for name in [only] if only else tables:
        measured[name] = "\n".join(tables[name]())
        print(f"{name}\n{measured[name]}", flush=True)
    if not only:
        page = (HERE / "page.md").read_text(encoding="utf-8")
        machine = (
            f"{processor()}, {platform.system()}, CPython {platform.python_version()},"
            f" SimPy {simpy.__version__}, soonest {soonest.__version__}"
        )
        text = page.format(machine=machine, rounds=ROUNDS, operations=OPERATIONS, **measured)
        (HERE.parents[2] / "results" / "python.md").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
