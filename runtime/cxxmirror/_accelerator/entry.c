// Entries: callables that stand in for Python functions, and keep a route for each shape of arguments they meet.
#include "route.h"

// Past this, new shapes go to the reference: the search would cost more than it saves.
enum { MOST_ROUTES = 96 };

static bool same_keywords(PyObject *first, PyObject *second) {
    if (!first || !second || Py_SIZE(first) != Py_SIZE(second)) return false;
    for (Py_ssize_t i = 0; i < Py_SIZE(first); ++i) {
        PyObject *one = PyTuple_GET_ITEM(first, i), *other = PyTuple_GET_ITEM(second, i);
        if (one != other && !(PyUnicode_Check(one) && PyUnicode_Check(other) && !PyUnicode_Compare(one, other))) {
            return false;
        }
    }
    return true;
}

INLINE Verdict check_route(const Route *route, PyObject *const *arguments, Py_ssize_t count, PyObject *keywords) {
    if (Py_SIZE(route->guards) != count) return MISMATCHED;
    if (route->keywords != keywords && !same_keywords(route->keywords, keywords)) return MISMATCHED;
    for (Py_ssize_t i = 0; i < count; ++i) {
        Verdict verdict = check(ITEM(Guard, route->guards, i), arguments[i]);
        if (verdict != MATCHED) return verdict;
    }
    return MATCHED;
}

// Routes that run come first, since one that declines may be wider than it needs to be.
static void add_route(Entry *self, Route *route, PyObject *keywords) {
    Route **place = &self->routes;
    while (*place && (*place)->thunk) place = &(*place)->next;
    route->keywords = Py_XNewRef(keywords);
    route->call = call_for(route);
    route->next = *place;
    *place = route;
    self->route_count += 1;
}

// NULL with no error means that these arguments say nothing about others of their shape.
static Route *plan_route(Entry *self, PyObject *const *arguments, Py_ssize_t count, PyObject *keywords) {
    PyObject *values = PyTuple_New(count);
    if (!values) return NULL;
    for (Py_ssize_t i = 0; i < count; ++i) PyTuple_SET_ITEM(values, i, Py_NewRef(arguments[i]));
    PyObject *question[] = {self->name, self->reference, values, keywords ? keywords : Py_None};
    PyObject *route = PyObject_Vectorcall(self->planner, question, 4, NULL);
    Py_DECREF(values);
    if (route && !Py_IS_TYPE(route, &RouteType)) Py_CLEAR(route);
    if (route) add_route(self, (Route *)route, keywords);
    return (Route *)route;
}

static __attribute__((noinline)) PyObject *search_and_call(Entry *self, PyObject *const *arguments, size_t positional,
                                                           PyObject *keywords) {
    Py_ssize_t count = PyVectorcall_NARGS(positional) + (keywords ? Py_SIZE(keywords) : 0);
    Route *route = self->routes;
    Verdict verdict = MISMATCHED;
    while (route && !(verdict = check_route(route, arguments, count, keywords))) route = route->next;
    if (!route && self->route_count < MOST_ROUTES) {
        if ((route = plan_route(self, arguments, count, keywords)))
            verdict = check_route(route, arguments, count, keywords);
        else if (PyErr_Occurred()) return NULL;
    }
    if (verdict != MATCHED || !route->thunk)
        return PyObject_Vectorcall(self->reference, arguments, positional, keywords);
    self->latest = route;
    self->vectorcall = route->call;
    return route_run(route, arguments, count);
}

PyObject *entry_call(PyObject *callable, PyObject *const *arguments, size_t positional, PyObject *keywords) {
    Entry *self = (Entry *)callable;
    const Route *route = self->latest;
    Py_ssize_t count = PyVectorcall_NARGS(positional) + (keywords ? Py_SIZE(keywords) : 0);
    if (LIKELY(route && check_route(route, arguments, count, keywords) == MATCHED)) return run(route, arguments, count);
    return search_and_call(self, arguments, positional, keywords);
}

// ---- Calling a class ----

static PyObject *construct_as_python_does(PyObject *type, PyObject *const *arguments, Py_ssize_t count,
                                          PyObject *keywords) {
    PyObject *positional = PyTuple_New(count), *named = positional ? PyDict_New() : NULL, *result = NULL;
    for (Py_ssize_t i = 0; positional && i < count; ++i) PyTuple_SET_ITEM(positional, i, Py_NewRef(arguments[i]));
    for (Py_ssize_t i = 0; named && keywords && i < Py_SIZE(keywords); ++i) {
        if (PyDict_SetItem(named, PyTuple_GET_ITEM(keywords, i), arguments[count + i]) < 0) Py_CLEAR(named);
    }
    if (named) result = Py_TYPE(type)->tp_call(type, positional, named);
    Py_XDECREF(positional);
    Py_XDECREF(named);
    return result;
}

PyObject *construct(PyObject *callable, PyObject *const *arguments, size_t positional, PyObject *keywords) {
    PyTypeObject *type = (PyTypeObject *)callable;
    Py_ssize_t count = PyVectorcall_NARGS(positional), total = count + (keywords ? Py_SIZE(keywords) : 0);
    PyObject *init = _PyType_Lookup(type, names.init);
    if (!init || !Py_IS_TYPE(init, &EntryType) || type->tp_new != WrapperType.tp_new || total >= MOST_SLOTS) {
        return construct_as_python_does(callable, arguments, count, keywords);
    }
    Py_INCREF(init);
    PyObject *all[MOST_SLOTS], *self = all[0] = (PyObject *)wrapper_new(type);
    for (Py_ssize_t i = 0; i < total; ++i) all[i + 1] = arguments[i];
    PyObject *done = self ? ((Entry *)init)->vectorcall(init, all, count + 1, keywords) : NULL;
    Py_DECREF(init);
    if (done) Py_DECREF(done);
    else Py_CLEAR(self);
    return self;
}

// ---- Looking like the function ----

static PyObject *entry_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    PyObject *reference, *name, *planner;
    if (!PyArg_UnpackTuple(arguments, "Entry", 3, 3, &reference, &name, &planner)) return NULL;
    Entry *self = (Entry *)type->tp_alloc(type, 0);
    if (!self) return NULL;
    self->vectorcall = entry_call;
    self->reference = Py_NewRef(reference);
    self->name = Py_NewRef(name);
    self->planner = Py_NewRef(planner);
    return (PyObject *)self;
}

static int entry_traverse(Entry *self, visitproc visit, void *arg) {
    Py_VISIT(self->reference);
    Py_VISIT(self->planner);
    return 0;
}

static void entry_dealloc(Entry *self) {
    PyObject_GC_UnTrack(self);
    if (self->weak_references) PyObject_ClearWeakRefs((PyObject *)self);
    Py_XDECREF(self->routes);
    Py_DECREF(self->reference);
    Py_DECREF(self->name);
    Py_DECREF(self->planner);
    PyObject_GC_Del(self);
}

static PyObject *entry_bind(PyObject *self, PyObject *instance, PyObject *type) {
    return !instance || instance == Py_None ? Py_NewRef(self) : PyMethod_New(self, instance);
}

static PyObject *entry_get_attribute(Entry *self, PyObject *name) {
    PyObject *value = PyObject_GenericGetAttr((PyObject *)self, name);
    if (value || !PyErr_ExceptionMatches(PyExc_AttributeError)) return value;
    PyErr_Clear();
    return PyObject_GetAttr(self->reference, name);
}

static int entry_set_attribute(Entry *self, PyObject *name, PyObject *value) {
    return PyObject_SetAttr(self->reference, name, value);
}

static PyObject *entry_repr(Entry *self) { return PyObject_Repr(self->reference); }
static PyObject *get_forwarded(Entry *self, void *name) { return PyObject_GetAttrString(self->reference, name); }

// As a function is, it is pickled by name and copied as itself.
static PyObject *entry_reduce(Entry *self, PyObject *unused) { return get_forwarded(self, "__qualname__"); }

static PyObject *count_native_routes(Entry *self, void *unused) {
    long count = 0;
    for (const Route *route = self->routes; route; route = route->next) count += route->thunk != NULL;
    return PyLong_FromLong(count);
}

static PyGetSetDef entry_fields[] = {
    {"__doc__", (getter)get_forwarded, NULL, NULL, "__doc__"},
    {"__module__", (getter)get_forwarded, NULL, NULL, "__module__"},
    {"native_routes", (getter)count_native_routes, NULL, "How many shapes of arguments have been given a route in C."},
    {NULL},
};
static PyMemberDef entry_members[] = {{"__wrapped__", T_OBJECT, offsetof(Entry, reference), READONLY}, {NULL}};
static PyMethodDef entry_methods[] = {{"__reduce__", (PyCFunction)entry_reduce, METH_NOARGS}, {NULL}};

PyTypeObject EntryType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Entry",
    .tp_basicsize = sizeof(Entry),
    .tp_flags = Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HAVE_VECTORCALL | Py_TPFLAGS_METHOD_DESCRIPTOR,
    .tp_vectorcall_offset = offsetof(Entry, vectorcall),
    .tp_weaklistoffset = offsetof(Entry, weak_references),
    .tp_new = entry_new,
    .tp_dealloc = (destructor)entry_dealloc,
    .tp_traverse = (traverseproc)entry_traverse,
    .tp_call = PyVectorcall_Call,
    .tp_descr_get = entry_bind,
    .tp_getattro = (getattrofunc)entry_get_attribute,
    .tp_setattro = (setattrofunc)entry_set_attribute,
    .tp_repr = (reprfunc)entry_repr,
    .tp_getset = entry_fields,
    .tp_members = entry_members,
    .tp_methods = entry_methods,
};
