// The accelerator runs a call from the description in its part's table, as the generated wrapper's body does.
// It words no error about arguments: what it cannot pass, it leaves to that body, which is the reference.
//
// Wires, overloads, calls and classes live as long as the process, since C++ may call back at any time.
#pragma once

#include "state.h"

#pragma GCC visibility push(hidden)

#define NAMES(X)                                                                                                     \
    X(__args__) X(__code__) X(__del__) X(__dlpack__) X(__init__) X(__origin__) X(_cxx) X(_cxx_assign) X(_cxx_cell)   \
    X(_cxx_memory) X(_cxx_no_number) X(_cxx_optional) X(_cxx_refused) X(_value2member_map_) X(address) X(clear)      \
    X(cpp_type) X(credit) X(detach) X(fields) X(finish) X(format) X(from_cpp) X(is_tidy) X(lift) X(lower) X(name)    \
    X(native) X(noted) X(rank) X(release) X(reply) X(running) X(size) X(to_cpp) X(update) X(value) X(words)
#define DECLARE_NAME(name) PyObject *name;
typedef struct {
    NAMES(DECLARE_NAME)
} Names;
extern Names names;

// The ints that Python shares, within reach without a call.
enum { SMALL_INTEGERS = 256 };
extern PyObject *small_integers[SMALL_INTEGERS];

// A class of a module that has been imported, or NULL. No value can have a class that was never loaded.
PyTypeObject *loaded_type(PyTypeObject **cache, const char *module, const char *name);
// Removes the mark that the error being raised has if C++ never saw the call, and returns whether it had it.
bool forget_refusal(void);
// The address of a thunk of this shim, or NULL with an error.
Thunk thunk_named(PyObject *shim, PyObject *symbol);

// A new object of one of the types that are never freed, with every field zero.
INLINE void *new_immortal(PyTypeObject *type) { return Py_XNewRef(type->tp_alloc(type, 0)); }

INLINE bool is_list(PyObject *value) { return PyList_Check(value) || PyTuple_Check(value); }

INLINE bool may_have_length(PyObject *value) {
    const PyTypeObject *type = Py_TYPE(value);
    return (type->tp_as_sequence && type->tp_as_sequence->sq_length) ||
           (type->tp_as_mapping && type->tp_as_mapping->mp_length);
}

INLINE bool is_wrapper(PyObject *value) {
    // No type that has one of these flags can also have a wrapper's layout.
    unsigned long built_in = Py_TPFLAGS_LONG_SUBCLASS | Py_TPFLAGS_LIST_SUBCLASS | Py_TPFLAGS_TUPLE_SUBCLASS |
                             Py_TPFLAGS_UNICODE_SUBCLASS | Py_TPFLAGS_DICT_SUBCLASS;
    unsigned long flags = Py_TYPE(value)->tp_flags & (built_in | Py_TPFLAGS_HEAPTYPE);
    if (flags != Py_TPFLAGS_HEAPTYPE) return false;
    PyObject *bases = Py_TYPE(value)->tp_mro;
    return ITEM(PyTypeObject, bases, Py_MAX(Py_SIZE(bases) - 2, 0)) == &WrapperType ||
           PyType_IsSubtype(Py_TYPE(value), &WrapperType);
}

// Stands for a class as it is now: Python gives it a new one whenever it changes. Zero if Python has run out.
INLINE unsigned version_of(PyTypeObject *type) {
    if (UNLIKELY(!type->tp_version_tag)) _PyType_Lookup(type, names.__init__);
    return type->tp_version_tag;
}

// Reads an int of one digit, which has 30 bits.
INLINE bool read_small_integer(PyObject *value, int64_t *number) {
#if PY_VERSION_HEX >= 0x030C0000
    if (UNLIKELY(!PyUnstable_Long_IsCompact((PyLongObject *)value))) return false;
    *number = PyUnstable_Long_CompactValue((PyLongObject *)value);
#else
    if (UNLIKELY((size_t)(Py_SIZE(value) + 1) > 2)) return false;
    *number = Py_SIZE(value) * (int64_t)((PyLongObject *)value)->ob_digit[0];
#endif
    return true;
}

INLINE PyObject *from_signed(int64_t number) {
    return (uint64_t)number < SMALL_INTEGERS ? Py_NewRef(small_integers[number]) : PyLong_FromLong(number);
}

INLINE PyObject *from_unsigned(uint64_t number) {
    return (int64_t)number >= 0 ? from_signed(number) : PyLong_FromUnsignedLong(number);
}

INLINE Slot slot_of(PyObject *integer) { return PyLong_AsUnsignedLongMask(integer); }

// ---- table.c: pointers by a key that is not zero ----

typedef struct {
    uint64_t key;
    void *value;
} Row;

typedef struct {
    Row *rows;
    size_t mask, count;
} Table;

INLINE size_t first_row(const Table *table, uint64_t key) { return (key * 0x9E3779B97F4A7C15u >> 32) & table->mask; }

INLINE void *table_get(const Table *table, uint64_t key) {
    if (!table->count) return NULL;
    for (size_t at = first_row(table, key); table->rows[at].key; at = (at + 1) & table->mask) {
        if (table->rows[at].key == key) return table->rows[at].value;
    }
    return NULL;
}

int table_set(Table *table, uint64_t key, void *value);
void table_remove(Table *table, uint64_t key);
void table_clear(Table *table);

// ---- The rest of the module ----

extern PyTypeObject EntryType, FieldType, VariableType, RaiserType, IteratorType, TicksType;
extern PyTypeObject TemplateType, BoundTemplateType;
extern PyMethodDef shim_functions[], value_functions[], director_functions[], iterator_functions[];
extern PyMethodDef bond_functions[];
int ready_bonds(void);
void lay_out_field_type(void);
PyObject *construct_as_python_does(PyObject *type, PyObject *const *items, Py_ssize_t count, PyObject *keywords);
PyObject *speed_up_class(PyObject *module, PyObject *type);

#pragma GCC visibility pop
