// Telling whether two converted values are equal. This follows their converters and never uses `operator==`, which
// an element may lack, or may define to ignore some of its state.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "containers.hpp"

namespace cxxmirror {

struct Digest {
    std::string bytes;
    std::size_t weight = 0;  // roughly the memory that the elements take

    void add_bytes(const void* data, std::size_t size) { bytes.append(static_cast<const char*>(data), size); }
    template <class T> void add_scalar(T value) {
        // A long double has padding, and crosses as a double.
        std::conditional_t<std::is_floating_point_v<T>, double, T> plain = value;
        add_bytes(&plain, sizeof plain);
    }
};

// Two results with the same bytes are equal, apart from their opaque objects.
struct ResultDigest : Digest {
    struct Opaque {
        void* object;
        void (*assign)(void* target, const void* source);
    };
    std::vector<Opaque> opaque;
    bool is_unique = false;  // it holds an object that can be neither compared nor assigned

    template <class T> void add_object(const T& value) {
        if constexpr (std::has_unique_object_representations_v<T>) {
            add_bytes(__builtin_addressof(value), sizeof value);
        } else if constexpr (std::is_copy_assignable_v<T>) {
            auto assign = [](void* target, const void* source) { *(T*)target = *(const T*)source; };
            opaque.push_back({(void*)__builtin_addressof(value), assign});
        } else {
            is_unique = true;
        }
    }
};

// An object that is more than its bytes stands for its address.
struct ArgumentDigest : Digest {
    template <class T> static auto is_plain(const T*) -> decltype(void(sizeof(T)), std::is_trivially_copyable<T>());
    static std::false_type is_plain(...);

    template <class T> void add_object(const T& value) {
        auto* place = __builtin_addressof(value);
        if constexpr (decltype(is_plain(place))::value) add_bytes((const void*)place, sizeof value);
        else add_scalar(place);
    }
};

template <class Converter, class = void> constexpr bool is_coded = false;
template <class Converter> constexpr bool is_coded<Converter, std::void_t<typename Converter::Inner>> = true;

// A converter that is not listed below makes a value type, a scalar or a whole object.
template <class Converter> struct Digester {
    template <class D, class T> static void add(D& digest, const T& value) {
        if constexpr (is_coded<Converter>) Digester<typename Converter::Inner>::add(digest, Converter::inner(value));
        else if constexpr (std::is_scalar_v<T>) digest.add_scalar(value);
        else digest.add_object(value);
    }
};

struct TextDigester {
    template <class S> static void add(Digest& digest, const S& text) {
        digest.add_scalar(text.size());
        digest.add_bytes(text.data(), text.size() * sizeof *text.data());
    }
};
template <class S, class Char> struct Digester<Text<S, Char>> : TextDigester {};

template <class Char> struct Digester<CString<Char>> {
    static void add(Digest& digest, const Char* text) {
        digest.add_scalar(text != nullptr);
        if (text) TextDigester::add(digest, std::basic_string_view<Char>(text));
    }
};

template <class T, TypeName... Harmless> struct Digester<Shared<T, Harmless...>> {
    template <class P> static void add(Digest& digest, const P& pointer) {
        digest.add_scalar(pointer.get());
        digest.weight += 1 << 15;  // It keeps an object of any size alive.
    }
};

// An opaque key may be assigned in place only if it stays in its bucket.
template <class C, class K>
auto add_bucket(Digest& digest, const C& table, const K& key, int) -> decltype(void(table.hash_function()(key))) {
    digest.add_scalar(table.hash_function()(key));
}
template <class C, class K> void add_bucket(Digest&, const C&, const K&, long) {}

template <class E> struct RangeDigester {
    template <class D, class C> static void add(D& digest, const C& range) {
        digest.add_scalar(std::distance(range.begin(), range.end()));
        for (const auto& element : range) {
            add_bucket(digest, range, element, 0);
            Digester<E>::add(digest, element);
            digest.weight += sizeof element;
        }
    }
};
template <class C, class E> struct Digester<Sequence<C, E>> : RangeDigester<E> {};
template <class C, class E> struct Digester<Fixed<C, E>> : RangeDigester<E> {};
template <class C, class T, class E> struct Digester<Packed<C, T, E>> : RangeDigester<E> {};
template <class S, class T, class E> struct Digester<Span<S, T, E>> : RangeDigester<E> {};
template <class S, class T, class E> struct Digester<PackedSpan<S, T, E>> : RangeDigester<E> {};

template <class C, class K, class V> struct Digester<Map<C, K, V>> {
    template <class D, class M> static void add(D& digest, const M& map) {
        digest.add_scalar(map.size());
        for (const auto& entry : map) {
            add_bucket(digest, map, entry.first, 0);
            Digester<K>::add(digest, entry.first);
            Digester<V>::add(digest, entry.second);
            digest.weight += sizeof entry + 4 * sizeof(void*);
        }
    }
};

template <class E> struct MaybeDigester {
    template <class D, class M> static void add(D& digest, const M& maybe) {
        digest.add_scalar(bool(maybe));
        if (maybe) Digester<E>::add(digest, *maybe);
    }
};
template <class O, class E> struct Digester<Optional<O, E>> : MaybeDigester<E> {};
template <class T, class E> struct Digester<Nullable<T, E>> : MaybeDigester<E> {};
template <class P, class E> struct Digester<HeldValue<P, E>> : MaybeDigester<E> {};

template <class T, class... E> struct Digester<Tuple<T, E...>> {
    template <class D> static void add(D& digest, const T& tuple) { add(digest, tuple, std::index_sequence_for<E...>()); }
    template <class D, std::size_t... I> static void add(D& digest, const T& tuple, std::index_sequence<I...>) {
        using std::get;
        (Digester<E>::add(digest, get<I>(tuple)), ...);
    }
};

template <class T, class... E> struct Digester<Variant<T, E...>> {
    template <class D> static void add(D& digest, const T& variant) {
        digest.add_scalar(variant.index());
        add(digest, variant, std::index_sequence_for<E...>());
    }
    template <class D, std::size_t... I> static void add(D& digest, const T& variant, std::index_sequence<I...>) {
        using std::get;
        ((variant.index() == I ? Digester<E>::add(digest, get<I>(variant)) : void()), ...);
    }
};

}  // namespace cxxmirror
