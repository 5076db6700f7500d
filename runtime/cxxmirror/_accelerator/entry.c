// Entries: callables that stand in for generated functions. Each runs a call, and leaves the rest to its function.
#include "call.h"

#define PARAMETERS PyObject *const *items, size_t positional, PyObject *keywords

static PyObject *call_described(Entry *self, PARAMETERS);

// What is left to do when a call gave no result.
static __attribute__((noinline)) PyObject *conclude(Entry *self, PyObject *outcome, PARAMETERS) {
    if (!outcome) return NULL;
    if (outcome == FAILED_EARLY) {
        if (!self->retries || !PyErr_ExceptionMatches(PyExc_Exception)) return NULL;
        PyErr_Clear();
    }
    // The reference says whether a read-only receiver is what stands in the way.
    if (outcome == NO_MATCH && self->call && self->call->role == OPERATOR && !keywords &&
        PyVectorcall_NARGS(positional) == 2 && is_wrapper(items[0]) && !(((Wrapper *)items[0])->flags & READ_ONLY)) {
        return Py_NewRef(Py_NotImplemented);
    }
    return PyObject_Vectorcall(self->reference, items, positional, keywords);
}

// For a function with one overload, whose result is the call's.
static PyObject *call_only(Entry *self, PARAMETERS) {
    Overload *only = self->only;
    if (UNLIKELY(keywords || PyVectorcall_NARGS(positional) != only->passed))
        return call_described(self, items, positional, keywords);
    PyObject *outcome = only->in_order(only, items, NULL);
    if (LIKELY(is_result(outcome)) || !outcome) return outcome;
    return conclude(self, call_explain(self->call, items, only->passed, NULL, outcome), items, positional, NULL);
}

INLINE PyObject *finish(Entry *self, PyObject *result, PARAMETERS) {
    if (UNLIKELY(!is_result(result))) return conclude(self, result, items, positional, keywords);
    if (LIKELY(!self->gives)) return result;
    int is_false = self->gives == 'n' ? PyObject_Not(result) : 0;
    Py_DECREF(result);
    return self->gives == 's' ? Py_NewRef(items[0]) : is_false < 0 ? NULL : PyBool_FromLong(is_false);
}

static PyObject *call_described(Entry *self, PARAMETERS) {
    PyObject *result = call_run(self->call, (Arguments){items, PyVectorcall_NARGS(positional), keywords}, NULL);
    return finish(self, result, items, positional, keywords);
}

static PyObject *call_deduced(Entry *self, PARAMETERS) {
    PyObject *result = call_open(self->call, items, PyVectorcall_NARGS(positional), keywords, NULL);
    return finish(self, result, items, positional, keywords);
}

static PyObject *call_constructor(Entry *self, PARAMETERS) {
    Py_ssize_t count = PyVectorcall_NARGS(positional);
    PyObject *outcome = count ? class_construct(self->cls, items[0], items + 1, count - 1, keywords) : DECLINED;
    return is_result(outcome) ? (Py_DECREF(outcome), Py_NewRef(Py_None))
                              : conclude(self, outcome, items, positional, keywords);
}

static PyObject *call_iter(Entry *self, PARAMETERS) {
    if (keywords || PyVectorcall_NARGS(positional) != 1) return conclude(self, DECLINED, items, positional, keywords);
    return iterate_with(items[0], self->steps);
}

// `describe(name)` gives a Call, the Class whose constructor this is, or the steps of an iterator.
static PyObject *call_first(Entry *self, PARAMETERS) {
    PyObject *described = PyObject_CallOneArg(self->describe, self->name);
    if (!described) return NULL;
    if (PyTuple_Check(described)) {
        self->steps = described;
        self->vectorcall = (vectorcallfunc)call_iter;
    } else if (Py_IS_TYPE(described, &ClassType)) {
        self->cls = (Class *)described;
        self->vectorcall = (vectorcallfunc)call_constructor;
    } else if (((Call *)described)->resolve) {
        self->call = (Call *)described;
        self->vectorcall = (vectorcallfunc)call_deduced;
    } else {
        Overload *only = self->only = ((Call *)described)->only;
        if (only && !only->prepared && overload_prepare(only) < 0) return NULL;
        self->call = (Call *)described;
        bool is_only = only && !self->gives && (self->call->role == FUNCTION || only->this);
        self->vectorcall = (vectorcallfunc)(is_only ? call_only : call_described);
    }
    return self->vectorcall((PyObject *)self, items, positional, keywords);
}

// ---- Calling a class ----

PyObject *construct_as_python_does(PyObject *type, PyObject *const *items, Py_ssize_t count, PyObject *keywords) {
    PyObject *positional = PyTuple_New(count), *named = positional && keywords ? PyDict_New() : NULL, *result = NULL;
    for (Py_ssize_t i = 0; positional && i < count; ++i) PyTuple_SET_ITEM(positional, i, Py_NewRef(items[i]));
    for (Py_ssize_t i = 0; named && i < Py_SIZE(keywords); ++i) {
        if (PyDict_SetItem(named, PyTuple_GET_ITEM(keywords, i), items[count + i]) < 0) Py_CLEAR(named);
    }
    if (positional && (named || !keywords)) result = Py_TYPE(type)->tp_call(type, positional, named);
    Py_XDECREF(positional);
    Py_XDECREF(named);
    return result;
}

static __attribute__((noinline)) PyObject *call_init(PyObject *init, PyObject *self, PyObject *outcome, ARGUMENTS) {
    Arguments arguments = {items, positional, keywords};
    Py_ssize_t total = arguments.positional + (arguments.keywords ? Py_SIZE(arguments.keywords) : 0);
    PyObject *all[total + 1];
    all[0] = self;
    for (Py_ssize_t i = 0; i < total; ++i) all[i + 1] = arguments.items[i];
    if (outcome != NO_MATCH) return conclude((Entry *)init, outcome, all, arguments.positional + 1, arguments.keywords);
    PyObject *done = PyObject_Vectorcall(init, all, arguments.positional + 1, arguments.keywords);
    if (done && done != Py_None) {
        PyErr_Format(PyExc_TypeError, "__init__() should return None, not '%.200s'", Py_TYPE(done)->tp_name);
        Py_CLEAR(done);
    }
    return done;
}

// `object.__new__` refuses an abstract class, and lays out the attributes of a subclass's instance.
INLINE PyObject *allocate(PyTypeObject *type) {
    if (LIKELY(!(type->tp_flags & (Py_TPFLAGS_IS_ABSTRACT | Py_TPFLAGS_MANAGED_DICT))))
        return (PyObject *)wrapper_new(type);
    PyObject *nothing = PyTuple_New(0), *self = nothing ? type->tp_new(type, nothing, NULL) : NULL;
    Py_XDECREF(nothing);
    return self;
}

static PyObject *construct(PyTypeObject *type, PARAMETERS) {
    Arguments arguments = {items, PyVectorcall_NARGS(positional), keywords};
    PyObject *init = _PyType_Lookup(type, names.__init__);
    bool is_entry = init && Py_IS_TYPE(init, &EntryType);
    if (UNLIKELY(!(is_entry || (init && PyFunction_Check(init))) || type->tp_new != WrapperType.tp_new ||
                 arguments.positional + (keywords ? Py_SIZE(keywords) : 0) > MOST_ARGUMENTS)) {
        return construct_as_python_does((PyObject *)type, items, arguments.positional, keywords);
    }
    Py_INCREF(init);
    PyObject *self = allocate(type), *outcome = NULL;
    if (self) {
        Class *cls = is_entry ? ((Entry *)init)->cls : NULL;
        outcome = cls ? class_construct(cls, self, SPREAD(arguments)) : NO_MATCH;
        if (UNLIKELY(!is_result(outcome)))
            outcome = call_init(init, self, cls && outcome == NO_MATCH ? DECLINED : outcome, SPREAD(arguments));
    }
    Py_DECREF(init);
    if (outcome) Py_DECREF(outcome);
    else Py_CLEAR(self);
    return self;
}

PyObject *speed_up_class(PyObject *module, PyObject *argument) {
    PyTypeObject *type = (PyTypeObject *)argument;
    if (!PyType_Check(argument) || !PyType_IsSubtype(type, &WrapperType) || !(type->tp_flags & Py_TPFLAGS_HEAPTYPE)) {
        return PyErr_Format(PyExc_TypeError, "expected a bound class, not %R", argument);
    }
    // Only a generated class is known to add no slot of its own.
    if (PyDict_GetItem(type->tp_dict, names._cxx)) wrapper_speed_up(type);
    // Before Python 3.12, a metaclass written in Python does not inherit this flag.
    if (Py_TYPE(type)->tp_call == PyType_Type.tp_call) Py_TYPE(type)->tp_flags |= Py_TPFLAGS_HAVE_VECTORCALL;
    type->tp_vectorcall = (vectorcallfunc)construct;
    Py_RETURN_NONE;
}

// ---- Looking like the function ----

// Entry(function, name, describe, retry, gives)
static PyObject *entry_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    PyObject *reference, *name, *describe;
    int retries = false;
    const char *gives = "";
    if (!PyArg_ParseTuple(arguments, "OUO|ps", &reference, &name, &describe, &retries, &gives)) return NULL;
    Entry *self = (Entry *)type->tp_alloc(type, 0);
    if (!self) return NULL;
    self->vectorcall = (vectorcallfunc)call_first;
    self->reference = Py_NewRef(reference);
    self->name = Py_NewRef(name);
    self->describe = Py_NewRef(describe);
    self->retries = retries;
    self->gives = gives[0];
    return (PyObject *)self;
}

static int entry_traverse(Entry *self, visitproc visit, void *arg) {
    Py_VISIT(self->reference);
    Py_VISIT(self->describe);
    Py_VISIT(self->steps);
    return 0;
}

static void entry_dealloc(Entry *self) {
    PyObject_GC_UnTrack(self);
    if (self->weak_references) PyObject_ClearWeakRefs((PyObject *)self);
    Py_DECREF(self->reference);
    Py_DECREF(self->name);
    Py_DECREF(self->describe);
    Py_XDECREF(self->steps);
    PyObject_GC_Del(self);
}

static PyObject *entry_bind(PyObject *self, PyObject *instance, PyObject *type) {
    return !instance || instance == Py_None ? Py_NewRef(self) : PyMethod_New(self, instance);
}

static PyObject *entry_get_attribute(Entry *self, PyObject *name) {
    PyObject *value = PyObject_GenericGetAttr((PyObject *)self, name);
    if (value || !PyErr_ExceptionMatches(PyExc_AttributeError)) return value;
    PyErr_Clear();
    return PyObject_GetAttr(self->reference, name);
}

static int entry_set_attribute(Entry *self, PyObject *name, PyObject *value) {
    return PyObject_SetAttr(self->reference, name, value);
}

static PyObject *entry_repr(Entry *self) { return PyObject_Repr(self->reference); }
static PyObject *get_forwarded(Entry *self, void *name) { return PyObject_GetAttrString(self->reference, name); }

// As a function is, it is pickled by name and copied as itself.
static PyObject *entry_reduce(Entry *self, PyObject *unused) { return get_forwarded(self, "__qualname__"); }

static PyGetSetDef entry_fields[] = {
    {"__doc__", (getter)get_forwarded, NULL, NULL, "__doc__"},
    {"__module__", (getter)get_forwarded, NULL, NULL, "__module__"},
    {NULL},
};
static PyMemberDef entry_members[] = {{"__wrapped__", T_OBJECT, offsetof(Entry, reference), READONLY}, {NULL}};
static PyMethodDef entry_methods[] = {{"__reduce__", (PyCFunction)entry_reduce, METH_NOARGS}, {NULL}};

PyTypeObject EntryType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Entry",
    .tp_basicsize = sizeof(Entry),
    .tp_flags = Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HAVE_VECTORCALL | Py_TPFLAGS_METHOD_DESCRIPTOR,
    .tp_vectorcall_offset = offsetof(Entry, vectorcall),
    .tp_weaklistoffset = offsetof(Entry, weak_references),
    .tp_new = entry_new,
    .tp_dealloc = (destructor)entry_dealloc,
    .tp_traverse = (traverseproc)entry_traverse,
    .tp_call = PyVectorcall_Call,
    .tp_descr_get = entry_bind,
    .tp_getattro = (getattrofunc)entry_get_attribute,
    .tp_setattro = (setattrofunc)entry_set_attribute,
    .tp_repr = (reprfunc)entry_repr,
    .tp_getset = entry_fields,
    .tp_members = entry_members,
    .tp_methods = entry_methods,
};
