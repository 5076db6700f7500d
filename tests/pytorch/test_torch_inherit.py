"""A user's own function on tensors, bound by a preset that inherits pytorch."""

import subprocess
import sys

import pytest

from support import ROOT, run_generator


@pytest.mark.slow
def test_the_example_takes_a_torch_tensor_and_gives_the_inherited_class():
    built = run_generator("build", "examples/inherit/activations.toml")
    assert built.returncode == 0, built.stderr
    code = "from examples.inherit.use import *; from generated import pytorch\n"
    code += "assert type(activations.swish(torch.ones(1))) is pytorch.Tensor"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "[0.0, 100.0]\n"), done.stderr
