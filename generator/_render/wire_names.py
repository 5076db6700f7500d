"""Readable names for the wires of one part."""

from __future__ import annotations

import re
import struct
from collections import Counter

from generator._plan.ir.wires import Kind, Wire
from generator._plan.names.identifiers import python_name

_LONGEST_STEM = 60
_FLOATING = {"f": "float", "d": "double", "g": "long_double"}


class WireNames:
    """It names a wire when it is first asked to, so `names` has those that the part uses."""

    def __init__(self) -> None:
        self.names: dict[Wire, str] = {}
        self._taken: set[str] = set()
        self._uses: Counter[str] = Counter()

    def __call__(self, wire: Wire) -> str:
        if wire not in self.names:
            stem = "_".join(re.findall(r"[^\W_]+", _described(wire)))[:_LONGEST_STEM].rstrip("_")
            stem = name = python_name(stem if stem.isidentifier() else f"wire_{stem}")
            while name in self._taken:
                self._uses[stem] += 1
                name = f"{stem}_{self._uses[stem] + 1}"
            self._taken.add(name)
            self.names[wire] = name
        return self.names[wire]


def _described(wire: Wire) -> str:
    kind, parts = wire.kind, [_described(each) for each in wire.parts]
    match kind:
        case Kind.INT:
            code, bits = str(wire.get("code")), wire.get("bits")
            return f"{'' if code.islower() else 'u'}int{bits or 8 * struct.calcsize(code)}"
        case Kind.FLOAT:
            return _FLOATING[str(wire.get("code"))]
        case Kind.CHAR:
            return "char" if wire.get("size") == 1 else "wide char"
        case Kind.TEXT:
            return f"{_width(wire)} {'string view' if wire.get('order') else 'string'}"
        case Kind.CSTRING:
            return f"{_width(wire)} {'chars' if wire.get('binary') else 'cstring'}"
        case Kind.ENUM:
            return str(wire.get("key"))
        case Kind.THIS:
            return f"{'' if wire.get('mode') == 'mutable' else wire.get('mode')} this {wire.get('key')}"
        case Kind.VALUE | Kind.REFERENCE | Kind.POINTER:
            return _held(wire, str(wire.get("key")), {Kind.REFERENCE: "ref", Kind.POINTER: "pointer"}.get(kind, ""))
        case Kind.NUMBERS:
            return _held(wire, parts[0], "ref" if wire.get("reference") else "pointer")
        case Kind.CELLS if wire.bulk:
            dtype = wire.bulk.dtype if isinstance(wire.bulk.dtype, str) else "struct"
            return f"{'' if wire.bulk.writes else 'const'} {dtype} {'span' if wire.get('counted') else 'rows'}"
        case Kind.UNTYPED:
            return _held(wire, "void", "pointer")
        case Kind.POINTERS:
            return f"{parts[0]} {'ref' if wire.get('reference') else 'pointer'}"
        case Kind.CHANGED:
            return f"changed {parts[0]}"
        case Kind.OWNED | Kind.SHARED:
            return f"{kind.value} {_held(wire, str(wire.get('key')), '')}"
        case Kind.MOVED | Kind.FREED | Kind.ARRAY | Kind.NATIVE_SPAN:
            return f"{kind.value} {wire.get('key')}"
        case Kind.SEQUENCE | Kind.PACKED:
            return f"{wire.get('shape')} of {parts[0]}"
        case Kind.MAP:
            return f"map of {parts[0]} to {parts[1]}"
        case Kind.TUPLE | Kind.VARIANT:
            return f"{kind.value} of {' '.join(parts) or 'nothing'}"
        case Kind.FUNCTION | Kind.FUNCTION_POINTER:
            return f"{kind.value} {' '.join(parts[1:])} to {parts[0]}"
        case Kind.IN_PLACE:
            return f"{parts[0]} in place"
        case Kind.NDARRAY:
            dtypes, shape = str(wire.get("dtypes")).split(), str(wire.get("shape")).replace("*", "n")
            return _held(
                wire, f"{dtypes[0] if len(dtypes) == 1 else 'any'} array {shape}", str(wire.get("access") or "")
            )
        case Kind.CODEC | Kind.ADAPTED:
            return str(wire.get("name"))
    return " ".join([kind.value, *parts])


def _width(text: Wire) -> str:
    return "" if text.get("width") == 1 else "wide"


def _held(wire: Wire, target: str, how: str) -> str:
    """A member is as const as its receiver."""
    const = wire.get("const")
    return f"{target} member" if isinstance(const, str) else f"{'const' if const else ''} {target} {how}"
