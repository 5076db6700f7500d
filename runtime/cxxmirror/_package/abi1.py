"""Packages that were generated for interface 1. Only they load this module.

Their tables are rewritten in today's form. Their wrappers have no bodies, so one general body stands in.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from cxxmirror import _abi

if TYPE_CHECKING:
    from cxxmirror._abi import OverloadTable, PartTable
    from cxxmirror._call.protocols import PartInfo

Old = Mapping[str, Any]

_SAME_KEYS = ("signature", "exact", "implicit", "template", "variadic", "lends", "detached", "virtual", "protected")
_EFFECTS = {"keep": _abi.KEEP, "copy": _abi.INHERIT, "move": _abi.MOVE, "swap": _abi.SWAP}
_DOUBLE = ["float", "d"]


def _wire(spec: list[Any]) -> list[Any]:
    match spec:
        case ["duration", *ticks]:
            return ["boxed", ["codec", "times", "duration", *ticks]]
        case ["datetime", ["duration", *ticks]]:
            return ["boxed", ["codec", "times", "time_point", *ticks]]
        case ["complex", code]:
            return ["codec", "numbers", "complex_number", ["tuple", _DOUBLE, _DOUBLE], code]
        case ["path"]:
            return ["codec", "paths", "path", ["text", 1, 0]]
    return [_wire(each) if isinstance(each, list) else each for each in spec]


def _effects(old: Old) -> Iterator[list[Any]]:
    keeper = _abi.RECEIVER if "this" in old else _abi.HOLDER
    for position, parameter in enumerate(old.get("parameters", ())):
        for tie in parameter.get("ties", ()):
            if tie in _EFFECTS:
                yield [_EFFECTS[tie], position, keeper]
            elif tie == "filled":
                yield [_abi.KEEP, _abi.RECEIVER if "this" in old else 0, position]
            elif tie.startswith("into "):
                yield [_abi.KEEP, position, int(tie.removeprefix("into "))]
            else:
                yield [_abi.BORROW if tie == "borrow" else _abi.KEEP, position, _abi.RESULT]
    if old.get("scratch") == "keep":
        yield [_abi.KEEP, _abi.SCRATCH, keeper]


class Upgrade:
    def __init__(self, part: PartInfo) -> None:
        self._part = part
        self._wires: dict[str, list[Any]] = {}

    def table(self, old: Old) -> PartTable:
        calls = {name: self._call(call, old["classes"]) for name, call in old["calls"].items()}
        classes = {key: self._class(each) for key, each in old["classes"].items()}
        for key, each in old["classes"].items():
            calls[name := f"{key}()"] = self._call({"name": key, "role": "constructor"}, {key: each})
            classes[key]["constructor"] = name
        table: Any = {**old, "classes": classes, "calls": calls, "wires": self._wires}
        return table  # type: ignore[no-any-return]

    def _named(self, spec: list[Any]) -> str:
        name = repr(spec)
        if name not in self._wires:
            self._wires[name] = _wire(spec)
        return name

    def _class(self, old: Old) -> dict[str, Any]:
        if "subclass" not in old:
            return dict(old)
        methods = [[*method[:3], *map(self._named, method[3:])] for method in old["subclass"]["methods"]]
        return {**old, "subclass": {**old["subclass"], "methods": methods}}

    def _call(self, old: Old, classes: Old) -> dict[str, Any]:
        if old["role"] != "constructor":
            return {**old, "overloads": [self._overload(each) for each in old["overloads"]]}
        tables = classes[old["name"]].get("constructors", ())
        return {
            **old,
            "overloads": [self._overload(each, "thunks", "plain") for each in tables if "thunks" in each],
            "subclass_overloads": [
                self._overload(each, "subclass thunks", "subclass") for each in tables if "subclass thunks" in each
            ],
        }

    def _overload(self, old: Old, thunks: str = "thunks", constructs: str = "") -> dict[str, Any]:
        result = self._named(old["result"])
        return {
            **{key: old[key] for key in _SAME_KEYS if key in old},
            **({"this": self._named(old["this"])} if "this" in old else {}),
            "parameters": [self._parameter(each) for each in old.get("parameters", ())],
            "result": result,
            "returns": _abi.returns_of(self._wires[result]),
            "thunks": old[thunks],
            "effects": list(_effects(old)),
            "scratch": "scratch" in old,
            "unowned": "unowned" in old and constructs == "plain",
            "body": constructs,
        }

    def _parameter(self, old: Old) -> dict[str, Any]:
        default = {"default": self._overload(old["default"])} if "default" in old else {}
        return {**old, "wire": self._named(old["type"]), **default}

    def body(self, overload: OverloadTable) -> Callable[..., Any]:
        return partial(self._run, overload)

    def _run(self, overload: OverloadTable, *given: Any) -> Any:
        """What the generator writes out for each overload."""
        from cxxmirror._call.call import Call

        wires, shim, constructs = self._part.wires, self._part.library.shim, overload["body"]
        inputs = iter(given)
        receiver = next(inputs) if constructs or "this" in overload else None
        with Call() as call:
            values = [call.out() if each.get("out") else next(inputs) for each in overload["parameters"]]
            scratch = call.scratch(shim) if overload["scratch"] else None
            if "this" in overload:
                call.receiver(getattr(wires, overload["this"]), receiver, detached="detached" in overload)
            if "protected" in overload:
                call.require_subclass(receiver, overload["signature"])
            if "virtual" in overload:
                call.bypass_override(receiver, overload["virtual"])
            if "lends" in overload:
                call.lend_to_callbacks()
            needed = max((position + 1 for position, value in enumerate(values) if value is not ...), default=0)
            count = min(int(each) for each in overload["thunks"] if int(each) >= needed)
            self._lower(call, overload, values[:count])
            places: dict[object, Any] = {_abi.RECEIVER: receiver, _abi.SCRATCH: scratch}
            places.update(enumerate(values[:count]))
            for kind, source, target in overload["effects"]:
                if source not in places:
                    continue
                if kind == _abi.BORROW:
                    call.borrow(places[source])
                elif isinstance(target, int):
                    call.keep(places[source], into=values[target])
                else:
                    getattr(call, kind)(places[source], by=call.RESULT if target == _abi.RESULT else call.HOLDER)
            thunk = getattr(getattr(shim, _abi.RETURNS[overload["returns"]]), overload["thunks"][str(count)])
            if constructs:
                subclassed = constructs == "subclass"
                return call.construct(receiver, thunk(call.slots()), subclassed=subclassed, unowned=overload["unowned"])
            return call.result(getattr(wires, overload["result"]), thunk(call.slots()))

    def _lower(self, call: Any, overload: OverloadTable, values: list[Any]) -> None:
        parameters = overload["parameters"]
        for parameter, value in zip(parameters, values, strict=False):
            if "constant" in parameter:
                default: dict[str, Any] = {"constant": parameter["constant"][0]}
            elif "default" in parameter:
                default = {"default": self.body(parameter["default"])}
            else:
                default = {"private": parameter["name"]}
            call.argument(getattr(self._part.wires, parameter["wire"]), value, **default)
            if "counts" in parameter and value is not ...:
                position, size = parameter["counts"]
                data, given = parameters[position], values[position] if position < len(values) else ...
                is_text = self._wires[data["wire"]][0] == "cstring"
                call.check_length(parameter["name"], value, data["name"], given, size, is_text)
