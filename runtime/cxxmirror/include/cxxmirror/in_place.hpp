// Arguments that may be a container which is already in C++.
// Record: the address of such a container, or else 0 and a slot for the converter `E`.
#pragma once

#include <new>

#include "values.hpp"

namespace cxxmirror {

template <class C, class E> struct InPlace {
    static const C* existing(Slot slot) { return address<const C>(record(slot)[0]); }

    static C load(Slot slot, Scratch* scratch = nullptr) {
        if (existing(slot)) return *existing(slot);
        return E::load(record(slot)[1], scratch);
    }

    // For a const reference that outlives the call.
    static const C& keep(Slot slot, Scratch* scratch) {
        return existing(slot) ? *existing(slot) : scratch->keep(E::load(record(slot)[1], scratch));
    }

    // For one that does not.
    class View {
    public:
        explicit View(Slot slot, Scratch* scratch = nullptr) : value_(existing(slot)), is_converted_(!value_) {
            if (is_converted_) value_ = ::new (static_cast<void*>(storage_)) C(E::load(record(slot)[1], scratch));
        }
        View(const View&) = delete;
        ~View() { if (is_converted_) value_->~C(); }
        const C& get() const { return *value_; }

    private:
        const C* value_;
        bool is_converted_;
        alignas(C) unsigned char storage_[sizeof(C)];
    };
};

// A container whose elements C++ owns alone. It can only be assigned to itself, which the thunk has ruled out.
template <class C, class E> struct OnlyItself {
    static C load(Slot slot, Scratch* scratch = nullptr) {
        if (record(slot)[0]) refuse("ValueError", "C++ would take over elements that are not this container's to give");
        return E::load(record(slot)[1], scratch);
    }
};

// `E` is a `Nullable`.
template <class C, class E> struct PointerInPlace {
    static const C* load(Slot slot, Scratch* scratch) {
        return record(slot)[0] ? address<const C>(record(slot)[0]) : E::load(record(slot)[1], scratch);
    }
};

// `E` is a `Changed`, which has nothing to do when its slot is 0.
template <class C, class E> struct ChangedInPlace {
    explicit ChangedInPlace(Slot slot, Scratch* scratch = nullptr)
        : existing(address<C>(record(slot)[0])), converted(record(slot)[1], scratch),
          value(existing ? *existing : converted.value) {}
    C* pointer() { return existing ? existing : converted.pointer(); }
    void end() { converted.end(); }
    void end_with_copy() { converted.end_with_copy(); }
    C* existing;
    E converted;
    C& value;
};

}  // namespace cxxmirror
