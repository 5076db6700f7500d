// Running a route. It is in a header so that the entry can inline it.
#pragma once

#include "accelerator.h"

__attribute__((visibility("hidden"))) int lower_unusual(const Input *input, PyObject *const *arguments,
                                                        Py_ssize_t count, Frame *frame, Slot *slot);

// A thunk that fails sets the error and returns zero. With no frame, the result needs no lifting.
INLINE PyObject *call_thunk(const Route *route, const Slot *slots, Frame *frame) {
    PyObject *raw;
    if (route->returns == 'd') {
        double number = ((FloatingThunk)(void (*)(void))route->thunk)(slots);
        if (number == 0 && PyErr_Occurred()) return NULL;
        raw = PyFloat_FromDouble(number);
    } else {
        Slot slot = route->thunk(slots);
        if (!slot && UNLIKELY(PyErr_Occurred())) return NULL;
        char returns = route->returns;
        if (frame && returns == 'P') return lift_address(route->lift, slot, frame);
        if (!returns) raw = Py_NewRef(Py_None);
        else if (returns == 'O') raw = (PyObject *)slot;
        else if (returns == '?') raw = Py_NewRef((uint8_t)slot ? Py_True : Py_False);
        else if (slot < SMALL_INTEGERS) raw = Py_NewRef(small_integers[slot]);
        else raw = returns == 'q' ? PyLong_FromLong((long)slot) : PyLong_FromUnsignedLong(slot);
    }
    if (frame && route->lift->kind != AS_IS && raw) Py_SETREF(raw, lift_boxed(route->lift, raw, frame));
    return raw;
}

INLINE PyObject *run(const Route *route, PyObject *const *arguments, Py_ssize_t count) {
    Frame frame;
    Slot slots[MOST_SLOTS];
    PyObject *result = NULL;
    frame_open(&frame, route->has_receiver ? arguments[0] : NULL);
    for (Py_ssize_t i = 0, inputs = Py_SIZE(route); i < inputs; ++i) {
        const Input *input = &route->inputs[i];
        int status = UNLIKELY(input->constant || input->gathers || input->candidate)
                         ? lower_unusual(input, arguments, count, &frame, &slots[i])
                         : lower(input->step, arguments[input->index], &frame, &slots[i]);
        if (UNLIKELY(status < 0)) goto done;
    }
    if (UNLIKELY(route->has_sequel)) result = call_with_sequel(route, arguments, slots, &frame);
    else if (UNLIKELY(!(result = call_thunk(route, slots, &frame)))) forget_refusal();
done:
    frame_close(&frame);
    return result;
}
