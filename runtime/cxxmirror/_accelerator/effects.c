// Keeping alive what a call connects, as in _call/effects.py.
#include "call.h"

#define EACH_HOLD(hold, frame, of)                                                          \
    for (const Hold *hold = (frame)->holds; hold < (frame)->holds + (frame)->count; ++hold) \
        if (hold->argument == (of))

int fill_arguments(const Overload *overload, Frame *frame) {
    for (const Effect *effect = overload->effects; effect < overload->effects + overload->effect_count; ++effect) {
        PyObject *view = effect->target >= 0 && effect->source < frame->given ? frame->values[effect->target] : NULL;
        if (!view || !is_wrapper(view)) continue;
        Owner *keeper = ((Wrapper *)view)->owner;
        if (!keeper || !is_alive(keeper)) return MISFITS;
        int status = frame_hold_for(frame, keeper, RECORD);
        EACH_HOLD (hold, frame, effect->source) {
            if (!status && (effect->source != RECEIVER || is_owner(hold->object)))
                status = owner_keep(keeper, hold->object);
        }
        if (status) return status;
    }
    return LOWERED;
}

// Makes `keeper` keep what `source` keeps, and perhaps what it views.
static int pass_on(Owner *source, Owner *keeper, bool with_roots) {
    if (!keeps_something(source) && !root_count(source)) return 0;
    PyObject *kept = owner_kept_by(source);
    int status = kept ? keep_all(keeper, kept) : -1;
    Py_XDECREF(kept);
    return !status && with_roots && source->address ? keep_all(keeper, source->roots) : status;
}

static int keep_for_good(PyObject *item) {
    if (owner_keep(unowned_owner, item) < 0) return -1;
    if (Py_IS_TYPE(item, &CallbackType)) ((Callback *)item)->is_kept_for_good = true;
    return 0;
}

static int apply(const Effect *effect, const Frame *frame, Owner *keeper) {
    int status = 0;
    Py_INCREF(keeper);
    EACH_HOLD (hold, frame, effect->source) {
        if (status) break;
        if (effect->kind == KEEP) {
            status = keeper == unowned_owner ? keep_for_good(hold->object) : owner_keep(keeper, hold->object);
        } else if (is_owner(hold->object)) {
            status = pass_on((Owner *)hold->object, keeper, effect->kind != INHERIT);
            if (!status && effect->kind == SWAP) status = pass_on(keeper, (Owner *)hold->object, true);
        }
    }
    Py_DECREF(keeper);
    return status;
}

// The owner of result `index`, if it owns its object. Result 0 is the thunk's, and the others are Outs.
static Owner *owned_result(const Frame *frame, PyObject *result, int index) {
    PyObject *out = index ? frame->values[index] : NULL;
    if (index) result = out && is_out(out) ? out_value(out) : Py_None;
    return is_wrapper(result) && ((Wrapper *)result)->flags & OWNING ? ((Wrapper *)result)->owner : NULL;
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

int apply_effects(const Overload *overload, Frame *frame, PyObject *result) {
    Owner *receiver = overload->this ? frame_first_owner(frame) : NULL;
    int results = !result ? 0 : frame->has_steps ? frame->given : 1;  // only a step writes to an Out
    for (const Effect *effect = overload->effects; effect < overload->effects + overload->effect_count; ++effect) {
        if (effect->target >= 0 || is_settled(effect, frame)) continue;
        bool is_applied = receiver && effect->target == ON_HOLDER;
        if (is_applied && apply(effect, frame, receiver) < 0) return -1;
        for (int i = is_applied ? results : 0; i < results; ++i) {
            Owner *owned = owned_result(frame, result, i);
            if (owned && (is_applied = true) && apply(effect, frame, owned) < 0) return -1;
        }
        if (!is_applied && result && effect->target == ON_HOLDER &&
            apply(effect, frame, last_resort(frame, effect->source)) < 0) {
            return -1;
        }
    }
    if (!frame->gifts) return 0;
    for (int i = 0; !receiver && i < results; ++i) receiver = owned_result(frame, result, i);
    return complete_gifts(frame, receiver ? receiver : unowned_owner);
}
