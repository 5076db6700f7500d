// The module cxxmirror._native. Like the shims, it serves one interpreter and relies on the GIL.
#include "accelerator.h"

Runtime runtime;
Names names;
PyObject *small_integers[SMALL_INTEGERS];

int kind_named(const char *name, const char *const *kinds) {
    for (int kind = 0; kinds[kind]; ++kind) {
        if (!strcmp(name, kinds[kind])) return kind;
    }
    PyErr_Format(PyExc_ValueError, "unknown kind '%s'", name);
    return -1;
}

bool is_tuple_of(PyObject *tuple, PyTypeObject *type) {
    bool fits = PyTuple_Check(tuple);
    for (Py_ssize_t i = 0; fits && i < Py_SIZE(tuple); ++i) fits = PyObject_TypeCheck(PyTuple_GET_ITEM(tuple, i), type);
    if (!fits) PyErr_Format(PyExc_TypeError, "expected a tuple of %s", type->tp_name);
    return fits;
}

static PyObject *lend(PyObject *module, PyObject *arguments, PyObject *keywords) {
    static char *parameters[] = {"unowned", "null",    "checked_owner", "keep", "instances",
                                 "lift",    "lending", "bypassing",     NULL};
    Runtime lent;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O!O!OOO!OOO", parameters, &OwnerType, &lent.unowned,
                                     &OwnerType, &lent.null, &lent.checked_owner, &lent.keep, &PyDict_Type,
                                     &lent.instances, &lent.lift, &lent.lending, &lent.bypassing)) {
        return NULL;
    }
    // They are held for good: C++ may call back while modules are torn down.
    Py_INCREF(lent.unowned);
    Py_INCREF(lent.null);
    Py_INCREF(lent.checked_owner);
    Py_INCREF(lent.keep);
    Py_INCREF(lent.instances);
    Py_INCREF(lent.lift);
    Py_INCREF(lent.lending);
    Py_INCREF(lent.bypassing);
    runtime = lent;
    Py_RETURN_NONE;
}

static PyMethodDef functions[] = {
    {"lend", (PyCFunction)(void (*)(void))lend, METH_VARARGS | METH_KEYWORDS,
     "Give routes what they need of the runtime."},
    {"speed_up_class", speed_up_class, METH_O, "Make a generated class quick to call and its instances quick to free."},
    {NULL},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "cxxmirror._native",
    .m_doc = "The accelerator: wrappers' state, and calls that Python has resolved, in C.",
    .m_size = -1,
    .m_methods = functions,
};

static bool intern_names(void) {
    return (names.init = PyUnicode_InternFromString("__init__")) &&
           (names.refused = PyUnicode_InternFromString("_cxx_refused")) &&
           (names.lenders = PyUnicode_InternFromString("lenders")) &&
           (names.bypassed = PyUnicode_InternFromString("bypassed")) &&
           (names.cpp_type = PyUnicode_InternFromString("cpp_type")) &&
           (names.reply = PyUnicode_InternFromString("reply")) &&
           (names.most_derived = PyUnicode_InternFromString("most_derived")) &&
           (names.size = PyUnicode_InternFromString("size")) &&
           (names.value = PyUnicode_InternFromString("value")) &&
           (names.python = PyUnicode_InternFromString("python"));
}

PyMODINIT_FUNC PyInit__native(void) {
    PyTypeObject *types[] = {
        &GuardType, &StepType,      &LiftType,     &RouteType,     &EntryType,
        &FieldType, &SignatureType, &CallbackType, &OverridesType, &RaiserType,
    };
    for (long i = 0; i < SMALL_INTEGERS; ++i) {
        if (!(small_integers[i] = PyLong_FromLong(i))) return NULL;
    }
    lay_out_field_type();
    PyObject *module = intern_names() ? PyModule_Create(&definition) : NULL;
    for (size_t i = 0; module && i < Py_ARRAY_LENGTH(types); ++i) {
        if (PyModule_AddType(module, types[i]) < 0) Py_CLEAR(module);
    }
    if (module && (add_state(module) < 0 ||
                   PyModule_AddIntMacro(module, MOST_SLOTS) < 0 || PyModule_AddIntMacro(module, NO_KEPT) < 0 ||
                   PyModule_AddIntMacro(module, NO_ROOTS) < 0 || PyModule_AddIntMacro(module, LIKE_RECEIVER) < 0 ||
                   PyModule_AddIntMacro(module, SOURCE) < 0 || PyModule_AddIntMacro(module, TIED) < 0)) {
        Py_CLEAR(module);
    }
    return module;
}
