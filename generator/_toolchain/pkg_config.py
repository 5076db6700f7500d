"""Takes flags from pkg-config."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from generator._toolchain.flags import absolute, words_of_variable
from generator._toolchain.tools import output_of


def pkg_config_flags(packages: Sequence[str], kind: str) -> list[str]:
    """What an option such as `--cflags` or `--libs` gives for the packages."""
    if not packages:
        return []
    program = words_of_variable("PKG_CONFIG") or ["pkg-config"]
    failure = f"pkg-config cannot find {', '.join(packages)}. Install its development package, or set PKG_CONFIG_PATH"
    output = output_of([*program, kind, "--", *packages], failure)
    # pkgconf puts a backslash before each byte of a non-ASCII letter, so the bytes join up only after splitting.
    return [word.encode(errors="surrogateescape").decode(errors="surrogateescape") for word in shlex.split(output)]


def pkg_config_files(packages: Sequence[str]) -> list[Path]:
    """The `.pc` files of the packages themselves."""
    names = (each.split()[0] for each in packages if each.strip())
    files = (Path(" ".join(pkg_config_flags([name], "--variable=pcfiledir")), f"{name}.pc") for name in names)
    return [absolute(file) for file in files if file.is_file()]
