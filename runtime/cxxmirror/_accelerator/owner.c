// Owner, the ledger and destructors, with the attributes and the behaviour of those in _state.py and host.py.
#include "accelerator.h"

// ---- Destructor ----

typedef struct {
    PyObject_HEAD
    Thunk thunk;
} Destructor;

static PyObject *destructor_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    unsigned long long thunk;
    if (!PyArg_ParseTuple(arguments, "K", &thunk)) return NULL;
    Destructor *self = PyObject_New(Destructor, type);
    if (self) self->thunk = (Thunk)thunk;
    return (PyObject *)self;
}

static PyObject *destructor_call(Destructor *self, PyObject *arguments, PyObject *keywords) {
    unsigned long long address;
    if (!PyArg_ParseTuple(arguments, "K", &address)) return NULL;
    self->thunk(&(Slot){address});
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

PyTypeObject DestructorType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Destructor",
    .tp_doc = "Calls a thunk of one address.",
    .tp_basicsize = sizeof(Destructor),
    .tp_new = destructor_new,
    .tp_call = (ternaryfunc)destructor_call,
};

// ---- Ledger ----

static PyMemberDef ledger_members[] = {
    {"bytes", T_PYSSIZET, offsetof(Ledger, bytes)},        {"count", T_PYSSIZET, offsetof(Ledger, count)},
    {"watchers", T_PYSSIZET, offsetof(Ledger, watchers)},  {"admit", T_OBJECT_EX, offsetof(Ledger, admit)},
    {"finalize", T_OBJECT_EX, offsetof(Ledger, finalize)}, {NULL},
};

PyTypeObject LedgerType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Ledger",
    .tp_doc = "The size and number of live owners.",
    .tp_basicsize = sizeof(Ledger),
    .tp_members = ledger_members,
};

Ledger ledger = {PyObject_HEAD_INIT(&LedgerType)};

// ---- Owner ----

enum { MOST_SPARE = 64 };
static Owner *spare[MOST_SPARE];
static int spare_count;
static PyObject *no_roots;

// The collector need not see an owner until it refers to something that may lead back to it.
static void track(Owner *self) {
    if (!PyObject_GC_IsTracked((PyObject *)self)) PyObject_GC_Track(self);
}

Owner *owner_new(Slot address, PyObject *destroy, Py_ssize_t size, int kind) {
    if (UNLIKELY(!no_roots) && !(no_roots = PyTuple_New(0))) return NULL;
    Owner *self;
    if (spare_count) _Py_NewReference((PyObject *)(self = spare[--spare_count]));
    else if (!(self = PyObject_GC_New(Owner, &OwnerType))) return NULL;
    self->address = address;
    self->destroy = Py_NewRef(destroy);
    self->roots = Py_NewRef(no_roots);
    self->kept = Py_NewRef(Py_None);
    self->size = size;
    self->keepers = self->retained = 0;
    self->kind = kind;
    self->state = LIVE;
    if (destroy != Py_None) {
        ledger.bytes += size;
        ledger.count += 1;
        if (!Py_IS_TYPE(destroy, &DestructorType)) track(self);
    }
    return self;
}

// Mirrors `keep` where neither side has roots, and leaves the rest to it.
int owner_keep(Owner *keeper, PyObject *item) {
    Owner *kept = Py_IS_TYPE(item, &OwnerType) ? (Owner *)item : NULL;
    if (!kept || root_count(kept) || root_count(keeper)) {
        PyObject *done = PyObject_CallFunctionObjArgs(runtime.keep, keeper, item, NULL);
        Py_XDECREF(done);
        return done ? 0 : -1;
    }
    if (kept == keeper || kept == runtime.unowned) return 0;
    if (keeper->kept == Py_None) {
        PyObject *fresh = PyDict_New();  // this may run the collector, and so anything
        if (!fresh) return -1;
        if (keeper->kept == Py_None) Py_SETREF(keeper->kept, fresh);
        else Py_DECREF(fresh);
        track(keeper);
    }
    Py_ssize_t before = PyDict_GET_SIZE(keeper->kept);
    PyObject *key = PyLong_FromVoidPtr(item);
    int status = key ? PyDict_SetItem(keeper->kept, key, item) : -1;
    Py_XDECREF(key);
    kept->keepers += PyDict_GET_SIZE(keeper->kept) - before;
    return status;
}

static PyObject *owner_from_python(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    static char *parameters[] = {"address", "destroy", "size", "kind", NULL};
    unsigned long long address;
    PyObject *destroy;
    Py_ssize_t size;
    int kind;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "KOni", parameters, &address, &destroy, &size, &kind)) {
        return NULL;
    }
    return (PyObject *)owner_new(address, destroy, size, kind);
}

// No error may be set. Python code cannot reach `self` from here, so its count may already be zero.
static void destroy_object(Owner *self) {
    PyObject *destroy = self->destroy;
    if (destroy == Py_None) return;
    self->state = DEAD;
    self->destroy = Py_NewRef(Py_None);
    ledger.bytes -= self->size;
    ledger.count -= 1;
    if (Py_IS_TYPE(destroy, &DestructorType)) ((Destructor *)destroy)->thunk(&self->address);
    else Py_XDECREF(PyObject_CallFunction(destroy, "K", (unsigned long long)self->address));
    if (UNLIKELY(PyErr_Occurred())) PyErr_WriteUnraisable(destroy);
    Py_DECREF(destroy);
}

static bool waits_its_turn(const Owner *self) { return self->keepers || keeps_something(self); }

static void owner_finalize(Owner *self) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    if (waits_its_turn(self)) {
        PyObject *done = PyObject_CallOneArg(ledger.finalize, (PyObject *)self);
        if (!done) PyErr_WriteUnraisable(ledger.finalize);
        Py_XDECREF(done);
    } else {
        destroy_object(self);
    }
    PyErr_Restore(type, value, traceback);
}

static void owner_dealloc(Owner *self) {
    bool finalized = PyObject_GC_IsFinalized((PyObject *)self);
    if (UNLIKELY(!finalized && waits_its_turn(self))) {
        track(self);
        if (PyObject_CallFinalizerFromDealloc((PyObject *)self) < 0) return;
        finalized = true;
    }
    PyObject_GC_UnTrack(self);
    if (LIKELY(!finalized)) {
        if (UNLIKELY(PyErr_Occurred())) owner_finalize(self);
        else destroy_object(self);
    }
    Py_DECREF(self->destroy);
    Py_DECREF(self->kept);
    Py_DECREF(self->roots);
    // The collector's mark of a finalized object stays with the memory.
    if (!finalized && spare_count < MOST_SPARE) spare[spare_count++] = self;
    else PyObject_GC_Del(self);
}

static int owner_traverse(Owner *self, visitproc visit, void *arg) {
    Py_VISIT(self->destroy);
    Py_VISIT(self->roots);
    Py_VISIT(self->kept);
    return 0;
}

static int owner_clear(Owner *self) {
    Py_SETREF(self->destroy, Py_NewRef(Py_None));
    Py_SETREF(self->kept, Py_NewRef(Py_None));
    Py_SETREF(self->roots, Py_NewRef(no_roots));
    return 0;
}

static PyObject **field_at(Owner *self, void *offset) { return (PyObject **)((char *)self + (size_t)offset); }
static PyObject *get_field(Owner *self, void *offset) { return Py_NewRef(*field_at(self, offset)); }

static int set_field(Owner *self, PyObject *value, void *offset) {
    PyObject **field = field_at(self, offset);
    if (!value || (field == &self->kept && value != Py_None && !PyDict_Check(value))) {
        PyErr_SetString(PyExc_TypeError, "an owner's attribute cannot be deleted or change its type");
        return -1;
    }
    if (field == &self->roots && !is_tuple_of(value, &OwnerType)) return -1;
    track(self);
    Py_SETREF(*field, Py_NewRef(value));
    return 0;
}

static PyGetSetDef owner_fields[] = {
    {"destroy", (getter)get_field, (setter)set_field, NULL, (void *)offsetof(Owner, destroy)},
    {"roots", (getter)get_field, (setter)set_field, NULL, (void *)offsetof(Owner, roots)},
    {"kept", (getter)get_field, (setter)set_field, NULL, (void *)offsetof(Owner, kept)},
    {NULL},
};

static PyMemberDef owner_members[] = {
    {"address", T_ULONGLONG, offsetof(Owner, address)},
    {"size", T_PYSSIZET, offsetof(Owner, size)},
    {"keepers", T_PYSSIZET, offsetof(Owner, keepers)},
    {"retained", T_PYSSIZET, offsetof(Owner, retained)},
    {"kind", T_INT, offsetof(Owner, kind)},
    {"state", T_INT, offsetof(Owner, state)},
    {NULL},
};

PyTypeObject OwnerType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Owner",
    .tp_doc = "Calls `destroy(address)` once, when nothing refers to it.",
    .tp_basicsize = sizeof(Owner),
    .tp_flags = Py_TPFLAGS_HAVE_GC,
    .tp_new = owner_from_python,
    .tp_finalize = (destructor)owner_finalize,
    .tp_dealloc = (destructor)owner_dealloc,
    .tp_traverse = (traverseproc)owner_traverse,
    .tp_clear = (inquiry)owner_clear,
    .tp_members = owner_members,
    .tp_getset = owner_fields,
};
