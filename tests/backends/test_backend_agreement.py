"""Both back ends must do what the reference does: Python's ranking, with no choice remembered."""

import json
from pathlib import Path

import pytest

_RUN = f"import runpy; runpy.run_path({str(Path(__file__).with_name('transcript.py'))!r}, run_name='__main__')"
_REMEMBER_NO_CHOICE = """
from unittest import mock
mock.patch("cxxmirror._call.function._kind_of", lambda value: None).start()
"""
# The generated functions that reach C++ from Python although the accelerator is there, and why.
_LEFT_TO_PYTHON = {
    "_run_Point_init_1",  # Python converts the items of a buffer that stands for a list of objects
    # Python reads a dict, or any iterable that is no sequence, into a list.
    *[
        "_run_take_any_10",
        "take_floats",
        "take_pairs",
        "take_points",
        "take_shorts",
        "take_span",
        "take_texts",
        "take_wides",
    ],
}


def _transcript(run_on, backend, prelude=""):
    transcript = json.loads(run_on(backend, prelude + _RUN))
    assert transcript["backend"] == backend
    return transcript["lines"]


@pytest.fixture(scope="module")
def reference(run_on):
    return _transcript(run_on, "ctypes", _REMEMBER_NO_CHOICE)


@pytest.fixture(scope="module")
def on_ctypes(run_on):
    return _transcript(run_on, "ctypes")


@pytest.fixture(scope="module")
def on_native(run_on):
    return _transcript(run_on, "native")


def _succeeded(lines):
    return [line for line in lines if " of value " in line[0] and "Error: " not in line[1]]


@pytest.mark.parametrize("backend", ["on_ctypes", "on_native"])
def test_every_call_ends_as_in_the_reference(request, reference, backend):
    pairs = zip(request.getfixturevalue(backend), reference, strict=True)
    assert [(line, expected) for line, expected in pairs if line[:2] != expected[:2]] == []


def test_the_transcript_has_both_results_and_errors(reference):
    outcomes = {str(outcome).partition(":")[0] for _, outcome, _ in reference}
    assert {"TypeError", "OverflowError", "ValueError", "'uint32'", "'binary'", "'long'"} <= outcomes


def test_python_runs_every_call_of_the_ctypes_back_end(on_ctypes):
    succeeded = _succeeded(on_ctypes)
    assert len(succeeded) > 1000
    assert [label for label, _, bodies in succeeded if not bodies] == []


def test_the_accelerator_leaves_only_known_calls_to_python(on_native):
    assert {body for _, _, bodies in on_native for body in bodies} == _LEFT_TO_PYTHON
    succeeded = _succeeded(on_native)
    assert sum(bool(bodies) for _, _, bodies in succeeded) < len(succeeded) / 30
