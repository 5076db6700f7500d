// Routes: guards for the arguments, a step for each slot, a thunk, and a lift for its result.
#include "route.h"

PyObject *route_run(const Route *route, PyObject *const *arguments, Py_ssize_t count) {
    return run(route, arguments, count);
}

int lower_unusual(const Input *input, PyObject *const *arguments, Py_ssize_t count, Frame *frame, Slot *slot) {
    if (input->constant) return lower(input->step, input->constant, frame, slot);
    if (input->candidate) {
        PyObject *wrapper = arguments[input->index];
        return frame_hold(frame, wrapper, CANDIDATE) < 0 ? -1 : lower(input->step, wrapper, frame, slot);
    }
    PyObject *rest = PyTuple_New(count - input->index);
    if (!rest) return -1;
    for (Py_ssize_t i = input->index; i < count; ++i) PyTuple_SET_ITEM(rest, i - input->index, Py_NewRef(arguments[i]));
    int status = lower(input->step, rest, frame, slot);
    Py_DECREF(rest);
    return status;
}

// An input is a step, then `argument`, `candidate` or `rest` and an index, or `constant` and a value.
static bool read_input(PyObject *description, Input *input) {
    static const char *const origins[] = {"argument", "candidate", "rest", "constant", NULL};
    enum { ARGUMENT, CANDIDATE_ARGUMENT, REST, CONSTANT };
    PyObject *step, *detail;
    const char *name;
    if (!PyArg_ParseTuple(description, "O!sO", &StepType, &step, &name, &detail)) return false;
    int origin = kind_named(name, origins);
    if (origin < 0) return false;
    input->step = (Step *)Py_NewRef(step);
    input->candidate = origin == CANDIDATE_ARGUMENT;
    input->gathers = origin == REST;
    if (origin == CONSTANT) input->constant = Py_NewRef(detail);
    else input->index = PyLong_AsLong(detail);
    return !PyErr_Occurred();
}

static PyObject *route_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    static char *parameters[] = {"guards", "thunk", "inputs", "returns", "lift", "has_receiver", "has_sequel", NULL};
    PyObject *guards, *inputs = NULL;
    Lift *lift = NULL;
    unsigned long long thunk = 0;
    const char *returns = "";
    int has_receiver = false, has_sequel = false;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O|KOsO!pp", parameters, &guards, &thunk, &inputs, &returns,
                                     &LiftType, &lift, &has_receiver, &has_sequel) ||
        !is_tuple_of(guards, &GuardType) || (inputs && !is_tuple_of(inputs, &PyTuple_Type))) {
        return NULL;
    }
    Py_ssize_t count = inputs ? Py_SIZE(inputs) : 0;
    if (count > MOST_SLOTS || (thunk && !lift)) return PyErr_Format(PyExc_ValueError, "this route cannot be run");
    Route *self = (Route *)type->tp_alloc(type, count);
    if (!self) return NULL;
    self->guards = Py_NewRef(guards);
    self->thunk = (Thunk)thunk;
    self->lift = (Lift *)Py_XNewRef(lift);
    self->has_receiver = has_receiver;
    self->has_sequel = has_sequel;
    // An object's address need not become an int first.
    self->returns = lift && lifts_address(lift) && returns[0] == 'Q' ? 'P' : returns[0];
    for (Py_ssize_t i = 0; self && i < count; ++i) {
        if (!read_input(PyTuple_GET_ITEM(inputs, i), &self->inputs[i])) Py_CLEAR(self);
    }
    return (PyObject *)self;
}

static void route_dealloc(Route *self) {
    for (Py_ssize_t i = 0; i < Py_SIZE(self); ++i) {
        Py_XDECREF(self->inputs[i].step);
        Py_XDECREF(self->inputs[i].constant);
    }
    Py_XDECREF(self->guards);
    Py_XDECREF(self->keywords);
    Py_XDECREF(self->lift);
    Py_XDECREF(self->next);
    PyObject_Free(self);
}

PyTypeObject RouteType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Route",
    .tp_doc = "A call that is resolved for arguments of one shape.",
    .tp_basicsize = sizeof(Route),
    .tp_itemsize = sizeof(Input),
    .tp_new = route_new,
    .tp_dealloc = (destructor)route_dealloc,
};
