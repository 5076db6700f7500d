"""The example runs as the manual says."""

import subprocess
import sys

from support import ROOT


def test_the_example_uses_all_five_classes():
    done = subprocess.run([sys.executable, "-m", "examples.five_classes"], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == [
        "buffer_iterator: buffers of [6, 3, 3, 1] elements",
        "SizesAndStrides: sizes [2, 3], strides [3, 1]",
        "OperandInfo: Float on cpu, byte strides [12, 4]",
        "TensorOptionalArrayRef: [6, None, 3], and [None, 3] after the first",
        "BackendMetaRef: 2 owners, then 1",
        "Shared with torch: the model's buffer now sums to 12.0",
    ]
