"""Structs and their member containers as Python objects, which change by Python's rules."""

from functools import partial

from stress.modelled.world import Cursor, Handle, Promise


class Object:
    """`parent` is what it lies in or belongs to. Only the top of a tree has a `lease`."""

    parent = None
    lease = None

    def children(self):
        return ()

    def walk(self):
        yield self
        for child in self.children():
            yield from child.walk()

    def ancestors(self):
        return [self.parent, *self.parent.ancestors()] if self.parent else []

    def top(self):
        return self.parent.top() if self.parent else self

    def adopted(self, child):
        child.parent = self
        return child

    def attribute(self, handle, name):
        return partial(getattr(self, f"do_{name}"), handle)


class Struct(Object):
    def __init__(self, kind, **fields):
        self.kind = kind
        self.fields = {name: self.adopted(each) if isinstance(each, Object) else each for name, each in fields.items()}

    def children(self):
        return [each for each in self.fields.values() if isinstance(each, Object)]

    def value(self):
        return {name: each.value() if isinstance(each, Object) else each for name, each in self.fields.items()}

    def copy(self):
        fields = {name: each.copy() if isinstance(each, Object) else each for name, each in self.fields.items()}
        return type(self)(self.kind, **fields)

    def overwrite(self, world, source):
        """C++'s assignment. The fields stay where they are."""
        for name, each in source.fields.items():
            if isinstance(each, Object):
                self.fields[name].overwrite(world, each)
            else:
                self.fields[name] = each

    def attribute(self, handle, name):
        field = self.fields.get(name)
        if field is None:
            return super().attribute(handle, name)
        return handle.borrow(field.item if isinstance(field, Slot) else field) if isinstance(field, Object) else field

    def assign_field(self, handle, name, value):
        field, world = self.fields[name], handle.world
        if not isinstance(field, Object):
            world.commit()
            self.fields[name] = value
        elif isinstance(value, Handle) and value.object is field:
            world.commit()
        elif isinstance(field, Struct):
            world.commit()
            field.overwrite(world, value.object.copy())
        else:
            field.assign(world, value)


def _operands(values):
    """The objects in a Python list or in a view."""
    return list(values.object.items) if isinstance(values, Handle) else [getattr(v, "object", v) for v in values]


class Member(Object):
    """Its elements are of one `kind`. If it has `pointers`, they are on the heap, and move in and out."""

    def __init__(self, kind, *, pointers=False):
        self.kind, self.pointers = kind, pointers

    def element(self, value):
        """What C++ stores for a Python value."""
        value = getattr(value, "object", value)
        if isinstance(value, list):
            return self.adopted(Sequence("Item", [each.copy() for each in _operands(value)]))
        return self.adopted(value if self.pointers else value.copy())

    def take_in(self, world, value):
        if self.pointers:
            world.give_away(value)
        elif self.kind == "Solo":  # It can only be moved from.
            world.lower(Promise.RIGHT_OR_RAISES, value.object)
        return self.element(value)

    def check_gift(self, value):
        if self.pointers and not (value.is_owner and value.object.parent is None):
            raise LookupError("only an owner can be given")

    def remove(self, world, *elements):
        """Python removes them, and they live on."""
        for each in elements:
            each.parent = None
        if self.kind == "Pinned":
            world.lower(Promise.RIGHT_OR_RAISES, *elements)

    def destroy(self, world, *elements):
        """C++ does."""
        self.remove(world, *elements)
        world.lower(Promise.RIGHT_OR_RAISES, *elements)

    def taken(self, handle, element):
        """The result of a `pop`, which shares the element with the wrappers that it already has."""
        self.remove(handle.world, element)
        return Handle(handle.world, element, source=handle)

    def replaced(self, world, old, value):
        """The element at a place that Python assigns to."""
        if getattr(value, "object", None) is old:
            return old
        new = self.take_in(world, value)
        if world.plain or self.pointers:
            self.remove(world, old)
            return new
        old.overwrite(world, new)
        return old


class Sequence(Member):
    def __init__(self, kind, items=(), *, pointers=False, shape="vector"):
        super().__init__(kind, pointers=pointers)
        self.shape = shape
        self.items = [self.adopted(each) for each in items]

    def children(self):
        return self.items

    def value(self):
        return [each.value() for each in self.items]

    def copy(self):
        return Sequence(self.kind, [each.copy() for each in self.items])

    def overwrite(self, world, source):
        """C++ may assign its elements in place, which outside the plain style is a change to their places."""
        world.lower(Promise.RIGHT_OR_RAISES if world.plain else Promise.SAFE, *self.items)
        self.remove(world, *self.items)
        self.items = [self.adopted(each) for each in source.items]

    def assign(self, world, values):
        self._splice(world, slice(None), values, in_place=self.shape in ("array", "C array"))

    def _splice(self, world, places, values, *, in_place):
        operands, old = _operands(values), self.items[places]
        world.change(self)
        if in_place and not world.plain:
            world.lower(Promise.SAFE, *old[: len(operands)])
        # A list would hold on to its own elements, where C++ has copies of them.
        for each in (each for each in old if any(each is operand for operand in operands)):
            for handle in world.handles():
                if handle.object in set(each.walk()):
                    handle.lower(Promise.RIGHT_ONCE if handle.promise is Promise.RIGHT else Promise.SAFE)
        self.items[places] = [self.element(each) for each in operands]
        self.remove(world, *old)

    def _arrange(self, world, order):
        world.change(self)
        if world.plain:
            self.items = order
            return
        for place, each in zip(self.items, [each.copy() for each in order], strict=True):
            place.overwrite(world, each)

    def do_getitem(self, handle, index):
        found = self.items[index]
        return [handle.borrow(each) for each in found] if isinstance(index, slice) else handle.borrow(found)

    def do_setitem(self, handle, index, value):
        if isinstance(index, slice):
            self._splice(handle.world, index, value, in_place=True)
            return
        old = self.items[index]
        self.check_gift(value)
        handle.world.change(self)
        self.items[index] = self.replaced(handle.world, old, value)

    def do_delitem(self, handle, index):
        old = self.items[index]
        handle.world.change(self)
        del self.items[index]
        self.remove(handle.world, *(old if isinstance(index, slice) else [old]))

    def do_insert(self, handle, index, value):
        self.check_gift(value)
        handle.world.change(self)
        self.items.insert(index, self.take_in(handle.world, value))

    def do_append(self, handle, value):
        self.do_insert(handle, len(self.items), value)

    def do_extend(self, handle, values):
        operands = _operands(values)
        handle.world.change(self)
        self.items += [self.element(each) for each in operands]

    def do_pop(self, handle, index=-1):
        self.items[index]
        handle.world.change(self)
        return self.taken(handle, self.items.pop(index))

    def do_remove(self, handle, value):
        self.do_delitem(handle, self.items.index(value.object))

    def do_clear(self, handle):
        self.do_delitem(handle, slice(None))

    def do_reverse(self, handle):
        self._arrange(handle.world, self.items[::-1])

    def do_sort(self, handle, key):
        self._arrange(handle.world, sorted(self.items, key=lambda each: key(handle.borrow(each))))

    def do_iter(self, handle):
        return Cursor(handle, lambda cursor, at: cursor.borrow(self.items[at]) if at < len(self.items) else None)


class Mapping(Member):
    def __init__(self, kind, *, is_ordered):
        super().__init__(kind)
        self.is_ordered = is_ordered
        self.entries = {}

    def children(self):
        return self.entries.values()

    def value(self):
        return {key: each.value() for key, each in self.entries.items()}

    def assign(self, world, entries):
        world.change(self)
        old, self.entries = self.entries, {key: self.element(each) for key, each in entries.items()}
        self.remove(world, *old.values())

    def do_getitem(self, handle, key):
        return handle.borrow(self.entries[key])

    do_get = do_getitem

    def do_values(self, handle):
        return [handle.borrow(self.entries[key]) for key in sorted(self.entries)]

    def do_items(self, handle):
        return list(zip(sorted(self.entries), self.do_values(handle), strict=True))

    def do_setitem(self, handle, key, value):
        handle.world.change(self)
        old = self.entries.get(key)
        self.entries[key] = self.replaced(handle.world, old, value) if old else self.element(value)

    def do_setdefault(self, handle, key, value):
        if key not in self.entries:
            self.do_setitem(handle, key, value)
        return self.do_getitem(handle, key)

    def do_update(self, handle, entries):
        for key, value in entries.items():
            self.do_setitem(handle, key, value)

    def do_pop(self, handle, key):
        self.entries[key]
        handle.world.change(self)
        return self.taken(handle, self.entries.pop(key))

    do_delitem = do_pop

    def do_popitem(self, handle):
        key = max(self.entries)
        return key, self.do_pop(handle, key)

    def do_clear(self, handle):
        self.assign(handle.world, {})


class Set(Member):
    """Its members cannot be changed, so a copy of one is as good as the member."""

    def __init__(self):
        super().__init__("Key")
        self.members = {}

    def value(self):
        return [self.members[n].value() for n in sorted(self.members)]

    def assign(self, world, values):
        world.change(self)
        self.members = {each.fields["n"]: each.copy() for each in _operands(values)}

    def do_add(self, handle, value):
        self.assign(handle.world, [value, *self.members.values()])

    def do_discard(self, handle, value):
        self.assign(handle.world, [each for n, each in self.members.items() if n != value.n])

    def do_clear(self, handle):
        self.assign(handle.world, [])

    def do_iter(self, handle):
        members = [self.members[n].copy() for n in sorted(self.members)]
        return Cursor(handle, lambda cursor, at: cursor.borrow(members[at]) if at < len(members) else None)


class Slot(Member):
    """An optional, a variant or a unique_ptr."""

    def __init__(self, item=None, *, pointers=False):
        super().__init__("Item", pointers=pointers)
        self.item = item and self.adopted(item)

    def children(self):
        return [self.item] if self.item else []

    def value(self):
        return self.item and self.item.value()

    def assign(self, world, value):
        if value is not None:
            self.check_gift(value)
        world.change(self)
        old = self.item
        if value is not None and value.object is old:
            return
        self.item = None if value is None else self.take_in(world, value)
        if old and self.item and old.kind == self.item.kind and not world.plain and not self.pointers:
            world.lower(Promise.SAFE, old)  # Its place is assigned to, and it is also replaced.
        self.remove(world, *filter(None, [old]))
