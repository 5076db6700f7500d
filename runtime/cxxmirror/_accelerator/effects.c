// Keeping alive what a call connects, as in _call/effects.py.
#include "call.h"
#include "links.h"

#define EACH_HOLD(hold, frame, of)                                                          \
    for (const Hold *hold = (frame)->holds; hold < (frame)->holds + (frame)->count; ++hold) \
        if (hold->argument == (of))

// What an owned view looks at is not among the holders of what it keeps.
INLINE bool holds_for(const Owner *holder, const Owner *source) {
    return holder == source || !source->address || source->kind == BORROWED || source->kind == SHARED;
}

bool passes_on(Owner *source, bool with_roots) {
    EACH_HOLDER (holder, source) {
        if (holds_for(holder, source) && (holder == unowned_owner ? has_links(holder) : keeps_something(holder)))
            return true;
    }
    return with_roots && source->address && root_count(source);
}

static bool is_keeper(const Owner *holder, const Owner *keeper, bool is_new) {
    bool found = holder == keeper;
    for (Py_ssize_t i = 0; !found && !is_new && i < root_count(keeper); ++i) found = holder == roots_of(keeper)[i];
    return found;
}

// As `inherit` in _core/linking.py, to which it leaves many items, and links that a copy needs without its words.
static int inherit(Owner *keeper, Owner *source, bool is_new, PyObject *offsets) {
    EACH_HOLDER (holder, source) {
        if (!holds_for(holder, source) || is_keeper(holder, keeper, is_new)) continue;
        PyObject *kept = holder->kept_items;
        bool has_many = holder != unowned_owner && PyDict_Check(kept) && PyDict_GET_SIZE(kept) > 2 * FEW_KEPT;
        if (!has_many && (offsets || !has_links(holder))) continue;
        PyObject *done =
            call_linking("inherit", "(OOOO)", keeper, source, is_new ? Py_True : Py_False, offsets ? offsets : Py_None);
        return done ? (Py_DECREF(done), 0) : -1;
    }
    EACH_HOLDER (holder, source) {
        if (!holds_for(holder, source)) continue;
        if (is_keeper(holder, keeper, is_new)
                ? pin_links(holder) < 0
                : holder != unowned_owner && owner_inherit_few(keeper, holder, is_new) < 0) {
            return -1;
        }
    }
    if (!offsets || keeper->kind == VIEW) return 0;
    Slot size = PyLong_AsSize_t(PyList_GET_ITEM(offsets, Py_SIZE(offsets) - 1)) + sizeof(Slot);
    return take_links(keeper, source, keeper->watch.address, size);
}

// Makes `keeper` keep what `source` keeps, and perhaps what it views.
static int pass_on(Owner *source, Owner *keeper, bool with_roots, bool is_new, PyObject *offsets) {
    if (passes_on(source, false) && inherit(keeper, source, is_new, offsets) < 0) return -1;
    return with_roots && source->address ? keep_all(keeper, source->roots) : 0;
}

static int keep_for_good(PyObject *item) {
    if (owner_keep(unowned_owner, item) < 0) return -1;
    if (Py_IS_TYPE(item, &CallbackType)) ((Callback *)item)->is_kept_for_good = true;
    return 0;
}

static int apply_to(const Effect *effect, PyObject *item, Owner *keeper, bool is_new) {
    if (effect->kind == HOLD_BACK && keeper->kind != SHARED) return 0;
    if (effect->kind == HOLD || effect->kind == HOLD_BACK) return owner_hold(keeper, item);
    if (effect->kind == KEEP) return keeper == unowned_owner ? keep_for_good(item) : owner_keep(keeper, item);
    if (!is_owner(item)) return 0;
    if (pass_on((Owner *)item, keeper, effect->kind != INHERIT, is_new, is_new ? effect->offsets : NULL) < 0) return -1;
    return effect->kind == SWAP ? pass_on(keeper, (Owner *)item, true, false, NULL) : 0;
}

static int apply(const Effect *effect, const Frame *frame, Owner *keeper, bool is_new) {
    int status = 0;
    Py_INCREF(keeper);
    EACH_HOLD (hold, frame, effect->source) {
        if (!status) status = apply_to(effect, hold->object, keeper, is_new);
    }
    Py_DECREF(keeper);
    return status;
}

// Result 0 is the thunk's, and the others are Outs.
static PyObject *result_at(const Frame *frame, PyObject *result, int index) {
    PyObject *out = index ? frame->values[index] : NULL;
    return !index ? result : out && is_out(out) ? out_value(out) : Py_None;
}

static Owner *owned(PyObject *result) {
    return is_wrapper(result) && ((Wrapper *)result)->flags & OWNING ? ((Wrapper *)result)->owner : NULL;
}

// To each object that a result owns, alone or in a container. Nothing else has that container yet.
static int apply_to_owned(const Effect *effect, const Frame *frame, PyObject *result) {
    if (is_wrapper(result)) return owned(result) ? apply(effect, frame, owned(result), true) : 0;
    if (Py_IS_TYPE(result, optional_type)) return apply_to_owned(effect, frame, *held_by(result));
    int status = 0;
    PyObject *key, *item;
    for (Py_ssize_t at = 0; !status && PyDict_Check(result) && PyDict_Next(result, &at, &key, &item);) {
        status = apply_to_owned(effect, frame, key) < 0 ? -1 : apply_to_owned(effect, frame, item);
    }
    if (!is_list(result) && !PyAnySet_Check(result)) return status;
    PyObject *items = PySequence_Tuple(result);
    for (Py_ssize_t i = 0; items && !status && i < Py_SIZE(items); ++i) {
        status = apply_to_owned(effect, frame, PyTuple_GET_ITEM(items, i));
    }
    Py_XDECREF(items);
    return items ? status : -1;
}

// With no receiver and no result to keep an argument, C++ can only have put it in another argument or in a global.
static Owner *last_resort(const Frame *frame, int source) {
    Owner *first = frame_first_owner(frame);
    EACH_HOLD (hold, frame, source) return first && (PyObject *)first != hold->object ? first : unowned_owner;
    return unowned_owner;
}

// A function is mostly given the same callback again and again.
INLINE bool is_settled(const Effect *effect, const Frame *frame) {
    EACH_HOLD (hold, frame, effect->source) {
        if (!Py_IS_TYPE(hold->object, &CallbackType) || !((Callback *)hold->object)->is_kept_for_good) return false;
    }
    return true;
}

static int hold_constructed(const Overload *overload, Frame *frame, PyObject *made) {
    if (!made || !is_wrapper(made) || !((Wrapper *)made)->owner) return 0;
    if (frame_hold_for(frame, ((Wrapper *)made)->owner, CONSTRUCTED) < 0) return -1;
    return overload->subclassed ? frame_hold_for(frame, made, CONSTRUCTED) : 0;
}

static int apply_effect(const Effect *effect, const Frame *frame, Owner *receiver, PyObject *result, int results) {
    if (receiver && effect->target == ON_HOLDER) return apply(effect, frame, receiver, false);
    if (effect->target == ON_PROCESS) return apply(effect, frame, unowned_owner, false);
    int status = 0;
    bool is_applied = effect->target != ON_HOLDER || !result;
    EACH_HOLD (hold, frame, effect->target) {
        if (!status && is_owner(hold->object)) status = apply(effect, frame, (Owner *)hold->object, false);
    }
    for (int i = 0; !status && effect->target < 0 && i < results; ++i) {
        PyObject *each = result_at(frame, result, i);
        if (effect->target == ON_RESULTS || (owned(each) && (is_applied = true))) {
            status = apply_to_owned(effect, frame, each);
        }
    }
    return status || is_applied ? status : apply(effect, frame, last_resort(frame, effect->source), false);
}

int hold_by_pointees(const Overload *overload, const Slot *slots, Frame *frame) {
    Owner *owner = frame_first_owner(frame);
    if (!owner || !passes_on(owner, true)) return 0;
    unsigned long long base = slots[overload->new_scratch != NULL];
    PyObject *done = call_linking("hold_by_pointees", "(OKO)", owner, base, overload->pointees);
    return done ? (Py_DECREF(done), 0) : -1;
}

int apply_effects(const Overload *overload, Frame *frame, PyObject *result) {
    Owner *receiver = overload->this ? frame_first_owner(frame) : NULL;
    int results = !result ? 0 : frame->has_steps ? frame->given : 1;  // only a step writes to an Out
    if (UNLIKELY(overload->registers) && hold_constructed(overload, frame, result) < 0) return -1;
    for (const Effect *effect = overload->effects; effect < overload->effects + overload->effect_count; ++effect) {
        if (overload->overwrites && effect->target == ON_HOLDER && (overload->trace || effect->offsets)) continue;
        if (!is_settled(effect, frame) && apply_effect(effect, frame, receiver, result, results) < 0) return -1;
    }
    if (overload->overwrites && after_overwriting(overload, frame) < 0) return -1;
    if (!frame->gifts) return 0;
    for (int i = 0; !receiver && i < results; ++i) receiver = owned(result_at(frame, result, i));
    return complete_gifts(frame, receiver ? receiver : unowned_owner);
}
