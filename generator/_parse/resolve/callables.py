"""Finding the signature of a Python callable that has no annotations, from how C++ calls it.

A stand-in takes any arguments, and its reply converts to any type. Each use of either is a deliberate error that
names the types. libclang has no other way to list what a body has instantiated.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterator

from generator._model.types import FunctionType, RecordType, ReferenceType, Type, VoidType, referent
from generator._parse.ask.calls import qualified_spelling
from generator._parse.ask.probes import HELPERS, Prober, ask, type_probe
from generator._parse.scan.types import TypeReader

_ASSIGNMENTS = "".join(
    f"template <class T, int N, bool Loud, class... A, class = char[__is_arithmetic(T) ? 1 : -1]>\n"
    f"T& operator{symbol}=(T& left, const PythonReply<N, Loud, A...>& right) {{ return left = right.operator T(); }}\n"
    for symbol in "+-*/"
)
# Beside a floating-point number, any other is converted to its type.
_ARITHMETIC = "".join(
    f"template <class T, int N, bool Loud, class... A, class = char[__is_floating_point(T) ? 1 : -1]>\n"
    f"{'T' if symbol in '+-*/' else 'bool'} operator{symbol}({operands}) {{ return reply.operator T(); }}\n"
    for symbol in ("+", "-", "*", "/", "<", ">", "<=", ">=", "==", "!=")
    for operands in ("T, const PythonReply<N, Loud, A...>& reply", "const PythonReply<N, Loud, A...>& reply, T")
)
STAND_INS = f"""\
namespace {HELPERS} {{
template <int N, class Signature> struct Called;
template <int N, bool Loud, class Signature> void cxxmirror_note() {{
    if constexpr (Loud) (void)sizeof(Called<N, Signature>);
}}
template <int N, bool Loud, class... A> struct PythonReply {{
    template <class R> operator R() const {{ cxxmirror_note<N, Loud, R(A...)>(); throw; }}
}};
template <int N, bool Loud, class... R> struct PythonCallable {{
    template <class... A> PythonReply<N, Loud, A...> operator()(A&&...) const {{
        cxxmirror_note<N, Loud, void(A...)>(); throw;
    }}
}};
template <int N, bool Loud, class R> struct PythonCallable<N, Loud, R> {{
    template <class... A> R operator()(A&&...) const {{ cxxmirror_note<N, Loud, R(A...)>(); throw; }}
}};
{_ASSIGNMENTS}{_ARITHMETIC}}}
"""
REPLY = "PythonReply<"
CALLABLE = "PythonCallable<"
_CALLED = re.compile(r"undefined template '(?:\w+::)?Called<(\d+), (.*)>'$")


def stand_in(position: int, result: str | None) -> str:
    return f"{HELPERS}::{CALLABLE}{position}, false{f', {result}' if result else ''}>"


def discover(
    expression: str, holder: str | None, prober: Prober, types: TypeReader, values: Container[str | None]
) -> dict[int, str]:
    """A type for each stand-in in the expression that is called, by its position.

    `holder` is a class that was deduced from them, whose members may be what calls them.
    """
    source = f"void cxxmirror_answer() {{ {expression}; }}\n"
    source += f"template struct {holder};\n" if holder else ""
    unit = prober.compile(re.sub(rf"({CALLABLE}\d+), false", r"\1, true", source))
    calls = list(dict.fromkeys(filter(None, (_CALLED.search(each.message) for each in unit.errors()))))
    answers = prober.run(ask(type_probe(each[2].replace("(anonymous namespace)::", ""))) for each in calls)
    signatures: dict[int, dict[tuple[str, ...], Type]] = {}
    for call, answer in zip(calls, answers, strict=True):
        if answer.type and isinstance(signature := types.read(answer.type), FunctionType):
            results = signatures.setdefault(int(call[1]), {})
            parameters = tuple(_passed(each, values) for each in signature.parameters)
            # A result that is both tested and stored has the type that it is stored as.
            if (
                parameters not in results
                or isinstance(results[parameters], VoidType)
                or (results[parameters].spelling == "bool" and not isinstance(signature.result, VoidType))
            ):
                results[parameters] = signature.result
    return {position: _function_type(list(_distinct(each))) for position, each in signatures.items()}


def _passed(type_: Type, values: Container[str | None]) -> str:
    """Only an object is lent for Python to change. A callable gets the value of anything else."""
    target = referent(type_)
    if not isinstance(target, RecordType):
        return f"std::decay_t<{qualified_spelling(target)}>"
    if target.template in values:
        return f"const {target.spelling}&"
    return type_.spelling if isinstance(type_, ReferenceType) else target.spelling


def _distinct(results: dict[tuple[str, ...], Type]) -> Iterator[str]:
    """A call could not choose between an object by value and the same one by const reference."""
    lent = {
        tuple(re.sub(r"^const (.*?) ?&$", r"\1", each) for each in one): one for one in sorted(results, key=str)[::-1]
    }
    for parameters in sorted(lent.values()):
        yield f"std::function<{results[parameters].spelling}({', '.join(parameters)})>"


def _function_type(functions: list[str]) -> str:
    return functions[0] if len(functions) == 1 else f"cxxmirror::Overloaded<{', '.join(functions)}>"
