"""A clinic whose patients leave if they wait too long: an ordinary SimPy program.

Run it with `python`, and then with `python -m soonest.simpy`.
"""

from collections.abc import Generator
from random import Random
from statistics import fmean
from time import perf_counter
from typing import Any

import simpy

DOCTORS = 3
MINUTES = 200_000


def simulate() -> str:
    env, random = simpy.Environment(), Random(1)
    doctors = simpy.Resource(env, DOCTORS)
    waits: list[float] = []
    gave_up: list[float] = []

    def patient() -> Generator[Any, Any, None]:
        arrival = env.now
        with doctors.request() as turn:
            outcome = yield turn | env.timeout(random.uniform(10, 40))
            if turn in outcome:
                waits.append(env.now - arrival)
                yield env.timeout(random.expovariate(1 / 14))
            else:
                gave_up.append(env.now)

    def door() -> Generator[Any, Any, None]:
        while True:
            yield env.timeout(random.expovariate(1 / 5))
            env.process(patient())

    env.process(door())
    env.run(until=MINUTES)
    return f"{len(waits)} seen after {fmean(waits):.6f} minutes, {len(gave_up)} left"


if __name__ == "__main__":
    start = perf_counter()
    print(simulate())
    print(f"It took {perf_counter() - start:.2f} seconds.")
