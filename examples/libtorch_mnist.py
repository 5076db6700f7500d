"""Train a small network on MNIST. First: python -m generator build libtorch

Name a folder that holds MNIST's four unpacked files. With none, it makes up files of the same format.
"""

import struct
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from generated import libtorch as lt
from generated.libtorch import data, nn, optim
from generated.libtorch.data import datasets, transforms


class Net(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Flatten(),
            nn.Linear(784, 64),
            nn.ReLU(),
            nn.Dropout(0.5),
            nn.Linear(64, 32),
            nn.ReLU(),
            nn.Linear(32, 10),
        )
        self.register_module("layers", self.layers)

    def forward(self, images: lt.Tensor) -> lt.Tensor:
        return lt.log_softmax(self.layers.forward(images), 1)


def make_up_files(folder: Path) -> None:
    """Noise, with one bright row for each digit. libtorch insists on the real numbers of images."""
    random = np.random.default_rng(0)
    for prefix, count in (("train", 60_000), ("t10k", 10_000)):
        labels = random.integers(10, size=count, dtype=np.uint8)
        images = random.integers(64, size=(count, 28, 28), dtype=np.uint8)
        images[np.arange(count), 2 * labels + 4] = 255
        (folder / f"{prefix}-images-idx3-ubyte").write_bytes(struct.pack(">4i", 2051, count, 28, 28) + images.tobytes())
        (folder / f"{prefix}-labels-idx1-ubyte").write_bytes(struct.pack(">2i", 2049, count) + labels.tobytes())


def loader(folder: Path, mode: datasets.MNIST.Mode) -> Any:
    digits = datasets.MNIST(str(folder), mode).map(transforms.Normalize(0.1307, 0.3081)).map(transforms.Stack())
    return data.make_data_loader(digits, 64)


def train(net: Net, optimizer: optim.Optimizer, batches: Any) -> float:
    """One epoch. Returns the last loss."""
    net.train()
    for batch in batches:
        optimizer.zero_grad()
        loss = lt.nll_loss(net(batch.data()), batch.target())
        loss.backward()
        optimizer.step()
    return loss.item_float()


def accuracy(net: Net, batches: Any) -> float:
    net.eval()
    with lt.NoGradGuard():
        right = [net(batch.data()).argmax(1).eq(batch.target()) for batch in batches]
    return lt.cat(right).to(lt.kFloat).mean().item_float()


def main(folder: Path | None = None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        if folder is None:
            make_up_files(folder := Path(scratch))
        lt.manual_seed(0)
        net, twin, checkpoint = Net(), Net(), f"{scratch}/net.pt"
        optimizer = optim.SGD(net.parameters(), optim.SGDOptions(0.01))
        print(f"loss {train(net, optimizer, loader(folder, datasets.MNIST.Mode.kTrain)):.3f}")
        lt.save(net, checkpoint)
        lt.load(twin, checkpoint)
        print(f"accuracy after loading {accuracy(twin, loader(folder, datasets.MNIST.Mode.kTest)):.2f}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:2]))
