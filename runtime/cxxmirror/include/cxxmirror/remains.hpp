// What outlives its place in C++ because Python still points at it.
#pragma once

#include "core.hpp"

// The watches that hold it share it.
struct CxxRemains : cxxmirror::Node {
    long holders = 0;
};

namespace cxxmirror {

template <class T> struct Remnant : CxxRemains {
    template <class... A>
    explicit Remnant(A&&... arguments) : CxxRemains{{&destroy_remnant, nullptr}}, value(static_cast<A&&>(arguments)...) {}
    static void destroy_remnant(Node* node) { delete static_cast<Remnant*>(node); }
    T value;
};

}  // namespace cxxmirror
