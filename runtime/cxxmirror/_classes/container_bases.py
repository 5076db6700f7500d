"""Python's side of containers that stay in C++: data members, references, and instances that a preset names.

These bases make a list, a dict or a set out of a generated class's public methods, such as `size` and `erase`. A
generated class replaces what C++ can do in one call. One of ABI 1 replaces nothing.
"""

from __future__ import annotations

from cxxmirror._classes.dunders import checked_index, iterate_by_index, listed, rising
from cxxmirror._core.values import frozen

TYPE_CHECKING = False  # `typing` and `collections` take longer to import than a whole package
if TYPE_CHECKING:
    # A checker does not see `register`, and a real base would bring a metaclass that bound classes cannot have.
    from collections import abc
    from collections.abc import Callable, Iterable, Iterator
    from collections.abc import Sequence as _Sequence
    from collections.abc import Set as _Set
    from typing import Any, Generic, Self, SupportsIndex, TypeVar, overload

    T = TypeVar("T")
    K = TypeVar("K")
    U = TypeVar("U")
else:
    import _collections_abc as abc

    class Generic:
        __slots__ = ()
        __class_getitem__ = classmethod(type(list[int]))

    _Sequence = _Set = Generic
    T = K = object

_DOES_NOT_FIT = (TypeError, OverflowError)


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
        except _DOES_NOT_FIT:
            return False


@abc.Sequence.register
class SequenceView(_Container, _Sequence[T]):
    __slots__ = ()

    def _cxx_slice(self, start: int, step: int, count: int) -> list[T]:
        return [self.get(place) for place in range(start, start + step * count, step)]

    def _cxx_erase(self, start: int, step: int, count: int) -> None:
        for place in reversed(range(start, start + step * count, step)):
            self.erase(place)

    def _cxx_replace(self, start: int, step: int, count: int, values: list[T]) -> None:
        items = self[:]
        items[start : start + step * count : step] = values
        self.assign(items)

    if TYPE_CHECKING:

        @overload
        def __getitem__(self, index: SupportsIndex) -> T: ...
        @overload
        def __getitem__(self, index: slice) -> list[T]: ...

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return self.get(checked_index(self, index))
        start, stop, step = index.indices(len(self))
        if step == 1 and start <= stop:
            return self._cxx_slice(start, 1, stop - start)
        places = range(start, stop, step)
        items = self._cxx_slice(*rising(places))
        return items if places.step > 0 else items[::-1]

    def __setitem__(self, index: Any, value: Any) -> None:
        if not isinstance(index, slice):
            self.set(checked_index(self, index), value)
            return
        values = listed(value)
        places = range(len(self))[index]
        if places.step != 1 and len(values) != len(places):
            raise ValueError(
                f"attempt to assign sequence of size {len(values)} to extended slice of size {len(places)}"
            )
        if len(values) != len(places) and not hasattr(self, "push_back"):
            raise TypeError(f"the array has room for {len(places)} elements there, not {len(values)}")
        self._cxx_replace(*rising(places), values if places.step > 0 else values[::-1])

    def __delitem__(self, index: SupportsIndex | slice) -> None:
        if isinstance(index, slice):
            self._cxx_erase(*rising(range(len(self))[index]))
        else:
            self.erase(checked_index(self, index))

    def __iter__(self) -> Iterator[T]:
        return iterate_by_index(self, len, type(self).get)  # type: ignore[attr-defined]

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

    def pop(self, index: int = -1) -> T:
        return self.take(checked_index(self, index))  # type: ignore[no-any-return]

    def remove(self, value: T) -> None:
        self.erase(self.index(value))

    def reverse(self) -> None:
        if hasattr(self, "_cxx_permute"):
            self._cxx_permute(list(range(len(self) - 1, -1, -1)))
        else:
            self[:] = self[::-1]

    def sort(self, *, key: Any = None, reverse: bool = False) -> None:
        items = self[:]
        if hasattr(self, "_cxx_permute"):
            keys: list[Any] = items if key is None else list(map(key, items))
            order = sorted(range(len(keys)), key=keys.__getitem__, reverse=reverse)
            del items, keys  # or they would count as elements that the program holds
            self._cxx_permute(order)
        else:
            self[:] = sorted(items, key=key, reverse=reverse)

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        """Reads in blocks that grow, so that it costs no more than twice the way to the element."""
        places, count = range(len(self))[start:stop], 8
        while block := places[:count]:
            items = self[block.start : block.stop]
            if value in items:
                return block.start + items.index(value)
            places, count = places[count:], 2 * count
        raise ValueError(f"{value!r} is not in list")

    def count(self, value: Any) -> int:
        from operator import countOf

        return countOf(self, value)

    # There is no `__radd__`: with one, `a_list += view` would make a new list and leave the old one as it was.
    def __add__(self, other: Iterable[T]) -> list[T]:
        return [*self.copy(), *other]

    def __iadd__(self, values: Iterable[T]) -> Any:
        self.extend(values)
        return self

    def __mul__(self, count: int) -> list[T]:
        return [*self.copy()] * count if isinstance(count, int) else NotImplemented

    __rmul__ = __mul__

    def __imul__(self, count: int) -> Self:
        if not isinstance(count, int):
            return NotImplemented
        if count > 0:
            self.extend(self[:] * (count - 1))
        else:
            del self[:]
        return self

    def _cxx_order(self, other: object, compare: Callable[[Any, Any], bool]) -> bool:
        if not isinstance(other, SequenceView | list | tuple):
            return NotImplemented  # type: ignore[no-any-return]
        differing = (pair for pair in zip(self, other, strict=False) if not pair[0] == pair[1])  # noqa: SIM201
        return compare(*next(differing, (len(self), len(other))))

    def __eq__(self, other: object) -> bool:
        from operator import eq

        if not isinstance(other, SequenceView | list | tuple):
            return NotImplemented
        return len(self) == len(other) and all(map(eq, self, other))

    def __lt__(self, other: abc.Sequence[T]) -> bool:
        return self._cxx_order(other, lambda mine, theirs: mine < theirs)

    def __le__(self, other: abc.Sequence[T]) -> bool:
        return self._cxx_order(other, lambda mine, theirs: mine <= theirs)

    def __gt__(self, other: abc.Sequence[T]) -> bool:
        return self._cxx_order(other, lambda mine, theirs: mine > theirs)

    def __ge__(self, other: abc.Sequence[T]) -> bool:
        return self._cxx_order(other, lambda mine, theirs: mine >= theirs)

    def __repr__(self) -> str:
        return f"{type(self).__qualname__}({self[:]})"


@abc.Mapping.register
class MappingView(_Container, Generic[K, T]):
    __slots__ = ()

    if TYPE_CHECKING:

        def keys(self) -> list[K]: ...

    def _cxx_last_key(self) -> K:
        return self.keys()[-1]

    def _cxx_by_key(self, key: K, call: Callable[[Any, K], U]) -> U:
        try:
            return call(self, key)
        except (KeyError, *_DOES_NOT_FIT):
            if key in self:
                raise
        raise KeyError(key)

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
        return iter(self.keys())

    def __reversed__(self) -> Iterator[K]:
        return reversed(self.keys())

    def values(self) -> list[T]:
        return [self.at(key) for key in self]

    def items(self) -> list[tuple[K, T]]:
        return [(key, self.at(key)) for key in self]

    def get(self, key: K, default: Any = None) -> Any:
        return self.at(key) if key in self else default

    def pop(self, key: K, *default: Any) -> Any:
        if key in self:
            return self.take(key)
        if not default:
            raise KeyError(key)
        return default[0]

    def popitem(self) -> tuple[K, T]:
        if not self:
            raise KeyError("popitem(): dictionary is empty")
        key = self._cxx_last_key()
        return key, self.take(key)

    def setdefault(self, key: K, default: Any = None) -> T:
        if key not in self:
            self[key] = default
        return self[key]

    def update(self, other: abc.Mapping[K, T] | Iterable[tuple[K, T]] = (), /, **named: T) -> None:
        entries = other.items() if isinstance(other, MappingView) else dict(other).items()
        for key, value in (*entries, *named.items()):
            self.set(key, value)

    def __or__(self, other: abc.Mapping[K, T] | MappingView[K, T]) -> dict[K, T]:
        return {**self.copy(), **other} if isinstance(other, abc.Mapping) else NotImplemented

    def __ror__(self, other: abc.Mapping[K, T]) -> dict[K, T]:
        return {**other, **self.copy()} if isinstance(other, abc.Mapping) else NotImplemented

    def __ior__(self, other: abc.Mapping[K, T] | Iterable[tuple[K, T]]) -> Self:  # type: ignore[misc]
        self.update(other)
        return self

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, abc.Mapping):
            return NotImplemented
        return len(self) == len(other) and dict(self.items()) == dict(other.items())

    def __repr__(self) -> str:
        return f"{type(self).__qualname__}({dict(self.items())})"


@abc.Set.register
class SetView(_Container, _Set[T]):
    """Operators give Python sets. C++ says what is a member, as a class may have an order and no `==`."""

    __slots__ = ()

    if TYPE_CHECKING:

        def values(self) -> list[T]: ...

    def _cxx_members(self) -> list[T]:
        values = self.values()
        return list(map(frozen, values)) if set(map(type, values)) & {list, tuple, set} else values

    def _cxx_split(self, values: Iterable[U]) -> tuple[list[U], list[U]]:
        """Those that are members, and the others."""
        inside: list[U] = []
        outside: list[U] = []
        for value in values._cxx_members() if isinstance(values, SetView) else values:
            (inside if value in self else outside).append(value)
        return inside, outside

    def __contains__(self, value: object) -> bool:
        return self._cxx_has(value)

    def __iter__(self) -> Iterator[T]:
        return iter(self.values())

    def add(self, value: T) -> None:
        self.insert(value)

    def discard(self, value: T) -> None:
        self.erase(value)

    def remove(self, value: T) -> None:
        if not self.erase(value):
            raise KeyError(value)

    def pop(self) -> T:
        for value in self:
            self.erase(value)
            return value
        raise KeyError("pop from an empty set")

    def isdisjoint(self, other: Iterable[Any]) -> bool:
        return not any(map(self.__contains__, other))

    def issuperset(self, other: Iterable[Any]) -> bool:
        return all(map(self.__contains__, other))

    def issubset(self, other: Iterable[Any]) -> bool:
        others = _as_set(other)
        return len(self) <= len(others) and all(value in others for value in self._cxx_members())

    def union(self, *others: Iterable[U]) -> set[T | U]:
        return {*self._cxx_members(), *(value for other in others for value in self._cxx_split(other)[1])}

    def intersection(self, *others: Iterable[Any]) -> set[T]:
        common = self._cxx_split(others[0])[0] if others else self._cxx_members()
        return set(common).intersection(*others[1:])

    def difference(self, *others: Iterable[Any]) -> set[T]:
        left = self._cxx_members()
        for other in map(_as_set, others):
            left = [value for value in left if value not in other]
        return set(left)

    def symmetric_difference(self, other: Iterable[U]) -> set[T | U]:
        others = _as_set(other)
        return {*self.difference(others), *self._cxx_split(others)[1]}

    def update(self, values: Iterable[T] = (), *others: Iterable[T]) -> None:
        for value in [value for other in (values, *others) for value in other]:
            self.insert(value)

    def intersection_update(self, *others: Iterable[Any]) -> None:
        for other in others:
            self.assign(self._cxx_split(other)[0])

    def difference_update(self, *others: Iterable[Any]) -> None:
        for other in others:
            for value in self._cxx_split(other)[0]:
                self.erase(value)

    def symmetric_difference_update(self, other: Iterable[T]) -> None:
        inside, outside = self._cxx_split(other)
        self.update(outside)
        self.difference_update(inside)

    def __or__(self, other: abc.Set[U]) -> set[T | U]:
        return self.union(other) if isinstance(other, abc.Set) else NotImplemented

    def __and__(self, other: abc.Set[Any]) -> set[T]:
        return self.intersection(other) if isinstance(other, abc.Set) else NotImplemented

    def __sub__(self, other: abc.Set[Any]) -> set[T]:
        return self.difference(other) if isinstance(other, abc.Set) else NotImplemented

    def __xor__(self, other: abc.Set[U]) -> set[T | U]:
        return self.symmetric_difference(other) if isinstance(other, abc.Set) else NotImplemented

    def __rsub__(self, other: abc.Set[U]) -> set[U]:  # type: ignore[misc]
        return set(self._cxx_split(other)[1]) if isinstance(other, abc.Set) else NotImplemented

    __ror__, __rand__, __rxor__ = __or__, __and__, __xor__  # type: ignore[assignment]

    def __ior__(self, values: Iterable[T]) -> Self:  # type: ignore[misc, override]
        self.update(values)
        return self

    def __iand__(self, values: Iterable[Any]) -> Self:
        self.intersection_update(values)
        return self

    def __isub__(self, values: Iterable[Any]) -> Self:
        self.difference_update(values)
        return self

    def __ixor__(self, values: Iterable[T]) -> Self:  # type: ignore[misc, override]
        self.symmetric_difference_update(values)
        return self

    def __eq__(self, other: object) -> bool:
        return len(self) == len(other) and self.issubset(other) if isinstance(other, abc.Set) else NotImplemented

    def __le__(self, other: abc.Set[Any]) -> bool:
        return self.issubset(other) if isinstance(other, abc.Set) else NotImplemented

    def __lt__(self, other: abc.Set[Any]) -> bool:
        return len(self) < len(other) and self.issubset(other) if isinstance(other, abc.Set) else NotImplemented

    def __ge__(self, other: abc.Set[Any]) -> bool:
        return len(self) >= len(other) and self.issuperset(other) if isinstance(other, abc.Set) else NotImplemented

    def __gt__(self, other: abc.Set[Any]) -> bool:
        return len(self) > len(other) and self.issuperset(other) if isinstance(other, abc.Set) else NotImplemented

    def __repr__(self) -> str:
        return f"{type(self).__qualname__}({list(self)})"


def _as_set(values: Iterable[U]) -> abc.Set[U]:
    return values if isinstance(values, abc.Set) else set(map(frozen, values))


class OptionalView(_View):
    __slots__ = ()

    _cxx_optional = True

    def __bool__(self) -> bool:
        return bool(self.has_value())
