// The methods of Pointer that every bound object uses, as in _pointer/pointer.py and _core/closing.py.
#include "state.h"

static PyObject *layout_name, *size_name;

INLINE bool is_live(const Wrapper *self) { return self->owner && is_alive(self->owner); }
INLINE bool is_live_or_null(const Wrapper *self) { return self->owner == null_owner || is_live(self); }

// The address of element zero.
static PyObject *base_of(Wrapper *self, Slot address) {
    if (LIKELY(!self->extent || self->extent == Py_None)) return PyLong_FromUnsignedLongLong(address);
    PyObject *first = PyTuple_GetItem(self->extent, 0);
    Py_ssize_t position = first ? PyLong_AsSsize_t(first) : -1;
    if (!position) return PyLong_FromUnsignedLongLong(address);
    if (PyErr_Occurred()) return NULL;
    PyObject *layout = PyObject_GetAttr((PyObject *)self, layout_name);
    PyObject *size = layout ? PyObject_GetAttr(layout, size_name) : NULL;
    Py_ssize_t bytes = size ? PyLong_AsSsize_t(size) : -1;
    Py_XDECREF(layout);
    Py_XDECREF(size);
    return PyErr_Occurred() ? NULL : PyLong_FromUnsignedLongLong(address - (Slot)position * bytes);
}

static PyObject *base_address(Wrapper *self) { return base_of(self, address_of(self)); }

// Whether `self` is an instance of the nearest class of `other` that has a layout of its own.
static int has_class_of(PyObject *self, PyObject *other) {
    PyObject *classes = Py_TYPE(other)->tp_mro;
    for (Py_ssize_t i = 0; i < Py_SIZE(classes); ++i) {
        PyTypeObject *type = ITEM(PyTypeObject, classes, i);
        if (type->tp_dict && PyDict_GetItem(type->tp_dict, layout_name)) return PyObject_TypeCheck(self, type);
    }
    return false;
}

static PyObject *pointer_equals(Wrapper *self, PyObject *object) {
    if (!PyObject_TypeCheck(object, &WrapperType)) Py_RETURN_NOTIMPLEMENTED;
    Wrapper *other = (Wrapper *)object;
    if (self == other) Py_RETURN_TRUE;
    if (address_of(self) != address_of(other) || !is_live_or_null(self) || !is_live_or_null(other)) Py_RETURN_FALSE;
    if (!has_class_of((PyObject *)self, object) && !has_class_of(object, (PyObject *)self)) Py_RETURN_FALSE;
    if (self->extent == Py_None && other->extent == Py_None) Py_RETURN_TRUE;
    PyObject *first = base_address(self), *second = first ? base_address(other) : NULL;
    PyObject *equal = second ? PyObject_RichCompare(first, second, Py_EQ) : NULL;
    Py_XDECREF(first);
    Py_XDECREF(second);
    return equal;
}

static PyObject *pointer_hash(Wrapper *self, PyObject *unused) {
    PyObject *address = base_of(self, wrapper_identity(self));
    if (!address) return NULL;
    Py_hash_t hash = PyObject_Hash(address);
    Py_DECREF(address);
    return PyLong_FromSsize_t(hash);
}

static PyObject *pointer_address(Wrapper *self, PyObject *unused) {
    return is_live(self) ? base_address(self) : PyLong_FromLong(0);
}

static PyObject *close_kept(Wrapper *self) {
    PyObject *held = Py_BuildValue("[O]", self->owner), *done = NULL;
    if (held) wrapper_set_owner(self, closed_owner);
    PyObject *module = held ? PyImport_ImportModule("cxxmirror._core.waiting") : NULL;
    if (module) done = PyObject_CallMethod(module, "wait_for_keepers", "OO", self, held);
    Py_XDECREF(module);
    Py_XDECREF(held);
    return done;
}

static PyObject *pointer_close(Wrapper *self, PyObject *unused) {
    Owner *owner = self->owner;
    if (!owner || owner == null_owner || owner == given_away_owner) Py_RETURN_NONE;
    if (self->flags & OWNING && owner->destroy != Py_None && is_alive(owner)) {
        if (owner->retained && --owner->retained) Py_RETURN_NONE;
        if (UNLIKELY(owner->keepers) && Py_IsInitialized()) return close_kept(self);
    }
    if (UNLIKELY(self->flags & SUBCLASSED) && let_go_of_share(self) < 0) return NULL;
    wrapper_set_owner(self, closed_owner);
    Py_RETURN_NONE;
}

static PyObject *pointer_enter(Wrapper *self, PyObject *unused) {
    if (LIKELY(is_live_or_null(self))) return Py_NewRef(self);
    raise_unusable(self);
    return NULL;
}

static PyObject *pointer_exit(Wrapper *self, PyObject *const *exception, Py_ssize_t count) {
    return pointer_close(self, NULL);
}

#define METHOD(name, function, flags, parameters, doc) \
    {name, (PyCFunction)(void (*)(void))function, flags, name "($self" parameters ")\n--\n\n" doc}

static PyMethodDef methods[] = {
    METHOD("__eq__", pointer_equals, METH_O, ", other, /", ""),
    METHOD("__hash__", pointer_hash, METH_NOARGS, "", ""),
    METHOD("__enter__", pointer_enter, METH_NOARGS, "", ""),
    METHOD("__exit__", pointer_exit, METH_FASTCALL, ", *exception", ""),
    METHOD("address", pointer_address, METH_NOARGS, "",
           "The address of element zero, whatever the position; 0 if null or closed."),
    METHOD("close", pointer_close, METH_NOARGS, "",
           "Let go of the memory, which is freed once nothing else uses it. An owner releases one reference."),
};

// As slots of State they would bring `__ne__` and `__lt__` along, and so hide `object`'s from a subclass.
PyObject *pointer_methods(void) {
    layout_name = PyUnicode_InternFromString("_cxx");
    size_name = layout_name ? PyUnicode_InternFromString("size") : NULL;
    PyObject *found = size_name ? PyDict_New() : NULL;
    for (size_t i = 0; found && i < Py_ARRAY_LENGTH(methods); ++i) {
        PyObject *method = PyDescr_NewMethod(&WrapperType, &methods[i]);
        if (!method || PyDict_SetItemString(found, methods[i].ml_name, method) < 0) Py_CLEAR(found);
        Py_XDECREF(method);
    }
    return found;
}
