"""C++ exceptions as Python exceptions."""

from __future__ import annotations

import builtins
import re
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any, NoReturn

from cxxmirror._call.crossing import Thrown, exception_of, in_flight
from cxxmirror._call.slots import address_of, pack_one, read_slot
from cxxmirror._classes.copying import class_of, name_of
from cxxmirror._classes.members import Field
from cxxmirror._core.lazy import cached
from cxxmirror._core.ownership import attach
from cxxmirror._core.state import HELD, READ_ONLY, Owner

if TYPE_CHECKING:
    from cxxmirror._call.protocols import ClassInfo, Resolver

    Rule = tuple[Resolver, dict[str, Any]]


_NO_MESSAGE = "unknown exception"  # as the shim words it
_NODE_SIZE = 16  # what comes before the value in a `Held`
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
        """The thrown object stays behind. Those of its fields that are plain values go along."""
        native = vars(self).get("native")
        names = [
            name for each in type(native).__mro__ for name, member in vars(each).items() if isinstance(member, Field)
        ]
        values = {name: getattr(native, name, native) for name in names}
        fields = {name: value for name, value in values.items() if isinstance(value, int | float | str | bytes)}
        state = {name: value for name, value in vars(self).items() if name != "native"}
        return _restored, (name_of(type(self)), self.args, getattr(self, "errno", None)), fields | state


def _restored(name: Any, args: tuple[Any, ...], errno: int | None) -> BaseException:
    cls: Any = _os_error(name) if isinstance(name, str) else class_of(name)
    error = cls.__new__(cls, *args)
    error.args = args
    if isinstance(error, OSError):
        error.errno = errno
    return error  # type: ignore[no-any-return]


@cache
def _os_error(name: str) -> type[OSError]:
    """What a `std::system_error` is: this kind of `OSError`, and a `RuntimeError` as other exceptions are."""

    def __reduce__(self: OSError) -> tuple[Any, ...]:
        return _restored, (name, self.args, self.errno), vars(self)

    return type(name, (getattr(builtins, name), RuntimeError), {"__module__": "cxxmirror", "__reduce__": __reduce__})


class Translator:
    """Called by the shim, inside its handler, to raise what stands for the C++ exception."""

    def __init__(self, library: Resolver, types: dict[str, tuple[str, Rule | ClassInfo | None]]) -> None:
        self._library = library
        # What has been found out about each thrown type, by mangled name.
        self._types = types

    def __call__(self, python_class: str, message: str, mangled: str | None, exception: int, *more: Any) -> NoReturn:
        # No local names the error: through its traceback that would be a cycle, which puts off destructors.
        if more and mangled is not None:
            raise self._unusual_error(python_class, message, mangled, exception, *more)
        raise self._error(getattr(builtins, python_class), message, mangled, exception)

    def _unusual_error(
        self,
        python_class: str,
        message: str,
        mangled: str,
        exception: int,
        cause: Any,
        errno: int | None,
        may_return: bool,
    ) -> BaseException:
        """`errno` is None unless it is a `system_error`, and zero if that has another kind of code."""
        if in_flight and read_slot(vars(in_flight[0])["_cxx_thrown"].pointer) == read_slot(exception):
            return in_flight.pop()
        kind = getattr(builtins, python_class) if errno is None else _os_error(type(OSError(errno, "")).__name__)
        error = self._error(kind, message, mangled, exception)
        if errno and isinstance(error, OSError):
            error.errno = errno
        if cause is not None:
            error.__cause__ = exception_of(*cause)
        if may_return:
            holder = _hold(exception, self._library)
            vars(error)["_cxx_thrown"] = Thrown(holder, holder.address + _NODE_SIZE)
        return error

    def _error(self, kind: Any, message: str, mangled: str | None, exception: int) -> BaseException:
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
