"""Asking a compiler which pieces of the shim it rejects."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from generator._errors import BuildError
from generator._model.diagnostics import Complaint
from generator._plan.ir.data import Plan, Trampoline
from generator._plan.ir.omissions import Failure, Reason
from generator._plan.planner import Planner
from generator._render.shim import Shard, shards

Check = Callable[[Shard], Sequence[Complaint]]


_MILESTONE = "cxxmirror milestone"


def probed_plan(
    planner: Planner,
    plan: Plan,
    failures: dict[str, Failure],
    check: Callable[[str], Sequence[Complaint]],
    *,
    count: int,
    say: Callable[[str], None],
    jobs: int | None = None,
    sound: set[str | Trampoline] | None = None,
) -> Plan:
    """Plan again until `check` accepts all the thunks, which fill `count` shards.

    What it rejects is added to `failures`, and what it accepts to `sound`, where a thunk goes by its symbol.
    """
    sound = set() if sound is None else sound
    while doubtful := _doubtful(plan, count, sound):
        say(f"probing {sum(len(each.thunks) for each in doubtful):,} thunks")
        known = len(failures)
        with ThreadPoolExecutor(jobs or os.cpu_count()) as pool:
            for found, rest in pool.map(lambda each: probe(each, lambda shard: check(shard.text)), doubtful):
                failures |= found
                sound.update((*rest.trampolines, *(each.symbol for each in rest.thunks)) if rest else ())
        if len(failures) > known:
            plan = planner.plan(failures)
    return plan


def _doubtful(plan: Plan, count: int, sound: set[str | Trampoline]) -> list[Shard]:
    """A subclass is judged with the thunks of its class, since only they instantiate its constructors."""
    subclassed = {each.group for each in plan.trampolines}
    groups = {each.group for each in plan.trampolines if each not in sound}
    groups |= {each.group for each in plan.thunks if each.group in subclassed and each.symbol not in sound}
    thunks = tuple(each for each in plan.thunks if each.symbol not in sound or each.group in groups)
    part = replace(plan, thunks=thunks, trampolines=tuple(each for each in plan.trampolines if each.group in groups))
    needed = -(-count * len(thunks) // len(plan.thunks)) if thunks else 1
    return [each for each in shards(part, needed) if each.thunks or each.trampolines]


def probe(shard: Shard, check: Check) -> tuple[dict[str, Failure], Shard | None]:
    """Drop what fails and ask again, since a failed instantiation is reported only at its first use.

    Returns the failures and what is left, which compiles. After a failure outside the thunks nothing is left:
    the plan must change before the rest can be judged.
    """
    failures: dict[str, Failure] = {}
    while complaints := _located(shard, check):
        found = blame(shard, complaints, check)
        failures |= found
        if not found.keys() <= {each.symbol for each in shard.thunks}:
            return failures, None
        shard = shard.with_thunks(each for each in shard.thunks if each.symbol not in found)
    return failures, shard


def _located(shard: Shard, check: Check) -> list[Complaint]:
    """An error reached through an implicit constructor has no note in the shim.

    Clang instantiates in the order of first use, though, so a deliberate error in each thunk shows whose turn it is.
    """
    marked = shard.with_thunks(
        replace(each, statements=(f"cxm::milestone<{number}>(); {each.statements[0]}", *each.statements[1:]))
        for number, each in enumerate(shard.thunks)
    )
    complaints = []
    turn: tuple[int, ...] = ()
    for complaint in check(marked):
        if _MILESTONE not in complaint.message:
            complaints.append(complaint if complaint.lines else replace(complaint, lines=turn))
        elif complaint.lines:
            # Virtual tables come after the last thunk, so its turn proves nothing.
            turn = () if shard.symbol_at(complaint.lines[0]) == shard.thunks[-1].symbol else complaint.lines
    return complaints


def blame(shard: Shard, complaints: Sequence[Complaint], check: Check) -> dict[str, Failure]:
    thunks = {each.symbol for each in shard.thunks}
    found: dict[str, Failure] = {}
    for complaint in complaints:
        symbols = [symbol for line in complaint.lines if (symbol := shard.symbol_at(line))]
        # An error inside a subclass or an adapter is the fault of the thunk that instantiated it, if one did.
        if culprit := next((each for each in symbols if each in thunks), next(iter(symbols), None)):
            found.setdefault(culprit, _failure(shard, culprit, complaint))
    if outside := {symbol: failure for symbol, failure in found.items() if symbol not in thunks}:
        return outside
    return found or _bisect(shard, complaints[0], check)


def _failure(shard: Shard, symbol: str, complaint: Complaint) -> Failure:
    """The symbol of a thunk or an adapter is a hash of its text. That of a subclass leaves out its overrides."""
    subclasses = [each.symbol for each in shard.trampolines]
    subclasses += [each.symbol for one in shard.trampolines for each in one.overrides]
    text = " ".join([symbol, *(line for each in shard.thunks if each.symbol == symbol for line in each.statements)])
    return Failure(Reason.DOES_NOT_COMPILE, complaint.message, lasts=not any(each in text for each in subclasses))


def _bisect(shard: Shard, complaint: Complaint, check: Check) -> dict[str, Failure]:
    """Some errors have no note that leads back to the shim. Find the shortest start of it that still fails."""
    if check(shard.with_thunks(())):
        return _blame_trampolines(shard, complaint, check)
    good, bad = 0, len(shard.thunks)
    while bad - good > 1:
        middle = (good + bad) // 2
        good, bad = (good, middle) if check(shard.with_thunks(shard.thunks[:middle])) else (middle, bad)
    return {shard.thunks[good].symbol: _failure(shard, shard.thunks[good].symbol, complaint)}


def _blame_trampolines(shard: Shard, complaint: Complaint, check: Check) -> dict[str, Failure]:
    def fails(trampolines: Iterable[Trampoline]) -> bool:
        return bool(check(Shard(shard.name, shard.adapters, tuple(trampolines), ())))

    guilty = [] if fails(()) else [each for each in shard.trampolines if fails([each])]
    if not guilty:
        raise BuildError(f"the headers do not compile: {complaint.message}")
    return {each.symbol: _failure(shard, each.symbol, complaint) for each in guilty}
