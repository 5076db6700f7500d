"""Bounds that end the search through templates whose members mention ever new instances."""

from __future__ import annotations

from collections import Counter

# The longest chain of instances in which each is mentioned only by the one before.
MAX_TEMPLATE_DEPTH = 16
# The most instances that signatures may pull in.
MAX_INSTANCES = 10_000
# The most instances of one template that its own instances may pull in, which bounds a chain that branches.
MAX_RECURSIVE_INSTANCES = 150
# The most pairs of different classes on which operator templates are tried.
MAX_OPERAND_PAIRS = 600
# Arguments that double at each step outgrow memory long before the chain ends.
MAX_SPELLING_LENGTH = 4_000

# The templates of the instances that led to a type, outermost first. A plain class starts a new one.
Chain = tuple[str, ...]


class InstanceBudget:
    def __init__(self) -> None:
        self._total = 0
        self._recursive: Counter[str] = Counter()

    def refusal(self, spelling: str, chain: Chain) -> str | None:
        """Count one more instance, whose template ends `chain`, or say which limit it would pass."""
        template = chain[-1]
        is_recursive = template in chain[:-1]
        if len(chain) > MAX_TEMPLATE_DEPTH:
            return f"it is reached only through more than {MAX_TEMPLATE_DEPTH} other template instances"
        if len(spelling) > MAX_SPELLING_LENGTH:
            return f"its name is longer than {MAX_SPELLING_LENGTH} characters"
        if is_recursive and self._recursive[template] >= MAX_RECURSIVE_INSTANCES:
            return f"{template} leads to more than {MAX_RECURSIVE_INSTANCES} further instances of itself"
        if self._total >= MAX_INSTANCES:
            return f"there are more than {MAX_INSTANCES} template instances"
        self._total += 1
        self._recursive[template] += is_recursive
        return None
