// Calls from C++ into Python, as in _call/upcalls.py. The shim passes a tuple: an index, then the boxed arguments.
#include "call.h"

// ---- The thread ----

_Thread_local Thread thread;

static PyObject *get_lenders(PyObject *self, void *unused) {
    return thread.lenders ? Py_NewRef(thread.lenders) : PyTuple_New(0);
}

static int set_lenders(PyObject *self, PyObject *value, void *unused) {
    PyObject *lenders = value ? PySequence_Tuple(value) : PyTuple_New(0);
    if (!lenders) return -1;
    if (!Py_SIZE(lenders)) Py_CLEAR(lenders);
    Py_XSETREF(thread.lenders, lenders);
    return 0;
}

static PyObject *get_bypassed(PyObject *self, void *unused) {
    return thread.bypassed_name ? PyTuple_Pack(2, thread.bypassed_instance, thread.bypassed_name) : Py_NewRef(Py_None);
}

static int put_bypassed(PyObject *self, PyObject *value, void *unused) {
    PyObject *instance = NULL, *name = NULL;
    if (value && value != Py_None && !PyArg_Parse(value, "(OU)", &instance, &name)) return -1;
    return set_bypassed(&thread, instance, name), 0;
}

static PyGetSetDef thread_fields[] = {
    {"lenders", get_lenders, set_lenders}, {"bypassed", get_bypassed, put_bypassed}, {NULL}};

PyTypeObject ThreadType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Thread",
    .tp_doc = "What a running call tells the callbacks and overrides on its thread.",
    .tp_basicsize = sizeof(PyObject),
    .tp_getset = thread_fields,
};

// ---- The reply ----

// A result's slot, with the frame that holds what it points at until C++ has read it.
typedef struct {
    PyObject_HEAD
    Slot slot;
    Frame frame;
} Reply;

static Reply *spare_reply;

static void reply_dealloc(Reply *self) {
    frame_close(&self->frame);
    if (spare_reply) PyObject_Free(self);
    else spare_reply = self;
}

PyTypeObject ReplyType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Reply",
    .tp_basicsize = sizeof(Reply),
    .tp_dealloc = (destructor)reply_dealloc,
};

unsigned long long slot_of_reply(PyObject *reply) {
    int64_t number;
    if (Py_IS_TYPE(reply, &ReplyType)) return ((Reply *)reply)->slot;
    return PyLong_CheckExact(reply) && read_small_integer(reply, &number) ? (Slot)number : slot_of(reply);
}

// `keeper` holds what a pointer in a result points at. It is made when the first such result comes.
static Owner *made(Owner **keeper) { return *keeper ? *keeper : (*keeper = owner_holding(NULL, 0)); }

static int lower_result(Wire *result, PyObject *value, Reply *reply, Owner **keeper) {
    Frame *frame = &reply->frame;
    int status = lower(result, value, frame, &reply->slot);
    if (!status && frame->gifts && !(status = hand_over(frame))) status = complete_gifts(frame, unowned_owner);
    for (int i = 0; !status && result->lends && i < frame->count; ++i) {
        if (frame->holds[i].argument < MOST_ARGUMENTS)
            status = made(keeper) ? owner_keep(*keeper, frame->holds[i].object) : -1;
    }
    return status;
}

// The reply to C++ for what `callee`, or its method `name`, returned.
static PyObject *reply_to(Wire *signature, PyObject *callee, PyObject *name, PyObject *value, Owner **keeper) {
    Wire *result = signature->inner[0];
    Slot slot;
    if (signature->options & RETURNS_NOTHING) return Py_NewRef(small_integers[0]);
    if (result->quick == QUICK_INTEGER && take_number(result, value, &slot)) return Py_NewRef(value);
    Reply *reply = spare_reply;
    spare_reply = NULL;
    if (!(reply = reply ? (Reply *)PyObject_Init((PyObject *)reply, &ReplyType) : PyObject_New(Reply, &ReplyType)))
        return NULL;
    frame_open(&reply->frame, NULL, NULL, 0, 0);
    int status = lower_result(result, value, reply, keeper);
    if (LIKELY(!status)) return (PyObject *)reply;
    Py_DECREF(reply);
    if (status < 0 || !twin_of(signature) || !made(keeper)) return NULL;
    PyObject *function = name ? PyObject_GetAttr(callee, name) : Py_NewRef(callee);
    PyObject *answer =
        function ? PyObject_CallMethodObjArgs(signature->twin, names.reply, function, value, *keeper, NULL) : NULL;
    Py_XDECREF(function);
    return answer;
}

// ---- The call ----

// The element before `values` is spare.
INLINE PyObject *call_and_reply(Wire *signature, PyObject *callee, PyObject *name, PyObject **values, Py_ssize_t count,
                                Owner **keeper) {
    values[-1] = callee;
    PyObject *value = name ? PyObject_VectorcallMethod(name, values - 1, count + 1, NULL)
                           : PyObject_Vectorcall(callee, values, count | PY_VECTORCALL_ARGUMENTS_OFFSET, NULL);
    if (value) Py_SETREF(value, reply_to(signature, callee, name, value, keeper));
    return value;
}

// An array that was made of one cannot be taken back, and then the view stays too.
static void release_views(const Frame *frame) {
    for (int i = 0; i < frame->count; ++i) {
        if (!PyMemoryView_Check(frame->holds[i].object)) continue;
        PyObject *type, *value, *traceback;
        PyErr_Fetch(&type, &value, &traceback);
        Py_XDECREF(PyObject_CallMethodNoArgs(frame->holds[i].object, names.release));
        PyErr_Restore(type, value, traceback);
    }
}

// What C++ passes by reference is lent for the length of the callback, unless the running call has other lenders.
static PyObject *call_with_loan(Wire *signature, PyObject *callee, PyObject *name, PyObject **values, Py_ssize_t count,
                                Owner **keeper, PyObject *lenders) {
    if (lenders && !Py_SIZE(lenders)) lenders = NULL;
    Owner *loan = lenders ? NULL : owner_new(0, Py_None, LOAN_SIZE, BLOCK);
    Frame frame;
    frame_open(&frame, NULL, NULL, 0, 0);
    int status = lenders ? 0 : frame_adopt(&frame, loan, LENDER);
    for (Py_ssize_t i = 0; lenders && !status && i < Py_SIZE(lenders); ++i) {
        status = frame_hold_for(&frame, PySequence_Fast_GET_ITEM(lenders, i), LENDER);
    }
    for (Py_ssize_t i = 0; !status && i < count; ++i) {
        status = frame_adopt(&frame, values[i] = lift(signature->inner[i + 1], values[i], &frame), RECORD);
    }
    PyObject *result = status ? NULL : call_and_reply(signature, callee, name, values, count, keeper);
    if (loan) {
        loan->state = DEAD;
        release_views(&frame);
    }
    Owner *ended = loan && UNLIKELY(keeps_something(loan)) ? (Owner *)Py_NewRef(loan) : NULL;
    frame_close(&frame);
    if (ended) detach_arrays(ended), Py_DECREF(ended);
    return result;
}

PyObject *upcall(Wire *signature, PyObject *callee, PyObject *name, PyObject *boxed, Owner **keeper) {
    Py_ssize_t count = Py_SIZE(boxed) - 1;
    if (count != signature->inner_count - 1) return PyErr_Format(PyExc_TypeError, "C++ passed %zd argument(s)", count);
    PyObject *values[count + 1];
    for (Py_ssize_t i = 1; i <= count; ++i) values[i] = PyTuple_GET_ITEM(boxed, i);
    // The lenders are for the running call's own callbacks, not for those of a call that this one makes.
    Thread *own = &thread;
    PyObject *lenders = own->lenders;
    own->lenders = NULL;
    PyObject *result = signature->options & PASSES_AS_BOXED
                           ? call_and_reply(signature, callee, name, values + 1, count, keeper)
                           : call_with_loan(signature, callee, name, values + 1, count, keeper, lenders);
    if (UNLIKELY(lenders)) Py_XSETREF(thread.lenders, lenders);
    // A call that the callback made may have been refused; the outer call did reach C++.
    if (!result) forget_refusal();
    return result;
}
