"""A model that a seed generates as it runs.

All of its processes draw from one generator, so any difference in their order changes all that
follows. Each logs what it does, what it gets and what is raised, with the time and its type.
"""

import re
from fractions import Fraction
from math import inf, nan
from random import Random

import numpy as np

DELAYS = {
    "integers": [0, 0, 1, 1, 2, 5],
    "floats": [0.0, 0.1, 0.2, 0.3, 1.0, 2.5],
    "mixed": [0, 0.0, 1, 1.0, 0.5, 2, True],
    "numpy": [0, 1, 0.5, np.float64(0.5), np.float64(1), np.int64(2)],
    "float32": [np.float32(0), np.float32(0.1), np.float32(1), 0.1, 2],
    "small numpy integers": [np.int32(0), np.int32(1), np.int16(3), 2],
    "unsigned": [np.uint64(0), np.uint64(1), np.uint32(2)],
    "nan": [0, 1, 0.5, 2] * 10 + [nan],
    "infinity": [0, 1, 0.5, 2] * 20 + [inf],
    "fractions": [0, 1, 0.5, 2] * 20 + [Fraction(1, 3)],
}


class Trouble(Exception):
    pass


class Picky(Exception):
    """SimPy cannot copy this from its `args`."""

    def __init__(self, *, reason):
        super().__init__(reason)


class Model:
    def __init__(self, simpy, seed, delays, start=0, meddle=None):
        self.random, self.delays = Random(seed), DELAYS[delays]
        self.meddle, self.log, self.processes = meddle, [], []
        self.simpy = simpy = self.customize(simpy)
        self.env = env = simpy.Environment(start)
        self.signals = [env.event() for _ in range(3)]
        self.resource = simpy.Resource(env, 2)
        self.ranked = [simpy.PriorityResource(env, 1), simpy.PreemptiveResource(env, 2)]
        self.stores = [simpy.Store(env, 2), simpy.PriorityStore(env, 3), simpy.FilterStore(env, 4)]
        self.tank = simpy.Container(env, 10, init=5)
        self.actions = [getattr(self, name) for name in dir(self) if name.startswith("do_")]
        # Each seed has its own mix, so that some models dwell on each kind of action.
        self.weights = [self.random.choice([0.2, 1, 1, 6]) for _ in self.actions]

    def customize(self, simpy):
        """What the model takes SimPy's names from."""
        return simpy

    def note(self, *facts):
        active = self.env._active_proc
        who = self.processes.index(active) if active in self.processes else active
        self.log.append(re.sub(r"0x[0-9a-fA-F]+", "", repr((self.env._now, who, *facts))))

    def run(self):
        """Runs in stretches of every kind, and returns the log."""
        for stretch in range(24):
            for _ in range(2):
                self.spawn()
            if self.meddle and stretch == 12:
                self.meddle(self)
            try:
                self.note("ran", self.stretch(), self.env.peek())
            except Exception as error:
                self.note("crashed", error, error.__cause__, error.__suppress_context__)
            self.note(
                [(len(each.users), len(each.queue)) for each in (self.resource, *self.ranked)],
                [(each.items, len(each.put_queue), len(each.get_queue)) for each in self.stores],
                self.tank.level,
            )
        self.note([(each.is_alive, each.target) for each in self.processes])
        self.note([(entry, vars(entry[3])) for entry in self.env._queue])
        self.note([list(vars(each)) for each in (self.env, self.tank, *self.processes)])
        self.note(next(self.env._eid))
        return self.log

    def stretch(self):
        choice = self.random.randrange(4)
        if choice == 0:
            return [(self.env.step(), self.env.now) for _ in range(10)]
        if choice == 1:
            return self.env.run(self.random.choice(self.processes))
        return self.env.run(until=self.env.now + self.random.choice([0, 1, 1, 3, 3]))

    def spawn(self):
        start = self.env.process if self.random.random() < 0.9 else self.foreign_process
        self.processes.append(start(self.life()))
        return self.processes[-1]

    def foreign_process(self, generator):
        return self.simpy.Process(self.env, generator)

    def life(self):
        for _ in range(self.random.randrange(8)):
            (action,) = self.random.choices(self.actions, self.weights)
            try:
                self.note(action.__name__, (yield from action()))
            except Exception as error:
                self.note(action.__name__, "raised", error, error.__cause__)
                if self.random.random() < 0.03:
                    raise
        return self.random.choice([None, 7, (1, 2), (), StopIteration(3)])

    def sleep(self):
        return self.env.timeout(self.random.choice(self.delays), self.random.randrange(100))

    def any_event(self, depth=0):
        choice = self.random.randrange(9 if depth < 3 else 5)
        if choice < 2:
            return self.sleep()
        if choice == 2:
            return self.random.choice(self.signals)
        if choice == 3:
            return self.random.choice(self.processes[-8:])
        if choice == 4:
            return self.simpy.Timeout(self.env, self.random.choice(self.delays))
        if choice < 7:
            left, right = self.any_event(depth + 1), self.any_event(depth + 1)
            return left | right if choice == 5 else left & right
        make = self.random.choice([self.env.any_of, self.env.all_of, self.foreign_condition])
        return make(self.any_event(depth + 1) for _ in range(self.random.randrange(4)))

    def foreign_condition(self, events):
        return self.simpy.events.Condition(self.env, lambda _, count: count >= 2, events)

    def patiently(self, request):
        """Waits for a request or, half of the time, gives up after a while."""
        with request:
            return (yield request if self.random.random() < 0.5 else request | self.sleep())

    def do_sleep(self):
        return (yield self.sleep())

    def do_wait(self):
        return (yield self.any_event())

    def do_signal(self):
        index = self.random.randrange(len(self.signals))
        signal = self.signals[index]
        if self.random.random() < 0.9:
            fresh = self.random.choice([self.env.event, lambda: self.simpy.Event(self.env)])
            self.signals[index] = fresh()
        if self.random.random() < 0.8:
            return (yield signal.succeed(index))
        signal.defused = True
        return (yield signal.fail(self.random.choice([Trouble(index), Picky(reason=index)])))

    def do_spawn(self):
        if len(self.processes) < 120:
            return (yield self.spawn() | self.sleep())

    def do_interrupt(self):
        for _ in range(self.random.randrange(1, 3)):
            self.random.choice(self.processes[-8:]).interrupt(self.random.randrange(9))
        yield self.sleep()

    def do_watch(self):
        event = self.any_event()
        self.note(event.callbacks, event.triggered, event.processed, event.defused)
        event.callbacks.append(lambda event: self.note("saw", event, event.ok, event.value))
        return (yield event)

    def do_schedule(self):
        event = self.env.event()
        event._ok, event._value = True, "by hand"
        delay = self.random.choice(self.delays)
        self.env.schedule(
            event, delay=delay, priority=self.random.choice([-2, 0, 1, 2, 0.5, 2**40])
        )
        return (yield event)

    def do_err(self):
        yield self.random.choice(
            [
                lambda: self.env.timeout(-1),
                lambda: self.env.timeout("1"),
                lambda: self.env.process(None),
                lambda: self.env.event().value,
                lambda: self.env.event().ok,
                lambda: self.sleep().succeed(),
                lambda: self.sleep() | self.simpy.Environment().event(),
                lambda: self.env.all_of([self.sleep(), 3]),
                lambda: self.tank.get(0),
                lambda: self.env.timeout(),
                lambda: self.env.timeout(1, 2, 3),
                lambda: self.env.timeout(1, delay=2),
                lambda: self.env.timeout(value=2),
                lambda: self.env.event().succeed(outcome=2),
                lambda: self.env.event().succeed(1, 2, 3, 4, 5),
            ]
        )()

    def do_use(self):
        with self.resource.request() as request:
            yield request if self.random.random() < 0.5 else request | self.sleep()
            self.note(request.usage_since, request.proc, self.resource.count)
            yield self.sleep()

    def do_release_by_hand(self):
        request = self.resource.request()
        try:
            yield request | self.sleep()
        finally:
            request.cancel()
            release = self.resource.release(request)
        return (yield release & self.resource.release(request))

    def do_use_ranked(self):
        resource = self.random.choice(self.ranked)
        with resource.request(
            self.random.randrange(3), preempt=self.random.random() < 0.7
        ) as request:
            try:
                yield request
                yield self.sleep()
            except self.simpy.Interrupt as interrupt:
                return getattr(interrupt.cause, "__dict__", None), request.key

    def do_put(self):
        store = self.random.choice(self.stores)
        return (yield from self.patiently(store.put(self.random.randrange(9))))

    def do_get(self):
        store, kind = self.random.choice(self.stores), self.random.randrange(3)
        picky = store is self.stores[2] and kind < 2
        request = store.get(lambda item: item % 2 == kind) if picky else store.get()
        return (yield from self.patiently(request))

    def do_pump(self):
        pump = self.random.choice([self.tank.put, self.tank.get])
        yield from self.patiently(pump(self.random.choice([1, 2.5, 4])))
        return self.tank.level
