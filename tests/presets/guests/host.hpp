#pragma once
#include <array>
#include <string>
#include <tuple>

#include "shapes/shapes.hpp"

namespace host {

inline int diameter(const shapes::Circle& circle) { return 2 * circle.radius; }

struct Amount {
    double value;
};
using Metres = const Amount&;
using Kilometres = Metres;
using Distance = Kilometres;
inline double near(Metres amount) { return amount.value; }
inline double far(Kilometres amount) { return amount.value; }
inline double farther(Distance amount) { return amount.value; }

struct Parcel {
    Parcel(std::string to, int grams) : to(to), grams(grams) {}
    Parcel(int width, int height, int depth) : grams(width * height * depth) {}
    template <class T> Parcel(T weight, decltype(T::grams) = 0) : grams(weight.grams) {}
    std::string to;
    int grams;
};
inline std::string label(const Parcel& parcel) { return parcel.to + std::to_string(parcel.grams); }

}  // namespace host
