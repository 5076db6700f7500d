// Handing an object over to C++, as in _call/transfer.py.
#include "call.h"

PyObject *pinned;

int keep_all(Owner *keeper, PyObject *items) {
    int status = 0;
    Py_INCREF(items);
    for (Py_ssize_t i = 0; !status && i < Py_SIZE(items); ++i) {
        status = owner_keep(keeper, PySequence_Fast_GET_ITEM(items, i));
    }
    Py_DECREF(items);
    return status;
}

Gift *frame_add_gift(Frame *frame, Wrapper *wrapper) {
    Gift *gift = (Gift *)frame_cells(frame, sizeof(Gift) / sizeof(Slot));
    if (!gift || frame_hold_for(frame, wrapper, RECORD) < 0) return NULL;
    *gift = (Gift){.next = frame->gifts, .wrapper = wrapper, .owner = wrapper->owner, .kind = wrapper->owner->kind};
    return frame->gifts = gift;
}

int pin(Wrapper *wrapper, bool is_pinned) {
    PyObject *key = PyLong_FromVoidPtr(wrapper);
    if (!key) return -1;
    int status = is_pinned                      ? PyDict_SetItem(pinned, key, (PyObject *)wrapper)
                 : PyDict_Contains(pinned, key) ? PyDict_DelItem(pinned, key)
                                                : 0;
    Py_DECREF(key);
    return status;
}

// What the object kept and viewed, for its new holder to keep.
static int note_needs(Frame *frame, Gift *gift) {
    if (!keeps_something(gift->owner) && !root_count(gift->owner)) return 0;
    if (frame_adopt(frame, gift->kept = owner_kept_by(gift->owner), RECORD) < 0) return -1;
    return PyList_SetSlice(gift->kept, PY_SSIZE_T_MAX, PY_SSIZE_T_MAX, gift->owner->roots);
}

static bool is_handed(const Frame *frame, const Wrapper *wrapper) {
    const Gift *gift = frame->gifts;
    while (gift && !(gift->handed && gift->wrapper == wrapper)) gift = gift->next;
    return gift;
}

// What is left of the object is still Python's to destroy. A subclass's overrides may run during the call.
static int move_from(Gift *gift) {
    Wrapper *wrapper = gift->wrapper;
    Owner *owner = gift->owner;
    if (wrapper->owner != owner) return 1;
    gift->state = owner->state;
    gift->handed = true;
    if (wrapper->flags & SUBCLASSED) return 0;
    wrapper_set_owner(wrapper, given_away_owner);
    bool is_sole = wrapper->flags & OWNING && owner->kind != SHARED && wrapper->extent == Py_None;
    if (is_sole && !gift->is_source) owner->state = DEAD;
    return 0;
}

static int hand_over_one(Frame *frame, Gift *gift) {
    if (gift->is_moved) return move_from(gift);
    Wrapper *wrapper = gift->wrapper;
    Owner *owner = gift->owner;
    bool owning = wrapper->flags & OWNING, subclassed = wrapper->flags & SUBCLASSED;
    // It was passed twice, or lowering a later argument closed, replaced or shared it.
    if (wrapper->owner != owner || owner->kind != gift->kind) return !(gift->freed && is_handed(frame, wrapper));
    if (!gift->freed && (!owning || owner->destroy == Py_None)) return 1;
    int is_alone = subclassed ? let_go_of_share(wrapper) : true;
    if (is_alone <= 0) return is_alone < 0 ? -1 : 1;
    if (subclassed ? pin(wrapper, true) < 0 : owning && note_needs(frame, gift) < 0) return -1;
    if (owning && owner->destroy != Py_None) {
        if (frame_hold_for(frame, owner->destroy, RECORD) < 0) return -1;
        Py_DECREF(gift->destroy = owner_disarm(owner));
    }
    gift->state = owner->state;
    gift->handed = true;
    if (subclassed) return 0;
    wrapper_set_owner(wrapper, given_away_owner);
    if (owning) owner->state = DEAD;
    return 0;
}

int hand_over(Frame *frame) {
    for (Gift *gift = frame->gifts; gift; gift = gift->next) {
        int status = hand_over_one(frame, gift);
        if (!status) continue;
        for (Gift *each = frame->gifts; each; each = each->next) undo_gift(each);
        return status;
    }
    return 0;
}

void undo_gift(Gift *gift) {
    if (!gift->handed) return;
    gift->handed = false;
    if (gift->wrapper->flags & SUBCLASSED && !gift->is_moved) {
        PyObject *type, *value, *traceback;
        PyErr_Fetch(&type, &value, &traceback);
        pin(gift->wrapper, false);
        PyErr_Restore(type, value, traceback);
    }
    wrapper_set_owner(gift->wrapper, gift->owner);
    if (!gift->owner->watch.ending) gift->owner->state = gift->state;
    if (gift->destroy) owner_arm(gift->owner, gift->destroy);
}

bool take_back_gifts(Frame *frame) {
    bool has_all = true;
    for (Gift *gift = frame->gifts; gift; gift = gift->next) {
        if (gift->is_unique) has_all = false;
        else undo_gift(gift);
    }
    return has_all;
}

int complete_gifts(Frame *frame, Owner *holder) {
    for (Gift *gift = frame->gifts; gift; gift = gift->next) {
        if (!gift->handed) continue;
        if (gift->is_moved) {
            if (gift->wrapper->flags & SUBCLASSED) wrapper_set_owner(gift->wrapper, given_away_owner);
            Class *cls = gift->owner->watch.remains && !gift->is_source ? class_of((PyObject *)gift->wrapper) : NULL;
            if (cls) owner_end_if_removed(gift->owner, cls->footprint);
        } else if (!gift->freed) {
            if (gift->kept && keep_all(holder, gift->kept) < 0) return -1;
        } else if (gift->owner->state == DEAD && !gift->owner->keepers && owner_finalize_now(gift->owner) < 0) {
            return -1;
        }
    }
    return 0;
}
