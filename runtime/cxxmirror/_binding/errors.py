"""C++ exceptions as Python exceptions."""

from __future__ import annotations

import builtins
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn

from cxxmirror._binding.slots import address_of, pack_one
from cxxmirror._ownership import attach
from cxxmirror._state import HELD, READ_ONLY, Owner

if TYPE_CHECKING:
    from cxxmirror._binding.library import Library


class BoundError(Exception):
    """The base of exception classes that a library declares. Their C++ members are read from the thrown object."""

    Native: Any

    @cached_property
    def native(self) -> Any:
        """The C++ object. For an exception made in Python it is built from the same arguments, if they fit."""
        try:
            return self.Native(*self.args)
        except TypeError:
            return None

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or self.native is None:
            raise AttributeError(f"{type(self).__qualname__!r} object has no attribute {name!r}")
        return getattr(self.native, name)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.args


class Translator:
    """Called by the shim, inside its handler, to raise what stands for the C++ exception."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._types: dict[str, tuple[str, tuple[Library, dict[str, Any]] | None]] = {}

    def __call__(self, python_class: str, message: str, mangled: str | None, exception: int) -> NoReturn:
        # No local names the error: through its traceback that would be a cycle, which puts off destructors.
        raise self._error(python_class, message, mangled, exception)

    def _error(self, python_class: str, message: str, mangled: str | None, exception: int) -> BaseException:
        kind = getattr(builtins, python_class)
        if mangled is None:
            refusal: BaseException = kind(message)
            vars(refusal)["_cxx_refused"] = True
            return refusal
        if mangled not in self._types:
            self._types[mangled] = (self._demangled(mangled), self._rule_for(exception))
        cpp_type, found = self._types[mangled]
        native = None
        if found is not None:
            library, rule = found
            address = library.shim.thunk(rule["match"])(pack_one(exception))
            if "message" in rule:
                message = library.shim.thunk(rule["message"], "O")(pack_one(address))
            if "class" in rule:
                kind = library.find(rule["class"])
                holder = library.shim.thunk("cxxmirror_hold_exception")(pack_one(exception))
                owner = Owner(holder, library.shim.release, 0, HELD)
                native = attach(kind.Native._cxx.blank(), address, owner, READ_ONLY)
            elif "builtin" in rule:
                kind = getattr(builtins, rule["builtin"])
        error: BaseException = kind(f"{message} (C++ {cpp_type})")
        vars(error).update({"cpp_type": cpp_type} if native is None else {"cpp_type": cpp_type, "native": native})
        return error

    def _demangled(self, mangled: str) -> str:
        name = mangled.encode()
        return str(self._library.shim.thunk("cxxmirror_demangle", "O")(pack_one(address_of(name))))

    def _rule_for(self, exception: int) -> tuple[Library, dict[str, Any]] | None:
        """The first rule that matches. Derived classes are listed before their bases."""
        for library in self._library.lineage():
            for rule in library.index.get("exceptions", ()):
                if library.shim.thunk(rule["match"])(pack_one(exception)):
                    return library, rule
        return None
