// The commonest calls take a few objects, numbers and ASCII strings, and connect no lifetimes. They need no frame,
// and are checked and lowered in one pass by code that is unrolled for their number of arguments.
#include "call.h"

// The caller's reference keeps the string for the length of the call.
INLINE bool take_text(PyObject *value, Slot *slot, Slot record[2]) {
    if (UNLIKELY(!PyUnicode_Check(value) || !PyUnicode_IS_COMPACT_ASCII(value))) return false;
    record[0] = (Slot)((PyASCIIObject *)value + 1);
    record[1] = PyUnicode_GET_LENGTH(value);
    *slot = (Slot)record;
    return true;
}

INLINE bool keeps_nothing(Owner *owner) {
    return LIKELY(owner->kept_items == Py_None && !root_count(owner)) ||
           (owner->kind == BORROWED && !passes_on(owner, true));
}

INLINE bool take(Overload *self, int position, PyObject *value, Slot *slot, Slot record[2], Owner **held) {
    Wire *wire = self->wires[position];
    *held = NULL;
    if (wire->quick != QUICK_OBJECT)
        return wire->quick == QUICK_TEXT ? take_text(value, slot, record) : take_number(wire, value, slot);
    Owner *owner = take_object(wire, value, slot);
    if (UNLIKELY(!owner)) {
        if (!(owner = take_related(wire, value, SUBCLASSED, slot))) return false;
        // An instance of a Python subclass may have to bypass its own override.
        const Wrapper *wrapper = (Wrapper *)value;
        if (!position && self->virtual && wrapper->flags & SUBCLASSED && may_be_overridden(self, wrapper)) return false;
    }
    *held = owner;
    return !(self->must_keep_nothing >> position & 1) || keeps_nothing(owner);
}

INLINE PyObject *run_bare(Overload *self, PyObject *const *arguments, PyObject *into, const int count) {
    Slot slots[MOST_BARE + 1], records[MOST_BARE + 1][2], raw;
    Owner *owners[MOST_BARE + 1];
    if (!count) slots[0] = 0;
#pragma GCC unroll 8
    for (int i = 0; i < count; ++i) {
        if (UNLIKELY(!take(self, i, arguments[i], &slots[i], records[i], &owners[i]))) {
            return plain_for(count)(self, arguments, into);
        }
    }
#pragma GCC unroll 8
    for (int i = 0; i < count; ++i) Py_XINCREF(owners[i]);
    PyObject *result = LIKELY(enter(self, self->thunk, slots, &raw)) ? lift_result(self, raw, into, NULL)
                       : forget_refusal()                            ? FAILED_EARLY
                                                                     : NULL;
#pragma GCC unroll 8
    for (int i = count; i--;) Py_XDECREF(owners[i]);
    return result;
}

#define BARE(count)                                                                             \
    static PyObject *bare_##count(Overload *self, PyObject *const *arguments, PyObject *into) { \
        return run_bare(self, arguments, into, count);                                          \
    }
BARE(0)
BARE(1)
BARE(2)
BARE(3)
BARE(4)
BARE(5)
BARE(6)

static PyObject *bare_many(Overload *self, PyObject *const *arguments, PyObject *into) {
    return run_bare(self, arguments, into, self->passed);
}

InOrder bare_for(Overload *self) {
    static const InOrder unrolled[] = {bare_0, bare_1, bare_2, bare_3, bare_4, bare_5, bare_6};
    int first = self->this != NULL, passed = self->passed;
    if (self->lends || self->pointees) return NULL;
    self->must_keep_nothing = self->overwrites;
    for (int i = 0; i < passed; ++i) {
        if (self->wires[i]->quick == NOT_QUICK) return NULL;
    }
    for (const Effect *effect = self->effects; effect < self->effects + self->effect_count; ++effect) {
        if (effect->kind != INHERIT && effect->kind != MOVE) return NULL;
        self->must_keep_nothing |= 1u << (effect->source - !first);
    }
    return passed < (int)Py_ARRAY_LENGTH(unrolled) ? unrolled[passed] : bare_many;
}
