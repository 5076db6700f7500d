// Owner, the ledger and destructors, and the order in which owners are destroyed.
#include "state.h"

// ---- Destructor ----

typedef struct {
    PyObject_HEAD
    Thunk thunk;
} Destructor;

PyObject *destructor_of(Thunk thunk) {
    Destructor *self = PyObject_New(Destructor, &DestructorType);
    if (self) self->thunk = thunk;
    return (PyObject *)self;
}

static PyObject *destructor_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    unsigned long long thunk;
    return PyArg_ParseTuple(arguments, "K", &thunk) ? destructor_of((Thunk)thunk) : NULL;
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
    {"bytes", T_PYSSIZET, offsetof(Ledger, bytes)},
    {"count", T_PYSSIZET, offsetof(Ledger, count)},
    {"watchers", T_PYSSIZET, offsetof(Ledger, watchers)},
    {"admit", T_OBJECT_EX, offsetof(Ledger, admit)},
    {NULL},
};

PyTypeObject LedgerType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Ledger",
    .tp_doc = "The size and number of live owners.",
    .tp_basicsize = sizeof(Ledger),
    .tp_members = ledger_members,
};

Ledger ledger = {PyObject_HEAD_INIT(&LedgerType)};

// ---- Making ----

static Spares spares;
static PyObject *no_roots;

INLINE void count_in(Owner *self) {
    ledger.bytes += self->size;
    ledger.count += 1;
    if (!Py_IS_TYPE(self->destroy, &DestructorType)) owner_track(self);
}

Owner *owner_new(Slot address, PyObject *destroy, Py_ssize_t size, int kind) {
    Owner *self;
    if (spares.count) self = take_spare(&spares);
    else if (!(self = PyObject_GC_New(Owner, &OwnerType))) return NULL;
    self->address = address;
    self->destroy = Py_NewRef(destroy);
    self->roots = Py_NewRef(no_roots);
    self->kept_items = Py_NewRef(Py_None);
    self->size = size;
    self->keepers = self->retained = 0;
    self->kind = kind;
    self->state = LIVE;
    self->listed = self->tracked = false;
    self->unseen = NULL;
    self->parent = NULL;
    self->is_watched = self->watch.is_checked = false;
    self->watch.address = self->watch.size = self->watch.shift = self->watch.epoch = self->watch.ending = 0;
    self->watch.remains = NULL;
    if (destroy != Py_None) count_in(self);
    if (address && kind != SHARED && kind != HELD) owner_watch(self, address, size, CXX_FIXED);
    return self;
}

PyObject *owner_disarm(Owner *self) {
    PyObject *destroy = self->destroy;
    self->destroy = Py_NewRef(Py_None);
    if (destroy != Py_None) {
        ledger.bytes -= self->size;
        ledger.count -= 1;
    }
    return destroy;
}

void owner_arm(Owner *self, PyObject *destroy) {
    PyObject *former = owner_disarm(self);
    Py_SETREF(self->destroy, Py_NewRef(destroy));
    if (destroy != Py_None) count_in(self);
    Py_DECREF(former);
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

// ---- Destroying ----

typedef struct {
    PyObject *type, *value, *traceback;
} Error;

// Unreachable owners that wait for their keepers, by identity. The collector finalizes a cycle in any order.
static PyObject *waiting;
static PyObject *collector_callbacks, *cycle_breaker;

static void call_shielded(PyObject *destroy, Slot address) {
    PyObject *interrupt = hold_interrupt();
    if (Py_IS_TYPE(destroy, &DestructorType)) ((Destructor *)destroy)->thunk(&address);
    else Py_XDECREF(PyObject_CallFunction(destroy, "K", (unsigned long long)address));
    release_interrupt(interrupt);
}

// The end of a removed element may set an error.
INLINE void stop_watching(Owner *self) {
    if (!self->is_watched) return;
    self->is_watched = false;
    watcher->forget(&self->watch);
}

// No error may be set, and one may be afterwards. Python code cannot reach `self` from here: its count may be zero.
// It returns true if there is surely none.
INLINE bool destroy_object(Owner *self) {
    self->state = DEAD;
    bool had_remains = self->watch.remains;
    stop_watching(self);
    if (self->destroy == Py_None) return !had_remains;
    PyObject *destroy = owner_disarm(self);
    if (UNLIKELY(self->watch.ending == CXX_FREED) && self->kind != SHARED) return Py_DECREF(destroy), true;
    bool is_plain = Py_IS_TYPE(destroy, &DestructorType) && !postponed_interrupt;
    bool succeeded = false;
    if (LIKELY(is_plain)) succeeded = ((Destructor *)destroy)->thunk(&(Slot){self->address});
    else call_shielded(destroy, self->address);
    Py_DECREF(destroy);
    return succeeded;
}

// Moves an owner that waits to the end of the list `*ready`, which is made on demand.
static int stop_waiting(Owner *owner, PyObject **ready) {
    PyObject *key = PyLong_FromVoidPtr(owner);
    int status = key ? PyDict_Contains(waiting, key) : -1;
    if (status > 0) {
        if (!*ready) *ready = PyList_New(0);
        status = !*ready || PyList_Append(*ready, (PyObject *)owner) < 0 ? -1 : PyDict_DelItem(waiting, key);
    }
    Py_XDECREF(key);
    return status;
}

INLINE void lose_keeper(Owner *owner, PyObject **ready) {
    if (--owner->keepers || LIKELY(!PyDict_GET_SIZE(waiting))) return;
    if (stop_waiting(owner, ready) < 0) report_from_finalizer(NULL);
}

INLINE void release_kept(Owner *self, PyObject **ready) {
    PyObject *kept = self->kept_items, *item;
    self->kept_items = Py_NewRef(Py_None);
    if (is_owner(kept)) lose_keeper((Owner *)kept, ready);
    else if (kept != Py_None) {
        for (Py_ssize_t position = 0; PyDict_Next(kept, &position, NULL, &item);) {
            if (is_owner(item)) lose_keeper((Owner *)item, ready);
        }
    }
    Py_DECREF(kept);
}

// Destroys the owners of a list, last first, and those that waited for them. Takes the reference to the list.
static void destroy_ready(PyObject *ready) {
    for (Py_ssize_t count; (count = Py_SIZE(ready));) {
        Owner *owner = (Owner *)PyList_GET_ITEM(ready, count - 1);
        Py_SET_SIZE(ready, count - 1);
        destroy_object(owner);
        if (PyErr_Occurred()) report_from_finalizer(NULL);
        release_kept(owner, &ready);
        Py_DECREF(owner);
    }
    Py_DECREF(ready);
}

static int destroy_keeper(Owner *self) {
    Error error = {NULL};  // a callback's, held back during the destructor; the rest must still go
    PyObject *ready = NULL;
    destroy_object(self);
    if (UNLIKELY(PyErr_Occurred())) PyErr_Fetch(&error.type, &error.value, &error.traceback);
    release_kept(self, &ready);
    if (UNLIKELY(ready)) destroy_ready(ready);
    if (LIKELY(!error.type)) return 0;
    PyErr_Restore(error.type, error.value, error.traceback);
    return -1;
}

int owner_finalize_now(Owner *self) {
    if (!self->keepers) return destroy_keeper(self);
    PyObject *key = PyLong_FromVoidPtr(self);
    int status = key ? PyDict_SetItem(waiting, key, (PyObject *)self) : -1;
    Py_XDECREF(key);
    if (!status) status = PySequence_Contains(collector_callbacks, cycle_breaker);
    if (!status) status = PyList_Append(collector_callbacks, cycle_breaker);
    return status < 0 ? -1 : 0;
}

// The next waiting owner that `owner` keeps and that is not yet listed.
static Owner *next_unlisted(Owner *owner, Py_ssize_t *position) {
    PyObject *item;
    while (owner->kept_items != Py_None && PyDict_Next(owner->kept_items, position, NULL, &item)) {
        PyObject *key = is_owner(item) && !((Owner *)item)->listed ? PyLong_FromVoidPtr(item) : NULL;
        bool is_waiting = key && PyDict_GetItem(waiting, key);
        Py_XDECREF(key);
        if (is_waiting) return (Owner *)item;
    }
    return NULL;
}

// The waiting owners in depth-first post-order. The collector is running, so no allocation starts it.
static PyObject *kept_first(void) {
    PyObject *owners = PyDict_Values(waiting);
    if (!owners) return NULL;
    Py_ssize_t count = Py_SIZE(owners), done = 0;
    struct Step {
        Owner *owner;
        Py_ssize_t position;
    } *path = PyMem_New(struct Step, count);
    PyObject *order = path ? PyList_New(count) : PyErr_NoMemory();
    for (Py_ssize_t i = 0; order && i < count; ++i) {
        PyObject *kept = owner_kept_dict((Owner *)PyList_GET_ITEM(owners, i));
        if (kept) Py_DECREF(kept);
        else Py_CLEAR(order);
    }
    for (Py_ssize_t i = count; order && i--;) {
        Owner *next = (Owner *)PyList_GET_ITEM(owners, i);
        if (next->listed) continue;
        for (Py_ssize_t depth = 0; next || depth;) {
            if (next) next->listed = true, path[depth++] = (struct Step){next, 0};
            next = next_unlisted(path[depth - 1].owner, &path[depth - 1].position);
            if (!next) PyList_SET_ITEM(order, done++, Py_NewRef(path[--depth].owner));
        }
    }
    for (Py_ssize_t i = 0; i < count; ++i) ((Owner *)PyList_GET_ITEM(owners, i))->listed = false;
    PyMem_Free(path);
    Py_DECREF(owners);
    return order;
}

// After a collection, whatever still waits is in a ring of keepers or behind one. Rings go first.
static PyObject *break_cycles(PyObject *unused, PyObject *const *arguments, Py_ssize_t count) {
    bool is_over = count && PyUnicode_Check(arguments[0]) && !PyUnicode_CompareWithASCIIString(arguments[0], "stop");
    if (!is_over || !PyDict_GET_SIZE(waiting)) Py_RETURN_NONE;
    PyObject *order = kept_first();
    if (!order) return NULL;
    for (Py_ssize_t i = Py_SIZE(order); i--;) {
        PyObject *ready = NULL;
        if (stop_waiting((Owner *)PyList_GET_ITEM(order, i), &ready) < 0) report_from_finalizer(NULL);
        if (ready) destroy_ready(ready);
    }
    Py_DECREF(order);
    Py_RETURN_NONE;
}

int ready_owners(void) {
    static PyMethodDef breaker = {"break_cycles", (PyCFunction)(void (*)(void))break_cycles, METH_FASTCALL};
    PyObject *collector = PyImport_ImportModule("gc");
    collector_callbacks = collector ? PyObject_GetAttrString(collector, "callbacks") : NULL;
    Py_XDECREF(collector);
    bool is_ready = collector_callbacks && (cycle_breaker = PyCFunction_New(&breaker, NULL)) &&
                    (waiting = PyDict_New()) && (no_roots = PyTuple_New(0));
    return is_ready ? 0 : -1;
}

// ---- The type ----

static void owner_finalize(Owner *self) {
    if (self->destroy == Py_None && !self->keepers && !keeps_something(self) && !self->watch.remains) return;
    Error error;
    PyErr_Fetch(&error.type, &error.value, &error.traceback);
    if (owner_finalize_now(self) < 0) report_from_finalizer((PyObject *)&OwnerType);
    PyErr_Restore(error.type, error.value, error.traceback);
}

INLINE void owner_free(Owner *self, bool finalized) {
    stop_watching(self);
    Py_DECREF(self->destroy);
    Py_DECREF(self->kept_items);
    Py_XDECREF(self->parent);
    if (self->kind == BORROWED) release_roots(self->roots);
    else Py_DECREF(self->roots);
    // The collector's mark of a finalized object stays with the memory.
    if (finalized || !put_spare(&spares, self)) PyObject_GC_Del(self);
}

static void owner_dealloc(Owner *self) {
    bool finalized = self->tracked && PyObject_GC_IsFinalized((PyObject *)self);
    if (UNLIKELY(self->keepers) && !finalized) {
        owner_track(self);
        if (PyObject_CallFinalizerFromDealloc((PyObject *)self) < 0) return;
        finalized = true;
    }
    if (self->tracked) PyObject_GC_UnTrack(self);
    if (LIKELY(self->kept_items == Py_None && !finalized && !PyErr_Occurred())) {
        if (!destroy_object(self) && UNLIKELY(PyErr_Occurred())) report_from_finalizer((PyObject *)&OwnerType);
        owner_free(self, false);
        return;
    }
    Py_TRASHCAN_BEGIN(self, owner_dealloc)  // a chain of keepers may be of any length
        if (!finalized) owner_finalize(self);
    owner_free(self, finalized);
    Py_TRASHCAN_END
}

static int owner_traverse(Owner *self, visitproc visit, void *arg) {
    Py_VISIT(self->destroy);
    Py_VISIT(self->roots);
    Py_VISIT(self->kept_items);
    Py_VISIT(self->parent);
    return 0;
}

static int owner_clear(Owner *self) {
    Py_SETREF(self->destroy, Py_NewRef(Py_None));
    Py_SETREF(self->kept_items, Py_NewRef(Py_None));
    if (self->kind == BORROWED) self->state = DEAD;
    Py_CLEAR(self->parent);
    Py_SETREF(self->roots, Py_NewRef(no_roots));
    return 0;
}

static PyObject **field_at(Owner *self, void *offset) { return (PyObject **)((char *)self + (size_t)offset); }
static PyObject *get_field(Owner *self, void *offset) { return Py_NewRef(*field_at(self, offset)); }

static PyObject *get_kept(Owner *self, void *unused) { return owner_kept_dict(self); }

static bool fits_field(Owner *self, PyObject **field, PyObject *value) {
    if (field == &self->kept_items) return value == Py_None || PyDict_Check(value);
    if (field != &self->roots) return true;
    bool fits = PyTuple_Check(value);
    for (Py_ssize_t i = 0; fits && i < Py_SIZE(value); ++i) fits = is_owner(PyTuple_GET_ITEM(value, i));
    return fits;
}

static int set_field(Owner *self, PyObject *value, void *offset) {
    PyObject **field = field_at(self, offset);
    if (!value || !fits_field(self, field, value)) {
        PyErr_SetString(PyExc_TypeError, "an owner's attribute cannot be deleted or change its type");
        return -1;
    }
    owner_track(self);
    Py_SETREF(*field, Py_NewRef(value));
    return 0;
}

static PyGetSetDef owner_fields[] = {
    {"destroy", (getter)get_field, (setter)set_field, NULL, (void *)offsetof(Owner, destroy)},
    {"roots", (getter)get_field, (setter)set_field, NULL, (void *)offsetof(Owner, roots)},
    {"kept", (getter)get_kept, (setter)set_field, NULL, (void *)offsetof(Owner, kept_items)},
    {NULL},
};

static PyMemberDef owner_members[] = {
    {"address", T_ULONGLONG, offsetof(Owner, address)},
    {"size", T_PYSSIZET, offsetof(Owner, size)},
    {"parent", T_OBJECT, offsetof(Owner, parent), READONLY},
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
