"""What was pickled with a release still loads. The files were written by soonest 0.2.0."""

import pickle
import sys
from pathlib import Path

import pytest

from copies import python
from soonest import LOWEST_PRIORITY, Agenda, Queue

PICKLES = Path(__file__).with_name("pickles")


def test_a_queue_of_version_1():
    queue = pickle.loads((PICKLES / "queue-1.pickle").read_bytes())
    assert repr(queue) == repr(Queue([(-0.0, 3, "first"), (0, 3, "tie"), (2**60 + 1, 0, "late")]))


def test_an_agenda_of_version_1_with_its_handles():
    agenda, moved, gone = pickle.loads((PICKLES / "agenda-1.pickle").read_bytes())
    assert list(agenda) == [(0.5, 1, "moved"), (2.5, 0, "kept")]
    assert (agenda.cancel(gone), agenda.cancel(moved)) == (None, (0.5, 1, "moved"))
    assert agenda.get(agenda.add(3, "new")) == (3, LOWEST_PRIORITY, "new")


def test_an_environment_and_its_resources_of_version_1():
    program = """
import pickle, sys
env, store, resource, tank, shelf = pickle.load(open(sys.argv[1], "rb"))
asked = [store.get(), shelf.get(lambda item: item == 4), tank.get(5), resource.request(priority=1)]
env.run()
print(env.now, [each.value for each in asked], tank.level, resource.count, type(env).__module__)
"""
    result = python("-c", program, PICKLES / "environment-1.pickle")
    assert result.stdout == "7 [0, 4, None, None] 7 1 soonest.simpy._environment\n", result.stderr


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="SimPy's counter cannot be pickled")
def test_an_environment_of_the_changed_import_can_be_pickled():
    program = """
import pickle, soonest.simpy as simpy
env = simpy.Environment(3)
env.timeout(4)
env = pickle.loads(pickle.dumps(env))
print(env.run(env.timeout(1, "early")), env.peek())
"""
    assert python("-c", program).stdout.startswith("early ")


@pytest.mark.parametrize("kind", [Queue, Agenda])
def test_a_later_version_is_refused(kind):
    queue = kind([(1, 0, "kept")])
    state = queue.__getstate__()
    assert state["version"] == 2
    with pytest.raises(ValueError, match="version 3, and this soonest reads up to 2"):
        queue.__setstate__({**state, "version": 3})
    assert list(queue) == [(1, 0, "kept")]
