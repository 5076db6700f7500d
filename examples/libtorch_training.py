"""A network written in Python and trained by libtorch. First: python -m generator build libtorch"""

import tempfile
from pathlib import Path

from generated import libtorch as lt
from generated.libtorch import nn, optim
from generated.libtorch.nn import functional


class Net(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv = nn.Conv2d(1, 4, 3)
        self.head = nn.Linear(4 * 6 * 6, 3)
        self.register_module("conv", self.conv)
        self.register_module("head", self.head)

    def forward(self, images: lt.Tensor) -> lt.Tensor:
        scores: lt.Tensor = self.head(functional.relu(self.conv(images)).flatten(1))
        return scores


def train(net: Net, optimizer: optim.Optimizer, images: lt.Tensor, labels: lt.Tensor, steps: int) -> list[float]:
    losses = []
    for _ in range(steps):
        optimizer.zero_grad()
        loss = functional.cross_entropy(net(images), labels)
        loss.backward()
        optimizer.step()
        losses.append(float(loss))
    return losses


def reloaded(net: Net, path: Path) -> Net:
    output = lt.serialize.OutputArchive()
    net.save(output)
    output.save_to(str(path))
    archive, twin = lt.serialize.InputArchive(), Net()
    archive.load_from(str(path))
    twin.load(archive)
    return twin


def main() -> None:
    lt.manual_seed(0)
    images, labels = lt.randn([16, 1, 8, 8]), lt.randint(3, [16], lt.ScalarType.Long)
    net = Net()
    print("SGD ", train(net, optim.SGD(net.parameters(), optim.SGDOptions(0.1)), images, labels, 5))
    print("Adam", train(net, optim.Adam(net.parameters(), optim.AdamOptions(0.01)), images, labels, 5))
    with tempfile.TemporaryDirectory() as folder:
        print("same after loading:", reloaded(net, Path(folder) / "net.pt")(images).equal(net(images)))


if __name__ == "__main__":
    main()
