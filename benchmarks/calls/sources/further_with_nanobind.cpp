#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/operators.h>
#include <nanobind/stl/bind_map.h>
#include <nanobind/stl/bind_vector.h>
#include <nanobind/stl/chrono.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/set.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>
#include <nanobind/trampoline.h>

#include "further.hpp"

namespace nb = nanobind;
using namespace nb::literals;
using namespace further;

// The containers that are members are live views, as cxxmirror's are. The others are converted.
NB_MAKE_OPAQUE(decltype(Car::parts))
NB_MAKE_OPAQUE(decltype(Car::trips))

struct PythonListener : Listener {
    NB_TRAMPOLINE(Listener);
    int moved(const std::string& name, const Vec& to, double speed) override { NB_OVERRIDE(moved, name, to, speed); }
    int volume(int level) const override { NB_OVERRIDE(volume, level); }
};

static void bind_classes(nb::module_& m) {
    nb::class_<Vec>(m, "Vec")
        .def(nb::init<int, int>())
        .def(nb::self + nb::self)
        .def(nb::self == nb::self)
        .def(nb::self += nb::self, nb::rv_policy::none)
        .def("__hash__", [](const Vec& point) { return std::hash<Vec>()(point); })
        .def("__copy__", [](const Vec& point) { return point; })
        .def_static("dimensions", &Vec::dimensions)
        .def_rw_static("precision", &Vec::precision)
        .def_rw("x", &Vec::x)
        .def_rw("y", &Vec::y);
    nb::enum_<Colour>(m, "Colour").value("red", Colour::red).value("green", Colour::green).value("blue", Colour::blue);
    nb::class_<Metres>(m, "Metres").def(nb::init_implicit<double>());
    nb::class_<Engine>(m, "Engine").def(nb::init<>()).def_rw("power", &Engine::power);

    nb::bind_map<decltype(Car::parts)>(m, "Parts");
    nb::bind_vector<decltype(Car::trips)>(m, "Trips");
    nb::class_<Car>(m, "Car")
        .def(nb::init<>())
        .def("attach", &Car::attach, nb::keep_alive<1, 2>())
        .def("power", &Car::power)
        .def("with_seats", &Car::with_seats, nb::rv_policy::reference)
        .def("label", &Car::label)
        .def_rw("seats", &Car::seats)
        .def_rw("name", &Car::name)
        .def_rw("position", &Car::position)
        .def_rw("parts", &Car::parts)
        .def_rw("trips", &Car::trips)
        .def_prop_ro("pressures", [](Car& car) { return nb::ndarray<nb::memview, int, nb::shape<4>>(car.pressures); });

    nb::class_<Series>(m, "Series")
        .def(nb::init<>())
        .def("__len__", &Series::size)
        .def("__contains__", &Series::contains)
        .def("__getitem__", [](const Series& series, std::size_t index) {
            if (index >= series.size()) throw nb::index_error();
            return series[index];
        });

    // A class has one base in nanobind, so the members of a second are bound on the class itself.
    nb::class_<Animal>(m, "Animal").def_rw("legs", &Animal::legs);
    nb::class_<Dog, Animal>(m, "Dog").def(nb::init<>()).def("tag", [](const Dog& dog) { return dog.tag(); });

    nb::class_<Listener, PythonListener>(m, "Listener")
        .def(nb::init<>())
        .def("moved", &Listener::moved)
        .def("volume", &Listener::volume);
}

// Only the function that has defaults names its parameters: names select a slower dispatcher.
NB_MODULE(further_with_nanobind, m) {
    bind_classes(m);
    m.def("get_verbosity", [] { return verbosity; });

    m.def("padded", &padded, "value"_a, "left"_a = 1, "right"_a = 2);
    m.def("many", &many);
    m.def("kind", nb::overload_cast<int>(&kind));
    m.def("kind", nb::overload_cast<double>(&kind));
    m.def("kind", nb::overload_cast<const std::string&>(&kind));
    m.def("kind", nb::overload_cast<const Vec&>(&kind));
    m.def("first", &first);

    m.def("after", &after);
    m.def("opposite", &opposite);
    m.def("next_letter", &next_letter);
    m.def("flip_lowest", &flip_lowest);
    m.def("halve", &halve);
    m.def("twice", &twice);

    m.def("view_length", &view_length);
    m.def("byte_count", [](nb::bytes data) { return byte_count(std::string(data.c_str(), data.size())); });
    m.def("echo", &echo);

    m.def("or_zero", &or_zero);
    m.def("if_even", &if_even);
    m.def("record", &record);
    m.def("ranks", &ranks);
    m.def("primes", &primes);
    m.def("echo_words", &echo_words);
    m.def("last_x", &last_x);
    m.def("repeat", &repeat);
    m.def("echo_rows", &echo_rows);
    m.def("mark_first", [](std::vector<double> values) {
        mark_first(values);
        return values;
    });
    m.def("ends", [](nb::ndarray<const double, nb::ndim<1>, nb::c_contig, nb::device::cpu> values) {
        return ends({values.data(), values.size()});
    });

    m.def("moment", &moment);
    m.def("delay", &delay);
    m.def("location", &location);

    m.def("in_feet", &in_feet);
    m.def("shared_engine", &shared_engine);
    m.def("power_of", &power_of);
    m.def("adopt", &adopt);

    m.def("with_point", &with_point);
    m.def("with_text", &with_text);
    m.def("notify", &notify);
    m.def("volume_of", &volume_of);
}
