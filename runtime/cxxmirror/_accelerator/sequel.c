// What follows a call, as in `Overload.invoke`: each Out gets its value, and the receiver keeps what is tied to it.
#include "route.h"

static PyObject *number_in(Slot cell, char code) {
    union {
        Slot cell;
        float narrow;
        double wide;
    } bits = {cell};
    switch (code) {
    case '?': return PyBool_FromLong((uint8_t)cell);
    case 'b': return PyLong_FromLong((int8_t)cell);
    case 'B': return PyLong_FromLong((uint8_t)cell);
    case 'h': return PyLong_FromLong((int16_t)cell);
    case 'H': return PyLong_FromLong((uint16_t)cell);
    case 'i': return PyLong_FromLong((int32_t)cell);
    case 'I': return PyLong_FromUnsignedLong((uint32_t)cell);
    case 'q': return PyLong_FromLongLong((int64_t)cell);
    case 'Q': return PyLong_FromUnsignedLongLong(cell);
    case 'f': return PyFloat_FromDouble(bits.narrow);
    default: return PyFloat_FromDouble(bits.wide);
    }
}

static int write_outs(const Route *route, PyObject *const *arguments, const Slot *slots) {
    for (Py_ssize_t i = 0; i < Py_SIZE(route); ++i) {
        const Input *input = &route->inputs[i];
        if (input->step->kind != TO_OUT) continue;
        PyObject *value = number_in(*(const Slot *)slots[i], input->step->number);
        int status = value ? PyObject_SetAttr(arguments[input->index], names.value, value) : -1;
        Py_XDECREF(value);
        if (status < 0) return -1;
    }
    return 0;
}

static int keep_tied(Owner *keeper, const Frame *frame) {
    int status = 0;
    Py_INCREF(keeper);
    for (Py_ssize_t i = 0; !status && i < frame->count; ++i) {
        if (frame->holds[i].role & TIED) status = owner_keep(keeper, frame->holds[i].object);
    }
    Py_DECREF(keeper);
    return status;
}

// C++ may have stored its arguments before it threw.
static void keep_despite_error(Owner *keeper, const Frame *frame) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    if (keep_tied(keeper, frame) < 0) PyErr_WriteUnraisable(NULL);
    PyErr_Restore(type, value, traceback);
}

PyObject *call_with_sequel(const Route *route, PyObject *const *arguments, const Slot *slots, Frame *frame) {
    // A method's receiver is its first input, and may be closed during the call. A constructor's is no input.
    bool is_method = route->has_receiver && Py_SIZE(route) && !route->inputs[0].constant && !route->inputs[0].index;
    Owner *keeper = is_method ? (Owner *)frame->holds[0].object : NULL;
    PyObject *result = call_thunk(route, slots, frame);
    if (!result) {
        if (!forget_refusal() && keeper) keep_despite_error(keeper, frame);
        return NULL;
    }
    if (!keeper && route->has_receiver) keeper = frame->receiver->owner;
    if ((keeper && keep_tied(keeper, frame) < 0) || write_outs(route, arguments, slots) < 0) Py_CLEAR(result);
    return result;
}
