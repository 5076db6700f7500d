"""A set of overloads under one name, and the choice among them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import takewhile
from types import NoneType
from typing import Any, NamedTuple

from cxxmirror._abi import OUT_OF_RANGE
from cxxmirror._call.asking import asking
from cxxmirror._call.coercion import Coercion
from cxxmirror._call.overload import OMITTED, Overload
from cxxmirror._core.state import READ_ONLY
from cxxmirror._pointer.pointer import Pointer


class Match(NamedTuple):
    """`ranks` follows the arguments as they were given. `preference` settles what they leave open."""

    overload: Overload
    values: list[Any]
    ranks: list[int]
    preference: tuple[int, ...]


class Function:
    """`role` is `function`, `method`, or `operator`, which gives `NotImplemented` when nothing matches."""

    def __init__(self, name: str, role: str, overloads: Sequence[Overload]) -> None:
        self.name = name
        self.role = role
        self.overloads = overloads
        self.left_out: Callable[[], str] = str  # what an error says of the overloads that are not bound
        self._chosen: dict[object, Match] = {}

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        receiver = None
        if self.role != "function":
            receiver, args = args[0], args[1:]
        match = self.match(receiver, args, kwargs)
        if match is None and self.role != "operator":
            match = self.match_by_coercion(receiver, args, kwargs)
        if match is not None:
            return match.overload.invoke(receiver, match.values)
        if self.role == "operator" and not _is_read_only(receiver, self.overloads):
            return NotImplemented
        raise self.mismatch(receiver, args, kwargs)

    def check(self, /, *args: Any) -> None:
        """Raise the error for arguments that do not fit, if these do not."""
        receiver, args = (None, args) if self.role == "function" else (args[0], args[1:])
        if self.choose(receiver, args, {}) is None:
            raise self.mismatch(receiver, args, {}) from None

    def match(self, receiver: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Match | None:
        match = self.match_as_they_are(receiver, args, kwargs)
        if match is None:
            with asking:
                return self.choose(receiver, args, kwargs)
        return match

    def match_by_coercion(self, receiver: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Match | None:
        """A deleted overload that takes the arguments as they are has refused them."""
        if any(_match(each, receiver, args, kwargs) for each in self.overloads if each.deleted):
            return None
        coercion, matches = Coercion(), list[Match]()
        for overload in (each for each in self.overloads if not each.deleted):
            is_callable = overload.this is None or overload.this.rank(receiver) is not None
            if not is_callable or overload.exact or overload.bind(args, kwargs) is None:
                continue
            named = {each.name: each.converter for each in overload.inputs}
            converters = [*named.values()][: len(args)] + [named[name] for name in kwargs]
            for fitted in coercion.all_fitted(zip(converters, (*args, *kwargs.values()), strict=True)):
                keywords = dict(zip(kwargs, fitted[len(args) :], strict=True))
                matches += filter(None, [_match(overload, receiver, fitted[: len(args)], keywords)])
        return next(iter(self._best(matches, args, kwargs) if len(matches) > 1 else matches), None)

    def has_overloads(self) -> bool:
        return any(not overload.deleted for overload in self.overloads)

    def match_as_they_are(self, receiver: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Match | None:
        """As `choose`, but it remembers the choice for arguments whose kinds say all that ranks depend on."""
        kinds = (_kind_of(receiver), *map(_kind_of, args))
        if kwargs or None in kinds:
            return self.choose(receiver, args, kwargs)
        if (chosen := self._chosen.get(kinds)) is not None:
            return Match(chosen.overload, [*args, *chosen.values], chosen.ranks, chosen.preference)
        match = self.choose(receiver, args, kwargs)
        if match is not None and not match.overload.variadic:
            self._chosen[kinds] = match._replace(values=match.values[len(args) :])
        return match

    def choose(self, receiver: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Match | None:
        """The overload that is no worse than any other in every argument, as in C++."""
        matches = [match for each in self.overloads if (match := _match(each, receiver, args, kwargs))]
        if not matches:
            gathered = ((each, _gathered(each, args)) for each in self.overloads if each.variadic)
            matches = [match for each, given in gathered if (match := _match(each, receiver, given, kwargs))]
        if len(matches) > 1:
            matches = self._best(matches, args, kwargs)
        return matches[0] if matches and not matches[0].overload.deleted else None

    def _best(self, matches: list[Match], args: Sequence[Any], kwargs: Mapping[str, Any]) -> list[Match]:
        in_range = [match for match in matches if max(match.ranks, default=0) < OUT_OF_RANGE]
        if not in_range:
            return [match for match in matches if not match.overload.deleted]
        best = [match for match in in_range if not any(_beats(other, match) for other in in_range)]
        if all(match.ranks == best[0].ranks for match in best):
            preference = min(match.preference for match in best)
            best = [match for match in best if match.preference == preference]
        # C++ types that Python cannot tell apart, such as long and long long, are no reason to refuse.
        if any(_converters(match) != _converters(best[0]) for match in best):
            overloads = [match.overload for match in best]
            raise TypeError(f"{self.name}({_described(args, kwargs)}) is ambiguous between:{_listed(overloads)}")
        return best

    def mismatch(self, receiver: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> TypeError:
        overloads = [overload for overload in self.overloads if not overload.deleted]
        if _is_read_only(receiver, overloads):
            return TypeError(f"{self.name} would change a {type(receiver).__qualname__} that is read-only")
        reasons = "".join(f"\n{each}" for each in dict.fromkeys(_refusals(overloads, args, kwargs)))
        with asking as unavailable:
            self.choose(receiver, args, kwargs)
        reasons += "".join(f"\n{each}" for each in dict.fromkeys(unavailable)) + self.left_out()
        if any(overload.this and overload.this.rank(receiver) is None for overload in overloads):
            args = (receiver, *args)
        return mismatch_error(f"{self.name}({_described(args, kwargs)}) matches none of:{_listed(overloads)}{reasons}")


def mismatch_error(text: str) -> TypeError:
    """Its mark tells it from a `TypeError` that a callback raised."""
    error = TypeError(text)
    vars(error)["_cxx_mismatch"] = True
    return error


def _kind_of(value: Any) -> object:
    """What is the same for all values that every wire ranks alike, or None where the contents matter."""
    kind = type(value)
    if kind is int:
        return value.bit_length() if value >= 0 else ~(~value).bit_length()
    if kind in (float, bool, NoneType) or (kind is str and len(value) != 1):
        return kind
    is_bound = isinstance(value, Pointer) and getattr(value._cxx, "python", None) is kind
    if is_bound and not hasattr(kind, "__len__") and not hasattr(kind, "_cxx_optional"):
        return kind, getattr(value, "_cxx_flags", 0) & READ_ONLY
    return None


def _match(overload: Overload, receiver: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Match | None:
    receiver_rank = 0 if overload.this is None else overload.this.rank(receiver)
    values = None if receiver_rank is None else overload.bind(args, kwargs)
    ranks = None if values is None else overload.rank(values)
    if receiver_rank is None or values is None or ranks is None:
        return None
    if kwargs:
        named = {parameter.name: rank for parameter, rank in zip(overload.inputs, ranks, strict=True)}
        ranks[len(args) :] = [named[name] for name in kwargs]
    omitted = sum(value is OMITTED for value in values)
    preference = (receiver_rank, overload.deleted, overload.table.get("template", False), omitted)
    return Match(overload, values, ranks[: len(args) + len(kwargs)], preference)


def _gathered(overload: Overload, args: Sequence[Any]) -> Sequence[Any]:
    """Separate arguments as the list that a parameter takes. If others follow it, it takes only integers."""
    fixed = len(overload.inputs) - 1 - overload.after_list
    listed = list(takewhile(_is_integer, args[fixed:]) if overload.after_list else args[fixed:])
    is_gathered = len(listed) > 1 if overload.after_list else len(args) >= fixed
    return [*args[:fixed], listed, *args[fixed + len(listed) :]] if is_gathered else args


def _is_integer(value: Any) -> bool:
    """An enumerator is none, since it may be meant for the next parameter."""
    return type(value) is int or (hasattr(type(value), "__index__") and not isinstance(value, int | Pointer))


def _beats(one: Match, other: Match) -> bool:
    return one.ranks != other.ranks and all(a <= b for a, b in zip(one.ranks, other.ranks, strict=False))


def _converters(match: Match) -> list[Any]:
    pairs = zip(match.overload.inputs, match.values, strict=True)
    return [parameter.converter.applied_to(value).gist() for parameter, value in pairs if value is not OMITTED]


def _is_read_only(receiver: Any, overloads: Sequence[Overload]) -> bool:
    return bool(getattr(receiver, "_cxx_flags", 0) & READ_ONLY) and all(
        overload.this is not None and overload.this.rank(receiver) is None for overload in overloads
    )


def _refusals(overloads: Sequence[Overload], args: Sequence[Any], kwargs: Mapping[str, Any]) -> Iterator[str]:
    for overload in overloads:
        for (name, converter, _), value in zip(overload.inputs, overload.bind(args, kwargs) or (), strict=False):
            if value is not OMITTED and converter.rank(value) is None and (why := converter.refusal(value)):
                yield f"'{name}' {why}"


def _described(args: Sequence[Any], kwargs: Mapping[str, Any]) -> str:
    def kind(value: Any) -> str:
        read_only = isinstance(value, Pointer) and getattr(value, "_cxx_flags", 0) & READ_ONLY
        return f"{'read-only ' if read_only else ''}{type(value).__qualname__}"

    given = [kind(value) for value in args if value is not OMITTED]
    return ", ".join([*given, *(f"{name}={kind(value)}" for name, value in kwargs.items())])


def _listed(overloads: Sequence[Overload]) -> str:
    return "".join(f"\n    {overload.signature}" for overload in overloads)
