// Calls from C++ into Python: std::function, function pointers and overridden virtual methods.
#pragma once

#include <string>

#include "values.hpp"

namespace cxxmirror {

// One entry into the interpreter, from any thread.
class CXXMIRROR_LOCAL Upcall {
public:
    explicit Upcall(bool may_throw);
    Upcall(const Upcall&) = delete;
    ~Upcall();

    // False while the interpreter shuts down, and once an exception waits for the running call to return.
    bool is_open() const { return open_; }
    // Returns whether there is a reply. An exception is thrown, held back or reported, as the caller allows.
    bool call(Boxed target, Boxed arguments);
    bool has_python_caller() const { return has_python_caller_; }
    bool declined() const { return reply_ == host.none; }
    Slot reply() const { return host.to_unsigned(reply_); }

private:
    ThreadState& thread_;
    ThreadState outer_;
    Boxed reply_ = nullptr;
    bool may_throw_;
    bool has_python_caller_ = false;
    bool open_ = false;
    int lock_ = 0;
};

[[noreturn]] CXXMIRROR_LOCAL void throw_no_result();

template <class R> R zero() {
    if constexpr (std::is_void_v<R> || std::is_default_constructible_v<R>) return R();
    else throw_no_result();
}

struct Void {
    static void load(Slot, Scratch* = nullptr) {}
};

// Where the results of one callback or of one object's overrides are stored, if C++ refers to them.
struct Results {
    struct Part {
        void (*end)(Part*, bool values_linger);
        Part* next;
        int index;
    };
    Part* first;

    // From any thread. A callback's values linger, as a function may return one after its std::function has ended.
    CXXMIRROR_LOCAL void end(bool values_linger) noexcept;
};

template <class T, class E> struct Stored;
template <class Result> constexpr bool is_stored = false;
template <class T, class E> constexpr bool is_stored<Stored<T, E>> = true;

struct Callee {
    Boxed target;
    Results* results = nullptr;
};

// A string that a callback may change. Boxed: its text and its address.
struct LentText {
    static Boxed box(std::string* text) {
        if (!text) return none();
        return TupleBuilder(2).add(Text<std::string>::box(*text)).add(Pointer<std::string>::box(text)).take();
    }
    static Boxed box(std::string& text) { return box(&text); }
};

// Text whose length is the next argument. Unless that is `Exact`, a NUL ends it sooner.
template <bool Exact> struct Counted {};

template <class Converter> struct Argument {
    template <class First, class... Rest> static Boxed box(First&& first, Rest&&...) {
        return Converter::box(static_cast<First&&>(first));
    }
};

template <bool Exact> struct Argument<Counted<Exact>> {
    template <class Char, class Length, class... Rest> static Boxed box(const Char* text, Length length, Rest&&...) {
        if (!text || length < 0) return CString<Char>::box(text);
        std::size_t size = Exact ? length : 0;
        while (size < std::size_t(length) && text[size]) ++size;
        return box_text(text, size);
    }
};

template <class Converter, class... Others, class First, class... Rest>
void box_all(TupleBuilder& boxed, First&& first, Rest&&... rest) {
    boxed.add(Argument<Converter>::box(static_cast<First&&>(first), rest...));
    if constexpr (sizeof...(Rest) > 0) box_all<Others...>(boxed, static_cast<Rest&&>(rest)...);
}

// Whether a converter's box owns nothing in C++, and leaves the value as it was.
template <class Converter> constexpr bool only_reads = false;
template <class T> constexpr bool only_reads<Number<T>> = true;
template <class T> constexpr bool only_reads<Enum<T>> = true;
template <class T> constexpr bool only_reads<Pointer<T>> = true;
template <class T> constexpr bool only_reads<Borrowed<T>> = true;
template <class T> constexpr bool only_reads<CString<T>> = true;
template <class S, class Char> constexpr bool only_reads<Text<S, Char>> = true;

// Tells converters that they are boxing a callback's arguments, and ends what they lend once it has returned.
class Loans {
public:
    struct Loan {
        void (*end)(Loan*);
        Loan* next = nullptr;
    };

    explicit Loans(const Upcall& upcall) : has_python_caller(upcall.has_python_caller()) {}
    Loans(const Loans&) = delete;
    ~Loans() { end(); }
    static Loans* open() { return open_; }

    template <class Box> void while_open(Box box) {
        struct Restore {
            Loans* outer;
            ~Restore() { open_ = outer; }
        } restore{std::exchange(open_, this)};
        box();
    }
    void add(Loan* loan) { loan->next = std::exchange(first_, loan); }
    void end() {
        while (Loan* loan = first_) first_ = loan->next, loan->end(loan);
    }

    const bool has_python_caller;

private:
    CXXMIRROR_LOCAL static inline thread_local Loans* open_;
    Loan* first_ = nullptr;
};

// Asks an instance whether it leaves this call of its method to C++, as it does for `super()`.
CXXMIRROR_LOCAL bool is_declined(Boxed target, int index);

// `Result` loads Python's reply and `Arguments` box what C++ passes.
template <class R, class Result, class... Arguments> struct Signature {
    static constexpr bool stores = is_stored<Result>;

    // `index` says which method of an instance is meant; `declined` runs when Python leaves it to C++.
    template <class Declined, class... A>
    static R call(Callee callee, int index, bool may_throw, Declined declined, A&&... arguments) {
        // Boxing may move from an argument that the base's version needs. Only an override has a lambda for that.
        if constexpr (std::is_class_v<Declined> && !(only_reads<Arguments> && ...)) {
            if (is_declined(callee.target, index)) return declined();
        }
        {
            Upcall upcall(may_throw);
            if (!upcall.is_open()) return zero<R>();
            TupleBuilder boxed(sizeof...(A) + 1);
            boxed.add(host.from_signed(index));
            Loans loans(upcall);
            if constexpr (!(only_reads<Arguments> && ...)) {
                loans.while_open([&] { box_all<Arguments...>(boxed, static_cast<A&&>(arguments)...); });
            } else if constexpr (sizeof...(A) > 0) {
                box_all<Arguments...>(boxed, static_cast<A&&>(arguments)...);
            }
            if (!upcall.call(callee.target, boxed.get())) return zero<R>();
            loans.end();
            if (!upcall.declined()) {
                if constexpr (!stores) return Result::load(upcall.reply());
                else return Result::template store<Arguments...>(upcall.reply(), *callee.results, index, arguments...);
            }
        }
        return declined();
    }
};

// For the record of a Function or of a FunctionPointer.
inline bool is_native_callable(Slot slot) { return slot && record(slot)[1]; }

// Record: a Python callable, or else the address of a function object of this very type.
template <class F, class S, class R, class... A> struct Function {
    static F load(Slot slot, Scratch* = nullptr) {
        if (!slot) return F();
        if (record(slot)[1]) return *address<const F>(record(slot)[1]);
        Handle target = Handle::under_lock((Boxed)record(slot)[0]);
        if constexpr (S::stores) {
            std::shared_ptr<Results> results(new Results(), [](Results* ended) { ended->end(true), delete ended; });
            return [target = std::move(target), results](A... arguments) -> R {
                return S::call({target.get(), results.get()}, 0, true, zero<R>, static_cast<A&&>(arguments)...);
            };
        } else {
            return [target = std::move(target)](A... arguments) -> R {
                return S::call({target.get()}, 0, true, zero<R>, static_cast<A&&>(arguments)...);
            };
        }
    }
};

// What a template deduces for a Python callable that it calls with several lists of types.
template <class... Functions> struct Overloaded : Functions... {
    using Functions::operator()...;
};

// A lambda, whose own type has no name. It saves every shim from including <functional>.
template <class Signature> class Lambda;
template <class R, class... A> class Lambda<R(A...)> {
public:
    template <class F, std::enable_if_t<!std::is_same_v<F, Lambda> && std::is_class_v<F>, int> = 0>
    Lambda(F function)
        : function_(std::make_shared<F>(std::move(function))),
          call_([](void* held, A&&... arguments) -> R { return (*(F*)held)(static_cast<A&&>(arguments)...); }) {}
    R operator()(A... arguments) const { return call_(function_.get(), static_cast<A&&>(arguments)...); }
    explicit operator bool() const { return true; }

private:
    std::shared_ptr<void> function_;
    R (*call_)(void*, A&&...);
};

// A function object on its way out. An empty one is None.
template <class F> struct Callable {
    static F* on_heap(F value) { return value ? new F(std::move(value)) : nullptr; }
    static Boxed box(F value) { return Pointer<F>::box(on_heap(std::move(value))); }
};

template <class F> F* nonnull(F* function) {
    if (!function) refuse("ValueError", "a reference to a function cannot be null");
    return function;
}

// A function pointer has no room for a callable, so each gets a stub that notes it down and jumps to `entry`.
struct Closure {
    Boxed target;
    void* entry;
    void (*detour)();
    union {
        Closure* next_free;
        Results results;
    };
};

CXXMIRROR_LOCAL void* stub_of(Closure* closure, void* entry);
CXXMIRROR_LOCAL Closure* entered_closure();

// Record: a closure, or else the address of a native function.
template <class F, class S, class R, class... A> struct FunctionPointer : Pointer<F> {
    static F* load(Slot slot, Scratch* = nullptr) {
        if (!slot) return nullptr;
        auto* closure = address<Closure>(record(slot)[0]);
        if (!closure) return address<F>(record(slot)[1]);
        return (F*)stub_of(closure, (void*)&entry);
    }
    static R entry(A... arguments) {
        constexpr bool may_throw = !std::is_nothrow_invocable_v<F*, A...>;
        Closure* closure = entered_closure();
        return S::call({closure->target, &closure->results}, 0, may_throw, zero<R>, static_cast<A&&>(arguments)...);
    }
};

// The Python half of an instance of a Python subclass.
class Director {
public:
    Director() = default;
    Director(const Director&) = delete;
    CXXMIRROR_LOCAL ~Director();

    // Needs the GIL. `mask` has a '1' for each method that Python overrides.
    CXXMIRROR_LOCAL void attach(Slot target, const char* mask);
    bool overrides(std::size_t index) const {
        if (index < kFirst) return first_ >> index & 1;
        return index - kFirst < further_.size() && further_[index - kFirst] == '1';
    }
    Callee target() const { return {target_.get(), &results_}; }

private:
    static constexpr std::size_t kFirst = 64;
    Handle target_;
    std::uint64_t first_ = 0;
    std::string further_;
    mutable Results results_{};
};

// A base of every generated subclass, listed first so that it outlasts the C++ object's own destructor.
struct Directed {
    Director cxxmirror_director;
};

}  // namespace cxxmirror
