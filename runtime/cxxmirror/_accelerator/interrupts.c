// Python prints and drops what a finalizer raises. Ctrl-C must not go that way, so it is raised again afterwards.
#include "state.h"

#include <unistd.h>

PyObject *postponed_interrupt;

static PyObject *take_error(void) {
    PyObject *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    PyErr_NormalizeException(&type, &error, &traceback);
    if (traceback) PyException_SetTraceback(error, traceback);
    Py_XDECREF(type);
    Py_XDECREF(traceback);
    return error;
}

static void restore_error(PyObject *error) {
    PyErr_Restore(Py_NewRef(Py_TYPE(error)), error, PyException_GetTraceback(error));
}

static int raise_postponed(void *unused) {
    PyObject *error = postponed_interrupt;
    postponed_interrupt = NULL;
    if (error) restore_error(error);
    return error ? -1 : 0;
}

// Signal handlers and pending calls run in this thread only.
static bool is_main_thread(void) { return PyThread_get_thread_native_id() == (unsigned long)getpid(); }

static bool has_variable(PyFrameObject *frame, PyObject *wanted) {
    PyObject *names = PyFrame_GetLocals(frame), *values = names ? PyMapping_Values(names) : NULL;
    bool found = false;
    for (Py_ssize_t i = 0; values && !found && i < Py_SIZE(values); ++i) {
        PyObject *value = PyList_GET_ITEM(values, i);
        bool is_gathered = PyTuple_CheckExact(value) && Py_SIZE(value);
        found = (is_gathered ? PyTuple_GET_ITEM(value, Py_SIZE(value) - 1) : value) == wanted;
    }
    if (!values) PyErr_Clear();
    Py_XDECREF(names);
    Py_XDECREF(values);
    return found;
}

// A signal handler is known by its last argument, which is the frame that it interrupted.
static bool is_interrupt(PyObject *error) {
    bool found = PyErr_GivenExceptionMatches(error, PyExc_KeyboardInterrupt);
    PyObject *traceback = PyException_GetTraceback(error);
    for (PyTracebackObject *entry = (PyTracebackObject *)traceback; !found && entry; entry = entry->tb_next) {
        found = entry->tb_next && has_variable(entry->tb_next->tb_frame, (PyObject *)entry->tb_frame);
    }
    Py_XDECREF(traceback);
    return found;
}

PyObject *hold_interrupt(void) { return Py_MakePendingCalls() < 0 ? take_error() : NULL; }

void release_interrupt(PyObject *held) {
    if (!held) return;
    // Two that are due at once count as one, as two signals do.
    if (!postponed_interrupt && Py_AddPendingCall(raise_postponed, NULL) == 0) postponed_interrupt = held;
    else Py_DECREF(held);
}

void report_from_finalizer(PyObject *context) {
    PyObject *error = take_error();
    if (is_main_thread() && is_interrupt(error)) return release_interrupt(error);
    PyObject *held = hold_interrupt();  // the hook that prints may be Python code
    restore_error(error);
    PyErr_WriteUnraisable(context);
    release_interrupt(held);
}
