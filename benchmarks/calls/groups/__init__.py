"""The rows, group by group."""

from __future__ import annotations

import re
from collections.abc import Iterable

from benchmarks.calls.groups.arrays import ARRAYS, MATRICES
from benchmarks.calls.groups.basic import BASIC
from benchmarks.calls.groups.extended import EXTENDED
from benchmarks.calls.groups.further import FURTHER
from benchmarks.calls.rows import Group

GROUPS = {group.name: group for group in (BASIC, EXTENDED, FURTHER, MATRICES, ARRAYS)}


def select(names: Iterable[str], pattern: re.Pattern[str]) -> list[Group]:
    """The groups of those names, with only the rows whose names `pattern` is found in."""
    groups = (group for group in GROUPS.values() if group.name in names)
    cut = (group._replace(rows=tuple(row for row in group.rows if pattern.search(row.name))) for group in groups)
    return [group for group in cut if group.rows]
