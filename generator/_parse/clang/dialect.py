"""The flags under which libclang reads a header as the compiler will."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from generator._errors import BuildError
from generator._model.library import Dialect
from generator._parse.clang.cursors import Cursor
from generator._parse.clang.kinds import Kind
from generator._parse.clang.units import Unit

# When optimising, glibc gives some of its functions bodies. The analyses know those functions by name instead.
PLAIN_C_LIBRARY = """\
#if defined __OPTIMIZE__ && __has_include(<features.h>)
#include <features.h>
#undef __USE_EXTERN_INLINES
#undef __USE_FORTIFY_LEVEL
#define __USE_FORTIFY_LEVEL 0
#endif
"""


def dialect_flags(dialect: Dialect, standard: Sequence[str]) -> list[str]:
    """A flag that libclang does not know is left out. The macros that it changes still arrive."""
    flags = list(dialect.flags)
    if not dialect.macros:
        return flags
    flagged = _predefined([*standard, *flags])
    if flagged is None:
        flags = [each for each in flags if _predefined([*standard, each]) is not None]
        flagged = _predefined([*standard, *flags])
    if flagged is None:
        raise BuildError(f"libclang cannot honour these compiler flags together: {' '.join(flags)}")
    # For -march=native, libclang may know of more features than the compiler does.
    surplus = flagged - (_predefined(standard) or set()) - set(dialect.macros)
    return [*flags, *(f"-U{name}" for name in sorted(surplus)), *dialect.macro_flags]


def _predefined(flags: Sequence[str]) -> set[str] | None:
    """The names of libclang's own macros, or None if it rejects a flag."""
    try:
        unit = Unit(Path("flags.cpp"), ["-x", "c++", "-w", "-nostdinc", *flags], text="", macros=True)
    except BuildError:
        return None
    if any(unit.errors()):
        return None
    return {each.name for each in Cursor.root(unit).children() if each.kind == Kind.MACRO}
