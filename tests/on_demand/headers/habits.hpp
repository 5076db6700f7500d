// Shapes that template libraries commonly have.
#pragma once
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace habits_1_2 {
struct Versioned { int number = 12; };
inline int hidden() { return 0; }
template <class T> T shown(T value) { return value; }
}

namespace habits {
using namespace habits_1_2;
inline int hidden() { return 1; }

template <class T> struct Length {
    T metres;
    explicit Length(T metres) : metres(metres) {}
    template <class S> Length(const Length<S>& other) : metres(T(other.metres)) {}
};
using LengthF = Length<float>;
using LengthD = Length<double>;

struct Vec { double x = 3; const double* data() const { return &x; } };
struct Ref { template <class V> Ref(const V& v) : first(v.data()) {} const double* first; };
inline double first(const Ref& ref) { return *ref.first; }

template <class V> struct Slot {
    V held = 17;
    template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
    friend bool operator==(const Slot& slot, const T& other) { return slot.held == other; }
};
struct Lowest { template <class T> bool operator<(T) const { return true; } };

struct Scale {
    template <class T> int weigh(T*) const { return sizeof(T); }
    int weigh(void*) const { return -1; }
};

struct Unchecked { std::string_view text; };
struct Pattern {
    template <class S, std::enable_if_t<std::is_convertible_v<const S&, std::string_view>, int> = 0>
    consteval Pattern(const S& text) : text(text) {}
    Pattern(Unchecked given) : text(given.text) {}
    std::string_view text;
};
template <class... Ts> std::string fill(Pattern pattern, Ts...) {
    return std::string(pattern.text) + std::to_string(sizeof...(Ts));
}

template <class It> struct Span { It begin, end; int sum() const { int n = 0; for (It at = begin; at != end; ++at) n += *at; return n; } };
template <class Range> auto span_of(Range&& range) { return Span<const int*>{range.data(), range.data() + range.size()}; }
template <class T> double consume(T&& vec) {
    static_assert(!std::is_lvalue_reference_v<T>, "only temporaries");
    return vec.x;
}

template <class It> int sum_of(It first, int count) { int n = 0; while (count--) n += *first++; return n; }
template <class It> void count_into(It first, int count) { for (int n = 0; n < count; ++n) *first++ = n; }
template <class T> bool is_set(T value) { return !!value; }
template <class T> void bump(T& number) { number += T(1.0); }

template <class Key> struct Table {
    struct Cursor { int at = 0; int value() const { return at; } };
};
template <class T> class Map {
    struct Key {};
public:
    using iterator = typename Table<Key>::Cursor;
    explicit Map(int size = 0, const std::allocator<T>& = {}) : size(size) {}
    iterator find(int at) const { return {at}; }
    template <class U> iterator emplace(U) { return {size++}; }
    int size;
};
inline const char* pick(double) { return "double"; }
inline const char* pick(int, const std::allocator<int>& = {}) { return "int"; }

template <class> struct Result;
template <class T> struct Result<void (*)(T)> { using type = T; };
struct Guarded {
    int twice(const char*) const { return -1; }
    template <class T> typename Result<void (*)(T)>::type twice(T value) const { return 2 * value; }
};

template <class T> struct View {
    void set(const T& value) { seen = &value; }
    T get() const { return *seen; }
    const T* seen = nullptr;
};
template <class T> struct Failure : std::runtime_error { Failure(T code) : runtime_error("failed"), code(code) {} T code; };
template <class T> void fail(T code) { throw Failure<T>(code); }
template <class T> T distance(T from, T in) { return in - from; }
template <class T> struct Ends { T first, last; };
template <class T> Ends(T, T) -> Ends<T>;
template <class F> auto applied(F f, int n) { return f(n); }
inline int twice(int n) { return 2 * n; }
inline double half(int n) { return n / 2.0; }
template <int I> struct Endless { static constexpr int value = Endless<I + 1>::value; };

enum Sign { positive, negative };
template <Sign S> struct Number { template <class T> Number(T n) : value(S ? -n : n) {} int value; };
}
