"""Random programs on containers and trees do what the lifetime rules say, as a model in Python has them.

CXXMIRROR_MODEL_SEED chooses other programs, and CXXMIRROR_MODEL_SECONDS runs each style for that long.
CXXMIRROR_MODEL_REPLAY names a file with the statements that a failure printed, to run those instead.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support import build, run_python

HERE = Path(__file__).parent
STYLES = ["python", "plain"]


def build_in(style):
    name, header = f"modelled_{style}", HERE / "modelled" / "modelled.hpp"
    return build(name, "--header", header, "--name", name, "--namespace", "modelled", "--style", style)


@pytest.fixture(scope="module")
def packages():
    with ThreadPoolExecutor() as builders:
        return dict(zip(STYLES, builders.map(build_in, STYLES), strict=True))


@pytest.mark.slow
@pytest.mark.parametrize("style", STYLES)
def test_random_programs_agree_with_the_model(packages, style):
    words = [str(packages[style]), style]
    for option in ("seed", "seconds", "replay"):
        if value := os.environ.get(f"CXXMIRROR_MODEL_{option.upper()}"):
            words += [f"--{option}", value]
    code = f"import runpy, sys\nsys.path.append({str(HERE.parent)!r})\nsys.argv[1:] = {words!r}\n"
    # Without a sanitizer, freed memory is overwritten so that reading it shows.
    environment = {"MALLOC_PERTURB_": "165", "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}
    done = run_python(f"{code}runpy.run_module('stress.modelled', run_name='__main__')", timeout=None, env=environment)
    print(done.stdout)
    if done.returncode:
        pytest.fail(done.stderr, pytrace=False)
