"""Datasets and their transforms, composed here so that no chain of them needs a compiler."""

from collections.abc import Iterator
from typing import Any

from ._torch_glue import _package


class Mappable:
    __slots__ = ()

    def map(self, transform: Any) -> "MapDataset":
        return MapDataset(self, transform)


class Dataset(Mappable):
    """Give a subclass `size()`, and `get(index)`, which returns an `Example` or a pair of tensors."""

    def get_batch(self: Any, indices: list[int]) -> Any:
        examples = [self.get(each) for each in indices]
        return [_package().data.Example_Tensor_Tensor(*each) if isinstance(each, tuple) else each for each in examples]


class MapDataset(Mappable):
    def __init__(self, dataset: Any, transform: Any) -> None:
        self._dataset, self._transform, self.size = dataset, transform, dataset.size

    def get_batch(self, indices: list[int]) -> Any:
        return self._transform.apply_batch(self._dataset.get_batch(indices))


class Epochs:
    __slots__ = ()

    def __iter__(self: Any) -> Iterator[Any]:
        self._restart()
        while (batch := self._next()).has_value():
            if (value := batch.value()) is None or isinstance(value, BaseException):
                raise value or TypeError("a batch must be an Example or a list of them")
            yield value


class _LoaderMaker:
    """`make_data_loader(dataset, sampler, options)`. With no sampler, brackets may name its class, as in C++."""

    def __init__(self, sampler: Any = None) -> None:
        self._sampler = sampler

    def __getitem__(self, sampler: Any) -> "_LoaderMaker":
        return _LoaderMaker(sampler)

    def __call__(self, dataset: Any, sampler: Any = None, options: Any = None) -> Any:
        def get_batch(indices: list[int]) -> Any:
            try:
                return dataset.get_batch(indices)
            except BaseException as error:  # A worker has no caller to raise it to.
                return error

        if not hasattr(sampler, "next"):
            size, options = dataset.size(), sampler if options is None else options
            kind = self._sampler or _package().data.samplers.RandomSampler
            sampler = kind(size if isinstance(size, int) else size.value())
        return _package().detail.DataLoader(get_batch, sampler, 1 if options is None else options)


make_data_loader = _LoaderMaker()
