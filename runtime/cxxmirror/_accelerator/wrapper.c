// State, the base of every wrapper, and quick allocation for the generated classes that add nothing to it.
#include "state.h"

enum { MOST_SPARE = 64 };
static Wrapper *spare[MOST_SPARE];
static int spare_count;

static int wrapper_traverse(Wrapper *self, visitproc visit, void *arg) {
    Py_VISIT(self->owner);
    Py_VISIT(self->extent);
    return 0;
}

static int wrapper_clear(Wrapper *self) {
    Py_CLEAR(self->owner);
    Py_CLEAR(self->extent);
    return 0;
}

INLINE void let_go(Wrapper *self) {
    PyObject_GC_UnTrack(self);
    if (self->weak_references) PyObject_ClearWeakRefs((PyObject *)self);
    wrapper_clear(self);
}

static void wrapper_dealloc(Wrapper *self) {
    let_go(self);
    Py_TYPE(self)->tp_free(self);
}

// Python's own deallocator for classes looks for slots, a dictionary and finalizers in every base.
// It still runs for a subclass, and ends here.
static void generated_dealloc(Wrapper *self) {
    bool is_generated = Py_TYPE(self)->tp_dealloc == (destructor)generated_dealloc;
    if (UNLIKELY(Py_TYPE(self)->tp_finalize) && is_generated) {
        if (PyObject_CallFinalizerFromDealloc((PyObject *)self) < 0) return;
    }
    PyTypeObject *type = Py_TYPE(self);
    let_go(self);
    if (is_generated && !type->tp_finalize && spare_count < MOST_SPARE) spare[spare_count++] = self;
    else type->tp_free(self);
    Py_DECREF(type);
}

Wrapper *wrapper_new(PyTypeObject *type) {
    if (!spare_count || type->tp_dealloc != (destructor)generated_dealloc) return (Wrapper *)type->tp_alloc(type, 0);
    Wrapper *self = spare[--spare_count];
    self->address = 0;
    self->flags = 0;
    PyObject_Init((PyObject *)self, type);
    PyObject_GC_Track(self);
    return self;
}

INLINE int attach(Wrapper *self, Slot address, Owner *owner, int flags, PyObject *extent) {
    Owner *former = self->owner;
    self->address = address;
    self->owner = owner;
    self->flags = flags;
    Py_XSETREF(self->extent, Py_NewRef(extent));
    Py_XDECREF(former);
    if (LIKELY(!ledger.watchers || !(flags & OWNING))) return 0;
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
    const Owner *owner = self->owner;
    const char *why = !owner                      ? "has no C++ object: its __init__ must call super().__init__()"
                      : owner == null_owner       ? "is null"
                      : owner == closed_owner     ? "is closed"
                      : owner == given_away_owner ? "was handed over to C++"
                                                  : "is no longer valid: it was lent to a callback, "
                                                    "or C++ took or freed its owner";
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
    Py_XSETREF(self->owner, (Owner *)Py_XNewRef(owner));
    return 0;
}

static PyGetSetDef wrapper_fields[] = {{"_cxx_owner", (getter)get_owner, (setter)set_owner}, {NULL}};

static PyMemberDef wrapper_members[] = {
    {"_cxx_address", T_ULONGLONG, offsetof(Wrapper, address)},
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
