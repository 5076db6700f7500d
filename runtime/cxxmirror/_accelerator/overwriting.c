// Calls that overwrite a field or change a container, and so end some of what its owner keeps.
// _call/overwriting.py has the same steps.
#include "call.h"
#include "links.h"

INLINE bool is_overwriting(const Overload *overload, const Effect *effect) {
    return effect->target == ON_HOLDER && (overload->trace || effect->offsets);
}

// Whether the call has anything to link, or the receiver anything to let go of.
static bool is_involved(const Overload *overload, const Frame *frame) {
    if (reaches_links(frame_first_owner(frame))) return true;
    for (const Effect *effect = overload->effects; effect < overload->effects + overload->effect_count; ++effect) {
        for (const Hold *hold = frame->holds; hold < frame->holds + frame->count; ++hold) {
            bool keeps = effect->kind == KEEP || effect->kind == HOLD;
            bool is_source = hold->argument == effect->source || (keeps && hold->argument == SCRATCH);
            if (!is_source || !is_overwriting(overload, effect)) continue;
            if (keeps) return true;
            if (is_owner(hold->object) && passes_on((Owner *)hold->object, effect->kind != INHERIT)) return true;
        }
    }
    return false;
}

static const Effect *assignment_of(const Overload *overload) {
    const Effect *effect = overload->effects;
    while (effect->target != ON_HOLDER || !effect->offsets) ++effect;
    return effect;
}

static PyObject *fields_of(const Effect *effect, Slot base, bool as_words) {
    PyObject *list = PyList_New(Py_SIZE(effect->offsets));
    for (Py_ssize_t i = 0; list && i < Py_SIZE(list); ++i) {
        Slot field = base + PyLong_AsSize_t(PyList_GET_ITEM(effect->offsets, i));
        PyObject *number = PyLong_FromUnsignedLongLong(as_words ? *(const Slot *)field : field);
        if (number) PyList_SET_ITEM(list, i, number);
        else Py_CLEAR(list);
    }
    return list;
}

INLINE bool is_own(const Owner *owner, Slot address) {
    return owner->address && owner->kind != BORROWED && !root_count(owner) && owner_covers(owner, address, 1);
}

// What the effects on these pointers, or on the container, have to be kept and to be copied from.
static PyObject *sources_of(const Overload *overload, PyObject *offsets, const Frame *frame) {
    PyObject *kept = PyList_New(0), *copied = PyList_New(0);
    bool is_viewed = false, failed = !kept || !copied;
    for (const Effect *effect = overload->effects; effect < overload->effects + overload->effect_count; ++effect) {
        if (!is_overwriting(overload, effect) || effect->offsets != offsets) continue;
        bool keeps = effect->kind == KEEP || effect->kind == HOLD;
        is_viewed |= effect->kind == MOVE;
        for (const Hold *hold = frame->holds; !failed && hold < frame->holds + frame->count; ++hold) {
            if (hold->argument != effect->source && !(keeps && hold->argument == SCRATCH)) continue;
            if (keeps || is_owner(hold->object)) failed = PyList_Append(keeps ? kept : copied, hold->object) < 0;
        }
    }
    PyObject *sources = failed ? NULL : PyTuple_Pack(3, kept, copied, is_viewed ? Py_True : Py_False);
    Py_XDECREF(kept);
    Py_XDECREF(copied);
    return sources;
}

// Each argument, or each element of one, is a pointer to an object that Python made, or a struct of linked pointers.
static int add_words(const Frame *frame, Owner *holder, PyObject *record, PyObject *added) {
    const Slot *word = (const Slot *)PyBytes_AS_STRING(added), *end = word + Py_SIZE(added) / sizeof(Slot);
    const bool is_lone = end - word == 1;
    int is_done = true;
    for (const Hold *hold = frame->holds; is_done > 0 && hold < frame->holds + frame->count; ++hold) {
        if (hold->argument == RECEIVER || hold->argument >= MOST_ARGUMENTS) continue;
        Owner *owner = is_owner(hold->object) ? (Owner *)hold->object : NULL;
        if (!owner || (root_count(owner) && !is_lone)) return false;
        while (word < end && !*word) ++word;
        if (word < end && owner->address == *word && !root_count(owner)) {
            is_done = add_word(holder, record, *word++, hold->object);
            continue;
        }
        for (PyObject *item; is_done > 0 && word < end && (!*word || (item = linked_item(owner, *word))); ++word) {
            if (*word) is_done = add_word(holder, record, *word, item);
        }
    }
    while (word < end && !*word) ++word;
    return is_done > 0 ? word == end : is_done;
}

int before_overwriting(const Overload *overload, const Slot *slots, Frame *frame) {
    frame->base = slots[overload->new_scratch != NULL];
    frame->before = NULL;
    Owner *owner = frame_first_owner(frame);
    if (!overload->trace && is_own(owner, frame->base)) return frame->before = Py_None, 0;
    if (!is_involved(overload, frame)) return 0;
    PyObject *before;
    if (!overload->trace) {
        before = fields_of(assignment_of(overload), frame->base, true);
    } else {
        PyObject *added = overload->survey ? (PyObject *)overload->survey(slots) : PyBytes_FromString("");
        if (!added) return forget_refusal(), -1;
        Slot address = frame->base + overload->contents_offset;
        PyObject *record = is_own(owner, address) ? Py_XNewRef(quiet_container(owner, address)) : NULL;
        int is_done = record ? add_words(frame, owner, record, added) : false;
        frame->added = is_done ? Py_SIZE(added) / (Py_ssize_t)sizeof(Slot) : -1;
        if (is_done <= 0) Py_CLEAR(record);
        if (is_done) return Py_DECREF(added), frame_adopt(frame, frame->before = record, RECORD);
        PyObject *sources = sources_of(overload, NULL, frame), *only_adds = overload->only_adds ? Py_True : Py_False;
        if (!sources) return Py_DECREF(added), -1;
        before = call_linking("Change", "(OKKONN)", owner, address, (Slot)overload->trace,
                              only_adds, added, sources);
    }
    return frame_adopt(frame, frame->before = before, RECORD);
}

// The only thing that an assignment to one pointer keeps, NULL if there is none, or None if it is not so simple.
static PyObject *lone_item(const Overload *overload, const Effect *effect, const Frame *frame) {
    PyObject *item = NULL;
    if (effect->kind == HOLD || Py_SIZE(effect->offsets) != 1 || overload->new_scratch) return Py_None;
    for (const Effect *other = overload->effects; other < overload->effects + overload->effect_count; ++other) {
        if (other != effect && is_overwriting(overload, other) && other->offsets == effect->offsets) return Py_None;
    }
    for (const Hold *hold = frame->holds; hold < frame->holds + frame->count; ++hold) {
        if (hold->argument == effect->source) item = item ? Py_None : hold->object;
    }
    if (effect->kind == KEEP || item == Py_None) return item;
    Slot word = *(const Slot *)(frame->base + effect->offset);
    item = word && item && is_owner(item) ? linked_item((Owner *)item, word) : NULL;
    return word && !item ? Py_None : item;
}

INLINE int status_of(PyObject *done) { return done ? (Py_DECREF(done), 0) : -1; }

static int after_assignment(const Overload *overload, const Effect *effect, const Frame *frame, Owner *owner) {
    if (frame->before == Py_None) {
        PyObject *item = lone_item(overload, effect, frame);
        Py_XINCREF(item);
        int is_done =
            item == Py_None ? !is_involved(overload, frame) : relink_field(owner, frame->base + effect->offset, item);
        Py_XDECREF(item);
        if (is_done) return Py_MIN(is_done, 0);
    }
    // The words of before are those of the first assignment.
    PyObject *before = effect == assignment_of(overload) ? frame->before : Py_None;
    PyObject *sources = sources_of(overload, effect->offsets, frame);
    return !sources ? -1
                    : status_of(call_linking("assign", "(ONON)", owner, fields_of(effect, frame->base, false), before,
                                             sources));
}

int after_overwriting(const Overload *overload, const Frame *frame) {
    if (!frame->before) return 0;
    Owner *owner = frame_first_owner(frame);
    if (overload->trace && frame->added < 0) return status_of(PyObject_CallMethodNoArgs(frame->before, names.finish));
    if (overload->trace)
        return finish_change(owner, frame->before, overload->trace, frame->base + overload->contents_offset,
                             frame->added);
    PyObject *done = NULL;
    for (const Effect *effect = overload->effects; effect < overload->effects + overload->effect_count; ++effect) {
        if (!is_overwriting(overload, effect) || effect->offsets == done) continue;
        if (after_assignment(overload, effect, frame, owner) < 0) return -1;
        done = effect->offsets;
    }
    return 0;
}
