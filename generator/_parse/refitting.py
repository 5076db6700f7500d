"""Serving a request from the model of an earlier one, where reading the headers again would find the same."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from generator._model.declarations import Declaration, Record, Unread, UnreadKind
from generator._model.model import Model
from generator._model.request import Request
from generator._model.types import EnumType, RecordType, Type
from generator._parse.closure.mentions import named_in, types_in
from generator._parse.headers import Headers
from generator._parse.read.declarations import as_unread
from generator._parse.scan.naming import without_class_key
from generator._parse.scan.selection import Selection

# A refitted model may list its classes in another order than a new one would. Up to this size, reading is quick.
_MOST_FUNCTIONS_TO_READ_AGAIN = 3000

_Kept = TypeVar("_Kept", bound=Declaration)


@dataclass(frozen=True)
class Transcript:
    """A model with all that it was read by. `skipped` and `follow_ups` have the answers of the request's functions."""

    model: Model
    request: Request
    skipped: Mapping[tuple[str, str], bool]
    follow_ups: tuple[str, ...]


def read(headers: Headers, request: Request) -> Transcript:
    skipped: dict[tuple[str, str], bool] = {}

    def skips(name: str, header: str) -> bool:
        if (name, header) not in skipped:
            skipped[name, header] = request.skips(name, header)
        return skipped[name, header]

    model = headers.read(replace(request, skips=skips))
    return Transcript(model, _as_data(request), skipped, tuple(request.follow_ups(model)))


def _no_answer(*question: object) -> Any:
    raise AssertionError("a stored request is only compared")


def _as_data(request: Request) -> Request:
    return replace(request, skips=_no_answer, follow_ups=_no_answer)


def refitted(earlier: Transcript, request: Request, headers: Callable[[], Headers]) -> Model | None:
    """The request's model, or None if it takes reading. The `headers` are parsed only to look up a type's name."""
    model = _refitted(earlier, request, headers)
    return model if model and tuple(request.follow_ups(model)) == earlier.follow_ups else None


def _refitted(earlier: Transcript, request: Request, headers: Callable[[], Headers]) -> Model | None:
    before, model = earlier.request, earlier.model
    if replace(_as_data(request), names=before.names, queries=before.queries) != before:
        return None
    changed = {key: answer for key, answer in earlier.skipped.items() if request.skips(*key) != answer}
    if not changed and (request.names, request.queries) == (before.names, before.queries):
        return model
    size = len(model.functions) + sum(len(each.functions) for each in model.records.values())
    if size <= _MOST_FUNCTIONS_TO_READ_AGAIN or any(changed.values()):
        return None
    return _Refit(earlier, request).model({name for name, _ in changed}, headers)


class _Refit:
    def __init__(self, earlier: Transcript, request: Request) -> None:
        self._model = earlier.model
        self._before = earlier.request
        self._was_skipped = {name for (name, _), answer in earlier.skipped.items() if answer}
        self._request = request
        self._selection = Selection(request, ())
        self._tags: dict[str, Declaration] = {each.type.spelling: each for each in self._model.enumerations}
        self._tags |= {spelling: each for spelling, each in self._model.records.items() if each.exposed}

    def model(self, newly_skipped: set[str], headers: Callable[[], Headers]) -> Model | None:
        types = self._types(headers)
        names = set(self._request.names) ^ set(self._before.names)
        if types is None or not all(self._is_read_anyway(each, types.get(each)) for each in names):
            return None
        # Nobody had asked whether to skip what a rule named.
        unnamed = (each for name in names - set(self._request.names) for each in self._untyped.get(name, ()))
        newly_skipped |= {_name_of(each) for each in unnamed if self._selection.skips(each)}
        model = self._without(newly_skipped) if newly_skipped else self._model
        return model and replace(model, types=types)

    @cached_property
    def _untyped(self) -> Mapping[str, list[Declaration]]:
        """The functions and variables, members among them, by their qualified names."""
        model = self._model
        members = (one for each in model.records.values() for one in (*each.functions, *each.variables))
        typed = {_name_of(each) for each in (*self._tags.values(), *model.aliases)}
        found: dict[str, list[Declaration]] = {}
        for each in (*model.functions, *model.variables, *members):
            found.setdefault(_name_of(each), []).append(each)
        return {name: each for name, each in found.items() if name not in typed}

    def _types(self, headers: Callable[[], Headers]) -> dict[str, Type] | None:
        model, texts = self._model, dict.fromkeys((*self._request.names, *self._request.queries))
        known: dict[str, Type | None] = dict.fromkeys((*self._before.names, *self._before.queries))
        known |= {"::".join(each.namespace): None for each in (*model.functions, *self._tags.values())}
        known |= {name: None for name, (first, *_) in self._untyped.items() if not _is_constructor(first)}
        known |= {spelling: getattr(each, "type", None) for spelling, each in self._tags.items()}
        known |= model.types
        if unknown := tuple(each for each in texts if each not in known):
            if self._request.matchers:  # One of them may adapt such a type.
                return None
            known |= headers().read(Request(discover=False, macros=False, queries=unknown)).types
        return {**model.types, **{text: type_ for text in texts if (type_ := known.get(text))}}

    def _is_read_anyway(self, name: str, type_: Type | None) -> bool:
        """Whether it makes no difference that a rule names it."""
        if type_ is None:
            found = self._untyped.get(name, ())
            is_listed = name in self._model.nearby_names and name not in self._was_skipped
            return bool(found) and all(each.parent or (is_listed and self._is_covered(each)) for each in found)
        tag = self._tags.get(type_.spelling)
        if tag is None or self._selection.skips(tag) or self._request.skips(type_.spelling, tag.place.header):
            return False
        return self._is_covered(tag) and (not getattr(type_, "template", None) or type_.spelling in self._mentioned)

    def _is_covered(self, declaration: Declaration) -> bool:
        selection, namespace = self._selection, declaration.namespace
        is_own = any(name in self._model.nearby_names for name in (_name_of(declaration), "::".join(namespace)))
        return selection.covers(namespace, is_own) and not selection.skipped_namespace(namespace)

    @cached_property
    def _mentioned(self) -> set[str]:
        return _mentioned_in(self._model)

    def _without(self, names: set[str]) -> Model | None:
        """None unless all are functions or variables, and whatever they led to is still reached."""
        if not names <= self._untyped.keys():
            return None
        model, dropped = self._model, list[Declaration]()

        def kept(declarations: Iterable[_Kept]) -> tuple[_Kept, ...]:
            def stays(each: Declaration) -> bool:
                return _name_of(each) not in names or getattr(each, "instance", None) is not None

            dropped.extend(each for each in declarations if not stays(each))
            return tuple(filter(stays, declarations))

        def trimmed(record: Record) -> Record:
            fields = ("functions", "variables", "templates", "protected")
            return replace(record, **{name: kept(getattr(record, name)) for name in fields})  # type: ignore[arg-type]

        model = replace(
            model,
            records={spelling: trimmed(each) for spelling, each in model.records.items()},
            functions=kept(model.functions),
            variables=kept(model.variables),
            templates=kept(model.templates),
            unread=kept(model.unread),
        )
        mentioned = _mentioned_in(model)
        for type_ in (each for declaration in dropped for each in _named_in(declaration)):
            tag = self._tags.get(type_.spelling)
            is_found_alone = tag is None or (not getattr(type_, "template", None) and self._is_covered(tag))
            if not is_found_alone and type_.spelling not in mentioned:
                return None
        first: dict[str, Unread] = {_name_of(each): as_unread(each, UnreadKind.SKIPPED) for each in reversed(dropped)}
        return replace(model, unread=(*model.unread, *first.values()))


def _name_of(declaration: Declaration) -> str:
    return without_class_key(declaration.qualified_name)


def _is_constructor(declaration: Declaration) -> bool:
    """C++ also reads `C::C` as the class."""
    return (declaration.parent or "").partition("<")[0].rpartition("::")[2] == declaration.name


def _named_in(declaration: Declaration) -> Iterator[RecordType | EnumType]:
    return (each for type_ in types_in(declaration) for each in named_in(type_))


def _mentioned_in(model: Model) -> set[str]:
    """The types in plain signatures. Those of a template's instance do not count, since it may go too."""
    plain = (each for each in model.records.values() if each.exposed and not each.type.template)
    members = (one for each in plain for one in (*each.functions, *each.variables))
    return {each.spelling for one in (*model.functions, *model.variables, *members) for each in _named_in(one)}
