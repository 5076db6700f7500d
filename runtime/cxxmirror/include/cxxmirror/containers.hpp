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

// A sequence or a set. Record: count, address of that many slots.
template <class C, class E> struct Sequence : Listed<E> {
    static C load(Slot slot, Scratch* scratch = nullptr) {
        C result;
        const Slot* items = record(record(slot)[1]);
        for (Slot i = 0; i < record(slot)[0]; ++i) result.insert(result.end(), E::load(items[i], scratch));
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
        for (Slot i = 0; i < record(slot)[0]; ++i) {
            result.emplace(K::load(items[2 * i], scratch), V::load(items[2 * i + 1], scratch));
        }
        return result;
    }
    template <class M> static Boxed box(M&& value) {
        return box_each(value, [](auto& entry) {
            return TupleBuilder(2).add(K::box(entry.first)).add(V::box(element_of<M>(entry.second))).take();
        });
    }
};

template <class C> auto keys_of(const C& map) {
    std::vector<typename C::key_type> keys;
    for (const auto& entry : map) keys.push_back(entry.first);
    return keys;
}

// As `list.insert` reads an index.
inline std::size_t insertion_point(long index, std::size_t size) {
    if (index < 0) return std::size_t(-index) > size ? 0 : size + index;
    return std::size_t(index) > size ? size : index;
}

template <class C> auto take(C& container, std::size_t index) {
    auto position = std::next(container.begin(), index);
    typename C::value_type value = std::move(*position);
    container.erase(position);
    return value;
}

template <class C> auto take_at(C& map, const typename C::key_type& key) {
    typename C::mapped_type value = std::move(map.at(key));
    map.erase(map.find(key));
    return value;
}

template <class C> void insert_all(C& container, C values) {
    for (auto&& value : values) container.push_back(std::move(value));
}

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
    explicit Copied(const T& source) : Place<T>(this), copy(source) { this->element = __builtin_addressof(copy); }
    T copy;
};

// A Python iterator's place in a C++ range. It steps late, so the last element read stays valid.
// A range that `Drains` cannot be walked when it is const.
template <bool Drains, class Begin, class End, class Element = decltype(*std::declval<Begin&>()),
          class T = std::remove_reference_t<Element>>
struct Cursor : Place<T> {
    Cursor(Begin begin, End end) : Place<T>(this), position(std::move(begin)), end(std::move(end)) {}

    // 0 at the end, and 2 if the next step would overwrite the element.
    int advance() {
        if (std::exchange(started, true)) ++position;
        if (!(position != end)) return 0;
        if constexpr (std::is_lvalue_reference_v<Element>) this->element = __builtin_addressof(*position);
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
    bool started = false;
};

template <bool Drains = false, class Begin, class End> Cursor<Drains, Begin, End>* new_cursor(Begin begin, End end) {
    return new Cursor<Drains, Begin, End>(std::move(begin), std::move(end));
}

}  // namespace cxxmirror
