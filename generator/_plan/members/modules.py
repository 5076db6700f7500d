"""The modules of a package, and the names that each shows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from dataclasses import replace

from generator._errors import BuildError
from generator._model.declarations import Constant
from generator._plan.context.context import Context
from generator._plan.context.helpers import exported_by
from generator._plan.ir.data import Export, NamespacePlan
from generator._plan.names.scopes import join
from generator._preset.annotations import suggestion


class Modules:
    """`exports` and `constants` go by the module's key, and then by name. The top level's key is empty."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._scopes = context.catalog.scopes
        self._templates_only: set[str] = set()
        self.exports: dict[str, dict[str, Export]] = defaultdict(dict)
        self.constants: dict[str, dict[str, Constant]] = defaultdict(dict)

    def add_template(self, key: str, export: Export, has_instances: bool) -> None:
        """For a name that has nothing but templates."""
        scope, _, name = key.rpartition(".")
        self._templates_only.add(key)
        self.exports[scope][name] = replace(export, listed=self._context.plain or has_instances)

    def plans(self) -> Iterator[NamespacePlan]:
        self._add_helpers()
        self._follow_directives()
        aliased = {each.target for named in self.exports.values() for each in named.values() if each.kind == "module"}
        used = {key for key in self._scopes.modules if self._has_names(key)} | aliased
        modules = self._around(used)
        # A namespace that has nothing but templates changes nothing for the others.
        solid = self._around({key for key in used if self._has_more_than_templates(key)} | aliased)
        for key in filter(None, modules):
            scope, _, name = key.rpartition(".")
            is_listed = key in solid or any(self._lists_a_name(each) for each in used if _is_inside(each, key))
            self.exports[scope][name] = Export("module", key, listed=is_listed)
        if not self._context.preset.namespaces:
            self._show_only_namespace(modules, solid)
        for path, name in self._context.python_classes:
            if not name.startswith("_") and name not in self.constants[""]:
                self.exports[""].setdefault(name, Export("helper", f"_{path.stem}"))
        for key in modules:
            yield NamespacePlan(key=key, exports=dict(sorted(self.exports[key].items())), constants=self.constants[key])

    def _add_helpers(self) -> None:
        preset, modules = self._context.preset, self._scopes.modules
        for path in preset.python_helpers:
            self.exports[""] |= {name: Export("helper", f"_{path.stem}") for name in exported_by(path)}
        for key, export in () if self._context.model.is_addition else preset.helper_exports:
            if key not in modules:
                raise BuildError(f"{export} is exported to {key}, which is no module{suggestion(key, modules)}")
            helper, _, name = export.partition(".")
            self.exports[key][name] = Export("helper", f"_{helper}")
            self._templates_only.discard(join(key, name))

    def _follow_directives(self) -> None:
        """A namespace's own names hide those that a using-directive brings in."""
        pairs = [tuple(map(self._scopes.module, each)) for each in self._context.model.directives]
        for user, used in pairs * len(pairs):  # One may lead to another.
            inner = {name: Export("module", key) for name, key in self._children(used) if self._has_names_inside(key)}
            taken = {*self.exports[user], *self.constants[user], *(name for name, _ in self._children(user))}
            self._show(user, inner | self.exports[used], self.constants[used], taken)

    def _show_only_namespace(self, modules: list[str], solid: list[str]) -> None:
        """A library's only namespace is also shown at the top level."""
        top = [key for key in modules if key and "." not in key and key not in self._context.model.foreign_namespaces]
        top = [key for key in top if key in solid] or top
        if len(top) != 1:
            return
        (only,) = top
        # At the top level, templates and their namespaces give way, but not to another template.
        taken = {*self.exports[""], *self.constants[""]} - self._templates_only - (set(modules) - set(solid))
        taken |= {name for name in self.exports[""] if join(only, name) in self._templates_only}
        self._show("", self.exports[only], self.constants[only], taken)

    def _show(
        self, module: str, exports: Mapping[str, Export], constants: Mapping[str, Constant], taken: Container[str]
    ) -> None:
        self.exports[module] |= {name: each for name, each in exports.items() if name not in taken}
        self.constants[module] |= {name: each for name, each in constants.items() if name not in taken}

    def _children(self, module: str) -> Iterator[tuple[str, str]]:
        """The name and the key of each module that is directly in it."""
        for key in filter(None, self._scopes.modules):
            scope, _, name = key.rpartition(".")
            if scope == module:
                yield name, key

    def _around(self, keys: set[str]) -> list[str]:
        """These modules, those that they are in, and the top level."""
        return [key for key in self._scopes.modules if not key or any(_is_inside(each, key) for each in keys)]

    def _has_names(self, module: str) -> bool:
        return bool(self.exports[module] or self.constants[module])

    def _has_names_inside(self, module: str) -> bool:
        return any(self._has_names(key) for key in self._scopes.modules if _is_inside(key, module))

    def _has_more_than_templates(self, module: str) -> bool:
        keys = (join(module, name) for name in self.exports[module])
        return bool(self.constants[module]) or not self._templates_only.issuperset(keys)

    def _lists_a_name(self, module: str) -> bool:
        return any(each.listed for each in self.exports[module].values() if each.kind != "module")


def _is_inside(module: str, outer: str) -> bool:
    return f"{module}.".startswith(f"{outer}.")
