// Who keeps whom alive. An allocation may run the collector, and so any code: what is walked is held meanwhile.
#include "links.h"

// ---- Keeping ----

// Each call exports a buffer anew, and one export is enough to pin it.
static void *identity_of(PyObject *item) {
    if (PyTuple_CheckExact(item)) return (char *)PyTuple_GET_ITEM(item, 0) + 1;  // from `owner_hold`
    return PyMemoryView_Check(item) && PyMemoryView_GET_BASE(item) ? PyMemoryView_GET_BASE(item) : item;
}

// Whether the item was new to the dict.
static int add_by_identity(PyObject *dict, void *identity, PyObject *item) {
    Py_ssize_t before = PyDict_GET_SIZE(dict);
    PyObject *key = PyLong_FromVoidPtr(identity);
    bool failed = !key || !PyDict_SetDefault(dict, key, item);
    Py_XDECREF(key);
    return failed ? -1 : PyDict_GET_SIZE(dict) > before;
}

int owner_ensure_dict(Owner *owner) {
    if (PyDict_Check(owner->kept_items)) return 0;
    PyObject *dict = PyDict_New();
    if (!dict) return -1;
    PyObject *former = owner->kept_items;
    int status = is_link(former)    ? add_book(dict, (Owner *)former)
                 : is_owner(former) ? add_by_identity(dict, former, former)
                                    : 0;
    if (status >= 0 && !PyDict_Check(former)) Py_SETREF(owner->kept_items, Py_NewRef(dict));
    Py_DECREF(dict);
    owner_track(owner);
    return status < 0 ? -1 : 0;
}

PyObject *owner_kept_dict(Owner *owner) {
    return is_owner(owner->kept_items) && owner_ensure_dict(owner) < 0 ? NULL : Py_NewRef(owner->kept_items);
}

INLINE int keep_one(Owner *keeper, PyObject *item) {
    if (keeper->kept_items == item && is_owner(item)) return 0;
    int added = true;
    if (keeper->kept_items == Py_None && is_owner(item) && !is_link(item)) {
        Py_SETREF(keeper->kept_items, Py_NewRef(item));
        owner_track(keeper);
    } else {
        added = owner_ensure_dict(keeper) < 0 ? -1 : add_by_identity(keeper->kept_items, identity_of(item), item);
    }
    if (added > 0 && is_owner(item)) ((Owner *)item)->keepers += 1;
    return added < 0 ? -1 : 0;
}

int owner_keep_alone(Owner *keeper, PyObject *item) { return keep_one(keeper, item); }

// A pointer given to a view may be stored in what it views, so the roots keep it too. `keeper` is NULL for a group.
static int keep_in_all(Owner *keeper, PyObject *roots, PyObject *item) {
    if (item == (PyObject *)unowned_owner || item == (PyObject *)keeper) return 0;
    for (Py_ssize_t i = 0; i < Py_SIZE(roots); ++i) {
        if (PyTuple_GET_ITEM(roots, i) == item) return 0;
    }
    int status = keeper ? keep_one(keeper, item) : 0;
    for (Py_ssize_t i = 0; !status && i < Py_SIZE(roots); ++i) status = keep_one(ITEM(Owner, roots, i), item);
    return status;
}

int owner_keep(Owner *keeper, PyObject *item) {
    bool has_roots = is_owner(item) && root_count((Owner *)item);
    if (LIKELY(!has_roots && !root_count(keeper))) {
        return item == (PyObject *)unowned_owner || item == (PyObject *)keeper ? 0 : keep_one(keeper, item);
    }
    PyObject *roots = Py_NewRef(keeper->roots), *items = has_roots ? Py_NewRef(((Owner *)item)->roots) : NULL;
    if (is_group(keeper)) keeper = NULL;
    int status = has_roots && is_dispensable((Owner *)item) ? 0 : keep_in_all(keeper, roots, item);
    for (Py_ssize_t i = 0; !status && items && i < Py_SIZE(items); ++i) {
        status = keep_in_all(keeper, roots, PyTuple_GET_ITEM(items, i));
    }
    Py_DECREF(roots);
    Py_XDECREF(items);
    return status;
}

static bool is_among(PyObject *item, const Owner *keeper) {
    bool found = item == (PyObject *)keeper || item == (PyObject *)unowned_owner;
    for (Py_ssize_t i = 0; !found && i < root_count(keeper); ++i) found = item == (PyObject *)roots_of(keeper)[i];
    return found;
}

// The tuple hides the holder from the order of destruction, so that lets go as soon as it is garbage.
// The inner owner of a shared object is left out: C++ may hold that from the item, in a ring that nothing could see.
static int hold_one(Owner *keeper, PyObject *item) {
    if (is_among(item, keeper)) return 0;
    PyObject *holder = (PyObject *)owner_holding(&item, 1), *pair = holder ? PyTuple_Pack(2, item, holder) : NULL;
    int status = !pair ? -1 : keeper->kind == SHARED ? keep_one(keeper, pair) : owner_keep(keeper, pair);
    Py_XDECREF(holder);
    Py_XDECREF(pair);
    return status;
}

int owner_hold(Owner *keeper, PyObject *item) {
    if (!is_owner(item)) return owner_keep(keeper, item);
    PyObject *roots = Py_NewRef(((Owner *)item)->roots);
    int status = is_dispensable((Owner *)item) ? 0 : hold_one(keeper, item);
    for (Py_ssize_t i = 0; !status && i < Py_SIZE(roots); ++i) status = hold_one(keeper, PyTuple_GET_ITEM(roots, i));
    Py_DECREF(roots);
    return status;
}

int owner_keeps(const Owner *keeper, const Owner *item) {
    if (!PyDict_Check(keeper->kept_items)) return keeper->kept_items == (PyObject *)item;
    PyObject *key = PyLong_FromVoidPtr((void *)item);
    int found = key ? PyDict_Contains(keeper->kept_items, key) : -1;
    Py_XDECREF(key);
    return found;
}

Owner *owner_holding(PyObject *const *objects, Py_ssize_t count) {
    Owner *owner = owner_new(0, Py_None, 0, BLOCK);
    if (owner && count && owner_ensure_dict(owner) < 0) Py_CLEAR(owner);
    for (Py_ssize_t i = 0; owner && i < count; ++i) {
        int added = add_by_identity(owner->kept_items, objects[i], objects[i]);
        if (added < 0) Py_CLEAR(owner);
        else if (added && is_owner(objects[i])) ((Owner *)objects[i])->keepers += 1;
    }
    return owner;
}

// What links keep goes to `found`, and the links themselves to `links`.
static int append_item(PyObject *found, PyObject *links, PyObject *item) {
    if (!is_owner(item) || ((Owner *)item)->kind != LINK) return PyList_Append(found, item);
    if (((Owner *)item)->listed) return 0;
    if (PyList_Append(links, item) < 0) return -1;
    ((Owner *)item)->listed = true;
    return 0;
}

static int append_kept(PyObject *found, PyObject *links, const Owner *holder) {
    PyObject *kept = holder->kept_items, *key, *item;
    if (holder == unowned_owner || kept == Py_None) return 0;
    if (is_owner(kept)) return append_item(found, links, kept);
    for (Py_ssize_t position = 0; PyDict_Next(kept, &position, &key, &item);) {
        if ((key != Py_None || is_owner(item)) && append_item(found, links, item) < 0) return -1;
    }
    return 0;
}

PyObject *owner_kept_by(Owner *owner) {
    PyObject *found = PyList_New(0), *links = PyList_New(0);
    if (!links) return Py_XDECREF(found), NULL;
    Owner *const *holders = is_group(owner) ? roots_of(owner) : &owner;
    Py_ssize_t count = is_group(owner) ? root_count(owner) : 1;
    int status = found ? 0 : -1;
    for (Py_ssize_t i = 0; !status && i < count; ++i) status = append_kept(found, links, holders[i]);
    for (Py_ssize_t i = 0; !status && i < Py_SIZE(links); ++i) {
        status = append_kept(found, links, (Owner *)PyList_GET_ITEM(links, i));
    }
    for (Py_ssize_t i = 0; i < Py_SIZE(links); ++i) ((Owner *)PyList_GET_ITEM(links, i))->listed = false;
    Py_DECREF(links);
    if (status) Py_CLEAR(found);
    return found;
}

int owner_inherit_few(Owner *keeper, Owner *holder, bool is_new) {
    PyObject *kept = holder->kept_items, *items[2 * FEW_KEPT], *key, *item;
    int count = 0, status = 0;
    if (is_owner(kept) && !is_link(kept)) items[count++] = Py_NewRef(kept);
    for (Py_ssize_t at = 0; PyDict_Check(kept) && count < 2 * FEW_KEPT && PyDict_Next(kept, &at, &key, &item);) {
        if (key != Py_None) items[count++] = Py_NewRef(item);
    }
    for (int i = 0; !status && i < count; ++i) {
        status = !is_new ? owner_keep(keeper, items[i]) : is_among(items[i], keeper) ? 0 : keep_one(keeper, items[i]);
    }
    while (count) Py_DECREF(items[--count]);
    return status;
}

// ---- Borrowing ----

enum { FEW_ROOTS = 16 };

static Py_ssize_t count_with_roots(Owner *const *sources, Py_ssize_t count) {
    Py_ssize_t total = count;
    for (Py_ssize_t i = 0; i < count; ++i) total += root_count(sources[i]);
    return total;
}

// A mere group adds nothing to its members, and dropping it keeps chains of borrows flat.
static Owner **list_with_roots(Owner **end, const Owner *borrower, Owner *const *sources, Py_ssize_t count) {
    for (Py_ssize_t i = 0; i < count; ++i) {
        for (Py_ssize_t j = -1; j < root_count(sources[i]); ++j) {
            Owner *root = j < 0 ? sources[i] : roots_of(sources[i])[j];
            if (root->listed || root == borrower || root == unowned_owner || is_dispensable(root)) continue;
            root->listed = true;
            *end++ = (Owner *)Py_NewRef(root);
        }
    }
    return end;
}

int owner_depend(Owner *owner, Owner *const *sources, Py_ssize_t count) {
    Py_ssize_t most = count_with_roots(roots_of(owner), root_count(owner)) + count_with_roots(sources, count);
    Owner *few[FEW_ROOTS], **found = most <= FEW_ROOTS ? few : PyMem_New(Owner *, most);
    if (!found) return PyErr_NoMemory(), -1;
    Owner **end = list_with_roots(found, owner, roots_of(owner), root_count(owner));
    Py_ssize_t total = list_with_roots(end, owner, sources, count) - found;
    for (Py_ssize_t i = 0; i < total; ++i) found[i]->listed = false;
    PyObject *roots = PyTuple_New(total);
    for (Py_ssize_t i = 0; i < total; ++i) {
        if (roots) PyTuple_SET_ITEM(roots, i, (PyObject *)found[i]);
        else Py_DECREF(found[i]);
    }
    if (found != few) PyMem_Free(found);
    if (!roots) return -1;
    if (total) {
        owner->state = DEPENDENT;
        owner_track(owner);
    }
    Py_SETREF(owner->roots, roots);
    return 0;
}

Owner *owner_joint(Owner *const *sources, Py_ssize_t count) {
    Py_ssize_t alike = 0;
    while (alike < count && sources[alike] == sources[0]) ++alike;
    if (alike == count) return (Owner *)Py_NewRef(count ? sources[0] : unowned_owner);
    Owner *group = owner_new(0, Py_None, 0, BLOCK);
    if (group && owner_depend(group, sources, count) < 0) Py_CLEAR(group);
    if (group && root_count(group) < 2) {
        Py_SETREF(group, (Owner *)Py_NewRef(root_count(group) ? roots_of(group)[0] : unowned_owner));
    }
    return group;
}

bool owner_is_skipped(const Owner *owner, const Slot *addresses, Py_ssize_t count) {
    return !keeps_something(owner) && owner_is_outside(owner, addresses, count);
}

bool owner_is_outside(const Owner *owner, const Slot *addresses, Py_ssize_t count) {
    if (owner->kind != VIEW) return false;
    for (Py_ssize_t i = 0; i < count; ++i) {
        if (addresses[i] - owner->address <= (Slot)owner->size) return false;
    }
    return true;
}
