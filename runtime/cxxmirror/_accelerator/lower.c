// Steps, which turn arguments into slots as the converters' `lower` does. Guards have already checked types and ranges.
#include <math.h>

#include "accelerator.h"

static const char *const kinds[] = {
    "object", "integer", "double", "float", "zero", "character", "text", "cstring", "shared", "optional", "variant",
    "packed", "sequence", "lone", "converted", "default", "callback", "index", "buffer", "out", "members", "map",
    "foreign", NULL,
};

// ---- The frame's storage ----

int frame_grow(Frame *frame) {
    Hold *holds = PyMem_New(Hold, 4 * frame->room);
    if (!holds) return PyErr_NoMemory(), -1;
    memcpy(holds, frame->holds, frame->count * sizeof(Hold));
    if (frame->holds != frame->first_holds) PyMem_Free(frame->holds);
    frame->holds = holds;
    frame->room *= 4;
    return 0;
}

// Holds a new reference, which may be NULL, and returns it as a borrowed one.
static PyObject *adopt(Frame *frame, PyObject *object, Role role) {
    if (!object) return NULL;
    int status = frame_hold(frame, object, role);
    Py_DECREF(object);
    return status < 0 ? NULL : object;
}

// Memory for the length of the call, or in an object that a result can hold on to.
static void *reserve(Frame *frame, Py_ssize_t bytes, Role role) {
    Py_ssize_t cells = (bytes + sizeof(Slot) - 1) / sizeof(Slot);
    if (role == PLAIN && cells <= FRAME_CELLS - frame->cells_used) {
        frame->cells_used += cells;
        return frame->cells + frame->cells_used - cells;
    }
    PyObject *memory = adopt(frame, PyBytes_FromStringAndSize(NULL, bytes), role);
    return memory ? PyBytes_AS_STRING(memory) : NULL;
}

static int record(Frame *frame, Slot *slot, Py_ssize_t count, const Slot *fields) {
    Slot *cells = reserve(frame, count * sizeof(Slot), PLAIN);
    if (!cells) return -1;
    for (Py_ssize_t i = 0; i < count; ++i) cells[i] = fields[i];
    *slot = (Slot)cells;
    return 0;
}

// ---- Single values ----

static int lower_object(const Step *step, Wrapper *wrapper, Frame *frame, Slot *slot) {
    Owner *owner = wrapper->owner;
    if (owner == runtime.null && step->nullable) return *slot = 0, 0;
    if (!owner || !is_alive(owner)) {
        Py_XDECREF(PyObject_CallOneArg(runtime.checked_owner, (PyObject *)wrapper));
        if (!PyErr_Occurred()) PyErr_SetString(PyExc_ValueError, "an argument changed during the call");
        return -1;
    }
    *slot = wrapper->address ? wrapper->address + step->number : 0;
    if (frame_hold(frame, owner, step->role) < 0) return -1;
    return wrapper->flags & SUBCLASSED ? frame_hold(frame, wrapper, step->role & TIED) : 0;
}

static int lower_shared(const Step *step, Wrapper *wrapper, Frame *frame, Slot *slot) {
    Slot address;
    if (lower_object(step, wrapper, frame, &address) < 0) return -1;
    if (!address) return *slot = 0, 0;
    Owner *owner = wrapper->owner;
    if (wrapper->flags & SUBCLASSED) {
        PyObject *halves = adopt(frame, PyTuple_Pack(2, wrapper, owner), PLAIN);
        return halves ? record(frame, slot, 3, (Slot[]){address, 0, (Slot)halves}) : -1;
    }
    if (owner->kind != SHARED && !adopt(frame, PyObject_CallOneArg(step->helper, (PyObject *)wrapper), PLAIN)) return -1;
    return record(frame, slot, 3, (Slot[]){address, owner->kind == SHARED ? owner->address : 0, (Slot)owner});
}

INLINE int read_double(PyObject *value, double *number) {
    if (LIKELY(PyFloat_CheckExact(value))) return *number = PyFloat_AS_DOUBLE(value), 0;
    *number = PyLong_Check(value) ? PyLong_AsDouble(value) : PyFloat_AsDouble(value);
    return *number == -1 && PyErr_Occurred() ? -1 : 0;
}

INLINE int read_float(PyObject *value, float *number) {
    double wide;
    if (read_double(value, &wide) < 0) return -1;
    *number = (float)wide;
    // Packing tells an overflow from an infinity, and words the error as `struct` does.
    return UNLIKELY(isinf(*number)) ? PyFloat_Pack4(wide, (char *)number, PY_LITTLE_ENDIAN) : 0;
}

static int lower_text(const Step *step, PyObject *value, Frame *frame, Slot *slot) {
    const char *data;
    Py_ssize_t size;
    if (PyUnicode_Check(value) && PyUnicode_IS_COMPACT_ASCII(value)) {
        data = PyUnicode_DATA(value);
        size = PyUnicode_GET_LENGTH(value);
        if (frame_hold(frame, value, step->role) < 0) return -1;
    } else {
        value = PyBytes_Check(value) ? Py_NewRef(value) : PyUnicode_AsEncodedString(value, "utf-8", "surrogateescape");
        if (!adopt(frame, value, step->role)) return -1;
        data = PyBytes_AS_STRING(value);
        size = PyBytes_GET_SIZE(value);
    }
    if (step->kind == TO_TEXT) return record(frame, slot, 2, (Slot[]){(Slot)data, size});
    if (!step->number && memchr(data, 0, size))
        return PyErr_SetString(PyExc_ValueError, "a C string cannot hold a NUL"), -1;
    return *slot = (Slot)data, 0;
}

static int lower_buffer(const Step *step, PyObject *value, Frame *frame, Slot *slot) {
    PyObject *memory = adopt(frame, PyMemoryView_FromObject(value), step->role);
    if (!memory) return -1;
    const Py_buffer *view = PyMemoryView_GET_BUFFER(memory);
    if (step->number) return record(frame, slot, 2, (Slot[]){view->len / step->number, (Slot)view->buf});
    return *slot = (Slot)view->buf, 0;
}

// ---- Values with parts ----

// Converting an earlier argument can run other threads, after the guards have passed.
static int changed(void) {
    PyErr_SetString(PyExc_RuntimeError, "an argument changed while it was being passed to C++");
    return -1;
}

#define PACK_INTEGERS(Type, fits)                                                              \
    {                                                                                          \
        Type *packed = *data = reserve(frame, count * sizeof(Type), role);                     \
        if (!packed) return -1;                                                                \
        for (Py_ssize_t i = 0; i < count; ++i) {                                               \
            int64_t number;                                                                    \
            if (!PyLong_Check(items[i]) || !read_integer(items[i], &number)) return changed(); \
            packed[i] = (Type)number;                                                          \
            if (!(fits)) return changed();                                                     \
        }                                                                                      \
        return 0;                                                                              \
    }

// A class written in Python could change the list as it converts.
INLINE bool is_real(PyObject *item) {
    return PyFloat_CheckExact(item) || PyLong_Check(item) || !(Py_TYPE(item)->tp_flags & Py_TPFLAGS_HEAPTYPE);
}

#define PACK_REALS(Type, read)                                             \
    {                                                                      \
        Type *packed = *data = reserve(frame, count * sizeof(Type), role); \
        if (!packed) return -1;                                            \
        for (Py_ssize_t i = 0; i < count; ++i) {                           \
            if (!is_real(items[i])) return changed();                      \
            if (read(items[i], &packed[i]) < 0) return -1;                 \
        }                                                                  \
        return 0;                                                          \
    }

// Nothing here runs Python code, so the items stay where they are.
static int pack(char code, PyObject *const *items, Py_ssize_t count, Frame *frame, Role role, void **data) {
    switch (code) {
    case 'b': PACK_INTEGERS(int8_t, packed[i] == number)
    case 'B': PACK_INTEGERS(uint8_t, packed[i] == number)
    case 'h': PACK_INTEGERS(int16_t, packed[i] == number)
    case 'H': PACK_INTEGERS(uint16_t, packed[i] == number)
    case 'i': PACK_INTEGERS(int32_t, packed[i] == number)
    case 'I': PACK_INTEGERS(uint32_t, packed[i] == number)
    case 'q': PACK_INTEGERS(int64_t, true)
    case 'Q': PACK_INTEGERS(uint64_t, number >= 0)
    case 'f': PACK_REALS(float, read_float)
    default: PACK_REALS(double, read_double)
    }
}

static int lower_packed(const Step *step, PyObject *const *items, Py_ssize_t count, Frame *frame, Slot *slot) {
    void *data;
    if (pack(step->number, items, count, frame, step->role, &data) < 0) return -1;
    return record(frame, slot, 2, (Slot[]){count, (Slot)data});
}

static int lower_sequence(const Step *step, PyObject *const *items, Py_ssize_t count, Frame *frame, Slot *slot) {
    Slot *slots = reserve(frame, count * sizeof(Slot), PLAIN);
    if (!slots) return -1;
    for (Py_ssize_t i = 0; i < count; ++i) {
        Py_ssize_t choice = 0, choices = Py_SIZE(step->guards);
        while (choice < choices && check(ITEM(Guard, step->guards, choice), items[i]) != MATCHED) ++choice;
        if (choice == choices) return changed();
        if (lower(ITEM(Step, step->inner, choice), items[i], frame, &slots[i]) < 0) return -1;
    }
    return record(frame, slot, 2, (Slot[]){count, (Slot)slots});
}

static int lower_members(const Step *step, PyObject *tuple, Frame *frame, Slot *slot) {
    Slot *slots = reserve(frame, Py_SIZE(tuple) * sizeof(Slot), PLAIN);
    if (!slots) return -1;
    for (Py_ssize_t i = 0; i < Py_SIZE(tuple); ++i) {
        if (lower(ITEM(Step, step->inner, i), PyTuple_GET_ITEM(tuple, i), frame, &slots[i]) < 0) return -1;
    }
    return *slot = (Slot)slots, 0;
}

// The keys and the values are each lowered as a sequence, and then take turns.
static int lower_map(const Step *step, PyObject *dict, Frame *frame, Slot *slot) {
    PyObject *keys = adopt(frame, PyDict_Keys(dict), PLAIN);
    PyObject *values = keys ? adopt(frame, PyDict_Values(dict), PLAIN) : NULL;
    if (!values) return -1;
    Py_ssize_t count = Py_SIZE(keys);
    if (count != Py_SIZE(values)) return changed();
    Slot *slots = reserve(frame, 2 * count * sizeof(Slot), PLAIN), half;
    if (!slots) return -1;
    for (int side = 0; side < 2; ++side) {
        PyObject **items = PySequence_Fast_ITEMS(side ? values : keys);
        if (lower_sequence(ITEM(Step, step->inner, side), items, count, frame, &half) < 0) return -1;
        for (Py_ssize_t i = 0; i < count; ++i) slots[2 * i + side] = ((Slot *)((Slot *)half)[1])[i];
    }
    return record(frame, slot, 2, (Slot[]){count, (Slot)slots});
}

// Takes a new reference to a value that the route's own guards cannot vouch for.
static int lower_checked(const Step *step, PyObject *value, Frame *frame, Slot *slot) {
    if (!adopt(frame, value, PLAIN)) return -1;
    if (check(ITEM(Guard, step->guards, 0), value) != MATCHED) return changed();
    return lower(ITEM(Step, step->inner, 0), value, frame, slot);
}

// ---- All of them ----

int lower_further(const Step *step, PyObject *value, Frame *frame, Slot *slot) {
    const Step *inner = Py_SIZE(step->inner) ? ITEM(Step, step->inner, 0) : NULL;
    Slot item;
    switch (step->kind) {
    case TO_OBJECT: return lower_object(step, (Wrapper *)value, frame, slot);
    case TO_SHARED: return lower_shared(step, (Wrapper *)value, frame, slot);
    case TO_INDEX:
    case TO_INTEGER: return *slot = PyLong_AsUnsignedLongLongMask(value), 0;
    case TO_ZERO: return *slot = 0, 0;
    case TO_CHARACTER: return *slot = PyUnicode_READ_CHAR(value, 0), 0;
    case TO_TEXT:
    case TO_CSTRING: return lower_text(step, value, frame, slot);
    case TO_DOUBLE: {
        double number;
        if (read_double(value, &number) < 0) return -1;
        return memcpy(slot, &number, sizeof number), 0;
    }
    case TO_FLOAT: {
        float number;
        if (read_float(value, &number) < 0) return -1;
        return *slot = 0, memcpy(slot, &number, sizeof number), 0;
    }
    case TO_OPTIONAL: return lower(inner, value, frame, &item) < 0 ? -1 : record(frame, slot, 1, &item);
    case TO_VARIANT:
        return lower(inner, value, frame, &item) < 0 ? -1 : record(frame, slot, 2, (Slot[]){step->number, item});
    case TO_PACKED: return lower_packed(step, PySequence_Fast_ITEMS(value), Py_SIZE(value), frame, slot);
    case TO_SEQUENCE:
        if (!(value = adopt(frame, PySequence_Tuple(value), PLAIN))) return -1;
        return lower_sequence(step, PySequence_Fast_ITEMS(value), Py_SIZE(value), frame, slot);
    case TO_LONE: return (inner->kind == TO_PACKED ? lower_packed : lower_sequence)(inner, &value, 1, frame, slot);
    case TO_CONVERTED:
    case TO_DEFAULT:
        value = adopt(frame, route_run((Route *)step->helper, &value, step->kind == TO_CONVERTED), PLAIN);
        return value ? lower(inner, value, frame, slot) : -1;
    case TO_BUFFER: return lower_buffer(step, value, frame, slot);
    case TO_MEMBERS: return lower_members(step, value, frame, slot);
    case TO_MAP: return lower_map(step, value, frame, slot);
    case TO_FOREIGN: return lower_checked(step, PyObject_CallOneArg(step->helper, value), frame, slot);
    case TO_OUT:
        if (lower_checked(step, PyObject_GetAttr(value, names.value), frame, &item) < 0) return -1;
        return record(frame, slot, 1, &item);
    case TO_CALLBACK:
        if (!(value = adopt(frame, callback_new(step->helper, value), PLAIN))) return -1;
        return record(frame, slot, 2, (Slot[]){(Slot)value, 0});
    }
    Py_UNREACHABLE();
}

static PyObject *step_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    static char *parameters[] = {"kind", "inner", "number", "nullable", "role", "guards", "helper", NULL};
    const char *name;
    PyObject *inner = NULL, *guards = NULL, *helper = Py_None;
    long long number = 0;
    int nullable = false, role = PLAIN, kind;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "s|OLpiOO", parameters, &name, &inner, &number, &nullable,
                                     &role, &guards, &helper) ||
        (kind = kind_named(name, kinds)) < 0 || (inner && !is_tuple_of(inner, &StepType)) ||
        (guards && !is_tuple_of(guards, &GuardType))) {
        return NULL;
    }
    Step *self = (Step *)type->tp_alloc(type, 0);
    if (!self) return NULL;
    self->kind = kind;
    self->number = number;
    self->nullable = nullable;
    self->role = role;
    self->helper = Py_NewRef(helper);
    self->inner = inner ? Py_NewRef(inner) : PyTuple_New(0);
    self->guards = guards ? Py_NewRef(guards) : PyTuple_New(0);
    if (!self->inner || !self->guards) Py_CLEAR(self);
    return (PyObject *)self;
}

static void step_dealloc(Step *self) {
    Py_XDECREF(self->inner);
    Py_XDECREF(self->guards);
    Py_XDECREF(self->helper);
    PyObject_Free(self);
}

PyTypeObject StepType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Step",
    .tp_doc = "How one value becomes a slot.",
    .tp_basicsize = sizeof(Step),
    .tp_new = step_new,
    .tp_dealloc = (destructor)step_dealloc,
};
