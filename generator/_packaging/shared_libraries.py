"""Makes a shim independent of the folders in which its shared libraries lay when it was built.

auditwheel cannot take this job over. It has no mode for a `linux_*` wheel, and copies nothing for a wheel that fits no
manylinux policy, such as one from a very new compiler. It also keeps the build's folders in a file that needs no copy.
"""

import hashlib
import os
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from generator._errors import BuildError
from generator._preset.loading import merged
from generator._preset.preset import Preset
from generator._toolchain.builder import SONAME_PREFIX
from generator._toolchain.python_package import package_folder
from generator._toolchain.staging import SHIM
from generator._toolchain.tools import installed_program, output_of, run

_FOLDER = "_cxxmirror_libraries"
_SYSTEM_FOLDERS = ("/lib", "/lib64", "/usr/lib", "/usr/lib64")
# A process can hold only one of each, so they stay out of the wheel wherever they were found.
_LANGUAGE_RUNTIME = re.compile(r"(ld-|ld64|lib(c|m|mvec|dl|rt|pthread|gcc_s|stdc\+\+|c\+\+|c\+\+abi)\.)")
# ldd prints `name => path (address)`, or only the path for a library that was linked by its path.
_RESOLVED = re.compile(r"^\t(?:(.+?) => )?(/.*) \(0x[0-9a-f]+\)$", re.M)


@dataclass
class SharedLibraries:
    """The files that went into the wheel, and the names that the user's system has to provide.

    Other wheels bring those that are `borrowed`. `runtime_folders` hold C++ runtimes that are not the system's.
    """

    bundled: set[Path] = field(default_factory=set)
    expected: set[str] = field(default_factory=set)
    borrowed: set[str] = field(default_factory=set)
    runtime_folders: set[Path] = field(default_factory=set)


def bundle_libraries(preset: Preset, package: Path, copy: Path, found: SharedLibraries) -> None:
    """Put what the package's shim links outside the system's folders into its `copy`, and note it in `found`."""
    provided = _provided_libraries(preset)
    for accelerator in copy.rglob("_native.*so"):
        _patchelf(accelerator, "--remove-rpath")  # Some Pythons link their own folder into every extension.
    listing = output_of(["ldd", str(package.absolute() / SHIM)], f"cannot list the libraries of {package}")
    paths = {name or path: Path(path) for name, path in _RESOLVED.findall(listing)}
    pending = [copy / SHIM]
    while pending:
        binary = pending.pop()
        bundled = {}
        needed = _patchelf(binary, "--print-needed").splitlines()
        for name in needed:
            if name in provided or name.startswith(SONAME_PREFIX):
                found.borrowed.add(name)
                continue
            path = paths.get(name)
            if _LANGUAGE_RUNTIME.match(name):
                if path and not _is_in_system(path):
                    found.expected.add(f"{name} as new as {path}")
                    found.runtime_folders.add(path.parent)
            elif path is None:
                raise BuildError(f"{package} needs {name}, which was not found. Add its folder with -L.")
            elif "/" not in name and _is_in_system(path):
                found.expected.add(name)
            else:
                found.bundled.add(path)
                target = bundled[name] = copy / _FOLDER / _unique_name(path)
                if not target.exists():
                    target.parent.mkdir(exist_ok=True)
                    shutil.copyfile(path, target)
                    _patchelf(target, "--set-soname", target.name)
                    pending.append(target)
        for name, target in bundled.items():
            _patchelf(binary, "--replace-needed", name, target.name)
        _patchelf(binary, "--remove-rpath")
        # The loader finds a Python package wherever it is, but preloads only its files that are named `libNAME.so`.
        folders = [copy / _FOLDER] if bundled else []
        folders += (copy.parent / provided[name] for name in needed if name in provided)
        if rpath := dict.fromkeys(f"$ORIGIN/{os.path.relpath(each, binary.parent)}" for each in folders):
            _patchelf(binary, "--force-rpath", "--set-rpath", ":".join(rpath))


def _provided_libraries(preset: Preset) -> Mapping[str, Path]:
    """The libraries that come with a Python package, each with its folder inside site-packages."""
    library = merged(each.library for each in preset.lineage())
    if not library.python_package:
        return {}
    provided = {}
    for folder in library.package_link_paths:
        for file in (package_folder(library.python_package) / folder).iterdir():
            provided[file.name] = Path(*library.python_package.split("."), folder)
            # A wheel holds no links, so `libx.so` may be the only file for the name `libx.so.1`.
            if file.name in (f"lib{name}.so" for name in library.link):
                soname = run([installed_program("patchelf"), "--print-soname", str(file)]).stdout.strip()
                provided[soname or file.name] = provided[file.name]
    return provided


def _is_in_system(library: Path) -> bool:
    """Directly in a system folder or in its multiarch one: the dynamic linker does not search the others."""
    folder = library.parent.resolve()
    return str(folder.parent if "-linux-" in folder.name else folder) in _SYSTEM_FOLDERS


def _unique_name(library: Path) -> str:
    """The dynamic linker knows a library by its name: wheels then share the same file, but never two versions."""
    with library.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()[:8]
    stem, dot, suffixes = library.name.partition(".")
    return f"{stem}-{digest}{dot}{suffixes}"


def _patchelf(binary: Path, *options: str) -> str:
    return output_of([installed_program("patchelf"), *options, str(binary)], f"patchelf fails on {binary.name}")
