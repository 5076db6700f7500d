"""What the tests of arrays share."""

import os
from pathlib import Path

import numpy as np
import pytest

from behaviour.helpers import raises
from support import bind_header

HEADERS = Path(__file__).parent / "headers"


def _require(path, debian):
    if not Path(path).exists():
        give_up = pytest.fail if os.environ.get("CXXMIRROR_REQUIRE_LIBRARIES") == "1" else pytest.skip
        give_up(f"{path} is absent: install the Debian package {debian}")


def _bind(stem, *flags):
    return bind_header(HEADERS / f"{stem}.hpp", "--namespace", stem, "--style", "plain", *flags)


def require_eigen():
    _require("/usr/include/eigen3/Eigen", "libeigen3-dev")


def dense():
    require_eigen()
    return _bind("dense", "--pkg-config", "eigen3", "--source", HEADERS / "dense.cpp")


def images():
    _require("/usr/include/opencv4/opencv2/core.hpp", "libopencv-core-dev")
    return _bind("images", "-I", "/usr/include/opencv4", "-l", "opencv_core")


def is_array(array, values, dtype="f8"):
    return isinstance(array, np.ndarray) and array.dtype == dtype and np.array_equal(array, values)


def refusal(call, *arguments):
    return str(raises(TypeError, call, *arguments))


def unaligned(array):
    memory = np.zeros(array.nbytes + 1, "u1")[1:].view(array.dtype).reshape(array.shape)
    memory[...] = array
    return memory


def read_only(array):
    view = array.view()
    view.flags.writeable = False
    return view
