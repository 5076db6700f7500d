"""Takes flags from pkg-config."""

import shlex
from collections.abc import Sequence

from generator._toolchain.flags import words_of_variable
from generator._toolchain.tools import output_of


def pkg_config_flags(packages: Sequence[str], kind: str) -> list[str]:
    """The `--cflags` or `--libs` of the packages."""
    if not packages:
        return []
    program = words_of_variable("PKG_CONFIG") or ["pkg-config"]
    failure = f"pkg-config cannot find {', '.join(packages)}. Install its development package, or set PKG_CONFIG_PATH"
    output = output_of([*program, kind, "--", *packages], failure)
    # pkgconf puts a backslash before each byte of a non-ASCII letter, so the bytes join up only after splitting.
    return [word.encode(errors="surrogateescape").decode(errors="surrogateescape") for word in shlex.split(output)]
