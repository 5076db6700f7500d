// Arrays for parameters that take their elements in bulk. This takes those that fit as they are, and leaves any that
// needs a copy or a refusal to _call/wire/bulk.py. Other values go to the wire's usual code.
#include "wire.h"

enum { COPIED = 3, ANY_LENGTH = -1 };
// Up to this length, a loop over a container that is already in C++ is quicker than asking the twin.
enum { SHORT_CONTAINER = 256 };

struct Bulk {
    Kind usual;
    PyObject *dtype;    // as the table has it
    PyObject *formats;  // for a struct: whether it is what a format with an item size describes
    Rank rank;
    char kind;  // NumPy's, or 0 for a struct
    bool writes, any_sign, is_marked, is_counted;
    bool takes_buffers;  // the usual code has those of the very dtype
    bool takes_others;   // it may take another array for one element, or for a class that the preset accepts it for
    bool takes_nothing;  // but a null pointer
    Py_ssize_t size, alignment, least, dimensions, shape[];
};

// ---- The base of classes that export a buffer ----

static int get_buffer(PyObject *self, Py_buffer *request, int flags) {
    request->obj = PyObject_CallMethod(self, "_cxx_export", "Ki", (unsigned long long)request, flags);
    return request->obj ? 0 : -1;
}

// The request's `obj` holds the memory. Having this slot tells NumPy to keep the request.
static void release_buffer(PyObject *self, Py_buffer *request) {}

static PyTypeObject *buffer_type;

// Only a heap type inherits `__new__` without listing one, which would hide that of a wrapper's other bases.
int add_buffer_type(PyObject *module) {
    static PyType_Slot slots[] = {{Py_bf_getbuffer, get_buffer}, {Py_bf_releasebuffer, release_buffer}, {0}};
    static PyType_Spec spec = {"cxxmirror._native.Buffer", .flags = Py_TPFLAGS_BASETYPE, .slots = slots};
    buffer_type = (PyTypeObject *)PyType_FromSpec(&spec);
    return buffer_type ? PyModule_AddType(module, buffer_type) : -1;
}

bool is_exporter(PyObject *value) {
    return Py_TYPE(value)->tp_flags & Py_TPFLAGS_HEAPTYPE && PyObject_CheckBuffer(value) &&
           PyObject_TypeCheck(value, buffer_type);
}

// ---- Telling arrays apart ----

typedef enum { NO_ARRAY, EXPORTER, BUFFER, DLPACK } Source;

static Source source_of(PyObject *value) {
    if (is_exporter(value)) return EXPORTER;
    if (is_list(value) || value == Py_None || is_wrapper(value)) return NO_ARRAY;
    if (PyObject_CheckBuffer(value) && may_have_length(value)) return BUFFER;
    return _PyType_Lookup(Py_TYPE(value), names.__dlpack__) ? DLPACK : NO_ARRAY;
}

bool is_foreign_buffer(PyObject *value) { return source_of(value) == BUFFER; }

static bool is_bytes(PyObject *value) { return PyBytes_Check(value) || PyByteArray_Check(value); }

static char kind_of_format(const char *format) {
    format += strspn(format, PY_LITTLE_ENDIAN ? "@=^<" : "@=^>!");
    bool is_complex = *format == 'Z';
    char code = format[is_complex];
    if (!code || format[is_complex + 1]) return 0;
    if (strchr("fdg", code)) return is_complex ? 'c' : 'f';
    return is_complex ? 0 : code == '?' ? 'b' : strchr("bhilqn", code) ? 'i' : strchr("BHILQNc", code) ? 'u' : 0;
}

// Formats spell one struct in many ways, so the twin is asked about each once.
static int has_struct(Wire *wire, PyObject *value, const Py_buffer *buffer) {
    PyObject *formats = wire->bulk->formats, *key = PyBytes_FromString(buffer->format);
    PyObject *known = key ? Py_XNewRef(PyDict_GetItemWithError(formats, key)) : NULL;
    if (!known && !PyErr_Occurred() && twin_of(wire)) {
        known = PyObject_CallMethod(wire->twin, "ask", "sO", "has_dtype", value);
        if (known && PyDict_SetItem(formats, key, known) < 0) Py_CLEAR(known);
    }
    int answer = known ? known == Py_True : -1;
    Py_XDECREF(key);
    Py_XDECREF(known);
    return answer;
}

// Whether C++ can use the buffer as it is, or -1 with an error.
static int fits(Wire *wire, PyObject *value, const Py_buffer *buffer) {
    const Bulk *bulk = wire->bulk;
    if (!buffer->ndim || buffer->itemsize != bulk->size || (bulk->writes && buffer->readonly)) return false;
    if (!buffer->buf || (Slot)buffer->buf % bulk->alignment || !PyBuffer_IsContiguous(buffer, 'C')) return false;
    if (bulk->dimensions && buffer->ndim != bulk->dimensions) return false;
    for (int i = 0; i < bulk->dimensions; ++i) {
        if (bulk->shape[i] != ANY_LENGTH && bulk->shape[i] != buffer->shape[i]) return false;
    }
    if (!bulk->kind) return strstr(buffer->format, "T{") ? has_struct(wire, value, buffer) : false;
    char kind = kind_of_format(buffer->format);
    return kind == bulk->kind || (bulk->any_sign && (kind == 'i' || kind == 'u'));
}

// False, with no error, if the value has no buffer after all.
static bool request(PyObject *value, Py_buffer *buffer) {
    closer_looks += 1;
    if (PyObject_GetBuffer(value, buffer, PyBUF_RECORDS_RO) < 0) return PyErr_Clear(), false;
    if (buffer->format && (buffer->shape || !buffer->ndim)) return true;
    return PyBuffer_Release(buffer), false;
}

static Py_ssize_t count_of(const Bulk *bulk, const Py_buffer *buffer) {
    return bulk->dimensions ? buffer->shape[0] : buffer->len / buffer->itemsize;
}

// ---- Ranking ----

static Rank rank_bulk(Wire *wire, PyObject *value) {
    const Bulk *bulk = wire->bulk;
    Source source = source_of(value);
    if (source == NO_ARRAY) return bulk->usual.rank(wire, value);
    if (source == EXPORTER || (source == BUFFER && bulk->takes_buffers)) {
        Rank usual = bulk->usual.rank(wire, value);
        return usual == NO_RANK ? twin_rank(wire, value) : usual;
    }
    Py_buffer buffer;
    if (source != BUFFER || is_bytes(value) || !request(value, &buffer)) return twin_rank(wire, value);
    int is_fit = fits(wire, value, &buffer);
    PyBuffer_Release(&buffer);
    return is_fit < 0 ? RANK_FAILED : is_fit ? bulk->rank : twin_rank(wire, value);
}

// So the overload of an array's own dtype wins without the twin being asked about the others.
static Rank estimate_bulk(Wire *wire, PyObject *value) {
    const Bulk *bulk = wire->bulk;
    Source source = source_of(value);
    if (source == NO_ARRAY || source == EXPORTER) {
        if (bulk->takes_nothing) return LATE;
        if (source == NO_ARRAY) return bulk->usual.estimate ? bulk->usual.estimate(wire, value) : EXACT;
        Rank usual = bulk->usual.rank(wire, value);
        return usual == NO_RANK ? LATE : Py_MIN(usual, EXACT);
    }
    if (source == DLPACK) return bulk->takes_others ? FOREIGN : Py_MIN(bulk->rank, DUCK);
    Py_buffer buffer;
    if (source != BUFFER || is_bytes(value) || !request(value, &buffer)) return EXACT;
    // As a sequence, an array that is empty or holds objects may rank well whatever its dtype.
    int is_fit = !buffer.len || !buffer.ndim || !strcmp(buffer.format, "O");
    if (!is_fit) is_fit = bulk->takes_buffers ? buffer_has_elements(&buffer, wire->code) : fits(wire, value, &buffer);
    PyBuffer_Release(&buffer);
    return is_fit < 0 ? RANK_FAILED : is_fit ? EXACT : bulk->takes_others ? FOREIGN : bulk->rank + COPIED;
}

// ---- Lowering ----

static int pass(const Bulk *bulk, Slot address, Py_ssize_t count, Frame *frame, Slot *slot) {
    if (count < bulk->least) return MISFITS;
    if (!bulk->is_marked && !bulk->is_counted) return *slot = address, LOWERED;
    if (frame_pair(frame, count, address, slot) < 0) return -1;
    return *slot += bulk->is_marked, LOWERED;
}

// The dtype of a wrapper that exports one dimension of numbers, or NULL. Borrowed.
static PyObject *numbers_of(PyObject *value) {
    PyObject *cell = is_wrapper(value) ? _PyType_Lookup(Py_TYPE(value), names._cxx_cell) : NULL;
    if (!cell || Py_SIZE(PyList_GET_ITEM(cell, 1))) return NULL;
    return PyUnicode_Check(PyList_GET_ITEM(cell, 0)) ? PyList_GET_ITEM(cell, 0) : NULL;
}

// As `exported` in _arrays/exports.py. MISFITS leaves it to another way.
static int lower_exported(const Bulk *bulk, Wrapper *wrapper, Frame *frame, Slot *slot) {
    PyObject *memory = PyObject_CallMethodNoArgs((PyObject *)wrapper, names._cxx_memory);
    if (!memory) return PyErr_ExceptionMatches(PyExc_TypeError) ? (PyErr_Clear(), MISFITS) : -1;
    Slot address = slot_of(PyTuple_GET_ITEM(memory, 0));
    Py_ssize_t count = slot_of(PyTuple_GET_ITEM(memory, 1));
    bool is_const = PyTuple_GET_ITEM(memory, 2) == Py_True || wrapper->flags & READ_ONLY;
    Py_DECREF(memory);
    if (!count || address % bulk->alignment || (bulk->writes && is_const) || !is_alive(wrapper->owner)) return MISFITS;
    if (bulk->dimensions && bulk->shape[0] != ANY_LENGTH && bulk->shape[0] != count) return MISFITS;
    Owner *pin = owner_pin(wrapper->owner, address);
    if (!pin || frame_adopt(frame, Py_BuildValue("(N)", pin), frame->argument) < 0) return -1;
    return pass(bulk, address, count, frame, slot);
}

static int lower_exporter(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    const Bulk *bulk = wire->bulk;
    PyObject *dtype = bulk->kind && bulk->dimensions <= 1 ? numbers_of(value) : NULL;
    bool is_exact = dtype && !PyUnicode_Compare(dtype, bulk->dtype);
    bool is_copied = !wire->lends || (dtype && !is_exact && !bulk->any_sign);
    // A container that C++ changes is assigned to afterwards, which is the usual code's work.
    if (is_exact && !(bulk->is_marked && bulk->writes)) {
        int status = lower_exported(bulk, (Wrapper *)value, frame, slot);
        if (status != MISFITS) return status;
    } else if (is_copied && bulk->is_counted && !bulk->writes && may_have_length(value)) {
        Py_ssize_t length = PyObject_Length(value);
        if (length < 0) return -1;
        int status = length <= SHORT_CONTAINER ? bulk->usual.lower(wire, value, frame, slot) : MISFITS;
        if (status != MISFITS) return status;
    }
    return twin_lower(wire, value, frame, slot);
}

static int lower_bulk(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    const Bulk *bulk = wire->bulk;
    Source source = source_of(value);
    if (source == NO_ARRAY) return bulk->usual.lower(wire, value, frame, slot);
    if (source == EXPORTER) return lower_exporter(wire, value, frame, slot);
    if (source == BUFFER && bulk->takes_buffers) {
        int status = bulk->usual.lower(wire, value, frame, slot);
        return status == MISFITS ? twin_lower(wire, value, frame, slot) : status;
    }
    // A bytearray that C++ changes is assigned to afterwards too.
    bool is_plain = source == BUFFER && !(bulk->is_marked && bulk->writes && is_bytes(value));
    PyObject *view = is_plain ? PyMemoryView_FromObject(value) : NULL;
    if (!view) return PyErr_Clear(), twin_lower(wire, value, frame, slot);
    const Py_buffer *buffer = PyMemoryView_GET_BUFFER(view);
    int is_fit = fits(wire, value, buffer);
    if (is_fit <= 0) return Py_DECREF(view), is_fit < 0 ? -1 : twin_lower(wire, value, frame, slot);
    if (frame_adopt(frame, view, frame->argument) < 0) return -1;
    return pass(bulk, (Slot)buffer->buf, count_of(bulk, buffer), frame, slot);
}

Py_ssize_t bulk_count(Wire *wire, PyObject *value) {
    Source source = wire->bulk ? source_of(value) : NO_ARRAY;
    if (source == NO_ARRAY) return -1;
    Py_buffer buffer;
    if (source == BUFFER && request(value, &buffer)) {
        bool is_whole = buffer.ndim && (!wire->bulk->dimensions || buffer.ndim == wire->bulk->dimensions);
        Py_ssize_t count = is_whole && buffer.itemsize ? count_of(wire->bulk, &buffer) : -1;
        PyBuffer_Release(&buffer);
        if (count >= 0) return count;
    }
    PyObject *count = twin_of(wire) ? PyObject_CallMethod(wire->twin, "ask", "sO", "count_of", value) : NULL;
    Py_ssize_t result = !count ? -2 : count == Py_None ? -1 : PyLong_AsSsize_t(count);
    Py_XDECREF(count);
    return result;
}

// ---- Reading the table ----

static Py_ssize_t number_in(PyObject *table, const char *name) {
    PyObject *number = PyDict_GetItemString(table, name);
    return number ? PyLong_AsSsize_t(number) : 0;
}

static int read_dtype(Wire *wire, Bulk *bulk) {
    if (!PyUnicode_Check(bulk->dtype)) {
        bulk->size = number_in(bulk->dtype, "size");
        bulk->alignment = number_in(bulk->dtype, "alignment");
        return (bulk->formats = PyDict_New()) ? 0 : -1;
    }
    PyObject *described = PyObject_CallMethod(wire->resolver, "dtype", "O", bulk->dtype);
    int kind, is_read = described && PyArg_ParseTuple(described, "Cn", &kind, &bulk->size);
    Py_XDECREF(described);
    if (!is_read) return -1;
    bulk->kind = kind;
    bulk->alignment = kind == 'c' ? bulk->size / 2 : bulk->size;
    return 0;
}

int read_bulk(Wire *wire, PyObject *table) {
    PyObject *shape = PyDict_GetItemString(table, "shape");
    Py_ssize_t dimensions = shape ? Py_SIZE(shape) : 0;
    Bulk *bulk = wire->bulk = PyMem_Calloc(1, sizeof(Bulk) + dimensions * sizeof(Py_ssize_t));
    if (!bulk) return PyErr_NoMemory(), -1;
    const char *kind = PyUnicode_AsUTF8(PyList_GET_ITEM(wire->spec, 0));
    bool is_sequence = !strcmp(kind, "sequence"), is_packed = !strcmp(kind, "packed");
    bulk->usual = wire->kind;
    bulk->dtype = PyDict_GetItemString(table, "dtype");
    bulk->rank = number_in(table, "rank");
    bulk->least = number_in(table, "least");
    bulk->writes = number_in(table, "writes");
    bulk->any_sign = number_in(table, "any_sign");
    bulk->is_marked = is_sequence || !strcmp(kind, "nullable") || !strcmp(kind, "changed");
    bulk->is_counted = is_sequence || is_packed || !strcmp(kind, "native span") ||
                       (!strcmp(kind, "cells") && PyList_GET_ITEM(wire->spec, 1) == Py_True);
    bulk->takes_buffers = is_packed || !strcmp(kind, "numbers");
    bulk->takes_others = !bulk->is_counted && (bulk->is_marked || !strcmp(kind, "pointer"));
    bulk->takes_nothing = !strcmp(kind, "cells");
    bulk->dimensions = dimensions;
    for (Py_ssize_t i = 0; i < dimensions; ++i) {
        PyObject *length = PyList_GET_ITEM(shape, i);
        bulk->shape[i] = length == Py_None ? ANY_LENGTH : PyLong_AsSsize_t(length);
    }
    wire->kind.rank = rank_bulk;
    wire->kind.lower = lower_bulk;
    wire->kind.estimate = estimate_bulk;
    return read_dtype(wire, bulk);
}
