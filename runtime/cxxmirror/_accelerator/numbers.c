// Integers, floats, booleans, characters and enums.
#include "wire.h"

int size_of_code(char code) {
    return strchr("bB?", code) ? 1 : strchr("hH", code) ? 2 : strchr("iIf", code) ? 4 : code == 'g' ? 16 : 8;
}

static int position_in(const char *codes, int code) { return strchr(codes, code) - codes; }

static bool is_instance(PyObject *value, PyTypeObject *type) { return type && PyObject_TypeCheck(value, type); }

static PyTypeObject *scoped_enum(void) {
    static PyTypeObject *cache;
    return loaded_type(&cache, "cxxmirror._call.enums", "ScopedEnum");
}

// C++ never takes an `enum class` for a number, so even a converting constructor comes first.
static int penalty_for_scope(PyObject *value) {
    return !PyLong_CheckExact(value) && !PyBool_Check(value) && is_instance(value, scoped_enum()) ? IMPLICIT + DUCK : 0;
}

// ---- Integers ----

static void set_range(Wire *wire, bool is_signed, int bits) {
    wire->low = is_signed ? (int64_t)(UINT64_MAX << (bits - 1)) : 0;
    wire->high = UINT64_MAX >> (64 - bits) >> is_signed;
}

static int read_integer(Wire *wire, PyObject *arguments) {
    int code;
    PyObject *bits = Py_None;
    if (!PyArg_ParseTuple(arguments, "C|O", &code, &bits)) return -1;
    wire->code = code;
    wire->order = position_in("iqIQhHbB", code);
    wire->quick = QUICK_INTEGER;
    wire->direct = wire->hashable = true;
    set_range(wire, Py_ISLOWER(code), bits == Py_None ? 8 * size_of_code(code) : PyLong_AsLong(bits));
    return 0;
}

static bool in_range(const Wire *wire, PyObject *integer, Slot *slot) {
    int overflow;
    int64_t number = PyLong_AsLongLongAndOverflow(integer, &overflow);
    *slot = number;
    if (!overflow) return number >= wire->low && (number < 0 || (uint64_t)number <= wire->high);
    if (overflow < 0 || wire->high != UINT64_MAX || _PyLong_NumBits(integer) > 64) return false;
    return *slot = slot_of(integer), true;
}

static Rank rank_and_read(Wire *wire, PyObject *value, Slot *slot) {
    static PyTypeObject *int_enum;
    Rank base = EXACT;
    if (PyLong_Check(value)) {
        if (!in_range(wire, value, slot)) return OUT_OF_RANGE;
        if (PyLong_CheckExact(value)) return wire->order;
        if (PyBool_Check(value) || is_instance(value, loaded_type(&int_enum, "enum", "IntEnum"))) base = PROMOTED;
        return base + penalty_for_scope(value) + wire->order;
    }
    if (!PyIndex_Check(value)) return NO_RANK;
    closer_looks += 1;
    PyObject *index = PyNumber_Index(value);
    if (!index) {
        bool refuses = PyErr_ExceptionMatches(PyExc_TypeError) || PyErr_ExceptionMatches(PyExc_ValueError) ||
                       PyErr_ExceptionMatches(PyExc_RuntimeError);
        return refuses ? (PyErr_Clear(), NO_RANK) : RANK_FAILED;
    }
    base = in_range(wire, index, slot) ? DUCK + wire->order : OUT_OF_RANGE;
    Py_DECREF(index);
    return base;
}

// An array has the number protocols too. The twin finds out whether it has dimensions.
static bool is_array_of_integers(PyObject *value) {
    return !PyLong_Check(value) && PyIndex_Check(value) && may_have_length(value);
}

static Rank rank_integer(Wire *wire, PyObject *value) {
    Slot unused;
    return is_array_of_integers(value) ? twin_rank(wire, value) : rank_and_read(wire, value, &unused);
}

static Rank estimate_integer(Wire *wire, PyObject *value) {
    return !PyLong_Check(value) && PyIndex_Check(value) ? DUCK + wire->order : EXACT;
}

static int status_of(Rank rank) {
    return rank == RANK_FAILED ? -1 : rank < 0 || rank == OUT_OF_RANGE ? MISFITS : LOWERED;
}

static int lower_integer(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    if (PyLong_Check(value)) return in_range(wire, value, slot) ? LOWERED : MISFITS;
    if (is_array_of_integers(value)) return twin_lower(wire, value, frame, slot);
    return status_of(rank_and_read(wire, value, slot));
}

// ---- Floats ----

static int read_floating(Wire *wire, PyObject *arguments) {
    int code;
    if (!PyArg_ParseTuple(arguments, "C", &code)) return -1;
    wire->code = code;
    wire->order = position_in("dgf", code);
    wire->quick = code == 'f' ? QUICK_FLOAT : QUICK_DOUBLE;
    wire->direct = wire->hashable = true;
    return 0;
}

static bool has_float(PyObject *value) {
    if (!Py_TYPE(value)->tp_as_number || !Py_TYPE(value)->tp_as_number->nb_float) return false;
    return !is_wrapper(value) || _PyType_Lookup(Py_TYPE(value), names._cxx_no_number) != Py_True;
}

// The rank of a value that is neither an int nor a float, but has `__float__`.
static Rank float_like_rank(const Wire *wire) { return DUCK + 20 + wire->order; }

static Rank rank_floating(Wire *wire, PyObject *value) {
    if (PyLong_Check(value)) return PROMOTED + 20 + wire->order + penalty_for_scope(value);
    if (PyFloat_Check(value)) return EXACT + wire->order;
    if (!has_float(value)) return NO_RANK;
    return may_have_length(value) ? twin_rank(wire, value) : float_like_rank(wire);
}

static Rank estimate_floating(Wire *wire, PyObject *value) {
    bool is_array = has_float(value) && may_have_length(value) && !PyLong_Check(value) && !PyFloat_Check(value);
    return is_array ? float_like_rank(wire) : EXACT;
}

static int lower_floating(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    if (!has_float(value)) return MISFITS;
    if (may_have_length(value) && !PyFloat_Check(value)) return twin_lower(wire, value, frame, slot);
    double number = PyFloat_AsDouble(value);
    if (number == -1 && PyErr_Occurred()) return -1;
    if (wire->quick == QUICK_DOUBLE) return memcpy(slot, &number, sizeof number), LOWERED;
    float narrow = number;
    *slot = 0;
    memcpy(slot, &narrow, sizeof narrow);
    return isinf(narrow) && !isinf(number) ? MISFITS : LOWERED;
}

// ---- Booleans ----

static int read_boolean(Wire *wire, PyObject *arguments) {
    wire->code = '?';
    wire->high = 1;
    wire->quick = QUICK_BOOL;
    wire->direct = wire->hashable = true;
    return 0;
}

static Rank rank_boolean(Wire *wire, PyObject *value) {
    static PyTypeObject *numpy_bool;
    Slot unused;
    if (PyBool_Check(value)) return EXACT;
    if (PyLong_Check(value)) return in_range(wire, value, &unused) ? DUCK + 50 : OUT_OF_RANGE;
    return has_float(value) && Py_TYPE(value) == loaded_type(&numpy_bool, "numpy", "bool_") ? EXACT : NO_RANK;
}

static int lower_boolean(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    if (status_of(rank_boolean(wire, value))) return MISFITS;
    int truth = PyObject_IsTrue(value);
    return *slot = truth, truth < 0 ? -1 : LOWERED;
}

// ---- Characters ----

static int read_character(Wire *wire, PyObject *arguments) {
    if (!PyArg_ParseTuple(arguments, "i", &wire->size)) return -1;
    set_range(wire, true, 8 * wire->size);
    wire->high = 2 * wire->high + 1;
    wire->hashable = true;
    return 0;
}

// Bytes past ASCII follow `surrogateescape`, as in longer text.
static Rank rank_and_read_character(Wire *wire, PyObject *value, Slot *slot) {
    if (PyLong_Check(value)) return in_range(wire, value, slot) ? PROMOTED + 10 + wire->size : OUT_OF_RANGE;
    if (PyBytes_Check(value) && PyBytes_GET_SIZE(value) == 1) {
        *slot = (unsigned char)PyBytes_AS_STRING(value)[0];
    } else if (PyUnicode_Check(value) && PyUnicode_GET_LENGTH(value) == 1) {
        *slot = PyUnicode_READ_CHAR(value, 0);
        if (*slot >= 0x80) closer_looks += 1;
        if (wire->size == 1 && *slot >= 0x80) *slot = 0xDC80 <= *slot && *slot <= 0xDCFF ? *slot - 0xDC00 : 0x100;
    } else {
        return NO_RANK;
    }
    return *slot <= wire->high ? PROMOTED + wire->size : OUT_OF_RANGE;
}

static Rank rank_character(Wire *wire, PyObject *value) {
    Slot unused;
    return rank_and_read_character(wire, value, &unused);
}

static int lower_character(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    return status_of(rank_and_read_character(wire, value, slot));
}

static PyObject *lift_character(Wire *wire, PyObject *raw, Frame *frame) {
    Slot number = slot_of(raw) & wire->high;
    return PyUnicode_FromOrdinal(wire->size == 1 && number >= 0x80 ? number + 0xDC00 : number);
}

// ---- Enums ----

enum { SCOPED = 1, MOST_UNLISTED = 1024 };

static int read_enum(Wire *wire, PyObject *arguments) {
    int code;
    PyObject *key, *bits = Py_None;
    if (!PyArg_ParseTuple(arguments, "OC|O", &key, &code, &bits)) return -1;
    wire->code = code;
    wire->hashable = true;
    // An enum's bit-field holds its enumerators, whatever the sign of the underlying type.
    if (bits == Py_None) set_range(wire, Py_ISLOWER(code), 8 * size_of_code(code));
    else set_range(wire, false, PyLong_AsLong(bits));
    return 0;
}

// `helper` has its values by number: the enumerators, and combinations of flags that have been met.
static int load_enum(Wire *wire) {
    if (LIKELY(wire->python)) return 0;
    PyObject *type = wire_resolve(wire, "python_class");
    PyObject *listed = type ? PyObject_GetAttr(type, names._value2member_map_) : NULL;
    if (listed) Py_SETREF(listed, PyDict_Copy(listed));
    if (!listed) return Py_XDECREF(type), -1;
    wire->helper = listed;
    wire->length = PyDict_GET_SIZE(listed) + MOST_UNLISTED;
    wire->options = scoped_enum() && PyType_IsSubtype((PyTypeObject *)type, scoped_enum()) ? SCOPED : 0;
    wire->python = (PyTypeObject *)type;
    return 0;
}

static Rank rank_enum(Wire *wire, PyObject *value) {
    if (!PyLong_Check(value)) return NO_RANK;
    if (load_enum(wire) < 0) return RANK_FAILED;
    if (PyLong_CheckExact(value)) return wire->options & SCOPED ? NO_RANK : DUCK + 40;
    return PyObject_TypeCheck(value, wire->python) ? EXACT : NO_RANK;
}

static int lower_enum(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    int status = Py_TYPE(value) == wire->python ? LOWERED : status_of(rank_enum(wire, value));
    return status || in_range(wire, value, slot) ? status : MISFITS;
}

static PyObject *lift_enum(Wire *wire, PyObject *raw, Frame *frame) {
    if (load_enum(wire) < 0) return NULL;
    PyObject *member = PyDict_GetItemWithError(wire->helper, raw);
    if (LIKELY(member)) return Py_NewRef(member);
    PyObject *number = PyErr_Occurred() ? NULL : PyNumber_Long(raw);
    member = number ? PyObject_CallOneArg((PyObject *)wire->python, number) : NULL;
    if (member && PyDict_GET_SIZE(wire->helper) < wire->length && PyDict_SetItem(wire->helper, number, member) < 0) {
        Py_CLEAR(member);
    }
    Py_XDECREF(number);
    return member;
}

const Kind number_kinds[] = {
    {"int", read_integer, rank_integer, lower_integer, .estimate = estimate_integer},
    {"float", read_floating, rank_floating, lower_floating, .estimate = estimate_floating},
    {"bool", read_boolean, rank_boolean, lower_boolean},
    {"char", read_character, rank_character, lower_character, lift_character},
    {"enum", read_enum, rank_enum, lower_enum, lift_enum},
    {NULL},
};
