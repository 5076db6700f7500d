// The accelerator runs *routes*: calls that Python has already resolved for arguments of one shape.
// It ranks nothing. Whatever has no route goes to the ctypes wrapper, which is the reference.
#pragma once

#include "state.h"

#pragma GCC visibility push(hidden)

PyObject *speed_up_class(PyObject *module, PyObject *type);

// ---- What the Python half of the runtime lends ----

typedef struct {
    Owner *unowned, *null;
    PyObject *checked_owner;        // raises the error for a wrapper that cannot be used
    PyObject *keep;                 // keeps an item until an owner has been destroyed
    PyObject *instances;            // Python subclasses' instances, by address
    PyObject *lift;                 // runs a converter's `lift` on a frame made of sources, wrappers and constness
    PyObject *lending, *bypassing;  // the thread-local state of upcalls and of overrides
} Runtime;

typedef struct {
    PyObject *init, *refused, *lenders, *bypassed, *cpp_type, *reply, *most_derived, *python, *size, *value;
} Names;

extern Runtime runtime;
extern Names names;

// The ints that Python shares, within reach without a call.
enum { SMALL_INTEGERS = 256 };
extern PyObject *small_integers[SMALL_INTEGERS];

// The position of `name` in a list that ends with NULL, or -1 with an error set.
int kind_named(const char *name, const char *const *kinds);
// Whether `tuple` holds only objects of `type`. Sets an error if not.
bool is_tuple_of(PyObject *tuple, PyTypeObject *type);
// Removes the mark that the error being raised has if C++ never saw the call, and returns whether it had it.
bool forget_refusal(void);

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

// Reads an int. False if it needs more than 64 bits with a sign.
INLINE bool read_integer(PyObject *value, int64_t *number) {
    if (LIKELY(read_small_integer(value, number))) return true;
    int overflow;
    *number = PyLong_AsLongLongAndOverflow(value, &overflow);
    return !overflow;
}

// ---- Frames: what one call holds while it runs ----

// A result may point into a SOURCE, and is the very same object as a CANDIDATE at its address.
// The receiver keeps what is TIED once the call is over. A hold may have several roles.
enum { PLAIN = 0, SOURCE = 1, CANDIDATE = 2, TIED = 4 };
typedef int Role;

typedef struct {
    PyObject *object;
    Role role;
} Hold;

enum { FRAME_HOLDS = 16, FRAME_CELLS = 64, MOST_SLOTS = 40 };

typedef struct {
    Hold *holds;
    Py_ssize_t count, room, cells_used;
    Wrapper *receiver;
    Hold first_holds[FRAME_HOLDS];
    Slot cells[FRAME_CELLS];
} Frame;

int frame_grow(Frame *frame);

INLINE void frame_open(Frame *frame, PyObject *receiver) {
    frame->holds = frame->first_holds;
    frame->count = frame->cells_used = 0;
    frame->room = FRAME_HOLDS;
    frame->receiver = (Wrapper *)receiver;
}

INLINE int frame_hold(Frame *frame, void *object, Role role) {
    if (UNLIKELY(frame->count == frame->room) && frame_grow(frame) < 0) return -1;
    frame->holds[frame->count++] = (Hold){Py_NewRef((PyObject *)object), role};
    return 0;
}

// Newest first, as C++ destroys temporaries.
INLINE void frame_close(Frame *frame) {
    for (Py_ssize_t i = frame->count; i--;) Py_DECREF(frame->holds[i].object);
    if (UNLIKELY(frame->holds != frame->first_holds)) PyMem_Free(frame->holds);
}

// ---- Guards: which arguments a route is for ----

typedef enum {
    IS_TYPE,
    IS_INTEGER,
    IS_OBJECT,
    IS_HUGE,
    IS_CHARACTER,
    IS_STRING,
    IS_FUNCTION,
    IS_ITEMS,
    IS_MEMBERS,
    IS_ENTRIES,
    IS_INDEX,
    IS_BUFFER,
    IS_OUT,
} GuardKind;
// What an object must be free of, so that the call has no lifetimes to tie.
enum { NO_KEPT = 1, NO_ROOTS = 2 };
// DECLINED has the route's shape, but this time needs the reference.
typedef enum { MISMATCHED, MATCHED, DECLINED } Verdict;

typedef struct {
    PyObject_HEAD
    GuardKind kind;
    int flags, bare;
    PyWeakReference *type;  // weak, so that calling a method keeps no Python subclass alive
    int64_t low, high;      // bound an integer, a length, or the number of a function's arguments
    PyObject *items;        // guards for the parts of a container or an Out
} Guard;

extern PyTypeObject GuardType;
Verdict check_further(const Guard *guard, PyObject *value);

INLINE Verdict check(const Guard *guard, PyObject *value) {
    if ((PyObject *)Py_TYPE(value) != guard->type->wr_object) return MISMATCHED;
    if (guard->kind == IS_OBJECT) {
        if ((((Wrapper *)value)->flags & ~OWNING) != guard->flags) return MISMATCHED;
        if (LIKELY(!guard->bare)) return MATCHED;
    } else if (guard->kind == IS_INTEGER) {
        int64_t number;
        return read_integer(value, &number) && guard->low <= number && number <= guard->high;
    } else if (guard->kind == IS_TYPE) {
        return MATCHED;
    }
    return check_further(guard, value);
}

// ---- Steps: how an argument becomes a slot ----

typedef enum {
    TO_OBJECT,
    TO_INTEGER,
    TO_DOUBLE,
    TO_FLOAT,
    TO_ZERO,
    TO_CHARACTER,
    TO_TEXT,
    TO_CSTRING,
    TO_SHARED,
    TO_OPTIONAL,
    TO_VARIANT,
    TO_PACKED,
    TO_SEQUENCE,
    TO_LONE,
    TO_CONVERTED,
    TO_DEFAULT,
    TO_CALLBACK,
    TO_INDEX,
    TO_BUFFER,
    TO_OUT,
    TO_MEMBERS,
    TO_MAP,
    TO_FOREIGN,
} StepKind;

typedef struct {
    PyObject_HEAD
    StepKind kind;
    bool nullable;
    Role role;  // of the memory that the slot points at
    // A base's displacement, a variant's index, the code of packed numbers or of an Out, the size of a buffer's
    // counted items, or whether a C string is binary.
    int64_t number;
    PyObject *inner;   // steps
    PyObject *guards;  // which of the inner steps a value takes, where that value may have changed
    PyObject *helper;  // a route, a signature, or the function that shares or converts an object
} Step;

extern PyTypeObject StepType;
int lower_further(const Step *step, PyObject *value, Frame *frame, Slot *slot);

INLINE int lower(const Step *step, PyObject *value, Frame *frame, Slot *slot) {
    if (step->kind == TO_OBJECT) {
        Wrapper *wrapper = (Wrapper *)value;
        if (LIKELY(wrapper->owner && wrapper->owner->state == LIVE && !(wrapper->flags & SUBCLASSED))) {
            *slot = wrapper->address ? wrapper->address + step->number : 0;
            return frame_hold(frame, wrapper->owner, step->role);
        }
    } else if (step->kind == TO_INTEGER) {
        if (LIKELY(read_integer(value, (int64_t *)slot))) return 0;
    } else if (step->kind == TO_DOUBLE && PyFloat_CheckExact(value)) {
        memcpy(slot, &((PyFloatObject *)value)->ob_fval, sizeof *slot);
        return 0;
    }
    return lower_further(step, value, frame, slot);
}

// ---- Lifts: how a result becomes a Python object ----

typedef enum {
    AS_IS,
    AS_RECEIVER,
    AS_LOOKED_UP,
    AS_OWNED,
    AS_CONSTRUCTED,
    AS_BORROWED,
    AS_TAKEN,
    AS_MEMORY,
    AS_SHARED,
    AS_TUPLE,
    AS_LIST,
    AS_OPTIONAL,
    AS_DICT,
    AS_PYTHON_SAYS,
} LiftKind;
enum { LIKE_RECEIVER = -1, DYNAMIC_TYPES = 8 };

typedef struct {
    Slot table, displacement;
    Py_ssize_t size;
    PyTypeObject *type;
} DynamicType;

typedef struct {
    PyObject_HEAD
    LiftKind kind;
    int flags;  // of a new wrapper, or LIKE_RECEIVER
    int owner_kind;
    bool polymorphic;
    Py_ssize_t size;
    PyObject *general;  // the converter's own `lift`, for whatever is too rare for C
    PyObject *type;     // the class of the result
    PyObject *destroy;  // for a result that its wrapper owns
    PyObject *helper;   // a bound class, an extent, or the results by value
    PyObject *inner;    // lifts
    unsigned next_dynamic;
    DynamicType dynamic[DYNAMIC_TYPES];
} Lift;

extern PyTypeObject LiftType;
INLINE bool lifts_address(const Lift *lift) { return AS_OWNED <= lift->kind && lift->kind <= AS_MEMORY; }

PyObject *lift_address(Lift *lift, Slot address, Frame *frame);
PyObject *lift_boxed(Lift *lift, PyObject *raw, Frame *frame);

// ---- Routes, and the callables that keep them ----

// Where a slot's value comes from: an argument, all the arguments from one on, or a constant.
typedef struct {
    Step *step;
    PyObject *constant;
    int index;
    bool gathers, candidate;
} Input;

// A guard and a step in one. For an object, `low` is the displacement of its base.
typedef struct {
    PyWeakReference *type;
    StepKind kind;
    Role role;
    int flags, bare;
    int64_t low, high;
} Check;

enum { MOST_QUICK = 5 };

typedef struct Route {
    PyObject_VAR_HEAD  // counts the inputs
    struct Route *next;
    PyObject *guards, *keywords;
    Thunk thunk;  // NULL leaves these arguments to the reference
    Lift *lift;
    char returns;
    bool has_receiver;
    bool has_sequel;  // whether an Out is written or an argument kept after the call
    int first_slot;
    vectorcallfunc call;  // what an entry runs while this route is its latest
    Check checks[MOST_QUICK];
    Input inputs[];
} Route;

typedef struct {
    PyObject_HEAD
    vectorcallfunc vectorcall;
    Route *latest;  // the last one that ran
    Route *routes;  // none is dropped before the entry is, so a running call needs no reference
    int route_count;
    PyObject *reference, *name, *planner, *weak_references;
} Entry;

extern PyTypeObject RouteType, EntryType, FieldType;
void lay_out_field_type(void);
vectorcallfunc call_for(Route *route);
PyObject *entry_call(PyObject *entry, PyObject *const *arguments, size_t count, PyObject *keywords);
PyObject *route_run(const Route *route, PyObject *const *arguments, Py_ssize_t count);
PyObject *construct(PyObject *type, PyObject *const *arguments, size_t count, PyObject *keywords);

// Calls the thunk, then writes to each Out and keeps what is tied.
PyObject *call_with_sequel(const Route *route, PyObject *const *arguments, const Slot *slots, Frame *frame);

// ---- Calls from C++ ----

extern PyTypeObject SignatureType, CallbackType, OverridesType, RaiserType;
PyObject *callback_new(PyObject *signature, PyObject *function);

#pragma GCC visibility pop
