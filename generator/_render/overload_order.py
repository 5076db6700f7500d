"""The order of a stub's overloads. A checker takes the first that fits, so narrow types must come first."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from generator._plan.ir.data import PySignature

_WORDS = re.compile(r"`([^`]+)`|([\w.]+)")
# Each of these accepts all that comes before it, and outweighs any likely union of other types.
_WEIGHTS = {"int": 1e2, "float": 1e4, "complex": 1e6, "_t.Any": 1e8}


def narrowest_first(signatures: Sequence[PySignature], depths: Mapping[str, int]) -> list[PySignature]:
    """`depths` says how many bound bases lie above each class, since a derived class is the narrower."""

    def breadth(hint: str) -> float:
        return sum(_WEIGHTS.get(word, 1 / (1 + depths.get(key, 0))) for key, word in _WORDS.findall(hint))

    def order(signature: PySignature) -> tuple[bool, list[float]]:
        takes_anything = any(each.name.startswith("**") for each in signature.parameters)
        return takes_anything, [breadth(each.hint) for each in signature.parameters]

    return sorted(signatures, key=order)
