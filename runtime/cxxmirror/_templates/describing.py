"""The C++ types that Python's values and types stand for."""

from __future__ import annotations

import sys

from cxxmirror._abi import CALLABLE, TEXT, UNTYPED
from cxxmirror._core.state import READ_ONLY
from cxxmirror._core.values import Out
from cxxmirror._pointer.pointer import Pointer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from cxxmirror._templates.protocols import Package

STRING = "std::basic_string<char>"
_PYTHON_TYPES: dict[type, str] = {
    bool: "bool",
    int: "int",
    float: "double",
    complex: "std::complex<double>",
    str: STRING,
    bytes: "std::vector<unsigned char>",
    bytearray: "std::vector<unsigned char>",
    type(None): "decltype(nullptr)",
}
# By module and name, so that nothing is imported to find out.
_LIBRARY_TYPES = {
    ("datetime", "timedelta"): "std::chrono::microseconds",
    ("datetime", "datetime"): "std::chrono::system_clock::time_point",
    ("pathlib", "PurePath"): "std::filesystem::path",
}
_CONTAINERS: dict[type, str] = {list: "vector", set: "set", frozenset: "set", dict: "map", tuple: "tuple"}
# By the codes of `struct`, which NumPy and ctypes share.
_SCALARS = {
    **{"b": "signed char", "h": "short", "i": "int", "l": "long", "q": "long long"},
    **{"B": "unsigned char", "H": "unsigned short", "I": "unsigned int"},
    **{"L": "unsigned long", "Q": "unsigned long long"},
    **{"?": "bool", "c": "char", "u": "wchar_t", "f": "float", "d": "double", "g": "long double"},
    **{"F": "std::complex<float>", "D": "std::complex<double>", "z": "const char *", "P": "void *"},
}
_WIDENING = ("int", "long", "unsigned long", "double", "std::complex<double>")
_DEEPEST = 32


class CxxType:
    """An instance that has no class, since its values cross as Python's own. It can go in brackets."""

    def __init__(self, package: Package, spelling: str) -> None:
        self._cxx_type = (package, spelling)

    def __repr__(self) -> str:
        return f"<C++ type {self._cxx_type[1]}>"

    def __call__(self, *args: object, **kwargs: object) -> None:
        raise TypeError(f"{self._cxx_type[1]} has no class: pass a Python value where C++ takes one")


class Describer:
    """`package` becomes the one that knows every class that was described, if that inherits the first."""

    def __init__(self, package: Package) -> None:
        self.package = package

    def _own(self, package: Package, spelling: str) -> str | None:
        home = package.home
        if self.package in home.lineage():
            self.package = home
        return spelling if home in self.package.lineage() or spelling.startswith("std::") else None

    # ---- Brackets ----

    def brackets(self, given: object) -> list[str | dict[str, str]]:
        return [self._bracket(each) for each in (given if type(given) is tuple else (given,))]

    def _bracket(self, item: Any) -> str | dict[str, str]:
        if isinstance(item, str):
            return {"text": item}
        if isinstance(item, int) and (enum := hasattr(type(item), "_cxx_type") and self.type(type(item))):
            return f"static_cast<{enum}>({int(item)})"
        if isinstance(item, bool):
            return "true" if item else "false"
        if isinstance(item, int) or _scalar_code(type(item)) in (*"bhilqBHILQ",):
            number = int(getattr(item, "value", item))
            return f"{number}{'ULL' * (number >= 2**63)}"
        if spelling := self.type(item):
            return {"text": spelling} if _has_text(item) else spelling
        raise TypeError(f"{item!r} stands for no C++ type or value of this package; C++ text goes in a string")

    def type(self, given: Any) -> str | None:
        if given is None:
            return "void"
        origin = getattr(given, "__origin__", None)
        if origin in _CONTAINERS:
            arguments = [each if isinstance(each, str) else self.type(each) for each in given.__args__]
            return None if None in arguments else _container(_CONTAINERS[origin], arguments)
        if own := getattr(given, "_cxx_type", None):
            return self._own(*own)
        if dtype := getattr(sys.modules.get("numpy"), "dtype", None):
            given = given.type if isinstance(given, dtype) else given
        if not isinstance(given, type):
            return None
        given = getattr(given, "Native", given) if issubclass(given, BaseException) else given
        if issubclass(given, Pointer):
            layout: Any = given._cxx
            return self._own(layout.library, layout.name) if hasattr(layout, "library") else f"{layout.name} *"
        return _SCALARS.get(_scalar_code(given)) or next(filter(None, map(_known_type, given.__mro__)), None)

    # ---- Arguments ----

    def argument(self, value: Any) -> str:
        if isinstance(value, str):
            return TEXT
        if isinstance(value, Out):
            held = None if value.value is None else self._value(value.value, 0)
            return f"{held}&" if held else UNTYPED
        if isinstance(value, Pointer):
            spelling = self.type(type(value))
            if spelling is None or spelling.endswith(("]", ")")):
                return UNTYPED
            const = "const " if getattr(value, "_cxx_flags", 0) & READ_ONLY else ""
            return const + spelling + ("&" if hasattr(value._cxx, "library") else "")
        return self._value(value, 0) or (self._callable(value) if callable(value) else UNTYPED)

    def _value(self, value: Any, depth: int) -> str | None:
        kind = type(value)
        if isinstance(value, int) and not hasattr(kind, "_cxx_type") and kind is not bool:
            return "int" if -(2**31) <= value < 2**31 else "long" if value < 2**63 else "unsigned long"
        name = next((name for container, name in _CONTAINERS.items() if isinstance(value, container)), None)
        if name is None:
            return self.type(kind) or _array(value)
        if depth == _DEEPEST:
            return None
        columns = (
            [[each] for each in value] if name == "tuple" else [value, value.values()] if name == "map" else [value]
        )
        arguments = [self._common(each, depth + 1) for each in columns]
        return None if None in arguments else _container(name, arguments)

    def _common(self, values: Any, depth: int) -> str | None:
        """The type that holds them all. Numbers widen, and an empty container goes with the others."""
        kinds = set(map(type, values))
        if kinds == {int}:
            values = (min(values), max(values))
        elif len(kinds) == 1 and kinds <= {float, str, bool}:
            values = (next(iter(values)),)
        typed = (each for each in values if type(each) not in (list, set, dict) or each)
        found = {self._value(each, depth) for each in typed}
        if len(found) == 1 or None in found or not found:
            return found.pop() if len(found) == 1 else None
        for wider in _WIDENING[1:]:
            widened = {_widened(str(each), wider) for each in found}
            if len(widened) == 1:
                return widened.pop()
        return None

    def _callable(self, value: Any) -> str:
        """What is not annotated is found out from how C++ calls it."""
        function = getattr(value, "__func__", value)
        is_bound = function is not value
        if type(function).__module__ == "cxxmirror._native":
            function = getattr(function, "__wrapped__", function)
        if not hasattr(function, "__code__") and not isinstance(value, type):
            function, is_bound = type(value).__call__, True
        if type(function) is not type(_array) or not function.__annotations__:
            return f"{CALLABLE} {UNTYPED}(...)"
        from typing import get_type_hints

        try:
            hints = get_type_hints(function)
        except (NameError, AttributeError, SyntaxError, TypeError):  # Text may name something local, or no type.
            hints = {}
        code = function.__code__
        names = code.co_varnames[is_bound : code.co_argcount]
        names = names[: len(names) - len(function.__defaults__ or ())] if function.__defaults__ else names
        parameters = [self._parameter(hints[name]) if name in hints else None for name in names]
        listed = (
            "..."
            if None in parameters or function.__defaults__ or code.co_flags & 0x04
            else ", ".join(map(str, parameters))
        )
        result = (
            "void" if hints.get("return") is type(None) else self.type(hints["return"]) if "return" in hints else None
        )
        return f"{CALLABLE} {result or UNTYPED}({listed})"

    def _parameter(self, hint: Any) -> str | None:
        spelling = self.type(hint)
        return f"{spelling}&" if spelling and hasattr(getattr(hint, "_cxx", None), "library") else spelling


def _has_text(given: Any) -> bool:
    return isinstance(given, str) or any(map(_has_text, getattr(given, "__args__", ())))


def _container(name: str, arguments: Iterable[str | None]) -> str:
    return f"std::{name}<{', '.join(map(str, arguments))}>"


def _known_type(python: type) -> str | None:
    return _PYTHON_TYPES.get(python) or _LIBRARY_TYPES.get((python.__module__.partition(".")[0], python.__name__))


def _scalar_code(python: type) -> str:
    numpy = sys.modules.get("numpy")
    if numpy and issubclass(python, numpy.number | numpy.bool_):
        return str(numpy.dtype(python).char)
    is_ctypes = issubclass(python, getattr(sys.modules.get("ctypes"), "_SimpleCData", ()))
    return str(getattr(python, "_type_", "")) if is_ctypes else ""


def _array(value: Any) -> str | None:
    """One of one dimension is a vector."""
    try:
        with memoryview(value) as view:
            code, dimensions = view.format.lstrip("@=<"), view.ndim
    except (TypeError, ValueError):
        return None
    element = _SCALARS.get({"Zf": "F", "Zd": "D"}.get(code, code))
    return _container("vector", [element]) if element and dimensions == 1 else None


def _widened(spelling: str, wider: str) -> str:
    """With its innermost number made wider, if it is a narrower one."""
    inner = spelling.rstrip(">")
    for narrower in reversed(_WIDENING[: _WIDENING.index(wider)]):
        if inner == narrower or inner.endswith((f"<{narrower}", f", {narrower}")):
            return inner.removesuffix(narrower) + wider + spelling[len(inner) :]
    return spelling
