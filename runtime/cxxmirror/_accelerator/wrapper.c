// State, the base of every wrapper, and quick allocation for the generated classes that add nothing to it.
#include "state.h"

static Spares spares;

static int wrapper_traverse(Wrapper *self, visitproc visit, void *arg) {
    Py_VISIT(self->owner);
    Py_VISIT(self->extent);
    return 0;
}

static int wrapper_clear(Wrapper *self) {
    wrapper_set_owner(self, NULL);
    Py_CLEAR(self->extent);
    return 0;
}

// Python tracks an instance of a subclass again before it gets here, even one whose `__class__` was assigned.
INLINE void let_go(Wrapper *self, bool is_generated) {
    if (!self->untracked || !is_generated) PyObject_GC_UnTrack(self);
    if (self->untracked && self->owner) self->owner->unseen = NULL;
    self->untracked = false;
    if (self->weak_references) PyObject_ClearWeakRefs((PyObject *)self);
    wrapper_clear(self);
}

static void wrapper_dealloc(Wrapper *self) {
    let_go(self, false);
    Py_TYPE(self)->tp_free(self);
}

// Python's own deallocator for classes looks for slots, a dictionary and finalizers in every base.
// It still runs for a subclass, and ends here.
static void generated_dealloc(Wrapper *self) {
    bool is_generated = Py_TYPE(self)->tp_dealloc == (destructor)generated_dealloc;
    if (UNLIKELY(Py_TYPE(self)->tp_finalize) && is_generated) {
        wrapper_track(self);
        if (PyObject_CallFinalizerFromDealloc((PyObject *)self) < 0) return;
    }
    PyTypeObject *type = Py_TYPE(self);
    let_go(self, is_generated);
    if (!is_generated || type->tp_finalize || !put_spare(&spares, self)) type->tp_free(self);
    Py_DECREF(type);
}

Wrapper *wrapper_new(PyTypeObject *type) {
    if (type->tp_dealloc != (destructor)generated_dealloc) return (Wrapper *)type->tp_alloc(type, 0);
    Wrapper *self;
    if (spares.count) Py_SET_TYPE(self = take_spare(&spares), (PyTypeObject *)Py_NewRef(type));
    else if (!(self = PyObject_GC_New(Wrapper, type))) return NULL;
    self->origin = 0;
    self->owner = NULL;
    self->extent = self->weak_references = NULL;
    self->flags = 0;
    self->untracked = true;
    return self;
}

INLINE int attach(Wrapper *self, Slot address, Owner *owner, int flags, PyObject *extent) {
    Owner *former = wrapper_exchange_owner(self, owner);
    self->origin = address - owner->watch.shift;
    self->flags = flags;
    Py_XSETREF(self->extent, Py_NewRef(extent));
    Py_XDECREF(former);
    if (!(flags & OWNING)) return 0;
    if (UNLIKELY(watcher && watcher->orphans)) watcher->bequeath(address, owner->size, owner);
    if (LIKELY(!ledger.watchers)) return 0;
    PyObject *done = PyObject_CallOneArg(ledger.admit, (PyObject *)self);
    Py_XDECREF(done);
    return done ? 0 : -1;
}

int wrapper_attach(Wrapper *self, Slot address, Owner *owner, int flags) {
    return attach(self, address, owner, flags, Py_None);
}

int wrapper_attach_extent(Wrapper *self, Slot address, Owner *owner, int flags, PyObject *extent) {
    return attach(self, address, owner, flags, extent);
}

void raise_unusable(Wrapper *self) {
    static const char *const endings[] = {
        [CXX_NOT_ENDED] = "is no longer valid: it was lent to a callback, or C++ took, freed or emptied its owner",
        [CXX_FREED] = "is no longer valid: C++ freed its memory",
        [CXX_REMOVED] = "is no longer valid: it is gone from the place that it was taken from",
    };
    const Owner *owner = self->owner;
    const char *why = !owner                      ? "has no C++ object: its __init__ must call super().__init__()"
                      : owner == null_owner       ? "is null"
                      : owner == closed_owner     ? "is closed"
                      : owner == given_away_owner ? "was handed over to C++, or moved from"
                                                  : endings[owner->watch.ending];
    PyObject *name = PyType_GetQualName(Py_TYPE(self));
    if (name) PyErr_Format(PyExc_ValueError, "this %U %s", name, why);
    Py_XDECREF(name);
}

void wrapper_speed_up(PyTypeObject *type) {
    bool has_dictionary = type->tp_dictoffset || type->tp_flags & Py_TPFLAGS_MANAGED_DICT;
    if (type->tp_basicsize == sizeof(Wrapper) && !has_dictionary) type->tp_dealloc = (destructor)generated_dealloc;
}

static PyObject *get_owner(Wrapper *self, void *unused) {
    if (self->owner) return Py_NewRef(self->owner);
    return PyErr_Format(PyExc_AttributeError, "'%s' object has no attribute '_cxx_owner'", Py_TYPE(self)->tp_name);
}

static int set_owner(Wrapper *self, PyObject *owner, void *unused) {
    if (owner && !Py_IS_TYPE(owner, &OwnerType)) {
        PyErr_Format(PyExc_TypeError, "expected an Owner, not %R", owner);
        return -1;
    }
    wrapper_set_owner(self, (Owner *)owner);
    return 0;
}

static PyObject *get_address(Wrapper *self, void *unused) { return PyLong_FromUnsignedLongLong(address_of(self)); }

static int set_address(Wrapper *self, PyObject *value, void *unused) {
    if (!value) return PyErr_SetString(PyExc_TypeError, "a wrapper's address cannot be deleted"), -1;
    Slot address = PyLong_AsUnsignedLongLongMask(value);
    if (address == (Slot)-1 && PyErr_Occurred()) return -1;
    self->origin = address - shift_of(self->owner);
    return 0;
}

static PyGetSetDef wrapper_fields[] = {
    {"_cxx_owner", (getter)get_owner, (setter)set_owner},
    {"_cxx_address", (getter)get_address, (setter)set_address},
    {NULL},
};

static PyMemberDef wrapper_members[] = {
    {"_cxx_extent", T_OBJECT_EX, offsetof(Wrapper, extent)},
    {"_cxx_flags", T_INT, offsetof(Wrapper, flags)},
    {NULL},
};

PyTypeObject WrapperType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.State",
    .tp_doc = "The address, the extent, the flags and the owner of a wrapper.",
    .tp_basicsize = sizeof(Wrapper),
    .tp_flags = Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    .tp_weaklistoffset = offsetof(Wrapper, weak_references),
    .tp_dealloc = (destructor)wrapper_dealloc,
    .tp_traverse = (traverseproc)wrapper_traverse,
    .tp_clear = (inquiry)wrapper_clear,
    .tp_members = wrapper_members,
    .tp_getset = wrapper_fields,
};
