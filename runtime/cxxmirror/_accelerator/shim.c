// Loading a shim, and lending it the few functions of the interpreter that it needs, as _call/host.py does.
#include "call.h"

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

enum { EXIT_GRACE_MILLISECONDS = 2000 };

static struct {
    int closed, entered;
} gate;

static PyObject *call_target(PyObject *target, PyObject *arguments) {
    bool is_ours = Py_IS_TYPE(target, &CallbackType) || Py_IS_TYPE(target, &DirectorType);
    return is_ours ? Py_TYPE(target)->tp_call(target, arguments, NULL) : PyObject_CallObject(target, arguments);
}

static PyObject *box_signed(long long number) { return from_signed(number); }
static PyObject *box_unsigned(unsigned long long number) { return from_unsigned(number); }

// Each callback packs its arguments in a tuple, so one of each small size is kept for the next.
enum { SMALL_TUPLE = 6 };
static PyObject *spare_tuples[SMALL_TUPLE];

static PyObject *new_tuple(Py_ssize_t size) {
    PyObject *tuple = size < SMALL_TUPLE ? spare_tuples[size] : NULL;
    if (!tuple || Py_REFCNT(tuple) != 1) return PyTuple_New(size);
    spare_tuples[size] = NULL;
    if (!PyObject_GC_IsTracked(tuple)) PyObject_GC_Track(tuple);
    return tuple;
}

static int set_tuple_item(PyObject *tuple, Py_ssize_t index, PyObject *item) {
    Py_XSETREF(((PyTupleObject *)tuple)->ob_item[index], item);
    return 0;
}

static void release(PyObject *object) {
    // From 3.14 on, a tuple also remembers its hash.
    if (PY_VERSION_HEX < 0x030E0000 && object && PyTuple_CheckExact(object) && Py_REFCNT(object) == 1 &&
        Py_SIZE(object) < SMALL_TUPLE) {
        for (Py_ssize_t i = 0; i < Py_SIZE(object); ++i) set_tuple_item(object, i, Py_NewRef(Py_None));
        PyObject **spare = &spare_tuples[Py_SIZE(object)];
        if (!*spare) *spare = Py_NewRef(object);
    }
    Py_XDECREF(object);
}

// `struct Host` in core.hpp. The first shim fills in the thread's state and the watcher, and each its
// own way to raise.
static const void *host[] = {
    box_signed,
    box_unsigned,
    PyFloat_FromDouble,
    PyBool_FromLong,
    PyUnicode_DecodeUTF8,
    PyBytes_FromStringAndSize,
    PyList_New,
    PyList_SetItem,
    PyList_Append,
    new_tuple,
    set_tuple_item,
    PyTuple_GetItem,
    slot_of_reply,
    call_target,
    Py_IncRef,
    release,
    PyEval_SaveThread,
    PyEval_RestoreThread,
    PyGILState_Ensure,
    PyGILState_Release,
    PyGILState_GetThisThreadState,
    Py_IsInitialized,
    PyErr_Fetch,
    PyErr_Restore,
    PyErr_WriteUnraisable,
    NULL,
    &gate,
    Py_None,
    NULL,
    NULL,
};

static void empty_gate(void) { gate.entered = 0; }

static PyObject *load(PyObject *module, PyObject *path) {
    static bool watches_forks;
    if (!watches_forks) watches_forks = !pthread_atfork(NULL, NULL, empty_gate);
    PyObject *encoded;
    if (!PyUnicode_FSConverter(path, &encoded)) return NULL;
    void *handle = dlopen(PyBytes_AS_STRING(encoded), RTLD_NOW | RTLD_LOCAL);
    Py_DECREF(encoded);
    return handle ? PyLong_FromVoidPtr(handle) : PyErr_Format(PyExc_OSError, "%s", dlerror());
}

static void *find(unsigned long long handle, const char *symbol) {
    void *address = dlsym((void *)handle, symbol);
    return address ? address : PyErr_Format(PyExc_AttributeError, "the shim has no %s", symbol);
}

static PyObject *symbol_address(PyObject *module, PyObject *arguments) {
    unsigned long long handle;
    const char *symbol;
    void *address = PyArg_ParseTuple(arguments, "Ks", &handle, &symbol) ? find(handle, symbol) : NULL;
    return address ? PyLong_FromVoidPtr(address) : NULL;
}

static PyObject *read_constant(PyObject *module, PyObject *thunk) {
    Thunk address = (Thunk)PyLong_AsVoidPtr(thunk);
    return address ? from_unsigned(address(NULL)) : NULL;
}

Thunk thunk_named(PyObject *shim, PyObject *symbol) {
    PyObject *address = PyObject_CallMethodOneArg(shim, names.address, symbol);
    Thunk thunk = address ? (Thunk)slot_of(address) : NULL;
    Py_XDECREF(address);
    return thunk;
}

static PyObject *attach_shim(PyObject *module, PyObject *arguments) {
    unsigned long long handle;
    PyObject *raiser;
    const char *symbol;
    Thunk thunk = PyArg_ParseTuple(arguments, "KOs", &handle, &raiser, &symbol) ? find(handle, symbol) : NULL;
    if (!thunk) return NULL;
    static int attached;
    thunk((Slot[]){(Slot)host, (Slot)Py_NewRef(raiser)});
    watcher = (CxxWatcher *)host[Py_ARRAY_LENGTH(host) - 1];
    return PyBool_FromLong(!attached++);
}

static PyObject *close_gate(PyObject *module, PyObject *unused) {
    __atomic_store_n(&gate.closed, 1, __ATOMIC_SEQ_CST);
    for (int waited = 0; waited < EXIT_GRACE_MILLISECONDS && __atomic_load_n(&gate.entered, __ATOMIC_SEQ_CST) > 0;
         ++waited) {
        Py_BEGIN_ALLOW_THREADS usleep(1000);
        Py_END_ALLOW_THREADS
    }
    Py_RETURN_NONE;
}

PyMethodDef shim_functions[] = {
    {"load_shim", load, METH_O, "Load a shim, and return its handle."},
    {"symbol_address", symbol_address, METH_VARARGS, "The address of a symbol in the shim with this handle."},
    {"read_constant", read_constant, METH_O, "Call a thunk of no arguments that cannot fail."},
    {"attach_shim", attach_shim, METH_VARARGS, "Lend a shim the interpreter's functions. True for the first shim."},
    {"close_gate", close_gate, METH_NOARGS, "Keep C++'s own threads out of Python, and let those inside finish."},
    {NULL},
};
