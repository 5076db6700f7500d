// The module cxxmirror._native. Like the shims, it serves one interpreter and relies on the GIL.
#include "call.h"

Names names;
PyObject *small_integers[SMALL_INTEGERS];

PyTypeObject *loaded_type(PyTypeObject **cache, const char *module, const char *name) {
    if (LIKELY(*cache)) return *cache;
    PyObject *modules = PySys_GetObject("modules"), *loaded = modules ? PyDict_GetItemString(modules, module) : NULL;
    PyObject *found = loaded && PyModule_Check(loaded) ? PyDict_GetItemString(PyModule_GetDict(loaded), name) : NULL;
    return *cache = found && PyType_Check(found) ? (PyTypeObject *)Py_NewRef(found) : NULL;
}

static PyMethodDef functions[] = {
    {"speed_up_class", speed_up_class, METH_O, "Make a bound class quick to call and its instances quick to free."},
    {NULL},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "cxxmirror._native",
    .m_doc = "The accelerator: wrappers' state, and the calls that tables describe, in C.",
    .m_size = -1,
    .m_methods = functions,
};

static int make_constants(void) {
#define INTERN_NAME(name) \
    if (!(names.name = PyUnicode_InternFromString(#name))) return -1;
    NAMES(INTERN_NAME)
    for (long i = 0; i < SMALL_INTEGERS; ++i) {
        if (!(small_integers[i] = PyLong_FromLong(i))) return -1;
    }
    return (pinned = PyDict_New()) ? 0 : -1;
}

static int fill(PyObject *module) {
    PyTypeObject *types[] = {&WireType,     &OverloadType, &CallType,   &ClassType,    &EntryType,
                             &FieldType,    &VariableType, &RaiserType, &IteratorType, &TicksType,
                             &CallbackType, &DirectorType, &ReplyType,  &ThreadType,   &TemplateType,
                             &BoundTemplateType};
    PyMethodDef *groups[] = {shim_functions, value_functions, director_functions, iterator_functions};
    lay_out_field_type();
    if (add_state(module) < 0 || add_buffer_type(module) < 0) return -1;
    for (size_t i = 0; i < Py_ARRAY_LENGTH(types); ++i) {
        if (PyModule_AddType(module, types[i]) < 0) return -1;
    }
    for (size_t i = 0; i < Py_ARRAY_LENGTH(groups); ++i) {
        if (PyModule_AddFunctions(module, groups[i]) < 0) return -1;
    }
    if (PyModule_AddObjectRef(module, "thread", new_immortal(&ThreadType)) < 0) return -1;
    if (ready_bonds() < 0 || PyModule_AddFunctions(module, bond_functions) < 0) return -1;
    return PyModule_AddObjectRef(module, "pinned", pinned);
}

PyMODINIT_FUNC PyInit__native(void) {
    PyObject *module = make_constants() < 0 ? NULL : PyModule_Create(&definition);
    if (module && fill(module) < 0) Py_CLEAR(module);
    return module;
}
