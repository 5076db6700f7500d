// The iterators of _classes/dunders.py. Their steps are entries, so a loop runs no Python of its own.
#include "call.h"

enum { PASSING = 2 };  // a step to an element that the next step overwrites

// A step's overload is chosen once: its arguments are of the same kinds each time, and lowering still checks them.
typedef struct {
    PyObject *callable;
    Overload *overload;
} Stage;

// Once it has ended or raised, `container` is NULL.
typedef struct {
    PyObject_HEAD
    PyObject *container, *cursor;
    Stage advance, current, copy;  // by index, `advance` gives the size
    int64_t index;
    bool running;
} Iterator;

static Spares spares;

static PyObject *call_and_choose(Stage *stage, PyObject *const *arguments, int count) {
    PyObject *result = PyObject_Vectorcall(stage->callable, arguments, count, NULL);
    const Entry *entry = result && Py_IS_TYPE(stage->callable, &EntryType) ? (Entry *)stage->callable : NULL;
    Call *call = entry && !entry->gives && !entry->retries ? entry->call : NULL;
    Overload *overload = !call        ? NULL
                         : call->only ? call->only
                                      : call_choose(call, (Arguments){arguments, count, NULL});
    stage->overload = overload && overload->this && overload->passed == count ? overload : NULL;
    return result;
}

INLINE PyObject *call(Stage *stage, PyObject *container, PyObject *place) {
    PyObject *arguments[] = {container, place};
    PyObject *outcome = stage->overload ? stage->overload->in_order(stage->overload, arguments, NULL) : DECLINED;
    if (LIKELY(is_result(outcome))) return outcome;
    return !outcome || outcome == FAILED_EARLY ? NULL : call_and_choose(stage, arguments, place ? 2 : 1);
}

// Lets go of the int. Negative with an error.
INLINE int64_t number_of(PyObject *integer) {
    int64_t number;
    if (!integer) return -1;
    if (!PyLong_CheckExact(integer) || !read_small_integer(integer, &number)) number = PyLong_AsLongLong(integer);
    Py_DECREF(integer);
    return number;
}

// Runs a bare step whose result is a number, with no Python objects in between. False if it cannot.
INLINE bool run_unboxed(const Iterator *self, Slot *slots, Owner **owners, int64_t *number) {
    const Overload *advance = self->advance.overload;
    if (!advance || !advance->is_bare || (advance->returns != 'q' && advance->returns != 'Q')) return false;
    if (!(owners[0] = take_object(advance->this, self->container, &slots[0]))) return false;
    if (self->cursor && !(owners[1] = take_object(advance->wires[1], self->cursor, &slots[1]))) return false;
    Py_INCREF(owners[0]);
    Py_XINCREF(owners[1]);
    if (!enter(advance, advance->thunk, slots, (Slot *)number)) *number = -1, forget_refusal();
    return true;
}

// The element at `slots`, which the step just before has checked, if reading it needs no more than that.
INLINE PyObject *read_unboxed(const Iterator *self, const Slot *slots, Owner *const *owners) {
    const Overload *current = self->current.overload;
    if (!owners[0] || !current || !current->is_bare || current->must_keep_nothing || !is_alive(owners[0]) ||
        current->this->python != Py_TYPE(self->container) ||
        ((Wrapper *)self->container)->flags & current->this->forbidden) {
        return DECLINED;
    }
    Slot raw;
    return enter(current, current->thunk, slots, &raw) ? lift_result(current, raw, NULL, NULL)
                                                       : (forget_refusal(), NULL);
}

static PyObject *read_element(Iterator *self, bool copies) {
    PyObject *place = copies         ? call(&self->copy, self->container, self->cursor)
                      : self->cursor ? Py_NewRef(self->cursor)
                                     : from_signed(self->index);
    if (place) Py_SETREF(place, call(&self->current, self->container, place));
    return place;
}

// `advance` moves the cursor, and gives zero at the end. With no cursor it gives the size.
INLINE PyObject *step(Iterator *self) {
    Slot slots[2] = {0, self->index};
    Owner *owners[2] = {NULL, NULL};
    int64_t number;
    if (!run_unboxed(self, slots, owners, &number))
        owners[0] = owners[1] = NULL, number = number_of(call(&self->advance, self->container, self->cursor));
    PyObject *item = NULL;
    if (number > (self->cursor ? 0 : self->index)) {
        bool copies = number == PASSING && self->copy.callable;
        item = copies ? DECLINED : read_unboxed(self, slots, owners);
        if (item == DECLINED) item = read_element(self, copies);
        self->index += 1;
    }
    Py_XDECREF(owners[1]);
    Py_XDECREF(owners[0]);
    return item;
}

static int iterator_clear(Iterator *self) {
    Py_CLEAR(self->cursor);
    Py_CLEAR(self->container);
    return 0;
}

// A step may release the GIL, and two at once would share one C++ iterator.
static PyObject *iterator_next(Iterator *self) {
    if (!self->container) return NULL;
    if (self->running) return PyErr_Format(PyExc_ValueError, "the iterator is already running");
    self->running = true;
    PyObject *item = step(self);
    self->running = false;
    if (!item) iterator_clear(self);
    return item;
}

static int iterator_traverse(Iterator *self, visitproc visit, void *arg) {
    Py_VISIT(self->container);
    Py_VISIT(self->cursor);
    Py_VISIT(self->advance.callable);
    Py_VISIT(self->current.callable);
    Py_VISIT(self->copy.callable);
    return 0;
}

static void iterator_dealloc(Iterator *self) {
    PyObject_GC_UnTrack(self);
    iterator_clear(self);
    Py_XDECREF(self->advance.callable);
    Py_XDECREF(self->current.callable);
    Py_XDECREF(self->copy.callable);
    if (!put_spare(&spares, self)) PyObject_GC_Del(self);
}

static PyObject *iterator_close(Iterator *self, PyObject *unused) {
    if (self->running) return PyErr_Format(PyExc_ValueError, "the iterator is already running");
    return iterator_clear(self), Py_NewRef(Py_None);
}

static PyMethodDef iterator_methods[] = {
    {"close", (PyCFunction)iterator_close, METH_NOARGS, "End early, as a generator does."}, {NULL}};

PyTypeObject IteratorType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Iterator",
    .tp_doc = "A place in a C++ container or range.",
    .tp_basicsize = sizeof(Iterator),
    .tp_flags = Py_TPFLAGS_HAVE_GC,
    .tp_iter = PyObject_SelfIter,
    .tp_iternext = (iternextfunc)iterator_next,
    .tp_traverse = (traverseproc)iterator_traverse,
    .tp_clear = (inquiry)iterator_clear,
    .tp_dealloc = (destructor)iterator_dealloc,
    .tp_methods = iterator_methods,
};

static Stage stage_of(PyObject *callable, int passed) {
    const Entry *entry = Py_IS_TYPE(callable, &EntryType) ? (Entry *)callable : NULL;
    Overload *only = entry && !entry->gives && !entry->retries ? entry->only : NULL;
    return (Stage){Py_NewRef(callable), only && only->this && only->passed == passed ? only : NULL};
}

static PyObject *iterator_new(PyObject *container, PyObject *cursor, PyObject *advance, PyObject *current,
                              PyObject *copy) {
    Iterator *self = spares.count ? take_spare(&spares) : PyObject_GC_New(Iterator, &IteratorType);
    if (!self) return NULL;
    self->index = self->running = 0;
    self->container = Py_NewRef(container);
    self->cursor = Py_XNewRef(cursor);
    self->advance = stage_of(advance, cursor ? 2 : 1);
    self->current = stage_of(current, 2);
    self->copy = (Stage){Py_XNewRef(copy)};
    PyObject_GC_Track(self);
    return (PyObject *)self;
}

static PyObject *iterate(PyObject *module, PyObject *const *given, Py_ssize_t count) {
    if (count != 4 && count != 5) return PyErr_Format(PyExc_TypeError, "iterate takes a container and 3 or 4 steps");
    PyObject *cursor = PyObject_CallOneArg(given[1], given[0]);
    if (cursor) Py_SETREF(cursor, iterator_new(given[0], cursor, given[2], given[3], count == 5 ? given[4] : NULL));
    return cursor;
}

static PyObject *iterate_by_index(PyObject *module, PyObject *const *given, Py_ssize_t count) {
    if (count != 3) return PyErr_Format(PyExc_TypeError, "iterate_by_index takes a container, its size and its getter");
    return iterator_new(given[0], NULL, given[1], given[2], NULL);
}

PyObject *iterate_with(PyObject *container, PyObject *steps) {
    PyObject *given[5] = {container};
    Py_ssize_t count = Py_MIN(Py_SIZE(steps), 4);
    for (Py_ssize_t i = 0; i < count; ++i) given[i + 1] = PyTuple_GET_ITEM(steps, i);
    return (count == 2 ? iterate_by_index : iterate)(NULL, given, count + 1);
}

PyMethodDef iterator_functions[] = {
    {"iterate", (PyCFunction)(void (*)(void))iterate, METH_FASTCALL, "Iterate with a C++ iterator."},
    {"iterate_by_index", (PyCFunction)(void (*)(void))iterate_by_index, METH_FASTCALL, "Iterate by size and index."},
    {NULL},
};
