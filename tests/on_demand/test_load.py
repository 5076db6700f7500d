"""`cxxmirror.load` and the cell magic."""

import pytest

from on_demand.projects import LOAD

pytestmark = pytest.mark.slow


def test_source_builds_once_and_into_the_cache(project):
    program = "assert cxxmirror.load(source='int twice(int n) { return 2 * n; }').twice(21) == 42"
    files = set(project.root.iterdir())
    project.run(program)
    assert set(project.root.iterdir()) == files | {project.root / "cache"}
    before = project.compilations()
    project.run(program, program)
    project.run(program, CXXMIRROR_COMPILE="0")
    assert project.compilations() == before


def test_a_list_of_headers(project):
    project.write("till.hpp", "namespace shop { inline int change() { return 3; } }")
    project.run("""
        shop = cxxmirror.load(["shop.hpp", "till.hpp"], namespace="shop")
        assert (shop.version(), shop.change(), shop.larger(2, 3)) == (1, 3, 3)
    """)


def test_a_preset(project):
    text = """
        format = 1
        name = "shop"
        namespaces = ["shop"]
        library = { headers = ["../shop.hpp"], defines = ["BONUS=100"] }
    """
    project.write("presets/shop.toml", text)
    project.run("assert cxxmirror.load('presets/shop.toml').priced(1) == 102")


def test_an_edit_of_an_adapters_header_counts_in_the_same_process(project):
    project.write("length.hpp", "struct Length { int units; };\ninline Length three() { return {3}; }")
    project.write("scale.hpp", "inline int scaled(int units) { return units * 10; }")
    text = """
        format = 1
        name = "lengths"
        library.headers = ["length.hpp"]
        [adapter.Scaled]
        type = "int"
        from_cpp = "scaled(value.units)"
        matches = ["Length"]
        include = "scale.hpp"
    """
    project.write("lengths.toml", text)
    project.run("""
        assert cxxmirror.load("lengths.toml").three() == 30
        Path("scale.hpp").write_text("inline int scaled(int units) { return units * 100; }")
        assert cxxmirror.load("lengths.toml").three() == 300
    """)


def test_the_keys_of_a_library(project):
    project.write("include/tax.hpp", "int tax();\ntemplate <class T> T taxed(T n) { return n + tax() + FEE; }")
    project.write("tax.cpp", "int tax() { return __cplusplus / 100; }")
    project.run("""
        keys = dict(include_paths=["include"], sources=["tax.cpp"], std="c++17")
        cheap, dear = (cxxmirror.load("tax.hpp", defines=[f"FEE={fee}"], **keys) for fee in (1, 2))
        assert (cheap.taxed(0), dear.taxed(0)) == (2018, 2019)
    """)


def test_style_and_use(project):
    source = """
        #include <optional>
        #include <vector>
        inline std::optional<int> nothing() { return {}; }
        inline std::vector<double> halves() { return {0.5, 1.5}; }
    """
    project.write("values.hpp", source)
    project.run("""
        plain = cxxmirror.load("values.hpp")
        assert plain.nothing() is None and plain.halves() == [0.5, 1.5]
        other = cxxmirror.load("values.hpp", style="python", use=["numpy"])
        assert not other.nothing().has_value() and other.halves().shape == (2,)
    """)


def test_an_edit_gives_a_new_package_and_old_objects_go_on(project):
    project.write("meter.hpp", "struct Meter { int start = 1; int read() const; };\nint made();\n")
    source = """
        #include "meter.hpp"
        int Meter::read() const { return start + 10; }
        int made() { static int count = 0; return ++count; }
    """
    project.write("meter.cpp", source)
    project.run("""
        def load(name=None, old="", new=""):
            if name:
                Path(name).write_text(Path(name).read_text().replace(old, new))
            return cxxmirror.load("meter.hpp", name="meter", sources=["meter.cpp"])

        first = load()
        old = first.Meter()
        second = load("meter.cpp", "10", "20")
        third = load("meter.hpp", "int start = 1", "double padding = 0; int start = 2")
        assert [meter.read() for meter in (old, first.Meter(), second.Meter(), third.Meter())] == [11, 11, 21, 22]
        assert (first.made(), first.made(), third.made()) == (1, 2, 1)
    """)


def test_templates_of_an_old_package_keep_the_old_code(project):
    before = """
        old, shelf = shop, shop.Shelf("tea")
        assert old.priced(10) == 20 and shelf.count[int]() == 1
        Path("rate.hpp").write_text(Path("rate.hpp").read_text().replace("2", "3"))
        Path("shop.hpp").write_text(Path("shop.hpp").read_text().replace("items.size()", "items.size() + 100"))
    """
    after = """
        assert (shop.priced(10), shop.Shelf("tea").count[int]()) == (30, 101)
        assert (old.priced(10), shelf.count[int]()) == (20, 1)
        assert (old.priced(0.5), shelf.count[float]()) == (1, 1)  # first used after the edit
    """
    project.run(LOAD, before, LOAD, after)


def test_a_failed_build(project):
    project.run("""
        with raises(cxxmirror.BuildError, match="undeclared_thing"):
            cxxmirror.load(source="int answer() { return undeclared_thing; }")
        with raises(cxxmirror.BuildError, match="absent.hpp"):
            cxxmirror.load("absent.hpp")
        Path("absent.hpp").write_text("inline int answer() { return 42; }")
        assert cxxmirror.load("absent.hpp").answer() == 42
    """)


def test_the_runtime_imports_no_generator(project):
    program = "assert not {'generator', 'clang', 'numpy', 'IPython'} & sys.modules.keys()"
    project.run(LOAD, "assert shop.larger(2, 3) == 3", program)


def test_the_cell_magic(project):
    program = r"""
        from IPython.core.interactiveshell import InteractiveShell

        def cell(*lines):
            InteractiveShell.instance().run_cell("\n".join(lines)).raise_error()

        cell("%load_ext cxxmirror")
        cell("%%cxx", "struct Bell { int ring() { return 1; } };", "template <class T> T sq(T x) { return x * x; }")
        cell("old = Bell()", "assert (old.ring(), sq(3), sq[float](1.5)) == (1, 9, 2.25)")
        cell("%%cxx", "struct Bell { int ring() { return 2; } };")
        cell("assert (old.ring(), Bell().ring(), sq(4)) == (1, 2, 16)")
    """
    project.run(program, IPYTHONDIR=str(project.root / "ipython"))


def test_rules_apply_to_instances_that_come_later(project):
    text = """
        format = 1
        name = "shop"
        namespaces = ["shop"]
        library = { headers = ["shop.hpp"] }
        rule = [
            { match = "shop::Aisle::number", name = "place" },
            { match = "shop::larger", name = "greater", optional = true },
            { match = "shop::priced", parameters = { amount = ["@NoKeep"] } },
        ]
    """
    project.write("shop.toml", text)
    project.run("shop = cxxmirror.load('shop.toml'); assert (shop.Aisle[7]().place(), shop.greater(2, 3)) == (7, 3)")
