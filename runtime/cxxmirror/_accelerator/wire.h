// Wires: how each kind of type is ranked, lowered to a slot and lifted. _call/wire/ has the same in Python.
// A wire whose kind has no code here, or a value that its code does not know, goes to that Python twin.
#pragma once

#include "frame.h"

#pragma GCC visibility push(hidden)

// The ranks of _abi.py, which a test compares.
enum { EXACT = 0, PROMOTED = 100, FOREIGN = 200, DUCK = 300, MOVED = 500, IMPLICIT = 1000, LATE = 50000, BY_TEMPLATE = 70000, OUT_OF_RANGE = 100000 };
enum { NO_RANK = -1, RANK_FAILED = -2 };
typedef int Rank;

// What lowering returns, besides -1 with an error. A value that MISFITS may have the right type and still be unusable.
enum { LOWERED = 0, MISFITS = 1 };

// Rises whenever a rank depends on more of a value than `key_of` in choice.c sees, so it cannot be remembered.
extern unsigned long closer_looks;

// Values that are lowered in line.
typedef enum { NOT_QUICK, QUICK_INTEGER, QUICK_DOUBLE, QUICK_FLOAT, QUICK_BOOL, QUICK_TEXT, QUICK_OBJECT } Quick;

enum { LIKE_RECEIVER = -1 };
typedef struct Class Class;
typedef struct Bulk Bulk;

typedef struct {
    const char *name;
    int (*read)(Wire *, PyObject *arguments);
    Rank (*rank)(Wire *, PyObject *);
    // It takes any value, ranked or not.
    int (*lower)(Wire *, PyObject *, Frame *, Slot *);
    // From what the shim boxed, which is borrowed; and from an address that it did not box.
    PyObject *(*lift)(Wire *, PyObject *, Frame *);
    PyObject *(*lift_address)(Wire *, Slot, Frame *);
    // The best rank that a value of this class could get, if finding its true rank is costly. Otherwise EXACT.
    Rank (*estimate)(Wire *, PyObject *);
} Kind;

struct Wire {
    PyObject_HEAD
    Quick quick;
    int forbidden;         // a wrapper that has one of these flags is not lowered in line
    PyTypeObject *python;  // the class of its values, once that is known
    int64_t low;           // the range of an integer
    uint64_t high;
    Kind kind;
    Class *target;
    Wire **inner;
    int inner_count;
    int order;          // what it adds to a rank
    int flags;          // of a result's wrapper, or LIKE_RECEIVER
    int size;           // of a character or an element
    char code;          // an element's `struct` code
    Py_ssize_t length;  // of a fixed array, or -1
    bool direct;        // lifting gives back what it takes
    bool hashable;      // and its results can be a set's members as they are
    bool lends, nullable, writable;
    bool in_place;     // it leaves all but one C++ type to its inner wire
    unsigned options;  // for the kind's own use, as are these two
    PyObject *helper;
    void *data;
    Bulk *bulk;  // if it also takes an array
    PyObject *spec, *resolver, *twin;
};

extern PyTypeObject WireType;
extern const Kind number_kinds[], text_kinds[], object_kinds[], memory_kinds[], container_kinds[], callable_kinds[],
    codec_kinds[], ndarray_kinds[];

// ---- wire.c ----

// What the compiler folded a default to, as the value that this wire takes.
PyObject *wire_constant(Wire *wire, PyObject *value);
// Asks the package about the wire, as in `resolver.method(spec)`.
PyObject *wire_resolve(Wire *wire, const char *method);
// What calls one of the package's thunks that release something.
PyObject *wire_destructor(Wire *wire, PyObject *symbol);
// Whether it is a wrapper of the C++ type that `helper` spells.
bool wire_names_type_of(Wire *wire, PyObject *value);
// A `lift` that unboxes an address for `lift_address`.
PyObject *lift_boxed_address(Wire *wire, PyObject *raw, Frame *frame);
// From a `const` in a table, which is true, false or "like the receiver".
int flags_from(PyObject *constness);

INLINE int result_flags(const Wire *wire, const Frame *frame) {
    if (wire->flags != LIKE_RECEIVER) return wire->flags;
    return frame->receiver ? frame->receiver->flags & READ_ONLY : 0;
}

// ---- twin.c ----

Rank twin_rank(Wire *wire, PyObject *value);
int twin_lower(Wire *wire, PyObject *value, Frame *frame, Slot *slot);
PyObject *twin_lift(Wire *wire, PyObject *raw, Frame *frame);
PyObject *twin_of(Wire *wire);

// ---- objects.c and memory.c ----

// Keeps a wrapper's memory for the call, and gives its address. Only `hold_pointer` takes a null wrapper.
int hold_pointer(Wrapper *wrapper, Frame *frame, bool writable, Slot *address);
int hold_object(Wrapper *wrapper, Frame *frame, bool writable, Slot *address);
// The owner of a usable wrapper of the wire's class or a derived one, with its address. Otherwise NULL, with no error.
// It may have the `allowed` flags, although the wire forbids them.
Owner *take_related(Wire *wire, PyObject *value, int allowed, Slot *slot);
// Whether a result is lifted with no look at the frame. It loads the result's class.
int lifts_without_frame(Wire *wire);
bool is_plain_pointer(PyObject *value);
// The `struct` code of what a wrapper points at, or 0.
char format_of(PyObject *wrapper);
// The memory of anything that exports it in one piece. NULL with no error if it does not.
PyObject *view_of(PyObject *value);
// Whether a buffer's elements have this code, where signed and unsigned bytes are alike. 2 if exactly so.
int buffer_has_elements(const Py_buffer *buffer, char code);
INLINE int has_elements(PyObject *view, char code) { return buffer_has_elements(PyMemoryView_GET_BUFFER(view), code); }
INLINE bool is_aligned(const Py_buffer *buffer) { return !buffer->len || !((Slot)buffer->buf & (buffer->itemsize - 1)); }
// How much memory an argument is known to have, -1 if that is unknown, or -2 with an error.
Py_ssize_t available_bytes(PyObject *value);
int size_of_code(char code);

// ---- containers.c ----

// The worst rank among the items of a list or a tuple.
Rank rank_items(Wire *element, PyObject *items);
// Lowers them into an array of `size` bytes each. One that C++ may go on pointing into `lasts`, and ends in a zero.
int pack_items(Wire *element, int size, PyObject *items, bool lasts, Frame *frame, Slot *address);

// ---- ndarrays.c ----

// For a NumPy array that is to receive what C++ makes of it. With NO_RANK, the twin may still take it.
Rank rank_array_target(Wire *wire, PyObject *value);
int fill_array(Step *step, PyObject *value, Frame *frame);
// Gives each array that has outlasted a callback a copy of its memory. It leaves the error that is set as it is.
void detach_arrays(Owner *loan);

// ---- bulk.c ----

int add_buffer_type(PyObject *module);
// Whether it is an object of a package that exports its elements.
bool is_exporter(PyObject *value);
// Whether it is any other value that has a buffer and a length.
bool is_foreign_buffer(PyObject *value);
// Makes a wire take the arrays that an `_abi.BulkTable` describes.
int read_bulk(Wire *wire, PyObject *table);
// How many elements C++ gets of an array, -1 for any other value, or -2 with an error.
Py_ssize_t bulk_count(Wire *wire, PyObject *value);

// ---- values.c: Out and Optional ----

extern PyTypeObject *out_type, *optional_type;

INLINE bool is_out(PyObject *value) {
    PyTypeObject *type = Py_TYPE(value);
    return type == out_type || (out_type && type->tp_flags & Py_TPFLAGS_HEAPTYPE && PyType_IsSubtype(type, out_type));
}

// The one slot of either.
INLINE PyObject **held_by(PyObject *object) { return (PyObject **)(object + 1); }
// Borrowed.
INLINE PyObject *out_value(PyObject *out) { return *held_by(out) ? *held_by(out) : Py_None; }
// Takes the reference to `value`, which may be NULL with an error.
int out_set(PyObject *out, PyObject *value);
PyObject *out_new(void);
PyObject *optional_new(PyObject *items);

// ---- Running a wire ----

INLINE Rank rank(Wire *wire, PyObject *value) { return wire->kind.rank(wire, value); }
INLINE Rank estimate(Wire *wire, PyObject *value) {
    return wire->kind.estimate ? wire->kind.estimate(wire, value) : EXACT;
}
INLINE Rank rank_plus(Rank rank, int more) { return rank < 0 ? rank : rank + more; }
// What lowering returns for a value that has no rank.
INLINE int status_without(Rank rank) { return rank == NO_RANK ? MISFITS : -1; }

// Lowers a number that needs nothing held.
INLINE bool take_number(const Wire *wire, PyObject *value, Slot *slot) {
    if (wire->quick == QUICK_INTEGER) {
        int64_t number;
        if (!PyLong_CheckExact(value) || !read_small_integer(value, &number)) return false;
        *slot = number;
        return number >= wire->low && (number < 0 || (uint64_t)number <= wire->high);
    }
    if (wire->quick == QUICK_BOOL) return *slot = value == Py_True, PyBool_Check(value);
    if (wire->quick != QUICK_DOUBLE && wire->quick != QUICK_FLOAT) return false;
    double number;
    int64_t whole;
    if (LIKELY(PyFloat_CheckExact(value))) number = PyFloat_AS_DOUBLE(value);
    else if (PyLong_CheckExact(value) && read_small_integer(value, &whole)) number = whole;
    else return false;
    if (wire->quick == QUICK_DOUBLE) return memcpy(slot, &number, sizeof number), true;
    float narrow = number;
    *slot = 0;
    memcpy(slot, &narrow, sizeof narrow);
    return !isinf(narrow);
}

// The owner of a plain, live object of the wire's own class, or NULL.
INLINE Owner *take_object(const Wire *wire, PyObject *value, Slot *slot) {
    const Wrapper *wrapper = (const Wrapper *)value;
    if (Py_TYPE(value) != wire->python || wrapper->flags & wire->forbidden || !wrapper->owner) return NULL;
    *slot = wrapper->origin + wrapper->owner->watch.shift;
    return LIKELY(is_alive(wrapper->owner)) ? wrapper->owner : NULL;
}

INLINE int lower(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    if (wire->quick == QUICK_OBJECT) {
        Owner *owner = take_object(wire, value, slot);
        if (LIKELY(owner)) return frame_hold(frame, owner);
    } else if (take_number(wire, value, slot)) {
        return LOWERED;
    }
    return wire->kind.lower(wire, value, frame, slot);
}

INLINE PyObject *lift(Wire *wire, PyObject *raw, Frame *frame) {
    return wire->direct ? Py_NewRef(raw) : wire->kind.lift(wire, raw, frame);
}

// Lifts a new reference, which may be NULL with an error, and lets go of it.
INLINE PyObject *lift_new(Wire *wire, PyObject *raw, Frame *frame) {
    if (raw && !wire->direct) Py_SETREF(raw, wire->kind.lift(wire, raw, frame));
    return raw;
}

#pragma GCC visibility pop
