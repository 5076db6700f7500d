// Overloads, the choice among them, classes, and calls from C++.
#pragma once

#include "wire.h"

#pragma GCC visibility push(hidden)

// What running a call gives in place of a result.
#define NO_MATCH ((PyObject *)1)      // no overload takes these arguments
#define DECLINED ((PyObject *)2)      // the reference must run the call, most likely to word an error
#define FAILED_EARLY ((PyObject *)3)  // an error is set, and C++ did not run
INLINE bool is_result(const PyObject *outcome) { return (uintptr_t)outcome > 3; }

// ---- overload.c ----

typedef struct Overload Overload;

typedef struct {
    PyObject *name;
    Wire *wire;
    bool optional, out, may_be_negative;
    PyObject *constant;         // the default as the table has it
    PyObject *value;            // and as the wire takes it, once that is needed
    Overload *getter;           // fetches a default that only C++ knows
    int counted, element_size;  // the argument whose elements it counts, or 0
} Parameter;

enum { KEEP, HOLD, HOLD_BACK, INHERIT, MOVE, SWAP };
enum { ON_HOLDER = -1, ON_RESULTS = -2, ON_PROCESS = -3 };

typedef struct {
    int kind, source;
    int target;  // an argument, or one of those above; the holder is the receiver if there is one
    PyObject *offsets;  // NULL, or a list that is the same object for the same pointers
    Slot offset;        // the first of them
} Effect;

enum { MOST_BARE = 12 };
// Runs an overload with all its arguments in order, the receiver first. `into` is for a constructor to fill.
typedef PyObject *(*InOrder)(Overload *, PyObject *const *arguments, PyObject *into);

struct Overload {
    PyObject_HEAD
    InOrder in_order;
    int passed;  // how many arguments that takes; -1 until the overload is prepared, or if some are `out`
    bool is_bare;
    Wire *wires[MOST_BARE];      // of those arguments, if they are so few
    unsigned must_keep_nothing;  // by position: where an effect would pass on what the argument keeps
    Thunk thunk;                 // the one for all the parameters, once the overload is prepared
    char returns;                // its key in _abi.RETURNS, or 'P' for an address that is lifted as it is
    Wire *this, *result;
    Class *constructs;
    int count, inputs;  // parameters, and those of them that are not `out`
    Parameter *parameters;
    Thunk *thunks;  // by number of parameters
    uint64_t sources;
    Effect *effects;
    int effect_count, after_list;
    bool prepared, deleted, exact, is_template, is_late, variadic, lends, unowned, is_protected, subclassed;
    bool is_factory;  // only the reference runs it
    // It writes pointers in its receiver or changes a container. The rest is for that, as `contents` in its table.
    bool overwrites, only_adds;
    Thunk trace, survey;
    Slot contents_offset;
    bool registers;      // an effect has the constructed object as its source
    PyObject *pointees;  // NULL, or the offsets of the receiver's pointers whose targets are to hold it
    bool gives_element;
    Thunk witness;
    PyObject *virtual;
    PyObject *inherited_by;  // the `overrides` of the last subclass that was found not to override it
    Thunk new_scratch;
    PyObject *release;
    PyObject *table, *shim;
};

extern PyTypeObject OverloadType;

// `values` are by argument, NULL where omitted, with room for every parameter.
PyObject *overload_run(Overload *overload, PyObject **values, PyObject *into);
int overload_prepare(Overload *overload);
PyObject *run_with_gaps(Overload *overload, PyObject *const *arguments, PyObject *into);
InOrder plain_for(int passed);
// In bare.c: what runs it with no frame, if its arguments and its effects allow that.
InOrder bare_for(Overload *overload);
PyObject *adopt_constructed(const Overload *overload, PyObject *into, Slot address, Frame *frame);

// A thunk that fails sets the error and returns zero.
INLINE bool enter(const Overload *overload, Thunk thunk, const Slot *slots, Slot *raw) {
    if (overload->returns == 'd') {
        double number = ((FloatingThunk)(void (*)(void))thunk)(slots);
        memcpy(raw, &number, sizeof number);
    } else {
        *raw = thunk(slots);
    }
    return LIKELY(*raw || !PyErr_Occurred());
}

INLINE PyObject *lift_result(const Overload *overload, Slot raw, PyObject *into, Frame *frame) {
    PyObject *boxed;
    double number;
    switch (overload->returns) {
    case 'P':
        if (into) return adopt_constructed(overload, into, raw, frame);
        return overload->result->kind.lift_address(overload->result, raw, frame);
    case 'q': boxed = from_signed(raw); break;
    case 'Q': boxed = from_unsigned(raw); break;
    case 'd': boxed = PyFloat_FromDouble((memcpy(&number, &raw, sizeof number), number)); break;
    case '?': boxed = Py_NewRef((uint8_t)raw ? Py_True : Py_False); break;
    case 'O': boxed = (PyObject *)raw; break;
    default: boxed = Py_NewRef(Py_None);
    }
    return lift_new(overload->result, boxed, frame);
}

// ---- effects.c ----

// `result` is NULL when the call raised, since C++ may have stored its arguments all the same.
int hold_by_pointees(const Overload *overload, const Slot *slots, Frame *frame);
int apply_effects(const Overload *overload, Frame *frame, PyObject *result);

// Whether a copy of an object under this owner has anything to keep.
bool passes_on(Owner *source, bool with_roots);

// ---- overwriting.c ----

int before_overwriting(const Overload *overload, const Slot *slots, Frame *frame);
int after_overwriting(const Overload *overload, const Frame *frame);

// ---- choice.c ----

enum { FUNCTION, METHOD, OPERATOR };
enum { MOST_KEYS = 6, CHOICES = 8, FEW_ARGUMENTS = 8 };

// An earlier choice, for arguments whose keys say all that their ranks depend on.
typedef struct {
    uint64_t keys[MOST_KEYS];
    PyObject *keywords;
    Overload *overload;  // NULL if none matched
    int count;           // of keys, and one more; zero while it is unused
    Rank first_rank;
    unsigned long learned;  // `conversions_learned` when none matched
} Choice;

typedef struct {
    uint64_t hashes[CHOICES];
    Choice choices[CHOICES];
    unsigned next;  // the one to replace
} Choices;

typedef struct {
    PyObject_HEAD
    int role, count;
    int most;  // arguments that any overload takes, unless it gathers them
    Overload **overloads;
    // Where there is nothing to choose, lowering is check enough.
    Overload *only;
    Overload *only_for[FEW_ARGUMENTS];  // by the number of arguments, if they have no names
    unsigned none_for;                  // a bit for each number that no overload takes
    Choices *choices;
    bool too_long;  // an overload has more parameters than a frame can number
    // For an open call. `resolve` takes the arguments and gives a target: another Call, any other callable, None for
    // this call's own overloads, or NotImplemented for the reference. It is asked first, or once no overload matches.
    PyObject *resolve, *kept;
    bool resolves_first;
    Table targets;  // by the kinds of the arguments
    // The last target that takes only simple values, with their kinds. Comparing those is quicker than a hash.
    struct {
        Overload *overload;
        PyObject *call;
        uint64_t kinds[FEW_ARGUMENTS];
    } usual;
} Call;

// The arguments of a vectorcall. Those of a method start with its receiver.
typedef struct {
    PyObject *const *items;
    Py_ssize_t positional;
    PyObject *keywords;
} Arguments;
// Between functions they go as three registers. A struct would go through memory, which stalls the processor.
#define ARGUMENTS PyObject *const *items, Py_ssize_t positional, PyObject *keywords
#define SPREAD(arguments) (arguments).items, (arguments).positional, (arguments).keywords

extern PyTypeObject CallType;

PyObject *call_choose_and_run(Call *call, ARGUMENTS, PyObject *into);
// An argument of the wrong type counts for more than whatever went wrong with another.
PyObject *call_explain(Call *call, ARGUMENTS, PyObject *outcome);
// The overload for these arguments, or NULL. It sets no error.
Overload *call_choose(Call *call, Arguments arguments);

INLINE PyObject *call_run(Call *call, Arguments arguments, PyObject *into) {
    if (arguments.keywords || arguments.positional >= FEW_ARGUMENTS)
        return call_choose_and_run(call, SPREAD(arguments), into);
    Overload *only = call->only_for[arguments.positional];
    if (!only || only->passed != arguments.positional) {
        return call->none_for >> arguments.positional & 1 ? NO_MATCH
                                                          : call_choose_and_run(call, SPREAD(arguments), into);
    }
    PyObject *outcome = only->in_order(only, arguments.items, into);
    return UNLIKELY(outcome == DECLINED || outcome == FAILED_EARLY) ? call_explain(call, SPREAD(arguments), outcome)
                                                                    : outcome;
}

// How well a call's best overload takes this one argument.
Rank call_rank(Call *call, PyObject *value);

// ---- deduction.c ----

PyObject *call_open(Call *call, ARGUMENTS, PyObject *into);
INLINE PyObject *call_run_any(Call *call, Arguments arguments, PyObject *into) {
    return UNLIKELY(call->resolve) ? call_open(call, SPREAD(arguments), into) : call_run(call, arguments, into);
}

// The instances of constructor templates that Python has found to convert to a class are targets of its `implicit`.
extern unsigned long conversions_learned;
Call *learned_conversion(Call *implicit, PyObject *value);
int learn_conversion(Call *implicit, PyObject *value, PyObject *constructor);

// ---- classes.c ----

// How a Python class stands to a bound one.
typedef struct {
    int steps;  // derivations between them, or -1
    bool is_fixed, is_virtual;
    Slot displacement;  // once `is_fixed`
    PyObject *foreign;  // what a preset converts its objects with, or NULL
    Thunk upcasts[];
} Relation;

struct Class {
    PyObject_HEAD
    PyTypeObject *python;
    PyObject *bound, *describe, *destroy, *release;
    Py_ssize_t size, footprint;
    int owner_kind;
    bool is_view, polymorphic, trivially_copyable, accepts, always_shared, is_pool, copies_to_move;
    Thunk share;
    Table relations, relations_by_layout, dynamic_types;
    // The rest is described when the class is first constructed or converted to.
    Call *plain, *for_subclasses, *implicit;
    PyObject *fields, *virtuals, *sealed, *destroy_subclass;
    Thunk attach, bond, use_count;  // an older shim has no `bond`
    bool javacpp;
    Table overrides;
    // What sets each of the `fields`, or NULL. It holds for one version of the Python class.
    Overload **setters;
    unsigned setters_version;
};

extern PyTypeObject ClassType;

Relation *find_relation(Class *cls, PyTypeObject *type);
INLINE Relation *relation_to(Class *cls, PyTypeObject *type) {
    Relation *relation = table_get(&cls->relations, type->tp_version_tag);
    return LIKELY(relation) ? relation : find_relation(cls, type);
}

Slot upcast_slowly(Relation *relation, Slot address);
INLINE Slot upcast(Relation *relation, Slot address) {
    return LIKELY(relation->is_fixed) ? address + relation->displacement : upcast_slowly(relation, address);
}

// The class that the object really has. `address` becomes that of the whole object.
Class *most_derived(Class *cls, Slot *address);
// Makes a wrapper the owner of a new object.
int class_adopt(Class *cls, Wrapper *wrapper, Slot address, PyObject *destroy, int flags, Frame *frame);
// The holder of the shared_ptr behind a wrapper, or 0 if its object cannot have one.
int holder_of(Class *cls, Wrapper *wrapper, Slot *holder);
Class *class_of(PyObject *wrapper);

// ---- construct.c ----

int describe_constructors(Class *cls);
// What `__init__` does.
PyObject *class_construct(Class *cls, PyObject *wrapper, ARGUMENTS);
Rank implicit_rank(Class *cls, PyObject *value);
PyObject *convert_implicitly(Class *cls, PyObject *value);

// ---- entry.c ----

typedef struct {
    PyObject_HEAD
    vectorcallfunc vectorcall;
    Call *call;       // once it has been described, unless it is a constructor
    Class *cls;       // for a constructor
    PyObject *steps;  // for `__iter__`
    Overload *only;
    char gives;  // 's' for its receiver, 'n' for the opposite of the result, or 0
    bool retries;
    PyObject *reference, *name, *describe, *weak_references;
} Entry;

// In iterators.c. `steps` are a size and a getter, or else begin, advance, current and perhaps copy.
PyObject *iterate_with(PyObject *container, PyObject *steps);
// In field.c: the entry that writes a field, or NULL.
Entry *field_setter(PyObject *member);

// ---- callables.c, upcall.c and director.c ----

// What the shim calls. For a function pointer it also holds the stub that C++ calls as a plain function.
typedef struct {
    PyObject_HEAD
    Wire *signature;
    PyObject *function;
    Owner *keeper;
    Slot stub;
    uint64_t key;
    bool is_kept_for_good;
} Callback;

// What a running call tells the callbacks and overrides on its thread, as in _call/threads.py.
typedef struct {
    PyObject *lenders, *bypassed_instance, *bypassed_name;
    PyObject *converting;  // borrowed: the value whose converting constructor is being chosen
    int conversions;       // how many are under way, one inside another
} Thread;

INLINE void set_bypassed(Thread *own, PyObject *instance, PyObject *name) {
    Py_XSETREF(own->bypassed_name, Py_XNewRef(name));
    Py_XSETREF(own->bypassed_instance, Py_XNewRef(instance));
}

// The options of a wire of a function.
enum { RETURNS_NOTHING = 1, PASSES_AS_BOXED = 2 };

extern _Thread_local Thread thread;
extern PyTypeObject ThreadType, CallbackType, ReplyType, DirectorType;

// Calls `callee`, or its method `name`, with what the shim boxed. `signature` is a wire of a function.
PyObject *upcall(Wire *signature, PyObject *callee, PyObject *name, PyObject *boxed, Owner **keeper);
unsigned long long slot_of_reply(PyObject *reply);
// Borrowed: the live instance of a Python subclass whose C++ half is at this address, or NULL.
PyObject *instance_at(Slot address);
// Which virtual methods a Python subclass overrides. Borrowed; NULL with no error if it overrides a private one.
PyObject *overrides_of(Class *cls, PyTypeObject *type);
// Whether C++ could pass this virtual method of a subclass's instance back to Python.
bool may_be_overridden(Overload *overload, const Wrapper *instance);
// Makes the C++ half of a new instance call its overrides.
int direct(Class *cls, Wrapper *wrapper);

#pragma GCC visibility pop
