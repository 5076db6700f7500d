// Wrappers and owners: the twin in C of _core/pure_state.py and _core/pure_ownership.py, which describe them.
// An owner's address, kind and state may change between two uses, so nothing caches them.
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>
#include <stdint.h>
#include <structmember.h>

#include "../include/cxxmirror/watch.h"

#ifdef Py_GIL_DISABLED
#error "The accelerator relies on the GIL."
#endif

#pragma GCC visibility push(hidden)

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define INLINE static inline __attribute__((always_inline))
#define ITEM(Type, tuple, index) ((Type *)((PyTupleObject *)(tuple))->ob_item[index])

typedef uint64_t Slot;
typedef Slot (*Thunk)(const Slot *);
typedef double (*FloatingThunk)(const Slot *);

enum { DEAD, LIVE, DEPENDENT };
enum { OBJECT, VIEW, SHARED, RELEASED, BLOCK, HELD, BORROWED, LINK };
enum { READ_ONLY = 1, OUTSIDE = 2, OWNING = 4, SUBCLASSED = 8 };

typedef struct Wrapper Wrapper;

typedef struct Owner {
    PyObject_HEAD
    union {
        CxxWatch watch;  // only its address, size, shift, epoch and ending mean anything unless it `is_watched`
        int state;       // the watch's first member, so a free on any thread ends the owner
    };
    Slot address;
    PyObject *destroy;  // None while unarmed
    PyObject *roots;    // a tuple of owners
    // None, one Owner, or a dict by identity. Read it through `keeps_something`, `owner_keeps` and `owner_kept_by`.
    PyObject *kept_items;
    Py_ssize_t size, keepers, retained;
    int kind;
    bool is_watched;
    bool listed;  // a mark for walks over owners, during which no other code runs
    // The collector need not see an owner until it refers to something that may lead back to it. Until then,
    // it need not see one of its wrappers either.
    bool tracked;
    Wrapper *unseen;
    // The rest is for a place, whose kind is BORROWED.
    struct Owner *parent;
    Thunk witness;
    Slot container;  // where it was before the parent moved
    uint32_t epochs;
    uint32_t parent_epoch;  // one more than that of a parent which is copied in place of moved, or zero
    uint8_t depth;
    bool is_element;
} Owner;

struct Wrapper {
    PyObject_HEAD
    Slot origin;   // its address, less how far its owner's watch has moved
    Owner *owner;  // NULL until it is attached
    PyObject *extent, *weak_references;
    int flags;
    bool untracked;  // it has no owner yet, or it is its owner's `unseen`
};

typedef struct {
    PyObject_HEAD
    Py_ssize_t bytes, count, watchers;
    PyObject *admit;
} Ledger;

extern PyTypeObject OwnerType, WrapperType, LedgerType, DestructorType;
extern Ledger ledger;
extern CxxWatcher *watcher;  // NULL until a shim has lent it
extern Owner *unowned_owner, *null_owner, *closed_owner, *given_away_owner;

// Readies these types, and adds them to the module with the markers, the constants and the functions.
int add_state(PyObject *module);

INLINE bool is_owner(const PyObject *object) { return object->ob_type == &OwnerType; }
INLINE Py_ssize_t root_count(const Owner *owner) { return Py_SIZE(owner->roots); }
INLINE Owner *const *roots_of(const Owner *owner) { return (Owner *const *)((PyTupleObject *)owner->roots)->ob_item; }
// A group has no memory of its own, and stands for its roots.
INLINE bool is_group(const Owner *owner) { return !owner->address && root_count(owner); }

// The size that tells the owner of what C++ lends to a callback from other owners that have no memory.
enum { LOAN_SIZE = 1 };
INLINE bool is_loan(const Owner *owner) { return !owner->address && owner->size == LOAN_SIZE; }

INLINE bool keeps_something(const Owner *owner) {
    return owner->kept_items != Py_None && (is_owner(owner->kept_items) || PyDict_GET_SIZE(owner->kept_items));
}

bool place_is_there(Owner *place);

INLINE bool is_alive(const Owner *owner) {
    if (LIKELY(owner->state != DEPENDENT)) return owner->state == LIVE;
    uint32_t epochs = 0;
    for (Py_ssize_t i = 0; i < root_count(owner); ++i) {
        if (roots_of(owner)[i]->state == DEAD) return false;
        epochs += roots_of(owner)[i]->watch.epoch;
    }
    if (owner->kind != BORROWED) return true;
    return epochs == owner->epochs && (!owner->watch.is_checked || place_is_there((Owner *)owner));
}

// Whether this memory is part of the object or the block that the owner stands for.
INLINE bool owner_covers(const Owner *owner, Slot address, Slot size) {
    Slot offset = address - owner->watch.address;
    return offset <= owner->watch.size && (size <= owner->watch.size - offset || owner->kind == BLOCK);
}

INLINE Slot shift_of(const Owner *owner) { return owner ? owner->watch.shift : 0; }
INLINE Slot address_of(const Wrapper *wrapper) { return wrapper->origin + shift_of(wrapper->owner); }

INLINE void wrapper_track(Wrapper *wrapper) {
    if (!wrapper->untracked) return;
    if (wrapper->owner) wrapper->owner->unseen = NULL;
    wrapper->untracked = false;
    PyObject_GC_Track(wrapper);
}

INLINE void owner_track(Owner *owner) {
    if (owner->tracked) return;
    owner->tracked = true;
    PyObject_GC_Track(owner);
    if (owner->unseen) wrapper_track(owner->unseen);
}

// Takes the reference to `owner`, which may be NULL, and returns the one that the wrapper had.
INLINE Owner *wrapper_exchange_owner(Wrapper *wrapper, Owner *owner) {
    Owner *former = wrapper->owner;
    if (wrapper->untracked && former) former->unseen = NULL;
    wrapper->owner = NULL;
    if (wrapper->untracked && owner && !owner->tracked && !owner->unseen) owner->unseen = wrapper;
    else if (owner) wrapper_track(wrapper);
    wrapper->owner = owner;
    return former;
}

INLINE void wrapper_set_owner(Wrapper *wrapper, Owner *owner) {
    Py_XDECREF(wrapper_exchange_owner(wrapper, (Owner *)Py_XNewRef(owner)));
}

// Objects that were freed and wait to be used again, which saves a trip to the allocator.
enum { MOST_SPARE = 64 };
typedef struct {
    int count;
    void *objects[MOST_SPARE];
} Spares;

INLINE void *take_spare(Spares *spares) {
    PyObject *object = spares->objects[--spares->count];
#if defined(Py_REF_DEBUG) || defined(Py_TRACE_REFS)
    _Py_NewReference(object);
#else
    object->ob_refcnt = 1;
#endif
    return object;
}

INLINE bool put_spare(Spares *spares, void *object) {
    return spares->count < MOST_SPARE && (spares->objects[spares->count++] = object);
}

// Below, an object that is returned is a new reference, NULL and -1 mean an error, and arguments are borrowed.

// ---- owner.c: making and destroying ----

Owner *owner_new(Slot address, PyObject *destroy, Py_ssize_t size, int kind);
// A `destroy` that calls a thunk of one address.
PyObject *destructor_of(Thunk thunk);
// Takes the duty to destroy away, and returns it. None if the owner had none.
PyObject *owner_disarm(Owner *owner);
void owner_arm(Owner *owner, PyObject *destroy);
// Destroys the object and lets go of what it keeps: at once, or after its last keeper. No error may be set.
int owner_finalize_now(Owner *owner);
int ready_owners(void);

// ---- keeping.c: who keeps whom alive ----

// Keeps an owner or any Python object alive until the roots of `keeper` have been destroyed.
int owner_keep(Owner *keeper, PyObject *item);
// With no regard to the roots of either.
int owner_keep_alone(Owner *keeper, PyObject *item);
int owner_ensure_dict(Owner *owner);
// The same as `owner_keep`, but if the two become garbage together, the item need not wait for the keeper.
int owner_hold(Owner *keeper, PyObject *item);
// Whether `keeper` itself keeps `item`.
int owner_keeps(const Owner *keeper, const Owner *item);
// Makes `owner` hold `sources` and their roots, and be valid only while they are.
int owner_depend(Owner *owner, Owner *const *sources, Py_ssize_t count);
// The owner of something that may point into any of `sources`.
Owner *owner_joint(Owner *const *sources, Py_ssize_t count);
// An owner for memory that belongs to Python objects.
Owner *owner_holding(PyObject *const *objects, Py_ssize_t count);
// A list of what a copy of an object under this owner inherits.
PyObject *owner_kept_by(Owner *owner);
// What the owner itself keeps, as its own dict by identity, or None.
PyObject *owner_kept_dict(Owner *owner);
// Whether pointers obtained through `owner` belong to its roots alone, as `sources_of` decides.
bool owner_is_skipped(const Owner *owner, const Slot *addresses, Py_ssize_t count);

// Whether it is a view, and none of these addresses lies in it.
bool owner_is_outside(const Owner *owner, const Slot *addresses, Py_ssize_t count);
// Makes `keeper` keep what a holder keeps for good, which is at most twice `FEW_KEPT`. A new one leaves its roots out.
enum { FEW_KEPT = 8 };
int owner_inherit_few(Owner *keeper, Owner *holder, bool is_new);

// ---- places.c: borrowed memory ----

// A result that is an element of the container at this address. The witness may be NULL.
typedef struct {
    Thunk witness;
    Slot container;
} Element;

// Notes which memory an owner stands for, and lets the watcher end it.
void owner_watch(Owner *owner, Slot address, Slot size, int role);
// The same for a shared_ptr's owner. Its object cannot be freed, so only a pool needs to be in the table.
INLINE void owner_stand_for(Owner *owner, Slot address, bool is_pool) {
    owner->watch.address = address;
    owner->watch.size = owner->size;
    if (is_pool) owner_watch(owner, address, owner->size, CXX_FIXED);
}
INLINE void owner_note_copied(Owner *place, Slot address) {
    if (place->kind == BORROWED && place->watch.address == address) place->watch.is_copied = true;
}
// The owner of `size` bytes that are borrowed from `lender`, through `source`. That and `element` may be NULL.
Owner *owner_place(Owner *lender, Owner *source, Slot address, Slot size, const Element *element, bool is_pool);
// An owner that also stops C++ from freeing the block at this address.
Owner *owner_pin(Owner *owner, Slot address);
// Whether a place's memory is, or belongs to, an element that was removed and lives only as long as it is held.
bool holds_remains(const Owner *owner);
// Whether holding its roots does as well as holding it.
INLINE bool is_dispensable(const Owner *owner) { return is_group(owner) && !holds_remains(owner); }
// Ends every place in an element of this size that was removed, once a call has moved from it.
void owner_end_if_removed(Owner *owner, Slot size);
void release_roots(PyObject *roots);
// Its address, or what that was before its element moved.
Slot wrapper_identity(Wrapper *wrapper);

// ---- wrapper.c ----

Wrapper *wrapper_new(PyTypeObject *type);
// Takes the reference to `owner`, even when it fails.
int wrapper_attach(Wrapper *wrapper, Slot address, Owner *owner, int flags);
int wrapper_attach_extent(Wrapper *wrapper, Slot address, Owner *owner, int flags, PyObject *extent);
// Makes the instances of a class that adds nothing to State quick to make and to free.
void wrapper_speed_up(PyTypeObject *type);
// Sets the ValueError for a wrapper whose owner is missing or not alive.
void raise_unusable(Wrapper *wrapper);

// ---- pointer.c ----

// Methods for Pointer, by name.
PyObject *pointer_methods(void);

// ---- bonds.c: the shared_ptr of an instance of a Python subclass ----

// Gives the owner of a new holder of it, or NULL if the instance can have none.
int share_in(Wrapper *instance, Owner **share);
// Gives up Python's share, and returns whether C++ has none either.
int let_go_of_share(Wrapper *instance);
// Borrowed. Another thread may take a share while the collector clears the weak references to an instance.
Wrapper *bonded_instance(uint64_t identity);

// ---- lock.c ----

PyObject *lock_shared(PyObject *module, PyObject *descriptor);

// ---- interrupts.c: Ctrl-C inside a finalizer ----

// Clears the error of code that has no caller to raise to. One from a signal handler is raised again as soon as
// Python code runs, and any other is printed with `context`, which may be NULL.
void report_from_finalizer(PyObject *context);
// Bracket Python code that a finalizer runs, so that an interrupt that is already due comes after it.
PyObject *hold_interrupt(void);
void release_interrupt(PyObject *held);
extern PyObject *postponed_interrupt;  // NULL unless one waits to be raised again

#pragma GCC visibility pop
