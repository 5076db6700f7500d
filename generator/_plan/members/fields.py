"""Data members and variables: properties, or JavaCPP's pairs of methods."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from generator._model.declarations import FunctionKind, Record, Variable
from generator._model.types import ArrayType, EnumType, RecordType, ReferenceType, ScalarType, Type, referent
from generator._model.value_types import VALUE_TYPES
from generator._plan.calls import passing
from generator._plan.calls.calls import Call, formatted, written
from generator._plan.calls.docstrings import for_declaration, with_arrays
from generator._plan.calls.handling import handling_may_block
from generator._plan.calls.in_place import owns
from generator._plan.calls.overloads import plan_overload
from generator._plan.calls.reporting import SKIPPED, check_names, entry_for, note_left_out, plan_quietly
from generator._plan.context.context import Context
from generator._plan.context.rulebook import Settings
from generator._plan.convert import arrays, is_object, value_shape
from generator._plan.convert.base import LIKE_RECEIVER, OUT, Conversion, lent
from generator._plan.convert.scalars import is_character
from generator._plan.ir.data import ExportPlan, Flags, OverloadPlan, PyFunction, PyParameter, PySignature, Runs
from generator._plan.ir.omissions import Unbindable
from generator._plan.ir.wires import Kind, Wire, listed_cell
from generator._plan.members import exports, wrappers
from generator._plan.members.changing import assignment, change_of, change_of_member
from generator._plan.members.container_protocols import array_in_place
from generator._plan.members.elements import HOLDERS_OR_UNIQUE, as_element
from generator._plan.members.members import Members
from generator._plan.names import hierarchy, spelling
from generator._preset.annotations import FORMS, Target

# The shapes that `repr` shows, each with how many of its template's arguments are the types of its parts.
_PARTS_SHOWN = {
    **dict.fromkeys(("string", "sequence", "array", "set", "bag", "optional"), 1),
    **dict.fromkeys(("map", "multimap"), 2),
    **dict.fromkeys(("tuple", "variant"), 99),
    **dict.fromkeys(("nothing", "bitset"), 0),
}
_NO_BOUND = 2**63 - 1


@dataclass(frozen=True)
class Accessors:
    """`shape` has the lengths of an array, whose indices come first among the arguments."""

    read: OverloadPlan
    write: OverloadPlan | None
    shape: tuple[int, ...]


class Field:
    def __init__(self, variable: Variable, record: Record | None, context: Context, *, protected: bool = False) -> None:
        self._flags = Flags(protected=protected)
        self._variable = variable
        self._record = record
        self._context = context
        self._settings = context.settings(variable, record)
        self._chains = context.javacpp and not variable.static
        name = variable.suffix.member if variable.suffix else variable.name
        if variable.macro:
            self._place = f"({name})"
        elif protected and record:
            self._place = _protected_place(record.type.spelling, variable.name)
        elif not variable.static:
            self._place = f"self.{name}"
        else:
            self._place = (
                f"{record.type.spelling}::{name}" if record else f"::{replace(variable, name=name).qualified_name}"
            )
        if variable.suffix and not variable.suffix.indices:
            self._place = f"({self._place}{variable.suffix.text})"
        self._signature = spelling.declared(
            f"{'static ' if variable.static and record else ''}{variable.written}", variable.name
        )

    @property
    def _is_scattered(self) -> bool:
        """Whether it is a part of each element of an array, and so no array itself."""
        return bool(self._variable.suffix and self._variable.suffix.indices)

    def add_to(self, members: Members, name: str) -> bool:
        """Plan it and report it. Returns whether it can be written."""
        variable, context = self._variable, self._context
        kind = "macro" if variable.macro else "field" if self._record else "variable"
        try:
            if self._settings.table.skip:
                raise Unbindable(SKIPPED.reason, SKIPPED.detail)
            check_names(variable, self._settings, context)
            forms = self._forms()
        except Unbindable as why:
            note_left_out(variable, kind, why, context, self._record.type.spelling if self._record else "")
            return False
        first = forms[0]
        call = self._reading(self._variable.type, ())
        entry = entry_for(call, variable, kind, members.python(name), replace(first.read, parameters=()))
        context.note(variable, replace(entry, marks=(*entry.marks, *(["writable"] if first.write else []))))
        if context.javacpp and self._record:
            members.overloads[name] += [each for form in forms for each in (form.read, form.write) if each]
        else:
            self._add_property(members, name, first)
            members.shown += [name] if self._is_safe_to_show() else []
        return first.write is not None

    def add_property(self, members: Members, name: str) -> None:
        """Plan it with no line in the report. Raises if it cannot be bound."""
        self._add_property(members, name, self._forms()[0])

    def _is_safe_to_show(self) -> bool:
        """Any bits make a number. They need not make a code point, nor a string that shares a union."""
        variable, record = self._variable, self._record
        if record is None or variable.static or self._settings.annotations:
            return False
        is_plain = isinstance(variable.type, ScalarType | EnumType)
        return (is_plain or not variable.in_union) and self._holds_only_values(variable.type)

    def _holds_only_values(self, type: Type | str) -> bool:
        """A pointer or a view may never have been set. A bound class shows its own fields, by the same rule."""
        if isinstance(type, ArrayType):
            return bool(type.length) and self._holds_only_values(type.element)
        if isinstance(type, RecordType) and (shape := value_shape(type, self._context)):
            parts = type.arguments[: _PARTS_SHOWN.get(shape, 0)]
            return shape in (*_PARTS_SHOWN, *VALUE_TYPES) and all(map(self._holds_only_values, parts))
        is_wide = isinstance(type, ScalarType) and is_character(type) and type.size > 2
        is_class = isinstance(type, RecordType) and type.spelling in self._context.catalog.records
        return is_class or (isinstance(type, ScalarType | EnumType) and not is_wide)

    def _forms(self) -> list[Accessors]:
        """The natural form first. JavaCPP's style also offers an array of characters one by one."""
        type = self._variable.type
        shape = []
        while isinstance(type, ArrayType) and type.length:
            shape.append(type.length)
            type = type.element
        if isinstance(type, ArrayType) and not shape and value_shape(type.element, self._context):
            return [self._accessors(type.element, (_NO_BOUND,))]
        if isinstance(type, ArrayType):
            return [self._accessors(spelling.with_const(spelling.pointer_to(type.element)), ())]
        if shape and type.spelling == "char":
            text = self._accessors(type, tuple(shape[:-1]), shape[-1])
            return [text, self._accessors(type, tuple(shape))] if self._context.javacpp else [text]
        forms = [self._accessors(type, tuple(shape))]
        if len(shape) == 1 and self._context.javacpp and isinstance(type, ScalarType) and not self._is_scattered:
            decayed = plan_quietly(self._reading(spelling.pointer_to(type), ()), self._context)
            forms += [Accessors(replace(decayed, result=_like_receiver(decayed)), None, ())] if decayed else []
        return forms

    def _accessors(self, type: Type, shape: tuple[int, ...], text_length: int | None = None) -> Accessors:
        reading = self._reading(type, shape)
        if text_length:
            conversion = Conversion(cpp=f"cxm::CharArray<{text_length}>", wire=Wire(Kind.TEXT, 1, 0), hint="str")
            reading = replace(reading, result=conversion)
        read = self._as_element(plan_overload(reading, self._context), type, shape)
        doc = for_declaration(self._signature, self._variable, self._settings, self._context)
        doc = with_arrays(doc, {"value": read.result})
        write = None
        if self._context.plain and isinstance(referent(type), ScalarType | EnumType):
            type = referent(type)  # it reads as a number, so it is assigned as one
        if self._is_writable(type):
            write = plan_quietly(self._writing(type, shape, text_length), self._context)
        return Accessors(replace(read, doc=doc), write and replace(write, doc=doc), shape)

    def _as_element(self, read: OverloadPlan, type: Type, shape: tuple[int, ...]) -> OverloadPlan:
        """What an array, an optional, a variant or a unique_ptr holds is an element of it."""
        kind = self._context.catalog.shape(type) if isinstance(type, RecordType) else None
        # Its place is the parent of the elements inside it, and so can end them when it is assigned to.
        if (
            not shape
            and not self._copies_to_move(type)
            and (kind not in HOLDERS_OR_UNIQUE or read.result.kind is Kind.REFERENCE)
        ):
            return read
        owner = self._record.type if self._record and not self._variable.static else None
        return as_element(read, self._variable.type, self._place, owner, self._context)

    def _copies_to_move(self, type: Type) -> bool:
        record = self._context.model.records.get(type.spelling)
        return bool(record and record.traits and record.traits.copies_to_move)

    def _call(self, shape: tuple[int, ...], result: Type, template: str, *value: tuple[str, Type]) -> Call:
        indices = [(name, spelling.INDEX) for name in "ijklmnop"[: len(shape)]]
        function = written(self._variable.name, result, *indices, *value, place=self._variable.place)
        steps = [f"[${position}]" for position in range(len(shape))]
        if self._variable.suffix and self._is_scattered:
            steps.insert(self._variable.suffix.indices, self._variable.suffix.text)
        place = self._place + "".join(steps)
        checks = tuple(
            f'if (cxm::Slot(arg{i}_) >= {length}) cxm::refuse("IndexError", "the array has {length} elements");'
            for i, length in enumerate(shape)
        )
        return Call(
            function=replace(function, kind=FunctionKind.STATIC) if self._variable.static else function,
            expression=formatted(template.replace("@", place)),
            owner=self._record.type if self._record else None,
            signature=self._signature,
            checks=checks,
            flags=self._flags,
        )

    def _reading(self, type: Type, shape: tuple[int, ...]) -> Call:
        variable = self._variable
        call = self._call(shape, type, "@")
        follows_receiver = not (variable.static or variable.mutable)
        # A data member is read in place, so @ByRef only restates how that is done.
        kept = tuple(
            each for each in self._settings.annotations if each.name != "ByRef" or not isinstance(type, RecordType)
        )
        if variable.macro:
            return replace(call, settings=self._settings)
        is_computed = variable.suffix and variable.suffix.is_temporary
        return replace(
            call,
            settings=replace(self._settings, annotations=kept),
            receiver=None if variable.static else "const",
            unchecked_const=True,
            result_way=OUT if is_computed else lent(type.const or (follows_receiver and LIKE_RECEIVER)),
        )

    def _is_writable(self, type: Type) -> bool:
        immutable = self._settings.table.immutable or (
            self._record and self._context.settings(self._record).table.immutable
        )
        if type.const or immutable or self._variable.macro or isinstance(type, ReferenceType):
            return False
        if arrays.memory_of(type, self._context, inbound=True) == "viewed":
            return False  # assigning may mean either to point it elsewhere or to copy into it
        record = self._context.model.records.get(type.spelling)
        if record is None or not record.functions or not is_object(type, self._context):
            return True
        declares = any(each.name == "operator=" for each in record.functions)
        return not declares or hierarchy.has_special(record, "copy", constructor=False)

    def _writing(self, type: Type, shape: tuple[int, ...], text_length: int | None) -> Call:
        value, context, change = f"${len(shape)}", self._context, None
        if text_length:
            type, template = spelling.STRING, f"cxm::CharArray<{text_length}>::assign(@, {value})"
        elif shape and isinstance(type, RecordType):
            template, change = f"change_.set(@, {value})", change_of(type, context, is_container=False)
        elif not context.adaptation(type, inbound=False) and (following := assignment(type, "@", value, context)):
            template, change = following, change_of_member(type, context)
        else:
            template = f"@ = {value}"
            template = f"cxm::renewed(@, {value}) = {value}" if self._copies_to_move(type) else template
        # A copy leaves an array of the same size where it is, so that its views go on working.
        is_copied = is_object(type, context) or (not change and arrays.memory_of(type, context, inbound=True))
        passed = spelling.reference_to(spelling.with_const(type)) if is_copied else type
        call = self._call(shape, spelling.VOID, template, ("value", passed))
        # Assigning destroys the old value, which may wait for a thread.
        facts = self._context.model.records.get(type.spelling)
        is_plain = (
            change is not None
            or not isinstance(type, RecordType)
            or not handling_may_block(type, self._context)
            or (facts and facts.traits and facts.traits.self_contained)
        )
        return replace(
            call,
            function=replace(call.function, may_block=not is_plain),
            settings=_for_value(self._settings),
            receiver=None if self._variable.static else "mutable",
            result=passing.RECEIVER if self._chains else None,
            stores=True,
            offsets=self._pointer_offsets(),
            changed=None if shape or text_length else self._as_container(),
            bits=self._variable.bits,
            change=change,
            assigned=f"&{self._place}" if change and not shape else None,
        )

    def _offset(self) -> int | None:
        """It is not known from the start of a class that only inherits the field."""
        is_own = self._record is not None and self._variable.parent == self._record.type.spelling
        return self._variable.offset if is_own else None

    def _pointer_offsets(self) -> tuple[int, ...]:
        """A `std::array` has one record of what it keeps, whether it is assigned whole or by element."""
        offset, type = self._offset(), self._variable.type
        if offset is None or getattr(type, "template", None) == "std::array":
            return ()
        return tuple(offset + each for each in self._variable.pointer_offsets or ())

    def _as_container(self) -> tuple[Type, int] | None:
        """Any code may have copied a static variable, so that keeps all that it was given."""
        offset = self._offset()
        return None if offset is None or self._variable.in_union else (self._variable.type, offset)

    def _add_property(self, members: Members, name: str, accessors: Accessors) -> None:
        static = self._variable.static
        role, leading = ("function", ()) if static else ("method", (wrappers.SELF,))
        receiver = "" if static else "self, "
        reads = Runs(members.call(name, role, [accessors.read]).identifier)
        writes = Runs(members.call(f"{name}.set", role, [accessors.write]).identifier) if accessors.write else None
        read, write = f"_call.{reads.call}", writes and f"_call.{writes.call}"
        hint = accessors.read.hint
        value = accessors.write.parameters[-1].hint if accessors.write else ""
        reading, writing = f"{read}({receiver[:-2]})", f"{write}({receiver}value)"
        whole = self._whole_array(accessors) if accessors.shape not in ((), (_NO_BOUND,)) else None
        if accessors.shape == (_NO_BOUND,):
            reading, hint = f"_cm.UnboundedArray({read}, {write}{'' if static else ', self'})", "_cm.UnboundedArray"
            write = None
        elif accessors.shape:
            arguments = f"{accessors.shape}, {read}, {write}{'' if static else ', self'}"
            export = None if whole else self._export(members, name)
            reading, view = f"_cm.ArrayView({arguments})", "ArrayView"
            writing, value = f"{reading}[:] = value", "_t.Sequence[_t.Any]"
            if export:
                view = "ExportedView"
                reading = f"_cm.{view}(_call.{export.call}, {listed_cell(export.cell)}, {arguments})"
            for _ in accessors.shape:
                hint = f"_cm.{view}[{hint}]"
        getter = PySignature(parameters=leading, hint=hint, doc=accessors.read.doc)
        decorator = "_cm.StaticProperty" if static else "_cm.Field"
        functions = [
            PyFunction(name=name, signature=getter, body=(f"return {reading}",), decorator=decorator, runs=reads)
        ]
        if write:
            setter = PySignature(parameters=(*leading, PyParameter("value", value)), hint="None")
            functions.append(
                PyFunction(name=name, signature=setter, body=(writing,), decorator=f"{name}.setter", runs=writes)
            )
        if accessors.shape:
            # The property of an array gives a view, which makes the calls.
            functions = [replace(each, runs=None) for each in functions]
            if whole:
                gives = Runs(members.call(f"{name}.whole", role, [whole]).identifier)
                signature, body = replace(getter, hint=whole.hint), (f"return _call.{gives.call}(self)",)
                functions[0] = replace(functions[0], signature=signature, body=body, runs=gives)
                functions[1] = replace(functions[1], body=(f"_call.{gives.call}(self)[:] = value",))
        members.functions += functions

    def _export(self, members: Members, name: str) -> ExportPlan | None:
        """For an array that has no class. One of characters is text."""
        type = self._variable.type
        if not isinstance(type, ArrayType) or self._settings.annotations or re.match(r"(const )?char\[", type.spelling):
            return None
        expression = formatted(f"cxm::exported({self._place}, {type.length})")
        call = replace(self._reading(spelling.VOID, ()), expression=expression, result_way=OUT)
        return exports.planned(members, f"{name}.memory", type.element, [call])

    def _whole_array(self, accessors: Accessors) -> OverloadPlan | None:
        """An array of which nothing special is asked is an object of its own, and an element is then one call."""
        variable, type = self._variable, self._variable.type
        if variable.static or variable.mutable or self._settings.annotations or not accessors.write:
            return None
        is_text = type.spelling.startswith("char[")
        if not isinstance(type, ArrayType) or is_text or owns(accessors.write.parameters[-1].wire):
            return None
        call = self._reading(type, ())
        expression = formatted(f"static_cast<cxm::Is<{type.spelling}>&>({self._place})")
        return plan_quietly(
            replace(call, expression=expression, result=array_in_place(type, self._context)), self._context
        )


def _protected_place(owner: str, name: str) -> str:
    access = f"struct Access : cxm::Is<{owner}> {{ using cxm::Is<{owner}>::{name}; }};"
    return f"(self.*[] {{ {access} return &Access::{name}; }}())"


def _like_receiver(plan: OverloadPlan) -> Wire:
    return plan.result.having("const", plan.result.get("const") or LIKE_RECEIVER)


def _for_value(settings: Settings) -> Settings:
    """A field's annotations, as they apply to its setter's argument."""
    kept = tuple(
        each
        for each in settings.annotations
        if Target.PARAMETER in FORMS[each.name].targets and each.name not in ("ByRef", "Const", "StdVector")
    )
    return Settings((replace(settings.rules[-1], annotations=(), parameters={"value": kept}),) if kept else ())
