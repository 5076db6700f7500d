"""C++ exceptions as Python exceptions."""

from __future__ import annotations

import builtins
import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NoReturn

from cxxmirror._call.slots import address_of, pack_one, read_slot
from cxxmirror._core.lazy import cached
from cxxmirror._core.ownership import attach
from cxxmirror._core.state import HELD, READ_ONLY, Owner

if TYPE_CHECKING:
    from cxxmirror._call.protocols import ClassInfo, Resolver

    Rule = tuple[Resolver, dict[str, Any]]


_NO_MESSAGE = "unknown exception"  # as the shim words it
_MESSAGE_MEMBER = re.compile(r"(get_?)?(what|message|msg)", re.IGNORECASE)


class BoundError(Exception):
    """The base of exception classes that a library declares. Their C++ members are read from the thrown object."""

    Native: Any

    @cached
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

    def __init__(self, library: Resolver, types: dict[str, tuple[str, Rule | ClassInfo | None]]) -> None:
        self._library = library
        # What has been found out about each thrown type, by mangled name.
        self._types = types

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
            name, is_standard = self._demangled(mangled), message != _NO_MESSAGE
            if "<" in name:
                self._library.bind_thrown(name)
            self._types[mangled] = (
                name,
                self._rule_for(exception) or (None if is_standard else self._library.class_named(name)),
            )
        cpp_type, found = self._types[mangled]
        native = None
        if isinstance(found, tuple):
            library, rule = found
            address = library.shim.thunk(rule["match"])(pack_one(exception))
            if "message" in rule:
                message = library.shim.thunk(rule["message"], "O")(pack_one(address))
            if "class" in rule:
                kind = library.find(rule["class"])
                native = attach(kind.Native._cxx.blank(), address, _hold(exception, library), READ_ONLY)
            elif "builtin" in rule:
                kind = getattr(builtins, rule["builtin"])
        elif found is not None:
            # An exception_ptr is the address of the thrown object.
            native = attach(found.blank(), read_slot(exception), _hold(exception, self._library), READ_ONLY)
            message = _text_of(native) or message
        error: BaseException = kind(f"{message} (C++ {cpp_type})")
        vars(error).update({"cpp_type": cpp_type} if native is None else {"cpp_type": cpp_type, "native": native})
        return error

    def _demangled(self, mangled: str) -> str:
        name = mangled.encode()
        return str(self._library.shim.thunk("cxxmirror_demangle", "O")(pack_one(address_of(name))))

    def _rule_for(self, exception: int) -> Rule | None:
        """The first rule that matches. Derived classes are listed before their bases."""
        for library in self._library.throwers():
            for rule in library.index.get("exceptions", ()):
                if library.shim.thunk(rule["match"])(pack_one(exception)):
                    return library, rule
        return None


def _hold(exception: int, library: Resolver) -> Owner:
    holder = library.shim.thunk("cxxmirror_hold_exception")(pack_one(exception))
    return Owner(holder, library.shim.release, 0, HELD)


def _text_of(thrown: Any) -> str | None:
    """What a class that is no `std::exception` says of itself, through a member of one of the usual names."""
    for name in filter(_MESSAGE_MEMBER.fullmatch, dir(type(thrown))):
        with suppress(TypeError):
            member = getattr(thrown, name)
            if isinstance(text := member() if callable(member) else member, str):
                return text
    return None
