"""A cursor is the place of a Python iterator in a C++ range. The shim makes it, and each step is given it."""

from __future__ import annotations

from dataclasses import replace

from generator._plan.convert.base import Conversion, Trait
from generator._plan.ir.data import OverloadPlan
from generator._plan.ir.wires import Kind, Wire
from generator._plan.names import spelling

ADDRESS = spelling.pointer_to(spelling.with_const(spelling.VOID))
MADE = Conversion(cpp="cursor", wire=Wire(Kind.HOLDER), hint="object", traits=Trait.BORROWS, scalar="cxm::Slot({})")
GIVEN = ("cursor", ADDRESS)


def outlasting(step: OverloadPlan) -> OverloadPlan:
    """A step whose result is known to lie in the range, and so need not keep the cursor, its only parameter."""
    return replace(step, effects=tuple(each for each in step.effects if each.source != 0))
