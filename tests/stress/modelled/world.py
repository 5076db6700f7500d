"""The variables of a modelled program, and what the lifetime rules promise of each."""

from enum import IntEnum


class Promise(IntEnum):
    """What using a wrapper does. A wrapper's promise only ever rises."""

    RIGHT = 0  # it gives the model's value
    RIGHT_OR_RAISES = 1  # or else ValueError
    RIGHT_ONCE = 2  # it has the value, but the rules do not say whether it still writes through
    SAFE = 3  # the rules give it no one value
    RAISES = 4


class Valid(Exception):
    """Ends the trial of a statement at the point where it would change something."""


class World:
    """`observed` is what the statement's call gave in C++, for what only C++ knows."""

    def __init__(self, style):
        self.plain = style == "plain"
        self.variables = {}
        self.is_trial = False
        self.observed = None

    def commit(self):
        """Each change calls this after its checks, and before it changes anything."""
        if self.is_trial:
            raise Valid

    def handles(self):
        return self.variables.values()

    def lower(self, promise, *objects):
        """For the wrappers of these objects and of all their parts."""
        affected = {part for each in objects for part in each.walk()}
        for handle in self.handles():
            if handle.object in affected:
                handle.lower(promise)

    def change(self, member):
        """Python changes a member. What a method returned into it need not follow."""
        self.commit()
        for handle in self.handles():
            if member in handle.returned_into:
                handle.lower(Promise.RIGHT_OR_RAISES)

    def give_away(self, handle):
        """The wrapper ends. What was borrowed from it is alive, but may end with it."""
        for each in self.handles():
            if each.lease is handle.lease:
                each.lower(Promise.RAISES if each.is_owner else Promise.RIGHT_OR_RAISES)

    def settle(self):
        """A tree that no wrapper keeps may be destroyed, although wrappers from its earlier trees point into it."""
        keeping = (each for each in self.handles() if not isinstance(each, Cursor) or each.position is not None)
        leases = {each.lease for each in keeping if each.promise is Promise.RIGHT}
        for handle in self.handles():
            lease = handle.object.top().lease
            if lease is not None and lease not in leases:
                handle.lower(Promise.RIGHT_OR_RAISES)


class Handle:
    """The model of a wrapper. Its `lease` stands for the owner that it keeps.

    Attributes and subscripts are passed on to the object, whose method `do_NAME` gets the handle first.
    """

    __slots__ = ("is_owner", "lease", "object", "promise", "returned_into", "world")

    def __init__(self, world, target, *, source=None, returned=False):
        """One with no `source` owns its object."""
        self.world, self.object, self.is_owner = world, target, source is None
        self.lease = source.lease if source else object()
        self.promise = source.promise if source else Promise.RIGHT
        self.returned_into = {*(source.returned_into if source else ()), *(target.ancestors() if returned else ())}

    def borrow(self, target, *, returned=False):
        return target and Handle(self.world, target, source=self, returned=returned)

    def lower(self, promise):
        self.promise = max(self.promise, promise)

    def close(self):
        self.world.commit()
        self.promise = Promise.RAISES
        for each in self.world.handles():
            if isinstance(each, Cursor) and each.source is self:
                each.lower(Promise.RIGHT_OR_RAISES)

    def __getattr__(self, name):
        return self.object.attribute(self, name)

    def __setattr__(self, name, value):
        if hasattr(type(self), name):
            object.__setattr__(self, name, value)
        else:
            self.object.assign_field(self, name, value)

    def __getitem__(self, key):
        return self.object.do_getitem(self, key)

    def __setitem__(self, key, value):
        self.object.do_setitem(self, key, value)

    def __delitem__(self, key):
        self.object.do_delitem(self, key)

    def __iadd__(self, values):
        self.object.do_extend(self, values)
        return self

    def __iter__(self):
        return self.object.do_iter(self)


class Cursor(Handle):
    """An iterator. `step` gives the element at a position, or None past the end."""

    __slots__ = ("position", "source", "step")

    def __init__(self, source, step):
        super().__init__(source.world, source.object, source=source)
        self.source, self.step, self.position = source, step, 0

    def __iter__(self):
        return self

    def __next__(self):
        self.world.commit()
        element = None if self.position is None else self.step(self, self.position)
        self.position = None if element is None else self.position + 1
        if element is None:
            raise StopIteration
        return element
