"""Runs the SimPy models that it is asked for, and says how long each took.

It knows nothing of soonest, so it can be started with `python` or `python -m soonest.simpy`. Each
line of input is a JSON list of a model's name and its arguments, and gets one line in answer.
"""

import gc
import hashlib
import json
import sys
from functools import partial
from time import perf_counter

import simpy

import libraries
import models


def measure(name: str, *arguments: object) -> tuple[float, str]:
    """The seconds that a model takes, and a digest of its result."""
    model = getattr(libraries, name, None) or partial(getattr(models, name), simpy)
    gc.collect()
    start = perf_counter()
    result = model(*arguments)
    return perf_counter() - start, hashlib.sha256(repr(result).encode()).hexdigest()


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(measure(*json.loads(line))), flush=True)
