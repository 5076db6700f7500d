// Places: the owners of borrowed results, each with a watch on its memory. _core/pure_places.py describes them.
#include "state.h"

CxxWatcher *watcher;

enum { MOST_DEPTH = 16 };

// ---- Roots ----

// Most places have one root. Their tuples are used again, and hold None meanwhile.
static Spares singles;

static PyObject *roots_under(Owner *lender) {
    if (is_group(lender)) return Py_NewRef(lender->roots);
    Py_ssize_t count = root_count(lender);
    PyObject *roots = !count && singles.count ? singles.objects[--singles.count] : PyTuple_New(1 + count);
    if (!roots) return NULL;
    // The collector drops a tuple that holds only None.
    if (UNLIKELY(!PyObject_GC_IsTracked(roots))) PyObject_GC_Track(roots);
    Py_XSETREF(((PyTupleObject *)roots)->ob_item[0], Py_NewRef(lender));
    for (Py_ssize_t i = 0; i < count; ++i) PyTuple_SET_ITEM(roots, 1 + i, Py_NewRef(roots_of(lender)[i]));
    return roots;
}

void release_roots(PyObject *roots) {
    if (Py_REFCNT(roots) == 1 && Py_SIZE(roots) == 1 && singles.count < MOST_SPARE) {
        PyObject *root = PyTuple_GET_ITEM(roots, 0);
        PyTuple_SET_ITEM(roots, 0, Py_NewRef(Py_None));
        put_spare(&singles, roots);
        roots = root;
    }
    Py_DECREF(roots);
}

// ---- Making ----

void owner_watch(Owner *owner, Slot address, Slot size, int role) {
    CxxWatch *watch = &owner->watch;
    watch->address = address;
    watch->size = size;
    if (!watcher) return;
    watch->role = role;
    watch->is_listed = watch->is_copied = false;
    watch->link = NULL;
    watch->identity = watch->token = 0;
    owner->is_watched = true;
    watcher->add(watch);
}

static Owner *parent_for(Owner *source, Slot address, Slot size, bool is_element) {
    if (!source || source->kind != BORROWED) return NULL;
    bool is_needed = is_element || source->is_element || source->watch.remains || owner_covers(source, address, size);
    Owner *parent = is_needed ? source : source->parent;
    return parent && parent->depth < MOST_DEPTH ? parent : NULL;
}

static void note_element(Owner *place, const Owner *source, const Element *element) {
    place->is_element = true;
    if (place->parent && place->parent->watch.is_copied && place->watch.outer_size == UINT64_MAX) {
        place->parent_epoch = place->parent->watch.epoch + 1;
        place->watch.is_checked = true;
    }
    if (!element->witness || (source && source->kind == BORROWED && source != place->parent)) return;
    Slot token = element->witness((Slot[]){element->container, place->watch.address});
    if (!token || token == CXX_ELSEWHERE) return;
    place->witness = element->witness;
    place->container = element->container - (place->parent ? place->parent->watch.shift : 0);
    place->watch.token = token;
    place->watch.is_checked = true;
}

static Owner *new_place(Owner *lender, Owner *parent, Slot address, Slot size, int role) {
    Owner *place = owner_new(0, Py_None, 0, BORROWED);
    PyObject *roots = place ? roots_under(lender) : NULL;
    if (!roots) return Py_XDECREF(place), NULL;
    Py_SETREF(place->roots, roots);
    place->state = DEPENDENT;
    place->epochs = 0;
    for (Py_ssize_t i = 0; i < root_count(place); ++i) place->epochs += roots_of(place)[i]->watch.epoch;
    place->parent = (Owner *)Py_XNewRef(parent);
    place->depth = parent ? parent->depth + 1 : 0;
    place->is_element = false;
    place->parent_epoch = 0;
    place->watch.outer_size = UINT64_MAX;
    owner_track(place);
    owner_watch(place, address, size, role);
    return place;
}

static Owner *pool_at(Owner *lender, Slot address) {
    for (Py_ssize_t i = -1; i < root_count(lender); ++i) {
        Owner *owner = i < 0 ? lender : roots_of(lender)[i];
        if (owner->address && owner->is_watched && owner->watch.address == address) return owner;
    }
    return NULL;
}

Owner *owner_place(Owner *lender, Owner *source, Slot address, Slot size, const Element *element, bool is_pool) {
    Owner *known = !watcher || (!element && !is_pool && owner_covers(lender, address, size)) ? lender
                   : is_pool                                                                 ? pool_at(lender, address)
                                                                                             : NULL;
    if (known) return (Owner *)Py_NewRef(known);
    Owner *parent = parent_for(source, address, size, element);
    Owner *place = new_place(lender, parent, address, size, size ? CXX_MOVABLE : CXX_FIXED);
    if (!place) return NULL;
    if (source && owner_covers(source, address, size)) {
        place->watch.outer_size = source->watch.size;
        place->watch.is_checked = source == parent;
    }
    if (element) note_element(place, source, element);
    if (is_pool) place->address = address;
    return place;
}

Owner *owner_pin(Owner *owner, Slot address) {
    if (!watcher) return (Owner *)Py_NewRef(owner);
    return new_place(owner, owner->kind == BORROWED ? owner : NULL, address, 0, CXX_PIN);
}

// ---- Using ----

bool place_is_there(Owner *place) {
    Owner *parent = place->parent;
    bool is_there;
    if (parent && !is_alive(parent)) {
        is_there = place->watch.outer_size == UINT64_MAX && watcher->sees_frees;
    } else if (parent && place->parent_epoch && place->parent_epoch != parent->watch.epoch + 1) {
        is_there = false;
    } else if (place->watch.token) {
        Slot container = place->container + (parent ? parent->watch.shift : 0);
        Slot token = place->witness((Slot[]){container, place->watch.address});
        is_there = token == place->watch.token || token == CXX_ELSEWHERE;
    } else {
        return true;
    }
    if (!is_there) watcher->end(&place->watch, CXX_REMOVED);
    return is_there;
}

bool holds_remains(const Owner *owner) {
    while (owner && owner->kind == BORROWED && !owner->watch.remains) owner = owner->parent;
    return owner && owner->kind == BORROWED;
}

void owner_end_if_removed(Owner *owner, Slot size) {
    if (!owner->watch.remains || owner->watch.size != size || owner->watch.is_checked) return;
    CxxWatch *found = NULL;
    for (watcher->lift(owner->watch.address, size, size, &found); found;) watcher->end(found, CXX_REMOVED);
}

Slot wrapper_identity(Wrapper *wrapper) {
    Owner *owner = wrapper->owner;
    if (!owner || !owner->is_watched || (owner->kind != BORROWED && !watcher->movable)) return address_of(wrapper);
    return address_of(wrapper) - owner->watch.address + watcher->identity(&owner->watch);
}
