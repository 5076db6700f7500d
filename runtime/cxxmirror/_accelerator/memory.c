// Raw memory: pointers to numbers, `void*`, pointers to pointers, and values that C++ changes.
#include "wire.h"

enum { IS_REFERENCE = 1, LASTS = 2 };

bool is_plain_pointer(PyObject *value) {
    static PyTypeObject *pointer;
    return Py_TYPE(value) == loaded_type(&pointer, "cxxmirror._pointer.pointer", "Pointer");
}

static PyObject *layout_attribute(PyObject *wrapper, PyObject *name) {
    return PyObject_GetAttr(_PyType_Lookup(Py_TYPE(wrapper), names._cxx), name);
}

char format_of(PyObject *wrapper) {
    PyObject *format = layout_attribute(wrapper, names.format);
    if (!format) return PyErr_Clear(), 0;
    char code = PyUnicode_GET_LENGTH(format) ? PyUnicode_READ_CHAR(format, 0) : 0;
    Py_DECREF(format);
    return code;
}

PyObject *view_of(PyObject *value) {
    if (!PyObject_CheckBuffer(value) || PyUnicode_Check(value) || PyFloat_Check(value) || is_wrapper(value) ||
        is_exporter(value))
        return NULL;
    closer_looks += 1;
    PyObject *view = PyMemoryView_FromObject(value);
    if (!view) {
        if (PyErr_ExceptionMatches(PyExc_TypeError) || PyErr_ExceptionMatches(PyExc_ValueError) ||
            PyErr_ExceptionMatches(PyExc_BufferError)) {
            PyErr_Clear();
        }
        return NULL;
    }
    // A NumPy scalar exports a copy of itself; a ctypes value exports its own storage.
    const Py_buffer *buffer = PyMemoryView_GET_BUFFER(view);
    if (!PyBuffer_IsContiguous(buffer, 'C') || (!buffer->ndim && buffer->readonly)) Py_CLEAR(view);
    return view;
}

static bool is_like(char code, char wanted) {
    return code == wanted || (Py_TOLOWER(code) == 'b' && Py_TOLOWER(wanted) == 'b');
}

int buffer_has_elements(const Py_buffer *buffer, char wanted) {
    const char *format = buffer->format + strspn(buffer->format, "@=<");
    char code = format[0];
    if (!code || format[1]) return 0;
    if (code == 'l' || code == 'n') code = buffer->itemsize == 8 ? 'q' : 'i';
    else if (code == 'L' || code == 'N') code = buffer->itemsize == 8 ? 'Q' : 'I';
    else if (code == 'c' || code == 'w') code = code == 'c' ? 'B' : 'I';
    return is_like(code, wanted) + (code == wanted);
}

static Py_ssize_t known_bytes(Wrapper *wrapper) {
    Py_ssize_t position = 0, limit = wrapper->extent && wrapper->flags & OWNING ? 1 : -1;
    if (wrapper->extent && wrapper->extent != Py_None) {
        position = PyLong_AsSsize_t(PyTuple_GET_ITEM(wrapper->extent, 0));
        limit = PyLong_AsSsize_t(PyTuple_GET_ITEM(wrapper->extent, 1));
    }
    PyObject *boxed = PyErr_Occurred() ? NULL : layout_attribute((PyObject *)wrapper, names.size);
    if (!boxed) return -2;
    Py_ssize_t size = PyLong_AsSsize_t(boxed), bytes;
    Py_DECREF(boxed);
    if (limit == -1 || !size) return -1;
    return __builtin_mul_overflow(limit > position ? limit - position : 0, size, &bytes) ? PY_SSIZE_T_MAX : bytes;
}

Py_ssize_t available_bytes(PyObject *value) {
    Py_ssize_t size;
    if (value == Py_None) return 0;
    if (PyBytes_CheckExact(value)) return PyBytes_GET_SIZE(value);
    if (PyUnicode_Check(value)) {
        if (PyUnicode_AsUTF8AndSize(value, &size)) return size + 1;
        // Each escaped byte is one character, so this is a lower bound. The reference counts exactly.
        return PyErr_Clear(), PyUnicode_GET_LENGTH(value) + 1;
    }
    if (is_wrapper(value)) return ((Wrapper *)value)->owner == null_owner ? 0 : known_bytes((Wrapper *)value);
    PyObject *view = view_of(value);
    if (!view) return PyErr_Occurred() ? -2 : -1;
    size = PyMemoryView_GET_BUFFER(view)->len;
    Py_DECREF(view);
    return size;
}

// Takes the reference to `view`.
static int hold_view(PyObject *view, Frame *frame, Slot *slot) {
    *slot = (Slot)PyMemoryView_GET_BUFFER(view)->buf;
    return frame_adopt(frame, view, frame->argument);
}

INLINE Rank no_view(void) { return PyErr_Occurred() ? RANK_FAILED : NO_RANK; }

// ---- Results ----

// Takes the reference to `owner`, which may be NULL with an error.
static PyObject *wrap(Wire *wire, Slot address, Owner *owner, int flags, PyObject *extent) {
    if (owner && !wire->python && (wire->python = (PyTypeObject *)wire_resolve(wire, "python_class")))
        wrapper_speed_up(wire->python);
    Wrapper *wrapper = owner && wire->python ? wrapper_new(wire->python) : NULL;
    if (!wrapper) return Py_XDECREF(owner), NULL;
    if (wrapper_attach_extent(wrapper, address, owner, flags, extent) < 0) Py_CLEAR(wrapper);
    return (PyObject *)wrapper;
}

static PyObject *lift_memory(Wire *wire, Slot address, Frame *frame) {
    static PyObject *one_element;
    if (!address) return Py_NewRef(Py_None);
    if (!one_element && !(one_element = Py_BuildValue("(iii)", 0, 1, 1))) return NULL;
    PyObject *extent = wire->options & IS_REFERENCE ? one_element : Py_None;
    Owner *owner = frame_place(frame, address, wire->options & IS_REFERENCE ? wire->size : 0, false);
    return wrap(wire, address, owner, result_flags(wire, frame), extent);
}

static int read_held(Wire *wire, PyObject *arguments) { return (wire->helper = wire_destructor(wire, NULL)) ? 0 : -1; }

// A heap value of the shim's own, such as an iterator's place.
static PyObject *lift_holder(Wire *wire, Slot address, Frame *frame) {
    Owner *owner = owner_new(address, wire->helper, 0, HELD);
    if (owner && frame_lend_to(frame, owner) < 0) Py_CLEAR(owner);
    return wrap(wire, address, owner, 0, Py_None);
}

// ---- void* ----

static int read_untyped(Wire *wire, PyObject *arguments) {
    PyObject *constness;
    if (!PyArg_ParseTuple(arguments, "O", &constness)) return -1;
    wire->flags = flags_from(constness);
    wire->writable = wire->flags != READ_ONLY;
    wire->lends = true;
    wire->quick = QUICK_OBJECT;
    wire->forbidden = wire->writable ? READ_ONLY : 0;
    return (wire->python = (PyTypeObject *)wire_resolve(wire, "python_class")) ? 0 : -1;
}

static PyObject *usable_view(const Wire *wire, PyObject *value) {
    PyObject *view = view_of(value);
    if (view && wire->writable && PyMemoryView_GET_BUFFER(view)->readonly) Py_CLEAR(view);
    return view;
}

static Rank rank_untyped(Wire *wire, PyObject *value) {
    if (value == Py_None || is_plain_pointer(value)) return EXACT + 5 + !wire->writable;
    if (!is_wrapper(value)) {
        PyObject *view = usable_view(wire, value);
        if (!view) return no_view();
        Py_DECREF(view);
    }
    return PROMOTED + 50 + !wire->writable;
}

static int lower_untyped(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    if (value == Py_None) return *slot = 0, LOWERED;
    if (is_wrapper(value)) return hold_pointer((Wrapper *)value, frame, wire->writable, slot);
    PyObject *view = usable_view(wire, value);
    if (!view) return status_without(no_view());
    if (PyMemoryView_GET_BUFFER(view)->ndim) return hold_view(view, frame, slot);
    Py_DECREF(view);  // It may be a c_void_p, which stands for the address that it holds.
    return twin_lower(wire, value, frame, slot);
}

// ---- Pointers and references to numbers ----

// `length` is the least count that the declaration asks for.
static int read_numbers(Wire *wire, PyObject *arguments) {
    PyObject *element, *constness;
    int code, reference;
    wire->length = 0;
    if (!PyArg_ParseTuple(arguments, "OCOp|n", &element, &code, &constness, &reference, &wire->length)) return -1;
    wire->code = code;
    wire->size = size_of_code(code);
    wire->flags = flags_from(constness);
    wire->writable = wire->flags != READ_ONLY;
    wire->options = reference ? IS_REFERENCE : 0;
    wire->length = reference ? 1 : wire->length;
    wire->lends = true;
    return 0;
}

static Rank rank_out(Wire *first, PyObject *out) {
    closer_looks += 1;
    PyObject *value = Py_NewRef(out_value(out));
    Rank fit = value == Py_None ? EXACT : rank(first, value);
    Py_DECREF(value);
    return fit;
}

// The Out's first value, or zero.
static int lower_out(Wire *first, PyObject *out, Frame *frame, Slot *slot) {
    PyObject *value = out_value(out);
    if (value == Py_None) return *slot = 0, LOWERED;
    return frame_hold_for(frame, value, RECORD) < 0 ? -1 : lower(first, value, frame, slot);
}

static Rank rank_typed_pointer(const Wire *wire, PyObject *wrapper) {
    char format = format_of(wrapper);
    if (format) return is_like(format, wire->code) ? EXACT + !wire->writable : NO_RANK;
    return is_plain_pointer(wrapper) ? DUCK : NO_RANK;
}

static Rank rank_numbers(Wire *wire, PyObject *value) {
    if (value == Py_None) return wire->options & IS_REFERENCE ? NO_RANK : EXACT + 5 + !wire->writable;
    if (is_out(value)) return rank_out(wire->inner[0], value);
    if (is_wrapper(value)) return rank_typed_pointer(wire, value);
    if (is_list(value)) return wire->writable ? NO_RANK : rank_plus(rank_items(wire->inner[0], value), PROMOTED);
    if (PyUnicode_Check(value))
        return wire->size == 1 && wire->code != '?' && !(wire->options & IS_REFERENCE) ? PROMOTED : NO_RANK;
    PyObject *view = usable_view(wire, value);
    if (!view) return no_view();
    int likeness = has_elements(view, wire->code);
    if (wire->writable && !is_aligned(PyMemoryView_GET_BUFFER(view))) likeness = 0;
    Py_DECREF(view);
    return likeness ? EXACT + 10 + !wire->writable + (likeness == 1) : NO_RANK;
}

static PyObject *unpack(const Wire *wire, Slot cell) {
    char code = wire->code;
    union {
        Slot slot;
        double wide;
        float narrow;
    } number = {cell};
    int spare = 64 - 8 * wire->size;
    if (code == 'd' || code == 'f') return PyFloat_FromDouble(code == 'd' ? number.wide : number.narrow);
    if (code == '?') return PyBool_FromLong((uint8_t)cell);
    return Py_ISLOWER(code) ? from_signed((int64_t)(cell << spare) >> spare) : from_unsigned(cell << spare >> spare);
}

static int write_number(Step *step, Frame *frame) {
    return out_set(step->target, lift_new(step->wire->inner[0], unpack(step->wire, step->cell), frame));
}

// C++ gets the address of the step's cell, which starts as the Out's first value.
static int lower_cell(Wire *wire, PyObject *out, int (*write)(Step *, Frame *), Frame *frame, Slot *slot) {
    Step *step = frame_add_step(frame, write, wire, out);
    if (!step) return -1;
    *slot = (Slot)&step->cell;
    return lower_out(wire->inner[0], out, frame, &step->cell);
}

static int lower_numbers(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    Py_ssize_t size = -1;
    int status;
    if (value == Py_None) return *slot = 0, wire->options & IS_REFERENCE ? MISFITS : LOWERED;
    if (wire->code == 'g' || PyUnicode_Check(value)) return twin_lower(wire, value, frame, slot);
    if (is_out(value)) return wire->length > 1 ? MISFITS : lower_cell(wire, value, write_number, frame, slot);
    if (is_list(value)) {
        if (wire->writable) return MISFITS;
        size = Py_SIZE(value) * wire->size;
        status = pack_items(wire->inner[0], wire->size, value, true, frame, slot);
    } else if (is_wrapper(value)) {
        if (rank_typed_pointer(wire, value) < 0) return MISFITS;
        if ((status = hold_pointer((Wrapper *)value, frame, wire->writable, slot))) return status;
        if (!*slot) return wire->options & IS_REFERENCE ? MISFITS : LOWERED;
        if (wire->length && (size = known_bytes((Wrapper *)value)) == -2) return -1;
    } else {
        PyObject *view = usable_view(wire, value);
        if (view && !has_elements(view, wire->code)) Py_CLEAR(view);
        if (!view) return status_without(no_view());
        if (!is_aligned(PyMemoryView_GET_BUFFER(view))) return Py_DECREF(view), twin_lower(wire, value, frame, slot);
        size = PyMemoryView_GET_BUFFER(view)->len;
        status = hold_view(view, frame, slot);
    }
    return status || size < 0 || size >= wire->length * wire->size ? status : MISFITS;
}

// ---- T** and T*& ----

static int read_pair_of_wires(Wire *wire, PyObject *arguments) {
    PyObject *first, *last;
    int reference, lasts = false;
    if (!PyArg_ParseTuple(arguments, "OOp|p", &first, &last, &reference, &lasts)) return -1;
    wire->options = (reference ? IS_REFERENCE : 0) | (lasts ? LASTS : 0);
    return 0;
}

static Rank rank_pointers(Wire *wire, PyObject *value) {
    if (is_out(value)) return rank_out(wire->inner[0], value);
    if (is_wrapper(value)) return twin_rank(wire, value);
    if (wire->options & IS_REFERENCE) return NO_RANK;
    return is_list(value) ? rank_items(wire->inner[0], value) : value == Py_None ? EXACT + 5 : NO_RANK;
}

static int write_pointer(Step *step, Frame *frame) {
    Wire *last = step->wire->inner[1];
    Slot address = *(const Slot *)step->cell;
    if (last->kind.lift_address) return out_set(step->target, last->kind.lift_address(last, address, frame));
    return out_set(step->target, lift_new(last, from_unsigned(address), frame));
}

// There is always one more cell, since C often expects a null at the end.
static int lower_pointers(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    if (is_out(value)) {
        Step *step = frame_pair(frame, 0, 0, slot) < 0 ? NULL : frame_add_step(frame, write_pointer, wire, value);
        return step ? lower_out(wire->inner[0], value, frame, (Slot *)(step->cell = *slot)) : -1;
    }
    if (is_wrapper(value)) return twin_lower(wire, value, frame, slot);
    if (wire->options & IS_REFERENCE) return MISFITS;
    if (is_list(value)) return pack_items(wire->inner[0], sizeof(Slot), value, true, frame, slot);
    return *slot = 0, value == Py_None ? LOWERED : MISFITS;
}

// ---- A converted value that C++ takes by non-const reference or pointer ----

static bool is_updated_in_c(PyObject *value) {
    return PyList_Check(value) || PyDict_Check(value) || PySet_Check(value);
}

static bool is_updated_by_twin(PyObject *value) {
    return PyObject_CheckBuffer(value) || _PyType_Lookup(Py_TYPE(value), names._cxx_assign) ||
           _PyType_Lookup(Py_TYPE(value), names.__dlpack__);
}

static Rank rank_target(Wire *wire, PyObject *value) {
    return wire->options & LASTS ? NO_RANK : rank_array_target(wire->inner[0], value);
}

static Rank rank_changed(Wire *wire, PyObject *value) {
    if (is_out(value)) return rank_out(wire->inner[0], value);
    if (value == Py_None) return wire->options & IS_REFERENCE ? NO_RANK : EXACT + 5;
    Rank fit = is_updated_in_c(value) ? rank(wire->inner[0], value) : rank_target(wire, value);
    if (fit == NO_RANK && !is_updated_in_c(value) && is_updated_by_twin(value)) return twin_rank(wire, value);
    return fit > EXACT ? fit - 1 : fit;
}

static int update(PyObject *target, PyObject *value) {
    if (PyList_CheckExact(target)) return PyList_SetSlice(target, 0, PY_SSIZE_T_MAX, value);
    if (PyList_Check(target)) return PySequence_SetSlice(target, 0, PY_SSIZE_T_MAX, value);
    PyObject *done = PyObject_CallMethodNoArgs(target, names.clear);
    if (done) Py_SETREF(done, PyObject_CallMethodOneArg(target, names.update, value));
    Py_XDECREF(done);
    return done ? 0 : -1;
}

// The cell is the list in which the thunk put the last value.
static int write_back(Step *step, Frame *frame) {
    PyObject *raw = PyList_GetItem((PyObject *)step->cell, 0);
    PyObject *value = raw ? lift(step->wire->inner[1], raw, frame) : NULL;
    if (!value) return -1;
    if (is_out(step->target)) {
        if (PyBytes_Check(out_value(step->target)) && PyUnicode_Check(value)) {
            Py_SETREF(value, PyUnicode_AsEncodedString(value, "utf-8", "surrogateescape"));
        }
        return out_set(step->target, value);
    }
    int status = is_updated_in_c(step->target) ? update(step->target, value) : fill_array(step, value, frame);
    Py_DECREF(value);
    return status;
}

static int lower_changed(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    if (value == Py_None) return *slot = 0, wire->options & IS_REFERENCE ? MISFITS : LOWERED;
    bool out = is_out(value);
    Rank fit = out || is_updated_in_c(value) ? EXACT : rank_target(wire, value);
    if (fit == NO_RANK && is_updated_by_twin(value)) return twin_lower(wire, value, frame, slot);
    if (fit < 0) return status_without(fit);
    PyObject *written = PyList_New(0);
    Slot *record = frame_adopt(frame, written, RECORD) < 0 ? NULL : frame_cells(frame, 3);
    Step *step = record ? frame_add_step(frame, write_back, wire, value) : NULL;
    if (!step) return -1;
    *slot = (Slot)record;
    record[0] = !out || out_value(value) != Py_None;
    record[2] = step->cell = (Slot)written;
    return out ? lower_out(wire->inner[0], value, frame, &record[1]) : lower(wire->inner[0], value, frame, &record[1]);
}

const Kind memory_kinds[] = {
    {"holder", read_held, NULL, NULL, NULL, lift_holder},
    {"untyped", read_untyped, rank_untyped, lower_untyped, NULL, lift_memory},
    {"numbers", read_numbers, rank_numbers, lower_numbers, NULL, lift_memory},
    {"pointers", read_pair_of_wires, rank_pointers, lower_pointers, NULL, lift_memory},
    {"changed", read_pair_of_wires, rank_changed, lower_changed},
    {NULL},
};
