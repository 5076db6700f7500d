// The names of _core/state.py and _core/ownership.py, as Python sees them.
#include "state.h"

Owner *unowned_owner, *null_owner, *closed_owner, *given_away_owner;

#define FUNCTION(name) static PyObject *name(PyObject *module, PyObject *const *arguments, Py_ssize_t count)
#define OWNER ((Owner *)arguments[0])

static bool is_instance(PyObject *object, PyTypeObject *type) {
    if (LIKELY(PyObject_TypeCheck(object, type))) return true;
    PyErr_Format(PyExc_TypeError, "expected %s, not %s", type->tp_name, Py_TYPE(object)->tp_name);
    return false;
}

static bool has_count(Py_ssize_t count, Py_ssize_t wanted) {
    if (UNLIKELY(count != wanted)) PyErr_Format(PyExc_TypeError, "expected %zd arguments, not %zd", wanted, count);
    return count == wanted;
}

// Whether there are `wanted` arguments, of which the first is an owner.
static bool starts_with_owner(PyObject *const *arguments, Py_ssize_t count, Py_ssize_t wanted) {
    return has_count(count, wanted) && is_instance(arguments[0], &OwnerType);
}

static PyObject *tuple_of_owners(PyObject *iterable) {
    PyObject *owners = PySequence_Tuple(iterable);
    for (Py_ssize_t i = 0; owners && i < Py_SIZE(owners); ++i) {
        if (!is_instance(PyTuple_GET_ITEM(owners, i), &OwnerType)) Py_CLEAR(owners);
    }
    return owners;
}

static PyObject *none_unless_failed(int status) { return status < 0 ? NULL : Py_NewRef(Py_None); }

FUNCTION(py_is_alive) { return starts_with_owner(arguments, count, 1) ? PyBool_FromLong(is_alive(OWNER)) : NULL; }
FUNCTION(py_kept_by) { return starts_with_owner(arguments, count, 1) ? owner_kept_by(OWNER) : NULL; }
FUNCTION(py_disarm) { return starts_with_owner(arguments, count, 1) ? owner_disarm(OWNER) : NULL; }
FUNCTION(py_holding) { return (PyObject *)owner_holding(arguments, count); }

FUNCTION(py_keep) {
    return starts_with_owner(arguments, count, 2) ? none_unless_failed(owner_keep(OWNER, arguments[1])) : NULL;
}

FUNCTION(py_keep_alone) {
    return starts_with_owner(arguments, count, 2) ? none_unless_failed(owner_keep_alone(OWNER, arguments[1])) : NULL;
}

FUNCTION(py_extent_of) {
    return starts_with_owner(arguments, count, 1) ? Py_BuildValue("KK", OWNER->watch.address, OWNER->watch.size) : NULL;
}

FUNCTION(py_container_of) {
    if (!starts_with_owner(arguments, count, 1)) return NULL;
    bool is_in = OWNER->kind == BORROWED && OWNER->is_watched && OWNER->watch.token;
    return PyLong_FromUnsignedLongLong(is_in ? OWNER->container + shift_of(OWNER->parent) : 0);
}

FUNCTION(py_has_twin) {
    if (!starts_with_owner(arguments, count, 1)) return NULL;
    CxxWatch *found = NULL;
    int twins = -1;
    if (watcher) watcher->lift(OWNER->watch.address, OWNER->watch.size, OWNER->watch.size, &found);
    for (; found; ++twins) watcher->add(found);
    return PyBool_FromLong(twins > 0);
}

FUNCTION(py_hold) {
    return starts_with_owner(arguments, count, 2) ? none_unless_failed(owner_hold(OWNER, arguments[1])) : NULL;
}

FUNCTION(py_finalize) {
    return starts_with_owner(arguments, count, 1) ? none_unless_failed(owner_finalize_now(OWNER)) : NULL;
}

FUNCTION(py_arm) {
    if (!starts_with_owner(arguments, count, 2)) return NULL;
    owner_arm(OWNER, arguments[1]);
    Py_RETURN_NONE;
}

FUNCTION(py_checked_owner) {
    if (!has_count(count, 1) || !is_instance(arguments[0], &WrapperType)) return NULL;
    Wrapper *wrapper = (Wrapper *)arguments[0];
    if (LIKELY(wrapper->owner && is_alive(wrapper->owner))) return Py_NewRef(wrapper->owner);
    raise_unusable(wrapper);
    return NULL;
}

FUNCTION(py_depend) {
    PyObject *sources = starts_with_owner(arguments, count, 2) ? tuple_of_owners(arguments[1]) : NULL;
    if (!sources) return NULL;
    int status = owner_depend(OWNER, (Owner **)PySequence_Fast_ITEMS(sources), Py_SIZE(sources));
    Py_DECREF(sources);
    return status < 0 ? NULL : Py_NewRef(arguments[0]);
}

FUNCTION(py_joint_owner) {
    PyObject *sources = has_count(count, 1) ? tuple_of_owners(arguments[0]) : NULL;
    if (!sources) return NULL;
    Owner *joint = owner_joint((Owner **)PySequence_Fast_ITEMS(sources), Py_SIZE(sources));
    Py_DECREF(sources);
    return (PyObject *)joint;
}

FUNCTION(py_sources_of) {
    if (!starts_with_owner(arguments, count, 2)) return NULL;
    if (!owner_is_skipped(OWNER, NULL, 0)) return PyTuple_Pack(1, OWNER);
    PyObject *addresses = PySequence_Tuple(arguments[1]);
    if (!addresses) return NULL;
    bool is_skipped = true;
    for (Py_ssize_t i = 0; is_skipped && i < Py_SIZE(addresses); ++i) {
        Slot address = PyLong_AsUnsignedLongLongMask(PyTuple_GET_ITEM(addresses, i));
        is_skipped = !PyErr_Occurred() && owner_is_skipped(OWNER, &address, 1);
    }
    Py_DECREF(addresses);
    return PyErr_Occurred() ? NULL : is_skipped ? Py_NewRef(OWNER->roots) : PyTuple_Pack(1, OWNER);
}

static PyObject *py_attach(PyObject *module, PyObject *const *arguments, Py_ssize_t count, PyObject *keywords) {
    if (count < 3 || count > 5) return PyErr_Format(PyExc_TypeError, "expected 3 to 5 arguments, not %zd", count);
    PyObject *flags = count > 3 ? arguments[3] : NULL, *extent = count > 4 ? arguments[4] : Py_None;
    for (Py_ssize_t i = 0; keywords && i < Py_SIZE(keywords); ++i) {
        PyObject *name = PyTuple_GET_ITEM(keywords, i);
        if (!PyUnicode_CompareWithASCIIString(name, "flags")) flags = arguments[count + i];
        else if (!PyUnicode_CompareWithASCIIString(name, "extent")) extent = arguments[count + i];
        else return PyErr_Format(PyExc_TypeError, "unexpected keyword argument %R", name);
    }
    if (!is_instance(arguments[0], &WrapperType) || !is_instance(arguments[2], &OwnerType)) return NULL;
    Slot address = PyLong_AsUnsignedLongLongMask(arguments[1]);
    if (address == (Slot)-1 && PyErr_Occurred()) return NULL;
    long bits = flags ? PyLong_AsLong(flags) : 0;
    if (bits == -1 && PyErr_Occurred()) return NULL;
    Owner *owner = (Owner *)Py_NewRef(arguments[2]);
    int status = wrapper_attach_extent((Wrapper *)arguments[0], address, owner, bits, extent);
    return status < 0 ? NULL : Py_NewRef(arguments[0]);
}

// place_in(lender, source, address, size, element, is_pool), where an element is a witness and a container.
FUNCTION(py_place_in) {
    if (!starts_with_owner(arguments, count, 6)) return NULL;
    PyObject *source = arguments[1], *given = arguments[4];
    Element element;
    if (source != Py_None && !is_instance(source, &OwnerType)) return NULL;
    if (given != Py_None && !PyArg_ParseTuple(given, "KK", &element.witness, &element.container)) return NULL;
    Slot address = PyLong_AsUnsignedLongLongMask(arguments[2]), size = PyLong_AsUnsignedLongLongMask(arguments[3]);
    if (PyErr_Occurred()) return NULL;
    return (PyObject *)owner_place(OWNER, source == Py_None ? NULL : (Owner *)source, address, size,
                                   given == Py_None ? NULL : &element, arguments[5] == Py_True);
}

FUNCTION(py_covers) {
    if (!starts_with_owner(arguments, count, 3)) return NULL;
    Slot address = PyLong_AsUnsignedLongLongMask(arguments[1]), size = PyLong_AsUnsignedLongLongMask(arguments[2]);
    return PyErr_Occurred() ? NULL : PyBool_FromLong(owner_covers(OWNER, address, size));
}

FUNCTION(py_stand_for) {
    if (!starts_with_owner(arguments, count, 3)) return NULL;
    Slot address = PyLong_AsUnsignedLongLongMask(arguments[1]);
    if (PyErr_Occurred()) return NULL;
    owner_stand_for(OWNER, address, arguments[2] == Py_True);
    Py_RETURN_NONE;
}

FUNCTION(py_pin) {
    if (!starts_with_owner(arguments, count, 2)) return NULL;
    Slot address = PyLong_AsUnsignedLongLongMask(arguments[1]);
    return PyErr_Occurred() ? NULL : (PyObject *)owner_pin(OWNER, address);
}

FUNCTION(py_end_if_removed) {
    if (!starts_with_owner(arguments, count, 2)) return NULL;
    Slot size = PyLong_AsUnsignedLongLongMask(arguments[1]);
    if (PyErr_Occurred()) return NULL;
    owner_end_if_removed(OWNER, size);
    Py_RETURN_NONE;
}

FUNCTION(py_note_copied) {
    if (!starts_with_owner(arguments, count, 2)) return NULL;
    Slot address = PyLong_AsUnsignedLongLongMask(arguments[1]);
    if (PyErr_Occurred()) return NULL;
    owner_note_copied(OWNER, address);
    Py_RETURN_NONE;
}

FUNCTION(py_identity) {
    if (!has_count(count, 1) || !is_instance(arguments[0], &WrapperType)) return NULL;
    return PyLong_FromUnsignedLongLong(wrapper_identity((Wrapper *)arguments[0]));
}

#define METHOD(name, flags) {#name, (PyCFunction)(void (*)(void))py_##name, METH_FASTCALL | flags}

static PyMethodDef functions[] = {
    METHOD(arm, 0),
    METHOD(attach, METH_KEYWORDS),
    METHOD(checked_owner, 0),
    METHOD(container_of, 0),
    METHOD(covers, 0),
    METHOD(depend, 0),
    METHOD(disarm, 0),
    METHOD(end_if_removed, 0),
    METHOD(extent_of, 0),
    METHOD(finalize, 0),
    METHOD(has_twin, 0),
    METHOD(hold, 0),
    METHOD(holding, 0),
    METHOD(identity, 0),
    METHOD(is_alive, 0),
    METHOD(keep, 0),
    METHOD(keep_alone, 0),
    METHOD(joint_owner, 0),
    METHOD(kept_by, 0),
    METHOD(note_copied, 0),
    METHOD(pin, 0),
    METHOD(place_in, 0),
    METHOD(sources_of, 0),
    METHOD(stand_for, 0),
    {"lock_shared", lock_shared, METH_O, "Take a shared `flock`, without waiting."},
    {NULL},
};

// The marker is held for good: C++ may call back while modules are torn down.
static int add_marker(PyObject *module, const char *name, Owner **marker, int state) {
    if (!(*marker = owner_new(0, Py_None, 0, BLOCK))) return -1;
    (*marker)->state = state;
    return PyModule_AddObjectRef(module, name, (PyObject *)*marker);
}

#define CONSTANT(name) {#name, name}

int add_state(PyObject *module) {
    static const struct {
        const char *name;
        int value;
    } constants[] = {
        CONSTANT(DEAD),    CONSTANT(LIVE),     CONSTANT(DEPENDENT),  CONSTANT(OBJECT), CONSTANT(VIEW),
        CONSTANT(SHARED),  CONSTANT(RELEASED), CONSTANT(BLOCK),      CONSTANT(HELD),   CONSTANT(READ_ONLY),
        CONSTANT(OUTSIDE), CONSTANT(OWNING),   CONSTANT(SUBCLASSED), CONSTANT(BORROWED), CONSTANT(LINK),
    };
    PyTypeObject *types[] = {&OwnerType, &WrapperType, &LedgerType, &DestructorType};
    WrapperType.tp_new = PyBaseObject_Type.tp_new;
    for (size_t i = 0; i < Py_ARRAY_LENGTH(types); ++i) {
        if (PyModule_AddType(module, types[i]) < 0) return -1;
    }
    for (size_t i = 0; i < Py_ARRAY_LENGTH(constants); ++i) {
        if (PyModule_AddIntConstant(module, constants[i].name, constants[i].value) < 0) return -1;
    }
    bool failed = ready_owners() < 0 || add_marker(module, "UNOWNED", &unowned_owner, LIVE) < 0 ||
                  add_marker(module, "NULL", &null_owner, DEAD) < 0 ||
                  add_marker(module, "CLOSED", &closed_owner, DEAD) < 0 ||
                  add_marker(module, "GIVEN_AWAY", &given_away_owner, DEAD) < 0 ||
                  PyModule_AddObjectRef(module, "ledger", (PyObject *)&ledger) < 0;
    PyObject *methods = failed ? NULL : pointer_methods();
    failed = !methods || PyModule_AddObjectRef(module, "pointer_methods", methods) < 0;
    Py_XDECREF(methods);
    return failed ? -1 : PyModule_AddFunctions(module, functions);
}
