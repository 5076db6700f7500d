"""Reading Java sources as the pages that Javadoc would make of them."""

from pathlib import Path

import pytest

from generator._errors import BuildError
from generator._mirror.inputs import read_inputs
from generator._mirror.surface import Kind

HERE = Path(__file__).parent
JAVA = HERE / "java" / "pantry"
JAR = (JAVA / "Jar.java").read_text(encoding="utf-8")
SAVED = {
    "crlf": JAR.replace("\n", "\r\n").encode(),
    "cr": JAR.replace("\n", "\r").encode(),
    "byte-order mark": JAR.encode("utf-8-sig"),
    "latin-1 comment": JAR.replace("small", "très petit").encode("latin-1"),
    "comments": JAR.replace('@Cast("size_t") long', '@Cast(/* ("int") */ "size_t") /* int */ long // ,\n').encode(),
    "sum of strings": JAR.replace('"weight_in_ounces"', '"weight_" + "in_" + "ounces"').encode(),
    "qualified": JAR.replace("@ByVal Jar", "@org.bytedeco.javacpp.annotation.ByVal org.example.pantry.Jar").encode(),
}


def read(path):
    return read_inputs([path]).pages


@pytest.fixture
def written(tmp_path):
    def write(text, name="Box.java"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read(tmp_path / name)

    return write


@pytest.mark.parametrize("name", ["Jar", "JarShelf"])
def test_a_source_has_the_members_and_annotations_of_its_page(name):
    (source,), (page,) = read(JAVA / f"{name}.java"), read(HERE / "pages" / f"{name}.txt")
    assert (source.cpp_name, source.base, source.annotations) == (page.cpp_name, page.base, page.annotations)
    assert set(source.members) == set(page.members)
    assert set(source.inherited) >= set(page.inherited)


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.parametrize("name", ["Jar.java", "Jar.java.txt"])
def test_a_saved_source_reads_the_same(form, name, tmp_path):
    (tmp_path / name).write_bytes(SAVED[form])
    assert read(tmp_path / name) == read(JAVA / "Jar.java")


@pytest.mark.parametrize(
    ("declaration", "signatures"),
    [
        ("public native void f(@Const final BytePointer ... all);", ["void f(BytePointer...)"]),
        ("public native int[] f(int a[], java.lang.String[]... b);", ["int[] f(int[], String[]...)"]),
        ("public <P extends Pointer> @ByVal P f(Class<? extends P> c) throws Error {}", ["P f(Class)"]),
        ("public native Module record(Module module, int to, int open);", ["Module record(Module, int, int)"]),
        ("public native void yield(int when, int sealed, int var);", ["void yield(int, int, int)"]),
        ("@Virtual protected native void f();", ["void f()"]),
        ("private static native void f(); native void g(); ;", []),
    ],
)
def test_the_shapes_of_a_declaration(written, declaration, signatures):
    (box,) = written(f"public class Box extends Pointer {{ {declaration} }}")
    assert [each.signature for each in box.members] == ["Box()", *signatures]


def test_nested_types_take_their_scope_from_the_outer_one():
    assert [(each.name, each.kind, each.cpp_name) for each in read(JAVA / "Tin.java")] == [
        ("Tin", Kind.CLASS, "pantry::Tin"),
        ("Tin.Metal", Kind.ENUM, "pantry::Tin::Metal"),
        ("Tin.Stamp", Kind.CLASS, "pantry::Tin::Stamp"),
        ("Tin.Inspector_int", Kind.CALLBACK, "pantry::Tin::Inspector_int"),
    ]


def test_types_inside_the_global_class_are_at_the_top(written):
    body = "public static class Box extends Pointer {} public static native int count();"
    library, box = written(f'@Platform(include="a.h") @Namespace("lib") public class Lib {{ {body} }}', "Lib.java")
    assert (library.kind, library.namespace_of(library.members[0])) == (Kind.GLOBAL, "lib")
    assert (box.name, box.cpp_name) == ("Box", "lib::Box")


def test_inherited_names_come_from_the_bases_beside_it_and_from_pointer(written, tmp_path):
    for name in ("Jar.java", "Tin.java"):
        (tmp_path / name).write_bytes((JAVA / name).read_bytes())
    overriding = "public native double ounces(); public native int pour(int a); public String toString() {}"
    (box,) = written(f"public class Box extends Tin {{ public Box(Pointer p) {{}} {overriding} }}")
    assert {"stamp", "Stamp", "MOST", "pour", "sizeof"} <= set(box.inherited)
    assert not {"ounces", "toString", "allocate", "Inspector_int"} & set(box.inherited)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (JAR.replace("sample();", "sample(;").encode(), r"Jar.java:\d+: cannot read the Java 'public static native"),
        (JAR[: JAR.index("public native int grams")].encode(), "cannot read the Java"),
        (JAR.encode("utf-16"), "save the source as UTF-8"),
    ],
    ids=["damaged", "cut short", "utf-16"],
)
def test_a_damaged_source_is_refused_even_in_a_folder(content, message, tmp_path):
    (tmp_path / "Jar.java").write_bytes(content)
    with pytest.raises(BuildError, match=message):
        read(tmp_path)
