// Sequences, sets, maps, tuples, optionals and variants.
#include "wire.h"

enum { STEP = 2 };  // leaves room for a container that C++ changes to rank just before one that it reads
enum { IS_SET = 1, IS_SPAN = 2, LONE = 4, BARE = 8 };

INLINE Rank worse(Rank first, Rank second) { return second < 0 || second > first ? second : first; }

static void inherit_from_members(Wire *wire) {
    for (int i = 0; i < wire->inner_count; ++i) wire->lends |= wire->inner[i]->lends;
}

// Ranking or lowering an item may run Python, which may change the list.
Rank rank_items(Wire *element, PyObject *items) {
    Rank worst = EXACT;
    Slot unused;
    closer_looks += 1;
    for (Py_ssize_t i = 0; worst >= 0 && i < Py_SIZE(items); ++i) {
        PyObject *item = PySequence_Fast_GET_ITEM(items, i);
        bool is_exact = element->quick == QUICK_INTEGER ? take_number(element, item, &unused)
                                                        : element->quick == QUICK_DOUBLE && PyFloat_CheckExact(item);
        Py_INCREF(item);
        worst = worse(worst, is_exact ? element->order : rank(element, item));
        Py_DECREF(item);
    }
    return worst;
}

INLINE int lower_item(Wire *element, PyObject *items, Py_ssize_t index, Frame *frame, Slot *slot) {
    if (UNLIKELY(index >= Py_SIZE(items))) return MISFITS;
    PyObject *item = PySequence_Fast_GET_ITEM(items, index);
    if (LIKELY(take_number(element, item, slot))) return LOWERED;
    Py_INCREF(item);
    int status = lower(element, item, frame, slot);
    Py_DECREF(item);
    return status;
}

// Packs items for as long as they are just what a long list mostly has, and returns how many those were.
INLINE Py_ssize_t pack_exact(const Wire *element, int size, PyObject *items, char *data) {
    PyObject **item = PySequence_Fast_ITEMS(items);
    Py_ssize_t count = Py_SIZE(items), i = 0;
    int64_t number;
    if (element->quick == QUICK_DOUBLE) {
        for (; i < count && PyFloat_CheckExact(item[i]); ++i) ((double *)data)[i] = PyFloat_AS_DOUBLE(item[i]);
    } else if (element->quick == QUICK_INTEGER && element->low <= INT32_MIN && size >= 4) {
        for (; i < count && PyLong_CheckExact(item[i]) && read_small_integer(item[i], &number); ++i) {
            if (size == 4) ((int32_t *)data)[i] = number;
            else ((int64_t *)data)[i] = number;
        }
    }
    return i;
}

int pack_items(Wire *element, int size, PyObject *items, bool lasts, Frame *frame, Slot *address) {
    Py_ssize_t count = Py_SIZE(items);
    char *data;
    if (lasts) {
        PyObject *bytes = PyBytes_FromStringAndSize(NULL, (count + 1) * size + 1);  // never one that Python shares
        if (frame_adopt(frame, bytes, frame->argument) < 0) return -1;
        memset((data = PyBytes_AS_STRING(bytes)) + count * size, 0, size);
    } else if (!(data = (char *)frame_cells(frame, (count * size + sizeof(Slot) - 1) / sizeof(Slot)))) {
        return -1;
    }
    *address = (Slot)data;
    if (UNLIKELY(Py_SIZE(items) != count)) return MISFITS;
    for (Py_ssize_t i = pack_exact(element, size, items, data); i < count; ++i) {
        Slot slot;
        int status = lower_item(element, items, i, frame, &slot);
        if (UNLIKELY(status)) return status;
        if (size == 8) memcpy(data + 8 * i, &slot, 8);
        else if (size == 4) memcpy(data + 4 * i, &slot, 4);
        else if (size == 2) memcpy(data + 2 * i, &slot, 2);
        else data[i] = (char)slot;
    }
    return LOWERED;
}

// ---- Sequences and sets ----

static int read_shape(Wire *wire, const char *shape, PyObject *length, bool lone) {
    Wire *element = wire->inner[0];
    wire->options = (!strcmp(shape, "set") ? IS_SET : !strcmp(shape, "span") ? IS_SPAN : 0) | (lone ? LONE : 0);
    wire->length = length == Py_None ? -1 : PyLong_AsSsize_t(length);
    wire->direct = element->direct && !(wire->options & IS_SET) && !wire->writable;
    wire->lends = element->lends || wire->options & IS_SPAN;
    return 0;
}

static int read_sequence(Wire *wire, PyObject *arguments) {
    PyObject *element, *length = Py_None;
    const char *shape;
    int lone = false;
    wire->size = sizeof(Slot);
    return PyArg_ParseTuple(arguments, "Os|Op", &element, &shape, &length, &lone)
               ? read_shape(wire, shape, length, lone)
               : -1;
}

typedef enum { NO_SEQUENCE, LIST, SET, OTHER_SEQUENCE, ASK_TWIN } Shape;

static Shape shape_of(PyObject *value) {
    const PyTypeObject *type = Py_TYPE(value);
    if (is_list(value)) return LIST;
    if (!may_have_length(value) || PyUnicode_Check(value) || type->tp_flags & Py_TPFLAGS_MAPPING) return NO_SEQUENCE;
    if (PyAnySet_Check(value)) return SET;
    return type->tp_flags & Py_TPFLAGS_SEQUENCE && !PyMemoryView_Check(value) ? OTHER_SEQUENCE : ASK_TWIN;
}

// Another sequence may be costly to walk, as an array's rows are, so its first item speaks for it.
static Rank rank_first(Wire *element, PyObject *sequence, Py_ssize_t length) {
    PyObject *first = length ? PySequence_GetItem(sequence, 0) : NULL;
    Rank fit = first ? rank(element, first) : length ? RANK_FAILED : EXACT;
    Py_XDECREF(first);
    return rank_plus(fit, DUCK);
}

static Rank rank_sequence(Wire *wire, PyObject *value) {
    Shape shape = shape_of(value);
    Rank fit = wire->options & LONE && shape != LIST ? rank(wire->inner[0], value) : NO_RANK;
    if (fit != NO_RANK || shape == NO_SEQUENCE) return rank_plus(fit, IMPLICIT / 2);
    if (shape == ASK_TWIN) return twin_rank(wire, value);
    closer_looks += 1;
    Py_ssize_t length = shape == LIST ? Py_SIZE(value) : PyObject_Length(value);
    if (length < 0) return RANK_FAILED;
    if (wire->length >= 0 && wire->length != length) return NO_RANK;
    if (shape == OTHER_SEQUENCE) {
        fit = rank_first(wire->inner[0], value, length);
    } else {
        PyObject *items = shape == LIST ? Py_NewRef(value) : PySequence_List(value);
        fit = items ? rank_items(wire->inner[0], items) : RANK_FAILED;
        Py_XDECREF(items);
    }
    return rank_plus(fit, STEP + ((shape == SET) == (bool)(wire->options & IS_SET) ? EXACT : PROMOTED));
}

static PyObject *items_of_set(PyObject *set) {
    Py_ssize_t count = PySet_GET_SIZE(set);
    PyObject *items = PyTuple_New(count);
    if (!items || PySet_GET_SIZE(set) != count) return items ? (Py_DECREF(items), PySequence_List(set)) : NULL;
    const setentry *entry = ((PySetObject *)set)->table;
    for (Py_ssize_t i = 0; i < count; ++entry) {
        // An entry that was removed has the hash -1.
        if (entry->key && entry->hash != -1) PyTuple_SET_ITEM(items, i++, Py_NewRef(entry->key));
    }
    return items;
}

static int lower_sequence(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    Shape shape = shape_of(value);
    PyObject *items = value;
    if (shape != LIST) {
        Rank alone = wire->options & LONE ? rank(wire->inner[0], value) : NO_RANK;
        if (alone == NO_RANK && shape == ASK_TWIN) return twin_lower(wire, value, frame, slot);
        if (alone == RANK_FAILED || (alone == NO_RANK && shape == NO_SEQUENCE)) return status_without(alone);
        items = alone >= 0 ? PyTuple_Pack(1, value) : shape == SET ? items_of_set(value) : PySequence_List(value);
        if (frame_adopt(frame, items, RECORD) < 0) return -1;
    }
    Py_ssize_t count = Py_SIZE(items);
    if (wire->length >= 0 && wire->length != count) return MISFITS;
    Slot data;
    int status = pack_items(wire->inner[0], wire->size, items, wire->code && wire->options & IS_SPAN, frame, &data);
    return status ? status : frame_pair(frame, count, data, slot);
}

// The shim made the list for this call, so its items are replaced in place.
static PyObject *lift_sequence(Wire *wire, PyObject *raw, Frame *frame) {
    Wire *element = wire->inner[0];
    if (wire->writable || (wire->options & IS_SET && !element->hashable)) return twin_lift(wire, raw, frame);
    for (Py_ssize_t i = 0; !element->direct && i < PyList_GET_SIZE(raw); ++i) {
        PyObject *item = element->kind.lift(element, PyList_GET_ITEM(raw, i), frame);
        if (!item) return NULL;
        Py_SETREF(((PyListObject *)raw)->ob_item[i], item);
    }
    return wire->options & IS_SET ? PySet_New(raw) : Py_NewRef(raw);
}

// ---- Numbers laid out as C++ does ----

static int read_packed(Wire *wire, PyObject *arguments) {
    PyObject *element, *length = Py_None;
    const char *shape;
    int writable = false, lone = false;
    if (!PyArg_ParseTuple(arguments, "Os|Opp", &element, &shape, &length, &writable, &lone)) return -1;
    wire->writable = writable;
    wire->code = wire->inner[0]->code;
    wire->size = size_of_code(wire->code);
    if (wire->size > (int)sizeof(Slot)) wire->kind.lower = twin_lower;
    return read_shape(wire, shape, length, lone);
}

// Only a span takes a buffer of several dimensions.
static PyObject *packed_view(const Wire *wire, PyObject *value) {
    PyObject *view = is_list(value) ? NULL : view_of(value);
    int dimensions = view ? PyMemoryView_GET_BUFFER(view)->ndim : 0;
    if (!dimensions || (dimensions > 1 && !(wire->options & IS_SPAN)) || !has_elements(view, wire->code))
        Py_CLEAR(view);
    return view;
}

static bool view_fits(const Wire *wire, const Py_buffer *buffer) {
    return (wire->length < 0 || wire->length == buffer->len / buffer->itemsize) &&
           !(wire->writable && (buffer->readonly || !is_aligned(buffer)));
}

// A buffer of other numbers may be a sequence too, but is for the twin to convert in bulk.
static bool takes_as_sequence(const Wire *wire, PyObject *value) {
    return !wire->writable && !(wire->bulk && is_foreign_buffer(value));
}

static Rank rank_packed(Wire *wire, PyObject *value) {
    PyObject *view = packed_view(wire, value);
    if (!view && PyErr_Occurred()) return RANK_FAILED;
    if (!view) return takes_as_sequence(wire, value) ? rank_sequence(wire, value) : NO_RANK;
    bool fits = view_fits(wire, PyMemoryView_GET_BUFFER(view));
    Py_DECREF(view);
    return fits ? 10 + STEP - wire->writable : NO_RANK;
}

static int lower_packed(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    PyObject *view = packed_view(wire, value);
    if (!view && PyErr_Occurred()) return -1;
    if (!view) return takes_as_sequence(wire, value) ? lower_sequence(wire, value, frame, slot) : MISFITS;
    if (!is_aligned(PyMemoryView_GET_BUFFER(view))) return Py_DECREF(view), twin_lower(wire, value, frame, slot);
    if (frame_adopt(frame, view, frame->argument) < 0) return -1;
    const Py_buffer *buffer = PyMemoryView_GET_BUFFER(view);
    return view_fits(wire, buffer) ? frame_pair(frame, buffer->len / buffer->itemsize, (Slot)buffer->buf, slot)
                                   : MISFITS;
}

// ---- Maps ----

static int read_members(Wire *wire, PyObject *arguments) { return inherit_from_members(wire), 0; }

static bool is_dict(PyObject *value) { return PyDict_Check(value) && Py_TYPE(value)->tp_iter == PyDict_Type.tp_iter; }
static bool may_be_mapping(PyObject *value) {
    return PyMapping_Check(value) && !is_list(value) && !PyUnicode_Check(value);
}

static Rank rank_map(Wire *wire, PyObject *value) {
    if (!is_dict(value)) return may_be_mapping(value) ? twin_rank(wire, value) : NO_RANK;
    closer_looks += 1;
    Rank worst = EXACT;
    PyObject *pair[2];
    for (Py_ssize_t at = 0; worst >= 0 && PyDict_Next(value, &at, &pair[0], &pair[1]);) {
        for (int i = 0; i < 2; ++i) Py_INCREF(pair[i]);
        for (int i = 0; worst >= 0 && i < 2; ++i) worst = worse(worst, rank(wire->inner[i], pair[i]));
        for (int i = 0; i < 2; ++i) Py_DECREF(pair[i]);
    }
    return rank_plus(worst, STEP);
}

static int lower_map(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    if (!is_dict(value)) return may_be_mapping(value) ? twin_lower(wire, value, frame, slot) : MISFITS;
    Py_ssize_t count = PyDict_GET_SIZE(value), done = 0;
    Slot *cells = frame_cells(frame, 2 * count);
    int status = cells ? LOWERED : -1;
    PyObject *pair[2];
    for (Py_ssize_t at = 0; !status && done < count && PyDict_Next(value, &at, &pair[0], &pair[1]); ++done) {
        for (int i = 0; i < 2; ++i) Py_INCREF(pair[i]);
        for (int i = 0; !status && i < 2; ++i) status = lower(wire->inner[i], pair[i], frame, &cells[2 * done + i]);
        for (int i = 0; i < 2; ++i) Py_DECREF(pair[i]);
    }
    return status ? status : frame_pair(frame, done, (Slot)cells, slot);
}

static PyObject *lift_map(Wire *wire, PyObject *raw, Frame *frame) {
    if (!wire->inner[0]->hashable) return twin_lift(wire, raw, frame);
    PyObject *result = PyDict_New();
    for (Py_ssize_t i = 0; result && i < PyList_GET_SIZE(raw); ++i) {
        PyObject *pair = PyList_GET_ITEM(raw, i), *key = lift(wire->inner[0], PyTuple_GET_ITEM(pair, 0), frame);
        PyObject *value = key ? lift(wire->inner[1], PyTuple_GET_ITEM(pair, 1), frame) : NULL;
        if (!value || PyDict_SetItem(result, key, value) < 0) Py_CLEAR(result);
        Py_XDECREF(key);
        Py_XDECREF(value);
    }
    return result;
}

// ---- Tuples ----

static int read_tuple(Wire *wire, PyObject *arguments) {
    wire->direct = wire->hashable = true;
    for (int i = 0; i < wire->inner_count; ++i) {
        wire->direct &= wire->inner[i]->direct;
        wire->hashable &= wire->inner[i]->hashable;
    }
    return inherit_from_members(wire), 0;
}

static Rank rank_tuple(Wire *wire, PyObject *value) {
    if (!is_list(value)) return NO_RANK;
    closer_looks += 1;
    Rank worst = EXACT;
    for (int i = 0; worst >= 0 && i < wire->inner_count && Py_SIZE(value) == wire->inner_count; ++i) {
        PyObject *item = Py_NewRef(PySequence_Fast_GET_ITEM(value, i));
        worst = worse(worst, rank(wire->inner[i], item));
        Py_DECREF(item);
    }
    if (worst >= 0 && Py_SIZE(value) != wire->inner_count) return NO_RANK;
    return rank_plus(worst, PyTuple_Check(value) ? 1 : PROMOTED);
}

static int lower_tuple(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    if (!is_list(value) || Py_SIZE(value) != wire->inner_count) return MISFITS;
    Slot *cells = frame_cells(frame, wire->inner_count);
    int status = cells ? LOWERED : -1;
    for (int i = 0; !status && i < wire->inner_count; ++i)
        status = lower_item(wire->inner[i], value, i, frame, &cells[i]);
    *slot = (Slot)cells;
    return status;
}

// An optional is boxed as a tuple of no or one member.
static PyObject *lift_tuple(Wire *wire, PyObject *raw, Frame *frame) {
    PyObject *result = PyTuple_New(Py_SIZE(raw));
    for (Py_ssize_t i = 0; result && i < Py_SIZE(raw); ++i) {
        PyObject *item = lift(wire->inner[i], PyTuple_GET_ITEM(raw, i), frame);
        if (item) PyTuple_SET_ITEM(result, i, item);
        else Py_CLEAR(result);
    }
    return result;
}

// ---- Optionals ----

static int read_optional(Wire *wire, PyObject *arguments) {
    wire->options = !strcmp(wire->kind.name, "nullable") ? BARE : 0;
    wire->hashable = wire->options & BARE && wire->inner[0]->hashable;
    return inherit_from_members(wire), 0;
}

// The value inside, or the value itself. NULL for an optional that stays in C++.
static PyObject *unwrapped(PyObject *value) {
    if (!(Py_TYPE(value)->tp_flags & Py_TPFLAGS_HEAPTYPE)) return value;
    if (!optional_type || !PyObject_TypeCheck(value, optional_type)) {
        return _PyType_Lookup(Py_TYPE(value), names._cxx_optional) ? NULL : value;
    }
    closer_looks += 1;
    PyObject *items = *held_by(value);
    return !items || !PyTuple_Check(items) ? NULL : Py_SIZE(items) ? PyTuple_GET_ITEM(items, 0) : Py_None;
}

static Rank rank_optional(Wire *wire, PyObject *value) {
    PyObject *inside = unwrapped(value);
    if (!inside) return twin_rank(wire, value);
    return rank_plus(inside == Py_None ? EXACT : rank(wire->inner[0], inside), STEP);
}

static Rank estimate_optional(Wire *wire, PyObject *value) {
    Rank inner = value != Py_None && unwrapped(value) == value ? estimate(wire->inner[0], value) : EXACT;
    return inner > EXACT ? inner + STEP : inner;
}

static int lower_optional(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    PyObject *inside = unwrapped(value);
    if (!inside) return twin_lower(wire, value, frame, slot);
    if (inside == Py_None) return *slot = 0, LOWERED;
    Slot *cell = frame_cells(frame, 1);
    *slot = (Slot)cell;
    return cell ? lower(wire->inner[0], inside, frame, cell) : -1;
}

static PyObject *lift_optional(Wire *wire, PyObject *raw, Frame *frame) {
    if (wire->options & BARE)
        return Py_SIZE(raw) ? lift(wire->inner[0], PyTuple_GET_ITEM(raw, 0), frame) : Py_NewRef(Py_None);
    return optional_new(wire->inner[0]->direct ? Py_NewRef(raw) : lift_tuple(wire, raw, frame));
}

// ---- Variants ----

static Rank best_alternative(Wire *wire, PyObject *value, int *index) {
    Rank best = NO_RANK;
    for (int i = 0; best != EXACT && i < wire->inner_count; ++i) {
        if (best >= 0 && estimate(wire->inner[i], value) > best) continue;
        Rank fit = rank(wire->inner[i], value);
        if (fit == RANK_FAILED) return fit;
        if (fit >= 0 && (best < 0 || fit < best)) best = fit, *index = i;
    }
    return best;
}

// Every float goes the same way, and so do all longer strings, and all small ints of one length that are not negative.
// `data` has the alternative for each of these kinds, plus one.
INLINE Rank best_for_type(Wire *wire, PyObject *value, int *index) {
    int64_t number;
    int kind = PyFloat_CheckExact(value)                                         ? 0
               : PyUnicode_CheckExact(value) && PyUnicode_GET_LENGTH(value) != 1 ? 1
               : PyLong_CheckExact(value) && read_small_integer(value, &number) && number >= 0
                   ? 2 + __builtin_clrsbll(number) - 32
                   : -1;
    unsigned char *known = wire->data;
    if (kind >= 0 && known[kind]) return *index = known[kind] - 1, EXACT;
    unsigned long looks = closer_looks;
    Rank fit = best_alternative(wire, value, index);
    if (kind >= 0 && fit >= 0 && looks == closer_looks && *index < UCHAR_MAX) known[kind] = *index + 1;
    return fit;
}

static int read_variant(Wire *wire, PyObject *arguments) {
    return (wire->data = PyMem_Calloc(2 + 32, 1)) ? read_members(wire, arguments) : (PyErr_NoMemory(), -1);
}

static Rank rank_variant(Wire *wire, PyObject *value) {
    int index;
    return rank_plus(best_alternative(wire, value, &index), STEP);
}

static int lower_variant(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    int index = 0;
    Rank fit = best_for_type(wire, value, &index);
    if (fit < 0) return status_without(fit);
    return frame_pair(frame, index, 0, slot) < 0 ? -1 : lower(wire->inner[index], value, frame, (Slot *)*slot + 1);
}

static PyObject *lift_variant(Wire *wire, PyObject *raw, Frame *frame) {
    return lift(wire->inner[slot_of(PyTuple_GET_ITEM(raw, 0))], PyTuple_GET_ITEM(raw, 1), frame);
}

// ---- A container that is already in C++ ----

static int read_in_place(Wire *wire, PyObject *arguments) {
    PyObject *converted;
    int writable;
    if (!PyArg_ParseTuple(arguments, "UpO", &wire->helper, &writable, &converted)) return -1;
    wire->writable = writable;
    wire->in_place = true;
    return inherit_from_members(wire), 0;
}

static Rank rank_in_place(Wire *wire, PyObject *value) {
    if (!wire_names_type_of(wire, value)) return rank(wire->inner[0], value);
    return !wire->writable ? EXACT + 1 : ((Wrapper *)value)->flags & READ_ONLY ? NO_RANK : EXACT;
}

static Rank estimate_in_place(Wire *wire, PyObject *value) {
    return is_wrapper(value) ? EXACT : estimate(wire->inner[0], value);
}

static int lower_in_place(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    if (frame_pair(frame, 0, 0, slot) < 0) return -1;
    Slot *record = (Slot *)*slot;
    if (wire_names_type_of(wire, value)) return hold_object((Wrapper *)value, frame, wire->writable, &record[0]);
    return lower(wire->inner[0], value, frame, &record[1]);
}

const Kind container_kinds[] = {
    {"sequence", read_sequence, rank_sequence, lower_sequence, lift_sequence},
    {"packed", read_packed, rank_packed, lower_packed, lift_sequence},
    {"map", read_members, rank_map, lower_map, lift_map},
    {"tuple", read_tuple, rank_tuple, lower_tuple, lift_tuple},
    {"optional", read_optional, rank_optional, lower_optional, lift_optional, .estimate = estimate_optional},
    {"nullable", read_optional, rank_optional, lower_optional, lift_optional, .estimate = estimate_optional},
    {"variant", read_variant, rank_variant, lower_variant, lift_variant},
    {"in place", read_in_place, rank_in_place, lower_in_place, .estimate = estimate_in_place},
    {NULL},
};
