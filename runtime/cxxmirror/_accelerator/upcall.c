// Calls from C++ into Python, as in upcalls.py and subclassing.py. The shim passes an index and the boxed arguments.
#include "accelerator.h"

// ---- Signature ----

typedef struct {
    PyObject_HEAD
    PyObject *general;  // the Signature of upcalls.py
    PyObject *lifts;
    bool direct;   // no argument needs lifting
    char replies;  // 'v' for void, '?', 'd', 'i' for an integer from `low` to `high`, or 0 to ask `general`
    int64_t low, high;
} Signature;

// The reply to C++ for what `callee`, or its method `name`, returned.
static PyObject *reply(const Signature *self, PyObject *callee, PyObject *name, PyObject *value, PyObject *keeper) {
    int64_t number;
    if (self->replies == 'v') return Py_NewRef(small_integers[0]);
    if (self->replies == '?' && PyBool_Check(value)) return Py_NewRef(value);
    if (self->replies == 'i' && PyLong_CheckExact(value) && read_integer(value, &number) && self->low <= number &&
        number <= self->high) {
        return Py_NewRef(value);
    }
    if (self->replies == 'd' && PyFloat_CheckExact(value)) {
        memcpy(&number, &((PyFloatObject *)value)->ob_fval, sizeof number);
        return PyLong_FromLongLong(number);
    }
    PyObject *function = name ? PyObject_GetAttr(callee, name) : Py_NewRef(callee);
    PyObject *slot =
        function ? PyObject_CallMethodObjArgs(self->general, names.reply, function, value, keeper, NULL) : NULL;
    Py_XDECREF(function);
    return slot;
}

// Calls `callee`, or its method `name`. The element before `values` is spare.
static PyObject *call_and_reply(const Signature *self, PyObject *callee, PyObject *name, PyObject **values,
                                Py_ssize_t count, PyObject *keeper) {
    values[-1] = callee;
    PyObject *value = name ? PyObject_VectorcallMethod(name, values - 1, count + 1, NULL)
                           : PyObject_Vectorcall(callee, values, count | PY_VECTORCALL_ARGUMENTS_OFFSET, NULL);
    if (value) Py_SETREF(value, reply(self, callee, name, value, keeper));
    return value;
}

static int add_lenders(Frame *frame, Owner *loan) {
    PyObject *lenders = PyObject_GetAttr(runtime.lending, names.lenders);
    if (lenders) Py_SETREF(lenders, PySequence_Tuple(lenders));
    if (!lenders) return -1;
    int status = Py_SIZE(lenders) ? 0 : frame_hold(frame, loan, SOURCE);
    for (Py_ssize_t i = 0; !status && i < Py_SIZE(lenders); ++i)
        status = frame_hold(frame, ITEM(void, lenders, i), SOURCE);
    Py_DECREF(lenders);
    return status;
}

// An array that was made of one cannot be taken back, and then the view stays too.
static void release_views(const Frame *frame) {
    for (Py_ssize_t i = 0; i < frame->count; ++i) {
        if (!PyMemoryView_Check(frame->holds[i].object)) continue;
        PyObject *type, *value, *traceback;
        PyErr_Fetch(&type, &value, &traceback);
        Py_XDECREF(PyObject_CallMethod(frame->holds[i].object, "release", NULL));
        PyErr_Restore(type, value, traceback);
    }
}

static PyObject *call_with_loan(const Signature *self, PyObject *callee, PyObject *name, PyObject **values,
                                Py_ssize_t count, PyObject *keeper) {
    Owner *loan = owner_new(0, Py_None, 0, BLOCK);
    if (!loan) return NULL;
    Frame frame;
    frame_open(&frame, NULL);
    int status = add_lenders(&frame, loan);
    for (Py_ssize_t i = 0; !status && i < count; ++i) {
        values[i] = lift_boxed(ITEM(Lift, self->lifts, i), values[i], &frame);
        status = values[i] ? frame_hold(&frame, values[i], PLAIN) : -1;
        Py_XDECREF(values[i]);
    }
    PyObject *result = status ? NULL : call_and_reply(self, callee, name, values, count, keeper);
    loan->state = DEAD;
    if (frame.count && frame.holds[0].object == (PyObject *)loan) release_views(&frame);
    frame_close(&frame);
    Py_DECREF(loan);
    return result;
}

static PyObject *upcall(const Signature *self, PyObject *callee, PyObject *name, PyObject *boxed, PyObject *keeper) {
    Py_ssize_t count = Py_SIZE(boxed) - 1;
    if (count != Py_SIZE(self->lifts)) return PyErr_Format(PyExc_TypeError, "C++ passed %zd argument(s)", count);
    PyObject *values[count + 1];
    for (Py_ssize_t i = 1; i <= count; ++i) values[i] = PyTuple_GET_ITEM(boxed, i);
    PyObject *result = (self->direct ? call_and_reply : call_with_loan)(self, callee, name, values + 1, count, keeper);
    if (!result) forget_refusal();
    return result;
}

static PyObject *signature_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    PyObject *general, *lifts;
    const char *replies;
    long long low = 0, high = 0;
    if (!PyArg_ParseTuple(arguments, "OOs|LL", &general, &lifts, &replies, &low, &high) ||
        !is_tuple_of(lifts, &LiftType)) {
        return NULL;
    }
    Signature *self = PyObject_New(Signature, type);
    if (!self) return NULL;
    self->general = Py_NewRef(general);
    self->lifts = Py_NewRef(lifts);
    self->replies = replies[0];
    self->low = low;
    self->high = high;
    self->direct = true;
    for (Py_ssize_t i = 0; i < Py_SIZE(lifts); ++i) self->direct &= ITEM(Lift, lifts, i)->kind == AS_IS;
    return (PyObject *)self;
}

static void signature_dealloc(Signature *self) {
    Py_DECREF(self->general);
    Py_DECREF(self->lifts);
    PyObject_Free(self);
}

PyTypeObject SignatureType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Signature",
    .tp_doc = "How C++'s arguments reach a Python callable, and how its result goes back.",
    .tp_basicsize = sizeof(Signature),
    .tp_new = signature_new,
    .tp_dealloc = (destructor)signature_dealloc,
};

// ---- Callback ----

// Only C++ and running calls hold one, so it is in no cycle that the collector could break.
typedef struct {
    PyObject_HEAD
    Signature *signature;
    PyObject *function;
} Callback;

PyObject *callback_new(PyObject *signature, PyObject *function) {
    Callback *self = PyObject_New(Callback, &CallbackType);
    if (!self) return NULL;
    self->signature = (Signature *)Py_NewRef(signature);
    self->function = Py_NewRef(function);
    return (PyObject *)self;
}

// The function may make C++ drop the callback.
static PyObject *callback_call(Callback *self, PyObject *boxed, PyObject *keywords) {
    Py_INCREF(self);
    PyObject *result = upcall(self->signature, self->function, NULL, boxed, (PyObject *)runtime.unowned);
    Py_DECREF(self);
    return result;
}

static void callback_dealloc(Callback *self) {
    Py_DECREF(self->signature);
    Py_DECREF(self->function);
    PyObject_Free(self);
}

PyTypeObject CallbackType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Callback",
    .tp_doc = "What the shim calls for a `std::function` whose result lends nothing.",
    .tp_basicsize = sizeof(Callback),
    .tp_call = (ternaryfunc)callback_call,
    .tp_dealloc = (destructor)callback_dealloc,
};

// ---- Overrides ----

typedef struct {
    PyObject_HEAD
    PyObject *director;  // takes every call that is not a plain override
    PyWeakReference *instance;
    PyObject *methods;  // a name and a Signature, by index
    PyObject *keeper;
} Overrides;

static PyObject *overrides_call(Overrides *self, PyObject *boxed, PyObject *keywords) {
    PyObject *method = Py_SIZE(boxed) ? PyDict_GetItemWithError(self->methods, PyTuple_GET_ITEM(boxed, 0)) : NULL;
    PyObject *bypassed = PyErr_Occurred() ? NULL : PyObject_GetAttr(runtime.bypassing, names.bypassed);
    if (!bypassed) return NULL;
    PyObject *instance = self->instance->wr_object, *result;
    Py_INCREF(self);
    if (method && bypassed == Py_None && instance != Py_None && Py_REFCNT(instance) > 0) {
        Py_INCREF(instance);
        result = upcall(ITEM(Signature, method, 1), instance, PyTuple_GET_ITEM(method, 0), boxed, self->keeper);
        Py_DECREF(instance);
    } else {
        result = PyObject_Call(self->director, boxed, NULL);
    }
    Py_DECREF(bypassed);
    Py_DECREF(self);
    return result;
}

static PyObject *overrides_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    PyObject *director, *instance, *methods, *keeper;
    if (!PyArg_ParseTuple(arguments, "OO!O!O", &director, &_PyWeakref_RefType, &instance, &PyDict_Type, &methods,
                          &keeper)) {
        return NULL;
    }
    Overrides *self = PyObject_New(Overrides, type);
    if (!self) return NULL;
    self->director = Py_NewRef(director);
    self->instance = (PyWeakReference *)Py_NewRef(instance);
    self->methods = Py_NewRef(methods);
    self->keeper = Py_NewRef(keeper);
    return (PyObject *)self;
}

static void overrides_dealloc(Overrides *self) {
    Py_DECREF(self->director);
    Py_DECREF(self->instance);
    Py_DECREF(self->methods);
    Py_DECREF(self->keeper);
    PyObject_Free(self);
}

PyTypeObject OverridesType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Overrides",
    .tp_doc = "What the C++ half of an instance calls, in front of its director.",
    .tp_basicsize = sizeof(Overrides),
    .tp_new = overrides_new,
    .tp_call = (ternaryfunc)overrides_call,
    .tp_dealloc = (destructor)overrides_dealloc,
};
