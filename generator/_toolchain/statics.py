"""Which shims share a static variable that a header defines.

The dynamic linker gives a *unique* symbol one definition in a process, whichever objects define it. That is how the
instances of a package share theirs. Two versions of a loaded header must not, so each build renames its own.
"""

import re
import struct
from collections.abc import Collection, Sequence
from pathlib import Path

from generator._toolchain.tools import output_of

# Type information and virtual tables go by other rules, and what the standard library and cxxmirror keep is the same
# for every version.
_NOT_THE_LIBRARYS = re.compile(r"_ZT[VISTC]|DW\.ref\.|_Z(GV)?Z?(NK?)?(S[tabsiod]|9cxxmirror|9__gnu_cxx)")
_SYMBOL = re.compile(r"^(\S+) (\S)", re.M)
_DYNAMIC_SYMBOLS, _WEAK, _UNIQUE, _OBJECT, _THREAD_LOCAL = 11, 2, 10, 1, 6
_SECTION, _ENTRY = struct.Struct("IIQQQQIIQQ"), struct.Struct("IBBHQQ")


def exported_by(libraries: Sequence[str]) -> frozenset[str]:
    shared = [each for each in libraries if _is_shared_object(Path(each))]
    listing = output_of(["nm", "-P", "-D", "--defined-only", *shared], "cannot list symbols") if shared else ""
    return frozenset(name.partition("@")[0] for name, _ in _SYMBOL.findall(listing))


def _is_shared_object(file: Path) -> bool:
    """As opposed to an archive, or to a linker script such as libc.so."""
    with file.open("rb") as contents:
        return ".so" in file.suffixes and contents.read(4) == b"\x7fELF"


def isolated(folder: Path, objects: Sequence[str], build: str, exported: Collection[str]) -> list[str]:
    """Objects whose static variables have this build's name added, unless a library that they link has them too."""
    suffix = f".{build.rpartition('-')[2]}"
    symbols = _SYMBOL.findall(output_of(["nm", "-P", "-g", *objects], "cannot list symbols", folder=folder))
    own = {
        name for name, kind in symbols if kind in "uV" and name not in exported and not _NOT_THE_LIBRARYS.match(name)
    }
    own |= {name for name, _ in symbols if name + suffix in exported}
    if not own:
        return list(objects)
    (folder / "renamed.txt").write_text("".join(f"{name} {name}{suffix}\n" for name in sorted(own)), encoding="utf-8")
    for each in objects:
        output_of(
            ["objcopy", "--redefine-syms=renamed.txt", each, f"own-{each}"], "cannot rename symbols", folder=folder
        )
    return [f"own-{each}" for each in objects]


def with_unique_statics(binary: bytes) -> bytes:
    """g++ marks them so by itself. clang leaves them weak, and has no flag for it."""
    image = bytearray(binary)
    (table,), (count,) = struct.unpack_from("Q", image, 40), struct.unpack_from("H", image, 60)
    sections = [_SECTION.unpack_from(image, table + at * _SECTION.size) for at in range(count)]
    for _, kind, _, _, start, size, link, *_ in sections:
        for at in range(start, start + size, _ENTRY.size) if kind == _DYNAMIC_SYMBOLS else ():
            name, info, _, section, *_ = _ENTRY.unpack_from(image, at)
            text = image[(first := sections[link][4] + name) : first + 64].decode("latin-1")
            if (
                section
                and divmod(info, 16) in ((_WEAK, _OBJECT), (_WEAK, _THREAD_LOCAL))
                and not _NOT_THE_LIBRARYS.match(text)
            ):
                image[at + 4] = _UNIQUE << 4 | info & 15
    return bytes(image)
