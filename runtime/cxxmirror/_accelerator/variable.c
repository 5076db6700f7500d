// The base of StaticProperty: a descriptor that calls its two functions with no instance.
#include "accelerator.h"

typedef struct {
    PyObject_HEAD
    PyObject *read, *write;
} Variable;

static PyObject *variable_get(Variable *self, PyObject *instance, PyObject *type) {
    return PyObject_CallNoArgs(self->read ? self->read : Py_None);
}

static int variable_set(Variable *self, PyObject *instance, PyObject *value) {
    if (!value || !self->write || self->write == Py_None) {
        PyObject *name = PyObject_GetAttrString(self->read ? self->read : Py_None, "__name__");
        if (name) PyErr_Format(PyExc_AttributeError, value ? "%S is read-only" : "%S cannot be deleted", name);
        return Py_XDECREF(name), -1;
    }
    PyObject *done = PyObject_CallOneArg(self->write, value);
    Py_XDECREF(done);
    return done ? 0 : -1;
}

static int variable_traverse(Variable *self, visitproc visit, void *arg) {
    Py_VISIT(self->read);
    Py_VISIT(self->write);
    return 0;
}

static void variable_dealloc(Variable *self) {
    PyObject_GC_UnTrack(self);
    Py_XDECREF(self->read);
    Py_XDECREF(self->write);
    Py_TYPE(self)->tp_free(self);
}

static PyMemberDef variable_members[] = {
    {"_read", T_OBJECT, offsetof(Variable, read)},
    {"_write", T_OBJECT, offsetof(Variable, write)},
    {NULL},
};

PyTypeObject VariableType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Variable",
    .tp_basicsize = sizeof(Variable),
    .tp_flags = Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    .tp_new = PyType_GenericNew,
    .tp_descr_get = (descrgetfunc)variable_get,
    .tp_descr_set = (descrsetfunc)variable_set,
    .tp_traverse = (traverseproc)variable_traverse,
    .tp_dealloc = (destructor)variable_dealloc,
    .tp_members = variable_members,
};
