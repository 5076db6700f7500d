// Objects of bound classes: by value, reference or pointer, and through smart pointers.
#include "call.h"
#include "links.h"

enum { STEP = 4 };  // the rank of one step from a class to its base; the ways of passing one class rank in between
enum {
    CONVERTS = 1,       // a converting constructor may make the object
    TAKES_FOREIGN = 2,  // and so may a preset's conversion
    TAKES_ARRAY = 4,    // a list of objects may stand for it
    PREFERRED = 8,      // `T&&` is not the last choice
    ANY_KIND = 16,      // a raw pointer, which takes whatever the wrapper owns, however it would be released
    IF_BORROWED = 32,   // only an object that Python did not allocate is freed
    ON_SUCCESS = 64,    // it is freed only if the result is zero
    KEEPS = 128,        // its deleter may point into the call's sources
};

static Class *load_target(Wire *wire) {
    if (!(wire->target = (Class *)wire_resolve(wire, "native_class"))) return NULL;
    wire->python = wire->target->python;
    return wire->target;
}

INLINE Class *target_of(Wire *wire) { return LIKELY(wire->target) ? wire->target : load_target(wire); }

// A class that is bound on first use is not compiled merely to find that a value is none of its objects.
static Relation *first_relation(Wire *wire, PyObject *value) {
    static Relation unrelated = {-1};
    PyObject *may_take = PyObject_CallMethod(wire->resolver, "may_take", "OO", wire->spec, value);
    Py_XDECREF(may_take);
    if (may_take == Py_False) return &unrelated;
    return may_take && load_target(wire) ? relation_to(wire->target, Py_TYPE(value)) : NULL;
}

INLINE Relation *relation_of(Wire *wire, PyObject *value) {
    return LIKELY(wire->target) ? relation_to(wire->target, Py_TYPE(value)) : first_relation(wire, value);
}

int hold_pointer(Wrapper *wrapper, Frame *frame, bool writable, Slot *address) {
    if (wrapper->owner == null_owner) return *address = 0, LOWERED;
    if (!wrapper->owner || !is_alive(wrapper->owner) || (writable && wrapper->flags & READ_ONLY)) return MISFITS;
    *address = address_of(wrapper);
    if (frame_hold(frame, wrapper->owner) < 0) return -1;
    return wrapper->flags & SUBCLASSED ? frame_hold(frame, wrapper) : LOWERED;
}

int hold_object(Wrapper *wrapper, Frame *frame, bool writable, Slot *address) {
    if (wrapper->owner == null_owner || wrapper->flags & OUTSIDE) return MISFITS;
    return hold_pointer(wrapper, frame, writable, address);
}

Owner *take_related(Wire *wire, PyObject *value, int allowed, Slot *slot) {
    Relation *relation = wire->target ? table_get(&wire->target->relations, Py_TYPE(value)->tp_version_tag) : NULL;
    const Wrapper *wrapper = (const Wrapper *)value;
    if (!relation || relation->steps < 0 || wrapper->flags & wire->forbidden & ~allowed) return NULL;
    if (!wrapper->owner || !is_alive(wrapper->owner) || !address_of(wrapper)) return NULL;
    *slot = upcast(relation, address_of(wrapper));
    return wrapper->owner;
}

// ---- What all of them share ----

static Rank rank_related(Wire *wire, PyObject *value, const Relation *relation) {
    if (value == Py_None && wire->nullable) return EXACT + 5;
    if (relation->steps < 0 || (wire->writable && ((Wrapper *)value)->flags & READ_ONLY)) return NO_RANK;
    return relation->steps * STEP + wire->order;
}

static bool may_be_array(const Wire *wire, PyObject *value) {
    return wire->options & TAKES_ARRAY && is_list(value);
}

static Rank rank_object(Wire *wire, PyObject *value) {
    if (may_be_array(wire, value)) return twin_rank(wire, value);
    Relation *relation = relation_of(wire, value);
    if (!relation) return RANK_FAILED;
    Rank fit = rank_related(wire, value, relation);
    if (fit != NO_RANK) return fit;
    if (wire->options & TAKES_FOREIGN && relation->foreign) return FOREIGN + wire->order;
    return wire->options & CONVERTS && wire->target ? rank_plus(implicit_rank(wire->target, value), IMPLICIT) : NO_RANK;
}

static Rank estimate_object(Wire *wire, PyObject *value) {
    if (!(wire->options & CONVERTS) || may_be_array(wire, value)) return EXACT;
    Relation *relation = relation_of(wire, value);
    if (!relation) return RANK_FAILED;
    return rank_related(wire, value, relation) == NO_RANK && !relation->foreign ? IMPLICIT : EXACT;
}

// Gives the wrapper that is passed, which the frame or the caller holds, or NULL for None.
static int lower_wrapper(Wire *wire, PyObject *value, Frame *frame, Slot *slot, Wrapper **wrapper) {
    if (value == Py_None && wire->nullable) return *wrapper = NULL, *slot = 0, LOWERED;
    Relation *relation = relation_of(wire, value);
    if (!relation) return -1;
    if (relation->steps < 0) {
        if (wire->options & TAKES_FOREIGN && relation->foreign) value = PyObject_CallOneArg(relation->foreign, value);
        else value = wire->options & CONVERTS && wire->target ? convert_implicitly(wire->target, value) : NO_MATCH;
        if (value == NO_MATCH || value == DECLINED) return MISFITS;
        if (!is_result(value) || frame_adopt(frame, value, RECORD) < 0) return -1;
        if (!(relation = relation_of(wire, value))) return -1;
        if (relation->steps < 0) return MISFITS;
    }
    int status =
        (wire->nullable ? hold_pointer : hold_object)(*wrapper = (Wrapper *)value, frame, wire->writable, slot);
    if (!status && *slot) *slot = upcast(relation, *slot);
    return status;
}

static int lower_object(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    Wrapper *wrapper;
    if (may_be_array(wire, value)) return twin_lower(wire, value, frame, slot);
    return lower_wrapper(wire, value, frame, slot, &wrapper);
}

static void make_quick(Wire *wire) {
    wire->quick = QUICK_OBJECT;
    wire->forbidden = OUTSIDE | SUBCLASSED | (wire->writable ? READ_ONLY : 0);
}

// Takes the reference to `owner`, which may be NULL with an error.
static PyObject *wrap(const Class *cls, Slot address, Owner *owner, int flags) {
    Wrapper *wrapper = owner ? wrapper_new(cls->python) : NULL;
    if (!wrapper) return Py_XDECREF(owner), NULL;
    if (wrapper_attach(wrapper, address, owner, flags) < 0) Py_CLEAR(wrapper);
    return (PyObject *)wrapper;
}

static PyObject *subclass_instance(const Wire *wire, Slot address) {
    PyObject *instance = instance_at(address);
    return instance && PyObject_TypeCheck(instance, wire->python) ? instance : NULL;
}

// ---- Receivers, references and pointers ----

static int lower_ending(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    Wrapper *wrapper;
    int status = lower_wrapper(wire, value, frame, slot, &wrapper);
    if (status) return status;
    Gift *gift = frame_add_gift(frame, wrapper);
    if (!gift) return -1;
    gift->is_moved = true;
    gift->is_source = frame->sources >> frame->argument & 1;
    return LOWERED;
}

static int choose_lowering(Wire *wire, bool ends) {
    if (ends) wire->kind.lower = lower_ending;
    else make_quick(wire);
    return 0;
}

static int read_this(Wire *wire, PyObject *arguments) {
    const char *key, *mode;
    int ends = false;
    if (!PyArg_ParseTuple(arguments, "ss|p", &key, &mode, &ends)) return -1;
    wire->order = !strcmp(mode, "mutable") ? 0 : !strcmp(mode, "const") ? 1 : 2;
    wire->writable = wire->order != 1;
    return choose_lowering(wire, ends);
}

static int read_reference(Wire *wire, PyObject *arguments) {
    PyObject *key, *constness;
    if (!PyArg_ParseTuple(arguments, "OO", &key, &constness)) return -1;
    wire->flags = flags_from(constness);
    wire->nullable = !strcmp(wire->kind.name, "pointer");
    wire->writable = !wire->flags;
    wire->order = 2 * wire->nullable + !wire->writable;
    wire->options = TAKES_FOREIGN | (!wire->nullable && !wire->writable ? CONVERTS : 0) |
                    (wire->nullable && wire->flags == READ_ONLY ? TAKES_ARRAY : 0);
    wire->lends = true;
    return make_quick(wire), 0;
}

static PyObject *lift_reference(Wire *wire, Slot address, Frame *frame) {
    if (!address) return Py_NewRef(Py_None);
    Class *cls = target_of(wire);
    if (!cls || (cls->polymorphic && !(cls = most_derived(cls, &address)))) return NULL;
    int flags = result_flags(wire, frame);
    for (int argument = 0; argument < frame->given; ++argument) {
        Wrapper *same = candidate(frame, argument);
        if (same && address_of(same) == address && (same->flags & READ_ONLY) == flags &&
            PyObject_TypeCheck(same, cls->python) && same->owner && is_alive(same->owner)) {
            return Py_NewRef(same);
        }
    }
    PyObject *instance = subclass_instance(wire, address);
    if (instance) return Py_NewRef(instance);
    Owner *place = frame_place(frame, address, cls->footprint, cls->is_pool);
    if (UNLIKELY(cls->copies_to_move) && place) owner_note_copied(place, address);
    return wrap(cls, address, place, flags);
}

static int read_moved(Wire *wire, PyObject *arguments) {
    PyObject *key;
    int prefers, ends = false;
    if (!PyArg_ParseTuple(arguments, "Op|p", &key, &prefers, &ends)) return -1;
    wire->writable = wire->lends = true;
    wire->options = TAKES_FOREIGN | CONVERTS | (prefers ? PREFERRED : 0);
    return choose_lowering(wire, ends);
}

// A wrapper is an lvalue.
static Rank rank_moved(Wire *wire, PyObject *value) {
    Rank fit = rank_object(wire, value);
    return wire->options & PREFERRED ? fit : rank_plus(fit, fit == FOREIGN ? 2 : fit > FOREIGN ? 1 : MOVED);
}

// ---- Values ----

static int read_value(Wire *wire, PyObject *arguments) {
    PyObject *key;
    int is_const;
    if (!PyArg_ParseTuple(arguments, "Op", &key, &is_const)) return -1;
    wire->flags = is_const ? READ_ONLY : 0;
    wire->order = 1;
    wire->options = TAKES_FOREIGN | CONVERTS;
    return make_quick(wire), 0;
}

static PyObject *lift_value(Wire *wire, Slot address, Frame *frame) {
    Class *cls = target_of(wire);
    Wrapper *wrapper = cls ? wrapper_new(cls->python) : NULL;
    if (wrapper && class_adopt(cls, wrapper, address, cls->destroy, wire->flags, frame) < 0) Py_CLEAR(wrapper);
    return (PyObject *)wrapper;
}

int lifts_without_frame(Wire *wire) {
    if (wire->kind.lift_address != lift_value) return wire->direct || wire->hashable;
    return target_of(wire) ? !wire->target->is_view : -1;
}

// ---- Pointers that carry ownership ----

static int read_owned(Wire *wire, PyObject *arguments) {
    PyObject *key, *release;
    int is_const, any_kind, keeps = false;
    if (!PyArg_ParseTuple(arguments, "OpOp|p", &key, &is_const, &release, &any_kind, &keeps)) return -1;
    wire->flags = is_const ? READ_ONLY : 0;
    wire->nullable = true;
    wire->writable = !is_const;
    wire->options = (any_kind ? ANY_KIND : 0) | (keeps ? KEEPS : 0);
    return PyObject_IsTrue(release) && !(wire->helper = wire_destructor(wire, release)) ? -1 : 0;
}

static Rank rank_owned(Wire *wire, PyObject *value) { return rank_plus(rank_object(wire, value), MOVED); }

// An object that has been shared is for the reference, which can take it back from its shared_ptr.
static int lower_owned(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    Wrapper *wrapper;
    int status = lower_wrapper(wire, value, frame, slot, &wrapper);
    if (status || !*slot) return status;
    int kind = wrapper->owner->kind;
    bool is_deleted = kind == OBJECT || kind == VIEW, is_released = kind == RELEASED;
    if (!(wire->options & ANY_KIND ? is_deleted || is_released : wire->helper ? is_released : is_deleted))
        return MISFITS;
    Gift *gift = frame_add_gift(frame, wrapper);
    if (!gift) return -1;
    gift->is_unique = !(wire->options & ANY_KIND);
    return LOWERED;
}

// It may be an object that went in earlier, along with what it keeps.
static int keep_what_went_in(Owner *owner, const Frame *frame) {
    PyObject *source = frame_first_source(frame);
    if (!source || !is_owner(source) || !(keeps_something((Owner *)source) || is_group((Owner *)source))) return 0;
    EACH_HOLDER (holder, (Owner *)source) {
        if (!owner_keeps_many(holder)) continue;
        PyObject *done = call_linking("inherit", "(OOOO)", owner, source, Py_True, Py_None);
        return done ? (Py_DECREF(done), 0) : -1;
    }
    PyObject *kept = owner_kept_by((Owner *)source);
    int status = kept ? 0 : -1;
    for (Py_ssize_t i = 0; !status && i < PyList_GET_SIZE(kept); ++i) {
        if (!is_wrapper(PyList_GET_ITEM(kept, i))) status = owner_keep(owner, PyList_GET_ITEM(kept, i));
    }
    Py_XDECREF(kept);
    return status;
}

static int keep_sources(Owner *owner, const Frame *frame) {
    PyObject *sources = frame_source_list(frame);
    int status = sources ? keep_all(owner, sources) : -1;
    Py_XDECREF(sources);
    return status;
}

static PyObject *lift_owned(Wire *wire, Slot raw, Frame *frame) {
    if (!raw) return Py_NewRef(Py_None);
    Slot address = raw;
    Class *cls = target_of(wire) ? most_derived(wire->target, &address) : NULL;
    if (!cls) return NULL;
    if (UNLIKELY(instance_at(address))) {
        PyObject *boxed = from_unsigned(raw), *instance = boxed ? twin_lift(wire, boxed, frame) : NULL;
        return Py_XDECREF(boxed), instance;
    }
    PyObject *destroy = wire->helper ? wire->helper : wire->target->destroy;
    Owner *owner = owner_new(raw, destroy, cls->size, wire->helper ? RELEASED : OBJECT);
    if (owner && keep_what_went_in(owner, frame) < 0) Py_CLEAR(owner);
    if (owner && wire->options & KEEPS && keep_sources(owner, frame) < 0) Py_CLEAR(owner);
    return wrap(cls, address, owner, OWNING | wire->flags);
}

static int read_freed(Wire *wire, PyObject *arguments) {
    const char *key, *when;
    if (!PyArg_ParseTuple(arguments, "ss", &key, &when)) return -1;
    wire->order = 2;
    wire->nullable = true;
    wire->writable = !strcmp(when, "borrowed");
    wire->options = wire->writable ? IF_BORROWED : !strcmp(when, "on success") ? ON_SUCCESS : 0;
    return 0;
}

static int lower_freed(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    Wrapper *wrapper;
    int status = lower_wrapper(wire, value, frame, slot, &wrapper);
    if (status || !*slot) return status;
    Owner *owner = wrapper->owner;
    bool is_inside = owner->kind != RELEASED && address_of(wrapper) - owner->address < (Slot)owner->size;
    if (wire->options & IF_BORROWED && is_inside) return LOWERED;
    // The object that is asked to free it knows that it is gone; any other keeper does not.
    PyObject *asked = frame->holds[0].object;
    int aware = is_owner(asked) ? owner_keeps((Owner *)asked, owner) : 0;
    if (aware < 0) return -1;
    if (wrapper->flags & OWNING && owner->keepers > aware) {
        PyObject *times = is_owner(asked) ? call_linking("times_kept", "(OO)", asked, owner) : PyLong_FromLong(0);
        if (!times) return -1;
        aware = PyLong_AsLong(times);
        Py_DECREF(times);
        if (owner->keepers > aware) return MISFITS;
    }
    Gift *gift = frame_add_gift(frame, wrapper);
    if (!gift) return -1;
    gift->freed = true;
    gift->on_success = wire->options & ON_SUCCESS;
    return LOWERED;
}

// ---- Shared pointers ----

static int read_shared(Wire *wire, PyObject *arguments) {
    PyObject *key;
    int is_const;
    if (!PyArg_ParseTuple(arguments, "Op", &key, &is_const)) return -1;
    wire->flags = is_const ? READ_ONLY : 0;
    wire->order = 3;
    wire->nullable = true;
    wire->writable = !is_const;
    wire->options = TAKES_FOREIGN;
    return (wire->helper = wire_destructor(wire, NULL)) ? 0 : -1;
}

static Rank rank_shared(Wire *wire, PyObject *value) {
    Rank fit = rank_object(wire, value);
    return fit == FOREIGN + wire->order ? FOREIGN : fit;
}

static int lower_shared(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    Wrapper *wrapper;
    int status = lower_wrapper(wire, value, frame, slot, &wrapper);
    if (status || !*slot) return status;
    Slot *record = frame_cells(frame, 3);
    if (!record) return -1;
    record[0] = *slot;
    record[1] = 0;
    record[2] = (Slot)wrapper->owner;
    *slot = (Slot)record;
    if (!(wrapper->flags & SUBCLASSED)) return holder_of(wire->target, wrapper, &record[1]);
    Owner *share;
    if (share_in(wrapper, &share) < 0) return -1;
    if (share) return record[1] = share->address, frame_adopt(frame, share, RECORD);
    PyObject *halves = PyTuple_Pack(2, wrapper, wrapper->owner);
    record[2] = (Slot)halves;
    return frame_adopt(frame, halves, RECORD);
}

static PyObject *lift_shared(Wire *wire, PyObject *raw, Frame *frame) {
    if (raw == Py_None) return Py_NewRef(raw);
    Slot address = slot_of(PyTuple_GET_ITEM(raw, 0));
    Class *cls = target_of(wire) ? most_derived(wire->target, &address) : NULL;
    Owner *owner = cls ? owner_new(slot_of(PyTuple_GET_ITEM(raw, 1)), wire->helper, cls->size, SHARED) : NULL;
    if (owner) owner_stand_for(owner, address, cls->is_pool);
    PyObject *instance = owner ? Py_XNewRef(subclass_instance(wire, address)) : NULL;
    return instance ? (Py_DECREF(owner), instance) : wrap(cls, address, owner, OWNING | wire->flags);
}

const Kind object_kinds[] = {
    {"this", read_this, rank_object, lower_object},
    {"reference", read_reference, rank_object, lower_object, NULL, lift_reference, estimate_object},
    {"pointer", read_reference, rank_object, lower_object, NULL, lift_reference},
    {"moved", read_moved, rank_moved, lower_object, NULL, lift_reference},
    {"value", read_value, rank_object, lower_object, NULL, lift_value, estimate_object},
    {"owned", read_owned, rank_owned, lower_owned, NULL, lift_owned},
    {"freed", read_freed, rank_object, lower_freed},
    {"shared", read_shared, rank_shared, lower_shared, lift_shared},
    {NULL},
};
