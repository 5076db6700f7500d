// Guards. All the values that pass one have the same rank with every parameter of the function.
#include "accelerator.h"

static const char *const kinds[] = {
    "type",  "integer", "object",  "huge",  "character", "string", "function",
    "items", "members", "entries", "index", "buffer",    "out",    NULL,
};

// Mirrors `kept_by`: a mere group of owners keeps what its members keep.
static bool has_kept(const Owner *owner) {
    if (owner->address || !root_count(owner)) return owner != runtime.unowned && keeps_something(owner);
    for (Py_ssize_t i = 0; i < root_count(owner); ++i) {
        if (keeps_something(ITEM(Owner, owner->roots, i))) return true;
    }
    return false;
}

static Verdict check_bare(const Guard *guard, const Owner *owner) {
    return !owner || has_kept(owner) || (guard->bare & NO_ROOTS && root_count(owner)) ? DECLINED : MATCHED;
}

// `low` and `high` are the least and the most arguments that it takes, and `flags` says whether it takes any more.
static Verdict check_function(const Guard *guard, PyObject *value) {
    bool is_bound = PyMethod_Check(value);
    PyObject *function = is_bound ? PyMethod_GET_FUNCTION(value) : value;
    if (!PyFunction_Check(function)) return DECLINED;
    PyCodeObject *code = (PyCodeObject *)PyFunction_GET_CODE(function);
    PyObject *defaults = PyFunction_GET_DEFAULTS(function);
    int64_t most = code->co_argcount - is_bound, least = most - (defaults ? PyTuple_GET_SIZE(defaults) : 0);
    return least == guard->low && most == guard->high && !!(code->co_flags & CO_VARARGS) == guard->flags;
}

static Verdict check_alike(const Guard *guard, PyObject *const *items, Py_ssize_t count) {
    if (guard->kind == IS_TYPE) {
        PyTypeObject *type = (PyTypeObject *)guard->type->wr_object;
        for (Py_ssize_t i = 0; i < count; ++i) {
            if (!Py_IS_TYPE(items[i], type)) return MISMATCHED;
        }
    } else {
        for (Py_ssize_t i = 0; i < count; ++i) {
            Verdict verdict = check(guard, items[i]);
            if (verdict != MATCHED) return verdict;
        }
    }
    return count > 0;
}

// Each item passes one of the guards, and each guard is passed by some item.
static Verdict check_items(const Guard *guard, PyObject *value) {
    Py_ssize_t count = Py_SIZE(value), choices = Py_SIZE(guard->items);
    if (count < guard->low || count > guard->high) return MISMATCHED;
    PyObject *const *items = PySequence_Fast_ITEMS(value);
    if (choices == 1) return check_alike(ITEM(Guard, guard->items, 0), items, count);
    uint32_t seen = 0;
    for (Py_ssize_t i = 0; i < count; ++i) {
        Verdict verdict = MISMATCHED;
        Py_ssize_t choice = 0;
        while (choice < choices && !(verdict = check(ITEM(Guard, guard->items, choice), items[i]))) ++choice;
        if (verdict != MATCHED) return verdict;
        seen |= 1u << choice;
    }
    return seen == (1u << choices) - 1;
}

static Verdict check_members(const Guard *guard, PyObject *tuple) {
    Verdict verdict = Py_SIZE(tuple) == Py_SIZE(guard->items);
    for (Py_ssize_t i = 0; verdict == MATCHED && i < Py_SIZE(tuple); ++i) {
        verdict = check(ITEM(Guard, guard->items, i), PyTuple_GET_ITEM(tuple, i));
    }
    return verdict;
}

// Takes a new reference to one part of a value. If there is none, the reference path gets to say why.
static Verdict check_part(const Guard *guard, Py_ssize_t index, PyObject *part) {
    if (!part) return PyErr_Clear(), DECLINED;
    Verdict verdict = check(ITEM(Guard, guard->items, index), part);
    Py_DECREF(part);
    return verdict;
}

static Verdict check_entries(const Guard *guard, PyObject *dict) {
    Verdict verdict = check_part(guard, 0, PyDict_Keys(dict));
    return verdict == MATCHED ? check_part(guard, 1, PyDict_Values(dict)) : verdict;
}

// `flags` says whether it still fits in 64 bits with no sign.
static Verdict check_huge(const Guard *guard, PyObject *value) {
    int64_t number;
    if (read_integer(value, &number)) return MISMATCHED;
    bool fits = PyLong_AsUnsignedLongLong(value) != UINT64_MAX || !PyErr_Occurred();
    PyErr_Clear();
    return fits == guard->flags;
}

static Verdict check_index(const Guard *guard, PyObject *value) {
    int overflow;
    int64_t number = PyLong_AsLongLongAndOverflow(value, &overflow);
    return !overflow && guard->low <= number && number <= guard->high;
}

// `low` and `high` bound its bytes. `flags` is as `_buffer_flags` packs it.
static Verdict check_buffer(const Guard *guard, PyObject *value) {
    Py_buffer view;
    if (PyObject_GetBuffer(value, &view, PyBUF_FULL_RO) < 0) return PyErr_Clear(), DECLINED;
    const unsigned char *format = (const unsigned char *)(view.format ? view.format : "B");
    Verdict verdict = DECLINED;
    if (view.ndim && format[0] && (!format[1] || !format[2]) && PyBuffer_IsContiguous(&view, 'C')) {
        int flags = (view.readonly != 0) | (view.ndim > 1) << 1 | format[0] << 8 | format[1] << 16;
        verdict = flags == guard->flags && guard->low <= view.len && view.len <= guard->high;
    }
    PyBuffer_Release(&view);
    return verdict;
}

Verdict check_further(const Guard *guard, PyObject *value) {
    switch (guard->kind) {
    case IS_OBJECT: return check_bare(guard, ((Wrapper *)value)->owner);
    case IS_HUGE: return check_huge(guard, value);
    case IS_STRING: return PyUnicode_GET_LENGTH(value) != 1;
    case IS_CHARACTER:
        return PyUnicode_GET_LENGTH(value) != 1 ? MISMATCHED : PyUnicode_IS_ASCII(value) ? MATCHED : DECLINED;
    case IS_FUNCTION: return check_function(guard, value);
    case IS_ITEMS: return check_items(guard, value);
    case IS_MEMBERS: return check_members(guard, value);
    case IS_ENTRIES: return check_entries(guard, value);
    case IS_INDEX: return check_index(guard, value);
    case IS_BUFFER: return check_buffer(guard, value);
    case IS_OUT: return check_part(guard, 0, PyObject_GetAttr(value, names.value));
    default: return MISMATCHED;
    }
}

static PyObject *guard_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    static char *parameters[] = {"kind", "type", "low", "high", "flags", "bare", "items", NULL};
    const char *name;
    PyObject *guarded, *items = NULL;
    long long low = 0, high = INT64_MAX;
    int flags = 0, bare = 0, kind;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "sO!|LLiiO", parameters, &name, &PyType_Type, &guarded, &low,
                                     &high, &flags, &bare, &items) ||
        (kind = kind_named(name, kinds)) < 0 || (items && !is_tuple_of(items, &GuardType))) {
        return NULL;
    }
    Guard *self = (Guard *)type->tp_alloc(type, 0);
    if (!self) return NULL;
    self->kind = kind;
    self->low = low;
    self->high = high;
    self->flags = flags;
    self->bare = bare;
    self->items = items ? Py_NewRef(items) : PyTuple_New(0);
    self->type = (PyWeakReference *)PyWeakref_NewRef(guarded, NULL);
    if (!self->items || !self->type) Py_CLEAR(self);
    return (PyObject *)self;
}

static void guard_dealloc(Guard *self) {
    Py_XDECREF(self->type);
    Py_XDECREF(self->items);
    PyObject_Free(self);
}

PyTypeObject GuardType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Guard",
    .tp_doc = "A test of one argument's shape.",
    .tp_basicsize = sizeof(Guard),
    .tp_new = guard_new,
    .tp_dealloc = (destructor)guard_dealloc,
};
