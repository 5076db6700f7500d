// Reading an overload's table, which _abi.py describes.
#include "call.h"

static PyObject *entry(PyObject *table, const char *key) { return PyDict_GetItemString(table, key); }
static bool flag(PyObject *table, const char *key) { return entry(table, key) == Py_True; }
static bool is_word(PyObject *value, const char *word) {
    return PyUnicode_Check(value) && !PyUnicode_CompareWithASCIIString(value, word);
}

static int read_parameter(Parameter *parameter, PyObject *table, PyObject *wire, PyObject *getter) {
    PyObject *constant = entry(table, "constant"), *counts = entry(table, "counts");
    parameter->name = Py_NewRef(entry(table, "name"));
    PyUnicode_InternInPlace(&parameter->name);
    parameter->wire = (Wire *)wire;
    parameter->optional = flag(table, "optional");
    parameter->out = flag(table, "out");
    parameter->constant = constant ? PyList_GetItem(constant, 0) : NULL;
    parameter->getter = getter == Py_None ? NULL : (Overload *)getter;
    if (counts) {
        parameter->counted = 1 + PyLong_AsLong(PyList_GET_ITEM(counts, 0));
        parameter->element_size = Py_MAX(PyLong_AsLong(PyList_GET_ITEM(counts, 1)), 1);
    }
    return PyErr_Occurred() ? -1 : 0;
}

static int read_effect(Overload *self, PyObject *given) {
    static const char *const kinds[] = {"keep", "hold", "hold_back", "inherit", "move", "swap"};
    PyObject *kind = PyList_GET_ITEM(given, 0), *source = PyList_GET_ITEM(given, 1),
             *target = PyList_GET_ITEM(given, 2);
    Effect effect = {
        .source = PyLong_Check(source)         ? 1 + PyLong_AsLong(source)
                  : is_word(source, "scratch") ? SCRATCH
                  : is_word(source, "result")  ? CONSTRUCTED
                                               : RECEIVER,
        .target = PyLong_Check(target)         ? 1 + PyLong_AsLong(target)
                  : is_word(target, "result")  ? ON_RESULTS
                  : is_word(target, "process") ? ON_PROCESS
                                               : ON_HOLDER,
    };
    if (is_word(kind, "borrow")) return self->sources |= BIT(Py_MIN(effect.source, SCRATCH)), 0;
    if (is_word(target, "pointees")) return self->pointees = PyList_GET_ITEM(given, 3), 0;
    while (!is_word(kind, kinds[effect.kind])) {
        if (++effect.kind > SWAP) return PyErr_Format(PyExc_ValueError, "unknown effect %R", kind), -1;
    }
    if (Py_SIZE(given) > 3) {
        effect.offsets = PyList_GET_ITEM(given, 3);
        effect.offset = PyLong_AsSize_t(PyList_GET_ITEM(effect.offsets, 0));
        const Effect *last = self->effect_count ? &self->effects[self->effect_count - 1] : NULL;
        if (last && last->offsets && last->offset == effect.offset) effect.offsets = last->offsets;
        self->overwrites |= self->this && effect.target == ON_HOLDER;
    }
    self->registers |= effect.source == CONSTRUCTED;
    self->effects[self->effect_count++] = effect;
    return 0;
}

static int read_scratch(Overload *self) {
    PyObject *symbol = PyUnicode_FromString("cxxmirror_new_scratch");
    self->new_scratch = symbol ? thunk_named(self->shim, symbol) : NULL;
    Py_XDECREF(symbol);
    return self->new_scratch && (self->release = PyObject_GetAttr(self->shim, names.release)) ? 0 : -1;
}

static int read_table(Overload *self, PyObject *wires, PyObject *getters) {
    PyObject *table = self->table, *parameters = entry(table, "parameters"), *effects = entry(table, "effects");
    self->parameters = PyMem_Calloc(self->count + 1, sizeof(Parameter));
    self->thunks = PyMem_Calloc(self->count + 1, sizeof(Thunk));
    self->effects = PyMem_Calloc(effects ? Py_SIZE(effects) + 1 : 1, sizeof(Effect));
    if (!self->parameters || !self->thunks || !self->effects) return PyErr_NoMemory(), -1;
    for (int i = 0; i < self->count; ++i) {
        Parameter *parameter = &self->parameters[i];
        if (read_parameter(parameter, PyList_GET_ITEM(parameters, i), ITEM(PyObject, wires, i),
                           ITEM(PyObject, getters, i)) < 0)
            return -1;
        // C may read a negative count as "up to the NUL".
        parameter->may_be_negative =
            parameter->counted && !strcmp(ITEM(Wire, wires, parameter->counted - 1)->kind.name, "cstring");
        self->inputs += !parameter->out;
    }
    self->sources = self->this && !flag(table, "detached") ? BIT(RECEIVER) : 0;
    for (Py_ssize_t i = 0; effects && i < Py_SIZE(effects); ++i) {
        if (read_effect(self, PyList_GET_ITEM(effects, i)) < 0) return -1;
    }
    self->returns = PyUnicode_AsUTF8(entry(table, "returns"))[0];
    if (self->constructs || (self->returns == 'Q' && self->result->kind.lift_address)) self->returns = 'P';
    self->deleted = !PyDict_GET_SIZE(entry(table, "thunks"));
    self->exact = flag(table, "exact");
    self->is_template = flag(table, "template");
    self->is_late = flag(table, "late");
    self->variadic = flag(table, "variadic");
    self->after_list = entry(table, "after_list") ? (int)PyLong_AsLong(entry(table, "after_list")) : 0;
    self->lends = flag(table, "lends");
    self->unowned = flag(table, "unowned") && !self->subclassed;
    self->is_factory = flag(table, "factory");
    self->gives_element = flag(table, "element");
    self->is_protected = flag(table, "protected");
    self->virtual = entry(table, "virtual");
    return flag(table, "scratch") ? read_scratch(self) : 0;
}

// Overload(table, shim, this, wires, getters, result, constructs, subclassed)
static PyObject *overload_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    PyObject *table, *shim, *this, *wires, *getters, *result, *constructs;
    int subclassed;
    if (!PyArg_ParseTuple(arguments, "O!OOO!O!O!Op", &PyDict_Type, &table, &shim, &this, &PyTuple_Type, &wires,
                          &PyTuple_Type, &getters, &WireType, &result, &constructs, &subclassed)) {
        return NULL;
    }
    Overload *self = new_immortal(type);
    if (!self) return NULL;
    self->table = Py_NewRef(table);
    self->shim = Py_NewRef(shim);
    self->this = this == Py_None ? NULL : (Wire *)this;
    self->result = (Wire *)result;
    self->constructs = constructs == Py_None ? NULL : (Class *)constructs;
    self->subclassed = subclassed;
    self->count = Py_SIZE(wires);
    self->passed = -1;
    return read_table(self, wires, getters) < 0 ? NULL : (PyObject *)self;
}

PyTypeObject OverloadType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Overload",
    .tp_doc = "One C++ signature, with its wires, its effects and its thunks.",
    .tp_basicsize = sizeof(Overload),
    .tp_new = overload_new,
};
