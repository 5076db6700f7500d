"""What Python's torch does not expose: TensorIterator and BackendMeta. First: python -m generator build libtorch"""

import torch

from cxxmirror import BytePointer, FloatPointer, LongPointer, Pointer, PointerPointer, cast
from generated import libtorch as lt


def doubled(source: torch.Tensor) -> torch.Tensor:
    """Runs a loop written in Python over a TensorIterator."""
    result = torch.empty(source.shape)
    iterator = lt.TensorIteratorConfig().add_output(result).add_const_input(source).build()
    print("operands", [iterator.operand(index).tensor().numel() for index in range(iterator.ntensors())])

    def loop(data: PointerPointer | None, strides: LongPointer | None, inner: int, outer: int) -> None:
        assert data is not None and strides is not None

        def element(operand: int, i: int, j: int) -> FloatPointer:
            offset = i * strides.get(operand) + j * strides.get(2 + operand)
            return cast(FloatPointer, Pointer(BytePointer(data.get(operand)).getPointer(offset)))

        for j in range(outer):
            for i in range(inner):
                element(0, i, j).put(2 * element(1, i, j).get())

    iterator.for_each(loop)
    return result


class Label(lt.BackendMeta):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text


def main() -> None:
    print(doubled(torch.arange(6.0).view(2, 3).t()).tolist())
    impl = lt.ones([2]).unsafeGetTensorImpl()
    assert impl is not None
    label = Label("kept by C++")
    impl.set_backend_meta(lt.BackendMetaRef.unsafe_steal_from_new(label))
    print("same object", impl.get_backend_meta() is label)


if __name__ == "__main__":
    main()
