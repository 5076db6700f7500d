// Python subclasses of C++ classes with virtual methods, as in _call/subclassing.py.
// A class's `virtuals` has, by index, None or a tuple: the method's names, whether it is pure, and its signature.
#include "call.h"

enum { DESTROYED = -1 };       // the index with which the C++ half reports its end
enum { ASKED = -2 };           // less a method's index, it asks whether the call is left to C++
enum { MOST_OVERRIDES = 64 };  // a class that a program keeps changing has ever new versions

// What the C++ half of an instance calls. It refers to the instance weakly, so that both can be collected.
typedef struct {
    PyObject_HEAD
    PyWeakReference *instance;
    Class *cls;
    PyObject *overrides;  // by index, None or the name of the override; and last, the mask for C++
    Owner *keeper;
    Slot address;
    uint64_t identity;  // of the instance
} Director;

static Table directors;
static Spares spares;

static Wrapper *instance_of(const Director *director) {
    PyObject *instance = director->instance->wr_object;
    if (LIKELY(instance != Py_None)) return Py_REFCNT(instance) > 0 ? (Wrapper *)instance : NULL;
    Wrapper *bonded = bonded_instance(director->identity);
    return bonded && address_of(bonded) == director->address ? bonded : NULL;
}

PyObject *instance_at(Slot address) {
    const Director *director = table_get(&directors, address);
    Wrapper *instance = director ? instance_of(director) : NULL;
    return instance && instance->owner && is_alive(instance->owner) ? (PyObject *)instance : NULL;
}

// Whether a class written in Python supplies this method.
static bool is_overridden(PyTypeObject *type, PyObject *name) {
    for (Py_ssize_t i = 0; i < Py_SIZE(type->tp_mro); ++i) {
        PyTypeObject *base = ITEM(PyTypeObject, type->tp_mro, i);
        if (base->tp_flags & Py_TPFLAGS_HEAPTYPE && PyDict_GetItem(base->tp_dict, name))
            return !PyDict_GetItem(base->tp_dict, names._cxx);
    }
    return false;
}

static PyObject *find_overrides(const Class *cls, PyTypeObject *type) {
    for (Py_ssize_t i = 0; i < Py_SIZE(cls->sealed); ++i) {
        PyObject *name = PyTuple_GET_ITEM(cls->sealed, i);
        if (is_overridden(type, name) && !_PyType_Lookup(cls->python, name)) return NULL;
    }
    Py_ssize_t count = Py_SIZE(cls->virtuals);
    PyObject *overrides = PyTuple_New(count + 1), *mask = overrides ? PyByteArray_FromStringAndSize(NULL, count) : NULL;
    if (!mask) return Py_XDECREF(overrides), NULL;
    PyTuple_SET_ITEM(overrides, count, mask);
    for (Py_ssize_t index = 0; index < count; ++index) {
        PyObject *virtual = PyTuple_GET_ITEM(cls->virtuals, index), *found = Py_None;
        for (Py_ssize_t i = 0; virtual != Py_None && i < Py_SIZE(PyTuple_GET_ITEM(virtual, 0)); ++i) {
            PyObject *name = PyTuple_GET_ITEM(PyTuple_GET_ITEM(virtual, 0), i);
            if (is_overridden(type, name)) found = name;
        }
        bool is_asked = found != Py_None || (virtual != Py_None && PyTuple_GET_ITEM(virtual, 1) == Py_True);
        PyByteArray_AS_STRING(mask)[index] = is_asked ? '1' : '0';
        PyTuple_SET_ITEM(overrides, index, Py_NewRef(found));
    }
    return overrides;
}

PyObject *overrides_of(Class *cls, PyTypeObject *type) {
    uint64_t version = version_of(type);
    PyObject *overrides = table_get(&cls->overrides, version);
    if (LIKELY(overrides) || !(overrides = find_overrides(cls, type))) return overrides;
    if (cls->overrides.count >= MOST_OVERRIDES || !version) {
        for (size_t at = 0; cls->overrides.rows && at <= cls->overrides.mask; ++at) {
            if (cls->overrides.rows[at].key) Py_DECREF(cls->overrides.rows[at].value);
        }
        table_clear(&cls->overrides);
    }
    // A class with no version is never looked up, but the table still owns its answer.
    return table_set(&cls->overrides, version ? version : UINT64_MAX, overrides) < 0 ? (Py_DECREF(overrides), NULL)
                                                                                     : overrides;
}

bool may_be_overridden(Overload *overload, const Wrapper *instance) {
    const Director *director = table_get(&directors, address_of(instance));
    if (!director) return true;
    if (LIKELY(director->overrides == overload->inherited_by)) return false;
    for (Py_ssize_t index = 0; index < Py_SIZE(director->cls->virtuals); ++index) {
        if (PyTuple_GET_ITEM(director->overrides, index) == Py_None) continue;
        PyObject *spellings = PyTuple_GET_ITEM(PyTuple_GET_ITEM(director->cls->virtuals, index), 0);
        if (PySequence_Contains(spellings, overload->virtual)) return true;
    }
    Py_XSETREF(overload->inherited_by, Py_NewRef(director->overrides));
    return false;
}

int direct(Class *cls, Wrapper *wrapper) {
    PyObject *overrides = Py_XNewRef(overrides_of(cls, Py_TYPE(wrapper)));
    if (!overrides && !PyErr_Occurred())
        PyErr_SetString(PyExc_TypeError, "the class overrides a private virtual method");
    PyObject *instance = overrides ? PyWeakref_NewRef((PyObject *)wrapper, NULL) : NULL;
    Director *self = !instance ? NULL : spares.count ? take_spare(&spares) : PyObject_New(Director, &DirectorType);
    if (!self) return Py_XDECREF(overrides), Py_XDECREF(instance), -1;
    self->instance = (PyWeakReference *)instance;
    self->cls = cls;
    self->overrides = overrides;
    self->keeper = NULL;
    self->address = address_of(wrapper);
    self->identity = (uint64_t)wrapper;
    wrapper->flags |= SUBCLASSED;
    const char *mask = PyByteArray_AS_STRING(PyTuple_GET_ITEM(overrides, Py_SIZE(overrides) - 1));
    if (table_set(&directors, self->address, self) == 0) cls->attach((Slot[]){self->address, (Slot)self, (Slot)mask});
    Py_DECREF(self);
    Owner *share = NULL;
    if (PyErr_Occurred() || (cls->always_shared && share_in(wrapper, &share) < 0)) return -1;
    return Py_XDECREF(share), 0;
}

static void leave_table(Director *self) {
    if (table_get(&directors, self->address) == self) table_remove(&directors, self->address);
}

static PyObject *forget(Director *self, Wrapper *instance) {
    leave_table(self);
    if (!instance) Py_RETURN_NONE;
    if (instance->owner && instance->owner->address == self->address) {
        // C++ deleted it, with or without having been given it.
        Py_DECREF(owner_disarm(instance->owner));
        instance->owner->state = DEAD;
    }
    return pin(instance, false) < 0 ? NULL : Py_NewRef(Py_None);
}

// Whether the override asked for its base's version, through `super()` or the class.
static bool is_bypassed(Wrapper *instance, PyObject *spellings) {
    Thread *own = &thread;
    if (LIKELY(own->bypassed_instance != (PyObject *)instance) ||
        PySequence_Contains(spellings, own->bypassed_name) <= 0)
        return false;
    return set_bypassed(own, NULL, NULL), true;
}

// Runs an override, or returns None to leave the call to C++.
static PyObject *run_override(Director *self, Wrapper *instance, int64_t index, PyObject *boxed) {
    PyObject *virtual = PyTuple_GET_ITEM(self->cls->virtuals, index), *name = PyTuple_GET_ITEM(self->overrides, index);
    if (!instance || virtual == Py_None) Py_RETURN_NONE;
    PyObject *spellings = PyTuple_GET_ITEM(virtual, 0);
    if (!is_bypassed(instance, spellings) && name != Py_None) {
        return upcall(ITEM(Wire, virtual, 2), (PyObject *)instance, name, boxed, &self->keeper);
    }
    if (PyTuple_GET_ITEM(virtual, 1) != Py_True) Py_RETURN_NONE;
    return PyErr_Format(PyExc_NotImplementedError, "%U is pure virtual: %s must supply it",
                        PyTuple_GET_ITEM(spellings, 0), Py_TYPE(instance)->tp_name);
}

// None if `run_override` would return it. Otherwise that follows, and must still find a bypass.
static PyObject *answer(const Director *self, Wrapper *instance, int64_t index) {
    PyObject *virtual = PyTuple_GET_ITEM(self->cls->virtuals, index);
    if (!instance || virtual == Py_None) Py_RETURN_NONE;
    if (PyTuple_GET_ITEM(virtual, 1) == Py_True) Py_RETURN_TRUE;
    if (is_bypassed(instance, PyTuple_GET_ITEM(virtual, 0))) Py_RETURN_NONE;
    return Py_NewRef(PyTuple_GET_ITEM(self->overrides, index));
}

static PyObject *director_call(Director *self, PyObject *boxed, PyObject *keywords) {
    int64_t index;
    if (!Py_SIZE(boxed) || !read_small_integer(PyTuple_GET_ITEM(boxed, 0), &index) ||
        Py_MAX(index, ASKED - index) >= Py_SIZE(self->cls->virtuals)) {
        return PyErr_Format(PyExc_TypeError, "C++ called an override that the class does not have");
    }
    Wrapper *instance = instance_of(self);
    Py_INCREF(self);
    Py_XINCREF(instance);
    PyObject *result = index >= 0           ? run_override(self, instance, index, boxed)
                       : index == DESTROYED ? forget(self, instance)
                                            : answer(self, instance, ASKED - index);
    Py_XDECREF(instance);
    Py_DECREF(self);
    return result;
}

static void director_dealloc(Director *self) {
    leave_table(self);
    Py_DECREF(self->instance);
    Py_DECREF(self->overrides);
    Py_XDECREF(self->keeper);
    if (!put_spare(&spares, self)) PyObject_Free(self);
}

PyTypeObject DirectorType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Director",
    .tp_doc = "What the C++ half of an instance of a Python subclass calls.",
    .tp_basicsize = sizeof(Director),
    .tp_call = (ternaryfunc)director_call,
    .tp_dealloc = (destructor)director_dealloc,
};

static PyObject *instance_at_address(PyObject *module, PyObject *address) {
    PyObject *instance = instance_at(slot_of(address));
    return PyErr_Occurred() ? NULL : Py_NewRef(instance ? instance : Py_None);
}

PyMethodDef director_functions[] = {
    {"instance_at", instance_at_address, METH_O, "The live instance of a Python subclass whose C++ half is there."},
    {NULL},
};
