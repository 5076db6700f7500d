// Whether an element that Python holds is still in its container, after C++ may have changed that in place.
// watch.h has the answers.
#pragma once

#include "elements.hpp"

#ifdef _LIBCPP_VERSION
#include <deque>

#include "deque_layout.hpp"
#endif

namespace cxxmirror {

// An element outside the container's memory has been freed, which is seen, or has gone to another with its buffer.
inline Slot elsewhere() { return host.watcher->sees_frees ? CXX_ELSEWHERE : 0; }

template <class T> bool lies_in(Slot element, const T* first, std::size_t count) {
    return element - Slot(first) < count * sizeof(T);
}

// libstdc++'s deque frees each block as it empties, so only the two at its ends have room for a destroyed element.
template <class C> auto witness(C& deque, Slot element, int) -> decltype(Slot(deque.begin()._M_first)) {
    const auto first = deque.begin(), last = deque.end();
    const bool is_outside = lies_in(element, first._M_first, first._M_cur - first._M_first) ||
                            lies_in(element, last._M_cur, last._M_last - last._M_cur);
    return is_outside ? 0 : CXX_IN_SEQUENCE;
}

#ifdef _LIBCPP_VERSION
// libc++'s iterators do not show its spare blocks. An allocator with a state changes its layout.
template <class T, class A> Slot deque_witness(const std::deque<T, A>& deque, Slot element) {
    if (sizeof deque != sizeof(DequeLayout)) return 0;
    DequeLayout layout;
    __builtin_memcpy(&layout, static_cast<const void*>(&deque), sizeof layout);
    bool is_outside = false;
    layout.each_gap(sizeof(T), [&](Slot start, Slot end) { is_outside |= element - start < end - start; });
    return is_outside ? 0 : CXX_IN_SEQUENCE;
}

template <class C> auto witness(C& deque, Slot element, int) -> decltype(cxxmirror::deque_witness(deque, element)) {
    return cxxmirror::deque_witness(deque, element);
}
#endif

template <class C> Slot witness(C& sequence, Slot element, long) {
    if constexpr (is_contiguous<C>) {
        if (lies_in(element, sequence.data(), sequence.size())) return CXX_IN_SEQUENCE;
        return lies_in(element, sequence.data(), cxxmirror::capacity_of(sequence, 0)) ? 0 : elsewhere();
    }
    return 0;
}

template <class C> Slot sequence_witness(C& sequence, Slot element) { return cxxmirror::witness(sequence, element, 0); }

template <class V, class = void> constexpr bool is_variant = false;
template <class V> constexpr bool is_variant<V, decltype(void(std::declval<V&>().valueless_by_exception()))> = true;

template <class V> auto occupant(const V& variant, int) -> decltype(Slot(variant.index())) { return variant.index() + 1; }
template <class O> auto occupant(const O& optional, long) -> decltype(Slot(optional.has_value())) {
    return optional.has_value();
}
template <class T> Slot occupant(const T&, ...) { return 1; }

// Whether the slot of an optional or a variant gives the object that this one holds, which lies at its start.
template <class H> bool is_own_value(const H* holder, Slot slot) {
    if (!holder || !slot) return false;
    if constexpr (is_variant<H>) return record(slot)[0] == holder->index() && record(slot)[1] == Slot(holder);
    else return holder->has_value() && record(slot)[0] == Slot(holder);
}

template <class H> Slot holder_witness(const H& holder, Slot element) {
    return lies_in(element, __builtin_addressof(holder), 1) ? cxxmirror::occupant(holder, 0) : 0;
}

}  // namespace cxxmirror
