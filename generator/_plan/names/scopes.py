"""Where things go in the package, and who gets a contested name."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from generator._plan.names.identifiers import python_name
from generator._preset.preset import Preset

Namespace = tuple[str, ...]


class _Holder(NamedTuple):
    """What has a name: its kind, and the priority of its namespace."""

    kind: str
    priority: int

    def shares_with(self, kind: str) -> bool:
        return self.kind == kind == "function"


def join(scope: str, name: str) -> str:
    return f"{scope}.{name}" if scope else name


class Scopes:
    """The preset's namespaces merge at the top level. What loses a clash there stays under its own namespace."""

    def __init__(self, preset: Preset) -> None:
        self._merged = [tuple(name.split("::")) for name in preset.namespaces]
        self._holders: dict[str, dict[str, _Holder]] = defaultdict(dict)
        self.modules: dict[str, None] = {"": None}

    def priority(self, namespace: Namespace) -> int:
        """The position of the last of the preset's namespaces that it is in, or -1."""
        return max((i for i, each in enumerate(self._merged) if namespace[: len(each)] == each), default=-1)

    def module(self, namespace: Namespace, *, merged: bool = True) -> str:
        """The key of its module, which this adds to `modules`."""
        prefixes = [each for each in self._merged if merged and namespace[: len(each)] == each]
        key = ""
        for part in namespace[max(map(len, prefixes), default=0) :]:
            name = python_name(part)
            while self._holders[key].setdefault(name, _Holder("module", len(self._merged))).kind != "module":
                name += "_"
            key = join(key, name)
            self.modules[key] = None
        return key

    def claim(self, namespace: Namespace, name: str, kind: str) -> str:
        """The key for a name in a namespace. Claims must come by falling priority. Functions share a name."""
        scope, priority = self.module(namespace), self.priority(namespace)
        holder = self._holders[scope].get(name)
        if holder and not holder.shares_with(kind) and priority >= 0 and holder.priority != priority:
            scope = self.module(namespace, merged=False)
        return self.claim_in(scope, name, kind, priority)

    def claim_in(self, scope: str, name: str, kind: str, priority: int = 0) -> str:
        holders = self._holders[scope]
        while name in holders and not holders[name].shares_with(kind):
            name += "_"
        holders.setdefault(name, _Holder(kind, priority))
        return join(scope, name)

    def claim_numbered(self, scope: str, name: str) -> str:
        """For made-up names, which may clash many times."""
        candidate, number = name, 1
        while candidate in self._holders[scope]:
            number += 1
            candidate = f"{name}_{number}"
        return self.claim_in(scope, candidate, "type")
