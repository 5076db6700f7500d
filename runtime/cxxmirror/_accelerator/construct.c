// Making an object, as in _classes/constructor.py: by a C++ constructor, or from the fields of an aggregate.
#include "call.h"

int describe_constructors(Class *cls) {
    if (LIKELY(cls->plain)) return 0;
    PyObject *described = PyObject_CallOneArg(cls->describe, cls->bound);  // never freed, as the class borrows from it
    Call *plain;
    PyObject *subclass;
    unsigned long long attach = 0;
    int javacpp;
    if (!described ||
        !PyArg_ParseTuple(described, "O!O!O!pO", &CallType, &plain, &CallType, &cls->implicit, &PyTuple_Type, &cls->fields, &javacpp, &subclass) ||
        (subclass != Py_None && !PyArg_ParseTuple(subclass, "O!O!O!OK", &CallType, &cls->for_subclasses, &PyTuple_Type, &cls->virtuals,
                                                  &PyTuple_Type, &cls->sealed, &cls->destroy_subclass, &attach))) {
        return -1;
    }
    cls->javacpp = javacpp;
    cls->attach = (Thunk)attach;
    cls->plain = plain;
    return 0;
}

static PyObject *run_constructor(Class *cls, PyObject *wrapper, Arguments arguments) {
    if (LIKELY(Py_TYPE(wrapper) == cls->python || !cls->for_subclasses)) return call_run(cls->plain, arguments, wrapper);
    if (!overrides_of(cls, Py_TYPE(wrapper))) return PyErr_Occurred() ? FAILED_EARLY : DECLINED;
    PyObject *outcome = call_run(cls->for_subclasses, arguments, wrapper);
    if (is_result(outcome) && direct(cls, (Wrapper *)wrapper) < 0) Py_CLEAR(outcome);
    return outcome;
}

static bool is_among(PyObject *name, PyObject *fields, Py_ssize_t from) {
    for (Py_ssize_t i = from; i < Py_SIZE(fields); ++i) {
        if (PyTuple_GET_ITEM(fields, i) == name) return true;
    }
    for (Py_ssize_t i = from; i < Py_SIZE(fields); ++i) {
        if (!PyUnicode_Compare(PyTuple_GET_ITEM(fields, i), name)) return true;
    }
    return false;
}

static int set_field(PyObject *wrapper, PyObject *name, PyObject *value) {
    PyObject *field = Py_TYPE(wrapper)->tp_setattro == PyObject_GenericSetAttr ? _PyType_Lookup(Py_TYPE(wrapper), name) : NULL;
    if (!field || !Py_IS_TYPE(field, &FieldType)) return PyObject_SetAttr(wrapper, name, value);
    Py_INCREF(field);
    int status = FieldType.tp_descr_set(field, wrapper, value);
    Py_DECREF(field);
    return status;
}

static PyObject *from_fields(Class *cls, PyObject *wrapper, Arguments arguments) {
    Py_ssize_t positional = arguments.positional, named = arguments.keywords ? Py_SIZE(arguments.keywords) : 0;
    bool is_array_or_cast = cls->javacpp && positional == 1 && !named;
    if (is_array_or_cast || !(positional + named) || positional > Py_SIZE(cls->fields)) return DECLINED;
    for (Py_ssize_t i = 0; i < named; ++i) {
        if (!is_among(PyTuple_GET_ITEM(arguments.keywords, i), cls->fields, positional)) return DECLINED;
    }
    PyObject *outcome = run_constructor(cls, wrapper, (Arguments){arguments.items, 0, NULL});
    for (Py_ssize_t i = 0; is_result(outcome) && i < positional + named; ++i) {
        PyObject *name = i < positional ? PyTuple_GET_ITEM(cls->fields, i) : PyTuple_GET_ITEM(arguments.keywords, i - positional);
        if (set_field(wrapper, name, arguments.items[i]) < 0) Py_CLEAR(outcome);
    }
    return outcome;
}

PyObject *class_construct(Class *cls, PyObject *wrapper, Arguments arguments) {
    if (Py_TYPE(wrapper) != cls->python && (_PyType_Lookup(Py_TYPE(wrapper), names._cxx) != cls->bound || !is_wrapper(wrapper))) {
        return DECLINED;
    }
    if (UNLIKELY(!cls->plain) && describe_constructors(cls) < 0) return FAILED_EARLY;
    PyObject *outcome = run_constructor(cls, wrapper, arguments);
    return outcome == NO_MATCH ? from_fields(cls, wrapper, arguments) : outcome;
}

// As in C++, one converting constructor does not lead to another. The elements of a container are exempt.
Rank implicit_rank(Class *cls, PyObject *value) {
    if (describe_constructors(cls) < 0) return RANK_FAILED;
    if (!cls->implicit->count) return NO_RANK;
    Thread *own = &thread;
    PyObject *outer = own->converting;
    if (outer == value) return NO_RANK;
    own->converting = value;
    Rank fit = call_rank(cls->implicit, value);
    own->converting = outer;
    return fit == RANK_FAILED && PyErr_ExceptionMatches(PyExc_TypeError) ? (PyErr_Clear(), NO_RANK) : fit;
}

PyObject *convert_implicitly(Class *cls, PyObject *value) {
    if (describe_constructors(cls) < 0) return FAILED_EARLY;
    Thread *own = &thread;
    PyObject *outer = own->converting;
    if (outer == value || !cls->implicit->count) return NO_MATCH;
    PyObject *wrapper = (PyObject *)wrapper_new(cls->python);
    if (!wrapper) return FAILED_EARLY;
    own->converting = value;
    PyObject *outcome = call_run(cls->implicit, (Arguments){&value, 1, NULL}, wrapper);
    own->converting = outer;
    Py_DECREF(wrapper);
    return outcome;
}
