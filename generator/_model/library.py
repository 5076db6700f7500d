"""Where a library is and how to compile against it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Library:
    """A library as the preset or the command line describes it.

    A header is a file's path or an include name. With `python_package`, the library ships inside that installed
    package: `package_include_paths` and `package_link_paths` are relative to its folder, and the loader finds
    it again at run time.
    """

    headers: tuple[Path | str, ...] = ()
    include_paths: tuple[Path, ...] = ()
    defines: tuple[str, ...] = ()
    link: tuple[str, ...] = ()
    link_paths: tuple[Path, ...] = ()
    pkg_config: tuple[str, ...] = ()
    compile_commands: Path | None = None
    sources: tuple[Path, ...] = ()
    std: str | None = None
    flags: tuple[str, ...] = ()
    link_flags: tuple[str, ...] = ()
    python_package: str | None = None
    package_include_paths: tuple[str, ...] = ()
    package_link_paths: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Dialect:
    """What libclang needs, beyond definitions and include paths, to see the program that the compiler sees.

    `flags` change the language or a layout. `macro_flags` repeat what the user's flags do to the compiler's own macros.
    `macros` names all of those macros, and is empty if the user gave no flag.
    """

    flags: tuple[str, ...] = ()
    macro_flags: tuple[str, ...] = ()
    macros: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Environment:
    """A library as found on this machine.

    `includes` holds what follows each `#include`, such as `<box2d/box2d.h>`, never an absolute path; `headers`
    holds the files that they name. `preprocessor_flags` suit both libclang and the compiler: the standard,
    definitions and include paths, the runtime's among them. `system_paths` is the compiler's own search list.
    `clashing_macros` are defined by a flag, and are also names in the runtime's headers. `dialect` is None in
    a recipe of the first format.
    """

    includes: tuple[str, ...]
    headers: tuple[Path, ...]
    preprocessor_flags: tuple[str, ...]
    include_paths: tuple[Path, ...]
    system_paths: tuple[Path, ...]
    compiler: tuple[str, ...]
    compiler_version: str
    launcher: tuple[str, ...]
    compile_flags: tuple[str, ...]
    link_flags: tuple[str, ...]
    sources: tuple[Path, ...]
    package_version: str | None
    clashing_macros: tuple[str, ...] = ()
    dialect: Dialect | None = None
    # Pairs of a source and a -D or -U flag that it gets after all the others.
    source_macros: tuple[tuple[str, str], ...] = ()
