"""What a preset's helpers add to a package, and the forms of call that its rules allow."""

import numpy as np
import pytest

from support import bind_preset, run_generator

HEADER = """
#include <array>
#include <cstddef>
#include <memory>
#include <ostream>
#include <vector>
namespace kit {
template <class T> struct Ref {
    using value_type = T;
    Ref(const T* data, std::size_t size) : data_(data), size_(size) {}
    const T* data() const { return data_; }
    std::size_t size() const { return size_; }
    const T* begin() const { return data_; }
    const T* end() const { return data_ + size_; }
    const T* data_;
    std::size_t size_;
};
enum class Kind { one = 1, ten = 10 };
struct Options { Options(Kind kind = Kind::one) : kind(kind) {} Kind kind; };
inline long volume(Ref<long> sizes, Options options = {}) {
    long product = long(options.kind);
    for (long each : sizes) product *= each;
    return product;
}
inline long count(Ref<long> sizes, int more = 0) { return sizes.size() + more; }
inline int square(int, int) { return 1; }
inline int square(int, Options) { return 2; }
inline int pick(std::vector<int>) { return 1; }
inline int pick(std::array<int, 2>) { return 2; }

struct Part { int id = 7; };
inline std::ostream& operator<<(std::ostream& out, const Part& part) { return out << "part " << part.id; }
struct Holder {
    Part* operator->() const { return part.get(); }
    std::shared_ptr<Part> part = std::make_shared<Part>();
};
struct Label { explicit Label(int id) : id(id) {} int id; };
inline int id_of(const Label& label) { return label.id; }
inline int id_of(Label&&) { return -1; }
namespace io { inline int read() { return 20; } }
}
"""
HELPER = """
import sys

def read():
    return sys.modules[__package__].io._read() + 1

class Labels:
    __slots__ = ()

    def __init__(self, *digits):
        self._construct(int("".join(map(str, digits))))

    @classmethod
    def of(cls, part):
        return cls(part.id)
"""
# The helper is called wire.py, since the generated module has a `_wire` of its own that must not hide it.
PRESET = """
format = 1
name = "kit"
namespaces = ["kit"]
library.headers = ["kit.hpp"]
templates."kit::Ref" = "array_ref"
helpers = { python = ["wire.py"], exports = { %s = ["%s"] } }
rule = [
    { match = "kit::io::read", name = "_read" },
    { match = "kit::Holder", forwards = true },
    { match = "kit::Label", base = "wire.Labels", accepts = [{ python = "Part", convert = "of" }] },
]
"""


def written(folder, module="io", export="wire.read"):
    for name, text in {"kit.hpp": HEADER, "wire.py": HELPER, "kit.toml": PRESET % (module, export)}.items():
        (folder / name).write_text(text)
    return folder / "kit.toml"


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    return bind_preset(written(tmp_path_factory.mktemp("kit")), "kit")


def test_an_export_takes_the_place_of_a_function(kit):
    assert kit.io.read() == 21


@pytest.mark.parametrize(
    ("module", "export", "message"),
    [("oi", "wire.read", "oi, which is no module"), ("io", "wire.raed", "did you mean wire.read")],
)
def test_a_mistaken_export_is_named(tmp_path, module, export, message):
    done = run_generator("build", written(tmp_path, module, export), "--out", tmp_path / "out")
    assert done.returncode and message in done.stderr


def test_a_base_may_wrap_the_constructor(kit):
    assert kit.Label(4, 2).id == 42


def test_a_holder_prints_and_converts_as_what_it_holds(kit):
    holder = kit.Holder()
    assert (str(holder), kit.id_of(holder)) == ("part 7", 7)
    holder.part = None
    assert str(holder) == repr(holder)


def test_separate_integers_before_options(kit):
    assert (kit.volume(2, 3), kit.volume(2, np.int64(3), kit.Kind.ten), kit.volume(2, kit.Kind.ten)) == (6, 60, 20)
    assert kit.volume(2, 3, options=kit.Kind.ten) == 60
    with pytest.raises(TypeError, match="matches none"):
        kit.volume(2, 3, kit.Kind.ten, 4)


def test_no_separate_integers_before_a_number(kit):
    assert kit.count(5, 2) == 3
    with pytest.raises(TypeError, match="positional arguments"):
        kit.count(5, 2, 1)


def test_of_two_sequences_that_fit_the_first_is_chosen(kit):
    assert kit.pick([1, 2]) == 1


def test_an_enum_class_prefers_a_converting_constructor_to_a_number(kit):
    assert kit.square(3, kit.Kind.ten) == 2
