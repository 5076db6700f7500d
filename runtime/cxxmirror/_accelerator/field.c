// Field: a property that calls its entries directly.
#include "call.h"

// What a field has beyond a property, whose own layout is private. The property holds the two entries.
typedef struct {
    PyObject *read, *write, *doc;
} Extra;

static Extra *extra_of(PyObject *self) { return (Extra *)((char *)self + PyProperty_Type.tp_basicsize); }

static int find_entry(PyObject *self, const char *name, PyObject **entry) {
    PyObject *function = PyObject_GetAttrString(self, name);
    if (!function) return -1;
    *entry = Py_IS_TYPE(function, &EntryType) ? function : NULL;
    Py_DECREF(function);
    return 0;
}

static int field_init(PyObject *self, PyObject *arguments, PyObject *keywords) {
    Extra *extra = extra_of(self);
    extra->read = extra->write = NULL;
    if (PyProperty_Type.tp_init(self, arguments, keywords) < 0) return -1;
    return find_entry(self, "fget", &extra->read) < 0 ? -1 : find_entry(self, "fset", &extra->write);
}

static PyObject *field_get(PyObject *self, PyObject *instance, PyObject *type) {
    PyObject *read = extra_of(self)->read;
    if (UNLIKELY(!read || !instance || instance == Py_None)) return PyProperty_Type.tp_descr_get(self, instance, type);
    return ((Entry *)read)->vectorcall(read, &instance, 1, NULL);
}

static int field_set(PyObject *self, PyObject *instance, PyObject *value) {
    PyObject *write = extra_of(self)->write;
    if (UNLIKELY(!write || !value)) return PyProperty_Type.tp_descr_set(self, instance, value);
    PyObject *done = ((Entry *)write)->vectorcall(write, (PyObject *[]){instance, value}, 2, NULL);
    Py_XDECREF(done);
    return done ? 0 : -1;
}

Entry *field_setter(PyObject *member) {
    return member && Py_IS_TYPE(member, &FieldType) ? (Entry *)extra_of(member)->write : NULL;
}

static void field_dealloc(PyObject *self) {
    Py_CLEAR(extra_of(self)->doc);
    PyProperty_Type.tp_dealloc(self);
}

// A subclass of property keeps its docstring itself.
static PyMemberDef field_members[] = {{"__doc__", T_OBJECT}, {NULL}};

PyTypeObject FieldType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Field",
    .tp_init = field_init,
    .tp_dealloc = field_dealloc,
    .tp_descr_get = field_get,
    .tp_descr_set = field_set,
    .tp_members = field_members,
};

void lay_out_field_type(void) {
    FieldType.tp_base = &PyProperty_Type;
    FieldType.tp_basicsize = PyProperty_Type.tp_basicsize + sizeof(Extra);
    field_members[0].offset = PyProperty_Type.tp_basicsize + offsetof(Extra, doc);
}
