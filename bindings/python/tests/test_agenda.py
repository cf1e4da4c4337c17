"""Handles."""

import copy
import pickle
import sys
from math import nan
from random import Random

import pytest

from soonest import Agenda


def test_a_handle_finds_its_event_only_while_that_is_pending():
    agenda = Agenda()
    fired, cancelled = agenda.add(1, None, 0), agenda.add(2.5, None, 0)
    assert (agenda.first_handle(), agenda.get(cancelled)) == (fired, (2.5, 0, None))
    assert cancelled in agenda
    assert agenda.cancel(cancelled) == (2.5, 0, None)
    agenda.remove_first()
    agenda.add(3, "in a reused slot")
    for stale in (fired, cancelled, Agenda().add(3, "elsewhere")):
        assert stale not in agenda
        assert (agenda.get(stale), agenda.cancel(stale)) == (None, None)
        assert agenda.reschedule(stale, 4) is False
    assert len(agenda) == 1


def test_a_handle_finds_nothing_after_clearing():
    agenda = Agenda()
    old = agenda.add(1, "old")
    agenda.clear()
    new = agenda.add(1, "new")
    assert old not in agenda
    assert (old < new, repr(new)) == (True, "<Handle #1>")


def test_handles_are_values_in_the_order_of_adding():
    agenda = Agenda()
    first, second = agenda.add(9, "a"), agenda.add(1, "b")
    assert first < second
    assert {first: "a", second: "b"}[agenda.first_handle()] == "b"
    assert repr(second) == "<Handle #1>"
    with pytest.raises(TypeError, match="Handle"):
        agenda.cancel(1)


@pytest.mark.parametrize("time", [nan, 2**53 + 1])
def test_a_refused_move_leaves_the_event_where_it_was(time):
    agenda = Agenda([(0.5, 0, "other")])
    handle = agenda.add(1, "job", 0)
    with pytest.raises(ValueError, match="time"):
        agenda.reschedule(handle, time)
    assert repr(agenda.get(handle)) == "(1, 0, 'job')"


@pytest.mark.parametrize(
    "duplicate",
    [
        lambda pair: (pair[0].copy(), pair[1]),
        copy.deepcopy,
        lambda pair: pickle.loads(pickle.dumps(pair)),
    ],
)
def test_a_copy_honours_the_handles(duplicate):
    agenda = Agenda([(1, 0, "other")])
    handle = agenda.add(2.5, "job", 0)
    loaded, loaded_handle = duplicate((agenda, handle))
    assert loaded.cancel(loaded_handle) == (2.5, 0, "job")
    assert handle in agenda
    assert loaded.add(3, "later") not in agenda


def test_memory_goes_back_as_events_are_cancelled_and_the_handles_still_work():
    agenda = Agenda()
    *others, last = (agenda.add(time, time) for time in range(200_000))
    assert sys.getsizeof(agenda) > 4_000_000
    assert all(agenda.cancel(handle) for handle in others)
    assert sys.getsizeof(agenda) < 400_000
    assert agenda.cancel(last)[2] == 199_999


def test_a_damaged_pickle_is_refused():
    agenda = Agenda([(1, 0, "job")])
    checkpoint, payloads = agenda.__getstate__()["events"]
    for state in ((checkpoint[:-3], payloads), (checkpoint, [])):
        with pytest.raises(ValueError, match="damaged"):
            agenda.__setstate__(state)
    assert list(agenda) == [(1, 0, "job")]


@pytest.mark.parametrize("seed", range(20))
def test_it_agrees_with_a_dictionary(seed):
    random, agenda, model, handles = Random(seed), Agenda(), {}, []
    for step in range(400):
        # The first times are integers, so the agenda changes scale with events pending.
        time = (
            random.randrange(8) if step < 50 or random.random() < 0.5 else random.randrange(16) / 2
        )
        priority, handle = random.randrange(2), random.choice(handles[-20:] or [None])
        action = random.choice(["add", "add", "cancel", "move", "promote"]) if handle else "add"
        if action == "add":
            handles.append(agenda.add(time, step, priority))
            model[handles[-1]] = (time, priority, step)
        elif action == "cancel":
            assert agenda.cancel(handle) == model.pop(handle, None)
        else:
            new_priority = priority if action == "promote" else None
            assert agenda.reschedule(handle, time, new_priority) == (handle in model)
            if old := model.pop(handle, None):
                model[handle] = (time, old[1] if action == "move" else priority, old[2])
        expected = sorted(model.items(), key=lambda entry: entry[1][:2])
        assert repr(agenda.entries()) == repr(expected)
