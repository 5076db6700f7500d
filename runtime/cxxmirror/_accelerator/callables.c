// Python callables as `std::function` and as function pointers.
#include "call.h"

// A wire's `data`, if it is for function pointers.
typedef struct {
    Thunk new_stub, free_stub;
    // One callable has one address, so that C++ can find it again and a loop does not pile up stubs.
    Table live;
    // A function that holds no values and comes twice in a row keeps its stub, until another one does.
    uint64_t last_key;
    Callback *habitual;
} Stubs;

static Spares spares;

static Callback *callback_new(Wire *signature, PyObject *function) {
    Callback *self = spares.count ? take_spare(&spares) : PyObject_GC_New(Callback, &CallbackType);
    if (!self) return NULL;
    self->signature = signature;
    self->function = Py_NewRef(function);
    self->keeper = NULL;
    self->stub = self->key = self->is_kept_for_good = 0;
    return self;
}

// The function may make C++ drop the callback.
static PyObject *callback_call(Callback *self, PyObject *boxed, PyObject *keywords) {
    Py_INCREF(self);
    PyObject *result = upcall(self->signature, self->function, NULL, boxed, &self->keeper);
    Py_DECREF(self);
    return result;
}

static int callback_traverse(Callback *self, visitproc visit, void *arg) {
    Py_VISIT(self->function);
    Py_VISIT(self->keeper);
    return 0;
}

static void callback_dealloc(Callback *self) {
    Stubs *stubs = self->signature->data;
    if (stubs) PyObject_GC_UnTrack(self);
    if (self->key) table_remove(&stubs->live, self->key);
    if (self->stub) stubs->free_stub(&self->stub);
    Py_DECREF(self->function);
    Py_XDECREF(self->keeper);
    if (!put_spare(&spares, self)) PyObject_GC_Del(self);
}

PyTypeObject CallbackType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Callback",
    .tp_doc = "What the shim calls for a `std::function` or a function pointer.",
    .tp_basicsize = sizeof(Callback),
    .tp_flags = Py_TPFLAGS_HAVE_GC,
    .tp_call = (ternaryfunc)callback_call,
    .tp_traverse = (traverseproc)callback_traverse,
    .tp_dealloc = (destructor)callback_dealloc,
};

// ---- The wires ----

static int read_function(Wire *wire, PyObject *arguments) {
    wire->helper =
        PyTuple_GetItem(arguments, 0);  // the C++ type, by which a function that came from C++ is known again
    if (!wire->helper) return -1;
    wire->options = PASSES_AS_BOXED | (!strcmp(wire->inner[0]->kind.name, "void") ? RETURNS_NOTHING : 0);
    for (int i = 1; i < wire->inner_count; ++i) {
        if (!wire->inner[i]->direct) wire->options &= ~PASSES_AS_BOXED;
    }
    return 0;
}

static Thunk support_thunk(Wire *wire, const char *name) {
    PyObject *shim = PyObject_GetAttrString(wire->resolver, "shim"), *symbol = shim ? PyUnicode_FromString(name) : NULL;
    Thunk thunk = symbol ? thunk_named(shim, symbol) : NULL;
    Py_XDECREF(shim);
    Py_XDECREF(symbol);
    return thunk;
}

static int read_function_pointer(Wire *wire, PyObject *arguments) {
    Stubs *stubs = wire->data = PyMem_Calloc(1, sizeof(Stubs));
    if (!stubs) return PyErr_NoMemory(), -1;
    wire->order = 1;
    if (!(stubs->new_stub = support_thunk(wire, "cxxmirror_new_closure"))) return -1;
    if (!(stubs->free_stub = support_thunk(wire, "cxxmirror_free_closure"))) return -1;
    return read_function(wire, arguments);
}

static bool is_native(Wire *wire, PyObject *value) {
    return is_wrapper(value) && (wire_names_type_of(wire, value) || (wire->data && is_plain_pointer(value)));
}

static PyObject *function_of(PyObject *value) { return PyMethod_Check(value) ? PyMethod_GET_FUNCTION(value) : value; }

// The number of arguments that a plain Python function takes settles overloads that differ only in this.
static Rank rank_callable(Wire *wire, PyObject *value) {
    if (value == Py_None) return EXACT + 5 + wire->order;
    if (is_native(wire, value)) return EXACT;
    if (!Py_TYPE(value)->tp_call) return NO_RANK;
    closer_looks += 1;
    PyObject *function = function_of(value);
    if (!PyFunction_Check(function))
        return PyObject_HasAttr(value, names.__code__) ? twin_rank(wire, value) : 10 + wire->order;
    const PyCodeObject *code = (PyCodeObject *)PyFunction_GET_CODE(function);
    PyObject *defaults = PyFunction_GET_DEFAULTS(function);
    int count = wire->inner_count - 1, most = code->co_argcount - (function != value);
    bool accepts = most - (defaults ? Py_SIZE(defaults) : 0) <= count && (code->co_flags & CO_VARARGS || count <= most);
    return 10 + wire->order + (accepts ? 0 : 10);
}

static int lower_other(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    Slot address;
    if (value == Py_None) return *slot = 0, LOWERED;
    int status = is_native(wire, value) ? hold_pointer((Wrapper *)value, frame, false, &address) : MISFITS;
    return status ? status : frame_pair(frame, 0, address, slot);
}

// C++ holds the callable for as long as it holds a copy of the `std::function`.
static int lower_function(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    if (!Py_TYPE(value)->tp_call || is_native(wire, value)) return lower_other(wire, value, frame, slot);
    Callback *callback = callback_new(wire, value);
    if (frame_adopt(frame, callback, RECORD) < 0) return -1;
    // C++ may hand on what the callable returns.
    if (wire->inner[0]->lends &&
        (!(callback->keeper = owner_holding(NULL, 0)) || frame_hold_for(frame, callback->keeper, LENDER) < 0)) {
        return -1;
    }
    return frame_pair(frame, (Slot)callback, 0, slot);
}

// Each look at a method makes a new object, so a method is known by its two halves.
INLINE void identify(PyObject *value, const void *halves[2]) {
    bool is_built_in = PyCFunction_CheckExact(value) || PyCMethod_CheckExact(value);
    halves[0] = is_built_in ? (void *)((PyCFunctionObject *)value)->m_ml : function_of(value);
    halves[1] = is_built_in ? PyCFunction_GET_SELF(value) : PyMethod_Check(value) ? PyMethod_GET_SELF(value) : NULL;
}

static Callback *closure_for(Wire *wire, PyObject *value) {
    Stubs *stubs = wire->data;
    const void *halves[2], *others[2];
    identify(value, halves);
    uint64_t key = ((uint64_t)halves[0] ^ (uint64_t)halves[1] * 0x9E3779B97F4A7C15u) | 1;
    Callback *callback = table_get(&stubs->live, key);
    if (callback && (identify(callback->function, others), !memcmp(halves, others, sizeof halves))) {
        return (Callback *)Py_NewRef(callback);
    }
    if (!(callback = callback_new(wire, value))) return NULL;
    PyObject_GC_Track(callback);
    bool is_free = !table_get(&stubs->live, key);
    if (!(callback->stub = stubs->new_stub(&(Slot){(Slot)callback})) ||
        (is_free && table_set(&stubs->live, key, callback) < 0)) {
        return Py_DECREF(callback), NULL;
    }
    callback->key = is_free ? key : 0;
    bool is_repeated = stubs->last_key == key && PyFunction_Check(value);
    stubs->last_key = key;
    if (is_repeated && !PyFunction_GET_CLOSURE(value) && !PyFunction_GET_DEFAULTS(value)) {
        Py_XSETREF(stubs->habitual, (Callback *)Py_NewRef(callback));
    }
    return callback;
}

static int lower_function_pointer(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    if (!Py_TYPE(value)->tp_call || is_native(wire, value)) return lower_other(wire, value, frame, slot);
    Callback *callback = closure_for(wire, value);
    return frame_adopt(frame, callback, frame->argument) < 0 ? -1 : frame_pair(frame, callback->stub, 0, slot);
}

const Kind callable_kinds[] = {
    {"function", read_function, rank_callable, lower_function},
    {"function pointer", read_function_pointer, rank_callable, lower_function_pointer},
    {NULL},
};
