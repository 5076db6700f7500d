// Types that a codec or a preset's Python class describes on top of another wire, as in _call/wire/codec.py.
#include "wire.h"

enum { SPREADS = 1 };

typedef struct {
    PyObject *python, *to_wire, *when;
    Rank rank;
    // Where `to_wire` names attributes: what the class has under each name.
    PyObject **members;
} Form;

static int read_form(Form *form, PyObject *given) {
    PyObject *rank = PyObject_GetAttr(given, names.rank);
    if (!rank) return -1;
    form->rank = rank == Py_None ? NO_RANK : PyLong_AsLong(rank);
    Py_DECREF(rank);
    if (!(form->python = PyObject_GetAttrString(given, "python")) ||
        !(form->when = PyObject_GetAttrString(given, "when")) ||
        !(form->to_wire = PyObject_GetAttrString(given, "to_wire"))) {
        return -1;
    }
    if (!PyType_Check(form->python)) return PyErr_Format(PyExc_TypeError, "%R is not a class", form->python), -1;
    if (!PyTuple_Check(form->to_wire)) return 0;
    if (!(form->members = PyMem_Calloc(Py_SIZE(form->to_wire), sizeof(PyObject *)))) return PyErr_NoMemory(), -1;
    // No instance of an immutable class has attributes of its own, and the class keeps what it has.
    for (Py_ssize_t i = 0;
         PyType_HasFeature((PyTypeObject *)form->python, Py_TPFLAGS_IMMUTABLETYPE) && i < Py_SIZE(form->to_wire); ++i) {
        PyObject *member = _PyType_Lookup((PyTypeObject *)form->python, PyTuple_GET_ITEM(form->to_wire, i));
        if (member && Py_TYPE(member)->tp_descr_get && Py_TYPE(member)->tp_descr_set)
            form->members[i] = Py_NewRef(member);
    }
    return 0;
}

// The codec's module is imported by the first call that needs it. The last form has no class.
static Form *load_forms(Wire *wire) {
    PyObject *codec = wire_resolve(wire, "codec"), *given = codec ? PyObject_GetAttrString(codec, "forms") : NULL;
    PyObject *spreads = given ? PyObject_GetAttrString(codec, "spreads") : NULL;
    PyObject *from_wire = spreads ? PyObject_GetAttrString(codec, "from_wire") : NULL;
    Form *forms = from_wire ? PyMem_Calloc(Py_SIZE(given) + 1, sizeof(Form)) : NULL;
    if (from_wire && !forms) PyErr_NoMemory();
    for (Py_ssize_t i = 0; forms && i < Py_SIZE(given); ++i) {
        if (read_form(&forms[i], PyTuple_GET_ITEM(given, i)) < 0) forms = NULL;
    }
    if (forms) {
        wire->helper = from_wire;
        wire->options = spreads == Py_True ? SPREADS : 0;
        wire->data = forms;
    }
    Py_XDECREF(codec);
    Py_XDECREF(given);
    Py_XDECREF(spreads);
    return forms;
}

INLINE Form *forms_of(Wire *wire) { return LIKELY(wire->data) ? wire->data : load_forms(wire); }

static int has_form(const Form *form, PyObject *value) {
    int has = (PyObject *)Py_TYPE(value) == form->python ? 1
              : PyType_CheckExact(form->python) ? PyType_IsSubtype(Py_TYPE(value), (PyTypeObject *)form->python)
                                                : PyObject_IsInstance(value, form->python);
    if (has <= 0 || form->when == Py_None) return has;
    closer_looks += 1;
    PyObject *verdict = PyObject_CallOneArg(form->when, value);
    has = verdict ? PyObject_IsTrue(verdict) : -1;
    Py_XDECREF(verdict);
    return has;
}

static Rank find_form(Wire *wire, PyObject *value, const Form **found) {
    const Form *form = forms_of(wire);
    if (!form) return RANK_FAILED;
    for (; form->python; ++form) {
        int has = has_form(form, value);
        if (has) return *found = form, has < 0 ? RANK_FAILED : form->rank;
    }
    return NO_RANK;
}

static Rank rank_coded(Wire *wire, PyObject *value) {
    const Form *form;
    return find_form(wire, value, &form);
}

// Only a form with a `when` is costly, and the value may fail it and take a later form.
static Rank estimate_coded(Wire *wire, PyObject *value) {
    const Form *form = forms_of(wire);
    if (!form) return RANK_FAILED;
    Rank best = OUT_OF_RANGE;
    bool is_costly = false;
    for (; form->python; ++form) {
        if (PyType_CheckExact(form->python) && !PyObject_TypeCheck(value, (PyTypeObject *)form->python)) continue;
        if (form->rank != NO_RANK) best = Py_MIN(best, form->rank);
        is_costly |= form->when != Py_None;
        if (form->when == Py_None && PyType_CheckExact(form->python)) break;
    }
    return is_costly ? best : EXACT;
}

INLINE PyObject *apply(PyObject *function, PyObject *value) {
    bool is_direct = PyCFunction_CheckExact(function) && PyCFunction_GET_FLAGS(function) == METH_O;
    return is_direct ? PyCFunction_GET_FUNCTION(function)(PyCFunction_GET_SELF(function), value)
                     : PyObject_CallOneArg(function, value);
}

// Takes the reference to `value`, which may be NULL with an error.
static int lower_new(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    if (!value) return -1;
    int status = lower(wire, value, frame, slot);
    Py_DECREF(value);
    return status;
}

static int lower_members(Wire *tuple, const Form *form, PyObject *value, Frame *frame, Slot *slot) {
    if (Py_SIZE(form->to_wire) != tuple->inner_count) return MISFITS;
    Slot *cells = frame_cells(frame, tuple->inner_count);
    int status = cells ? LOWERED : -1;
    for (int i = 0; !status && i < tuple->inner_count; ++i) {
        PyObject *member = (PyObject *)Py_TYPE(value) == form->python ? form->members[i] : NULL;
        const PyMemberDef *field =
            member && Py_IS_TYPE(member, &PyMemberDescr_Type) ? ((PyMemberDescrObject *)member)->d_member : NULL;
        if (field && field->type == T_DOUBLE && tuple->inner[i]->quick == QUICK_DOUBLE) {
            memcpy(&cells[i], (char *)value + field->offset, sizeof(Slot));
            continue;
        }
        PyObject *part = member ? Py_TYPE(member)->tp_descr_get(member, value, form->python)
                                : PyObject_GetAttr(value, PyTuple_GET_ITEM(form->to_wire, i));
        status = lower_new(tuple->inner[i], part, frame, &cells[i]);
    }
    *slot = (Slot)cells;
    return status;
}

static int lower_coded(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    const Form *form = NULL;
    Rank fit = find_form(wire, value, &form);
    if (fit < 0) return status_without(fit);
    if (form->members) return lower_members(wire->inner[0], form, value, frame, slot);
    return lower_new(wire->inner[0], apply(form->to_wire, value), frame, slot);
}

static PyObject *lift_coded(Wire *wire, PyObject *raw, Frame *frame) {
    PyObject *value = forms_of(wire) ? lift(wire->inner[0], raw, frame) : NULL;
    if (!value) return NULL;
    Py_SETREF(value, wire->options & SPREADS ? PyObject_CallObject(wire->helper, value) : apply(wire->helper, value));
    return value;
}

// ---- A preset's Python class ----

static int read_adapted(Wire *wire, PyObject *arguments) { return wire->lends = wire->inner[0]->lends, 0; }

// `helper` is the Python class, which loads on first use.
static PyObject *call_adapter(Wire *wire, PyObject *method, PyObject *value) {
    if (!wire->helper && !(wire->helper = wire_resolve(wire, "adapter_class"))) return NULL;
    return PyObject_CallMethodOneArg(wire->helper, method, value);
}

static Rank rank_adapted(Wire *wire, PyObject *value) {
    closer_looks += 1;
    PyObject *plain = call_adapter(wire, names.to_cpp, value);
    Rank fit = !plain ? RANK_FAILED : plain == Py_NotImplemented ? NO_RANK : rank(wire->inner[0], plain);
    Py_XDECREF(plain);
    return fit >= 0 && (PyObject *)Py_TYPE(value) == wire->helper ? EXACT : fit;
}

static int lower_adapted(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    PyObject *plain = call_adapter(wire, names.to_cpp, value);
    if (frame_adopt(frame, plain, RECORD) < 0) return -1;
    return plain == Py_NotImplemented ? MISFITS : lower(wire->inner[0], plain, frame, slot);
}

static PyObject *lift_adapted(Wire *wire, PyObject *raw, Frame *frame) {
    PyObject *value = lift(wire->inner[0], raw, frame);
    if (value) Py_SETREF(value, call_adapter(wire, names.from_cpp, value));
    return value;
}

const Kind codec_kinds[] = {
    {"codec", NULL, rank_coded, lower_coded, lift_coded, .estimate = estimate_coded},
    {"adapted", read_adapted, rank_adapted, lower_adapted, lift_adapted},
    {NULL},
};
