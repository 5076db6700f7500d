"""Whether copying, moving, assigning or destroying a value may wait for another thread."""

from __future__ import annotations

from generator._model.types import ArrayType, RecordType, Type
from generator._model.value_types import VALUE_TYPES
from generator._plan.context.context import Context
from generator._plan.names import hierarchy, value_kinds

# Standard templates that do no more than handle their arguments, with how many of those are values that they hold.
_HOLDERS = {"sequence": 1, "array": 1, "bag": 1, "set": 1, "map": 2, "multimap": 2, "optional": 1}
_WHOLE = ("tuple", "variant")
_PLAIN = ("string", "string_view", "span", "nothing", "reference", *VALUE_TYPES)


def destroying_may_block(type: Type | str, context: Context) -> bool:
    return handling_may_block(type, context, copies=False)


def handling_may_block(type: Type | str, context: Context, *, copies: bool = True) -> bool:
    if isinstance(type, ArrayType):
        return handling_may_block(type.element, context, copies=copies)
    if not isinstance(type, RecordType):
        return False
    shape = value_kinds.shape_of(type, {})
    if shape in _HOLDERS or shape in _WHOLE:
        return any(handling_may_block(each, context, copies=copies) for each in type.arguments[: _HOLDERS.get(shape)])
    if shape == "unique" and getattr(type.arguments[1], "template", None) == "std::default_delete":
        return _deleting_may_block(type.arguments[0], context)
    if shape is not None:
        return shape not in _PLAIN
    record = context.model.records.get(type.spelling)
    if record is None or record.traits is None:
        return True
    if record.traits.trivially_copyable:
        return False
    if not copies:
        return record.traits.destructor_may_block
    special = [each for each in record.functions if hierarchy.copy_kind(each, record)]
    return record.traits.destructor_may_block or not special or any(f.may_block and not f.deleted for f in special)


def _deleting_may_block(type: Type | str, context: Context) -> bool:
    record = context.model.records.get(type.spelling) if isinstance(type, RecordType) else None
    if record is None or record.traits is None:
        return handling_may_block(type, context)
    return record.traits.destructor_may_block or (record.traits.virtual_destructor and not record.traits.final)
