"""Reading step by step loses nothing, from a range or from a stream."""

import io
import os
from types import SimpleNamespace

import pytest
from helpers import HEADERS

from support import bind_header

TEXT = "één twee\ndrie vier\nvijf\n"


@pytest.fixture(scope="module")
def m():
    return bind_header(HEADERS / "readers.hpp")


@pytest.mark.parametrize("name", ["Query", "Fetch", "Feed", "Generator"])
def test_an_element_outlasts_the_step_that_overwrites_it(m, name):
    assert [row.id for row in list(getattr(m, name)())] == [0, 1, 2]


def test_an_element_may_be_of_an_incomplete_type(m):
    assert [type(each) for each in m.Handles()] == [m.Hidden] * 2


def test_an_element_of_a_container_is_no_copy(m):
    table = m.Table()
    (row,) = table
    table.renumber()
    assert row.id == 9


@pytest.mark.parametrize("options", [{"mode": "rb"}, {"mode": "rb", "buffering": 0}, {"encoding": "utf-8"}])
def test_python_goes_on_reading_where_cxx_stopped(m, tmp_path, options):
    path = tmp_path / "words.txt"
    path.write_text(TEXT, encoding="utf-8")
    with path.open(**options) as file:
        assert [m.word(file), m.line(file), m.word(file)] == ["één", " twee", "drie"]
        assert os.fsdecode(file.read()) == " vier\nvijf\n"


def test_a_pipe_is_read_by_lines(m):
    reading, writing = os.pipe()
    os.write(writing, TEXT.encode())
    os.close(writing)
    with open(reading, "rb") as pipe:
        assert [m.line(pipe), pipe.readline(), m.line(pipe)] == ["één twee", b"drie vier\n", "vijf"]


def test_cxx_puts_back_across_two_reads(m):
    pieces = iter(TEXT.splitlines(keepends=True))
    assert m.sniffed(SimpleNamespace(read=lambda size: next(pieces, ""))) == "één twee"


def test_a_kept_stream_does_not_move_a_file_that_python_has_moved(m):
    file = io.StringIO(TEXT)
    with m.Scanner(file) as scanner:
        assert scanner.next() == "één"
        file.seek(0)
    assert file.read() == TEXT


def test_cpp_may_seek_in_a_binary_file(m):
    assert m.last_and_next(file := io.BytesIO(b"abcdef")) == "fc" and file.read() == b"def"
    assert m.last_and_next(io.StringIO("abcdef")) == "no positions"
    m.write_then_count(file := io.BytesIO())
    assert file.getvalue() == b"4abc"
