// The choice among overloads, as in _call/function.py: the one that is no worse than any other in every argument.
#include "call.h"

INLINE Py_ssize_t keyword_count(Arguments arguments) { return arguments.keywords ? Py_SIZE(arguments.keywords) : 0; }

// ---- Matching arguments to parameters ----

static int argument_named(const Overload *overload, int from, PyObject *name) {
    for (int i = from; i < overload->count; ++i) {
        if (overload->parameters[i].name == name && !overload->parameters[i].out) return i + 1;
    }
    for (int i = from; i < overload->count; ++i) {
        if (!overload->parameters[i].out && !PyUnicode_Compare(overload->parameters[i].name, name)) return i + 1;
    }
    return 0;
}

// Fills `values`, and `places` with where each given argument went. False if their number or names do not fit.
INLINE bool bind(const Call *call, const Overload *overload, Arguments arguments, PyObject **values, char *places) {
    int first = call->role != FUNCTION, next = 0;
    if (arguments.positional < first || arguments.positional - first > overload->inputs) return false;
    values[RECEIVER] = overload->this ? arguments.items[0] : NULL;
    for (Py_ssize_t i = first; i < arguments.positional; ++i) {
        while (UNLIKELY(overload->parameters[next].out)) values[++next] = NULL;
        values[++next] = arguments.items[i];
        if (places) *places++ = next;
    }
    for (int i = next; i < overload->count; ++i) values[i + 1] = NULL;
    for (Py_ssize_t i = 0; i < keyword_count(arguments); ++i) {
        int argument = argument_named(overload, next, PyTuple_GET_ITEM(arguments.keywords, i));
        if (!argument || values[argument]) return false;
        values[argument] = arguments.items[arguments.positional + i];
        if (places) *places++ = argument;
    }
    for (int i = 0; i < overload->count; ++i) {
        if (UNLIKELY(values[i + 1] == Py_Ellipsis)) values[i + 1] = NULL;
        if (!values[i + 1] && !overload->parameters[i].optional && !overload->parameters[i].out) return false;
    }
    return true;
}

// ---- Ranking ----

typedef struct {
    Overload *overload;
    int count;       // of `ranks`, which follow the arguments as they were given
    int preference;  // settles what they leave open
    bool in_range, is_best;
    uint64_t given;      // the arguments that were not omitted
    uint64_t converted;  // and those that an `in place` wire leaves to its inner one
    Rank *ranks;
    bool is_estimated;  // some of the ranks are only the best that they could be
    int total;          // of the ranks
} Match;

// One argument that is LATE makes all of them so.
static void spread_lateness(Match *found) {
    bool is_late = found->overload->is_late;
    for (int i = 0; i < found->count; ++i) is_late |= LATE <= found->ranks[i] && found->ranks[i] < OUT_OF_RANGE;
    for (int i = 0; is_late && i < found->count; ++i) {
        if (found->ranks[i] < LATE) found->ranks[i] += LATE, found->total += LATE;
    }
}

// 1 if the overload takes the arguments, and -1 with an error. An estimate will do where it is worse than the `bar`.
static int match(const Call *call, Overload *overload, Arguments arguments, const Rank *bar, Match *found) {
    PyObject *values[MOST_ARGUMENTS];
    char places[MOST_ARGUMENTS];
    if (!bind(call, overload, arguments, values, places)) return 0;
    Rank fit = overload->this ? rank(overload->this, values[RECEIVER]) : EXACT, receiver = fit;
    int omitted = overload->inputs;
    *found = (Match){
        overload,    arguments.positional - (call->role != FUNCTION) + keyword_count(arguments), 0, true, true, 0, 0,
        found->ranks};
    for (int i = 0; fit >= 0 && i < found->count; ++i) {
        PyObject *value = values[(int)places[i]];
        Wire *wire = overload->parameters[places[i] - 1].wire;
        fit = value && bar ? estimate(wire, value) : EXACT;
        bool is_estimated = bar && fit > bar[i];
        if (value && !is_estimated && fit != RANK_FAILED) fit = rank(wire, value);
        found->total += found->ranks[i] = fit;
        found->is_estimated |= is_estimated;
        if (fit >= 0 && value && wire->in_place && !wire_names_type_of(wire, value)) found->converted |= BIT(places[i]);
        if (overload->exact && !is_estimated && IMPLICIT <= fit && fit < OUT_OF_RANGE) fit = NO_RANK;
        found->in_range &= fit < OUT_OF_RANGE;
        found->given |= value ? BIT(places[i]) : 0;
        omitted -= value != NULL;
    }
    if (fit >= 0) spread_lateness(found);
    found->preference = receiver << 8 | overload->deleted << 7 | overload->is_template << 6 | omitted;
    return fit == RANK_FAILED ? -1 : fit >= 0;
}

static Py_ssize_t list_start(const Call *call, const Overload *overload) {
    return (call->role != FUNCTION) + overload->inputs - 1 - overload->after_list;
}

static bool is_gathered_integer(PyObject *value) {
    return PyLong_CheckExact(value) || (PyIndex_Check(value) && !PyLong_Check(value) && !is_wrapper(value));
}

// A list that other parameters follow takes only integers.
static Py_ssize_t list_end(const Call *call, const Overload *overload, Arguments arguments) {
    Py_ssize_t end = overload->after_list ? list_start(call, overload) : arguments.positional;
    while (end < arguments.positional && is_gathered_integer(arguments.items[end])) ++end;
    return end;
}

// Separate arguments as the list that a parameter takes. `items` gets the new arguments.
static PyObject *gather(const Call *call, const Overload *overload, Arguments *arguments, PyObject **items) {
    Py_ssize_t fixed = list_start(call, overload), end = list_end(call, overload, *arguments);
    Py_ssize_t rest = arguments->positional - end;
    PyObject *list = PyList_New(end - fixed);
    if (!list) return NULL;
    for (Py_ssize_t i = fixed; i < end; ++i) PyList_SET_ITEM(list, i - fixed, Py_NewRef(arguments->items[i]));
    memcpy(items, arguments->items, fixed * sizeof *items);
    items[fixed] = list;
    memcpy(items + fixed + 1, arguments->items + end, rest * sizeof *items);
    *arguments = (Arguments){items, fixed + 1 + rest, NULL};
    return list;
}

static bool can_gather(const Call *call, const Overload *overload, Arguments arguments) {
    if (!overload->variadic || arguments.keywords) return false;
    Py_ssize_t end = list_end(call, overload, arguments), least = overload->after_list ? 2 : 0;
    return end - list_start(call, overload) >= least && arguments.positional - end <= overload->after_list;
}

static int match_gathered(const Call *call, Overload *overload, Arguments arguments, Match *found) {
    PyObject *items[MOST_ARGUMENTS + 1];
    if (!can_gather(call, overload, arguments)) return 0;
    closer_looks += 1;
    PyObject *list = gather(call, overload, &arguments, items);
    int status = list ? match(call, overload, arguments, NULL, found) : -1;
    Py_XDECREF(list);
    return status;
}

static bool same_ranks(const Match *one, const Match *other) {
    return one->count == other->count && !memcmp(one->ranks, other->ranks, one->count * sizeof(Rank));
}

static bool beats(const Match *one, const Match *other) {
    for (int i = 0; i < one->count && i < other->count; ++i) {
        if (one->ranks[i] > other->ranks[i]) return false;
    }
    return !same_ranks(one, other);
}

static const Wire *wire_applied(const Match *match, int argument) {
    const Wire *wire = match->overload->parameters[argument - 1].wire;
    return match->converted & BIT(argument) ? wire->inner[0] : wire;
}

// C++ types that Python cannot tell apart, such as long and long long, are no reason to refuse.
static bool same_wires(const Match *one, const Match *other) {
    uint64_t first = one->given, second = other->given;
    for (; first && second; first &= first - 1, second &= second - 1) {
        if (wire_applied(one, __builtin_ctzll(first)) != wire_applied(other, __builtin_ctzll(second))) return false;
    }
    return first == second;
}

#define EACH(match) for (Match *match = matches; match < matches + count; ++match)

// NULL if the choice is ambiguous.
static const Match *best_of(Match *matches, int count) {
    const Match *best = NULL;
    bool any_in_range = false, all_alike = true;
    EACH (each) any_in_range |= each->in_range;
    if (!any_in_range) {
        EACH (each)
            if (!each->overload->deleted) return each;
        return matches;
    }
    EACH (each) {
        each->is_best = each->in_range;
        EACH (other) each->is_best &= !(other->in_range && beats(other, each));
        if (!each->is_best) continue;
        if (!best) best = each;
        all_alike &= same_ranks(best, each);
    }
    EACH (each)
        if (all_alike && each->is_best && each->preference < best->preference) best = each;
    EACH (each) {
        bool is_rival = each->is_best && (!all_alike || each->preference == best->preference);
        if (is_rival && !same_wires(best, each)) return NULL;
    }
    return best;
}

// Ranks a match in full, unless the leader beats even its estimates. Gives what `match` does, or 0 if it loses.
static int settle_one(const Call *call, Arguments arguments, const Match *leader, Match *each) {
    if (leader) {
        int status = beats(leader, each) ? 0 : match(call, each->overload, arguments, leader->ranks, each);
        if (status <= 0 || !each->is_estimated) return status;
        if (beats(leader, each)) return 0;
    }
    return match(call, each->overload, arguments, NULL, each);
}

// Settles the estimated matches, the most promising first, and gives how many matches are left.
// So an array goes to `f(const double*)` without being asked whether it could be the number of `f(double)`.
static int settle(const Call *call, Arguments arguments, Match *matches, int count) {
    for (;;) {
        Match *next = NULL, *leader = NULL;
        EACH (each) {
            Match **best = each->is_estimated ? &next : each->in_range ? &leader : NULL;
            if (best && (!*best || each->total < (*best)->total)) *best = each;
        }
        if (!next) return count;
        int status = settle_one(call, arguments, leader, next);
        if (status < 0) return -1;
        if (!status) memmove(next, next + 1, (matches + --count - next) * sizeof *next);
    }
}

typedef enum { FAILED = -1, CHOSEN, GATHERED, AMBIGUOUS } Verdict;

static Verdict choose(const Call *call, Arguments arguments, Choice *choice) {
    Py_ssize_t width = Py_MIN(arguments.positional + keyword_count(arguments) + 1, MOST_ARGUMENTS);
    static const Rank exact[MOST_ARGUMENTS] = {EXACT};
    Match matches[call->count + 1];
    Rank ranks[call->count + 1][width];
    int count = 0, gathers;
    for (gathers = 0; gathers < 2; ++gathers) {
        for (int i = 0; i < call->count; ++i) {
            matches[count].ranks = ranks[count];
            int status = gathers ? match_gathered(call, call->overloads[i], arguments, &matches[count])
                                 : match(call, call->overloads[i], arguments, exact, &matches[count]);
            if (status < 0) return FAILED;
            count += status;
        }
        if ((count = settle(call, arguments, matches, count)) < 0) return FAILED;
        if (count) break;
    }
    const Match *best = count > 1 ? best_of(matches, count) : count ? matches : NULL;
    choice->overload = best && !best->overload->deleted ? best->overload : NULL;
    choice->first_rank = best && best->count ? best->ranks[0] : EXACT;
    return count && !best ? AMBIGUOUS : count && gathers ? GATHERED : CHOSEN;
}

// ---- Remembering a choice ----

// The same for all values that every wire ranks alike, unless it takes a closer look.
INLINE uint64_t key_of(PyObject *value) {
    unsigned long flags = Py_TYPE(value)->tp_flags;
    uint64_t key = (uint64_t)Py_TYPE(value)->tp_version_tag << 32;
    if (flags & Py_TPFLAGS_LONG_SUBCLASS) {
        int64_t number;
        int overflow = 0;
        if (UNLIKELY(!read_small_integer(value, &number))) number = PyLong_AsLongLongAndOverflow(value, &overflow);
        if (UNLIKELY(overflow)) return key | (overflow > 0 && _PyLong_NumBits(value) == 64 ? 256 : 257);
        return key | (number < 0) << 7 | __builtin_clrsbll(number);
    }
    if (flags & Py_TPFLAGS_UNICODE_SUBCLASS)
        return key | (PyUnicode_GET_LENGTH(value) == 1 ? 1 + PyUnicode_IS_ASCII(value) : 0);
    if (flags & Py_TPFLAGS_BYTES_SUBCLASS) return key | (PyBytes_GET_SIZE(value) == 1);
    return is_wrapper(value) ? key | (((Wrapper *)value)->flags & READ_ONLY) : key;
}

INLINE uint64_t hash_of(Arguments arguments, Py_ssize_t count, uint64_t *keys) {
    uint64_t hash = (uint64_t)arguments.keywords + 1;
    for (Py_ssize_t i = 0; i < count; ++i) hash = hash * 0x9E3779B97F4A7C15u + (keys[i] = key_of(arguments.items[i]));
    return hash;
}

static __attribute__((noinline)) Verdict choose_and_remember(Call *call, ARGUMENTS, Choice *choice) {
    Arguments arguments = {items, positional, keywords};
    Py_ssize_t count = arguments.positional + keyword_count(arguments);
    unsigned long looks = closer_looks;
    Verdict verdict = choose(call, arguments, choice);
    if (verdict != CHOSEN || looks != closer_looks || count > MOST_KEYS) return verdict;
    for (Py_ssize_t i = 0; i < count; ++i) {
        if (!version_of(Py_TYPE(arguments.items[i]))) return verdict;
    }
    if (!call->choices && !(call->choices = PyMem_Calloc(1, sizeof(Choices)))) return verdict;
    unsigned at = call->choices->next++ % CHOICES;
    call->choices->hashes[at] = hash_of(arguments, count, choice->keys);
    Choice *place = &call->choices->choices[at];
    PyObject *former = place->keywords;
    choice->keywords = Py_XNewRef(arguments.keywords);
    choice->count = count + 1;
    choice->learned = conversions_learned;
    *place = *choice;
    Py_XDECREF(former);
    return verdict;
}

INLINE Verdict recall(Call *call, Arguments arguments, Choice *choice) {
    Py_ssize_t count = arguments.positional + keyword_count(arguments);
    if (LIKELY(call->choices && count <= MOST_KEYS)) {
        uint64_t hash = hash_of(arguments, count, choice->keys);
        int at = 0;
        while (at < CHOICES - 1 && call->choices->hashes[at] != hash) ++at;
        const Choice *place = &call->choices->choices[at];
        bool is_same = place->count == count + 1 && place->keywords == arguments.keywords;
        for (Py_ssize_t i = 0; is_same && i < count; ++i) is_same = place->keys[i] == choice->keys[i];
        if (UNLIKELY(is_same && !place->overload && place->learned != conversions_learned))
            call->choices->hashes[at] = 0, is_same = false;
        if (LIKELY(is_same)) return choice->overload = place->overload, choice->first_rank = place->first_rank, CHOSEN;
    }
    return choose_and_remember(call, SPREAD(arguments), choice);
}

// ---- Running it ----

// Fills in the defaults that are constants, if that is all that the call lacks.
INLINE bool complete(const Overload *overload, PyObject **values) {
    for (int i = 1; i <= overload->count; ++i) {
        if (!values[i] && !overload->parameters[i - 1].value) return false;
    }
    for (int i = 1; i <= overload->count; ++i) values[i] = values[i] ? values[i] : overload->parameters[i - 1].value;
    return true;
}

INLINE PyObject *run(const Call *call, Overload *overload, Arguments arguments, PyObject *into) {
    PyObject *values[MOST_ARGUMENTS];
    int skipped = call->role != FUNCTION && !overload->this;
    if (!arguments.keywords && arguments.positional - skipped == overload->passed && overload->passed >= 0) {
        return overload->in_order(overload, arguments.items + skipped, into);
    }
    if (UNLIKELY(!bind(call, overload, arguments, values, NULL))) return NO_MATCH;
    bool is_whole = overload->passed >= 0 && overload->in_order != run_with_gaps && complete(overload, values);
    return is_whole ? overload->in_order(overload, values + !overload->this, into)
                    : overload_run(overload, values, into);
}

static PyObject *run_gathered(const Call *call, Overload *overload, ARGUMENTS, PyObject *into) {
    Arguments arguments = {items, positional, keywords};
    PyObject *gathered[MOST_ARGUMENTS + 1], *list = gather(call, overload, &arguments, gathered);
    PyObject *result = list ? run(call, overload, arguments, into) : FAILED_EARLY;
    Py_XDECREF(list);
    return result;
}

PyObject *call_explain(Call *call, ARGUMENTS, PyObject *outcome) {
    PyObject *type, *value, *traceback;
    if (outcome == FAILED_EARLY && !PyErr_ExceptionMatches(PyExc_Exception)) return outcome;
    PyErr_Fetch(&type, &value, &traceback);
    Choice choice;
    Verdict verdict = choose(call, (Arguments){items, positional, keywords}, &choice);
    if (verdict != FAILED && choice.overload) return PyErr_Restore(type, value, traceback), outcome;
    Py_XDECREF(type);
    Py_XDECREF(value);
    Py_XDECREF(traceback);
    return verdict == FAILED ? FAILED_EARLY : NO_MATCH;
}

PyObject *call_choose_and_run(Call *call, ARGUMENTS, PyObject *into) {
    Arguments arguments = {items, positional, keywords};
    if (keywords && positional + Py_SIZE(keywords) > call->most) return NO_MATCH;
    Overload *only =
        arguments.keywords || arguments.positional >= FEW_ARGUMENTS ? call->only : call->only_for[arguments.positional];
    Overload *overload = only;
    if (!overload) {
        Choice choice;
        Verdict verdict = call->too_long ? AMBIGUOUS : recall(call, arguments, &choice);
        if (UNLIKELY(verdict == FAILED || verdict == AMBIGUOUS)) return verdict == FAILED ? FAILED_EARLY : DECLINED;
        if (!(overload = choice.overload)) return NO_MATCH;
        if (UNLIKELY(verdict == GATHERED)) return run_gathered(call, overload, SPREAD(arguments), into);
    }
    PyObject *outcome = run(call, overload, arguments, into);
    return UNLIKELY(outcome == DECLINED || outcome == FAILED_EARLY) && only
               ? call_explain(call, SPREAD(arguments), outcome)
               : outcome;
}

Overload *call_choose(Call *call, Arguments arguments) {
    Choice choice;
    Verdict verdict = call->too_long ? AMBIGUOUS : recall(call, arguments, &choice);
    if (verdict == FAILED) PyErr_Clear();
    return verdict == CHOSEN ? choice.overload : NULL;
}

Rank call_rank(Call *call, PyObject *value) {
    Choice choice;
    Verdict verdict = call->too_long ? AMBIGUOUS : recall(call, (Arguments){&value, 1, NULL}, &choice);
    return verdict == FAILED ? RANK_FAILED : verdict != AMBIGUOUS && choice.overload ? choice.first_rank : NO_RANK;
}

static bool needs_ranks(const Overload *overload) { return overload->deleted || overload->exact || overload->variadic; }

static bool takes_count(const Overload *overload, int count) {
    int required = 0, inputs = 0;
    for (const Parameter *each = overload->parameters; each < overload->parameters + overload->count; ++each) {
        inputs += !each->out;
        if (!each->out && !each->optional) required = inputs;
    }
    return count >= 0 && (overload->variadic || (required <= count && count <= inputs));
}

static void find_only_overloads(Call *self) {
    if (self->count == 1 && !needs_ranks(self->overloads[0])) self->only = self->overloads[0];
    for (int count = 0; count < FEW_ARGUMENTS; ++count) {
        int takers = 0;
        for (int i = 0; i < self->count; ++i) {
            if (!takes_count(self->overloads[i], count - (self->role != FUNCTION))) continue;
            // A static overload of a method is given a receiver that it does not take.
            bool skips = self->role != FUNCTION && !self->overloads[i]->this;
            self->only_for[count] = takers++ || skips || needs_ranks(self->overloads[i]) ? NULL : self->overloads[i];
        }
        self->none_for |= !takers << count;
    }
}

// Call(role, overloads, resolve=None, resolves_first=False)
static PyObject *call_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    const char *role;
    PyObject *overloads, *resolve = NULL;
    int first = false;
    if (!PyArg_ParseTuple(arguments, "sO!|Op", &role, &PyTuple_Type, &overloads, &resolve, &first)) return NULL;
    Call *self = new_immortal(type);
    if (!self) return NULL;
    self->resolve = Py_XNewRef(resolve);
    self->resolves_first = first;
    self->role = !strcmp(role, "method") ? METHOD : !strcmp(role, "operator") ? OPERATOR : FUNCTION;
    self->overloads = (Overload **)((PyTupleObject *)Py_NewRef(overloads))->ob_item;
    self->count = Py_SIZE(overloads);
    for (int i = 0; i < self->count; ++i) self->too_long |= self->overloads[i]->count >= MOST_ARGUMENTS - 1;
    for (int i = 0; i < self->count; ++i)
        self->most = Py_MAX(self->most, self->overloads[i]->inputs + (self->role != FUNCTION));
    if (!self->too_long) find_only_overloads(self);
    return (PyObject *)self;
}

PyTypeObject CallType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cxxmirror._native.Call",
    .tp_doc = "A set of overloads under one name.",
    .tp_basicsize = sizeof(Call),
    .tp_new = call_new,
};
