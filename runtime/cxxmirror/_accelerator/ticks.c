// The arithmetic of _codecs/times.py, for numbers that fit in 128 bits. `twin` is its class in Python, for the others.
#include "accelerator.h"

#include <datetime.h>
#include <math.h>

typedef __int128 Wide;

static const int64_t SECOND = 1000000, DAY = 86400 * (int64_t)1000000, EXACT_DOUBLE = (int64_t)1 << 53;

// A tick is `numerator / denominator` microseconds, and both have at most 48 bits.
typedef struct {
    PyObject_HEAD
    long long numerator, denominator;
    int floating;
    PyObject *twin, *epoch;
} Ticks;

INLINE bool is_within(Wide number, int64_t bound) { return -bound < number && number < bound; }

// NULL with no error if it is too large.
static PyObject *count(const Ticks *self, Wide microseconds, int64_t divisor) {
    Wide numerator = microseconds * self->denominator, denominator = (Wide)divisor * self->numerator;
    if (!is_within(numerator, self->floating ? EXACT_DOUBLE : INT64_MAX) || denominator >= EXACT_DOUBLE) return NULL;
    if (self->floating) return PyFloat_FromDouble((double)(int64_t)numerator / (int64_t)denominator);
    return from_signed((int64_t)numerator / (int64_t)denominator);
}

static PyObject *or_twin(PyObject *result, const Ticks *self, const char *method, PyObject *value) {
    return result || PyErr_Occurred() ? result : PyObject_CallMethod(self->twin, method, "(O)", value);
}

static PyObject *of_delta(Ticks *self, PyObject *delta) {
    if (!PyDelta_CheckExact(delta)) return or_twin(NULL, self, "of_delta", delta);
    Wide microseconds = (Wide)PyDateTime_DELTA_GET_DAYS(delta) * DAY + PyDateTime_DELTA_GET_SECONDS(delta) * SECOND +
                        PyDateTime_DELTA_GET_MICROSECONDS(delta);
    return or_twin(count(self, microseconds, 1), self, "of_delta", delta);
}

// A decimal of at most 15 digits that gives this float is the one that it was written as.
static PyObject *of_seconds(Ticks *self, PyObject *seconds) {
    double given = PyFloat_CheckExact(seconds) ? PyFloat_AS_DOUBLE(seconds) : NAN, nanoseconds = rint(given * 1e9);
    bool is_short = fabs(nanoseconds) < 1e15 && nanoseconds / 1e9 == given;
    return or_twin(is_short ? count(self, (int64_t)nanoseconds, 1000) : NULL, self, "of_seconds", seconds);
}

static bool as_ratio(PyObject *count, Wide *numerator, Wide *denominator) {
    int overflow, exponent;
    *denominator = 1;
    if (PyLong_CheckExact(count)) return *numerator = PyLong_AsLongLongAndOverflow(count, &overflow), !overflow;
    if (!PyFloat_CheckExact(count) || !isfinite(PyFloat_AS_DOUBLE(count))) return false;
    *numerator = (int64_t)ldexp(frexp(PyFloat_AS_DOUBLE(count), &exponent), 53);
    if (exponent > 53 || exponent < -24) return false;
    return *denominator <<= 53 - exponent, true;
}

static PyObject *delta(Ticks *self, PyObject *count) {
    Wide numerator, denominator;
    if (!as_ratio(count, &numerator, &denominator)) return or_twin(NULL, self, "delta", count);
    Wide microseconds = numerator * self->numerator;
    if ((denominator *= self->denominator) != 1) {
        Wide rest = microseconds % denominator;
        microseconds = microseconds / denominator - (rest < 0);
        rest += rest < 0 ? denominator : 0;
        microseconds += 2 * rest + (microseconds & 1) > denominator;
    }
    if (!is_within(microseconds, INT64_MAX)) return or_twin(NULL, self, "delta", count);
    int64_t whole = microseconds;
    return PyDelta_FromDSU(whole / DAY, whole % DAY / SECOND, whole % SECOND);
}

static PyObject *moment(Ticks *self, PyObject *count) {
    PyObject *since = delta(self, count);
    if (since) Py_SETREF(since, PyNumber_Add(self->epoch, since));
    return since;
}

// Ticks(twin, numerator, denominator, floating, epoch)
static PyObject *ticks_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    if (!PyDateTimeAPI && !(PyDateTime_IMPORT)) return NULL;
    Ticks *self = new_immortal(type);
    if (!self || !PyArg_ParseTuple(arguments, "OLLpO", &self->twin, &self->numerator, &self->denominator,
                                   &self->floating, &self->epoch)) {
        return NULL;
    }
    Py_INCREF(self->twin);
    Py_INCREF(self->epoch);
    return (PyObject *)self;
}

static PyMethodDef ticks_methods[] = {
    {"of_delta", (PyCFunction)of_delta, METH_O},
    {"of_seconds", (PyCFunction)of_seconds, METH_O},
    {"delta", (PyCFunction)delta, METH_O},
    {"moment", (PyCFunction)moment, METH_O},
    {NULL},
};

PyTypeObject TicksType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Ticks",
    .tp_doc = "Converts between a timedelta and a count of ticks.",
    .tp_basicsize = sizeof(Ticks),
    .tp_new = ticks_new,
    .tp_methods = ticks_methods,
};
