"""Reading API pages, however they were saved."""

from pathlib import Path

import pytest

from generator._errors import BuildError
from generator._mirror.pages import read_page

JAR = Path(__file__).parent / "pages" / "Jar.txt"
TEXT = JAR.read_text(encoding="utf-8")
SAVED = {
    "crlf": TEXT.replace("\n", "\r\n"),
    "byte-order mark": "\ufeff" + TEXT,
    "non-breaking spaces": TEXT.replace(" ", "\xa0"),
    "blank lines": TEXT.replace("\n", "\n\n"),
    "title": "Jar (Pantry 1.0 API)\nClass Jar\n\n" + TEXT,
    "indented": TEXT.replace("\n", " \n\t"),
    "zero-width spaces": TEXT.replace("(int", "\u200b(int"),
    "rows on one line": TEXT.replace("int |\n", "int\t").replace("Jar |\n", "Jar | "),
}


def test_members_come_from_the_details_and_the_summary_but_not_from_prose():
    page = read_page(JAR)
    members = {member.signature: member for member in page.members}
    assert (page.name, page.cpp_name, page.base) == ("Jar", "pantry::Jar", "Pointer")
    assert len(members) == len(page.members) == 23
    assert {"int pour(int)", "int pour(int, int)", "static Jar sample()", "Jar lid(Lid)"} <= members.keys()
    assert [*map(str, members["boolean asBoolean()"].annotations)] == [
        '@Cast("bool")',
        '@Name("operator bool")',
        "@NoException(true)",
    ]
    assert page.inherited == ("Deallocator", "ReferenceCounter", "address", "capacity", "close", "limit", "sizeof")


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_page_reads_the_same(form, tmp_path):
    (tmp_path / "page.txt").write_bytes(SAVED[form].encode())
    assert read_page(tmp_path / "page.txt") == read_page(JAR)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a JavaCPP API page"),
        (b"Milk, eggs and flour.\n", "not a JavaCPP API page"),
        (TEXT.encode("utf-16"), "save the page as UTF-8"),
        (TEXT.splitlines()[0].encode(), "lists no constructor or method"),
        ((TEXT * 2).encode(), "declares 2 classes"),
        ((TEXT + "public void seal(int").encode(), r"page.txt:\d+: cannot read the declaration 'public void seal"),
    ],
    ids=["empty", "prose", "utf-16", "heading only", "two pages", "cut short"],
)
def test_what_is_no_page_is_refused(content, message, tmp_path):
    (tmp_path / "page.txt").write_bytes(content)
    with pytest.raises(BuildError, match=message):
        read_page(tmp_path / "page.txt")


def test_an_absent_file_is_named(tmp_path):
    with pytest.raises(BuildError, match=r"cannot read .*absent\.txt"):
        read_page(tmp_path / "absent.txt")


def test_one_damaged_name_does_not_hide_the_other_inherited_ones(tmp_path):
    (tmp_path / "page.txt").write_text(TEXT.replace("close,", "clo se,"), encoding="utf-8")
    assert read_page(tmp_path / "page.txt").inherited[2:] == ("address", "capacity", "clo se", "limit", "sizeof")
