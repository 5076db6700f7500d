// The one shared_ptr count of an instance of a Python subclass. _core/bonds.py describes it.
#include "call.h"

enum { TIE, SHARE, LEAVE, REVIVE };  // as in bonds.hpp
enum { GENERATIONS = 3 };

typedef struct {
    PyObject_HEAD
    Class *cls;
    Slot anchor;  // zero once it has ended
    uint64_t key;
    PyWeakReference *instance;
    Owner *owner;   // NULL during a collection that must see the cycles through it
    Wrapper *left;  // the instance, while the count holds it
    uint64_t exposed_to;  // the last collection that could take the instance
    int generation;
    bool is_left, is_leaving;
} Bond;

static Table bonds;  // by the identity of the instance; it holds them
// Sets of those in which Python has its share, by the youngest generation that the instance may be in.
static PyObject *generations[GENERATIONS];
// Lists of what a running collection must not take, and of the bonds that have let go of their owners for it.
static PyObject *guarded, *loosened;
static uint64_t collection = 1;  // rises as each starts, and as it stops

static Slot step(const Bond *bond, int which, void *token) {
    return bond->cls->bond((Slot[]){which, bond->anchor, (Slot)token});
}

static Wrapper *instance_of(const Bond *bond) {
    PyObject *instance = bond->instance->wr_object;
    return instance != Py_None && Py_REFCNT(instance) > 0 ? (Wrapper *)instance : NULL;
}

static int join_generation(Bond *bond, int generation) {
    return PySet_Add(generations[bond->generation = generation], (PyObject *)bond);
}

static void hold_owner(Bond *bond, const Wrapper *instance) {
    if (!bond->owner && bond->anchor && instance) bond->owner = (Owner *)Py_XNewRef(instance->owner);
}

static void leave_table(Bond *bond) {
    if (table_get(&bonds, bond->key) != bond) return;
    table_remove(&bonds, bond->key);
    Py_DECREF(bond);
}

// ---- Leaving an instance to C++, and getting it back ----

// Python finalizes an object once, and notes that in the lowest bit of the word before it.
static void allow_finalizer(Wrapper *instance) {
    if (PyObject_GC_IsFinalized((PyObject *)instance)) ((uintptr_t *)instance)[-1] &= ~(uintptr_t)1;
}

static void lose_last_share(PyObject *token) {
    Bond *bond = PyCapsule_GetPointer(token, NULL);
    Wrapper *instance = bond->left;
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    bond->left = NULL;
    bond->is_left = false;
    bool comes_back = instance && !bond->is_leaving;
    if (comes_back) allow_finalizer(instance);
    comes_back = comes_back && Py_REFCNT(instance) > 1 && instance_of(bond) && instance->owner == bond->owner;
    if (comes_back && step(bond, REVIVE, NULL)) {
        join_generation(bond, 0);
    } else {
        Slot anchor = bond->anchor;
        bond->anchor = 0;
        leave_table(bond);
        Py_XDECREF(owner_new(anchor, bond->cls->release, 0, HELD));
        Py_CLEAR(bond->owner);
    }
    if (PyErr_Occurred()) report_from_finalizer(NULL);
    Py_XDECREF(instance);
    Py_DECREF(bond);
    PyErr_Restore(type, value, traceback);
}

// Returns whether the bond has ended. `instance` is NULL if it is gone.
static int leave(Bond *bond, Wrapper *instance) {
    if (bond->is_left || !bond->anchor) return !bond->anchor;
    PyObject *token = PyCapsule_New(bond, NULL, lose_last_share);
    if (!token) return -1;
    Py_INCREF(bond);  // the token's
    Py_INCREF(bond);
    bond->is_left = bond->is_leaving = true;
    bond->left = (Wrapper *)Py_XNewRef(instance);
    hold_owner(bond, instance);
    PySet_Discard(generations[bond->generation], (PyObject *)bond);
    step(bond, LEAVE, token);
    Py_DECREF(token);
    bond->is_leaving = false;
    bool has_ended = !bond->anchor;
    Py_DECREF(bond);
    return has_ended;
}

int let_go_of_share(Wrapper *instance) {
    Bond *bond = table_get(&bonds, (uint64_t)instance);
    return bond ? leave(bond, instance) : true;
}

// The class's own `__del__` runs only when the instance really ends.
static void finalize_instance(PyObject *instance) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    if (let_go_of_share((Wrapper *)instance) > 0 && _PyType_Lookup(Py_TYPE(instance), names.__del__))
        Py_XDECREF(PyObject_CallMethodNoArgs(instance, names.__del__));
    if (PyErr_Occurred()) report_from_finalizer((PyObject *)Py_TYPE(instance));
    PyErr_Restore(type, value, traceback);
}

// ---- The collector ----

static int prepare_for_collection(Bond *bond) {
    Wrapper *instance = instance_of(bond);
    if (!bond->owner || bond->is_left) return 0;
    if (!instance || instance->owner != bond->owner) return leave(bond, instance);
    if (bond->cls->use_count(&bond->anchor) > 1) return PyList_Append(guarded, (PyObject *)instance);
    Py_TYPE(instance)->tp_finalize = finalize_instance;
    bond->exposed_to = collection;
    if (!keeps_something(bond->owner) && !root_count(bond->owner)) return 0;
    if (PyList_Append(loosened, (PyObject *)bond) < 0) return -1;
    Py_CLEAR(bond->owner);
    return 0;
}

static int start_collection(int oldest) {
    PyObject *all = PyList_New(0);
    int status = all ? 0 : -1;
    for (int i = 0; status >= 0 && i <= oldest; ++i) {
        status = PyList_SetSlice(all, PY_SSIZE_T_MAX, PY_SSIZE_T_MAX, generations[i]);
        if (!status && i < GENERATIONS - 1) PySet_Clear(generations[i]);
    }
    for (Py_ssize_t i = 0; status >= 0 && i < Py_SIZE(all); ++i) {
        status = join_generation((Bond *)PyList_GET_ITEM(all, i), Py_MIN(oldest + 1, GENERATIONS - 1));
    }
    for (Py_ssize_t i = 0; status >= 0 && i < Py_SIZE(all); ++i) {
        status = prepare_for_collection((Bond *)PyList_GET_ITEM(all, i));
    }
    Py_XDECREF(all);
    return status;
}

// It must not take an instance that C++ shares, and must see the cycles through any other's owner.
static PyObject *on_collection(PyObject *unused, PyObject *arguments) {
    const char *phase;
    PyObject *details;
    if (!PyArg_ParseTuple(arguments, "sO!", &phase, &PyDict_Type, &details)) return NULL;
    collection += 1;
    for (Py_ssize_t i = 0; i < Py_SIZE(loosened); ++i) {
        Bond *bond = (Bond *)PyList_GET_ITEM(loosened, i);
        hold_owner(bond, instance_of(bond));
    }
    if (PyList_SetSlice(loosened, 0, PY_SSIZE_T_MAX, NULL) < 0 || PyList_SetSlice(guarded, 0, PY_SSIZE_T_MAX, NULL) < 0)
        return NULL;
    PyObject *oldest = strcmp(phase, "start") ? NULL : PyDict_GetItemString(details, "generation");
    return oldest && start_collection(Py_MIN(slot_of(oldest), GENERATIONS - 1)) < 0 ? NULL : Py_NewRef(Py_None);
}

Wrapper *bonded_instance(uint64_t identity) {
    const Bond *bond = table_get(&bonds, identity);
    return !bond ? NULL : bond->is_left ? bond->left : bond->exposed_to == collection ? (Wrapper *)identity : NULL;
}

static int watch_collector(void) {
    static PyMethodDef method = {"guard_shared_instances", on_collection, METH_VARARGS};
    static bool is_watching;
    if (LIKELY(is_watching)) return 0;
    is_watching = true;
    PyObject *collector = PyImport_ImportModule("gc");
    PyObject *callbacks = collector ? PyObject_GetAttrString(collector, "callbacks") : NULL;
    PyObject *callback = callbacks ? PyCFunction_New(&method, NULL) : NULL;
    is_watching = callback && PyList_Append(callbacks, callback) == 0;
    Py_XDECREF(collector);
    Py_XDECREF(callbacks);
    Py_XDECREF(callback);
    return is_watching ? 0 : -1;
}

// ---- Making ----

static void bond_dealloc(Bond *self) {
    Py_XDECREF(self->instance);
    Py_XDECREF(self->owner);
    PyObject_Free(self);
}

static PyTypeObject BondType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Bond",
    .tp_doc = "The one shared_ptr count of an instance of a Python subclass.",
    .tp_basicsize = sizeof(Bond),
    .tp_dealloc = (destructor)bond_dealloc,
};

int ready_bonds(void) {
    for (int i = 0; i < GENERATIONS; ++i) {
        if (!(generations[i] = PySet_New(NULL))) return -1;
    }
    return (guarded = PyList_New(0)) && (loosened = PyList_New(0)) ? PyType_Ready(&BondType) : -1;
}

// Borrowed from the table.
static Bond *tie(Class *cls, Wrapper *instance) {
    Bond *bond = watch_collector() < 0 ? NULL : (Bond *)PyType_GenericAlloc(&BondType, 0);
    if (!bond) return NULL;
    bond->cls = cls;
    bond->key = (uint64_t)instance;
    bond->instance = (PyWeakReference *)PyWeakref_NewRef((PyObject *)instance, NULL);
    bond->owner = (Owner *)Py_NewRef(instance->owner);
    Py_TYPE(instance)->tp_finalize = finalize_instance;
    if (bond->instance && (bond->anchor = cls->share((Slot[]){address_of(instance), (Slot)Py_None})))
        bond->anchor = step(bond, TIE, NULL);
    if (!bond->anchor || table_set(&bonds, bond->key, bond) < 0) return Py_DECREF(bond), NULL;
    return join_generation(bond, 0) < 0 ? NULL : bond;
}

// The class was changed so that the finalizer did not run, or the instance has been given another object.
static bool is_stale(const Bond *bond, const Wrapper *instance) {
    return instance_of(bond) != instance || (bond->owner && bond->owner != instance->owner);
}

int share_in(Wrapper *instance, Owner **share) {
    Bond *bond = table_get(&bonds, (uint64_t)instance);
    *share = NULL;
    if (UNLIKELY(bond && is_stale(bond, instance))) {
        table_remove(&bonds, bond->key);
        int status = leave(bond, instance_of(bond));
        Py_CLEAR(bond);
        if (status < 0) return -1;
    }
    if (!bond) {
        Class *cls = class_of((PyObject *)instance);
        if (!cls || !cls->bond || instance->owner->destroy == Py_None) return cls ? 0 : -1;
        if (!(bond = tie(cls, instance))) return -1;
    }
    Slot holder = step(bond, SHARE, NULL);
    if (!holder) return PyErr_Occurred() ? -1 : 0;
    return (*share = owner_new(holder, bond->cls->release, 0, HELD)) ? 0 : -1;
}

static Wrapper *as_instance(PyObject *value) {
    if (is_wrapper(value) && ((Wrapper *)value)->owner) return (Wrapper *)value;
    return (Wrapper *)PyErr_Format(PyExc_TypeError, "%R has no C++ object", value);
}

static PyObject *share_in_instance(PyObject *module, PyObject *instance) {
    Owner *share;
    if (!as_instance(instance) || share_in((Wrapper *)instance, &share) < 0) return NULL;
    return share ? (PyObject *)share : Py_NewRef(Py_None);
}

static PyObject *let_go_of_instance(PyObject *module, PyObject *instance) {
    int has_ended = as_instance(instance) ? let_go_of_share((Wrapper *)instance) : -1;
    return has_ended < 0 ? NULL : PyBool_FromLong(has_ended);
}

PyMethodDef bond_functions[] = {
    {"share_in", share_in_instance, METH_O, "The owner of a new holder of an instance's shared_ptr, or None."},
    {"let_go", let_go_of_instance, METH_O, "Give up Python's share in an instance. True if C++ has none either."},
    {NULL},
};
