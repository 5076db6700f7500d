"""Finds the C headers that lack `extern "C"`. Only the link shows it: their functions exist, under plain names."""

from collections.abc import Collection, Sequence

from generator._model.declarations import Function
from generator._toolchain.builder import ShimBuilder


def unguarded_includes(
    includes: Sequence[str], functions: Sequence[Function], undefined: Collection[str], builder: ShimBuilder
) -> list[str]:
    """`undefined` holds demangled symbols, in which only a C++ function has parameters."""
    names = {symbol.partition("(")[0] for symbol in undefined if "(" in symbol}
    missing = [each for each in functions if not each.namespace and each.name in names and each.name.isidentifier()]
    defined = builder.defined_in_c({each.name for each in missing}) if missing else set()
    declaring = {each.place.header for each in missing if each.name in defined}
    named = {include[1:-1]: include for include in includes if include[:-1].endswith(".h")}
    # A header that is not named came through an umbrella, which may be any of them.
    return [include for name, include in named.items() if name in declaring or not declaring <= named.keys()]
