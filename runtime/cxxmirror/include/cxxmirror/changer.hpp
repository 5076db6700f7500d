// The changes that Python makes to a container, an optional, a variant or a unique_ptr that stays in C++.
//
// Elements that Python holds follow the change: their watches move with them, and one that is removed moves to
// remains of its own. A change keeps the GIL, so it is atomic. What may wait as it is destroyed is *buried*: moved
// out, and destroyed without the GIL once the change is complete.
#pragma once

#include "changes.hpp"
#include "witnesses.hpp"

namespace cxxmirror {

template <class C> constexpr bool has_addresses = std::is_lvalue_reference_v<decltype(*std::declval<C&>().begin())>;

template <class C, class = void> constexpr bool is_keyed = false;
template <class C> constexpr bool is_keyed<C, std::void_t<typename C::key_type>> = true;

template <class C, class = void> constexpr bool has_nodes = false;
template <class C> constexpr bool has_nodes<C, decltype(void(std::declval<C&>().extract(std::declval<C&>().begin())))> = true;

template <class C, class = void> constexpr bool has_links = false;
template <class C>
constexpr bool has_links<C, decltype(std::declval<C&>().splice(std::declval<C&>().end(), std::declval<C&>(), std::declval<C&>().begin()))> = true;

template <class C, class = void> constexpr bool is_text = false;
template <class C> constexpr bool is_text<C, std::void_t<typename C::traits_type>> = true;
template <class C, class = void> constexpr bool allocates_elements = false;
template <class C>
constexpr bool allocates_elements<C, std::void_t<typename C::allocator_type, typename C::value_type, decltype(std::declval<C&>().begin())>> = !is_text<C>;

template <class C, class = void> constexpr bool is_map = false;
template <class C> constexpr bool is_map<C, std::void_t<typename C::mapped_type>> = true;

// Without `Moves` no element is moved out, for those that cannot be. Then one that is removed ends.
template <bool Moves> class Changer : public Change {
public:
    using Change::Change;

    // ---- Sequences ----

    template <class C, class V> void push_back(C& sequence, V&& value) {
        open_gap(sequence, {sequence.size(), 1, 0, 1});
        sequence.push_back(static_cast<V&&>(value));
        close();
    }

    template <class C, class V> void insert(C& sequence, std::size_t index, V&& value) {
        open_gap(sequence, {index, 1, 0, 1});
        sequence.insert(cxxmirror::nth(sequence, index), static_cast<V&&>(value));
        close();
    }

    template <class C, class Values> void extend(C& sequence, Values values) {
        open_gap(sequence, {sequence.size(), 1, 0, values.size()});
        cxxmirror::insert_all(sequence, std::move(values));
        close();
    }

    template <class C> void erase(C& sequence, std::size_t index) { erase(Slice<C>(sequence, index, 1, 1)); }

    template <class C> void erase(const Slice<C>& slice) {
        if constexpr (has_links<C>) {
            unlink_each(slice);
            close();
        } else {
            remove_each(slice);
            open_gap(slice.sequence, {slice.start, slice.step, slice.count, 0});
            destroying([&] { slice.erase(); });
        }
    }

    template <bool IsObject, class C> auto take(C& sequence, std::size_t index) {
        auto at = cxxmirror::nth(sequence, index);
        typename C::value_type value = moved_out<IsObject, typename C::value_type>(*at);
        open_gap(sequence, {index, 1, 1, 0});
        sequence.erase(at);
        close();
        return value;
    }

    // Only a slice with no gaps can take another number of values, and only in a sequence that can grow.
    template <class C, class Values> void replace(const Slice<C>& slice, Values values) {
        if (values.size() == slice.count) {
            auto from = values.begin();
            slice.each([&](std::size_t, auto&& element) {
                overwrite<false>(static_cast<decltype(element)>(element), std::move(*from), true);
                ++from;
            });
            return close();
        }
        if constexpr (std::is_same_v<C, Values> && has_links<C>) {
            if (slice.step == 1) {
                unlink_each(slice);
                slice.sequence.splice(cxxmirror::nth(slice.sequence, slice.start), values);
                return close();
            }
        } else if constexpr (std::is_same_v<C, Values>) {
            if (slice.step == 1) {
                remove_each(slice);
                open_gap(slice.sequence, {slice.start, 1, slice.count, values.size()}, true);
                return destroying([&] { slice.replace(values); });
            }
        }
        refuse("ValueError", "the slice has another length");
    }

    // The element at `order[i]` goes to `i`.
    template <class C> void permute(C& sequence, const std::vector<std::size_t>& order) {
        using T = typename C::value_type;
        if (order.size() != sequence.size()) refuse("ValueError", "the sequence changed while it was sorted");
        std::vector<Slot> places;
        for (auto& element : sequence) places.push_back(Slot(__builtin_addressof(element)));
        std::vector<T> sorted;
        sorted.reserve(order.size());
        for (std::size_t from : order) sorted.push_back(std::move(*address<T>(places.at(from))));
        for (std::size_t i = 0; i < order.size(); ++i) cxxmirror::renewed(*address<T>(places[i]), sorted[i]) = std::move(sorted[i]);
        sequence_ = places.data();
        locate_ = [](void* all, std::size_t index) { return static_cast<Slot*>(all)[index]; };
        element_size_ = sizeof(T);
        gap_ = {0, 1, 0, 0};
        for (std::size_t i = 0; has(kTakesAlong) && i < order.size(); ++i) lift(places[order[i]], 1, i);
        close();
    }

    // ---- Maps and sets ----

    template <class C, class K, class V> void set_entry(C& map, K&& key, V&& value) {
        if (auto* found = is_idle() ? nullptr : cxxmirror::value_or_null(map, key)) set(*found, static_cast<V&&>(value));
        else map.insert_or_assign(static_cast<K&&>(key), static_cast<V&&>(value));
    }

    template <class C, class I> void erase_entry(C& container, I at) {
        if (is_idle() || !remove_entry(container, at)) destroying([&] { container.erase(at); });
        close();
    }

    template <class C, class K> bool erase_key(C& container, const K& key) {
        if (is_idle()) return container.erase(key) != 0;
        auto at = container.find(key);
        return at != container.end() && (erase_entry(container, at), true);
    }

    template <bool IsObject, class C, class I> auto take_entry(C& container, I at) {
        using T = std::remove_cv_t<std::remove_reference_t<decltype(value_in<C>(at))>>;
        T value = moved_out<IsObject, T>(value_in<C>(at));
        container.erase(at);
        close();
        return value;
    }

    template <bool IsObject, class C> auto take_at(C& map, const typename C::key_type& key) {
        static_cast<void>(map.at(key));
        return take_entry<IsObject>(map, map.find(key));
    }

    // ---- Whole values ----

    template <class C> void clear(C& container) {
        if (is_watched()) remove_all(container);
        if (has(kBuries)) bury(new Remnant<C>(std::move(container)));
        container.clear();
        close();
    }

    template <class C, class V> void assign(C& container, V&& values) {
        overwrite<true>(container, static_cast<V&&>(values), false);
        close();
    }

    template <class A, class V> void assign_array(A& array, V values) {
        if (is_idle()) return void(array = std::move(values));
        for (std::size_t i = 0; i < array.size(); ++i) overwrite<false>(array[i], std::move(values[i]), true);
        close();
    }

    // An element of a container or of an array.
    template <class T, class V> void set(T&& element, V&& value) {
        overwrite<false>(static_cast<T&&>(element), static_cast<V&&>(value), true);
        close();
    }

    template <class T, class V> void set_member(T& member, V&& value) {
        overwrite<false>(member, static_cast<V&&>(value), false);
        close();
    }

    template <class O> void reset(O& optional) {
        remove(optional, true);
        destroying([&] { optional.reset(); });
    }

private:
    template <class C, class I> static auto& value_in(I at) {
        if constexpr (is_map<C>) return at->second;
        else return *at;
    }

    // What cannot be buried is destroyed in place, and then the change cannot be atomic.
    template <class Run> void destroying(Run run) {
        {
            Unlocked unlocked(!Moves && has(kBuries));
            run();
        }
        close();
    }

    template <class C> static Slot locate(void* sequence, std::size_t index) {
        C& typed = *static_cast<C*>(sequence);
        return index < typed.size() ? Slot(__builtin_addressof(typed.begin()[index])) : 0;
    }

    template <class C> void open_gap(C& sequence, Gap gap, bool moves_tail = false) {
        if constexpr (!is_linked<C> && has_addresses<C>) {
            if (is_watched()) lift_around(sequence, gap, moves_tail);
        }
    }

    template <class C> __attribute__((noinline)) void lift_around(C& sequence, Gap gap, bool moves_tail) {
        constexpr std::size_t kSize = sizeof(typename C::value_type);
        sequence_ = __builtin_addressof(sequence);
        locate_ = locate<C>;
        element_size_ = kSize;
        gap_ = gap;
        const std::size_t size = sequence.size(), wanted = size - gap.count + gap.added;
        if constexpr (is_contiguous<C>) {
            const Slot data = Slot(sequence.data());
            const bool fits = wanted <= cxxmirror::capacity_of(sequence, 0);
            // Whatever points at the places that are about to be filled points at what C++ has destroyed.
            if (fits && wanted > size && take_out({data + size * kSize, (wanted - size) * kSize, kSize})) end_taken();
            const std::size_t first = fits ? gap.start : 0;
            lift(data + first * kSize, size - first, first);
        } else {
            std::size_t first = 0, last = size;
            if (has(kTwoEnded) && gap.step == 1 && !moves_tail) {
                const std::size_t before = gap.start, after = size - gap.start - gap.count;
                if (!before || before + 1 < after) last = before;
                else if (!after || after + 1 < before) first = size - after;
            }
            for (; first < last; ++first) lift(locate<C>(sequence_, first), 1, first);
        }
    }

    // Returns whether the value was moved out. With `only_inside`, the watches of the value as a whole stay.
    template <class T> __attribute__((noinline)) bool remove(T& value, bool only_inside = false, bool buries = true) {
        Extent extent = cxxmirror::extent_of(value);
        extent.largest -= only_inside;
        const bool is_taken = take_out(extent, only_inside ? cxxmirror::occupant(value, 0) : 0);
        if constexpr (Moves) {
            if (!is_taken && !(buries && has(kBuries))) return false;
            auto* remnant = new Remnant<std::remove_const_t<T>>(std::move(value));
            remnant->set_harmless(!has(kBuries));
            leave_to(remnant, cxxmirror::extent_of(remnant->value).start - extent.start);
            return true;
        }
        return end_taken(), false;
    }

    template <class C> static bool may_hold(C& container) {
        if constexpr (is_contiguous<C> && std::is_trivially_destructible_v<typename C::value_type>) {
            return is_held({Slot(container.data()), container.size() * sizeof(*container.data())});
        }
        return is_watched();
    }

    template <class C> void remove_each(const Slice<C>& slice) {
        if constexpr (has_addresses<C>) {
            if (has(kBuries) || (slice.count < 16 ? is_watched() : may_hold(slice.sequence))) {
                slice.each([&](std::size_t, auto& element) { remove(element); });
            }
        }
    }

    // Only those that are held: the caller buries the container with the rest.
    template <class C> __attribute__((noinline)) void remove_all(C& container) {
        if constexpr (is_keyed<C>) {
            for (auto at = container.begin(); at != container.end();) {
                if (auto entry = at; ++at, is_held(cxxmirror::extent_of(value_in<C>(entry)))) remove_entry(container, entry);
            }
        } else if constexpr (has_links<C>) {
            for (auto at = container.begin(); at != container.end();) {
                if (auto node = at++; is_held(cxxmirror::extent_of(*node))) unlink(container, node);
            }
        } else if constexpr (has_addresses<C>) {
            if (!may_hold(container)) return;
            for (auto& element : container) remove(element, false, false);
        }
    }

    template <class C> void unlink_each(const Slice<C>& slice) {
        auto at = cxxmirror::nth(slice.sequence, slice.start);
        for (std::size_t i = 0; i < slice.count; ++i) {
            if (i) std::advance(at, slice.step - 1);
            unlink(slice.sequence, at++);
        }
    }

    // The node of a list leaves as it is, so its element need not be one that can be moved.
    template <class C, class I> __attribute__((noinline)) void unlink(C& list, I at) {
        end_iterators_on(*at);
        if (!take_out(cxxmirror::extent_of(*at)) && !has(kBuries)) return void(list.erase(at));
        auto* remnant = new Remnant<C>(list.get_allocator());
        remnant->set_harmless(!has(kBuries));
        remnant->value.splice(remnant->value.end(), list, at);
        leave_to(remnant, 0);
    }

    // Their watches alone have no size.
    template <class T> void end_iterators_on(const T& element) { take_out({Slot(__builtin_addressof(element)), 1, 0}); }

    // Returns whether the entry has left the container. A node stays where it is, so nothing need move.
    template <class C, class I> bool remove_entry(C& container, I at) {
        end_iterators_on(*at);
        if constexpr (has_nodes<C>) {
            const Extent extent = cxxmirror::extent_of(value_in<C>(at));
            if (!take_out(extent) && !has(kBuries)) return false;
            auto* remnant = new Remnant<decltype(container.extract(at))>(container.extract(at));
            remnant->set_harmless(!has(kBuries));
            if constexpr (is_map<C>) leave_to(remnant, cxxmirror::extent_of(remnant->value.mapped()).start - extent.start);
            else leave_to(remnant, cxxmirror::extent_of(remnant->value.value()).start - extent.start);
            return true;
        } else {
            if constexpr (is_map<C>) remove(at->second);
            else if (take_out(cxxmirror::extent_of(*at))) end_taken();
            return false;
        }
    }

    // The watches of an object go with it to the wrapper that the call returns. A converted value leaves a copy.
    template <bool IsObject, class T, class E> T moved_out(E&& element) {
        if constexpr (std::is_lvalue_reference_v<E>) {
            const Extent extent = cxxmirror::extent_of(element);
            if constexpr (IsObject) {
                if (is_watched() && take_out(extent)) leave_with_result(extent.start);
            } else if (is_held(extent)) {
                if constexpr (Moves) {
                    T copy(element);
                    remove(element, false, false);
                    return copy;
                }
                remove(element);
            }
        }
        return std::move(element);
    }

    template <bool IsContainer, class P, class V> void overwrite(P&& place, V&& value, bool is_element) {
        using T = std::remove_reference_t<P>;
        if constexpr (std::is_lvalue_reference_v<P>) {
            if (Slot(__builtin_addressof(value)) == Slot(__builtin_addressof(place))) return;
            cxxmirror::renewed(place, value);
            // An element that is moved to another place would be left as a husk in its own.
            if (!std::is_lvalue_reference_v<V> && has(kTakesAlong) && is_element) {
                if (take_out({Slot(__builtin_addressof(value)), sizeof value, sizeof value})) end_taken();
            }
            constexpr bool has_elements = IsContainer || allocates_elements<T>;
            const bool leaves = is_element && has(kTakesAlong);
            const bool may_matter = has_elements || (has(kRenews) && !is_element) ? is_watched()
                : (leaves || has(kHolds | kRenews)) && is_held(cxxmirror::extent_of(place));
            if (may_matter || has(kBuries)) return exchange<IsContainer, has_elements>(place, static_cast<V&&>(value), leaves);
        }
        place = static_cast<V&&>(value);
    }

    template <bool IsContainer, bool HasElements, class T, class V>
    __attribute__((noinline)) void exchange(T& place, V&& value, bool leaves) {
        const bool removes = leaves || (has(kHolds) && !IsContainer);
        if constexpr (Moves || IsContainer) {
            T fresh(static_cast<V&&>(value));  // first, since it may fail, or lie in the old value
            is_undoable_ = !HasElements && !std::is_nothrow_move_constructible_v<T>;
            bool is_out = false;
            if constexpr (!IsContainer) is_out = removes && remove(place, !leaves, false);
            if constexpr (HasElements) {
                if (!is_out && is_watched()) remove_all(place);
            }
            if (!is_out && has(kBuries)) bury(new Remnant<T>(std::move(place)));
            place = std::move(fresh);
            is_undoable_ = false;
        } else {
            if (removes) remove(place, !leaves);
            Unlocked unlocked(has(kBuries));
            place = static_cast<V&&>(value);
        }
    }
};

}  // namespace cxxmirror
