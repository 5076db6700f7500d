// Raising C++ exceptions of the types that the translator in errors.py has met and found no rule for.
#include "accelerator.h"

bool forget_refusal(void) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    PyObject *attributes = value && PyExceptionInstance_Check(value) ? ((PyBaseExceptionObject *)value)->dict : NULL;
    bool refused = attributes && PyDict_Contains(attributes, names._cxx_refused) > 0;
    if (refused) PyDict_DelItem(attributes, names._cxx_refused);
    PyErr_Restore(type, value, traceback);
    return refused;
}

typedef struct {
    PyObject_HEAD
    PyObject *translator;
    PyObject *types;    // the translator's: a readable name and a rule, by mangled name
    PyObject *classes;  // the built-in exceptions, by name
} Raiser;

// The arguments are the translator's: a Python class's name, the message, the mangled type and the exception.
static PyObject *raiser_call(Raiser *self, PyObject *arguments, PyObject *keywords) {
    PyObject *known = Py_SIZE(arguments) == 4 ? PyDict_GetItem(self->types, PyTuple_GET_ITEM(arguments, 2)) : NULL;
    PyObject *kind = known ? PyDict_GetItem(self->classes, PyTuple_GET_ITEM(arguments, 0)) : NULL;
    if (!kind || !PyTuple_Check(known) || Py_SIZE(known) != 2 || PyTuple_GET_ITEM(known, 1) != Py_None) {
        return PyObject_Call(self->translator, arguments, NULL);
    }
    PyObject *cpp_type = PyTuple_GET_ITEM(known, 0);
    PyObject *message = PyUnicode_FromFormat("%S (C++ %S)", PyTuple_GET_ITEM(arguments, 1), cpp_type);
    PyObject *error = message ? PyObject_CallOneArg(kind, message) : NULL;
    if (error && PyObject_SetAttr(error, names.cpp_type, cpp_type) == 0) PyErr_SetObject(kind, error);
    Py_XDECREF(message);
    Py_XDECREF(error);
    return NULL;
}

static PyObject *raiser_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    PyObject *translator, *types, *classes;
    if (!PyArg_ParseTuple(arguments, "OO!O!", &translator, &PyDict_Type, &types, &PyDict_Type, &classes)) return NULL;
    Raiser *self = PyObject_New(Raiser, type);
    if (!self) return NULL;
    self->translator = Py_NewRef(translator);
    self->types = Py_NewRef(types);
    self->classes = Py_NewRef(classes);
    return (PyObject *)self;
}

static void raiser_dealloc(Raiser *self) {
    Py_DECREF(self->translator);
    Py_DECREF(self->types);
    Py_DECREF(self->classes);
    PyObject_Free(self);
}

PyTypeObject RaiserType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Raiser",
    .tp_doc = "What the shim calls to raise an exception, in front of the translator.",
    .tp_basicsize = sizeof(Raiser),
    .tp_new = raiser_new,
    .tp_call = (ternaryfunc)raiser_call,
    .tp_dealloc = (destructor)raiser_dealloc,
};
