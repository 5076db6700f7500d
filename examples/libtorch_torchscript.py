"""Running and inspecting a TorchScript model in C++. First: python -m generator build libtorch"""

import tempfile
import warnings
from pathlib import Path

import torch

from generated import libtorch as lt


def saved_model(folder: str) -> str:
    model = torch.nn.Sequential(torch.nn.Linear(3, 2), torch.nn.BatchNorm1d(2)).eval()
    path = str(Path(folder) / "model.pt")
    with warnings.catch_warnings(action="ignore"):
        torch.jit.trace(model, torch.ones(1, 3)).save(path)  # type: ignore[no-untyped-call]
    return path


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        module = lt.jit.load(saved_model(folder))
    print("output", module.forward([lt.IValue(torch.ones(4, 3))]).toTensor().to_torch().shape)
    print("parameters", [each.name() for each in module.named_parameters()])
    print("buffers", [each.numel() for each in module.buffers()])
    print("children", [each.name() for each in module.named_children()])


if __name__ == "__main__":
    main()
