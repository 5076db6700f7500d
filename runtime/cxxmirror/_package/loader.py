"""Finding a package's libraries and shim, and refusing a shim that does not belong to them."""

from __future__ import annotations

import os
import sys

from cxxmirror._abi import ABI, MANIFEST_MARK, installed_version
from cxxmirror._call.shim import Shim
from cxxmirror._package.parse_json import parse_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

_CHUNK = 1 << 15

# Rises to ABI whenever tables, slots or the shim's support code change in a way that an older package cannot follow.
_OLDEST_ABI = 1

# The build of each loaded shim, by path. Asked for that path again, the dynamic linker returns the old code.
_loaded: dict[str, str] = {}


def load_shim(folder: str, index: Mapping[str, Any]) -> tuple[Shim, str]:
    """With the name that the build has in the cache."""
    name = index["name"]
    rebuild = index["rebuild"]

    def refusal(cause: str) -> ImportError:
        return ImportError(f"{name} {cause}. Rebuild it with: {rebuild}", name=name)

    if index["abi"] > ABI:
        raise ImportError(
            f"{name} needs a newer cxxmirror: it was generated for interface {index['abi']}, but the runtime in "
            f"{os.path.dirname(os.path.dirname(__file__))} has {ABI}. Upgrade that one or, if another binding "
            f"brought it, import {name} first. Or rebuild it with: {rebuild}",
            name=name,
        )
    if index["abi"] < _OLDEST_ABI:
        raise refusal(f"was generated for cxxmirror's interface {index['abi']}, but the runtime has {ABI}")
    path = os.path.join(folder, "_shim.so")
    if not os.path.exists(path):
        raise refusal("has no compiled shim")
    built = _manifest(path)
    if built is None:
        raise refusal("has a damaged shim")
    rebuild = built["rebuild"]
    if (built["abi"], built["fingerprint"]) != (index["abi"], index["fingerprint"]):
        raise refusal("has a shim that does not match its wrappers")
    build = built["fingerprint"] + built.get("code", "")
    if _loaded.get(path, build) != build:
        raise ImportError(f"{name} was rebuilt after this process imported it. Restart Python to use it.", name=name)
    if package := index.get("package"):
        from importlib.util import find_spec

        spec = find_spec(package["name"])
        if spec is None or not spec.submodule_search_locations:
            raise ImportError(f"{name} needs the package {package['name']}, which is not installed", name=name)
        root = spec.submodule_search_locations[0]
        if (version := installed_version(root)) != built["version"]:
            raise refusal(f"was built for {package['name']} {built['version']}, but {version} is installed")
        _preload(root, package)
    try:
        shim = Shim(path)
    except OSError as error:
        raise refusal(f"cannot load its shim ({error})") from error
    _loaded[path] = build
    return shim, built.get("build", "")


def _manifest(path: str) -> Any:
    """Read from the file: against another version of its library, a shim may crash as it loads."""
    file = os.open(path, os.O_RDONLY)
    try:
        size = os.fstat(file).st_size
        start = _after_last_mark(file, _end_of_constants(file, size)) or _after_last_mark(file, size)
        text = b""
        while start and b"\0" not in text and (more := os.pread(file, 4096, start + len(text))):
            text += more
        return parse_json(text.partition(b"\0")[0])
    except ValueError:
        return None
    finally:
        os.close(file)


def _end_of_constants(file: int, size: int) -> int:
    """Where the ELF section `.rodata` ends, or else the file. The manifest is near there, and much may follow."""

    def number(record: bytes, offset: int, length: int) -> int:
        return int.from_bytes(record[offset : offset + length], sys.byteorder)

    header = os.pread(file, 64, 0)
    table, width, count = number(header, 40, 8), number(header, 58, 2), number(header, 60, 2)
    if not header.startswith(b"\x7fELF\x02") or not count or width != 64:
        return size
    if table + count * width > size:
        raise ValueError("the file is cut short")
    sections = os.pread(file, count * width, table)

    def span(section: int) -> tuple[int, int]:
        return min(number(sections, section + 24, 8), size), min(number(sections, section + 32, 8), size)

    start, length = span(number(header, 62, 2) * width)
    names = os.pread(file, length, start)
    for section in range(0, len(sections), width):
        if names.startswith(b".rodata\0", number(sections, section, 4)):
            return sum(span(section))
    return size


def _after_last_mark(file: int, end: int) -> int:
    """The offset of what follows the last mark before `end`, or 0."""
    mark = MANIFEST_MARK.encode()
    while end > 0:
        start = max(end - _CHUNK, 0)
        if (found := os.pread(file, end - start + len(mark) - 1, start).rfind(mark)) >= 0:
            return start + found + len(mark)
        end = start
    return 0


def _preload(root: str, package: Mapping[str, Any]) -> None:
    """Load the libraries inside a Python package, where the dynamic linker would not look."""
    import ctypes

    for library in package["libraries"]:
        paths = (os.path.join(root, folder, f"lib{library}.so") for folder in package["folders"])
        for path in filter(os.path.exists, paths):
            ctypes.CDLL(path)
