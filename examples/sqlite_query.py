"""Fill a table and query it through SQLite's C interface. First run `python -m generator build sqlite`."""

from cxxmirror import Out, PointerPointer
from generated import sqlite


def check(db: sqlite.sqlite3, status: int) -> None:
    if status not in (sqlite.SQLITE_OK, sqlite.SQLITE_DONE):
        raise RuntimeError(sqlite.sqlite3_errmsg(db))


def prepare(db: sqlite.sqlite3, text: str) -> sqlite.sqlite3_stmt:
    statement: Out[sqlite.sqlite3_stmt] = Out()
    check(db, sqlite.sqlite3_prepare_v2(db, text, -1, statement, None))
    return statement.value


def print_row(_: object, count: int, values: PointerPointer | None, names: PointerPointer | None) -> int:
    assert values is not None and names is not None
    print(", ".join(f"{names.getString(i)} = {values.getString(i)}" for i in range(count)))
    return 0


def main() -> None:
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
