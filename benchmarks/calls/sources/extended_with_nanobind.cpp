#include <nanobind/make_iterator.h>
#include <nanobind/nanobind.h>
#include <nanobind/stl/bind_vector.h>
#include <nanobind/stl/chrono.h>
#include <nanobind/stl/complex.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/set.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/variant.h>
#include <nanobind/trampoline.h>

#include "extended.hpp"

namespace nb = nanobind;
using namespace nb::literals;
using namespace extended;

struct PythonShape : Shape {
    NB_TRAMPOLINE(Shape);
    int sides(int scale) const override { NB_OVERRIDE(sides, scale); }
    int corners(int scale) const override { NB_OVERRIDE(corners, scale); }
};

// nanobind makes no function pointers, so the callable waits here for a function that captures nothing.
static thread_local nb::handle pending;

static int call_pending(int value) { return nb::cast<int>(pending(value)); }

// Only what is called with keywords names its parameters: names select a slower dispatcher.
NB_MODULE(extended_with_nanobind, m) {
    nb::class_<Size>(m, "Size").def(nb::init<int, int>()).def_rw("width", &Size::width).def_rw("height", &Size::height);
    nb::class_<Options>(m, "Options")
        .def(nb::init<int, double, bool>(), "retries"_a, "timeout"_a, "verbose"_a)
        .def_rw("retries", &Options::retries)
        .def_rw("timeout", &Options::timeout)
        .def_rw("verbose", &Options::verbose);
    nb::class_<Window>(m, "Window").def(nb::init<>()).def_rw("size", &Window::size);

    // nanobind takes a base to be at its object's address. A virtual one is not, so C++ has to do the cast.
    nb::class_<Node>(m, "Node").def("id", &Node::id);
    nb::class_<Leaf>(m, "Leaf").def(nb::init<>()).def("id", [](const Leaf& leaf) { return leaf.id(); });
    m.def("id_of", [](const Leaf& leaf) { return id_of(leaf); });
    m.def("id_of", &id_of);

    nb::class_<Token>(m, "Token").def_rw("value", &Token::value);
    m.def("issue", &issue);
    m.def("redeem", &redeem);

    m.def("ticks", &ticks);
    m.def("real_part", &real_part);
    m.def("path_length", &path_length);
    m.def("set_size", &set_size);
    m.def("map_size", &map_size);
    m.def("alternative", &alternative);

    nb::class_<Shape, PythonShape>(m, "Shape")
        .def(nb::init<>())
        .def("sides", &Shape::sides)
        .def("corners", &Shape::corners);

    nb::bind_vector<std::vector<int>>(m, "IntVector");
    nb::class_<Bag>(m, "Bag").def(nb::init<>()).def_rw("items", &Bag::items);
    m.def("last", &last);
    nb::class_<Digits>(m, "Digits").def(nb::init<>()).def(
        "__iter__",
        [](const Digits& digits) {
            return nb::make_iterator(nb::type<Digits>(), "Iterator", digits.begin(), digits.end());
        },
        nb::keep_alive<0, 1>());

    m.def("divide", [](int a, int b) {
        int quotient = 0;
        bool divided = divide(a, b, quotient);
        return std::pair(divided, quotient);
    });

    m.def("apply", &extended::apply);
    m.def("apply_pointer", [](nb::callable function, int value) {
        pending = function;
        return apply_pointer(&call_pending, value);
    });
}
