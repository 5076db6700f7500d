// A frame's storage, and the owners that its result borrows from.
#include "frame.h"

#include "links.h"

enum { BLOCK_CELLS = 256 };

int frame_grow(Frame *frame) {
    Hold *holds = frame->room < INT_MAX / 4 ? PyMem_New(Hold, 4 * (size_t)frame->room) : NULL;
    if (!holds) return PyErr_NoMemory(), -1;
    memcpy(holds, frame->holds, frame->count * sizeof(Hold));
    if (frame->holds != frame->first_holds) PyMem_Free(frame->holds);
    frame->holds = holds;
    frame->room *= 4;
    return 0;
}

Slot *frame_more_cells(Frame *frame, Py_ssize_t count) {
    Py_ssize_t room = Py_MAX(count, BLOCK_CELLS);
    PyObject *block = PyBytes_FromStringAndSize(NULL, room * sizeof(Slot));
    if (frame_adopt(frame, block, RECORD) < 0) return NULL;
    Slot *cells = (Slot *)PyBytes_AS_STRING(block);
    frame->cells = cells + count;
    frame->cells_end = cells + room;
    return cells;
}

Step *frame_add_step(Frame *frame, int (*run)(Step *, Frame *), Wire *wire, PyObject *target) {
    Step *step = (Step *)frame_cells(frame, sizeof(Step) / sizeof(Slot));
    if (!step || frame_hold_for(frame, target, RECORD) < 0) return NULL;
    *step = (Step){frame->steps, run, wire, target, 0};
    frame->has_steps = true;
    return frame->steps = step;
}

int frame_run_steps(Frame *frame) {
    Step *oldest = NULL;
    for (Step *step; (step = frame->steps); oldest = step) {
        frame->steps = step->next;
        step->next = oldest;
    }
    for (Step *step = oldest; step; step = step->next) {
        if (step->run(step, frame) < 0) return -1;
    }
    return frame->steps ? frame_run_steps(frame) : 0;  // a step may add one that must come last
}

PyObject *frame_first_source(const Frame *frame) {
    for (const Hold *hold = frame->holds; hold < frame->holds + frame->count; ++hold) {
        if (is_source(frame, hold)) return hold->object;
    }
    return NULL;
}

Owner *frame_first_owner(const Frame *frame) {
    for (const Hold *hold = frame->holds; hold < frame->holds + frame->count; ++hold) {
        if (hold->argument < MOST_ARGUMENTS && is_owner(hold->object)) return (Owner *)hold->object;
    }
    return NULL;
}

PyObject *frame_source_list(const Frame *frame) {
    PyObject *sources = PyList_New(0);
    for (const Hold *hold = frame->holds; sources && hold < frame->holds + frame->count; ++hold) {
        if (is_source(frame, hold) && PyList_Append(sources, hold->object) < 0) Py_CLEAR(sources);
    }
    return sources;
}

#define OWNERS(list) (Owner *const *)((PyListObject *)(list))->ob_item, PyList_GET_SIZE(list)

// `addresses` are all that the result may point at, or NULL if that is not known.
static PyObject *source_owners(const Frame *frame, const Slot *addresses, Py_ssize_t count) {
    PyObject *owners = PyList_New(0), *memory = NULL;
    int status = owners ? 0 : -1;
    for (const Hold *hold = frame->holds; !status && hold < frame->holds + frame->count; ++hold) {
        if (!is_source(frame, hold)) continue;
        if (is_owner(hold->object)) {
            Owner *owner = (Owner *)hold->object;
            status = addresses && owner_is_skipped(owner, addresses, count)
                         ? PyList_SetSlice(owners, PY_SSIZE_T_MAX, PY_SSIZE_T_MAX, owner->roots)
                         : PyList_Append(owners, hold->object);
        } else if (!is_wrapper(hold->object)) {
            status = memory || (memory = PyList_New(0)) ? PyList_Append(memory, hold->object) : -1;
        }
    }
    if (!status && memory) {
        Owner *holder = owner_holding(((PyListObject *)memory)->ob_item, PyList_GET_SIZE(memory));
        status = holder ? PyList_Append(owners, (PyObject *)holder) : -1;
        Py_XDECREF(holder);
    }
    Py_XDECREF(memory);
    if (status) Py_CLEAR(owners);
    return owners;
}

// The only source, if it is an owner that stands for itself. Memory that C++ manages if there is no source.
INLINE Owner *sole_source(const Frame *frame) {
    Owner *only = unowned_owner;
    for (const Hold *hold = frame->holds; hold < frame->holds + frame->count; ++hold) {
        if (!is_source(frame, hold) || hold->object == (PyObject *)only) continue;
        if (only != unowned_owner || !is_owner(hold->object) || ((Owner *)hold->object)->kind == VIEW) return NULL;
        only = (Owner *)hold->object;
    }
    return only;
}

// Of several sources, the one that the result lies in, or else the first.
static Owner *nearest_source(const Frame *frame, Slot address, Slot size) {
    Owner *first = NULL;
    for (const Hold *hold = frame->holds; hold < frame->holds + frame->count; ++hold) {
        if (!is_source(frame, hold) || !is_owner(hold->object)) continue;
        if (owner_covers((Owner *)hold->object, address, size)) return (Owner *)hold->object;
        if (!first) first = (Owner *)hold->object;
    }
    return first;
}

// The result may be one that a pointer of the lender leads to, or an element with pointers of its own.
static Owner *place_with_links(const Frame *frame, Owner *lender, Owner *source, Slot address, Slot size,
                               bool is_pool) {
    bool is_target = false, is_inside = source && owner_covers(source, address, size);
    Owner *linked = is_inside ? (Owner *)Py_NewRef(lender) : linked_lender(lender, address, size, &is_target);
    if (!linked) return NULL;
    const Element *element = is_target ? NULL : frame->element;
    Owner *place = owner_place(linked, is_target ? linked : source, address, size, element, is_pool);
    if (place && element && source && place != linked && take_links(place, source, address, size) < 0) Py_CLEAR(place);
    Py_DECREF(linked);
    return place;
}

Owner *frame_place(const Frame *frame, Slot address, Slot size, bool is_pool) {
    Owner *lender = sole_source(frame), *source = lender ? lender : nearest_source(frame, address, size);
    bool is_inside = source && owner_covers(source, address, size);
    if (LIKELY(is_inside && !frame->element && !is_pool)) return (Owner *)Py_NewRef(source);
    if (lender || is_inside) {
        lender = (Owner *)Py_NewRef(source);
    } else {
        PyObject *owners = source_owners(frame, &address, 1);
        lender = owners ? owner_joint(OWNERS(owners)) : NULL;
        Py_XDECREF(owners);
        if (!lender) return NULL;
    }
    Py_SETREF(lender, UNLIKELY(reaches_links(lender))
                          ? place_with_links(frame, lender, source, address, size, is_pool)
                          : owner_place(lender, source, address, size, frame->element, is_pool));
    return lender;
}

Owner *frame_pin(const Frame *frame, Slot address) {
    Owner *only = sole_source(frame);
    if (only && !reaches_links(only)) return owner_pin(only, address);
    Owner *place = frame_place(frame, address, 0, false);
    if (place) Py_SETREF(place, owner_pin(place, address));
    return place;
}

// A view that is made from a view needs what that keeps and looks at, so that they build no chain.
static int look_through(Owner *view, PyObject *owners, Py_ssize_t at) {
    Owner *source = (Owner *)PyList_GET_ITEM(owners, at);
    if (reaches_links(source) && take_links(view, source, view->address, view->size) < 0) return -1;
    if (!owner_is_outside(source, (const Slot *)view->address, view->size / sizeof(Slot))) return 0;
    PyObject *kept = source->kept_items;
    if (PyDict_Check(kept) && PyDict_GET_SIZE(kept) > 2 * FEW_KEPT) {
        PyObject *done = call_linking("inherit_lasting", "(OO)", view, source);
        if (!done) return -1;
        Py_DECREF(done);
    } else if (owner_inherit_few(view, source, true) < 0) {
        return -1;
    }
    PyObject *roots = Py_NewRef(source->roots);
    int status = PyList_SetSlice(owners, at, at + 1, roots);
    Py_DECREF(roots);
    return status;
}

// A view that has a destructor must also go before its sources.
int frame_lend_to(const Frame *frame, Owner *view) {
    bool is_trivial = view->kind == VIEW;
    Owner *only = sole_source(frame);
    if (only && is_trivial && reaches_links(only) && take_links(view, only, view->address, view->size) < 0) return -1;
    if (only) return !is_trivial && owner_keep(view, (PyObject *)only) < 0 ? -1 : owner_depend(view, &only, 1);
    PyObject *owners = source_owners(frame, NULL, 0);
    if (!owners) return -1;
    int status = is_trivial ? 0 : keep_all(view, owners);
    for (Py_ssize_t i = PyList_GET_SIZE(owners); is_trivial && !status && i--;) status = look_through(view, owners, i);
    if (!status) status = owner_depend(view, OWNERS(owners));
    Py_DECREF(owners);
    return status;
}
