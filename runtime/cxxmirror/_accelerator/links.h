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

// By word. Borrowed, and NULL if the holder has no book.
PyObject *links_of(const Owner *holder);
Owner *link_at(const Owner *holder, Slot word);
bool is_exact(const Owner *link);
// Gives the holder a new link, and takes the reference to it. `field` may be zero.
int add_link(Owner *holder, Owner *link, Slot word, Slot field);
// Borrowed: what the source's link for a word keeps, if that is one thing.
PyObject *linked_item(Owner *source, Slot word);
// For a dict whose keys are addresses. A value of NULL deletes the entry.
PyObject *lookup(PyObject *dict, Slot number);
int enter_in(PyObject *dict, Slot number, PyObject *value);

bool has_links(const Owner *holder);
INLINE bool reaches_links(Owner *owner) {
    EACH_HOLDER (holder, owner) {
        if (holder->kept_items != Py_None && has_links(holder)) return true;
    }
    return false;
}

// Whether a copy is better off with a snapshot.
INLINE bool owner_keeps_many(const Owner *holder) {
    if (holder == unowned_owner || !PyDict_Check(holder->kept_items)) return false;
    PyObject *links = links_of(holder);
    return Py_MAX(PyDict_GET_SIZE(holder->kept_items), links ? PyDict_GET_SIZE(links) : 0) > 2 * FEW_KEPT;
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
// Whether one of them is under way, on any thread.
bool is_linking(void);

// ---- contents.c ----

// Borrowed: the record of a container in the holder's own object, if a change of it can do without Python.
PyObject *quiet_container(const Owner *holder, Slot address);
// Before the call, for a word that needs one item. False if it is a case for Python, which may start over.
int add_word(Owner *holder, PyObject *record, Slot word, PyObject *item);
int finish_change(Owner *holder, PyObject *record, Thunk trace, Slot address, Py_ssize_t added);

#pragma GCC visibility pop
