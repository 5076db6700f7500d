"""mypy in strict mode accepts the examples."""

import pytest

from support import ROOT
from typing_.type_checking import mypy_errors

EXAMPLES = ROOT / "examples"


def test_five_classes_checks_against_the_checked_in_stubs():
    assert mypy_errors(EXAMPLES / "five_classes.py") == []


@pytest.mark.slow
def test_libtorch_examples_check():
    if not (ROOT / "generated" / "libtorch" / "py.typed").exists():
        pytest.skip("build it first: python -m generator build libtorch")
    assert mypy_errors(*sorted(EXAMPLES.glob("libtorch_*.py"))) == []
