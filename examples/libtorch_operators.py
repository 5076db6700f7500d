"""ATen's operators on Python values. First: python -m generator build libtorch"""

import torch

from generated import libtorch as lt


def main() -> None:
    grid = lt.arange(12, lt.ScalarType.Float).view(3, 4)  # a number for a Scalar, a ScalarType for the options
    values, indices = grid.max(1)  # a tuple unpacks
    left, right = lt.chunk(grid, 2, dim=1)  # and so does a vector
    joined = lt.cat([right, left, torch.ones(3, 1)], 1)  # a list for a tensor list, with a torch.Tensor in it
    clamped = lt.clamp(joined, None, 5)  # None for an optional
    clamped[0, 1:3] = -1
    print((2 * clamped + 1)[:, ::2].to_torch())
    print(values.to_torch(), indices.to_torch(), float(grid.sum()))


if __name__ == "__main__":
    main()
