"""The shim's C++ files."""

from __future__ import annotations

import zlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import Any

from generator._model.diagnostics import LAYOUT_DIFFERS
from generator._plan.ir.data import Adapter, ArrayAdapter, LayoutCheck, Override, Plan, Thunk, Trampoline
from generator._render.templates import template

_THUNKS_WORTH_A_SECOND_SHARD = 500
# Each shard instantiates what the headers use all over again, so shards are as large as memory allows.
THUNKS_PER_SHARD = 3750
# A further shard pays beside this many thunks, while it holds at most one in eight.
_LEAST_THUNKS_TO_ADD_TO = 200
_SHARE_WORTH_ADDING = 8


def prelude(
    includes: Sequence[str], clashing_macros: Sequence[str], c_includes: Sequence[str], standard: Sequence[str] = ()
) -> str:
    """`standard` names the headers of the standard library that frozen instances need."""
    values = {"includes": includes, "clashing_macros": clashing_macros, "c_includes": c_includes, "standard": standard}
    return template("prelude.hpp.j2").render(values)


def shard_count(plan: Plan, single_unit: bool) -> int:
    """It does not depend on the machine, so that the text is the same everywhere."""
    if single_unit or len(plan.thunks) < _THUNKS_WORTH_A_SECOND_SHARD:
        return 1
    return 2 * -(-len(plan.thunks) // (2 * THUNKS_PER_SHARD))


@dataclass(frozen=True)
class Shard:
    name: str
    adapters: tuple[Adapter | ArrayAdapter, ...]
    trampolines: tuple[Trampoline, ...]
    thunks: tuple[Thunk, ...]
    layout_checks: tuple[LayoutCheck, ...] = ()

    def with_thunks(self, thunks: Iterable[Thunk]) -> Shard:
        return replace(self, thunks=tuple(thunks))

    @cached_property
    def _pieces(self) -> list[tuple[str | None, str]]:
        return list(self._laid_out(template("shim.cpp.j2").module))

    def _laid_out(self, macros: Any) -> Iterator[tuple[str | None, str]]:
        users: list[Thunk | Adapter | ArrayAdapter] = [*self.thunks, *self.adapters]
        yield None, macros.head(sorted({each for user in users for each in user.includes}))
        for support in dict.fromkeys(each.support for each in self.adapters if each.support):
            yield next(each.symbol for each in self.adapters if each.support == support), macros.support(support)
        for adapter in self.adapters:
            yield adapter.symbol, (macros.adapter if isinstance(adapter, Adapter) else macros.array_adapter)(adapter)
        for trampoline in self.trampolines:
            yield trampoline.symbol, macros.trampoline_head(trampoline)
            yield from ((each.symbol, macros.override(each)) for each in trampoline.overrides)
            yield trampoline.symbol, macros.trampoline_tail()
        yield from ((each.symbol, macros.thunk(each)) for each in self.thunks)
        for check in self.layout_checks:
            # The type's name may hold a quote or a backslash, as a template's argument.
            message = LAYOUT_DIFFERS + check.type.replace("\\", "\\\\").replace('"', "'")
            yield check.symbol, macros.layout_check(check, message)

    @cached_property
    def text(self) -> str:
        return "".join(text for _, text in self._pieces)

    @cached_property
    def _last_lines(self) -> list[int]:
        return list(accumulate(text.count("\n") for _, text in self._pieces))

    def symbol_at(self, line: int) -> str | None:
        """The piece that holds a line, counted from 1."""
        index = bisect_right(self._last_lines, line - 1)
        return self._pieces[index][0] if index < len(self._pieces) else None


def shards(plan: Plan, count: int) -> list[Shard]:
    """A group's shard follows from its name alone, so a change in one class leaves the other shards as they were."""
    thunks: list[list[Thunk]] = [[] for _ in range(count)]
    trampolines: list[list[Trampoline]] = [[] for _ in range(count)]
    for thunk in plan.thunks:
        thunks[zlib.crc32(thunk.group.encode()) % count].append(thunk)
    for trampoline in plan.trampolines:
        trampolines[zlib.crc32(trampoline.group.encode()) % count].append(trampoline)
    return [
        Shard(
            f"thunks_{i + 1}.cpp",
            _adapters(plan, thunks[i], trampolines[i]),
            tuple(trampolines[i]),
            tuple(thunks[i]),
            _layout_checks(plan, thunks[i], is_first=i == 0),
        )
        for i in range(count)
    ]


def on_top_of(compiled: Sequence[Shard], plan: Plan) -> Shard | None:
    """A further shard with the thunks that these lack, if that is possible and quicker than compiling them again.

    A subclass is private to its shard, so no thunk of its class can go into another.
    """
    present = {each.symbol for shard in compiled for each in shard.thunks}
    lacking = tuple(each for each in plan.thunks if each.symbol not in present)
    is_possible = {each for shard in compiled for each in shard.trampolines} >= set(plan.trampolines) and not any(
        each.symbol in statement for each in plan.trampolines for one in lacking for statement in one.statements
    )
    is_worth_it = len(present) >= max(_LEAST_THUNKS_TO_ADD_TO, len(lacking) * _SHARE_WORTH_ADDING)
    if not (is_worth_it and is_possible):
        return None
    checked = {each for shard in compiled for each in shard.layout_checks}
    checks = tuple(each for each in _layout_checks(plan, plan.thunks, is_first=True) if each not in checked)
    return Shard("thunks_added.cpp", _adapters(plan, lacking, ()), (), lacking, checks)


def _layout_checks(plan: Plan, thunks: Sequence[Thunk], *, is_first: bool) -> tuple[LayoutCheck, ...]:
    groups = {each.group for each in thunks}
    return tuple(each for each in plan.layout_checks if each.group in groups or (is_first and each.group is None))


def _adapters(
    plan: Plan, thunks: Sequence[Thunk], trampolines: Sequence[Trampoline]
) -> tuple[Adapter | ArrayAdapter, ...]:
    """Those that the shard uses. The plan lists each after the ones that it is built on."""
    users: list[Thunk | Override] = [*thunks, *(each for one in trampolines for each in one.overrides)]
    text = "\n".join(statement for each in users for statement in each.statements) if plan.adapters else ""
    used = []
    for adapter in reversed(plan.adapters):
        if adapter.symbol in text:
            used.append(adapter)
            text += f" {adapter.inner}"
    return tuple(reversed(used))
