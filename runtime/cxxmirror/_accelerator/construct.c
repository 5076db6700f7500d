// Making an object, as in _classes/constructor.py: by a C++ constructor, or from the fields of an aggregate.
#include "call.h"

int describe_constructors(Class *cls) {
    if (LIKELY(cls->plain)) return 0;
    PyObject *described = PyObject_CallOneArg(cls->describe, cls->bound);  // never freed, as the class borrows from it
    Call *plain;
    PyObject *subclass;
    unsigned long long attach = 0, bond = 0, use_count = 0;
    int javacpp;
    if (!described ||
        !PyArg_ParseTuple(described, "O!O!O!pO", &CallType, &plain, &CallType, &cls->implicit, &PyTuple_Type,
                          &cls->fields, &javacpp, &subclass) ||
        (subclass != Py_None &&
         !PyArg_ParseTuple(subclass, "O!O!O!OKKK", &CallType, &cls->for_subclasses, &PyTuple_Type, &cls->virtuals,
                           &PyTuple_Type, &cls->sealed, &cls->destroy_subclass, &attach, &bond, &use_count))) {
        return -1;
    }
    if (!(cls->setters = PyMem_Calloc(Py_SIZE(cls->fields) + 1, sizeof(Overload *)))) return PyErr_NoMemory(), -1;
    cls->javacpp = javacpp;
    cls->attach = (Thunk)attach;
    cls->bond = (Thunk)bond;
    cls->use_count = (Thunk)use_count;
    cls->plain = plain;
    return 0;
}

static PyObject *construct_subclass(Class *cls, PyObject *wrapper, ARGUMENTS) {
    if (!overrides_of(cls, Py_TYPE(wrapper))) return PyErr_Occurred() ? FAILED_EARLY : DECLINED;
    PyObject *outcome = call_run_any(cls->for_subclasses, (Arguments){items, positional, keywords}, wrapper);
    if (is_result(outcome) && direct(cls, (Wrapper *)wrapper) < 0) Py_CLEAR(outcome);
    return outcome;
}

INLINE PyObject *run_constructor(Class *cls, PyObject *wrapper, ARGUMENTS) {
    if (UNLIKELY(Py_TYPE(wrapper) != cls->python && cls->for_subclasses))
        return construct_subclass(cls, wrapper, items, positional, keywords);
    return call_run_any(cls->plain, (Arguments){items, positional, keywords}, wrapper);
}

// ---- Aggregates ----

static Py_ssize_t field_named(PyObject *name, PyObject *fields, Py_ssize_t from) {
    for (Py_ssize_t i = from; i < Py_SIZE(fields); ++i) {
        if (PyTuple_GET_ITEM(fields, i) == name) return i;
    }
    for (Py_ssize_t i = from; i < Py_SIZE(fields); ++i) {
        if (!PyUnicode_Compare(PyTuple_GET_ITEM(fields, i), name)) return i;
    }
    return -1;
}

// Sets a field as Python does, and notes its setter if that is all that Python would run.
static int set_and_note(Class *cls, PyObject *wrapper, Py_ssize_t field, PyObject *value) {
    PyTypeObject *type = Py_TYPE(wrapper);
    PyObject *name = PyTuple_GET_ITEM(cls->fields, field);
    if (PyObject_SetAttr(wrapper, name, value) < 0) return -1;
    if (type != cls->python || type->tp_setattro != PyObject_GenericSetAttr || !version_of(type)) return 0;
    if (cls->setters_version != version_of(type)) memset(cls->setters, 0, Py_SIZE(cls->fields) * sizeof(Overload *));
    const Entry *setter = field_setter(_PyType_Lookup(type, name));
    cls->setters_version = version_of(type);
    cls->setters[field] =
        setter && setter->only && setter->only->this && setter->only->passed == 2 ? setter->only : NULL;
    return 0;
}

INLINE int set_field(Class *cls, PyObject *wrapper, Py_ssize_t field, PyObject *value) {
    Overload *setter = Py_TYPE(wrapper)->tp_version_tag == cls->setters_version ? cls->setters[field] : NULL;
    PyObject *outcome = setter ? setter->in_order(setter, (PyObject *[]){wrapper, value}, NULL) : DECLINED;
    if (LIKELY(is_result(outcome))) return Py_DECREF(outcome), 0;
    return !outcome || outcome == FAILED_EARLY ? -1 : set_and_note(cls, wrapper, field, value);
}

static PyObject *from_fields(Class *cls, PyObject *wrapper, ARGUMENTS) {
    Py_ssize_t count = positional + (keywords ? Py_SIZE(keywords) : 0);
    bool is_array_or_cast = cls->javacpp && positional == 1 && !keywords;
    if (is_array_or_cast || !count || count > Py_SIZE(cls->fields)) return DECLINED;
    Py_ssize_t fields[count];
    for (Py_ssize_t i = 0; i < count; ++i) {
        fields[i] =
            i < positional ? i : field_named(PyTuple_GET_ITEM(keywords, i - positional), cls->fields, positional);
        if (fields[i] < 0) return DECLINED;
    }
    PyObject *outcome = run_constructor(cls, wrapper, items, 0, NULL);
    for (Py_ssize_t i = 0; is_result(outcome) && i < count; ++i) {
        if (set_field(cls, wrapper, fields[i], items[i]) < 0) Py_CLEAR(outcome);
    }
    return outcome;
}

PyObject *class_construct(Class *cls, PyObject *wrapper, ARGUMENTS) {
    if (Py_TYPE(wrapper) != cls->python &&
        (_PyType_Lookup(Py_TYPE(wrapper), names._cxx) != cls->bound || !is_wrapper(wrapper))) {
        return DECLINED;
    }
    if (UNLIKELY(!cls->plain) && describe_constructors(cls) < 0) return FAILED_EARLY;
    PyObject *outcome = run_constructor(cls, wrapper, items, positional, keywords);
    return outcome == NO_MATCH ? from_fields(cls, wrapper, items, positional, keywords) : outcome;
}

// ---- Converting constructors ----

// A list may be nested to any depth, or contain itself. Python's own check allows more than the stack has room for.
enum { MOST_CONVERSIONS = 500 };

static bool begin_conversion(Thread *own, PyObject *value) {
    if (UNLIKELY(own->conversions == MOST_CONVERSIONS)) {
        PyErr_SetString(PyExc_RecursionError, "maximum recursion depth exceeded while converting an argument");
        return false;
    }
    own->conversions += 1;
    own->converting = value;
    return true;
}

static void end_conversion(Thread *own, PyObject *outer) {
    own->conversions -= 1;
    own->converting = outer;
}

// As in C++, one converting constructor does not lead to another. The elements of a container are exempt.
Rank implicit_rank(Class *cls, PyObject *value) {
    if (describe_constructors(cls) < 0) return RANK_FAILED;
    if (!cls->implicit->count && !cls->implicit->targets.count) return NO_RANK;
    Thread *own = &thread;
    PyObject *outer = own->converting;
    if (outer == value) return NO_RANK;
    if (!begin_conversion(own, value)) return RANK_FAILED;
    Rank fit = call_rank(cls->implicit, value);
    Call *learned = fit == NO_RANK || fit >= BY_TEMPLATE ? learned_conversion(cls->implicit, value) : NULL;
    if (learned && (fit = call_rank(learned, value)) >= 0 && fit < OUT_OF_RANGE) fit = BY_TEMPLATE;
    end_conversion(own, outer);
    return fit == RANK_FAILED && PyErr_ExceptionMatches(PyExc_TypeError) ? (PyErr_Clear(), NO_RANK) : fit;
}

PyObject *convert_implicitly(Class *cls, PyObject *value) {
    if (describe_constructors(cls) < 0) return FAILED_EARLY;
    Thread *own = &thread;
    PyObject *outer = own->converting;
    if (outer == value || !(cls->implicit->count || cls->implicit->targets.count)) return NO_MATCH;
    if (!begin_conversion(own, value)) return FAILED_EARLY;
    Call *learned = learned_conversion(cls->implicit, value);
    Rank fit = learned ? call_rank(cls->implicit, value) : EXACT;
    Call *call = fit == NO_RANK || fit >= BY_TEMPLATE ? learned : cls->implicit;
    PyObject *wrapper = fit == RANK_FAILED ? NULL : (PyObject *)wrapper_new(cls->python);
    PyObject *outcome = wrapper ? call_run(call, (Arguments){&value, 1, NULL}, wrapper) : FAILED_EARLY;
    end_conversion(own, outer);
    Py_XDECREF(wrapper);
    return outcome;
}
