// Elements that cross as one block of memory: arguments that may be a Python array, and what a class exports.
//
// A slot that has its lowest bit set is an array. Record: count, address. Any other slot is for the converter `E`.
#pragma once

#include "containers.hpp"

namespace cxxmirror {

inline bool is_array(Slot slot) { return slot & 1; }
inline std::size_t array_size(Slot slot) { return record(slot - 1)[0]; }
template <class T> T* array_data(Slot slot) { return address<T>(record(slot - 1)[1]); }

template <class C, class T, class E> struct CopiedArray : E {
    static C load(Slot slot, Scratch* scratch = nullptr) {
        if (!is_array(slot)) return E::load(slot, scratch);
        const T *item = array_data<const T>(slot), *end = item + array_size(slot);
        if constexpr (std::is_same_v<C, std::vector<T>>) {
            return C(item, end);
        } else {
            C result;
            cxxmirror::reserve(result, end - item, 0);
            for (; item != end; ++item) cxxmirror::add_last(result, T(*item), 0);
            return result;
        }
    }
};

template <class C, class E> struct WholeArray : E {
    static C load(Slot slot, Scratch* scratch = nullptr) {
        if (is_array(slot)) return *array_data<const C>(slot);
        return E::load(slot, scratch);
    }
};

template <class S, class T, class E> struct ViewedArray : E {
    static S load(Slot slot, Scratch* scratch) {
        return is_array(slot) ? S(array_data<T>(slot), array_size(slot)) : E::load(slot, scratch);
    }
};

// `E` is a `Nullable`.
template <class T, class E> struct AddressedArray : E {
    static T* load(Slot slot, Scratch* scratch) { return is_array(slot) ? array_data<T>(slot) : E::load(slot, scratch); }
};

// `E` is a `Changed`, which has nothing to do when its slot is 0.
template <class T, class E> struct ChangedArray {
    explicit ChangedArray(Slot slot, Scratch* scratch = nullptr)
        : existing(is_array(slot) ? array_data<T>(slot) : nullptr), converted(is_array(slot) ? 0 : slot, scratch),
          value(existing ? *existing : converted.value) {}
    T* pointer() { return existing ? existing : converted.pointer(); }
    void end() { converted.end(); }
    void end_with_copy() { converted.end_with_copy(); }
    T* existing;
    E converted;
    T& value;
};

struct Exported {
    const void* data;
    long count;
    bool is_const;
    bool is_in_order = true;

    static Boxed box(const Exported& value) {
        if (value.count < 0 || (value.count && !value.data)) refuse("TypeError", "this object has no elements to export");
        if (!value.is_in_order) refuse("TypeError", "this object's elements do not lie one after another");
        return TupleBuilder(3)
            .add(host.from_unsigned(Slot(value.data)))
            .add(host.from_signed(value.count))
            .add(host.from_bool(value.is_const))
            .take();
    }
};

template <class T> Exported exported(T* data, long count) { return {data, count, std::is_const_v<T>}; }

// A strided view or a ring has `data()` and `size()` too, and only its first steps show what it is.
template <class Iterator> Exported as_walked(Exported memory, Iterator first) {
    if (memory.count <= 0) return memory;
    const auto* start = __builtin_addressof(*first);
    memory.is_in_order = start == memory.data && (memory.count == 1 || __builtin_addressof(*++first) == start + 1);
    return memory;
}

}  // namespace cxxmirror
