"""Finding a package's libraries and shim, and refusing a shim that does not belong to them."""

from __future__ import annotations

import ctypes
import json
import mmap
import os
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

from cxxmirror._abi import ABI, MANIFEST_MARK, installed_version
from cxxmirror._call.shim import Shim

# Rises to ABI whenever tables, slots or the shim's support code change in a way that an older package cannot follow.
_OLDEST_ABI = 1

# The build of each loaded shim, by path. Asked for that path again, the dynamic linker returns the old code.
_loaded: dict[str, str] = {}


def load_shim(folder: str, index: Mapping[str, Any]) -> Shim:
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
    return shim


def _manifest(path: str) -> Any:
    """Read from the file: against another version of its library, a shim may crash as it loads."""
    try:
        with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as binary:
            start = binary.rfind(MANIFEST_MARK.encode())
            return None if start < 0 else json.loads(binary[start + len(MANIFEST_MARK) : binary.find(b"\0", start)])
    except ValueError:
        return None


def _preload(root: str, package: Mapping[str, Any]) -> None:
    """Load the libraries inside a Python package, where the dynamic linker would not look."""
    for library in package["libraries"]:
        paths = (os.path.join(root, folder, f"lib{library}.so") for folder in package["folders"])
        for path in filter(os.path.exists, paths):
            ctypes.CDLL(path)
