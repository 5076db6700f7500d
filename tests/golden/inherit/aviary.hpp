#pragma once
#include "../classes/zoo.hpp"

namespace aviary {

struct Bird : zoo::Animal {
    int legs() const override { return 2; }
    int wings() const { return 2; }
};

inline zoo::Animal* resident() { static Bird bird; return &bird; }
inline zoo::Weight heavier(const zoo::Weight& weight) { return weight.grams() + 1; }
inline void fly_away() { throw zoo::Escaped(); }

}  // namespace aviary
