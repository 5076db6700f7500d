"""The thunks that all classes of one size share, where copying, assigning and deleting run no code.

A compiler spends about as long on the smallest function as on an ordinary one, so this saves three for each class.
"""

from __future__ import annotations

from generator._model.declarations import Bytes
from generator._model.types import Type
from generator._plan.context.context import Context
from generator._plan.ir.data import LayoutCheck


def bytes_of(type: Type, context: Context) -> Bytes | None:
    """The sizes are libclang's, so they count only where the compiler can confirm them."""
    record = context.model.records.get(type.spelling)
    if record is None or record.traits is None or LayoutCheck.symbol_of(type.spelling) in context.failures:
        return None
    return record.traits.as_bytes


def delete(block: Bytes, context: Context) -> str:
    statements = [f"delete cxm::address<{_stand_in(block)}>(slots_[0]);", "return 1;"]
    return _thunk("delete", block.size, statements, "Destroys", context)


def copy(block: Bytes, context: Context) -> str:
    name = _stand_in(block)
    return _thunk(
        "new", block.size, [f"return cxm::Slot(new {name}(*cxm::address<{name}>(slots_[0])));"], "Copies", context
    )


def assign(block: Bytes, context: Context) -> str:
    move = f"__builtin_memmove(cxm::address<void>(slots_[0]), cxm::address<void>(slots_[1]), {block.data_size})"
    return _thunk("put", block.data_size, [f"return cxm::Slot({move});"], "Assigns", context)


def _stand_in(block: Bytes) -> str:
    return f"cxm::ByteBlock<{block.size}, {block.alignment}>"


def _thunk(name: str, size: int, statements: list[str], verb: str, context: Context) -> str:
    return context.thunk(
        f"bytes {size} {name}", statements, comment=f"{verb} any object of {size} plain bytes.", group=""
    )
