"""Copying and pickling the objects of bound classes."""

from __future__ import annotations

import copy
from collections import abc
from importlib import import_module
from types import MemberDescriptorType
from typing import Any

from cxxmirror._core.values import Optional
from cxxmirror._pointer.pointer import Pointer


def copy_of_subclass(source: Any) -> Any:
    """By C++'s copy constructor, with the attributes of the Python half."""
    cls: Any = type(source)
    twin = cls.__new__(cls)
    cls._cxx.python.__init__(twin, source)
    for half in getattr(cls, "_cxx_halves", {}).values():
        half.copy(source, twin)
    _set_attributes(twin, _attributes_of(source))
    return twin


def _attributes_of(wrapper: Any) -> dict[str, Any]:
    own = (each for each in type(wrapper).__mro__ if each not in wrapper._cxx.python.__mro__)
    slots = (name for each in own for name, member in vars(each).items() if isinstance(member, MemberDescriptorType))
    found = {name: getattr(wrapper, name) for name in slots if hasattr(wrapper, name)} | getattr(
        wrapper, "__dict__", {}
    )
    return {name: value for name, value in found.items() if not name.startswith("_cxx_")}


def _set_attributes(wrapper: Any, attributes: abc.Mapping[str, Any]) -> None:
    for name, value in attributes.items():
        object.__setattr__(wrapper, name, value)


def deep_copy(source: Any, memo: dict[int, Any]) -> Any:
    """C++ decides how deep its own copy goes."""
    if "constructor" not in source._cxx.table or (not source._cxx.size and hasattr(source, "__len__")):
        # A set's `copy` gives a Python set only if that can hash its members.
        members = source.copy() if isinstance(source, abc.Set) else None  # type: ignore[attr-defined]
        return copy.deepcopy(members if isinstance(members, set) else _plain(source), memo)
    if getattr(type(source), "__copy__", None) is None:
        make, arguments = source.__reduce__()
        return make(*copy.deepcopy(arguments, memo))
    twin = memo[id(source)] = copy.copy(source)
    if isinstance(twin, Pointer):
        _set_attributes(twin, copy.deepcopy(_attributes_of(source), memo))
    return twin


def reduced(wrapper: Any) -> tuple[Any, ...]:
    cls, bound = type(wrapper), wrapper._cxx
    if hasattr(cls, "__setstate__"):
        return _with_state, (name_of(cls), wrapper.__getstate__())
    if not bound.is_whole_aggregate:
        raise TypeError(
            f"this {cls.__qualname__} cannot be pickled, since it is no aggregate whose fields Python can all set. "
            "Give it, or a subclass, __getstate__ and __setstate__. It is copied only by a C++ copy constructor; "
            "getPointer() gives a second view"
        )
    fields = {name: _plain(getattr(wrapper, name)) for name in bound.all_fields}
    for name in (each for each in bound.pointer_fields if not isinstance(fields[each], str | None)):
        raise TypeError(
            f"this {cls.__qualname__} cannot be pickled, since nothing says how many elements `{name}` points at. "
            "Give it, or a subclass, __getstate__ and __setstate__"
        )
    return _with_fields, (name_of(cls), fields | _attributes_of(wrapper))


def _plain(value: Any) -> Any:
    """A view of a member, as Python's own container."""
    if isinstance(value, Optional) or hasattr(value, "_cxx_optional"):
        return _plain(value.value()) if value.has_value() else None
    if isinstance(value, abc.Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, abc.Set):
        return list(value)
    return (
        list(map(_plain, value))
        if isinstance(value, abc.Sequence) and not isinstance(value, str | bytes | tuple)
        else value
    )


def name_of(cls: Any) -> Any:
    """What pickle can find a class by. No module lists that of an instance which was compiled on demand."""
    bound = vars(cls.Native if "Native" in vars(cls) else cls).get("_cxx")
    return (bound.library.home.package, bound.name) if bound and bound.library.home is not bound.library else cls


def class_of(name: Any) -> Any:
    return import_module(name[0])._library.instances.spelled(name[1]) if isinstance(name, tuple) else name


def _with_state(name: Any, state: Any) -> Any:
    cls = class_of(name)
    wrapper = cls.__new__(cls)
    wrapper.__setstate__(state)
    return wrapper


def _with_fields(name: Any, fields: abc.Mapping[str, Any]) -> Any:
    cls = class_of(name)
    wrapper = cls.__new__(cls)
    cls._cxx.python.__init__(wrapper)
    _set_attributes(wrapper, fields)
    return wrapper
