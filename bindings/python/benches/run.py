"""Measures the package beside `heapq` and SimPy, and rewrites results/python.md."""

import argparse
import gc
import json
import os
import platform
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from importlib.metadata import version
from math import fsum
from pathlib import Path
from random import Random
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import containers
import soonest
from containers import Workload

HERE = Path(__file__).resolve().parent
ROUNDS = 5
OPERATIONS = 150_000

# A function of `libraries` or `models`, and its arguments.
Case = tuple[object, ...]

LIBRARIES = {
    "ns.py": "on_ns_py",
    "desmod": "on_desmod",
    "vidigi": "on_vidigi",
    "OpenCLSim": "on_openclsim",
    "prodsys": "on_prodsys",
}

UNUSUAL: dict[str, Case] = {
    "One `run` for each event": ("agent", 5, 4_000),
    "10,000 environments of one process": ("replications", 10_000, 1),
    "Delays that are `numpy.float32`": ("numpy_sleepers", 100, 5_000, "float32"),
    "Delays that are `numpy.int32`": ("numpy_sleepers", 100, 5_000, "int32"),
    "Delays that are `numpy.uint64`": ("numpy_sleepers", 100, 5_000, "uint64"),
    "Its own `schedule` and `step`": ("traced_bank", 3, 5_000),
    "OpenCLSim's `CriticalPathEnvironment`": ("on_openclsim_with_its_own_step",),
}

# Each model with its size and duration. Most runs on SimPy take about a tenth of a second.
MODELS: list[Case] = [
    ("sleepers", 10, 15_000),
    ("sleepers", 1_000, 120),
    ("sleepers", 100_000, 2),
    ("bank", 3, 8_000),
    ("bank", 300, 70),
    ("pipeline", 5, 4_000),
    ("pipeline", 2_000, 15),
    ("call_centre", 3, 4_000),
    ("call_centre", 300, 35),
    ("workshop", 10, 5_000),
    ("workshop", 300, 130),
    ("fuel_depot", 10, 4_000),
    ("fuel_depot", 1_000, 35),
    ("triage", 3, 7_000),
    ("triage", 100, 170),
    ("tool_crib", 9, 3_000),
    ("tool_crib", 30, 800),
    ("fork_join", 2, 6_000),
    ("fork_join", 1_000, 12),
    ("circuit", 10, 10_000),
    ("circuit", 10_000, 10),
    ("network", 4, 4_000),
    ("network", 500, 30),
    ("controller", 10, 8_000),
    ("controller", 200, 500),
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


def race_simpy(case: Case) -> tuple[float, float]:
    """The median seconds of a model under `python`, and under `python -m soonest.simpy`."""
    with ExitStack() as stack:
        workers = [stack.enter_context(start(*before)) for before in ([], ["-m", "soonest.simpy"])]
        # The first round imports what the model needs, and is not counted.
        rounds = [[ask(worker, case) for worker in workers] for _ in range(1 + ROUNDS)]
    if any(theirs[1] != ours[1] for theirs, ours in rounds):
        raise SystemExit(f"different answers from {case}")
    theirs, ours = (median(each[side][0] for each in rounds[1:]) for side in (0, 1))
    return theirs, ours


def start(*arguments: str) -> subprocess.Popen[str]:
    command, pipe = [sys.executable, *arguments, str(HERE / "worker.py")], subprocess.PIPE
    environment = {**os.environ, "PYTHONHASHSEED": "0"}
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment)


def ask(worker: subprocess.Popen[str], case: Case) -> tuple[float, str]:
    assert worker.stdin is not None
    assert worker.stdout is not None
    print(json.dumps(case), file=worker.stdin, flush=True)
    seconds, digest = json.loads(worker.stdout.readline() or sys.exit(f"{case} failed"))
    return seconds, digest


def share_of_simpy(model: str) -> float:
    """Of a profiler's samples inside a model on plain SimPy, those that are in SimPy's own code."""
    with TemporaryDirectory() as folder:
        report = Path(folder) / "stacks"
        profiler = Path(sysconfig.get_path("scripts")) / "py-spy"
        options = ["--format=raw", "--rate=250", "--full-filenames", f"--output={report}"]
        command = [str(profiler), "record", *options, "--", sys.executable, str(HERE / "worker.py")]
        subprocess.run(command, input=f'["{model}"]\n' * 20, text=True, capture_output=True)
        samples = [line.rpartition(" ") for line in report.read_text().splitlines()]
    inside = [
        (stack.rpartition(";")[2], int(count))
        for stack, _, count in samples
        if f";{model} (" in stack and "importlib" not in stack
    ]
    own = sum(count for innermost, count in inside if f"{os.sep}simpy{os.sep}" in innermost)
    return own / sum(count for _, count in inside)


def timings(case: Case, ratios: list[float]) -> str:
    theirs, ours = race_simpy(case)
    ratios.append(theirs / ours)
    return f"{1e3 * theirs:.0f} | {1e3 * ours:.0f} | {ratios[-1]:.2f}"


def mean_row(ratios: list[float]) -> str:
    return row("**geometric mean**", "", "", "", f"**{geometric_mean(ratios):.2f}**")


def libraries() -> Iterator[str]:
    ratios: list[float] = []
    for library, model in LIBRARIES.items():
        share = f"{share_of_simpy(model):.0%}"
        yield row(f"{library} {version(library)}", share, timings((model,), ratios))
    yield mean_row(ratios)


def simulations() -> Iterator[str]:
    ratios: list[float] = []
    for case in MODELS:
        yield row(f"`{case[0]}`", f"{case[1]:,}", timings(case, ratios))
    yield mean_row(ratios)


def unusual() -> Iterator[str]:
    for description, case in UNUSUAL.items():
        yield row(description, timings(case, []))


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    fields = {name.strip(): value.strip() for name, _, value in (it.partition(":") for it in lines)}
    if not {"model name", "cpu family", "model"} <= fields.keys():
        return platform.processor()
    return f"{fields['model name']} (family {fields['cpu family']}, model {fields['model']})"


def main() -> None:
    tables = {
        table.__name__: table for table in (libraries, simulations, unusual, hold, reschedule)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=tables, help="print one table, and write nothing")
    only = parser.parse_args().only

    measured = {}
    for name in [only] if only else tables:
        measured[name] = "\n".join(tables[name]())
        print(f"{name}\n{measured[name]}", flush=True)
    if not only:
        page = (HERE / "page.md").read_text(encoding="utf-8")
        python = platform.python_version()
        if "--enable-optimizations" in (sysconfig.get_config_var("CONFIG_ARGS") or ""):
            python += " (an optimized build)"
        machine = (
            f"{processor()}, {platform.system()}, CPython {python}, SimPy {version('simpy')},"
            f" NumPy {version('numpy')}, soonest {soonest.__version__}"
        )
        text = page.format(machine=machine, rounds=ROUNDS, operations=OPERATIONS, **measured)
        (HERE.parents[2] / "results" / "python.md").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
