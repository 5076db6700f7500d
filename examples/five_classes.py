"""Five C++ classes of libtorch at work on a TorchScript model. Run it with: python -m examples.five_classes"""

import copy
import tempfile
import warnings
from pathlib import Path

import torch

from generated import pytorch as pt


class Scaler(torch.nn.Module):
    scale: torch.Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("scale", torch.ones(2, 3))
        self.norm = torch.nn.BatchNorm1d(3)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.scale.mul(self.norm(x))


def load_model() -> pt.JitModule:
    """Python's torch saves the model, and C++ loads it."""
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        path = str(Path(folder) / "scaler.pt")
        torch.jit.trace(Scaler().eval(), torch.ones(2, 3)).save(path)  # type: ignore[no-untyped-call]
        return pt.load(path)


def describe_layout(tensor: pt.Tensor) -> None:
    with pt.SizesAndStrides() as layout:  # destroyed on leaving the block; without one, when collected
        layout.set_sizes(tensor.sizes())
        layout.set_strides(tensor.strides())
        print(f"SizesAndStrides: sizes {list(layout.sizes_arrayref())}, strides {list(layout.strides_arrayref())}")


def describe_operand(tensor: pt.Tensor) -> None:
    operand = pt.OperandInfo(pt.TensorBaseMaybeOwned.borrowed(tensor))
    # A data member is a pair of methods, and its setter chains.
    operand.is_output(True).stride_bytes([stride * tensor.element_size() for stride in tensor.strides()])
    kind, device = operand.target_dtype().name, operand.options().device().str()
    print(f"OperandInfo: {kind} on {device}, byte strides {list(operand.stride_bytes())}")


def element_counts(view: pt.TensorOptionalArrayRef) -> list[int | None]:
    return [item.get().numel() if item.has_value() else None for item in view]


def view_with_a_gap(first: pt.Tensor, last: pt.Tensor) -> None:
    slots = pt.TensorOptional(3)  # a native array of three empty optionals
    slots.getPointer(0).put(first)
    slots.getPointer(2).put(last)
    view = pt.TensorOptionalArrayRef(slots, 3)
    del slots  # the view keeps the array alive
    print(f"TensorOptionalArrayRef: {element_counts(view)}, and {element_counts(view.slice(1))} after the first")


def count_owners() -> None:
    ref = pt.BackendMetaRef.unsafe_steal_from_new(pt.BackendMeta())
    with copy.copy(ref):
        shared = ref.use_count()
    print(f"BackendMetaRef: {shared} owners, then {ref.use_count()}")


def main() -> None:
    model = load_model()
    buffers = list(pt.buffer_iterator(model, recurse=True, return_module=False))
    print(f"buffer_iterator: buffers of {[each.numel() for each in buffers]} elements")
    scale, mean = buffers[:2]
    describe_layout(scale)
    describe_operand(scale)
    view_with_a_gap(scale, mean)
    count_owners()

    scale.to_torch().mul_(2)  # the same memory, with no copy
    again = pt.buffer_iterator(model, recurse=False, return_module=False).multiply()
    print(f"Shared with torch: the model's buffer now sums to {again.to_torch().sum().item()}")


if __name__ == "__main__":
    main()
