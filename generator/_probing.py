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
) -> Plan:
    """Plan again until `check` accepts each of `count` shards. What it rejects is added to `failures`."""
    sound: set[object] = set()
    while doubtful := [each for each in shards(plan, count) if not sound >= {*each.trampolines, *each.thunks}]:
        say(f"probing {sum(len(each.thunks) for each in doubtful):,} thunks")
        known = len(failures)
        with ThreadPoolExecutor(jobs or os.cpu_count()) as pool:
            for found, rest in pool.map(lambda each: probe(each, lambda shard: check(shard.text)), doubtful):
                failures |= found
                sound.update((*rest.trampolines, *rest.thunks) if rest else ())
        if len(failures) > known:
            plan = planner.plan(failures)
    return plan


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
            found.setdefault(culprit, Failure(Reason.DOES_NOT_COMPILE, complaint.message))
    if outside := {symbol: failure for symbol, failure in found.items() if symbol not in thunks}:
        return outside
    return found or _bisect(shard, complaints[0], check)


def _bisect(shard: Shard, complaint: Complaint, check: Check) -> dict[str, Failure]:
    """Some errors have no note that leads back to the shim. Find the shortest start of it that still fails."""
    if check(shard.with_thunks(())):
        return _blame_trampolines(shard, complaint, check)
    good, bad = 0, len(shard.thunks)
    while bad - good > 1:
        middle = (good + bad) // 2
        good, bad = (good, middle) if check(shard.with_thunks(shard.thunks[:middle])) else (middle, bad)
    return {shard.thunks[good].symbol: Failure(Reason.DOES_NOT_COMPILE, complaint.message)}


def _blame_trampolines(shard: Shard, complaint: Complaint, check: Check) -> dict[str, Failure]:
    def fails(trampolines: Iterable[Trampoline]) -> bool:
        return bool(check(Shard(shard.name, shard.adapters, tuple(trampolines), ())))

    guilty = [] if fails(()) else [each for each in shard.trampolines if fails([each])]
    if not guilty:
        raise BuildError(f"the headers do not compile: {complaint.message}")
    return {each.symbol: Failure(Reason.DOES_NOT_COMPILE, complaint.message) for each in guilty}
