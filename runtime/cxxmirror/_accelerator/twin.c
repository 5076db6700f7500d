// One argument or result that goes through its converter in Python, while the rest of the call stays in C.
#include "wire.h"

PyObject *twin_of(Wire *wire) {
    if (!wire->twin) wire->twin = wire_resolve(wire, "twin");
    return wire->twin;
}

Rank twin_rank(Wire *wire, PyObject *value) {
    closer_looks += 1;
    PyObject *rank = twin_of(wire) ? PyObject_CallMethodOneArg(wire->twin, names.rank, value) : NULL;
    if (!rank) return RANK_FAILED;
    Rank result = rank == Py_None ? NO_RANK : (Rank)PyLong_AsLong(rank);
    Py_DECREF(rank);
    return result;
}

// Calls `method(first, sources, wrappers, read_only)`, from which the twin makes a frame of its own.
static PyObject *call_with_frame(Wire *wire, PyObject *method, PyObject *first, const Frame *frame) {
    PyObject *sources = twin_of(wire) ? frame_source_list(frame) : NULL, *wrappers = sources ? PyList_New(0) : NULL;
    for (int argument = 0; wrappers && argument < frame->given; ++argument) {
        Wrapper *wrapper = candidate(frame, argument);
        if (wrapper && PyList_Append(wrappers, (PyObject *)wrapper) < 0) Py_CLEAR(wrappers);
    }
    PyObject *read_only = frame->receiver && frame->receiver->flags & READ_ONLY ? Py_True : Py_False;
    PyObject *result =
        wrappers ? PyObject_CallMethodObjArgs(wire->twin, method, first, sources, wrappers, read_only, NULL) : NULL;
    Py_XDECREF(sources);
    Py_XDECREF(wrappers);
    return result;
}

PyObject *twin_lift(Wire *wire, PyObject *raw, Frame *frame) { return call_with_frame(wire, names.lift, raw, frame); }

static int finish(Step *step, Frame *frame) {
    PyObject *done = call_with_frame(step->wire, names.finish, step->target, frame);
    if (!done) return -1;
    int status = PyList_GET_SIZE(done) && !frame_add_step(frame, finish, step->wire, done) ? -1 : 0;
    return Py_DECREF(done), status;
}

int twin_lower(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    PyObject *lowered = twin_of(wire) ? PyObject_CallMethodOneArg(wire->twin, names.lower, value) : NULL;
    if (frame_adopt(frame, lowered, RECORD) < 0) return -1;
    if (lowered == Py_None) return MISFITS;
    PyObject *held, *steps, *records;
    if (!PyArg_ParseTuple(lowered, "KO!O!O", slot, &PyList_Type, &held, &PyList_Type, &steps, &records)) return -1;
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(held); ++i) {
        if (frame_hold(frame, PyList_GET_ITEM(held, i)) < 0) return -1;
    }
    return PyList_GET_SIZE(steps) && !frame_add_step(frame, finish, wire, steps) ? -1 : LOWERED;
}
