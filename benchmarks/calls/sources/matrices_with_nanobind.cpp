#include <nanobind/eigen/dense.h>
#include <nanobind/nanobind.h>

#include "matrices.hpp"

namespace nb = nanobind;
using namespace matrices;

NB_MODULE(matrices_with_nanobind, m) {
    m.def("doubled", &doubled);
    m.def("scaling", &scaling);
    m.def("corner", &corner);
    m.def("set_corner", &set_corner);
    m.def("last", &last);
    m.def("square", &square);
    nb::class_<Layer>(m, "Layer").def(nb::init<>()).def_rw("weights", &Layer::weights);
}
