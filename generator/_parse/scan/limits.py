"""Bounds that end the search through templates whose members mention ever new instances."""

from __future__ import annotations

from collections import Counter

from generator._model.types import RecordType

# The longest chain of instances in which each is mentioned only by the one before.
MAX_TEMPLATE_DEPTH = 16
# The most instances that signatures may pull in.
MAX_INSTANCES = 10_000
# The most instances that one template may lead to by recursion or wrapping, which bounds a chain that branches.
MAX_DESCENDANTS = 150
# The most instances that the members of one instance may build on it, as an expression template's do.
MAX_OFFSPRING = 32
# The most classes between which operator templates are tried.
MAX_OPERANDS = 40
# How many instances away from a signature or a typedef those classes may be.
MAX_OPERAND_DEPTH = 2
# Arguments that double at each step outgrow memory long before the chain ends.
MAX_SPELLING_LENGTH = 4_000

# The templates of the instances that led to a type, outermost first. A plain class starts a new one.
Chain = tuple[str, ...]


class InstanceBudget:
    def __init__(self) -> None:
        self._total = 0
        self._descendants: Counter[str] = Counter()
        self._offspring: dict[str, int] = {}

    def count_offspring(self, template: str, count: int) -> str | None:
        """Note how many new instances the members of one instance build on it, and say if they are too many."""
        self._offspring[template] = max(count, self._offspring.get(template, 0))
        return self.prolific(template)

    def has_counted(self, template: str) -> bool:
        return template in self._offspring

    def prolific(self, template: str | None) -> str | None:
        if self._offspring.get(template or "", 0) <= MAX_OFFSPRING:
            return None
        return f"the members of one {template} build more than {MAX_OFFSPRING} other template instances on it"

    def expression(self, instance: RecordType) -> str | None:
        """Why not to read an instance that wraps a prolific one of its own library."""
        library = (instance.template or "").partition("::")[0]
        operands = [
            each
            for each in instance.arguments
            if isinstance(each, RecordType) and (each.template or "").startswith(f"{library}::")
        ]
        return next(filter(None, (self.prolific(each.template) or self.expression(each) for each in operands)), None)

    def refusal(self, instance: RecordType, chain: Chain) -> str | None:
        """Count one more instance, whose template ends `chain`, or say which limit it would pass."""
        root = chain[0]
        is_descendant = _is_descendant(instance, chain)
        if len(chain) > MAX_TEMPLATE_DEPTH:
            return f"it is reached only through more than {MAX_TEMPLATE_DEPTH} other template instances"
        if len(instance.spelling) > MAX_SPELLING_LENGTH:
            return f"its name is longer than {MAX_SPELLING_LENGTH} characters"
        if is_descendant and self._descendants[root] >= MAX_DESCENDANTS:
            return f"{root} leads to more than {MAX_DESCENDANTS} further instances"
        if self._total >= MAX_INSTANCES:
            return f"there are more than {MAX_INSTANCES} template instances"
        self._total += 1
        self._descendants[root] += is_descendant
        return None

    def refund(self, instance: RecordType, chain: Chain) -> None:
        self._total -= 1
        self._descendants[chain[0]] -= _is_descendant(instance, chain)


def _is_descendant(instance: RecordType, chain: Chain) -> bool:
    wraps = any(isinstance(each, RecordType) and each.template in chain[1:-1] for each in instance.arguments)
    return wraps or chain[-1] in chain[:-1]
