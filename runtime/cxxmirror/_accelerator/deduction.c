// Open calls. Python says once which instance takes arguments of some kinds, and from then on it is looked up here.
#include "call.h"

enum { MOST_TARGETS = 4096, DEEPEST = 8, MOST_KINDS = 6, LONGEST_TOLD_APART = 17 };

unsigned long conversions_learned;

// ---- Kinds ----

// A kind is the same for all values that _templates/describing.py describes alike. One that is `fine` also tells apart
// what a plain overload might. It is zero where that cannot be known. `kept` gets the objects whose addresses it has.
static uint64_t kind_of_other(PyObject *value, bool fine, int depth, PyObject *kept);

INLINE uint64_t mixed(uint64_t hash, uint64_t kind) {
    hash = (hash ^ kind) * 0x9E3779B97F4A7C15u;
    return (hash ^ hash >> 29) | 1;
}

INLINE uint64_t kind_of_number(int64_t number, bool fine) {
    return fine ? 256 | (number < 0) << 7 | __builtin_clrsbll(number) : 1 + (number != (int32_t)number);
}

INLINE uint64_t simple_kind_of(PyObject *value, bool fine) {
    int64_t number;
    if (PyLong_CheckExact(value) && read_small_integer(value, &number)) return kind_of_number(number, fine);
    if (PyFloat_CheckExact(value)) return 3;
    uint64_t version = (uint64_t)Py_TYPE(value)->tp_version_tag << 32;
    if (version && is_wrapper(value)) return version | (((Wrapper *)value)->flags & READ_ONLY);
    return PyUnicode_CheckExact(value) && !(fine && PyUnicode_GET_LENGTH(value) == 1) ? 4 : 0;
}

INLINE uint64_t kind_of(PyObject *value, bool fine, int depth, PyObject *kept) {
    uint64_t kind = simple_kind_of(value, fine);
    return kind ? kind : kind_of_other(value, fine, depth, kept);
}

// The kinds of a container's elements, in no order. Of its ints, only the least and the greatest count.
typedef struct {
    uint64_t kinds[MOST_KINDS];
    int count;
    int64_t low, high;
} Elements;

INLINE bool add_element(Elements *seen, PyObject *value, bool fine, int depth, PyObject *kept) {
    int64_t number;
    uint64_t kind = 1;
    if (PyLong_CheckExact(value) && read_small_integer(value, &number)) {
        seen->low = Py_MIN(seen->low, number), seen->high = Py_MAX(seen->high, number);
    } else if (!(kind = kind_of(value, fine, depth + 1, kept))) {
        return false;
    }
    for (int i = 0; i < seen->count; ++i) {
        if (LIKELY(seen->kinds[i] == kind)) return true;
    }
    return seen->count < MOST_KINDS && (seen->kinds[seen->count++] = kind);
}

static uint64_t kind_of_elements(uint64_t hash, const Elements *seen, bool fine) {
    uint64_t sum = 0;
    for (int i = 0; i < seen->count; ++i) sum += mixed(0, seen->kinds[i]);
    return mixed(mixed(mixed(hash, sum), kind_of_number(seen->low, fine)), kind_of_number(seen->high, fine));
}

static uint64_t kind_of_container(uint64_t hash, PyObject *value, bool fine, int depth, PyObject *kept) {
    Elements items = {0}, values = {0};
    PyObject *item, *mapped;
    if (depth == DEEPEST) return 0;
    if (PyTuple_Check(value)) {
        for (Py_ssize_t i = 0; i < Py_SIZE(value); ++i) {
            uint64_t kind = kind_of(PyTuple_GET_ITEM(value, i), fine, depth + 1, kept);
            if (!kind) return 0;
            hash = mixed(hash, kind);
        }
        return hash;
    }
    if (PyList_Check(value)) {
        for (Py_ssize_t i = 0; i < Py_SIZE(value); ++i) {
            if (!add_element(&items, PyList_GET_ITEM(value, i), fine, depth, kept)) return 0;
        }
        return kind_of_elements(mixed(hash, fine ? Py_MIN(Py_SIZE(value), LONGEST_TOLD_APART) : 0), &items, fine);
    }
    if (PyDict_Check(value)) {
        for (Py_ssize_t at = 0; PyDict_Next(value, &at, &item, &mapped);) {
            if (!add_element(&items, item, fine, depth, kept) || !add_element(&values, mapped, fine, depth, kept)) return 0;
        }
        return kind_of_elements(kind_of_elements(hash, &items, fine), &values, fine);
    }
    PyObject *members = PyObject_GetIter(value);
    bool is_known = members;
    while (is_known && (item = PyIter_Next(members))) is_known = add_element(&items, item, fine, depth, kept), Py_DECREF(item);
    Py_XDECREF(members);
    return is_known && !PyErr_Occurred() ? kind_of_elements(hash, &items, fine) : (PyErr_Clear(), 0);
}

// By its code and the types in its annotations, which all the closures of one `def` may share.
static uint64_t kind_of_function(uint64_t hash, PyObject *function, PyObject *kept) {
    PyObject *annotations = PyFunction_GetAnnotations(function), *name, *type;
    if (!annotations || !PyDict_Check(annotations)) return annotations || PyErr_Occurred() ? (PyErr_Clear(), 0) : hash;
    if (!PyDict_GET_SIZE(annotations)) return hash;
    hash = mixed(mixed(hash, (uint64_t)PyFunction_GET_CODE(function)), (uint64_t)PyFunction_GET_GLOBALS(function));
    if (kept && PyList_Append(kept, function) < 0) return PyErr_Clear(), 0;
    for (Py_ssize_t at = 0; PyDict_Next(annotations, &at, &name, &type);) hash = mixed(hash, (uint64_t)type);
    return hash;
}

static uint64_t kind_of_array(uint64_t hash, PyObject *value) {
    Py_buffer view;
    if (PyObject_GetBuffer(value, &view, PyBUF_RECORDS_RO) < 0) return PyErr_Clear(), 0;
    for (const char *code = view.format; code && *code; ++code) hash = mixed(hash, *code);
    hash = mixed(hash, view.ndim << 2 | PyBuffer_IsContiguous(&view, 'C') << 1 | view.readonly);
    PyBuffer_Release(&view);
    return hash;
}

static uint64_t kind_of_other(PyObject *value, bool fine, int depth, PyObject *kept) {
    uint64_t version = (uint64_t)version_of(Py_TYPE(value)) << 32;
    if (!version) return 0;
    if (is_wrapper(value)) return version | (((Wrapper *)value)->flags & READ_ONLY);
    if (PyLong_Check(value)) {
        int overflow;
        int64_t number = PyLong_AsLongLongAndOverflow(value, &overflow);
        if (overflow) return version | (overflow > 0 ? 512 : 513);
        return (PyLong_CheckExact(value) ? 0 : version) | kind_of_number(number, fine);
    }
    if (PyUnicode_Check(value)) return version | (PyUnicode_GET_LENGTH(value) == 1 ? 1 + PyUnicode_IS_ASCII(value) : 0);
    if (PyBytes_Check(value)) return version | (PyBytes_GET_SIZE(value) == 1);
    if (is_list(value) || PyDict_Check(value) || PyAnySet_Check(value))
        return kind_of_container(version, value, fine, depth, kept);
    if (PyFunction_Check(value)) return kind_of_function(version, value, kept);
    if (PyMethod_Check(value) && PyFunction_Check(PyMethod_GET_FUNCTION(value)))
        return kind_of_function(version, PyMethod_GET_FUNCTION(value), kept);
    PyObject *entry = PyMethod_Check(value) ? PyMethod_GET_FUNCTION(value) : value;
    if (Py_IS_TYPE(entry, &EntryType) && PyFunction_Check(((Entry *)entry)->reference))
        return kind_of_function(version, ((Entry *)entry)->reference, kept);
    if (out_type && PyObject_TypeCheck(value, out_type)) {
        PyObject *held = depth < DEEPEST ? PyObject_GetAttr(value, names.value) : NULL;
        uint64_t kind = held ? kind_of(held, fine, depth + 1, kept) : (PyErr_Clear(), 0);
        Py_XDECREF(held);
        return kind ? mixed(version, kind) : 0;
    }
    return PyObject_CheckBuffer(value) && may_have_length(value) ? kind_of_array(version, value) : version;
}

INLINE uint64_t kind_of_arguments(const Call *call, ARGUMENTS, PyObject *kept) {
    uint64_t hash = positional + 1;
    Py_ssize_t count = positional;
    if (UNLIKELY(keywords)) {
        for (Py_ssize_t i = 0; i < Py_SIZE(keywords); ++i) hash = mixed(hash, (uint64_t)PyTuple_GET_ITEM(keywords, i));
        if (kept && PyList_Append(kept, keywords) < 0) return PyErr_Clear(), 0;
        count += Py_SIZE(keywords);
    }
    for (Py_ssize_t i = 0; i < count; ++i) {
        uint64_t kind = kind_of(items[i], call->count, 0, kept);
        if (UNLIKELY(!kind)) return 0;
        hash = mixed(hash, kind);
    }
    return hash;
}

// ---- Targets ----

// A target lives as long as the process, so the table only borrows it.
static int remember(Call *call, ARGUMENTS, PyObject *target) {
    if (!call->kept || call->targets.count >= MOST_TARGETS) {
        table_clear(&call->targets);
        Py_XSETREF(call->kept, PyList_New(0));
        if (!call->kept) return -1;
    }
    uint64_t kind = kind_of_arguments(call, items, positional, keywords, call->kept);
    return kind ? table_set(&call->targets, kind, target) : 0;
}

INLINE PyObject *run_target(Call *call, PyObject *target, ARGUMENTS, PyObject *into) {
    Arguments arguments = {items, positional, keywords};
    if (LIKELY(Py_IS_TYPE(target, &CallType))) {
        PyObject *outcome = call_run((Call *)target, arguments, into);
        return UNLIKELY(outcome == NO_MATCH) ? DECLINED : outcome;
    }
    if (target == Py_None) return call_run(call, arguments, into);
    return target == Py_NotImplemented ? DECLINED : PyObject_Vectorcall(target, items, positional, keywords);
}

static void note_usual(Call *call, Call *target, PyObject *const *items, Py_ssize_t count) {
    uint64_t kinds[FEW_ARGUMENTS] = {0};
    if (count >= FEW_ARGUMENTS) return;
    unsigned long looks = closer_looks;
    Overload *only = target == call ? call_choose(call, (Arguments){items, count, NULL}) : target->only_for[count];
    if (looks != closer_looks || (only && call->role != FUNCTION && target == call && !only->this)) return;
    if (only && !only->prepared && overload_prepare(only) < 0) return PyErr_Clear();  // The call will raise it again.
    if (!only || only->passed != count) return;
    for (Py_ssize_t i = 0; i < count; ++i) {
        if (!(kinds[i] = simple_kind_of(items[i], call->count))) return;
    }
    memcpy(call->usual.kinds, kinds, sizeof kinds);
    call->usual.overload = only, call->usual.call = (PyObject *)target;
}

static __attribute__((noinline)) PyObject *resolve_and_run(Call *call, ARGUMENTS, PyObject *into) {
    if (!call->resolves_first) {
        PyObject *outcome = call_run(call, (Arguments){items, positional, keywords}, into);
        if (outcome != NO_MATCH) return outcome;
    }
    if (!kind_of_arguments(call, items, positional, keywords, NULL)) return DECLINED;
    PyObject *target = PyObject_Vectorcall(call->resolve, items, positional, keywords);
    if (!target || remember(call, items, positional, keywords, target) < 0) return NULL;
    if (!keywords && (target == Py_None || Py_IS_TYPE(target, &CallType)))
        note_usual(call, target == Py_None ? call : (Call *)target, items, positional);
    return run_target(call, target, items, positional, keywords, into);
}

static __attribute__((noinline)) PyObject *look_up_and_run(Call *call, ARGUMENTS, PyObject *into) {
    PyObject *target = NULL;
    if (call->targets.count) {
        uint64_t kind = kind_of_arguments(call, items, positional, keywords, NULL);
        target = LIKELY(kind) ? table_get(&call->targets, kind) : NULL;
    }
    if (UNLIKELY(!target)) return resolve_and_run(call, items, positional, keywords, into);
    if (UNLIKELY(target == Py_NotImplemented && call->count)) {
        // The overloads may have learnt a conversion since.
        PyObject *outcome = call_run(call, (Arguments){items, positional, keywords}, into);
        return outcome == NO_MATCH ? DECLINED : outcome;
    }
    return run_target(call, target, items, positional, keywords, into);
}

PyObject *call_open(Call *call, ARGUMENTS, PyObject *into) {
    Overload *usual = call->usual.overload;
    Call *target = (Call *)call->usual.call;
    bool is_usual = usual && !keywords && positional == usual->passed;
    for (Py_ssize_t i = 0; is_usual && i < positional; ++i)
        is_usual = simple_kind_of(items[i], call->count) == call->usual.kinds[i];
    if (!is_usual) return look_up_and_run(call, items, positional, keywords, into);
    PyObject *outcome = usual->in_order(usual, items, into);
    if (LIKELY(is_result(outcome)) || !outcome) return outcome;
    outcome = call_explain(target, items, positional, NULL, outcome);
    return outcome == NO_MATCH && target != call ? DECLINED : outcome;
}

Call *learned_conversion(Call *implicit, PyObject *value) {
    if (LIKELY(!implicit->targets.count)) return NULL;
    // The choice among overloads tells fewer values apart than a kind does.
    closer_looks += !(PyLong_Check(value) || PyFloat_Check(value) || PyUnicode_Check(value) || is_wrapper(value));
    uint64_t kind = kind_of_arguments(implicit, &value, 1, NULL, NULL);
    return kind ? table_get(&implicit->targets, kind) : NULL;
}

int learn_conversion(Call *implicit, PyObject *value, PyObject *constructor) {
    conversions_learned += 1;
    return remember(implicit, &value, 1, NULL, constructor);
}
