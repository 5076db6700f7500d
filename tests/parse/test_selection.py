"""Which declarations a request reads."""

import pytest

from generator._errors import BuildError
from generator._model.declarations import UnreadKind
from generator._model.request import Request


def names(declarations):
    return [declaration.qualified_name for declaration in declarations]


def test_a_header_owns_its_siblings_and_include_folders_but_not_the_system(parse, tmp_path):
    headers = parse(
        '#include <stdio.h>\n#include "sibling.h"\n#include <extra/more.h>\n#include <other.h>\nint own();',
        others={"own/sibling.h": "int sibling();", "inc/extra/more.h": "int more();", "system/other.h": "int other();"},
        include_folders=["inc"],
    )
    model = headers.read(Request())
    assert {f.name: f.place.header for f in model.functions} == {
        "sibling": "sibling.h",
        "more": "extra/more.h",
        "own": "library.hpp",
    }
    assert {"stdio.h", "other.h", "library.hpp"} <= {file.name for file in headers.files}
    assert str(tmp_path) not in repr(model)


def test_an_installed_header_owns_its_folder(parse):
    others = {"system/lib/part.h": "int part();", "system/other/other.h": "int other();"}
    headers = parse("#include <lib/part.h>\n#include <other/other.h>\n", named="system/lib/all.h", others=others)
    assert names(headers.read(Request()).functions) == ["part"]


def test_a_header_directly_in_a_system_folder_owns_what_it_quotes(parse):
    others = {"system/config.h": "int config();", "system/other.h": "int other();"}
    headers = parse('#include "config.h"\n#include <other.h>\n', named="system/lib.h", others=others)
    assert names(headers.read(Request()).functions) == ["config"]


def test_namespaces_are_read_wherever_declared_and_through_transparent_scopes(parse):
    text = """
        #include <elsewhere.h>
        #define LIMIT 3
        namespace lib { inline namespace v2 { int a(); } namespace { int b(); } namespace sub { int c(); }
                        extern "C" { int d(); } namespace short_name = sub; using sub::c; }
        namespace unrelated { int e(); }
        namespace cxxmirror { int f(); }
    """
    headers = parse(text, others={"system/elsewhere.h": "namespace lib { int far(); }"})
    model = headers.read(Request(namespaces=("lib",)))
    assert names(model.functions) == ["lib::far", "lib::a", "lib::b", "lib::sub::c", "lib::d", "lib::c"]
    assert [function.name for function in model.functions if function.extern_c] == ["d"]
    assert names(model.variables) == ["LIMIT"]
    assert [(alias.name, alias.target) for alias in model.namespace_aliases] == [("short_name", ("lib", "sub"))]
    assert "cxxmirror::f" not in names(headers.read(Request()).functions)


def test_signatures_pull_in_types_from_outside_the_selection(read):
    model = read(
        """
        #include <ctime>
        #include <functional>
        #include <vector>
        namespace far { struct C {}; struct B { C c(); }; struct Element {}; struct Argument {}; struct Unused {}; }
        struct Opaque;
        namespace lib { far::B b(tm*, Opaque*, std::vector<far::Element>, void (*)(far::Argument)); }
        """,
        namespaces=("lib",),
        value_templates=frozenset({"std::vector"}),
    )
    assert set(model.records) == {"far::B", "far::C", "far::Element", "far::Argument", "tm", "Opaque"}
    assert model.records["Opaque"].traits is None
    assert "tm::tm_year" in names(model.records["tm"].variables)


def test_bases_are_described_but_not_exposed(read):
    model = read(
        """
        #include <stdexcept>
        namespace far { struct Result {}; struct Mixin { Result result(); }; struct Secret { int x; }; }
        namespace lib { struct Failure : std::runtime_error, far::Mixin, private far::Secret { Failure(); }; }
        """,
        namespaces=("lib",),
    )
    assert {spelling: record.exposed for spelling, record in model.records.items()} == {
        "lib::Failure": True,
        "far::Result": True,
        "far::Mixin": False,
        "far::Secret": False,
        "std::runtime_error": False,
        "std::exception": False,
    }


def test_without_discovery_only_named_things_and_members_are_read(read):
    model = read(
        """
        #include <optional>
        #define WANTED 1
        #define UNWANTED 2
        namespace far { int visible(); }
        namespace lib {
        using namespace far;
        enum Used { A }; enum Unused { B }; struct Other {};
        struct Base { Unused hidden(); };
        struct Thing : Base { Thing(int); Used kept(Other); void dropped(); void dropped(int); };
        int wanted(); int unwanted();
        }
        """,
        discover=False,
        names=("lib::Thing", "lib::wanted", "lib::visible", "WANTED", "std::optional<int>", "lib::missing"),
        members={"lib::Thing": frozenset({"Thing", "kept"}), "std::optional": frozenset({"has_value"})},
    )
    assert {spelling for spelling, record in model.records.items() if record.exposed} == {
        "lib::Thing",
        "std::optional<int>",
    }
    assert {function.name for function in model.records["lib::Thing"].functions} == {"Thing", "kept"}
    assert [function.name for function in model.records["std::optional<int>"].functions] == ["has_value"]
    assert names(model.enumerations) == ["lib::Used"]
    assert names(model.functions) == ["lib::wanted", "lib::visible"]
    assert names(model.variables) == ["WANTED"]
    assert names(entry for entry in model.unread if entry.parent == "lib::Thing") == ["lib::Thing::dropped"]
    assert set(model.types) == {"lib::Thing", "std::optional<int>"}
    assert "lib::unwanted" in model.nearby_names


def test_what_is_skipped_is_listed_once_and_pulls_nothing_in(read):
    skipped = {"lib::detail", "lib::Hidden", "lib::Shown::gone", "lib::function"}
    model = read(
        """
        struct Outside {};
        namespace lib {
        namespace detail { struct Inner {}; int a(); int b(); }
        struct Hidden { struct Nested {}; };
        struct Shown : Hidden { Outside gone(); detail::Inner inner(Hidden::Nested); };
        Outside function();
        }
        """,
        namespaces=("lib",),
        skips=lambda name, header: name in skipped,
    )
    assert sorted(names(model.unread)) == sorted(skipped)
    assert {entry.kind for entry in model.unread} == {UnreadKind.SKIPPED}
    assert {spelling: record.exposed for spelling, record in model.records.items()} == {
        "lib::Shown": True,
        "lib::Hidden": False,
    }


def test_inherited_types_are_read_only_as_bases(read):
    model = read("struct A {}; struct B {}; struct C : A { B b(); };", inherited=frozenset({"A", "B"}))
    assert {spelling: record.exposed for spelling, record in model.records.items()} == {"A": False, "C": True}


def test_a_bad_query_does_not_disturb_the_others(read):
    bad = ("missing", "decltype(1 +", "int) }", "int /* open", "struct {", '"')
    model = read("struct S {};", queries=("const S&", *bad, "decltype(1 + 1.0)"))
    assert {text: type_.spelling for text, type_ in model.types.items()} == {
        "const S&": "const S &",
        "decltype(1 + 1.0)": "double",
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("int f() { return 1; }", True),
        ("int counter;", True),
        ("static int counter;", True),
        ("struct S { int f(); }; int S::f() { return 1; }", True),
        ("static int next() { static int n; return ++n; }", True),
        ("inline int f() { static int n; return n; } inline int v; extern int e; const int c = 1;", False),
        ("static const int& table() { static int built = 1; return built; }", False),
        ("static int f() { return 1; } static const char* const name = nullptr; void g() = delete;", False),
        ("template <class T> T f(T v) { return v; } inline int g() { return f(1); }", False),
    ],
)
def test_headers_that_only_one_unit_may_include(read, text, expected):
    assert read(text).single_unit is expected


def test_a_header_that_does_not_parse_names_the_place(parse):
    with pytest.raises(BuildError, match=r"library\.hpp:2: unknown type name 'Missing'"):
        parse("int fine();\nMissing broken();\n")


def test_check_leads_each_error_back_to_the_source(parse):
    headers = parse("template <class T> int size(T v) { return v.size(); }\n#define CALL(v) size(v)\n")
    complaints = headers.check(
        "int a = 1;\nint b() { return CALL(1); }\nint c = [] {};\n" + "static_assert(false);\n" * 30
    )
    assert {complaint.lines for complaint in complaints} == {(line,) for line in range(2, 34)}
    assert not any("/" in complaint.message for complaint in complaints)
    assert headers.check("int fine = 1;") == ()
