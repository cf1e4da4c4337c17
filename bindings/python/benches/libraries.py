"""Models on published libraries, which make their own events, resources or environments.

Each returns figures that depend on every event and on their order. A library is imported by its
model, so that the others' objects are not there for the garbage collector to walk.
"""

from datetime import datetime
from functools import partial
from random import Random
from typing import Any

import simpy

from models import Process


def on_ns_py() -> object:
    """Twelve flows of packets that share a round-robin switch, and then three ports and wires."""
    from ns.packet.dist_generator import DistPacketGenerator
    from ns.packet.sink import PacketSink
    from ns.port.port import Port
    from ns.port.wire import Wire
    from ns.scheduler.drr import DRRServer

    env, random = simpy.Environment(), Random(1)
    last = switch = DRRServer(env, 1e6, [1 + flow % 3 for flow in range(12)])
    for flow in range(12):
        gap, size = partial(random.expovariate, 11), partial(random.randint, 64, 1500)
        DistPacketGenerator(env, f"host {flow}", gap, size, flow_id=flow).out = switch
    for _ in range(3):
        last.out = port = Port(env, 1e6, qlimit=40)
        port.out = last = Wire(env, partial(random.uniform, 0.001, 0.003))
    last.out = sink = PacketSink(env)
    env.run(until=100)
    return dict(sink.waits)


def on_desmod() -> object:
    """Eight cores that send requests through bounded queues to four banks of memory."""
    from desmod.component import Component
    from desmod.pool import Pool
    from desmod.queue import Queue
    from desmod.simulation import simulate

    class Chip(Component):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **keywords: Any) -> None:
            super().__init__(*arguments, **keywords)
            self.banks = [Queue(self.env, capacity=8) for _ in range(4)]
            self.latencies: list[int] = []
            for _ in range(8):
                self.add_process(self.core, Pool(self.env, capacity=4, init=4))
            for bank in self.banks:
                self.add_process(self.memory, bank)

        def core(self, credits: Any) -> Process:
            while True:
                yield self.env.timeout(self.env.rand.randint(1, 20))
                yield credits.get(1)
                yield self.env.rand.choice(self.banks).put((self.env.now, credits))

        def memory(self, bank: Any) -> Process:
            while True:
                sent, credits = yield bank.get()
                yield self.env.timeout(5)
                yield credits.put(1)
                self.latencies.append(self.env.now - sent)

        def get_result_hook(self, result: dict[str, object]) -> None:
            result["latencies"] = self.latencies

    settings = {"sim.seed": 2, "sim.timescale": "1 ns", "sim.duration": "40 us"}
    return simulate(settings, Chip)["latencies"]


def on_vidigi() -> object:
    """An emergency department with nurses and doctors, which logs each step for an animation."""
    from vidigi.logging import EventLogger
    from vidigi.resources import VidigiPriorityStore, VidigiStore

    env, random = simpy.Environment(), Random(3)
    log = EventLogger(env=env, run_number=1)
    nurses = VidigiStore(env, num_resources=2, label="nurse", logger=log)
    doctors = VidigiPriorityStore(env, num_resources=5, label="doctor", logger=log)

    def patient(number: int) -> Process:
        log.log_arrival(entity_id=number)
        log.log_queue(entity_id=number, event="waits_for_triage")
        with nurses.request(entity_id=number) as nurse:
            yield nurse
            yield env.timeout(random.expovariate(1 / 8))
        log.log_queue(entity_id=number, event="waits_for_doctor")
        with doctors.request(priority=random.randrange(3), entity_id=number) as doctor:
            yield doctor
            yield env.timeout(random.expovariate(1 / 22))
        log.log_departure(entity_id=number)

    def door() -> Process:
        for number in range(5_000):
            yield env.timeout(random.expovariate(1 / 5))
            env.process(patient(number))

    env.process(door())
    env.run()
    return [(entry["entity_id"], entry["event"], entry["time"]) for entry in log.log]


def on_openclsim(environment: Any = simpy.Environment) -> object:
    """Four dredgers that carry sand from a pit to a beach, which has one berth."""
    from openclsim import core, model
    from shapely import Point

    class Site(core.Identifiable, core.Log, core.Locatable, core.HasContainer, core.HasResource):  # type: ignore[misc]
        pass

    class Dredger(
        core.ContainerDependentMovable,  # type: ignore[misc]
        core.Processor,  # type: ignore[misc]
        core.HasResource,  # type: ignore[misc]
        core.LoadingFunction,  # type: ignore[misc]
        core.UnloadingFunction,  # type: ignore[misc]
        core.Identifiable,  # type: ignore[misc]
        core.Log,  # type: ignore[misc]
    ):
        pass

    env, sand = environment(datetime(2020, 1, 1).timestamp()), 600_000
    pit = Site(env=env, name="pit", geometry=Point(4.1, 52.1), capacity=sand, level=sand)
    beach = Site(env=env, name="beach", geometry=Point(4.2, 52.05), capacity=sand)
    registry: dict[str, object] = {}
    dredgers, rounds = [], []
    for number in range(4):
        dredger = Dredger(
            env=env,
            name=f"dredger {number}",
            geometry=pit.geometry,
            capacity=1_000,
            compute_v=lambda load: 8 - 2 * load,
            loading_rate=1 + number / 4,
            unloading_rate=2,
        )
        dredgers.append(dredger)
        _, activity = model.single_run_process(
            env, registry, dredger.name, pit, beach, dredger, dredger, dredger
        )
        rounds.append(activity)
    model.register_processes(rounds)
    env.run()
    return [[entry["Timestamp"] for entry in dredger.logbook] for dredger in dredgers]


def on_openclsim_with_its_own_step() -> object:
    """The same in an environment that overrides `step`, and reads the whole queue there."""
    from openclsim.critical_path.dependencies_from_simpy_step import CriticalPathEnvironment

    return on_openclsim(CriticalPathEnvironment)


def on_prodsys() -> object:
    """Two products that a vehicle carries between three machines, which break down."""
    from prodsys import express
    from prodsys.simulation import sim

    sim.VERBOSE = 0
    minutes = express.FunctionTimeModel
    steps = [
        express.ProductionProcess(minutes("normal", mean, 0.2, ID=f"{name} time"), ID=name)
        for name, mean in (("turning", 2.0), ("milling", 2.4), ("washing", 1.2))
    ]
    carrying = express.TransportProcess(express.DistanceTimeModel(180, 0.05, ID="way"), ID="carry")
    faults = minutes("exponential", 300, ID="uptime"), minutes("exponential", 10, ID="repair")
    fault = express.BreakDownState(*faults, ID="fault")
    resources = [
        express.Resource([step], [5 * place + 5, 5], states=[fault], ID=f"{step.ID} machine")
        for place, step in enumerate(steps)
    ]
    resources.append(express.Resource([carrying], [0, 0], ID="vehicle"))
    products = [
        express.Product(route, carrying, ID=name)
        for name, route in (("shaft", steps), ("housing", steps[1:]))
    ]
    gap = minutes("exponential", 6, ID="gap")
    sources = [express.Source(each, gap, [0, 5], ID=f"{each.ID} source") for each in products]
    sinks = [express.Sink(each, [20, 5], ID=f"{each.ID} sink") for each in products]
    factory = express.ProductionSystem(resources, sources, sinks)
    factory.run(time_range=2_000)
    return [(entry["Time"], entry["Resource"]) for entry in factory.runner.event_logger.event_data]
