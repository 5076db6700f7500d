"""The objects that stand for templates, and take brackets."""

from __future__ import annotations

from cxxmirror._core.lazy import LazyModule

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from cxxmirror._templates import describing
    from cxxmirror._templates.protocols import Package
else:
    describing = LazyModule("cxxmirror._templates.describing", globals())


class _Template:
    def __init__(self, package: Package, name: str, doc: str, of: str) -> None:
        self._package = package
        self._naming = {"name": name, "of": of} if of else {"name": name}
        self._cxx_type = (package, f"{of}::{name}" if of else name)
        self._known: dict[str, Any] = {}
        self.__doc__ = doc
        self.__name__ = self.__qualname__ = name.rpartition("::")[2]

    def __repr__(self) -> str:
        return f"<C++ template {self._cxx_type[1]}>"

    def _instance(self, kind: str, given: object) -> Any:
        describer = describing.Describer(self._package.home)
        brackets = describer.brackets(given)
        if (key := repr((describer.package, brackets))) not in self._known:
            self._known[key] = describer.package.instances.named({"kind": kind, **self._naming, "brackets": brackets})
        return self._known[key]

    __iter__ = None  # Python would otherwise try each integer in brackets.


class ClassTemplate(_Template):
    def __getitem__(self, given: object) -> Any:
        return self._instance("type", given)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.deduced(*args, **kwargs)(*args, **kwargs)

    def deduced(self, /, *args: Any, **kwargs: Any) -> Any:
        """The class that C++ deduces from these arguments."""
        describer = describing.Describer(self._package.home)
        given = {"arguments": [describer.argument(each) for each in (*args, *kwargs.values())], "keywords": [*kwargs]}
        question = {"kind": "deduced type", **self._naming, **{name: each for name, each in given.items() if each}}
        return describer.package.instances.named(question)

    def __instancecheck__(self, value: object) -> bool:
        layouts = (vars(each).get("_cxx") for each in type(value).__mro__)
        return any(_template_of(getattr(each, "name", "")) == self._cxx_type[1] for each in layouts)


class VariableTemplate(_Template):
    def __getitem__(self, given: object) -> Any:
        return self._instance("variable", given).__get__(None, type(self))

    def __setitem__(self, given: object, value: Any) -> None:
        self._instance("variable", given).__set__(None, value)


class FunctionTemplate:
    """A function or a method that also takes brackets, on the ctypes back end. `named` gives what they select."""

    def __init__(self, function: Any, named: Callable[[Any], Any]) -> None:
        vars(self).update(__wrapped__=function, _named=named, __doc__=function.__doc__, __module__=function.__module__)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.__wrapped__(*args, **kwargs)

    def __getitem__(self, given: object) -> Any:
        return self._named(given)

    def __get__(self, instance: object, owner: type | None = None) -> FunctionTemplate:
        if instance is None:
            return self
        return FunctionTemplate(self.__wrapped__.__get__(instance), lambda given: self._named(given).__get__(instance))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self.__wrapped__, name, value)
        vars(self).update({name: value} if name in vars(self) else {})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FunctionTemplate) and self.__wrapped__ == other.__wrapped__

    def __hash__(self) -> int:
        return hash(self.__wrapped__)

    def __repr__(self) -> str:
        return repr(self.__wrapped__)

    def __reduce__(self) -> str:
        return str(self.__qualname__)

    __iter__ = None


def _template_of(spelling: str) -> str | None:
    """What is left without the last list of template arguments, if that ends the spelling."""
    depth = 0
    for position in reversed(range(len(spelling)) if spelling.endswith(">") else ()):
        depth += (spelling[position] == ">") - (spelling[position] == "<")
        if not depth:
            return spelling[:position]
    return None
