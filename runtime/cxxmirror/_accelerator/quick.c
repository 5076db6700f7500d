// The commonest routes take a few objects, ints, floats and ASCII strings in order. They are checked and lowered in
// one pass, by code that is unrolled for their number of arguments. Whatever is unusual goes to `entry_call`.
#include "route.h"

// The caller's reference keeps the string for the length of the call.
INLINE bool take_text(const Check *check, PyObject *value, Slot *slot, Slot record[2]) {
    if (UNLIKELY(!PyUnicode_IS_COMPACT_ASCII(value))) return false;
    record[0] = (Slot)((PyASCIIObject *)value + 1);
    record[1] = PyUnicode_GET_LENGTH(value);
    *slot = check->kind == TO_TEXT ? (Slot)record : record[0];
    return check->kind == TO_TEXT || !memchr((const char *)record[0], 0, record[1]);
}

INLINE bool take(const Check *check, PyObject *value, Slot *slot, Slot record[2], Owner **owner) {
    if (UNLIKELY((PyObject *)Py_TYPE(value) != check->type->wr_object)) return false;
    *owner = NULL;
    if (check->kind == TO_OBJECT) {
        Wrapper *wrapper = (Wrapper *)value;
        *owner = wrapper->owner;
        *slot = wrapper->address + check->low;
        return (wrapper->flags & ~OWNING) == check->flags && wrapper->address && *owner && (*owner)->state == LIVE &&
               (!check->bare || (*owner)->kept_items == Py_None);
    }
    if (check->kind == TO_DOUBLE) return memcpy(slot, &((PyFloatObject *)value)->ob_fval, sizeof *slot), true;
    if (UNLIKELY(check->kind != TO_INTEGER)) return check->kind == TO_ZERO || take_text(check, value, slot, record);
    int64_t number;
    if (!read_small_integer(value, &number)) return false;
    *slot = number;
    return check->low <= number && number <= check->high;
}

INLINE PyObject *call_quickly(PyObject *entry, PyObject *const *arguments, size_t positional, PyObject *keywords,
                              const int count, const bool lifts) {
    const Route *route = ((Entry *)entry)->latest;
    Slot slots[MOST_QUICK], records[MOST_QUICK][2];
    Owner *owners[MOST_QUICK];
    if (!count) slots[0] = 0;
    if (UNLIKELY(PyVectorcall_NARGS(positional) != count || keywords)) goto unusual;
#pragma GCC unroll 8
    for (int i = 0; i < count; ++i) {
        if (UNLIKELY(!take(&route->checks[i], arguments[i], &slots[i], records[i], &owners[i]))) goto unusual;
    }
    PyObject *result;
    if (lifts) {
        Frame frame;
        frame_open(&frame, route->has_receiver ? arguments[0] : NULL);
#pragma GCC unroll 8
        for (int i = 0; i < count; ++i) {
            if (owners[i]) frame.holds[frame.count++] = (Hold){Py_NewRef(owners[i]), route->checks[i].role};
        }
        result = call_thunk(route, slots + route->first_slot, &frame);
    } else {
#pragma GCC unroll 8
        for (int i = 0; i < count; ++i) Py_XINCREF(owners[i]);
        result = call_thunk(route, slots, NULL);
    }
    if (UNLIKELY(!result)) forget_refusal();
#pragma GCC unroll 8
    for (int i = count; i--;) Py_XDECREF(owners[i]);
    return result;
unusual:
    return entry_call(entry, arguments, positional, keywords);
}

#define PARAMETERS PyObject *entry, PyObject *const *arguments, size_t positional, PyObject *keywords
#define QUICK_CALLS(count)                                                         \
    static PyObject *plain_##count(PARAMETERS) {                                   \
        return call_quickly(entry, arguments, positional, keywords, count, false); \
    }                                                                              \
    static PyObject *lifting_##count(PARAMETERS) {                                 \
        return call_quickly(entry, arguments, positional, keywords, count, true);  \
    }

QUICK_CALLS(0)
QUICK_CALLS(1)
QUICK_CALLS(2)
QUICK_CALLS(3)
QUICK_CALLS(4)
QUICK_CALLS(5)

static const vectorcallfunc quick_calls[MOST_QUICK + 1][2] = {
    {plain_0, lifting_0}, {plain_1, lifting_1}, {plain_2, lifting_2},
    {plain_3, lifting_3}, {plain_4, lifting_4}, {plain_5, lifting_5},
};

static bool merge(const Guard *guard, const Step *step, Check *check) {
    *check = (Check){guard->type, step->kind, step->role, guard->flags, guard->bare, guard->low, guard->high};
    if (step->kind == TO_OBJECT)
        return check->low = step->number, guard->kind == IS_OBJECT;
    if (step->kind == TO_DOUBLE) return guard->type->wr_object == (PyObject *)&PyFloat_Type;
    if (step->kind == TO_TEXT || step->kind == TO_CSTRING)
        return guard->kind == IS_TYPE && guard->type->wr_object == (PyObject *)&PyUnicode_Type && step->role == PLAIN;
    return step->kind == TO_INTEGER && guard->kind == IS_INTEGER;
}

vectorcallfunc call_for(Route *route) {
    Py_ssize_t count = Py_SIZE(route->guards), first = count - Py_SIZE(route);
    // The wrapper that a constructor fills has a guard but no slot.
    bool constructs = route->thunk && route->lift->kind == AS_CONSTRUCTED;
    bool is_plain = route->thunk && !route->keywords && !route->has_sequel;
    if (!is_plain || count > MOST_QUICK || first != constructs) return entry_call;
    if (constructs) route->checks[0] = (Check){ITEM(Guard, route->guards, 0)->type, TO_ZERO};
    for (Py_ssize_t i = first; i < count; ++i) {
        const Input *input = &route->inputs[i - first];
        if (input->constant || input->gathers || input->candidate || input->index != i) return entry_call;
        if (!merge(ITEM(Guard, route->guards, i), input->step, &route->checks[i])) return entry_call;
    }
    route->first_slot = first;
    return quick_calls[count][route->lift->kind != AS_IS];
}
