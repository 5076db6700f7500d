"""Types, members, defaults, constants and comments of declarations that are not templates."""

import math
import subprocess

from generator._model.declarations import Access, FunctionKind, UnreadKind
from generator._model.request import Request
from generator._model.types import OtherType


def by_name(declarations):
    return {declaration.name: declaration for declaration in declarations}


def signatures(record):
    return {(f.name, *(parameter.type.spelling for parameter in f.parameters)) for f in record.functions}


def test_every_spelling_names_the_same_type_under_both_compilers(parse, tmp_path):
    written = [
        "struct stat*",
        "Plain",
        "Handle",
        "decltype(LOOSE)",
        "lib::Hidden",
        "lib::Outer::iterator",
        "decltype(lib::Outer::position)",
        "decltype(lib::Outer::mode)",
        "decltype(&lib::Outer::points)",
        "const char* const (*)[2][3]",
        "int (*(*)(char))[4]",
        "void (lib::Outer::*)(int) const",
        "void (*)(va_list, ...) noexcept",
        "const volatile int*",
        "std::map<std::string, std::array<lib::Hidden, 2>>",
        "lib::Values<'>', -1, lib::Colour::Red, ~0ULL>",
    ]
    text = """
        #include <array>
        #include <cstdarg>
        #include <map>
        #include <string>
        #include <sys/stat.h>
        typedef struct { int a; } Plain;
        typedef struct { int a; } *Handle;
        enum { LOOSE };
        namespace lib { inline namespace v1 { namespace { struct Hidden {}; enum class Colour { Red }; }
        class Outer { struct Private {}; public: using iterator = Private;
                      struct { int x; } position; enum { A, B } mode; const struct { int y; } points[2]; };
        template <char, int, Colour, unsigned long long> struct Values {};
        } }
    """
    headers = parse(text)
    types = headers.read(Request(queries=tuple(written))).types
    source = "".join(f"static_assert(std::is_same_v<{types[text].spelling}, {text}>);\n" for text in written)
    assert headers.check(source) == ()
    command = ["g++", "-std=c++17", "-fsyntax-only", "-include", tmp_path / "own/library.hpp", "-xc++", "-"]
    assert subprocess.run(command, input=source, text=True, check=False).returncode == 0
    assert [types[text].spelling for text in written[:2]] == ["struct stat *", "Plain"]


def test_redeclarations_merge(read):
    (function,) = read("void f(int, int b); /** Doc. */ void f(int a, int = 2);").functions
    assert [parameter.name for parameter in function.parameters] == ["a", "b"]
    assert function.parameters[1].default.constant == 2
    assert function.comment == "/** Doc. */"


def test_a_class_that_is_befriended_before_it_is_defined_keeps_its_members(read):
    model = read("class A { friend class B; }; class B; B* make(); class B { public: int f(); };")
    assert ("f",) in signatures(model.records["B"])


def test_parameters_decay(read):
    (function,) = read("#include <cstdarg>\nvoid f(const float v[4], va_list list, int callback(int));").functions
    array, arguments, callback = function.parameters
    assert (array.type.spelling, array.extent) == ("const float *", 4)
    assert isinstance(arguments.type, OtherType) and arguments.type.what == "va_list"
    assert callback.type.spelling == "int (*)(int)"


def test_fields_include_those_of_anonymous_members(read):
    model = read("struct S { int a; union { int b; struct { short c, d; }; }; unsigned e : 3; private: int f; };")
    fields = [(field.name, field.offset, field.bits) for field in model.records["S"].variables]
    assert fields == [("a", 0, None), ("b", 4, None), ("c", 4, None), ("d", 6, None), ("e", None, 3)]
    assert "f" in model.records["S"].member_names


def test_implicit_members_follow_the_language(read):
    records = read(
        """
        #include <memory>
        struct Plain {};
        struct MoveOnly { std::unique_ptr<int> p; };
        struct Abstract { virtual void f() = 0; };
        struct Bound { int& r; };
        """
    ).records
    assert signatures(records["Plain"]) == {("Plain",), ("Plain", "const Plain &"), ("operator=", "const Plain &")}
    assert signatures(records["MoveOnly"]) == {("MoveOnly",), ("MoveOnly", "MoveOnly &&"), ("operator=", "MoveOnly &&")}
    assert ("Abstract",) in signatures(records["Abstract"])
    assert signatures(records["Bound"]) == {("Bound", "const Bound &")}


def test_traits(read):
    records = read(
        """
        #include <string>
        #include <vector>
        struct View { private: const int* p; };
        struct Tree { std::string name; std::vector<Tree> children; };
        struct alignas(32) Leaf final : View { virtual ~Leaf(); };
        class Immortal { ~Immortal(); };
        """
    ).records
    view, tree, leaf, immortal = (records[name].traits for name in ("View", "Tree", "Leaf", "Immortal"))
    assert view.holds_pointer and view.trivially_copyable and not view.self_contained
    assert tree.self_contained and tree.aggregate and not tree.trivially_destructible
    assert leaf.holds_pointer and leaf.final and leaf.polymorphic and leaf.virtual_destructor
    assert not immortal.destructible


def test_using_declarations_and_friends(read):
    model = read(
        """
        struct Base { Base(int start, int step = 1); void show(int); void show(char);
                      protected: int stride(); int level; private: virtual void hook(); };
        struct Derived : Base { using Base::Base; using Base::show; using Base::stride; using Base::level;
                                long show(char); friend bool operator==(Derived, Derived); friend void open(Derived); };
        void open(Derived);
        """
    )
    derived = model.records["Derived"]
    assert {("Derived", "int", "int"), ("show", "int"), ("stride",)} <= signatures(derived)
    assert [f.result.spelling for f in derived.functions if f.name == "show"] == ["long", "void"]
    assert {(f.access, f.parent) for f in derived.functions} == {(Access.PUBLIC, "Derived")}
    assert [f.name for f in derived.functions if f.kind is FunctionKind.FRIEND] == ["operator=="]
    assert [variable.name for variable in derived.variables] == ["level"]
    assert by_name(model.records["Base"].functions)["hook"].access is Access.PRIVATE
    assert "stride" not in by_name(model.records["Base"].functions)


def test_default_arguments(read):
    (function,) = read(
        """
        #include <array>
        #include <optional>
        #include <string>
        namespace lib {
        namespace tuning { constexpr int kRetries = 3; constexpr std::array<int, 2> kPair{}; }
        struct Scalar { Scalar(double); Scalar(int); static int next(); };
        enum class Side { Left = 4 };
        extern int variable;
        void f(unsigned wrapped = -1, int scoped = tuning::kRetries * 2, const Scalar& converted = 1,
               const std::string& text = "tuning, )", Side side = Side::Left, int call = Scalar::next(),
               int discarded = (Scalar::next(), 3), int changing = variable, int* null = 0,
               std::optional<int> none = std::nullopt, std::optional<int> empty = {}, Scalar built = Scalar(2),
               int method = tuning::kPair.size());
        }
        """
    ).functions
    assert {p.name: (p.default.expression, p.default.constant, p.default.null) for p in function.parameters} == {
        "wrapped": ("-1", 4294967295, False),
        "scoped": ("lib::tuning::kRetries * 2", 6, False),
        "converted": ("1", 1, False),
        "text": ('"tuning, )"', "tuning, )", False),
        "side": ("lib::Side::Left", 4, False),
        "call": ("lib::Scalar::next()", None, False),
        "discarded": ("(lib::Scalar::next() , 3)", None, False),
        "changing": ("lib::variable", None, False),
        "null": ("0", None, True),
        "none": ("std::nullopt", None, True),
        "empty": ("{}", None, True),
        "built": ("lib::Scalar(2)", None, False),
        "method": ("lib::tuning::kPair.size()", 2, False),
    }
    assert function.parameters[1].default.text == "tuning::kRetries * 2"


def test_macros_and_constants_have_the_compilers_values(read):
    model = read(
        r"""
        #define GUARD
        #define OPEN {
        #define USES_OPEN OPEN 1
        #define STATEMENT do { } while (0)
        #define SQUARE(x) ((x) * (x))
        #define LIST 1, 2
        #define TOP 0x8000000000000000ULL
        #define HALF (7 / 2)
        #define BYTES "a\0b" "\xff"
        #define INFINITE __builtin_inf()
        #define TRANSIENT ((void (*)(void*))-1)
        constexpr unsigned kAll = ~0u;
        const char* const kName = "n\0m";
        constexpr char kArray[] = "größe";
        inline int changing = 1;
        struct S {};
        #define T 5
        #define value 6
        """
    )
    assert {variable.name: variable.constant for variable in model.variables} == {
        "TOP": 2**63,
        "HALF": 3,
        "BYTES": "a\0b\udcff",
        "INFINITE": math.inf,
        "TRANSIENT": None,
        "T": 5,
        "value": 6,
        "kAll": 2**32 - 1,
        "kName": "n\0m",
        "kArray": "größe",
        "changing": None,
    }
    assert by_name(model.variables)["TRANSIENT"].type.spelling == "void (*)(void *)"
    unread = dict.fromkeys(["OPEN", "USES_OPEN", "STATEMENT", "SQUARE", "LIST"], UnreadKind.MACRO)
    assert {entry.name: entry.kind for entry in model.unread} == unread
    assert model.records["S"].traits is not None


def test_enumerators_keep_their_width_and_sign(read):
    model = read("enum class Wide : unsigned long long { Top = ~0ULL }; enum : signed char { Low = -128 };")
    assert [(e.name, e.scoped, e.enumerators[0].value) for e in model.enumerations] == [
        ("Wide", True, 2**64 - 1),
        ("", False, -128),
    ]


def test_comments_survive_any_encoding(read):
    model = read(
        b"\xef\xbb\xbf// Licence.\r\n\r\nint a();\r\n"
        b"/// Gr\xf6\xdfe\r\n/// two\r\nint b();\r\n"
        b"// Plain.\r\nint c();\r\n"
        b"int d();  ///< Trailing.\r\nint e();\r\n"
    )
    assert [function.comment for function in model.functions] == [
        "",
        "/// Gr\ufffd\ufffde\n/// two",
        "// Plain.",
        "///< Trailing.",
        "",
    ]


def test_newer_kinds_of_declaration(parse):
    text = """
        #include <compare>
        enum class Colour { Red };
        using enum Colour;
        template <class T> concept Small = sizeof(T) < 4;
        template <class T> struct Box { Box(T); };
        Box(const char*) -> Box<int>;
        struct Point { using enum Colour; char8_t c; auto operator<=>(const Point&) const = default; };
        inline auto lambda = [] {};
    """
    model = parse(text, std="c++20").read(Request())
    assert [entry.name for entry in model.unread] == ["Box"]
    assert by_name(model.records["Point"].functions)["operator<=>"].result.spelling == "std::strong_ordering"
    assert "operator==" in by_name(model.records["Point"].functions)
    assert by_name(model.variables)["lambda"].type.spelling == "cxxmirror::Lambda<void ()>"
