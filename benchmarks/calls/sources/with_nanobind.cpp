#include <nanobind/nanobind.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <nanobind/trampoline.h>

#include "subject.hpp"

namespace nb = nanobind;
using namespace subject;

struct PythonShape : Shape {
    NB_TRAMPOLINE(Shape, 1);
    int sides(int scale) const override { NB_OVERRIDE(sides, scale); }
};

// Only the function that is called with keywords names its parameters: names select a slower dispatcher.
NB_MODULE(with_nanobind, m) {
    using Unlocked = nb::call_guard<nb::gil_scoped_release>;
    nb::class_<Point>(m, "Point").def(nb::init<double, double>()).def_rw("x", &Point::x).def_rw("y", &Point::y);
    nb::class_<Counter>(m, "Counter")
        .def(nb::init<>())
        .def("size", &Counter::size)
        .def("at", &Counter::at)
        .def("mix", &Counter::mix)
        .def("distance", &Counter::distance)
        .def("copy", &Counter::copy)
        .def("corner", &Counter::corner, nb::rv_policy::reference_internal)
        .def_rw("count", &Counter::count);
    nb::class_<Shape, PythonShape>(m, "Shape").def(nb::init<>()).def("sides", &Shape::sides);
    m.def("add", &add);
    m.def("scale", &scale, nb::arg("value"), nb::arg("factor"));
    m.def("echo", &echo);
    m.def("pick", nb::overload_cast<const Point&>(&pick));
    m.def("pick", nb::overload_cast<const Counter&>(&pick));
    m.def("pick", nb::overload_cast<const std::string&>(&pick));
    m.def("pick", nb::overload_cast<double>(&pick));
    m.def("total", &total);
    m.def("out_of_line", &out_of_line, Unlocked());
    m.def("apply", &subject::apply);
    m.def("count_sides", &count_sides);
    m.def("refuse", &refuse);
}
