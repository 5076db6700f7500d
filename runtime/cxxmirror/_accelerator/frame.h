// What one call holds while it runs, as in _call/frame.py.
#pragma once

#include "accelerator.h"

#pragma GCC visibility push(hidden)

// Each hold notes which argument it is for. The receiver is argument 0, and parameter N is argument N + 1.
enum {
    RECEIVER = 0,
    MOST_ARGUMENTS = 60,
    CONSTRUCTED = 60,  // the new object, once its effects are applied
    LENDER = 61,   // a source of the result that is no argument
    SCRATCH = 62,  // always a source too
    RECORD = 63,   // storage that nothing needs after the call
};
#define BIT(argument) ((uint64_t)1 << (argument))

typedef struct {
    PyObject *object;
    int argument;
} Hold;

typedef struct Frame Frame;
typedef struct Wire Wire;

// Something to do once the result is lifted, such as writing to an Out. The frame holds `target`.
typedef struct Step {
    struct Step *next;
    int (*run)(struct Step *, Frame *);
    Wire *wire;
    PyObject *target;
    Slot cell;
} Step;

// An object that C++ is about to take or to free, and what is needed to undo that.
typedef struct Gift {
    struct Gift *next;
    Wrapper *wrapper;
    Owner *owner;              // the wrapper's when it was lowered, and of this `kind`
    PyObject *destroy, *kept;  // the frame holds these three
    int kind, state;
    bool freed, on_success, handed;
    bool is_unique;  // the thunk loads it into a unique_ptr, which destroys it even if the call is refused
    bool is_moved;   // C++ takes only its contents
    bool is_source;  // the result may point into it
} Gift;

enum { FRAME_HOLDS = 10, FRAME_CELLS = 32 };

struct Frame {
    Hold *holds;
    int count, room;
    int argument;      // the one being lowered
    int given;         // how many `values` there are
    uint64_t sources;  // the arguments that the result may point into
    Wrapper *receiver;
    PyObject *const *values;  // by argument from 1 on, and NULL where there is none
    Slot *cells, *cells_end;
    Step *steps;  // newest first, like the gifts
    bool has_steps;
    Gift *gifts;
    // Only for a call that overwrites: the receiver's address, and what was found there before, or NULL for nothing.
    Slot base;
    PyObject *before;
    Py_ssize_t added;  // how many words the accelerator has noted in a container's record, or -1
    const Element *element;  // NULL unless the result is one
    Hold first_holds[FRAME_HOLDS];
    Slot first_cells[FRAME_CELLS];
};

INLINE void frame_open(Frame *frame, PyObject *receiver, PyObject *const *values, int given, uint64_t sources) {
    frame->holds = frame->first_holds;
    frame->count = frame->argument = 0;
    frame->room = FRAME_HOLDS;
    frame->given = given;
    frame->sources = sources | BIT(LENDER) | BIT(SCRATCH);
    frame->receiver = (Wrapper *)receiver;
    frame->values = values;
    frame->cells = frame->first_cells;
    frame->cells_end = frame->first_cells + FRAME_CELLS;
    frame->steps = NULL;
    frame->has_steps = false;
    frame->gifts = NULL;
    frame->element = NULL;
}

int frame_grow(Frame *frame);
Slot *frame_more_cells(Frame *frame, Py_ssize_t count);

INLINE int frame_hold_for(Frame *frame, void *object, int argument) {
    if (UNLIKELY(frame->count == frame->room) && frame_grow(frame) < 0) return -1;
    frame->holds[frame->count++] = (Hold){Py_NewRef((PyObject *)object), argument};
    return 0;
}

INLINE int frame_hold(Frame *frame, void *object) { return frame_hold_for(frame, object, frame->argument); }

// Holds a new reference, which may be NULL with an error, and lets go of the caller's.
INLINE int frame_adopt(Frame *frame, void *object, int argument) {
    if (!object) return -1;
    int status = frame_hold_for(frame, object, argument);
    Py_DECREF((PyObject *)object);
    return status;
}

// Room for slots, which lasts as long as the frame.
INLINE Slot *frame_cells(Frame *frame, Py_ssize_t count) {
    if (UNLIKELY(frame->cells_end - frame->cells < count)) return frame_more_cells(frame, count);
    return (frame->cells += count) - count;
}

INLINE int frame_pair(Frame *frame, Slot first, Slot second, Slot *slot) {
    Slot *record = frame_cells(frame, 2);
    if (UNLIKELY(!record)) return -1;
    record[0] = first;
    record[1] = second;
    *slot = (Slot)record;
    return 0;
}

// Newest first, as C++ destroys temporaries.
INLINE void frame_close(Frame *frame) {
    for (int i = frame->count; i--;) Py_DECREF(frame->holds[i].object);
    if (UNLIKELY(frame->holds != frame->first_holds)) PyMem_Free(frame->holds);
}

INLINE bool is_source(const Frame *frame, const Hold *hold) { return frame->sources >> hold->argument & 1; }

// The argument, if a result at its address is that same wrapper.
INLINE Wrapper *candidate(const Frame *frame, int argument) {
    if (argument == RECEIVER) return frame->receiver;
    PyObject *value = frame->sources >> argument & 1 ? frame->values[argument] : NULL;
    return value && is_wrapper(value) ? (Wrapper *)value : NULL;
}

// ---- frame.c ----

Step *frame_add_step(Frame *frame, int (*run)(Step *, Frame *), Wire *wire, PyObject *target);
int frame_run_steps(Frame *frame);
// The first source, and the first owner that an argument holds. Borrowed, and NULL if there is none.
PyObject *frame_first_source(const Frame *frame);
Owner *frame_first_owner(const Frame *frame);
PyObject *frame_source_list(const Frame *frame);
// The owner for a borrowed result.
Owner *frame_place(const Frame *frame, Slot address, Slot size, bool is_pool);
// The owner for an array on borrowed memory, which also stops C++ from freeing that.
Owner *frame_pin(const Frame *frame, Slot address);
// Makes an owned view valid only while the sources are.
int frame_lend_to(const Frame *frame, Owner *view);

// ---- transfer.c ----

extern PyObject *pinned;  // instances of Python subclasses that C++ owns, by identity

int pin(Wrapper *wrapper, bool is_pinned);
Gift *frame_add_gift(Frame *frame, Wrapper *wrapper);
// 1 if an object is no longer its wrapper's to give. Then, as after an error, nothing has been handed over.
int hand_over(Frame *frame);
void undo_gift(Gift *gift);
// After a refusal. Returns whether every object is its wrapper's again.
bool take_back_gifts(Frame *frame);
// After the call: an object that was freed needs nothing more, and any other passes its needs on to `holder`.
int complete_gifts(Frame *frame, Owner *holder);
int keep_all(Owner *keeper, PyObject *list_or_tuple);

#pragma GCC visibility pop
