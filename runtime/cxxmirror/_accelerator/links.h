// Links, as in _core/links.py.
#pragma once

#include "state.h"

#pragma GCC visibility push(hidden)

// A book, a snapshot and a bundle are of the same kind, but have no word.
INLINE bool is_link(const PyObject *item) {
    return is_owner(item) && ((const Owner *)item)->kind == LINK && ((const Owner *)item)->address;
}

// The owner, the places that it was reached through, and then its roots. `at` starts at -1.
INLINE Owner *next_holder(Owner *owner, Owner *last, Py_ssize_t *at) {
    if (*at < 0 && last->parent) return last->parent;
    return ++*at < root_count(owner) ? roots_of(owner)[*at] : NULL;
}
#define EACH_HOLDER(holder, owner)                                \
    for (Py_ssize_t holder##_at = -1; holder##_at == -1; holder##_at = -2) \
        for (Owner *holder = (owner); holder; holder = next_holder(owner, holder, &holder##_at))

bool has_links(const Owner *holder);
INLINE bool reaches_links(Owner *owner) {
    EACH_HOLDER (holder, owner) {
        if (holder->kept_items != Py_None && has_links(holder)) return true;
    }
    return false;
}

// Puts a book in a holder's dict, with the lone link that it had, if any.
int add_book(PyObject *kept, Owner *link);
// `lender_for`. `is_target` says that the lender is the very object, and that the source is not needed.
Owner *linked_lender(Owner *source, Slot address, Slot size, bool *is_target);
int take_links(Owner *taker, Owner *source, Slot address, Slot size);
// After a pointer in the holder's own object was overwritten with that to an item, which may be NULL.
// False if it is a case for Python, and nothing has been done.
int relink_field(Owner *holder, Slot field, PyObject *item);
int pin_links(Owner *holder);
// A function of _core/linking.py. `format` builds the tuple of its arguments.
PyObject *call_linking(const char *name, const char *format, ...);

#pragma GCC visibility pop
