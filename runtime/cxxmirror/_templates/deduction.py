"""From the arguments of an open call to the instance that C++ would choose for them."""

from __future__ import annotations

from cxxmirror._abi import CALLABLE, UNBINDABLE, UNTYPED
from cxxmirror._core.state import READ_ONLY
from cxxmirror._templates.describing import Describer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from cxxmirror._templates.protocols import Package


class Outcome:
    """An instance is a `call` of a `part`. With neither that nor a `refusal`, the plain overloads have the call."""

    def __init__(self, refusal: str = "", part: Any = None, call: str = "") -> None:
        self.refusal = refusal
        self.part = part
        self.call = call


_PLAIN = Outcome()


class Deduction:
    """`table` is an `_abi.TemplateTable`, and may have the `brackets` that the program gave."""

    def __init__(self, package: Package, table: Mapping[str, Any], has_receiver: bool) -> None:
        self.package = package.home
        self.table = table
        self.kind: str = table["kind"]
        self.has_receiver = has_receiver
        self._outcomes: dict[tuple[object, ...], Outcome] = {}

    def named(self, given: object) -> Deduction:
        describer = Describer(self.package)
        brackets = describer.brackets(given)
        return Deduction(describer.package, {**self.table, "brackets": brackets}, self.has_receiver)

    def takes(self, count: int) -> bool:
        counts = self.table.get("counts")
        return counts is None or any(least <= count and (most < 0 or count <= most) for least, most in counts)

    def outcome(self, receiver: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Outcome:
        describer, of = Describer(self.package), self.table.get("of", "")
        arguments = [describer.argument(each) for each in (*args, *kwargs.values())]
        if self.kind in ("operator", "reflected"):
            of = describer.argument(receiver)
            if UNTYPED in (of, *arguments):
                return Outcome("an operand has no C++ type")
        elif self.has_receiver:
            of = f"{'const ' if getattr(receiver, '_cxx_flags', 0) & READ_ONLY else ''}{of}&"
        elif self.kind == "conversion" and (arguments[0] == UNTYPED or arguments[0].removeprefix("const ") == f"{of}&"):
            return _PLAIN
        key = (describer.package, of, *arguments, *kwargs)
        if key not in self._outcomes:
            given = {
                "kind": self.kind,
                "name": self.table.get("name"),
                "of": of,
                "arguments": arguments,
                "keywords": [*kwargs],
            }
            question = {name: value for name, value in given.items() if value}
            question |= {"brackets": self.table["brackets"]} if "brackets" in self.table else {}
            self._outcomes[key] = _asked(describer.package, question)
        return self._outcomes[key]

    def for_accelerator(self, /, *args: Any, **kwargs: Any) -> Any:
        """For a call with no plain overloads: the instance, or else NotImplemented, which leaves it to Python."""
        receiver, args = (args[0], args[1:]) if self.has_receiver and args else (None, args)
        return self.native(self.outcome(receiver, args, kwargs))

    def native(self, outcome: Outcome) -> Any:
        if outcome.part is None:
            return NotImplemented
        return outcome.part.descriptions.instance(outcome.call, self.kind == "subclass constructor")


def _asked(package: Package, question: Mapping[str, Any]) -> Outcome:
    definitions, answer = package.instances.answer(question)
    if "call" in answer:
        part, call = answer["call"]
        return Outcome(part=definitions.part(part), call=call)
    return Outcome(refusal_text(question, answer["refusal"])) if "refusal" in answer else _PLAIN


def refusal_text(question: Mapping[str, Any], reason: str) -> str:
    from cxxmirror._abi import question_text

    if reason.startswith(UNBINDABLE):
        return f"{question_text(question)} cannot be bound: {reason.removeprefix(UNBINDABLE)}"
    text = f"{reason}\nC++ refuses {question_text(question)}."
    if any(each == UNTYPED for each in question.get("arguments", ())):
        text += (
            f" {UNTYPED} is a value with no C++ type, such as an empty list or a matrix: name the instance in brackets."
        )
    return text.replace(f"{CALLABLE} {UNTYPED}(...)", CALLABLE)
