"""The package under test, and the objects that its tests start from.

CXXMIRROR_TORCH_PACKAGE names another binding of libtorch to hold to the same behaviour.
"""

import importlib
import os
from pathlib import Path

import torch

from generator._mirror.pages import read_page

PACKAGE = os.environ.get("CXXMIRROR_TORCH_PACKAGE", "generated.pytorch")
pt = importlib.import_module(PACKAGE)
# The declarations of JavaCPP's five pages, in a form that the mirror command reads.
SURFACE = sorted((Path(__file__).parent / "surface").glob("*.txt"))
PAGES = [read_page(path) for path in SURFACE]


def tensor(*sizes, **options):
    return pt.Tensor.from_torch(torch.ones(*sizes, **options))


def handle(source):
    return pt.TensorBaseMaybeOwned.borrowed(pt.Tensor.from_torch(source))


def new_ref():
    return pt.BackendMetaRef.unsafe_steal_from_new(pt.BackendMeta())


def optionals():
    """A native array: a tensor of 6 elements, nothing, and a tensor of 4."""
    data = pt.TensorOptional(3)
    data.getPointer(0).put(tensor(2, 3))
    data.getPointer(2).put(tensor(4))
    return data


def numels(items):
    return [item.get().numel() if item.has_value() else None for item in items]
