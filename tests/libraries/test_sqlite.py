import gc

import pytest
from library_support import example_output, isolated, with_preset, without_preset

from cxxmirror import Out


@pytest.fixture
def sql():
    return with_preset("sqlite")


@pytest.fixture(params=[with_preset, without_preset])
def either(request):
    return request.param("sqlite")


def connect(sql):
    db = Out()
    assert sql.sqlite3_open(":memory:", db) == sql.SQLITE_OK
    return db.value


def prepare(sql, db, text):
    statement = Out()
    assert sql.sqlite3_prepare_v2(db, text, -1, statement, None) == sql.SQLITE_OK
    return statement.value


@isolated
def test_open_prepare_bind_and_step(either):
    db = connect(either)
    statement = prepare(either, db, "select ? + length(?)")
    either.sqlite3_bind_int64(statement, 1, 2**40)
    either.sqlite3_bind_text(statement, 2, "née", -1, either.SQLITE_TRANSIENT)
    assert either.sqlite3_step(statement) == either.SQLITE_ROW
    assert either.sqlite3_column_int64(statement, 0) == 2**40 + 3
    assert (either.sqlite3_finalize(statement), either.sqlite3_close(db)) == (either.SQLITE_OK, either.SQLITE_OK)
    with pytest.raises(ValueError):
        either.sqlite3_step(statement)


@isolated
def test_exec_calls_python(either):
    rows = []

    def row(_, count, values, names):
        rows.append({names.getString(i): values.getString(i) for i in range(count)})
        return 0

    assert either.sqlite3_exec(connect(either), "select 1 a, null b union select 2, 'é'", row, None, None) == 0
    assert rows == [{"a": "1", "b": None}, {"a": "2", "b": "é"}]


@isolated
def test_a_callback_that_raises_leaves_the_connection_usable(either):
    db = connect(either)
    with pytest.raises(ZeroDivisionError):
        either.sqlite3_exec(db, "select 1 union select 2", lambda *_: 1 / 0, None, None)
    assert either.sqlite3_close(db) == either.SQLITE_OK


@isolated
def test_a_stored_callback_lives_with_its_connection(either):
    db = connect(either)

    def twice(context, _, values):
        either.sqlite3_result_int(context, 2 * either.sqlite3_value_int(values.get(either.sqlite3_value, 0)))

    either.sqlite3_create_function(db, "twice", 1, either.SQLITE_UTF8, None, twice, None, None)
    statement = prepare(either, db, "select twice(21)")
    del twice, db
    gc.collect()
    assert (either.sqlite3_step(statement), either.sqlite3_column_int(statement, 0)) == (either.SQLITE_ROW, 42)


@isolated
def test_text_goes_in_as_a_copy_and_comes_back_as_str(sql):
    statement = prepare(sql, connect(sql), "select ?, hex(?), null")
    sql.sqlite3_bind_text(statement, 1, "é" * int("400"))
    sql.sqlite3_bind_blob(statement, 2, b"\0\xff")
    gc.collect()
    assert sql.sqlite3_step(statement) == sql.SQLITE_ROW
    assert [sql.sqlite3_column_text(statement, i) for i in range(3)] == ["é" * 400, "00FF", None]
    assert sql.sqlite3_expanded_sql(statement).endswith("hex(x'00ff'), null")


@isolated
def test_text_that_sqlite_would_not_copy_is_refused(sql):
    statement = prepare(sql, connect(sql), "select ?")
    for destructor in (None, sql.SQLITE_STATIC):
        with pytest.raises(ValueError, match="SQLITE_TRANSIENT"):
            sql.sqlite3_bind_text(statement, 1, "text", 4, destructor)


@isolated
def test_a_length_beyond_the_data_is_refused(sql):
    statement = prepare(sql, connect(sql), "select ?")
    for bind in (sql.sqlite3_bind_blob, sql.sqlite3_bind_text):
        with pytest.raises((ValueError, IndexError)):
            bind(statement, 1, b"text", 400, sql.SQLITE_TRANSIENT)


@isolated
def test_an_error_message_is_text(sql):
    message = Out()
    assert sql.sqlite3_exec(connect(sql), "select * from absent", None, None, message) == sql.SQLITE_ERROR
    assert "absent" in message.value


@isolated
def test_dropped_handles_are_released(sql):
    before = sql.sqlite3_memory_used()
    statement = prepare(sql, connect(sql), "select 1")
    assert sql.sqlite3_memory_used() > before
    del statement
    gc.collect()
    assert sql.sqlite3_memory_used() == before


@isolated
def test_closing(sql):
    db = connect(sql)
    statement = prepare(sql, db, "select 1")
    for close in (sql.sqlite3_close, sql.sqlite3_close_v2):
        with pytest.raises(ValueError, match="still keeps"):
            close(db)
    sql.sqlite3_finalize(statement)
    assert sql.sqlite3_close(db) == sql.SQLITE_OK
    with pytest.raises(ValueError):
        sql.sqlite3_errmsg(db)


def test_the_example():
    assert example_output("sqlite_query", "sqlite") == ["Mars has 2", "Neptune has 16", "total = 19"]
