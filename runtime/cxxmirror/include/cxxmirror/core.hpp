// Slots, the functions that the interpreter lends to the shim, errors and the GIL.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "watch.h"

#define CXXMIRROR_LOCAL __attribute__((visibility("hidden")))

namespace cxxmirror {

using Slot = std::uint64_t;
using Boxed = struct PythonObject*;

// Lets a declaration use any type-id, such as a function pointer's.
template <class T> using Is = T;

template <class T> T* address(Slot slot) { return (T*)slot; }
inline const Slot* record(Slot slot) { return address<const Slot>(slot); }

// What happens to a Python exception on this thread. All shims in a process share it.
struct ThreadState {
    bool deferring;   // every callback's exception is held back
    bool collecting;  // at least those of callbacks that may not throw are
    Boxed deferred;
};

// Shared by all shims too: threads that C++ started must stay out of an interpreter that is shutting down.
struct Gate {
    int closed;
    int entered;
};

// Filled by the runtime when it loads the shim, in this order.
struct Host {
    Boxed (*from_signed)(long long);
    Boxed (*from_unsigned)(unsigned long long);
    Boxed (*from_double)(double);
    Boxed (*from_bool)(long);
    Boxed (*decode_utf8)(const char*, std::ptrdiff_t, const char*);
    Boxed (*from_bytes)(const char*, std::ptrdiff_t);
    Boxed (*new_list)(std::ptrdiff_t);
    int (*set_list_item)(Boxed, std::ptrdiff_t, Boxed);
    int (*append)(Boxed, Boxed);
    Boxed (*new_tuple)(std::ptrdiff_t);
    int (*set_tuple_item)(Boxed, std::ptrdiff_t, Boxed);
    Boxed (*get_tuple_item)(Boxed, std::ptrdiff_t);
    unsigned long long (*to_unsigned)(Boxed);
    Boxed (*call)(Boxed, Boxed);
    void (*retain)(Boxed);
    void (*release)(Boxed);
    void* (*unlock)();
    void (*relock)(void*);
    int (*enter)();
    void (*leave)(int);
    void* (*this_thread)();
    int (*is_running)();
    void (*fetch_error)(Boxed*, Boxed*, Boxed*);
    void (*restore_error)(Boxed, Boxed, Boxed);
    void (*write_unraisable)(Boxed);
    ThreadState* (*thread_state)();
    Gate* gate;
    Boxed none;
    Boxed raise;
    CxxWatcher* watcher;
};

extern Host host CXXMIRROR_LOCAL;

// Turns the exception being handled into the calling thread's Python error. Every thunk ends in it.
CXXMIRROR_LOCAL Slot fail() noexcept;

// Refuses a call before C++ sees it. `error` names a Python exception class.
[[noreturn]] CXXMIRROR_LOCAL void refuse(const char* error, const char* message);

// Throws the Python error that is set, as a C++ exception that `fail` turns back.
[[noreturn]] CXXMIRROR_LOCAL void throw_python_error();

inline Boxed checked(Boxed value) {
    if (!value) throw_python_error();
    return value;
}

inline Boxed none() {
    host.retain(host.none);
    return host.none;
}

// Owns a Python reference while the GIL is held.
class Reference {
public:
    explicit Reference(Boxed value) : value_(checked(value)) {}
    Reference(const Reference&) = delete;
    ~Reference() { if (value_) host.release(value_); }
    Boxed get() const { return value_; }
    Boxed take() { return std::exchange(value_, nullptr); }

private:
    Boxed value_;
};

class TupleBuilder {
public:
    explicit TupleBuilder(std::size_t size) : tuple_(host.new_tuple(size)) {}
    TupleBuilder& add(Boxed item) {
        host.set_tuple_item(tuple_.get(), next_++, checked(item));
        return *this;
    }
    Boxed get() const { return tuple_.get(); }
    Boxed take() { return tuple_.take(); }

private:
    Reference tuple_;
    std::ptrdiff_t next_ = 0;
};

// Owns a Python reference from any thread, with or without the GIL.
class Handle {
public:
    Handle() = default;
    CXXMIRROR_LOCAL explicit Handle(Boxed value);
    // For a thread that holds the GIL, as one that loads arguments does.
    static Handle under_lock(Boxed value) {
        Handle handle;
        host.retain(handle.value_ = value);
        return handle;
    }
    Handle(const Handle& other) : Handle(other.value_) {}
    Handle(Handle&& other) noexcept : value_(std::exchange(other.value_, nullptr)) {}
    Handle& operator=(Handle other) noexcept {
        std::swap(value_, other.value_);
        return *this;
    }
    ~Handle() { if (value_) drop(); }
    Boxed get() const { return value_; }
    Boxed take() { return std::exchange(value_, nullptr); }

private:
    CXXMIRROR_LOCAL void drop() noexcept;
    Boxed value_ = nullptr;
};

CXXMIRROR_LOCAL void relock(void* thread) noexcept;

// Releases the GIL until `end` or the end of the scope.
class Unlocked {
public:
    explicit Unlocked(bool is_wanted = true) : thread_(is_wanted ? host.unlock() : nullptr) {}
    Unlocked(const Unlocked&) = delete;
    ~Unlocked() { if (thread_) relock(thread_); }
    void end() { if (thread_) relock(std::exchange(thread_, nullptr)); }

private:
    void* thread_;
};

template <class T> auto reaches(long limit, const T& container, int) -> decltype(long(container.size()) >= limit) {
    return long(container.size()) >= limit;
}
template <class T> bool reaches(long limit, const T& value, long) {
    if constexpr (std::is_enum_v<T>) return reaches(limit, std::underlying_type_t<T>(value), 0L);
    else if constexpr (std::is_signed_v<T>) return value >= limit || value <= -limit;
    else if constexpr (std::is_arithmetic_v<T>) return value >= std::size_t(limit);
    else return true;
}

// Whether a number's magnitude or a container's length is enough to make a loop long.
template <class... T> bool any_reaches(long limit, const T&... values) {
    return (cxxmirror::reaches(limit, values, 0) || ...);
}

// Holds back an exception from a callback, where unwinding would end the process or leave a library locked.
class CXXMIRROR_LOCAL Deferring {
public:
    explicit Deferring(bool every_callback = true);
    Deferring(const Deferring&) = delete;
    ~Deferring();
    void end();  // throws what was held back; needs the GIL

private:
    ThreadState& thread_;
    ThreadState outer_;
};

// Whether destroying a T runs none of the library's code.
template <class T> constexpr bool is_inert = std::is_trivially_destructible_v<T>;
template <class Char> constexpr bool is_inert<std::basic_string<Char>> = true;
template <class T> constexpr bool is_inert<std::vector<T>> = is_inert<T>;

// A heap value of any type, which the runtime frees through `cxxmirror_release`. Shims of any age share this layout.
struct Node {
    void (*destroy)(Node*);
    Node* next;  // in a Scratch; elsewhere the node itself, if its end can neither wait nor call back

    void set_harmless(bool is_harmless) { next = is_harmless ? this : nullptr; }
    bool is_harmless() const { return next == this; }
};

// Destroys a node, with the GIL released unless that is harmless. Gives zero if it has set a Python error.
CXXMIRROR_LOCAL Slot release_node(Node* node) noexcept;

template <class T> struct Held : Node {
    template <class... A>
    explicit Held(A&&... arguments) : Node{&destroy_held, nullptr}, value(static_cast<A&&>(arguments)...) {
        set_harmless(is_inert<T>);
    }
    static void destroy_held(Node* node) { delete static_cast<Held*>(node); }
    T value;
};

// Storage for converted arguments that C++ refers to. It ends with the call, unless the runtime owns it.
class Scratch {
public:
    Scratch() = default;
    Scratch(const Scratch&) = delete;
    CXXMIRROR_LOCAL ~Scratch();

    template <class T> T& keep(T value) {
        auto* held = new Held<T>(std::move(value));
        held->next = std::exchange(first_, held);
        is_harmless_ &= is_inert<T>;
        return held->value;
    }
    bool is_harmless() const { return is_harmless_; }

private:
    Node* first_ = nullptr;
    bool is_harmless_ = true;
};

template <class T> T& held(Slot slot) { return static_cast<Held<T>*>(address<Node>(slot))->value; }

}  // namespace cxxmirror
