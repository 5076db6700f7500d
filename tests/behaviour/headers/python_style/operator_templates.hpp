#pragma once
#include <ostream>
#include <type_traits>

namespace python_style {

template <class T> struct Amount {
    T value;
    template <class U> Amount& operator*=(U factor) { return value *= factor, *this; }
};
template <class T> Amount<T> operator+(const Amount<T>& a, const Amount<T>& b) { return {a.value + b.value}; }
template <class T> Amount<T> operator-(const Amount<T>& a) { return {-a.value}; }
template <class T> Amount<T> operator*(T factor, const Amount<T>& a) { return {factor * a.value}; }
template <class A> struct Quotient {
    const A &above, &below;
    operator A() const { return {above.value / below.value}; }
};
template <class T> Quotient<Amount<T>> operator/(const Amount<T>& a, const Amount<T>& b) { return {a, b}; }
using Weight = Amount<float>;

template <class T> struct Scale {
    Scale(T factor = 2) : factor(factor) {}
    Scale(const Amount<T>&) : factor(0) {}
    T factor;
};
template <class T> Scale<T> operator*(const Scale<T>& a, const Scale<T>& b) { return a.factor * b.factor; }
template <class T> Scale<T> operator/(const Scale<T>& a, const Scale<T>& b) { return a.factor / b.factor; }
template <class T> Amount<T> operator*(const Scale<T>& a, const Amount<T>& b) { return {a.factor * b.value}; }
template <class T> Amount<T>& operator*=(Amount<T>& a, const Scale<T>& b) { return a.value *= b.factor, a; }
template <class T> Scale<T> operator+(const Scale<T>& a, const std::type_identity_t<Scale<T>>& b) {
    return a.factor + b.factor;
}
using Doubling = Scale<float>;

template <int Rows, int Columns> struct Grid {
    template <int K> Grid<Rows, K> operator*(const Grid<Columns, K>&) const { return {}; }
};
using Square = Grid<2, 2>;
using Column = Grid<2, 1>;

template <int A> struct Power { int value = 2; };
template <int A, int B> Power<A + B> operator*(Power<A>, Power<B>) { return {}; }
using Length = Power<1>;

struct Day { int number = 24; };
template <class Char> std::basic_ostream<Char>& operator<<(std::basic_ostream<Char>& out, const Day& day) {
    return out << "day " << day.number;
}

inline bool print(std::ostream* out) { return out && *out << Day(); }

}  // namespace python_style
