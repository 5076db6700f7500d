#include <nanobind/eigen/dense.h>
#include <nanobind/eigen/sparse.h>
#include <nanobind/nanobind.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"

namespace nb = nanobind;
using namespace arrays;

NB_MODULE(arrays_with_nanobind, m) {
    m.def("corner", &corner);
    m.def("viewed_corner", &viewed_corner);
    m.def("trace", &trace);
    m.def("height", &height);
    m.def("width", nb::overload_cast<const Eigen::VectorXf&>(&width));
    m.def("width", nb::overload_cast<const Eigen::VectorXd&>(&width));
    m.def("first", &first);
    m.def("is_given", &is_given);
    m.def("with_norm", &with_norm);
    m.def("count", &count);
    m.def("apply", &arrays::apply);
    m.def("filled", &filled);
    m.def("last", &last);
    m.def("identity", &identity);
    nb::class_<Body>(m, "Body")
        .def(nb::init<>())
        .def_rw("position", &Body::position)
        .def("rotational", [](Body& body) { return Eigen::Ref<Eigen::MatrixXd>(body.rotational()); },
             nb::rv_policy::reference_internal);
}
