// Converters for numbers, text, objects and smart pointers.
#pragma once

#include <memory>
#include <string>

#include "core.hpp"
#include "deleters.hpp"
#include "dynamic_types.hpp"

namespace cxxmirror {

// Used only while probing, to show how far the compiler has got with its instantiations.
template <int N> void milestone() { static_assert(N < 0, "cxxmirror milestone"); }

// A number sits in the low bytes of its slot. A long double crosses as a double.
template <class T> struct Number {
    static T load(Slot slot, Scratch* = nullptr) {
        if constexpr (std::is_floating_point_v<T>) {
            std::conditional_t<std::is_same_v<T, float>, float, double> value;
            __builtin_memcpy(&value, &slot, sizeof value);
            return value;
        } else {
            return static_cast<T>(slot);
        }
    }
    static Boxed box(T value) {
        if constexpr (std::is_floating_point_v<T>) return host.from_double(static_cast<double>(value));
        else if constexpr (std::is_same_v<T, bool>) return host.from_bool(value);
        else if constexpr (std::is_signed_v<T>) return host.from_signed(value);
        else return host.from_unsigned(value);
    }
};

template <class E> struct Enum {
    using Underlying = std::underlying_type_t<E>;
    static E load(Slot slot, Scratch* = nullptr) { return static_cast<E>(static_cast<Underlying>(slot)); }
    static Boxed box(E value) { return Number<Underlying>::box(static_cast<Underlying>(value)); }
};

// A tag such as nullptr_t or monostate, which Python spells None.
template <class T> struct Nothing {
    static T load(Slot zero, Scratch* = nullptr) { return *reinterpret_cast<const T*>(&zero); }
    static Boxed box(const T&) { return none(); }
};

template <class T> struct Pointer {
    static T* load(Slot slot, Scratch* = nullptr) { return address<T>(slot); }
    static Boxed box(T* value) { return host.from_unsigned((Slot)value); }
};

// A result that a suffix of @Name reads through.
template <class T> T* followed(T* result) {
    if (!result) refuse("ValueError", "the call gave a null pointer, which the suffix of its @Name cannot follow");
    return result;
}

// An object that stays where it is.
template <class T> struct Borrowed {
    static T& load(Slot slot, Scratch* = nullptr) { return *address<T>(slot); }
    static Boxed box(const T& value) { return host.from_unsigned((Slot)__builtin_addressof(value)); }
};

// An object that is copied in, and moved out to the heap.
template <class T> struct Object {
    static const T& load(Slot slot, Scratch* = nullptr) { return *address<const T>(slot); }
    template <class V> static Boxed box(V&& value) { return Pointer<T>::box(new T(static_cast<V&&>(value))); }
};

// Stands in for any class of this size that no code copies or deletes.
template <std::size_t Size, std::size_t Alignment> struct alignas(Alignment) ByteBlock {
    unsigned char bytes[Size];
};

template <class T> struct Moved : Object<T> {
    static T&& load(Slot slot, Scratch* = nullptr) { return static_cast<T&&>(*address<T>(slot)); }
};

template <class Char> Boxed box_text(const Char* data, std::size_t size) {
    auto bytes = size ? reinterpret_cast<const char*>(data) : "";
    if constexpr (sizeof(Char) == 1) return host.decode_utf8(bytes, size, "surrogateescape");
    else return host.from_bytes(bytes, size * sizeof(Char));
}

// A string or a string view. Record: data, length.
template <class S, class Char = char> struct Text {
    static S load(Slot slot, Scratch* = nullptr) { return S(address<const Char>(record(slot)[0]), record(slot)[1]); }
    static Boxed box(const S& value) { return box_text(value.data(), value.size()); }
};

template <class Char> struct CString : Pointer<const Char> {
    static Boxed box(const Char* value) {
        return value ? box_text(value, std::char_traits<Char>::length(value)) : none();
    }
};

// A character array that need not end in a NUL.
template <std::size_t N> struct CharArray {
    static Boxed box(const char* value) {
        const char* end = std::char_traits<char>::find(value, N, '\0');
        return box_text(value, end ? end - value : N);
    }
    static void assign(char* target, const std::string& value) {
        if (value.size() >= N) refuse("ValueError", "the text and its terminator do not fit in the array");
        __builtin_memset(target, 0, N);
        value.copy(target, value.size());
    }
};

// The deleter of a shared_ptr to an object that Python keeps alive.
struct Keeper {
    Handle handle;
    void operator()(const void*) { handle = Handle(); }
};

using SharedHolder = Held<std::shared_ptr<const void>>;

template <class T> Slot share(Slot object, Slot keeper) {
    std::shared_ptr<T> shared(address<T>(object), Keeper{Handle::under_lock((Boxed)keeper)});
    return (Slot) static_cast<Node*>(new SharedHolder(std::move(shared)));
}

// The block that counts a pointer's owners, or null where its layout is unknown.
struct SharedCounts;
CXXMIRROR_LOCAL SharedCounts* counts_of(const std::shared_ptr<const void>& pointer) noexcept;

// Record: object, then either the holder of its shared_ptr or a Python object that keeps it. Boxed: object, holder.
// `Harmless` are classes whose destructors cannot wait.
template <class T, TypeName... Harmless> struct Shared {
    static std::shared_ptr<T> load(Slot slot, Scratch* = nullptr) {
        if (!slot) return nullptr;
        const Slot* fields = record(slot);
        if (fields[1]) return {held<std::shared_ptr<const void>>(fields[1]), address<T>(fields[0])};
        return std::shared_ptr<T>(address<T>(fields[0]), Keeper{Handle::under_lock((Boxed)fields[2])});
    }
    static Boxed box(const std::shared_ptr<T>& value) {
        if (!value) return none();
        auto* holder = new SharedHolder(value);
        if constexpr (sizeof...(Harmless) > 0) holder->set_harmless(is_one_of<Harmless...>(counts_of(holder->value)));
        return TupleBuilder(2).add(Pointer<T>::box(value.get())).add(Pointer<Node>::box(holder)).take();
    }
};

template <class T> struct Weak {
    static std::weak_ptr<T> load(Slot slot, Scratch* = nullptr) { return Shared<T>::load(slot); }
    static Boxed box(const std::weak_ptr<T>& value) { return Shared<T>::box(value.lock()); }
};

// Only the pointer crosses. A deleter with a state waits until its object comes back, or is to be destroyed.
template <class U> struct Unique {
    using Target = Pointer<typename U::element_type>;
    using Deleter = typename U::deleter_type;
    using Waiting = Deleters<Deleter>;
    static constexpr bool has_state = !std::is_empty_v<Deleter> || !std::is_default_constructible_v<Deleter>;

    static U load(Slot slot, Scratch* = nullptr) {
        if constexpr (has_state) {
            if (const std::unique_ptr<typename Waiting::Entry> entry{Waiting::take(Target::load(slot))}) {
                return U(Target::load(slot), std::forward<Deleter>(entry->deleter));
            }
        }
        if constexpr (std::is_default_constructible_v<U>) return U(Target::load(slot));
        else refuse("ValueError", "this unique_ptr needs the deleter of one that C++ made");
    }
    static auto release(U&& value) {
        if constexpr (has_state) {
            using Entry = typename Waiting::Entry;
            if (value) Waiting::put(new Entry{value.get(), std::forward<Deleter>(value.get_deleter()), nullptr});
        }
        return value.release();
    }
    static Boxed box(U&& value) { return Target::box(release(std::move(value))); }
};

// A unique_ptr that is only looked at: it neither gives nor takes ownership.
template <class U> struct Peeked {
    using Target = Pointer<typename U::element_type>;
    struct Loan {
        U value;
        ~Loan() { static_cast<void>(value.release()); }
    };
    static Loan load(Slot slot, Scratch* = nullptr) { return {U(Target::load(slot))}; }
    static Boxed box(const U& value) { return Target::box(value.get()); }
};

// Slot and box: a Python exception's type, value and traceback.
struct ExceptionPointer {
    CXXMIRROR_LOCAL static std::exception_ptr load(Slot parts, Scratch* = nullptr);
    CXXMIRROR_LOCAL static Boxed box(const std::exception_ptr& exception);
};

struct StandardException {
    static StandardException load(Slot parts, Scratch* = nullptr) { return {ExceptionPointer::load(parts)}; }
    CXXMIRROR_LOCAL static Boxed box(const std::exception& error);
    CXXMIRROR_LOCAL operator const std::exception&() const;
    std::exception_ptr exception;
};

template <class W> struct Wrapped {
    static W load(Slot slot, Scratch* = nullptr) { return W(*address<typename W::type>(slot)); }
};

// A value that C++ may change. Record: whether there is a first value, that value, a list for the last one.
template <class T, class In, class Out> struct Changed {
    explicit Changed(Slot slot, Scratch* scratch = nullptr) : slot(slot), value(first(slot, scratch)) {}
    static T first(Slot slot, Scratch* scratch) {
        return slot && record(slot)[0] ? T(In::load(record(slot)[1], scratch)) : T();
    }
    T* pointer() { return slot ? __builtin_addressof(value) : nullptr; }
    void end() { if (slot) give(Out::box(std::move(value))); }
    // For a value that C++ still refers to.
    void end_with_copy() { if (slot) give(Out::box(T(value))); }
    void give(Boxed last) const {
        if (host.append((Boxed)record(slot)[2], Reference(last).get())) throw_python_error();
    }
    Slot slot;
    T value;
};

}  // namespace cxxmirror
