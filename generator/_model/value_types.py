"""C++ types that cross as a Python value by way of a simpler type. The generator knows them only from here.

To add one, list it in `VALUE_TYPES` and write its codec in a module of `cxxmirror._codecs`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from generator._model.types import RecordType, ScalarKind, ScalarType, Type


@dataclass(frozen=True, kw_only=True)
class Form:
    """How one type crosses. In a hint, `module:name` in backticks is a class of Python's standard library."""

    # `module.function` under `cxxmirror._codecs`. It is given the wire of `inner`, and then `arguments`.
    codec: str
    arguments: tuple[str | int, ...] = ()
    # A number, TEXT, or a `tuple_of` these.
    inner: Type
    # C++ expressions of `value`: from `inner` to the type, which is called `Target`, and back.
    to_cpp: str
    from_cpp: str
    hint: str
    # The hint of an argument, where that may be more than a result is.
    takes: str | None = None
    includes: tuple[str, ...] = ()


@dataclass(frozen=True)
class ValueType:
    """`name` is that of a class or a template, and `form` gives None for an instance that has no Python form.

    `inert` names the standard classes behind it that hold only numbers and whose operations never wait.
    """

    name: str
    form: Callable[[RecordType], Form | None]
    inert: tuple[str, ...] = ()


INT = ScalarType(spelling="int", kind=ScalarKind.INTEGER, size=4, signed=True)
DOUBLE = ScalarType(spelling="double", kind=ScalarKind.FLOATING, size=8, signed=True)
TEXT = RecordType(spelling="std::string")


def tuple_of(*members: Type) -> RecordType:
    spelling = f"std::tuple<{', '.join(each.spelling for each in members)}>"
    return RecordType(spelling=spelling, template="std::tuple", arguments=members)


def _path(type: RecordType) -> Form:
    return Form(
        codec="paths.path",
        inner=TEXT,
        to_cpp="Target(std::move(value))",
        from_cpp="value.native()",
        hint="`pathlib:Path`",
        takes="str | bytes | `os:PathLike`[str]",
    )


def _complex(type: RecordType) -> Form | None:
    part = next((each.spelling for each in type.arguments[:1] if isinstance(each, Type)), "")
    code = {"float": "f", "double": "d", "long double": "g"}.get(part)
    if code is None:
        return None
    return Form(
        codec="numbers.complex_number",
        arguments=(code,),
        inner=tuple_of(DOUBLE, DOUBLE),
        to_cpp="Target(std::get<0>(value), std::get<1>(value))",
        from_cpp="{value.real(), value.imag()}",
        hint="complex",
    )


def _duration(type: RecordType) -> Form | None:
    count, period = type.arguments
    if not isinstance(count, ScalarType) or not isinstance(period, RecordType):
        return None
    return Form(
        codec="times.duration",
        arguments=tuple(int(str(each).rstrip("LU")) for each in period.arguments),
        inner=count,
        to_cpp="Target(value)",
        from_cpp="value.count()",
        hint="`datetime:timedelta`",
        takes="`datetime:timedelta` | float",
    )


def _time_point(type: RecordType) -> Form | None:
    """Only the system's clock has a known epoch. A point on any other is the time since its own."""
    clock, since = type.arguments
    form = _duration(since) if isinstance(since, RecordType) else None
    if form is None:
        return None
    form = replace(form, to_cpp="Target(Target::duration(value))", from_cpp="value.time_since_epoch().count()")
    if isinstance(clock, Type) and clock.spelling == "std::chrono::system_clock":
        takes = "`datetime:date`" if form.arguments == (86_400, 1) else None
        return replace(form, codec="times.time_point", hint="`datetime:datetime`", takes=takes)
    return form


def _date(type: RecordType) -> Form:
    return Form(
        codec="dates.calendar_date",
        inner=tuple_of(INT, INT, INT),
        to_cpp="std::chrono::year(std::get<0>(value)) / std::get<1>(value) / std::get<2>(value)",
        from_cpp="{int(value.year()), int(unsigned(value.month())), int(unsigned(value.day()))}",
        hint="`datetime:date`",
    )


def bitset_form(type: RecordType) -> Form:
    count = int(str(type.arguments[0]).rstrip("LU"))
    return Form(
        codec="numbers.bits",
        arguments=(count,),
        inner=TEXT,
        to_cpp="Target(value)",
        from_cpp="value.to_string()",
        hint="int",
    )


def c_complex_form(type: Type) -> Form | None:
    part = type.spelling.replace("_Complex", "").strip()
    form = _complex(RecordType(spelling="", arguments=(replace(DOUBLE, spelling=part),)))
    to_cpp = f"Target{{({part})std::get<0>(value), ({part})std::get<1>(value)}}"
    return form and replace(form, to_cpp=to_cpp, from_cpp="{double(__real__ value), double(__imag__ value)}")


# Standard classes that are bound as a library's own are.
STANDARD_CLASSES = frozenset(
    {"std::any", "std::error_code", "std::error_condition", "std::future", "std::shared_future"}
)


def is_standard_class(type: Type) -> bool:
    return isinstance(type, RecordType) and (type.template or type.spelling) in STANDARD_CLASSES


# By shape. A preset's `templates` can give a library's own template the shape `complex`.
VALUE_TYPES = {
    "path": ValueType("std::filesystem::path", _path),
    "complex": ValueType("std::complex", _complex, inert=("complex",)),
    "duration": ValueType("std::chrono::duration", _duration, inert=("duration",)),
    "time_point": ValueType("std::chrono::time_point", _time_point, inert=("time_point",)),
    "date": ValueType("std::chrono::year_month_day", _date, inert=("year_month_day", "year", "month", "day")),
}

INERT = frozenset(name for each in VALUE_TYPES.values() for name in each.inert)
