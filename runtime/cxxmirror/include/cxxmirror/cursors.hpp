// The places of Python's iterators in C++ ranges.
#pragma once

#include "elements.hpp"
#include "footing.hpp"

namespace cxxmirror {

template <class I> typename I::iterator_concept category_of(int, int);
template <class I> typename I::iterator_category category_of(int, long);
template <class I> void category_of(long, long);

template <class T, class = void> constexpr bool is_copyable_object = false;
template <class T>
constexpr bool is_copyable_object<T, decltype(void(sizeof(T)))> = !std::is_scalar_v<T> && std::is_copy_constructible_v<T>;

template <class Begin, class End, class Category = decltype(category_of<Begin>(0, 0))>
constexpr bool is_single_pass = std::is_void_v<Category>
    ? !std::is_copy_constructible_v<Begin> || (std::is_class_v<Begin> && std::is_empty_v<End>)
    : !std::is_base_of_v<std::forward_iterator_tag, Category>;

template <class T> struct Place : Node {
    template <class Whole> explicit Place(Whole*) : Node{[](Node* node) { delete static_cast<Whole*>(node); }, nullptr} {}
    T* element = nullptr;
};

template <class T> struct Copied : Place<T> {
    explicit Copied(const T& source) : Place<T>(this), copy(source) {
        this->element = __builtin_addressof(copy);
        this->set_harmless(is_inert<T>);
    }
    T copy;
};

inline void check_footing(const Footing& footing) {
    if (footing.is_lost()) refuse("ValueError", "the container changed while it was iterated");
}

// The memory that a library's own iterator is sure to need: what its only word points at, or else its element, if
// one of its words points at that or at a node's links just before it. Zero if there is none.
template <class I> Slot footing_of(const I& iterator, Slot element) {
    constexpr Slot kMostLinks = 64;
    for (std::size_t at = 0; at + sizeof(Slot) <= sizeof(I) && at < 8 * sizeof(Slot); at += sizeof(Slot)) {
        Slot word;
        __builtin_memcpy(&word, reinterpret_cast<const char*>(__builtin_addressof(iterator)) + at, sizeof word);
        if (sizeof(I) == sizeof(Slot)) return word;
        if (element && element - word <= kMostLinks) return element;
    }
    return 0;
}

// A Python iterator's place in a C++ range. It steps late, so the last element read stays valid.
// A range that `Drains` cannot be walked when it is const.
template <bool Drains, class Begin, class End, class Element = decltype(*std::declval<Begin&>()),
          class T = std::remove_reference_t<Element>>
struct Cursor : Place<T> {
    Cursor(Begin begin, End end) : Place<T>(this), position(std::move(begin)), end(std::move(end)) {
        this->set_harmless(is_inert<Begin> && is_inert<End>);
        stand();
    }

    // 0 at the end, and 2 if the next step would overwrite the element.
    int advance() {
        cxxmirror::check_footing(footing);
        if (std::exchange(started, true)) ++position;
        if (!(position != end)) return 0;
        if constexpr (std::is_lvalue_reference_v<Element>) this->element = __builtin_addressof(*position);
        stand();
        if constexpr (may_copy) {
            // The element of a generator or a query lives in state that the range or the iterator owns.
            constexpr bool passes = is_single_pass<Begin, End> && (Drains || !std::is_trivially_destructible_v<Begin>);
            // A copy would lose writes and slice, unless the element is the iterator's own.
            if (passes && std::is_const_v<T> && !std::is_polymorphic_v<T>) return 2;
            if (Slot(this->element) - Slot(__builtin_addressof(position)) < sizeof position) return 2;
        }
        return 1;
    }

    // What `current` may be given in place of the cursor.
    Node* copy() {
        if constexpr (may_copy) return new Copied<T>(*this->element);
        return nullptr;
    }

    static Element current(const void* place) {
        if constexpr (std::is_lvalue_reference_v<Element>) return *static_cast<const Place<T>*>(place)->element;
        else return *((Cursor*)place)->position;
    }

    static constexpr bool may_copy = std::is_lvalue_reference_v<Element> && is_copyable_object<T>;
    Begin position;
    End end;
    Footing footing;
    bool started = false;

private:
    void stand() {
        if (const Slot address = footing_of(position, Slot(this->element))) footing.stand_on(address, CXX_FIXED);
        else footing.leave();
    }
};

// The same for a range of pointers or of a standard container's iterators, whose `end` it asks anew at each step.
// A random-access one goes on by index when the range changes, as a list's iterator does.
template <class I> struct StandardCursor : Node {
    static constexpr bool counts =
        std::is_base_of_v<std::random_access_iterator_tag, typename std::iterator_traits<I>::iterator_category>;

    StandardCursor(I begin, I end)
        : Node{[](Node* node) { delete static_cast<StandardCursor*>(node); }, this}, position(begin), end(end) {
        if constexpr (!counts) is_over = !stand();
    }

    template <class Range> int advance(Range& range) {
        const I now = range.end();
        if constexpr (counts) {
            if (now != std::exchange(end, now)) position = range.begin();
            return ++index < end - position;
        } else {
            cxxmirror::check_footing(footing);
            if (is_over) return 0;
            end = now;
            if (++index) ++position;
            return stand();
        }
    }

    decltype(auto) current() const {
        if constexpr (counts) return *(position + index);
        else return *position;
    }

private:
    bool stand() {
        if (position != end) footing.stand_on(Slot(__builtin_addressof(*position)), CXX_MOVABLE);
        return position != end;
    }

    I position, end;  // one that counts stays on the first element
    std::ptrdiff_t index = -1;
    std::conditional_t<counts, bool, Footing> footing;
    bool is_over = false;
};

template <class I> StandardCursor<I>* new_standard_cursor(I begin, I end) { return new StandardCursor<I>(begin, end); }

template <bool Drains = false, class Begin, class End> Cursor<Drains, Begin, End>* new_cursor(Begin begin, End end) {
    return new Cursor<Drains, Begin, End>(std::move(begin), std::move(end));
}

// Counts the changes that Python makes to a linked sequence. Two that share a counter only slow each other down.
CXXMIRROR_LOCAL inline std::size_t& changes_of(const void* sequence) {
    static std::size_t counters[1021];
    return counters[Slot(sequence) / sizeof(void*) % 1021];
}

// Counts along a sequence that may change between steps, as an index does, but in linear time. It steps on from its
// last node while that is there and the sequence is not seen to change, and otherwise walks from the nearer end.
template <class C> struct CountingCursor : Node {
    // Walking to each element of so short a sequence is cheap, and misses no change.
    static constexpr std::size_t short_length = 16;

    struct State {
        std::size_t changes, size;
        const void *first, *last;
    };

    CountingCursor(C& sequence, bool backwards)
        : Node{[](Node* node) { delete static_cast<CountingCursor*>(node); }, this}, position(sequence.begin()),
          index(backwards ? sequence.size() : -1), backwards(backwards) {}

    bool advance(C& sequence) {
        index += backwards ? -1 : 1;
        const std::size_t size = sequence.size();
        if (index >= size) return false;
        if (!is_linked<C> || size <= short_length || (backwards && !can_step_back<C>)) {
            seen = {};
            return position = cxxmirror::nth(sequence, index), true;
        }
        State now{changes_of(&sequence), size, __builtin_addressof(*sequence.begin()), nullptr};
        if constexpr (can_step_back<C>) now.last = __builtin_addressof(*std::prev(sequence.end()));
        const bool goes_on = !footing.is_lost() && !__builtin_memcmp(&now, &seen, sizeof now);
        if (goes_on) std::advance(position, backwards ? -1 : 1);
        // After a change in the middle, fewer nodes may be left than the count says.
        if (!goes_on || position == sequence.end()) position = cxxmirror::nth(sequence, index);
        seen = now;
        footing.stand_on(Slot(__builtin_addressof(*position)), CXX_FIXED);
        return true;
    }

    typename C::value_type& current() { return *position; }

private:
    decltype(std::declval<C&>().begin()) position;
    std::size_t index;
    State seen{};
    Footing footing;
    bool backwards;
};

}  // namespace cxxmirror
