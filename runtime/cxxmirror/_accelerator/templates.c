// Entries that also take brackets, as _templates/attributes.py has them in Python.
#include "call.h"

enum { MOST_NAMED = 1024 };

typedef struct {
    Entry entry;
    PyObject *name_instance;  // gives what some brackets select
    Table named;
    PyObject *last_given, *last_instance;
    PyObject *kept;  // the brackets and the instances in that table
} Template;

typedef struct {
    PyObject_HEAD
    vectorcallfunc vectorcall;
    PyObject *function, *receiver;
} Bound;

static uint64_t key_of_brackets(PyObject *given);

// `list[int]` is a new object each time that it is written.
static uint64_t key_of_alias(PyObject *alias) {
    PyObject *origin = PyObject_GetAttr(alias, names.__origin__), *arguments = PyObject_GetAttr(alias, names.__args__);
    uint64_t key = origin && arguments ? key_of_brackets(arguments) * 31 + (uint64_t)origin : (uint64_t)alias;
    Py_XDECREF(origin), Py_XDECREF(arguments);
    return key;
}

// An address, which stands for the object while the table keeps it, or a number.
static uint64_t key_of_brackets(PyObject *given) {
    int64_t number;
    if (PyLong_CheckExact(given) && read_small_integer(given, &number)) return (uint64_t)number << 1 | 1;
    if (UNLIKELY(Py_IS_TYPE(given, &Py_GenericAliasType))) return key_of_alias(given);
    if (!PyTuple_CheckExact(given)) return (uint64_t)given;
    uint64_t key = 1;
    for (Py_ssize_t i = 0; i < Py_SIZE(given); ++i) {
        PyObject *item = PyTuple_GET_ITEM(given, i);
        key = (key ^ (PyTuple_CheckExact(item) ? (uint64_t)item : key_of_brackets(item))) * 0x9E3779B97F4A7C15u;
        key ^= key >> 29;
    }
    return key | 1ull << 63;
}

static __attribute__((noinline)) PyObject *look_up(Template *self, PyObject *given) {
    uint64_t key = key_of_brackets(given);
    PyObject *instance = table_get(&self->named, key);
    if (LIKELY(instance)) return Py_NewRef(instance);
    if (!(instance = PyObject_CallOneArg(self->name_instance, given))) return NULL;
    if (self->named.count >= MOST_NAMED) {
        self->last_given = NULL;
        table_clear(&self->named), PyList_SetSlice(self->kept, 0, PY_SSIZE_T_MAX, NULL);
    }
    if (PyList_Append(self->kept, given) < 0 || PyList_Append(self->kept, instance) < 0 ||
        table_set(&self->named, key, instance) < 0) {
        return Py_DECREF(instance), NULL;
    }
    self->last_given = given, self->last_instance = instance;
    return instance;
}

static PyObject *template_subscript(Template *self, PyObject *given) {
    return given == self->last_given ? Py_NewRef(self->last_instance) : look_up(self, given);
}

// ---- Bound to an object ----

static Bound *spare;

static PyObject *bound_call(Bound *self, PyObject *const *items, size_t flagged, PyObject *keywords) {
    vectorcallfunc call = ((Entry *)self->function)->vectorcall;
    Py_ssize_t positional = PyVectorcall_NARGS(flagged), count = positional + (keywords ? Py_SIZE(keywords) : 0);
    if (LIKELY(flagged & PY_VECTORCALL_ARGUMENTS_OFFSET)) {
        PyObject **all = (PyObject **)items - 1, *before = *all;
        *all = self->receiver;
        PyObject *result = call(self->function, all, positional + 1, keywords);
        return *all = before, result;
    }
    PyObject **all = PyMem_New(PyObject *, count + 1);
    if (!all) return PyErr_NoMemory();
    all[0] = self->receiver;
    for (Py_ssize_t i = 0; i < count; ++i) all[i + 1] = items[i];
    PyObject *result = call(self->function, all, positional + 1, keywords);
    return PyMem_Free(all), result;
}

// Takes the reference to `function`, which is an entry.
static PyObject *bind(PyObject *function, PyObject *receiver) {
    Bound *self = spare ? (Bound *)PyObject_Init((PyObject *)spare, &BoundTemplateType) : PyObject_GC_New(Bound, &BoundTemplateType);
    spare = NULL;
    if (!self) return Py_DECREF(function), NULL;
    self->vectorcall = (vectorcallfunc)bound_call;
    self->function = function;
    self->receiver = Py_NewRef(receiver);
    PyObject_GC_Track(self);
    return (PyObject *)self;
}

static void bound_dealloc(Bound *self) {
    PyObject *function = self->function, *receiver = self->receiver;
    PyObject_GC_UnTrack(self);
    if (spare) PyObject_GC_Del(self);
    else spare = self;
    Py_DECREF(function);
    Py_DECREF(receiver);
}

static int bound_traverse(Bound *self, visitproc visit, void *arg) {
    Py_VISIT(self->function);
    Py_VISIT(self->receiver);
    return 0;
}

static PyObject *bound_subscript(Bound *self, PyObject *given) {
    if (!Py_IS_TYPE(self->function, &TemplateType)) return PyErr_Format(PyExc_TypeError, "it has its brackets already");
    PyObject *instance = template_subscript((Template *)self->function, given);
    if (!instance) return NULL;
    // In `x.f[T]` nothing else holds `x.f`, so it can become the result. From 3.14 on, a count of one does not show that.
    if (PY_VERSION_HEX >= 0x030E0000 || Py_REFCNT(self) > 1) return bind(instance, self->receiver);
    Py_SETREF(self->function, instance);
    return Py_NewRef(self);
}

// In all else it is the method that Python would have made.
static PyObject *as_method(PyObject *self) {
    if (!Py_IS_TYPE(self, &BoundTemplateType)) return Py_NewRef(self);
    return PyMethod_New(((Bound *)self)->function, ((Bound *)self)->receiver);
}

#define AS_METHOD(type, failure, action) \
    PyObject *method = as_method(self);  \
    type result = method ? action : failure; \
    return Py_XDECREF(method), result

static PyObject *bound_get_attribute(PyObject *self, PyObject *name) { AS_METHOD(PyObject *, NULL, PyObject_GetAttr(method, name)); }
static PyObject *bound_repr(PyObject *self) { AS_METHOD(PyObject *, NULL, PyObject_Repr(method)); }
static Py_hash_t bound_hash(PyObject *self) { AS_METHOD(Py_hash_t, -1, PyObject_Hash(method)); }

static PyObject *bound_compare(PyObject *self, PyObject *other, int operation) {
    if (!Py_IS_TYPE(other, &BoundTemplateType) || (operation != Py_EQ && operation != Py_NE)) Py_RETURN_NOTIMPLEMENTED;
    const Bound *one = (Bound *)self, *two = (Bound *)other;
    return PyBool_FromLong((one->function == two->function && one->receiver == two->receiver) == (operation == Py_EQ));
}

PyTypeObject BoundTemplateType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.BoundTemplate",
    .tp_basicsize = sizeof(Bound),
    .tp_flags = Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_vectorcall_offset = offsetof(Bound, vectorcall),
    .tp_dealloc = (destructor)bound_dealloc,
    .tp_traverse = (traverseproc)bound_traverse,
    .tp_call = PyVectorcall_Call,
    .tp_as_mapping = &(PyMappingMethods){.mp_subscript = (binaryfunc)bound_subscript},
    .tp_getattro = bound_get_attribute,
    .tp_repr = bound_repr,
    .tp_hash = bound_hash,
    .tp_richcompare = bound_compare,
};

// ---- The template itself ----

static PyObject *template_bind(PyObject *self, PyObject *instance, PyObject *type) {
    return !instance || instance == Py_None ? Py_NewRef(self) : bind(Py_NewRef(self), instance);
}

// Template(name_instance, function, name, describe)
static PyObject *template_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    PyObject *name_instance = PyTuple_GetItem(arguments, 0);
    PyObject *rest = name_instance ? PyTuple_GetSlice(arguments, 1, PY_SSIZE_T_MAX) : NULL;
    Template *self = rest ? (Template *)EntryType.tp_new(type, rest, NULL) : NULL;
    Py_XDECREF(rest);
    if (!self || !(self->kept = PyList_New(0))) return NULL;
    self->name_instance = Py_NewRef(name_instance);
    return Py_NewRef(self);  // It lives as long as the process, as its instances do.
}

static PyObject *template_has_instance(Entry *self, PyObject *value) {
    int found = PyObject_IsInstance(value, self->reference);
    return found < 0 ? NULL : PyBool_FromLong(found);
}

static PyObject *get_of_function(Entry *self, void *name) { return PyObject_GetAttrString(self->reference, name); }

PyTypeObject TemplateType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Template",
    .tp_base = &EntryType,
    .tp_basicsize = sizeof(Template),
    .tp_flags = Py_TPFLAGS_METHOD_DESCRIPTOR,
    .tp_new = template_new,
    .tp_descr_get = template_bind,
    .tp_as_mapping = &(PyMappingMethods){.mp_subscript = (binaryfunc)template_subscript},
    .tp_getset = (PyGetSetDef[]){{"__doc__", (getter)get_of_function, NULL, NULL, "__doc__"}, {NULL}},
    .tp_methods = (PyMethodDef[]){{"__instancecheck__", (PyCFunction)template_has_instance, METH_O}, {NULL}},
};
