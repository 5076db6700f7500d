// Converters for containers. They go by shape, so a library's own containers can use them too.
#pragma once

#include <vector>

#include "values.hpp"

namespace cxxmirror {

// Moves an element out of a container that is itself an rvalue.
template <class Container, class T> decltype(auto) element_of(T&& element) {
    if constexpr (std::is_lvalue_reference_v<Container>) return static_cast<T&&>(element);
    else return std::move(element);
}

template <class C, class BoxOne> Boxed box_each(C& container, BoxOne box_one) {
    Reference list(host.new_list(std::distance(container.begin(), container.end())));
    std::ptrdiff_t index = 0;
    for (auto&& element : container) host.set_list_item(list.get(), index++, checked(box_one(element)));
    return list.take();
}

template <class E> struct Listed {
    template <class V> static Boxed box(V&& value) {
        return box_each(value, [](auto& element) { return E::box(element_of<V>(element)); });
    }
};

// Of each pair of overloads, a container that has the quicker way takes the first.
template <class C> auto reserve(C& container, std::size_t size, int) -> decltype(void(container.reserve(size))) {
    container.reserve(size);
}
template <class C> void reserve(C&, std::size_t, long) {}

template <class C, class T> auto add_last(C& container, T&& item, int) -> decltype(void(container.push_back(static_cast<T&&>(item)))) {
    container.push_back(static_cast<T&&>(item));
}
template <class C, class T> void add_last(C& container, T&& item, long) { container.insert(container.end(), static_cast<T&&>(item)); }

template <class C, class K, class V>
auto add_entry(C& map, K&& key, V&& value, int) -> decltype(void(map.emplace_hint(map.end(), static_cast<K&&>(key), static_cast<V&&>(value)))) {
    map.emplace_hint(map.end(), static_cast<K&&>(key), static_cast<V&&>(value));
}
template <class C, class K, class V> void add_entry(C& map, K&& key, V&& value, long) {
    map.emplace(static_cast<K&&>(key), static_cast<V&&>(value));
}

// A sequence or a set. Record: count, address of that many slots.
template <class C, class E> struct Sequence : Listed<E> {
    static C load(Slot slot, Scratch* scratch = nullptr) {
        C result;
        const Slot* items = record(record(slot)[1]);
        const Slot count = record(slot)[0];
        cxxmirror::reserve(result, count, 0);
        for (Slot i = 0; i < count; ++i) cxxmirror::add_last(result, E::load(items[i], scratch), 0);
        return result;
    }
};

// The same record, but the elements are packed as C++ lays them out.
template <class C, class T, class E> struct Packed : Listed<E> {
    static C load(Slot slot, Scratch* = nullptr) {
        const T* items = address<const T>(record(slot)[1]);
        return C(items, items + record(slot)[0]);
    }
};

struct Bytes {
    template <class C> static Boxed box(const C& value) {
        return host.from_bytes(value.empty() ? "" : reinterpret_cast<const char*>(value.data()), value.size());
    }
};

template <class C, class E> struct Fixed : Listed<E> {
    static C load(Slot slot, Scratch* scratch = nullptr) {
        return make(record(record(slot)[1]), scratch, std::make_index_sequence<std::tuple_size<C>::value>());
    }
    template <std::size_t... I> static C make(const Slot* items, Scratch* scratch, std::index_sequence<I...>) {
        return C{{E::load(items[I], scratch)...}};
    }
};

// A view of converted elements, which live in the scratch.
template <class S, class T, class E> struct Span {
    static S load(Slot slot, Scratch* scratch) {
        std::vector<T>& items = scratch->keep(std::vector<T>());
        items.reserve(record(slot)[0]);
        for (Slot i = 0; i < record(slot)[0]; ++i) items.push_back(E::load(record(record(slot)[1])[i], scratch));
        return S(items.data(), items.size());
    }
    static Boxed box(const S& value) { return Listed<E>::box(value); }
};

// A view of Python's memory.
template <class S, class T, class E> struct PackedSpan {
    static S load(Slot slot, Scratch* = nullptr) { return S(address<T>(record(slot)[1]), std::size_t(record(slot)[0])); }
    static Boxed box(const S& value) {
        if constexpr (std::is_const_v<T>) return Listed<E>::box(value);
        else return TupleBuilder(2).add(Pointer<T>::box(value.data())).add(host.from_unsigned(value.size())).take();
    }
};

// Only the compiler can construct an initializer_list, but both standard libraries lay it out like this.
template <class T> struct Elements {
    Elements(const T* data, std::size_t size) : data(data), size(size) {}
    const T* data;
    std::size_t size;
};

template <class T, class E> struct Braced {
    static std::initializer_list<T> load(Slot slot, Scratch* scratch = nullptr) {
        return __builtin_bit_cast(std::initializer_list<T>, E::load(slot, scratch));
    }
};

// A container moved to the heap and seen as a native array. Boxed: first element, count, holder.
template <class C> struct HeldArray {
    template <class V> static Boxed box(V&& value) {
        if (value.empty()) return none();
        auto* held = new Held<C>(static_cast<V&&>(value));
        return TupleBuilder(3)
            .add(host.from_unsigned((Slot)held->value.data()))
            .add(host.from_unsigned(held->value.size()))
            .add(Pointer<Node>::box(held))
            .take();
    }
};

// Record: count, address of alternating key and value slots. Boxed: a list of pairs.
template <class C, class K, class V> struct Map {
    static C load(Slot slot, Scratch* scratch = nullptr) {
        C result;
        const Slot* items = record(record(slot)[1]);
        const Slot count = record(slot)[0];
        cxxmirror::reserve(result, count, 0);
        for (Slot i = 0; i < count; ++i) {
            cxxmirror::add_entry(result, K::load(items[2 * i], scratch), V::load(items[2 * i + 1], scratch), 0);
        }
        return result;
    }
    template <class M> static Boxed box(M&& value) {
        return box_each(value, [](auto& entry) {
            return TupleBuilder(2).add(K::box(entry.first)).add(V::box(element_of<M>(entry.second))).take();
        });
    }
};

// A pair or a tuple. Record: one slot per member.
template <class T, class... E> struct Tuple {
    static T load(Slot slot, Scratch* scratch = nullptr) {
        [[maybe_unused]] const Slot* item = record(slot);
        return T{E::load(*item++, scratch)...};
    }
    template <class V> static Boxed box(V&& value) {
        return box_members(static_cast<V&&>(value), std::index_sequence_for<E...>());
    }
    template <class V, std::size_t... I> static Boxed box_members(V&& value, std::index_sequence<I...>) {
        using std::get;
        TupleBuilder tuple(sizeof...(E));
        (tuple.add(E::box(get<I>(static_cast<V&&>(value)))), ...);
        return tuple.take();
    }
};

// Null, or a record of one slot. Boxed: a tuple of no or one item.
template <class O, class E> struct Optional {
    static O load(Slot slot, Scratch* scratch = nullptr) { return slot ? O(E::load(*record(slot), scratch)) : O(); }
    template <class V> static Boxed box(V&& value) {
        if (!value.has_value()) return TupleBuilder(0).take();
        return TupleBuilder(1).add(E::box(*static_cast<V&&>(value))).take();
    }
};

// A pointer to a converted value, which crosses as an optional does.
template <class T, class E> struct Nullable {
    static T* load(Slot slot, Scratch* scratch) {
        return slot ? __builtin_addressof(scratch->keep<T>(E::load(*record(slot), scratch))) : nullptr;
    }
    static Boxed box(const T* value) { return value ? TupleBuilder(1).add(E::box(*value)).take() : TupleBuilder(0).take(); }
};

// A smart pointer to a converted value, which crosses as an optional does.
template <class P, class E> struct HeldValue {
    using Value = std::remove_const_t<typename P::element_type>;
    static P load(Slot slot, Scratch* scratch = nullptr) {
        return slot ? P(new Value(E::load(*record(slot), scratch))) : P();
    }
    static Boxed box(const P& value) { return Nullable<Value, E>::box(value.get()); }
};

// The same record, for one type that comes in either of two ways.
template <class First, class Second> struct Either {
    static auto load(Slot slot, Scratch* scratch = nullptr) {
        return record(slot)[0] ? Second::load(record(slot)[1], scratch) : First::load(record(slot)[1], scratch);
    }
};

// The elements of a view, or those between a pair of iterators.
template <class T> struct Gathered : std::vector<T> {
    template <class Iterator> Gathered(std::pair<Iterator, Iterator> ends) : std::vector<T>(ends.first, ends.second) {}
    template <class Range> Gathered(Range&& range) {
        for (auto&& element : range) this->emplace_back(static_cast<decltype(element)&&>(element));
    }
};

// What a queue or a stack keeps its elements in.
template <class Adaptor> const auto& underlying(const Adaptor& adaptor) {
    struct Access : Adaptor { using Adaptor::c; };
    return adaptor.*&Access::c;
}

// Record and box: index, value.
template <class T, class... E> struct Variant {
    static T load(Slot slot, Scratch* scratch = nullptr) { return load_from<0, E...>(record(slot), scratch); }
    template <class V> static Boxed box(V&& value) {
        return TupleBuilder(2).add(host.from_unsigned(value.index())).add(box_from<0, E...>(static_cast<V&&>(value))).take();
    }

private:
    template <std::size_t I, class First, class... Rest> static T load_from(const Slot* fields, Scratch* scratch) {
        if constexpr (sizeof...(Rest) > 0) {
            if (fields[0] != I) return load_from<I + 1, Rest...>(fields, scratch);
        }
        return T(std::in_place_index<I>, First::load(fields[1], scratch));
    }
    template <std::size_t I, class First, class... Rest, class V> static Boxed box_from(V&& value) {
        using std::get;
        if constexpr (sizeof...(Rest) > 0) {
            if (value.index() != I) return box_from<I + 1, Rest...>(static_cast<V&&>(value));
        }
        return First::box(get<I>(static_cast<V&&>(value)));
    }
};

}  // namespace cxxmirror
