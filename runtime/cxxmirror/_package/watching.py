"""Whether a package sees what C++ frees."""

from __future__ import annotations

from types import ModuleType


def why_unwatched(package: ModuleType) -> str | None:
    """The reason why some of the frees of a generated package are not seen, or None if they are."""
    library = vars(package).get("_library") if isinstance(package, ModuleType) else None
    if library is None:
        raise TypeError(f"expected a generated package, not {package!r}")
    if library.index["abi"] < 2:
        return f"it was built by an earlier cxxmirror; rebuild it with: {library.index['rebuild']}"
    reason: str | None = library.shim.thunk("cxxmirror_why_unwatched", "O")(b"")
    return reason
