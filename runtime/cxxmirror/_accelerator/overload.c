// One overload, run from its table. _call/call.py has the same steps, which a generated body takes one by one.
#include "call.h"

// ---- Before the call ----

static int prepare_contents(Overload *self, PyObject *contents) {
    PyObject *survey = PyList_GET_ITEM(contents, 2);
    self->overwrites = true;
    self->contents_offset = PyLong_AsSize_t(PyList_GET_ITEM(contents, 0));
    self->only_adds = PyList_GET_ITEM(contents, 3) == Py_True;
    if (survey != Py_None && !(self->survey = thunk_named(self->shim, survey))) return -1;
    return (self->trace = thunk_named(self->shim, PyList_GET_ITEM(contents, 1))) ? 0 : -1;
}

int overload_prepare(Overload *self) {
    PyObject *symbols = PyDict_GetItemString(self->table, "thunks"), *count, *symbol;
    for (Py_ssize_t at = 0; PyDict_Next(symbols, &at, &count, &symbol);) {
        int given = atoi(PyUnicode_AsUTF8(count));
        if (given <= self->count && !(self->thunks[given] = thunk_named(self->shim, symbol))) return -1;
    }
    PyObject *witness = PyDict_GetItemString(self->table, "witness");
    if (witness && !(self->witness = thunk_named(self->shim, witness))) return -1;
    PyObject *contents = PyDict_GetItemString(self->table, "contents");
    if (contents && prepare_contents(self, contents) < 0) return -1;
    int is_frameless = self->constructs ? !self->constructs->is_view : lifts_without_frame(self->result);
    if (is_frameless < 0) return -1;
    self->thunk = self->thunks[self->count];
    bool is_plain = self->thunk && !self->is_protected && !self->new_scratch && !self->is_factory;
    for (int i = 0; i < self->count; ++i) is_plain &= !self->parameters[i].counted;
    if (self->inputs == self->count) self->passed = (self->this != NULL) + self->count;
    for (int i = 0, first = self->this != NULL; i < Py_MIN(self->passed, MOST_BARE); ++i) {
        self->wires[i] = i < first ? self->this : self->parameters[i - first].wire;
    }
    is_plain &= 0 <= self->passed && self->passed <= MOST_BARE;
    InOrder bare = is_plain && is_frameless ? bare_for(self) : NULL;
    self->is_bare = bare;
    self->in_order = bare ? bare : is_plain ? plain_for(self->passed) : run_with_gaps;
    self->prepared = true;
    return 0;
}

// How many parameters the shortest thunk that takes all the given ones has, or -1.
static int count_for(const Overload *self, PyObject *const *values) {
    int count = self->count;
    while (count && !values[count] && !self->parameters[count - 1].out) --count;
    while (count <= self->count && !self->thunks[count]) ++count;
    return count <= self->count ? count : -1;
}

static int lower_default(Parameter *parameter, Frame *frame, Slot *slot) {
    if (parameter->constant) {
        if (!parameter->value && !(parameter->value = wire_constant(parameter->wire, parameter->constant))) return -1;
        return lower(parameter->wire, parameter->value, frame, slot);
    }
    PyObject *value = parameter->getter ? overload_run(parameter->getter, (PyObject *[]){NULL}, NULL) : DECLINED;
    if (value == DECLINED) return MISFITS;
    if (!is_result(value) || frame_adopt(frame, value, RECORD) < 0) return -1;
    return lower(parameter->wire, value, frame, slot);
}

static int check_length(const Overload *self, const Parameter *parameter, PyObject *const *values, PyObject *given) {
    PyObject *data = values[parameter->counted];
    if (!PyIndex_Check(given)) return MISFITS;
    Py_ssize_t count = PyNumber_AsSsize_t(given, NULL);
    if (count < 0) return PyErr_Occurred() ? -1 : parameter->may_be_negative ? LOWERED : MISFITS;
    if (!data) return LOWERED;
    if (is_list(data)) return count <= Py_SIZE(data) ? LOWERED : MISFITS;
    Py_ssize_t available = bulk_count(self->parameters[parameter->counted - 1].wire, data);
    if (available != -1) return available == -2 ? -1 : count <= available ? LOWERED : MISFITS;
    available = available_bytes(data);
    return available == -2 ? -1 : available < 0 || count <= available / parameter->element_size ? LOWERED : MISFITS;
}

static int lower_arguments(Overload *self, PyObject **values, int count, Frame *frame, Slot *slot) {
    int status = self->this ? lower(self->this, values[RECEIVER], frame, slot++) : LOWERED;
    for (int argument = 1; LIKELY(!status) && argument <= count; ++argument, ++slot) {
        Parameter *parameter = &self->parameters[argument - 1];
        frame->argument = argument;
        if (parameter->out && frame_adopt(frame, values[argument] = out_new(), RECORD) < 0) return -1;
        if (!values[argument]) {
            status = lower_default(parameter, frame, slot);
        } else {
            status = lower(parameter->wire, values[argument], frame, slot);
            if (parameter->counted && !status) status = check_length(self, parameter, values, values[argument]);
        }
    }
    return status;
}

// The steps that few overloads have.
static int finish_lowering(const Overload *self, Frame *frame, Slot *slots) {
    if (self->is_protected && !(frame->receiver->flags & SUBCLASSED)) return MISFITS;
    if (!self->new_scratch) return LOWERED;
    if (!(slots[0] = self->new_scratch(NULL))) return -1;
    return frame_adopt(frame, owner_new(slots[0], self->release, 0, HELD), SCRATCH);
}

// ---- The call ----

static PyObject *lenders_of(const Frame *frame) {
    PyObject *source = frame_first_source(frame), *lenders = source ? PyTuple_Pack(1, source) : PyList_New(0);
    for (const Hold *hold = frame->holds; lenders && !source && hold < frame->holds + frame->count; ++hold) {
        if (is_owner(hold->object) && hold->argument != RECORD && PyList_Append(lenders, hold->object) < 0)
            Py_CLEAR(lenders);
    }
    return lenders;
}

// Tells this thread's callbacks and overrides about the call, for as long as it runs.
static bool enter_announced(const Overload *self, Thunk thunk, const Slot *slots, Slot *raw, const Frame *frame) {
    Thread *own = &thread;
    PyObject *outer = own->lenders, *lenders = self->lends ? lenders_of(frame) : Py_XNewRef(outer);
    if (self->lends && !lenders) return false;
    own->lenders = lenders;
    if (self->virtual && frame->receiver->flags & SUBCLASSED)
        set_bypassed(own, (PyObject *)frame->receiver, self->virtual);
    bool succeeded = enter(self, thunk, slots, raw);
    set_bypassed(own, NULL, NULL);
    Py_XSETREF(own->lenders, outer);
    return succeeded;
}

static PyObject *fail_with_effects(const Overload *self, Frame *frame, PyObject *result) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    if (apply_effects(self, frame, result) < 0) PyErr_WriteUnraisable(NULL);
    PyErr_Restore(type, value, traceback);
    return NULL;
}

static PyObject *after_error(const Overload *self, Frame *frame) {
    if (!forget_refusal()) return fail_with_effects(self, frame, NULL);
    if (self->trace) {
        PyObject *type, *value, *traceback;
        PyErr_Fetch(&type, &value, &traceback);
        if (after_overwriting(self, frame) < 0) PyErr_WriteUnraisable(NULL);
        PyErr_Restore(type, value, traceback);
    }
    return take_back_gifts(frame) ? FAILED_EARLY : NULL;  // a call that has lost an argument cannot be tried again
}

// ---- After it ----

PyObject *adopt_constructed(const Overload *self, PyObject *into, Slot address, Frame *frame) {
    Class *cls = self->constructs;
    Wrapper *wrapper = (Wrapper *)into;
    if (class_adopt(cls, wrapper, address, self->subclassed ? cls->destroy_subclass : cls->destroy, 0, frame) < 0)
        return NULL;
    if (UNLIKELY(self->unowned)) {
        Py_DECREF(owner_disarm(wrapper->owner));
        if (owner_keep(unowned_owner, (PyObject *)wrapper->owner) < 0) return NULL;
    }
    return Py_NewRef(into);
}

// The result, then what C++ wrote to each `out` parameter. One value stands alone.
static PyObject *with_outs(const Overload *self, PyObject *result, PyObject *const *values) {
    Py_ssize_t count = self->returns != 0;
    PyObject *all = PyTuple_New(count + self->count - self->inputs);
    if (!all) return NULL;
    if (count) PyTuple_SET_ITEM(all, 0, Py_NewRef(result));
    for (int i = 0; i < self->count; ++i) {
        if (self->parameters[i].out) PyTuple_SET_ITEM(all, count++, Py_NewRef(out_value(values[i + 1])));
    }
    if (count == 1) Py_SETREF(all, Py_NewRef(PyTuple_GET_ITEM(all, 0)));
    return all;
}

// C++ has stored its arguments even if `result` could not be lifted, and is NULL.
static PyObject *finish(const Overload *self, PyObject *result, Frame *frame) {
    if (result && frame->steps && frame_run_steps(frame) < 0) Py_CLEAR(result);
    if (!result) return fail_with_effects(self, frame, Py_None);
    if ((self->effect_count || self->overwrites || frame->gifts) && apply_effects(self, frame, result) < 0)
        Py_CLEAR(result);
    if (result && self->inputs != self->count) Py_SETREF(result, with_outs(self, result, frame->values));
    return result;
}

// `status` is that of lowering. It closes the frame.
INLINE PyObject *call_lowered(Overload *self, Thunk thunk, const Slot *slots, int status, Frame *frame,
                              PyObject *into) {
    Slot raw;
    PyObject *result;
    if (UNLIKELY(self->pointees) && !status) status = hold_by_pointees(self, slots, frame);
    if (UNLIKELY(self->overwrites) && !status) status = before_overwriting(self, slots, frame);
    if (UNLIKELY(frame->gifts) && !status) status = hand_over(frame);
    if (UNLIKELY(status)) {
        result = status < 0 ? FAILED_EARLY : DECLINED;
    } else if (UNLIKELY(self->lends || (self->virtual && frame->receiver->flags & SUBCLASSED))
                   ? !enter_announced(self, thunk, slots, &raw, frame)
                   : !enter(self, thunk, slots, &raw)) {
        result = after_error(self, frame);
    } else {
        for (Gift *gift = frame->gifts; UNLIKELY(gift); gift = gift->next) {
            if (gift->on_success && raw) undo_gift(gift);
        }
        Element element;
        if (self->gives_element) {
            element = (Element){self->witness, self->this ? slots[self->new_scratch != NULL] : 0};
            frame->element = &element;
        }
        result = lift_result(self, raw, into, frame);
        frame->element = NULL;
        if (UNLIKELY(self->effect_count || self->overwrites || frame->steps || frame->gifts))
            result = finish(self, result, frame);
    }
    frame_close(frame);
    return result;
}

PyObject *overload_run(Overload *self, PyObject **values, PyObject *into) {
    if (UNLIKELY(!self->prepared) && overload_prepare(self) < 0) return FAILED_EARLY;
    int count = count_for(self, values);
    if (count < 0 || UNLIKELY(self->is_factory)) return DECLINED;
    Frame frame;
    Slot slots[MOST_ARGUMENTS + 1];
    frame_open(&frame, values[RECEIVER], values, count + 1, self->sources);
    int status = lower_arguments(self, values, count, &frame, slots + (self->new_scratch != NULL));
    return call_lowered(self, self->thunks[count], slots, status ? status : finish_lowering(self, &frame, slots),
                        &frame, into);
}

// `...` stands for an argument that is omitted.
PyObject *run_with_gaps(Overload *self, PyObject *const *arguments, PyObject *into) {
    PyObject *values[MOST_ARGUMENTS];
    values[RECEIVER] = self->this ? *arguments++ : NULL;
    for (int i = 0; i < self->count; ++i) {
        if (arguments[i] == Py_Ellipsis && !self->parameters[i].optional) return NO_MATCH;
        values[i + 1] = arguments[i] == Py_Ellipsis ? NULL : arguments[i];
    }
    return overload_run(self, values, into);
}

// A plain call has all its arguments, and its overload none of the rare steps.
INLINE PyObject *run_plain(Overload *self, PyObject *const *arguments, PyObject *into, const int passed) {
    for (int i = 0; i < passed; ++i) {
        if (UNLIKELY(arguments[i] == Py_Ellipsis)) return run_with_gaps(self, arguments, into);
    }
    Frame frame;
    Slot slots[MOST_BARE];
    int first = !self->this, status = LOWERED;
    if (!passed) slots[0] = 0;
    frame_open(&frame, first ? NULL : arguments[0], arguments - first, first + passed, self->sources);
    for (int i = 0; i < passed && LIKELY(!status); ++i) {
        frame.argument = first + i;
        status = lower(self->wires[i], arguments[i], &frame, &slots[i]);
    }
    return call_lowered(self, self->thunk, slots, status, &frame, into);
}

#define PLAIN(name, passed)                                                             \
    static PyObject *name(Overload *self, PyObject *const *arguments, PyObject *into) { \
        return run_plain(self, arguments, into, passed);                                \
    }
PLAIN(plain_1, 1)
PLAIN(plain_2, 2)
PLAIN(plain_3, 3)
PLAIN(plain_any, self->passed)

InOrder plain_for(int passed) {
    return passed == 1 ? plain_1 : passed == 2 ? plain_2 : passed == 3 ? plain_3 : plain_any;
}
