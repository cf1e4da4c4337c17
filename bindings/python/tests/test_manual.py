"""The examples of the manual run, and do what they say."""

import re
import runpy
from pathlib import Path

import pytest

PACKAGE = Path(__file__).resolve().parents[1]
MANUAL = (PACKAGE.parents[1] / "docs" / "python.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("code", re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL))
def test_an_example_in_the_manual(code):
    assert "assert " in code
    exec(code, {})


def test_the_clinic_gives_the_same_result_twice(capsys):
    runpy.run_path(str(PACKAGE / "examples" / "clinic.py"), run_name="__main__")
    theirs, ours = (line.partition(" s  ")[2] for line in capsys.readouterr().out.splitlines())
    assert "seen" in ours
    assert ours == theirs
