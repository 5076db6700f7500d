// Stands for another library, which host.hpp only uses.
#pragma once

namespace shapes {

struct Printer {};
struct Weight {
    int grams;
};

template <class T> struct Pair {
    T first, second;
    Pair(T first, T second) : first(first), second(second) {}
    Pair<Pair> twice() const { return {*this, *this}; }
    T sum() const { return first + second; }
};
using Point = Pair<int>;

struct Circle {
    Circle(int radius) : centre(0, 0), radius(radius) {}
    Point corner() const { return {centre.first + radius, centre.second + radius}; }
    void print(Printer&) const {}
    Point centre;
    int radius;
};

}  // namespace shapes
