#pragma once
#include <string>
#include <vector>
#include "rate.hpp"
#ifndef BONUS
#define BONUS 0
#endif
namespace shop {
inline int version() { return 1; }
template <class T> T priced(T amount) { return amount * rate + BONUS; }
template <class T> T larger(T a, T b) { return a < b ? b : a; }
template <class F> int ask(F f) { return f(20); }
template <class T> struct Shelf {
    explicit Shelf(T first) : items{first} {}
    template <class U> U count() const { return U(items.size()); }
    std::vector<T> items;
};
template <int N> struct Aisle { int number() const { return N; } };
template <int N> int doubled() { return 2 * N; }
template <class T> int weight() { static_assert(sizeof(T) < 8, "too heavy to lift"); return sizeof(T); }
}
