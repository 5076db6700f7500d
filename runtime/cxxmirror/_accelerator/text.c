// Strings and C strings.
#include "wire.h"

enum { BINARY = 1 };

static void set_width(Wire *wire, int order) {
    wire->order = order + 4 * (wire->size - 1);
    wire->direct = wire->size == 1;
    wire->hashable = true;
    wire->lends = order > 0;
}

static int read_text(Wire *wire, PyObject *arguments) {
    int order;
    if (!PyArg_ParseTuple(arguments, "ii", &wire->size, &order)) return -1;
    set_width(wire, order);
    wire->quick = wire->size == 1 ? QUICK_TEXT : NOT_QUICK;
    return 0;
}

static int read_cstring(Wire *wire, PyObject *arguments) {
    int binary = false;
    if (!PyArg_ParseTuple(arguments, "i|p", &wire->size, &binary)) return -1;
    set_width(wire, 3);
    wire->options = binary ? BINARY : 0;
    return 0;
}

static Rank rank_text(Wire *wire, PyObject *value) {
    if (PyUnicode_Check(value)) return wire->order;
    if (wire->size != 1) return NO_RANK;
    if (PyMemoryView_Check(value)) return twin_rank(wire, value);
    return PyBytes_Check(value) || PyByteArray_Check(value) ? wire->order : NO_RANK;
}

// Holds the encoded text, which ends in a NUL if it is narrow. A str keeps its own UTF-8.
static int encode(Wire *wire, PyObject *value, Frame *frame, const char **data, Py_ssize_t *size) {
    PyObject *bytes;
    if (!PyUnicode_Check(value)) {
        bytes = PyBytes_FromObject(value);
    } else if (wire->size != 1) {
        bytes = PyUnicode_AsEncodedString(value, wire->size == 2 ? "utf-16-le" : "utf-32-le", "surrogatepass");
    } else if (LIKELY((*data = PyUnicode_AsUTF8AndSize(value, size)))) {
        return frame_hold(frame, value);
    } else {
        PyErr_Clear();
        bytes = PyUnicode_AsEncodedString(value, "utf-8", "surrogateescape");
    }
    if (frame_adopt(frame, bytes, frame->argument) < 0) return -1;
    *data = PyBytes_AS_STRING(bytes);
    *size = PyBytes_GET_SIZE(bytes);
    return 0;
}

static int lower_text(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    const char *data;
    Py_ssize_t size;
    Rank fit = rank_text(wire, value);
    if (fit < 0) return status_without(fit);
    if (encode(wire, value, frame, &data, &size) < 0) return -1;
    return frame_pair(frame, (Slot)data, wire->size == 1 ? size : size / wire->size, slot);
}

static PyObject *lift_text(Wire *wire, PyObject *raw, Frame *frame) {
    int little_endian = -1;
    if (raw == Py_None) return Py_NewRef(raw);
    return (wire->size == 2 ? PyUnicode_DecodeUTF16 : PyUnicode_DecodeUTF32)(
        PyBytes_AS_STRING(raw), PyBytes_GET_SIZE(raw), "surrogatepass", &little_endian);
}

static bool points_at_bytes(Wire *wire, PyObject *value) {
    return wire->size == 1 && is_wrapper(value) && Py_TOLOWER(format_of(value)) == 'b';
}

static Rank rank_cstring(Wire *wire, PyObject *value) {
    return value == Py_None || points_at_bytes(wire, value) ? EXACT + 5 : rank_text(wire, value);
}

static int lower_cstring(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    const char *data;
    Py_ssize_t size;
    if (value == Py_None) return *slot = 0, LOWERED;
    if (wire->size != 1) return twin_lower(wire, value, frame, slot);
    if (points_at_bytes(wire, value)) return hold_pointer((Wrapper *)value, frame, false, slot);
    Rank fit = rank_text(wire, value);
    if (fit < 0) return status_without(fit);
    if (encode(wire, value, frame, &data, &size) < 0) return -1;
    *slot = (Slot)data;
    return wire->options & BINARY || !memchr(data, 0, size) ? LOWERED : MISFITS;
}

static PyObject *cstring_at(Wire *wire, Slot address, Frame *frame) {
    static const char end[4];
    const char *text = (const char *)address;
    if (!text) return Py_NewRef(Py_None);
    if (wire->size == 1) return PyUnicode_DecodeUTF8(text, strlen(text), "surrogateescape");
    Py_ssize_t size = 0;
    while (memcmp(text + size, end, wire->size)) size += wire->size;
    return lift_new(wire, PyBytes_FromStringAndSize(text, size), frame);
}

static int read_owned_text(Wire *wire, PyObject *arguments) {
    PyObject *release;
    wire->size = 1;
    return PyArg_ParseTuple(arguments, "U", &release) && (wire->helper = wire_destructor(wire, release)) ? 0 : -1;
}

static PyObject *lift_owned_text(Wire *wire, Slot address, Frame *frame) {
    PyObject *text = cstring_at(wire, address, frame);
    if (!text || !address) return text;
    PyObject *done = PyObject_CallFunction(wire->helper, "K", (unsigned long long)address);
    if (!done) Py_CLEAR(text);
    Py_XDECREF(done);
    return text;
}

const Kind text_kinds[] = {
    {"text", read_text, rank_text, lower_text, lift_text},
    {"cstring", read_cstring, rank_cstring, lower_cstring, lift_text, cstring_at},
    {"owned text", read_owned_text, NULL, NULL, NULL, lift_owned_text},
    {NULL},
};
