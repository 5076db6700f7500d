// The parts of a shim that are the same for every library.
#include <cxxabi.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <new>
#include <stdexcept>
#include <string_view>
#include <system_error>
#include <typeinfo>

#include "callbacks.hpp"

// One translation unit compiles much faster than several. Each of the last three builds on the one before.
#include "changes.cpp"
#include "reshaping.cpp"
#include "stubs.cpp"
#include "watch_table.cpp"
#include "free_hooks.cpp"
#include "redirect.cpp"

// These are outside the stable ABI, so they only save time where the interpreter has one. It was renamed in 3.13.
extern "C" __attribute__((weak)) void* _PyThreadState_UncheckedGet();
extern "C" __attribute__((weak)) void* PyThreadState_GetUnchecked();

namespace cxxmirror {

Host host;

// One for all shims, where the linker can see to that.
struct Crossing {
    int upcalls;       // An exception that is raised inside one may come back to C++.
    bool is_rethrown;  // One has, so the next that is raised may be the same.
};
inline thread_local Crossing crossing;

// As the standard library lays it out.
struct SharedCounts {
#ifdef _LIBCPP_VERSION
    using Count = long;
    static constexpr Count kOne = 0;
#else
    using Count = int;
    static constexpr Count kOne = 1;
#endif
    const void* virtual_table;
    Count owners;
    Count observers;  // the weak_ptrs, and one for all the owners
};

namespace {

// ---- Entering the interpreter ----

// Python ends a thread that asks for the GIL during shutdown, by unwinding it. That would abort in C++ frames.
template <class Acquire> auto acquire_or_park(Acquire acquire) noexcept {
    try {
        return acquire();
    } catch (...) {
        for (;;) pause();
    }
}

// Set in a lock when its thread came through the gate. One that Python already knows does not.
constexpr int kThroughGate = 0x100;
// The lock of a thread that had the GIL already.
constexpr int kHeld = 0x200;

bool holds_gil(void* thread) noexcept {
    auto running_thread = PyThreadState_GetUnchecked ? PyThreadState_GetUnchecked : _PyThreadState_UncheckedGet;
    return thread && running_thread && running_thread() == thread;
}

// `thread` is null for one that Python does not know.
bool enter(int& lock, void* thread = host.this_thread()) noexcept {
    if (!host.is_running()) return false;
    if (holds_gil(thread)) return lock = kHeld, true;
    if (!thread) {
        __atomic_add_fetch(&host.gate->entered, 1, __ATOMIC_SEQ_CST);
        if (__atomic_load_n(&host.gate->closed, __ATOMIC_SEQ_CST)) {
            __atomic_sub_fetch(&host.gate->entered, 1, __ATOMIC_SEQ_CST);
            return false;
        }
    }
    lock = acquire_or_park(host.enter) | (thread ? 0 : kThroughGate);
    return true;
}

void leave(int lock) noexcept {
    if (lock == kHeld) return;
    host.leave(lock & ~kThroughGate);
    if (lock & kThroughGate) __atomic_sub_fetch(&host.gate->entered, 1, __ATOMIC_SEQ_CST);
}

ThreadState* own_thread_state() {
    static thread_local ThreadState state;
    return &state;
}

// ---- Errors ----

// Takes the Python error that is set, as a tuple of its type, value and traceback.
Boxed take_error() {
    Boxed parts[3];
    host.fetch_error(&parts[0], &parts[1], &parts[2]);
    Boxed error = host.new_tuple(3);
    for (int i = 0; error && i < 3; ++i) host.set_tuple_item(error, i, parts[i] ? parts[i] : none());
    return error;
}

void restore_error(Boxed error) {
    Boxed parts[3];
    for (int i = 0; i < 3; ++i) {
        parts[i] = host.get_tuple_item(error, i);
        if (parts[i] == host.none) parts[i] = nullptr;
        else host.retain(parts[i]);
    }
    host.restore_error(parts[0], parts[1], parts[2]);
}

struct PythonError : std::exception {
    explicit PythonError(Boxed taken, const char* text = "an exception raised in Python")
        : error(Reference(taken).get()), text(text) {}
    const char* what() const noexcept override { return text.c_str(); }
    Handle error;
    std::string text;
};

// Not a std::exception: it is no failure of the library's.
struct Refusal {
    const char* error;
    const char* message;
};

const char* python_class_of(const std::exception& error) {
    if (dynamic_cast<const std::invalid_argument*>(&error)) return "ValueError";
    if (dynamic_cast<const std::out_of_range*>(&error)) return "IndexError";
    if (dynamic_cast<const std::bad_alloc*>(&error)) return "MemoryError";
    return "RuntimeError";
}

// The runtime's `raise` sets the error. A refusal has no C++ type.
void raise(const char* python_class, const char* message, const std::type_info* type,
           const std::exception* standard = nullptr) noexcept try {
    using Name = CString<char>;
    const auto* nested = dynamic_cast<const std::nested_exception*>(standard);
    const auto* system = dynamic_cast<const std::system_error*>(standard);
    const bool is_unusual = std::exchange(crossing.is_rethrown, false) || crossing.upcalls || nested || system;
    TupleBuilder arguments(is_unusual ? 7 : 4);
    arguments.add(Name::box(python_class)).add(Name::box(message)).add(Name::box(type ? type->name() : nullptr));
    std::exception_ptr exception = std::current_exception();
    arguments.add(Pointer<std::exception_ptr>::box(&exception));
    if (is_unusual) {
        const std::error_condition condition = system ? system->code().default_error_condition() : std::error_condition();
        const int number = condition.category() == std::generic_category() ? condition.value() : 0;
        arguments.add(ExceptionPointer::box(nested ? nested->nested_ptr() : nullptr));
        arguments.add(system ? host.from_signed(number) : none()).add(host.from_bool(crossing.upcalls));
    }
    host.call(host.raise, arguments.get());
} catch (const PythonError& error) {
    restore_error(error.error.get());
}

// The exception being handled, if it is known to be a std::exception. Throwing it again would double the cost.
const std::exception* current_standard_exception([[maybe_unused]] const std::type_info* type) {
#ifdef __GLIBCXX__
    std::exception_ptr exception = std::current_exception();
    void* object;
    std::memcpy(&object, &exception, sizeof object);
    if (object && *type != typeid(PythonError) && typeid(std::exception).__do_catch(type, &object, 1)) {
        return static_cast<const std::exception*>(object);
    }
#endif
    return nullptr;
}

// ---- Dynamic types ----

using Demangled = std::unique_ptr<char, void (*)(void*)>;

Demangled demangled(const char* name) { return {abi::__cxa_demangle(name, nullptr, nullptr, nullptr), std::free}; }

// The Itanium ABI's `__vmi_class_type_info`, which libc++ does not declare.
struct TypeWithBases {
    const void *virtual_table, *name;
    unsigned flags, base_count;
    struct {
        const std::type_info* type;
        long offset_and_flags;
    } bases[2];
};

// How the name of the block that `make_shared` allocates goes, before and after that of its object.
#ifdef _LIBCPP_VERSION
constexpr std::string_view kMade = "std::__1::__shared_ptr_emplace<", kAfterMade = ", std::__1::allocator<";
#else
constexpr std::string_view kMade = "std::_Sp_counted_ptr_inplace<", kAfterMade = ", std::allocator<";
#endif

// A class that was compiled without RTTI has no `type`.
__attribute__((noinline)) TypeName name_of(const std::type_info* type) noexcept {
    if (!type) return 0;
    if (!std::strcmp(typeid(*type).name(), "N10__cxxabiv121__vmi_class_type_infoE")) {
        const auto& derived = *reinterpret_cast<const TypeWithBases*>(type);
        if (derived.base_count == 2 && *derived.bases[0].type == typeid(Directed)) type = derived.bases[1].type;
    }
    Demangled text = demangled(type->name());
    if (!text) return 0;
    std::string_view name = text.get();
    const std::size_t end = name.rfind(kAfterMade);
    if (name.rfind(kMade, 0) == 0 && end != name.npos) name = name.substr(kMade.size(), end - kMade.size());
    return named(name.data(), name.size());
}

// ---- Releasing ----

// Gives up a share unless it is the last. Looking at `use_count` first would race with the other owners.
bool leave_to_others(std::shared_ptr<const void>& pointer) {
    SharedCounts* counts = counts_of(pointer);
    SharedCounts::Count owners = counts ? __atomic_load_n(&counts->owners, __ATOMIC_RELAXED) : 0;
    while (owners > SharedCounts::kOne) {
        if (__atomic_compare_exchange_n(&counts->owners, &owners, owners - 1, true, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED)) {
            new (&pointer) std::shared_ptr<const void>();
            return true;
        }
    }
    return false;
}

// Returns whether what is left of the node can be destroyed with the GIL held.
bool make_harmless(Node* node) {
    if (node->is_harmless()) return true;
    if (node->destroy == Held<Scratch>::destroy_held) return held<Scratch>((Slot)node).is_harmless();
    return node->destroy == SharedHolder::destroy_held && leave_to_others(static_cast<SharedHolder*>(node)->value);
}

}  // namespace

void relock(void* thread) noexcept {
    acquire_or_park([thread] { host.relock(thread); });
}

TypeName dynamic_type(const void* polymorphic) noexcept {
    using Table = const std::type_info* const*;
    static struct { Table table; TypeName name; } recent[256];
    Table table;
    std::memcpy(&table, polymorphic, sizeof table);
    auto& entry = recent[Slot(table) * 0x9e3779b97f4a7c15 >> 56];
    if (entry.table != table) entry = {table, name_of(table[-1])};
    return entry.name;
}

SharedCounts* counts_of([[maybe_unused]] const std::shared_ptr<const void>& pointer) noexcept {
#if defined(__GLIBCXX__) || defined(_LIBCPP_VERSION)
    struct { const void* object; SharedCounts* counts; } layout;
    static_assert(sizeof layout == sizeof pointer);
    std::memcpy(&layout, static_cast<const void*>(&pointer), sizeof layout);
    return layout.counts;
#else
    return nullptr;
#endif
}

void refuse(const char* error, const char* message) { throw Refusal{error, message}; }
void throw_python_error() {
    Boxed error = take_error();
    if (!error) throw std::bad_alloc();
    Reference parts(error);
    Boxed reply = host.call(host.raise, error);  // the exception_ptr that it stands for, and its text
    if (!reply) {
        Reference unrelated(take_error());
        throw PythonError(parts.take());
    }
    Reference owned(reply);
    if (Slot original = host.to_unsigned(host.get_tuple_item(reply, 0))) {
        crossing.is_rethrown = true;
        std::rethrow_exception(*address<std::exception_ptr>(original));
    }
    throw PythonError(parts.take(), address<const char>(host.to_unsigned(host.get_tuple_item(reply, 1))));
}

std::exception_ptr ExceptionPointer::load(Slot parts, Scratch*) try {
    if (!parts) return nullptr;
    restore_error((Boxed)parts);
    throw_python_error();
} catch (...) { return std::current_exception(); }

Boxed ExceptionPointer::box(const std::exception_ptr& exception) try {
    if (!exception) return none();
    std::rethrow_exception(exception);
} catch (...) {
    ++crossing.upcalls, fail(), --crossing.upcalls;
    return take_error();
}

StandardException::operator const std::exception&() const try {
    std::rethrow_exception(exception);
} catch (const std::exception& error) { return error; }

// Only the one that is being handled can be had as a pointer. Any other is known by its text and its standard base.
Boxed StandardException::box(const std::exception& error) {
    try {
        if (std::current_exception()) throw;
    } catch (const std::exception& handled) {
        if (&handled == &error) return ExceptionPointer::box(std::current_exception());
    } catch (...) {}
    const std::string_view kind = python_class_of(error);
    return ExceptionPointer::box(kind == "ValueError"   ? std::make_exception_ptr(std::invalid_argument(error.what()))
                                 : kind == "IndexError" ? std::make_exception_ptr(std::out_of_range(error.what()))
                                                        : std::make_exception_ptr(std::runtime_error(error.what())));
}

void throw_no_result() { throw std::runtime_error("a Python callback gave no result, and its type has no zero"); }

Slot fail() noexcept {
    const std::type_info* type = abi::__cxa_current_exception_type();
    if (const std::exception* error = current_standard_exception(type)) {
        raise(python_class_of(*error), error->what(), type, error);
        return 0;
    }
    try {
        throw;
    } catch (const PythonError& error) {
        restore_error(error.error.get());
    } catch (const Refusal& refusal) {
        raise(refusal.error, refusal.message, nullptr);
    } catch (const std::exception& error) {
        raise(python_class_of(error), error.what(), type, &error);
    } catch (const char* text) {
        raise("RuntimeError", text, type);
    } catch (const std::string& text) {
        raise("RuntimeError", text.c_str(), type);
    } catch (...) {
        raise("RuntimeError", "unknown exception", type ? type : &typeid(void));
    }
    return 0;
}

Handle::Handle(Boxed value) {
    int lock;
    if (!value || !enter(lock)) return;
    host.retain(value_ = value);
    leave(lock);
}

void Handle::drop() noexcept {
    int lock;
    if (!enter(lock)) return;
    acquire_or_park([this] { host.release(value_); });
    leave(lock);
}

Slot release_node(Node* node) noexcept try {
    if (make_harmless(node)) return node->destroy(node), 1;
    Deferring deferring;
    {
        Unlocked unlocked;
        node->destroy(node);
    }
    deferring.end();
    return 1;
} catch (...) { return fail(); }

Scratch::~Scratch() {
    while (Node* node = first_) {
        first_ = node->next;
        node->destroy(node);
    }
}

Deferring::Deferring(bool every_callback)
    : thread_(*host.thread_state()), outer_(std::exchange(thread_, {every_callback, true, nullptr})) {}

Deferring::~Deferring() {
    // Something is left only when C++ threw too, and its exception goes first.
    Boxed left = std::exchange(thread_, outer_).deferred;
    if (!left) return;
    restore_error(Reference(left).get());
    host.write_unraisable(nullptr);
}

void Deferring::end() {
    if (thread_.deferred) throw PythonError(std::exchange(thread_.deferred, nullptr));
}

Upcall::Upcall(bool may_throw) : thread_(*host.thread_state()), outer_(thread_), may_throw_(may_throw) {
    if (outer_.deferred) return;
    void* thread = host.this_thread();
    has_python_caller_ = thread != nullptr;
    open_ = enter(lock_, thread);
    thread_.deferring = thread_.collecting = false;  // calls that the callback makes decide for themselves
}

Upcall::~Upcall() {
    thread_ = outer_;
    if (!open_) return;
    if (reply_) host.release(reply_);
    leave(lock_);
}

bool Upcall::call(Boxed target, Boxed arguments) {
    if (!target) return false;
    int& upcalls = ++crossing.upcalls;
    reply_ = acquire_or_park([=] { return host.call(target, arguments); });
    --upcalls;
    if (reply_) return true;
    if (outer_.deferring || (outer_.collecting && !may_throw_)) outer_.deferred = take_error();
    else if (may_throw_ && has_python_caller_) throw_python_error();
    else host.write_unraisable(target);
    return false;
}

// Python hears the question as a call of method `-2 - index`.
bool is_declined(Boxed target, int index) {
    Upcall upcall(false);
    if (!upcall.is_open()) return false;
    return upcall.call(target, TupleBuilder(1).add(host.from_signed(-2 - index)).get()) && upcall.declined();
}

void Results::end(bool values_linger) noexcept {
    int lock;
    if (!first || !enter(lock)) return;
    for (Deferring deferring; Part* part = first;) {
        first = part->next;
        part->end(part, values_linger);
    }
    leave(lock);
}

void Director::attach(Slot target, const char* mask) {
    target_ = Handle::under_lock((Boxed)target);
    std::size_t index = 0;
    for (; index < kFirst && mask[index]; ++index) first_ |= std::uint64_t(mask[index] == '1') << index;
    if (mask[index]) further_ = mask + index;
}

// Python hears of the end as a call of method -1.
Director::~Director() {
    results_.end(false);
    if (!target_.get()) return;
    Upcall upcall(false);
    if (!upcall.is_open()) return;
    Boxed target = target_.take();
    static Boxed ended;  // guarded by the GIL
    if (!ended) ended = TupleBuilder(1).add(host.from_signed(-1)).take();
    upcall.call(target, ended);
    acquire_or_park([target] { host.release(target); });
}

}  // namespace cxxmirror

#include "bonds.hpp"

using namespace cxxmirror;

static const char* why_unwatched;

// The first shim to be loaded lends its thread state and its watcher to all the others.
extern "C" Slot cxxmirror_attach(const Slot* a) {
    Host& shared = *address<Host>(a[0]);
    if (!shared.thread_state) shared.thread_state = own_thread_state;
    if (!shared.watcher) shared.watcher = watching::first_watcher();
    host = shared;
    host.raise = (Boxed)a[1];
    why_unwatched = host.watcher->cover(Slot(&host));
    return 0;
}

extern "C" Slot cxxmirror_why_unwatched(const Slot*) try {
    return (Slot)CString<char>::box(why_unwatched);
} catch (...) { return fail(); }

extern "C" Slot cxxmirror_release(const Slot* a) { return release_node(address<Node>(a[0])); }

extern "C" Slot cxxmirror_new_scratch(const Slot*) try {
    return (Slot) static_cast<Node*>(new Held<Scratch>());
} catch (...) { return fail(); }

extern "C" Slot cxxmirror_hold_exception(const Slot* a) try {
    return (Slot) static_cast<Node*>(new Held<std::exception_ptr>(*address<std::exception_ptr>(a[0])));
} catch (...) { return fail(); }

extern "C" Slot cxxmirror_demangle(const Slot* a) try {
    const char* mangled = address<const char>(a[0]);
    Demangled name = demangled(mangled);
    return (Slot)CString<char>::box(name ? name.get() : mangled);
} catch (...) { return fail(); }

extern "C" Slot cxxmirror_share(const Slot* a) try {
    return share<char>(a[0], a[1]);
} catch (...) { return fail(); }

extern "C" Slot cxxmirror_use_count(const Slot* a) { return held<std::shared_ptr<const void>>(a[0]).use_count(); }

extern "C" Slot cxxmirror_assign_text(const Slot* a) try {
    *address<std::string>(a[0]) = Text<std::string>::load(a[1]);
    return 1;
} catch (...) { return fail(); }

// The buffer slots of the ctypes back end, whose own callbacks cannot leave an error set.
static Boxed buffer_hook;

extern "C" Slot cxxmirror_set_buffer_hook(const Slot* a) { return Slot(buffer_hook = (Boxed)a[0]); }

// The hook fills the request, and gives its second field: the object that holds the memory.
extern "C" int cxxmirror_get_buffer(Boxed exporter, Boxed* request, int flags) try {
    request[1] = nullptr;
    host.retain(exporter);
    TupleBuilder arguments(3);
    arguments.add(exporter).add(host.from_unsigned(Slot(request))).add(host.from_signed(flags));
    return (request[1] = host.call(buffer_hook, arguments.get())) ? 0 : -1;
} catch (...) { return fail(), -1; }

// Having this slot tells NumPy to keep the request.
extern "C" void cxxmirror_release_buffer(Boxed, Boxed*) {}
