// Lifts, which wrap results as the converters' `lift` does. Any case that is not plain goes to that very method.
#include "accelerator.h"

static const char *const kinds[] = {
    "as is", "receiver", "looked up", "owned", "constructed", "borrowed", "taken", "memory", "shared", "tuple", "list",
    "optional", "dict", "python", NULL,
};

// ---- Handing over to Python ----

static PyObject *holds_in_role(const Frame *frame, Role role) {
    PyObject *list = PyList_New(0);
    if (list && role == CANDIDATE && frame->receiver && PyList_Append(list, (PyObject *)frame->receiver) < 0) {
        Py_CLEAR(list);
    }
    for (Py_ssize_t i = 0; list && i < frame->count; ++i) {
        if (frame->holds[i].role & role && PyList_Append(list, frame->holds[i].object) < 0) Py_CLEAR(list);
    }
    return list;
}

static bool is_read_only(const Frame *frame) { return frame->receiver && frame->receiver->flags & READ_ONLY; }

static PyObject *lift_in_python(const Lift *lift, PyObject *raw, const Frame *frame) {
    PyObject *sources = holds_in_role(frame, SOURCE), *result = NULL;
    PyObject *wrappers = sources ? holds_in_role(frame, CANDIDATE) : NULL;
    if (wrappers) {
        PyObject *arguments[] = {lift->general, raw, sources, wrappers, is_read_only(frame) ? Py_True : Py_False};
        result = PyObject_Vectorcall(runtime.lift, arguments, 5, NULL);
    }
    Py_XDECREF(sources);
    Py_XDECREF(wrappers);
    return result;
}

static PyObject *lift_address_in_python(const Lift *lift, Slot address, const Frame *frame) {
    PyObject *raw = PyLong_FromUnsignedLongLong(address);
    PyObject *result = raw ? lift_in_python(lift, raw, frame) : NULL;
    Py_XDECREF(raw);
    return result;
}

// ---- Who lends ----

// The one owner that a result may point into, UNOWNED if there is none, or NULL if there is more.
static Owner *sole_source(const Frame *frame) {
    PyObject *found = NULL;
    for (Py_ssize_t i = 0; i < frame->count; ++i) {
        if (!(frame->holds[i].role & SOURCE)) continue;
        if (found && found != frame->holds[i].object) return NULL;
        found = frame->holds[i].object;
    }
    return !found ? runtime.unowned : Py_IS_TYPE(found, &OwnerType) ? (Owner *)found : NULL;
}

// Mirrors `sources_of`: whether pointers obtained through a view belong to its roots alone.
static bool is_skipped(const Owner *source, const Slot *addresses, Py_ssize_t count) {
    if (source->kind != VIEW || keeps_something(source)) return false;
    for (Py_ssize_t i = 0; i < count; ++i) {
        if (addresses[i] - source->address <= (Slot)source->size) return false;
    }
    return true;
}

// The one root that lends what is at these addresses, or NULL if there are several.
static Owner *sole_lender(const Frame *frame, const Slot *addresses, Py_ssize_t count) {
    Owner *source = sole_source(frame);
    if (!source || !is_skipped(source, addresses, count)) return source;
    return root_count(source) > 1 ? NULL : root_count(source) ? ITEM(Owner, source->roots, 0) : runtime.unowned;
}

// ---- Objects ----

static PyObject *wrap(Wrapper *wrapper, Slot address, Owner *owner, int flags) {
    if (!wrapper) Py_DECREF(owner);
    else if (wrapper_attach(wrapper, address, owner, flags) < 0) Py_CLEAR(wrapper);
    return (PyObject *)wrapper;
}

static int depend(Owner *view, Owner *lender) {
    if (lender == runtime.unowned) return 0;
    PyObject *roots = PyTuple_Pack(1, lender);
    if (!roots) return -1;
    Py_SETREF(view->roots, roots);
    view->state = DEPENDENT;
    if (!PyObject_GC_IsTracked((PyObject *)view)) PyObject_GC_Track(view);
    return 0;
}

static PyObject *lift_owned(const Lift *lift, Slot address, Frame *frame) {
    Owner *lender = NULL;
    if (lift->owner_kind == VIEW) {
        lender = sole_lender(frame, (const Slot *)address, lift->size / sizeof(Slot));
        if (!lender || root_count(lender)) return lift_address_in_python(lift, address, frame);
    }
    Owner *owner = owner_new(address, lift->destroy, lift->size, lift->owner_kind);
    if (owner && lender && depend(owner, lender) < 0) Py_CLEAR(owner);
    if (!owner) return NULL;
    if (lift->kind == AS_OWNED)
        return wrap(wrapper_new((PyTypeObject *)lift->type), address, owner, OWNING | lift->flags);
    return wrapper_attach(frame->receiver, address, owner, OWNING) < 0 ? NULL : Py_NewRef(Py_None);
}

// The most derived class of an object, by its virtual table. A library's classes last as long as the process.
static int find_dynamic_type(Lift *lift, Slot address, DynamicType *result) {
    if (!lift->polymorphic) return *result = (DynamicType){0, 0, lift->size, (PyTypeObject *)lift->type}, 0;
    Slot table = *(const Slot *)address;
    for (int i = 0; i < DYNAMIC_TYPES; ++i) {
        if (lift->dynamic[i].table == table && lift->dynamic[i].type) return *result = lift->dynamic[i], 0;
    }
    PyObject *raw = PyLong_FromUnsignedLongLong(address), *bound, *size = NULL, *type = NULL;
    PyObject *found = raw ? PyObject_CallMethodOneArg(lift->helper, names.most_derived, raw) : NULL;
    unsigned long long start;
    if (found && PyArg_ParseTuple(found, "OK", &bound, &start)) size = PyObject_GetAttr(bound, names.size);
    if (size && (type = PyObject_GetAttr(bound, names.python))) {
        DynamicType *entry = &lift->dynamic[lift->next_dynamic++ % DYNAMIC_TYPES];
        Py_XDECREF(entry->type);
        *result = *entry = (DynamicType){table, start - address, PyLong_AsSsize_t(size), (PyTypeObject *)type};
    }
    Py_XDECREF(raw);
    Py_XDECREF(found);
    Py_XDECREF(size);
    return type ? 0 : -1;
}

INLINE bool is_same(Wrapper *wrapper, PyTypeObject *type, Slot address, int flags) {
    return wrapper->address == address && PyObject_TypeCheck(wrapper, type) && (wrapper->flags & READ_ONLY) == flags &&
           wrapper->owner && is_alive(wrapper->owner);
}

static int has_python_half(Slot address) {
    if (!PyDict_GET_SIZE(runtime.instances)) return false;
    PyObject *key = PyLong_FromUnsignedLongLong(address);
    int found = key ? PyDict_Contains(runtime.instances, key) : -1;
    Py_XDECREF(key);
    return found;
}

INLINE int borrowed_flags(const Lift *lift, const Frame *frame) {
    return lift->flags != LIKE_RECEIVER ? lift->flags : is_read_only(frame) ? READ_ONLY : 0;
}

static PyObject *lift_borrowed(Lift *lift, Slot raw, Frame *frame) {
    if (!raw) Py_RETURN_NONE;
    DynamicType dynamic;
    if (find_dynamic_type(lift, raw, &dynamic) < 0) return NULL;
    PyTypeObject *type = dynamic.type;
    Slot address = raw + dynamic.displacement;
    int flags = borrowed_flags(lift, frame);
    if (frame->receiver && is_same(frame->receiver, type, address, flags)) return Py_NewRef(frame->receiver);
    for (Py_ssize_t i = 0; i < frame->count; ++i) {
        Hold hold = frame->holds[i];
        if (hold.role & CANDIDATE && is_same((Wrapper *)hold.object, type, address, flags))
            return Py_NewRef(hold.object);
    }
    int subclassed = has_python_half(address);
    if (subclassed < 0) return NULL;
    Owner *lender = subclassed ? NULL : sole_lender(frame, &address, 1);
    if (!lender) return lift_address_in_python(lift, raw, frame);
    Py_INCREF(lender);
    return wrap(wrapper_new(type), address, lender, flags);
}

// A pointer or a reference to numbers, or `void*`.
static PyObject *lift_memory(const Lift *lift, Slot address, Frame *frame) {
    if (!address) Py_RETURN_NONE;
    Owner *lender = sole_lender(frame, &address, 1);
    if (!lender) return lift_address_in_python(lift, address, frame);
    Py_INCREF(lender);
    PyObject *result = wrap(wrapper_new((PyTypeObject *)lift->type), address, lender, borrowed_flags(lift, frame));
    if (result) Py_SETREF(((Wrapper *)result)->extent, Py_NewRef(lift->helper));
    return result;
}

// Wraps the object at `raw`, which destroying `held` releases. NULL with no error leaves a Python subclass to Python.
static PyObject *take(Lift *lift, Slot raw, Slot held) {
    DynamicType dynamic;
    if (find_dynamic_type(lift, raw, &dynamic) < 0 || has_python_half(raw + dynamic.displacement)) return NULL;
    Owner *owner = owner_new(held, lift->destroy, dynamic.size, lift->owner_kind);
    return owner ? wrap(wrapper_new(dynamic.type), raw + dynamic.displacement, owner, OWNING | lift->flags) : NULL;
}

static PyObject *lift_taken(Lift *lift, Slot raw, Frame *frame) {
    if (!raw) Py_RETURN_NONE;
    // It inherits what the call's first source keeps.
    const Owner *source = sole_source(frame);
    bool inherits = !source || root_count(source) || (source != runtime.unowned && keeps_something(source));
    PyObject *result = inherits ? NULL : take(lift, raw, raw);
    return result || PyErr_Occurred() ? result : lift_address_in_python(lift, raw, frame);
}

PyObject *lift_address(Lift *lift, Slot address, Frame *frame) {
    switch (lift->kind) {
    case AS_BORROWED: return lift_borrowed(lift, address, frame);
    case AS_TAKEN: return lift_taken(lift, address, frame);
    case AS_MEMORY: return lift_memory(lift, address, frame);
    default: return lift_owned(lift, address, frame);
    }
}

// ---- Values that the shim has boxed ----

// A tuple has a lift for each member, and the others one for all.
static PyObject *lift_items(const Lift *lift, PyObject *raw, Frame *frame) {
    Py_ssize_t count = Py_SIZE(raw);
    PyObject *items = lift->kind == AS_LIST ? PyList_New(count) : PyTuple_New(count);
    for (Py_ssize_t i = 0; items && i < count; ++i) {
        Lift *inner = ITEM(Lift, lift->inner, lift->kind == AS_TUPLE ? i : 0);
        PyObject *item = lift_boxed(inner, PySequence_Fast_ITEMS(raw)[i], frame);
        if (item) PySequence_Fast_ITEMS(items)[i] = item;
        else Py_CLEAR(items);
    }
    if (items && lift->kind == AS_OPTIONAL) Py_SETREF(items, PyObject_Call(lift->type, items, NULL));
    return items;
}

static PyObject *lift_dict(const Lift *lift, PyObject *raw, Frame *frame) {
    PyObject *pairs = lift_boxed(ITEM(Lift, lift->inner, 0), raw, frame), *dict = pairs ? PyDict_New() : NULL;
    if (dict && PyDict_MergeFromSeq2(dict, pairs, true) < 0) Py_CLEAR(dict);
    Py_XDECREF(pairs);
    return dict;
}

PyObject *lift_boxed(Lift *lift, PyObject *raw, Frame *frame) {
    switch (lift->kind) {
    case AS_IS: return Py_NewRef(raw);
    case AS_RECEIVER: return Py_NewRef(frame->receiver);
    case AS_LOOKED_UP: {
        PyObject *member = PyDict_GetItemWithError(lift->helper, raw);
        if (member || PyErr_Occurred()) return Py_XNewRef(member);
        break;
    }
    case AS_OWNED:
    case AS_CONSTRUCTED:
    case AS_BORROWED:
    case AS_TAKEN:
    case AS_MEMORY:
        if (PyLong_Check(raw)) return lift_address(lift, PyLong_AsUnsignedLongLongMask(raw), frame);
        break;
    case AS_SHARED: {
        if (raw == Py_None) Py_RETURN_NONE;
        Slot object = PyLong_AsUnsignedLongLongMask(PyTuple_GET_ITEM(raw, 0));
        PyObject *result = take(lift, object, PyLong_AsUnsignedLongLongMask(PyTuple_GET_ITEM(raw, 1)));
        if (result || PyErr_Occurred()) return result;
        break;
    }
    case AS_DICT: return lift_dict(lift, raw, frame);
    case AS_TUPLE:
    case AS_LIST:
    case AS_OPTIONAL:
        if (PyTuple_CheckExact(raw) || PyList_CheckExact(raw)) return lift_items(lift, raw, frame);
        break;
    case AS_PYTHON_SAYS: break;
    }
    return lift_in_python(lift, raw, frame);
}

static PyObject *lift_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    static char *parameters[] = {
        "kind", "general", "inner", "type", "helper", "destroy", "flags", "size", "owner_kind", "polymorphic", NULL,
    };
    const char *name;
    PyObject *general, *inner = NULL, *result_type = Py_None, *helper = Py_None, *destroy = Py_None;
    Py_ssize_t size = 0;
    int flags = 0, owner_kind = OBJECT, polymorphic = false, kind;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "sO|OO!OOinip", parameters, &name, &general, &inner,
                                     &PyType_Type, &result_type, &helper, &destroy, &flags, &size, &owner_kind,
                                     &polymorphic) ||
        (kind = kind_named(name, kinds)) < 0 || (inner && !is_tuple_of(inner, &LiftType))) {
        return NULL;
    }
    Lift *self = (Lift *)type->tp_alloc(type, 0);
    if (!self) return NULL;
    self->kind = kind;
    self->flags = flags;
    self->size = size;
    self->owner_kind = owner_kind;
    self->polymorphic = polymorphic;
    self->general = Py_NewRef(general);
    self->type = Py_NewRef(result_type);
    self->helper = Py_NewRef(helper);
    self->destroy = Py_NewRef(destroy);
    self->inner = Py_XNewRef(inner);
    return (PyObject *)self;
}

static void lift_dealloc(Lift *self) {
    Py_XDECREF(self->general);
    Py_XDECREF(self->type);
    Py_XDECREF(self->helper);
    Py_XDECREF(self->destroy);
    Py_XDECREF(self->inner);
    for (int i = 0; i < DYNAMIC_TYPES; ++i) Py_XDECREF(self->dynamic[i].type);
    PyObject_Free(self);
}

PyTypeObject LiftType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Lift",
    .tp_doc = "How what a thunk returns becomes a Python object.",
    .tp_basicsize = sizeof(Lift),
    .tp_new = lift_new,
    .tp_dealloc = (destructor)lift_dealloc,
};
