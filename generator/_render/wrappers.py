"""A part's module and its stub. Both come from one template, with names resolved here."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from cxxmirror._abi import DEFERRED
from generator._plan.context.catalog import NATIVE
from generator._plan.ir.bodies import WIRES, Body
from generator._plan.ir.data import (
    ClassPlan,
    Definition,
    EnumPlan,
    Frozen,
    FunctionPlan,
    PyAttribute,
    PyFunction,
    PyParameter,
    PySignature,
    Runs,
    TemplateAttribute,
)
from generator._render.bodies import body_lines
from generator._render.overload_order import narrowest_first
from generator._render.parts import Layout, Part
from generator._render.templates import docstring, template
from generator._render.wire_names import WireNames

_NAMES = re.compile(
    r"`([^`]+)`|(?<=Literal)\[(?:'[^']*'|\"[^\"]*\")\]|(?<![\w.])(bool|bytes|complex|dict|float|int|list|memoryview|object|property|set|staticmethod|str|tuple)\b"
)
_SELF = PyParameter("self")
_WIRE_HELPER = "_cxx_wire"


@dataclass(frozen=True)
class _Function:
    name: str
    decorator: str
    parameters: str
    hint: str
    doc: str
    body: tuple[str, ...]


@dataclass(frozen=True)
class _Block:
    """A class when it has a `head`; otherwise lines and functions of the module."""

    head: str
    doc: str
    lines: tuple[str, ...]
    functions: tuple[_Function, ...]


class PartText:
    """`templates` are those of namespaces that the stub is to have a type for, by the name of that type."""

    def __init__(
        self,
        part: Part,
        layout: Layout,
        wire_name: WireNames,
        *,
        stub: bool,
        templates: Mapping[str, TemplateAttribute] | None = None,
    ) -> None:
        self._part = part
        self._layout = layout
        self._wire_name = wire_name
        self._stub = stub
        self._needed: set[str] = set()
        self._hinted: set[str] = set()
        self.blocks = [block for each in part.definitions for block in self._blocks(each)]
        self.blocks += (self._template(name, each) for name, each in (templates or {}).items() if stub)
        self.imports = sorted(self._needed | self._hinted if stub else self._needed)
        self.hint_imports = sorted(self._hinted - self._needed)

    def render(self) -> str:
        return template("wrappers.py.j2").render(part=self, stub=self._stub)

    def _resolved(self, hint: str, hidden: Collection[str] = (), *, needed: bool = False) -> str:
        """`hidden` are the members of the enclosing class, which would capture a bare name."""

        def name(match: re.Match[str]) -> str:
            if match[2]:
                return f"_b.{match[2]}" if match[2] in hidden else match[2]
            return self._reference(match[1], hidden, needed) if match[1] else match[0]

        return _NAMES.sub(name, hint)

    def _reference(self, key: str, hidden: Collection[str], needed: bool) -> str:
        parent, _, inherited = key.rpartition(":")
        if parent == "numpy":
            return self._of_numpy(inherited, hidden)
        if parent.startswith("."):
            self._hinted.add(f"from . import {parent[1:]}")
            return f"{parent[1:]}.{inherited}"
        if parent and needed and not self._stub:
            return f'_part.find("{key}")'
        if key.startswith(DEFERRED):
            return "_t.Any"
        if parent:
            self._hinted.add(f"import {parent} as _{parent}")
            return f"_{parent}.{inherited}"
        part, identifier = self._layout.places[key]
        if identifier in hidden:
            self._hinted.add(f"from . import {part}")
            return f"{part}.{identifier}"
        if part != self._part.name:
            (self._needed if needed else self._hinted).add(f"from .{part} import {identifier}")
        return identifier

    def _of_numpy(self, name: str, hidden: Collection[str]) -> str:
        """As people write it, unless the library has taken that name."""
        usual = "NDArray" if name == "NDArray" else "np"
        is_taken = usual in hidden or usual in self._identifiers
        if name == "NDArray":
            self._hinted.add(f"from numpy.typing import NDArray{' as _NDArray' * is_taken}")
            return f"{'_' * is_taken}NDArray"
        self._hinted.add(f"import numpy as {'_' * is_taken}np")
        return f"{'_' * is_taken}np.{name}{'_' * (name == 'bool')}"

    @cached_property
    def _identifiers(self) -> frozenset[str]:
        return frozenset(identifier for _, identifier in self._layout.places.values())

    def _blocks(self, definition: Definition) -> Iterator[_Block]:
        identifier = self._layout.places[definition.key][1]
        if isinstance(definition, EnumPlan):
            head = f"{identifier}(_cm.{'ScopedEnum' if definition.scoped else 'Enum'})"
            yield _Block(head, definition.doc, tuple(_enumerators(definition)), ())
        elif isinstance(definition, FunctionPlan):
            yield from (self._hybrid(each, identifier) for each in definition.functions if self._is_object(each))
            yield from [self._functions(definition, identifier)] if definition.functions else []
        else:
            yield self._class(definition, identifier)
            yield from (self._hybrid(each, identifier) for each in definition.methods if self._is_object(each))
            for each in definition.attributes if self._stub else ():
                yield from (
                    [self._template(f"_{identifier}_{each.name}_template", each.template)] if each.template else []
                )
        if not self._stub and not isinstance(definition, EnumPlan) and definition.private:
            functions = (each for body in definition.private for each in self._function(body, (), body.name))
            yield _Block("", "", (), tuple(functions))

    def _is_object(self, function: PyFunction) -> bool:
        """For a checker, a function takes no brackets, and its overloads are all static or none is."""
        return self._stub and (function.decorator == "_cm.Hybrid" or function.frozen is not None)

    def _hybrid(self, method: PyFunction, owner: str) -> _Block:
        """The type of a function that is an object."""
        signatures = [_with_self(each) for each in method.stubs or (method.signature,)]
        called = replace(method, decorator="", signature=signatures[0], stubs=tuple(signatures))
        functions = [*self._function(called, (), "__call__")]
        if method.frozen is not None:
            functions += self._subscripts(method.frozen, "_t.Callable[..., _t.Any]")
        return _Block(_hybrid_type(method, owner), f"The overloads of {owner}.{method.name}.", (), tuple(functions))

    def _template(self, name: str, template: TemplateAttribute) -> _Block:
        anything = (_SELF, PyParameter("/"), PyParameter("*args", "_t.Any"), PyParameter("**kwargs", "_t.Any"))
        other = PyFunction(name="", signature=PySignature(parameters=anything, hint="_t.Any"), body=())
        functions = self._function(other, (), "__call__" if template.kind == "type" else "__setitem__")
        return _Block(name, template.doc, (), (*self._subscripts(template.frozen, "_t.Any"), *functions))

    def _subscripts(self, instances: Sequence[Frozen], otherwise: str) -> Iterator[_Function]:
        """A function's result is known where all its instances with those brackets agree on it."""
        results: dict[str, set[str]] = {}
        for each in (each for each in instances if each.brackets not in (None, "object", "str")):
            hint = f"_t.Callable[..., {each.signature.hint}]" if each.signature else each.hint
            results.setdefault(str(each.brackets), set()).add(hint)
        known = [(brackets, *hints) for brackets, hints in sorted(results.items()) if len(hints) == 1]
        for brackets, hint in (*known, ("object", otherwise)):
            parameters = f"self, brackets: {self._resolved(brackets)}, /"
            yield _Function("__getitem__", "_t.overload" * bool(known), parameters, self._resolved(hint), "", ("...",))

    def _functions(self, plan: FunctionPlan, identifier: str) -> _Block:
        if self._stub and plan.variable_hint is not None:
            return _Block("", "", (f"{identifier}: {self._resolved(plan.variable_hint)}",), ())
        if self._is_object(plan.functions[0]):
            return _Block("", "", (f"{identifier}: {_hybrid_type(plan.functions[0], identifier)}",), ())
        functions = [each for function in plan.functions for each in self._function(function, (), identifier)]
        return _Block("", "", (), tuple(functions))

    def _class(self, plan: ClassPlan, identifier: str) -> _Block:
        hidden = {*(each.name for each in plan.attributes), *(each.name for each in plan.methods)}
        lines = ["__slots__ = ()", f'_cxx = _part.layout("{plan.key}")'] if plan.layout and not self._stub else []
        lines += (self._attribute(each, hidden, identifier) for each in plan.attributes)
        methods = list(plan.methods)
        if self._stub and not plan.layout:
            lines.append(f"native: {NATIVE} | None")
        if self._stub:
            special = {
                each.name: each for each in methods if each.decorator == "_cm.StaticProperty" or self._is_object(each)
            }
            for name, each in special.items():
                hint = each.signature.hint if each.decorator == "_cm.StaticProperty" else _hybrid_type(each, identifier)
                lines.append(f"{name}: _t.ClassVar[{self._resolved(hint, hidden)}]")
            methods = [each for each in methods if each.name not in special]
        functions = [each for method in methods for each in self._function(method, hidden, method.name)]
        searching = [f'_part.searching("{plan.search}")'] if plan.search and not self._stub else []
        bases = [*searching, *map(self._base, plan.bases)]
        if plan.layout and plan.layout.export:
            bases = [*bases, "_cm.Exporter"] if self._stub else [f'_part.exporting("{plan.key}")', *bases]
        head = f"{identifier}({', '.join(bases)})"
        return _Block(head, plan.doc, tuple(lines), tuple(functions))

    def _base(self, base: str) -> str:
        module = base.partition(".")[0]
        if module.startswith("_") and module != "_cm":
            base = _of_helper(base)
            self._needed.add(f"from . import {module}" + f" as {_WIRE_HELPER}" * (module == WIRES))
        return self._resolved(base if self._stub else base.partition("[")[0], needed=True)

    def _attribute(self, attribute: PyAttribute, hidden: Collection[str], owner: str) -> str:
        if attribute.template and self._stub:
            return f"{attribute.name}: _t.ClassVar[_{owner}_{attribute.name}_template]"
        if each := attribute.template:
            arguments = ", ".join(map(json.dumps, (each.kind, each.name, each.doc, each.of)))
            return f"{attribute.name} = _part.template({arguments})"
        if self._stub and attribute.alias:
            return f"{attribute.name}: _t.TypeAlias = {self._resolved(attribute.alias, hidden)}"
        if self._stub:
            return f"{attribute.name}: _t.ClassVar[{self._resolved(attribute.hint or attribute.value, hidden)}]"
        return f"{attribute.name} = {_of_helper(attribute.value)}"

    def _function(self, function: PyFunction, hidden: Collection[str], name: str) -> Iterator[_Function]:
        decorator = "property" if self._stub and function.decorator == "_cm.Field" else function.decorator
        decorator = f"{name}.setter" if decorator.endswith(".setter") else self._resolved(decorator, hidden)
        signatures = function.stubs if self._stub and function.stubs else (function.signature,)
        if len(signatures) > 1:
            signatures = tuple(narrowest_first(signatures, self._layout.depths))
            decorator = "\n@".join(filter(None, ("_t.overload", decorator)))
        if function.runs and not self._stub:
            decorator = "\n@".join(filter(None, (decorator, _runs(function.runs))))
        if function.iterates and not self._stub:
            decorator = f"_part.iterates({', '.join(map(json.dumps, function.iterates))})"
        for signature in signatures:
            body = self._lines(function.body) if not self._stub else () if signature.doc else ("...",)
            hint = self._resolved(signature.hint, hidden)
            yield _Function(name, decorator, self._parameters(signature, hidden), hint, signature.doc, body)

    def _lines(self, body: tuple[str, ...] | Body) -> tuple[str, ...]:
        return tuple(body_lines(body, self._wire_name)) if isinstance(body, Body) else body

    def _parameters(self, signature: PySignature, hidden: Collection[str]) -> str:
        texts = []
        for each in signature.parameters:
            hint = f": {self._resolved(each.hint, hidden)}" if each.hint else ""
            default = "" if not each.default else f" = {each.default}" if hint else f"={each.default}"
            texts.append(f"{each.name}{hint}{default}")
        return ", ".join(texts)


def _of_helper(expression: str) -> str:
    """A helper `wire.py` cannot go by its usual name, which the module has for its wires."""
    return expression.replace(WIRES, _WIRE_HELPER, 1) if expression.startswith(f"{WIRES}.") else expression


def _runs(runs: Runs) -> str:
    options = [*(["retry=True"] if runs.retry else []), *([f'gives="{runs.gives}"'] if runs.gives else [])]
    options += ["subscripted=True"] * runs.subscripted
    return f"""_part.runs({", ".join([f'"{runs.call}"', *options])})"""


def _with_self(signature: PySignature) -> PySignature:
    has_self = signature.parameters[:1] == (_SELF,)
    return signature if has_self else replace(signature, parameters=(PyParameter("_self"), *signature.parameters))


def _hybrid_type(method: PyFunction, owner: str) -> str:
    return f"_{owner}_{method.name}_overloads"


def _enumerators(enum: EnumPlan) -> Iterator[str]:
    for name, value, doc in enum.members:
        yield f"{name} = {value}"
        if doc:
            yield docstring(doc)
