"""SimPy models of different kinds.

Each takes the module to run on, a size and a duration. It returns figures that depend on every
event and on their order, so that two runs agree only if they did the same.
"""

from collections.abc import Generator
from random import Random
from types import SimpleNamespace
from typing import Any

import numpy as np

Process = Generator[Any, Any, Any]


def sleepers(simpy: Any, size: int, duration: float) -> object:
    """Processes that only sleep."""
    env, random = simpy.Environment(), Random(1)
    wakings = [0] * size

    def sleeper(index: int) -> Process:
        while True:
            yield env.timeout(random.expovariate(1))
            wakings[index] += 1

    for index in range(size):
        env.process(sleeper(index))
    env.run(duration)
    return wakings


def bank(simpy: Any, size: int, duration: float) -> object:
    """An M/M/c queue on a `Resource`, at a load of 0.9."""
    env, random = simpy.Environment(), Random(2)
    tellers = simpy.Resource(env, size)
    waits = []

    def customer() -> Process:
        arrival = env.now
        with tellers.request() as turn:
            yield turn
            waits.append(env.now - arrival)
            yield env.timeout(random.expovariate(1))

    def door() -> Process:
        while True:
            yield env.timeout(random.expovariate(0.9 * size))
            env.process(customer())

    env.process(door())
    env.run(duration)
    return waits, random.random()


def pipeline(simpy: Any, size: int, duration: float) -> object:
    """Stages joined by bounded `Store`s."""
    env, random = simpy.Environment(), Random(3)
    belts = [simpy.Store(env, 4) for _ in range(size)]
    moved = [0.0] * size
    for index, belt in enumerate(belts):
        belt.items.extend((index, -index))

    def stage(index: int) -> Process:
        source, sink = belts[index - 1], belts[index]
        while True:
            part = yield source.get()
            yield env.timeout(random.uniform(0.5, 1.5))
            yield sink.put(part)
            moved[index] += part * env.now

    for index in range(size):
        env.process(stage(index))
    env.run(duration)
    return moved


def call_centre(simpy: Any, size: int, duration: float) -> object:
    """Callers who hang up after a while: `request | timeout`."""
    env, random = simpy.Environment(), Random(4)
    agents = simpy.Resource(env, size)
    served, lost = [], []

    def caller() -> Process:
        with agents.request() as answer:
            outcome = yield answer | env.timeout(random.uniform(0.2, 1))
            if answer in outcome:
                yield env.timeout(random.expovariate(1))
                served.append(env.now)
            else:
                lost.append(env.now)

    def line() -> Process:
        while True:
            yield env.timeout(random.expovariate(1.1 * size))
            env.process(caller())

    env.process(line())
    env.run(duration)
    return served, lost


def workshop(simpy: Any, size: int, duration: float) -> object:
    """Machines that faults interrupt, and mechanics on a `PreemptiveResource`."""
    env, random = simpy.Environment(), Random(5)
    crew = size // 10 + 1
    mechanics = simpy.PreemptiveResource(env, crew)
    made, chores = [0] * size, []

    def machine(index: int) -> Process:
        while True:
            fault = env.process(wear(env.active_process))
            try:
                while True:
                    yield env.timeout(random.uniform(0.5, 1.5))
                    made[index] += 1
            except simpy.Interrupt:
                with mechanics.request(priority=0) as mechanic:
                    yield mechanic
                    yield env.timeout(0.4)
                yield fault

    def wear(victim: Any) -> Process:
        yield env.timeout(random.expovariate(0.2))
        victim.interrupt()

    def chore() -> Process:
        while True:
            with mechanics.request(priority=1) as mechanic:
                try:
                    yield mechanic
                    yield env.timeout(1)
                except simpy.Interrupt as interrupt:
                    chores.append(interrupt.cause.usage_since)

    for index in range(size):
        env.process(machine(index))
    for _ in range(crew):
        env.process(chore())
    env.run(duration)
    return made, chores


def fuel_depot(simpy: Any, size: int, duration: float) -> object:
    """Lorries that draw from a `Container`, and tankers that fill it."""
    env, random = simpy.Environment(), Random(6)
    tank = simpy.Container(env, 100 * size, init=50 * size)
    levels = []

    def lorry() -> Process:
        while True:
            yield env.timeout(random.expovariate(1))
            yield tank.get(random.uniform(5, 15))
            levels.append(tank.level)

    def tanker() -> Process:
        while True:
            yield env.timeout(random.expovariate(1))
            yield tank.put(100)

    for _ in range(size):
        env.process(lorry())
    for _ in range(size // 10):
        env.process(tanker())
    env.run(duration)
    return levels


def triage(simpy: Any, size: int, duration: float) -> object:
    """Patients of three grades on a `PriorityResource`."""
    env, random = simpy.Environment(), Random(7)
    doctors = simpy.PriorityResource(env, size)
    seen = []

    def patient(grade: int) -> Process:
        with doctors.request(priority=grade) as doctor:
            yield doctor
            seen.append((grade, env.now))
            yield env.timeout(random.expovariate(1))

    def door() -> Process:
        while True:
            yield env.timeout(random.expovariate(0.9 * size))
            env.process(patient(int(3 * random.random())))

    env.process(door())
    env.run(duration)
    return seen


def tool_crib(simpy: Any, size: int, duration: float) -> object:
    """Workers who borrow a certain kind of tool from a `FilterStore`."""
    env, random = simpy.Environment(), Random(8)
    crib = simpy.FilterStore(env)
    crib.items.extend(range(size * 2 // 3))
    loans = []

    def worker(kind: int) -> Process:
        while True:
            tool = yield crib.get(lambda tool: tool % 3 == kind)
            loans.append(tool)
            yield env.timeout(random.expovariate(1))
            yield crib.put(tool)
            yield env.timeout(random.expovariate(1))

    for index in range(size):
        env.process(worker(index % 3))
    env.run(duration)
    return loans


def fork_join(simpy: Any, size: int, duration: float) -> object:
    """Jobs that start eight tasks and wait for `all_of` them."""
    env, random = simpy.Environment(), Random(9)
    spans = []

    def task() -> Process:
        yield env.timeout(random.expovariate(1))
        return env.now

    def job() -> Process:
        while True:
            ends = yield env.all_of([env.process(task()) for _ in range(8)])
            spans.append(env.now - min(ends.values()))

    for _ in range(size):
        env.process(job())
    env.run(duration)
    return spans


def circuit(simpy: Any, size: int, duration: float) -> object:
    """Registers that wait for a shared clock edge, on integer time, where all events tie."""
    env = simpy.Environment()
    edge = env.event()
    bits = [1] * size

    def clock() -> Process:
        nonlocal edge
        while True:
            yield env.timeout(1)
            rising, edge = edge, env.event()
            rising.succeed(env.now)

    def register(index: int) -> Process:
        while True:
            tick = yield edge
            value = (bits[index - 1] * 31 + tick) % 1009
            yield env.timeout(0)
            bits[index] = value

    env.process(clock())
    for index in range(size):
        env.process(register(index))
    env.run(int(duration))
    return bits


def network(simpy: Any, size: int, duration: float) -> object:
    """Routers with a `PriorityStore` each, and a `Store` of its own for each reply."""
    env, random = simpy.Environment(), Random(10)
    inboxes = [simpy.PriorityStore(env) for _ in range(size)]
    trips = []

    def router(inbox: Any) -> Process:
        while True:
            _, reply = yield inbox.get()
            yield env.timeout(random.expovariate(2))
            if random.random() < 0.25:
                reply.put(env.now)
            else:
                random.choice(inboxes).put(simpy.PriorityItem(random.random(), reply))

    def client(inbox: Any) -> Process:
        while True:
            sent, reply = env.now, simpy.Store(env)
            inbox.put(simpy.PriorityItem(0, reply))
            trips.append((yield reply.get()) - sent)

    for inbox in inboxes:
        env.process(router(inbox))
        env.process(client(inbox))
    env.run(duration)
    return trips


def controller(simpy: Any, size: int, duration: float) -> object:
    """A program that calls `run` for one unit of time, acts on the model, and calls it again."""
    env, random = simpy.Environment(), Random(11)
    stock, history = 0, []

    def shopper() -> Process:
        nonlocal stock
        while True:
            yield env.timeout(random.expovariate(1))
            stock -= 1

    for _ in range(size):
        env.process(shopper())
    for day in range(1, int(duration)):
        env.run(day)
        stock += size * (stock < 0)
        history.append(stock)
    return history


def agent(simpy: Any, size: int, duration: float) -> object:
    """A program that calls `run` for each event, as reinforcement learning does."""
    env, random = simpy.Environment(), Random(12)
    decision, rewards = env.event(), []

    def machine(index: int) -> Process:
        nonlocal decision
        while True:
            yield env.timeout(random.expovariate(1))
            due, decision = decision, env.event()
            due.succeed(index)

    for index in range(size):
        env.process(machine(index))
    while env.now < duration:
        rewards.append(env.run(until=decision) * env.now)
    return rewards


def replications(simpy: Any, size: int, duration: float) -> object:
    """Many environments, each with one process that sleeps once."""

    def sleeper(env: Any) -> Process:
        yield env.timeout(duration)

    ends = []
    for start in range(size):
        env = simpy.Environment(start)
        env.process(sleeper(env))
        env.run()
        ends.append(env.now)
    return ends


def numpy_sleepers(simpy: Any, size: int, duration: float, kind: str = "float64") -> object:
    """Processes that sleep for delays from an array of NumPy's."""
    env = simpy.Environment()
    delays = list(np.random.default_rng(13).uniform(1, 9, 1009).astype(kind))
    wakings = [0] * size

    def sleeper(index: int) -> Process:
        while True:
            yield env.timeout(delays[(wakings[index] * 7 + index) % 1009])
            wakings[index] += 1

    for index in range(size):
        env.process(sleeper(index))
    env.run(duration)
    return wakings


def traced_bank(simpy: Any, size: int, duration: float) -> object:
    """`bank`, in an environment that overrides `schedule` and `step`, and reads its queue."""
    trace = []

    class Traced(simpy.Environment):  # type: ignore[misc]
        def schedule(self, event: Any, priority: int = 1, delay: float = 0) -> None:
            trace.append(delay)
            super().schedule(event, priority, delay)

        def step(self) -> None:
            trace.append(self._queue[0][2])
            super().step()

    replaced = SimpleNamespace(Environment=Traced, Resource=simpy.Resource)
    return bank(replaced, size, duration), trace


ALL = [
    sleepers,
    bank,
    pipeline,
    call_centre,
    workshop,
    fuel_depot,
    triage,
    tool_crib,
    fork_join,
    circuit,
    network,
    controller,
    agent,
    replications,
    numpy_sleepers,
    traced_bank,
]
