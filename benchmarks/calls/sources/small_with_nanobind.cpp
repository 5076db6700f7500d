#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "small.hpp"

namespace nb = nanobind;
using namespace small;

NB_MODULE(small_with_nanobind, m) {
    nb::class_<Point>(m, "Point")
        .def(nb::init<double, double>())
        .def("dot", &Point::dot)
        .def_rw("x", &Point::x)
        .def_rw("y", &Point::y);
    nb::class_<Counter>(m, "Counter").def(nb::init<>()).def("add", &Counter::add).def("total", &Counter::total);
    m.def("add", &add);
    m.def("greet", &greet);
    m.def("first", &first);
}
