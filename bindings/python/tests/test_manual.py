"""The examples of the manual run, and do what they say."""

import re
from pathlib import Path

import pytest

from copies import python

PACKAGE = Path(__file__).resolve().parents[1]
MANUAL = (PACKAGE.parents[1] / "docs" / "python.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("code", re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL))
def test_an_example_in_the_manual(code):
    assert "assert " in code
    result = python("-c", code)
    assert result.returncode == 0, result.stderr


def test_the_clinic_gives_the_same_result_twice():
    clinic = PACKAGE / "examples" / "clinic.py"
    runs = python(clinic), python("-m", "soonest.simpy", clinic)
    theirs, ours = (run.stdout.splitlines()[0] for run in runs)
    assert "seen" in ours
    assert ours == theirs
