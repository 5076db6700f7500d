"""An instance that was compiled on demand: one more module of a package, with a shim of its own."""

from __future__ import annotations

import marshal
import sys
from _frozen_importlib_external import MAGIC_NUMBER

from cxxmirror._abi import ABSENT, ATTACH_INSTANCE
from cxxmirror._call.shim import Shim
from cxxmirror._core.lazy import import_module
from cxxmirror._package.definitions import Definitions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping
    from types import ModuleType
    from typing import Any

    from cxxmirror._call.shim import Thunk

_PART = "_api"


class PiecewiseShim(Shim):
    """A large class's. Each overload is in a further shim, which is compiled when it is first called."""

    def __init__(self, path: str, pieces: Mapping[str, str], open_piece: Callable[[str], Shim]) -> None:
        self._pieces = pieces
        self._open = open_piece
        super().__init__(path)

    def thunk(self, symbol: str, returns: str = "Q") -> Thunk:
        piece = self._pieces.get(symbol)
        return self._open(piece).thunk(symbol, returns) if piece else super().thunk(symbol, returns)

    def address(self, symbol: str) -> int:
        piece = self._pieces.get(symbol)
        return self._open(piece).address(symbol) if piece else super().address(symbol)


class Unit(Definitions):
    """`shim_file` gives the path of a shim by its name, and compiles it from its text if the cache lacks it."""

    def __init__(self, home: Any, name: str, entry: Mapping[str, Any], shim_file: Callable[[str, str], str]) -> None:
        self.home = home
        self._entry = entry
        self._shim_file = shim_file
        self._shims: dict[str, Shim] = {}
        index = entry["index"] | {"name": name, "abi": entry["abi"], "fingerprint": name}
        super().__init__(f"{home.package}._instance_{name}", index, self._first_shim())
        self._run()
        for base, derived in index["derived"].items():
            self.bound(base).add_derived([(self, key, downcast) for key, downcast in derived])
        if index["exceptions"]:
            home.throwing_units.append(self)
            home.thrown.clear()

    def _first_shim(self) -> Shim:
        name, pieces = self._entry["shim"], self._entry["pieces"]
        if not pieces:
            return self._piece(name) if name else self.home.shim
        shim = PiecewiseShim(self._shim_file(name, self._entry["texts"][name]), pieces, self._piece)
        shim.attach(self.home.raiser, ATTACH_INSTANCE)
        return shim

    def _piece(self, name: str) -> Shim:
        if name not in self._shims:
            shim = Shim(self._shim_file(name, self._entry["texts"][name]))
            shim.attach(self.home.raiser, ATTACH_INSTANCE)
            self._shims[name] = shim
        return self._shims[name]

    def _run(self) -> None:
        entry = self._entry
        for name, source in entry["helpers"].items():
            if name not in self.home.index.get("helpers", ()) and f"{self.home.package}.{name}" not in sys.modules:
                exec(compile(source, f"{name}.py", "exec"), vars(_new_module(f"{self.home.package}.{name}")))
        vars(_new_module(self.package)).update(_library=self, __path__=[], __getattr__=self._helper_module)
        is_compiled = entry["magic"] == MAGIC_NUMBER
        code = marshal.loads(entry["code"]) if is_compiled else compile(entry["source"], entry["file"], "exec")
        exec(code, vars(_new_module(f"{self.package}.{_PART}")))

    def _helper_module(self, name: str) -> ModuleType:
        if name.startswith("__") or not name.startswith("_"):
            raise AttributeError(name)
        return import_module(f"{self.home.package}.{name}")

    def read(self, name: str) -> Any:
        if name == ABSENT:
            return self._entry["absent"]
        return self._entry["table"] | {"fingerprint": self.index["fingerprint"]}

    def lineage(self) -> Iterator[Any]:
        yield from self.home.lineage()

    def module_of(self, key: str) -> tuple[str, str]:
        """A class goes by the first alias that the package has for it."""
        spellings = (spelling for spelling, facts in self.index["types"].items() if facts["key"] == key)
        return super().module_of(self.instances.alias_of(next(spellings, "")) or key)


def _new_module(name: str) -> ModuleType:
    module = sys.modules[name] = type(sys)(name)
    module.__package__ = name.rpartition(".")[0]
    return module
