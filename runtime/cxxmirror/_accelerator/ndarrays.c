// Arrays that a preset describes, as in _call/wire/ndarrays.py. This works through the table of functions that
// NumPy gives to extensions. An array that is empty, unaligned or byte-swapped goes to the twin.
#include "wire.h"

// ---- NumPy, whose layouts and numbers these are in versions 1 and 2 ----

typedef struct {
    PyObject_HEAD
    PyTypeObject *scalar;
    char kind, code, byte_order, flags;
    int number;
} Dtype;

typedef struct {
    PyObject_HEAD
    char *data;
    int dimensions;
    Py_ssize_t *shape, *strides;
    PyObject *base;
    Dtype *dtype;
    int flags;
} NDArray;

enum { ALIGNED = 0x100, WRITEABLE = 0x400, TYPE_NUMBERS = 24, MOST_DIMENSIONS = 33 };

static struct {
    PyTypeObject *type;
    PyObject *(*cast)(NDArray *, Dtype *, int is_fortran);
    PyObject *(*from_any)(PyObject *, Dtype *, int, int, int, PyObject *);
    int (*copy_into)(NDArray *, NDArray *);
    PyObject *(*make)(PyTypeObject *, Dtype *, int, const Py_ssize_t *, const Py_ssize_t *, void *, int, PyObject *);
} numpy;

// It sets no error: the twin words the one for a missing NumPy.
static bool load_numpy(void) {
    PyObject *module = PyImport_ImportModule("cxxmirror._arrays.dtypes");
    PyObject *capsule = module ? PyObject_CallMethod(module, "numpy_functions", NULL) : NULL;
    void **table = capsule ? PyCapsule_GetPointer(capsule, NULL) : NULL;
    Py_XDECREF(module);
    Py_XDECREF(capsule);
    if (!table) return PyErr_Clear(), false;
    numpy.cast = table[49], numpy.from_any = table[69], numpy.copy_into = table[50], numpy.make = table[94];
    return (numpy.type = table[2]);
}

INLINE bool is_ndarray(PyObject *value) {
    if (UNLIKELY(!numpy.type) && !strcmp(Py_TYPE(value)->tp_name, "numpy.ndarray")) load_numpy();
    return Py_TYPE(value) == numpy.type;
}

// ---- What C++ asks, as in _arrays/demands.py ----

enum { ANY_STRIDES, STRIDED, BY_ROWS, BY_COLUMNS, C_ORDER, FORTRAN_ORDER };
enum { READS, WRITES, SHARES, UPDATES };
enum { RESHAPED = 6, COPIED = 12, GATHERED = 30 };
enum { ASK_TWIN = -3 };  // beside NO_RANK and RANK_FAILED
enum { DATA, DTYPE, FLAGS, OWNER, DIMENSIONS, SHAPE };  // the record
enum { IS_READ_ONLY = 1, IS_BORROWED = 2 };

typedef struct {
    int layout, access, count, shown, rank;
    bool column;
    Py_ssize_t extents[MOST_DIMENSIONS];
    PyObject *dtypes;  // a tuple of pairs: a dtype and its size
    // By NumPy's number for the dtype that is given. The rank may be NO_RANK or ASK_TWIN.
    struct {
        Rank rank;
        int dtype, size;  // the size of the given integers, if their values must be looked at
    } casts[TYPE_NUMBERS];
} Demand;

INLINE Dtype *dtype_at(const Demand *demand, int index) {
    return ITEM(Dtype, PyTuple_GET_ITEM(demand->dtypes, index), 0);
}

INLINE Py_ssize_t size_at(const Demand *demand, int index) {
    int64_t size = 0;
    return read_small_integer(ITEM(PyObject, PyTuple_GET_ITEM(demand->dtypes, index), 1), &size), size;
}

static int read_demand(Demand *demand, PyObject *facts) {
    PyObject *extents, *casts;
    int column;
    if (!PyArg_ParseTuple(facts, "iipiiO!O!O!", &demand->layout, &demand->access, &column, &demand->shown, &demand->rank,
                          &PyTuple_Type, &extents, &PyTuple_Type, &demand->dtypes, &PyDict_Type, &casts)) {
        return -1;
    }
    demand->column = column;
    demand->count = Py_MIN(Py_SIZE(extents), MOST_DIMENSIONS);
    for (int i = 0; i < demand->count; ++i) demand->extents[i] = PyLong_AsSsize_t(PyTuple_GET_ITEM(extents, i));
    for (int i = 0; i < TYPE_NUMBERS; ++i) {
        PyObject *cast = PyDict_GetItem(casts, small_integers[i]);
        demand->casts[i].rank = ASK_TWIN;
        if (cast && !PyArg_ParseTuple(cast, "iii", &demand->casts[i].rank, &demand->casts[i].dtype, &demand->casts[i].size))
            return -1;
    }
    return 0;
}

// Once NumPy is loaded. Like the wire, it lasts as long as the process.
static Demand *find_demand(Wire *wire) {
    PyObject *facts = wire_resolve(wire, "array_facts");
    Demand *demand = facts ? PyMem_Calloc(1, sizeof *demand) : NULL;
    if (facts && !demand) PyErr_NoMemory();
    if (!demand || read_demand(demand, facts) < 0) return Py_XDECREF(facts), PyMem_Free(demand), NULL;
    return wire->data = demand;
}

INLINE Demand *demand_of(Wire *wire) { return LIKELY(wire->data) ? wire->data : find_demand(wire); }

// An array with the axes that C++ expects. Strides are in elements.
typedef struct {
    int count, dtype;
    bool needs_copy;
    Py_ssize_t shape[MOST_DIMENSIONS], strides[MOST_DIMENSIONS];
} Fit;

// Adds the axes of length one that an array may leave out.
static bool find_shape(const Demand *demand, const NDArray *array, Fit *fit) {
    int missing = demand->count ? demand->count - array->dimensions : 0, ones = 0;
    for (int i = 0; missing && i < demand->count; ++i) ones += demand->extents[i] == 1;
    bool is_column = missing && demand->column && array->dimensions == 1 && ones != missing;
    if (missing < 0 || (!is_column && ones < missing)) return false;
    fit->count = array->dimensions + missing;
    for (int axis = fit->count, given = array->dimensions; axis--;) {
        bool is_added = missing && (is_column || demand->extents[axis] == 1);
        missing -= is_added, given -= !is_added;
        fit->shape[axis] = is_added ? 1 : array->shape[given];
        fit->strides[axis] = is_added ? 0 : array->strides[given];
        if (demand->count && demand->extents[axis] >= 0 && demand->extents[axis] != fit->shape[axis]) return false;
    }
    return true;
}

// Turns the strides from bytes into elements, and says whether C++ can use them.
static bool find_strides(const Demand *demand, Fit *fit) {
    int layout = demand->layout, shift = __builtin_ctzl(size_at(demand, fit->dtype));
    bool is_fortran = layout == BY_COLUMNS || layout == FORTRAN_ORDER, fits = true;
    Py_ssize_t natural = 1;
    for (int i = 0; i < fit->count; ++i) {
        int axis = is_fortran ? i : fit->count - 1 - i;
        bool is_taken = fit->shape[axis] > 1;
        Py_ssize_t stride = is_taken ? fit->strides[axis] >> shift : natural;
        bool may_have_gaps = i == fit->count - 1 && (layout == BY_ROWS || layout == BY_COLUMNS);
        fits &= !is_taken || stride * ((Py_ssize_t)1 << shift) == fit->strides[axis];
        fits &= layout == ANY_STRIDES || (layout == STRIDED ? stride > 0 : may_have_gaps ? stride >= natural : stride == natural);
        fit->strides[axis] = stride;
        natural = Py_MAX(Py_ABS(stride) * fit->shape[axis], 1);
    }
    return fits;
}

// The bits that are set in any of the integers, or for a negative one clear. `*signs` is negative if any is.
static uint64_t magnitudes(const NDArray *array, int size, const char *data, int axis, int64_t *signs) {
    uint64_t bits = 0;
    int64_t all = 0;
    Py_ssize_t length = array->shape[axis], step = array->strides[axis];
#define GATHER(Signed, Unsigned)                                                                                  \
    for (Py_ssize_t i = 0; i < length; ++i, data += step) {                                                       \
        int64_t number = is_signed ? *(const Signed *)data : (int64_t)*(const Unsigned *)data;                    \
        all |= number, bits |= number ^ (is_signed ? number >> 63 : 0);                                           \
    }
    bool is_signed = array->dtype->kind == 'i';
    if (axis + 1 < array->dimensions) {
        for (Py_ssize_t i = 0; i < length; ++i) bits |= magnitudes(array, size, data + i * step, axis + 1, signs);
    } else if (size == 8) GATHER(int64_t, uint64_t)
    else if (size == 4) GATHER(int32_t, uint32_t)
    else if (size == 2) GATHER(int16_t, uint16_t)
    else GATHER(int8_t, uint8_t)
    return *signs |= all, bits;
}

static bool values_fit(const NDArray *array, int size, const Dtype *dtype, int new_size) {
    int64_t signs = 0;
    uint64_t bits = magnitudes(array, size, array->data, 0, &signs);
    if (dtype->kind == 'i') return !(bits >> (8 * new_size - 1));
    return (array->dtype->kind == 'u' || signs >= 0) && (new_size == 8 || !(bits >> 8 * new_size));
}

static Rank check(const Demand *demand, int access, const NDArray *array, Fit *fit) {
    if (!array->dimensions) return NO_RANK;
    if (array->dimensions > MOST_DIMENSIONS || array->dtype->number >= TYPE_NUMBERS || array->dtype->number < 0 ||
        !(array->flags & ALIGNED) || array->dtype->byte_order == (PY_LITTLE_ENDIAN ? '>' : '<')) {
        return ASK_TWIN;
    }
    for (int i = 0; i < array->dimensions; ++i) {
        if (UNLIKELY(!array->shape[i])) return ASK_TWIN;
    }
    Rank cast = demand->casts[array->dtype->number].rank;
    if (!find_shape(demand, array, fit) || (cast && access == WRITES)) return NO_RANK;
    if (cast < 0) return cast;
    fit->dtype = demand->casts[array->dtype->number].dtype;
    int size = demand->casts[array->dtype->number].size;
    if (size && !values_fit(array, size, dtype_at(demand, fit->dtype), size_at(demand, fit->dtype))) return ASK_TWIN;
    // NumPy sets the highest bit for a broadcast array that it is about to make read-only.
    bool is_writable = array->flags & WRITEABLE && array->flags > 0;
    bool is_flawed = !cast && (!find_strides(demand, fit) || (access != READS && !is_writable));
    if (is_flawed && access == WRITES) return NO_RANK;
    fit->needs_copy = cast || is_flawed;
    bool is_reshaped = demand->count && array->dimensions != demand->shown;
    return demand->rank - (access == WRITES) + RESHAPED * is_reshaped + cast + COPIED * is_flawed;
}

// ---- The way in ----

// Another library's array or tensor, with no copy. While NumPy is not loaded, the twin takes a buffer without it.
static PyObject *foreign_array(PyObject *value) {
    if (PyObject_CheckBuffer(value)) {
        PyObject *view = numpy.type ? PyMemoryView_FromObject(value) : NULL;
        if (view) Py_SETREF(view, numpy.from_any(view, NULL, 0, 0, 0, NULL));
        return view;
    }
    if (!_PyType_Lookup(Py_TYPE(value), names.__dlpack__) || !(numpy.type || load_numpy())) return NULL;
    static PyObject *from_dlpack;
    PyObject *module = from_dlpack ? NULL : PyImport_ImportModule("numpy");
    if (module) from_dlpack = PyObject_GetAttrString(module, "from_dlpack");
    Py_XDECREF(module);
    return from_dlpack ? PyObject_CallOneArg(from_dlpack, value) : NULL;
}

// A new reference to the value as an array of NumPy's, or NULL with no error: the twin meets that again.
static NDArray *gathered(Wire *wire, PyObject *value) {
    if (LIKELY(is_ndarray(value))) return (NDArray *)Py_NewRef(value);
    PyObject *array = !is_list(value)                                   ? foreign_array(value)
                      : !wire->writable && (numpy.type || load_numpy()) ? numpy.from_any(value, NULL, 0, 0, 0, NULL)
                                                                        : NULL;
    return array ? (NDArray *)array : (PyErr_Clear(), NULL);
}

INLINE bool is_no_array(PyObject *value) {
    return value == Py_None || PyFloat_CheckExact(value) || PyLong_Check(value) || PyUnicode_Check(value);
}

static Rank rank_ndarray(Wire *wire, PyObject *value) {
    if (is_no_array(value)) return NO_RANK;
    closer_looks += 1;
    NDArray *array = gathered(wire, value);
    Fit fit;
    Demand *demand = array ? demand_of(wire) : NULL;
    Rank rank = demand ? check(demand, demand->access, array, &fit) : array ? RANK_FAILED : ASK_TWIN;
    Py_XDECREF(array);
    return rank == ASK_TWIN ? twin_rank(wire, value) : rank_plus(rank, is_list(value) ? GATHERED : 0);
}

static NDArray *converted(const Demand *demand, NDArray *array, Fit *fit) {
    bool is_fortran = demand->layout == BY_COLUMNS || demand->layout == FORTRAN_ORDER;
    if (demand->layout == ANY_STRIDES || demand->layout == STRIDED) {
        is_fortran = array->dimensions > 1 && Py_ABS(array->strides[0]) < Py_ABS(array->strides[1]);
    }
    NDArray *copy = (NDArray *)numpy.cast(array, (Dtype *)Py_NewRef(dtype_at(demand, fit->dtype)), is_fortran);
    if (copy && find_shape(demand, copy, fit)) find_strides(demand, fit);
    return copy;
}

static int lower_ndarray(Wire *wire, PyObject *value, Frame *frame, Slot *slot) {
    NDArray *array = gathered(wire, value);
    Fit fit;
    Demand *demand = array ? demand_of(wire) : NULL;
    Rank rank = demand ? check(demand, demand->access, array, &fit) : array ? RANK_FAILED : ASK_TWIN;
    if (rank >= 0 && fit.needs_copy && demand->access == SHARES && !is_list(value)) rank = ASK_TWIN;
    if (UNLIKELY(rank < 0)) {
        Py_XDECREF(array);
        return rank == ASK_TWIN ? twin_lower(wire, value, frame, slot) : status_without(rank);
    }
    if (fit.needs_copy) Py_SETREF(array, converted(demand, array, &fit));
    Slot *record = frame_adopt(frame, array, frame->argument) < 0 ? NULL : frame_cells(frame, SHAPE + 2 * fit.count);
    if (UNLIKELY(!record)) return -1;
    record[DATA] = (Slot)array->data;
    record[DTYPE] = fit.dtype;
    record[FLAGS] = !(array->flags & WRITEABLE);
    record[OWNER] = (Slot)array;
    record[DIMENSIONS] = fit.count;
    for (int i = 0; i < fit.count; ++i) record[SHAPE + i] = fit.shape[i], record[SHAPE + fit.count + i] = fit.strides[i];
    return *slot = (Slot)record, LOWERED;
}

// ---- An array that receives what C++ makes of it ----

Rank rank_array_target(Wire *wire, PyObject *value) {
    Wire *first = wire->kind.rank != rank_ndarray && !strcmp(wire->kind.name, "variant") ? wire->inner[0] : wire;
    if (first->kind.rank != rank_ndarray || !is_ndarray(value)) return NO_RANK;
    closer_looks += 1;
    Fit fit;
    Demand *demand = demand_of(first);
    Rank rank = demand ? check(demand, WRITES, (NDArray *)value, &fit) : RANK_FAILED;
    return rank == ASK_TWIN ? NO_RANK : rank;
}

static int copy_last(Step *step, Frame *frame) { return numpy.copy_into((NDArray *)step->target, (NDArray *)step->cell); }

int fill_array(Step *step, PyObject *value, Frame *frame) {
    NDArray *to = (NDArray *)step->target, *from = (NDArray *)value;
    size_t bytes = to->dimensions * sizeof *to->shape;
    if (is_ndarray(value) && to->dtype == from->dtype && to->dimensions == from->dimensions &&
        !memcmp(to->shape, from->shape, bytes)) {
        if (to->data == from->data && !memcmp(to->strides, from->strides, bytes)) return 0;
        if (!step->next) return numpy.copy_into(to, from);
    }
    // A later step may still have to read the target, so the write comes after them all.
    PyObject *module = PyImport_ImportModule("cxxmirror._call.wire.changed");
    PyObject *last = module ? PyObject_CallMethod(module, "copy_for", "OO", to, value) : NULL;
    Py_XDECREF(module);
    Step *writing = frame_adopt(frame, last, RECORD) < 0 ? NULL : frame_add_step(frame, copy_last, step->wire, step->target);
    return writing ? (writing->cell = (Slot)last, 0) : -1;
}

// ---- Arrays on what is lent to a callback, which _arrays/loans.py looks after ----

static PyObject *loans;

static PyObject *noted(PyObject *array, Owner *loan, const Frame *frame) {
    bool is_inside = false;
    for (const Hold *hold = frame->holds; hold < frame->holds + frame->count; ++hold) {
        is_inside |= is_source(frame, hold) && is_owner(hold->object) &&
                     owner_covers((Owner *)hold->object, (Slot)((NDArray *)array)->data, 0);
    }
    if (!loans && !(loans = PyImport_ImportModule("cxxmirror._arrays.loans"))) return NULL;
    return PyObject_CallMethodObjArgs(loans, names.noted, array, loan, is_inside ? Py_True : Py_False, NULL);
}

void detach_arrays(Owner *loan) {
    if (!numpy.type) return;
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    if (!loans) loans = PyImport_ImportModule("cxxmirror._arrays.loans");
    PyObject *done = loans ? PyObject_CallMethodOneArg(loans, names.detach, (PyObject *)loan) : NULL;
    if (!done) PyErr_WriteUnraisable(NULL);
    Py_XDECREF(done);
    PyErr_Restore(type, value, traceback);
}

// ---- The way out ----

// What keeps the elements: the shim's node, a pin on borrowed memory, or both.
static PyObject *owner_of(Wire *wire, const Slot *record, Frame *frame, Owner **loan) {
    Owner *held = record[OWNER] ? owner_new(record[OWNER], wire->helper, 0, HELD) : NULL;
    if (record[OWNER] && !held) return NULL;
    if (!(record[FLAGS] & IS_BORROWED) || !record[DATA]) return held ? (PyObject *)held : Py_NewRef(Py_None);
    Owner *pin = frame_pin(frame, record[DATA]);
    for (Py_ssize_t i = -1; pin && i < root_count(pin); ++i) {
        if (is_loan(i < 0 ? pin : roots_of(pin)[i])) *loan = i < 0 ? pin : roots_of(pin)[i];
    }
    if (pin && held) return Py_BuildValue("(NN)", held, pin);
    return Py_XDECREF(held), (PyObject *)pin;
}

static PyObject *lift_ndarray(Wire *wire, PyObject *raw, Frame *frame) {
    const Slot *record = (const Slot *)PyBytes_AS_STRING(raw);
    if (UNLIKELY(!(numpy.type || load_numpy()) || !record[DATA])) return twin_lift(wire, raw, frame);
    Owner *loan = NULL;
    PyObject *owner = owner_of(wire, record, frame, &loan);
    Demand *demand = owner ? demand_of(wire) : NULL;
    if (UNLIKELY(!demand)) return Py_XDECREF(owner), NULL;
    int count = record[DIMENSIONS];
    Py_ssize_t strides[MOST_DIMENSIONS], size = size_at(demand, record[DTYPE]);
    for (int i = 0; i < count; ++i) strides[i] = (Py_ssize_t)record[SHAPE + count + i] * size;
    int flags = record[FLAGS] & IS_READ_ONLY || result_flags(wire, frame) ? 0 : WRITEABLE;
    Dtype *dtype = (Dtype *)Py_NewRef(dtype_at(demand, record[DTYPE]));
    PyObject *array =
        numpy.make(numpy.type, dtype, count, (const Py_ssize_t *)record + SHAPE, strides, (void *)record[DATA], flags, NULL);
    if (array) ((NDArray *)array)->base = owner;
    else Py_DECREF(owner);
    if (UNLIKELY(loan) && array) Py_SETREF(array, noted(array, loan, frame));
    return array;
}

static int read_ndarray(Wire *wire, PyObject *arguments) {
    PyObject *constness, *unused;
    const char *access = "";
    int lends = false;
    if (!PyArg_ParseTuple(arguments, "OO|OOsOp", &unused, &constness, &unused, &unused, &access, &unused, &lends))
        return -1;
    wire->flags = flags_from(constness);
    wire->writable = !strcmp(access, "writes");
    wire->lends = lends;
    return (wire->helper = wire_destructor(wire, NULL)) ? 0 : -1;
}

const Kind ndarray_kinds[] = {
    {"ndarray", read_ndarray, rank_ndarray, lower_ndarray, lift_ndarray},
    {NULL},
};
