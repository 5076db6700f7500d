"""Fill a table and query it through SQLite's C interface. First run `python -m generator build sqlite`."""

from cxxmirror import Out
from generated import sqlite


def check(db, status):
    if status not in (sqlite.SQLITE_OK, sqlite.SQLITE_DONE):
        raise RuntimeError(sqlite.sqlite3_errmsg(db))


def prepare(db, text):
    statement = Out()
    check(db, sqlite.sqlite3_prepare_v2(db, text, -1, statement, None))
    return statement.value


def print_row(_, count, values, names):
    print(", ".join(f"{names.getString(i)} = {values.getString(i)}" for i in range(count)))
    return 0


def main():
    opened = Out()
    status = sqlite.sqlite3_open(":memory:", opened)
    with opened.value as db:
        check(db, status)
        check(db, sqlite.sqlite3_exec(db, "create table planets (name, moons)", None, None, None))
        with prepare(db, "insert into planets values (?, ?)") as insert:
            for name, moons in [("Earth", 1), ("Mars", 2), ("Neptune", 16)]:
                sqlite.sqlite3_bind_text(insert, 1, name)
                sqlite.sqlite3_bind_int(insert, 2, moons)
                check(db, sqlite.sqlite3_step(insert))
                sqlite.sqlite3_reset(insert)

        with prepare(db, "select name, moons from planets where moons > 1 order by moons") as query:
            while sqlite.sqlite3_step(query) == sqlite.SQLITE_ROW:
                print(sqlite.sqlite3_column_text(query, 0), "has", sqlite.sqlite3_column_int(query, 1))

        check(db, sqlite.sqlite3_exec(db, "select sum(moons) as total from planets", print_row, None, None))


if __name__ == "__main__":
    main()
