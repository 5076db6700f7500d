"""Reading Javadoc's HTML. The pages under html/ are javadoc's for java/pantry/Tin.java, without their scripts."""

import shutil
from dataclasses import replace
from email.message import EmailMessage
from pathlib import Path

import pytest
from javadoc_support import run_javadoc

from generator._errors import BuildError
from generator._mirror.inputs import read_inputs

HERE = Path(__file__).parent
JAVA = HERE / "java"


def archived(text):
    message = EmailMessage()
    message.add_related(text, subtype="html", cte="quoted-printable")
    return message.as_bytes()


SAVED = {
    "crlf.html": lambda text: text.replace("\n", "\r\n").encode(),
    "byte-order mark.HTM": lambda text: text.encode("utf-8-sig"),
    "utf-16.html": lambda text: text.encode("utf-16"),
    "no suffix": lambda text: text.encode(),
    "browser.html": lambda text: text.replace('href="', 'href="https://example.org/').replace("</tr>", "").encode(),
    "single file.mhtml": archived,
    "open tags in prose.html": lambda text: text.replace("leaves a mark", "<div><b>marks a vector<T>").encode(),
    "heading in prose.html": lambda text: text.replace("Unlike <pre>", "<h4>seal</h4><pre>").encode(),
}


@pytest.fixture(params=["jdk8", "jdk11", "jdk17", "jdk21"])
def tin(request):
    return HERE / "html" / request.param / "Tin.html"


def read(path):
    return read_inputs([path]).pages


def test_a_page_reads_as_its_source(tin):
    (page,), source = read(tin), read(JAVA / "pantry" / "Tin.java")[0]
    assert replace(page, inherited=()) == replace(source, inherited=())
    assert {"Deallocator", "address", "close", "pour"} <= set(page.inherited) <= set(source.inherited)
    assert "hashCode" not in page.inherited  # here it is Object's


@pytest.mark.parametrize("name", SAVED)
def test_a_saved_page_reads_the_same(tin, name, tmp_path):
    (tmp_path / name).write_bytes(SAVED[name](tin.read_text(encoding="utf-8")))
    assert read(tmp_path / name) == read(tin)


@pytest.mark.parametrize("end", ["Nested Class Summary", "Method Summary", "Method Detail", "leaves a mark"])
def test_a_page_that_is_cut_short_is_refused_even_in_a_folder(tin, end, tmp_path):
    (tmp_path / "Tin.html").write_text(tin.read_text(encoding="utf-8").partition(end)[0], encoding="utf-8")
    with pytest.raises(BuildError, match=r"Tin\.html is not a whole"):
        read(tmp_path)


def test_a_damaged_declaration_is_quoted(tin, tmp_path):
    (tmp_path / "Tin.html").write_text(tin.read_text(encoding="utf-8").replace("litres)", "litres"), encoding="utf-8")
    with pytest.raises(BuildError, match=r"Tin.html:\d+: cannot read the declaration 'public Tin\(double litres'"):
        read(tmp_path)


@pytest.mark.skipif(not shutil.which("javadoc"), reason="needs a JDK")
def test_all_that_javadoc_writes_reads_as_the_sources(tmp_path):
    pages = read(run_javadoc(JAVA, tmp_path, "-use", "-linksource", "-private"))
    assert len(pages) == 8
    assert {replace(each, inherited=()) for each in pages} == {replace(each, inherited=()) for each in read(JAVA)}
