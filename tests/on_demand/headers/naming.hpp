// Templates whose instances Python names in brackets. The header itself uses only Stack<int> and Stack<double>.
#pragma once
#include <complex>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

namespace naming {
enum class Unit { metre = 1, inch = 2 };
struct Point { int x = 0, y = 0; };
struct Tracked {
    static inline int alive = 0;
    Tracked() { ++alive; }
    Tracked(const Tracked& other) : mark(other.mark) { ++alive; }
    Tracked& operator=(const Tracked&) = default;
    ~Tracked() { --alive; }
    int mark = 7;
};
using Byte = unsigned char;
inline constexpr int page = 8;

template <class A, class B> bool same() { return std::is_same_v<A, B>; }

template <class T> struct Ends { T first, last; };
template <class T> class Stack {
public:
    void push(const T& item) { items_.push_back(item); }
    T& top() { return items_.at(items_.size() - 1); }
    std::size_t size() const { return items_.size(); }
    auto begin() const { return items_.begin(); }
    auto end() const { return items_.end(); }
    const T& operator[](std::size_t i) const { return items_[i]; }
    Stack& operator+=(const T& item) { return push(item), *this; }
    friend Stack operator+(Stack a, const Stack& b) { for (const T& item : b) a.push(item); return a; }
    Ends<T> ends() const { return {items_.front(), items_.back()}; }
    T doubled_top() const { return items_.back() + items_.back(); }
    template <class U> U top_as() const { return static_cast<U>(items_.back()); }
private:
    std::vector<T> items_;
};
using Reals = Stack<double>;
inline Stack<int> primes() { Stack<int> s; s.push(2), s.push(3); return s; }
inline int total(const Stack<int>& s) { int sum = 0; for (int n : s) sum += n; return sum; }
template <class T> Stack<T> stack_of(const T& item) { Stack<T> s; s.push(item); return s; }
template <class T> std::size_t depth(const Stack<T>& s) { return s.size(); }
template <class T> void swallow(std::unique_ptr<Stack<T>>) {}

template <class T, int N> struct Grid { int cells() const { return N * N; } T fill{}; };
template <bool On> int lamp() { return On ? 60 : 0; }
template <Unit U> double in_millimetres(double length) { return length * (U == Unit::inch ? 25.4 : 1000); }
template <auto V> std::string kind_of() {
    return std::is_same_v<decltype(V), bool> ? "bool" : std::is_enum_v<decltype(V)> ? "enum" : "integer";
}

namespace space {
struct Point { double x = 0, y = 0, z = 0; };
template <class T> struct Box { T content; };
}

struct Dial {
    double level = 2.75;
    template <class T> T get() const { return static_cast<T>(level); }
    template <class T> static int bytes() { return sizeof(T); }
};

inline int volume = 0;
inline int next_ticket() { static int last = 0; return ++last; }
template <class T> T ticket() { return T(next_ticket()); }
template <class T> T louder() { return T(++volume); }
template <class T> struct Census { static inline int count = 0; };
template <class T> int enrol() { return ++Census<T>::count; }

template <class T> struct Filter {
    virtual ~Filter() = default;
    virtual T apply(const T& value) const = 0;
    T twice(const T& value) const { return apply(apply(value)); }
};
template <class T> struct Pipeline {
    void add(std::shared_ptr<Filter<T>> filter) { filters_.push_back(std::move(filter)); }
    T run(T value) const { for (auto& filter : filters_) value = filter->apply(value); return value; }
private:
    std::vector<std::shared_ptr<Filter<T>>> filters_;
};

template <class T> struct Bits {
    static_assert(std::is_integral_v<T>, "Bits needs a whole number");
    int width() const { return 8 * sizeof(T); }
};
template <class T> int blank_length() { return int(T().length()); }
}
