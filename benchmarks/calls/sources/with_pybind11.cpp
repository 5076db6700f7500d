#include <pybind11/functional.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "subject.hpp"

namespace py = pybind11;
using namespace subject;

struct PythonShape : Shape {
    int sides(int scale) const override { PYBIND11_OVERRIDE(int, Shape, sides, scale); }
};

PYBIND11_MODULE(with_pybind11, m) {
    using Unlocked = py::call_guard<py::gil_scoped_release>;
    py::class_<Point>(m, "Point")
        .def(py::init<double, double>())
        .def_readwrite("x", &Point::x)
        .def_readwrite("y", &Point::y);
    py::class_<Counter>(m, "Counter")
        .def(py::init<>())
        .def("size", &Counter::size)
        .def("at", &Counter::at)
        .def("mix", &Counter::mix)
        .def("distance", &Counter::distance)
        .def("copy", &Counter::copy)
        .def("corner", &Counter::corner, py::return_value_policy::reference_internal)
        .def_readwrite("count", &Counter::count);
    py::class_<Shape, PythonShape>(m, "Shape").def(py::init<>()).def("sides", &Shape::sides);
    m.def("add", &add);
    m.def("scale", &scale, py::arg("value"), py::arg("factor"));
    m.def("echo", &echo);
    m.def("pick", py::overload_cast<const Point&>(&pick));
    m.def("pick", py::overload_cast<const Counter&>(&pick));
    m.def("pick", py::overload_cast<const std::string&>(&pick));
    m.def("pick", py::overload_cast<double>(&pick));
    m.def("total", &total);
    m.def("out_of_line", &out_of_line, Unlocked());
    m.def("apply", &subject::apply);
    m.def("count_sides", &count_sides);
    m.def("refuse", &refuse);
}
