"""Random statements about the objects that a model has now. One that does not apply is dropped by its trial."""

from itertools import count

from stress.modelled.containers import Mapping, Sequence, Set, Slot, Struct
from stress.modelled.model import Document, Node, Shelf
from stress.modelled.world import Cursor, Promise

MOST_VARIABLES = 14
MOST_ELEMENTS = 7
KEYS = range(4)

# In these, `@` is the object, `$i` and `$j` are indices into it, `$k` is a key, `$n` a new number, `$v` a value for one
# of its elements (`$new` if no variable may hold it) and `$vs` a list of them. `$=` takes the result.
# `!` marks a change that must fail.
READING = ["$= @[$i]", "$= @[$i]", "$= @[$i - len(@)]", "$= @[:][$i]", "$= iter(@)"]
REMOVING = ["del @[$i]", "del @[$i:$j]", "del @[::2]", "@.clear()", "@.remove(@[$i])"]
TAKING = ["$= @.pop()", "$= @.pop($i)", "@.pop($i)"]
GROWING = ["@.append($v)", "@.append($v)", "@.insert($i, $v)", "@.insert(0, $v)"]
GROWING_BY_COPIES = [
    "@.extend($vs)",
    "@.extend(@[:2])",
    "@[$i:$j] = $vs",
    "!@.extend([$v, None])",
    "!@[:] = [$v, 'text']",
]
ASSIGNING = ["@[$i] = $v", "!@[$i] = 'text'"]
EXCHANGING = ["@[$i] = @[$i]", "@[$i], @[$j] = @[$j], @[$i]"]
ARRANGING = ["@.reverse()", "@.sort(key=scrambled)", "!@.sort(key=failing)"]
THROWING = ["!@[$i] = m.Item(-1)", "!@[:] = [$v, m.Item(-1)]"]
THROWING_TO_GROW = ["!@.insert($i, m.Item(-1))", "!@.append(m.Item(-1))", "!@.extend([$v, m.Item(-1)])"]
MAPPING = [
    *("$= @[$k]", "$= @[$k]", "$= @.get($k)", "$= @.pop($k)", "$= @.setdefault($k, $new)", "del @[$k]", "@.clear()"),
    *("@[$k] = $v", "@[$k] = $v", "@[$k] = $v", "@[$k] = @[$k]", "@.update({$k: $v})", "!@[$k] = 'text'"),
]
ORDERED = ["$= @.values()[$i]", "$= @.items()[$i][1]", "$= @.popitem()[1]"]
SET = ["@.add(m.Key($k))", "@.add(m.Key($k))", "@.discard(m.Key($k))", "@.clear()", "$= iter(@)"]
SHELF = ["@.add($n)", "@.add($n)", "@.clear()", "@.bump()", "$= @[$i]", "$= iter(@)"]
NODE = [
    *("$= @.add($n)", "$= @.add($n)", "@.add($n)", "$= @.child($i)", "$= @.parent()", "$= @.detach($i)"),
    *("@.detach($i)", "@.remove($i)", "@.clear()", "$= @.adopt($tree)", "@.adopt($tree)"),
]
DOCUMENT = ["$= @.root()", "$= @.root()", "@.load($n)"]
# By member, what its holder can do to it. Here `@` is the holder and `#` the member's name.
METHODS = {
    "vec": ["@.push_#($n)", "@.pop_#()", "@.shift_#()", "@.renew_#($n)", "@.clear_#()", "@.bump_#()", "$= @.at_#($i)"],
    "deq": ["@.push_#($n)", "@.unshift_#($n)", "@.pop_#()", "@.shift_#()", "$= @.at_#($i)"],
    "lst": ["@.push_#($n)", "@.shift_#()", "$= @.at_#($i)"],
    "ordered": ["@.put_#($k, $n)", "@.erase_#($k)", "$= @.at_#($k)"],
    "hashed": ["@.put_#($k, $n)", "@.erase_#($k)"],
    "keys": ["@.clear_#()", "@.# = [m.Key($k)]"],
    "maybe": ["@.reset_#()", "@.emplace_#($n)", "$= @.in_#()", "@.# = None", "@.# = $v", "@.# = bare(@.#)"],
    "either": ["@.emplace_#($n)", "@.# = m.Part($n)", "@.# = $v", "@.# = @.#"],
    "sole": ["@.reset_#()", "@.emplace_#($n)", "$= @.in_#()", "@.# = None", "@.# = $v"],
    "rows": ["@.pop_#()"],
    "owned": ["@.push_#($n)", "@.shift_#()", "$= @.at_#($i)"],
    "pins": ["@.push_#($n)", "@.push_#($n)"],
}


class Writer:
    """Each program keeps to a few members, so that its statements meet."""

    def __init__(self, random, world):
        self.random, self.world = random, world
        self.names, self.numbers = count(), count(10, 10)
        self.roots = random.choice([["Box()"]] * 5 + [["Node($n)", "Document($n)"]] * 2 + [["Shelf()"]])
        self.members = {"part", "parts", *random.sample([*METHODS, "item", "fixed", "pair", "groups", "solos"], 2)}

    def statement(self):
        random, variables = self.random, self.world.variables
        usable = [name for name, each in variables.items() if each.promise <= Promise.RIGHT_OR_RAISES]
        luck = random.random()
        if len(variables) > MOST_VARIABLES or (variables and luck < 0.06):
            name = random.choice(list(variables))
            closing = [] if isinstance(variables[name], Cursor) else [f"{name}.close()"]
            return random.choice([f"del {name}", f"del {name}", f"bury({name}); del {name}", *closing])
        if not usable or luck < 0.09:
            return self._filled(f"$= m.{random.choice([*self.roots * 3, 'Item($n)'])}", "", None)
        if luck < 0.11:
            return "collect()"
        if luck < 0.25:
            return f"look({random.choice(list(variables))})"
        name = random.choice([random.choice(usable), usable[0]])
        if isinstance(variables[name], Cursor):
            return self._filled("$= next(@, None)", name, None)
        path, target = name, variables[name].object
        while random.random() < 0.7 and (steps := list(self._steps(path, target))):
            path, target = random.choice(steps)
        forms, subject = self._forms(target)
        if getattr(subject, "kind", None) == "row":  # One that is popped is converted, and so is no wrapper.
            forms = [each.removeprefix("$= ") if ".pop" in each else each for each in forms]
        return self._filled(random.choice([*forms, *(["$= @"] if path != name else [])] or ["look(@)"]), path, subject)

    def _steps(self, path, target):
        """The ways to the objects inside one."""
        if isinstance(target, Struct):
            for name in (name for name in target.fields if name in self.members):
                field = target.fields[name]
                if not isinstance(field, Slot):
                    yield f"{path}.{name}", field
                elif field.item:
                    yield f"bare({path}.{name})" if name == "maybe" else f"{path}.{name}", field.item
        if isinstance(target, Node):
            yield from ((f"{path}.child({at})", each) for at, each in enumerate(target.nodes))
        elif isinstance(target, Document):
            yield f"{path}.root()", target.root
        elif isinstance(target, Sequence | Mapping) and self.random.random() < 0.5:
            entries = enumerate(target.items) if isinstance(target, Sequence) else target.entries.items()
            yield from ((f"{path}[{key}]", each) for key, each in entries)

    def _forms(self, target):
        """The forms that apply to an object, and the container that their indices and values are for."""
        if isinstance(target, Sequence):
            return self._sequence_forms(target), target
        if isinstance(target, Mapping):
            return MAPPING + ORDERED * target.is_ordered, target
        if isinstance(target, Set | Shelf | Document):
            return {Set: SET, Shelf: SHELF, Document: DOCUMENT}[type(target)], target
        if isinstance(target, Node) and self.random.random() < 0.8:
            return NODE, target
        writes = ["@.n = $n"] if target.kind not in ("Box", "Key") else []
        members = [name for name in target.fields if name in self.members]
        if not members:
            return writes, None
        name = self.random.choice(members)
        member = target.fields[name]
        forms = [*METHODS.get(name, ()), *self._assignments(member)]
        forms += ["$= @.first_part()", "@.pop_#()"] if name == "parts" and target.kind == "Item" else []
        return [each.replace("#", name) for each in forms] + writes, member

    def _assignments(self, member):
        if isinstance(member, Struct):
            return ["@.# = $v", "@.# = @.#"]
        if isinstance(member, Mapping):
            return ["@.# = {$k: $v, 9: $v}", "@.# = {}", "@.# = @.#"]
        if not isinstance(member, Sequence) or member.kind == "Pinned":
            return []
        if member.shape.endswith("array"):
            return ["@.# = [$v, $v]"]
        if member.pointers or member.kind == "Solo":
            return ["@.# = []"]
        forms = ["@.# = $vs", "@.# = $vs", "@.# = @.#", "@.# = @.#[::2]", "!@.# = [$v, None]"]
        return forms + ["@.# += $vs"] * (len(member.items) < MOST_ELEMENTS)

    def _sequence_forms(self, target):
        is_copied = not target.pointers and target.kind in ("Item", "Part", "row")
        has_room = len(target.items) < MOST_ELEMENTS and not target.shape.endswith("array")
        throws = is_copied and target.kind == "Item"
        if target.kind == "Pinned":
            return [*READING, "@.clear()", "del @[$i]"]
        forms = READING + ASSIGNING + EXCHANGING * (is_copied or (target.kind == "Solo" and self.world.plain))
        forms += ARRANGING * (not target.pointers and target.shape != "C array" and target.kind != "row")
        forms += ["@.reverse()"] * (target.kind == "row") + THROWING[:1] * throws
        if not target.shape.endswith("array"):
            # Rows are equal when their elements are, so an empty one would find another.
            forms += [each for each in REMOVING if target.kind != "row" or "remove" not in each] + TAKING
            forms += ["m.pop_last(@)", "m.bump_all(@)"] * (throws and target.shape == "vector")
        if has_room:
            forms += GROWING * 2 + GROWING_BY_COPIES * is_copied + (THROWING[1:] + THROWING_TO_GROW) * throws
        return forms

    def _value(self, member):
        """A new object, or one that a variable holds."""
        random = self.random
        if member.kind == "row":
            return f"[{', '.join(self._value(Sequence('Item')) for _ in range(random.randrange(3)))}]"
        held = [
            name
            for name, each in self.world.variables.items()
            if isinstance(each.object, Struct) and each.object.kind == member.kind != "Solo"
        ]
        return random.choice(held) if held and random.random() < 0.3 else f"m.{member.kind}({next(self.numbers)})"

    def _filled(self, form, path, subject):
        random = self.random
        elements = subject.nodes if isinstance(subject, Node) else subject.children() if subject else ()
        size = max(len(elements), 1)
        trees = [name for name, each in self.world.variables.items() if isinstance(each.object, Node) and each.is_owner]
        for mark, text in (("$i", random.randrange(size)), ("$j", random.randrange(size)), ("$k", random.choice(KEYS))):
            form = form.replace(mark, str(text))
        makers = {
            "$vs": lambda: f"[{', '.join(['$v'] * random.randrange(4))}]",
            "$v": lambda: self._value(subject),
            "$new": lambda: "[m.Item($n)]" if subject.kind == "row" else "m.Item($n)",
            "$tree": lambda: random.choice([*trees, "m.Node($n)"]),
            "$n": lambda: str(next(self.numbers)),
            "$=": lambda: f"v{next(self.names)} =",
        }
        for mark, make in makers.items():
            while mark in form:
                form = form.replace(mark, make(), 1)
        form = form.replace(" - len(@)", f" - {size}").replace("@", path)
        return f"with failure(): {form[1:]}" if form.startswith("!") else form
