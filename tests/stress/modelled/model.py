"""The classes of modelled.hpp, and what each of their C++ methods does to the wrappers that Python holds."""

from functools import partial
from types import SimpleNamespace

from stress.modelled.containers import Mapping, Object, Sequence, Set, Slot, Struct
from stress.modelled.world import Cursor, Handle, Promise


def numbered(kind, n, cls=Struct, **fields):
    return cls(kind, n=n, name=f"the object with the number {n}", **fields)


def make_item(n):
    parts = Sequence("Part", [numbered("Part", n + 2)])
    return numbered("Item", n, Holder, part=numbered("Part", n + 1), parts=parts)


def make_box():
    return Holder(
        "Box",
        item=make_item(0),
        vec=Sequence("Item"),
        deq=Sequence("Item", shape="deque"),
        lst=Sequence("Item", shape="list"),
        ordered=Mapping("Item", is_ordered=True),
        hashed=Mapping("Item", is_ordered=False),
        keys=Set(),
        fixed=Sequence("Item", [make_item(0), make_item(0)], shape="C array"),
        pair=Sequence("Item", [make_item(0), make_item(0)], shape="array"),
        maybe=Slot(),
        either=Slot(make_item(0)),
        sole=Slot(pointers=True),
        rows=Sequence("row"),
        groups=Mapping("row", is_ordered=True),
        owned=Sequence("Item", pointers=True),
        solos=Sequence("Solo"),
        pins=Sequence("Pinned", shape="list"),
    )


def bump(world, elements):
    world.commit()
    for each in elements:
        each.fields["n"] += 1


def pop(world, member, index=-1):
    member.items[index]
    world.commit()
    member.destroy(world, member.items.pop(index))


class Holder(Struct):
    """Its method `VERB_MEMBER` is `do_VERB` on that member."""

    def attribute(self, handle, name):
        verb, _, member = name.replace("first_part", "first_parts").partition("_")
        if not member:
            return super().attribute(handle, name)
        return partial(getattr(self, f"do_{verb}"), handle, self.fields[member])

    def do_push(self, handle, member, n):
        handle.world.commit()
        if handle.world.observed:
            handle.world.lower(Promise.RIGHT_OR_RAISES, *member.items)
        member.items.append(member.adopted(make_item(n) if member.kind == "Item" else numbered(member.kind, n)))

    def do_unshift(self, handle, member, n):
        handle.world.commit()
        member.items.insert(0, member.adopted(make_item(n)))

    def do_pop(self, handle, member):
        pop(handle.world, member)

    def do_shift(self, handle, member):
        pop(handle.world, member, 0)
        if member.shape == "vector" and not member.pointers:
            handle.world.lower(Promise.RIGHT_OR_RAISES, *member.items)

    def do_renew(self, handle, member, n):
        self.do_pop(handle, member)
        self.do_push(handle, member, n)

    def do_clear(self, handle, member):
        handle.world.commit()
        if isinstance(member, Set):
            handle.world.lower(Promise.RIGHT_OR_RAISES, *member.members.values())
            member.members = {}
        while member.children():
            pop(handle.world, member)

    def do_put(self, handle, member, key, n):
        handle.world.commit()
        member.entries.setdefault(key, member.adopted(make_item(n)))

    def do_erase(self, handle, member, key):
        member.entries[key]
        handle.world.commit()
        member.destroy(handle.world, member.entries.pop(key))

    def do_reset(self, handle, member):
        handle.world.commit()
        member.destroy(handle.world, *member.children())
        member.item = None

    def do_emplace(self, handle, member, n):
        self.do_reset(handle, member)
        member.item = member.adopted(numbered("Part", n) if member is self.fields["either"] else make_item(n))

    def do_bump(self, handle, member):
        bump(handle.world, member.items)

    def do_at(self, handle, member, key):
        return handle.borrow(member.do_getitem(handle, key).object, returned=True)

    def do_first(self, handle, member):
        return self.do_at(handle, member, 0)

    def do_in(self, handle, member):
        return handle.borrow(member.children()[0], returned=True)


class Shelf(Object):
    kind = "Shelf"

    def __init__(self):
        self.parts = []

    def children(self):
        return self.parts

    def value(self):
        return [each.value() for each in self.parts]

    def _replace(self, world, parts):
        world.commit()
        world.lower(Promise.RAISES, *self.parts)
        for handle in world.handles():
            if isinstance(handle, Cursor) and handle.object is self:
                # One that is at its end points at nothing.
                is_inside = handle.position is not None and 0 < handle.position < len(self.parts)
                handle.lower(Promise.RAISES if is_inside else Promise.SAFE)
        self.parts = [self.adopted(each.copy()) for each in parts]

    def do_add(self, handle, n):
        self._replace(handle.world, [*self.parts, numbered("Part", n)])

    def do_clear(self, handle):
        self._replace(handle.world, [])

    def do_bump(self, handle):
        bump(handle.world, self.parts)

    def do_getitem(self, handle, index):
        return handle.borrow(self.parts[index])

    def do_iter(self, handle):
        return Cursor(handle, lambda cursor, at: cursor.borrow(self.parts[at]) if at < len(self.parts) else None)


def free(world, node):
    """What lies in the node itself is freed. The elements of its members may be saved first."""
    for each in node.walk():
        is_element = isinstance(each.parent, Sequence)
        for handle in world.handles():
            if handle.object is each:
                handle.lower(Promise.RIGHT_OR_RAISES if is_element else Promise.RAISES)
    node.parent = None


class Node(Struct):
    def __init__(self, kind, **fields):
        super().__init__(kind, **fields)
        self.nodes = []

    def children(self):
        return [*super().children(), *self.nodes]

    def value(self):
        return super().value() | {"nodes": [each.value() for each in self.nodes]}

    def do_child(self, handle, index):
        return handle.borrow(self.nodes[index])

    def do_parent(self, handle):
        if not isinstance(self.parent, Node):
            raise LookupError("it has no parent")
        return handle.borrow(self.parent)

    def do_add(self, handle, n):
        handle.world.commit()
        self.nodes.append(self.adopted(make_node(n)))
        return handle.borrow(self.nodes[-1])

    def do_adopt(self, handle, child):
        if not child.is_owner or child.object is self.top() or child.lease is handle.lease:
            raise LookupError("a tree can adopt only another tree")
        handle.world.commit()
        handle.world.give_away(child)
        self.nodes.append(self.adopted(child.object))
        return handle.borrow(child.object)

    def do_detach(self, handle, index):
        self.nodes[index]
        handle.world.commit()
        self.nodes[index].parent = None
        return owner_of(handle.world, self.nodes.pop(index))

    def do_remove(self, handle, index):
        self.nodes[index]
        handle.world.commit()
        free(handle.world, self.nodes.pop(index))

    def do_clear(self, handle):
        handle.world.commit()
        while self.nodes:
            self.do_remove(handle, 0)


def make_node(n):
    return numbered("Node", n, Node, part=numbered("Part", n + 1), parts=Sequence("Part"))


class Document(Object):
    kind = "Document"

    def __init__(self, n):
        self.root = self.adopted(make_node(n))

    def children(self):
        return [self.root]

    def value(self):
        return self.root.value()

    def do_root(self, handle):
        return handle.borrow(self.root)

    def do_load(self, handle, n):
        handle.world.commit()
        free(handle.world, self.root)
        self.root = self.adopted(make_node(n))


def owner_of(world, made):
    handle = Handle(world, made)
    if isinstance(made, Node | Document):
        made.lease = handle.lease
    return handle


def package(world):
    """What a program calls `m`."""
    makers = {kind: partial(numbered, kind) for kind in ("Part", "Solo", "Key")}
    makers |= {"Item": make_item, "Box": make_box, "Shelf": Shelf, "Node": make_node, "Document": Document}
    return SimpleNamespace(
        **{name: lambda *given, make=make: owner_of(world, make(*given)) for name, make in makers.items()},
        pop_last=lambda view: pop(world, view.object),
        bump_all=lambda view: bump(world, view.object.items),
    )
