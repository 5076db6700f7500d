// The parts of a shim that are the same for every library.
#include <cxxabi.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <new>
#include <stdexcept>
#include <typeinfo>

#include "callbacks.hpp"

namespace cxxmirror {

Host host;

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

bool enter(int& lock, bool is_known = host.this_thread()) noexcept {
    if (!host.is_running()) return false;
    if (!is_known) {
        __atomic_add_fetch(&host.gate->entered, 1, __ATOMIC_SEQ_CST);
        if (__atomic_load_n(&host.gate->closed, __ATOMIC_SEQ_CST)) {
            __atomic_sub_fetch(&host.gate->entered, 1, __ATOMIC_SEQ_CST);
            return false;
        }
    }
    lock = acquire_or_park(host.enter) | (is_known ? 0 : kThroughGate);
    return true;
}

void leave(int lock) noexcept {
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
    explicit PythonError(Boxed taken) : error(Reference(taken).get()) {}
    const char* what() const noexcept override { return "an exception raised in Python"; }
    Handle error;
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
void raise(const char* python_class, const char* message, const std::type_info* type) noexcept try {
    using Name = CString<char>;
    TupleBuilder arguments(4);
    arguments.add(Name::box(python_class)).add(Name::box(message)).add(Name::box(type ? type->name() : nullptr));
    std::exception_ptr exception = std::current_exception();
    arguments.add(Pointer<std::exception_ptr>::box(&exception));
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

// ---- Stubs for function pointers ----

// Stubs fill a block of code, and each finds its Closure at the same place in the block of data that follows.
constexpr std::size_t kBlock = 65536;
constexpr std::size_t kStub = sizeof(Closure);

thread_local Boxed entered_target __attribute__((tls_model("initial-exec")));
Closure* free_closures;  // guarded by the GIL

#if defined(__x86_64__)
#define CXXMIRROR_STUB \
    "0: mov 0b+65536(%rip), %rax; mov 0b+65536+16(%rip), %r11; mov %rax, %fs:(%r11); jmp *0b+65536+8(%rip)\n"
#elif defined(__aarch64__)
#define CXXMIRROR_STUB \
    "0: mrs x16, tpidr_el0; ldr x17, 0b+65536+16; add x16, x16, x17; ldr x17, 0b+65536; str x17, [x16]\n" \
    "ldr x16, 0b+65536+8; br x16\n"
#else
#error "cxxmirror supports x86-64 and AArch64"
#endif
asm(".pushsection .rodata\n.balign 32\ncxxmirror_stub:\n" CXXMIRROR_STUB ".balign 32\n.popsection");
extern "C" CXXMIRROR_LOCAL const char cxxmirror_stub[kStub];

void add_closures() {
    void* memory = mmap(nullptr, 2 * kBlock, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    char* code = static_cast<char*>(memory);
    for (std::size_t at = 0; at < kBlock; at += kStub) std::memcpy(code + at, cxxmirror_stub, kStub);
    if (mprotect(code, kBlock, PROT_READ | PROT_EXEC)) throw std::runtime_error("cannot make a callback executable");
    __builtin___clear_cache(code, code + kBlock);
    std::ptrdiff_t thread_offset = (char*)&entered_target - (char*)__builtin_thread_pointer();
    for (std::size_t at = 0; at < kBlock; at += kStub) {
        free_closures = new (code + kBlock + at) Closure{nullptr, nullptr, thread_offset, free_closures};
    }
}

}  // namespace

void relock(void* thread) noexcept {
    acquire_or_park([thread] { host.relock(thread); });
}

void refuse(const char* error, const char* message) { throw Refusal{error, message}; }
void throw_python_error() {
    Boxed error = take_error();
    if (!error) throw std::bad_alloc();
    throw PythonError(error);
}
void throw_no_result() { throw std::runtime_error("a Python callback gave no result, and its type has no zero"); }

Slot fail() noexcept {
    const std::type_info* type = abi::__cxa_current_exception_type();
    if (const std::exception* error = current_standard_exception(type)) {
        raise(python_class_of(*error), error->what(), type);
        return 0;
    }
    try {
        throw;
    } catch (const PythonError& error) {
        restore_error(error.error.get());
    } catch (const Refusal& refusal) {
        raise(refusal.error, refusal.message, nullptr);
    } catch (const std::exception& error) {
        raise(python_class_of(error), error.what(), type);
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
    has_python_caller_ = host.this_thread() != nullptr;
    open_ = enter(lock_, has_python_caller_);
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
    reply_ = acquire_or_park([=] { return host.call(target, arguments); });
    if (reply_) return true;
    if (outer_.deferring || (outer_.collecting && !may_throw_)) outer_.deferred = take_error();
    else if (may_throw_ && has_python_caller_) throw_python_error();
    else host.write_unraisable(target);
    return false;
}

Director::~Director() {
    if (target()) Signature<void, Void>::call(target(), -1, false, zero<void>);
}

void* stub_of(Closure* closure) { return reinterpret_cast<char*>(closure) - kBlock; }
Boxed entered_closure_target() { return entered_target; }

}  // namespace cxxmirror

using namespace cxxmirror;

// The first shim to be loaded lends its thread state to all the others.
extern "C" Slot cxxmirror_attach(const Slot* a) {
    Host& shared = *address<Host>(a[0]);
    if (!shared.thread_state) shared.thread_state = own_thread_state;
    host = shared;
    host.raise = (Boxed)a[1];
    return 0;
}

extern "C" Slot cxxmirror_release(const Slot* a) try {
    Deferring deferring;
    {
        Unlocked unlocked;
        Node* node = address<Node>(a[0]);
        node->destroy(node);
    }
    deferring.end();
    return 0;
} catch (...) { return fail(); }

extern "C" Slot cxxmirror_new_scratch(const Slot*) try {
    return (Slot) static_cast<Node*>(new Held<Scratch>());
} catch (...) { return fail(); }

extern "C" Slot cxxmirror_hold_exception(const Slot* a) try {
    return (Slot) static_cast<Node*>(new Held<std::exception_ptr>(*address<std::exception_ptr>(a[0])));
} catch (...) { return fail(); }

extern "C" Slot cxxmirror_demangle(const Slot* a) try {
    const char* mangled = address<const char>(a[0]);
    std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), std::free);
    return (Slot)CString<char>::box(name ? name.get() : mangled);
} catch (...) { return fail(); }

extern "C" Slot cxxmirror_share(const Slot* a) try {
    return share<char>(a[0], a[1]);
} catch (...) { return fail(); }

extern "C" Slot cxxmirror_use_count(const Slot* a) { return held<std::shared_ptr<const void>>(a[0]).use_count(); }

extern "C" Slot cxxmirror_assign_text(const Slot* a) try {
    *address<std::string>(a[0]) = Text<std::string>::load(a[1]);
    return 0;
} catch (...) { return fail(); }

extern "C" Slot cxxmirror_new_closure(const Slot* a) try {
    if (!free_closures) add_closures();
    Closure* closure = std::exchange(free_closures, free_closures->next_free);
    closure->target = (Boxed)a[0];
    return (Slot)closure;
} catch (...) { return fail(); }

extern "C" Slot cxxmirror_free_closure(const Slot* a) {
    Closure* closure = address<Closure>(a[0]);
    closure->target = nullptr;
    closure->next_free = std::exchange(free_closures, closure);
    return 0;
}
