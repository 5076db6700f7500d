"""Instances of class and function templates."""

import pytest

from generator._model.declarations import FunctionKind, UnreadKind
from generator._model.request import Request
from generator._parse.scan.limits import MAX_INSTANCES, MAX_OFFSPRING, MAX_OPERANDS, MAX_TEMPLATE_DEPTH

BOX = """
    #include <ostream>
    #include <type_traits>
    #include <vector>
    template <class T, int N = 3> struct Box {
        using value_type = T;
        enum class Kind { A, B };
        struct Inner { T get(); };
        static constexpr int twice = N * 2;
        Box(T value = T(), int count = twice, long literal = 5);
        auto deduced() const { return T(); }
        auto invalid() { return item.missing; }
        void quiet() noexcept(sizeof(T) > 1);
        T* begin();
        const T* begin() const;
        friend bool operator!=(const Box& a, const Box& b) { return true; }
        friend int peek(Box& box, value_type one, std::vector<T> many) { return 1; }
        template <class U = T, std::enable_if_t<std::is_integral_v<U>, int> = 0> U integral() const;
        template <class U> bool operator<(const Box<U>&) const;
        T item;
    };
    template <class T> struct Box<T*, 1> { T partial(T value = T(2)); };
    template <> struct Box<char> { int full; };
    template <class T> bool operator==(const Box<T>&, const Box<T>&);
    template <class T> std::ostream& operator<<(std::ostream&, const Box<T>&);
"""


def functions(record):
    return {function.name: function for function in record.functions if not function.implicit}


def test_an_instance_is_fully_substituted(read):
    model = read(BOX + "using Longs = Box<unsigned long>;")
    box = model.records["Box<unsigned long>"]
    members = functions(box)
    assert (box.name, box.type.template, box.type.arguments[1]) == ("Box", "Box", "3")
    assert members["deduced"].result.spelling == members["integral"].result.spelling == "unsigned long"
    assert members["quiet"].noexcept
    assert (box.element.spelling, box.const_element.spelling) == ("unsigned long &", "const unsigned long &")
    assert {variable.name: variable.constant for variable in box.variables} == {"item": None, "twice": 6}
    assert {name for name, function in members.items() if function.kind is FunctionKind.FRIEND} == {
        "operator!=",
        "peek",
        "operator==",
        "operator<<",
    }
    assert members["operator<"].parameters[0].type.spelling == "const Box<unsigned long> &"
    assert functions(model.records["Box<unsigned long>::Inner"])["get"].result.spelling == "unsigned long"
    assert [enumerator.name for enumerator in model.enumerations[0].enumerators] == ["A", "B"]
    assert "Box<unsigned long>::value_type" in {alias.qualified_name for alias in model.aliases}
    assert [entry.name for entry in model.unread if entry.kind is UnreadKind.INVALID_INSTANCE] == ["invalid"]


def test_default_arguments_of_instances_compile_at_global_scope(parse):
    headers = parse(BOX + "Box<unsigned long> a(); Box<int*, 1> b();")
    records = headers.read(Request()).records
    parameters = functions(records["Box<unsigned long>"])["Box"].parameters
    parameters += functions(records["Box<int *, 1>"])["partial"].parameters
    checks = (
        f"static_assert({parameter.default.expression} == {value});"
        for parameter, value in zip(parameters, (0, 6, 5, 2), strict=True)
    )
    assert headers.check("\n".join(checks)) == ()
    assert parameters[2].default.constant == 5


def test_specialisations_have_their_own_members(read):
    records = read(
        BOX + "Box<int*, 1> partial(); template <> struct Box<bool> {}; template struct Box<float*, 1>;"
    ).records
    assert "partial" in functions(records["Box<int *, 1>"])
    assert "partial" in functions(records["Box<float *, 1>"])
    assert records["Box<char>"].member_names == {"full"}
    assert records["Box<bool>"].member_names == set()


def test_using_declarations_reach_dependent_bases(read):
    records = read(
        """
        struct Other { Other(); Other(char); };
        template <class T> struct Base { Base(T, int = 2); protected: T get(); };
        template <class T> struct Direct : Base<T> { using Base<T>::Base; using Base<T>::get; };
        template <class T> struct Aliased : Other, Base<T> { using Super = Base<T>; using Super::Super; };
        template <class B> struct Mixin : B { using B::B; };
        Direct<long> a(); Aliased<long> b(); Mixin<Base<long>> c();
        """
    ).records
    for spelling in ("Direct<long>", "Aliased<long>", "Mixin<Base<long>>"):
        first, second = functions(records[spelling])[records[spelling].name].parameters
        assert (first.type.spelling, second.default.constant) == ("long", 2)
    assert functions(records["Direct<long>"])["get"].result.spelling == "long"


def test_an_invalid_instance_does_not_sink_the_rest(read):
    model = read(
        """
        template <class T> struct Typed { typename T::missing field; };
        template <class T> struct Asserted { static_assert(sizeof(T) == 1); };
        template <class T> struct Holder { Typed<T> inner; };
        template <int N> struct Endless : Endless<N + 1> {};
        template <class T> struct Undefined;
        void f(Typed<int>*, Asserted<int>*, Holder<int>*, Endless<0>*, Undefined<int>*, Asserted<char>*);
        """
    )
    invalid = {entry.name for entry in model.unread if entry.kind is UnreadKind.INVALID_INSTANCE}
    assert invalid == {"Typed", "Asserted", "Holder", "Endless"}
    assert {spelling: bool(record.traits) for spelling, record in model.records.items()} == {
        "Undefined<int>": False,
        "Asserted<char>": True,
    }


@pytest.mark.parametrize(
    "text",
    [
        "template <class T> struct G { G<G<T>> next(); }; G<int> start();",
        "template <int N> struct G { G<N + 1> next(); }; G<0> start();",
        "template <class... T> struct G { G<T..., T...> next(); }; G<int> start();",
        "template <class A, class B> struct G { G<G, G> next(); }; G<int, int> start();",
        "template <long N> struct G { G<3 * N> a(); G<3 * N + 1> b(); G<3 * N + 2> c(); }; G<1> start();",
        "template <int N> struct G { struct In { G<N + 1> next(); }; }; G<0> start();",
        "".join(f"template <class T> struct {name};" for name in "ABCDEFG")
        + "template <class T> struct Base { A<T> a(); B<T> b(); C<T> c(); D<T> d(); E<T> e(); F<T> f(); G<T> g(); };"
        + "".join(f"template <class T> struct {name} : Base<{name}<T>> {{}};" for name in "ABCDEFG")
        + "G<int> start();",
    ],
)
def test_endless_families_of_instances_are_cut_off(read, text):
    model = read(text)
    assert 1 < len(model.records) < MAX_INSTANCES / 10
    assert UnreadKind.OVER_LIMIT in {entry.kind for entry in model.unread}


def test_an_expression_template_is_read_only_where_a_signature_uses_it(read):
    members = "".join(f"Lazy<Matrix, {n}> f{n}();" for n in range(MAX_OFFSPRING + 1))
    typedefs = "".join(f"using Matrix{n} = Matrix<{n}>;" for n in range(1, 6))
    model = read(
        f"""
        struct Shape {{}};
        template <class T, int> struct Lazy {{}};
        template <int N> struct Matrix {{ Shape shape(); {members} }};
        {typedefs}
        Matrix4 make();
        struct Solver {{ Lazy<Matrix4, 7> solve(); }};
        """
    )
    assert set(model.records) == {"Shape", "Solver", "Matrix<1>", "Matrix<4>", "Lazy<Matrix<4>, 7>"}
    assert {entry.name for entry in model.unread if entry.kind is UnreadKind.OVER_LIMIT} == {"Matrix"}


def test_many_plain_instances_are_all_read(read):
    fields = "".join(f"Signal<T, {n}> s{n};" for n in range(MAX_OFFSPRING + 1))
    typedefs = "".join(f"using Rack{n} = Rack<char[{n}]>;" for n in range(1, 9))
    model = read(
        f"""
        template <class T, int> struct Signal {{}};
        template <class T> struct Bus {{ {fields} }};
        template <class T> struct Rack {{ Bus<T> bus; }};
        {typedefs}
        """
    )
    assert len(model.records) == 8 * (MAX_OFFSPRING + 3)


def test_operator_templates_reach_fields_and_say_where_they_stop(read):
    fields = "".join(f"Unit<T, {n}> u{n};" for n in range(MAX_OPERANDS + 1))
    model = read(
        f"""
        template <class T, int> struct Unit {{}};
        template <class T, int A, int B> T operator*(const Unit<T, A>&, const Unit<T, B>&);
        template <class T> struct All {{ {fields} }};
        using Floats = All<float>;
        """
    )
    products = [each for each in model.records["Unit<float, 0>"].functions if each.name == "operator*"]
    (left_out,) = [entry.detail for entry in model.unread if entry.kind is UnreadKind.OVER_LIMIT]
    assert len(products) == MAX_OPERANDS and left_out.endswith(f"Unit<float, {MAX_OPERANDS}>")


def test_a_chain_within_the_limit_is_read_whole(read):
    text = "template <int N> struct G { G<N - 1> next(); }; template <> struct G<0> {};"
    model = read(f"{text} G<{MAX_TEMPLATE_DEPTH}> start();")
    assert len(model.records) == MAX_TEMPLATE_DEPTH + 1
    assert [entry.kind for entry in model.unread] == [UnreadKind.CLASS_TEMPLATE]


def test_requested_instances(read):
    expected = {
        "lib::twice<int>": ("<int>", ["int"], "int"),
        "lib::twice(double)": ("", ["double"], "double"),
        "lib::Node::as<std::string>()": ("<std::string>", [], "std::basic_string<char>"),
        "lib::Node::make<char>": ("<char>", [], "char"),
        "lib::Node::Node(bool)": ("", ["bool &&"], "void"),
        "lib::Node::operator[](const char*)": ("", ["const char *const &"], "int"),
        "lib::Node::operator[](const char*) const": ("", ["const char *const &"], "long"),
        "lib::Node::operator()(int, char)": ("", ["int", "char"], "void"),
        "lib::operator<(lib::Node, int)": ("", ["const lib::Node &", "int"], "bool"),
    }
    model = read(
        """
        #include <string>
        namespace lib {
        template <class T> T twice(T);
        struct Node {
            template <class T> explicit Node(T&&);
            template <class T> T as() const;
            template <class T> static T make();
            template <class K> int operator[](const K&);
            template <class K> long operator[](const K&) const;
            template <class... T> void operator()(T... values);
        };
        template <class T> bool operator<(const Node&, T);
        }
        """,
        instances=(*expected, "lib::missing<int>", "lib::twice(int, int)"),
    )
    found = [f for f in (*model.functions, *model.records["lib::Node"].functions) if f.instance]
    assert {
        f.instance: (f.template_arguments, [p.type.spelling for p in f.parameters], f.result.spelling) for f in found
    } == expected


def test_templates_that_need_no_choice_are_instantiated(read):
    model = read(
        """
        #include <string>
        template <class T = int> T defaulted(T value = 1);
        template <class T> T deduced(T);
        template <class T> constexpr T pi = T(3);
        struct Node { template <class K> Node operator[](const K&); template <class V> Node& operator=(V); };
        """
    )
    assert [(f.name, f.result.spelling, f.instance) for f in model.functions] == [("defaulted", "int", None)]
    assert [f.parameters[0].type.spelling for f in model.records["Node"].functions if not f.implicit] == [
        *("const int &", "const std::basic_string<char> &"),
        *("bool", "int", "long long", "double", "std::basic_string<char>"),
    ]
    unread = {entry.name: entry.kind for entry in model.unread}
    assert (unread["deduced"], unread["pi"]) == (UnreadKind.FUNCTION_TEMPLATE, UnreadKind.VARIABLE_TEMPLATE)


def test_a_long_chain_of_bases_is_described_whole(read):
    model = read("template <int N> struct F : F<N - 1> {}; template <> struct F<0> { int* p; }; F<300> start();")
    assert len(model.records) == 301
    assert model.records["F<300>"].traits.holds_pointer
