// Quick making and reading of `Out` and `Optional`, the classes of _core/values.py. Each has one slot.
#include "wire.h"

PyTypeObject *out_type, *optional_type;
static Spares spares;

// Takes the reference to `value`, which may be NULL with an error.
static PyObject *holder_new(PyTypeObject **type, PyObject *value) {
    if (value && UNLIKELY(!*type)) Py_XDECREF(PyImport_ImportModule("cxxmirror._core.values"));
    if (!value || !*type) return Py_XDECREF(value), NULL;
    PyObject *self;
    if (spares.count) Py_SET_TYPE(self = take_spare(&spares), (PyTypeObject *)Py_NewRef(*type));
    else if (!(self = PyObject_GC_New(PyObject, *type))) return Py_DECREF(value), NULL;
    *held_by(self) = value;
    PyObject_GC_Track(self);
    return self;
}

PyObject *out_new(void) { return holder_new(&out_type, Py_NewRef(Py_None)); }
PyObject *optional_new(PyObject *items) { return holder_new(&optional_type, items); }

int out_set(PyObject *out, PyObject *value) {
    if (!value) return -1;
    if (Py_IS_TYPE(out, out_type)) {
        Py_XSETREF(*held_by(out), value);
        return 0;
    }
    int status = PyObject_SetAttr(out, names.value, value);
    Py_DECREF(value);
    return status;
}

// Python's own deallocator still runs for a subclass, and ends here.
static void holder_dealloc(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    PyObject_GC_UnTrack(self);
    Py_CLEAR(*held_by(self));
    if ((type != out_type && type != optional_type) || !put_spare(&spares, self)) type->tp_free(self);
    Py_DECREF(type);
}

static PyObject *call_out(PyObject *type, PyObject *const *arguments, size_t positional, PyObject *keywords) {
    Py_ssize_t count = PyVectorcall_NARGS(positional);
    if (keywords || count > 1) return construct_as_python_does(type, arguments, count, keywords);
    return holder_new(&out_type, Py_NewRef(count ? arguments[0] : Py_None));
}

// Borrowed. NULL with an error for a subclass's instance that `__init__` never filled.
static PyObject *items_of(PyObject *optional) {
    PyObject *items = *held_by(optional);
    if (items && PyTuple_Check(items)) return items;
    return PyErr_Format(PyExc_AttributeError, "this %s was not initialized", Py_TYPE(optional)->tp_name);
}

static PyObject *optional_has_value(PyObject *self, PyObject *unused) {
    PyObject *items = items_of(self);
    return items ? PyBool_FromLong(Py_SIZE(items)) : NULL;
}

static PyObject *optional_value(PyObject *self, PyObject *unused) {
    PyObject *items = items_of(self);
    if (!items) return NULL;
    if (!Py_SIZE(items)) return PyErr_Format(PyExc_ValueError, "the optional is empty");
    return Py_NewRef(PyTuple_GET_ITEM(items, 0));
}

static PyObject *optional_value_or(PyObject *self, PyObject *const *arguments, Py_ssize_t count, PyObject *keywords) {
    Py_ssize_t named = keywords ? Py_SIZE(keywords) : 0;
    if (count + named != 1 || (named && PyUnicode_CompareWithASCIIString(PyTuple_GET_ITEM(keywords, 0), "default")))
        return PyErr_Format(PyExc_TypeError, "Optional.value_or() takes one argument, 'default'");
    PyObject *items = items_of(self);
    return items ? Py_NewRef(Py_SIZE(items) ? PyTuple_GET_ITEM(items, 0) : arguments[0]) : NULL;
}

static int optional_is_set(PyObject *self) {
    PyObject *items = items_of(self);
    return items ? Py_SIZE(items) > 0 : -1;
}

#define VALUE_DOC "($self, /)\n--\n\nThe value; `ValueError` if there is none."
static PyMethodDef optional_methods[] = {
    {"has_value", optional_has_value, METH_NOARGS, "has_value($self, /)\n--\n\nWhether there is a value."},
    {"value", optional_value, METH_NOARGS, "value" VALUE_DOC},
    {"get", optional_value, METH_NOARGS, "get" VALUE_DOC},
    {"value_or", (PyCFunction)(void (*)(void))optional_value_or, METH_FASTCALL | METH_KEYWORDS,
     "value_or($self, /, default)\n--\n\nThe value, or `default` if there is none."},
    {NULL},
};

// A Python frame for `value()` would cost more than the C++ call that made the optional.
static int speed_up_optional(PyTypeObject *type) {
    for (PyMethodDef *each = optional_methods; each->ml_name; ++each) {
        PyObject *method = PyDescr_NewMethod(type, each);
        int status = method ? PyObject_SetAttrString((PyObject *)type, each->ml_name, method) : -1;
        Py_XDECREF(method);
        if (status) return -1;
    }
    type->tp_as_number->nb_bool = optional_is_set;
    return 0;
}

static PyObject *speed_up_values(PyObject *module, PyObject *arguments) {
    PyTypeObject *types[2];
    if (!PyArg_ParseTuple(arguments, "O!O!", &PyType_Type, &types[0], &PyType_Type, &types[1])) return NULL;
    for (int i = 0; i < 2; ++i) {
        if (types[i]->tp_basicsize != sizeof(PyObject) + sizeof(PyObject *) || types[i]->tp_dictoffset ||
            types[i]->tp_weaklistoffset) {
            return PyErr_Format(PyExc_TypeError, "%R must have one slot and nothing else", types[i]);
        }
        types[i]->tp_dealloc = holder_dealloc;
    }
    if (speed_up_optional(types[1])) return NULL;
    out_type = (PyTypeObject *)Py_NewRef(types[0]);
    optional_type = (PyTypeObject *)Py_NewRef(types[1]);
    out_type->tp_vectorcall = call_out;
    Py_RETURN_NONE;
}

PyMethodDef value_functions[] = {
    {"speed_up_values", speed_up_values, METH_VARARGS, "Make Out and Optional quick to make, to read and to free."},
    {NULL},
};
