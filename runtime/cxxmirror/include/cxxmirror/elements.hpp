// Reading and changing the elements of a container that stays in C++.
#pragma once

#include <iterator>

#include "containers.hpp"

namespace cxxmirror {

template <class C, class Tag>
constexpr bool has_iterators = std::is_base_of_v<Tag, typename std::iterator_traits<decltype(std::declval<C&>().begin())>::iterator_category>;
template <class C> constexpr bool is_linked = !has_iterators<C, std::random_access_iterator_tag>;
template <class C> constexpr bool can_step_back = has_iterators<C, std::bidirectional_iterator_tag>;

template <class C, class = void> constexpr bool is_contiguous = false;
template <class C> constexpr bool is_contiguous<C, decltype(void(*std::declval<C&>().data()))> = !is_linked<C>;

// A container that does not say has no room to spare.
template <class C> auto capacity_of(const C& sequence, int) -> decltype(std::size_t(sequence.capacity())) {
    return sequence.capacity();
}
template <class C> std::size_t capacity_of(const C& sequence, long) { return sequence.size(); }

// As `list[index]` reads an index. `I` is the type that C++ takes it as.
template <class I = std::size_t> I position(long index, std::size_t size) {
    const std::size_t place = index < 0 ? size + index : index;
    if (place >= size || std::size_t(I(place)) != place) refuse("IndexError", "index out of range");
    return I(place);
}

// As `list.insert` reads an index.
inline std::size_t insertion_point(long index, std::size_t size) {
    if (index < 0) return -std::size_t(index) > size ? 0 : size + index;
    return std::size_t(index) > size ? size : index;
}

// A linked sequence is walked from its nearer end.
template <class C> auto nth(C& sequence, std::size_t index) {
    if constexpr (is_linked<C> && can_step_back<C>) {
        if (index > sequence.size() / 2) return std::prev(sequence.end(), sequence.size() - index);
    }
    return std::next(sequence.begin(), index);
}

// A class's `size()` need not be the distance between its iterators.
template <class I, class End> I between(I first, End last, std::size_t index) {
    if (index >= std::size_t(last - first)) refuse("IndexError", "index out of range");
    return first + index;
}

template <class C, class Values> void insert_all(C& sequence, Values values) {
    for (auto&& value : values) sequence.push_back(std::move(value));
}

// `As` is the type in which Python would compare the two.
template <class As, class C, class T> bool holds(const C& sequence, const T& value) {
    for (const auto& element : sequence) {
        if (static_cast<const As&>(element) == value) return true;
    }
    return false;
}

// A C array, as a sequence.
template <class T> struct ArrayRange {
    using value_type = T;
    template <std::size_t N> explicit ArrayRange(T (&array)[N]) : first(array), count(N) {}
    T* begin() const { return first; }
    T* end() const { return first + count; }
    std::size_t size() const { return count; }
    T* first;
    std::size_t count;
};

// `count` elements, `step` apart. The runtime turns a slice that runs backwards around.
template <class C> struct Slice {
    Slice(C& sequence, std::size_t start, std::size_t step, std::size_t count)
        : sequence(sequence), start(start), step(step), count(count) {
        const std::size_t size = sequence.size();
        if (!step || start > size || (count && (start == size || count - 1 > (size - 1 - start) / step))) {
            refuse("IndexError", "the slice is out of range");
        }
    }

    template <class Visit> void each(Visit visit) const {
        auto at = cxxmirror::nth(sequence, start);
        for (std::size_t i = 0; i < count; ++i) {
            if (i) std::advance(at, step);
            visit(i, *at);
        }
    }

    void erase() const {
        auto at = cxxmirror::nth(sequence, start);
        if constexpr (is_linked<C>) {
            for (std::size_t i = 0; i < count; ++i) at = sequence.erase(i ? std::next(at, step - 1) : at);
        } else if (step == 1) {
            sequence.erase(at, at + count);
        } else if (count) {
            const auto first = at;
            for (std::size_t i = 1, rest = sequence.size() - start; i < rest; ++i) {
                if (i % step || i / step >= count) *at++ = std::move(first[i]);
            }
            sequence.erase(at, sequence.end());
        }
    }

    // The slice has no gaps. Inserting a range would take the compiler several times as long.
    template <class Values> void replace(Values& values) const {
        for (auto at = cxxmirror::nth(sequence, start + count); at != sequence.end(); ++at) values.push_back(std::move(*at));
        sequence.erase(cxxmirror::nth(sequence, start), sequence.end());
        cxxmirror::insert_all(sequence, std::move(values));
    }

    C& sequence;
    std::size_t start, step, count;
};

template <class E> struct Sliced {
    template <class C> static Boxed box(const Slice<C>& slice) {
        Reference list(host.new_list(slice.count));
        slice.each([&](std::size_t i, auto&& element) { host.set_list_item(list.get(), i, checked(E::box(element))); });
        return list.take();
    }
};

template <class C, class K> auto entry_of(C& map, const K& key) {
    auto at = map.find(key);
    if (at == map.end()) refuse("KeyError", "no such key");
    return at;
}

template <class C, class K> auto* value_or_null(C& map, const K& key) {
    auto at = map.find(key);
    return at == map.end() ? nullptr : __builtin_addressof(at->second);
}

// The last entry, as `dict.popitem` takes, or the first where there is no order.
template <class C> auto last_entry(C& map) {
    if (map.empty()) refuse("KeyError", "the map is empty");
    if constexpr (can_step_back<C>) return std::prev(map.end());
    else return map.begin();
}

template <class C> auto first_member(C& set) {
    if (set.empty()) refuse("KeyError", "pop from an empty set");
    return set.begin();
}

template <class C> auto keys_of(const C& map) {
    std::vector<typename C::key_type> keys;
    keys.reserve(map.size());
    for (const auto& entry : map) keys.push_back(entry.first);
    return keys;
}

template <class E> struct Mapped {
    template <class C> static Boxed box(C& map) { return box_each(map, [](auto& entry) { return E::box(entry.second); }); }
};

}  // namespace cxxmirror
