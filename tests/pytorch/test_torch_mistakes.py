"""Empty, moved-from, closed, out-of-range and wrongly owned objects raise, and never crash."""

import json
from pathlib import Path

import pytest
from torch_mistakes import HAZARDS, MISTAKES

from support import run_python


@pytest.fixture(scope="module")
def verdicts():
    folder = str(Path(__file__).parent)
    done = run_python(f"import sys; sys.path.insert(0, {folder!r}); import torch_mistakes; torch_mistakes.main()", 900)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("name", [name for group in MISTAKES.values() for name in group])
def test_a_mistake_raises(verdicts, name):
    assert verdicts[name] == "ok"


@pytest.mark.parametrize("name", HAZARDS)
def test_a_hazard_works_or_raises(verdicts, name):
    assert verdicts[name] == "ok"
