// A bound class: its bases, its derived classes, and the objects that its wrappers own.
// _classes/bound_class.py works each answer out once, and it is looked up here from then on.
#include "call.h"

// A class that a program keeps changing has ever new versions.
enum { MOST_RELATIONS = 512 };

Class *class_of(PyObject *wrapper) {
    PyObject *bound = _PyType_Lookup(Py_TYPE(wrapper), names._cxx), *cls = PyObject_GetAttr(bound, names.native);
    Py_XDECREF(cls);
    return (Class *)cls;
}

// `relation_to` gives the addresses of the upcasts or None, whether a base is virtual, and the foreign conversion.
static Relation *ask_relation(Class *cls, PyTypeObject *type, PyObject **identity) {
    PyObject *answer = PyObject_CallMethod(cls->bound, "relation_to", "O", type), *upcasts, *foreign;
    int is_virtual;
    if (!answer || !PyArg_ParseTuple(answer, "OpO", &upcasts, &is_virtual, &foreign)) return Py_XDECREF(answer), NULL;
    if (!*identity) *identity = foreign;
    int steps = upcasts == Py_None ? -1 : PyTuple_GET_SIZE(upcasts);
    Relation *relation = table_get(&cls->relations_by_layout, (uint64_t)*identity);
    if (!relation && (relation = PyMem_Calloc(1, sizeof(Relation) + Py_MAX(steps, 0) * sizeof(Thunk)))) {
        *relation = (Relation){steps, !steps, is_virtual, 0, foreign == Py_None ? NULL : Py_NewRef(foreign)};
        for (int i = 0; i < steps; ++i) relation->upcasts[i] = (Thunk)slot_of(PyTuple_GET_ITEM(upcasts, i));
        if (table_set(&cls->relations_by_layout, (uint64_t)Py_NewRef(*identity), relation) < 0) relation = NULL;
    } else if (!relation) {
        PyErr_NoMemory();
    }
    Py_DECREF(answer);
    return relation;
}

Relation *find_relation(Class *cls, PyTypeObject *type) {
    static Relation unrelated = {-1};
    PyObject *layout = PyType_IsSubtype(type, &WrapperType) ? _PyType_Lookup(type, names._cxx) : NULL;
    Relation *relation = layout ? table_get(&cls->relations_by_layout, (uint64_t)layout) : NULL;
    if (!relation) relation = layout || cls->accepts ? ask_relation(cls, type, &layout) : &unrelated;
    if (cls->relations.count >= MOST_RELATIONS) table_clear(&cls->relations);
    if (relation && version_of(type) && table_set(&cls->relations, version_of(type), relation) < 0) return NULL;
    return relation;
}

Slot upcast_slowly(Relation *relation, Slot address) {
    Slot base = address;
    for (int i = 0; i < relation->steps; ++i) base = relation->upcasts[i](&base);
    relation->displacement = base - address;
    relation->is_fixed = !relation->is_virtual;
    return base;
}

typedef struct {
    Class *cls;
    Slot displacement;
} DynamicType;

static DynamicType *ask_dynamic_type(Class *cls, Slot address) {
    PyObject *answer = PyObject_CallMethod(cls->bound, "most_derived", "K", (unsigned long long)address);
    PyObject *derived = answer ? PyObject_GetAttr(PyTuple_GET_ITEM(answer, 0), names.native) : NULL;
    DynamicType *found = derived ? PyMem_Malloc(sizeof *found) : NULL;
    if (found) *found = (DynamicType){(Class *)derived, slot_of(PyTuple_GET_ITEM(answer, 1)) - address};
    else if (derived) PyErr_NoMemory();
    Py_XDECREF(answer);
    return found && table_set(&cls->dynamic_types, *(const Slot *)address, found) == 0 ? found : NULL;
}

Class *most_derived(Class *cls, Slot *address) {
    if (!cls->polymorphic || !*(const Slot *)*address) return cls;
    DynamicType *found = table_get(&cls->dynamic_types, *(const Slot *)*address);  // by virtual table
    if (UNLIKELY(!found) && !(found = ask_dynamic_type(cls, *address))) return NULL;
    *address += found->displacement;
    return found->cls;
}

// As in _call/sharing.py: the object moves to an inner owner that the shared_ptr holds, with all that it keeps.
static int share(Class *cls, Wrapper *wrapper) {
    Owner *owner = wrapper->owner, *inner = owner_new(owner->address, Py_None, owner->size, owner->kind);
    if (!inner) return -1;
    Slot holder = cls->share((Slot[]){address_of(wrapper), (Slot)inner});
    if (!holder) return Py_DECREF(inner), -1;
    PyObject *destroy = owner_disarm(owner), *nothing = inner->kept_items;
    owner_arm(inner, destroy);
    Py_DECREF(destroy);
    inner->kept_items = owner->kept_items;
    owner->kept_items = nothing;
    owner_track(inner);
    owner->address = holder;
    owner->kind = SHARED;
    owner->size = 0;
    int status = owner_depend(owner, &inner, 1);
    owner_arm(owner, cls->release);
    Py_DECREF(inner);
    return status;
}

int holder_of(Class *cls, Wrapper *wrapper, Slot *holder) {
    const Owner *owner = wrapper->owner;
    if ((owner->kind == OBJECT || owner->kind == RELEASED) && wrapper->flags & OWNING && owner->destroy != Py_None) {
        if (Py_TYPE(wrapper) != cls->python && !(cls = class_of((PyObject *)wrapper))) return -1;
        if (share(cls, wrapper) < 0) return -1;
    }
    *holder = owner->kind == SHARED ? owner->address : 0;
    return 0;
}

int class_adopt(Class *cls, Wrapper *wrapper, Slot address, PyObject *destroy, int flags, Frame *frame) {
    Owner *owner = owner_new(address, destroy, cls->size, cls->owner_kind);
    if (!owner) return -1;
    if (UNLIKELY(cls->is_view) && frame_lend_to(frame, owner) < 0) return Py_DECREF(owner), -1;
    if (wrapper_attach(wrapper, address, owner, OWNING | flags) < 0) return -1;
    if (LIKELY(!cls->always_shared) || (cls->bond && destroy == cls->destroy_subclass)) return 0;  // `direct` ties it
    return holder_of(cls, wrapper, &address);
}

static PyObject *class_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    static char *parameters[] = {"bound",   "python",        "describe", "destroy",     "release",
                                 "share",   "size",          "view",     "polymorphic", "trivially_copyable",
                                 "accepts", "always_shared", "pool",     "footprint",   "copies_to_move",
                                 NULL};
    PyObject *bound, *python, *describe, *destroy, *release;
    unsigned long long share;
    Py_ssize_t size, footprint;
    const char *view;
    int polymorphic, trivially_copyable, accepts, always_shared, is_pool, copies_to_move;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "OO!OOOKnzpppppnp", parameters, &bound, &PyType_Type, &python,
                                     &describe, &destroy, &release, &share, &size, &view, &polymorphic,
                                     &trivially_copyable, &accepts, &always_shared, &is_pool, &footprint,
                                     &copies_to_move)) {
        return NULL;
    }
    Class *self = new_immortal(type);
    if (!self) return NULL;
    self->bound = Py_NewRef(bound);
    self->python = (PyTypeObject *)Py_NewRef(python);
    self->describe = Py_NewRef(describe);
    self->destroy = Py_NewRef(destroy);
    self->release = Py_NewRef(release);
    self->share = (Thunk)share;
    self->size = size;
    self->footprint = footprint;
    self->is_view = view;
    self->owner_kind = view && !strcmp(view, "trivial") ? VIEW : OBJECT;
    self->polymorphic = polymorphic;
    self->trivially_copyable = trivially_copyable;
    self->accepts = accepts;
    self->always_shared = always_shared;
    self->is_pool = is_pool;
    self->copies_to_move = copies_to_move;
    return (PyObject *)self;
}

static PyObject *class_direct(Class *self, PyObject *wrapper) {
    if (!PyObject_TypeCheck(wrapper, self->python))
        return PyErr_Format(PyExc_TypeError, "%R is of another class", wrapper);
    return describe_constructors(self) < 0 || direct(self, (Wrapper *)wrapper) < 0 ? NULL : Py_NewRef(Py_None);
}

static PyObject *class_learn(Class *self, PyObject *arguments) {
    PyObject *value, *constructor;
    if (!PyArg_ParseTuple(arguments, "OO!", &value, &CallType, &constructor) || describe_constructors(self) < 0) return NULL;
    return learn_conversion(self->implicit, value, constructor) < 0 ? NULL : Py_NewRef(Py_None);
}

static PyObject *class_forget_dynamic_types(Class *self, PyObject *unused) {
    for (size_t at = 0; self->dynamic_types.count && at <= self->dynamic_types.mask; ++at) {
        if (self->dynamic_types.rows[at].key) PyMem_Free(self->dynamic_types.rows[at].value);
    }
    table_clear(&self->dynamic_types);
    Py_RETURN_NONE;
}

static PyMethodDef class_methods[] = {
    {"learn", (PyCFunction)class_learn, METH_VARARGS, "Note the constructor that converts values of this one's kind."},
    {"forget_dynamic_types", (PyCFunction)class_forget_dynamic_types, METH_NOARGS, "A new class derives from it."},
    {"direct", (PyCFunction)class_direct, METH_O, "Make the C++ half of a new instance call its overrides."},
    {NULL},
};

PyTypeObject ClassType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Class",
    .tp_doc = "What calls need to know of a bound class.",
    .tp_basicsize = sizeof(Class),
    .tp_new = class_new,
    .tp_methods = class_methods,
};
