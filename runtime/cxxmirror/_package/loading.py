"""`cxxmirror.load`: a package that is built into the cache."""

from __future__ import annotations

import os
import sys

from cxxmirror import _store
from cxxmirror._abi import ABI
from cxxmirror._core.build_errors import BuildError
from cxxmirror._core.lazy import import_module
from cxxmirror._package.library import LOADED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any
else:
    from _collections_abc import Iterable

    Any = object  # so that the hints of `load` resolve without the slow import of `typing`

# The variables that change what a build makes.
_VARIABLES = (
    "CXX",
    "CXXFLAGS",
    "CPPFLAGS",
    "LDFLAGS",
    "PKG_CONFIG_PATH",
    "CPATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
)
_SINGLE = ("source", "name", "style", "std", "compile_commands", "python_package")


def load(
    headers: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] = (),
    *,
    source: str | None = None,
    name: str | None = None,
    namespace: str | Iterable[str] = (),
    style: str | None = None,
    use: str | Iterable[str] = (),
    **library: Any,
) -> Any:
    """Build a package from a header, a list of headers, a preset or C++ `source`, and import it.

    The other keywords are those of a preset's `[library]`. The same call builds nothing until a file changes.
    Raises `BuildError` with the compiler's message.
    """
    given = {"headers": headers, "source": source, "name": name, "namespace": namespace, "style": style, "use": use}
    keywords = {key: _plain(key, value) for key, value in (given | library).items() if value is not None}
    keywords = {key: value for key, value in keywords.items() if value != []}
    if "headers" not in keywords and source is None:
        raise TypeError("load() needs a header, a list of headers, a preset, or source")
    try:
        cache = _store.cache_folder()
    except PermissionError as error:
        raise BuildError(str(error)) from None
    # A file that appears in this folder takes over from a header of its name on the include path.
    files = [os.path.isfile(each) for each in keywords.get("headers", ())]
    call = repr((ABI, sorted(keywords.items()), files, os.getcwd(), sys.prefix, [*map(os.environ.get, _VARIABLES)]))
    folder = os.path.join(cache, _store.LOADS, _store.digest(call))
    record = _store.read_entry(os.path.join(folder, _store.RECORD))
    if record is None or not _store.are_unchanged(record["stamps"]):
        record = _built(keywords, folder, cache)
    return _imported(os.path.join(cache, _store.BUILDS, record["build"]), record["build"], record["name"])


def _plain(key: str, value: Any) -> str | list[str]:
    """One item may stand for a list of it, and a path for its text."""
    try:
        if key in _SINGLE:
            return os.fsdecode(value)
        return [os.fsdecode(each) for each in ([value] if isinstance(value, str | os.PathLike) else value)]
    except TypeError:
        raise TypeError(
            f"load() takes {'text' if key in _SINGLE else 'a list of texts'} for {key}, not {value!r}"
        ) from None


def _built(keywords: dict[str, Any], folder: str, cache: str) -> Any:
    subject = ", ".join(keywords.get("headers", ["the source"]))
    if os.environ.get("CXXMIRROR_COMPILE") == "0":
        raise BuildError(f"{subject} is not in the cache as it is now, and CXXMIRROR_COMPILE is 0")
    from cxxmirror._templates import worker

    return worker.ask({"do": "load", "keywords": keywords, "call": folder, "cache": cache}, subject)


def _imported(folder: str, build: str, name: str) -> Any:
    """Each build has a module of its own around it, so that old and new versions live side by side."""
    _store.note_use(folder)
    outer = type(sys)(LOADED + build.rpartition("-")[2])
    outer.__path__ = [os.path.join(folder, _store.PACKAGE)]
    if sys.modules.setdefault(outer.__name__, outer) is outer:
        sys.path_importer_cache.pop(outer.__path__[0], None)
    return import_module(f"{outer.__name__}.{name}")
