"""Reading step by step loses nothing, from a range or from a stream."""

import io
import os

import pytest
from helpers import HEADERS

from support import bind_header

TEXT = "één twee\ndrie vier\nvijf\n"


@pytest.fixture(scope="module")
def m():
    return bind_header(HEADERS / "readers.hpp")


@pytest.mark.parametrize("name", ["Query", "Fetch", "Feed"])
def test_an_element_outlasts_the_step_that_overwrites_it(m, name):
    assert [row.id for row in list(getattr(m, name)())] == [0, 1, 2]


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


def test_the_next_call_gets_what_was_left_of_a_pipe(m):
    reading, writing = os.pipe()
    os.write(writing, TEXT.encode())
    os.close(writing)
    with open(reading, "rb") as pipe:
        assert [m.word(pipe), m.word(pipe), m.line(pipe), m.line(pipe)] == ["één", "twee", "", "drie vier"]
        assert pipe.read() == b"vijf\n"


def test_a_kept_stream_does_not_move_a_file_that_python_has_moved(m):
    file = io.StringIO(TEXT)
    with m.Scanner(file) as scanner:
        assert scanner.next() == "één"
        file.seek(0)
    assert file.read() == TEXT
