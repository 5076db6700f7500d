"""A TorchScript model whose buffers have 5, 3, 3 and 1 elements."""

import functools
import tempfile
import warnings
from pathlib import Path

import torch
from torch_support import pt


class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("scale", torch.full((5,), 2.0))
        self.norm = torch.nn.BatchNorm1d(3)

    def forward(self, x):
        return self.norm(x) * self.scale[0]


@functools.cache
def _traced():
    with warnings.catch_warnings(action="ignore"):
        return torch.jit.trace(Net().eval(), torch.ones(2, 3))


def load_model():
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "net.pt")
        _traced().save(path)
        return pt.load(path)
