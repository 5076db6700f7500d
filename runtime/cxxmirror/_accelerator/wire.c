// Making a wire from its list in a table, and the kinds that carry nothing.
#include "wire.h"

unsigned long closer_looks;

PyObject *wire_resolve(Wire *wire, const char *method) {
    return PyObject_CallMethod(wire->resolver, method, "O", wire->spec);
}

PyObject *wire_destructor(Wire *wire, PyObject *symbol) {
    PyObject *shim = PyObject_GetAttrString(wire->resolver, "shim");
    if (!shim) return NULL;
    Thunk thunk = symbol ? thunk_named(shim, symbol) : NULL;
    PyObject *destructor = !symbol ? PyObject_GetAttr(shim, names.release) : thunk ? destructor_of(thunk) : NULL;
    Py_DECREF(shim);
    return destructor;
}

bool wire_names_type_of(Wire *wire, PyObject *value) {
    if (Py_TYPE(value) == wire->python) return true;
    if (!is_wrapper(value)) return false;
    PyObject *layout = _PyType_Lookup(Py_TYPE(value), names._cxx);
    PyObject *name = layout ? PyObject_GetAttr(layout, names.name) : NULL;
    if (!name) PyErr_Clear();
    bool is_named = name && PyUnicode_Check(name) && !PyUnicode_Compare(name, wire->helper);
    Py_XDECREF(name);
    // Only a generated class is remembered: a Python subclass must stay collectable.
    if (is_named && !wire->python && PyDict_GetItem(Py_TYPE(value)->tp_dict, names._cxx)) {
        wire->python = (PyTypeObject *)Py_NewRef(Py_TYPE(value));
    }
    return is_named;
}

PyObject *lift_boxed_address(Wire *wire, PyObject *raw, Frame *frame) {
    return wire->kind.lift_address(wire, slot_of(raw), frame);
}

int flags_from(PyObject *constness) {
    return constness == Py_True ? READ_ONLY : constness == Py_False ? 0 : LIKE_RECEIVER;
}

PyObject *wire_constant(Wire *wire, PyObject *value) {
    const char *kind = wire->kind.name;
    if (value == Py_None) return Py_NewRef(value);
    if (!strcmp(kind, "enum")) return lift_new(wire, PyNumber_Long(value), NULL);
    bool is_around = !strcmp(kind, "optional") || !strcmp(kind, "nullable") || wire->in_place;
    return is_around ? wire_constant(wire->inner[0], value) : Py_NewRef(value);
}

static int read_direct(Wire *wire, PyObject *arguments) { return wire->direct = wire->hashable = true, 0; }
static PyObject *lift_receiver(Wire *wire, PyObject *raw, Frame *frame) { return Py_NewRef(frame->receiver); }
static Rank rank_nothing(Wire *wire, PyObject *value) { return value == Py_None ? EXACT : NO_RANK; }

static int lower_nothing(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    return *slot = 0, value == Py_None ? LOWERED : MISFITS;
}

// JavaCPP spells `nullptr_t` as PointerPointer.
static Rank rank_nullptr(Wire *wire, PyObject *value) {
    return is_wrapper(value) ? twin_rank(wire, value) : rank_nothing(wire, value);
}

static int lower_nullptr(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    return (value == Py_None ? lower_nothing : twin_lower)(wire, value, frame, slot);
}

static int read_boxed(Wire *wire, PyObject *arguments) { return wire->direct = wire->inner[0]->direct, 0; }
static Rank rank_boxed(Wire *wire, PyObject *value) { return rank(wire->inner[0], value); }
static int lower_boxed(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    return lower(wire->inner[0], value, frame, slot);
}
static PyObject *lift_boxed(Wire *wire, PyObject *raw, Frame *frame) { return lift(wire->inner[0], raw, frame); }

static const Kind plain_kinds[] = {
    {"void", read_direct},
    {"bytes", read_direct},
    {"receiver", NULL, NULL, NULL, lift_receiver},
    {"nothing", read_direct, rank_nothing, lower_nothing},
    {"nullptr", read_direct, rank_nullptr, lower_nullptr},
    {"boxed", read_boxed, rank_boxed, lower_boxed, lift_boxed},
    {NULL},
};

static Kind kind_named(const char *name) {
    static const Kind *const families[] = {plain_kinds,     number_kinds,   text_kinds,  object_kinds, memory_kinds,
                                           container_kinds, callable_kinds, codec_kinds, ndarray_kinds};
    for (size_t i = 0; i < Py_ARRAY_LENGTH(families); ++i) {
        for (const Kind *kind = families[i]; kind->name; ++kind) {
            if (!strcmp(name, kind->name)) return *kind;
        }
    }
    return (Kind){"twin"};
}

// Wire(resolver, spec, inner): `inner` has a wire for each list inside `spec`.
static PyObject *wire_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    PyObject *resolver, *spec, *inner;
    if (!PyArg_ParseTuple(arguments, "OO!O!", &resolver, &PyList_Type, &spec, &PyTuple_Type, &inner)) return NULL;
    const char *name = PyList_GET_SIZE(spec) ? PyUnicode_AsUTF8(PyList_GET_ITEM(spec, 0)) : "";
    Wire *self = name ? new_immortal(type) : NULL;
    if (!self) return NULL;
    self->resolver = Py_NewRef(resolver);
    self->spec = Py_NewRef(spec);
    self->inner = (Wire **)((PyTupleObject *)Py_NewRef(inner))->ob_item;
    self->inner_count = Py_SIZE(inner);
    self->length = -1;
    self->kind = kind_named(name);
    if (!self->kind.rank) self->kind.rank = twin_rank;
    if (!self->kind.lower) self->kind.lower = twin_lower;
    if (!self->kind.lift) self->kind.lift = self->kind.lift_address ? lift_boxed_address : twin_lift;
    Py_ssize_t count = PyList_GET_SIZE(spec);
    PyObject *bulk = count && PyDict_Check(PyList_GET_ITEM(spec, count - 1)) ? PyList_GET_ITEM(spec, --count) : NULL;
    PyObject *rest = PyList_GetSlice(spec, 1, count);
    if (rest) Py_SETREF(rest, PyList_AsTuple(rest));
    int status = !rest ? -1 : self->kind.read ? self->kind.read(self, rest) : 0;
    Py_XDECREF(rest);
    return status < 0 || (bulk && read_bulk(self, bulk) < 0) ? NULL : (PyObject *)self;
}

PyTypeObject WireType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Wire",
    .tp_doc = "How one type crosses between Python and a thunk.",
    .tp_basicsize = sizeof(Wire),
    .tp_new = wire_new,
};
