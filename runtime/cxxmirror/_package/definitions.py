"""What a package and each of its instances have in common: a shim, tables, and definitions by key."""

from __future__ import annotations

from cxxmirror._abi import ABSENT, DEFERRED
from cxxmirror._call.asking import asking
from cxxmirror._core.backend import IS_NATIVE
from cxxmirror._core.lazy import cached, import_module
from cxxmirror._package.hint_scope import HintScope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from cxxmirror._call.shim import Shim
    from cxxmirror._call.wire import Converters
    from cxxmirror._classes.bound_class import BoundClass

if IS_NATIVE:
    from cxxmirror._package.accelerated import Wires


class Definitions:
    """A key is a dotted name inside the package, `parent:name` if it is inherited, or one that the index defers.

    `package` names the module that has the parts, and `home` is the package that users see.
    """

    home: Any

    def __init__(self, package: str, index: dict[str, Any], shim: Shim) -> None:
        self.package = package
        self.index = index
        self.shim = shim
        if IS_NATIVE:
            self.native_wires = Wires(self)
        self.hint_scope = HintScope(self)
        self._found: dict[str, Any] = {}

    def read(self, name: str) -> Any:
        raise NotImplementedError

    def lineage(self) -> Iterator[Any]:
        raise NotImplementedError

    @property
    def instances(self) -> Any:
        return self.home.own_instances

    def find(self, key: str) -> Any:
        """The class, enum, function or variable with this key."""
        if key not in self._found:
            parent, _, name = key.rpartition(":")
            if key.startswith(DEFERRED):
                outer, _, inner = key.partition(".")
                found = self.instances.spelled(self.index["deferred"][outer]["spelling"])
                self._found[key] = getattr(found, inner) if inner else found
            elif parent:
                self._found[key] = next(each for each in self.lineage() if each.index["name"] == parent).find(name)
            else:
                part, identifier = self.index["definitions"][key]
                self._found[key] = getattr(import_module(f"{self.package}.{part}"), identifier)
        return self._found[key]

    def bound(self, key: str) -> BoundClass:
        bound: BoundClass = self.find(key)._cxx
        return bound

    def may_take(self, key: str, value: object) -> bool:
        """False if the class is not bound yet, and the value cannot be or become one of its objects."""
        facts = self.index["deferred"][key.partition(".")[0]] if key.startswith(DEFERRED) else None
        if facts is None or self.instances.at_hand(facts["spelling"]) is not None:
            return True
        if facts.get("converts") and asking.unavailable is not None:
            return True
        layouts = [vars(each)["_cxx"] for each in type(value).__mro__ if "_cxx" in vars(each)]
        if any(each.name in facts.get("takes", ()) for each in layouts):
            return True
        return bool(facts.get("values")) and (
            not any(hasattr(each, "library") for each in layouts) or hasattr(value, "__len__")
        )

    def part(self, name: str) -> Any:
        return import_module(f"{self.package}.{name}")._part

    def helper(self, module: str, name: str) -> Any:
        return getattr(import_module(f"{self.home.package}.{module}"), name)

    def class_named(self, spelling: str) -> BoundClass | None:
        """A class by its C++ name. This reads a large table."""
        return getattr(self.instances.at_hand(spelling), "_cxx", None)

    def bind_thrown(self, name: str) -> None:
        """An instance that C++ has thrown needs its class now, since `except` names that only afterwards."""
        simple = name.partition("<")[0].rpartition("::")[2]
        for package in () if name.startswith("std::") else self.lineage():
            entries = (names.get(simple, [""]) for names in package.index["namespaces"].values())
            if any(each[0] == "template" for each in entries):
                try:  # noqa: SIM105
                    self.instances.named({"kind": "type", "name": "std::remove_cv_t", "brackets": [name]})
                except TypeError:  # It is then raised as its nearest base.
                    pass
                return

    def absences(self, key: str) -> list[str]:
        """Why the build left out what would have had this key."""
        scope, _, name = key.rpartition(".")
        return self._absences.get(scope, {}).get(name, [])

    @cached
    def _absences(self) -> dict[str, dict[str, list[str]]]:
        table: dict[str, dict[str, list[str]]] = self.read(ABSENT) if "absent" in self.index else {}
        return table

    def derived(self, key: str) -> Iterator[tuple[Definitions, str, str]]:
        """The classes derived directly from a polymorphic one, each with its library and its downcast."""
        for derived, symbol in self.index["derived"].get(key, ()):
            yield self, derived, symbol

    def throwers(self) -> Iterator[Any]:
        """Those whose classes a thrown exception may have, with derived classes before their bases."""
        for package in self.lineage():
            yield from (*reversed(package.throwing_units), package)

    @cached
    def converters(self) -> Converters:
        from cxxmirror._call.wire import Converters

        return Converters(self)

    def module_of(self, key: str) -> tuple[str, str]:
        """The module that a definition appears in, and its qualified name there."""
        namespace = key.rpartition(".")[0]
        while namespace not in self.home.index["namespaces"]:
            namespace = namespace.rpartition(".")[0]
        return f"{self.home.package}.{namespace}".rstrip("."), key.removeprefix(f"{namespace}." if namespace else "")
