"""Python's side of containers that stay in C++: data members, references, and instances that a preset names.

The generated class supplies the C++ operations; these bases arrange them into the protocols of list, dict and set.
"""

from __future__ import annotations

from collections import abc
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Generic, SupportsIndex, TypeVar, overload

from cxxmirror._classes.dunders import checked_index

T = TypeVar("T")
K = TypeVar("K")


# A checker does not see `register`, and a real base would bring a metaclass that bound classes cannot have.
if TYPE_CHECKING:
    from collections.abc import Sequence as _Sequence
else:
    _Sequence = Generic


class _View:
    __slots__ = ()

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    def _cxx_assign(self, value: Any) -> None:
        self.assign(value)


class _Container(_View):
    __slots__ = ()

    def __len__(self) -> int:
        return int(self.size())

    def __copy__(self) -> Any:
        return self.copy()

    def _cxx_has(self, key: object) -> bool:
        try:
            return bool(self.contains(key))
        except (TypeError, OverflowError):
            return False


@abc.Sequence.register
class SequenceView(_Container, _Sequence[T]):
    __slots__ = ()

    @overload
    def __getitem__(self, index: SupportsIndex) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: Any) -> Any:
        return list(self)[index] if isinstance(index, slice) else self.get(checked_index(self, index))

    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(index, slice):
            items = list(self)
            items[index] = value
            self.assign(items)
        else:
            self.set(checked_index(self, index), value)

    def __delitem__(self, index: int | slice) -> None:
        places = range(len(self))[index] if isinstance(index, slice) else [checked_index(self, index)]
        for place in sorted(places, reverse=True):
            self.erase(place)

    def __iter__(self) -> Iterator[T]:
        index = 0
        while index < len(self):
            yield self.get(index)
            index += 1

    def __iadd__(self, values: Iterable[T]) -> Any:
        self.extend(values)
        return self

    def append(self, value: T) -> None:
        self.push_back(value)

    def extend(self, values: Iterable[T]) -> None:
        # All are read first, since they may be this container's own elements.
        items = list(values)
        if hasattr(self, "insert_all"):
            self.insert_all(items)
        else:
            for item in items:
                self.push_back(item)

    def remove(self, value: T) -> None:
        self.erase(self.index(value))

    def reverse(self) -> None:
        self.assign(list(self)[::-1])

    def sort(self, *, key: Any = None, reverse: bool = False) -> None:
        self.assign(sorted(self, key=key, reverse=reverse))

    def __add__(self, other: Iterable[T]) -> list[T]:
        return [*self.copy(), *other]

    def pop(self, index: int = -1) -> T:
        return self.take(checked_index(self, index))  # type: ignore[no-any-return]

    def index(self, value: T, *bounds: int) -> int:
        return list(self).index(value, *bounds)

    def count(self, value: T) -> int:
        return list(self).count(value)

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, SequenceView | list | tuple) else NotImplemented

    def __repr__(self) -> str:
        return f"{type(self).__qualname__}({list(self)})"


@abc.Mapping.register
class MappingView(_Container, Generic[K, T]):
    __slots__ = ()

    def __getitem__(self, key: K) -> T:
        if key not in self:
            raise KeyError(key)
        return self.at(key)  # type: ignore[no-any-return]

    def __setitem__(self, key: K, value: T) -> None:
        self.set(key, value)

    def __delitem__(self, key: K) -> None:
        if not self.erase(key):
            raise KeyError(key)

    def __contains__(self, key: object) -> bool:
        return self._cxx_has(key)

    def __iter__(self) -> Iterator[K]:
        yield from self.keys()

    def values(self) -> list[T]:
        return [self[key] for key in self]

    def items(self) -> list[tuple[K, T]]:
        return [(key, self[key]) for key in self]

    def get(self, key: K, default: Any = None) -> Any:
        return self.at(key) if key in self else default

    def pop(self, key: K, *default: Any) -> Any:
        if key in self:
            return self.take(key)
        if not default:
            raise KeyError(key)
        return default[0]

    def setdefault(self, key: K, default: T) -> T:
        if key not in self:
            self[key] = default
        return self[key]

    def update(self, other: abc.Mapping[K, T] | Iterable[tuple[K, T]] = (), /, **named: T) -> None:
        for key, value in (*dict(other).items(), *named.items()):
            self.set(key, value)

    def __eq__(self, other: object) -> bool:
        return dict(self.items()) == dict(other.items()) if isinstance(other, abc.Mapping) else NotImplemented

    def __repr__(self) -> str:
        return f"{type(self).__qualname__}({dict(self.items())})"


@abc.Set.register
class SetView(_Container, Generic[T]):
    __slots__ = ()

    def __contains__(self, value: object) -> bool:
        return self._cxx_has(value)

    def __iter__(self) -> Iterator[T]:
        yield from self.values()

    def add(self, value: T) -> None:
        self.insert(value)

    def update(self, values: Iterable[T]) -> None:
        for value in list(values):
            self.insert(value)

    def __ior__(self, values: Iterable[T]) -> Any:
        self.update(values)
        return self

    def discard(self, value: T) -> None:
        self.erase(value)

    def remove(self, value: T) -> None:
        if not self.erase(value):
            raise KeyError(value)

    def __eq__(self, other: object) -> bool:
        return set(self) == set(other) if isinstance(other, abc.Set) else NotImplemented

    def __repr__(self) -> str:
        return f"{type(self).__qualname__}({list(self)})"


class OptionalView(_View):
    __slots__ = ()

    _cxx_optional = True

    def __bool__(self) -> bool:
        return bool(self.has_value())
