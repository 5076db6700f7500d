"""A C library, bound with no namespace; its docstrings and its report."""

import pytest

import cxxmirror
from behaviour.helpers import HEADERS
from support import bind_header, report_of


@pytest.fixture(scope="module")
def m():
    return bind_header(HEADERS / "clib.h", "--source", HEADERS / "clib.cpp")


def opened(m):
    db = cxxmirror.Out()
    assert m.clib_open("title", db) is m.CLIB_OK
    return db.value


def test_handles_and_buffers(m):
    db, data, text = opened(m), bytearray(3), bytearray(4)
    m.clib_copy_title(db, text, 4)
    assert (m.clib_title(db), m.clib_read(db, data, 3), data, text) == ("title", 3, b"tit", b"tit\0")
    count = m.clib_open_count
    m.clib_close(db)
    assert m.clib_open_count == count - 1


def test_user_data(m):
    db, seen, user = opened(m), [], cxxmirror.IntPointer(1)

    def row(data, count, columns):
        seen.extend([data.address(), count, cxxmirror.BytePointer(columns[0]).getString(), columns[1]])
        return 3

    assert m.clib_each(db, row, user) == 3
    m.clib_close(db)
    assert seen == [user.address(), 2, "title", None]


def test_a_stored_function_pointer_outlives_the_call(m):
    m.clib_watch(db := opened(m), lambda v: v + 1)
    assert m.clib_notify(db, 1) == 2
    m.clib_close(db)


def test_function_pointers_and_argv(m):
    assert (m.clib_doubler()(4), m.clib_count_letters(2, ["ab", "c"])) == (8, 3)


def test_macros(m):
    assert (m.CLIB_VERSION, m.CLIB_LIMIT, m.CLIB_LETTER, m.CLIB_DEFAULT, m.clib_name) == ("1.2", 2**31, "x", -1, "clib")
    assert [m.clib_destructor_kind(each) for each in (m.CLIB_STATIC, m.CLIB_TRANSIENT, print)] == [0, 1, 2]


def test_only_the_library_is_bound(m):
    assert (m.clib_flip(m.clib_point()).x, m.clib_extra.one()) == (0, 1)
    assert not {"printf", "EOF", "FILE"} & set(dir(m))


def test_docstrings(m):
    for text in ("Opens a database.", "name: the `file` to open", "the handle", "bugs@example.org {{ otherwise }}"):
        assert text in m.clib_open.__doc__
    assert "brief" not in m.clib_open.__doc__
    assert "A measuring device." in m.clib_gauge.__doc__
    assert "How full it is." in m.clib_gauge.level.__doc__


@pytest.mark.parametrize(
    "name",
    [
        "CLIB_MAX",
        "clib_printf",
        "clib_vprintf",
        "clib_undefined",
        "clib_unused",
        "clib_identity",
        "clib_zero",
        "clib_odd::member",
        "clib_odd::removed",
        "clib_odd::generic",
        "clib_odd::operator,",
    ],
)
def test_the_report_explains(m, name):
    (row,) = [row for row in report_of(m)["declarations"] if row["name"] == name]
    assert all(row.get(key) for key in ("header", "line", "reason", "detail", "rule"))


@pytest.mark.parametrize(
    "name",
    [
        "clib_row",
        "clib_db",
        "clib_point",
        "clib_status",
        "clib_odd::clib_friend",
        "clib_odd::number",
        "clib_gauge::level",
        "CLIB_STATIC",
        "clib_name",
    ],
)
def test_nothing_vanishes(m, name):
    assert name in {row["name"] for row in report_of(m)["declarations"]}


@pytest.fixture(scope="module")
def unguarded():
    return bind_header(HEADERS / "unguarded.h", "--source", HEADERS / "unguarded.c")


def test_a_header_without_extern_c_links_to_its_c_source(unguarded):
    pool = unguarded.unguarded_pool_create_with_slots(3)
    assert [unguarded.unguarded_pool_slots_free(pool) for _ in range(2)] == [3, 3]


def test_a_static_inline_function_frees_by_its_name(unguarded):
    block = unguarded.unguarded_block_new()
    unguarded.unguarded_block_mark_free(block)
    assert block.used == 0
    unguarded.unguarded_block_free(block)
    with pytest.raises(ValueError, match="handed over"):
        unguarded.unguarded_block_free(block)


def test_a_set_is_freed_like_any_handle(unguarded):
    handle = unguarded.unguarded_set_new()
    unguarded.unguarded_set_free(handle)
    assert handle.isNull()


def test_a_header_that_is_not_all_c_still_builds(tmp_path):
    header = tmp_path / "partly.h"
    header.write_text(f'#include "{HEADERS / "unguarded.h"}"\ntemplate <class T> T same(T x);\nenum {{ kept = 1 }};\n')
    package = bind_header(header, "--source", HEADERS / "unguarded.c")
    assert package.kept == 1 and not hasattr(package, "unguarded_pool_slots_free")
