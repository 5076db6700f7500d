"""Which code and data refer to which, as the linker's garbage collection sees it."""

import re
from collections import defaultdict, deque
from collections.abc import Collection, Sequence
from pathlib import Path

from generator._toolchain.tools import output_of

# The rows of readelf's tables.
_SECTION = re.compile(
    r"^  \[ *(\d+)\] (\S+) +\S+ +[0-9a-f]{8,} ([0-9a-f]+) [0-9a-f]+ [0-9a-f]+ +([A-Za-z]*) +\d+ +(\d+) +\d+$", re.M
)
_GROUP_MEMBER = re.compile(r"^   \[ *(\d+)\]", re.M)
_SYMBOL = re.compile(r"^ *(\d+): [0-9a-f]+ +\S+ \w+ +(\w+|<OS specific>: \d+) +\w+ +(?:\[.*?\] +)?(\w+) ?(.*)$", re.M)
_RELOCATION_TABLE = re.compile(r"' at offset 0x([0-9a-f]+) ")
# A relocation's second column holds the symbol's index, then the type: 8 + 8 digits, or 6 + 2 in 32-bit objects.
_RELOCATED_SYMBOL = re.compile(r"\n[0-9a-f]+  ([0-9a-f]{8}(?=[0-9a-f]{8} )|[0-9a-f]{6}(?=[0-9a-f]{2} ))")
_EXCEPTION_TABLE = ".gcc_except_table."
_RUN_AT_LOAD = (".init_array", ".fini_array", ".ctors", ".dtors")

# A global symbol is its name, and a section is a number unique across all objects.
_Node = str | int


class ReferenceGraph:
    """The references within object files and static archives, which are given in link order."""

    def __init__(self, folder: Path, files: Sequence[str]) -> None:
        self._referrers: defaultdict[_Node, list[_Node]] = defaultdict(list)
        self._definitions: dict[str, int] = {}
        self._strong_definers: dict[str, str] = {}
        self._section_count = 0
        self._section_names: dict[int, str] = {}
        for file in files:
            command = ["readelf", "--wide", "--sections", "--section-groups", "--relocs", "--syms", file]
            listing = output_of(command, f"cannot read {file}", folder=folder)
            for member in listing.split("\nFile: "):
                self._add_object(file, member)
        for symbol, section in self._definitions.items():
            self._referrers[section].append(symbol)

    def symbols_reaching(self, missing: Collection[str]) -> dict[str, str]:
        """Each defined symbol that leads to a missing one, with the nearest of those."""
        causes: dict[_Node, str] = {symbol: symbol for symbol in sorted(missing)}
        queue = deque(causes)
        while queue:
            node = queue.popleft()
            for referrer in self._referrers.get(node, ()):
                if referrer not in causes:
                    causes[referrer] = causes[node]
                    queue.append(referrer)
        return {symbol: causes[symbol] for symbol in self._definitions if symbol in causes}

    def is_used_at_load(self, symbol: str) -> bool:
        """Whether a static initialiser or finaliser leads to it."""
        queue = deque[_Node]([symbol])
        seen = set(queue)
        while queue:
            fresh = set(self._referrers.get(queue.popleft(), ())) - seen
            seen |= fresh
            queue += fresh
        return any(self._section_names.get(each, "").startswith(_RUN_AT_LOAD) for each in seen if isinstance(each, int))

    def section_names(self) -> list[str]:
        return list(self._section_names.values())

    def sections_reaching(self, name: str, through: Collection[str]) -> set[str]:
        """The sections that lead to this one. No way passes a strong function, unless it is among `through`."""
        queue: deque[_Node] = deque(number for number, each in self._section_names.items() if each == name)
        seen = set(queue)
        while queue:
            for referrer in self._referrers.get(queue.popleft(), ()):
                symbol = (
                    self._section_names.get(referrer, "").removeprefix(".text.") if isinstance(referrer, int) else ""
                )
                if referrer not in seen and (symbol not in self._strong_definers or symbol in through):
                    seen.add(referrer)
                    queue.append(referrer)
        return {self._section_names.get(each, "") for each in seen if isinstance(each, int)}

    def is_global(self, symbol: str) -> bool:
        return symbol in self._definitions

    def strong_definer(self, symbol: str) -> str | None:
        """The file that defines the symbol, unless it is weak, as inline functions and their data are."""
        return self._strong_definers.get(symbol)

    def _add_object(self, file: str, listing: str) -> None:
        listing, _, symbol_table = listing.partition("\nSymbol table '")
        headers, *relocation_tables = listing.split("\nRelocation section '")
        headers, *groups = headers.split("group section [")
        sections = _SECTION.findall(headers)
        base = self._section_count
        self._section_count += max((int(row[0]) for row in sections), default=0) + 1

        symbols = self._add_symbols(file, symbol_table, base)
        loaded = {int(index) for index, name, _, flags, _ in sections if "A" in flags and name != ".eh_frame"}
        relocated = {int(offset, 16): int(info) for _, name, offset, _, info in sections if name.startswith(".rel")}
        for table in relocation_tables:
            heading = _RELOCATION_TABLE.search(table)
            if heading and (section := relocated[int(heading[1], 16)]) in loaded:
                for index in set(_RELOCATED_SYMBOL.findall(table)):
                    if (target := symbols.get(int(index, 16))) is not None:
                        self._referrers[target].append(base + section)

        # The linker keeps a group whole, and keeps the table of the types that a function catches with the function.
        for group in groups:
            members = [base + int(index) for index in _GROUP_MEMBER.findall(group)]
            for member, neighbour in zip(members, members[1:] + members[:1], strict=True):
                self._referrers[member].append(neighbour)
        numbers = {name: base + int(index) for index, name, *_ in sections}
        self._section_names |= {number: name for name, number in numbers.items()}
        for name, number in numbers.items():
            if name.startswith(_EXCEPTION_TABLE):
                function = numbers.get(".text." + name.removeprefix(_EXCEPTION_TABLE))
                if function is not None:
                    self._referrers[number].append(function)

    def _add_symbols(self, file: str, table: str, base: int) -> dict[int, _Node]:
        symbols: dict[int, _Node] = {}
        for index, binding, section, name in _SYMBOL.findall(table):
            if binding != "LOCAL":
                symbols[int(index)] = name
            if not section.isdigit():
                continue
            if binding == "LOCAL":
                symbols[int(index)] = base + int(section)
            elif binding == "GLOBAL" and name not in self._strong_definers:
                self._strong_definers[name] = file
                self._definitions[name] = base + int(section)
            else:
                self._definitions.setdefault(name, base + int(section))
        return symbols
